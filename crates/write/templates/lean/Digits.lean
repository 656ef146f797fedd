/-- A way to write the numbers from 0 up: in base p if q = 0, and in Zeckendorf's digits if p = q = 1. -/
structure Digits where
  (p q : Nat)
  /-- The last digit of a number, the number that the digits before it make, and the number with a 0 put after it. -/
  (last : Int → Nat) (front shift : Int → Int)
  enough : 1 ≤ p ∧ 2 ≤ p + q
  zero : front 0 = 0 ∧ last 0 = 0
  falls : ∀ x, 0 < x → 0 ≤ front x ∧ front x < x
  value : ∀ x, 0 ≤ x → x = shift (front x) + last x
  shifted : ∀ x, 0 ≤ x → shift x = p * shift (front x) + q * front x + (p + q) * last x
  /-- These are just the digits that may follow another. -/
  fits : ∀ x, 0 ≤ x → last x < p + q - last (front x) % (q + 1)
  extend : ∀ u d, 0 ≤ u → d < p + q - last u % (q + 1) → ∃ x, 0 ≤ x ∧ front x = u ∧ last x = d

namespace Digits
variable (N : Digits)

/-- All that a number's last digit says of the next. -/
def kind (digit : Nat) : Nat := digit % (N.q + 1)

theorem shift_zero : N.shift 0 = 0 := by have := N.value 0 (by omega); simp only [N.zero] at this; omega

theorem front_bounds {x : Int} (_ : 0 ≤ x) : 0 ≤ N.front x ∧ N.front x ≤ max 0 (x - 1) := by
  have := N.falls x; have := N.zero
  by_cases x = 0 <;> grind

theorem same_iff {x y : Int} (hx : 0 ≤ x) (hy : 0 ≤ y) : x = y ↔ N.front x = N.front y ∧ N.last x = N.last y := by
  have := N.value x hx; have := N.value y hy
  grind

theorem shift_digits {u : Int} (natural : 0 ≤ u) : 0 ≤ N.shift u ∧ N.front (N.shift u) = u ∧ N.last (N.shift u) = 0 := by
  have := N.enough; have := Nat.mod_lt (N.last u) (y := N.q + 1) (by omega)
  obtain ⟨x, _, rfl, _⟩ := N.extend u 0 natural (by omega)
  have := N.value x ‹_›
  grind

end Digits

abbrev Naturals (xs : List Int) : Prop := ∀ x ∈ xs, 0 ≤ x

theorem Naturals.front (N : Digits) {xs} (naturals : Naturals xs) : Naturals (xs.map N.front) := by
  exact List.forall_mem_map.2 fun x mem => (N.front_bounds (naturals x mem)).1

def size (xs : List Int) : Nat := (xs.map Int.toNat).sum

theorem size_zero {xs} (naturals : Naturals xs) : size xs = 0 ↔ ∀ x ∈ xs, x = 0 := by
  induction xs with
  | nil => simp [size]
  | cons x xs ih =>
    have ⟨_, later⟩ := List.forall_mem_cons.1 naturals
    rw [List.forall_mem_cons, ← ih later]
    simp only [size, List.map_cons, List.sum_cons]; omega

theorem size_front (N : Digits) {xs} (naturals : Naturals xs) : size (xs.map N.front) ≤ size xs - 1 := by
  induction xs with
  | nil => simp [size]
  | cons x xs ih =>
    have ⟨first, later⟩ := List.forall_mem_cons.1 naturals
    have := ih later; have := N.front_bounds first
    simp only [size, List.map_cons, List.sum_cons] at *; omega

/-- Induction on the digits of several numbers at once. -/
theorem by_digits (N : Digits) {P : List Int → Prop} (zeros : ∀ xs, (∀ x ∈ xs, x = 0) → P xs)
    (digit : ∀ xs, Naturals xs → P (xs.map N.front) → P xs) (xs : List Int) (naturals : Naturals xs) : P xs := by
  induction h : size xs using Nat.strongRecOn generalizing xs with
  | _ n ih =>
    by_cases empty : size xs = 0
    · exact zeros xs ((size_zero naturals).1 empty)
    · exact digit xs naturals (ih _ (by have := size_front N naturals; omega) _ (naturals.front N) rfl)
