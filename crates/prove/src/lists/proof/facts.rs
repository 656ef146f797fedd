//! Facts that tie some folds of a list together, such as "the largest entry is at most the sum".
//!
//! A candidate is one comparison or an `or` of two, and holds of all sample lists. Beside the samples stand *fakes*: their
//! values, slightly changed. The candidates that rule out most fakes are taken, and the checker's induction has the last word.

use crate::lists::guess::lists::{ListMaker, constants, each_part_of_game};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::Relation::{self, Eq, Ge, Le, Lt, Ne};
use lastmove_check::{Cond, Expr, Fold, List, ListPiece, Op, View};
use lastmove_rules::lists::evaluate::Workspace;
use lastmove_rules::lists::rulebook::Rulebook;
use std::cell::RefCell;

const REAL: usize = 1024;
const FAKE: usize = 6 * REAL;
const MAX_TERMS: usize = 14;
const MAX_FACTS: usize = 48;

pub struct FactFinder<'b> {
    book: &'b Rulebook<'b>,
    maker: ListMaker<'b>,
    found: Vec<(Vec<Expr>, Vec<Cond>)>,
}

/// A comparison, and a bit for each sample and then each fake of which it holds.
struct Comparing {
    cond: Cond,
    bits: Vec<u64>,
}

type Keeps<'k> = &'k dyn Fn(&[Cond], &Cond) -> Result<bool>;

/// The list that a view or a comprehension is of, if it uses no other name.
fn source(list: &List) -> Option<&str> {
    match list {
        List::Name(name) => Some(name),
        List::View(_, list) => source(list),
        List::Each(each) => source(&each.of).filter(|_| {
            each.exprs()
                .iter()
                .all(|own| !own.has_name(&|name| name != each.name))
        }),
        List::Pieces(_) => None,
    }
}

/// The list with another at its source.
fn rebased(list: &List, base: &List) -> List {
    match list {
        List::View(view, list) => view.of(rebased(list, base)),
        List::Each(each) => {
            rebased(&each.of, base).each(&each.name, each.value.clone(), each.test.clone())
        }
        List::Name(_) | List::Pieces(_) => base.clone(),
    }
}

/// The lists that joining this one's folds needs: it, and the same with the other parity of places.
fn with_twins(list: &List) -> Vec<List> {
    match list {
        List::View(View::OddPlaces | View::EvenPlaces, inner) => with_twins(inner)
            .into_iter()
            .flat_map(|own| [View::OddPlaces.of(own.clone()), View::EvenPlaces.of(own)])
            .collect(),
        List::View(view, inner) => with_twins(inner)
            .into_iter()
            .map(|own| view.of(own))
            .collect(),
        List::Each(each) => with_twins(&each.of)
            .into_iter()
            .map(|own| own.each(&each.name, each.value.clone(), each.test.clone()))
            .collect(),
        List::Name(_) | List::Pieces(_) => vec![list.clone()],
    }
}

/// What the rules make of whole stretches, as views of the game's list.
fn mappings(book: &Rulebook, whole: &List) -> Vec<List> {
    let parts = book
        .game
        .normal
        .moves
        .iter()
        .flat_map(|rule| match &rule.list {
            Some(List::Pieces(all)) => Vec::from_iter(all.iter().filter_map(|own| {
                if let ListPiece::Spread(own) = own {
                    Some(own)
                } else {
                    None
                }
            })),
            other => Vec::from_iter(other),
        });
    parts
        .filter(|own| !matches!(own, List::Name(_)) && source(own).is_some())
        .map(|own| rebased(own, whole))
        .collect()
}

/// The folds in these expressions and in the rules, and those that joining them needs, all as folds of the game's list.
pub fn folds_of(book: &Rulebook, exprs: &[&Expr]) -> Vec<Expr> {
    let (whole, found) = (List::name(book.game.heap()), RefCell::new(Vec::new()));
    let note = |part: &Expr| match part {
        Expr::Fold(fold, list) if source(list).is_some() => {
            found.borrow_mut().push((*fold, rebased(list, &whole)))
        }
        Expr::Fold(fold, list) if matches!(**list, List::Pieces(_)) => {
            found.borrow_mut().push((*fold, whole.clone()))
        }
        _ => {}
    };
    note(&Fold::Len.of(whole.clone()));
    exprs
        .iter()
        .for_each(|expr| _ = expr.find::<()>(&|part| (note(part), None).1));
    each_part_of_game(book, &note);
    let mut found = found.take();
    for mapping in mappings(book, &whole) {
        let (entry, size) = (
            Expr::name("x"),
            book.kind().and_then(|kind| kind.drop.clone()),
        );
        let left = size.map_or(mapping.clone(), |size| {
            mapping
                .clone()
                .each("x", entry.clone(), Some(entry.is(Ne, Expr::Int(size.0))))
        });
        found.extend(Vec::from_iter(
            found
                .iter()
                .map(|(fold, list)| (*fold, rebased(list, &left))),
        ));
        found.push((Fold::Min, mapping));
    }
    let mut all = Vec::new();
    for (fold, list) in found
        .iter()
        .flat_map(|(fold, list)| with_twins(list).into_iter().map(move |own| (*fold, own)))
    {
        let least = (fold == Fold::Argmin).then_some(Fold::Min);
        let keeps_length = matches!(&list, List::Each(each) if each.test.is_none());
        let length = (!keeps_length && !matches!(fold, Fold::Sum | Fold::Xor)).then_some(Fold::Len);
        for term in [fold]
            .into_iter()
            .filter(|&own| own != Fold::Len || !keeps_length)
            .chain(least)
            .chain(length)
            .map(|own| own.of(list.clone()))
        {
            all.extend((!all.contains(&term)).then_some(term));
        }
    }
    all.truncate(MAX_TERMS);
    all
}

impl<'b> FactFinder<'b> {
    pub fn new(book: &'b Rulebook) -> FactFinder<'b> {
        FactFinder {
            book,
            maker: ListMaker::new(book, None),
            found: Vec::new(),
        }
    }

    /// The terms' values on sample lists, and then the fakes.
    fn rows(&mut self, terms: &[Expr], pace: &Pace) -> Option<Vec<Vec<i64>>> {
        let (values, mut frame) = (
            Vec::from_iter(terms.iter().map(|term| self.book.names.number(term))),
            Workspace::new(pace),
        );
        let far = constants(self.book)
            .last()
            .map_or(0, |own| *own.min(&(1 << 40)))
            + 2;
        let mut rows = Vec::new();
        for round in 0..REAL {
            let mut list = self.maker.entries(
                round % 5 + round % 7 / 6 * 4,
                [1, 2, 3, 5, 12, far, 2 * far + 30][round / 35 % 7],
            );
            self.book.settle(&mut list, 0);
            frame.load(&list, &[]);
            rows.push(
                values
                    .iter()
                    .map(|own| frame.number(own).ok().filter(|own| own.abs() < 1 << 59))
                    .collect::<Option<Vec<_>>>()?,
            );
        }
        for round in 0..FAKE {
            let mut row = rows[round % REAL].clone();
            if round >= FAKE / 2 {
                // This one keeps each linear equation that the samples meet.
                let [more, less] = [0; 2].map(|_| self.maker.below(REAL as i64) as usize);
                (0..row.len()).for_each(|at| row[at] += rows[more][at] - rows[less][at]);
            }
            for _ in 0..[1, 1, 2, 0, 0, 1][round / REAL] {
                let (at, other) = (
                    self.maker.below(row.len() as i64) as usize,
                    self.maker.below(row.len() as i64) as usize,
                );
                row[at] = [
                    row[at] + 1,
                    row[at] - 1,
                    row[other],
                    row[other] + 1,
                    self.maker.below(5) - 1,
                ][self.maker.below(5) as usize];
            }
            rows.push(row);
        }
        Some(rows)
    }

    /// The simplest come first. With how many of them may be the first half of an `or`.
    fn comparisons(&self, terms: &[Expr], rows: &[Vec<i64>]) -> (Vec<Comparing>, usize) {
        let (mut all, count) = (Vec::<Comparing>::new(), terms.len());
        let mut add = |cond: Cond, test: &dyn Fn(&[i64]) -> bool| {
            let bits = rows.chunks(64).map(|rows| {
                rows.iter()
                    .rfold(0, |bits, row| bits << 1 | u64::from(test(row)))
            });
            all.push(Comparing {
                cond,
                bits: bits.collect(),
            });
            all.len()
        };
        let (mut guards, parity) = (0, |term: &Expr| term.clone().op(Op::Mod, Expr::int(2)));
        let bounds = Vec::from_iter(
            (0..=3).chain(
                constants(self.book)
                    .split_off(&3)
                    .into_iter()
                    .take(2)
                    .flat_map(|own| [own, own.saturating_add(1)]),
            ),
        );
        for (a, &bound) in bounds
            .iter()
            .flat_map(|bound| (0..count).map(move |a| (a, bound)))
        {
            for (relation, bound) in [(Ge, bound), (Le, bound - 1)] {
                add(terms[a].clone().is(relation, Expr::int(bound)), &|row| {
                    relation.holds(&row[a], &bound)
                });
            }
        }
        let pairs = || {
            (0..count)
                .flat_map(|a| (0..count).map(move |b| (a, b)))
                .filter(|(a, b)| a != b)
        };
        for relation in [Ne, Eq, Le, Lt] as [Relation; 4] {
            for (a, b) in pairs().filter(|(a, b)| a > b || matches!(relation, Le | Lt)) {
                let so_far = add(terms[a].clone().is(relation, terms[b].clone()), &|row| {
                    relation.holds(&row[a], &row[b])
                });
                guards = if relation == Ne { so_far } else { guards };
            }
        }
        for (a, b) in pairs() {
            add(
                terms[a]
                    .clone()
                    .op(Op::Add, Expr::int(1))
                    .is(Eq, terms[b].clone()),
                &|row| row[a] + 1 == row[b],
            );
        }
        for (a, b) in pairs().filter(|(a, b)| a < b) {
            add(parity(&terms[a]).is(Eq, parity(&terms[b])), &|row| {
                (row[a] - row[b]) % 2 == 0
            });
            for c in (0..count).filter(|&c| c != a && c != b) {
                for relation in [Eq, Le] {
                    add(
                        terms[a]
                            .clone()
                            .op(Op::Add, terms[b].clone())
                            .is(relation, terms[c].clone()),
                        &|row| relation.holds(&(row[a] + row[b]), &row[c]),
                    );
                }
            }
        }
        (all, guards)
    }

    /// Facts about these folds, which the checker's induction shows together.
    pub fn about(&mut self, terms: Vec<Expr>, keeps: Keeps, pace: &Pace) -> Result<Vec<Cond>> {
        if let Some((_, facts)) = self
            .found
            .iter()
            .find(|(own, _)| own.len() == terms.len() && own.iter().all(|own| terms.contains(own)))
        {
            return Ok(facts.clone());
        }
        let Some(rows) = self.rows(&terms, pace) else {
            return pace.check().map(|()| Vec::new());
        };
        let (all, guards) = self.comparisons(&terms, &rows);
        let (words, none) = (
            REAL / 64,
            Comparing {
                cond: Cond::Or(Vec::new()),
                bits: vec![0; rows.len() / 64],
            },
        );
        let is_true =
            |a: &Comparing, b: &Comparing| (0..words).all(|at| a.bits[at] | b.bits[at] == u64::MAX);
        let mut candidates = Vec::from_iter(
            all.iter()
                .filter(|own| is_true(&none, own))
                .map(|own| (&none, own)),
        );
        let open = |some: &'_ [Comparing]| {
            Vec::from_iter((0..some.len()).filter(|&at| !is_true(&none, &all[at])))
        };
        let others = open(&all);
        for a in open(&all[..guards]) {
            pace.tick(others.len() as u64)?;
            candidates.extend(
                others
                    .iter()
                    .filter(|&&b| b > a && is_true(&all[a], &all[b]))
                    .map(|&b| (&all[a], &all[b])),
            );
        }
        let cond = |(a, b): &(&Comparing, &Comparing)| {
            if std::ptr::eq(*a, &none) {
                b.cond.clone()
            } else {
                Cond::Or(vec![a.cond.clone(), b.cond.clone()])
            }
        };
        let (mut chosen, mut facts) = (Vec::<(&Comparing, &Comparing)>::new(), Vec::new());
        for _ in 0..4 {
            let rule_out = |left: &mut [u64], (a, b): &(&Comparing, &Comparing)| {
                (0..left.len()).for_each(|at| left[at] &= a.bits[at] | b.bits[at])
            };
            let (mut left, known) = (vec![u64::MAX; none.bits.len()], chosen.len());
            chosen.iter().for_each(|own| rule_out(&mut left, own));
            let mut useful = Vec::from_iter(0..candidates.len());
            while chosen.len() < MAX_FACTS {
                pace.tick((useful.len() * left.len()) as u64 / 4)?;
                let gain = |&at: &usize| {
                    let (a, b) = candidates[at];
                    let gone: u32 = (words..left.len())
                        .map(|at| (left[at] & !(a.bits[at] | b.bits[at])).count_ones())
                        .sum();
                    gone * if std::ptr::eq(a, &none) { 1000 } else { 1 }
                };
                useful.retain(|own| gain(own) > 0);
                let Some(best) = useful.iter().copied().rev().max_by_key(gain) else {
                    break;
                };
                rule_out(&mut left, &candidates[best]);
                chosen.push(candidates[best]);
            }
            let (tried, is_same) = (
                chosen.clone(),
                |a: &(&Comparing, &Comparing), b: &(&Comparing, &Comparing)| {
                    std::ptr::eq(a.0, b.0) && std::ptr::eq(a.1, b.1)
                },
            );
            candidates.retain(|own| !tried.iter().any(|tried| is_same(own, tried)));
            loop {
                facts = chosen.iter().map(cond).collect();
                let mut kept = chosen[..known].to_vec();
                for (own, fact) in chosen.iter().zip(&facts).skip(known) {
                    kept.extend(keeps(&facts, fact)?.then_some(*own));
                }
                if std::mem::replace(&mut chosen, kept).len() == chosen.len() {
                    break;
                }
            }
            if chosen.len() == tried.len() {
                break;
            }
        }
        self.found.push((terms, facts.clone()));
        Ok(facts)
    }
}
