/-- The induction step for Nim with three heaps (Bouton). -/
theorem nim_step (a b c : Nat) : a ^^^ b ^^^ c = 0 ↔ ∀ x y z,
    (x < a ∧ y = b ∧ z = c) ∨ (x = a ∧ y < b ∧ z = c) ∨ (x = a ∧ y = b ∧ z < c) → ¬ x ^^^ y ^^^ z = 0 := by
  constructor
  · rintro zero x y z (⟨less, rfl, rfl⟩ | ⟨rfl, less, rfl⟩ | ⟨rfl, rfl, less⟩) also
    · exact Nat.ne_of_lt less (xor_cancel_right (xor_cancel_right (also.trans zero.symm)))
    · exact Nat.ne_of_lt less (xor_cancel (xor_cancel_right (also.trans zero.symm)))
    · exact Nat.ne_of_lt less (xor_cancel (also.trans zero.symm))
  · refine fun all => Nat.eq_zero_of_not_pos fun positive => ?_
    rcases below_xor 0 _ _ positive with first | third
    · rcases below_xor c a b (by simpa using first) with less | less
      · exact all _ b c (.inl ⟨less, rfl, rfl⟩) (by rw [Nat.xor_assoc c, Nat.xor_self, Nat.xor_zero, Nat.xor_self])
      · exact all a _ c (.inr (.inl ⟨rfl, less, rfl⟩)) (by simp [← Nat.xor_assoc])
    · exact all a b _ (.inr (.inr ⟨rfl, rfl, third⟩)) (by simp)
