def fib : Nat → Int
  | 0 => 1
  | 1 => 2
  | place + 2 => fib (place + 1) + fib place

/-- `Terms place x`: x is a sum of Fibonacci numbers of which no two are neighbours, and the least is at this place. -/
inductive Terms : Nat → Int → Prop
  | one {place} : Terms place (fib place)
  | more {place next x} : Terms next x → place + 2 ≤ next → Terms place (fib place + x)

open Classical in
/-- The least term of that sum, and 0 for 0. -/
noncomputable def lowfib (x : Int) : Int := if is_sum : ∃ place, Terms place x then fib is_sum.choose else 0

/-! ## The proof -/

theorem fib_eq : ∀ place, fib place = zeckendorf.place place
  | 0 => rfl
  | 1 => by have := (shift_steps (Int.le_refl 0)).2.2.2.2; rw [shift_zero] at this; exact this.symm
  | place + 2 => by
    rw [fib, fib_eq place, fib_eq (place + 1)]
    exact (shift_steps (Int.le_of_lt (zeckendorf.place_pos place))).2.2.2.1.symm

/-- The number with so many zeros put after its digits. -/
def shifts : Nat → Int → Int
  | 0, u => u
  | place + 1, u => shift (shifts place u)

theorem shifts_nonneg {u} (natural : 0 ≤ u) : ∀ place, 0 ≤ shifts place u
  | 0 => natural
  | _ + 1 => shift_nonneg _

theorem shifts_add (u a) : ∀ b, shifts (a + b) u = shifts b (shifts a u)
  | 0 => rfl
  | b + 1 => congrArg shift (shifts_add u a b)

/-- A 1 after the digits of u adds the worth of its place, however many zeros follow. -/
theorem shifts_one {u} (natural : 0 ≤ u) : ∀ place, shifts place (shift u + 1) = fib place + shifts (place + 1) u
  | 0 => Int.add_comm ..
  | 1 => by have := shift_steps natural; simp only [shifts, fib]; omega
  | place + 2 => by
    have := shift_steps (shifts_nonneg (u := shift u + 1) (by have := shift_nonneg u; omega) place)
    have := shift_steps (shifts_nonneg natural (place + 1))
    have := shifts_one natural place; have := shifts_one natural (place + 1)
    simp only [shifts, fib] at *; omega

theorem shifts_zero : ∀ place, shifts place 0 = 0
  | 0 => rfl
  | place + 1 => by rw [shifts, shifts_zero place, shift_zero]

/-- The digits of such a sum end in 01 and so many zeros. -/
theorem Terms.digits {place x} (terms : Terms place x) : ∃ u, 0 ≤ u ∧ x = shifts place (shift (shift u) + 1) := by
  induction terms with
  | one => exact ⟨0, by omega, by rw [shifts_one (shift_nonneg 0), shift_zero, shifts_zero, Int.add_zero]⟩
  | @more place next _ _ apart ih =>
    obtain ⟨u, _, rfl⟩ := ih
    obtain ⟨gap, rfl⟩ : ∃ gap, next = gap + 1 + (place + 1) := ⟨next - place - 2, by omega⟩
    have := shift_nonneg (shift u)
    exact ⟨_, shifts_nonneg (u := shift (shift u) + 1) (by omega) gap, by rw [shifts_one (shift_nonneg _) place, shifts_add _ (gap + 1)]; rfl⟩

theorem low_shifts {u} (natural : 0 ≤ u) : ∀ place, zeckendorf.low (shifts place (shift (shift u) + 1)) = fib place
  | 0 => by
    have ⟨lower, _, last⟩ := zeckendorf.shift_digits natural
    obtain ⟨x, h, front, one⟩ := zeckendorf.extend _ 1 lower (by rw [last]; decide)
    have value := zeckendorf.value x h
    rw [front, one] at value
    exact (congrArg _ value.symm).trans (by rw [zeckendorf.low_eq h, one]; rfl)
  | place + 1 => by
    have ⟨h, front, last⟩ := zeckendorf.shift_digits (shifts_nonneg (u := shift (shift u) + 1) (by have := shift_nonneg (shift u); omega) place)
    exact (zeckendorf.low_eq h).trans (by rw [front, last, low_shifts natural place, fib_eq, fib_eq]; rfl)

/-- Zeckendorf: each positive number is such a sum. -/
theorem has_terms (x : Int) (positive : 0 < x) (place : Nat) :
    ∃ least, place + 1 - zeckendorf.last x ≤ least ∧ Terms least (shifts place x) := by
  induction size : x.toNat using Nat.strongRecOn generalizing x place with
  | _ _ ih =>
    have ⟨natural, _⟩ := zeckendorf.falls x positive
    have value : x = shift (zeckendorf.front x) + zeckendorf.last x := zeckendorf.value x (by omega)
    have fits : zeckendorf.last x < 2 - zeckendorf.last (zeckendorf.front x) % 2 := zeckendorf.fits x (by omega)
    have small : zeckendorf.last (zeckendorf.front x) < 2 - _ := zeckendorf.fits _ natural
    have digit : zeckendorf.last x = 0 ∨ zeckendorf.last x = 1 := by omega
    by_cases zero : zeckendorf.front x = 0
    · rw [zero, shift_zero] at value
      refine ⟨place, by omega, ?_⟩
      rw [show x = shift 0 + 1 by rw [shift_zero]; omega, shifts_one (by omega), shifts_zero, Int.add_zero]
      exact .one
    obtain ⟨least, _, terms⟩ := ih _ (by omega) (zeckendorf.front x) (by omega) (place + 1) rfl
    generalize zeckendorf.front x = u at *
    obtain last | last := digit
    · rw [Nat.add_comm, shifts_add] at terms
      exact ⟨least, by omega, (by omega : shift u = x) ▸ terms⟩
    · refine ⟨place, by omega, ?_⟩
      rw [show x = shift u + 1 by omega, shifts_one natural]
      exact .more terms (by omega)

theorem lowfib_eq (x : Int) : lowfib x = zeckendorf.low x := by
  unfold lowfib
  split
  next is_sum =>
    obtain ⟨u, natural, same⟩ := is_sum.choose_spec.digits
    exact ((congrArg _ same).trans (low_shifts natural _)).symm
  next no_sum => rw [Digits.low, dif_neg fun positive => have ⟨least, _, terms⟩ := has_terms x positive 0; no_sum ⟨least, terms⟩]

theorem lowfib_nonneg (x : Int) : 0 ≤ lowfib x := lowfib_eq x ▸ Digits.low_nonneg ..

theorem lowfib_from_zero (x : Int) : lowfib x = lowfib (max x 0) := by
  by_cases natural : 0 ≤ x
  · rw [Int.max_eq_left natural]
  · rw [lowfib_eq, lowfib_eq, Digits.low, Digits.low.eq_1 _ (max x 0), dif_neg (by omega), dif_neg (by omega)]

theorem Decides.lowfib {W : Product} {A} (check : W.walks zeckendorf A 2 lowStep (· < 2)) (y x : Int) :
    Decides zeckendorf A [y, x] (y = lowfib x) := lowfib_eq x ▸ .low check y x
