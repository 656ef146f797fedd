theorem both_ways (a b : Int) : a = b ↔ a ≤ b ∧ b ≤ a := by omega

/-- Decides linear and modular arithmetic. `grind` can miss that two numbers differ, and is then given inequalities alone. -/
macro "linear" : tactic => `(tactic| first
  | grind (splits := 1000)
  | (simp only [ne_eq, both_ways] at * <;> grind (splits := 1000)))
