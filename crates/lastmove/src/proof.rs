//! A theorem that the checker accepted, and the ways to get one.

use crate::{Format, Game};
use lastmove_base::budget::Budget;
use lastmove_base::error::{Error, Result, rejected};
use lastmove_base::pace::Pace;
use lastmove_base::{journal, schedule};
use lastmove_check::{Certificate, Outcome, Subject, Verified};
use lastmove_prove::heaps::claim::with_value_name;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::kinds::AnyGame;
use lastmove_solve::analysis::Request;
use lastmove_solve::proving::{self, Goal};
use lastmove_solve::table::quantity::Quantity;
use lastmove_write::export::format::{reading_length, written};
use std::fmt;

/// A statement about the positions of a game. Only the checker's acceptance makes one. It prints the game and the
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
    /// With its parameters as coordinates, if the theorem has them so.
    game: AnyGame,
    pub(crate) theorem: Verified,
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
    at_start: bool,
    up_to: Option<String>,
    position: Option<String>,
    /// A condition, and the outcome that each position which meets it is claimed to have.
    one_way: Vec<(String, Outcome)>,
}

impl ProveOptions {
    /// The pattern of the outcomes or of the nim-values, the misère quotient, or the period of the canonical forms.
    pub fn of(of: Quantity) -> ProveOptions {
        ProveOptions {
            of,
            claim: None,
            at_start: false,
            up_to: None,
            position: None,
            one_way: Vec::new(),
        }
    }

    /// Your own condition: for when the player to move loses or, with `G` for the nim-value, one that always holds.
    pub fn claim(self, claim: &str) -> ProveOptions {
        ProveOptions {
            claim: Some(claim.into()),
            ..self
        }
    }

    /// The shortest argument that settles this position. The proof ends with its winner, and a winning move if it names one.
    ///
    /// ```
    /// # use lastmove::*;
    /// let options = ProveOptions::of(Quantity::Outcomes).position("20");
    /// let text = Game::parse("take 2, 3, 5")?.prove_with(&options, &Budget::default())?.write(Format::Text)?;
    /// assert!(text.ends_with("by taking 5.\n"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn position(self, position: &str) -> ProveOptions {
        ProveOptions {
            position: Some(position.into()),
            ..self
        }
    }

    /// The claim that the player to move wins each position that meets the condition.
    pub fn won(mut self, condition: &str) -> ProveOptions {
        self.one_way.push((condition.into(), Outcome::Won));
        self
    }

    /// The claim that the player to move loses each position that meets the condition.
    pub fn lost(mut self, condition: &str) -> ProveOptions {
        self.one_way.push((condition.into(), Outcome::Lost));
        self
    }

    fn goal(&self) -> Result<Goal<'_>> {
        match (&self.position, &self.one_way[..]) {
            (None, []) => Ok(Goal::All),
            (Some(position), []) => Ok(Goal::Position(position)),
            (None, [(condition, outcome)]) => Ok(Goal::Each(condition, *outcome)),
            _ => Err(Error::input(
                "a proof is for one position, or for one claim in one direction; ask for each on its own",
            )),
        }
    }

    /// Only for the positions whose coordinates have their start values.
    pub fn at_start(self) -> ProveOptions {
        ProveOptions {
            at_start: true,
            ..self
        }
    }

    /// A quotient need cover only the heaps up to this, which may be written as `10^3`.
    pub fn up_to(self, last: &str) -> ProveOptions {
        ProveOptions {
            up_to: Some(last.into()),
            ..self
        }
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
        let up_to = match &options.up_to {
            Some(last) => Some(self.last_heap(last)?),
            None => None,
        };
        let request = Request {
            of: options.of,
            claim: options.claim.as_deref(),
            at_start: options.at_start,
            up_to,
        };
        let goal = options.goal()?;
        self.work(budget, |game, pace| {
            let length = |theorem: &Verified| {
                reading_length(&Proof::new(game, theorem.clone()).game, theorem, pace)
            };
            let theorem = proving::prove(game, &request, goal, &length, pace)?;
            pace.untimed().check()?;
            Ok(Proof::new(game, theorem))
        })
    }

    /// As [`Game::warnings`], for the spelling of a claim. A claim that cannot be read has none.
    ///
    /// ```
    /// assert_eq!(lastmove::Game::parse("take 1, 2")?.claim_warnings("n+3 mod 3 == 0").len(), 1);
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn claim_warnings(&self, claim: &str) -> Vec<String> {
        let tree = with_value_name(&self.0.tree, Subject::Values);
        match lastmove_syntax::claim(claim, &tree) {
            Ok((_, warnings)) => warnings,
            Err(_) => Vec::new(),
        }
    }
}

impl Proof {
    /// Pairs a theorem with its game, in the coordinates that the theorem uses.
    pub(crate) fn new(game: &AnyGame, theorem: Verified) -> Proof {
        let game = match (game, &theorem) {
            (AnyGame::Heaps(game), Verified::Heaps(about_heaps)) => {
                AnyGame::Heaps(game.as_in(about_heaps).into_owned())
            }
            (AnyGame::Heaps(game), Verified::Lemma(_)) => {
                AnyGame::Heaps(game.lowered().into_owned())
            }
            (AnyGame::Lists(_), Verified::Heaps(_)) => {
                HeapGame::with_endings(game).map_or_else(|| game.clone(), AnyGame::Heaps)
            }
            _ => game.clone(),
        };
        Proof { game, theorem }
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
        let pace = Pace::start(budget)?;
        let theorem = proving::explained(&self.game, self.theorem, &pace);
        pace.untimed().check()?;
        Ok(Proof::new(&self.game, theorem))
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
        let pace = Pace::start(budget)?.untimed();
        let theorem = pace
            .checking(true, |limits| {
                journal::check(lastmove_check::check, certificate, limits, &pace)
            })
            .map_err(rejected)?;
        let game = AnyGame::from_tree(theorem.certificate().game.clone())?;
        Ok(Proof::new(&game.recognised(&pace), theorem))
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
        let pace = Pace::start(budget)?;
        let pace = &pace.within(schedule::FINISHING);
        let is_for_other_program = matches!(format, Format::Lean | Format::Mona | Format::Dot);
        let own = written(&self.game, &self.theorem, format, pace);
        if own.is_ok() || !is_for_other_program {
            return own;
        }
        match proving::in_other_way(&self.game, &self.theorem, pace) {
            Some(theorem) => {
                let game = Proof::new(&self.game, theorem.clone()).game;
                let other = written(&game, &theorem, format, pace);
                // The induction's reason is the more telling.
                match theorem {
                    Verified::Lemma(_) => other.or(own),
                    _ => other,
                }
            }
            None => own,
        }
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.theorem.fmt(f)
    }
}
