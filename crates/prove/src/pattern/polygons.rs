//! Guesses a condition for the lost heaps of a family, written in rows of k, where they fill polygons.
//!
//! The rows are taken by their remainder r after division by a small m. In each class, the edges are the lines that pass through
//! most of the places where the outcome changes along a row. Each lost heap then gets the fewest sides of those lines that keep
//! the won heaps out.

use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::theorems::rows::NAMES;
use lastmove_check::{Cond, Expr, Linear, Op, Relation};
use std::collections::{BTreeMap, BTreeSet};

/// The largest m.
const MAX_MODULUS: i64 = 12;
/// An edge moves by at most so many columns from one row of its class to the next, and for each step of k.
const MAX_SLOPE: i64 = 6;
/// A class with more edges has no short description.
const MAX_EDGES: usize = 8;
/// So many of the first rows of a class may be exceptions.
const FIRST_ROWS: i64 = 3;

/// A heap of one member. The *round* of row m·j + r is j.
#[derive(Clone, Copy)]
pub struct Cell {
    pub row: i64,
    pub column: i64,
    pub k: i64,
    pub is_lost: bool,
}

/// The cells where `columns`·x ≥ `per_round`·round + `per_k`·k + `constant`, or the others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HalfPlane {
    columns: i64,
    per_round: i64,
    per_k: i64,
    constant: i64,
    is_above: bool,
}

/// The rows with one remainder.
struct Class {
    modulus: i64,
    remainder: i64,
    cells: Vec<Cell>,
}

/// A condition on row, column and k that holds at just the lost cells. Each row's cells must stand together, in order.
pub fn describe(cells: &[Cell], pace: &Pace) -> Result<Option<Cond>> {
    'moduli: for modulus in 1..=MAX_MODULUS {
        let mut polygons = Vec::new();
        for remainder in 0..modulus {
            let cells = Vec::from_iter(
                cells
                    .iter()
                    .filter(|cell| cell.row % modulus == remainder)
                    .copied(),
            );
            let Some(found) = (Class {
                modulus,
                remainder,
                cells,
            })
            .polygons(pace)?
            else {
                continue 'moduli;
            };
            polygons.extend(found);
        }
        return Ok(Some(Cond::Or(polygons)));
    }
    Ok(None)
}

impl Class {
    fn holds(&self, side: HalfPlane, cell: &Cell) -> bool {
        let edge = side.per_round * (cell.row / self.modulus) + side.per_k * cell.k + side.constant;
        (side.columns * cell.column >= edge) == side.is_above
    }

    /// Lines through all the places where the outcome changes. `None` if those are too many.
    fn edges(&self, pace: &Pace) -> Result<Option<Vec<HalfPlane>>> {
        let changes = self
            .cells
            .windows(2)
            .filter(|pair| pair[1].column > 0 && pair[0].is_lost != pair[1].is_lost);
        let mut changes = Vec::from_iter(changes.map(|pair| pair[1]));
        let mut edges = Vec::new();
        while let Some(&last) = changes.last() {
            if edges.len() == MAX_EDGES {
                return Ok(None);
            }
            pace.tick(changes.len() as u64 * (2 * MAX_SLOPE as u64).pow(2))?;
            let through = |per_round: i64, per_k: i64, cell: &Cell| {
                cell.column - per_round * (cell.row / self.modulus) - per_k * cell.k
            };
            let mut votes = BTreeMap::new();
            for per_round in -MAX_SLOPE..=MAX_SLOPE {
                for per_k in -MAX_SLOPE..=MAX_SLOPE {
                    let constant = through(per_round, per_k, &last);
                    let count = changes
                        .iter()
                        .filter(|cell| through(per_round, per_k, cell) == constant)
                        .count();
                    let plainness = -(per_round.abs() + per_k.abs());
                    votes.insert(
                        (count, plainness),
                        HalfPlane {
                            columns: 1,
                            per_round,
                            per_k,
                            constant,
                            is_above: true,
                        },
                    );
                }
            }
            let (_, edge) = votes.pop_last().expect("there are slopes");
            changes.retain(|cell| through(edge.per_round, edge.per_k, cell) != edge.constant);
            edges.push(edge);
        }
        Ok(Some(edges))
    }

    /// Conditions that hold at no won cell, and between them at each lost one.
    fn polygons(&self, pace: &Pace) -> Result<Option<Vec<Cond>>> {
        let Some(edges) = self.edges(pace)? else {
            return Ok(None);
        };
        let first_rows = (0..FIRST_ROWS).map(|round| HalfPlane {
            columns: 0,
            per_round: 1,
            per_k: 0,
            constant: -round,
            is_above: true,
        });
        let lines = Vec::from_iter(first_rows.chain(edges));
        pace.tick((self.cells.len() * lines.len()) as u64)?;

        // Cells on the same sides of all lines are as one.
        let mut regions = [BTreeSet::new(), BTreeSet::new()];
        for cell in &self.cells {
            let sides = lines.iter().map(|&line| HalfPlane {
                is_above: self.holds(line, cell),
                ..line
            });
            regions[usize::from(cell.is_lost)].insert(Vec::from_iter(sides));
        }
        let [won, mut lost] = regions;
        let is_within = |region: &[HalfPlane], polygon: &[HalfPlane]| {
            polygon.iter().all(|side| region.contains(side))
        };
        let mut polygons = Vec::new();
        while let Some(mut polygon) = lost.pop_first() {
            if won.contains(&polygon) {
                return Ok(None);
            }
            for side in polygon.clone() {
                let fewer = Vec::from_iter(polygon.iter().copied().filter(|&other| other != side));
                if !won.iter().any(|region| is_within(region, &fewer)) {
                    polygon = fewer;
                }
            }
            lost.retain(|region| !is_within(region, &polygon));
            polygons.push(self.condition(&polygon));
        }
        Ok(Some(polygons))
    }

    /// The polygon in the rule language. A row's round is (i − r)/m, so each side is multiplied by m.
    fn condition(&self, polygon: &[HalfPlane]) -> Cond {
        let [i, x, k] = NAMES;
        let has_remainder = Expr::name(i)
            .op(Op::Mod, Expr::int(self.modulus))
            .is(Relation::Eq, Expr::int(self.remainder));
        let mut parts = vec![has_remainder];
        for side in polygon {
            let scale = if side.per_round % self.modulus == 0 {
                self.modulus
            } else {
                1
            };
            let excess = Linear::name(x)
                .times(side.columns * self.modulus / scale)
                .plus(-side.per_round / scale, &Linear::name(i))
                .plus(-side.per_k * self.modulus / scale, &Linear::name(k))
                .plus(
                    (side.per_round * self.remainder - side.constant * self.modulus) / scale,
                    &Linear::number(1),
                );
            let relation = if side.is_above {
                Relation::Ge
            } else {
                Relation::Lt
            };
            parts.push(
                excess
                    .times(-1)
                    .negative_part()
                    .expr()
                    .is(relation, excess.negative_part().expr()),
            );
        }
        Cond::And(parts)
    }
}
