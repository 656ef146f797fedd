//! Amounts that are linear in one parameter, by pumping.

use super::task::{Effort, Fit, Restates, Strategy, Task};
use crate::family::pumping::Pumps;
use crate::pattern::conjecture::{Conjecture, Regularity};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::theorems::pumping::LinearTakes;
use lastmove_check::{Claim, HeapTheorem, Hints, Item, Pumped, Subject};
use lastmove_rules::heaps::HeapGame;
use std::collections::BTreeMap;

struct Pumping {
    amounts: Option<LinearTakes>,
    searches: BTreeMap<Subject, Pumps>,
    conjectures: BTreeMap<Subject, Conjecture>,
}

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    // One amount is a range, whose theorem says more.
    let is_one = matches!(&game.normal.moves[..], [(_, rule)]
        if rule.amounts(game.heap()).is_some_and(|(items, _)| matches!(items[..], [Item::Value(_)])));
    let amounts = LinearTakes::of(&game.normal).filter(|_| !is_one || game.normal.partizan);
    Box::new(Pumping {
        amounts,
        searches: BTreeMap::new(),
        conjectures: BTreeMap::new(),
    })
}

impl Strategy for Pumping {
    fn fit(&self, _: Subject) -> Fit {
        if self.amounts.is_some() {
            Fit::Possible
        } else {
            Fit::Declined("its amounts are not linear in one parameter")
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let (Task { game, of, .. }, amounts) = (
            *task,
            self.amounts.as_ref().expect("it is asked only if it fits"),
        );
        let pumps = self
            .searches
            .entry(of)
            .or_insert_with(|| Pumps::new(amounts.clone(), of));
        let proof = pumps.search(&game.normal, pace).map_err(|error| {
            if let Some(growth) = pumps.growth(&game.normal) {
                self.conjectures.insert(
                    of,
                    Conjecture {
                        of,
                        held_below: growth.held.end,
                        law: Regularity::Growth(growth),
                    },
                );
            }
            error.after("No pattern proved")
        })?;
        task.leave_to_automata(proof.classes.iter().any(|class| class.slope > 0))?;
        task.certify(
            Claim::Described { of },
            Hints::Pumping(proof),
            Effort::Small,
            pace,
        )
    }

    fn conjecture(&self, of: Subject) -> Option<&Conjecture> {
        self.conjectures.get(&of)
    }
}

impl Restates for Pumped {
    /// The outcomes often have shorter periods than the nim-values, so they get a theorem of their own.
    fn restate(
        &self,
        _: &HeapGame,
        _: &HeapTheorem,
        _: Subject,
        _: &Pace,
    ) -> Result<Option<HeapTheorem>> {
        Ok(None)
    }
}
