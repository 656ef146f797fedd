def xorOf (heaps : List Int) : Int := heaps.foldr XOR 0

/-! ## The proof -/

theorem xorOf_eq (heaps) : xorOf heaps = nimSum heaps := by induction heaps <;> simp_all [xorOf, nimSum, XOR]
