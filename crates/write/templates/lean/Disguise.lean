/-- The XOR of some heaps. -/
def nimSum : List Int → Nat
  | [] => 0
  | x :: rest => x.toNat ^^^ nimSum rest

/-- Just one heap is replaced, by one that stands in this relation to it. -/
def OneOf (R : Int → Int → Prop) : List Int → List Int → Prop
  | x :: xs, y :: ys => R x y ∧ ys = xs ∨ y = x ∧ OneOf R xs ys
  | _, _ => False

abbrev Changes := OneOf fun x y => 0 ≤ x ∧ 0 ≤ y ∧ x ≠ y
abbrev Lowers := OneOf fun x y => 0 ≤ y ∧ y < x

theorem OneOf.length {R} : ∀ {xs ys}, OneOf R xs ys → ys.length = xs.length
  | _ :: _, _ :: _, .inl ⟨_, rfl⟩ => rfl
  | _ :: _, _ :: _, .inr ⟨_, later⟩ => congrArg (· + 1) (OneOf.length later)

theorem Changes.nimSum_ne : ∀ {xs ys}, Changes xs ys → nimSum xs ≠ nimSum ys
  | _ :: _, _ :: _, .inl ⟨_, rfl⟩, same => by have := xor_cancel_right same; omega
  | _ :: _, _ :: _, .inr ⟨rfl, later⟩, same => Changes.nimSum_ne later (xor_cancel same)

/-- Each number below the XOR is reached by lowering one heap. -/
theorem lowers_to : ∀ (xs : List Int) (v : Nat), v < nimSum xs → ∃ ys, Lowers xs ys ∧ nimSum ys = v
  | x :: xs, v, less => by
    obtain first | later := below_xor v _ _ less
    · refine ⟨((v ^^^ nimSum xs : Nat) : Int) :: xs, .inl ⟨by omega, rfl⟩, ?_⟩
      rw [nimSum, Int.toNat_natCast, Nat.xor_assoc, Nat.xor_self, Nat.xor_zero]
    · obtain ⟨ys, lowers, sum⟩ := lowers_to xs _ later
      exact ⟨x :: ys, .inr ⟨rfl, lowers⟩, by rw [nimSum, sum, ← Nat.xor_assoc, Nat.xor_self, Nat.zero_xor]⟩
