def IsPrime (p : Int) : Prop := 2 ≤ p ∧ ∀ d, 2 ≤ d → d ∣ p → d = p

/-! ## The proof -/

/-- What the arithmetic is told of them: what follows from it, and what is enough for it. -/
theorem prime_bounds (p : Int) :
    (IsPrime p → 2 ≤ p ∧ (p % 2 = 0 → p = 2) ∧ (p % 3 = 0 → p = 3) ∧ (p % 5 = 0 → p = 5)) ∧
    (p = 2 ∨ p = 3 ∨ p = 5 ∨ p = 7 → IsPrime p) := by
  refine ⟨fun ⟨_, only⟩ => ?_, fun known => ⟨by omega, fun d _ divides => ?_⟩⟩
  · have := only 2; have := only 3; have := only 5
    omega
  · have : d ≤ p := Int.le_of_dvd (by omega) divides
    obtain rfl | rfl | rfl | rfl | rfl | rfl : d = 2 ∨ d = 3 ∨ d = 4 ∨ d = 5 ∨ d = 6 ∨ d = 7 := by omega
    all_goals omega

grind_pattern prime_bounds => IsPrime p
