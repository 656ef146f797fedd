/-- Replies. Play need not end. L is lost if each move from it has a reply into it, to a lower position. A position with a move
into L is won. Each other is a draw, if it has a move to another such. -/
theorem replies {P : Type} {Move Lower : P → P → Prop} (On L : P → Prop) (falls : WellFounded Lower) (stays : ∀ p q, Move p q → On q)
    (reply : ∀ p q, Move p q → L p → ∃ r, Move q r ∧ L r ∧ Lower r p)
    (draws : ∀ p, On p → ¬ L p → (¬ ∃ q, Move p q ∧ L q) → ∃ q, Move p q ∧ ¬ L q ∧ ¬ ∃ r, Move q r ∧ L r) (p : P) (here : On p) :
    (Loses Move p ↔ L p) ∧ (Wins Move p ↔ ∃ q, Move p q ∧ L q) := by
  have lost p : L p → Loses Move p := by
    induction p using falls.induction with
    | _ p ih => exact fun l => .all fun q move => have ⟨r, back, l, lower⟩ := reply p q move l; .move back (ih r lower l)
  have apart p : ∀ q, Move p q → L p → ¬ L q := by
    induction p using falls.induction with
    | _ p ih =>
      intro q move lp lq
      obtain ⟨r, second, lr, lower⟩ := reply p q move lp
      obtain ⟨s, third, ls, _⟩ := reply q r second lq
      exact ih r lower s third lr ls
  have only {p} (loses : Loses Move p) : On p → L p := by
    refine Loses.rec (motive_1 := fun p _ => ∃ q, Move p q ∧ L q) (motive_2 := fun p _ => On p → L p)
      (fun move _ ih => ⟨_, move, ih (stays _ _ move)⟩) (fun {p} _ ih here => Classical.byContradiction fun other => ?_) loses
    obtain ⟨q, move, _, drawn⟩ := draws p here other fun ⟨q, move, l⟩ => have ⟨r, back, also⟩ := ih q move; apart q r back l also
    exact drawn (ih q move)
  exact ⟨⟨(only · here), lost p⟩, fun | .move move loses => ⟨_, move, only loses (stays _ _ move)⟩, fun ⟨q, move, l⟩ => .move move (lost q l)⟩
