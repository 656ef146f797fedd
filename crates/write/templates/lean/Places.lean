/-- The check that the product follows a small automaton, which is given by its steps. -/
noncomputable def Product.walks (W : Product) (N : Digits) (A : Table) (count : Nat) (step : Nat → List Nat → Nat) (accepts : Nat → Bool) : Bool :=
  both (W.labels.get 0 2 == 0) <| W.confirms N A count (fun s letter t => Nat.beq (W.labels.get t 2) (step (W.labels.get s 2) letter))
    fun s => accepts (W.labels.get s 2)

theorem Decides.walked {W : Product} {N A step accepts} {xs : List Int} {P : Prop} (check : W.walks N A xs.length step accepts)
    (Means : Nat → List Int → Prop) (start : Means 0 (List.replicate xs.length 0))
    (next : ∀ s ys, ys.length = xs.length → Naturals ys → Means s (ys.map N.front) → Means (step s (ys.map N.last)) ys)
    (judge : ∀ s, Naturals xs → Means s xs → (accepts s ↔ P)) : Decides N A xs P := by
  simp only [Product.walks, both_eq, Bool.and_eq_true, beq_iff_eq] at check
  refine Product.confirmed check.2 (fun s => Means (W.labels.get s 2)) (fun ys length zeros => ?_) (fun s t ys length naturals means follows => ?_) fun _ => judge _
  · rwa [check.1, List.eq_replicate_iff.2 ⟨length, zeros⟩]
  · exact Nat.eq_of_beq_eq_true follows ▸ next _ ys length naturals means

namespace Digits
variable (N : Digits)

theorem zero_iff {x : Int} (natural : 0 ≤ x) : x = 0 ↔ N.front x = 0 ∧ N.last x = 0 := by
  rw [N.same_iff natural (Int.le_refl 0), N.zero.1, N.zero.2]

theorem one_iff {x : Int} (natural : 0 ≤ x) : x = 1 ↔ N.front x = 0 ∧ N.last x = 1 := by
  obtain ⟨one, h, front, last⟩ := N.extend 0 1 (by omega) (by have := N.enough; simp [N.zero]; omega)
  have := N.value one h; have := N.shift_zero; have := N.same_iff natural h
  grind

theorem shift_iff {x u : Int} (hx : 0 ≤ x) (hu : 0 ≤ u) : x = N.shift u ↔ N.front x = u ∧ N.last x = 0 := by
  have ⟨natural, front, last⟩ := N.shift_digits hu
  rw [N.same_iff hx natural, front, last]

/-- What a place is worth. -/
def place : Nat → Int
  | 0 => 1
  | e + 1 => N.shift (place e)

theorem place_pos : ∀ e, 0 < N.place e
  | 0 => Int.one_pos
  | e + 1 => by have := place_pos e; have := N.shift_digits (u := N.place e); have := N.zero; rw [place]; grind

/-- The worth of the lowest place whose digit is not 0. -/
def low (x : Int) : Int := if _ : 0 < x then if N.last x = 0 then N.shift (low (N.front x)) else 1 else 0
termination_by x.toNat
decreasing_by have := N.falls x; omega

theorem low_zero : N.low 0 = 0 := by rw [low]; rfl

theorem low_eq {x : Int} (_ : 0 ≤ x) : N.low x = if N.last x = 0 then N.shift (N.low (N.front x)) else 1 := by
  by_cases zero : x = 0
  · simp [zero, N.zero, N.low_zero, N.shift_zero]
  · rw [low, dif_pos (by omega)]

theorem low_nonneg (x : Int) : 0 ≤ N.low x := by
  fun_induction low <;> first | omega | exact (N.shift_digits ‹_›).1

end Digits

/-- The state is twice the last digit of y if the digits before it are those of x, and else 1. -/
def shiftStep (s : Nat) (letter : List Nat) : Nat := if s = 2 * letter.getD 1 0 then 2 * letter.getD 0 0 else 1

theorem Decides.shift {W : Product} {N A} (check : W.walks N A 2 shiftStep (· == 0)) (y x : Int) : Decides N A [y, x] (y = N.shift x) := by
  refine .walked check (fun s => fun | [y, x] => s = if N.front y = x then 2 * N.last y else 1 | _ => True) (by simp [List.replicate, N.zero]) ?_ ?_
  · intro | s, [y, x], _, naturals, means => ?_
    have := N.same_iff (N.front_bounds (naturals y (by simp))).1 (naturals x (by simp))
    simp [shiftStep] at means ⊢; grind
  · intro s naturals means
    have := N.shift_iff (naturals y (by simp)) (naturals x (by simp))
    simp at means ⊢; grind

/-- The state has 1 if y is not 0, and 2 more if y is not the lowest place of x. -/
def lowStep (s : Nat) (letter : List Nat) : Nat :=
  let y := letter.getD 0 0
  (if s % 2 = 0 ∧ y = 0 then 0 else 1) + if (if letter.getD 1 0 = 0 then s < 2 ∧ y = 0 else s % 2 = 0 ∧ y = 1) then 0 else 2

theorem Decides.low {W : Product} {N A} (check : W.walks N A 2 lowStep (· < 2)) (y x : Int) : Decides N A [y, x] (y = N.low x) := by
  refine .walked check (fun s => fun | [y, x] => (s % 2 = 0 ↔ y = 0) ∧ (s < 2 ↔ y = N.low x) | _ => True) (by simp [List.replicate, N.low_zero]) ?_ ?_
  · intro | s, [y, x], _, naturals, means => ?_
    have natural := naturals y (by simp)
    have := N.low_eq (naturals x (by simp)); have := N.zero_iff natural; have := N.one_iff natural
    have := N.shift_iff natural (N.low_nonneg (N.front x))
    simp [lowStep] at means ⊢; grind
  · exact fun s _ means => by simpa using means.2

/-- The state is 0 for 0, and 1 for a number that is no place. For a place it is 2 more than its remainder modulo j. -/
def placeStep (j s : Nat) (letter : List Nat) : Nat :=
  if s = 0 then if letter.getD 0 0 = 0 then 0 else if letter.getD 0 0 = 1 then 2 else 1
  else if s = 1 ∨ letter.getD 0 0 ≠ 0 then 1 else 2 + (s - 1) % j

theorem Decides.place {W : Product} {N A j} (check : W.walks N A 1 (placeStep j) (· == 2)) (x : Int) :
    Decides N A [x] (∃ e, x = N.place e ∧ e % j = 0) := by
  refine .walked check (fun s => fun | [x] => (s = 0 ↔ x = 0) ∧ (∀ e, x = N.place e → s = 2 + e % j) ∧ (2 ≤ s → ∃ e, x = N.place e) | _ => True) ?_ ?_ ?_
  · have := N.place_pos
    simp; grind
  · intro | s, [x], _, naturals, ⟨empty, counts, is_place⟩ => ?_
    have natural := naturals x (by simp)
    have zero := N.zero_iff natural; have one := N.one_iff natural
    have later e := N.shift_iff natural (Int.le_of_lt (N.place_pos e))
    simp only [placeStep, List.map_cons, List.getD_cons_zero]
    refine ⟨by grind, fun | 0, same => ?_ | e + 1, same => ?_, fun large => ?_⟩
    · have := one.1 same; simp_all
    · have ⟨front, last⟩ := (later e).1 same
      simp [counts e front, last, show 2 + e % j ≠ 1 by omega, show 2 + e % j - 1 = e % j + 1 by omega]
    · by_cases start : s = 0
      · exact ⟨0, one.2 (by grind)⟩
      · have ⟨e, front⟩ := is_place (by grind)
        exact ⟨e + 1, (later e).2 (by grind)⟩
  · rintro s _ ⟨_, counts, is_place⟩
    rw [beq_iff_eq]
    exact ⟨fun two => have ⟨e, same⟩ := is_place (by omega); ⟨e, same, by have := counts e same; omega⟩,
      fun ⟨e, same, _⟩ => by have := counts e same; omega⟩
