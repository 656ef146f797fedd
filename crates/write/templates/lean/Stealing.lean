/-- In a game that ends, each position is won or lost. -/
theorem decided {P : Type} {Move : P → P → Prop} (ends : WellFounded fun q p => Move p q) (p : P) : Wins Move p ∨ Loses Move p := by
  induction p using ends.induction with
  | _ p ih =>
    by_cases wins : ∃ q, Move p q ∧ Loses Move q
    · exact have ⟨_, move, lost⟩ := wins; .inl (.move move lost)
    · exact .inr (.all fun q move => (ih q move).resolve_right fun lost => wins ⟨q, move, lost⟩)

/-- Strategy stealing: p is won if it has an option q whose options are all its own. -/
theorem stealing {P : Type} {Move : P → P → Prop} (ends : WellFounded fun q p => Move p q) {p q : P} (first : Move p q)
    (stolen : ∀ r, Move q r → Move p r) : Wins Move p := by
  match decided ends q with
  | .inl (.move move lost) => exact .move (stolen _ move) lost
  | .inr lost => exact .move first lost
