//! One self-contained Lean 4 file for a theorem.
//!
//! The general lemmas are the files in `templates/lean` with capital names. The others add a game, its statement, and the
//! few lines that apply the lemmas to it. In each, what stands before [`PROOF`] is for the reader to believe.

pub mod argued;
mod disguise;
pub mod lemmas;
mod linear;
mod moves;
pub mod notation;
mod sums;
mod witnesses;
mod written;

use crate::templates::{Template, template};
use lastmove_check::Convention;
use lastmove_rules::game::Game;

const PROOF: &str = "/-! ## The proof -/\n";
/// Why most theorems about nim-values have no file.
pub const NO_VALUES: &str = "nim-values are exported where they have a plain period";

/// The lemmas that a theorem needs, and its own text.
pub struct LeanParts {
    pub lemmas: Vec<Template>,
    pub text: String,
}

/// The files that define the words of our own which this text uses, beyond Lean's arithmetic.
pub fn vocabulary(text: &str) -> Vec<Template> {
    let xor = [
        template!("lean/Xor.lean"),
        template!("lean/XorOfIntegers.lean"),
    ];
    let words: [(&str, &[Template]); 4] = [
        ("XOR", &xor),
        ("Divisor", &[template!("lean/Divisor.lean")]),
        ("IsPrime", &[template!("lean/Prime.lean")]),
        ("Power", &[template!("lean/Power.lean")]),
    ];
    let code = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("--"));
    let used = Vec::from_iter(code.flat_map(|line| line.split([' ', '(', ','])));
    let needed = words.into_iter().filter(|(word, _)| used.contains(word));
    needed.flat_map(|(_, files)| files.to_vec()).collect()
}

impl LeanParts {
    /// The parts of a proof about a game on numbers, which rests on these lemmas beside the general ones.
    fn on_numbers(text: String, convention: Convention, lemmas: Vec<Template>) -> LeanParts {
        let general = vec![
            template!("lean/Descent.lean"),
            template!("lean/Linear.lean"),
            argued_lemmas(convention),
        ];
        LeanParts {
            lemmas: [vocabulary(&text), general, lemmas].concat(),
            text,
        }
    }
    /// The whole file: first what each part asks the reader to believe, and then all their proofs.
    pub fn file(&self, game: &Game) -> String {
        let play = match game.setup.convention {
            Convention::Normal => template!("lean/Normal.lean"),
            Convention::Misere => template!("lean/Misere.lean"),
        };
        let mut parts = vec![play.0];
        parts.extend(self.lemmas.iter().map(|lemmas| lemmas.0));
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
