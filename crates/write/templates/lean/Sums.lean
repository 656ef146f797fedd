/-- A position is a list of heaps. A move is made in one of them, and puts in its place the heaps that it leaves. -/
def InOne {H : Type} (Step : H → List H → Prop) (p q : List H) : Prop :=
  ∃ before heap left after, Step heap left ∧ p = before ++ heap :: after ∧ q = before ++ (left ++ after)

/-! ## The proof -/

theorem InOne.alone {H : Type} {Step : H → List H → Prop} {heap left} : InOne Step [heap] left ↔ Step heap left := by
  refine ⟨fun ⟨before, _, _, _, step, first, second⟩ => ?_, fun step => ⟨[], _, _, [], step, rfl, by simp⟩⟩
  cases before <;> simp_all

theorem InOne.of_append {H : Type} {Step : H → List H → Prop} {a b q} (move : InOne Step (a ++ b) q) :
    (∃ c, InOne Step a c ∧ q = c ++ b) ∨ ∃ c, InOne Step b c ∧ q = a ++ c := by
  obtain ⟨before, heap, left, after, step, same, rfl⟩ := move
  obtain ⟨middle, rfl, rfl⟩ | ⟨_ | ⟨_, middle⟩, rfl, rest⟩ := List.append_eq_append_iff.1 same
  · exact .inr ⟨_, ⟨middle, heap, left, after, step, rfl, rfl⟩, by simp⟩
  · exact .inr ⟨_, ⟨[], heap, left, after, step, rest.symm, rfl⟩, by simp⟩
  · obtain ⟨rfl, rfl⟩ := List.cons.inj rest
    exact .inl ⟨_, ⟨before, heap, left, middle, step, rfl, rfl⟩, by simp⟩

/-- Play ends if each heap that a move leaves is smaller than the one that it came from. -/
theorem InOne.ends {H : Type} {Step : H → List H → Prop} {Smaller : H → H → Prop} (falls : WellFounded Smaller)
    (smaller : ∀ heap left, Step heap left → ∀ part ∈ left, Smaller part heap) : WellFounded fun q p => InOne Step p q := by
  let Ends := Acc fun q p => InOne Step p q
  have both a (first : Ends a) : ∀ b, Ends b → Ends (a ++ b) := by
    induction first with
    | intro a _ outer =>
      intro b second
      induction second with
      | intro b later inner =>
        refine ⟨_, fun q move => ?_⟩
        obtain ⟨c, inside, rfl⟩ | ⟨c, inside, rfl⟩ := move.of_append
        · exact outer c inside b ⟨b, later⟩
        · exact inner c inside
  have all (heaps : List H) (each : ∀ heap ∈ heaps, Ends [heap]) : Ends heaps := by
    induction heaps with
    | nil => exact ⟨_, fun _ ⟨_, _, _, _, _, same, _⟩ => by simp at same⟩
    | cons heap rest ih => exact both [heap] (each heap (by simp)) rest (ih fun part mem => each part (by simp [mem]))
  refine ⟨fun heaps => all heaps fun heap _ => ?_⟩
  clear ‹heap ∈ heaps›
  induction heap using falls.induction with
  | _ heap ih => exact ⟨_, fun left move => all left fun part mem => ih part (smaller heap left (InOne.alone.1 move) part mem)⟩
