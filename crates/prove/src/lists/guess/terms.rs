//! The vocabulary of guesses: folds of views of the list, each with a cost.

use super::alone::nim_value;
use super::lists::constants;
use super::rule::HAS_MOVE;
use lastmove_base::pace::Pace;
use lastmove_check::Relation::{self, Eq, Ge, Gt, Ne};
use lastmove_check::{Expr, Fold, List, Op, View};
use lastmove_rules::lists::rulebook::Rulebook;
use std::collections::BTreeSet;

pub struct Priced {
    pub expr: Expr,
    pub cost: u32,
    /// Whether it is compared with the others that are.
    pub is_basic: bool,
}

/// Writes comprehensions with a name that the game does not use.
pub struct Phrasebook(String);

impl Phrasebook {
    pub fn new(book: &Rulebook) -> Phrasebook {
        Phrasebook(book.game.tree.unused_name("x"))
    }

    pub fn entry(&self) -> Expr {
        Expr::name(&self.0)
    }

    pub fn mapped(&self, list: &List, op: Op, by: i64) -> List {
        list.clone()
            .each(&self.0, self.entry().op(op, Expr::int(by)), None)
    }

    /// The entries whose remainder, or without a modulus whose size, compares so.
    pub fn those(&self, list: &List, modulus: Option<i64>, relation: Relation, to: i64) -> List {
        let own = modulus.iter().fold(self.entry(), |own, &modulus| {
            own.op(Op::Mod, Expr::int(modulus))
        });
        list.clone()
            .each(&self.0, self.entry(), Some(own.is(relation, Expr::int(to))))
    }
}

/// A period is often one more than a constant, or the sum of two.
pub fn moduli(book: &Rulebook) -> Vec<i64> {
    let mut own = Vec::from_iter(constants(book).into_iter().filter(|&own| own < 1 << 40));
    own.drain(2.min(own.len())..own.len().saturating_sub(2).max(2.min(own.len())));
    let sums = own
        .iter()
        .flat_map(|a| [0, 1].iter().chain(&own).map(move |b| a + b));
    BTreeSet::from_iter(sums.chain([3]))
        .split_off(&3)
        .into_iter()
        .collect()
}

fn views(list: &List, is_row: bool, words: &Phrasebook) -> Vec<(List, u32)> {
    let of = |views: &[View]| views.iter().rfold(list.clone(), |list, view| view.of(list));
    let (gaps, order) = (of(&[View::Gaps]), u32::from(!is_row));
    let mut all = vec![
        (list.clone(), 0),
        (of(&[View::Counts]), 3 - order),
        (of(&[View::Reverse]), 2 + order),
    ];
    all.extend([
        (words.those(&gaps, None, Gt, 0), 4 - order),
        (gaps, 3 - order),
    ]);
    for half in [View::OddPlaces, View::EvenPlaces] {
        all.extend([
            (of(&[half]), 1 + 2 * order),
            (of(&[half, View::Reverse]), 2 + order),
        ]);
        all.extend([
            (of(&[half, View::Gaps]), 4),
            (of(&[half, View::Reverse, View::Gaps]), 4),
        ]);
    }
    all
}

/// Ascending by cost.
pub fn vocabulary(book: &Rulebook, pace: &Pace) -> Vec<Priced> {
    let (words, whole, mut all) = (
        Phrasebook::new(book),
        List::name(book.game.heap()),
        Vec::new(),
    );
    let (is_row, moduli) = (book.kind().is_some_and(|kind| kind.is_row), moduli(book));
    // What an entry may be worth, where the rules have a threshold or take it alone.
    let past = |bound: i64| {
        words
            .entry()
            .op(Op::Sub, Expr::int(bound))
            .op(Op::Max, Expr::int(0))
    };
    let bounds = constants(book)
        .into_iter()
        .filter(|&own| own < 1 << 40)
        .rev()
        .take(3);
    let worths =
        bounds.flat_map(|bound| [past(bound), words.entry().op(Op::Div, Expr::int(bound))]);
    let worths = Vec::from_iter(worths.chain(nim_value(book, &words.entry(), pace)));
    let mut add = |expr: Expr, cost: u32, is_basic: bool| {
        all.push(Priced {
            expr,
            cost,
            is_basic,
        })
    };
    for (view, base) in views(&whole, is_row, &words) {
        let order = if is_row || base > 0 { 0 } else { 3 };
        for (fold, cost) in [
            (Fold::Len, 0),
            (Fold::Sum, 0),
            (Fold::Min, 0),
            (Fold::Max, 0),
            (Fold::Xor, 0),
            (Fold::First, order),
        ] {
            add(
                fold.of(view.clone()),
                base + cost,
                base + cost <= 1 && fold != Fold::Xor,
            );
        }
        add(Fold::Last.of(view.clone()), base + order, base + order == 0);
        add(Fold::Argmin.of(view.clone()), base + order + 1, false);
        add(
            Fold::Argmin.of(words.mapped(&view, Op::Mul, -1)),
            base + order + 3,
            false,
        );
        add(Fold::Lead.of(view.clone()), base + order + 2, false);
        add(
            Fold::Lead.of(words.mapped(&view, Op::Sub, 1)),
            base + order + 1,
            base + order == 0,
        );
        for (modulus, relation, to) in [
            (Some(2), Eq, 1),
            (Some(2), Eq, 0),
            (None, Eq, 1),
            (None, Gt, 1),
            (None, Eq, 0),
            (None, Gt, 0),
        ] {
            add(
                Fold::Len.of(words.those(&view, modulus, relation, to)),
                base + 1,
                base == 0,
            );
        }
        add(
            Fold::Xor.of(words.mapped(&view, Op::Sub, 1)),
            base + 1,
            false,
        );
        add(
            Fold::Xor.of(words.mapped(&view, Op::Div, 2)),
            base + 3,
            false,
        );
        add(
            Fold::Sum.of(words.mapped(&view, Op::Div, 2)),
            base + 3,
            false,
        );
        for worth in worths.iter().filter(|_| base <= 2) {
            let (list, cost) = (view.clone().each(&words.0, worth.clone(), None), base + 3);
            [Fold::Xor, Fold::Sum, Fold::Max]
                .into_iter()
                .for_each(|fold| add(fold.of(list.clone()), cost, false));
            [Fold::First, Fold::Last]
                .into_iter()
                .filter(|_| is_row && base == 0)
                .for_each(|fold| add(fold.of(list.clone()), cost, false));
        }
        for &modulus in moduli.iter().filter(|_| base <= 3) {
            let rests = words.mapped(&view, Op::Mod, modulus);
            [Fold::Xor, Fold::Max, Fold::Min]
                .into_iter()
                .for_each(|fold| add(fold.of(rests.clone()), base + 2, false));
            add(
                Fold::Sum.of(words.mapped(&view, Op::Div, modulus)),
                base + 3,
                false,
            );
            add(
                Fold::Xor.of(words.mapped(&rests, Op::Div, 2)),
                base + 4,
                false,
            );
            add(
                Fold::Len.of(words.those(&view, None, Ge, modulus)),
                base + 3,
                false,
            );
        }
    }
    let columns = View::Columns.of(whole.clone());
    moduli.iter().for_each(|&modulus| {
        add(
            Fold::Len.of(words.those(&columns, Some(modulus), Ne, 0)),
            3,
            false,
        )
    });
    let divisor = Fold::Gcd.of(whole.clone()).op(Op::Max, Expr::int(1));
    add(Fold::Max.of(whole.clone()).op(Op::Div, divisor), 4, false);
    for ends in [Fold::First, Fold::Last] {
        add(ends.of(View::Counts.of(whole.clone())), 1, true);
    }
    for [one, other] in [
        [(None, Eq, 0), (None, Gt, 0)],
        [(Some(2), Eq, 0), (Some(2), Eq, 1)],
    ] {
        let count =
            |(modulus, relation, to)| Fold::Len.of(words.those(&whole, modulus, relation, to));
        add(count(one).op(Op::Min, count(other)), 3, false);
    }
    add(Fold::Repeats.of(whole.clone()), 3, false);
    add(Expr::name(HAS_MOVE), 4, false);
    for name in &book.names.numbers {
        add(Expr::name(name), 0, true);
        for relation in [Ge, Gt, Relation::Le, Relation::Lt] {
            let those = whole.clone().each(
                &words.0,
                words.entry(),
                Some(words.entry().is(relation, Expr::name(name))),
            );
            add(
                Fold::Len.of(words.those(&View::Counts.of(those.clone()), Some(2), Eq, 1)),
                4,
                false,
            );
            [Fold::Len, Fold::Sum, Fold::Xor]
                .into_iter()
                .for_each(|fold| add(fold.of(those.clone()), 3, false));
        }
        add(
            Fold::Sum.of(whole.clone()).op(Op::Add, Expr::name(name)),
            1,
            true,
        );
        add(
            Fold::Xor.of(whole.clone()).op(Op::Xor, Expr::name(name)),
            2,
            false,
        );
    }
    all.sort_by_key(|own| own.cost);
    all
}
