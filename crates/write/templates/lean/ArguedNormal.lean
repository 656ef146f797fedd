/-- The losing positions are those that no move joins, if each other position has a move to one. -/
theorem argued {P : Type} {Move : P → P → Prop} (On L : P → Prop) (ends : WellFounded fun q p => Move p q)
    (apart : ∀ p q, Move p q → On q ∧ (L p → ¬ L q)) (wins : ∀ p, On p → ¬ L p → ∃ q, Move p q ∧ L q) (p : P) :
    On p → (Loses Move p ↔ L p) ∧ (Wins Move p ↔ ¬ L p) := by
  induction p using ends.induction with
  | _ p ih =>
    intro here
    have below := fun q (m : Move p q) => ih q m (apart p q m).1
    refine ⟨⟨fun | .all w => ?_, fun l => .all fun q m => (below q m).2.2 ((apart p q m).2 l)⟩, ?_, fun w => ?_⟩
    · exact Classical.byContradiction fun won => have ⟨q, m, l⟩ := wins p here won; (below q m).2.1 (w q m) l
    · exact fun | .move m lost => fun l => (apart p _ m).2 l ((below _ m).1.1 lost)
    · exact have ⟨q, m, l⟩ := wins p here w; .move m ((below q m).1.2 l)
