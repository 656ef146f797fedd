//! The moves of many consecutive positions at once, for moves that leave one heap and have no loop but a short, fixed one.
//!
//! Loops are unrolled, so `take 1..3` becomes three single moves. Their conditions and targets are evaluated in
//! [`Columns`] along the first coordinate, and each target is turned into its *place*: its index in a box of positions.

use super::columns::{BATCH, ColumnId, Columns};
use crate::compile::Slots;
use lastmove_check::value::holds;
use lastmove_check::{Clause, Cond, Expr, HeapRules, Item, Move, Side};
use lastmove_kernels::Backend;

/// With no more moves than this, a position's options fit one word.
pub const MAX_MOVES: usize = 60;
/// Each operation has a column of 2 kB, so this keeps them all to about 4 MB.
const MAX_OPERATIONS: usize = 2000;
/// Unrolling copies a loop's value into each use of its name, so nested loops could make huge expressions. These two
/// bound the cost of one value, and of one unrolled move.
const MAX_VALUE_COST: u64 = 64;
const MAX_MOVE_COST: u64 = 1 << 20;
/// Stands for the place of an option where there is no such move.
pub const NO_MOVE: u32 = u32::MAX;
/// Stands for the place of an option that is outside the box.
pub const OUTSIDE: u32 = u32::MAX - 1;

/// A move without loops: the column that says where it is allowed, and those of its target's coordinates.
struct SingleMove {
    side: Option<Side>,
    allowed: ColumnId,
    target: Vec<ColumnId>,
}

pub struct Batch {
    columns: Columns,
    moves: Vec<SingleMove>,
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

/// Adds to `all` a move for each way through the clauses. `None` if a loop is not short and fixed, or they are too many.
fn unroll(clauses: &[Clause], mut so_far: Unrolled, all: &mut Vec<Unrolled>) -> Option<()> {
    let Some((clause, rest)) = clauses.split_first() else {
        all.push(so_far);
        return if all.len() <= MAX_MOVES {
            Some(())
        } else {
            None
        };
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
            Item::Value(value) if value.cost() < MAX_VALUE_COST => vec![value.clone()],
            Item::Range(low, Some(high)) => (small(low)?..=small(high)?)
                .take(MAX_MOVES + 1)
                .map(Expr::int)
                .collect(),
            _ => return None,
        };
        // An empty loop inside others would make work that the count of moves does not bound.
        if values.is_empty() {
            return None;
        }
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
            let with_value = Unrolled {
                conds: so_far.conds.clone(),
                values: [&so_far.values, value].concat(),
                target,
            };
            unroll(&rest, with_value, all)?;
        }
    }
    Some(())
}

impl SingleMove {
    /// Adds an unrolled move's operations to the columns. `None` if they would be too many.
    fn new(
        game: &HeapRules,
        side: Option<Side>,
        unrolled: &Unrolled,
        columns: &mut Columns,
    ) -> Option<SingleMove> {
        let Unrolled {
            conds,
            values,
            target,
        } = unrolled;
        let mut conds = conds.clone();
        conds.retain(|cond| holds(cond, &|_| None) != Ok(true));
        if let Some(domain) = &game.domain {
            conds.push(domain.substitute(&game.names(), target));
        }
        let costs = conds
            .iter()
            .map(Cond::cost)
            .chain(target.iter().map(Expr::cost));
        let cost = costs.fold(0, u64::saturating_add);
        if columns.size() >= MAX_OPERATIONS || cost >= MAX_MOVE_COST {
            return None;
        }
        for value in values.iter().filter(|value| value.constant().is_none()) {
            columns.expr(value);
        }
        let target = target.iter().map(|expr| columns.expr(expr)).collect();
        let allowed = columns.all(&conds);
        Some(SingleMove {
            side,
            allowed,
            target,
        })
    }

    /// Fills in the place of this move's option from each position that the columns were evaluated for.
    #[inline(always)]
    fn find_places(&self, columns: &Columns, sizes: &[u64], places: &mut [u32]) {
        // This gives 0 where the move is allowed, and `NO_MOVE` elsewhere.
        for (place, &allowed) in places.iter_mut().zip(columns.column(self.allowed)) {
            *place = !allowed as u32;
        }
        let mut stride = 1;
        for (&node, &size) in self.target.iter().zip(sizes) {
            let size = size as u32;
            let bounds = columns.bounds(node);
            let options = places.iter_mut().zip(columns.column(node));
            if self.target.len() == 1 && *bounds.start() >= 0 && *bounds.end() < size.into() {
                for (place, &heap) in options {
                    *place |= heap as u32;
                }
            } else {
                for (place, &coordinate) in options {
                    *place = with_coordinate(*place, coordinate, size, stride);
                }
            }
            stride = stride.wrapping_mul(size);
        }
    }
}

/// The place after one more coordinate, along a side of the box with this size and stride.
#[inline(always)]
fn with_coordinate(place: u32, coordinate: i32, size: u32, stride: u32) -> u32 {
    let moved = if (coordinate as u32) < size {
        place.wrapping_add((coordinate as u32).wrapping_mul(stride))
    } else {
        OUTSIDE
    };
    if coordinate < 0 {
        NO_MOVE
    } else if place >= OUTSIDE {
        place
    } else {
        moved
    }
}

impl Batch {
    /// Compiles moves that are in the real coordinates. `None` unless they unroll into a few single moves.
    pub fn new<'m>(game: &HeapRules, rules: impl IntoIterator<Item = &'m Move>) -> Option<Batch> {
        let mut columns = Columns::new(Slots::of_names(game.names()), 0);
        let mut moves = Vec::new();
        let mut unrolled = Vec::new();
        for rule in rules {
            let [target] = rule.target.plain_states()?[..] else {
                return None;
            };
            let start = Unrolled {
                conds: Vec::new(),
                values: Vec::new(),
                target: target.to_vec(),
            };
            unroll(&rule.clauses, start, &mut unrolled)?;
            for single in &unrolled[moves.len()..] {
                moves.push(SingleMove::new(game, rule.side, single, &mut columns)?);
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
            || self.find_places(count, sizes),
        );
        Some(())
    }

    /// Turns the evaluated targets of all moves into places.
    #[inline(always)]
    fn find_places(&mut self, count: usize, sizes: &[u64]) {
        for (single, places) in self.moves.iter().zip(&mut self.places) {
            single.find_places(&self.columns, sizes, &mut places[..count]);
        }
    }

    /// For each of a side's moves, the places of the options that were found last.
    pub fn places(&self, side: Side) -> impl Iterator<Item = &[u32; BATCH]> {
        self.moves
            .iter()
            .zip(&self.places)
            .filter(move |(single, _)| single.side != Some(side.other()))
            .map(|(_, places)| places)
    }

    /// About how many steps a position takes.
    pub fn cost(&self) -> u64 {
        (1 + self.moves.len() + self.columns.size() / 4) as u64
    }
}
