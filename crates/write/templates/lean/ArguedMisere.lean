/-- The losing positions have a move and no move joins them, if each other position with a move has a move to one. -/
theorem argued {P : Type} {Move : P → P → Prop} (On L : P → Prop) (ends : WellFounded fun q p => Move p q)
    (apart : ∀ p q, Move p q → On q ∧ (L p → ¬ L q)) (wins : ∀ p r, Move p r → ¬ L p → ∃ q, Move p q ∧ L q)
    (moves : ∀ p, On p → L p → ∃ q, Move p q) (p : P) :
    On p → (Loses Move p ↔ L p) ∧ (Wins Move p ↔ ¬ L p) := by
  induction p using ends.induction with
  | _ p ih =>
    intro here
    have below := fun q (m : Move p q) => ih q m (apart p q m).1
    refine ⟨⟨fun | .all first w => ?_, fun l => ?_⟩, fun won l => ?_, fun w => ?_⟩
    · exact Classical.byContradiction fun won => have ⟨q, m, l⟩ := wins p _ first won; (below q m).2.1 (w q m) l
    · exact have ⟨_, first⟩ := moves p here l; .all first fun q m => (below q m).2.2 ((apart p q m).2 l)
    · match won with
      | .stuck nothing => exact have ⟨q, m⟩ := moves p here l; nothing q m
      | .move m lost => exact (apart p _ m).2 l ((below _ m).1.1 lost)
    · refine Classical.byContradiction fun no => no (.stuck fun r first => ?_)
      exact have ⟨q, m, l⟩ := wins p r first w; no (.move m ((below q m).1.2 l))
