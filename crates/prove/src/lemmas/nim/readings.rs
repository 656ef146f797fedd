//! The ways in which a game may be Nim. A counted heap has the size of its entry or gap, or else the nim-value of the position
//! in which all others are empty.

use crate::argue::nimbers::describe;
use crate::argue::positions::SamplePositions;
use crate::argue::tidy::tidy;
use crate::lemmas::{LemmaSearch, certify};
use lastmove_base::pace::Pace;
use lastmove_check::concrete::State;
use lastmove_check::lemmas::LemmaProof;
use lastmove_check::lemmas::nim::Counted;
use lastmove_check::lemmas::table::{Starts, TableProof};
use lastmove_check::theorems::folds::{EACH, End};
use lastmove_check::{Digits, Expr, Int, Op, Side, Tree, Verified};

/// The nim-values of so many sizes are worked out, which shows a period of up to about 20.
const SIZES: i64 = 48;
/// The work for those. A reading that is right needs little, since all other heaps are empty.
const STEPS_FOR_VALUES: u64 = 6_000_000;
const STEPS_FOR_POSITION: u64 = 1_000_000;

pub enum Reading {
    /// In a game on a list.
    OfList(Counted),
    /// Each coordinate, less its least value.
    Coordinates,
    /// The gaps of every second coordinate from the largest. These indices of the coordinates are in ascending order.
    Gaps {
        ascending: Vec<usize>,
        floor: i64,
        spacing: i64,
    },
}

/// The readings that suit the kind of position.
pub fn all(search: &LemmaSearch) -> Vec<Reading> {
    let size = || Expr::name(EACH);
    let spacings = [(1, 1), (0, 1), (0, 0), (1, 0)];
    let Some(kind) = &search.tree.list else {
        let width = search.tree.position.len();
        let mut readings = vec![Reading::Coordinates];
        for ascending in [Vec::from_iter(0..width), Vec::from_iter((0..width).rev())]
            .into_iter()
            .filter(|_| width > 1 && search.tree.domain.is_some())
        {
            readings.extend(spacings.map(|(floor, spacing)| Reading::Gaps {
                ascending: ascending.clone(),
                floor: floor.into(),
                spacing: spacing.into(),
            }));
        }
        return readings;
    };
    let mut all = vec![Counted::Entries { size: size() }];
    if kind.drop.is_none() {
        for from in [End::Front, End::Back].into_iter().filter(|_| kind.is_row) {
            all.extend([true, false].map(|skips| Counted::Alternate {
                from,
                skips,
                size: size(),
            }));
            all.extend([0, 1].map(|first| Counted::Places { from, first }));
        }
        all.extend(spacings.map(|(floor, spacing): (u8, u8)| Counted::Gaps {
            floor,
            spacing,
            size: size(),
        }));
    }
    all.into_iter().map(Reading::OfList).collect()
}

impl Reading {
    /// The counted heaps, each as large as its entry, coordinate or gap.
    pub fn with_plain_sizes(&self, search: &LemmaSearch) -> Counted {
        let here = search.normal.here();
        match self {
            Reading::OfList(counted) => counted.clone(),
            Reading::Coordinates => Counted::Numbers(here),
            Reading::Gaps {
                ascending,
                floor,
                spacing,
            } => {
                let gap = |rank: usize| {
                    let least = if rank == 0 {
                        Expr::int(*floor)
                    } else {
                        here[ascending[rank - 1]]
                            .clone()
                            .op(Op::Add, Expr::int(*spacing))
                    };
                    tidy(&here[ascending[rank]].clone().op(Op::Sub, least))
                };
                Counted::Numbers((0..here.len()).rev().step_by(2).map(gap).rev().collect())
            }
        }
    }

    /// The counted heaps, each as large as the nim-value that it has alone. `None` if those have no short formula.
    pub fn with_nim_values(&self, search: &LemmaSearch, pace: &Pace) -> Option<Counted> {
        let numbers = vec![0; search.tree.position.len() - 1];
        let of_entry = |list: &dyn Fn(i64) -> Vec<i64>| {
            nim_values(
                search,
                EACH,
                0,
                &|size| [numbers.clone(), list(size)].concat(),
                pace,
            )
        };
        Some(match self {
            Reading::OfList(Counted::Entries { .. }) => {
                let is_dropped = |size: i64| {
                    search
                        .tree
                        .list
                        .as_ref()
                        .and_then(|kind| kind.drop.as_ref())
                        .is_some_and(|dropped| dropped.0 == size.into())
                };
                Counted::Entries {
                    size: of_entry(&|size| {
                        if is_dropped(size) {
                            Vec::new()
                        } else {
                            vec![size]
                        }
                    })?,
                }
            }
            &Reading::OfList(Counted::Alternate { from, skips, .. }) => {
                let row = |size| match (skips, from) {
                    (false, _) => vec![size],
                    (true, End::Front) => vec![0, size],
                    (true, End::Back) => vec![size, 0],
                };
                Counted::Alternate {
                    from,
                    skips,
                    size: of_entry(&row)?,
                }
            }
            &Reading::OfList(Counted::Gaps { floor, spacing, .. }) => Counted::Gaps {
                floor,
                spacing,
                size: of_entry(&|gap| vec![i64::from(floor) + gap])?,
            },
            Reading::Coordinates => Counted::Numbers(values_of_coordinates(search, pace)?),
            Reading::OfList(_) | Reading::Gaps { .. } => return None,
        })
    }
}

/// The nim-value of each coordinate while the others are least. One that is always 0 is left out.
fn values_of_coordinates(search: &LemmaSearch, pace: &Pace) -> Option<Vec<Expr>> {
    let names = search.normal.names();
    let is_position = |size: i64| {
        search.interpreting(STEPS_FOR_POSITION, pace, |rules| {
            rules.is_position(&vec![size.into(); names.len()])
        })
    };
    let least = (0..=1).find(|&size| is_position(size) == Some(true))?;
    let mut values = Vec::new();
    for (axis, name) in names.iter().enumerate() {
        let position = |size| {
            Vec::from_iter((0..names.len()).map(|other| if other == axis { size } else { least }))
        };
        values.push(nim_values(search, name, least, &position, pace)?);
    }
    values.retain(|value| *value != Expr::int(0));
    Some(values)
}

/// A formula in this name for the nim-value that the position for each size from `least` up has in normal play.
fn nim_values(
    search: &LemmaSearch,
    name: &str,
    least: i64,
    position: &dyn Fn(i64) -> Vec<i64>,
    pace: &Pace,
) -> Option<Expr> {
    let sizes = least..least + SIZES;
    let parts = Vec::from_iter(
        sizes
            .clone()
            .map(|size| State::from_iter(position(size).into_iter().map(Int::from))),
    );
    let proof = TableProof {
        starts: Starts::Position(parts.clone()),
        of_values: true,
    };
    let in_normal_play = Tree {
        misere: false,
        ..search.tree.clone()
    };
    let Verified::Lemma(theorem) = certify(
        &in_normal_play,
        LemmaProof::Table(proof),
        &pace.within_steps(STEPS_FOR_VALUES),
    )?
    else {
        return None;
    };
    let value = |part: &State| {
        Some(
            theorem
                .table()?
                .value(theorem.game(), std::slice::from_ref(part), Side::Left)? as i64,
        )
    };
    let values = parts.iter().map(value).collect::<Option<Vec<_>>>()?;
    let sample = SamplePositions {
        names: vec![name.into()],
        points: sizes.map(|size| vec![size]).collect(),
        free: vec![true],
        side: least + SIZES,
    };
    describe(&sample, &values, Digits::Base(2))
}
