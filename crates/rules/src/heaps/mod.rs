//! Games on heaps: a part is a few coordinates, and a move replaces it by any number of such parts.

// The moves, from the rules to compiled plans to a walk through those.
pub mod batch;
mod cases;
pub mod columns;
pub mod moves;
pub mod oriented;
pub mod plan;

// What can be said of the rules without playing.
pub mod direction;
pub mod ending;
mod open;
pub mod raising;
pub mod words;

mod ruleset;

use crate::cutoff::Spans;
use crate::game::Game;
use crate::kinds::AnyGame;
use crate::span::Span;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{
    Clause, Convention, Expr, HeapRules, Item, Limits, Meter, Move, Op, Relation, Rule, Shape,
    Side, Target, Tree,
};
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

/// The checker's steps that go into recognising a game's family as it is read: about a tenth of a second.
const GLANCE: u64 = 40_000_000;

#[derive(Clone, Debug)]
pub struct HeapGame {
    game: Game,
    pub normal: HeapRules,
    /// The family that it belongs to.
    pub shape: Shape,
    /// The rules were too long to be recognised without a budget; see [`HeapGame::recognised`].
    shape_is_open: bool,
    /// See [`HeapGame::in_normal_play`].
    twin: OnceLock<Box<HeapGame>>,
}

impl Deref for HeapGame {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl DerefMut for HeapGame {
    fn deref_mut(&mut self) -> &mut Game {
        self.twin.take();
        &mut self.game
    }
}

impl HeapGame {
    pub(crate) fn new(game: Game, normal: HeapRules) -> HeapGame {
        let meter = Meter::new(Limits {
            steps: GLANCE,
            ..Limits::default()
        });
        let shape = Shape::of(&normal, &meter);
        let mut game = HeapGame {
            shape_is_open: meter.spend(0).is_err(),
            ..HeapGame::of_shape(game, normal, shape)
        };
        game.write_nothing_as_zero();
        game
    }

    fn of_shape(game: Game, normal: HeapRules, shape: Shape) -> HeapGame {
        HeapGame {
            game,
            normal,
            shape,
            shape_is_open: false,
            twin: OnceLock::new(),
        }
    }

    pub fn from_tree(tree: Tree) -> Result<HeapGame> {
        let AnyGame::Heaps(game) = AnyGame::from_tree(tree)? else {
            return Err(Error::input("this is for games on heaps"));
        };
        Ok(game)
    }

    /// The same game with this player to move first.
    pub fn with_first(mut self, first: Side) -> HeapGame {
        self.first = first;
        self
    }

    /// The game with its family recognised, if that was too much work when it was read.
    pub(crate) fn recognised(&self, pace: &Pace) -> Option<HeapGame> {
        if !self.shape_is_open {
            return None;
        }
        // What is unrolled takes memory in step with the work.
        let recognise = |limits: Limits| {
            Shape::of(
                &self.normal,
                &Meter::new(Limits {
                    steps: limits.memory.saturating_mul(3),
                    ..limits
                }),
            )
        };
        let shape = pace.within(schedule::READING).checking(false, recognise);
        Some(HeapGame::of_shape(
            self.game.clone(),
            self.normal.clone(),
            shape,
        ))
    }

    /// Where heap 0 is a position without a move, a code's "leave nothing" is a move to it. That reads better, and
    /// keeps the game among those whose moves all leave one heap.
    fn write_nothing_as_zero(&mut self) {
        let (heap, normal) = (self.heap().to_owned(), &self.normal);
        let at_zero = || Spans(vec![(heap.as_str(), Span::point(0.into()))]);
        let names = [heap.clone()];
        let domain = normal.domain.as_ref().map(|cond| (&names[..], cond));
        let is_code = |index: usize| matches!(self.game.tree.rules[index], Rule::Code(_));
        let is_idle = |(index, rule): &(usize, Move)| {
            is_code(*index) || at_zero().rule_out(&rule.clauses, &rule.target, domain)
        };
        if !self.has_code()
            || !normal
                .domain
                .iter()
                .all(|cond| at_zero().certain(cond, true))
        {
            return;
        }
        // A code has no move from 0, unless its first digit lets a heap vanish untouched.
        let vanishes = |rule: &Rule| matches!(rule, Rule::Code(code) if code.digits.first().is_some_and(|d| d & 1 == 1));
        if normal.moves.iter().all(is_idle) && !self.tree.rules.iter().any(vanishes) {
            for (index, rule) in &mut self.normal.moves {
                if is_code(*index)
                    && rule
                        .target
                        .plain_states()
                        .is_some_and(|states| states.is_empty())
                {
                    rule.target = Target::State(vec![Expr::int(0)]);
                }
            }
        }
    }

    /// Those of its finite code, if it has one.
    pub fn digits(&self) -> &[u8] {
        if let Shape::Code { digits, .. } = &self.shape {
            digits
        } else {
            &[]
        }
    }

    /// Whether some rule leaves no heap at all.
    pub fn leaves_nothing(&self) -> bool {
        self.normal.moves.iter().any(|(_, rule)| {
            rule.target
                .plain_states()
                .is_some_and(|states| states.is_empty())
        })
    }

    /// The same moves in normal play.
    pub fn in_normal_play(&self) -> &HeapGame {
        if !self.is_misere() {
            return self;
        }
        self.twin.get_or_init(|| {
            let mut game = self.game.clone();
            let mut normal = self.normal.clone();
            game.tree.misere = false;
            game.setup.convention = Convention::Normal;
            normal.setup.convention = Convention::Normal;
            Box::new(HeapGame::of_shape(game, normal, self.shape.clone()))
        })
    }

    /// Whether both players take from one set of amounts, finite or not, that does not depend on the heap.
    pub fn is_subtraction(&self) -> bool {
        let heap = self.heap();
        let takes = |rule: &Move| {
            let Target::State(state) = &rule.target else {
                return false;
            };
            let Expr::Binary(Op::Sub, from, amount) = &state[0] else {
                return false;
            };
            let fixed = |expr: &Expr| !expr.mentions(heap);
            // `for k in 1..n` bounds nothing where k is the amount.
            let idle = |name: &str, item: &Item| {
                **amount == Expr::name(name)
                    && matches!(item, Item::Range(low, Some(high)) if fixed(low) && high == &**from)
            };
            let unbound = |clause: &Clause| match clause {
                Clause::For(name, set) => set
                    .iter()
                    .all(|item| idle(name, item) || item.exprs().into_iter().all(fixed)),
                Clause::If(cond) => cond.exprs().into_iter().all(fixed),
            };
            let positive = |clause: &Clause| match clause {
                Clause::If(cond) => *cond == (**amount).clone().is(Relation::Ge, Expr::int(1)),
                Clause::For(name, set) => {
                    **amount == Expr::name(name) && set.iter().all(starts_above_zero)
                }
            };
            let lowers = starts_above_zero(&Item::Value((**amount).clone()))
                || rule.clauses.iter().any(positive);
            **from == Expr::name(heap)
                && fixed(amount)
                && lowers
                && rule.clauses.iter().all(unbound)
        };
        let plain = self.width() == 1 && self.normal.domain.is_none();
        !self.normal.partizan
            && (matches!(self.shape, Shape::Subtraction(_))
                || (plain && self.normal.moves_of(Side::Left).all(takes)))
    }
}

fn starts_above_zero(item: &Item) -> bool {
    match item {
        Item::Value(low) | Item::Range(low, _) => low.constant().is_some_and(|low| *low > 0.into()),
        Item::Digits(..) => false,
        Item::Squares | Item::Primes | Item::Fibonacci | Item::Powers(_) | Item::Divisors(_) => {
            true
        }
    }
}
