/-- Each of some entries makes a step. -/
inductive Each (Step : Int → Int → Prop) : List Int → List Int → Prop
  | nil : Each Step [] []
  | cons {x x' xs xs'} : Step x x' → Each Step xs xs' → Each Step (x :: xs) (x' :: xs')

/-- A move in a bag, whose order does not count: so `Many` entries make a step, and then only the `kept` entries stay. -/
def InEntries (kept : Int → Bool) (Many : Int → Prop) (Step : Int → Int → Prop) (a a' : List Int) : Prop :=
  ∃ part part' rest, a.Perm (part ++ rest) ∧ Many part.length ∧ Each Step part part' ∧ a'.Perm ((part' ++ rest).filter kept)

/-! ## The proof -/

theorem Falls.reordered {xs zs : List Int} (same : xs.Perm zs) : ∀ ws count, Falls zs ws count → ∃ ys, Falls xs ys count ∧ ys.Perm ws := by
  induction same with
  | nil => exact fun ws _ falls => ⟨ws, falls, .refl _⟩
  | cons x _ ih =>
    intro
    | w :: _, _, ⟨h, .inl ⟨step, rest⟩⟩ => exact have ⟨ys, falls, same⟩ := ih _ _ rest; ⟨w :: ys, ⟨h, .inl ⟨step, falls⟩⟩, same.cons w⟩
    | w :: _, _, ⟨h, .inr ⟨step, rest⟩⟩ => exact have ⟨ys, falls, same⟩ := ih _ _ rest; ⟨w :: ys, ⟨h, .inr ⟨step, falls⟩⟩, same.cons w⟩
  | swap x y rest =>
    intro ws count falls
    match ws, falls.length, falls with
    | v :: w :: ws, _, falls => exact ⟨w :: v :: ws, by simp only [Falls] at *; grind, .swap ..⟩
  | trans _ _ first second =>
    exact fun ws count falls => have ⟨_, falls, one⟩ := second ws count falls; have ⟨ys, falls, two⟩ := first _ count falls; ⟨ys, falls, two.trans one⟩

section
variable {kept : Int → Bool} {Many : Int → Prop} {Step : Int → Int → Prop}

theorem Each.falls (steps : ∀ x y, Step x y ↔ 0 ≤ y ∧ y < x) {part part' rest} (each : Each Step part part') (naturals : Naturals rest) :
    Falls (part ++ rest) (part' ++ rest) part.length := by
  induction each with
  | nil => exact (falls_none rest naturals).1
  | cons step _ ih => exact have ⟨natural, less⟩ := (steps _ _).1 step; ⟨natural, .inr ⟨less, by simpa using ih⟩⟩

theorem Falls.parts (steps : ∀ x y, Step x y ↔ 0 ≤ y ∧ y < x) : ∀ {xs ys count}, Falls xs ys count → ∃ part part' rest : List Int,
    xs.Perm (part ++ rest) ∧ ys.Perm (part' ++ rest) ∧ Each Step part part' ∧ part.length = count ∧ (∀ x ∈ part, 0 < x) ∧ Naturals ys
  | [], [], _, zero => ⟨[], [], [], .nil, .nil, .nil, zero.symm, nofun, nofun⟩
  | x :: _, _ :: _, _, ⟨h, .inl ⟨rfl, later⟩⟩ =>
    have ⟨part, part', rest, before, after, each, count, signs, naturals⟩ := Falls.parts steps later
    ⟨part, part', x :: rest, (before.cons x).trans List.perm_middle.symm, (after.cons x).trans List.perm_middle.symm, each, count, signs,
      List.forall_mem_cons.2 ⟨h, naturals⟩⟩
  | x :: _, y :: _, _, ⟨h, .inr ⟨less, later⟩⟩ =>
    have ⟨part, part', rest, before, after, each, _, signs, naturals⟩ := Falls.parts steps later
    ⟨x :: part, y :: part', rest, before.cons x, after.cons y, .cons ((steps x y).2 ⟨h, less⟩) each, by simp; omega,
      List.forall_mem_cons.2 ⟨by omega, signs⟩, List.forall_mem_cons.2 ⟨h, naturals⟩⟩

theorem Falls.sum : ∀ {xs ys count}, Falls xs ys count → 0 ≤ ys.sum ∧ ys.sum + count ≤ xs.sum
  | [], [], _, zero => by simp_all [Falls]
  | _ :: _, _ :: _, _, ⟨_, .inl ⟨_, rest⟩⟩ | _ :: _, _ :: _, _, ⟨_, .inr ⟨_, rest⟩⟩ => by have := rest.sum; grind

/-- Moore's Nim in a bag. It is matched move for move by the game in which the entries keep their places, and none vanishes. -/
theorem in_entries (m : Int) (positive : 0 < m) (steps : ∀ x y, Step x y ↔ 0 ≤ y ∧ y < x) (many : ∀ count, 0 ≤ count → (Many count ↔ 0 < count ∧ count < m))
    (keeps : ∀ x, 0 < x → kept x) (a : List Int) (entries : ∀ x ∈ a, 0 ≤ x ∧ kept x) :
    (Loses (InEntries kept Many Step) a ↔ Balanced m a) ∧ (Wins (InEntries kept Many Step) a ↔ ¬ Balanced m a) := by
  let InPlace xs ys := ∃ count, Falls xs ys count ∧ 0 < count ∧ count < m
  have ends : WellFounded fun q p => InPlace p q := Subrelation.wf (fun ⟨_, falls, _⟩ => by have := falls.sum; omega) (falls List.sum)
  have naturals : Naturals a := fun x mem => (entries x mem).1
  have same := alike (Move := InEntries kept Many Step) (fun a xs => a.Perm (xs.filter kept) ∧ Naturals xs) ends ?_ ?_ a a
    ⟨by rw [List.filter_eq_self.2 fun x mem => (entries x mem).2], naturals⟩
  · rw [same.1, same.2]
    refine disguised m positive Naturals id ends (fun _ => id) (fun _ _ move => ⟨?_, move⟩) (fun _ ys count _ falls some few => ⟨ys, ⟨count, falls, some, few⟩, rfl⟩) a naturals
    obtain ⟨_, falls, _⟩ := move
    obtain ⟨_, _, _, _, _, _, _, _, naturals⟩ := falls.parts steps
    exact naturals
  · rintro a xs a' ⟨same, naturals⟩ ⟨part, part', rest, parts, count, each, left⟩
    have whole : xs.Perm (part ++ (rest ++ xs.filter (!kept ·))) :=
      (List.filter_append_perm kept xs).symm.trans (List.append_assoc .. ▸ (same.symm.trans parts).append_right _)
    obtain ⟨ys, falls, after⟩ := Falls.reordered whole _ _ (each.falls steps fun x mem => naturals x (whole.symm.subset (List.mem_append_right _ mem)))
    obtain ⟨_, _, _, _, _, _, _, _, naturals⟩ := falls.parts steps
    exact ⟨ys, ⟨_, falls, (many _ (by omega)).1 count⟩, left.trans (by simpa [show xs.filter (fun _ => false) = [] by simp] using (after.filter kept).symm), naturals⟩
  · rintro a xs ys ⟨same, _⟩ ⟨_, falls, count⟩
    obtain ⟨part, part', rest, before, after, each, rfl, signs, naturals⟩ := falls.parts steps
    refine ⟨_, ⟨part, part', rest.filter kept, same.trans ?_, (many _ (by omega)).2 count, each, by simpa using after.filter kept⟩, .refl _, naturals⟩
    simpa only [List.filter_append, List.filter_eq_self.2 fun x mem => keeps x (signs x mem)] using before.filter kept

end
