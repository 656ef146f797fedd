//! An arbiter for any theory that gives each heap a value, adds values, and reads the outcome off their sum.

use super::arbiter::{Arbiter, Sought};
use super::counting;
use super::values::Algebra;
use crate::budget::Pace;
use crate::error::Result;
use crate::rules::position::Position;
use crate::solve::certainty::Certainty;
use crate::solve::listing::{Change, Listing, MAX_MOVES};
use crate::solve::oracle::{Collector, scan};
use crate::solve::sums::tally::Tally;

use crate::syntax::position::{Group, Part, State};
use lastmove_check::{Int, Outcome, Side};

fn of_group<A: Algebra>(algebra: &mut A, group: &Group, pace: &Pace) -> Result<A::Value> {
    let (low, high) = match group {
        Group::One(heap) => return algebra.heap(heap, pace),
        Group::Run(low, high) => (low, high),
    };
    counting::census(algebra, low, high, pace)?.into_iter().try_fold(A::Value::default(), |sum, (value, copies)| {
        let more = algebra.times(&value, &copies, pace)?;
        algebra.add(&sum, &more, pace)
    })
}

/// `sum` with these parts added.
fn with<A: Algebra>(algebra: &mut A, sum: &A::Value, parts: &[Part], pace: &Pace) -> Result<A::Value> {
    parts.iter().try_fold(sum.clone(), |sum, Part { group, copies }| {
        pace.tick(16)?;
        let once = of_group(algebra, group, pace)?;
        let more = algebra.times(&once, copies, pace)?;
        algebra.add(&sum, &more, pace)
    })
}

/// The values of what stands before each part of a position, and after it.
struct Surroundings<'p, V> {
    position: &'p Position,
    before: Vec<V>,
    after: Vec<V>,
}

impl<'p, V: Clone + Default> Surroundings<'p, V> {
    fn new<A: Algebra<Value = V>>(algebra: &mut A, position: &'p Position, pace: &Pace) -> Result<Self> {
        let (mut before, mut after, parts) = (vec![V::default()], vec![V::default()], &position.0);
        for count in 1..parts.len() {
            before.push(with(algebra, &before[count - 1], &parts[count - 1..count], pace)?);
            after.push(with(algebra, &after[count - 1], &parts[parts.len() - count..][..1], pace)?);
        }
        after.reverse();
        Ok(Surroundings { position, before, after })
    }

    /// Hands over the winning options of one heap. Unless all are sought, one of each amount and value is enough.
    fn options<A: Algebra<Value = V>>(
        &self,
        algebra: &mut A,
        (index, heap): (usize, &State),
        sought: Sought,
        pace: &Pace,
        receive: Collector,
    ) -> Result<()> {
        let (game, others) = (algebra.game().clone(), algebra.add(&self.before[index], &self.after[index], pace)?);
        let siblings = Position(vec![self.position.0[index].clone()]).replace(0, heap, Vec::new());
        let rest = with(algebra, &others, &siblings.0, pace)?;
        let enough = algebra.cycle().map(|cycle| (Int::from(cycle.end()), sought == Sought::All));
        let wins = |heaps: &[Int], copies: &Int| {
            let mut left = V::default();
            for part in heaps.chunks(heap.len()) {
                let own = algebra.heap(part, pace)?;
                left = algebra.add(&left, &own, pace)?;
            }
            let left = algebra.times(&left, copies, pace)?;
            let after = algebra.add(&rest, &left, pace)?;
            Ok(algebra.outcome(&after, game.normal.after(game.first), pace)?.is_lost())
        };
        scan(&game, heap, game.first, enough, pace, wins, receive)
    }
}

/// Of a long run in which the values repeat, the heaps at its two ends have all the moves that any has.
fn telling<A: Algebra>(algebra: &A, group: &Group) -> Vec<Group> {
    match (group, algebra.cycle().map(|cycle| 3 * cycle.end() + algebra.game().digits().len() as u64)) {
        (Group::Run(low, high), Some(each)) if high - low > (2 * each).into() => {
            vec![Group::Run(high - each, high.clone()), Group::Run(low.clone(), low + each)]
        }
        _ => vec![group.clone()],
    }
}

fn one_move<A: Algebra>(algebra: &mut A, position: &Position, sought: Sought, pace: &Pace) -> Result<Option<Change>> {
    let (game, surroundings, mut best) = (algebra.game().clone(), Surroundings::new(algebra, position, pace)?, None);
    'heaps: for (index, part) in position.0.iter().enumerate() {
        for heap in telling(algebra, &part.group).iter().flat_map(Group::states) {
            surroundings.options(algebra, (index, &heap), sought, pace, &mut |option| {
                let amount = game.stones(&[Part::one(heap.clone())]) - game.stones(&option);
                best =
                    best.take().into_iter().chain([(amount, index, heap.clone(), option)]).min_by(|a, b| a.0.cmp(&b.0));
                sought == Sought::Least
            })?;
            if best.is_some() && sought == Sought::Any {
                break 'heaps;
            }
        }
    }
    Ok(best.map(|(_, part, heap, option)| Change { part, heap, option }))
}

impl<A: Algebra> Arbiter for A {
    fn basis(&self) -> Certainty {
        A::BASIS
    }

    fn outcome(&mut self, position: &Position, mover: Side, pace: &Pace) -> Result<Outcome> {
        let sum = with(self, &A::Value::default(), &position.0, pace)?;
        Algebra::outcome(self, &sum, mover, pace)
    }

    fn moves(&mut self, position: &Position, sought: Sought, pace: &Pace) -> Listing {
        if sought != Sought::All {
            let found = one_move(self, position, sought, pace);
            return Listing { stopped: found.as_ref().err().cloned(), moves: found.into_iter().flatten().collect() };
        }
        let surroundings = Surroundings::new(self, position, pace);
        Listing::new(position, MAX_MOVES, pace, |index, heap, add| {
            surroundings.as_ref().map_err(Clone::clone)?.options(self, (index, heap), sought, pace, add)
        })
    }

    fn count(&mut self, tally: &Tally, pace: &Pace) -> Result<[Int; 2]> {
        counting::sums(self, tally, pace)
    }

    fn canonical(&mut self, position: &Position, pace: &Pace) -> Option<String> {
        let sum = with(self, &A::Value::default(), &position.0, pace).ok()?;
        self.text(&sum, pace).ok()?
    }
}
