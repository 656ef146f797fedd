//! Compiles each move into nested loops.
//!
//! Where the innermost loop runs over a range and everything after it is linear in its name, the loop becomes a
//! *sweep*: its bounds are solved for, and its options are handed over as one arithmetic progression. Another loop over
//! a range gets *columns*, which evaluate the rest of the move for many members at once.

use super::columns::{Columns, Vertex};
use crate::compile::{Slots, Test};
use crate::number::Number;
use crate::sets::Source;
use crate::term::Term;
use lastmove_check::value::holds;
use lastmove_check::{Clause, Cond, Expr, HeapRules, Heaps, Item, Move, Op, Relation, Target};
use std::cell::RefCell;

pub struct Plan<N> {
    /// The index of the rule as the user wrote it.
    pub index: usize,
    pub rule: Move,
    /// The coordinates come first.
    pub slots: Slots,
    /// One for each clause, up to the sweep if there is one.
    pub steps: Vec<Step<N>>,
    pub sweep: Option<Sweep<N>>,
    pub columns: Option<LoopColumns<N>>,
    /// The coordinates of all the plain heaps.
    pub coordinates: Vec<Term<N>>,
    pub runs: Vec<(Term<N>, Term<N>)>,
    pub copies: Option<Term<N>>,
}

pub enum Step<N> {
    If(Test<N>),
    For {
        slot: usize,
        set: Vec<Source<N>>,
        /// The next clause lets only the divisors of this through, so factoring may replace the loop.
        dividing: Option<Term<N>>,
    },
}

pub struct Sweep<N> {
    pub slot: usize,
    pub ranges: Vec<(Term<N>, Option<Term<N>>)>,
    pub guards: Vec<Guard<N>>,
    /// What each of the plan's coordinates gains in one step.
    pub slopes: Vec<Term<N>>,
    /// The guards that keep the targets inside `where`.
    pub domain: Vec<Guard<N>>,
}

pub struct LoopColumns<N> {
    /// Which of the steps is the loop.
    pub depth: usize,
    pub columns: RefCell<Columns>,
    pub allowed: Vertex,
    pub coordinates: Vec<Vertex>,
    /// Each coordinate that is linear in the loop's name, by its index, with its slope.
    pub slopes: Vec<(usize, Term<N>)>,
}

impl<N: Number> LoopColumns<N> {
    fn new(
        game: &HeapRules,
        slots: &Slots,
        clauses: &[Clause],
        depth: usize,
        exprs: &[&Expr],
    ) -> Option<LoopColumns<N>> {
        let Clause::For(name, set) = &clauses[depth] else {
            return None;
        };
        set.iter()
            .find(|item| N::COST == 1 && matches!(item, Item::Range(..)))?;
        let own = clauses[depth + 1..].iter().filter_map(|clause| {
            if let Clause::If(cond) = clause {
                Some(cond.clone())
            } else {
                None
            }
        });
        let states = exprs
            .chunks(game.coordinates.len())
            .map(|state| Vec::from_iter(state.iter().copied().cloned()));
        let domain = states
            .filter_map(|state| Some(game.domain.as_ref()?.substitute(&game.names(), &state)));
        let signs = exprs
            .iter()
            .map(|&expr| expr.clone().is(Relation::Ge, Expr::int(0)));
        let conds: Vec<Cond> = own.chain(domain).chain(signs).collect();
        (conds.iter().map(Cond::cost).fold(0, u64::saturating_add) < 2000).then_some(())?;
        let mut columns = Columns::new(slots.clone(), slots.index(name));
        let (allowed, coordinates) = (
            columns.all(&conds),
            exprs.iter().map(|expr| columns.expr(expr)).collect(),
        );
        let slopes = exprs
            .iter()
            .enumerate()
            .filter_map(|(at, expr)| Some((at, slots.term(&slope(expr, name)?))));
        columns.is_vectorised().then(|| LoopColumns {
            depth,
            columns: columns.into(),
            allowed,
            coordinates,
            slopes: slopes.collect(),
        })
    }
}

pub enum Guard<N> {
    /// Does not depend on the sweep's name.
    Once(Test<N>),
    /// A term and its slope.
    NotNegative(Term<N>, Term<N>),
    NotZero(Term<N>, Term<N>),
    /// The name is not in this range.
    Outside(Term<N>, Term<N>),
}

impl<N: Number> Plan<N> {
    pub fn new(game: &HeapRules, index: usize, rule: &Move) -> Plan<N> {
        let mut rule = rule.clone();
        let positive = |clause: &Clause| match clause {
            Clause::For(name, set) if set.iter().all(super::starts_above_zero) => {
                Some(Expr::name(name).is(Relation::Ge, Expr::int(1)))
            }
            _ => None,
        };
        let implied: Vec<Cond> = rule.clauses.iter().filter_map(positive).collect();
        rule.clauses.retain(|clause| !matches!(clause, Clause::If(cond) if implied.contains(cond) || holds(cond, &|_| None) == Ok(true)));
        let mut slots = Slots(game.names().into_iter().map(String::from).collect());
        slots.0.extend(rule.clauses.iter().filter_map(|clause| {
            if let Clause::For(name, _) = clause {
                Some(name.clone())
            } else {
                None
            }
        }));
        let (mut states, mut runs, mut copies) = (Vec::new(), Vec::new(), None);
        match &rule.target {
            Target::State(state) => states.push(state),
            Target::Heaps {
                heaps,
                copies: count,
            } => {
                for heap in heaps {
                    match heap {
                        Heaps::State(state) => states.push(state),
                        Heaps::Run(low, high) => runs.push((slots.term(low), slots.term(high))),
                    }
                }
                copies = count.as_ref().map(|count| slots.term(count));
            }
        }
        let exprs: Vec<&Expr> = states.iter().copied().flatten().collect();
        let last_loop = rule
            .clauses
            .iter()
            .rposition(|clause| matches!(clause, Clause::For(..)));
        let plain = runs.is_empty() && copies.is_none();
        let sweep = last_loop
            .filter(|_| plain)
            .and_then(|at| Some((at, sweep(game, &slots, &rule.clauses[at..], &exprs)?)));
        let step = |at: usize| match &rule.clauses[at] {
            Clause::If(cond) => Step::If(slots.test(cond)),
            Clause::For(name, set) => Step::For {
                slot: slots.index(name),
                set: set.iter().map(|item| slots.source(item)).collect(),
                dividing: dividend(name, set, rule.clauses.get(at + 1))
                    .map(|whole| slots.term(whole)),
            },
        };
        Plan {
            index,
            rule: rule.clone(),
            steps: (0..sweep.as_ref().map_or(rule.clauses.len(), |(at, _)| *at))
                .map(step)
                .collect(),
            columns: last_loop
                .filter(|_| plain && sweep.is_none())
                .and_then(|at| LoopColumns::new(game, &slots, &rule.clauses, at, &exprs)),
            sweep: sweep.map(|(_, sweep)| sweep),
            coordinates: exprs.iter().map(|expr| slots.term(expr)).collect(),
            runs,
            copies,
            slots,
        }
    }
}

/// The `whole` of `for name in set if whole % name == 0`, where the set is open-ended or depends on the position.
fn dividend<'a>(name: &str, set: &[Item], next: Option<&'a Clause>) -> Option<&'a Expr> {
    let Clause::If(cond) = next? else { return None };
    let first = if let Cond::And(parts) = cond {
        &parts[0]
    } else {
        cond
    };
    let Cond::Compare(Expr::Binary(Op::Mod, whole, part), rest) = first else {
        return None;
    };
    let long = |item: &Item| match item {
        Item::Range(low, high) => {
            super::starts_above_zero(item)
                && low.constant().is_some()
                && high.as_ref().and_then(Expr::constant).is_none()
        }
        other => matches!(other, Item::Primes | Item::Squares),
    };
    let fits = **part == Expr::name(name)
        && !whole.mentions(name)
        && rest[0] == (Relation::Eq, Expr::int(0));
    (fits && set.iter().all(long)).then_some(whole)
}

/// What an expression gains when `name` gains 1, if that is always the same.
pub fn slope(expr: &Expr, name: &str) -> Option<Expr> {
    Some(match expr {
        _ if !expr.mentions(name) => Expr::int(0),
        Expr::Name(_) => Expr::int(1),
        Expr::Neg(a) => Expr::Neg(Box::new(slope(a, name)?)),
        Expr::Binary(op @ (Op::Add | Op::Sub), a, b) => slope(a, name)?.op(*op, slope(b, name)?),
        Expr::Binary(Op::Mul, a, b) if !a.mentions(name) => {
            (**a).clone().op(Op::Mul, slope(b, name)?)
        }
        Expr::Binary(Op::Mul, a, b) if !b.mentions(name) => {
            slope(a, name)?.op(Op::Mul, (**b).clone())
        }
        _ => return None,
    })
}

fn sweep<N: Number>(
    game: &HeapRules,
    slots: &Slots,
    clauses: &[Clause],
    coordinates: &[&Expr],
) -> Option<Sweep<N>> {
    let Clause::For(name, set) = &clauses[0] else {
        return None;
    };
    let range = |item: &Item| match item {
        Item::Range(low, high) => {
            Some((slots.term(low), high.as_ref().map(|high| slots.term(high))))
        }
        Item::Value(value) => Some((slots.term(value), Some(slots.term(value)))),
        _ => None,
    };
    set.iter().find(|item| matches!(item, Item::Range(..)))?;
    let (mut guards, mut domain) = (Vec::new(), Vec::new());
    for clause in &clauses[1..] {
        let Clause::If(cond) = clause else {
            return None;
        };
        add_guards(cond, name, slots, &Expr::clone, &mut guards)?;
    }
    for (cond, state) in game.domain.iter().flat_map(|cond| {
        coordinates
            .chunks(game.coordinates.len())
            .map(move |state| (cond, state))
    }) {
        let names: Vec<&str> = game
            .coordinates
            .iter()
            .map(|coordinate| coordinate.name.as_str())
            .collect();
        // Only comparisons are put in terms of the target, so anything else in `where` rules the sweep out.
        let compares = |cond: &Cond| matches!(cond, Cond::Compare(..));
        (compares(cond) || matches!(cond, Cond::And(parts) if parts.iter().all(compares)))
            .then_some(())?;
        add_guards(
            cond,
            name,
            slots,
            &|expr| expr.substitute(&names, &Vec::from_iter(state.iter().copied().cloned())),
            &mut domain,
        )?;
    }
    Some(Sweep {
        slot: slots.index(name),
        ranges: set.iter().map(range).collect::<Option<_>>()?,
        slopes: coordinates
            .iter()
            .map(|expr| Some(slots.term(&slope(expr, name)?)))
            .collect::<Option<_>>()?,
        guards,
        domain,
    })
}

/// `rewrite` is applied to both sides of each comparison.
fn add_guards<N: Number>(
    cond: &Cond,
    name: &str,
    slots: &Slots,
    rewrite: &dyn Fn(&Expr) -> Expr,
    guards: &mut Vec<Guard<N>>,
) -> Option<()> {
    let fixed = |exprs: Vec<&Expr>| exprs.iter().all(|expr| !expr.mentions(name));
    match cond {
        Cond::And(parts) => parts
            .iter()
            .try_for_each(|part| add_guards(part, name, slots, rewrite, guards))?,
        Cond::Compare(_, rest) => {
            for (left, (relation, right)) in cond.exprs().into_iter().zip(rest) {
                let (left, right) = (rewrite(left), rewrite(right));
                let gap = |high: &Expr, low: &Expr, least: i32| {
                    let gap = high
                        .clone()
                        .op(Op::Sub, low.clone())
                        .op(Op::Sub, Expr::int(least));
                    Some((slots.term(&gap), slots.term(&slope(&gap, name)?)))
                };
                let at_least = |high, low, least| {
                    gap(high, low, least).map(|(gap, slope)| Guard::NotNegative(gap, slope))
                };
                match relation {
                    Relation::Ne => guards.push(
                        gap(&left, &right, 0).map(|(gap, slope)| Guard::NotZero(gap, slope))?,
                    ),
                    Relation::Eq => {
                        guards.extend([at_least(&left, &right, 0)?, at_least(&right, &left, 0)?])
                    }
                    Relation::Ge | Relation::Gt => {
                        guards.push(at_least(&left, &right, (*relation == Relation::Gt).into())?)
                    }
                    Relation::Le | Relation::Lt => {
                        guards.push(at_least(&right, &left, (*relation == Relation::Lt).into())?)
                    }
                }
            }
        }
        _ if fixed(cond.exprs()) => guards.push(Guard::Once(slots.test(cond))),
        Cond::Not(inner) => {
            let Cond::In(member, set) = &**inner else {
                return None;
            };
            for item in set {
                let (Item::Value(low @ high) | Item::Range(low, Some(high))) = item else {
                    return None;
                };
                (*member == Expr::name(name) && fixed(item.exprs())).then_some(())?;
                guards.push(Guard::Outside(slots.term(low), slots.term(high)));
            }
        }
        _ => return None,
    }
    Some(())
}
