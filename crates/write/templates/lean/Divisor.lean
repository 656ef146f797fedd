def Divisor (d n : Int) : Prop := 1 ≤ d ∧ 1 ≤ n ∧ d ∣ n

/-! ## The proof -/

/-- What the arithmetic is told of them: what follows from it, and what is enough for it. -/
theorem divisor_bounds (d n : Int) :
    (Divisor d n → 1 ≤ d ∧ (d = n ∨ 2 * d ≤ n) ∧ (d % 2 = 0 → n % 2 = 0) ∧ (d % 3 = 0 → n % 3 = 0)) ∧
    (1 ≤ n ∧ (d = 1 ∨ d = n ∨ n % 2 = 0 ∧ (d = 2 ∨ 2 * d = n) ∨ n % 3 = 0 ∧ d = 3) → Divisor d n) := by
  refine ⟨fun ⟨_, _, divides⟩ => ⟨‹_›, ?_, ?_, ?_⟩, fun ⟨_, known⟩ => ⟨by omega, ‹_›, ?_⟩⟩
  · obtain ⟨times, rfl⟩ := divides
    have : 0 < times := Int.pos_of_mul_pos_right (a := d) (by omega) (by omega)
    by_cases once : times = 1
    · simp [once]
    · exact .inr (Int.mul_comm .. ▸ Int.mul_le_mul_of_nonneg_left (by omega) (by omega))
  · exact fun even => Int.emod_eq_zero_of_dvd (Int.dvd_trans (Int.dvd_of_emod_eq_zero even) divides)
  · exact fun third => Int.emod_eq_zero_of_dvd (Int.dvd_trans (Int.dvd_of_emod_eq_zero third) divides)
  · obtain rfl | rfl | ⟨_, rfl | rfl⟩ | ⟨_, rfl⟩ := known
    all_goals first | omega | exact Int.dvd_refl _ | exact Int.dvd_mul_left ..

grind_pattern divisor_bounds => Divisor d n
