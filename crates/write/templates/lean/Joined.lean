def picked {α} (zero : α) (places : List Nat) (xs : List α) : List α := places.map (xs.getD · zero)

theorem picked_map {α} {zero : α} {f : Int → α} (keeps : f 0 = zero) (places xs) : (picked 0 places xs).map f = picked zero places (xs.map f) := by
  simp [picked, ← keeps]

theorem picked_all {P : Int → Prop} (zero : P 0) {xs} (all : ∀ x ∈ xs, P x) (places) : ∀ x ∈ picked 0 places xs, P x := by
  simp only [picked, List.forall_mem_map]; grind

noncomputable def Product.joins (W : Product) (N : Digits) (A : Table) (count : Nat) (join : Bool → Bool → Bool) (B C : Table) (ofB ofC : List Nat) : Bool :=
  both (W.labels.get 0 2 == 0 && W.labels.get 0 3 == 0) <| W.confirms N A count
    (fun s letter t => both (Nat.beq (W.labels.get t 2) (B.next N (W.labels.get s 2) (picked 0 ofB letter)))
      (Nat.beq (W.labels.get t 3) (C.next N (W.labels.get s 3) (picked 0 ofC letter))))
    fun s => join (B.accepts (W.labels.get s 2)) (C.accepts (W.labels.get s 3))

theorem Decides.joined {W : Product} {N A count join B C ofB ofC} (check : W.joins N A count join B C ofB ofC) (xs : List Int) {P Q R : Prop}
    (left : Decides N B (picked 0 ofB xs) P) (right : Decides N C (picked 0 ofC xs) Q)
    (meaning : ∀ {b c : Bool}, (b ↔ P) → (c ↔ Q) → (join b c ↔ R)) (length : xs.length = count := by rfl) : Decides N A xs R := by
  simp only [Product.joins, both_eq, Bool.and_eq_true, beq_iff_eq, ← length] at check
  refine Product.confirmed check.2 (fun s ys => W.labels.get s 2 = B.state N (picked 0 ofB ys) ∧ W.labels.get s 3 = C.state N (picked 0 ofC ys))
    (fun ys _ zeros => ?_) (fun s t ys _ naturals means follows => ?_) fun s naturals means => ?_
  · simp only [check.1, Table.state_zeros _ N (picked_all (P := (· = 0)) rfl zeros _), and_self]
  · rw [B.state_eq N (picked_all (by omega) naturals _), C.state_eq N (picked_all (by omega) naturals _)]
    simpa only [picked_map N.zero.1, picked_map N.zero.2, means, Bool.and_eq_true, Nat.beq_eq] using follows
  · simp only [means]
    exact meaning (left (picked_all (by omega) naturals _)) (right (picked_all (by omega) naturals _))

theorem Decides.twice {W : Product} {N A count join B ofB} (check : W.joins N A count join B B ofB ofB) (xs : List Int) {P R : Prop}
    (known : Decides N B (picked 0 ofB xs) P) (meaning : ∀ {b c : Bool}, (b ↔ P) → (c ↔ P) → (join b c ↔ R))
    (length : xs.length = count := by rfl) : Decides N A xs R := .joined check xs known known meaning length

theorem as_and {P Q : Prop} {b c : Bool} (_ : b ↔ P) (_ : c ↔ Q) : and b c ↔ P ∧ Q := by grind
theorem as_or {P Q : Prop} {b c : Bool} (_ : b ↔ P) (_ : c ↔ Q) : or b c ↔ P ∨ Q := by grind
theorem as_left {P : Prop} {b c : Bool} (same : b ↔ P) (_ : c ↔ P) : and b c ↔ P := by grind
def nor (b c : Bool) : Bool := !(b || c)
theorem as_not {P : Prop} {b c : Bool} (_ : b ↔ P) (_ : c ↔ P) : nor b c ↔ ¬ P := by grind [nor]

/-- The automaton that accepts nothing. -/
def nothing : Table := ⟨1, 1, 0⟩

theorem Decides.never {N xs} {P : Prop} : Decides N nothing xs P ↔ (Naturals xs → ¬ P) := by
  simp [Decides, Table.accepts, Table.get, Table.row, nothing, show ∀ a b, Nat.mod a b = a % b from fun _ _ => rfl]

theorem Decides.refutes {N} (places xs) {P : Prop} (known : Decides N nothing (picked 0 places xs) P) (naturals : Naturals xs) : ¬ P :=
  never.1 known (picked_all (by omega) naturals _)

theorem Decides.skipped {N xs} {P : Prop} (left : Decides N nothing xs P) (Q : Prop) : Decides N nothing xs (P ∧ Q) :=
  never.2 fun naturals both => never.1 left naturals both.1

theorem Decides.alone {N A xs} {P Q : Prop} (left : Decides N A xs P) (places) (right : Decides N nothing (picked 0 places xs) Q) : Decides N A xs (P ∨ Q) :=
  fun naturals => (left naturals).trans (or_iff_left (refutes places xs right naturals)).symm
