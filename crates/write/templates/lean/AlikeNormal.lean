/-- Two positions have the same winner if each move from one is matched by a move from the other. -/
theorem alike {P Q : Type} {Move : P → P → Prop} {Other : Q → Q → Prop} (Same : P → Q → Prop) (ends : WellFounded fun q p => Other p q)
    (forth : ∀ p q p', Same p q → Move p p' → ∃ q', Other q q' ∧ Same p' q')
    (back : ∀ p q q', Same p q → Other q q' → ∃ p', Move p p' ∧ Same p' q') (p q) (same : Same p q) :
    (Loses Move p ↔ Loses Other q) ∧ (Wins Move p ↔ Wins Other q) := by
  induction q using ends.induction generalizing p with
  | _ q ih =>
    refine ⟨⟨fun | .all wins => .all fun _ other => ?_, fun | .all wins => .all fun _ move => ?_⟩, fun | .move move lost => ?_, fun | .move other lost => ?_⟩
    · exact have ⟨_, move, same⟩ := back _ _ _ same other; (ih _ other _ same).2.1 (wins _ move)
    · exact have ⟨_, other, same⟩ := forth _ _ _ same move; (ih _ other _ same).2.2 (wins _ other)
    · exact have ⟨_, other, same⟩ := forth _ _ _ same move; .move other ((ih _ other _ same).1.1 lost)
    · exact have ⟨_, move, same⟩ := back _ _ _ same other; .move move ((ih _ other _ same).1.2 lost)
