/-- The induction step for taking from `a` to `b` stones. -/
theorem range_step (a b : Nat) (positive : 1 ≤ a) (ordered : a ≤ b) (n : Nat) :
    n % (a + b) < a ↔ ∀ m, m + a ≤ n ∧ n ≤ m + b → ¬ m % (a + b) < a := by
  have parts := Nat.div_add_mod n (a + b)
  have small := Nat.mod_lt n (show a + b > 0 by omega)
  constructor
  · intro lost m ⟨least, most⟩ also
    have remainder := Nat.mod_add_mod m (a + b) (n - m)
    rw [show m + (n - m) = n by omega, Nat.mod_eq_of_lt (by omega)] at remainder
    omega
  · refine fun all => Nat.lt_of_not_le fun large => all ((a + b) * (n / (a + b)) + (n % (a + b) - b)) (by omega) ?_
    rw [Nat.mul_add_mod, Nat.mod_eq_of_lt (by omega)]
    omega
