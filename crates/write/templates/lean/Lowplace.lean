/-- The largest power of b that divides x, and 0 for 0. -/
def lowplace (x b : Int) : Int := if _ : 0 < x ∧ 2 ≤ b then if x % b = 0 then b * lowplace (x / b) b else 1 else 0
termination_by x.toNat
decreasing_by have := Int.ediv_lt_self_of_pos_of_ne_one (x := x) (y := b); omega

/-! ## The proof -/

theorem lowplace_eq {b enough} (x : Int) : lowplace x (b : Nat) = (base b enough).low x := by
  induction size : x.toNat using Nat.strongRecOn generalizing x with
  | _ _ ih =>
    rw [lowplace, Digits.low]
    by_cases positive : 0 < x
    · have falls : 0 ≤ x / b ∧ x / b < x := (base b enough).falls x positive
      have last : x % b = 0 ↔ (base b enough).last x = 0 := by have := Int.emod_nonneg x (b := b); simp only [base]; omega
      rw [dif_pos (by omega), dif_pos positive, ih _ (by omega) (x / b) rfl]
      simp only [last]; rfl
    · rw [dif_neg (by omega), dif_neg positive]

theorem lowplace_nonneg (x b : Int) : 0 ≤ lowplace x b := by
  fun_induction lowplace <;> first | omega | exact Int.mul_nonneg (by omega) ‹_›

theorem lowplace_from_zero (x b : Int) : lowplace x b = lowplace (max x 0) b := by
  by_cases natural : 0 ≤ x
  · rw [Int.max_eq_left natural]
  · rw [lowplace, lowplace.eq_1 (max x 0), dif_neg (by omega), dif_neg (by omega)]

theorem Decides.lowplace {W : Product} {b enough A} (check : W.walks (base b enough) A 2 lowStep (· < 2)) (y x : Int) :
    Decides (base b enough) A [y, x] (y = lowplace x b) := lowplace_eq x ▸ .low check y x
