mutual
  /-- The player to move wins by moving to a losing position. -/
  inductive Wins {P : Type} (Move : P → P → Prop) : P → Prop
    | move {p q : P} : Move p q → Loses Move q → Wins Move p
  /-- The player to move loses if every move, and there may be none, leads to a winning position. -/
  inductive Loses {P : Type} (Move : P → P → Prop) : P → Prop
    | all {p : P} : (∀ q, Move p q → Wins Move q) → Loses Move p
end

/-! ## The proof -/

/-- Induction on a measure that every move lowers. -/
theorem solved {P : Type} {Move : P → P → Prop} (size : P → Nat) (L : P → Prop)
    (ends : ∀ p q, Move p q → size q < size p) (step : ∀ p, L p ↔ ∀ q, Move p q → ¬ L q) (p : P) :
    (Loses Move p ↔ L p) ∧ (Wins Move p ↔ ¬ L p) := by
  induction h : size p using Nat.strongRecOn generalizing p with
  | _ n ih =>
    have below := fun q (m : Move p q) => ih (size q) (h ▸ ends p q m) q rfl
    refine ⟨⟨fun | .all w => (step p).2 fun q m => (below q m).2.1 (w q m), fun l => ?_⟩, ?_, fun l => ?_⟩
    · exact .all fun q m => (below q m).2.2 ((step p).1 l q m)
    · exact fun | .move m lost => fun l => (step p).1 l _ m ((below _ m).1.1 lost)
    · exact Classical.byContradiction fun w => l ((step p).2 fun q m lq => w (.move m ((below q m).1.2 lq)))
