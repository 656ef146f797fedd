//! A formula for many games of a family, from the tables of one large game and of its neighbours.
//!
//! Each table has two *parts*: the preperiod, and one period. A *place* in the first is a heap, and in the second the heap's
//! remainder. The parts are cut into [stretches](super::stretches). If all games are cut alike, each number in the cut is
//! taken to be linear in the parameters: a stretch that ends at 221 for k = 110, and at 223 for k = 111, ends at 2k + 1.

use super::members::{Member, Parameters};
use super::stretches::{self, Stretch};
use crate::argue::tidy::{among, any, tidy};
use lastmove_check::Relation::{Eq, Ge, Le, Lt};
use lastmove_check::models::law::{Piece, REMAINDER};
use lastmove_check::{Cond, Expr, Int, Item, Linear, Op};
use std::rc::Rc;

/// A part with more stretches has no short formula, since each gives at least one condition or listed place.
const MAX_STRETCHES: usize = 40;
/// A part whose length is the same in all the games, and at most this, is listed heap by heap: it needs no bounds that move.
const MAX_LISTED: usize = 160;
/// So is a stretch of one length, unless its block comes more often than this, when its bounds are shorter to say.
const MAX_LISTED_BLOCKS: usize = 2;

/// Some games of a family: a seed, and from there any number of steps in each direction.
pub struct Neighbourhood {
    /// The seed, and then one step from it in each direction.
    pub games: Vec<(Parameters, Rc<Member>)>,
    /// For each direction, a form in the parameters that is 0 at the seed, and that only a step in this direction changes.
    pub distances: Vec<Linear>,
    /// By how much a step changes its form.
    pub step: i64,
}

/// One column of the tables, as a formula in the heap and its remainder.
#[derive(Clone, PartialEq)]
pub struct ColumnFormula {
    pub period: Linear,
    pub preperiod: Linear,
    /// Each entry with the condition for where it stands. Those do not overlap.
    pub entries: Vec<(Expr, Cond)>,
}

/// The same part of each game's table.
struct Part<'a> {
    tables: Vec<&'a [u32]>,
    /// The heap for the preperiod, and its remainder for the period.
    place: Expr,
    /// In the period, the place cannot pass the part's end.
    is_period: bool,
    /// Whether the entries are numbers, and no outcomes.
    holds_numbers: bool,
}

/// Where one entry stands in a part.
struct EntryPlaces {
    entry: Expr,
    singles: Vec<Linear>,
    /// The conditions for its other places.
    conds: Vec<Cond>,
}

/// Where each entry stands in a part, in the order in which they were first met.
#[derive(Default)]
struct Places(Vec<EntryPlaces>);

impl Places {
    /// The places of this entry so far, which are none if it is new.
    fn of(&mut self, entry: Expr) -> &mut EntryPlaces {
        let known = self.0.iter().position(|known| known.entry == entry);
        let index = known.unwrap_or(self.0.len());
        if known.is_none() {
            self.0.push(EntryPlaces {
                entry,
                singles: Vec::new(),
                conds: Vec::new(),
            });
        }
        &mut self.0[index]
    }

    /// Each entry with one condition on the place for all its places.
    fn conditions(self, place: &Expr) -> Vec<(Expr, Cond)> {
        let mut entries = Vec::new();
        for EntryPlaces {
            entry,
            singles,
            mut conds,
        } in self.0
        {
            if !singles.is_empty() {
                conds.push(is_one_of(place.clone(), &singles));
            }
            if let Some(cond) = any(conds) {
                entries.push((entry, cond));
            }
        }
        entries
    }
}

/// The condition that the place equals one of the forms.
fn is_one_of(place: Expr, forms: &[Linear]) -> Cond {
    let as_number = |form: &Linear| {
        if !form.terms.is_empty() {
            return None;
        }
        i64::try_from(&form.constant).ok()
    };
    if let Some(numbers) = forms.iter().map(as_number).collect::<Option<Vec<_>>>() {
        return among(place, &numbers);
    }
    if let [only] = forms {
        return place.is(Eq, only.expr());
    }
    let items = forms.iter().map(|form| Item::Value(form.expr()));
    Cond::In(place, items.collect())
}

/// A condition that every heap meets.
fn always(heap: &str) -> Cond {
    Expr::name(heap).is(Ge, Expr::int(0))
}

/// The quotient, without a division by 1.
fn divided(dividend: &Expr, divisor: usize) -> Expr {
    match divisor {
        1 => dividend.clone(),
        _ => dividend.clone().op(Op::Div, Expr::int(divisor)),
    }
}

/// For a block that counts upwards in even steps, such as `3 3 4 4 5 5`, its entry at a place.
fn counting_entry(block: &[u32], place: &Expr) -> Option<Expr> {
    let width = block.iter().position(|&entry| entry != block[0])?;
    for (index, &entry) in block.iter().enumerate() {
        if entry as usize != block[0] as usize + index / width {
            return None;
        }
    }
    Some(tidy(
        &divided(place, width).op(Op::Add, Expr::int(block[0])),
    ))
}

/// The condition that the place is from `start` on and below `end`, with whichever of them is given.
fn between(place: &Expr, start: Option<Expr>, end: Option<Linear>) -> Option<Cond> {
    // "≤ k" reads better than "< k+1".
    let below_end = end.map(|end| {
        if end.constant == Int::ONE {
            (Le, end.plus(-1, &Linear::number(1)).expr())
        } else {
            (Lt, end.expr())
        }
    });
    match (start, below_end) {
        (None, None) => None,
        (None, Some(below_end)) => Some(Cond::Compare(place.clone(), vec![below_end])),
        (Some(start), None) => Some(place.clone().is(Ge, start)),
        (Some(start), Some(below_end)) => {
            Some(Cond::Compare(start, vec![(Le, place.clone()), below_end]))
        }
    }
}

impl Neighbourhood {
    /// The linear form in the parameters that has these values in the games, if its coefficients are whole.
    fn interpolate(&self, values: impl IntoIterator<Item = i64>) -> Option<Linear> {
        let mut values = values.into_iter();
        let at_seed = values.next()?;
        let mut form = Linear::number(at_seed);
        for (value, distance) in values.zip(&self.distances) {
            let change = value - at_seed;
            if change % self.step != 0 {
                return None;
            }
            form = form.plus(change / self.step, distance);
        }
        Some(form)
    }

    /// A formula for one column of all the games. `periods` has one for each game, which must be a multiple of the column's.
    /// `holds_numbers` says that the entries are numbers, and no outcomes.
    pub fn fit(
        &self,
        column: usize,
        heap: &str,
        periods: &[u64],
        holds_numbers: bool,
    ) -> Option<ColumnFormula> {
        let mut early_tables = Vec::new();
        let mut period_tables = Vec::new();
        for ((_, member), &period) in self.games.iter().zip(periods) {
            let cycle = member.cycles[column]?;
            if period % cycle.period != 0 {
                return None;
            }
            let table = &member.columns[column];
            let start = cycle.preperiod.next_multiple_of(period) as usize;
            early_tables.push(&table[..cycle.preperiod as usize]);
            period_tables.push(table.get(start..start + period as usize)?);
        }
        let period = self.interpolate(periods.iter().map(|&period| period as i64))?;
        let preperiod = self.interpolate(early_tables.iter().map(|table| table.len() as i64))?;
        let early = Part {
            tables: early_tables,
            place: Expr::name(heap),
            is_period: false,
            holds_numbers,
        };
        let periodic = Part {
            tables: period_tables,
            place: if period.terms.is_empty() {
                Expr::name(heap).op(Op::Mod, period.expr())
            } else {
                Expr::name(REMAINDER)
            },
            is_period: true,
            holds_numbers,
        };

        let mut entries = self.fit_part(&early, heap)?;
        for (entry, in_period) in self.fit_part(&periodic, heap)? {
            let mut conds = Vec::new();
            if preperiod != Linear::default() {
                conds.push(Expr::name(heap).is(Ge, preperiod.expr()));
            }
            if in_period != always(heap) {
                conds.push(in_period);
            }
            let cond = Cond::all(conds).unwrap_or(always(heap));
            match entries.iter_mut().find(|(known, _)| *known == entry) {
                Some((_, known)) => *known = any([known.clone(), cond])?,
                None => entries.push((entry, cond)),
            }
        }
        Some(ColumnFormula {
            period,
            preperiod,
            entries,
        })
    }

    /// The entries of one part, each with the condition for where it stands.
    fn fit_part(&self, part: &Part, heap: &str) -> Option<Vec<(Expr, Cond)>> {
        let tables = &part.tables;
        if part.is_period {
            let is_level = |table: &&[u32]| table.iter().all(|&entry| entry == table[0]);
            if tables.iter().all(is_level) {
                let entry = self.interpolate(tables.iter().map(|table| table[0].into()))?;
                return Some(vec![(entry.expr(), always(heap))]);
            }
            if part.holds_numbers
                && tables.iter().all(|table| *table == tables[0])
                && let Some(entry) = counting_entry(tables[0], &part.place)
            {
                return Some(vec![(entry, always(heap))]);
            }
        }

        let mut places = Places::default();
        let length = tables[0].len();
        if length <= MAX_LISTED && tables.iter().all(|table| table.len() == length) {
            self.add_singly(part, &vec![0; tables.len()], length, &mut places)?;
        } else {
            self.add_by_stretches(part, &mut places)?;
        }
        Some(places.conditions(&part.place))
    }

    /// Cuts each game's part into stretches, and adds the places of their entries. `None` unless all are cut alike.
    fn add_by_stretches(&self, part: &Part, places: &mut Places) -> Option<()> {
        let mut cuts = Vec::new();
        for table in &part.tables {
            cuts.push(stretches::cut(table, MAX_STRETCHES)?);
        }
        let count = cuts[0].len();
        if cuts.iter().any(|cut| cut.len() != count) {
            return None;
        }
        for (index, first) in cuts[0].iter().enumerate() {
            let in_each_game = Vec::from_iter(cuts.iter().map(|cut| &cut[index]));
            let is_like_first = |other: &&Stretch| {
                other.block.len() == first.block.len() && other.saltus == first.saltus
            };
            if !in_each_game.iter().all(is_like_first) {
                return None;
            }
            let length = first.heaps.len();
            if length <= MAX_LISTED_BLOCKS * first.block.len()
                && in_each_game.iter().all(|other| other.heaps.len() == length)
            {
                let starts = Vec::from_iter(in_each_game.iter().map(|other| other.heaps.start));
                self.add_singly(part, &starts, length, places)?;
            } else {
                let ends_period = part.is_period && index + 1 == count;
                self.add_stretch(part, &in_each_game, ends_period, places)?;
            }
        }
        Some(())
    }

    /// Adds so many places one by one, which in each game begin at its entry of `starts`.
    fn add_singly(
        &self,
        part: &Part,
        starts: &[usize],
        length: usize,
        places: &mut Places,
    ) -> Option<()> {
        for offset in 0..length {
            let tables = part.tables.iter().zip(starts);
            let entry =
                self.interpolate(tables.map(|(table, start)| table[start + offset].into()))?;
            let place = self.interpolate(starts.iter().map(|start| (start + offset) as i64))?;
            places.of(entry.expr()).singles.push(place);
        }
        Some(())
    }

    /// Adds the conditions for the entries of one stretch, which is given as it is in each game.
    fn add_stretch(
        &self,
        part: &Part,
        in_each_game: &[&Stretch],
        ends_period: bool,
        places: &mut Places,
    ) -> Option<()> {
        let place = &part.place;
        let first = in_each_game[0];
        let size = first.block.len();
        let start = self.interpolate(in_each_game.iter().map(|other| other.heaps.start as i64))?;
        let end = self.interpolate(in_each_game.iter().map(|other| other.heaps.end as i64))?;
        let lower = if first.heaps.start == 0 {
            None
        } else {
            Some(start.expr())
        };
        let upper = if ends_period { None } else { Some(end) };
        let bounds = between(place, lower, upper);

        // If the stretch starts at the same residue in every game, the residue of the place itself tells the entry.
        let offset = tidy(&place.clone().op(Op::Sub, start.expr()));
        let start_residue = first.heaps.start % size;
        let is_aligned = in_each_game
            .iter()
            .all(|other| other.heaps.start % size == start_residue);
        let (counted, shift) = if is_aligned {
            (place, start_residue)
        } else {
            (&offset, 0)
        };
        let residue = counted.clone().op(Op::Mod, Expr::int(size));
        let mut blocks = Vec::from_iter(in_each_game.iter().map(|other| other.block.clone()));
        for block in &mut blocks {
            block.rotate_right(shift);
        }

        let is_same_everywhere =
            first.saltus == 0 && blocks.iter().all(|block| *block == blocks[0]);
        let entries = if part.holds_numbers
            && is_same_everywhere
            && let Some(entry) = counting_entry(&blocks[0], &residue)
        {
            vec![(entry, Vec::from_iter(0..size as i64))]
        } else {
            let climb = Expr::int(first.saltus).op(Op::Mul, divided(&offset, size));
            self.entries_with_residues(&blocks, &climb)?
        };
        for (entry, residues) in entries {
            let mut conds = Vec::from_iter(bounds.clone());
            if residues.len() < size {
                conds.push(among(residue.clone(), &residues));
            }
            let cond = Cond::all(conds).unwrap_or(place.clone().is(Ge, Expr::int(0)));
            places.of(entry).conds.push(cond);
        }
        Some(())
    }

    /// Each entry of a block, plus `climb`, with the indices in the block at which it stands. `blocks` has it for each game.
    fn entries_with_residues(
        &self,
        blocks: &[Vec<u32>],
        climb: &Expr,
    ) -> Option<Vec<(Expr, Vec<i64>)>> {
        let mut entries: Vec<(Expr, Vec<i64>)> = Vec::new();
        for residue in 0..blocks[0].len() {
            let in_first_block =
                self.interpolate(blocks.iter().map(|block| block[residue].into()))?;
            let entry = tidy(&climb.clone().op(Op::Add, in_first_block.expr()));
            match entries.iter_mut().find(|(known, _)| *known == entry) {
                Some((_, residues)) => residues.push(residue as i64),
                None => entries.push((entry, vec![residue as i64])),
            }
        }
        Some(entries)
    }
}

impl ColumnFormula {
    /// The condition for where the entry is 0.
    pub fn zeros(&self, heap: &str) -> Cond {
        match self
            .entries
            .iter()
            .find(|(entry, _)| *entry == Expr::int(0))
        {
            Some((_, cond)) => cond.clone(),
            None => Expr::name(heap).is(Lt, Expr::int(0)),
        }
    }

    /// A piece for each entry but `left_out`. The last piece has no condition.
    pub fn pieces(&self, left_out: Option<&Expr>) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for (entry, cond) in &self.entries {
            if Some(entry) != left_out {
                pieces.push(Piece {
                    when: Some(cond.clone()),
                    is: entry.clone(),
                });
            }
        }
        if let Some(last) = pieces.last_mut() {
            last.when = None;
        }
        pieces
    }
}
