//! A formula for many games of a family, from the tables of one large game and of its neighbours.
//!
//! The tables are cut into [stretches](super::stretches). If all are cut alike, each number in the cut is taken to be linear
//! in the parameters.

use super::members::{Member, Parameters};
use super::stretches::{Streak, runs};
use crate::argue::tidy::{among, any, tidy};
use lastmove_check::Relation::*;
use lastmove_check::models::law::{Piece, REMAINDER};
use lastmove_check::{Cond, Expr, Int, Item, Linear, Op};
use std::rc::Rc;

const MAX_STRETCHES: usize = 40;
/// A piece of a table whose length is constant, and at most this, is listed heap by heap.
const MAX_LISTED: usize = 160;
/// The same for one stretch, unless its block comes more often than this.
const MAX_LISTED_BLOCKS: usize = 2;

/// Some games of a family: a seed, and from there any number of steps in each direction.
pub struct Neighbourhood {
    /// The seed, and then one step from it in each direction.
    pub games: Vec<(Parameters, Rc<Member>)>,
    /// For each direction, a form in the parameters that is 0 at the seed, and that only a step in this direction changes.
    pub distances: Vec<Linear>,
    /// By so much.
    pub step: i64,
}

/// One column of the tables, as a formula in the heap and its remainder.
#[derive(Clone, PartialEq)]
pub struct Fitted {
    pub period: Linear,
    pub from: Linear,
    /// Each entry with where it stands. Those do not overlap.
    pub entries: Vec<(Expr, Cond)>,
}

/// Where each entry stands, in a piece of the table.
#[derive(Default)]
struct Places(Vec<(Expr, Vec<Linear>, Vec<Cond>)>);

impl Places {
    /// The single places of an entry, and the conditions for its others.
    fn of(&mut self, entry: Expr) -> (&mut Vec<Linear>, &mut Vec<Cond>) {
        let at = self
            .0
            .iter()
            .position(|(known, ..)| *known == entry)
            .unwrap_or(self.0.len());
        self.0
            .extend((at == self.0.len()).then(|| (entry, Vec::new(), Vec::new())));
        let (_, singles, conds) = &mut self.0[at];
        (singles, conds)
    }

    fn conditions(self, place: &Expr) -> Vec<(Expr, Cond)> {
        let joined = |(entry, singles, conds): (Expr, Vec<Linear>, Vec<Cond>)| {
            let numbers = singles.iter().map(|form| {
                i64::try_from(&form.constant)
                    .ok()
                    .filter(|_| form.terms.is_empty())
            });
            let listed = match (numbers.collect::<Option<Vec<_>>>(), &singles[..]) {
                (_, []) => None,
                (Some(numbers), _) => Some(among(place.clone(), &numbers)),
                (None, [only]) => Some(place.clone().is(Eq, only.expr())),
                (None, _) => Some(Cond::In(
                    place.clone(),
                    singles
                        .iter()
                        .map(|form| Item::Value(form.expr()))
                        .collect(),
                )),
            };
            Some((entry, any(conds.into_iter().chain(listed))?))
        };
        self.0.into_iter().filter_map(joined).collect()
    }
}

/// For a condition that has nothing to say.
pub fn always(heap: &str) -> Cond {
    Expr::name(heap).is(Ge, Expr::int(0))
}

/// For a block that counts upwards in even steps, its entry at a place.
fn counting(block: &[u32], place: &Expr) -> Option<Expr> {
    let width = block.iter().position(|&entry| entry != block[0])?;
    let steps = if width == 1 {
        place.clone()
    } else {
        place.clone().op(Op::Div, Expr::int(width))
    };
    let counts = block
        .iter()
        .enumerate()
        .all(|(at, &entry)| entry as usize == block[0] as usize + at / width);
    counts.then(|| tidy(&steps.op(Op::Add, Expr::int(block[0]))))
}

impl Neighbourhood {
    /// The form that has these values in its games.
    fn line(&self, values: impl IntoIterator<Item = i64>) -> Option<Linear> {
        let mut values = values.into_iter();
        let seed = values.next()?;
        values
            .zip(&self.distances)
            .try_fold(Linear::number(seed), |form, (value, distance)| {
                ((value - seed) % self.step == 0)
                    .then(|| form.plus((value - seed) / self.step, distance))
            })
    }

    /// `periods` must be multiples of the column's own. `counts` says that its entries are numbers, and no outcomes.
    pub fn fit(&self, column: usize, heap: &str, periods: &[u64], counts: bool) -> Option<Fitted> {
        let cycles = self
            .games
            .iter()
            .map(|(_, member)| member.cycles[column])
            .collect::<Option<Vec<_>>>()?;
        cycles
            .iter()
            .zip(periods)
            .all(|(own, period)| period % own.period == 0)
            .then_some(())?;
        let period = self.line(periods.iter().map(|&period| period as i64))?;
        let from = self.line(cycles.iter().map(|cycle| cycle.preperiod as i64))?;
        let (mut early, mut late) = (Vec::new(), Vec::new());
        for (((_, member), cycle), &period) in self.games.iter().zip(&cycles).zip(periods) {
            let (table, start) = (
                &member.columns[column],
                cycle.preperiod.next_multiple_of(period) as usize,
            );
            early.push(&table[..cycle.preperiod as usize]);
            late.push(table.get(start..start + period as usize)?);
        }
        let remainder = match period.terms.is_empty() {
            true => Expr::name(heap).op(Op::Mod, period.expr()),
            false => Expr::name(REMAINDER),
        };
        let mut entries = self.places(&early, &Expr::name(heap), None, counts)?;
        let is_late = (from != Linear::default()).then(|| Expr::name(heap).is(Ge, from.expr()));
        for (entry, cond) in self.places(&late, &remainder, Some(heap), counts)? {
            let cond = Some(cond).filter(|cond| *cond != always(heap));
            let cond = Cond::all(is_late.clone().into_iter().chain(cond)).unwrap_or(always(heap));
            match entries.iter_mut().find(|(known, _)| *known == entry) {
                Some((_, known)) => *known = any([known.clone(), cond])?,
                None => entries.push((entry, cond)),
            }
        }
        Some(Fitted {
            period,
            from,
            entries,
        })
    }

    /// For one piece of each game's table. If the heap is given, the place cannot pass the piece's end.
    fn places(
        &self,
        tables: &[&[u32]],
        place: &Expr,
        bounded: Option<&str>,
        counts: bool,
    ) -> Option<Vec<(Expr, Cond)>> {
        let mut places = Places::default();
        if let Some(heap) = bounded.filter(|_| {
            tables
                .iter()
                .all(|table| table.iter().all(|&own| own == table[0]))
        }) {
            return Some(vec![(
                self.line(tables.iter().map(|table| table[0].into()))?
                    .expr(),
                always(heap),
            )]);
        }
        if let Some(heap) =
            bounded.filter(|_| counts && tables.iter().all(|table| *table == tables[0]))
            && let Some(entry) = counting(tables[0], place)
        {
            return Some(vec![(entry, always(heap))]);
        }
        if tables
            .iter()
            .all(|table| table.len() == tables[0].len() && table.len() <= MAX_LISTED)
        {
            self.list(tables, &vec![0; tables.len()], tables[0].len(), &mut places)?;
            return Some(places.conditions(place));
        }
        let cuts = tables
            .iter()
            .map(|table| runs(table, MAX_STRETCHES))
            .collect::<Option<Vec<_>>>()?;
        cuts.iter()
            .all(|cut| cut.len() == cuts[0].len())
            .then_some(())?;
        for (at, first) in cuts[0].iter().enumerate() {
            let alike = Vec::from_iter(cuts.iter().map(|cut| &cut[at]));
            let (size, length) = (first.block.len(), first.heaps.len());
            alike
                .iter()
                .all(|own| (own.block.len(), own.saltus) == (size, first.saltus))
                .then_some(())?;
            if length <= MAX_LISTED_BLOCKS * size
                && alike.iter().all(|own| own.heaps.len() == length)
            {
                self.list(
                    tables,
                    &Vec::from_iter(alike.iter().map(|own| own.heaps.start)),
                    length,
                    &mut places,
                )?;
            } else {
                self.stretch(
                    &alike,
                    place,
                    bounded.is_some() && at + 1 == cuts[0].len(),
                    counts,
                    &mut places,
                )?;
            }
        }
        Some(places.conditions(place))
    }

    fn list(
        &self,
        tables: &[&[u32]],
        starts: &[usize],
        length: usize,
        places: &mut Places,
    ) -> Option<()> {
        for at in 0..length {
            let entry = self.line(
                tables
                    .iter()
                    .zip(starts)
                    .map(|(table, start)| table[start + at].into()),
            )?;
            places
                .of(entry.expr())
                .0
                .push(self.line(starts.iter().map(|start| (start + at) as i64))?);
        }
        Some(())
    }

    fn stretch(
        &self,
        alike: &[&Streak],
        place: &Expr,
        is_last: bool,
        counts: bool,
        places: &mut Places,
    ) -> Option<()> {
        let (first, size) = (alike[0], alike[0].block.len());
        let start = self
            .line(alike.iter().map(|own| own.heaps.start as i64))?
            .expr();
        let end = self.line(alike.iter().map(|own| own.heaps.end as i64))?;
        let below = match &end.constant {
            constant if *constant == Int::ONE => {
                (Le, end.clone().plus(-1, &Linear::number(1)).expr())
            }
            _ => (Lt, end.expr()),
        };
        let bounds = match (first.heaps.start == 0, is_last) {
            (true, true) => None,
            (true, false) => Some(Cond::Compare(place.clone(), vec![below])),
            (false, true) => Some(place.clone().is(Ge, start.clone())),
            (false, false) => Some(Cond::Compare(
                start.clone(),
                vec![(Le, place.clone()), below],
            )),
        };
        let within = tidy(&place.clone().op(Op::Sub, start));
        let is_aligned = alike
            .iter()
            .all(|own| own.heaps.start % size == first.heaps.start % size);
        let (counted, shift) = if is_aligned {
            (place, first.heaps.start)
        } else {
            (&within, 0)
        };
        let blocks = if size == 1 {
            within.clone()
        } else {
            within.clone().op(Op::Div, Expr::int(size))
        };
        let (at, class) = (
            |residue: usize| (residue + size - shift % size) % size,
            counted.clone().op(Op::Mod, Expr::int(size)),
        );
        let is_plain =
            counts && first.saltus == 0 && alike.iter().all(|own| own.block == first.block);
        let whole = counting(
            &Vec::from_iter((0..size).map(|residue| first.block[at(residue)])),
            &class,
        )
        .filter(|_| is_plain);
        let mut residues: Vec<(Expr, Vec<i64>)> = Vec::new();
        for residue in 0..size {
            let entry = self
                .line(alike.iter().map(|own| own.block[at(residue)].into()))?
                .expr();
            let entry = whole.clone().unwrap_or(tidy(
                &Expr::int(first.saltus)
                    .op(Op::Mul, blocks.clone())
                    .op(Op::Add, entry),
            ));
            match residues.iter_mut().find(|(known, _)| *known == entry) {
                Some((_, known)) => known.push(residue as i64),
                None => residues.push((entry, vec![residue as i64])),
            }
        }
        for (entry, own) in residues {
            let class = (own.len() < size).then(|| among(class.clone(), &own));
            let cond = Cond::all(bounds.clone().into_iter().chain(class));
            places
                .of(entry)
                .1
                .push(cond.unwrap_or(place.clone().is(Ge, Expr::int(0))));
        }
        Some(())
    }
}

impl Fitted {
    /// Where the entry is 0.
    pub fn zeros(&self, heap: &str) -> Cond {
        let zeros = self
            .entries
            .iter()
            .find(|(entry, _)| *entry == Expr::int(0));
        zeros.map_or(Expr::name(heap).is(Lt, Expr::int(0)), |(_, cond)| {
            cond.clone()
        })
    }

    /// Without the entry `unless`. The last piece needs no condition.
    pub fn pieces(&self, unless: Option<&Expr>) -> Vec<Piece> {
        let kept = self
            .entries
            .iter()
            .filter(|(entry, _)| Some(entry) != unless);
        let mut pieces = Vec::from_iter(kept.map(|(is, when)| Piece {
            when: Some(when.clone()),
            is: is.clone(),
        }));
        pieces
            .last_mut()
            .into_iter()
            .for_each(|last| last.when = None);
        pieces
    }
}
