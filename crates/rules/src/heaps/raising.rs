//! Shows that no move raises a coordinate, so that a table can be filled from the bottom up.
//!
//! Most rules show it by their form: `n - k` for a k from 1 up, `n / 2`, a divisor of n. Automata decide the linear rest.

use crate::cutoff::Spans;
use crate::span::Span;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{
    Bound, Clause, Cond, Digits, Expr, Formula, Function, GameFormulas, HeapRules, Heaps,
    HeapsLeft, Int, Item, Move, Op, Relation, Scope, Space, Target,
};

/// Whether no move raises a coordinate, for any values of the open parameters from 0 up. `false` only says "not shown".
pub fn never_raises(game: &HeapRules, pace: &Pace) -> bool {
    let mut doubtful = game.clone();
    doubtful
        .moves
        .retain(|(_, rule)| !plainly_never_raises(game, rule));
    doubtful.moves.is_empty() || shown_by_automata(doubtful, pace)
}

/// Whether the form of the rule shows that it raises no coordinate.
fn plainly_never_raises(game: &HeapRules, rule: &Move) -> bool {
    let names = game.names();
    let from_zero = |name| (name, Span::between(Int::ZERO, None));
    let parameters = game.open.iter().map(String::as_str);
    let mut spans = Spans(
        names
            .iter()
            .copied()
            .chain(parameters)
            .map(from_zero)
            .collect(),
    );
    if spans.rule_out(&rule.clauses, &rule.target, None) {
        return true;
    }
    let facts = Facts {
        spans,
        clauses: &rule.clauses,
    };
    let is_no_larger = |state: &[Expr]| {
        state
            .iter()
            .zip(&names)
            .all(|(expr, name)| facts.is_at_most(expr, name))
    };
    match &rule.target {
        Target::State(state) => is_no_larger(state),
        Target::Heaps { heaps, .. } => heaps.iter().all(|heap| match heap {
            Heaps::State(state) => is_no_larger(state),
            Heaps::Run(_, high) => facts.is_at_most(high, names[0]),
        }),
    }
}

/// What is known where a rule's clauses hold.
struct Facts<'a> {
    spans: Spans<'a>,
    clauses: &'a [Clause],
}

impl Facts<'_> {
    /// Whether a condition puts some expression that passes `is_low` at or below `high`.
    fn orders(&self, is_low: &dyn Fn(&Expr) -> bool, high: &Expr) -> bool {
        for clause in self.clauses {
            let Clause::If(cond) = clause else {
                continue;
            };
            for conjunct in cond.conjuncts() {
                let Cond::Compare(_, links) = conjunct else {
                    continue;
                };
                for (left, (relation, right)) in conjunct.exprs().into_iter().zip(links) {
                    let (lesser, greater) = match relation {
                        Relation::Le | Relation::Lt => (left, right),
                        Relation::Ge | Relation::Gt => (right, left),
                        Relation::Eq | Relation::Ne => continue,
                    };
                    if is_low(lesser) && greater == high {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Whether the expression is shown to be at least 0.
    fn is_natural(&self, expr: &Expr) -> bool {
        let plainly = |expr: &Expr| self.spans.of(expr).is_at_least(0);
        plainly(expr) || self.orders(&plainly, expr)
    }

    /// Whether the expression is at most the coordinate, wherever it has a value. The coordinate is at least 0.
    fn is_at_most(&self, expr: &Expr, coordinate: &str) -> bool {
        let within = |part: &Expr| self.is_at_most(part, coordinate);
        if self.spans.of(expr).is_at_most(0)
            || self.orders(&|low| low == expr, &Expr::name(coordinate))
        {
            return true;
        }
        match expr {
            Expr::Name(name) => name == coordinate || self.members_are_at_most(name, coordinate),
            Expr::Binary(Op::Sub, a, b) => within(a) && self.is_natural(b),
            Expr::Binary(Op::Div, a, _) => within(a),
            Expr::Binary(Op::Mod, a, b) => within(b) || (within(a) && self.is_natural(a)),
            Expr::Binary(Op::Min, a, b) => within(a) || within(b),
            Expr::Binary(Op::Max, a, b) => within(a) && within(b),
            Expr::Call(
                Function::Abs
                | Function::Golden
                | Function::Shift
                | Function::Uneven
                | Function::UnevenIn,
                _,
            ) => false,
            Expr::Call(Function::Pick, arguments) => arguments[1..].iter().all(within),
            Expr::Call(_, arguments) => within(&arguments[0]),
            Expr::Int(_) | Expr::Neg(_) | Expr::Binary(..) | Expr::Fold(..) | Expr::Entry(..) => {
                false
            }
        }
    }

    /// Whether `name` is bound by a loop all of whose members are at most the coordinate.
    fn members_are_at_most(&self, name: &str, coordinate: &str) -> bool {
        let is_bounded = |item: &Item| match item {
            Item::Value(high)
            | Item::Range(_, Some(high))
            | Item::Divisors(high)
            | Item::Digits(high, _) => self.is_at_most(high, coordinate),
            Item::Range(_, None)
            | Item::Squares
            | Item::Primes
            | Item::Fibonacci
            | Item::Powers(_) => false,
        };
        self.clauses
            .iter()
            .any(|clause| matches!(clause, Clause::For(bound, set) if bound == name && set.iter().all(is_bounded)))
    }
}

/// Whether automata show that no position has a move that raises a coordinate.
///
/// Theorems take open parameters from 1 up only, so games that have such are left out.
fn shown_by_automata(game: HeapRules, pace: &Pace) -> bool {
    let here = game.here();
    let none_rises = |space: &Space| {
        let board = GameFormulas::new(&game, space.meter)?;
        let rises = |heaps: &HeapsLeft| {
            let coordinates = heaps.iter().flat_map(|heap| heap.iter().zip(&here));
            let larger = coordinates
                .map(|(after, before)| after.clone().is(Relation::Gt, before.clone()).into());
            board
                .are_positions(heaps)
                .and(Formula::Any(larger.collect()))
        };
        let some_rises = Formula::Any(
            game.sides()
                .iter()
                .map(|&side| board.can_move(side, &rises))
                .collect(),
        );
        let starts = some_rises.and(board.position.of(&here));
        Ok(space
            .formula(&Scope::of(&game.names()), &starts, Bound::Upper)?
            .is_empty())
    };
    game.open.is_empty()
        && pace
            .within(schedule::ENDING)
            .in_space(Digits::Base(2), none_rises)
            == Ok(true)
}
