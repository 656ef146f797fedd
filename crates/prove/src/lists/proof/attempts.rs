//! The ways to cut a list for a rule's pattern, and the values for its `for`s, that a strategy is put together from.

use crate::lists::guess::terms::Phrasebook;
use crate::lists::strategy::has_begun;
use lastmove_check::Relation::{Eq, Gt, Lt};
use lastmove_check::theorems::folds::{Cut, EACH, End, Manoeuvre, SEEN};
use lastmove_check::{
    Binder, Clause, Cond, Expr, Fold, Item, List, ListClause, ListMove, Op, View,
};
use lastmove_rules::lists::rulebook::Rulebook;

const MAX_SHAPES: usize = 120;
const MAX_VALUES: usize = 400;

/// Cuts so far, and the pieces for each name of the pattern.
#[derive(Clone, Default)]
struct Carved {
    cuts: Vec<Cut>,
    matched: Vec<(String, String)>,
}

pub struct Carver<'b> {
    book: &'b Rulebook<'b>,
    /// The folds of the losing condition, and then a few that often serve.
    pub folds: Vec<Expr>,
}

fn renamed(term: &Expr, from: &str, to: &str) -> Expr {
    term.substitute(&[from], &[Expr::name(to)])
}

impl Carved {
    fn with(&self, binder: &Binder, piece: &str) -> Carved {
        Carved {
            cuts: self.cuts.clone(),
            matched: [&self.matched[..], &[(binder.name.clone(), piece.into())]].concat(),
        }
    }
}

impl<'b> Carver<'b> {
    pub fn new(book: &'b Rulebook, mut folds: Vec<Expr>) -> Carver<'b> {
        let (words, whole) = (Phrasebook::new(book), List::name(book.game.heap()));
        let counts = [
            (None, Gt, 1),
            (None, Eq, 1),
            (Some(2), Eq, 1),
            (Some(2), Eq, 0),
            (None, Gt, 0),
        ];
        let counts = counts.map(|(modulus, relation, to)| {
            Fold::Len.of(words.those(&whole, modulus, relation, to))
        });
        for own in [Fold::Max, Fold::Min]
            .map(|fold| fold.of(whole.clone()))
            .into_iter()
            .chain(counts)
        {
            folds.extend((!folds.contains(&own)).then_some(own));
        }
        Carver { book, folds }
    }

    /// A name that neither the game nor an earlier cut has.
    fn fresh(&self, carved: &Carved, wanted: &str) -> String {
        let is_taken = |name: &String| carved.cuts.iter().any(|cut| cut.pieces().contains(name));
        let names = (1..).map(|count| {
            if count == 1 {
                wanted.into()
            } else {
                format!("{wanted}{count}")
            }
        });
        names
            .map(|name| self.book.game.tree.unused_name(&name))
            .find(|name| !is_taken(name))
            .unwrap_or_default()
    }

    fn cross(
        &self,
        carved: &Carved,
        of: &str,
        from: End,
        until: &Cond,
        entry: &Binder,
    ) -> (Carved, [String; 2]) {
        let into = ["front", &entry.name, "back"].map(|name| self.fresh(carved, name));
        let mut longer = carved.with(entry, &into[1]);
        longer.cuts.push(Cut::Crossing {
            of: of.into(),
            from,
            until: until.clone(),
            into: into.clone(),
        });
        (longer, [into[0].clone(), into[2].clone()])
    }

    /// The conditions that pick an entry of a stretch.
    fn picks(&self, of: &str) -> Vec<(End, Cond)> {
        let (whole, is_row) = (
            self.book.game.heap(),
            self.book.kind().is_some_and(|kind| kind.is_row),
        );
        let mut all = vec![(End::Front, has_begun())];
        all.extend(is_row.then(|| (End::Back, has_begun())));
        for term in &self.folds {
            let (Expr::Fold(fold, list), seen) = (term, renamed(term, whole, SEEN)) else {
                continue;
            };
            let end = if list.to_string().contains(&View::Reverse.name()) {
                End::Back
            } else {
                End::Front
            };
            let is_filtered = matches!(&**list, List::Each(each) if each.test.is_some());
            all.push((
                end,
                match fold {
                    Fold::Xor => seen.clone().op(Op::Xor, term.clone()).is(Lt, seen),
                    Fold::Max | Fold::Min => {
                        Cond::And(vec![has_begun(), seen.is(Eq, renamed(term, whole, of))])
                    }
                    Fold::Len if is_filtered => seen.is(Gt, Expr::int(0)),
                    Fold::Sum => seen.is(Gt, Expr::int(0)),
                    _ => continue,
                },
            ));
        }
        all
    }

    fn in_row(&self, carved: Carved, pattern: &[Binder], of: &str) -> Vec<Carved> {
        match pattern {
            [] => vec![carved],
            [only] if only.is_stretch => vec![carved.with(only, of)],
            [first, rest @ ..] if !first.is_stretch => {
                let (carved, [_, back]) = self.cross(&carved, of, End::Front, &has_begun(), first);
                self.in_row(carved, rest, &back)
            }
            [rest @ .., last] if !last.is_stretch => {
                let (carved, [front, _]) = self.cross(&carved, of, End::Back, &has_begun(), last);
                self.in_row(carved, rest, &front)
            }
            _ if pattern.iter().all(|own| own.is_stretch) => {
                pattern.iter().map(|own| carved.with(own, of)).collect()
            }
            _ => {
                let (picks, entries) = (
                    self.picks(of),
                    (0..pattern.len()).filter(|&at| !pattern[at].is_stretch),
                );
                let choices = picks
                    .iter()
                    .flat_map(|pick| entries.clone().map(move |at| (at, pick)));
                let each = choices.flat_map(|(at, (from, until))| {
                    let (carved, [front, back]) =
                        self.cross(&carved, of, *from, until, &pattern[at]);
                    self.in_row(carved, &pattern[..at], &front)
                        .into_iter()
                        .flat_map(move |own| self.in_row(own, &pattern[at + 1..], &back))
                });
                each.take(MAX_SHAPES).collect()
            }
        }
    }

    /// `pieces` are what is left of the bag.
    fn in_bag(
        &self,
        carved: Carved,
        entries: &[&Binder],
        parts: &[&Binder],
        pieces: &[String],
    ) -> Vec<Carved> {
        let all_to = |carved: &Carved, part: &Binder| {
            pieces
                .iter()
                .fold(carved.clone(), |carved, piece| carved.with(part, piece))
        };
        match (entries, parts, pieces) {
            ([entry, later @ ..], _, [.., of]) => {
                // The first entry of a bag leaves all the others behind it.
                let each = self.picks(of).into_iter().flat_map(|(from, until)| {
                    let (carved, both) = self.cross(&carved, of, from, &until, entry);
                    self.in_bag(
                        carved,
                        later,
                        parts,
                        &[&pieces[..pieces.len() - 1], &both].concat(),
                    )
                });
                each.take(MAX_SHAPES).collect()
            }
            ([], [first, second], [of]) => {
                let tests = self.folds.iter().filter_map(|term| match term {
                    Expr::Fold(Fold::Len, list) => match &**list {
                        List::Each(each) => Some(
                            each.test
                                .as_ref()?
                                .substitute(&[&each.name], &[Expr::name(EACH)]),
                        ),
                        _ => None,
                    },
                    _ => None,
                });
                let split = |test: Cond| {
                    let into = [first, second].map(|own| self.fresh(&carved, &own.name));
                    let mut own = carved.with(first, &into[0]).with(second, &into[1]);
                    own.cuts.push(Cut::Split {
                        of: of.clone(),
                        test,
                        into,
                    });
                    own
                };
                let single = self.picks(of).into_iter().map(|(from, until)| {
                    let (own, both) = self.cross(&carved, of, from, &until, first);
                    own.with(second, &both[0]).with(second, &both[1])
                });
                let both_ways = tests
                    .flat_map(|test| [test.clone(), test.opposite()])
                    .map(split);
                parts
                    .iter()
                    .map(|part| all_to(&carved, part))
                    .chain(both_ways)
                    .chain(single)
                    .collect()
            }
            (_, [], _) => vec![carved],
            _ => parts.iter().map(|part| all_to(&carved, part)).collect(),
        }
    }

    /// Manoeuvres that lack their values.
    pub fn shapes(&self, rule: usize) -> Vec<Manoeuvre> {
        let (whole, pattern) = (
            self.book.game.heap(),
            self.book.game.normal.moves[rule].pattern.as_deref(),
        );
        let all = match pattern {
            None => vec![Carved::default()],
            Some(pattern) if self.book.kind().is_some_and(|kind| kind.is_row) => {
                self.in_row(Carved::default(), pattern, whole)
            }
            Some(pattern) => {
                let (parts, entries): (Vec<_>, Vec<_>) =
                    pattern.iter().partition(|own| own.is_stretch);
                self.in_bag(Carved::default(), &entries, &parts, &[whole.into()])
            }
        };
        let manoeuvre = |Carved { cuts, matched }: Carved| {
            let pieces = |own: &Binder| {
                matched
                    .iter()
                    .filter(|(name, _)| *name == own.name)
                    .map(|(_, piece)| piece.clone())
                    .collect()
            };
            Manoeuvre {
                when: None,
                cuts,
                rule,
                matched: pattern.unwrap_or_default().iter().map(pieces).collect(),
                choices: Vec::new(),
            }
        };
        all.into_iter().map(manoeuvre).collect()
    }

    /// For each `for` of the rule, something to try.
    pub fn values(&self, shape: &Manoeuvre, rule: &ListMove) -> Vec<Vec<Expr>> {
        let (minus, plus) = (
            |a: &Expr, b: Expr| a.clone().op(Op::Sub, b),
            |a: &Expr, b: i64| a.clone().op(Op::Add, Expr::int(b)),
        );
        let entries = shape
            .cuts
            .iter()
            .filter_map(Cut::entry)
            .chain(&self.book.names.numbers)
            .map(|name| Expr::name(name));
        let mut own = Vec::from_iter((0..=2).map(Expr::int));
        for entry in entries {
            own.extend([
                entry.clone(),
                minus(&entry, Expr::int(1)),
                minus(&entry, Expr::int(2)),
            ]);
            for term in &self.folds {
                let Expr::Fold(fold, list) = term else {
                    continue;
                };
                let rest = match &**list {
                    List::Each(each) => each
                        .value
                        .substitute(&[&each.name], std::slice::from_ref(&entry)),
                    _ => entry.clone(),
                };
                let left = rest.clone().op(Op::Xor, term.clone());
                match fold {
                    Fold::Xor => own.extend([
                        minus(&rest, left.clone()),
                        left.clone(),
                        minus(&rest, left.op(Op::Xor, Expr::int(1))),
                    ]),
                    Fold::Min | Fold::Max | Fold::Sum => own.extend([
                        term.clone(),
                        minus(&entry, term.clone()),
                        plus(&minus(&entry, term.clone()), 1),
                    ]),
                    _ => {}
                }
                own.extend((rest != entry).then_some(rest));
            }
        }
        let sets = rule.clauses.iter().filter_map(|own| {
            if let ListClause::Plain(Clause::For(_, set)) = own {
                Some(set)
            } else {
                None
            }
        });
        sets.fold(vec![Vec::new()], |all: Vec<Vec<Expr>>, set| {
            let constants = set
                .iter()
                .flat_map(Item::exprs)
                .filter(|own| own.constant().is_some());
            let choices = Vec::from_iter(own.iter().chain(constants));
            all.iter()
                .flat_map(|start| {
                    choices
                        .iter()
                        .map(move |&own| [&start[..], std::slice::from_ref(own)].concat())
                })
                .take(MAX_VALUES)
                .collect()
        })
    }
}
