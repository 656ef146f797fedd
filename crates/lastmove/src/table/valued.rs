//! A memoised search that gives each heap a value from those of its options, in any calculus that can add them.

use super::store::{ACTIVE, KNOWN, Store, UNKNOWN};
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::forms::{Form, Forms};
use crate::rules::Game;
use crate::rules::moves::{Each, Moves};
use crate::rules::number::{Flow, Halt, Number};
use lastmove_check::{Int, Side};
use smallvec::SmallVec;

/// Its values are numbered, and 0 is that of nothing.
pub trait Calculus {
    fn sum(&mut self, a: u32, b: u32, pace: &Pace) -> Result<u32>;
    fn multiple(&mut self, value: u32, copies: &Int, pace: &Pace) -> Result<u32>;
    /// In an impartial game both lists are the same.
    fn of_options(&mut self, options: [Vec<u32>; 2], pace: &Pace) -> Result<u32>;
}

impl Calculus for Forms {
    fn sum(&mut self, a: u32, b: u32, pace: &Pace) -> Result<u32> {
        Forms::sum(self, Form(a), Form(b), pace).map(|sum| sum.0)
    }

    fn multiple(&mut self, value: u32, copies: &Int, pace: &Pace) -> Result<u32> {
        Forms::multiple(self, Form(value), copies, pace).map(|multiple| multiple.0)
    }

    fn of_options(&mut self, options: [Vec<u32>; 2], pace: &Pace) -> Result<u32> {
        self.with_options(options.map(|side| side.into_iter().map(Form).collect()), pace).map(|form| form.0)
    }
}

type Heap = SmallVec<[i64; 2]>;

pub struct Valued<'g, C> {
    pub game: &'g Game,
    pub calculus: C,
    moves: Moves<i64>,
    store: Store<i64>,
}

fn too_large() -> Error {
    Error::undecided("values are found only for heaps that fit 64 bits")
}

impl<'g, C: Calculus> Valued<'g, C> {
    /// `corner` is about the largest position that will be asked for.
    pub fn new(game: &'g Game, calculus: C, corner: &[Int], pace: &Pace) -> Valued<'g, C> {
        Valued { game, calculus, moves: Moves::new(game), store: Store::new(corner, 1, pace.memory() / 4) }
    }

    pub fn value(&mut self, heap: &[Int], pace: &Pace) -> Result<u32> {
        let heap: Heap = heap.iter().map(i64::from_int).collect::<Flow<_>>().map_err(|_| too_large())?;
        if self.store.get(&heap, Side::Left) < KNOWN {
            let mut waiting = vec![heap.clone()];
            let settled = self.settle(&mut waiting, pace);
            let open = waiting.into_iter().filter(|heap| self.store.get(heap, Side::Left) == ACTIVE);
            Vec::from_iter(open).iter().for_each(|heap| self.store.set(heap, Side::Left, UNKNOWN));
            settled?;
        }
        Ok(self.store.get(&heap, Side::Left) - KNOWN)
    }

    /// A heap is active from the first look at it until its options are known.
    fn settle(&mut self, waiting: &mut Vec<Heap>, pace: &Pace) -> Result<()> {
        while let Some(heap) = waiting.last().cloned() {
            pace.tick(16)?;
            if self.store.get(&heap, Side::Left) >= KNOWN {
                waiting.pop();
                continue;
            }
            self.store.set(&heap, Side::Left, ACTIVE);
            let held = self.store.bytes(&heap) + (64 * waiting.len()) as u128;
            let (pace, mut unknown) = (pace.beside(held), Vec::new());
            let left = self.options(&heap, Side::Left, &mut unknown, &pace)?;
            let right = if self.game.normal.partizan {
                self.options(&heap, Side::Right, &mut unknown, &pace)?
            } else {
                left.clone()
            };
            if unknown.is_empty() {
                let value = self.calculus.of_options([left, right], &pace)?;
                self.store.set(&heap, Side::Left, KNOWN + value);
            }
            // The smallest come first, since the others will need them.
            unknown.sort_unstable_by(|a: &Heap, b| (b.iter().max(), b).cmp(&(a.iter().max(), a)));
            unknown.dedup();
            waiting.extend(unknown);
            pace.fit(0)?;
        }
        Ok(())
    }

    /// Their values, if no heap in them is unknown.
    fn options(&mut self, heap: &Heap, side: Side, unknown: &mut Vec<Heap>, pace: &Pace) -> Result<Vec<u32>> {
        let (Valued { game, calculus, moves, store }, mut values, mut result) = (self, Vec::new(), Ok(()));
        let mut note = |heaps: &[i64], copies: i64| {
            let mut total = 0;
            for part in heaps.chunks(heap.len()) {
                match store.get(part, Side::Left) {
                    ACTIVE => {
                        return Err(Error::undecided(
                            "a heap can come back if one player moves twice, so it has no value",
                        ));
                    }
                    UNKNOWN => unknown.push(part.into()),
                    entry if unknown.is_empty() => total = calculus.sum(total, entry - KNOWN, pace)?,
                    _ => {}
                }
            }
            values.push(if copies == 1 { total } else { calculus.multiple(total, &copies.into(), pace)? });
            pace.fit((4 * values.len() + 32 * unknown.len()) as u128)
        };
        let each =
            |heaps: &[i64], copies: &i64| note(heaps, *copies).map_err(|error| (result = Err(error), Halt::Done).1);
        match moves.generate(heap, side, pace, &mut Each(pace, each)) {
            Ok(_) | Err(Halt::Done) => result.map(|()| values),
            Err(Halt::Overflow) => Err(too_large()),
            Err(halt) => Err(moves.explain(halt, game, heap, pace)),
        }
    }
}
