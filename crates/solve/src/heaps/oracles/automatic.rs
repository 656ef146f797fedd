//! Answers from verified automata: each is a walk along the digits, with no enumeration of moves or heaps.

use super::oracle::{
    Answers, Census, Collector, Goal, Oracle, amount_of_least_option, census_one_by_one,
    fullest_of, scan_options, unknown_to_theorem,
};
use super::shortcut::Shortcut;
use super::walks::{Walks, complete};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{
    Automatic, Board, Bound, Dfa, Digits, Expr, Formula, HeapTheorem, Int, Linear, Meaning, Model,
    Nimber, Op, Outcome, Predicate, Rejection, Relation, Remains, Scope, Side, Space, Subject,
    Track, has_total, is_lost,
};
use lastmove_prove::pattern::automata::{bound_moves, exported};
use lastmove_prove::pattern::doubt::Evidence;
use lastmove_rules::heaps::HeapGame;
use lastmove_syntax::position::Part;
use std::rc::Rc;
use std::sync::Arc;

/// One automaton reads a sum of up to this many heaps.
const MAX_HEAPS: usize = 6;
const MAX_VALUES: usize = 1 << 12;
/// A heap that a move leaves is looked for among those with up to so many digits more.
const MAX_LONGER: usize = 200;
/// For so many heaps, a shortcut is worth making.
const MANY: usize = 256;
/// Of the moves that take the least amount, so many are compared. A split may have 10^18.
const MOST_TIES: usize = 256;

struct Automata<'g> {
    game: &'g HeapGame,
    model: Arc<Automatic>,
    theorem: HeapTheorem,
    /// How many heaps have been asked about.
    asked: usize,
    shortcut: Option<Shortcut>,
    /// For each side, once it is wanted: see [`Automata::amounts`].
    amounts: [Option<Option<Dfa>>; 2],
    /// For each side, and for whether an amount is given, once they are wanted.
    options: [[Option<Rc<OptionAutomata>>; 2]; 2],
}

/// Each reads what is [given](Automata::given), perhaps an amount, and the heaps that a move to that goal leaves.
struct OptionAutomata {
    /// One for each rule under each ordering.
    all: Vec<Dfa>,
    /// Otherwise they have a winning move from each won position, but need not have all.
    is_exact: bool,
}

/// Gives the coordinates that have start values those values, and hides them.
fn at_start(game: &HeapGame, space: &Space, set: &Dfa) -> std::result::Result<Dfa, Rejection> {
    let (scope, spare) = (
        Scope::of(&game.normal.names()),
        usize::from(game.normal.coordinates.iter().all(|c| c.start.is_some())),
    );
    game.normal
        .coordinates
        .iter()
        .enumerate()
        .skip(spare)
        .rev()
        .try_fold(set.clone(), |set, (track, coordinate)| {
            match &coordinate.start {
                None => Ok(set),
                Some(start) => space.join(
                    track as Track,
                    &set,
                    &space.cond(
                        &scope,
                        &Expr::name(&coordinate.name).is(Relation::Eq, start.clone()),
                        Bound::Exact,
                    )?,
                ),
            }
        })
}

impl Answers for Automatic {
    fn oracle<'g>(
        self: Arc<Self>,
        game: &'g HeapGame,
        theorem: &HeapTheorem,
    ) -> Result<Box<dyn Oracle + 'g>> {
        Ok(Box::new(Automata {
            game,
            model: self,
            theorem: theorem.clone(),
            asked: 0,
            shortcut: None,
            amounts: [None, None],
            options: Default::default(),
        }))
    }
}

/// A set of the model, for use in a formula.
fn known(set: &Dfa) -> Rc<Predicate> {
    Predicate::new(
        "known",
        &vec![""; set.tracks().len()],
        Meaning::Automaton(exported(set)),
    )
}

impl Automata<'_> {
    fn shortcut(&mut self) -> Option<&Shortcut> {
        self.asked += 1;
        if self.asked == MANY {
            self.shortcut = Shortcut::of(&self.theorem, self.game.first);
        }
        self.shortcut.as_ref()
    }

    /// How the relation writes a nim-value.
    fn code(&self, value: &Int) -> Option<Int> {
        if self.model.values.as_ref()?.1 {
            self.model.digits.places().nth(
                usize::try_from(value)
                    .ok()
                    .filter(|&value| value < 1 << 20)?,
            )
        } else {
            Some(value.clone())
        }
    }
}

impl Evidence for Automata<'_> {}

impl Oracle for Automata<'_> {
    fn game(&self) -> &HeapGame {
        self.game
    }

    fn value(&mut self, state: &[Int], pace: &Pace) -> Result<Nimber> {
        if let Some(value) = self.shortcut().and_then(|shortcut| shortcut.value(state)) {
            return Ok(Nimber(value.into()));
        }
        pace.tick(1024)?;
        self.model.value(state).ok_or_else(unknown_to_theorem)
    }

    fn outcome(&mut self, state: &[Int], side: Side, pace: &Pace) -> Result<Outcome> {
        if let Some(outcome) = self
            .shortcut()
            .and_then(|shortcut| shortcut.outcome(state, side))
        {
            return Ok(outcome);
        }
        pace.tick(64)?;
        self.model
            .outcome(state, side)
            .ok_or_else(unknown_to_theorem)
    }

    fn xor_of_run(&mut self, low: &Int, high: &Int, pace: &Pace) -> Result<Nimber> {
        if let (digits @ Digits::Base(2), Some((values, false))) =
            (self.model.digits, &self.model.values)
        {
            return Ok(Nimber(
                digits.read(&Walks::new(values, digits, 1, [low, high], pace)?.xor()),
            ));
        }
        let odd = self
            .census(Subject::Values, low, high, pace)?
            .into_iter()
            .filter(|(_, count)| count % 2u8 == 1);
        Ok(odd.fold(Nimber::default(), |all, (value, _)| all ^ Nimber(value)))
    }

    fn census(&mut self, of: Subject, first: &Int, last: &Int, pace: &Pace) -> Result<Census> {
        let (game, model) = (self.game, &*self.model);
        let count = |set: &dyn Fn(&Space) -> std::result::Result<Dfa, Rejection>| {
            let set = pace.in_space(model.digits, |space| at_start(game, space, &set(space)?))?;
            Ok(Walks::new(&set, model.digits, game.given_width(), [first, last], pace)?.count())
        };
        let mut left: Int = count(&|_| Ok(model.positions.clone()))?;
        let Some((values, _)) = model.values.as_ref().filter(|_| of == Subject::Values) else {
            let lost: Int = count(&|_| Ok(model.losing[game.first as usize].clone()))?;
            return Ok([(Int::ONE, left - &lost), (Int::ZERO, lost)].into());
        };
        let mut census = Census::new();
        while !left.is_zero() {
            let Some(code) = self
                .code(&census.len().into())
                .filter(|_| census.len() < MAX_VALUES)
            else {
                return census_one_by_one(self, of, first, last, pace);
            };
            let found: Int = count(&|space| {
                space.apply(
                    values,
                    &[game.width() as Track],
                    &[Linear::number(code.clone())],
                )
            })?;
            left -= &found;
            census.insert(census.len().into(), found);
        }
        Ok(census)
    }

    fn sums_of_value_zero(
        &self,
        heaps: usize,
        sorted: bool,
        ends: [&Int; 2],
        pace: &Pace,
    ) -> Option<Int> {
        let (digits @ Digits::Base(2), Some((values, false)), 1, 2..=MAX_HEAPS) = (
            self.model.digits,
            &self.model.values,
            self.game.width(),
            heaps,
        ) else {
            return None;
        };
        let names: Vec<String> = (0..heaps).map(|heap| format!("#heap{heap}")).collect();
        let each: Vec<Vec<Expr>> = names.iter().map(|name| vec![Expr::name(name)]).collect();
        let order = each.windows(2).filter(|_| sorted).map(|pair| {
            pair[0][0]
                .clone()
                .is(Relation::Le, pair[1][0].clone())
                .into()
        });
        let zero = Formula::All(
            order
                .chain([has_total(&known(values), false, &each, Expr::int(0))])
                .collect(),
        );
        let zero = pace
            .within(schedule::DIRECT_COUNT)
            .in_space(digits, |space| {
                space.formula(&Scope::of(&names), &zero, Bound::Exact)
            });
        Some(
            Walks::new(&zero.ok()?, digits, heaps, ends, pace)
                .ok()?
                .count(),
        )
    }

    fn options(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
        receive: Collector,
    ) -> Result<()> {
        self.options_taking(state, side, goal, None, pace, receive)
    }

    fn least_option(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
    ) -> Result<Option<Vec<Part>>> {
        let game = self.game;
        if self.amounts(side, pace)?.is_none() {
            return fullest_of(game, |receive| {
                self.options(state, side, goal, pace, receive)
            });
        }
        let Some(amount) = self.least_amount(state, side, goal, pace)? else {
            return Ok(None);
        };
        if game.width() == 1 && !game.normal.splits() && !game.leaves_nothing() {
            return Ok(Some(vec![Part::one([&state[0] - amount].into())]));
        }
        fullest_of(game, |receive| {
            let mut seen = 0;
            self.options_taking(state, side, goal, Some(&amount), pace, &mut |option| {
                seen += 1;
                receive(option) && seen < MOST_TIES
            })
        })
    }

    fn least_amount(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        pace: &Pace,
    ) -> Result<Option<Int>> {
        let (model, given) = (self.model.clone(), self.given(state, goal)?);
        let Some(amounts) = self.amounts(side, pace)? else {
            return amount_of_least_option(self, state, side, goal, pace);
        };
        pace.tick(64 * given[0].len() as u64)?;
        let mut least = None;
        // An amount is at most the sum of up to four coordinates, which has at most three digits more.
        complete(amounts, model.digits.radix(), &given, 3, &mut |numbers| {
            least = Some(model.digits.read(&numbers[0]));
            false
        });
        Ok(least)
    }
}

/// The [stones](Game::stones) of these heaps.
fn stones(game: &HeapGame, heaps: &Remains) -> Expr {
    let piles = heaps.iter().flat_map(|heap| game.piles(heap)).cloned();
    piles
        .reduce(|sum, pile| sum.op(Op::Add, pile))
        .unwrap_or(Expr::int(0))
}

impl Automata<'_> {
    /// The digits of the position and then, if the model has nim-values, of the one that is wanted.
    fn given(&self, state: &[Int], goal: &Goal) -> Result<Vec<Vec<u8>>> {
        let mut numbers = state.to_vec();
        if self.model.values.is_some() {
            let wanted = if let Goal::Value(value) = goal {
                &value.0
            } else {
                &Int::ZERO
            };
            numbers.push(self.code(wanted).ok_or_else(unknown_to_theorem)?);
        }
        Ok(self.model.written(&numbers))
    }

    /// The test that what a side's move leaves has the value `#wanted` or, in a model of outcomes, is lost.
    fn meets_goal(&self, side: Side) -> impl Fn(&Remains) -> Formula {
        let (game, values) = (self.game, self.model.values.as_ref());
        let set = known(values.map_or(
            self.model.lost_by(game.normal.after(side)),
            |(values, _)| values,
        ));
        move |heaps| match values {
            Some((_, as_place)) => has_total(&set, *as_place, heaps, Expr::name("#wanted")),
            None => is_lost(&game.normal, &set, heaps),
        }
    }

    /// An automaton's walk names heaps, and cannot say how many copies of them there are.
    fn can_name_options(&self, side: Side) -> bool {
        self.game
            .normal
            .moves_of(side)
            .all(|rule| rule.target.plain_states().is_some())
    }

    /// The automaton that reads what is [given](Automata::given), and each amount that a move to that goal takes. There is
    /// none if a move may add stones, or if no automaton has just the game's moves.
    fn amounts(&mut self, side: Side, pace: &Pace) -> Result<Option<&Dfa>> {
        if self.amounts[side as usize].is_none() {
            let built = if self.can_name_options(side) {
                self.build_amounts(side, pace)
            } else {
                Ok(None)
            };
            self.amounts[side as usize] = Some(built.or_else(|_| pace.check().map(|()| None))?);
        }
        Ok(self.amounts[side as usize]
            .as_ref()
            .and_then(Option::as_ref))
    }

    fn build_amounts(&self, side: Side, pace: &Pace) -> Result<Option<Dfa>> {
        let (game, meets_goal) = (self.game, self.meets_goal(side));
        let scope = Scope::of(&[&game.normal.names()[..], &["#wanted", "#amount"]].concat());
        let before = stones(game, &[game.normal.here()]);
        pace.in_space(self.model.digits, |space| {
            let board = Board::new(&game.normal, space.meter)?;
            let with_move = |test: &dyn Fn(&Remains) -> Formula| {
                let formula = board.can_move(side, &|heaps| meets_goal(heaps).and(test(heaps)));
                space.and(
                    &space.formula(&scope, &formula, Bound::Exact)?,
                    &self.model.positions,
                )
            };
            if !with_move(&|heaps| stones(game, heaps).is(Relation::Gt, before.clone()).into())?
                .is_empty()
            {
                return Ok(None);
            }
            let amounts = with_move(&|heaps| {
                stones(game, heaps)
                    .op(Op::Add, Expr::name("#amount"))
                    .is(Relation::Eq, before.clone())
                    .into()
            })?;
            let tracks = game.width() + usize::from(self.model.values.is_some()) + 1;
            Ok((amounts.tracks().len() == tracks).then_some(amounts))
        })
    }

    /// As [`Oracle::options`], perhaps only for the moves that take this amount.
    fn options_taking(
        &mut self,
        state: &[Int],
        side: Side,
        goal: &Goal,
        amount: Option<&Int>,
        pace: &Pace,
        receive: Collector,
    ) -> Result<()> {
        if !self.can_name_options(side) {
            return scan_options(self, state, side, goal, pace, receive);
        }
        let automata = self.option_automata(side, amount.is_some(), pace)?;
        let digits = self.model.digits;
        let mut given = self.given(state, goal)?;
        given.extend(amount.map(|amount| digits.write(amount)));
        let mut wants_more = true;
        for moves in &automata.all {
            pace.tick(256 * given[0].len() as u64)?;
            complete(
                moves,
                digits.radix(),
                &given,
                moves.states().min(MAX_LONGER),
                &mut |numbers| {
                    let heap = |heap: &[Vec<u8>]| {
                        Part::one(heap.iter().map(|number| digits.read(number)).collect())
                    };
                    wants_more = receive(numbers.chunks(state.len()).map(heap).collect());
                    wants_more
                },
            );
            if !wants_more {
                return Ok(());
            }
        }
        if automata.is_exact {
            Ok(())
        } else {
            scan_options(self, state, side, goal, pace, receive)
        }
    }

    fn option_automata(
        &mut self,
        side: Side,
        has_amount: bool,
        pace: &Pace,
    ) -> Result<Rc<OptionAutomata>> {
        if let Some(known) = &self.options[side as usize][usize::from(has_amount)] {
            return Ok(known.clone());
        }
        let built = Rc::new(self.build_options(side, has_amount, pace)?);
        self.options[side as usize][usize::from(has_amount)] = Some(built.clone());
        Ok(built)
    }

    fn build_options(&self, side: Side, has_amount: bool, pace: &Pace) -> Result<OptionAutomata> {
        let game = self.game;
        let meets_goal = self.meets_goal(side);
        let left: Vec<String> = (0..4 * game.width())
            .map(|place| format!("#left{place}"))
            .collect();
        let mut names = game.normal.names();
        names.extend(["#wanted", "#amount"]);
        names.extend(left.iter().map(String::as_str));
        let test = |heaps: &Remains| {
            let mut meets = meets_goal(heaps);
            if has_amount {
                let before = stones(game, &[game.normal.here()]);
                meets = meets.and(
                    stones(game, heaps)
                        .op(Op::Add, Expr::name("#amount"))
                        .is(Relation::Eq, before),
                );
            }
            let named = heaps
                .iter()
                .flatten()
                .zip(&left)
                .map(|(size, name)| size.clone().is(Relation::Eq, Expr::name(name)));
            named.fold(meets, Formula::and)
        };
        pace.in_space(self.model.digits, |space| {
            let board = Board::new(&game.normal, space.meter)?;
            let mut all = Vec::new();
            for rule in game.normal.moves_of(side) {
                for order in game.normal.orderings() {
                    let moves = space.formula(
                        &Scope::of(&names),
                        &board.can_apply(rule, &order, &test),
                        Bound::Lower,
                    )?;
                    all.push(space.and(&moves, &self.model.positions)?);
                }
            }
            Ok(OptionAutomata {
                all,
                is_exact: bound_moves(&game.normal, space, Bound::Exact).is_ok(),
            })
        })
    }
}
