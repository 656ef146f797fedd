/-- A number from 0 up cannot fall for ever. -/
theorem falls {P : Type} (f : P → Int) : WellFounded fun q p => 0 ≤ f q ∧ f q < f p :=
  Subrelation.wf (r := InvImage (· < ·) fun p => (f p).toNat) (fun {q p} h => by show (f q).toNat < (f p).toNat; omega)
    (InvImage.wf _ Nat.lt_wfRel.wf)

/-- Nor can a list of them, in dictionary order. -/
theorem fallsOr {P : Type} {R : P → P → Prop} (f : P → Int) (rest : WellFounded R) :
    WellFounded fun q p => 0 ≤ f q ∧ (f q < f p ∨ f q = f p ∧ R q p) := by
  refine ⟨fun p => ?_⟩
  induction h : (f p).toNat using Nat.strongRecOn generalizing p with
  | _ n outer =>
    induction p using rest.induction with
    | _ p inner =>
      refine ⟨_, fun q ⟨_, step⟩ => ?_⟩
      obtain lower | ⟨same, tie⟩ := step
      · exact outer (f q).toNat (by omega) q rfl
      · exact inner q tie (by omega)
