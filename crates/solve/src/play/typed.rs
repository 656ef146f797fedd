//! Reads a move as a player types it: `take 3`, `take 3 from 7`, or `to` and the position that it leaves.

use super::{Choice, Play, spelt_out, stones};
use lastmove_base::budget::Budget;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Int, list};
use lastmove_rules::ruleset::Wanted;
use lastmove_syntax::position::{self, State};

/// A message names this many moves at most.
const NAMED: usize = 6;
/// What we say before a move, and a player may copy with it.
const LEADS: [&str; 5] = [
    "a winning move is to ",
    "a best move is to ",
    "lastmove:",
    "you:",
    "i ",
];

impl Play {
    /// Makes a move, and says it back in words. The error for an illegal one says what is allowed.
    pub fn make(&self, typed: &str, budget: &Budget) -> Result<(Play, String)> {
        let (typed, pace) = (typed.trim().to_lowercase(), Pace::start(&budget)?);
        let typed = LEADS
            .iter()
            .fold(typed.trim_end_matches('.'), |typed, lead| {
                typed.strip_prefix(lead).unwrap_or(typed).trim_start()
            });
        // A move is known by where it leads, so its score need not be typed.
        let typed = typed.split(", scoring").next().unwrap_or(typed);
        let choice = match self.labelled(typed, &pace)? {
            Some(choice) => choice,
            None => self.read(typed, &pace)?,
        };
        Ok((self.after(&choice), self.label(&choice)))
    }

    /// The move, if it is in one of the longer forms that [`Play::label`] has.
    fn labelled(&self, typed: &str, pace: &Pace) -> Result<Option<Choice>> {
        let (amount, from, left) = if let Some((taking, left)) = typed.split_once("leaving") {
            let Some(taking) = taking.trim_end().trim_end_matches(',').strip_prefix("take") else {
                return Ok(None);
            };
            let (amount, from) = amount_and_heap(taking)?;
            (Some(amount), from, left)
        } else if let Some((from, left)) =
            between(typed, "split", "into").or(between(typed, "go from", " to"))
        {
            (None, Some(from), left)
        } else if let Some(from) = typed.strip_prefix("remove") {
            (None, Some(from), "")
        } else {
            return Ok(None);
        };
        let left = self.parts_in(&format!("[{}]", left.replace("and", ",")), pace)?;
        let (heaps, essence) = (self.heaps_named(from, pace)?, self.essence(&left, pace));
        let takes_amount = |heap: &State| {
            amount
                .as_ref()
                .is_none_or(|amount| &heap[0] - stones(&left) == *amount)
        };
        for (index, _) in heaps.iter().filter(|(_, heap)| takes_amount(heap)) {
            if let Some(choice) = self.choice_leaving(*index, &essence, pace)? {
                return Ok(Some(choice));
            }
        }
        Err(self.illegal("the rules have no such move here".into(), &heaps, pace))
    }

    /// The parts of a typed position.
    fn parts_in(&self, text: &str, pace: &Pace) -> Result<Vec<State>> {
        spelt_out(&self.game.position(text, pace)?.0)
    }

    /// The move of a part that leaves these parts. Of several, it is the one that scores most.
    fn choice_leaving(
        &self,
        part: usize,
        essence: &[State],
        pace: &Pace,
    ) -> Result<Option<Choice>> {
        let most = if self.game.is_scored { usize::MAX } else { 1 };
        Ok(self
            .choices(part, &Wanted::Exactly(essence), most, pace)?
            .into_iter()
            .max_by_key(|choice| choice.score))
    }

    /// The first heap of each size, or only of the size that is named.
    fn heaps_named(&self, from: Option<&str>, pace: &Pace) -> Result<Vec<(usize, &State)>> {
        let from = from
            .map(|from| self.parts_in(from.trim(), pace))
            .transpose()?;
        let is_named = |heap: &State| {
            from.iter()
                .all(|from| matches!(&from[..], [only] if only == heap))
        };
        let heaps = Vec::from_iter(self.distinct_parts().filter(|(_, heap)| is_named(heap)));
        if heaps.is_empty() {
            return Err(Error::input(format!(
                "{self} has no such heap; after `from`, give the size of one"
            )));
        }
        Ok(heaps)
    }

    fn read(&self, typed: &str, pace: &Pace) -> Result<Choice> {
        let target = ["move to", "go to", "move", "to"]
            .iter()
            .find_map(|word| typed.strip_prefix(word));
        Ok(match (typed.strip_prefix("take"), target) {
            (Some(rest), _) => self.taking(rest, pace)?,
            (_, Some(target)) => self.reaching(target.trim(), pace)?,
            _ if typed.starts_with(['[', '(']) => self.reaching(typed, pace)?,
            _ if !typed.starts_with(|c: char| c.is_ascii_digit()) => {
                return Err(Error::input(format!("write a move as {}", self.forms())));
            }
            _ if self.takes_numbers() || typed.contains("from") || !self.names_amounts() => {
                self.taking(typed, pace)?
            }
            _ => {
                let number = position::number(typed)?;
                let readings =
                    format!("`take {number}`, or `to` and the whole position that the move leaves");
                return Err(Error::input(format!(
                    "a number alone is not clear here; write {readings}"
                )));
            }
        })
    }

    /// How a move of this game is typed.
    pub fn forms(&self) -> &'static str {
        if self.names_amounts() {
            "`take 2`, `take 2 from 7`, or `to` and the position that it leaves"
        } else {
            "`to` and the position that it leaves"
        }
    }

    fn taking(&self, text: &str, pace: &Pace) -> Result<Choice> {
        if !self.names_amounts() {
            let cause = if self.game.takes_stones() {
                "this game has several coordinates; "
            } else {
                ""
            };
            return Err(Error::input(format!(
                "{cause}write a move as {}",
                self.forms()
            )));
        }
        let (amount, from) = amount_and_heap(text)?;
        let heaps = self.heaps_named(from, pace)?;
        let mut found = Vec::new();
        for (index, heap) in &heaps {
            found.extend(self.choices(
                *index,
                &Wanted::Leaving(&heap[0] - &amount),
                NAMED + 1,
                pace,
            )?);
        }
        match &found[..] {
            [only] => Ok(only.clone()),
            [] if heaps.iter().all(|(_, heap)| amount > heap[0]) => Err(self.illegal(
                format!("there are not {amount} stones to take"),
                &heaps,
                pace,
            )),
            [] => Err(self.illegal(
                format!("the rules do not allow taking {amount} here"),
                &heaps,
                pace,
            )),
            several => {
                let typed = |choice: &Choice| format!("`to {}`", self.after(choice));
                Err(Error::input(format!(
                    "that can be done in several ways; write {}",
                    some(several, typed)
                )))
            }
        }
    }

    fn reaching(&self, text: &str, pace: &Pace) -> Result<Choice> {
        let after = self.parts_in(text, pace)?;
        let mut added = self.essence(&after, pace);
        let mut gone = self.essence(&self.parts, pace);
        gone.retain(|heap| {
            added
                .iter()
                .position(|other| other == heap)
                .map(|at| added.remove(at))
                .is_none()
        });
        let moved: Vec<_> = self
            .distinct_parts()
            .filter(|(_, heap)| gone.contains(heap))
            .collect();
        let ([heap], [(index, _)]) = (&gone[..], &moved[..]) else {
            return Err(Error::input(format!(
                "a move changes one heap of {self}, and this changes {}",
                gone.len()
            )));
        };
        // Of several equal heaps, it is the one in whose place the position differs.
        let changed = self
            .parts
            .iter()
            .zip(&after)
            .take_while(|(before, after)| before == after)
            .count();
        let index = if self.parts.get(changed) == Some(heap) {
            changed
        } else {
            *index
        };
        self.choice_leaving(index, &added, pace)?.ok_or_else(|| {
            let left = if added.is_empty() {
                "nothing".into()
            } else {
                list(added.iter().map(|heap| self.part_text(heap)), "and")
            };
            self.illegal(
                format!(
                    "the rules have no move from {} to {left}",
                    self.part_text(heap)
                ),
                &moved,
                pace,
            )
        })
    }

    fn illegal(&self, cause: String, heaps: &[(usize, &State)], pace: &Pace) -> Error {
        let choices = heaps
            .iter()
            .flat_map(|(index, _)| self.choices(*index, &Wanted::Some(NAMED + 1), NAMED + 1, pace));
        match &choices.flatten().take(NAMED + 1).collect::<Vec<_>>()[..] {
            [] => Error::input(format!("{cause}; that heap has no move")),
            choices => Error::input(format!(
                "{cause}; you may {}",
                some(choices, |choice| self.label(choice))
            )),
        }
    }
}

/// Reads `3` or `3 stones from 7`.
fn amount_and_heap(text: &str) -> Result<(Int, Option<&str>)> {
    let (amount, from) = text
        .split_once("from")
        .map_or((text, None), |(amount, from)| (amount, Some(from)));
    Ok((
        position::number(
            amount
                .trim()
                .trim_end_matches("stones")
                .trim_end_matches("stone"),
        )?,
        from,
    ))
}

/// What stands between the two words, and what follows them, if the text starts with the first.
fn between<'t>(text: &'t str, first: &str, second: &str) -> Option<(&'t str, &'t str)> {
    text.strip_prefix(first)?.split_once(second)
}

fn some(choices: &[Choice], name: impl Fn(&Choice) -> String) -> String {
    let names: Vec<String> = choices.iter().take(NAMED).map(name).collect();
    names.join(if names.iter().any(|name| name.contains(", l")) {
        "; or "
    } else {
        ", or "
    }) + if choices.len() > NAMED { ", …" } else { "" }
}
