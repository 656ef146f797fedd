/-- A number below an XOR is reached by lowering one of its two parts. -/
theorem below_xor (v a b : Nat) (h : v < a ^^^ b) : v ^^^ b < a ∨ a ^^^ v < b := by
  have half (x y : Nat) : (x ^^^ y) / 2 = x / 2 ^^^ y / 2 := Nat.xor_div_two
  have last (x y : Nat) : (x ^^^ y) % 2 = 1 ↔ ¬ (x % 2 = 1 ↔ y % 2 = 1) := Nat.xor_mod_two_eq_one
  induction sum : a + b using Nat.strongRecOn generalizing v a b with
  | _ n ih =>
    have := half a b; have := half v b; have := half a v
    by_cases same : v / 2 = a / 2 ^^^ b / 2
    · have : v / 2 ^^^ b / 2 = a / 2 := by rw [same, Nat.xor_assoc, Nat.xor_self, Nat.xor_zero]
      have : a / 2 ^^^ v / 2 = b / 2 := by rw [same, ← Nat.xor_assoc, Nat.xor_self, Nat.zero_xor]
      have := last a b; have := last v b; have := last a v
      omega
    · have : a + b ≠ 0 := fun zero => by simp [show a = 0 by omega, show b = 0 by omega] at h
      have := ih (a / 2 + b / 2) (by omega) (v / 2) (a / 2) (b / 2) (by omega) rfl
      omega

theorem xor_cancel {a b c : Nat} (h : a ^^^ b = a ^^^ c) : b = c := by
  simpa [← Nat.xor_assoc] using congrArg (a ^^^ ·) h

theorem xor_cancel_right {a b c : Nat} (h : b ^^^ a = c ^^^ a) : b = c :=
  xor_cancel (a := a) (by rw [Nat.xor_comm, h, Nat.xor_comm])
