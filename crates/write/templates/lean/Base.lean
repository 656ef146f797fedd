def base (b : Nat) (enough : 2 ≤ b := by decide) : Digits where
  p := b
  q := 0
  last x := (x % b).toNat
  front x := x / b
  shift x := b * x
  enough := by omega
  zero := by simp
  falls x _ := ⟨Int.ediv_nonneg (by omega) (by omega), Int.ediv_lt_self_of_pos_of_ne_one ‹_› (by omega)⟩
  value x _ := by have := Int.emod_nonneg x (b := b); have := Int.mul_ediv_add_emod x b; omega
  shifted x _ := by
    have := congrArg ((b : Int) * ·) (Int.mul_ediv_add_emod x b)
    rw [Int.toNat_of_nonneg (Int.emod_nonneg x (by omega))]; grind
  fits x _ := by have := Int.emod_lt_of_pos x (b := b); omega
  extend u d natural fits := by
    have : 0 ≤ (b : Int) * u := Int.mul_nonneg (by omega) natural
    refine ⟨d + b * u, by omega, ?_, ?_⟩
    · rw [Int.add_mul_ediv_left _ _ (by omega), Int.ediv_eq_zero_of_lt (by omega) (by omega), Int.zero_add]
    · rw [Int.add_mul_emod_self_left, Int.emod_eq_of_lt (by omega) (by omega), Int.toNat_natCast]
