//! Finds a strategy: a list of *cases*, each a condition with a move. Samples choose the next case, and the checker confirms it.
//!
//! Each candidate move is played on sample positions, to see from which of them it reaches the *goal*: a position that the
//! opponent loses. The next case is the move and short condition that cover most of the samples that are still open. In misère
//! Nim, one case is "if no entry is above 1, take a whole entry". This goes on until no sample is open.

use super::attempts::MoveCandidates;
use super::facts::folds_of;
use super::sample_set::{Conjunction, SAMPLES, SampleSet, Test};
use super::{ProofSearch, undecided, without_strategy};
use crate::lists::guess::lists::ListMaker;
use crate::lists::strategy::CutPosition;
use crate::lists::{is_row, whole_list};
use lastmove_base::error::{Error, Result};
use lastmove_check::Relation::{Eq, Ge, Le};
use lastmove_check::theorems::folds::{Cut, FoldsContext, PlayerHints, StrategyMove};
use lastmove_check::{Cond, Convention, Expr, Fold, Op, Side};
use lastmove_rules::lists::evaluate::{CompiledCond, CompiledExpr, Workspace};
use lastmove_rules::lists::state::ListState;
use lastmove_rules::number::Flow;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// Few random positions may meet the conditions, so many more are drawn than are needed.
const MAX_DRAWS: usize = 30 * SAMPLES;
/// The largest entry of a drawn list. Most are small, since cases turn on small and equal entries.
const LARGEST_ENTRIES: [i64; 6] = [1, 2, 3, 4, 7, 20];
/// A strategy is for a person to read, so it has few cases.
const MAX_CASES: usize = 10;
/// The tests in one case's condition. The search for a condition is exponential in this.
const MAX_TESTS: usize = 3;
/// The alternative values in one case's move. The reader has to try each.
const MAX_CHOICES: usize = 3;
/// So many of the best candidates for a case are put to the checker. Each check costs far more than the samples do.
const CANDIDATES_CHECKED: usize = 6;
/// Each remainder of a modulus is a test, so a large modulus gets only its first ones.
const MAX_REMAINDERS: u8 = 12;
/// A multiple of each number up to `MAX_TESTS + 1`, so that a [`score`] is a whole number.
const SCORE_SCALE: u32 = 12;

/// A move that a case may make, with the samples from which it reaches the goal.
struct SampledMove {
    strategy_move: StrategyMove,
    succeeds: SampleSet,
}

/// A value for each `for` of a rule, with the samples from which those values reach the goal.
struct SampledChoice {
    values: Vec<Expr>,
    succeeds: SampleSet,
}

/// A possible next case: the move reaches the goal from each open sample that meets the condition.
struct Candidate<'a> {
    strategy_move: &'a StrategyMove,
    when: Conjunction<'a>,
}

/// Tells whether a position is one that the strategy is to reach.
struct GoalTest<'p> {
    /// `None` if any move will do.
    goal: Option<CompiledCond>,
    frame: Workspace<'p>,
}

impl GoalTest<'_> {
    fn is_met_by(&mut self, position: &ListState) -> bool {
        let Some(goal) = &self.goal else {
            return true;
        };
        self.frame.load(&position.list, &position.numbers);
        self.frame.holds(goal) == Ok(true)
    }
}

impl ProofSearch<'_> {
    /// One player's part of the proof: the winning moves and, in misère play, who is stuck and how a loser goes on.
    pub(super) fn tactics(&mut self, side: Side) -> Result<PlayerHints> {
        let normal = &self.book.game.normal;
        let conditions = &self.guess.rule.loses;
        let loses = &conditions[side as usize];
        let opponent_loses = &conditions[normal.after(side) as usize];
        let is_misere = normal.convention == Convention::Misere;

        let mut tactics = without_strategy(loses.clone());
        if is_misere {
            tactics.stuck = self.stuck_condition(side, loses)?;
        }
        let mut wins_by_moving = vec![!loses.clone()];
        if let Some(stuck) = &tactics.stuck {
            wins_by_moving.push(!stuck.clone());
        }
        tactics.wins = self.strategy(side, wins_by_moving, Some(opponent_loses))?;
        if is_misere {
            tactics.goes_on = self.strategy(side, vec![loses.clone()], None)?;
        }
        Ok(tactics)
    }

    /// Cases that move to the goal from all positions that meet the `given` conditions. Without a goal, any move will do.
    fn strategy(
        &mut self,
        side: Side,
        mut given: Vec<Cond>,
        goal: Option<&Cond>,
    ) -> Result<Vec<StrategyMove>> {
        let samples = self.draw_samples(&given)?;
        let stated = Vec::from_iter(self.guess.rule.loses.iter().flat_map(Cond::exprs));
        let move_candidates = MoveCandidates::new(self.book, folds_of(self.book, &stated));
        let tests = self.distinct_tests(&move_candidates.folds, &samples);
        let moves = self.sampled_moves(&move_candidates, side, &samples, goal)?;

        let mut cases = Vec::new();
        let mut open = SampleSet::all(samples.len());
        while open.count() > 0 {
            let candidates = self.candidate_cases(&moves, &tests, &open)?;
            if cases.len() == MAX_CASES {
                return Err(no_strategy());
            }
            let (case, covered) = self.first_confirmed(candidates, side, &given, goal)?;
            if let Some(when) = &case.when {
                given.push(!when.clone());
            }
            open = open.difference(&covered);
            cases.push(case);
        }
        Ok(cases)
    }

    /// Moves, each with a condition under which it succeeds on the open samples. The best come first.
    fn candidate_cases<'c>(
        &self,
        moves: &'c [SampledMove],
        tests: &'c [Test],
        open: &SampleSet,
    ) -> Result<Vec<Candidate<'c>>> {
        let mut candidates = Vec::new();
        let mut best_score = 0;
        for test_count in 0..=MAX_TESTS {
            for SampledMove {
                strategy_move,
                succeeds,
            } in moves
            {
                self.pace.check()?;
                // To be kept, a candidate has to reach more than half of the best score.
                let to_beat = best_score * (1 + test_count as u32) / (2 * SCORE_SCALE);
                if let Some(when) = Conjunction::widest(open, succeeds, tests, test_count, to_beat)
                    && when.test_count() == test_count
                {
                    best_score = best_score.max(score(&when));
                    candidates.push(Candidate {
                        strategy_move,
                        when,
                    });
                }
            }
        }
        candidates.sort_by_key(|candidate| {
            let choices = candidate.strategy_move.choices.len();
            (Reverse(score(&candidate.when)), choices)
        });
        Ok(candidates)
    }

    /// The first candidate that the checker confirms for all lists, as a case, with the samples that it covers.
    fn first_confirmed(
        &mut self,
        candidates: Vec<Candidate>,
        side: Side,
        given: &[Cond],
        goal: Option<&Cond>,
    ) -> Result<(StrategyMove, SampleSet)> {
        let mut failure = no_strategy();
        for candidate in candidates.into_iter().take(CANDIDATES_CHECKED) {
            let case = StrategyMove {
                when: candidate.when.cond(),
                ..candidate.strategy_move.clone()
            };
            let premises = [given, case.when.as_slice()].concat();
            let mut exprs = exprs_of(&case);
            exprs.extend(given.iter().flat_map(Cond::exprs));
            let reaches_goal = |stage: FoldsContext| stage.confirm(side, &premises, &case, goal);
            match self.check_with_facts(&exprs, &reaches_goal)? {
                Ok(()) => return Ok((case, candidate.when.covered)),
                Err(rejection) => failure = undecided(rejection),
            }
        }
        Err(failure)
    }

    /// A short condition for the positions in which this side has no move. `None` if no sample is such a position.
    fn stuck_condition(&mut self, side: Side, loses: &Cond) -> Result<Option<Cond>> {
        let book = self.book;
        let pace = self.pace;
        let always = Fold::Len.of(whole_list(book)).is(Ge, Expr::int(0));
        let samples = self.draw_samples(&[always])?;
        let stuck_samples = SampleSet::of(samples.iter().map(|sample| {
            book.has_move(&mut Workspace::at(sample, pace), side, pace) == Ok(false)
        }));
        let folds = MoveCandidates::new(book, folds_of(book, &[])).folds;
        let tests = self.distinct_tests(&folds, &samples);
        let stuck = describe_stuck(&stuck_samples, samples.len(), &tests)?;

        // Where nobody ever loses, all that separation asks is that a stuck player has no move.
        let never_loses = PlayerHints {
            stuck: stuck.clone(),
            ..without_strategy(Cond::Or(Vec::new()))
        };
        let has_no_move = |stage: FoldsContext| {
            for rule in book.rules_of(side) {
                stage.separates(&stage.rules[rule], &never_loses, &never_loses)?;
            }
            Ok(())
        };
        let exprs = Vec::from_iter(stuck.iter().chain([loses]).flat_map(Cond::exprs));
        self.check_with_facts(&exprs, &has_no_move)?
            .map_err(undecided)?;
        Ok(stuck)
    }

    /// Up to [`SAMPLES`] different random positions that meet the conditions.
    fn draw_samples(&self, given: &[Cond]) -> Result<Vec<ListState>> {
        let mut maker = ListMaker::new(self.book, self.guess.rule.within.as_ref());
        let given = self.book.names.cond(&Cond::And(given.into()));
        let is_bag = self.book.kind().is_some_and(|kind| !kind.is_row);
        let mut samples = Vec::new();
        for draw in 0..MAX_DRAWS {
            // Up to four entries, and in every seventh draw three more. That repeats after 35 draws.
            let length = draw % 5 + if draw % 7 == 6 { 3 } else { 0 };
            let largest = LARGEST_ENTRIES[draw / 35 % LARGEST_ENTRIES.len()];
            let Some(mut position) = maker.position(length, largest, self.pace)? else {
                continue;
            };
            // The checker takes a bag in any order, so a cut must not seem to work because this one is sorted.
            if is_bag {
                for index in 1..position.list.len() {
                    let other = maker.below(index as i64 + 1) as usize;
                    position.list.swap(index, other);
                }
            }
            if !samples.contains(&position)
                && Workspace::at(&position, self.pace).holds(&given) == Ok(true)
            {
                samples.push(position);
            }
            if samples.len() == SAMPLES {
                break;
            }
        }
        Ok(samples)
    }

    /// The samples that meet the condition.
    fn samples_meeting(&self, cond: &Cond, samples: &[ListState]) -> SampleSet {
        let criterion = self.book.names.cond(cond);
        let mut frame = Workspace::new(self.pace);
        SampleSet::of(samples.iter().map(|sample| {
            frame.load(&sample.list, &sample.numbers);
            frame.holds(&criterion) == Ok(true)
        }))
    }

    /// What a case may ask of a position, the simplest first: parts of the guess, and small values and parities of terms.
    fn simple_conditions(&self, folds: &[Expr]) -> Vec<Cond> {
        let stated = Vec::from_iter(self.guess.rule.loses.iter().flat_map(Cond::atoms));
        let mut conds = Vec::from_iter(stated.iter().copied().cloned());
        for atom in stated {
            conds.extend(remainder_conditions(atom));
        }

        let numbers = &self.book.names.numbers;
        let mut terms = Vec::from_iter(numbers.iter().map(|name| Expr::name(name)));
        terms.extend_from_slice(folds);
        if is_row(self.book) {
            terms.push(Fold::First.of(whole_list(self.book)));
            terms.push(Fold::Last.of(whole_list(self.book)));
        }
        for term in &terms {
            for (relation, bound) in [(Eq, 0), (Le, 1), (Eq, 1), (Le, 2)] {
                conds.push(term.clone().is(relation, Expr::int(bound)));
            }
        }
        for term in terms {
            conds.push(term.op(Op::Mod, Expr::int(2)).is(Eq, Expr::int(0)));
        }
        conds
    }

    /// The simple conditions and their opposites, without those that agree with an earlier one on all samples.
    fn distinct_tests(&self, folds: &[Expr], samples: &[ListState]) -> Vec<Test> {
        let mut seen = FxHashSet::default();
        let mut tests = Vec::new();
        for simple in self.simple_conditions(folds) {
            for cond in [simple.clone(), simple.opposite()] {
                let passed = self.samples_meeting(&cond, samples);
                if seen.insert(passed.clone()) {
                    tests.push(Test { cond, passed });
                }
            }
        }
        tests
    }

    /// Each move that may be tried, with the samples from which it reaches the goal.
    fn sampled_moves(
        &self,
        candidates: &MoveCandidates,
        side: Side,
        samples: &[ListState],
        goal: Option<&Cond>,
    ) -> Result<Vec<SampledMove>> {
        let book = self.book;
        let mut goal = GoalTest {
            goal: goal.map(|goal| book.names.cond(goal)),
            frame: Workspace::new(self.pace),
        };
        let mut moves = Vec::new();
        for rule in book.rules_of(side) {
            for shape in candidates.shapes(rule) {
                let choices = candidates.choices(&shape, &book.game.normal.moves[rule]);
                let successes = self.play_choices(&shape, &choices, samples, &mut goal);
                self.pace.check()?;
                let useful = useful_choices(choices, successes);
                for choice in &useful {
                    moves.push(SampledMove {
                        strategy_move: with_choices(&shape, vec![choice.values.clone()]),
                        succeeds: choice.succeeds.clone(),
                    });
                }
                moves.extend(moves_with_alternatives(&shape, &useful, samples.len()));
            }
        }
        Ok(moves)
    }

    /// Plays the shape with each choice of values on each sample. Gives, for each choice, where it reaches the goal.
    fn play_choices(
        &self,
        shape: &StrategyMove,
        choices: &[Vec<Expr>],
        samples: &[ListState],
        goal: &mut GoalTest,
    ) -> Vec<SampleSet> {
        let book = self.book;
        let pace = self.pace;
        let mut successes = vec![vec![false; samples.len()]; choices.len()];
        // The cuts name their pieces alike in each sample, so the choices are compiled once.
        let mut compiled: Option<Vec<Vec<CompiledExpr>>> = None;
        for (index, sample) in samples.iter().enumerate() {
            let Ok(Some(mut cut)) = CutPosition::new(book, sample, &shape.cuts, pace) else {
                continue;
            };
            let Some(mut frame) = cut.matched(book, sample, shape.rule, &shape.matched, pace)
            else {
                continue;
            };
            let compiled = compiled.get_or_insert_with(|| compile_choices(choices, &cut));
            // Many choices come to the same numbers, which are played only once.
            let mut played: Vec<(Vec<i64>, bool)> = Vec::new();
            for (choice, succeeds) in compiled.iter().zip(&mut successes) {
                let values = choice.iter().map(|value| cut.frame.number(value));
                let Ok(values) = values.collect::<Flow<Vec<i64>>>() else {
                    continue;
                };
                if let Some((_, known)) = played.iter().find(|(earlier, _)| *earlier == values) {
                    succeeds[index] = *known;
                    continue;
                }
                if let Ok(Some(option)) = book.one_move(&mut frame, shape.rule, &values, pace) {
                    succeeds[index] = goal.is_met_by(&option);
                }
                played.push((values, succeeds[index]));
            }
        }
        successes.into_iter().map(SampleSet::of).collect()
    }
}

fn no_strategy() -> Error {
    Error::undecided("no strategy was found")
}

/// Ranks a case's condition. A longer one is likelier to fit the samples by chance, so it must cover far more.
fn score(when: &Conjunction) -> u32 {
    SCORE_SCALE * when.covered.count() / (1 + when.test_count() as u32)
}

/// The expressions in a case's cuts, condition and choices.
fn exprs_of(case: &StrategyMove) -> Vec<&Expr> {
    let mut exprs = Vec::new();
    for Cut::Crossing { until: cond, .. } | Cut::Split { test: cond, .. } in &case.cuts {
        exprs.extend(cond.exprs());
    }
    if let Some(when) = &case.when {
        exprs.extend(when.exprs());
    }
    exprs.extend(case.choices.iter().flatten());
    exprs
}

/// For a comparison that starts with `x % m`, the conditions `x % m == 0`, `x % m == 1` and so on. None for any other.
fn remainder_conditions(comparison: &Cond) -> Vec<Cond> {
    let remainder = comparison.exprs()[0];
    let Expr::Binary(Op::Mod, _, modulus) = remainder else {
        return Vec::new();
    };
    let Some(Ok(modulus)) = modulus.constant().map(u8::try_from) else {
        return Vec::new();
    };
    (0..modulus.min(MAX_REMAINDERS))
        .map(|value| remainder.clone().is(Eq, Expr::int(value)))
        .collect()
}

/// An `or` of short conjunctions that holds of exactly the stuck samples. `None` if there are none.
fn describe_stuck(stuck: &SampleSet, samples: usize, tests: &[Test]) -> Result<Option<Cond>> {
    let too_long = || Error::undecided("no short condition says when there is no move");
    let mut open = SampleSet::all(samples);
    let mut parts = Vec::new();
    while open.intersection(stuck).count() > 0 {
        let shortest = (1..=MAX_TESTS)
            .find_map(|most_tests| Conjunction::widest(&open, stuck, tests, most_tests, 0))
            .ok_or_else(too_long)?;
        parts.push(shortest.cond().ok_or_else(too_long)?);
        open = open.difference(&shortest.covered);
    }
    if parts.len() > 1 {
        return Ok(Some(Cond::Or(parts)));
    }
    Ok(parts.pop())
}

/// Makes the choices ready to be worked out in a position that has been cut like this one.
fn compile_choices(choices: &[Vec<Expr>], cut: &CutPosition) -> Vec<Vec<CompiledExpr>> {
    choices
        .iter()
        .map(|values| values.iter().map(|value| cut.names.number(value)).collect())
        .collect()
}

/// The choices that succeed somewhere, without those that succeed on just the same samples as an earlier one.
fn useful_choices(choices: Vec<Vec<Expr>>, successes: Vec<SampleSet>) -> Vec<SampledChoice> {
    let mut seen = FxHashSet::default();
    let mut useful = Vec::new();
    for (values, succeeds) in choices.into_iter().zip(successes) {
        if succeeds.count() > 0 && seen.insert(succeeds.clone()) {
            useful.push(SampledChoice { values, succeeds });
        }
    }
    useful
}

fn with_choices(shape: &StrategyMove, choices: Vec<Vec<Expr>>) -> StrategyMove {
    StrategyMove {
        choices,
        ..shape.clone()
    }
}

/// Moves that offer two or more choices, each time adding the one that covers most further samples.
///
/// Which of a few values serves may depend on the pieces, of which no condition speaks.
fn moves_with_alternatives(
    shape: &StrategyMove,
    choices: &[SampledChoice],
    samples: usize,
) -> Vec<SampledMove> {
    let mut moves = Vec::new();
    let mut taken = Vec::new();
    let mut covered = SampleSet::none(samples);
    while taken.len() < MAX_CHOICES {
        // In reverse, so that a tie goes to the earliest.
        let best = choices
            .iter()
            .rev()
            .max_by_key(|choice| choice.succeeds.union(&covered).count());
        let Some(best) = best else { break };
        let wider = best.succeeds.union(&covered);
        if wider == covered {
            break;
        }
        covered = wider;
        taken.push(best.values.clone());
        if taken.len() > 1 {
            moves.push(SampledMove {
                strategy_move: with_choices(shape, taken.clone()),
                succeeds: covered.clone(),
            });
        }
    }
    moves
}
