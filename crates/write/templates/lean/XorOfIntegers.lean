/-- The XOR of two numbers from 0 up. -/
def XOR (a b : Int) : Int := ((a.toNat ^^^ b.toNat : Nat) : Int)

/-! ## The proof -/

theorem XOR_nonneg (a b : Int) : 0 ≤ XOR a b := Int.natCast_nonneg _

/-- An XOR is that of the halves, followed by one more digit. -/
theorem XOR_halves {a b : Int} (_ : 0 ≤ a) (_ : 0 ≤ b) : XOR a b = 2 * XOR (a / 2) (b / 2) + (a + b) % 2 := by
  have half : (a.toNat ^^^ b.toNat) / 2 = a.toNat / 2 ^^^ b.toNat / 2 := Nat.xor_div_two
  have last : (a.toNat ^^^ b.toNat) % 2 = 1 ↔ ¬ (a.toNat % 2 = 1 ↔ b.toNat % 2 = 1) := Nat.xor_mod_two_eq_one
  rw [XOR, XOR, show (a / 2).toNat = a.toNat / 2 by omega, show (b / 2).toNat = b.toNat / 2 by omega]
  omega

theorem XOR_eq_zero {a b : Int} (_ : 0 ≤ a) (_ : 0 ≤ b) : XOR a b = 0 ↔ a = b := by
  refine ⟨fun zero => ?_, fun same => by simp [XOR, same]⟩
  have : b.toNat = a.toNat := xor_cancel (a := a.toNat) (by rw [Nat.xor_self]; unfold XOR at zero; omega)
  omega
