//! Cuts the table of a game of one coordinate into runs of heaps that are won in one way, or lost.

use lastmove_check::concrete::Interpreter;
use lastmove_check::lemmas::table::{Row, Table};
use lastmove_check::{Expr, Int, Op, list};
use std::collections::BTreeMap;

/// A table with a move from a larger heap is not looked through for holes.
const MAX_HEAP: u32 = 1 << 22;

/// One way to name a move from many heaps at once.
#[derive(Clone, PartialEq)]
pub enum Way {
    To(Int),
    /// A negative amount takes stones.
    Adding(Int),
    Multiplying(Int),
    Dividing(Int),
}

/// Some heaps that follow each other in the table.
pub struct Run {
    pub low: Int,
    pub high: Int,
    /// How each is won, or `None` if they are lost.
    pub way: Option<Way>,
    /// What their winning moves leave or, if they are lost, all their moves. It ascends.
    pub reached: Vec<Int>,
}

/// The heaps of a table, ascending, each with its row.
pub struct Heaps<'t> {
    table: &'t Table,
    pub rows: BTreeMap<&'t Int, &'t Row>,
}

impl Way {
    fn of(from: &Int, to: &Int) -> Vec<Way> {
        let mut ways = vec![Way::To(to.clone()), Way::Adding(to - from)];
        if !from.is_zero() && (to % from).is_zero() && to > from {
            ways.push(Way::Multiplying(to / from));
        }
        if !to.is_zero() && from / to > Int::ONE && from / (from / to) == *to {
            ways.push(Way::Dividing(from / to));
        }
        ways
    }

    /// What it leaves of this heap.
    pub fn expr(self, heap: Expr) -> Expr {
        match self {
            Way::To(to) => Expr::Int(to),
            Way::Adding(amount) => heap.op(Op::Add, Expr::Int(amount)),
            Way::Multiplying(factor) => heap.op(Op::Mul, Expr::Int(factor)),
            Way::Dividing(divisor) => heap.op(Op::Div, Expr::Int(divisor)),
        }
    }

    fn applied(&self, from: &Int) -> Int {
        match self {
            Way::To(to) => to.clone(),
            Way::Adding(amount) => from + amount,
            Way::Multiplying(factor) => from * factor,
            Way::Dividing(divisor) => from / divisor,
        }
    }
}

impl<'t> Heaps<'t> {
    /// `None` unless each row is one heap of one coordinate, all moves go in one direction, and the table lacks no heap up to the
    /// last that has a move.
    pub fn new(table: &'t Table, rules: &Interpreter) -> Option<Heaps<'t>> {
        let heap = |row: &'t Row| match &row.parts[..] {
            [part] if part.len() == 1 => Some((&part[0], row)),
            _ => None,
        };
        let heaps = Heaps {
            table,
            rows: table.rows.iter().map(heap).collect::<Option<_>>()?,
        };
        let is_one_way = |rises: bool| {
            heaps
                .rows
                .iter()
                .all(|(heap, row)| heaps.options(row).all(|(to, _)| (to > *heap) == rises))
        };
        (!table.of_values
            && heaps.rows.len() == table.rows.len()
            && (is_one_way(true) || is_one_way(false))
            && !heaps.has_hole(rules))
        .then_some(heaps)
    }

    /// The largest heap that has a move.
    pub fn last_with_move(&self) -> Option<&'t Int> {
        self.rows
            .iter()
            .rfind(|(_, row)| !row.options.is_empty())
            .map(|(heap, _)| *heap)
    }

    fn has_hole(&self, rules: &Interpreter) -> bool {
        let Some(last) = self.last_with_move() else {
            return false;
        };
        let Some(last) = u32::try_from(last).ok().filter(|&last| last <= MAX_HEAP) else {
            return true;
        };
        (0..last)
            .map(Int::from)
            .any(|heap| !self.rows.contains_key(&heap) && rules.is_position(&[heap]) != Ok(false))
    }

    /// What each move leaves, and whether that is lost.
    fn options(&self, row: &Row) -> impl Iterator<Item = (&'t Int, bool)> {
        let table = self.table;
        row.options.iter().map(move |option| {
            (
                &table.rows[option[0]].parts[0][0],
                table.rows[option[0]].value == 0,
            )
        })
    }

    /// The runs of the heaps that have a move, from the end of the game.
    pub fn runs(&self) -> Vec<Run> {
        let mut rows = Vec::from_iter(self.rows.iter().map(|(heap, row)| (*heap, *row)));
        if rows
            .iter()
            .any(|(heap, row)| self.options(row).any(|(to, _)| to > heap))
        {
            rows.reverse();
        }
        let mut runs = Vec::new();
        let mut rest = &rows[..];
        while let Some(&(heap, row)) = rest.first() {
            let (length, way) = self.longest_run(heap, row, rest);
            let (members, later) = rest.split_at(length);
            rest = later;
            if row.options.is_empty() {
                continue;
            }
            let mut reached = match &way {
                Some(way) => Vec::from_iter(members.iter().map(|(heap, _)| way.applied(heap))),
                None => Vec::from_iter(
                    members
                        .iter()
                        .flat_map(|(_, row)| self.options(row).map(|(to, _)| to.clone())),
                ),
            };
            reached.sort_unstable();
            reached.dedup();
            let other_end = members[length - 1].0;
            runs.push(Run {
                low: heap.min(other_end).clone(),
                high: heap.max(other_end).clone(),
                way,
                reached,
            });
        }
        runs
    }

    /// How many of the rows, from the first, are lost or are won in one way; and that way.
    fn longest_run(&self, heap: &Int, row: &Row, rows: &[(&Int, &Row)]) -> (usize, Option<Way>) {
        if row.value == 0 || row.options.is_empty() {
            return (
                rows.iter()
                    .take_while(|(_, other)| {
                        other.value == row.value
                            && other.options.is_empty() == row.options.is_empty()
                    })
                    .count(),
                None,
            );
        }
        let length = |way: &Way| {
            let wins = |(heap, row): &&(&Int, &Row)| {
                let target = way.applied(heap);
                self.options(row)
                    .any(|(to, is_lost)| is_lost && *to == target)
            };
            rows.iter().take_while(wins).count()
        };
        let ways = self
            .options(row)
            .filter(|(_, is_lost)| *is_lost)
            .flat_map(|(to, _)| Way::of(heap, to));
        // In reverse, so that a tie goes to the plainest.
        let best = Vec::from_iter(ways).into_iter().rev().max_by_key(length);
        (best.as_ref().map_or(1, length), best)
    }

    /// Ascending heaps as "4 to 9 or 12". With `may_fill`, one range stands for them all if each heap in it has their outcome.
    pub fn in_words(&self, heaps: &[Int], may_fill: bool, last_word: &str) -> String {
        let (Some(low), Some(high)) = (heaps.first(), heaps.last()) else {
            return String::new();
        };
        let value = self.rows[low].value;
        if may_fill
            && heaps.len() > 2
            && self
                .rows
                .range::<&Int, _>(low..=high)
                .all(|(_, row)| row.value == value)
        {
            return format!("heaps from {low} to {high}");
        }
        let runs = heaps
            .chunk_by(|heap, next| heap + 1 == *next)
            .flat_map(|run| match run {
                [first, _, .., last] => vec![format!("{first} to {last}")],
                short => short.iter().map(Int::to_string).collect(),
            });
        list(runs, last_word)
    }
}
