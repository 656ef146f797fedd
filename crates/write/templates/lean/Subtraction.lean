/-- From heap `start + k` on all moves are legal, so the induction step repeats with the pattern. `A` is the pattern
for the player who moves, and `B` for the other. -/
theorem subtraction_step (misere : Bool) (S : List Nat) (A B : Nat → Prop) (start k p : Nat) (positive : 0 < p)
    (most : ∀ t ∈ S, t ≤ k) (hA : ∀ n, start ≤ n → (A (n + p) ↔ A n)) (hB : ∀ n, start ≤ n → (B (n + p) ↔ B n))
    (base : ∀ n ∈ List.range (start + k + p),
      (A n ↔ (misere → ∃ t ∈ S, t ≤ n) ∧ ∀ t ∈ S, t ≤ n → ¬ B (n - t))) (n : Nat) :
    A n ↔ (misere → ∃ m, ∃ t ∈ S, n = m + t) ∧ ∀ m, (∃ t ∈ S, n = m + t) → ¬ B m := by
  refine (by_period (start + k) p positive base (fun n large holds => ?_) n).trans ?_
  · rw [hA n (by omega), holds]
    refine and_congr (imp_congr_right fun _ => exists_congr fun t => and_congr_right fun ht => ?_)
      (forall_congr' fun t => imp_congr_right fun ht => ?_)
    · have := most t ht
      omega
    · have := most t ht
      rw [show n + p - t = n - t + p by omega, hB _ (by omega)]
      exact ⟨fun h _ => h (by omega), fun h _ => h (by omega)⟩
  · refine and_congr (imp_congr_right fun _ => ⟨?_, ?_⟩) ⟨?_, ?_⟩
    · exact fun ⟨t, ht, _⟩ => ⟨n - t, t, ht, by omega⟩
    · exact fun ⟨_, t, ht, _⟩ => ⟨t, ht, by omega⟩
    · exact fun h m ⟨t, ht, e⟩ => (show n - t = m by omega) ▸ h t ht (by omega)
    · exact fun h t ht _ => h _ ⟨t, ht, by omega⟩
