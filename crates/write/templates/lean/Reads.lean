/-- An automaton reads the numbers together in base b, from their highest digits. It starts in state 0, and the row of a state
has the next state for each choice of digits, in which that of the first number counts least. -/
inductive Reads (b : Nat) (next : List (List Nat)) : List Int → Nat → Prop
  | zeros {xs} : (∀ x ∈ xs, x = 0) → Reads b next xs 0
  | digit {xs state} : Reads b next (xs.map (· / (b : Int))) state →
      Reads b next xs ((next.getD state []).getD (xs.foldr (fun (x : Int) rest => (x % b).toNat + b * rest) 0) 0)

/-! ## The proof -/

theorem Decides.reads {W : Product} {b enough A count} {next : List (List Nat)} {accepting : List Nat}
    (check : W.walks (base b enough) A count (fun s letter => (next.getD s []).getD (code b letter) 0) accepting.contains) (xs : List Int)
    (stays : (next.getD 0 []).getD 0 0 = 0 := by rfl) (length : xs.length = count := by rfl) :
    Decides (base b enough) A xs (∃ state ∈ accepting, Reads b next xs state) := by
  have letter (ys : List Int) : ys.foldr (fun (x : Int) rest => (x % b).toNat + b * rest) 0 = code b (ys.map (base b enough).last) := by
    induction ys <;> simp_all [code, base]
  have at_zeros {ys t} (reads : Reads b next ys t) : (∀ y ∈ ys, y = 0) → t = 0 := by
    induction reads with
    | zeros => exact fun _ => rfl
    | digit _ ih =>
      intro zeros
      rw [ih (by simp [map_zeros _ zeros]), letter, map_zeros _ zeros, Digits.zero _ |>.2, code_zeros, stays]
  refine .walked (length ▸ check) (fun s ys => Reads b next ys s ∧ ∀ t, Reads b next ys t → t = s)
    ⟨.zeros (by simp), fun _ reads => at_zeros reads (by simp)⟩ (fun s ys _ _ ⟨reads, only⟩ => ?_) fun s _ _ => by grind
  rw [← letter]
  refine ⟨.digit reads, fun t other => ?_⟩
  cases other with
  | zeros zeros => exact (at_zeros (.digit reads) zeros).symm
  | digit before => rw [only _ before]
