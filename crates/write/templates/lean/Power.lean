/-- x is a power of b. -/
def Power (x b : Int) : Prop := 1 ≤ x ∧ ∃ e : Nat, x = b ^ e

/-! ## The proof -/

/-- What the arithmetic is told of them: what follows from it, and what is enough for it. -/
theorem power_bounds (x b : Int) (_ : 2 ≤ b) :
    (Power x b → 1 ≤ x ∧ (x = 1 ∨ x % b = 0) ∧ (x % (b + 1) = 1 ∨ x % (b + 1) = b)) ∧ (x = 1 ∨ x = b ∨ x = b * b → Power x b) := by
  refine ⟨fun ⟨_, e, power⟩ => ⟨‹_›, ?_, ?_⟩, ?_⟩
  · cases e <;> simp [power, Int.pow_succ]
  · rw [power]
    clear power
    induction e with
    | zero => exact .inl (by rw [Int.pow_zero, Int.emod_eq_of_lt (a := 1) (by omega) (by omega)])
    | succ e ih =>
      rw [Int.pow_succ, Int.mul_emod, Int.emod_eq_of_lt (a := b) (by omega) (by omega)]
      obtain one | other := ih
      · exact .inr (by rw [one, Int.one_mul, Int.emod_eq_of_lt (by omega) (by omega)])
      · exact .inl (by rw [other, show b * b = 1 + (b + 1) * (b - 1) by grind, Int.add_mul_emod_self_left, Int.emod_eq_of_lt (by omega) (by omega)])
  · have : 0 < b * b := Int.mul_pos (by omega) (by omega)
    rintro (same | same | same)
    · exact ⟨by omega, 0, by grind⟩
    · exact ⟨by omega, 1, by grind⟩
    · exact ⟨by omega, 2, by grind⟩

grind_pattern power_bounds => Power x b
