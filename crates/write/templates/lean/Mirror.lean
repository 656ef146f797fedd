/-- Each heap that has a move comes an even number of times. -/
def Paired {H : Type} [BEq H] (Step : H → List H → Prop) (heaps : List H) : Prop :=
  ∀ heap left, Step heap left → heaps.count heap % 2 = 0

/-- The mirror: the other player copies each move in the other heap of its pair. -/
theorem mirror {H : Type} [BEq H] [LawfulBEq H] {Step : H → List H → Prop} (ends : WellFounded fun q p => InOne Step p q)
    (p : List H) : Paired Step p → Loses (InOne Step) p := by
  induction p using ends.transGen.induction with
  | _ p ih =>
    refine fun paired => .all fun q move => ?_
    have ⟨before, heap, left, after, step, first, second⟩ := move
    have twin : heap ∈ q := List.count_pos_iff.1 (by have := paired heap left step; grind)
    obtain ⟨front, back, third⟩ := List.append_of_mem twin
    have reply : InOne Step q (front ++ (left ++ back)) := ⟨front, heap, left, back, step, third, rfl⟩
    refine .move reply (ih _ (.tail (.single reply) move) fun other parts can => ?_)
    have even := paired other parts can
    have same := congrArg (List.count other) (second.symm.trans third)
    simp only [first, List.count_append, List.count_cons] at even same ⊢
    omega
