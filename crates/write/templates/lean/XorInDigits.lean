def xorStep (s : Nat) (letter : List Nat) : Nat := if s = 0 ∧ letter.sum % 2 = 0 then 0 else 1

theorem Decides.xor {W : Product} {A} (check : W.walks (base 2) A 3 xorStep (· == 0)) (y a b : Int) : Decides (base 2) A [y, a, b] (y = XOR a b) := by
  refine .walked check (fun s => fun | [y, a, b] => s = 0 ↔ y = XOR a b | _ => True) (by simp [List.replicate, XOR]) ?_ fun _ _ means => by simpa using means
  intro | s, [y, a, b], _, naturals, (means : s = 0 ↔ y / 2 = XOR (a / 2) (b / 2)) => ?_
  have := XOR_halves (naturals a (by simp)) (naturals b (by simp))
  simp only [xorStep, base, List.map, List.sum_cons, List.sum_nil]
  grind

theorem XOR_left_from_zero (a b : Int) : XOR a b = XOR (max a 0) b := by rw [XOR, XOR, show (max a 0).toNat = a.toNat by omega]
theorem XOR_right_from_zero (a b : Int) : XOR a b = XOR a (max b 0) := by rw [XOR, XOR, show (max b 0).toNat = b.toNat by omega]
