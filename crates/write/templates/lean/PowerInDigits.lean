theorem Decides.power {W : Product} {b enough A j} (check : W.walks (base b enough) A 1 (placeStep j) (· == 2)) (x c : Int)
    (is_power : c = (b : Int) ^ j := by decide) : Decides (base b enough) A [x] (Power x c) := by
  have worth e : (base b enough).place e = (b : Int) ^ e := by
    induction e with
    | zero => rfl
    | succ e ih => rw [Digits.place, ih, Int.pow_succ']; rfl
  refine (Decides.place check x).restated ⟨fun ⟨e, same, multiple⟩ => ⟨same ▸ Digits.place_pos _ e, e / j, ?_⟩, fun ⟨_, e, same⟩ => ⟨j * e, ?_, by simp⟩⟩
  · rw [same, worth, is_power, ← Int.pow_mul, Nat.mul_div_cancel' (Nat.dvd_of_mod_eq_zero multiple)]
  · rw [same, worth, is_power, Int.pow_mul]
