//! Random positions of a list game, and the constants of its rules, which say how large those have to be.
//!
//! Rules often turn on equal, small or neighbouring entries, so those are frequent.

use crate::lists::push_new;
use lastmove_base::dice::Dice;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Cond, Expr, Int, List, ListClause, ListMove};
use lastmove_rules::lists::evaluate::{CompiledCond, Workspace};
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// No terms are built on a constant of this size or more, so that sums of many entries near one stay far within 64 bits.
pub const HUGE_CONSTANT: i64 = 1 << 40;
/// For each length from 0 up, all lists with entries below this are among the plainest. That is at most 81 lists of a length.
const PLAINEST_ENTRIES: [i64; 5] = [1, 9, 5, 4, 3];
/// The longest of those lists.
pub const LONGEST_EXHAUSTIVE: usize = PLAINEST_ENTRIES.len() - 1;
/// A `where` may refuse many lists, so each bound on the entries gets several tries.
const TRIES_PER_BOUND: usize = 8;

/// Draws positions. The seed is fixed, so a search gives the same result each time.
pub struct ListMaker<'b> {
    pub book: &'b Rulebook<'b>,
    /// Only positions that meet this are given.
    region: Option<CompiledCond>,
    pub dice: Dice,
}

/// Shows each part of an expression, outside in.
pub fn each_part_of_expr(expr: &Expr, visit: &dyn Fn(&Expr)) {
    expr.find::<()>(&|part| {
        visit(part);
        None
    });
}

/// Shows each part of each expression of a rule, outside in.
fn each_part_of_rule(rule: &ListMove, visit: &dyn Fn(&Expr)) {
    let mut exprs = Vec::from_iter(rule.numbers.iter().chain(&rule.score));
    let mut lists = Vec::from_iter(rule.list.clone());
    for clause in &rule.clauses {
        match clause {
            ListClause::Plain(clause) => exprs.extend(clause.exprs()),
            ListClause::Entries(_, list) => lists.push(list.clone()),
            ListClause::Between(_, low, high) => {
                lists.push(List::Each(low.clone()));
                exprs.push(high);
            }
        }
    }
    for expr in exprs {
        each_part_of_expr(expr, visit);
    }
    for list in lists {
        list.find::<()>(&|part| {
            visit(part);
            None
        });
    }
}

/// Shows each part of each expression of the rules and of their `where`.
pub fn each_part_of_game(book: &Rulebook, visit: &dyn Fn(&Expr)) {
    let normal = &book.game.normal;
    for rule in &normal.moves {
        each_part_of_rule(rule, visit);
    }
    for expr in normal.domain.iter().flat_map(Cond::exprs) {
        each_part_of_expr(expr, visit);
    }
}

/// The sizes of the numbers in the rules, from 1 up. One beyond 64 bits counts as the largest within them.
pub fn constants(book: &Rulebook) -> BTreeSet<i64> {
    let size = |number: &Int| i64::try_from(number).map_or(i64::MAX, i64::saturating_abs);
    let sizes = RefCell::new(BTreeSet::new());
    each_part_of_game(book, &|part| {
        if let Some(constant) = part.constant() {
            sizes.borrow_mut().insert(size(constant));
        }
    });
    let mut sizes = sizes.into_inner();
    if let Some(dropped) = book.kind().and_then(|kind| kind.drop.as_ref()) {
        sizes.insert(size(&dropped.0));
    }
    sizes.split_off(&1)
}

impl<'b> ListMaker<'b> {
    pub fn new(book: &'b Rulebook, region: Option<&Cond>) -> ListMaker<'b> {
        ListMaker {
            book,
            region: region.map(|cond| book.names.cond(cond)),
            dice: Dice(1),
        }
    }

    /// A random number from 0 to just below `end`, or 0 if there is none.
    pub fn below(&mut self, end: i64) -> i64 {
        (self.dice.next() % end.max(1) as u64) as i64
    }

    /// A random index into so many things.
    pub fn index_below(&mut self, count: usize) -> usize {
        self.below(count as i64) as usize
    }

    /// A random list of entries up to about `top`, in one of several styles.
    pub fn entries(&mut self, length: usize, top: i64) -> Vec<i64> {
        let style = self.below(14);
        let divisor = 2 + self.below(3);
        let favourites = [(); 3].map(|()| 1 + self.below(top));
        let mut list: Vec<i64> = Vec::new();
        for place in 0..length {
            let any = self.below(top + 1);
            let previous = list.last().copied();
            list.push(match style {
                // A few different values.
                0 => favourites[self.index_below(favourites.len())],
                // Mostly ones.
                1 if self.below(4) > 0 => 1,
                // Equal pairs.
                2 if place % 2 == 1 => previous.unwrap_or(any),
                // A common divisor.
                3 => (any / divisor).max(1) * divisor,
                4 | 5 => self.ascending_entry(previous, length, top),
                // With zeros.
                6 => any,
                // Nearly all equal.
                7 if self.below(8) > 0 => favourites[0] - 1,
                // A repeated minimum.
                8 => any.max(favourites[0]),
                // Nothing above 2.
                9 => self.below(3).min(top),
                _ => any.max(1),
            });
        }
        if self.book.kind().is_some_and(|kind| kind.signed) && self.below(2) == 0 {
            for entry in &mut list {
                if self.below(2) == 1 {
                    *entry = -*entry;
                }
            }
        }
        list
    }

    /// The next entry of an ascending list that starts at about 0: one more than the last, and now and then a jump besides.
    fn ascending_entry(&mut self, previous: Option<i64>, length: usize, top: i64) -> i64 {
        let before_first = self.below(2) - 1;
        let jumps = self.below(4) == 3;
        let jump = self.below(2 * top / length as i64);
        let neighbour = previous.unwrap_or(before_first) + 1;
        let entry = if jumps { neighbour + jump } else { neighbour };
        entry.min(top)
    }

    /// The position with this list and these numbers, if it is one of the region's. A missing number gets its start value.
    pub fn admitted(
        &self,
        list: Vec<i64>,
        numbers: &[Option<i64>],
        pace: &Pace,
    ) -> Result<Option<ListState>> {
        let Some(position) = self.book.complete(list, numbers, pace)? else {
            return Ok(None);
        };
        if let Some(region) = &self.region
            && Workspace::at(&position, pace).holds(region) != Ok(true)
        {
            return Ok(None);
        }
        Ok(Some(position))
    }

    /// All the shortest lists of the smallest entries, and longer ones of one such entry. Chance would miss some of them.
    pub fn plainest(&self, longest: usize, pace: &Pace) -> Result<Vec<ListState>> {
        let mut lists = Vec::new();
        for (length, end) in (0..).zip(PLAINEST_ENTRIES) {
            lists.extend(all_lists(length, end));
        }
        for length in LONGEST_EXHAUSTIVE + 1..=longest {
            lists.extend((0..4).map(|entry| vec![entry; length]));
        }
        let coordinates = &self.book.game.normal.coordinates[1..];
        let numbers = Vec::from_iter(coordinates.iter().map(|coordinate| match coordinate.start {
            Some(_) => None,
            None => Some(1),
        }));
        let mut positions = Vec::new();
        for list in lists {
            if let Some(position) = self.admitted(list, &numbers, pace)? {
                push_new(&mut positions, position);
            }
        }
        Ok(positions)
    }

    /// A random position with entries up to about `top`. `None` if several tries gave none.
    pub fn position(&mut self, length: usize, top: i64, pace: &Pace) -> Result<Option<ListState>> {
        // A `where` may allow small entries only.
        for top in [top, top.min(4), 1] {
            for _ in 0..TRIES_PER_BOUND {
                let list = self.entries(length, top);
                if let Some(position) = self.with_numbers(list, top, pace)? {
                    return Ok(Some(position));
                }
            }
        }
        Ok(None)
    }

    /// Three to seven small entries, each of them several times. Random entries seldom all repeat, or all repeat about as
    /// often.
    pub fn position_with_repeats(&mut self, pace: &Pace) -> Result<Option<ListState>> {
        /// Just enough for seven different entries, with or without 0.
        const TOP: i64 = 7;
        let mut values = Vec::from_iter(0..=TOP);
        self.shuffle(&mut values);
        values.truncate(3 + self.index_below(5));
        let fewest_copies = 1 + self.index_below(3);
        let spread = 2 + self.index_below(2);
        let mut list = Vec::new();
        for value in values {
            let copies = fewest_copies + self.index_below(spread);
            list.extend(std::iter::repeat_n(value, copies));
        }
        // Otherwise equal entries of a row stay side by side.
        if self.below(2) == 0 {
            self.shuffle(&mut list);
        }
        self.with_numbers(list, TOP, pace)
    }

    fn shuffle(&mut self, list: &mut [i64]) {
        for last in (1..list.len()).rev() {
            list.swap(last, self.index_below(last + 1));
        }
    }

    /// The list with random numbers beside it, if that is a position.
    fn with_numbers(&mut self, list: Vec<i64>, top: i64, pace: &Pace) -> Result<Option<ListState>> {
        let sizes = list.iter().map(|entry| entry.saturating_abs());
        let past_total = sizes.fold(0, i64::saturating_add).saturating_add(3);
        let mut numbers = Vec::new();
        for coordinate in &self.book.game.normal.coordinates[1..] {
            // A number is at its start, or small, or on the scale of the whole list, or on that of an entry.
            numbers.push(match self.below(6) {
                0 | 1 if coordinate.start.is_some() => None,
                0..=2 => Some(self.below(3)),
                3 => Some(self.below(past_total)),
                _ => Some(self.below(top + 1)),
            });
        }
        self.admitted(list, &numbers, pace)
    }
}

/// Each list of this length with entries from 0 to just below `end`.
fn all_lists(length: u32, end: i64) -> impl Iterator<Item = Vec<i64>> {
    (0..end.pow(length)).map(move |code| {
        (0..length)
            .map(|place| code / end.pow(place) % end)
            .collect()
    })
}
