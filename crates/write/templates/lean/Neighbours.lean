/-- A move in a row: two neighbours make a step together. -/
def InNeighbours (Step : Int → Int → Int → Int → Prop) (a a' : List Int) : Prop :=
  ∃ before x y x' y' after, a = before ++ x :: y :: after ∧ Step x y x' y' ∧ a' = before ++ x' :: y' :: after

/-- The entries in places 2, 4, 6, … -/
def evenPlaces : List Int → List Int
  | _ :: y :: rest => y :: evenPlaces rest
  | _ => []

/-! ## The proof -/

/-- Some entry falls, and none after it changes. -/
def FallsFromBack : List Int → List Int → Prop
  | y :: ys, x :: xs => ys = xs ∧ 0 ≤ y ∧ y < x ∨ FallsFromBack ys xs
  | _, _ => False

theorem FallsFromBack.ends : WellFounded FallsFromBack := by
  refine ⟨fun xs => ?_⟩
  induction xs with
  | nil => exact ⟨_, fun ys falls => by cases ys <;> exact falls.elim⟩
  | cons x xs rest =>
    induction rest generalizing x with
    | intro xs _ outer =>
      induction x using (falls id).induction with
      | _ x inner => exact ⟨_, fun | y :: _, .inl ⟨rfl, lower⟩ => inner y lower | y :: ys, .inr later => outer ys later y⟩

section
variable {Step : Int → Int → Int → Int → Prop}

/-- The staircase: a step changes both neighbours, and it can lower the second at will. -/
theorem in_neighbours (changes : ∀ x y x' y', Step x y x' y' → 0 ≤ x ∧ 0 ≤ x' ∧ x ≠ x' ∧ 0 ≤ y' ∧ y' < y)
    (lowers : ∀ x y goal, 0 ≤ x → 0 ≤ goal → goal < y → ∃ x', Step x y x' goal) (a : List Int) (naturals : Naturals a) :
    (Loses (InNeighbours Step) a ↔ nimSum (evenPlaces a) = 0) ∧ (Wins (InNeighbours Step) a ↔ ¬ nimSum (evenPlaces a) = 0) := by
  let Playing p q := Naturals p ∧ InNeighbours Step p q
  have stays {p q} : Playing p q → Naturals q := by
    rintro ⟨naturals, _, _, _, _, _, _, rfl, step, rfl⟩
    have := changes _ _ _ _ step
    simp only [Naturals, List.forall_mem_append, List.forall_mem_cons] at naturals ⊢; grind
  have ends : WellFounded fun q p => Playing p q := by
    refine Subrelation.wf ?_ FallsFromBack.ends
    rintro _ _ ⟨-, before, _, _, _, _, _, rfl, step, rfl⟩
    induction before with
    | nil => exact .inr (.inl ⟨rfl, (changes _ _ _ _ step).2.2.2⟩)
    | cons _ _ ih => exact .inr ih
  have same := alike (Move := InNeighbours Step) (fun p q => p = q ∧ Naturals q) ends (by grind) (by grind) a a ⟨rfl, naturals⟩
  rw [same.1, same.2]
  refine disguised Naturals evenPlaces ends (fun p q move => ⟨stays move, ?_⟩) (fun p sizes naturals lower => ?_) a naturals
  · obtain ⟨-, before, x, y, _, _, after, rfl, step, rfl⟩ := move
    have := changes _ _ _ _ step
    induction before using evenPlaces.induct with
    | case1 _ _ _ ih => exact .inr ⟨rfl, ih⟩
    | case2 before short =>
      match before, after with
      | [], _ => exact .inl ⟨by omega, rfl⟩
      | [_], [] | [_], _ :: _ => exact .inl ⟨by omega, rfl⟩
      | _ :: _ :: _, _ => exact (short _ _ _ rfl).elim
  · suffices ∃ q, InNeighbours Step p q ∧ evenPlaces q = sizes from have ⟨q, move, same⟩ := this; ⟨q, ⟨naturals, move⟩, same⟩
    fun_induction evenPlaces p generalizing sizes with
    | case2 => exact lower.elim
    | case1 x y rest ih =>
      match sizes, lower with
      | goal :: _, .inl ⟨⟨natural, less⟩, rfl⟩ =>
        have ⟨x', step⟩ := lowers x y goal (naturals x (.head _)) natural less
        exact ⟨_, ⟨[], _, _, _, _, rest, rfl, step, rfl⟩, rfl⟩
      | _ :: _, .inr ⟨rfl, later⟩ =>
        obtain ⟨_, ⟨before, _, _, _, _, after, rfl, step, rfl⟩, rfl⟩ := ih _ (fun z mem => naturals z (.tail _ (.tail _ mem))) later
        exact ⟨_, ⟨_ :: _ :: before, _, _, _, _, after, rfl, step, rfl⟩, rfl⟩

end
