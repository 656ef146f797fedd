//! What games on heaps add to searching: theorems, fast tables, and theories of sums that keep copies and runs symbolic.

pub mod family;
pub mod of_sums;
pub mod oracles;
mod patterns;
mod proving;
mod quotient;
mod solver;
mod strategy;
pub mod sums;

use crate::algebra::canonical::Canonical;
use crate::analysis::{Advice, Analysis, Example, Guess, Request};
use crate::certainty::Certainty;
use crate::heaps::oracles::computed::Computed;
use crate::heaps::oracles::general::Instance;
use crate::heaps::oracles::guessed::Guessed;
use crate::heaps::quotient::ByQuotient;
use crate::heaps::sums::nim::NimSums;
use crate::heaps::sums::theory::Sums;
use crate::heaps::sums::theory_for;
use crate::lemma;
use crate::methods::{Asked, BoxedSolver, Ground, Method, Question};
use crate::pattern::Patterns;
use crate::searched::{by_genus, by_playing, by_values};
use crate::survey::{Survey, Surveyed};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule::{self, Allowance};
use lastmove_check::{Cycle, Subject, Verified};
use lastmove_prove::heaps::argued::worded;
use lastmove_prove::heaps::finding::Finding;
use lastmove_prove::heaps::prover::Prover;
use lastmove_prove::heaps::quotient::{has_quotient, quotient_of};
use lastmove_prove::heaps::task::Coverage;
use lastmove_prove::pattern::gain::most_taken;
use lastmove_prove::with_theorem;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::ending::surely_ends;
use lastmove_rules::position::Position;
use lastmove_rules::ruleset::Ruleset;
use lastmove_tables::heaps::faults::{Starts, look_for_faults};
use oracles::oracle::Answers;
use solver::ByTheory;
use std::cell::{OnceCell, RefCell, RefMut};
use std::rc::Rc;

/// No larger heap is computed at a glance: its table would take longer than a theorem for all values.
const MAX_GLANCED: u32 = 1 << 22;
/// Up to this heap a canonical form is quicker to compute than a period is to find.
const MAX_WITHOUT_PERIOD: u32 = 200;

/// The analysis of a game on heaps. Each of its provers is made when it is first needed.
pub struct HeapAnalysis<'g> {
    game: &'g HeapGame,
    keeps_tables: bool,
    game_prover: OnceCell<RefCell<Prover<'g>>>,
    /// For the same moves in normal play, where the game is in misère play.
    normal_play_prover: OnceCell<RefCell<Prover<'g>>>,
}

impl<'g> HeapAnalysis<'g> {
    pub fn new(game: &'g HeapGame, keeps_tables: bool) -> HeapAnalysis<'g> {
        HeapAnalysis {
            game,
            keeps_tables,
            game_prover: OnceCell::new(),
            normal_play_prover: OnceCell::new(),
        }
    }

    fn prover(&self) -> RefMut<'_, Prover<'g>> {
        self.prover_of(self.game)
    }

    /// The prover of `game`, which is the game or the same moves in normal play.
    fn prover_of(&self, game: &'g HeapGame) -> RefMut<'_, Prover<'g>> {
        let prover = if game.is_misere() == self.game.is_misere() {
            &self.game_prover
        } else {
            &self.normal_play_prover
        };
        prover
            .get_or_init(|| RefCell::new(Prover::new(game, self.keeps_tables)))
            .borrow_mut()
    }

    /// The theory of sums that answers the question. `None` if only an algebra or a search decides these sums.
    fn theory(&self, question: &Question) -> Option<&'static dyn Sums> {
        match question.asked {
            Asked::Verdict => theory_for(self.game, !question.is_sum),
            Asked::NimValue => Some(&NimSums),
            Asked::CanonicalForm => None,
        }
    }

    /// Proving and computing, for the single heaps that a theory of sums needs.
    fn methods_by_theory(&self, theory: &'static dyn Sums, question: &Question) -> Vec<Method<'_>> {
        let (game, of) = theory.asks(self.game);
        let solver = move |oracle, basis| -> BoxedSolver<'_> {
            Box::new(ByTheory::new(self.game, theory, oracle, basis).handing_back_to(self))
        };
        let corner = question.corner.clone();
        let compute = move |pace: &Pace| {
            let oracle = Computed::new(game, of, &corner, pace)?;
            Ok(solver(Box::new(oracle), Certainty::Computed))
        };
        let prove = move |pace: &Pace| {
            let theorem = self.prover_of(game).prove(of, pace)?;
            let oracle = with_theorem!(theorem, |_, model| model.clone().oracle(game, &theorem))?;
            Ok(solver(oracle, Certainty::Proved))
        };
        let generalise = move |pace: &Pace| {
            let Some(general) = self.prover_of(game).general(of, pace) else {
                return Err(Error::undecided("it has no large parameter"));
            };
            let (theorem, values) = general?;
            let oracle = Instance::new(game, theorem, Rc::new(values.into()))?;
            Ok(solver(Box::new(oracle), Certainty::Proved))
        };

        let mut methods = Vec::new();
        let is_small = question
            .corner
            .iter()
            .all(|size| *size <= MAX_GLANCED.into());
        if question.is_one_of_many && is_small {
            methods.push(Method::new(
                Ground::Play,
                &schedule::GLANCING_TURNS,
                compute.clone(),
            ));
        }
        methods.push(
            Method::new(Ground::Theorem, &schedule::PROVING_TURNS, prove).labelled("proving"),
        );
        if !game.tree.params.is_empty() {
            methods.push(Method::new(
                Ground::Theorem,
                &schedule::GENERALISING_TURNS,
                generalise,
            ));
        }
        methods.push(
            Method::new(Ground::Play, &schedule::COMPUTING_TURNS, compute).labelled("computing"),
        );
        methods
    }

    /// For misère and partizan sums: by the quotient, by the genus or by canonical forms, and then by a search.
    fn methods_by_algebra(&self, question: &Question) -> Vec<Method<'_>> {
        let game = self.game;
        let mut methods = Vec::new();
        if has_quotient(game) {
            let coverage = u64::try_from(&question.corner[0]).map_or(Coverage::All, Coverage::UpTo);
            methods.push(by_values(game, move |pace| {
                let theorem = self.prover().about_sums(coverage, pace)?;
                Ok(ByQuotient {
                    game,
                    quotient: quotient_of(&theorem).expect("it is a quotient").clone(),
                })
            }));
        }
        if !game.is_misere() {
            let may_repeat =
                most_taken(game).is_some() && question.corner[0] > MAX_WITHOUT_PERIOD.into();
            methods.push(by_values(game, move |_| {
                Canonical::new(game, may_repeat.then_some(game))
            }));
        } else if !game.setup.partizan {
            methods.push(by_genus(game));
        }
        if question.asked == Asked::Verdict {
            methods.push(by_playing(game));
        }
        methods
    }
}

impl Analysis for HeapAnalysis<'_> {
    fn rules(&self) -> &dyn Ruleset {
        self.game
    }

    fn methods(&self, question: &Question) -> Vec<Method<'_>> {
        let mut methods = match self.theory(question) {
            Some(theory) => self.methods_by_theory(theory, question),
            None => self.methods_by_algebra(question),
        };
        if question.asked == Asked::Verdict && !question.is_one_of_many {
            methods.push(lemma::by_lemmas(self.game));
        }
        methods
    }

    fn look_for_faults(&self, starts: Starts, pace: &Pace) -> Result<()> {
        look_for_faults(self.game, starts, pace)
    }

    fn surely_ends(&self, pace: &Pace) -> bool {
        surely_ends(self.game, pace)
    }

    fn allowance_for_value(&self) -> Allowance {
        schedule::VALUES_ASIDE
    }

    fn guess(&self, question: &Question, pace: &Pace) -> Result<Option<Guess<'_>>> {
        let Some(theory) = self.theory(question) else {
            return Ok(None);
        };
        let (game, of) = theory.asks(self.game);
        let finding = self
            .prover_of(game)
            .find(of, &pace.within(schedule::BEFORE_GUESSING))?;
        let Finding::Conjectured(conjecture, _) = finding else {
            return Ok(None);
        };
        let caveat = conjecture.caveat(game.heap(), game.setup.sides());
        let oracle = Box::new(Guessed { game, conjecture });
        let solver = ByTheory::new(self.game, theory, oracle, Certainty::Conjectured);
        Ok(Some(Guess {
            solver: Box::new(solver),
            caveat,
        }))
    }

    fn patterns(&self, example: Option<Example>, pace: &Pace) -> Result<Patterns> {
        let mut patterns = patterns::patterns(&mut self.prover(), example, pace)?;
        lemma::add_to_patterns(self.game, &mut patterns, pace);
        Ok(patterns)
    }

    fn surveyed(&self, survey: &Survey, pace: &Pace) -> Result<Surveyed> {
        patterns::surveyed(&mut self.prover(), survey, pace)
    }

    fn prove(&self, request: &Request, pace: &Pace) -> Result<Verified> {
        proving::prove(&mut self.prover(), request, pace).map(Verified::Heaps)
    }

    fn theorem_at_a_glance(&self, pace: &Pace) -> Option<Verified> {
        let Ok(theorem) = self
            .prover()
            .prove(Subject::Outcomes, &pace.within(schedule::ADORNING))
        else {
            return lemma::at_a_glance(self.game, pace);
        };
        let theorem = worded(self.game, theorem, &pace.within(schedule::ADORNING));
        Some(Verified::Heaps(theorem))
    }

    fn cycle(&self, of: Subject, pace: &Pace) -> Option<Cycle> {
        self.prover().cycle(of, pace)
    }

    fn advice(&self, theorem: &Verified, position: &Position, pace: &Pace) -> Option<Advice> {
        let Verified::Heaps(theorem) = theorem else {
            return lemma::advice(
                self.game,
                theorem,
                position,
                &pace.within(schedule::LEMMA_ASIDE),
            );
        };
        strategy::advice(self.game, theorem, position.single()?, pace)
    }
}
