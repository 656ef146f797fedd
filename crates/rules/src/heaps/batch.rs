//! The moves of many consecutive positions at once, for moves that leave one heap and have no loop but a short, fixed one.

use super::columns::{BATCH, Columns, Vertex};
use crate::compile::Slots;
use lastmove_check::{Clause, Cond, Expr, HeapRules, Item, Move, Side};
use lastmove_kernels::Backend;

/// With no more moves than this, a position's options fit one word.
pub const MAX_MOVES: usize = 60;
const MAX_OPERATIONS: usize = 2000;
/// Stand for the place of an option: there is no such move, or it leaves the box.
pub const NO_MOVE: u32 = u32::MAX;
pub const OUTSIDE: u32 = u32::MAX - 1;

struct Straight {
    side: Option<Side>,
    allowed: Vertex,
    target: Vec<Vertex>,
}

pub struct Batch {
    columns: Columns,
    moves: Vec<Straight>,
    /// For each move and each position, the place of its option in the box.
    places: Vec<[u32; BATCH]>,
}

/// A move's conditions and target, with a value in the place of each of its loops' names.
struct Unrolled {
    conds: Vec<Cond>,
    /// The values that were put in. They are evaluated too, so that no fault in one is hidden.
    values: Vec<Expr>,
    target: Vec<Expr>,
}

fn unroll(clauses: &[Clause], mut so_far: Unrolled, all: &mut Vec<Unrolled>) -> Option<()> {
    let Some((clause, rest)) = clauses.split_first() else {
        all.push(so_far);
        return (all.len() <= MAX_MOVES).then_some(());
    };
    let (name, set) = match clause {
        Clause::For(name, set) => ([name.as_str()], set),
        Clause::If(cond) => {
            so_far.conds.push(cond.clone());
            return unroll(rest, so_far, all);
        }
    };
    for item in set {
        let small = |expr: &Expr| i32::try_from(expr.constant()?).ok();
        let values = match item {
            Item::Value(value) if value.cost() < 64 => vec![value.clone()],
            Item::Range(low, Some(high)) => (small(low)?..=small(high)?)
                .take(MAX_MOVES + 1)
                .map(Expr::int)
                .collect(),
            _ => return None,
        };
        // An empty loop inside others would make work that the count of moves does not bound.
        values.first()?;
        for value in values.chunks(1) {
            let rest: Vec<Clause> = rest
                .iter()
                .map(|clause| clause.substitute(&name, value))
                .collect();
            let target = so_far
                .target
                .iter()
                .map(|expr| expr.substitute(&name, value))
                .collect();
            unroll(
                &rest,
                Unrolled {
                    conds: so_far.conds.clone(),
                    values: [&so_far.values, value].concat(),
                    target,
                },
                all,
            )?;
        }
    }
    Some(())
}

impl Batch {
    /// For moves in the real coordinates. The first coordinate runs.
    pub fn new<'m>(game: &HeapRules, rules: impl IntoIterator<Item = &'m Move>) -> Option<Batch> {
        let names = game.names();
        let mut columns = Columns::new(Slots(names.iter().map(|&name| name.into()).collect()), 0);
        let (mut moves, mut unrolled) = (Vec::new(), Vec::new());
        for rule in rules {
            let [target] = rule.target.plain_states()?[..] else {
                return None;
            };
            unroll(
                &rule.clauses,
                Unrolled {
                    conds: Vec::new(),
                    values: Vec::new(),
                    target: target.to_vec(),
                },
                &mut unrolled,
            )?;
            for Unrolled {
                conds,
                values,
                target,
            } in &unrolled[moves.len()..]
            {
                let domain = game
                    .domain
                    .iter()
                    .map(|cond| cond.substitute(&names, target));
                let holds = |cond: &Cond| lastmove_check::value::holds(cond, &|_| None) == Ok(true);
                let conds: Vec<Cond> = conds
                    .iter()
                    .filter(|cond| !holds(cond))
                    .cloned()
                    .chain(domain)
                    .collect();
                let cost = conds
                    .iter()
                    .map(Cond::cost)
                    .chain(target.iter().map(Expr::cost))
                    .fold(0, u64::saturating_add);
                (columns.size() < MAX_OPERATIONS && cost < 1 << 20).then_some(())?;
                values
                    .iter()
                    .filter(|value| value.constant().is_none())
                    .for_each(|value| _ = columns.expr(value));
                let target = target.iter().map(|expr| columns.expr(expr)).collect();
                moves.push(Straight {
                    side: rule.side,
                    allowed: columns.all(&conds),
                    target,
                });
            }
        }
        Some(Batch {
            columns,
            places: vec![[NO_MOVE; BATCH]; moves.len()],
            moves,
        })
    }

    /// Finds the options of `count` positions from `point` on, in a box of these sizes and at most 2^31 places.
    pub fn prepare(
        &mut self,
        point: &[i64],
        count: usize,
        sizes: &[u64],
        backend: Backend,
    ) -> Option<()> {
        self.columns.evaluate(point, count, backend)?;
        backend.compiled(
            #[inline(always)]
            || self.place(count, sizes),
        );
        Some(())
    }

    #[inline(always)]
    fn place(&mut self, count: usize, sizes: &[u64]) {
        let Batch {
            columns,
            moves,
            places,
        } = self;
        for (
            Straight {
                allowed, target, ..
            },
            places,
        ) in moves.iter().zip(places)
        {
            let (places, mut stride) = (&mut places[..count], 1);
            for (place, &allowed) in places.iter_mut().zip(columns.column(*allowed)) {
                *place = !allowed as u32;
            }
            for (&node, &size) in target.iter().zip(sizes) {
                let (column, bounds, size) =
                    (columns.column(node), columns.bounds(node), size as u32);
                let each = places.iter_mut().zip(column);
                if stride == 1
                    && target.len() == 1
                    && *bounds.start() >= 0
                    && *bounds.end() < size.into()
                {
                    for (place, &own) in each {
                        *place |= own as u32;
                    }
                } else {
                    for (place, &own) in each {
                        let inside = if (own as u32) < size {
                            place.wrapping_add((own as u32).wrapping_mul(stride))
                        } else {
                            OUTSIDE
                        };
                        *place = if own < 0 {
                            NO_MOVE
                        } else if *place >= OUTSIDE {
                            *place
                        } else {
                            inside
                        };
                    }
                }
                stride = stride.wrapping_mul(size);
            }
        }
    }

    /// For each of a side's moves, the places of the options that were found last.
    pub fn places(&self, side: Side) -> impl Iterator<Item = &[u32; BATCH]> {
        let is_own = move |(own, _): &(&Straight, _)| own.side != Some(side.other());
        self.moves
            .iter()
            .zip(&self.places)
            .filter(is_own)
            .map(|(_, places)| places)
    }

    /// About how many steps a position takes.
    pub fn cost(&self) -> u64 {
        (1 + self.moves.len() + self.columns.size() / 4) as u64
    }
}
