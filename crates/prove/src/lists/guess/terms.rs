//! The vocabulary of guesses: folds of views of the list, such as the XOR of the entries in odd places, each with a cost.
//!
//! Cheap terms are tried first, so the cost is about how much a term takes to say. The plain sum costs 0, and each view,
//! mapping or constant adds to that. A fold that depends on the order costs more in a bag than in a row.

use super::alone::nim_value;
use super::lists::{HUGE_CONSTANT, constants};
use super::rule::HAS_MOVE;
use crate::lists::{is_row, whole_list};
use lastmove_base::pace::Pace;
use lastmove_check::Relation::{self, Eq, Ge, Gt, Le, Lt, Ne};
use lastmove_check::{Expr, Fold, List, Op, View};
use lastmove_rules::lists::rulebook::Rulebook;
use std::collections::BTreeSet;

/// So many of the largest constants of the rules are tried as thresholds. Each adds terms or features for many others.
pub const LARGEST_CONSTANTS: usize = 3;

/// A number for each position.
pub struct Term {
    pub expr: Expr,
    pub cost: u32,
    /// Whether it is compared with the others that are.
    pub is_basic: bool,
}

/// A test that compares an entry, or its remainder, with a number.
#[derive(Clone, Copy)]
pub struct EntryTest {
    modulus: Option<i64>,
    relation: Relation,
    number: i64,
}

impl EntryTest {
    pub const ODD: EntryTest = EntryTest::remainder(2, Eq, 1);
    pub const EVEN: EntryTest = EntryTest::remainder(2, Eq, 0);
    pub const ZERO: EntryTest = EntryTest::size(Eq, 0);
    pub const POSITIVE: EntryTest = EntryTest::size(Gt, 0);
    pub const ONE: EntryTest = EntryTest::size(Eq, 1);
    pub const ABOVE_ONE: EntryTest = EntryTest::size(Gt, 1);

    /// Compares the entry itself.
    const fn size(relation: Relation, number: i64) -> EntryTest {
        EntryTest {
            modulus: None,
            relation,
            number,
        }
    }

    /// Compares the entry's remainder.
    const fn remainder(modulus: i64, relation: Relation, number: i64) -> EntryTest {
        EntryTest {
            modulus: Some(modulus),
            relation,
            number,
        }
    }
}

/// Writes comprehensions, with a name for the entry that the game does not use.
pub struct Comprehensions {
    entry_name: String,
}

impl Comprehensions {
    pub fn new(book: &Rulebook) -> Comprehensions {
        Comprehensions {
            entry_name: book.game.tree.unused_name("x"),
        }
    }

    /// The entry, as the inside of a comprehension names it.
    fn entry(&self) -> Expr {
        Expr::name(&self.entry_name)
    }

    /// The list with this expression of each entry in its place.
    fn each(&self, list: &List, value: Expr) -> List {
        list.clone().each(&self.entry_name, value, None)
    }

    /// The list with `entry op operand` in the place of each entry.
    fn mapped(&self, list: &List, op: Op, operand: i64) -> List {
        self.each(list, self.entry().op(op, Expr::int(operand)))
    }

    /// The entries of the list for which `left relation right` holds.
    fn filtered(&self, list: &List, left: Expr, relation: Relation, right: Expr) -> List {
        list.clone().each(
            &self.entry_name,
            self.entry(),
            Some(left.is(relation, right)),
        )
    }

    /// The entries of the list that pass the test.
    fn passing(&self, list: &List, test: EntryTest) -> List {
        let tested = match test.modulus {
            Some(modulus) => self.entry().op(Op::Mod, Expr::int(modulus)),
            None => self.entry(),
        };
        self.filtered(list, tested, test.relation, Expr::int(test.number))
    }

    /// The number of entries of the list that pass the test.
    pub fn count(&self, list: &List, test: EntryTest) -> Expr {
        Fold::Len.of(self.passing(list, test))
    }
}

/// Likely periods, from 3 up. A period is often a constant of the rules, one more than that, or the sum of two.
pub fn moduli(book: &Rulebook) -> Vec<i64> {
    let mut constants = Vec::from_iter(constants(book).range(..HUGE_CONSTANT).copied());
    // The sums grow with the square, so only the two least and the two largest stay.
    if constants.len() > 4 {
        constants.drain(2..constants.len() - 2);
    }
    let mut moduli = BTreeSet::from([3]);
    for constant in &constants {
        moduli.extend([0, 1].iter().chain(&constants).map(|more| constant + more));
    }
    moduli.range(3..).copied().collect()
}

/// All the terms for this game, ascending by cost.
pub fn vocabulary(book: &Rulebook, pace: &Pace) -> Vec<Term> {
    let write = Comprehensions::new(book);
    let mut vocabulary = Vocabulary {
        write: &write,
        whole: whole_list(book),
        is_row: is_row(book),
        moduli: &moduli(book),
        terms: Vec::new(),
    };
    let worths = entry_worths(book, &write.entry(), pace);
    for (view, cost) in vocabulary.views() {
        vocabulary.add_plain_folds(&view, cost);
        vocabulary.add_counts_and_halves(&view, cost);
        // These two kinds are many, so only the cheaper views get them.
        if cost <= 2 {
            vocabulary.add_worths(&view, cost, &worths);
        }
        if cost <= 3 {
            vocabulary.add_remainders(&view, cost);
        }
    }
    vocabulary.add_special_terms();
    for name in &book.names.numbers {
        vocabulary.add_terms_with_number(Expr::name(name));
    }
    vocabulary.terms.sort_by_key(|term| term.cost);
    vocabulary.terms
}

/// What an entry may be worth: its excess over a constant of the rules, how often that goes into it, or its nim-value alone.
fn entry_worths(book: &Rulebook, entry: &Expr, pace: &Pace) -> Vec<Expr> {
    let mut worths = Vec::new();
    for &constant in constants(book)
        .range(..HUGE_CONSTANT)
        .rev()
        .take(LARGEST_CONSTANTS)
    {
        let excess = entry.clone().op(Op::Sub, Expr::int(constant));
        worths.push(excess.op(Op::Max, Expr::int(0)));
        worths.push(entry.clone().op(Op::Div, Expr::int(constant)));
    }
    worths.extend(nim_value(book, entry, pace));
    worths
}

/// Collects the terms. Of those with the same cost, the one that is added first is preferred.
struct Vocabulary<'a> {
    write: &'a Comprehensions,
    whole: List,
    is_row: bool,
    moduli: &'a [i64],
    terms: Vec<Term>,
}

impl Vocabulary<'_> {
    /// Adds a term that is compared with no other.
    fn add(&mut self, expr: Expr, cost: u32) {
        self.add_basic_if(false, expr, cost);
    }

    /// Adds a term that is compared with the other basic ones.
    fn add_basic(&mut self, expr: Expr, cost: u32) {
        self.add_basic_if(true, expr, cost);
    }

    fn add_basic_if(&mut self, is_basic: bool, expr: Expr, cost: u32) {
        self.terms.push(Term {
            expr,
            cost,
            is_basic,
        });
    }

    /// The lists that are folded, each with its cost.
    fn views(&self) -> Vec<(List, u32)> {
        let whole = || self.whole.clone();
        let cost = |in_row: u32, in_bag: u32| if self.is_row { in_row } else { in_bag };
        let gaps = View::Gaps.of(whole());
        let reversed = View::Reverse.of(whole());
        let mut views = vec![
            (whole(), 0),
            (View::Counts.of(whole()), cost(3, 2)),
            (reversed.clone(), cost(2, 3)),
            (self.write.passing(&gaps, EntryTest::POSITIVE), cost(4, 3)),
            (gaps.clone(), cost(3, 2)),
        ];
        for half in [View::OddPlaces, View::EvenPlaces] {
            views.push((half.of(whole()), cost(1, 3)));
            views.push((half.of(reversed.clone()), cost(2, 3)));
            views.push((half.of(gaps.clone()), 4));
            views.push((half.of(View::Reverse.of(gaps.clone())), 4));
        }
        views
    }

    /// Adds the usual folds of a view that has this cost.
    fn add_plain_folds(&mut self, view: &List, cost: u32) {
        let write = self.write;
        for fold in [Fold::Len, Fold::Sum, Fold::Min, Fold::Max] {
            self.add_basic_if(cost <= 1, fold.of(view.clone()), cost);
        }
        self.add(Fold::Xor.of(view.clone()), cost);

        // The other folds depend on the order, which says little of a bag itself.
        let cost = if self.is_row || cost > 0 { cost } else { 3 };
        self.add_basic_if(cost <= 1, Fold::First.of(view.clone()), cost);
        self.add_basic_if(cost == 0, Fold::Last.of(view.clone()), cost);
        self.add(Fold::Argmin.of(view.clone()), cost + 1);
        self.add(Fold::Argmin.of(write.mapped(view, Op::Mul, -1)), cost + 3);
        self.add(Fold::Lead.of(view.clone()), cost + 2);
        self.add_basic_if(
            cost == 0,
            Fold::Lead.of(write.mapped(view, Op::Sub, 1)),
            cost + 1,
        );
    }

    /// Adds the counts of odd, even and small entries of a view, and folds of its entries less one and halved.
    fn add_counts_and_halves(&mut self, view: &List, cost: u32) {
        let write = self.write;
        for test in [
            EntryTest::ODD,
            EntryTest::EVEN,
            EntryTest::ONE,
            EntryTest::ABOVE_ONE,
            EntryTest::ZERO,
            EntryTest::POSITIVE,
        ] {
            self.add_basic_if(cost == 0, write.count(view, test), cost + 1);
        }
        self.add(Fold::Xor.of(write.mapped(view, Op::Sub, 1)), cost + 1);
        self.add(Fold::Xor.of(write.mapped(view, Op::Div, 2)), cost + 3);
        self.add(Fold::Sum.of(write.mapped(view, Op::Div, 2)), cost + 3);
    }

    /// Adds folds of what the entries of a view may be worth.
    fn add_worths(&mut self, view: &List, cost: u32, worths: &[Expr]) {
        let mut folds = vec![Fold::Xor, Fold::Sum, Fold::Max];
        if self.is_row && cost == 0 {
            folds.extend([Fold::First, Fold::Last]);
        }
        for worth in worths {
            for fold in &folds {
                self.add(fold.of(self.write.each(view, worth.clone())), cost + 3);
            }
        }
    }

    /// Adds folds of the remainders and quotients of a view's entries, for each likely period.
    fn add_remainders(&mut self, view: &List, cost: u32) {
        let write = self.write;
        for &modulus in self.moduli {
            let remainders = write.mapped(view, Op::Mod, modulus);
            for fold in [Fold::Xor, Fold::Max, Fold::Min] {
                self.add(fold.of(remainders.clone()), cost + 2);
            }
            self.add(Fold::Sum.of(write.mapped(view, Op::Div, modulus)), cost + 3);
            self.add(
                Fold::Xor.of(write.mapped(&remainders, Op::Div, 2)),
                cost + 4,
            );
            self.add(write.count(view, EntryTest::size(Ge, modulus)), cost + 3);
        }
    }

    /// Adds the terms that are made for the whole list only, and not for each view.
    fn add_special_terms(&mut self) {
        let write = self.write;
        let whole = self.whole.clone();
        let columns = View::Columns.of(whole.clone());
        for &modulus in self.moduli {
            self.add(
                write.count(&columns, EntryTest::remainder(modulus, Ne, 0)),
                3,
            );
        }
        let divisor = Fold::Gcd.of(whole.clone()).op(Op::Max, Expr::int(1));
        self.add(Fold::Max.of(whole.clone()).op(Op::Div, divisor), 4);
        for end in [Fold::First, Fold::Last] {
            self.add_basic(end.of(View::Counts.of(whole.clone())), 1);
        }
        for (test, opposite) in [
            (EntryTest::ZERO, EntryTest::POSITIVE),
            (EntryTest::EVEN, EntryTest::ODD),
        ] {
            let fewer = write
                .count(&whole, test)
                .op(Op::Min, write.count(&whole, opposite));
            self.add(fewer, 3);
        }
        self.add(Fold::Repeats.of(whole), 3);
        self.add(Expr::name(HAS_MOVE), 4);
    }

    /// Adds a number that stands beside the list, folds of the entries on each side of it, and folds that count it as an entry.
    fn add_terms_with_number(&mut self, number: Expr) {
        let write = self.write;
        self.add_basic(number.clone(), 0);
        for relation in [Ge, Gt, Le, Lt] {
            let entries = write.filtered(&self.whole, write.entry(), relation, number.clone());
            self.add(
                write.count(&View::Counts.of(entries.clone()), EntryTest::ODD),
                4,
            );
            for fold in [Fold::Len, Fold::Sum, Fold::Xor] {
                self.add(fold.of(entries.clone()), 3);
            }
        }
        self.add_basic(
            Fold::Sum.of(self.whole.clone()).op(Op::Add, number.clone()),
            1,
        );
        self.add(Fold::Xor.of(self.whole.clone()).op(Op::Xor, number), 2);
    }
}
