//! The formats of a proof, and which theorems have which.

use super::exports::{Exports, Offered};
use super::html::as_html;
use super::json::as_json;
use super::lean;
use super::prose::{as_latex, as_markdown, as_text};
use crate::explain::essay::Essay;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{HeapTheorem, LemmaTheorem, ListTheorem, Verified, list};
use lastmove_prove::with_theorem;
use lastmove_rules::game::Game;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::lists::ListGame;
use strum::VariantArray;

/// The ways to write a `Proof`.
///
/// ```
/// # use lastmove::*;
/// let proof = Game::parse("take 1, 2")?.prove(Quantity::Outcomes, &Budget::default())?;
/// assert!(proof.write(Format::Latex)?.contains(r"\begin{document}"));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// The four-part proof, as plain text.
    Text,
    /// The same, as Markdown.
    Markdown,
    /// The same, as a LaTeX document.
    Latex,
    /// The same, as a piece of an HTML page, with MathML.
    Html,
    /// JSON that `Proof::check` and the `lastmove-check` program verify.
    Certificate,
    /// A Lean 4 file that needs no library. Not every theorem has one.
    Lean,
    /// The induction of a theorem with automata in base 2, for MONA.
    Mona,
    /// One object with the formula, the reasons and the strategy.
    Json,
    /// A picture of the theorem's automaton, if it has one, for Graphviz.
    Dot,
}

/// A theorem with the game that it is about.
#[derive(Clone, Copy)]
pub enum Proved<'a> {
    Heaps(&'a HeapGame, &'a HeapTheorem),
    Lists(&'a ListGame, &'a ListTheorem),
    Lemma(&'a Game, &'a LemmaTheorem),
}

impl<'a> Proved<'a> {
    pub fn new(game: &'a AnyGame, theorem: &'a Verified) -> Proved<'a> {
        match (game, theorem) {
            (_, Verified::Lemma(theorem)) => Proved::Lemma(game, theorem),
            (AnyGame::Heaps(game), Verified::Heaps(theorem)) => Proved::Heaps(game, theorem),
            (AnyGame::Lists(game), Verified::Lists(theorem)) => Proved::Lists(game, theorem),
            _ => unreachable!("a theorem is about a game of its own kind"),
        }
    }

    /// The file for Lean, MONA or Graphviz.
    fn exported(self, format: Format, pace: &Pace) -> Offered<String> {
        if let (Proved::Lemma(game, theorem), Format::Lean) = (self, format)
            && let Some(parts) = lean::of_lemma(theorem, pace)
        {
            return Ok(parts.file(game));
        }
        let (game, theorem) = match self {
            Proved::Heaps(game, theorem) => (game, theorem),
            Proved::Lemma(game, _) if !game.has_list() => {
                return Err("its argument has no such file");
            }
            Proved::Lists(..) | Proved::Lemma(..) => return Err("it is about lists"),
        };
        match format {
            Format::Lean => Ok(lean::of_heaps(game, theorem, pace)?.file(game)),
            Format::Mona => with_theorem!(theorem, |hints, model| model.mona(&**hints, game)),
            _ => with_theorem!(theorem, |hints, model| model.dot(
                &**hints,
                game,
                theorem.claim().subject()
            )),
        }
    }

    /// The error for a format that this theorem does not have. It names those that work.
    fn refusal(self, format: Format, why: &str, pace: &Pace) -> Error {
        let (name, other_prover) = match format {
            Format::Lean => ("Lean", Some(Format::Mona)),
            Format::Mona => ("MONA", Some(Format::Lean)),
            _ => ("Graphviz", None),
        };
        let mut working: Vec<Format> = Format::VARIANTS.to_vec();
        working.retain(|format| !matches!(format, Format::Lean | Format::Mona | Format::Dot));
        if let Some(other) = other_prover
            && self.exported(other, pace).is_ok()
        {
            working.push(other);
        }
        let formats = list(working, "and");
        let refusal = format!(
            "this theorem has no export for {name}: {why}; the formats that work are {formats}"
        );
        // A spent budget may be the real reason why no export was found.
        pace.check().err().unwrap_or(Error::undecided(refusal))
    }
}

/// The number of words in a theorem's proof. `None` if that leaves some step to the checker.
pub fn reading_length(game: &AnyGame, theorem: &Verified, pace: &Pace) -> Option<usize> {
    let essay = Essay::new(game, theorem, pace);
    essay
        .method
        .map(|_| as_text(&essay).split_whitespace().count())
}

/// The theorem in a format. The pace limits the search for the moves and formulas that some formats need.
pub fn written(game: &AnyGame, theorem: &Verified, format: Format, pace: &Pace) -> Result<String> {
    let proved = Proved::new(game, theorem);
    let essay = || Essay::new(game, theorem, pace);
    Ok(match format {
        Format::Text => as_text(&essay()),
        Format::Markdown => as_markdown(&essay()),
        Format::Latex => as_latex(&essay()),
        Format::Html => as_html(&essay()),
        Format::Json => as_json(game, theorem, essay().method, pace),
        Format::Certificate => theorem.certificate().to_json() + "\n",
        Format::Lean | Format::Mona | Format::Dot => proved
            .exported(format, pace)
            .map_err(|why| proved.refusal(format, why, pace))?,
    })
}
