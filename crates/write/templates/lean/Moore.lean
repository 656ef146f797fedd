/-- Each binary place has a multiple of m ones among these numbers. -/
def Balanced (m : Int) (xs : List Int) : Prop := ∀ place : Nat, (xs.map fun x => x / 2 ^ place % 2).sum % m = 0

/-! ## The proof -/

/-- No heap rises or is negative, and just so many fall. -/
def Falls : List Int → List Int → Int → Prop
  | [], [], count => count = 0
  | x :: xs, y :: ys, count => 0 ≤ y ∧ (y = x ∧ Falls xs ys count ∨ y < x ∧ Falls xs ys (count - 1))
  | _, _, _ => False

def halves (xs : List Int) : List Int := xs.map (· / 2)
def odds (xs : List Int) : Int := (xs.map (· % 2)).sum

theorem balanced_iff (m xs) : Balanced m xs ↔ odds xs % m = 0 ∧ Balanced m (halves xs) := by
  have next (x : Int) (place : Nat) : x / 2 ^ (place + 1) = x / 2 / 2 ^ place := by
    rw [Int.pow_succ', Int.ediv_ediv_of_nonneg (by omega)]
  simp only [Balanced, halves, odds, List.map_map, Function.comp_def, ← next]
  exact ⟨fun all => ⟨by simpa using all 0, fun _ => all _⟩, fun | ⟨first, _⟩, 0 => by simpa using first | ⟨_, later⟩, _ + 1 => later _⟩

theorem Falls.length : ∀ {xs ys count}, Falls xs ys count → ys.length = xs.length
  | [], [], _, _ => rfl
  | _ :: _, _ :: _, _, ⟨_, .inl ⟨_, rest⟩⟩ | _ :: _, _ :: _, _, ⟨_, .inr ⟨_, rest⟩⟩ => congrArg (· + 1) rest.length

theorem Falls.sizes : ∀ {xs ys count}, Falls xs ys count → 0 ≤ count ∧ count ≤ xs.sum ∧ (count = 0 → ys = xs)
  | [], [], _, zero => by simp_all [Falls]
  | _ :: _, _ :: _, _, ⟨_, .inl ⟨_, rest⟩⟩ | _ :: _, _ :: _, _, ⟨_, .inr ⟨_, rest⟩⟩ => by have := rest.sizes; grind

/-- Of the heaps that fall, some fall in their halves. If none does, each loses its last digit. -/
theorem Falls.halved : ∀ {xs ys count}, Falls xs ys count →
    ∃ upper, Falls (halves xs) (halves ys) upper ∧ upper ≤ count ∧ (upper = 0 → odds xs = odds ys + count) ∧ 2 * (halves xs).sum ≤ xs.sum
  | [], [], _, zero => ⟨0, by simp_all [Falls, halves, odds]⟩
  | x :: _, y :: _, _, ⟨_, .inl ⟨_, rest⟩⟩ | x :: _, y :: _, _, ⟨_, .inr ⟨_, rest⟩⟩ => by
    obtain ⟨upper, falls, _⟩ := rest.halved
    have := falls.sizes.1
    simp only [halves, odds, List.map_cons, List.sum_cons, Falls] at *
    by_cases same : y / 2 = x / 2
    · exact ⟨upper, ⟨by omega, .inl ⟨same, falls⟩⟩, by omega⟩
    · exact ⟨upper + 1, ⟨by omega, .inr ⟨by omega, by simpa using falls⟩⟩, by omega⟩

/-- In the highest place that changes, from 1 to m - 1 ones are lost. -/
theorem Falls.unbalances {m xs ys count} (falls : Falls xs ys count) (some : 0 < count) (few : count < m)
    (before : Balanced m xs) (after : Balanced m ys) : False := by
  induction size : xs.sum.toNat using Nat.strongRecOn generalizing xs ys count with
  | _ n ih =>
    rw [balanced_iff] at before after
    obtain ⟨upper, halved, _, last, _⟩ := falls.halved
    have := halved.sizes
    by_cases level : upper = 0
    · rw [last level, Int.add_emod, after.1, Int.zero_add, Int.emod_emod, Int.emod_eq_of_lt (by omega) few] at before
      omega
    · exact ih _ (by omega) halved (by omega) (by omega) before.2 after.2 rfl

/-- Given new halves, a heap whose half has fallen is free to take a last 1, and another can give up the one that it has. -/
theorem Falls.doubled : ∀ {xs hs free}, Falls (halves xs) hs free → ∃ kept : Int, 0 ≤ kept ∧
    ∀ taken given, 0 ≤ taken → taken ≤ free → 0 ≤ given → given ≤ kept →
      ∃ ys, Falls xs ys (free + given) ∧ halves ys = hs ∧ odds ys = kept + taken - given
  | [], [], _, zero => ⟨0, by omega, fun _ _ _ _ _ _ => ⟨[], by simp_all [Falls, halves, odds]; omega⟩⟩
  | x :: xs, h :: hs, free, ⟨_, .inl ⟨(same : h = x / 2), rest⟩⟩ => by
    obtain ⟨kept, _, all⟩ := Falls.doubled (xs := xs) rest
    refine ⟨kept + x % 2, by omega, fun taken given _ _ _ _ => ?_⟩
    by_cases enough : given ≤ kept
    · obtain ⟨ys, falls, rfl, _⟩ := all taken given (by omega) (by omega) (by omega) enough
      exact ⟨x :: ys, ⟨by omega, .inl ⟨rfl, falls⟩⟩, by simp [halves, same], by simp only [odds, List.map_cons, List.sum_cons] at *; omega⟩
    · obtain ⟨ys, falls, rfl, _⟩ := all taken (given - 1) (by omega) (by omega) (by omega) (by omega)
      refine ⟨(x - 1) :: ys, ⟨by omega, .inr ⟨by omega, by rwa [Int.add_sub_assoc]⟩⟩, by simp [halves]; omega, ?_⟩
      simp only [odds, List.map_cons, List.sum_cons] at *; omega
  | x :: xs, h :: hs, free, ⟨_, .inr ⟨(less : h < x / 2), rest⟩⟩ => by
    obtain ⟨kept, _, all⟩ := Falls.doubled (xs := xs) rest
    have := rest.sizes.1
    refine ⟨kept, by omega, fun taken given _ _ _ _ => ?_⟩
    obtain ⟨ys, falls, rfl, _⟩ := all (taken - min taken 1) given (by omega) (by omega) (by omega) (by omega)
    refine ⟨(2 * h + min taken 1) :: ys, ⟨by omega, .inr ⟨by omega, by rwa [show free + given - 1 = free - 1 + given by omega]⟩⟩, by simp [halves]; omega, ?_⟩
    simp only [odds, List.map_cons, List.sum_cons] at *; omega

theorem falls_none : ∀ xs : List Int, (∀ x ∈ xs, 0 ≤ x) → Falls xs xs 0 ∧ (xs.sum = 0 → ∀ m, Balanced m xs)
  | [], _ => by simp [Falls, Balanced]
  | x :: xs, signs => by
    simp only [List.forall_mem_cons] at signs
    have ⟨rest, zero⟩ := falls_none xs signs.2
    have := rest.sizes
    refine ⟨⟨signs.1, .inl ⟨rfl, rest⟩⟩, fun sum m place => ?_⟩
    rw [List.sum_cons] at sum
    simpa [show x = 0 by omega] using zero (by omega) m place

/-- The places are mended from the top, with fewer than m heaps. -/
theorem balances {m : Int} (_ : 0 < m) (xs : List Int) (signs : ∀ x ∈ xs, 0 ≤ x) : ∃ ys count, Falls xs ys count ∧ count < m ∧ Balanced m ys := by
  induction size : xs.sum.toNat using Nat.strongRecOn generalizing xs with
  | _ n ih =>
    have ⟨same, zero⟩ := falls_none xs signs
    by_cases empty : xs.sum = 0
    · exact ⟨xs, 0, same, by omega, zero empty m⟩
    obtain ⟨_, _, _, _, _⟩ := same.halved
    have := same.sizes
    obtain ⟨hs, free, falls, _, balanced⟩ := ih _ (by omega) (halves xs) (by simpa [halves] using fun x mem => by have := signs x mem; omega) rfl
    obtain ⟨kept, _, all⟩ := falls.doubled
    have := falls.sizes.1
    have := Int.emod_nonneg kept (b := m) (by omega)
    have := Int.emod_lt_of_pos kept ‹0 < m›
    have := Int.emod_add_mul_ediv kept m
    have : 0 ≤ m * (kept / m) := Int.mul_nonneg (by omega) (Int.ediv_nonneg ‹_› (by omega))
    by_cases few : free + kept % m < m
    · obtain ⟨ys, fall, rfl, sum⟩ := all 0 (kept % m) (by omega) (by omega) (by omega) (by omega)
      exact ⟨ys, _, fall, few, (balanced_iff _ _).2 ⟨by rw [show odds ys = m * (kept / m) by omega]; simp, balanced⟩⟩
    · obtain ⟨ys, fall, rfl, sum⟩ := all (m - kept % m) 0 (by omega) (by omega) (by omega) (by omega)
      exact ⟨ys, _, fall, by omega, (balanced_iff _ _).2 ⟨by rw [show odds ys = m * (kept / m) + m by omega]; simp, balanced⟩⟩

/-- Moore's Nim in disguise: the moves are just the ways to lower from 1 to m - 1 of the heaps. -/
theorem disguised {P : Type} {Move : P → P → Prop} (m : Int) (positive : 0 < m) (On : P → Prop) (heaps : P → List Int)
    (ends : WellFounded fun q p => Move p q) (signs : ∀ p, On p → ∀ x ∈ heaps p, 0 ≤ x)
    (changes : ∀ p q, Move p q → On q ∧ ∃ count, Falls (heaps p) (heaps q) count ∧ 0 < count ∧ count < m)
    (lowers : ∀ p ys count, On p → Falls (heaps p) ys count → 0 < count → count < m → ∃ q, Move p q ∧ heaps q = ys) (p : P) :
    On p → (Loses Move p ↔ Balanced m (heaps p)) ∧ (Wins Move p ↔ ¬ Balanced m (heaps p)) := by
  refine argued On (fun p => Balanced m (heaps p)) ends (fun p q move => ?_) (fun p here won => ?_) p
  · obtain ⟨there, _, falls, some, few⟩ := changes p q move
    exact ⟨there, falls.unbalances some few⟩
  · obtain ⟨ys, count, falls, few, balanced⟩ := balances positive (heaps p) (signs p here)
    have ⟨_, _, same⟩ := falls.sizes
    have : count ≠ 0 := fun zero => won (same zero ▸ balanced)
    obtain ⟨q, move, rfl⟩ := lowers p ys count here falls (by omega) few
    exact ⟨q, move, balanced⟩
