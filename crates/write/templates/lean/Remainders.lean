/-- Going down by at most `c` periods wraps round at most `c` times. -/
theorem wraps (P n m c : Int) (positive : 0 < P) (lower : m ≤ n) (near : n - m ≤ c * P) :
    ∃ j : Int, 0 ≤ j ∧ j ≤ c ∧ m % P + (n - m) = n % P + j * P := by
  have first := Int.emod_add_ediv_mul n P
  have second := Int.emod_add_ediv_mul m P
  have above := Int.emod_lt_of_pos m positive
  have below := Int.emod_nonneg n (Int.ne_of_gt positive)
  have spread := Int.sub_mul (n / P) (m / P) P
  have more := Int.add_mul c 1 P
  refine ⟨n / P - m / P, Int.sub_nonneg_of_le (Int.ediv_le_ediv positive lower), ?_, by omega⟩
  exact Int.le_of_lt_add_one (Int.lt_of_mul_lt_mul_right (by omega) (Int.le_of_lt positive))

