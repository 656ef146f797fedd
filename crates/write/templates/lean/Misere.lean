mutual
  /-- The player to move wins by having no move, or by moving to a losing position. -/
  inductive Wins {P : Type} (Move : P → P → Prop) : P → Prop
    | stuck {p : P} : (∀ q, ¬ Move p q) → Wins Move p
    | move {p q : P} : Move p q → Loses Move q → Wins Move p
  /-- The player to move loses if there is a move, and every move leads to a winning position. -/
  inductive Loses {P : Type} (Move : P → P → Prop) : P → Prop
    | all {p q : P} : Move p q → (∀ q, Move p q → Wins Move q) → Loses Move p
end

/-! ## The proof -/

/-- Induction on a measure that every move lowers. -/
theorem solved {P : Type} {Move : P → P → Prop} (size : P → Nat) (L : P → Prop)
    (ends : ∀ p q, Move p q → size q < size p)
    (step : ∀ p, L p ↔ (∃ q, Move p q) ∧ ∀ q, Move p q → ¬ L q) (p : P) :
    (Loses Move p ↔ L p) ∧ (Wins Move p ↔ ¬ L p) := by
  induction h : size p using Nat.strongRecOn generalizing p with
  | _ n ih =>
    have below := fun q (m : Move p q) => ih (size q) (h ▸ ends p q m) q rfl
    refine ⟨⟨fun lost => ?_, fun l => ?_⟩, fun won l => ?_, fun l => ?_⟩
    · match lost with
      | .all m w => exact (step p).2 ⟨⟨_, m⟩, fun q m => (below q m).2.1 (w q m)⟩
    · obtain ⟨⟨_, m⟩, all⟩ := (step p).1 l
      exact .all m fun q m => (below q m).2.2 (all q m)
    · obtain ⟨⟨q, m⟩, all⟩ := (step p).1 l
      match won with
      | .stuck nothing => exact nothing q m
      | .move m lost => exact all _ m ((below _ m).1.1 lost)
    · refine Classical.byContradiction fun w => l ((step p).2 ⟨?_, fun q m lq => w (.move m ((below q m).1.2 lq))⟩)
      exact Classical.byContradiction fun nothing => w (.stuck fun q m => nothing ⟨q, m⟩)
