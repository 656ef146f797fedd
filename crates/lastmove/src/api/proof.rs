//! A theorem that the checker accepted, and the ways to get one.

use crate::budget::{Budget, Pace};
use crate::error::{Error, Result, rejected};
use crate::explain::essay::Essay;
use crate::export::argued;
use crate::export::exports::Exports;
use crate::export::html::as_html;
use crate::export::json::as_json;
use crate::export::prose::{as_latex, as_markdown, as_text};
use crate::export::quantity::Quantity;
use crate::lists::rulebook::Rulebook;
use crate::lists::umpire::{self, RuleStatus};
use crate::prove::argued::explained;
use crate::prove::claim::{Assertion, with_value_name};
use crate::prove::prover::Prover;
use crate::prove::task::Coverage;
use crate::prove::wording::losing_at_start;
use crate::prove::{gain, with_theorem};
use crate::remedy::Remedy;
use crate::rules::Game;
use crate::solve::solution::Solution;
use crate::table::faults::{Starts, look_for_faults};
use crate::{journal, schedule, syntax};
use lastmove_check::{Certificate, Subject, Verified, list};
use std::fmt;
use strum::VariantArray;

/// The ways to write a [`Proof`].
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
    /// JSON that [`Proof::check`] and the `lastmove-check` program verify.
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

/// A statement about all positions of a game. Only the checker's acceptance makes one. It prints the game and the
/// statement.
///
/// ```
/// # use lastmove::*;
/// let proof = Game::parse("take 1, 2")?.prove(Quantity::Outcomes, &Budget::default())?;
/// assert!(proof.to_string().starts_with("Game: take 1, 2\nVerified:"));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Proof {
    game: Game,
    theorem: Verified,
}

/// What [`Game::prove_with`] is to prove.
///
/// ```
/// # use lastmove::*;
/// let proof = Game::parse("fibonacci-nim")?.prove_with(&ProveOptions::of(Quantity::Outcomes).at_start(), &Budget::default())?;
/// assert!(proof.statement().ends_with("exactly when n is a positive Fibonacci number."));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ProveOptions {
    of: Quantity,
    claim: Option<String>,
    start: bool,
    up_to: Option<String>,
}

impl ProveOptions {
    /// The pattern of the outcomes or of the nim-values, the misère quotient, or the period of the canonical forms.
    pub fn of(of: Quantity) -> ProveOptions {
        ProveOptions { of, claim: None, start: false, up_to: None }
    }

    /// Your own condition: for when the player to move loses or, with `G` for the nim-value, one that always holds.
    pub fn claim(self, claim: &str) -> ProveOptions {
        ProveOptions { claim: Some(claim.into()), ..self }
    }

    /// Only for the positions whose coordinates have their start values.
    pub fn at_start(self) -> ProveOptions {
        ProveOptions { start: true, ..self }
    }

    /// A quotient need cover only the heaps up to this, which may be written as `10^3`.
    pub fn up_to(self, last: &str) -> ProveOptions {
        ProveOptions { up_to: Some(last.into()), ..self }
    }
}

impl Game {
    /// Proves the pattern of the outcomes, or of the nim-values.
    ///
    /// ```
    /// # use lastmove::{Format, Game, Quantity};
    /// let proof = Game::parse("take 2, 3, 5")?.prove(Quantity::Outcomes, &Default::default())?;
    /// assert_eq!(proof.statement(), "The player to move loses exactly when n mod 7 is 0 or 1.");
    /// assert!(proof.write(Format::Text)?.contains("Induction step"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn prove(&self, of: Quantity, budget: &Budget) -> Result<Proof> {
        self.prove_with(&ProveOptions::of(of), budget)
    }

    /// Proves that the player to move loses exactly where a condition holds. If that is false, the error is
    /// [`Refuted`](crate::ErrorKind::Refuted), and its last line gives the smallest counter-example.
    ///
    /// ```
    /// let game = lastmove::Game::parse("take 2, 3, 5")?;
    /// let error = game.prove_claim("n % 7 == 0", &Default::default()).unwrap_err();
    /// assert!(error.to_string().ends_with("counter-example: 1"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn prove_claim(&self, claim: &str, budget: &Budget) -> Result<Proof> {
        self.prove_with(&ProveOptions::of(Quantity::Outcomes).claim(claim), budget)
    }

    /// Proves a pattern or a claim, and explains the theorem as far as the budget allows.
    ///
    /// ```
    /// # use lastmove::*;
    /// let options = ProveOptions::of(Quantity::Values).claim("G == n % 7 / 2");
    /// assert!(Game::parse("take 2, 3, 5")?.prove_with(&options, &Budget::default()).is_ok());
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn prove_with(&self, options: &ProveOptions, budget: &Budget) -> Result<Proof> {
        if self.tree.is_coupled() {
            return self.prove_of_lists(options, budget);
        } else if options.up_to.is_some() && options.of != Quantity::Quotient {
            return Err(Error::input("only a quotient is proved up to a heap; other theorems are about all positions"));
        } else if options.of.is_of_sums() && options.claim.is_none() && !options.start {
            return self.prove_of_sums(options, budget);
        }
        let (of, start) = (options.of.in_game(self)?, options.start);
        if start && (self.normal.at_start().is_none() || self.given_width() == 0 || self.width() == 1) {
            return Err(Error::input(
                "a start needs coordinates with a start value and without one, as in `position n, most = n-1`",
            ));
        } else if start && of == Subject::Values && options.claim.is_none() {
            return Err(Error::input("nim-values at the start need a claim, such as `G == n`"));
        }
        let read = |text: &String| syntax::claim(text, &with_value_name(&self.tree, of));
        let claim = options.claim.as_ref().map(read).transpose()?.map(|(cond, _)| Assertion { of, cond, start });
        self.work(budget, |written, pace| {
            let game = &*written.for_all_values(pace)?;
            look_for_faults(game, Starts::All, pace)?;
            let mut prover = Prover::new(game, claim.is_some());
            let theorem = match &claim {
                Some(claim) => prover.prove_claim(claim, pace)?,
                None if start => losing_at_start(game, &prover.prove(of, pace)?, &pace.within(schedule::WORDING))
                    .ok_or_else(|| {
                        pace.check().err().unwrap_or(Error::undecided(
                            "the game is proved, but no short formula was found for its start; try a claim",
                        ))
                    })?,
                None => prover.prove_in_any_form(written, of, pace)?,
            };
            Proof { game: game.as_in(&theorem).into_owned(), theorem }.explain(pace)
        })
    }

    fn prove_of_lists(&self, options: &ProveOptions, budget: &Budget) -> Result<Proof> {
        if options.of != Quantity::Outcomes || options.start || options.up_to.is_some() {
            return Err(Error::input("of a game on a list, only the outcomes of all positions are proved"));
        }
        let (book, claim) = (Rulebook::new(self)?, options.claim.as_ref().map(|text| syntax::claim(text, &self.tree)));
        let theorem = self.work_on_any(budget, |_, pace| match claim.transpose()? {
            Some((claim, _)) => umpire::prove_claim(&book, &claim, pace),
            None => RuleStatus::find(&book, schedule::ALL, pace)?.proved(&book),
        })?;
        Ok(Proof { game: self.clone(), theorem })
    }

    fn prove_of_sums(&self, options: &ProveOptions, budget: &Budget) -> Result<Proof> {
        self.require_params()?;
        let coverage =
            options.up_to.as_ref().map_or(Ok(Coverage::All), |last| self.last_heap(last).map(Coverage::UpTo))?;
        self.work(budget, |game, pace| {
            look_for_faults(game, Starts::All, pace)?;
            let theorem = match options.of {
                Quantity::Quotient => Prover::new(game, false).about_sums(coverage, pace).map_err(|error| {
                    if error.is_final() {
                        error
                    } else {
                        error.between("", ".\nIt can be proved up to a smaller heap").with(Remedy::UpTo)
                    }
                })?,
                _ => gain::prove(game, pace)?,
            };
            Ok(Proof { game: game.clone(), theorem })
        })
    }

    /// As [`Game::warnings`], for the spelling of a claim. A claim that cannot be read has none.
    ///
    /// ```
    /// assert_eq!(lastmove::Game::parse("take 1, 2")?.claim_warnings("n+3 mod 3 == 0").len(), 1);
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn claim_warnings(&self, claim: &str) -> Vec<String> {
        syntax::claim(claim, &with_value_name(&self.tree, Subject::Values))
            .map(|(_, warnings)| warnings)
            .unwrap_or_default()
    }
}

impl Solution {
    /// The proof of the outcomes, if they were proved.
    ///
    /// ```
    /// let solution = lastmove::Game::parse("take 2, 3, 5")?.solve(None, &Default::default())?;
    /// assert_eq!(solution.proof().unwrap().statement(), solution.outcomes.statement);
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn proof(&self) -> Option<Proof> {
        let theorem = self.theorem.clone()?;
        Some(Proof { game: self.game.as_in(&theorem).into_owned(), theorem })
    }
}

impl Proof {
    fn explain(self, pace: &Pace) -> Result<Proof> {
        let theorem = explained(&self.game, self.theorem, &pace.within(schedule::EXPLAINING));
        pace.untimed().check().map(|()| Proof { theorem, game: self.game })
    }

    /// Looks for a strategy and reasons, for a proof from [`Solution::proof`] or [`Proof::check`] that has none.
    ///
    /// ```
    /// # use lastmove::*;
    /// let proof = Game::parse("half")?.solve(None, &Budget::default())?.proof().unwrap();
    /// assert!(proof.explained(&Budget::default())?.write(Format::Json)?.contains(r#""explained": true"#));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn explained(self, budget: &Budget) -> Result<Proof> {
        self.explain(&budget.start()?)
    }

    /// Verifies a certificate. The budget's time does not apply; the checker has a limit of its own on its work.
    ///
    /// ```
    /// # use lastmove::{Format, Game, Proof, Quantity};
    /// let certificate = Game::parse("kayles")?.prove(Quantity::Values, &Default::default())?.write(Format::Certificate)?;
    /// assert!(Proof::check(&certificate, &Default::default())?.statement().starts_with("From heap 71 on"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn check(certificate: &str, budget: &Budget) -> Result<Proof> {
        let certificate = Certificate::parse(certificate).map_err(rejected)?;
        let pace = budget.start()?.untimed();
        let theorem = pace.checking(true, |limits| journal::check(certificate, limits, &pace)).map_err(rejected)?;
        Ok(Proof { game: Game::of_theorem(&theorem)?.recognised(&pace).into_owned(), theorem })
    }

    /// The game that the theorem is about, as rule text with the values of its parameters.
    ///
    /// ```
    /// # use lastmove::*;
    /// let proof = Game::parse("take 1, 2")?.prove(Quantity::Outcomes, &Budget::default())?;
    /// assert_eq!(proof.rules(), "take 1, 2");
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn rules(&self) -> String {
        self.game.tree.with_values()
    }

    /// What was proved, in the checker's words.
    ///
    /// ```
    /// # use lastmove::*;
    /// let proof = Game::parse("take 1, 2")?.prove(Quantity::Outcomes, &Budget::default())?;
    /// assert_eq!(proof.statement(), "The player to move loses exactly when n mod 3 is 0.");
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn statement(&self) -> String {
        self.theorem.statement()
    }

    /// The proof in one of its formats. Where Lean or MONA cannot have it, the error says why.
    ///
    /// ```
    /// # use lastmove::*;
    /// let proof = Game::parse("take 1, 2")?.prove(Quantity::Outcomes, &Budget::default())?;
    /// assert!(proof.write(Format::Markdown)?.contains("Invariant"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn write(&self, format: Format) -> Result<String> {
        self.write_within(format, &Budget::default().time(None))
    }

    /// As [`Proof::write`], with a limit on the search for the moves and formulas that some formats need.
    ///
    /// ```
    /// # use lastmove::*;
    /// let budget = Budget::default();
    /// let proof = Game::parse("position a, b; symmetric; take 1..")?.prove(Quantity::Outcomes, &budget)?;
    /// assert!(proof.write_within(Format::Lean, &budget)?.contains("theorem"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn write_within(&self, format: Format, budget: &Budget) -> Result<String> {
        let (Proof { game, theorem }, pace) = (self, &budget.start()?.within(schedule::FINISHING));
        let essay = || Essay::new(game, theorem, pace);
        let lean = || {
            let own = with_theorem!(theorem, |hints, model| model.lean(&**hints, game, theorem, pace));
            own.or_else(|why| argued::lean(theorem, pace).ok_or(why)).map(|parts| parts.file(game))
        };
        let mona = || with_theorem!(theorem, |hints, model| model.mona(&**hints, game));
        let refusal = |name: &str, why: &str, other: Option<Format>| {
            let works = |format: &Format| !matches!(format, Format::Lean | Format::Mona | Format::Dot);
            let formats = list(Format::VARIANTS.iter().copied().filter(works).chain(other), "and");
            let refusal = format!("this theorem has no export for {name}: {why}; the formats that work are {formats}");
            pace.check().err().unwrap_or(Error::undecided(refusal))
        };
        Ok(match format {
            Format::Lean => lean().map_err(|why| refusal("Lean", why, mona().ok().map(|_| Format::Mona)))?,
            Format::Mona => mona().map_err(|why| refusal("MONA", why, lean().ok().map(|_| Format::Lean)))?,
            Format::Dot => with_theorem!(theorem, |hints, model| model.dot(&**hints, game, theorem.claim().subject()))
                .map_err(|why| refusal("Graphviz", why, None))?,
            Format::Json => as_json(game, theorem, pace),
            Format::Text => as_text(&essay()),
            Format::Markdown => as_markdown(&essay()),
            Format::Latex => as_latex(&essay()),
            Format::Html => as_html(&essay()),
            Format::Certificate => theorem.certificate().to_json() + "\n",
        })
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.theorem.fmt(f)
    }
}
