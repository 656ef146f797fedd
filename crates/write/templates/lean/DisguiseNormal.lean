/-- Nim in disguise (Bouton): each move changes one of the heaps, and each heap can be lowered at will. -/
theorem disguised {P : Type} {Move : P → P → Prop} (On : P → Prop) (heaps : P → List Int) (ends : WellFounded fun q p => Move p q)
    (changes : ∀ p q, Move p q → On q ∧ Changes (heaps p) (heaps q))
    (lowers : ∀ p ys, On p → Lowers (heaps p) ys → ∃ q, Move p q ∧ heaps q = ys) (p : P) :
    On p → (Loses Move p ↔ nimSum (heaps p) = 0) ∧ (Wins Move p ↔ ¬ nimSum (heaps p) = 0) := by
  refine argued On (fun p => nimSum (heaps p) = 0) ends (fun p q move => ?_) (fun p here won => ?_) p
  · exact ⟨(changes p q move).1, fun zero also => (changes p q move).2.nimSum_ne (zero.trans also.symm)⟩
  · obtain ⟨ys, lower, zero⟩ := lowers_to (heaps p) 0 (by omega)
    obtain ⟨q, move, rfl⟩ := lowers p ys here lower
    exact ⟨q, move, zero⟩
