def dot : List Int → List Int → Int
  | c :: cs, x :: xs => c * x + dot cs xs
  | _, _ => 0

theorem dot_digits (N : Digits) : ∀ (cs xs : List Int), Naturals xs →
    dot cs xs = dot cs ((xs.map N.front).map N.shift) + dot cs ((xs.map N.last).map Nat.cast) ∧
    dot cs (xs.map N.shift) = N.p * dot cs ((xs.map N.front).map N.shift) + N.q * dot cs (xs.map N.front) + (N.p + N.q) * dot cs ((xs.map N.last).map Nat.cast)
  | [], _, _ | _ :: _, [], _ => by simp [dot]
  | c :: cs, x :: xs, naturals => by
    have ⟨first, later⟩ := List.forall_mem_cons.1 naturals
    have ⟨_, _⟩ := dot_digits N cs xs later
    have := congrArg (c * ·) (N.value x first); have := congrArg (c * ·) (N.shifted x first)
    simp only [List.map_cons, dot]; grind

theorem dot_zeros (cs : List Int) (n) : dot cs (List.replicate n 0) = 0 := by
  induction cs generalizing n <;> cases n <;> simp_all [dot, List.replicate_succ]

/-- A sum that is so large, and gains so much by a shift, stays so whatever digits follow. -/
def Large (least gain sum shifted : Int) : Bool := least ≤ sum && sum + gain ≤ shifted

theorem Large.stays (N : Digits) {least gain sum shifted digits : Int} (_ : 0 ≤ gain) (_ : 2 * gain ≤ least) (_ : -gain ≤ digits)
    (large : Large least gain sum shifted) : Large least gain (shifted + digits) (N.p * shifted + N.q * sum + (N.p + N.q) * digits) := by
  simp only [Large, Bool.and_eq_true, decide_eq_true_eq] at *
  have := N.enough
  have : 0 ≤ (N.p - 1 : Int) * (shifted - sum) := Int.mul_nonneg (by omega) (by omega)
  have : 0 ≤ (N.p + N.q - 2 : Int) * (sum + digits) := Int.mul_nonneg (by omega) (by omega)
  grind

/-- A state has the sum so far and that of the shifted numbers, or knows that the sum is large (1) or that its negative is (2). -/
def Product.sum (W : Product) (offset s column : Nat) : Int := Int.subNatNat (W.labels.get s column) offset

def Product.Sums (W : Product) (offset : Nat) (least gain : Int) (s : Nat) (sum shifted : Int) : Bool :=
  match W.labels.get s 2 with
  | 0 => sum == W.sum offset s 3 && shifted == W.sum offset s 4
  | 1 => Large least gain sum shifted
  | _ => Large least gain (-sum) (-shifted)

noncomputable def Product.compares (W : Product) (N : Digits) (A : Table) (cs : List Int) (bound : Int) (less equal more : Bool)
    (offset : Nat) (least gain : Int) : Bool :=
  both (0 ≤ gain && 2 * gain ≤ least && bound < least && -least < bound && W.Sums offset least gain 0 0 0) <| W.confirms N A cs.length
    (fun s letter t =>
      let digits := dot cs (letter.map Nat.cast)
      match W.labels.get s 2 with
      | 0 => W.Sums offset least gain t (W.sum offset s 4 + digits) (N.p * W.sum offset s 4 + N.q * W.sum offset s 3 + (N.p + N.q) * digits)
      | 1 => Nat.beq (W.labels.get t 2) 1 && -gain ≤ digits
      | _ => Nat.beq (W.labels.get t 2) 2 && digits ≤ gain)
    fun s => match W.labels.get s 2 with
      | 0 => if W.sum offset s 3 < bound then less else if W.sum offset s 3 = bound then equal else more
      | 1 => more
      | _ => less

theorem Decides.linear {W : Product} {N A cs bound less equal more offset least gain} (check : W.compares N A cs bound less equal more offset least gain)
    {xs : List Int} {P : Prop} (says : less ∧ dot cs xs < bound ∨ equal ∧ dot cs xs = bound ∨ more ∧ bound < dot cs xs ↔ P)
    (length : cs.length = xs.length := by rfl) : Decides N A xs P := by
  simp only [Product.compares, both_eq, Bool.and_eq_true, decide_eq_true_eq, length] at check
  obtain ⟨⟨⟨⟨⟨positive, far⟩, _⟩, _⟩, first⟩, check⟩ := check
  refine Product.confirmed check (fun s ys => W.Sums offset least gain s (dot cs ys) (dot cs (ys.map N.shift)))
    (fun ys _ zeros => ?_) (fun s t ys _ naturals means follows => ?_) fun s _ means => ?_
  · rwa [map_zeros _ zeros, N.shift_zero, dot_zeros, ← List.map_id' ys, map_zeros _ zeros, dot_zeros]
  · rw [(dot_digits N cs ys naturals).1, (dot_digits N cs ys naturals).2]
    generalize dot cs ((ys.map N.last).map Nat.cast) = digits at *
    unfold Product.Sums at means
    split at means <;> simp_all only [Bool.and_eq_true, beq_iff_eq, Nat.beq_eq, decide_eq_true_eq]
    · simpa only [Product.Sums, follows.1] using Large.stays N positive far follows.2 means
    · simpa only [Product.Sums, follows.1, Int.neg_add, Int.mul_neg] using Large.stays N (digits := -digits) positive far (by omega) means
  · unfold Product.Sums Large at means
    rw [← says]
    clear check first says
    split at means <;> grind

macro "compared" : tactic => `(tactic| (simp only [dot, Bool.false_eq_true, false_and, true_and, false_or, or_false, true_or, or_true, iff_true, iff_false, true_iff, false_iff] <;> omega))
