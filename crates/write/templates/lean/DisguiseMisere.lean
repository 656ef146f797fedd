/-- How many heaps are at least 2. -/
def bigs : List Int → Nat
  | [] => 0
  | x :: rest => (min (x - 1) 1).toNat + bigs rest

theorem no_bigs (xs : List Int) : bigs xs = 0 ↔ ∀ x ∈ xs, x ≤ 1 := by
  induction xs with
  | nil => simp [bigs]
  | cons x xs ih => rw [List.forall_mem_cons, ← ih, bigs]; omega

/-- Where misère Nim is lost. -/
def MisereLost (xs : List Int) : Prop := bigs xs = 0 ∧ nimSum xs = 1 ∨ bigs xs ≠ 0 ∧ nimSum xs = 0

/-- With no big heap the XOR is at most 1, and with just one it is more. -/
theorem nimSum_by_bigs : ∀ xs, (bigs xs = 0 → nimSum xs / 2 = 0) ∧ (bigs xs = 1 → nimSum xs / 2 ≠ 0)
  | [] => by simp [bigs, nimSum]
  | x :: xs => by
    have ⟨no_big, one⟩ := nimSum_by_bigs xs
    simp only [bigs, nimSum, Nat.xor_div_two]
    by_cases 2 ≤ x
    · exact ⟨by omega, fun _ => by rw [no_big (by omega), Nat.xor_zero]; omega⟩
    · rw [show x.toNat / 2 = 0 by omega, Nat.zero_xor]; omega

theorem OneOf.bigs_near {R} : ∀ {xs ys}, OneOf R xs ys → bigs xs ≤ bigs ys + 1 ∧ bigs ys ≤ bigs xs + 1
  | _ :: _, _ :: _, .inl ⟨_, rfl⟩ => by simp only [bigs]; omega
  | _ :: _, _ :: _, .inr ⟨rfl, later⟩ => by have := OneOf.bigs_near later; simp only [bigs]; omega

/-- The only big heap can be lowered to 0 or 1, so that the XOR is either. -/
theorem lowers_last_big : ∀ (xs : List Int) (v : Nat), bigs xs = 1 → v / 2 = 0 → ∃ ys, Lowers xs ys ∧ bigs ys = 0 ∧ nimSum ys = v
  | x :: xs, v, one, small => by
    simp only [bigs] at one
    by_cases 2 ≤ x
    · have : (v ^^^ nimSum xs) / 2 = 0 := by rw [Nat.xor_div_two, small, (nimSum_by_bigs xs).1 (by omega)]; rfl
      refine ⟨((v ^^^ nimSum xs : Nat) : Int) :: xs, .inl ⟨by omega, rfl⟩, by simp only [bigs]; omega, ?_⟩
      rw [nimSum, Int.toNat_natCast, Nat.xor_assoc, Nat.xor_self, Nat.xor_zero]
    · have : (x.toNat ^^^ v) / 2 = 0 := by rw [Nat.xor_div_two, small, Nat.xor_zero]; omega
      obtain ⟨ys, lowers, no_big, sum⟩ := lowers_last_big xs _ (by omega) this
      refine ⟨x :: ys, .inr ⟨rfl, lowers⟩, by simp only [bigs]; omega, ?_⟩
      rw [nimSum, sum, ← Nat.xor_assoc, Nat.xor_self, Nat.zero_xor]

/-- Unless all heaps are 0, one can be lowered without making any big. -/
theorem lowers_some : ∀ xs : List Int, (∀ x ∈ xs, x ≤ 0) ∧ bigs xs = 0 ∧ nimSum xs = 0 ∨ ∃ ys, Lowers xs ys ∧ bigs ys ≤ bigs xs
  | [] => .inl (by simp [bigs, nimSum])
  | x :: xs => by
    by_cases empty : x ≤ 0
    · obtain ⟨all, no_big, zero⟩ | ⟨ys, lowers, fewer⟩ := lowers_some xs
      · exact .inl ⟨by simpa [empty] using all, by simp only [bigs]; omega, by simp [nimSum, zero, empty]⟩
      · exact .inr ⟨x :: ys, .inr ⟨rfl, lowers⟩, by simp only [bigs]; omega⟩
    · exact .inr ⟨0 :: xs, .inl ⟨by omega, rfl⟩, by simp only [bigs]; omega⟩

/-- Misère Nim in disguise. Where all heaps are 0 and there is a move, one must also raise a heap to 1. -/
theorem disguised {P : Type} {Move : P → P → Prop} (On : P → Prop) (heaps : P → List Int) (ends : WellFounded fun q p => Move p q)
    (changes : ∀ p q, Move p q → On q ∧ Changes (heaps p) (heaps q))
    (lowers : ∀ p ys, On p → Lowers (heaps p) ys → ∃ q, Move p q ∧ heaps q = ys)
    (climbs : ∀ p r, Move p r → (∀ x ∈ heaps p, x ≤ 0) → ∃ q, Move p q ∧ bigs (heaps q) = 0)
    (starts : ∀ p q, Move p q → On p) (p : P) :
    On p → (Loses Move p ↔ MisereLost (heaps p)) ∧ (Wins Move p ↔ ¬ MisereLost (heaps p)) := by
  have facts p q (move : Move p q) := And.intro (changes p q move).2.nimSum_ne <| And.intro (changes p q move).2.bigs_near <|
    And.intro (nimSum_by_bigs (heaps p)) (nimSum_by_bigs (heaps q))
  refine argued On (fun p => MisereLost (heaps p)) ends (fun p q move => ?_) (fun p r first won => ?_) (fun p here lost => ?_) p
  · exact ⟨(changes p q move).1, by have := facts p q move; unfold MisereLost; omega⟩
  · have by_lowering ys (lower : Lowers (heaps p) ys) := lowers p ys (starts p r first) lower
    unfold MisereLost at won ⊢
    obtain no_big | one | several : bigs (heaps p) = 0 ∨ bigs (heaps p) = 1 ∨ 2 ≤ bigs (heaps p) := by omega
    · obtain ⟨empty, _⟩ | ⟨ys, lower, _⟩ := lowers_some (heaps p)
      · obtain ⟨q, move, _⟩ := climbs p r first empty
        exact ⟨q, move, by have := facts p q move; omega⟩
      · obtain ⟨q, move, rfl⟩ := by_lowering ys lower
        exact ⟨q, move, by have := facts p q move; omega⟩
    · obtain ⟨ys, lower, lost⟩ := lowers_last_big (heaps p) 1 one rfl
      obtain ⟨q, move, rfl⟩ := by_lowering ys lower
      exact ⟨q, move, .inl lost⟩
    · obtain ⟨ys, lower, _⟩ := lowers_to (heaps p) 0 (by omega)
      obtain ⟨q, move, rfl⟩ := by_lowering ys lower
      exact ⟨q, move, by have := facts p q move; omega⟩
  · obtain ⟨_, _⟩ | ⟨ys, lower, _⟩ := lowers_some (heaps p)
    · unfold MisereLost at lost; omega
    · exact have ⟨q, move, _⟩ := lowers p ys here lower; ⟨q, move⟩
