/-- A move takes k times b from a, and leaves at least so much. -/
def Takes (least k a b left : Int) : Prop := 1 ≤ k ∧ 1 ≤ b ∧ left = a - k * b ∧ least ≤ left

/-- The numbers are within the golden ratio of each other. `zero` and `tie` say what holds with a 0, and for equal numbers. -/
def Close (zero tie : Prop) (a b : Int) : Prop :=
  (a = 0 ∨ b = 0) ∧ zero ∨ 1 ≤ a ∧ 1 ≤ b ∧ (a = b ∧ tie ∨ a ≠ b ∧ a ≤ golden b ∧ b ≤ golden a)

theorem Close.symm {zero tie a b} : Close zero tie a b ↔ Close zero tie b a := by grind [Close]

/-- What the arithmetic is told of a multiple. -/
theorem multiple_bounds (a k b : Int) : b * k = k * b ∧ (b = 0 → k * b = 0 ∧ a / b = 0) ∧
    (1 ≤ k → 1 ≤ b → k ≤ k * b ∧ (k = 1 ∧ k * b = b ∨ 2 ≤ k ∧ 2 * b ≤ k * b) ∧ (k ≤ a / b ↔ k * b ≤ a)) := by
  refine ⟨Int.mul_comm .., by simp +contextual, fun _ _ => ?_⟩
  have : 0 ≤ k * (b - 1) := Int.mul_nonneg (by omega) (by omega)
  have : 2 ≤ k → 0 ≤ (k - 2) * b := fun _ => Int.mul_nonneg (by omega) (by omega)
  exact ⟨by grind, by by_cases k = 1 <;> grind, Int.le_ediv_iff_mul_le (by omega)⟩

/-- Just one of (b, r) and (b + r, b) is within the golden ratio. -/
theorem golden_turns {b r : Int} (_ : 1 ≤ b) (_ : 1 ≤ r) : b + r ≤ golden b ↔ ¬ b ≤ golden r := by
  rw [le_golden (by omega) (by omega), le_golden (by omega) (by omega)]
  have := excess_ne_zero b r (by omega)
  grind [excess]

/-- Multiples: no move joins two such positions, … -/
theorem multiples_apart {zero tie : Prop} {least k a b left} (takes : Takes least k a b left) (_ : 0 ≤ least) (_ : tie → zero → least = 1) :
    Close zero tie a b → ¬ Close zero tie left b := by
  have := multiple_bounds a k b; have := golden_bounds (n := b); have := golden_turns (b := b) (r := left)
  grind [Close, Takes]

/-- … and from each other, the larger number can fall to make one. -/
theorem multiples_win {zero tie : Prop} {least a b : Int} (_ : least ≤ 1) (_ : ¬ tie → least = 0 ∧ zero) (_ : 1 ≤ b) (_ : b ≤ a)
    (won : ¬ Close zero tie a b) : ∃ k left, Takes least k a b left ∧ Close zero tie left b := by
  have := Int.emod_nonneg a (b := b) (by omega); have := Int.emod_lt_of_pos a (b := b) (by omega); have := Int.emod_add_ediv_mul a b
  have : 1 ≤ a / b := (Int.le_ediv_iff_mul_le (by omega)).2 (by omega)
  generalize a / b = q, a % b = r at *
  have := golden_bounds (n := b); have := golden_bounds (n := a); have := golden_bounds (n := b + r); have := golden_turns (b := b) (r := r)
  by_cases Close zero tie r b ∧ least ≤ r
  · exact ⟨q, r, by grind [Takes], by grind⟩
  · have close : Close zero tie (b + r) b := by grind [Close]
    have : q ≠ 1 := fun once => won (by rwa [show a = b + r by grind])
    exact ⟨q - 1, b + r, by grind [Takes], close⟩
