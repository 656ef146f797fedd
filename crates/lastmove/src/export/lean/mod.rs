//! One self-contained Lean 4 file for a theorem.
//!
//! The general lemmas are the files in `lean/`. In each, what stands before [`PROOF`] is for the reader to believe.
//! A writer adds the game, the statement, and the few lines that apply the lemmas to it.

mod linear;
mod periods;
mod witnesses;

use crate::budget::Pace;
use crate::rules::Game;
use lastmove_check::certificate::Quantity;
use lastmove_check::{Model, Range, Verified};

const PROOF: &str = "/-! ## The proof -/\n";
const NORMAL: &str = include_str!("../../../lean/Normal.lean");
const MISERE: &str = include_str!("../../../lean/Misere.lean");
const XOR: &str = include_str!("../../../lean/Xor.lean");

/// What belongs to one game.
struct Theorem {
    lemmas: Vec<&'static str>,
    /// Ends with the definition of `Statement`.
    statement: String,
    /// Ends with `theorem main : Statement`.
    proof: String,
}

/// The file, or why there is none.
pub fn write(game: &Game, theorem: &Verified, pace: &Pace) -> Result<String, &'static str> {
    let values = theorem.certificate().claim.subject() == Quantity::Values;
    let Theorem { lemmas, statement, proof } = match theorem.model() {
        Model::Periodic(model) => periods::theorem(game, model, values)?,
        _ if values => return Err("nim-values are exported where they have a plain period"),
        Model::Range(range) if !game.normal.misere => range_theorem(range),
        Model::Range(_) => return Err("a long range is exported in normal play only"),
        Model::Automatic(model) => linear::theorem(game, theorem, model, pace)?,
    };
    let files = [if game.normal.misere { MISERE } else { NORMAL }].into_iter().chain(lemmas);
    let (believed, proved): (String, String) = files
        .map(|file| file.split_once(PROOF).unwrap_or(("", file)))
        .map(|(believed, proved)| (believed, format!("{}\n", proved.trim_start())))
        .unzip();
    // A line comment ends at the line's end, whatever the rules hold.
    Ok(format!(
        "-- {}\n\n{believed}{statement}\n\n{PROOF}\n{proved}{proof}\n\n#print axioms main\n",
        game.tree.with_values()
    ))
}

/// Both halves, so that the pattern says who wins as well as who loses.
fn decides(position: &str, pattern: &str, moves: &str) -> String {
    format!("(Loses {moves} {position} ↔ {pattern}) ∧ (Wins {moves} {position} ↔ ¬ {pattern})")
}

fn range_theorem(range: &Range) -> Theorem {
    let (statement, opening, a, b) = match range.constants() {
        Some(_) => {
            let (a, b) = (range.least.to_string(), range.most.to_string());
            (
                format!("∀ n, {}", decides("n", &format!("n % ({a} + {b}) < {a}"), &format!("(Move {a} {b})"))),
                "have positive : 1 ≤ A := by decide\n  have ordered : A ≤ B := by decide\n  "
                    .replace('A', &a)
                    .replace('B', &b),
                a,
                b,
            )
        }
        None => (
            format!("∀ a b, 1 ≤ a → a ≤ b → ∀ n,\n  {}", decides("n", "n % (a + b) < a", "(Move a b)")),
            "fun a b positive ordered =>\n  ".into(),
            "a".into(),
            "b".into(),
        ),
    };
    Theorem {
        lemmas: vec![include_str!("../../../lean/Range.lean")],
        statement: format!(
            "/-- A move takes from `a` to `b` stones. -/\ndef Move (a b n m : Nat) : Prop := m + a ≤ n ∧ n ≤ m + b\n\ndef Statement : Prop := {statement}"
        ),
        proof: format!(
            "theorem main : Statement :=\n  {opening}solved (fun n => n) _ (fun _ _ ⟨_, _⟩ => by omega) (range_step {a} {b} positive ordered)"
        ),
    }
}
