//! One self-contained Lean 4 file for a theorem.
//!
//! The general lemmas are the files in `templates/lean` with capital names. The others add a game, its statement, and the
//! few lines that apply the lemmas to it. In each, what stands before [`PROOF`] is for the reader to believe.

mod argued;
mod disguise;
mod head;
mod induction;
mod kernel;
mod lemmas;
mod library;
mod linear;
mod lists;
pub mod literal;
mod moves;
pub mod multiples;
pub mod notation;
mod premises;
pub mod replies;
mod sums;
mod witnesses;
pub mod written;

pub use library::vocabulary;

use super::exports::{Exports, Offered};
use crate::templates::{Template, template};
use lastmove_base::pace::Pace;
use lastmove_check::{Convention, HeapTheorem, LemmaTheorem, Shape, Subject};
use lastmove_prove::with_theorem;
use lastmove_rules::game::Game;
use lastmove_rules::heaps::HeapGame;

const PROOF: &str = "/-! ## The proof -/\n";
/// Why most theorems about nim-values have no file.
pub const NO_VALUES: &str = "nim-values are exported where they have a plain period";

/// The lemmas that a theorem needs, and its own text.
pub struct LeanParts {
    pub lemmas: Vec<Template>,
    pub text: String,
}

/// The proof of a theorem about heaps, by the first way that works: the lemma of its model, its argument with Lean's
/// arithmetic, the mirror, and automata.
pub fn of_heaps(game: &HeapGame, theorem: &HeapTheorem, pace: &Pace) -> Offered<LeanParts> {
    let by_model = || {
        with_theorem!(theorem, |hints, model| model
            .lean(&**hints, game, theorem, pace))
    };
    if theorem.claim().subject() != Subject::Outcomes {
        return by_model();
    }
    // The model would have these amounts from the normal form, and the argument has the rules as they are written.
    let is_spelt_otherwise =
        matches!(game.shape, Shape::Subtraction(_)) && literal::amounts(&game.tree).is_none();
    if is_spelt_otherwise && let Some(parts) = argued::lean(theorem, pace) {
        return Ok(parts);
    }
    by_model().or_else(|why| {
        argued::lean(theorem, pace)
            .or_else(|| lemmas::by_mirror_alone(game, pace))
            .or_else(|| induction::lean(theorem, pace))
            .ok_or(why)
    })
}

/// The proof by a lemma, if that has one.
pub fn of_lemma(theorem: &LemmaTheorem, pace: &Pace) -> Option<LeanParts> {
    lemmas::lean(theorem, pace).or_else(|| lists::lean(theorem, pace))
}

impl LeanParts {
    /// The parts of a proof that rests on these lemmas, on those about measures, and on the words that it uses.
    fn with(text: String, lemmas: Vec<Template>) -> LeanParts {
        let measures = vec![template!("lean/Descent.lean")];
        LeanParts {
            lemmas: [vocabulary(&text), measures, lemmas].concat(),
            text,
        }
    }

    /// The same for a proof by induction, which may use the arithmetic.
    fn on_numbers(text: String, convention: Convention, lemmas: Vec<Template>) -> LeanParts {
        let general = vec![template!("lean/Linear.lean"), argued_lemmas(convention)];
        LeanParts::with(text, [general, lemmas].concat())
    }

    /// The whole file: first what each part asks the reader to believe, and then all their proofs.
    pub fn file(&self, game: &Game) -> String {
        let play = match game.setup.convention {
            Convention::Normal => template!("lean/Normal.lean"),
            Convention::Misere => template!("lean/Misere.lean"),
        };
        let mut parts = vec![play.0];
        for Template(lemmas) in &self.lemmas {
            if !parts.contains(lemmas) {
                parts.push(lemmas);
            }
        }
        parts.push(&self.text);
        let mut believed = String::new();
        let mut proved = String::new();
        for part in parts {
            let (statement, proof) = part.split_once(PROOF).unwrap_or(("", part));
            believed += statement;
            proved += proof.trim_start();
            proved.push('\n');
        }
        // A line comment ends at the line's end, whatever the rules hold.
        format!(
            "-- {}\n\n{believed}{PROOF}\n{proved}#print axioms main\n",
            game.tree.with_values()
        )
    }
}

/// The lemmas on which a proof by a formula and a strategy rests, in this convention of play.
pub fn argued_lemmas(convention: Convention) -> Template {
    match convention {
        Convention::Normal => template!("lean/ArguedNormal.lean"),
        Convention::Misere => template!("lean/ArguedMisere.lean"),
    }
}
