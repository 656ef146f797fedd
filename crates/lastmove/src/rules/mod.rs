//! A game that has been read and checked, its positions, and its moves.

pub mod batch;
mod cases;
pub mod columns;
pub mod compile;
mod cutoff;
pub mod direction;
pub mod ending;
mod list_words;
pub mod moves;
pub mod number;
mod open;
pub mod oriented;
pub mod plan;
pub mod position;
pub mod primes;
pub mod raising;
pub mod referee;
mod set_words;
mod sets;
pub mod situation;
pub mod span;
pub mod term;
pub mod words;

use crate::budget::Pace;
use crate::error::{Error, Place, Result, rejected};
use crate::remedy::Remedy;
use crate::schedule;
use cutoff::Spans;
use lastmove_check::{
    Clause, Convention, Expr, Item, Limits, Meter, Move, Normal, Op, Rejection, Relation, Rule, Shape, Side, Target,
    Tree,
};
use span::Span;
use std::borrow::Cow;
use std::fmt;

/// The checker's steps that go into recognising a game's family as it is read: about a tenth of a second.
const GLANCE: u64 = 40_000_000;

/// The rules of a heap game. It prints as rule text.
///
/// ```
/// let game = lastmove::Game::parse("TAKE 2, 3 or 5")?;
/// assert_eq!(game.to_string(), "take 2, 3, 5");
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) tree: Tree,
    pub(crate) normal: Normal,
    pub(crate) shape: Shape,
    /// The rules were too long to be recognised without a budget; see [`Game::recognised`].
    pub(crate) shape_is_open: bool,
    pub(crate) first: Side,
    pub(crate) warnings: Vec<String>,
    /// Where each rule stands in the text, if the game was read from one.
    pub(crate) places: Vec<std::ops::Range<usize>>,
}

impl Game {
    pub(crate) fn from_tree(tree: Tree) -> Result<Game> {
        let meter = Meter::new(Limits::default());
        let normal = Normal::new(&tree, &meter).map_err(|rejection| match rejection {
            Rejection::Malformed(why) | Rejection::Limit(why) => Error::input(why),
            other => rejected(other),
        })?;
        let meter = Meter::new(Limits { steps: GLANCE, ..Limits::default() });
        let (shape, shape_is_open) =
            (if tree.is_coupled() { Shape::Other } else { Shape::of(&normal, &meter) }, meter.spend(0).is_err());
        let mut game =
            Game { shape, shape_is_open, tree, normal, first: Side::Left, warnings: Vec::new(), places: Vec::new() };
        game.write_nothing_as_zero();
        Ok(game)
    }

    /// The game with its family recognised, as far as the pace allows. Each call with a budget starts with this.
    pub(crate) fn recognised(&self, pace: &Pace) -> Cow<'_, Game> {
        if !self.shape_is_open {
            return Cow::Borrowed(self);
        }
        // What is unrolled takes memory in step with the work.
        let recognise = |limits: Limits| {
            Shape::of(&self.normal, &Meter::new(Limits { steps: limits.memory.saturating_mul(3), ..limits }))
        };
        let shape = pace.within(schedule::READING).checking(false, recognise);
        Cow::Owned(Game { shape, shape_is_open: false, ..self.clone() })
    }

    /// Where heap 0 is a position without a move, a code's "leave nothing" is a move to it. That reads better, and
    /// keeps the game among those whose moves all leave one heap.
    fn write_nothing_as_zero(&mut self) {
        let (heap, normal) = (self.heap().to_owned(), &self.normal);
        let at_zero = || Spans(vec![(heap.as_str(), Span::point(0.into()))]);
        let names = [heap.clone()];
        let domain = normal.domain.as_ref().map(|cond| (&names[..], cond));
        let is_code = |index: usize| matches!(self.tree.rules[index], Rule::Code(_));
        let is_idle =
            |(index, rule): &(usize, Move)| is_code(*index) || at_zero().rule_out(&rule.clauses, &rule.target, domain);
        if !self.has_code() || !normal.domain.iter().all(|cond| at_zero().certain(cond, true)) {
            return;
        }
        // A code has no move from 0, unless its first digit lets a heap vanish untouched.
        let vanishes =
            |rule: &Rule| matches!(rule, Rule::Code(code) if code.digits.first().is_some_and(|d| d & 1 == 1));
        if normal.moves.iter().all(is_idle) && !self.tree.rules.iter().any(vanishes) {
            for (index, rule) in &mut self.normal.moves {
                if is_code(*index) && rule.target.plain_states().is_some_and(|states| states.is_empty()) {
                    rule.target = Target::State(vec![Expr::int(0)]);
                }
            }
        }
    }

    /// Those of its finite code, if it has one.
    pub(crate) fn digits(&self) -> &[u8] {
        if let Shape::Code { digits, .. } = &self.shape { digits } else { &[] }
    }

    pub(crate) fn has_code(&self) -> bool {
        self.tree.rules.iter().any(|rule| matches!(rule, Rule::Code(_)))
    }

    /// Whether every rule is a `take`, so that each move removes stones.
    pub(crate) fn only_takes(&self) -> bool {
        self.tree.rules.iter().all(|rule| matches!(rule, Rule::Take { .. } | Rule::TakeAllBut { .. }))
    }

    /// Whether some rule leaves no heap at all.
    pub(crate) fn leaves_nothing(&self) -> bool {
        self.normal.moves.iter().any(|(_, rule)| rule.target.plain_states().is_some_and(|states| states.is_empty()))
    }

    pub(crate) fn has_signed_entries(&self) -> bool {
        self.tree.list.as_ref().is_some_and(|kind| kind.signed)
    }

    pub(crate) fn width(&self) -> usize {
        self.normal.coordinates.len()
    }

    /// The name of the first coordinate.
    pub(crate) fn heap(&self) -> &str {
        &self.normal.coordinates[0].name
    }

    pub(crate) fn require_params(&self) -> Result<()> {
        let missing = |name: &String| {
            Err(Error::input(format!("the parameter {name} has no value")).with(Remedy::Parameter(name.clone())))
        };
        self.normal.open.first().map_or(Ok(()), missing)
    }

    /// Gives a loop its place in the text. Each `take` and each code lowers the heap, so it is among the other rules.
    pub(crate) fn placed(&self, error: Error) -> Error {
        let may_loop =
            |(rule, _): &(&Rule, _)| !matches!(rule, Rule::Take { .. } | Rule::TakeAllBut { .. } | Rule::Code(_));
        let places = self.tree.rules.iter().zip(&self.places).filter(may_loop).map(|(_, place)| place.clone());
        match places.reduce(|all, own| all.start.min(own.start)..all.end.max(own.end)) {
            Some(place) if error.is_endless() && Place::of(&error).is_none() => error.in_rule(Some(&place)),
            _ => error,
        }
    }

    pub(crate) fn require_heaps(&self) -> Result<()> {
        let refusal = "this is for games on heaps without a score; a list or a score can be solved, proved, judged, played, or made a program";
        if self.tree.is_coupled() { Err(Error::input(refusal)) } else { Ok(()) }
    }

    pub(crate) fn require_values(&self) -> Result<()> {
        let kind = if self.normal.convention == Convention::Misere { "misère" } else { "partizan" };
        let none = || Error::input(format!("a {kind} game has no nim-values; ask for its outcomes"));
        self.normal.has_values().then_some(()).ok_or_else(none)
    }

    /// The same moves in normal play.
    pub(crate) fn in_normal_play(&self) -> Game {
        let mut game = self.clone();
        (game.tree.misere, game.normal.convention) = (false, Convention::Normal);
        game
    }

    /// Whether both players take from one set of amounts, finite or not, that does not depend on the heap.
    pub(crate) fn is_subtraction(&self) -> bool {
        let heap = self.heap();
        let takes = |rule: &Move| {
            let Target::State(state) = &rule.target else { return false };
            let Expr::Binary(Op::Sub, from, amount) = &state[0] else { return false };
            let fixed = |expr: &Expr| !expr.mentions(heap);
            // `for k in 1..n` bounds nothing where k is the amount.
            let idle = |name: &str, item: &Item| {
                **amount == Expr::name(name)
                    && matches!(item, Item::Range(low, Some(high)) if fixed(low) && high == &**from)
            };
            let unbound = |clause: &Clause| match clause {
                Clause::For(name, set) => {
                    set.iter().all(|item| idle(name, item) || item.exprs().into_iter().all(fixed))
                }
                Clause::If(cond) => cond.exprs().into_iter().all(fixed),
            };
            let positive = |clause: &Clause| match clause {
                Clause::If(cond) => *cond == (**amount).clone().is(Relation::Ge, Expr::int(1)),
                Clause::For(name, set) => **amount == Expr::name(name) && set.iter().all(starts_above_zero),
            };
            let lowers = starts_above_zero(&Item::Value((**amount).clone())) || rule.clauses.iter().any(positive);
            **from == Expr::name(heap) && fixed(amount) && lowers && rule.clauses.iter().all(unbound)
        };
        let plain = self.width() == 1 && self.normal.domain.is_none();
        !self.normal.partizan
            && self.normal.coupled.is_none()
            && (matches!(self.shape, Shape::Subtraction(_)) || (plain && self.normal.moves_of(Side::Left).all(takes)))
    }
}

fn starts_above_zero(item: &Item) -> bool {
    match item {
        Item::Value(low) | Item::Range(low, _) => low.constant().is_some_and(|low| *low > 0.into()),
        Item::Digits(..) => false,
        Item::Squares | Item::Primes | Item::Fibonacci | Item::Powers(_) | Item::Divisors(_) => true,
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.tree.fmt(f)
    }
}
