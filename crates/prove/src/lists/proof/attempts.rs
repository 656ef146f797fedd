//! The moves that a strategy is put together from.
//!
//! A *shape* says how to cut a list so that it matches a rule's pattern: for a pattern of a stretch, an entry `x` and a stretch,
//! one shape is "let `x` be the first largest entry". A *choice* gives a value to each `for` of the rule, such as `x - 1`.

use crate::lists::guess::terms::{Comprehensions, EntryTest};
use crate::lists::strategy::has_begun;
use crate::lists::{is_row, push_new, whole_list};
use lastmove_check::Relation::{Eq, Gt, Lt};
use lastmove_check::theorems::folds::{Cut, EACH, End, SEEN, StrategyMove};
use lastmove_check::{
    Binder, Clause, Cond, Expr, Fold, Item, List, ListClause, ListMove, ListPiece, Op, View,
};
use lastmove_rules::lists::rulebook::Rulebook;

/// The shapes multiply with each entry of a pattern, and each is played on all samples.
const MAX_SHAPES: usize = 120;
/// The choices multiply with each `for` of a rule, and each is played for each shape.
const MAX_CHOICES: usize = 400;

/// Lists the shapes and the choices that are worth trying in one game.
pub struct MoveCandidates<'b> {
    book: &'b Rulebook<'b>,
    /// The folds of the losing condition, and then a few that often serve.
    pub folds: Vec<Expr>,
}

/// The cuts so far, and the pieces that they have given to the names of the pattern.
#[derive(Clone, Default)]
struct PartialMatch {
    cuts: Vec<Cut>,
    assignments: Vec<Assignment>,
}

/// That a piece belongs to a name of the pattern.
#[derive(Clone)]
struct Assignment {
    name: String,
    piece: String,
}

/// How one entry of a stretch is found: going from this end, it is one at which the condition turns true.
struct Pick {
    from: End,
    until: Cond,
}

/// A match after a cut at one entry, with the names of the stretches on each side of that entry.
struct CutAtEntry {
    matched: PartialMatch,
    front: String,
    back: String,
}

impl PartialMatch {
    /// The same, with one more piece for this name of the pattern.
    fn with(&self, binder: &Binder, piece: &str) -> PartialMatch {
        let mut longer = self.clone();
        longer.assignments.push(Assignment {
            name: binder.name.clone(),
            piece: piece.into(),
        });
        longer
    }

    /// The same, with all these pieces for one name of the pattern.
    fn with_all(&self, binder: &Binder, pieces: &[String]) -> PartialMatch {
        pieces
            .iter()
            .fold(self.clone(), |matched, piece| matched.with(binder, piece))
    }

    fn pieces_of(&self, binder: &Binder) -> Vec<String> {
        self.assignments
            .iter()
            .filter(|assignment| assignment.name == binder.name)
            .map(|assignment| assignment.piece.clone())
            .collect()
    }
}

impl Pick {
    /// The entry that stands at this end.
    fn at_end(from: End) -> Pick {
        Pick {
            from,
            until: has_begun(),
        }
    }
}

impl<'b> MoveCandidates<'b> {
    pub fn new(book: &'b Rulebook, mut folds: Vec<Expr>) -> MoveCandidates<'b> {
        let comprehensions = Comprehensions::new(book);
        let whole = whole_list(book);
        push_new(&mut folds, Fold::Max.of(whole.clone()));
        push_new(&mut folds, Fold::Min.of(whole.clone()));
        for test in [
            EntryTest::ABOVE_ONE,
            EntryTest::ONE,
            EntryTest::ODD,
            EntryTest::EVEN,
            EntryTest::POSITIVE,
        ] {
            push_new(&mut folds, comprehensions.count(&whole, test));
        }
        MoveCandidates { book, folds }
    }

    /// The ways to match the pattern of this rule, each as a move that has no condition and no choices yet.
    pub fn shapes(&self, rule: usize) -> Vec<StrategyMove> {
        let whole = self.book.game.heap();
        let pattern = self.book.game.normal.moves[rule].pattern.as_deref();
        let uncut = PartialMatch::default();
        let matches = match pattern {
            None => vec![uncut],
            Some(pattern) if is_row(self.book) => self.matches_in_row(uncut, pattern, whole),
            Some(pattern) => {
                let (parts, entries): (Vec<_>, Vec<_>) =
                    pattern.iter().partition(|binder| binder.is_stretch);
                self.matches_in_bag(uncut, &entries, &parts, &[whole.into()])
            }
        };
        let binders = pattern.unwrap_or_default();
        matches
            .into_iter()
            .map(|found| StrategyMove {
                when: None,
                rule,
                matched: binders
                    .iter()
                    .map(|binder| found.pieces_of(binder))
                    .collect(),
                cuts: found.cuts,
                choices: Vec::new(),
            })
            .collect()
    }

    /// A name like `wanted` that neither the game nor an earlier cut has.
    fn fresh_name(&self, matched: &PartialMatch, wanted: &str) -> String {
        let tree = &self.book.game.tree;
        let mut name = tree.unused_name(wanted);
        let mut suffix = 1;
        while matched.cuts.iter().any(|cut| cut.pieces().contains(&name)) {
            suffix += 1;
            name = tree.unused_name(&format!("{wanted}{suffix}"));
        }
        name
    }

    /// Cuts the stretch at the picked entry, and gives that entry to this name of the pattern.
    fn cut_at_entry(
        &self,
        matched: &PartialMatch,
        stretch: &str,
        pick: &Pick,
        binder: &Binder,
    ) -> CutAtEntry {
        let front = self.fresh_name(matched, "front");
        let entry = self.fresh_name(matched, &binder.name);
        let back = self.fresh_name(matched, "back");
        let mut matched = matched.with(binder, &entry);
        matched.cuts.push(Cut::Crossing {
            of: stretch.into(),
            from: pick.from,
            until: pick.until.clone(),
            into: [front.clone(), entry, back.clone()],
        });
        CutAtEntry {
            matched,
            front,
            back,
        }
    }

    /// The ways to pick an entry of the stretch: by its place at an end, or by one of the folds.
    fn picks(&self, stretch: &str) -> Vec<Pick> {
        let mut picks = vec![Pick::at_end(End::Front)];
        if is_row(self.book) {
            picks.push(Pick::at_end(End::Back));
        }
        picks.extend(
            self.folds
                .iter()
                .filter_map(|term| self.pick_by_fold(term, stretch)),
        );
        picks
    }

    /// The entry that matters most to a fold, if there is one: for a maximum a largest one, and for an XOR one with its top bit.
    fn pick_by_fold(&self, term: &Expr, stretch: &str) -> Option<Pick> {
        let Expr::Fold(fold, list) = term else {
            return None;
        };
        let applied_to =
            |name: &str| term.substitute(&[self.book.game.heap()], &[Expr::name(name)]);
        let so_far = applied_to(SEEN);
        let is_filtered = matches!(&**list, List::Each(each) if each.test.is_some());
        let until = match fold {
            Fold::Xor => so_far.clone().op(Op::Xor, term.clone()).is(Lt, so_far),
            Fold::Max | Fold::Min => {
                Cond::And(vec![has_begun(), so_far.is(Eq, applied_to(stretch))])
            }
            Fold::Len if is_filtered => so_far.is(Gt, Expr::int(0)),
            Fold::Sum => so_far.is(Gt, Expr::int(0)),
            _ => return None,
        };
        let is_reversed = list.to_string().contains(&View::Reverse.name());
        let from = if is_reversed { End::Back } else { End::Front };
        Some(Pick { from, until })
    }

    /// The ways to go on from `matched`, so that this stretch of a row matches this part of the pattern.
    fn matches_in_row(
        &self,
        matched: PartialMatch,
        pattern: &[Binder],
        stretch: &str,
    ) -> Vec<PartialMatch> {
        match pattern {
            [] => vec![matched],
            [first, rest @ ..] if !first.is_stretch => {
                let cut = self.cut_at_entry(&matched, stretch, &Pick::at_end(End::Front), first);
                self.matches_in_row(cut.matched, rest, &cut.back)
            }
            [rest @ .., last] if !last.is_stretch => {
                let cut = self.cut_at_entry(&matched, stretch, &Pick::at_end(End::Back), last);
                self.matches_in_row(cut.matched, rest, &cut.front)
            }
            _ if pattern.iter().all(|binder| binder.is_stretch) => pattern
                .iter()
                .map(|binder| matched.with(binder, stretch))
                .collect(),
            _ => self.matches_around_entry(&matched, pattern, stretch),
        }
    }

    /// For a pattern with entries only in its middle: picks one of those in each way, and matches the two sides of it.
    fn matches_around_entry(
        &self,
        matched: &PartialMatch,
        pattern: &[Binder],
        stretch: &str,
    ) -> Vec<PartialMatch> {
        let mut matches = Vec::new();
        for pick in self.picks(stretch) {
            for (place, binder) in pattern.iter().enumerate() {
                if binder.is_stretch {
                    continue;
                }
                let cut = self.cut_at_entry(matched, stretch, &pick, binder);
                for with_front in self.matches_in_row(cut.matched, &pattern[..place], &cut.front) {
                    matches.extend(self.matches_in_row(
                        with_front,
                        &pattern[place + 1..],
                        &cut.back,
                    ));
                    if matches.len() >= MAX_SHAPES {
                        matches.truncate(MAX_SHAPES);
                        return matches;
                    }
                }
            }
        }
        matches
    }

    /// The ways to give what is left of a bag, its `pieces`, to the pattern's names for entries and then to those for parts.
    fn matches_in_bag(
        &self,
        matched: PartialMatch,
        entries: &[&Binder],
        parts: &[&Binder],
        pieces: &[String],
    ) -> Vec<PartialMatch> {
        match (entries, parts, pieces) {
            ([entry, later_entries @ ..], _, [earlier_pieces @ .., last_piece]) => {
                // The first entry of a bag leaves all the others behind it, so the last piece is the one to cut.
                let picks = self.picks(last_piece);
                let matches = picks.iter().flat_map(|pick| {
                    let cut = self.cut_at_entry(&matched, last_piece, pick, entry);
                    let pieces = [earlier_pieces, &[cut.front, cut.back]].concat();
                    self.matches_in_bag(cut.matched, later_entries, parts, &pieces)
                });
                matches.take(MAX_SHAPES).collect()
            }
            ([], [first, second], [bag]) => self.divisions(&matched, bag, first, second),
            (_, [], _) => vec![matched],
            _ => parts
                .iter()
                .map(|part| matched.with_all(part, pieces))
                .collect(),
        }
    }

    /// The ways to share a bag between two names: all to one of them, by a test on each entry, or one entry to the first.
    fn divisions(
        &self,
        matched: &PartialMatch,
        bag: &str,
        first: &Binder,
        second: &Binder,
    ) -> Vec<PartialMatch> {
        let mut divisions = vec![matched.with(first, bag), matched.with(second, bag)];
        for counted in self.folds.iter().filter_map(counted_entries) {
            for test in [counted.clone(), counted.opposite()] {
                let passed = self.fresh_name(matched, &first.name);
                let others = self.fresh_name(matched, &second.name);
                let mut split = matched.with(first, &passed).with(second, &others);
                split.cuts.push(Cut::Split {
                    of: bag.into(),
                    test,
                    into: [passed, others],
                });
                divisions.push(split);
            }
        }
        for pick in self.picks(bag) {
            let cut = self.cut_at_entry(matched, bag, &pick, first);
            divisions.push(cut.matched.with_all(second, &[cut.front, cut.back]));
        }
        divisions
    }

    /// The choices to try for a shape. Each has a value for each `for` of the rule.
    pub fn choices(&self, shape: &StrategyMove, rule: &ListMove) -> Vec<Vec<Expr>> {
        let likely = self.likely_values(shape);
        let mut choices: Vec<Vec<Expr>> = vec![Vec::new()];
        for clause in &rule.clauses {
            let ListClause::Plain(Clause::For(_, set)) = clause else {
                continue;
            };
            let in_set = set.iter().flat_map(Item::exprs);
            let constants = in_set.filter(|expr| expr.constant().is_some());
            let values = Vec::from_iter(likely.iter().chain(constants));
            let longer = choices.iter().flat_map(|start| {
                values
                    .iter()
                    .map(move |&value| [&start[..], std::slice::from_ref(value)].concat())
            });
            choices = longer.take(MAX_CHOICES).collect();
        }
        choices
    }

    /// Values for a `for`: small numbers, and what the shape's entries and the position's numbers suggest.
    fn likely_values(&self, shape: &StrategyMove) -> Vec<Expr> {
        let mut values = Vec::from_iter((0..=2).map(Expr::int));
        let entries = shape.cuts.iter().filter_map(Cut::entry);
        for name in entries.chain(&self.book.names.numbers) {
            let entry = Expr::name(name);
            values.push(entry.clone());
            values.push(entry.clone().op(Op::Sub, Expr::int(1)));
            values.push(entry.clone().op(Op::Sub, Expr::int(2)));
            for term in &self.folds {
                values.extend(values_from_fold(term, &entry));
            }
            // Where it matters how many entries are the largest, one may have to join the next largest.
            if self.folds.iter().any(|term| matches!(term, Expr::Fold(_, list) if matches!(**list, List::View(View::Counts, _)))) {
                let next_largest = Fold::Max.of(other_entries(shape));
                values.extend([entry.op(Op::Sub, next_largest.clone()), next_largest]);
            }
        }
        values
    }
}

/// The entries that a move's cuts do not pick, in the names of its pieces.
pub fn other_entries(shape: &StrategyMove) -> List {
    let is_left_whole = |piece: &&String| {
        shape
            .cuts
            .iter()
            .all(|cut| cut.of() != *piece && cut.entry() != Some(piece))
    };
    let stretches = shape
        .cuts
        .iter()
        .flat_map(Cut::pieces)
        .filter(is_left_whole);
    List::Pieces(
        stretches
            .map(|name| ListPiece::Spread(List::name(name)))
            .collect(),
    )
}

/// For a fold that counts the entries that pass a test, that test, about [`EACH`].
fn counted_entries(term: &Expr) -> Option<Cond> {
    let Expr::Fold(Fold::Len, list) = term else {
        return None;
    };
    let List::Each(each) = &**list else {
        return None;
    };
    Some(
        each.test
            .as_ref()?
            .substitute(&[&each.name], &[Expr::name(EACH)]),
    )
}

/// Amounts to take from an entry, or to leave of it, that would set a fold right. For an XOR they make it 0 or 1.
fn values_from_fold(term: &Expr, entry: &Expr) -> Vec<Expr> {
    let Expr::Fold(fold, list) = term else {
        return Vec::new();
    };
    let contribution = match &**list {
        List::Each(each) => each
            .value
            .substitute(&[&each.name], std::slice::from_ref(entry)),
        _ => entry.clone(),
    };
    let mut values = match fold {
        Fold::Xor => {
            let xor_of_others = contribution.clone().op(Op::Xor, term.clone());
            let to_zero = contribution.clone().op(Op::Sub, xor_of_others.clone());
            let flipped = xor_of_others.clone().op(Op::Xor, Expr::int(1));
            let to_one = contribution.clone().op(Op::Sub, flipped);
            vec![to_zero, xor_of_others, to_one]
        }
        Fold::Min | Fold::Max | Fold::Sum => {
            let excess = entry.clone().op(Op::Sub, term.clone());
            vec![
                term.clone(),
                excess.clone(),
                excess.op(Op::Add, Expr::int(1)),
            ]
        }
        _ => Vec::new(),
    };
    if contribution != *entry {
        values.push(contribution);
    }
    values
}
