//! Fills in the table of remainders for each case of a family's parameters, from small games of that case.

use crate::argue::tidy::{moduli_of, negated, tidy};
use crate::heaps::cases::fixed_amounts;
use lastmove_base::pace::Pace;
use lastmove_check::models::law::{LawFormula, Piece, REMAINDER};
use lastmove_check::theorems::cases::Ground;
use lastmove_check::theorems::linear::LinearProof;
use lastmove_check::theorems::remainders::{AMOUNT, Cell, RemainderTable};
use lastmove_check::{
    CasesProof, Cond, Convention, Expr, HeapTheorem, Hints, Item, Op, Relation::*,
};
use lastmove_rules::compile::Slots;
use lastmove_rules::heaps::HeapGame;
use std::collections::{BTreeMap, BTreeSet};

/// For one to three parameters, the largest value that each gets.
const LARGEST: [i64; 3] = [24, 12, 7];
/// A case with a longer period than this has no small games.
const MAX_MODULUS: i64 = 400;

/// Values for the parameters, and then a remainder and an amount.
type Point = Vec<i64>;

/// The search for the table of one case.
struct TableSearch {
    slots: Slots,
    modulus: Expr,
    /// In the remainder.
    losing: Cond,
    /// Each small game of the case, with each remainder.
    points: Vec<Point>,
}

/// The theorem with a table for each of its cases that is proved by a formula, if those are found.
pub fn with_tables(game: &HeapGame, theorem: &HeapTheorem, pace: &Pace) -> Option<HeapTheorem> {
    let mut certificate = theorem.certificate().clone();
    let Hints::Cases(CasesProof { cases, .. }) = &mut certificate.proof else {
        return None;
    };
    let names = theorem.game().names();
    let slots = Slots(
        names[1..]
            .iter()
            .chain(&[REMAINDER, AMOUNT])
            .map(|name| name.to_string())
            .collect(),
    );
    let mut open = small_games(theorem)?;
    for case in cases {
        let applies = case.when.as_ref().map(|when| slots.test::<i64>(when));
        let games;
        (games, open) = open.into_iter().partition(|values| {
            applies
                .as_ref()
                .is_none_or(|test| test.holds(values) == Ok(true))
        });
        if let Ground::Linear(proof) = &mut case.by
            && !has_no_move(proof, theorem.game().convention)
        {
            proof.table = Some(
                TableSearch::new(proof, names[0], slots.clone(), &games)?.table(
                    proof,
                    names[0],
                    &fixed_amounts(game),
                )?,
            );
        }
    }
    pace.checking(false, |limits| HeapTheorem::check(certificate, limits))
        .ok()
}

/// Whether the formula gives each heap the outcome of one without a move. Then none has a move, since the least heap with one
/// would have the other outcome.
pub fn has_no_move(proof: &LinearProof, convention: Convention) -> bool {
    let LawFormula::Losing(losing) = &proof.doctrine else {
        return false;
    };
    let stuck = if convention == Convention::Misere {
        Lt
    } else {
        Ge
    };
    matches!(&losing[..], [Cond::Compare(Expr::Name(_), links)] if *links == [(stuck, Expr::int(0))])
}

/// The small values of the parameters that the rules admit.
fn small_games(theorem: &HeapTheorem) -> Option<Vec<Point>> {
    let game = theorem.game();
    let count = game.coordinates.len() - 1;
    let largest = *LARGEST.get(count.checked_sub(1)?)?;
    let mut games = vec![Vec::new()];
    for _ in 0..count {
        games = games
            .iter()
            .flat_map(|values| (0..=largest).map(move |value| [&values[..], &[value]].concat()))
            .collect();
    }
    let domain = game.domain.as_ref().map(|domain| {
        Slots(game.names().into_iter().map(String::from).collect()).test::<i64>(domain)
    });
    games.retain(|values| {
        domain
            .as_ref()
            .is_none_or(|test| test.holds(&[&[MAX_MODULUS], &values[..]].concat()) == Ok(true))
    });
    Some(games)
}

fn remainder() -> Expr {
    Expr::name(REMAINDER)
}

/// The formula with the remainder in the place of the heap's remainder, and of the heap.
fn in_remainder(expr: &Expr, heap: &str, modulus: &Expr) -> Expr {
    let of_heap = Expr::name(heap).op(Op::Mod, modulus.clone());
    expr.replace(&|part| (*part == of_heap || *part == Expr::name(heap)).then(remainder))
}

impl TableSearch {
    fn new(proof: &LinearProof, heap: &str, slots: Slots, games: &[Point]) -> Option<TableSearch> {
        let LawFormula::Losing(losing) = &proof.doctrine else {
            return None;
        };
        let modulus = match &proof.period {
            Some(period) => period.length.clone(),
            None => Expr::int(moduli_of(&losing[0].exprs()).into_iter().max()?),
        };
        let losing = losing[0].replace(&|expr| Some(in_remainder(expr, heap, &modulus)));
        let mut points = Vec::new();
        for values in games {
            let length = slots.term::<i64>(&modulus).value(values).ok()?;
            points.extend(
                (0..length)
                    .filter(|_| length <= MAX_MODULUS)
                    .map(|remainder| [&values[..], &[remainder]].concat()),
            );
        }
        Some(TableSearch {
            slots,
            modulus,
            losing,
            points,
        })
    }

    fn value(&self, expr: &Expr, point: &Point) -> Option<i64> {
        self.slots.term::<i64>(expr).value(point).ok()
    }

    /// The value of the expression, if it has the same one at all these points.
    fn only_value(&self, expr: &Expr, points: &[Point]) -> Option<i64> {
        let values = BTreeSet::from_iter(points.iter().filter_map(|point| self.value(expr, point)));
        values.first().copied().filter(|_| values.len() == 1)
    }

    fn holds(&self, cond: &Cond, point: &Point) -> bool {
        self.slots.test::<i64>(cond).holds(point) == Ok(true)
    }

    fn table(&self, proof: &LinearProof, heap: &str, amounts: &[Item]) -> Option<RemainderTable> {
        let [strategy] = &proof.strategy[..] else {
            return None;
        };
        let mut cells = Vec::new();
        for amounts in amounts {
            cells.extend(self.cells(amounts)?);
        }
        let least = amounts
            .iter()
            .filter_map(|item| item.exprs().first().copied().cloned());
        let least = Vec::from_iter(least);
        let is_least = |amount: &&Expr| {
            self.points.iter().all(|point| {
                least
                    .iter()
                    .all(|other| self.value(amount, point) <= self.value(other, point))
            })
        };
        let stuck_below = least.iter().find(is_least).cloned().or_else(|| {
            least
                .iter()
                .cloned()
                .reduce(|all, next| all.op(Op::Min, next))
        })?;
        Some(RemainderTable {
            modulus: self.modulus.clone(),
            stuck_below,
            cells,
            winning: self.winning(strategy, heap)?,
        })
    }

    /// The remainder after taking the amount, if the move goes round so often.
    fn after(&self, amount: &Expr, rounds: i64) -> Expr {
        tidy(
            &remainder()
                .op(Op::Sub, amount.clone())
                .op(Op::Add, Expr::int(rounds).op(Op::Mul, self.modulus.clone())),
        )
    }

    /// The points, by how often taking the amount goes round the remainders from them.
    fn by_rounds(&self, points: Vec<Point>, amount: &Expr) -> Option<BTreeMap<i64, Vec<Point>>> {
        let mut groups: BTreeMap<i64, Vec<Point>> = BTreeMap::new();
        for point in points {
            let rounds = -(self.value(&remainder(), &point)? - self.value(amount, &point)?)
                .div_euclid(self.value(&self.modulus, &point)?);
            groups.entry(rounds).or_default().push(point);
        }
        Some(groups)
    }

    /// The cells for one item of the amounts: one for each number of rounds or, with a constant modulus, perhaps one in all.
    fn cells(&self, amounts: &Item) -> Option<Vec<Cell>> {
        let (amount, low, high) = match amounts {
            Item::Value(only) => (only.clone(), only, only),
            Item::Range(low, Some(high)) => (Expr::name(AMOUNT), low, high),
            _ => return None,
        };
        let mut points = Vec::new();
        for point in self
            .points
            .iter()
            .filter(|point| self.holds(&self.losing, point))
        {
            points.extend(
                (self.value(low, point)?..=self.value(high, point)?)
                    .map(|taken| [&point[..], &[taken]].concat()),
            );
        }
        if self.modulus.constant().is_some() {
            let mut to = tidy(&remainder().op(Op::Sub, amount)).op(Op::Mod, self.modulus.clone());
            if let Some(only) = self.only_value(&to, &points) {
                to = Expr::int(only);
            }
            let from = self.only_value(&remainder(), &points);
            return Some(vec![Cell {
                amounts: amounts.clone(),
                from: from.map(|only| remainder().is(Eq, Expr::int(only))),
                lands: self.lands(&to, &points)?,
                to,
            }]);
        }
        let groups = self.by_rounds(points, &amount)?;
        let mut cells = Vec::new();
        for (&rounds, points) in &groups {
            let mut to = self.after(&amount, rounds);
            let mut from = Vec::new();
            if let Some(only) = self.only_value(&remainder(), points) {
                from.push(remainder().is(Eq, Expr::int(only)));
                to = tidy(&to.substitute(&[REMAINDER], &[Expr::int(only)]));
            }
            let least = |rounds: i64| {
                tidy(
                    &amount
                        .clone()
                        .op(Op::Sub, Expr::int(rounds).op(Op::Mul, self.modulus.clone())),
                )
            };
            let mut others = groups
                .iter()
                .filter(|(other, _)| **other != rounds)
                .flat_map(|(_, points)| points);
            if from.is_empty() || others.any(|point| self.holds(&from[0], point)) {
                from.extend(
                    groups
                        .contains_key(&(rounds + 1))
                        .then(|| remainder().is(Ge, least(rounds))),
                );
                from.extend(
                    groups
                        .contains_key(&(rounds - 1))
                        .then(|| remainder().is(Lt, least(rounds - 1))),
                );
            }
            cells.push(Cell {
                amounts: amounts.clone(),
                from: Cond::all(from),
                lands: self.lands(&to, points)?,
                to,
            });
        }
        Some(cells)
    }

    /// The plainest condition that the remainder `to` meets at all these points, and that no losing remainder does.
    fn lands(&self, to: &Expr, points: &[Point]) -> Option<Cond> {
        let mut conds = Vec::new();
        let moduli = moduli_of(&self.losing.exprs());
        for &modulus in &moduli {
            conds.extend((0..modulus).map(|rest| {
                remainder()
                    .op(Op::Mod, Expr::int(modulus))
                    .is(Eq, Expr::int(rest))
            }));
        }
        let links = self.losing.atoms().into_iter().flat_map(|atom| match atom {
            Cond::Compare(_, links) => Vec::from_iter(
                atom.exprs()
                    .into_iter()
                    .zip(links)
                    .map(|(left, (relation, right))| left.clone().is(*relation, right.clone())),
            ),
            _ => vec![atom.clone()],
        });
        conds.extend(links.flat_map(|link| [negated(&link), link]));
        conds.push(negated(&self.losing));
        conds.into_iter().find(|cond| {
            let at_target = cond.substitute(&[REMAINDER], std::slice::from_ref(to));
            points.iter().all(|point| self.holds(&at_target, point))
                && !self
                    .points
                    .iter()
                    .any(|point| self.holds(cond, point) && self.holds(&self.losing, point))
        })
    }

    /// For each piece of the strategy, the remainders to which it leads.
    fn winning(&self, strategy: &[Piece], heap: &str) -> Option<Vec<Vec<Expr>>> {
        let mut open = Vec::from_iter(
            self.points
                .iter()
                .filter(|point| !self.holds(&self.losing, point))
                .cloned(),
        );
        let mut all = Vec::new();
        for Piece { when, is } in strategy {
            let when = when
                .as_ref()
                .map(|when| when.replace(&|expr| Some(in_remainder(expr, heap, &self.modulus))));
            let points: Vec<Point>;
            (points, open) = open
                .into_iter()
                .partition(|point| when.as_ref().is_none_or(|when| self.holds(when, point)));
            let amount = in_remainder(is, heap, &self.modulus);
            let mut remainders = Vec::new();
            for (rounds, points) in self.by_rounds(points, &amount)? {
                let to = self.after(&amount, rounds);
                let to = self.only_value(&to, &points).map_or(to, Expr::int);
                if !remainders.contains(&to) {
                    remainders.push(to);
                }
            }
            all.push(remainders);
        }
        Some(all)
    }
}
