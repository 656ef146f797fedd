/-- What holds below `start + p`, and from `start` on survives adding `p`, holds everywhere. -/
theorem by_period {Q : Nat → Prop} (start p : Nat) (positive : 0 < p)
    (base : ∀ n ∈ List.range (start + p), Q n) (shift : ∀ n, start ≤ n → Q n → Q (n + p)) (n : Nat) : Q n := by
  induction n using Nat.strongRecOn with
  | _ n ih =>
    by_cases small : n < start + p
    · exact base n (List.mem_range.2 small)
    · have := shift (n - p) (by omega) (ih _ (by omega))
      rwa [Nat.sub_add_cancel (by omega)] at this
