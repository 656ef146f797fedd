/-- Bit `j` of digit `t` lets a move take `t` stones from a heap, and leave the rest as `j` non-empty heaps. -/
def Leaves (code : List Nat) (n : Nat) (parts : List Nat) : Prop :=
  ∃ t, (code.getD t 0).testBit parts.length ∧ parts.sum + t = n ∧ ∀ x ∈ parts, 0 < x

/-- A position is a list of heaps, and a move is made in one of them. -/
inductive Octal (code : List Nat) : List Nat → List Nat → Prop
  | first {n parts rest} : Leaves code n parts → Octal code (n :: rest) (parts ++ rest)
  | later {n rest after} : Octal code rest after → Octal code (n :: rest) (n :: after)

/-- The XOR of `G` over the heaps. -/
def total (G : Nat → Nat) : List Nat → Nat
  | [] => 0
  | n :: rest => G n ^^^ total G rest

/-! ## The proof -/

theorem total_append (G : Nat → Nat) (a b : List Nat) : total G (a ++ b) = total G a ^^^ total G b := by
  induction a <;> simp [total, Nat.xor_assoc, *]

def Reaches (code : List Nat) (G : Nat → Nat) (n v : Nat) : Prop := ∃ parts, Leaves code n parts ∧ total G parts = v

/-- `G n` is the mex of the options of `n`. -/
def IsMex (code : List Nat) (G : Nat → Nat) (n : Nat) : Prop :=
  ¬ Reaches code G n (G n) ∧ ∀ v, v < G n → Reaches code G n v

/-- Sprague and Grundy: the XOR of the mexes is the mex of a sum. -/
theorem sprague_grundy {code G} (mex : ∀ n, IsMex code G n) (heaps : List Nat) :
    total G heaps = 0 ↔ ∀ after, Octal code heaps after → ¬ total G after = 0 := by
  have changes : ∀ after, Octal code heaps after → total G after ≠ total G heaps := fun _ move => by
    induction move with
    | first leaves => exact fun same => (mex _).1 ⟨_, leaves, xor_cancel_right ((total_append ..).symm.trans same)⟩
    | later _ ih => exact fun same => ih (xor_cancel same)
  have lowers : ∀ v, v < total G heaps → ∃ after, Octal code heaps after ∧ total G after = v := by
    clear changes
    induction heaps with
    | nil => exact fun _ less => absurd less (Nat.not_lt_zero _)
    | cons n rest ih =>
      intro v less
      rcases below_xor v _ _ less with less | less
      · obtain ⟨parts, leaves, value⟩ := (mex n).2 _ less
        exact ⟨_, .first leaves, by simp [total_append, value, Nat.xor_assoc]⟩
      · obtain ⟨after, move, value⟩ := ih _ less
        exact ⟨_, .later move, by simp [total, value, ← Nat.xor_assoc]⟩
  refine ⟨fun zero after move => zero ▸ changes after move, fun all => Nat.eq_zero_of_not_pos fun positive => ?_⟩
  obtain ⟨after, move, zero⟩ := lowers 0 positive
  exact all after move zero

def weight (heaps : List Nat) : Nat := (heaps.map fun n => 2 * n - 1).sum

/-- A digit below 8 leaves at most two heaps. -/
theorem leaves_cases {code n parts} (octal : ∀ d ∈ code, d < 8) (leaves : Leaves code n parts) :
    ∃ t, t < code.length ∧ (code.getD t 0).testBit parts.length ∧ ((parts = [] ∧ t = n) ∨
      (∃ a, parts = [a] ∧ 0 < a ∧ a + t = n) ∨ ∃ a b, parts = [a, b] ∧ 0 < a ∧ 0 < b ∧ a + b + t = n) := by
  obtain ⟨t, bit, sum, positive⟩ := leaves
  have inside : t < code.length := Nat.lt_of_not_le fun outside => by simp [List.getElem?_eq_none outside] at bit
  refine ⟨t, inside, bit, ?_⟩
  match parts with
  | [] => exact .inl ⟨rfl, by simpa using sum⟩
  | [a] => exact .inr (.inl ⟨a, rfl, positive a (by simp), by simpa using sum⟩)
  | [a, b] => exact .inr (.inr ⟨a, b, rfl, positive a (by simp), positive b (by simp), by simpa using sum⟩)
  | _ :: _ :: _ :: rest =>
    have small : code.getD t 0 < 8 := by simpa [inside] using octal _ (List.getElem_mem inside)
    have large := Nat.ge_two_pow_of_testBit bit
    simp only [List.length_cons, Nat.pow_succ] at large
    have := Nat.two_pow_pos rest.length
    omega

theorem octal_ends {code} (octal : ∀ d ∈ code, d < 8)
    (takes : (code.getD 0 0).testBit 0 = false ∧ (code.getD 0 0).testBit 1 = false)
    (heaps after : List Nat) (move : Octal code heaps after) : weight after < weight heaps := by
  induction move with
  | later _ ih => simpa [weight] using ih
  | first leaves =>
    obtain ⟨t, _, bit, ⟨rfl, _⟩ | ⟨a, rfl, _, _⟩ | ⟨a, b, rfl, _, _, _⟩⟩ := leaves_cases octal leaves
    · have : t ≠ 0 := fun zero => Bool.false_ne_true (takes.1.symm.trans (by subst zero; exact bit))
      simp [weight]; omega
    · have : t ≠ 0 := fun zero => Bool.false_ne_true (takes.2.symm.trans (by subst zero; exact bit))
      simp [weight]; omega
    · simp [weight]; omega

/-- Guy and Smith: far enough out, the larger part of any option can be shortened or lengthened by the period. -/
theorem guy_smith {code G} (octal : ∀ d ∈ code, d < 8) {start p n v : Nat} (positive : 1 ≤ start)
    (repeats : ∀ n, start ≤ n → G (n + p) = G n) (large : 2 * start + p + code.length ≤ n) :
    Reaches code G (n + p) v ↔ Reaches code G n v := by
  have back (a : Nat) (h : start + p ≤ a) : G (a - p) = G a := by
    rw [← repeats (a - p) (by omega), Nat.sub_add_cancel (by omega)]
  constructor <;> rintro ⟨parts, leaves, rfl⟩ <;>
    obtain ⟨t, _, bit, ⟨rfl, _⟩ | ⟨a, rfl, _, _⟩ | ⟨a, b, rfl, _, _, _⟩⟩ := leaves_cases octal leaves
  · omega
  · exact ⟨[a - p], ⟨t, bit, by simp; omega, by simp; omega⟩, by simp [total, back a (by omega)]⟩
  · by_cases first : start + p ≤ a
    · exact ⟨[a - p, b], ⟨t, bit, by simp; omega, by simp; omega⟩, by simp [total, back a first]⟩
    · exact ⟨[a, b - p], ⟨t, bit, by simp; omega, by simp; omega⟩, by simp [total, back b (by omega)]⟩
  · omega
  · exact ⟨[a + p], ⟨t, bit, by simp; omega, by simp; omega⟩, by simp [total, repeats a (by omega)]⟩
  · by_cases first : start ≤ a
    · exact ⟨[a + p, b], ⟨t, bit, by simp; omega, by simp; omega⟩, by simp [total, repeats a first]⟩
    · exact ⟨[a, b + p], ⟨t, bit, by simp; omega, by simp; omega⟩, by simp [total, repeats b (by omega)]⟩

/-- The bitwise OR of `f 0`, …, `f (count - 1)`. -/
noncomputable def union (count : Nat) (f : Nat → Nat) : Nat := Nat.rec 0 (fun i rest => Nat.lor rest (f i)) count

theorem union_iff {count f v} : (union count f).testBit v ↔ ∃ i, i < count ∧ (f i).testBit v := by
  induction count with
  | zero => simp [show union 0 f = 0 from rfl]
  | succ count ih =>
    rw [show union (count + 1) f = union count f ||| f count from rfl, Nat.testBit_or, Bool.or_eq_true, ih]
    exact Nat.exists_lt_succ_right.symm

/-- The values of the options of `n`, one bit each, so that the kernel can go through them. -/
noncomputable def seen (code : List Nat) (G : Nat → Nat) (n : Nat) : Nat :=
  union code.length fun t =>
    union 3 fun j =>
      bif (code.getD t 0).testBit j then
        bif j.beq 0 then (bif t.beq n then 1 else 0)
        else bif j.beq 1 then (bif t.blt n then 2 ^ G (n - t) else 0)
        else union ((n - t) / 2) fun a => 2 ^ (G (a + 1) ^^^ G (n - t - (a + 1)))
      else 0

theorem seen_iff {code G n v} (octal : ∀ d ∈ code, d < 8) : (seen code G n).testBit v ↔ Reaches code G n v := by
  simp only [seen, union_iff]
  constructor
  · rintro ⟨t, _, j, _, h⟩
    cases bit : (code.getD t 0).testBit j <;> rw [bit] at h
    · simp at h
    obtain rfl | rfl | rfl : j = 0 ∨ j = 1 ∨ j = 2 := by omega
    · by_cases all : t = n
      · have h : (2 ^ 0).testBit v := by simpa [all] using h
        rw [Nat.testBit_two_pow] at h
        exact ⟨[], ⟨t, bit, by simpa using all, by simp⟩, of_decide_eq_true h⟩
      · simp [Bool.cond_eq_ite, all] at h
    · by_cases left : t < n
      · exact ⟨[n - t], ⟨t, bit, by simp; omega, by simp; omega⟩,
          by simpa [Bool.cond_eq_ite, left, total, Nat.testBit_two_pow] using h⟩
      · simp [Bool.cond_eq_ite, left] at h
    · obtain ⟨a, _, h⟩ := union_iff.1 h
      exact ⟨[a + 1, n - t - (a + 1)], ⟨t, bit, by simp; omega, by simp; omega⟩,
        by simpa [total, Nat.testBit_two_pow] using h⟩
  · rintro ⟨parts, leaves, rfl⟩
    obtain ⟨t, inside, bit, shape⟩ := leaves_cases octal leaves
    refine ⟨t, inside, parts.length, ?_⟩
    rw [bit]
    obtain ⟨rfl, rfl⟩ | ⟨a, rfl, _, _⟩ | ⟨a, b, rfl, _, _, _⟩ := shape
    · simp [total]
    · simp [Bool.cond_eq_ite, total, show t < n by omega, show n - t = a by omega]
    · refine ⟨by simp, union_iff.2 ?_⟩
      by_cases first : a ≤ b
      · exact ⟨a - 1, by omega, by simp [total, show a - 1 + 1 = a by omega, show n - t - a = b by omega]⟩
      · exact ⟨b - 1, by omega, by simp [total, show b - 1 + 1 = b by omega, show n - t - b = a by omega, Nat.xor_comm]⟩

/-- The bits below `G n` are set, and that bit is not. -/
noncomputable def checked (code : List Nat) (G : Nat → Nat) (n : Nat) : Bool :=
  (seen code G n % 2 ^ (G n + 1)).beq (2 ^ G n - 1)

theorem mex_of_checked {code G n} (octal : ∀ d ∈ code, d < 8) (h : checked code G n) : IsMex code G n := by
  have bit (v : Nat) := congrArg (·.testBit v) (Nat.eq_of_beq_eq_true h)
  simp only [Nat.testBit_mod_two_pow, Nat.testBit_two_pow_sub_one] at bit
  refine ⟨fun reached => ?_, fun v less => (seen_iff octal).1 ?_⟩
  · simpa [(seen_iff octal).2 reached] using bit (G n)
  · simpa [less, Nat.lt_succ_of_lt less] using bit v

def unpack (start p packed n : Nat) : Nat :=
  Nat.mod (Nat.shiftRight packed (Nat.mul 8 (bif n.blt start then n else start + (n - start) % p))) 256

/-- `packed` holds `G` in bytes, which the kernel reads in one step. -/
theorem octal_step {code G} (start p packed : Nat) (octal : ∀ d ∈ code, d < 8) (positive : 1 ≤ start ∧ 0 < p)
    (repeats : ∀ n, start ≤ n → G (n + p) = G n)
    (same : ∀ n ∈ List.range (start + p), G n = unpack start p packed n)
    (window : ∀ n ∈ List.range (2 * start + p + code.length + p), checked code (unpack start p packed) n) :
    ∀ n, IsMex code G n := by
  have equal : G = unpack start p packed := funext <| by_period start p positive.2 same fun n large same => by
    simp [repeats n large, same, unpack, Bool.cond_eq_ite, Nat.not_lt.2 large, show ¬ n + p < start by omega,
      show n + p - start = n - start + p by omega]
  exact by_period _ p positive.2 (fun n inside => mex_of_checked octal (equal ▸ window n inside)) fun n large mex => by
    simpa only [IsMex, guy_smith octal positive.1 repeats large, repeats n (by omega)] using mex
