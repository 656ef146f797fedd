//! The strategy for a subtraction game whose amounts are linear in one parameter, such as 1, k and 2k+1.
//!
//! The search itself is [`PumpingSearch`]. Where that fails, how the periods grow with the parameter may still give a conjecture.

use super::task::{Effort, Fit, Restates, Strategy, Task};
use crate::family::pumping::PumpingSearch;
use crate::pattern::conjecture::{Conjecture, Regularity};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::theorems::linear_takes::LinearTakes;
use lastmove_check::{Claim, HeapTheorem, Hints, Item, Pumped, Subject};
use lastmove_rules::heaps::HeapGame;
use std::collections::BTreeMap;

struct Pumping {
    amounts: Option<LinearTakes>,
    searches: BTreeMap<Subject, PumpingSearch>,
    conjectures: BTreeMap<Subject, Conjecture>,
}

pub fn strategy(game: &HeapGame) -> Box<dyn Strategy + '_> {
    let mut amounts = LinearTakes::of(&game.normal);
    // One amount is a range, whose theorem says more.
    if has_one_amount(game) && !game.normal.partizan {
        amounts = None;
    }
    Box::new(Pumping {
        amounts,
        searches: BTreeMap::new(),
        conjectures: BTreeMap::new(),
    })
}

/// Whether the game has just one rule, which takes just one amount.
fn has_one_amount(game: &HeapGame) -> bool {
    let [(_, rule)] = &game.normal.moves[..] else {
        return false;
    };
    rule.amounts(game.heap())
        .is_some_and(|(items, _)| matches!(items[..], [Item::Value(_)]))
}

impl Strategy for Pumping {
    fn fit(&self, _: Subject) -> Fit {
        if self.amounts.is_some() {
            Fit::Possible
        } else {
            Fit::Aside
        }
    }

    fn attempt(&mut self, task: &Task, pace: &Pace) -> Result<HeapTheorem> {
        let Task { game, of, .. } = *task;
        let amounts = self.amounts.as_ref().expect("it is asked only if it fits");
        let pumps = self
            .searches
            .entry(of)
            .or_insert_with(|| PumpingSearch::new(amounts.clone(), of));
        let proof = match pumps.search(&game.normal, pace) {
            Ok(proof) => proof,
            Err(error) => {
                if let Some(growth) = pumps.growth(&game.normal) {
                    let conjecture = Conjecture {
                        of,
                        held_below: growth.held.end,
                        law: Regularity::Growth(growth),
                    };
                    self.conjectures.insert(of, conjecture);
                }
                return Err(error.after("No pattern proved"));
            }
        };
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

/// Nothing is restated: the outcomes often have shorter periods than the nim-values, so they get a theorem of their own.
impl Restates for Pumped {}
