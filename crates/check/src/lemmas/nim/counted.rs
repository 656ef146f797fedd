//! The ways to read a position as some heaps of Nim.

use crate::english::{Math, spoken};
use crate::game::{
    Cond, Expr, Fold, Function, List, ListPiece, Op, Relation::*, Setup, View, list,
};
use crate::theorems::folds::{EACH, End};
use serde::{Deserialize, Serialize};

/// The counted heaps. A `size` is an expression in [`EACH`], which stands for the entry or the gap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Counted {
    /// In a game on heaps, these expressions in the coordinates.
    Numbers(Vec<Expr>),
    /// A heap for each entry.
    Entries { size: Expr },
    /// A heap for every second entry of a row from this end, starting with the first or, if it `skips`, the second.
    Alternate { from: End, skips: bool, size: Expr },
    /// The entries ascend from at least `floor`, each by at least `spacing`. An entry's *gap* is by how much it could fall and
    /// keep that so. There is a heap for the gap of every second entry from the last.
    Gaps { floor: u8, spacing: u8, size: Expr },
    /// A heap for each odd entry of a row. Its size is its place, counted from this end and from the number `first`.
    Places { from: End, first: u8 },
}

/// The heap that belongs to an entry.
pub(super) struct Heap {
    pub is_counted: Cond,
    pub size: Expr,
}

/// A name for the entries in a formula. It may hide a number's name, but not the list's.
pub(super) fn entry_name(game: &Setup) -> &'static str {
    if game.coordinates[0].name == "x" {
        "y"
    } else {
        "x"
    }
}

fn length(pieces: &[ListPiece]) -> Expr {
    Fold::Len.of(List::Pieces(pieces.to_vec()))
}

fn has_parity(number: Expr, is_odd: bool) -> Cond {
    number
        .op(Op::Mod, Expr::int(2))
        .is(Eq, Expr::int(u8::from(is_odd)))
}

/// The first entry of a piece.
pub(super) fn first_entry(piece: &ListPiece) -> Expr {
    match piece {
        ListPiece::Entry(entry) => entry.clone(),
        ListPiece::Spread(list) => Fold::First.of(list.clone()),
    }
}

/// The gap of the first entry of piece `at`.
pub(super) fn gap(pieces: &[ListPiece], at: usize, floor: u8, spacing: u8) -> Expr {
    let below_floor = ListPiece::Entry(Expr::int(i16::from(floor) - i16::from(spacing)));
    let previous = Fold::Last.of(List::Pieces([&[below_floor], &pieces[..at]].concat()));
    first_entry(&pieces[at])
        .op(Op::Sub, previous)
        .op(Op::Sub, Expr::int(spacing))
}

/// The list of `entry + offset` for each entry.
fn shifted(list: List, name: &str, offset: i16) -> List {
    let op = if offset < 0 { Op::Sub } else { Op::Add };
    if offset == 0 {
        list
    } else {
        list.each(name, Expr::name(name).op(op, Expr::int(offset.abs())), None)
    }
}

/// The gap of each entry of the game's list.
pub(super) fn gaps(game: &Setup, floor: u8, spacing: u8) -> List {
    let name = entry_name(game);
    let spacing = i16::from(spacing);
    let entries = shifted(
        List::name(&game.coordinates[0].name),
        name,
        spacing - i16::from(floor),
    );
    shifted(View::Gaps.of(entries), name, -spacing)
}

impl Counted {
    /// The expression that gives a heap its size, if there is one.
    pub fn size(&self) -> Option<&Expr> {
        match self {
            Counted::Entries { size }
            | Counted::Alternate { size, .. }
            | Counted::Gaps { size, .. } => Some(size),
            Counted::Numbers(_) | Counted::Places { .. } => None,
        }
    }

    /// The heap of the first entry of piece `at`, in a list that is made of these pieces. An empty piece has none.
    pub(super) fn heap(&self, pieces: &[ListPiece], at: usize) -> Heap {
        let entry = first_entry(&pieces[at]);
        let index = |from: End| match from {
            End::Front => length(&pieces[..at]),
            End::Back => length(&pieces[at..]).op(Op::Sub, Expr::int(1)),
        };
        let sized = |size: &Expr, of: Expr| size.substitute(&[EACH], &[of]);
        let (is_counted, size) = match self {
            Counted::Numbers(_) => (None, entry),
            Counted::Entries { size } => (None, sized(size, entry)),
            Counted::Alternate { from, skips, size } => {
                (Some(has_parity(index(*from), *skips)), sized(size, entry))
            }
            Counted::Gaps {
                floor,
                spacing,
                size,
            } => (
                Some(has_parity(index(End::Back), false)),
                sized(size, gap(pieces, at, *floor, *spacing)),
            ),
            Counted::Places { from, first } => (
                Some(has_parity(entry, true)),
                index(*from).op(Op::Add, Expr::int(*first)),
            ),
        };
        let exists = length(&pieces[at..=at]).is(Ge, Expr::int(1));
        Heap {
            is_counted: Cond::And(is_counted.into_iter().chain([exists]).collect()),
            size,
        }
    }

    /// All the counted heaps, in the rule language.
    pub fn heaps(&self, game: &Setup) -> List {
        let name = entry_name(game);
        let entry = Expr::name(name);
        let seen_from = |end: End| {
            let whole = List::name(&game.coordinates[0].name);
            if end == End::Front {
                whole
            } else {
                View::Reverse.of(whole)
            }
        };
        let unsized_heaps = match self {
            Counted::Numbers(numbers) => {
                List::Pieces(numbers.iter().cloned().map(ListPiece::Entry).collect())
            }
            Counted::Entries { .. } => seen_from(End::Front),
            Counted::Alternate {
                from, skips: false, ..
            } => View::OddPlaces.of(seen_from(*from)),
            Counted::Alternate {
                from, skips: true, ..
            } => View::EvenPlaces.of(seen_from(*from)),
            Counted::Gaps { floor, spacing, .. } => {
                View::OddPlaces.of(View::Reverse.of(gaps(game, *floor, *spacing)))
            }
            Counted::Places { from, first } => {
                let parities =
                    seen_from(*from).each(name, entry.clone().op(Op::Mod, Expr::int(2)), None);
                shifted(View::Places.of(parities), name, (*first).into())
            }
        };
        match self.size() {
            Some(size) if *size != Expr::name(EACH) => {
                unsized_heaps.each(name, size.substitute(&[EACH], &[entry]), None)
            }
            _ => unsized_heaps,
        }
    }

    /// The counted heaps, as a noun phrase.
    pub fn words(&self, game: &Setup, math: Math) -> String {
        let from_end = |end: &End| {
            if *end == End::Front {
                ""
            } else {
                " from the back"
            }
        };
        let plain = match self {
            Counted::Numbers(numbers) => {
                return list(numbers.iter().map(|number| math(spoken(number))), "and");
            }
            Counted::Entries { .. } => "the entries".into(),
            Counted::Alternate { from, skips, .. } => {
                let places = if *skips { "2, 4, 6" } else { "1, 3, 5" };
                format!("the entries in places {places}, …{}", from_end(from))
            }
            Counted::Gaps { floor, spacing, .. } => {
                let gap = if *spacing == 0 {
                    "its distance from the next lower entry, or from"
                } else {
                    "the count of free numbers directly below it, down to"
                };
                format!(
                    "the gaps of every second entry from the largest (an entry's gap is {gap} {floor})"
                )
            }
            Counted::Places { from, first } => format!(
                "the places of the odd entries (counted from {first}{})",
                from_end(from)
            ),
        };
        let name = entry_name(game);
        match self.size() {
            Some(Expr::Call(Function::Pick, arguments))
                if arguments[1..]
                    .iter()
                    .all(|value| value.constant().is_some()) =>
            {
                let index = math(spoken(
                    &arguments[0].substitute(&[EACH], &[Expr::name(name)]),
                ));
                let values = Vec::from_iter(arguments[1..].iter().map(Expr::to_string)).join(", ");
                format!(
                    "the values of {plain} (that of {} is {values} for {index} = 0, 1, …)",
                    math(name.into())
                )
            }
            Some(size) if *size != Expr::name(EACH) => {
                let size = spoken(&size.substitute(&[EACH], &[Expr::name(name)]));
                format!(
                    "the numbers {}, where {} runs through {plain}",
                    math(size),
                    math(name.into())
                )
            }
            _ => plain,
        }
    }
}
