//! Reads a move as a player types it: `take 3`, `take 3 from 7`, or `to` and the position that it leaves.
//!
//! The words in which we say a move are read too, so that a player can copy a hint.

use super::{Choice, Play, spelt_out, stones};
use lastmove_base::budget::Budget;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Int, list};
use lastmove_rules::ruleset::Wanted;
use lastmove_syntax::position::{self, State};

/// A message names this many moves at most.
const NAMED: usize = 6;
/// So many moves are sought for a message. The last shows that there are more than it names.
const SOUGHT: usize = NAMED + 1;
/// What we say before a move, and a player may copy with it.
const LEADS: [&str; 5] = [
    "a winning move is to ",
    "a best move is to ",
    "lastmove:",
    "you:",
    "i ",
];

/// The words of the forms that a move may have, beside those of a [name](super::named).
const WORDS: [&str; 12] = [
    "take", "from", "stone", "stones", "leaving", "and", "split", "into", "go", "to", "move",
    "remove",
];

/// A move in one of the longer forms that [`Play::label`] has, such as `split 7 into 3 and 4`.
struct LongForm<'t> {
    amount: Option<Int>,
    /// The heap that is moved in.
    from: Option<&'t str>,
    /// The heaps that it becomes.
    left: &'t str,
}

impl<'t> LongForm<'t> {
    /// `None` if the text has none of those forms.
    fn parse(typed: &'t str) -> Result<Option<LongForm<'t>>> {
        if let Some((taking, left)) = typed.split_once("leaving") {
            let Some(taking) = taking.trim_end().trim_end_matches(',').strip_prefix("take") else {
                return Ok(None);
            };
            let (amount, from) = amount_and_heap(taking)?;
            return Ok(Some(LongForm {
                amount: Some(amount),
                from,
                left,
            }));
        }
        let heap_and_left = between(typed, "split", "into")
            .or(between(typed, "go from", " to"))
            .or(typed.strip_prefix("remove").map(|heap| (heap, "")));
        Ok(heap_and_left.map(|(heap, left)| LongForm {
            amount: None,
            from: Some(heap),
            left,
        }))
    }
}

/// The move alone, without the words that we say before and after one.
fn bare_move(typed: &str) -> &str {
    let mut typed = typed.trim_end_matches('.');
    for lead in LEADS {
        typed = typed.strip_prefix(lead).unwrap_or(typed).trim_start();
    }
    // A move is known by where it leads, so its score need not be typed.
    typed.split(", scoring").next().unwrap_or(typed)
}

/// Whether the text has a word that no form of a move has. A name before a bracket may be a function's.
fn has_unknown_word(typed: &str) -> bool {
    let words = typed.split(|c: char| !c.is_alphanumeric() && c != '(');
    let mut names = words.filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic));
    names.any(|name| !WORDS.contains(&name))
}

impl Play {
    /// Makes a move, and says it back in words. The error for an illegal one says what is allowed.
    pub fn make(&self, typed: &str, budget: &Budget) -> Result<(Play, String)> {
        let pace = Pace::start(budget)?;
        let typed = typed.trim().to_lowercase();
        let typed = bare_move(&typed);
        let choice = match self.choice_named(typed, &pace)? {
            Some(named) => named,
            None => self.choice_of_form(typed, &pace)?,
        };
        Ok((self.after(&choice), self.label(&choice)))
    }

    /// The move that is typed in a long or a short form. A stray word is not blamed on the number in whose place it stands.
    fn choice_of_form(&self, typed: &str, pace: &Pace) -> Result<Choice> {
        let choice = LongForm::parse(typed).and_then(|form| match form {
            Some(form) => self.choice_of_long_form(&form, pace),
            None => self.choice_of_short_form(typed, pace),
        });
        match choice {
            Err(error) if error.is_final() && has_unknown_word(typed) => Err(self.unreadable(pace)),
            choice => choice,
        }
    }

    /// The legal move that a long form describes, in the first heap that has one.
    fn choice_of_long_form(&self, form: &LongForm, pace: &Pace) -> Result<Choice> {
        let left = self.parts_in(&format!("[{}]", form.left.replace("and", ",")), pace)?;
        let heaps = self.heaps_named(form.from, pace)?;
        let essence = self.essence(&left, pace);
        for (index, heap) in &heaps {
            if let Some(amount) = &form.amount
                && &heap[0] - stones(&left) != *amount
            {
                continue;
            }
            if let Some(mut choice) = self.choice_leaving(*index, &essence, pace)? {
                // The parts stay in the order in which they were typed.
                choice
                    .left
                    .sort_by_key(|part| left.iter().position(|typed| typed == part));
                return Ok(choice);
            }
        }
        Err(self.illegal("the rules have no such move here".into(), &heaps, pace))
    }

    /// The parts of a typed position.
    pub(super) fn parts_in(&self, text: &str, pace: &Pace) -> Result<Vec<State>> {
        spelt_out(&self.game.position(text, pace)?.0)
    }

    /// The move of a part that leaves these parts. Of several, it is the one that scores most.
    pub(super) fn choice_leaving(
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
        let is_named = |heap: &State| match &from {
            Some(named) => matches!(&named[..], [only] if only == heap),
            None => true,
        };
        let heaps = Vec::from_iter(self.distinct_parts().filter(|(_, heap)| is_named(heap)));
        if heaps.is_empty() {
            return Err(Error::input(format!(
                "{self} has no such heap; after `from`, give the size of one"
            )));
        }
        Ok(heaps)
    }

    /// The move that is typed as an amount, or as the position that it leaves. The word before it may be left out.
    fn choice_of_short_form(&self, typed: &str, pace: &Pace) -> Result<Choice> {
        if let Some(rest) = typed.strip_prefix("take") {
            return self.choice_taking(rest, pace);
        }
        for word in ["move to", "go to", "move", "to"] {
            if let Some(target) = typed.strip_prefix(word) {
                return self.choice_reaching(target.trim(), pace);
            }
        }
        if typed.starts_with(['[', '(']) {
            return self.choice_reaching(typed, pace);
        }
        if !typed.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(self.unreadable(pace));
        }
        if self.takes_numbers() || typed.contains("from") || !self.names_amounts() {
            return self.choice_taking(typed, pace);
        }
        let number = position::number(typed)?;
        let readings =
            format!("`take {number}`, or `to` and the whole position that the move leaves");
        Err(Error::input(format!(
            "a number alone is not clear here; write {readings}"
        )))
    }

    /// How a move of this game is typed.
    pub fn forms(&self) -> &'static str {
        if self.names_amounts() {
            "`take 2`, `take 2 from 7`, or `to` and the position that it leaves"
        } else if self.names_edits() {
            "it is named, or as `to` and the position that it leaves"
        } else {
            "`to` and the position that it leaves"
        }
    }

    /// The error for text that has no form of a move. It names some moves.
    fn unreadable(&self, pace: &Pace) -> Error {
        let heaps = Vec::from_iter(self.distinct_parts());
        self.illegal(format!("write a move as {}", self.forms()), &heaps, pace)
    }

    /// The one move that takes what the text says, as in `3` or `3 from 7`.
    fn choice_taking(&self, text: &str, pace: &Pace) -> Result<Choice> {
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
            let wanted = Wanted::Leaving(&heap[0] - &amount);
            found.extend(self.choices(*index, &wanted, SOUGHT, pace)?);
        }
        match &found[..] {
            [only] => Ok(only.clone()),
            [] => {
                let cause = if heaps.iter().all(|(_, heap)| amount > heap[0]) {
                    format!("there are not {amount} stones to take")
                } else {
                    format!("the rules do not allow taking {amount} here")
                };
                Err(self.illegal(cause, &heaps, pace))
            }
            several => Err(self.in_several_ways(several)),
        }
    }

    /// The error for words that fit several moves.
    pub(super) fn in_several_ways(&self, choices: &[Choice]) -> Error {
        let ways = alternatives(choices, |choice| format!("`to {}`", self.after(choice)));
        Error::input(format!("that can be done in several ways; write {ways}"))
    }

    /// The move that leaves the whole position in the text.
    fn choice_reaching(&self, text: &str, pace: &Pace) -> Result<Choice> {
        let after = self.parts_in(text, pace)?;
        let mut added = self.essence(&after, pace);
        let mut gone = self.essence(&self.parts, pace);
        remove_common_heaps(&mut gone, &mut added);
        let moved: Vec<_> = self
            .distinct_parts()
            .filter(|(_, heap)| gone.contains(heap))
            .collect();
        let ([heap], [(first_equal, _)]) = (&gone[..], &moved[..]) else {
            return Err(Error::input(format!(
                "a move changes one heap of {self}, and this changes {}",
                gone.len()
            )));
        };
        // Of several equal heaps, it is the one in whose place the position differs.
        let first_changed = self
            .parts
            .iter()
            .zip(&after)
            .take_while(|(before, after)| before == after)
            .count();
        let index = if self.parts.get(first_changed) == Some(heap) {
            first_changed
        } else {
            *first_equal
        };
        if let Some(mut choice) = self.choice_leaving(index, &added, pace)? {
            // The parts stay in the order in which they were typed.
            choice
                .left
                .sort_by_key(|part| after.iter().skip(index).position(|typed| typed == part));
            return Ok(choice);
        }
        let left = if added.is_empty() {
            "nothing".into()
        } else {
            list(added.iter().map(|heap| self.part_text(heap)), "and")
        };
        let cause = format!(
            "the rules have no move from {} to {left}",
            self.part_text(heap)
        );
        Err(self.illegal(cause, &moved, pace))
    }

    /// The error for an illegal move: its cause, and some moves that these heaps do have.
    pub(super) fn illegal(&self, cause: String, heaps: &[(usize, &State)], pace: &Pace) -> Error {
        let choices: Vec<Choice> = heaps
            .iter()
            .filter_map(|(index, _)| {
                self.choices(*index, &Wanted::Some(SOUGHT), SOUGHT, pace)
                    .ok()
            })
            .flatten()
            .take(SOUGHT)
            .collect();
        if choices.is_empty() {
            return Error::input(format!("{cause}; that heap has no move"));
        }
        let allowed = alternatives(&choices, |choice| self.label(choice));
        Error::input(format!("{cause}; you may {allowed}"))
    }
}

/// Takes each heap that is in both lists out of both, copy for copy.
fn remove_common_heaps(before: &mut Vec<State>, after: &mut Vec<State>) {
    before.retain(|heap| match after.iter().position(|other| other == heap) {
        Some(index) => {
            after.remove(index);
            false
        }
        None => true,
    });
}

/// Reads `3` or `3 stones from 7`.
fn amount_and_heap(text: &str) -> Result<(Int, Option<&str>)> {
    let (amount, from) = match text.split_once("from") {
        Some((amount, from)) => (amount, Some(from)),
        None => (text, None),
    };
    let amount = amount
        .trim()
        .trim_end_matches("stones")
        .trim_end_matches("stone");
    Ok((position::number(amount)?, from))
}

/// What stands between the two words, and what follows them, if the text starts with the first.
fn between<'t>(text: &'t str, first: &str, second: &str) -> Option<(&'t str, &'t str)> {
    text.strip_prefix(first)?.split_once(second)
}

/// The names of up to [`NAMED`] moves, joined by "or".
fn alternatives(choices: &[Choice], name: impl Fn(&Choice) -> String) -> String {
    let names: Vec<String> = choices.iter().take(NAMED).map(name).collect();
    // A name with ", leaving" or ", scoring" in it needs a stronger stop than a comma after it.
    let has_commas = names
        .iter()
        .any(|name| name.contains(", l") || name.contains(", s"));
    let separator = if has_commas { "; or " } else { ", or " };
    let more = if choices.len() > NAMED { ", …" } else { "" };
    names.join(separator) + more
}
