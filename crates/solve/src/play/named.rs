//! Moves by the names that a person gives them, such as "take 2 from both" or "take the left coin": said, and read back.
//!
//! They are for a position of one part. A game of plain heaps needs none, since its moves are amounts.

use super::board::Board;
use super::edits::{Edit, edits, given_numbers};
use super::{Choice, Play};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Int, list};
use lastmove_rules::ruleset::Wanted;
use lastmove_syntax::position::{self, State};

const FLOOR: &str = "the floor";
/// A typed name is compared with those of so many moves. Beyond them, only one that gives amounts is understood.
const COMPARED: usize = 500;

/// The words of a move without those that may be left out.
fn gist(name: &str) -> String {
    let name = name.to_lowercase().replace("heap of ", "");
    let mut words = Vec::from_iter(
        name.split_whitespace()
            .filter(|word| !matches!(*word, "the" | "stone" | "stones")),
    );
    if matches!(words.last(), Some(&("coin" | "number"))) {
        words.pop();
    }
    words.join(" ")
}

impl Play {
    /// Whether its moves may have such names.
    pub(super) fn names_edits(&self) -> bool {
        let game = &self.game;
        self.parts.len() == 1
            && !self.names_amounts()
            && (game.has_list() || game.takes_stones() || game.only_takes())
    }

    /// Each way to see a move on the board. Unless the entries are coins, to remove one is to take all of it.
    pub(super) fn edits(&self, choice: &Choice) -> Vec<Edit> {
        let state = &self.parts[choice.part];
        let [after] = &choice.left[..] else {
            return Vec::new();
        };
        let on_board = |edit| match edit {
            Edit::Removes(gone) if self.board != Board::Coins => {
                let falls = Vec::from_iter(gone.into_iter().map(|at| (at, state[at].clone())));
                falls
                    .iter()
                    .all(|(_, amount)| *amount > Int::ZERO)
                    .then_some(Edit::Lowers(falls))
            }
            edit => Some(edit),
        };
        edits(&self.game, state, after)
            .into_iter()
            .filter_map(on_board)
            .collect()
    }

    /// What a number or an entry of a part is called. An entry of a bag has only its size.
    pub(super) fn place_name(&self, state: &State, at: usize) -> String {
        let numbers = self.game.numbers();
        let Some(place) = at.checked_sub(numbers.len()) else {
            return self.game.setup.coordinates[numbers.start + at].name.clone();
        };
        match (
            self.board,
            self.board.level(place, state.len() - numbers.len()),
        ) {
            (Board::Stairs { .. }, 0) => FLOOR.into(),
            (Board::Stairs { .. }, level) => format!("step {level}"),
            _ if self.has_row() => format!("heap {}", place + 1),
            _ => state[at].to_string(),
        }
    }

    pub(super) fn has_row(&self) -> bool {
        self.game.tree.list.as_ref().is_some_and(|kind| kind.is_row)
    }

    /// The name of an edit of the only part.
    pub(super) fn edit_name(&self, edit: &Edit) -> String {
        let name = |at: &usize| self.place_name(&self.parts[0], *at);
        match edit {
            Edit::Shifts { from, to, amount } => {
                format!("move {amount} from {} to {}", name(from), name(to))
            }
            Edit::Removes(gone) => self.removal_name(gone),
            Edit::Lowers(falls) => {
                let (first, amount) = &falls[0];
                let is_even = !self.game.has_list()
                    && falls.len() == self.game.given_width()
                    && falls.iter().all(|(_, each)| each == amount);
                match (self.board, falls.len()) {
                    (Board::Stairs { .. }, 1) => {
                        format!("move {amount} from {} to {FLOOR}", name(first))
                    }
                    (_, 1) if is_even => format!("take {amount}"),
                    (_, 2) if is_even => format!("take {amount} from both"),
                    _ if is_even => format!("take {amount} from each"),
                    _ => format!(
                        "take {}",
                        list(
                            falls
                                .iter()
                                .map(|(at, amount)| format!("{amount} from {}", name(at))),
                            "and"
                        )
                    ),
                }
            }
        }
    }

    fn removal_name(&self, gone: &[usize]) -> String {
        let state = &self.parts[0];
        if !self.has_row() {
            return format!(
                "take {}",
                list(gone.iter().map(|&at| format!("the {}", state[at])), "and")
            );
        }
        let noun = if self.game.is_scored {
            "coin"
        } else {
            "number"
        };
        let first = gone[0] - self.game.numbers().len() + 1;
        let count = gone.len();
        let side = match (first == 1, gone[count - 1] + 1 == state.len()) {
            (true, true) if count == 1 => return format!("take the last {noun}"),
            (true, true) => return format!("take all {noun}s"),
            (true, false) => "left",
            (false, true) => "right",
            (false, false) if count == 1 => return format!("take {noun} {first}"),
            (false, false) => return format!("take {noun}s {first} to {}", first + count - 1),
        };
        if count == 1 {
            format!("take the {side} {noun}")
        } else {
            format!("take {count} from the {side}")
        }
    }

    /// The move that has this name. `None` if the text is not meant as one.
    pub(super) fn choice_named(&self, typed: &str, pace: &Pace) -> Result<Option<Choice>> {
        let typed = match gist(typed) {
            side if side == "left" || side == "right" => format!("take {side}"),
            typed => typed,
        };
        let is_name =
            typed.starts_with("take") || (typed.starts_with("move") && typed.contains(" from "));
        if !is_name || !self.names_edits() {
            return Ok(None);
        }
        let mut choices = self.choices(0, &Wanted::Some(COMPARED), COMPARED, pace)?;
        let most_changed = self.most_changed(&choices);
        choices.retain(|choice| {
            self.edits(choice)
                .iter()
                .any(|edit| gist(&self.edit_name(edit)) == typed)
        });
        if choices.iter().any(|choice| choice.left != choices[0].left) {
            return Err(self.in_several_ways(&choices));
        }
        if let Some(choice) = choices.into_iter().max_by_key(|choice| choice.score) {
            return Ok(Some(choice));
        }
        let illegal = |cause: &str| self.illegal(cause.into(), &[(0, &self.parts[0])], pace);
        let Some(after) = self.state_after_amounts(&typed) else {
            return Err(illegal("that names no move here"));
        };
        let changed = after
            .iter()
            .zip(&self.parts[0])
            .filter(|(new, old)| new != old);
        if let Some(most) = most_changed.filter(|&most| changed.count() > most) {
            let heaps = if most == 1 { "heap" } else { "heaps" };
            return Err(illegal(&format!("a move changes at most {most} {heaps}")));
        }
        // Reading it as a position drops and sorts the entries, as the rules do.
        let choice = match self.parts_in(&self.game.state_text(&after), pace) {
            Ok(after) => self.choice_leaving(0, &self.essence(&after, pace), pace)?,
            Err(_) => None,
        };
        choice
            .map(Some)
            .ok_or_else(|| illegal("the rules have no such move here"))
    }

    /// How many entries of a bag one of its moves changes at most, if these are all its moves.
    ///
    /// To lower more may leave the same bag as a legal move, as (1, 2, 3) becomes (1, 2) in both ways, but it is no move.
    fn most_changed(&self, choices: &[Choice]) -> Option<usize> {
        if !self.game.has_list() || self.has_row() || choices.len() >= COMPARED {
            return None;
        }
        let changed = |edit: Edit| match edit {
            Edit::Lowers(falls) => falls.len(),
            Edit::Removes(gone) => gone.len(),
            Edit::Shifts { .. } => 2,
        };
        let mut most = 0;
        for choice in choices {
            most = most.max(self.edits(choice).into_iter().map(changed).max()?);
        }
        Some(most).filter(|&most| most > 0)
    }

    /// The index of the first place with this name that has not been changed.
    fn place_named(&self, name: &str, changed: &State) -> Option<usize> {
        let state = &self.parts[0];
        let mut places = given_numbers(&self.game)
            .into_iter()
            .chain(self.game.numbers().len()..state.len());
        places.find(|&at| {
            changed[at] == state[at] && gist(&self.place_name(state, at)) == name.trim()
        })
    }

    /// What is left after a move such as `take 2 from a and 1 from b` or `move 2 from step 3`, legal or not.
    fn state_after_amounts(&self, typed: &str) -> Option<State> {
        let mut after = self.parts[0].clone();
        if let Some(shift) = typed.strip_prefix("move ") {
            let (amount, places) = shift.split_once(" from ")?;
            let amount = position::number(amount).ok()?;
            let (from, to) = places.split_once(" to ").unwrap_or((places, ""));
            let from = self.place_named(from, &after)?;
            after[from] -= &amount;
            if let Some(to) = self.receiver(from, to, &after)? {
                after[to] += amount;
            }
            return Some(after);
        }
        let mut amount = None;
        for piece in typed
            .strip_prefix("take")?
            .replace(", ", " and ")
            .split(" and ")
        {
            let (number, name) = match piece.split_once(" from ") {
                Some((number, name)) => (Some(number), name),
                None if amount.is_none() && self.game.given_width() == 1 => (Some(piece), "each"),
                // "take 2 from a and b"
                None => (None, piece),
            };
            if let Some(number) = number {
                amount = Some(position::number(number).ok()?);
            }
            let places = match name.trim() {
                "both" | "each" | "all" if !self.game.has_list() => given_numbers(&self.game),
                name => vec![self.place_named(name, &after)?],
            };
            for at in places {
                after[at] -= amount.as_ref()?;
            }
        }
        Some(after)
    }

    /// Where stones from this place go, if they stay in the game. On stairs it need not be named. `None` for a bad name.
    fn receiver(&self, from: usize, name: &str, changed: &State) -> Option<Option<usize>> {
        let Board::Stairs { falls_left, .. } = self.board else {
            return self.place_named(name, changed).map(Some);
        };
        let entries = self.game.numbers().len()..changed.len();
        let below = if falls_left {
            from.checked_sub(1)
        } else {
            Some(from + 1)
        }
        .filter(|at| entries.contains(at));
        if name.is_empty() || (below.is_none() && name == gist(FLOOR)) {
            return Some(below);
        }
        self.place_named(name, changed).map(Some)
    }
}
