/-- Counting the moves: if each move changes the parity of the weights' sum, and each odd heap has one, so it is for sums. -/
theorem counting {H : Type} {Step : H → List H → Prop} {On : H → Prop} {weight : H → Int}
    (turns : ∀ heap left, On heap → Step heap left → (∀ part ∈ left, On part) ∧ (weight heap - (left.map weight).sum) % 2 = 1)
    (moves : ∀ heap, On heap → weight heap % 2 = 1 → ∃ left, Step heap left) (p : List H) (here : ∀ heap ∈ p, On heap) :
    (∀ q, InOne Step p q → (∀ heap ∈ q, On heap) ∧ ((p.map weight).sum - (q.map weight).sum) % 2 = 1) ∧
      ((p.map weight).sum % 2 = 1 → ∃ q, InOne Step p q) := by
  constructor
  · rintro _ ⟨before, heap, left, after, step, rfl, rfl⟩
    have ⟨_, _⟩ := turns heap left (here heap (by simp)) step
    exact ⟨by grind, by simp only [List.map_append, List.map_cons, List.sum_append, List.sum_cons]; omega⟩
  · induction p with
    | nil => simp
    | cons heap rest ih =>
      simp only [List.forall_mem_cons, List.map_cons, List.sum_cons] at here ⊢
      intro odd
      by_cases first : weight heap % 2 = 1
      · exact have ⟨left, step⟩ := moves heap here.1 first; ⟨_, [], heap, left, rest, step, rfl, rfl⟩
      · obtain ⟨_, before, other, left, after, step, rfl, _⟩ := ih here.2 (by omega)
        exact ⟨_, heap :: before, other, left, after, step, rfl, rfl⟩
