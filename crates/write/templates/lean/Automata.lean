/-- Rows of numbers, packed into one. The kernel reads it fast. -/
structure Table where (width columns bits : Nat)

def Table.row (table : Table) (row : Nat) : Nat :=
  Nat.mod (Nat.shiftRight table.bits (Nat.mul row (Nat.mul table.width table.columns))) (Nat.pow 2 (Nat.mul table.width table.columns))
def Table.get (table : Table) (row column : Nat) : Nat :=
  Nat.mod (Nat.shiftRight (table.row row) (Nat.mul column table.width)) (Nat.pow 2 table.width)

/-- The test of a number, which the kernel works out first. -/
noncomputable def given (n : Nat) (test : Nat → Bool) : Bool := Nat.rec (test 0) (fun m _ => test m.succ) n
noncomputable def allBelow (n : Nat) (test : Nat → Bool) : Bool := Nat.rec true (fun m rest => Bool.rec false rest (test m)) n
noncomputable def both (a b : Bool) : Bool := Bool.rec false b a
/-- The test of each word whose digits are below these bounds. -/
noncomputable def allWords (bounds : List Nat) : (List Nat → Bool) → Bool :=
  List.rec (fun test => test []) (fun bound _ rest test => allBelow bound fun digit => rest fun word => test (digit :: word)) bounds

@[simp] theorem given_eq (n test) : given n test = test n := by cases n <;> rfl
@[simp] theorem both_eq (a b) : both a b = (a && b) := by cases a <;> rfl
@[simp] theorem allBelow_iff (n test) : allBelow n test ↔ ∀ m < n, test m := by
  induction n with
  | zero => exact iff_of_true rfl nofun
  | succ n ih => rw [show allBelow (n + 1) test = both (test n) (allBelow n test) from rfl, both_eq, Nat.forall_lt_succ_right]; grind

theorem allWords_map (bound digit : Int → Nat) : ∀ (xs : List Int) {test}, allWords (xs.map bound) test → (∀ x ∈ xs, digit x < bound x) →
    test (xs.map digit)
  | [], _, all, _ => all
  | x :: xs, test, all, fits =>
    have ⟨first, later⟩ := List.forall_mem_cons.1 fits
    allWords_map bound digit xs (test := fun word => test (digit x :: word)) ((allBelow_iff ..).1 all _ first) later

/-- A letter has one digit of each number, and this is its column. -/
def code (base : Nat) : List Nat → Nat
  | [] => 0
  | digit :: rest => digit + base * code base rest

/-- An automaton is a table with a row for each state: whether it accepts, and the next state for each letter. -/
def Table.accepts (A : Table) (state : Nat) : Bool := Nat.beq (A.get state 0) 1
def Table.next (A : Table) (N : Digits) (state : Nat) (letter : List Nat) : Nat :=
  Nat.mul (A.get state (code (N.p + N.q) letter).succ) (Nat.sub 1 (Nat.sub 1 (Nat.add state (code (N.p + N.q) letter))))

/-- The state in which it is after these numbers, read from their highest digits. Zeros in front keep it at the start. -/
def Table.state (A : Table) (N : Digits) (xs : List Int) : Nat :=
  if _ : Naturals xs ∧ size xs ≠ 0 then A.next N (A.state N (xs.map N.front)) (xs.map N.last) else 0
termination_by size xs
decreasing_by have := size_front N ‹Naturals xs ∧ _›.1; simp; omega

theorem map_zeros {α} (f : Int → α) {xs : List Int} (zeros : ∀ x ∈ xs, x = 0) : xs.map f = List.replicate xs.length (f 0) :=
  List.map_eq_replicate_iff.2 fun x mem => zeros x mem ▸ rfl

theorem code_zeros (base n) : code base (List.replicate n 0) = 0 := by induction n <;> simp_all [code, List.replicate_succ]

theorem Table.state_zeros (A : Table) (N) {xs} (zeros : ∀ x ∈ xs, x = 0) : A.state N xs = 0 := by
  rw [Table.state, dif_neg fun ⟨naturals, positive⟩ => positive ((size_zero naturals).2 zeros)]

theorem Table.state_eq (A : Table) (N : Digits) {xs} (naturals : Naturals xs) :
    A.state N xs = A.next N (A.state N (xs.map N.front)) (xs.map N.last) := by
  by_cases empty : size xs = 0
  · have zeros := (size_zero naturals).1 empty
    rw [A.state_zeros N zeros, map_zeros _ zeros, map_zeros _ zeros, A.state_zeros N (by simp [N.zero])]
    simp [Table.next, N.zero, code_zeros]
  · rw [Table.state, dif_pos ⟨naturals, empty⟩]

/-- If none of the numbers is negative, the automaton accepts them just when P holds. -/
def Decides (N : Digits) (A : Table) (xs : List Int) (P : Prop) : Prop := Naturals xs → (A.accepts (A.state N xs) ↔ P)

theorem Decides.restated {N A xs} {P Q : Prop} (known : Decides N A xs P) (same : P ↔ Q) : Decides N A xs Q :=
  fun naturals => (known naturals).trans same

/-- The product of an automaton A with something else. Its `labels` have, for each state: that of A, the kinds of the last
digits, and what else it stands for. -/
structure Product where (states : Nat) (next labels : Table)

/-- The check that the product follows both A and the other thing, and that A accepts just when the other says so. -/
noncomputable def Product.confirms (W : Product) (N : Digits) (A : Table) (count : Nat) (follows : Nat → List Nat → Nat → Bool)
    (verdict : Nat → Bool) : Bool :=
  both (0 < W.states && W.labels.get 0 0 == 0 && W.labels.get 0 1 == 0) <| allBelow W.states fun s =>
    both (A.accepts (W.labels.get s 0) == verdict s) <| allWords (List.replicate count (N.q + 1)) fun kinds =>
      Bool.rec true (allWords (kinds.map (N.p + N.q - ·)) fun letter => given (W.next.get s (code (N.p + N.q) letter)) fun t =>
        both (Nat.ble t.succ W.states) <| both (Nat.beq (W.labels.get t 0) (A.next N (W.labels.get s 0) letter)) <|
          both (Nat.beq (W.labels.get t 1) (code 2 (letter.map N.kind))) (follows s letter t))
        (Nat.beq (W.labels.get s 1) (code 2 kinds))

/-- A checked product implies the statement. `Means` says what each of its states stands for. -/
theorem Product.confirmed {W : Product} {N A follows verdict} {xs : List Int} {P : Prop} (check : W.confirms N A xs.length follows verdict)
    (Means : Nat → List Int → Prop) (start : ∀ ys, ys.length = xs.length → (∀ y ∈ ys, y = 0) → Means 0 ys)
    (step : ∀ s t ys, ys.length = xs.length → Naturals ys → Means s (ys.map N.front) → follows s (ys.map N.last) t → Means t ys)
    (judge : ∀ s, Naturals xs → Means s xs → (verdict s ↔ P)) : Decides N A xs P := by
  simp only [confirms, both_eq, Bool.and_eq_true, allBelow_iff, decide_eq_true_eq, beq_iff_eq] at check
  obtain ⟨⟨⟨some, first⟩, plain⟩, all⟩ := check
  have reached : ∀ ys, Naturals ys → ys.length = xs.length → ∃ s < W.states, W.labels.get s 0 = A.state N ys ∧
      W.labels.get s 1 = code 2 (ys.map fun y => N.kind (N.last y)) ∧ Means s ys := by
    refine by_digits N (fun ys zeros length => ⟨0, some, ?_, ?_, start ys length zeros⟩) fun ys naturals ih length => ?_
    · rw [first, A.state_zeros N zeros]
    · simp [plain, map_zeros _ zeros, N.zero, Digits.kind, code_zeros]
    obtain ⟨s, known, state, kinds, means⟩ := ih (by simpa)
    have words := (all s known).2
    rw [← length, ← List.map_const'] at words
    have letters := allWords_map _ (fun y => N.kind (N.last (N.front y))) ys words fun _ _ => Nat.mod_lt _ (by omega)
    simp only [kinds, List.map_map, Function.comp_def, Nat.beq_refl] at letters
    have one := allWords_map _ N.last ys letters fun y mem => N.fits y (naturals y mem)
    simp only [given_eq, Bool.and_eq_true, Nat.ble_eq, Nat.beq_eq, state, ← A.state_eq N naturals, List.map_map] at one
    exact ⟨_, one.1, one.2.1, one.2.2.1, step s _ ys length naturals means one.2.2.2⟩
  intro naturals
  obtain ⟨s, known, state, _, means⟩ := reached xs naturals rfl
  rw [← state, (all s known).1, judge s naturals means]
