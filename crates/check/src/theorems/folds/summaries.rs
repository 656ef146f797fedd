//! Lists of unknown length, and what expressions about them are worth.
//!
//! Such a list is made of entries and of stretches. Each fold of a stretch is an unknown integer, and the fold of a list is
//! joined from those of its strands.

use crate::arithmetic::{Affine, Prop, Unknowns};
use crate::game::Relation::{Eq, Ge, Le, Lt, Ne};
use crate::game::{Comprehension, Fold, List, ListKind, ListPiece, View};
use crate::game::{Cond, Expr, Function, Item, Op};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection, malformed, require, unproved};
use std::collections::HashMap;

type Result<T> = std::result::Result<T, Rejection>;

/// A term of a sum, with the copies that its definition keeps.
const WORD_BYTES: usize = 128;

/// What has been done to a stretch, apart from changing each entry.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Selection {
    Reversed,
    /// The entries that pass stay. The test is in terms of the original entry.
    Passing(Prop),
    /// Every second entry stays, from this index.
    Alternate(u8),
}

#[derive(Clone)]
pub struct Strand {
    /// Unless this holds, it is empty.
    present: Prop,
    /// The entry or, in a stretch, what each original entry has become.
    value: Affine,
    stretch: Option<(usize, Vec<Selection>)>,
}

pub type Strands = Vec<Strand>;

/// What names stand for. A later one hides an earlier one.
#[derive(Clone, Default)]
pub struct Bindings {
    pub numbers: Vec<(String, Affine)>,
    pub lists: Vec<(String, Strands)>,
}

pub struct Summaries<'a> {
    pub unknowns: Unknowns,
    pub meter: &'a Meter<'a>,
    kind: &'a ListKind,
    /// Stands for each original entry of a stretch. It occurs in what identifies a fold, and in no fold's value.
    each: Affine,
    stretches: usize,
    /// About how many words have been made.
    words: u64,
    folds: HashMap<(Fold, usize, Vec<Selection>, Affine), Affine>,
    /// All that an XOR has been taken of.
    pub xor_operands: Vec<Affine>,
}

fn find<T: Clone>(names: &[(String, T)], name: &str) -> Result<T> {
    let found = names
        .iter()
        .rfind(|(known, _)| known == name)
        .map(|(_, meaning)| meaning.clone());
    found.ok_or_else(|| malformed(format!("{name:?} has no meaning where it is used")))
}

fn no_fold(what: impl std::fmt::Display) -> Rejection {
    unproved(format!(
        "`{what}` is not made of folds and linear arithmetic"
    ))
}

impl Bindings {
    pub fn with_number(&self, name: &str, value: Affine) -> Bindings {
        Bindings {
            numbers: [&self.numbers[..], &[(name.into(), value)]].concat(),
            lists: self.lists.clone(),
        }
    }

    pub fn with_list(&self, name: &str, list: Strands) -> Bindings {
        Bindings {
            lists: [&self.lists[..], &[(name.into(), list)]].concat(),
            numbers: self.numbers.clone(),
        }
    }
}

impl Strand {
    pub fn entry(value: Affine) -> Strand {
        Strand {
            present: Prop::truth(true),
            value,
            stretch: None,
        }
    }

    /// The value of a single entry, with the condition under which it is there.
    pub fn as_entry(&self) -> Option<(&Affine, &Prop)> {
        self.stretch
            .is_none()
            .then_some((&self.value, &self.present))
    }

    /// Whether both are the same stretch, with the same done to it.
    pub fn is_same_stretch(&self, other: &Strand) -> bool {
        self.stretch.is_some()
            && (&self.stretch, &self.value, &self.present)
                == (&other.stretch, &other.value, &other.present)
    }

    fn size(&self) -> usize {
        let selections = self.stretch.iter().flat_map(|(_, all)| all);
        let tests = selections.map(|own| {
            if let Selection::Passing(test) = own {
                test.size()
            } else {
                1
            }
        });
        self.present.size() + self.value.size() + tests.sum::<usize>()
    }

    fn select(&mut self, selection: Selection) {
        match (&mut self.stretch, selection) {
            (_, Selection::Passing(test)) if test == Prop::truth(true) => {}
            (Some((_, selections)), selection) => selections.push(selection),
            (None, Selection::Passing(test)) => self.present = self.present.clone().and(test),
            (None, Selection::Alternate(1)) => self.present = Prop::truth(false),
            (None, _) => {}
        }
    }
}

impl<'a> Summaries<'a> {
    pub fn new(kind: &'a ListKind, meter: &'a Meter) -> Summaries<'a> {
        let (unknowns, each, folds, xor_operands) = Default::default();
        let mut own = Summaries {
            unknowns,
            meter,
            kind,
            each,
            stretches: 0,
            words: 0,
            folds,
            xor_operands,
        };
        own.each = own.any_entry();
        own
    }

    /// Counts what is made, in time and in memory.
    fn charge(&mut self, words: usize) -> Result<()> {
        self.words += words as u64;
        self.meter
            .spend(8 * words as u64)
            .and(self.meter.room(self.words, WORD_BYTES))
            .map(drop)
    }

    /// Any entry that a position may have.
    pub fn any_entry(&mut self) -> Affine {
        let ListKind { signed, drop, .. } = self.kind;
        self.unknowns.fresh(|own| match drop {
            Some(size) if size.0.is_zero() && !signed => own.is_number(Ge, 1),
            _ => Prop::all(drop.iter().map(|size| own.is_number(Ne, size.0.clone())))
                .and(Prop::truth(*signed).or(own.is_number(Ge, 0))),
        })
    }

    /// Any list of such entries.
    pub fn any_stretch(&mut self) -> Strands {
        self.stretches += 1;
        vec![Strand {
            stretch: Some((self.stretches, Vec::new())),
            ..Strand::entry(self.each.clone())
        }]
    }

    /// The condition under which a list is allowed as a target, and the list after `drop`.
    pub fn settled(&mut self, mut list: Strands) -> Result<(Prop, Strands)> {
        let mut needs = Vec::new();
        for strand in &mut list {
            if strand.stretch.is_some() && strand.value == self.each {
                continue;
            } else if !self.kind.signed {
                needs.push(
                    self.fold(Fold::Min, std::slice::from_ref(strand))?
                        .is_number(Ge, 0),
                );
            }
            if let Some(size) = &self.kind.drop {
                strand.select(Selection::Passing(
                    strand.value.is_number(Ne, size.0.clone()),
                ));
            }
        }
        Ok((Prop::all(needs), list))
    }

    pub fn cond(&mut self, names: &Bindings, cond: &Cond) -> Result<Prop> {
        let mut each = |parts: &[Cond]| {
            parts
                .iter()
                .map(|part| self.cond(names, part))
                .collect::<Result<Vec<_>>>()
        };
        let prop = match cond {
            Cond::And(parts) => Prop::all(each(parts)?),
            Cond::Or(parts) => Prop::any(each(parts)?),
            Cond::Not(inner) => !self.cond(names, inner)?,
            Cond::Compare(_, links) => {
                let sides = cond
                    .exprs()
                    .into_iter()
                    .map(|own| self.number(names, own))
                    .collect::<Result<Vec<_>>>()?;
                Prop::all(
                    sides
                        .windows(2)
                        .zip(links)
                        .map(|(pair, (relation, _))| pair[0].is(*relation, &pair[1])),
                )
            }
            Cond::In(member, set) => {
                let member = self.number(names, member)?;
                self.member(names, &member, set)?
            }
        };
        self.charge(prop.size()).map(|()| prop)
    }

    pub fn member(&mut self, names: &Bindings, member: &Affine, set: &[Item]) -> Result<Prop> {
        let mut test = |item: &Item| match item {
            Item::Value(value) => Ok(member.is(Eq, &self.number(names, value)?)),
            Item::Range(low, None) => Ok(member.is(Ge, &self.number(names, low)?)),
            Item::Range(low, Some(high)) => Ok(member
                .is(Ge, &self.number(names, low)?)
                .and(member.is(Le, &self.number(names, high)?))),
            named => Err(no_fold(named)),
        };
        set.iter()
            .map(&mut test)
            .collect::<Result<Vec<_>>>()
            .map(Prop::any)
    }

    pub fn number(&mut self, names: &Bindings, expr: &Expr) -> Result<Affine> {
        self.meter.spend(100)?;
        let (op, a, b) = match expr {
            Expr::Int(value) if int::bits(value) <= 128 => {
                return Ok(Affine::number(value.clone()));
            }
            Expr::Name(name) => return find(&names.numbers, name),
            Expr::Neg(a) => return Ok(self.number(names, a)?.times(-1)),
            Expr::Fold(fold, list) => {
                return self
                    .list(names, list)
                    .and_then(|list| self.fold(*fold, &list));
            }
            Expr::Call(Function::Abs, arguments) if arguments.len() == 1 => {
                let own = self.number(names, &arguments[0])?;
                (Op::Max, own.times(-1), own)
            }
            Expr::Binary(op, a, b) => (*op, self.number(names, a)?, self.number(names, b)?),
            Expr::Int(_) | Expr::Call(..) => return Err(no_fold(expr)),
        };
        self.charge(a.size() + b.size())?;
        let short = |own: &Affine| own.as_number().filter(|own| int::bits(own) <= 128).cloned();
        Ok(match (op, short(&a), short(&b)) {
            (Op::Add, ..) => a.plus(1, &b),
            (Op::Sub, ..) => a.plus(-1, &b),
            (Op::Mul, Some(factor), _) => b.times(factor),
            (Op::Mul, _, Some(factor)) => a.times(factor),
            (Op::Div, _, Some(divisor)) if divisor > Int::ZERO => {
                self.unknowns.quotient(&a, &divisor)
            }
            (Op::Mod, _, Some(divisor)) if divisor > Int::ZERO => {
                self.unknowns.remainder(&a, &divisor)
            }
            (Op::Min, ..) => self.unknowns.choice(&a.is(Le, &b), &a, &b),
            (Op::Max, ..) => self.unknowns.choice(&a.is(Ge, &b), &a, &b),
            (Op::Xor, ..) => {
                self.xor_operands.extend([a.clone(), b.clone()]);
                self.unknowns.xor(&a, &b)
            }
            _ => return Err(no_fold(expr)),
        })
    }

    /// The strands of a bag come in no particular order.
    fn require_order(&self) -> Result<()> {
        require(
            self.kind.is_row,
            "a bag has no order, so its folds must not depend on one",
        )
    }

    pub fn list(&mut self, names: &Bindings, list: &List) -> Result<Strands> {
        let strands = match list {
            List::Name(name) => find(&names.lists, name)?,
            List::Pieces(pieces) => {
                let mut piece = |piece: &ListPiece| match piece {
                    ListPiece::Entry(entry) => Ok(vec![Strand::entry(self.number(names, entry)?)]),
                    ListPiece::Spread(list) => self.list(names, list),
                };
                pieces
                    .iter()
                    .map(&mut piece)
                    .collect::<Result<Vec<_>>>()?
                    .concat()
            }
            List::Each(each) => self.comprehension(names, each)?,
            List::View(View::Reverse, list) => {
                let mut strands = self.require_order().and_then(|()| self.list(names, list))?;
                strands.reverse();
                strands
                    .iter_mut()
                    .for_each(|strand| strand.select(Selection::Reversed));
                strands
            }
            List::View(view @ (View::OddPlaces | View::EvenPlaces), list) => {
                let strands = self.require_order().and_then(|()| self.list(names, list))?;
                self.alternate(strands, (*view == View::EvenPlaces).into())?
            }
            List::View(..) => return Err(no_fold(list)),
        };
        self.charge(strands.iter().map(Strand::size).sum())
            .map(|()| strands)
    }

    fn comprehension(&mut self, names: &Bindings, each: &Comprehension) -> Result<Strands> {
        // A fold inside would take this list's entry for one of its own.
        let is_spent = || self.meter.spend(8).is_err();
        let is_entry = |part: &Expr| {
            (is_spent() || matches!(part, Expr::Name(name) if *name == each.name)).then_some(())
        };
        let captures = |part: &Expr| {
            if let Expr::Fold(..) = part {
                part.find(&is_entry)
            } else {
                is_spent().then_some(())
            }
        };
        if let Some(inner) = each
            .exprs()
            .into_iter()
            .find(|own| own.find(&captures).is_some())
        {
            return self.meter.heed().and(Err(no_fold(inner)));
        }
        let mut strands = self.list(names, &each.of)?;
        for strand in &mut strands {
            self.charge(
                names.numbers.len()
                    + names
                        .lists
                        .iter()
                        .flat_map(|(_, own)| own)
                        .map(Strand::size)
                        .sum::<usize>(),
            )?;
            let inner = names.with_number(&each.name, strand.value.clone());
            if let Some(test) = &each.test {
                strand.select(Selection::Passing(self.cond(&inner, test)?));
            }
            strand.value = self.number(&inner, &each.value)?;
        }
        Ok(strands)
    }

    /// The entries whose index, counted from 0, has the parity of `first`.
    fn alternate(&mut self, strands: Strands, first: u8) -> Result<Strands> {
        let (mut before, mut kept) = (Affine::number(first), Vec::new());
        for strand in strands {
            self.charge(2 * strand.size() + 8 * before.size())?;
            let parity = self.unknowns.remainder(&before, &2.into());
            for own in 0..2 {
                let present = strand.present.clone().and(parity.is_number(Eq, own));
                let mut half = Strand {
                    present,
                    ..strand.clone()
                };
                half.select(Selection::Alternate(own));
                kept.extend((half.present != Prop::truth(false)).then_some(half));
            }
            before = before.plus(1, &self.of_strand(Fold::Len, &strand));
        }
        Ok(kept)
    }

    fn of_strand(&mut self, fold: Fold, strand: &Strand) -> Affine {
        let (zero, one) = (Affine::number(0), Affine::number(1));
        let value = match (&strand.stretch, fold) {
            (Some((id, selections)), _) => self.of_stretch(fold, *id, selections, &strand.value),
            (None, Fold::Len) => one,
            (None, Fold::Lead) => self
                .unknowns
                .choice(&strand.value.is(Eq, &zero), &one, &zero),
            (None, Fold::Argmin) => zero.clone(),
            (None, _) => strand.value.clone(),
        };
        self.unknowns.choice(&strand.present, &value, &zero)
    }

    /// All that is known of it is that a length is not negative, and that any fold of the empty list is 0.
    fn of_stretch(
        &mut self,
        fold: Fold,
        id: usize,
        selections: &[Selection],
        value: &Affine,
    ) -> Affine {
        let key = (
            fold,
            id,
            selections.to_vec(),
            if fold == Fold::Len {
                Affine::number(0)
            } else {
                value.clone()
            },
        );
        if let Some(known) = self.folds.get(&key) {
            return known.clone();
        }
        let length = (fold != Fold::Len).then(|| self.of_stretch(Fold::Len, id, selections, value));
        let own = self.unknowns.fresh(|own| match length {
            Some(length) => length.is_number(Ge, 1).or(own.is_number(Eq, 0)),
            None => own.is_number(Ge, 0),
        });
        self.folds.entry(key).or_insert(own).clone()
    }

    pub fn fold(&mut self, fold: Fold, list: &[Strand]) -> Result<Affine> {
        if let Fold::First | Fold::Last | Fold::Lead | Fold::Argmin = fold {
            self.require_order()?;
        }
        self.charge(4 * list.len().pow(2) + list.iter().map(Strand::size).sum::<usize>())?;
        // The length, the least entry and the fold of the strands so far.
        let (mut length, mut least, mut all) =
            (Affine::number(0), Affine::number(0), Affine::number(0));
        for strand in list {
            let (more, own) = (
                self.of_strand(Fold::Len, strand),
                self.of_strand(fold, strand),
            );
            let (was_empty, has_more) = (length.is_number(Le, 0), more.is_number(Ge, 1));
            let beats = |better: Prop| has_more.clone().and(was_empty.clone().or(better));
            all = match fold {
                Fold::Len | Fold::Sum => all.plus(1, &own),
                Fold::Xor => {
                    self.xor_operands.push(strand.value.clone());
                    self.unknowns.xor(&all, &own)
                }
                Fold::Min => self.unknowns.choice(&beats(own.is(Lt, &all)), &own, &all),
                Fold::Max => self.unknowns.choice(&beats(all.is(Lt, &own)), &own, &all),
                Fold::First => self.unknowns.choice(&was_empty, &own, &all),
                Fold::Last => self.unknowns.choice(&has_more, &own, &all),
                Fold::Lead => {
                    self.unknowns
                        .choice(&all.is(Eq, &length), &length.plus(1, &own), &all)
                }
                Fold::Argmin => {
                    let own_least = self.of_strand(Fold::Min, strand);
                    let is_less = beats(own_least.is(Lt, &least));
                    least = self.unknowns.choice(&is_less, &own_least, &least);
                    self.unknowns.choice(&is_less, &length.plus(1, &own), &all)
                }
                Fold::Gcd | Fold::Repeats => return Err(no_fold(fold.name())),
            };
            length = length.plus(1, &more);
        }
        Ok(all)
    }
}
