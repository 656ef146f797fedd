/-- The number with a 0 put after its Zeckendorf digits. -/
def shift (x : Int) : Int := golden (max x 0 + 1) - 1

theorem shift_zero : shift 0 = 0 := by have := golden_bounds (n := 1); simp [shift]; omega

theorem shift_steps {u : Int} (natural : 0 ≤ u) : u ≤ shift u ∧ shift u + 1 ≤ shift (u + 1) ∧ shift (u + 1) ≤ shift u + 2 ∧
    shift (shift u) = shift u + u ∧ shift (shift u + 1) = shift u + u + 2 := by
  have := golden_steps (n := u + 1) (by omega); have := golden_bounds (n := u + 1) (by omega)
  simp (disch := omega) only [shift, Int.max_eq_left, Int.sub_add_cancel]
  omega

theorem shift_rises {u v : Int} (_ : 0 ≤ u) (ordered : u ≤ v) : shift u ≤ shift v := by
  obtain ⟨more, rfl⟩ := Int.le.dest ordered
  induction more with
  | zero => simp
  | succ more ih => have := shift_steps (u := u + more) (by omega); grind

theorem has_front (x : Int) : ∃ u, 0 ≤ u ∧ shift u ≤ x.toNat ∧ x.toNat < shift (u + 1) := by
  induction x.toNat with
  | zero => exact ⟨0, by have := shift_zero; have := shift_steps (u := 0); omega⟩
  | succ n ih =>
    obtain ⟨u, _, _, _⟩ := ih
    by_cases n + 1 < shift (u + 1)
    · exact ⟨u, by omega⟩
    · exact ⟨u + 1, by have := shift_steps (u := u + 1); omega⟩

noncomputable def front (x : Int) : Int := (has_front x).choose

theorem front_spec {x : Int} (_ : 0 ≤ x) : 0 ≤ front x ∧ shift (front x) ≤ x ∧ x < shift (front x + 1) := by
  have := (has_front x).choose_spec
  unfold front; omega

theorem front_eq {x u : Int} (natural : 0 ≤ u) (_ : shift u ≤ x) (_ : x < shift (u + 1)) : front x = u := by
  have := shift_steps natural; have := front_spec (x := x)
  have := shift_rises (u := u + 1) (v := front x); have := shift_rises (u := front x + 1) (v := u)
  omega

/-- A number ends in 0 just if a 1 may follow it. -/
theorem shift_gap {u : Int} (natural : 0 ≤ u) : shift (u + 1) - shift u = 2 - (u - shift (front u)) := by
  have ⟨lower, _, _⟩ := front_spec natural
  have := shift_steps lower; have := shift_steps (u := front u + 1) (by omega)
  obtain same | ⟨same, next⟩ : shift (front u) = u ∨ shift (front u) + 1 = u ∧ shift (front u + 1) = u + 1 := by omega
  all_goals grind

noncomputable def zeckendorf : Digits where
  p := 1
  q := 1
  last x := (x - shift (front x)).toNat
  front := front
  shift := shift
  enough := by omega
  zero := by have := shift_zero; have := shift_steps (u := 0); have := front_eq (x := 0) (u := 0); grind
  falls x _ := by
    have := front_spec (x := x); have := le_golden (g := front x + 2) (n := front x + 1)
    by_cases front x = 0
    · omega
    · have : 0 ≤ front x * (front x - 1) := Int.mul_nonneg (by omega) (by omega)
      grind [excess, shift]
  value x _ := by have := front_spec (x := x); omega
  shifted x natural := by
    have ⟨lower, _, _⟩ := front_spec natural
    have := shift_steps lower
    obtain same | same : shift (front x) = x ∨ shift (front x) + 1 = x := by omega
    all_goals grind
  fits x natural := by
    have ⟨lower, _, _⟩ := front_spec natural
    have := shift_gap lower; have := front_spec lower; have := shift_steps lower
    omega
  extend u d natural _ := by
    have := shift_gap natural; have := front_spec natural; have := shift_steps natural
    have same := front_eq (x := shift u + d) natural (by omega) (by omega)
    exact ⟨shift u + d, by omega, same, by rw [same]; omega⟩

theorem shift_nonneg (x : Int) : 0 ≤ shift x := by have := golden_bounds (n := max x 0 + 1); unfold shift; omega

abbrev Shifts (y x : Int) : Prop := y = shift x

theorem golden_of_natural {x : Int} (natural : 0 ≤ x) : golden x = golden (max x 0) := by rw [Int.max_eq_left natural]

theorem golden_of_negative {x : Int} (negative : ¬ 0 ≤ x) : golden x = -1 - golden (max (0 - x) 0) := by
  rw [Int.max_eq_left (by omega), golden, golden, if_neg negative, if_pos (by omega), show 5 * (0 - x) * (0 - x) = 5 * x * x by grind]
  omega

theorem golden_by_shift (y x : Int) (natural : 0 ≤ x) :
    x = 0 ∧ y = 0 ∨ (∃ u, 0 ≤ u ∧ x = u + 1 ∧ ∃ v, 0 ≤ v ∧ y = v + 1 ∧ v = shift u) ↔ y = golden x := by
  have := golden_bounds natural
  by_cases x = 0
  · grind
  · exact ⟨by grind [shift], fun _ => .inr ⟨x - 1, by omega, by omega, y - 1, by omega, by omega, by grind [shift]⟩⟩
