//! Random positions of a list game. Rules often turn on equal, small or neighbouring entries, so those are frequent.

use lastmove_base::dice::Dice;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Cond, Expr, List, ListClause, ListMove};
use lastmove_rules::lists::evaluate::{Criterion, Workspace};
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;
use std::cell::RefCell;
use std::collections::BTreeSet;

pub struct ListMaker<'b> {
    pub book: &'b Rulebook<'b>,
    region: Option<Criterion>,
    pub dice: Dice,
}

/// Shows each part of each expression of a rule, outside in.
pub fn each_part(rule: &ListMove, visit: &dyn Fn(&Expr)) {
    let visit = |part: &Expr| -> Option<()> {
        visit(part);
        None
    };
    let mut exprs = Vec::from_iter(rule.numbers.iter().chain(&rule.score));
    let mut lists = Vec::from_iter(rule.list.clone());
    for clause in &rule.clauses {
        match clause {
            ListClause::Plain(clause) => exprs.extend(clause.exprs()),
            ListClause::Entries(_, list) => lists.push(list.clone()),
            ListClause::Between(_, low, high) => {
                (lists.push(List::Each(low.clone())), exprs.push(high)).0
            }
        }
    }
    exprs.iter().for_each(|expr| _ = expr.find(&visit));
    lists.iter().for_each(|list| _ = list.find(&visit));
}

/// Shows each part of each expression of the rules and of their `where`.
pub fn each_part_of_game(book: &Rulebook, visit: &dyn Fn(&Expr)) {
    book.game
        .normal
        .moves
        .iter()
        .for_each(|rule| each_part(rule, visit));
    for expr in book.game.normal.domain.iter().flat_map(Cond::exprs) {
        expr.find::<()>(&|part| (visit(part), None).1);
    }
}

/// The sizes of the numbers in the rules, from 1 up. One beyond 64 bits counts as the largest within them.
pub fn constants(book: &Rulebook) -> BTreeSet<i64> {
    let found = RefCell::new(BTreeSet::new());
    let size = |own: &lastmove_check::Int| i64::try_from(own).map_or(i64::MAX, i64::saturating_abs);
    each_part_of_game(book, &|part| {
        found.borrow_mut().extend(part.constant().map(size))
    });
    found.borrow_mut().extend(
        book.kind()
            .iter()
            .flat_map(|kind| &kind.drop)
            .map(|own| size(&own.0)),
    );
    found.into_inner().split_off(&1)
}

impl<'b> ListMaker<'b> {
    pub fn new(book: &'b Rulebook, region: Option<&Cond>) -> ListMaker<'b> {
        ListMaker {
            book,
            region: region.map(|cond| book.names.cond(cond)),
            dice: Dice(1),
        }
    }

    pub fn below(&mut self, end: i64) -> i64 {
        (self.dice.next() % end.max(1) as u64) as i64
    }

    /// Entries up to `top`, in one of several styles.
    pub fn entries(&mut self, length: usize, top: i64) -> Vec<i64> {
        let (style, step, few) = (
            self.below(14),
            2 + self.below(3),
            [0; 3].map(|_| 1 + self.below(top)),
        );
        let mut list: Vec<i64> = Vec::new();
        for at in 0..length {
            let (any, before) = (self.below(top + 1), list.last().copied());
            list.push(match style {
                0 => few[self.below(3) as usize],
                1 if self.below(4) > 0 => 1,
                2 if at % 2 == 1 => before.unwrap_or(any),
                3 => (any / step).max(1) * step,
                4 | 5 => (before.unwrap_or(self.below(2) - 1)
                    + 1
                    + self.below(4) / 3 * self.below(2 * top / length as i64))
                .min(top),
                6 => any,
                7 if self.below(8) > 0 => few[0] - 1,
                8 => any.max(few[0]),
                9 => self.below(3).min(top),
                _ => any.max(1),
            });
        }
        if self.book.kind().is_some_and(|kind| kind.signed) && self.below(2) == 0 {
            list.iter_mut()
                .for_each(|entry| *entry *= 1 - 2 * (self.dice.next() % 2) as i64);
        }
        list
    }

    /// The position with this list and these numbers, if it is one of the region's.
    pub fn admitted(
        &self,
        list: Vec<i64>,
        numbers: &[Option<i64>],
        pace: &Pace,
    ) -> Result<Option<ListState>> {
        let own = self.book.complete(list, numbers, pace)?;
        let is_inside = |own: &ListState| {
            self.region
                .iter()
                .all(|region| Workspace::at(own, pace).holds(region) == Ok(true))
        };
        Ok(own.filter(is_inside))
    }

    /// All the shortest lists of the smallest entries, and longer ones of one such entry. Chance would miss some of them.
    pub fn plainest(&self, longest: usize, pace: &Pace) -> Result<Vec<ListState>> {
        let all = |length: u32, count: i64| {
            (0..count.pow(length))
                .map(move |own| Vec::from_iter((0..length).map(|at| own / count.pow(at) % count)))
        };
        let equal = (5..=longest).flat_map(|length| (0..4).map(move |entry| vec![entry; length]));
        let starts = Vec::from_iter(
            self.book.game.normal.coordinates[1..]
                .iter()
                .map(|own| own.start.is_none().then_some(1)),
        );
        let mut found = Vec::new();
        for list in [(0, 1), (1, 9), (2, 5), (3, 4), (4, 3)]
            .into_iter()
            .flat_map(|(length, count)| all(length, count))
            .chain(equal)
        {
            found.extend(
                self.admitted(list, &starts, pace)?
                    .filter(|own| !found.contains(own)),
            );
        }
        Ok(found)
    }

    /// `None` if several tries gave no position.
    pub fn position(&mut self, length: usize, top: i64, pace: &Pace) -> Result<Option<ListState>> {
        for tries in 0..24 {
            // A `where` may allow small entries only.
            let top = [top, top.min(4), 1][tries / 8];
            let list = self.entries(length, top);
            if let Some(position) = self.with_numbers(list, top, pace)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Three to seven small entries, each of them several times. Random entries seldom all repeat, or all repeat about as
    /// often.
    pub fn position_with_repeats(&mut self, pace: &Pace) -> Result<Option<ListState>> {
        const TOP: i64 = 7;
        let mut values = Vec::from_iter(0..=TOP);
        self.shuffle(&mut values);
        values.truncate(3 + self.below(5) as usize);
        let (fewest, spread) = (1 + self.below(3), 2 + self.below(2));
        let mut list = Vec::new();
        for value in values {
            list.extend(std::iter::repeat_n(
                value,
                (fewest + self.below(spread)) as usize,
            ));
        }
        // Otherwise equal entries of a row stay side by side.
        if self.below(2) == 0 {
            self.shuffle(&mut list);
        }
        self.with_numbers(list, TOP, pace)
    }

    fn shuffle(&mut self, list: &mut [i64]) {
        for last in (1..list.len()).rev() {
            list.swap(last, self.below(last as i64 + 1) as usize);
        }
    }

    /// The list with random numbers beside it, if that is a position.
    fn with_numbers(&mut self, list: Vec<i64>, top: i64, pace: &Pace) -> Result<Option<ListState>> {
        let total = list
            .iter()
            .fold(0, |sum: i64, entry| {
                sum.saturating_add(entry.saturating_abs())
            })
            .min(i64::MAX - 3);
        let mut numbers = Vec::new();
        for coordinate in &self.book.game.normal.coordinates[1..] {
            numbers.push(match self.below(6) {
                0 | 1 if coordinate.start.is_some() => None,
                0..=2 => Some(self.below(3)),
                3 => Some(self.below(total + 3)),
                _ => Some(self.below(top + 1)),
            });
        }
        self.admitted(list, &numbers, pace)
    }
}
