/-- A move in a bag, whose order does not count: one entry makes a step, and then only the `kept` entries stay. -/
def InEntry (kept : Int → Bool) (Step : Int → Int → Prop) (a a' : List Int) : Prop :=
  ∃ x x' rest, a.Perm (x :: rest) ∧ Step x x' ∧ a'.Perm ((x' :: rest).filter kept)

/-! ## The proof -/

theorem oneOf_iff {R : Int → Int → Prop} {xs ys} : OneOf R xs ys ↔ ∃ before x y after, R x y ∧ xs = before ++ x :: after ∧ ys = before ++ y :: after := by
  constructor
  · fun_induction OneOf with
    | case1 x xs y ys ih =>
      rintro (⟨step, rfl⟩ | ⟨rfl, later⟩)
      · exact ⟨[], _, _, _, step, rfl, rfl⟩
      · obtain ⟨before, _, _, _, step, rfl, rfl⟩ := ih later
        exact ⟨y :: before, _, _, _, step, rfl, rfl⟩
    | case2 => nofun
  · rintro ⟨before, x, y, after, step, rfl, rfl⟩
    induction before with
    | nil => exact .inl ⟨step, rfl⟩
    | cons _ _ ih => exact .inr ⟨rfl, ih⟩

section
variable {kept : Int → Bool} {Step : Int → Int → Prop}

/-- The same game, in which the entries keep their places and none vanishes. -/
abbrev InPlace (kept : Int → Bool) (Step : Int → Int → Prop) := OneOf fun x y => kept x ∧ Step x y

theorem InPlace.ends (lower : ∀ x y, Step x y → 0 ≤ y ∧ y < x) : WellFounded fun q p => InPlace kept Step p q := by
  refine Subrelation.wf (fun {q p} move => ?_) (InvImage.wf size Nat.lt_wfRel.wf)
  obtain ⟨_, x, y, _, ⟨_, step⟩, rfl, rfl⟩ := oneOf_iff.1 move
  have := lower x y step
  show size _ < size _
  simp [size]; omega

theorem as_in_place (lower : ∀ x y, Step x y → 0 ≤ y ∧ y < x) {a : List Int} (all : ∀ x ∈ a, kept x) :
    (Loses (InEntry kept Step) a ↔ Loses (InPlace kept Step) a) ∧ (Wins (InEntry kept Step) a ↔ Wins (InPlace kept Step) a) := by
  have middle x (before after : List Int) := (List.perm_middle (a := x) (l₁ := before) (l₂ := after)).filter kept
  have again x (rest : List Int) : (x :: rest.filter kept).filter kept = (x :: rest).filter kept := by simp [List.filter_cons]
  refine alike (fun a xs => a.Perm (xs.filter kept)) (InPlace.ends lower) ?_ ?_ a a (by rw [List.filter_eq_self.2 all])
  · rintro a xs a' same ⟨x, y, rest, parts, step, left⟩
    have ⟨mem, is_kept⟩ := List.mem_filter.1 (same.subset (parts.symm.subset (.head _)))
    obtain ⟨before, after, rfl⟩ := List.append_of_mem mem
    have others := (parts.symm.trans same).trans (middle x before after)
    rw [List.filter_cons_of_pos is_kept, List.perm_cons] at others
    exact ⟨_, oneOf_iff.2 ⟨before, x, y, after, ⟨is_kept, step⟩, rfl, rfl⟩,
      left.trans (((others.cons y).filter kept).trans (by rw [again]; exact (middle y before after).symm))⟩
  · intro a xs ys same move
    obtain ⟨before, x, y, after, ⟨is_kept, step⟩, rfl, rfl⟩ := oneOf_iff.1 move
    refine ⟨_, ⟨x, y, (before ++ after).filter kept, ?_, step, by rw [again]; exact middle y before after⟩, .refl _⟩
    exact List.filter_cons_of_pos is_kept ▸ same.trans (middle x before after)

/-- The premises of Nim in disguise hold of the bag if they hold of each entry. -/
theorem InPlace.changes {heap : Int → Int} (each : ∀ x y, Step x y → 0 ≤ heap x ∧ 0 ≤ heap y ∧ heap x ≠ heap y) (p q)
    (move : InPlace kept Step p q) : True ∧ Changes (p.map heap) (q.map heap) := by
  obtain ⟨before, x, y, after, ⟨_, step⟩, rfl, rfl⟩ := oneOf_iff.1 move
  exact ⟨trivial, oneOf_iff.2 ⟨before.map heap, _, _, after.map heap, each x y step, by simp, by simp⟩⟩

theorem InPlace.lowers {heap : Int → Int} (each : ∀ x goal, 0 ≤ goal → goal < heap x → ∃ y, (kept x ∧ Step x y) ∧ heap y = goal) :
    ∀ p sizes, Lowers (p.map heap) sizes → ∃ q, InPlace kept Step p q ∧ q.map heap = sizes
  | x :: xs, _ :: _, .inl ⟨⟨natural, less⟩, rfl⟩ => have ⟨y, step, same⟩ := each x _ natural less; ⟨y :: xs, .inl ⟨step, rfl⟩, by simp [same]⟩
  | x :: xs, _ :: _, .inr ⟨rfl, later⟩ => have ⟨ys, move, same⟩ := InPlace.lowers each xs _ later; ⟨x :: ys, .inr ⟨rfl, move⟩, by simp [same]⟩

theorem InPlace.climbs {heap : Int → Int} (each : ∀ x y, Step x y → heap x ≤ 0 → ∃ z, Step x z ∧ heap z ≤ 1) (p r)
    (move : InPlace kept Step p r) (empty : ∀ size ∈ p.map heap, size ≤ 0) : ∃ q, InPlace kept Step p q ∧ ∀ size ∈ q.map heap, size ≤ 1 := by
  obtain ⟨before, x, y, after, ⟨is_kept, step⟩, rfl, rfl⟩ := oneOf_iff.1 move
  obtain ⟨z, climb, _⟩ := each x y step (empty _ (by simp))
  exact ⟨_, oneOf_iff.2 ⟨before, x, z, after, ⟨is_kept, climb⟩, rfl, rfl⟩, by
    simp only [List.forall_mem_map, List.forall_mem_append, List.forall_mem_cons] at empty ⊢; grind⟩

end
