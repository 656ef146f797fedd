/-- A state of the product stands for a set of pairs: a state of B, and the kind of the last digit of the number. -/
def Product.members (W : Product) (s : Nat) : List Nat := (List.range (W.labels.get s 2)).map fun place => W.labels.get s (place + 3)

def successors (N : Digits) (B : Table) (letter : List Nat) (member : Nat) : List Nat :=
  (List.range (N.p + N.q - member % (N.q + 1))).map fun digit => B.next N (member / (N.q + 1)) (digit :: letter) * (N.q + 1) + N.kind digit

noncomputable def union {α} (bits : α → Nat) (items : List α) : Nat := List.rec 0 (fun item _ rest => Nat.lor (bits item) rest) items

theorem union_bit {α} (bits : α → Nat) (items place) : (union bits items).testBit place ↔ ∃ item ∈ items, (bits item).testBit place := by
  induction items with
  | nil => simp [union]
  | cons item rest ih => rw [show union bits (item :: rest) = bits item ||| union bits rest from rfl]; simp [ih]

/-- The number may be longer than the others. So the first set is closed under zeros, and `depth` zeros reach all of it. -/
noncomputable def Product.projects (W : Product) (N : Digits) (A : Table) (count : Nat) (B : Table) : Bool :=
  let zeros := List.replicate count 0
  both (Nat.blt 0 (W.labels.get 0 2) && W.labels.get 0 3 == 0) <|
  both ((W.members 0).all fun member => (successors N B zeros member).all (W.members 0).contains) <|
  both (allBelow (W.labels.get 0 2) fun place => place == 0 ||
    (List.range place).any fun earlier => (successors N B zeros (W.labels.get 0 (earlier + 3))).contains (W.labels.get 0 (place + 3))) <|
  W.confirms N A count
    (fun s letter t => Nat.beq (union (Nat.pow 2) (W.members t))
      (union (fun member => union (Nat.pow 2) (successors N B letter member)) (W.members s)))
    fun s => (W.members s).any fun member => B.accepts (member / (N.q + 1))

/-- The pair that the number y gives, before these others. -/
def pairOf (N : Digits) (B : Table) (ys : List Int) (y : Int) : Nat := B.state N (y :: ys) * (N.q + 1) + N.kind (N.last y)

theorem pairOf_parts (N B ys y) : pairOf N B ys y / (N.q + 1) = B.state N (y :: ys) ∧ pairOf N B ys y % (N.q + 1) = N.last y % (N.q + 1) := by
  simp [pairOf, Digits.kind, Nat.add_comm (_ * _), Nat.add_mul_div_right]

theorem mem_successors {N : Digits} {B ys u member} (naturals : Naturals ys) (natural : 0 ≤ u) :
    member ∈ successors N B (ys.map N.last) (pairOf N B (ys.map N.front) u) ↔ ∃ y, 0 ≤ y ∧ N.front y = u ∧ pairOf N B ys y = member := by
  have next y (h : 0 ≤ y) := B.state_eq N (xs := y :: ys) (List.forall_mem_cons.2 ⟨h, naturals⟩)
  simp only [successors, pairOf_parts, List.mem_map, List.mem_range]
  constructor
  · rintro ⟨digit, fits, rfl⟩
    obtain ⟨y, h, rfl, rfl⟩ := N.extend u digit natural fits
    exact ⟨y, h, rfl, by rw [pairOf, next y h]; rfl⟩
  · rintro ⟨y, h, rfl, rfl⟩
    exact ⟨_, N.fits y h, by rw [pairOf, next y h]; rfl⟩

theorem Decides.some {W : Product} {N A count B} (check : W.projects N A count B) (xs : List Int) {P : Int → Prop}
    (inner : ∀ y, Decides N B (y :: xs) (P y)) (length : xs.length = count := by rfl) : Decides N A xs (∃ y, 0 ≤ y ∧ P y) := by
  simp only [Product.projects, both_eq, Bool.and_eq_true, beq_iff_eq, ← length, allBelow_iff, Bool.or_eq_true, List.all_eq_true,
    List.any_eq_true, List.contains_iff_mem, List.mem_range, Nat.blt_eq] at check
  obtain ⟨⟨some, first⟩, closed, earlier, check⟩ := check
  refine Product.confirmed check (fun s ys => ∀ member, member ∈ W.members s ↔ ∃ y, 0 ≤ y ∧ pairOf N B ys y = member)
    (fun ys length zeros => ?_) (fun s t ys _ naturals means follows member => ?_) fun s naturals means => ?_
  · have next u member := mem_successors (N := N) (B := B) (ys := ys) (u := u) (member := member) (by grind)
    rw [map_zeros N.last zeros, map_zeros N.front zeros, N.zero.1, N.zero.2, ← map_zeros (·) zeros, List.map_id', length] at next
    have origin : pairOf N B ys 0 = 0 := by simp [pairOf, B.state_zeros N (xs := 0 :: ys) (by simpa), N.zero, Digits.kind]
    refine fun member => ⟨fun mem => ?_, fun ⟨y, natural, same⟩ => ?_⟩
    · obtain ⟨place, below, rfl⟩ := List.mem_map.1 mem
      replace below := List.mem_range.1 below
      clear mem
      induction place using Nat.strongRecOn with
      | _ place ih =>
        obtain rfl | ⟨before, less, mem⟩ := earlier place below
        · exact ⟨0, by omega, by rw [origin, first]⟩
        · obtain ⟨u, natural, same⟩ := ih before less (by omega)
          obtain ⟨y, h, _, same⟩ := (next u _ natural).1 (same ▸ mem)
          exact ⟨y, h, same⟩
    · subst same
      induction h : y.toNat using Nat.strongRecOn generalizing y with
      | _ n ih =>
        by_cases zero : y = 0
        · exact List.mem_map.2 ⟨0, List.mem_range.2 some, by rw [zero, origin, first]⟩
        · have ⟨lower, _⟩ := N.falls y (by omega)
          exact closed _ (ih _ (by omega) _ lower ⟨_, lower, rfl⟩ rfl) _ ((next _ _ lower).2 ⟨y, natural, rfl, rfl⟩)
  · have same := congrArg (·.testBit member = true) (Nat.eq_of_beq_eq_true follows)
    simp only [union_bit, Nat.pow_eq, Nat.testBit_two_pow, decide_eq_true_eq, exists_eq_right] at same
    simp only [same, means]
    constructor
    · rintro ⟨_, ⟨u, natural, rfl⟩, mem⟩
      exact have ⟨y, h, _, same⟩ := (mem_successors naturals natural).1 mem; ⟨y, h, same⟩
    · rintro ⟨y, h, same⟩
      exact have lower := (N.front_bounds h).1; ⟨_, ⟨_, lower, rfl⟩, (mem_successors naturals lower).2 ⟨y, h, rfl, same⟩⟩
  · have each y (h : 0 ≤ y) := inner y (List.forall_mem_cons.2 ⟨h, naturals⟩)
    simp only [List.any_eq_true, means]
    constructor
    · rintro ⟨_, ⟨y, h, rfl⟩, accepts⟩
      exact ⟨y, h, (each y h).1 ((pairOf_parts ..).1 ▸ accepts)⟩
    · exact fun ⟨y, h, holds⟩ => ⟨_, ⟨y, h, rfl⟩, (pairOf_parts ..).1 ▸ (each y h).2 holds⟩

theorem by_sign (P : Int → Prop) : (∃ y, 0 ≤ y ∧ P y) ∨ (∃ y, 0 ≤ y ∧ P (-1 - y)) ↔ ∃ y, P y := by
  refine ⟨by grind, fun ⟨y, holds⟩ => ?_⟩
  by_cases h : 0 ≤ y
  · exact .inl ⟨y, h, holds⟩
  · exact .inr ⟨-1 - y, by omega, by rwa [show -1 - (-1 - y) = y by omega]⟩

theorem by_name (P : Int → Prop) (Is : Int → Prop) (value : Int) (graph : ∀ y, Is y ↔ y = value) : (∃ y, Is y ∧ P y) ↔ P value := by
  simp [graph]

theorem by_natural (P : Int → Prop) (value : Int) (natural : P value → 0 ≤ value) : (∃ y, 0 ≤ y ∧ y = value ∧ P y) ↔ P value :=
  ⟨fun ⟨_, _, same, holds⟩ => same ▸ holds, fun holds => ⟨_, natural holds, rfl, holds⟩⟩

theorem by_value (P : Int → Prop) (value other : Int) (same : value = other) : P other ↔ P value := same ▸ .rfl

theorem by_test (P : Int → Prop) (test : Prop) (value yes no : Int) (then_ : test → value = yes) (else_ : ¬ test → value = no) :
    test ∧ P yes ∨ ¬ test ∧ P no ↔ P value := by
  by_cases test <;> simp_all
