/-- x times the golden ratio (1 + √5)/2, rounded down. -/
def golden (x : Int) : Int := if 0 ≤ x then (x + (5 * x * x).toNat.sqrt) / 2 else (x - (5 * x * x).toNat.sqrt - 1) / 2

/-! ## The proof -/

/-- For numbers from 0 up it has the sign of g - φn. -/
def excess (g n : Int) : Int := g * g - g * n - n * n

/-- The golden ratio is irrational. -/
theorem excess_ne_zero (g n : Int) (_ : 0 < n) : excess g n ≠ 0 := by
  induction size : n.toNat using Nat.strongRecOn generalizing g n with
  | _ _ ih =>
    obtain ⟨h, rfl | rfl⟩ : ∃ h, g = 2 * h ∨ g = 2 * h + 1 := ⟨g / 2, by omega⟩
    all_goals obtain ⟨m, rfl | rfl⟩ : ∃ m, n = 2 * m ∨ n = 2 * m + 1 := ⟨n / 2, by omega⟩
    · have := ih m.toNat (by omega) h m (by omega) rfl
      grind [excess]
    · have : excess (2 * h) (2 * m + 1) = 2 * (2 * excess h m - h - 2 * m) - 1 := by grind [excess]
      omega
    · have : excess (2 * h + 1) (2 * m) = 2 * (2 * excess h m + 2 * h - m) + 1 := by grind [excess]
      omega
    · have : excess (2 * h + 1) (2 * m + 1) = 2 * (2 * excess h m + h - 3 * m) - 1 := by grind [excess]
      omega

theorem le_golden {g n : Int} (_ : 0 ≤ g) (natural : 0 ≤ n) : g ≤ golden n ↔ excess g n ≤ 0 := by
  have : 0 ≤ n * n := Int.mul_nonneg natural natural
  have below := Int.ofNat_le.2 (Nat.sqrt_le (5 * n * n).toNat)
  have above := Int.ofNat_lt.2 (Nat.lt_succ_sqrt (5 * n * n).toNat)
  rw [golden, if_pos natural, excess]
  generalize (5 * n * n).toNat.sqrt = root at *
  rw [Int.toNat_of_nonneg (by grind), Int.natCast_mul] at below above
  refine ⟨fun _ => ?_, fun _ => Classical.byContradiction fun _ => ?_⟩
  · by_cases g ≤ n
    · have : 0 ≤ g * (n - g) := Int.mul_nonneg ‹_› (by omega)
      grind
    · have : 0 ≤ (root - (2 * g - n)) * (root + (2 * g - n)) := Int.mul_nonneg (by omega) (by omega)
      grind
  · have : 0 ≤ (2 * g - n - (root + 1)) * (2 * g - n + (root + 1)) := Int.mul_nonneg (by omega) (by omega)
    grind

theorem golden_bounds {n : Int} (natural : 0 ≤ n) : n ≤ golden n ∧ golden n ≤ max 0 (2 * n - 1) := by
  have : 0 ≤ n * n := Int.mul_nonneg natural natural
  refine ⟨(le_golden natural natural).2 (by grind [excess]), ?_⟩
  by_cases zero : n = 0
  · have := le_golden (g := 1) (by omega) natural
    grind [excess]
  · have := le_golden (g := 2 * n) (by omega) natural; have : 0 < n * n := Int.mul_pos (by omega) (by omega)
    grind [excess]

theorem golden_nonneg {n : Int} (natural : 0 ≤ n) : 0 ≤ golden n := by have := golden_bounds natural; omega

theorem golden_excess {n : Int} (_ : 0 < n) : excess (golden n) n < 0 ∧ 0 < excess (golden n + 1) n := by
  have natural := golden_nonneg (n := n) (by omega)
  have := le_golden natural (n := n); have := le_golden (g := golden n + 1) (n := n); have := excess_ne_zero (golden n) n
  omega

theorem golden_eq {g n : Int} (_ : 0 ≤ g) (_ : 0 ≤ n) (_ : excess g n ≤ 0) (_ : 0 < excess (g + 1) n) : golden n = g := by
  have := le_golden (g := g) (n := n); have := le_golden (g := g + 1) (n := n)
  omega

/-- Beatty: the gaps of the sequence are 1 or 2, and it maps its own terms, and those after them, thus. -/
theorem golden_steps {n : Int} (positive : 0 < n) : golden n + 1 ≤ golden (n + 1) ∧ golden (n + 1) ≤ golden n + 2 ∧
    golden (golden n) = golden n + n - 1 ∧ golden (golden n + 1) = golden n + n + 1 := by
  have ⟨_, _⟩ := golden_excess positive; have ⟨_, _⟩ := golden_bounds (n := n) (by omega)
  generalize golden n = g at *
  have : 0 ≤ g ∧ g ≤ 2 * n - 1 := by omega
  refine ⟨(le_golden (by omega) (by omega)).2 ?_, Int.not_lt.1 fun more => ?_, golden_eq (by omega) (by omega) ?_ ?_, golden_eq (by omega) (by omega) ?_ ?_⟩
  case refine_2 =>
    have := (le_golden (g := g + 3) (n := n + 1) (by omega) (by omega)).1 (by omega)
    by_cases 3 * (g + 1) ≤ 4 * n
    · have : 0 ≤ (4 * n - 3 * (g + 1)) * (3 * (g + 1) + n) := Int.mul_nonneg (by omega) (by omega)
      have : 0 ≤ n * n := Int.mul_nonneg (by omega) (by omega)
      grind [excess]
    · grind [excess]
  all_goals grind [excess]
