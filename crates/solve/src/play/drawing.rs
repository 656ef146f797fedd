//! A position as rows of stones or as coins, and the places on it that stand for each move.

use super::board::Board;
use super::edits::{Edit, given_numbers};
use super::shown::{Offer, Row, Stretch, Way};
use super::{Choice, Play, position_of};
use lastmove_check::{Int, position_text};
use lastmove_rules::words::brief;
use lastmove_syntax::position::State;

/// More stones than this do not fit a row.
const DRAWN: usize = 60;

/// The number, if so many stones are drawn.
fn drawn(stones: &Int) -> Option<usize> {
    usize::try_from(stones)
        .ok()
        .filter(|&stones| stones <= DRAWN)
}

impl Play {
    /// The indices in a part's state that have a row: the entries of its list, and then its numbers.
    fn drawn_places(&self, state: &State) -> Vec<usize> {
        let numbers = self.game.numbers().len();
        if self.game.takes_stones() {
            return given_numbers(&self.game);
        }
        (numbers..state.len()).chain(0..numbers).collect()
    }

    /// The rows of all the parts.
    pub(super) fn rows(&self) -> Vec<Row> {
        let numbers = self.game.numbers().len();
        let mut rows = Vec::new();
        for (part, state) in self.parts.iter().enumerate() {
            for at in self.drawn_places(state) {
                let place = at.checked_sub(numbers);
                let name = self.place_name(state, at);
                let label = match place {
                    None if self.names_amounts() && self.board != Board::Limited => {
                        position_text(state)
                    }
                    None if !self.names_amounts() => format!("{name} = {}", state[at]),
                    _ => state[at].to_string(),
                };
                rows.push(Row {
                    label: brief(&label),
                    stones: drawn(&state[at]),
                    part,
                    is_entry: place.is_some(),
                    place: Some(name.replace("the ", ""))
                        .filter(|_| place.is_some() && self.has_row()),
                    level: place.map_or(0, |place| self.board.level(place, state.len() - numbers)),
                });
            }
        }
        rows
    }

    /// The position in words, if it is one heap with further numbers that the player did not give. Otherwise it is as typed.
    pub fn words(&self) -> String {
        let state = match &self.parts[..] {
            [state] if self.names_amounts() && self.game.given().eq([0]) && state.len() > 1 => {
                state
            }
            _ => return self.to_string(),
        };
        let stones = if state[0].is_one() {
            "1 stone".into()
        } else {
            format!("{} stones", state[0])
        };
        if self.board == Board::Limited {
            return if state[0].is_zero() {
                stones
            } else {
                format!("{stones}, take at most {}", state[1])
            };
        }
        let others = self.game.setup.coordinates.iter().zip(state).skip(1);
        let others = Vec::from_iter(
            others.map(|(coordinate, number)| format!("{} = {number}", coordinate.name)),
        );
        format!("{stones}, with {}", others.join(", "))
    }

    /// The index among all rows of the one for this place of a part.
    fn row_of(&self, part: usize, at: usize) -> Option<usize> {
        let earlier: usize = self.parts[..part]
            .iter()
            .map(|state| self.drawn_places(state).len())
            .sum();
        Some(
            earlier
                + self
                    .drawn_places(&self.parts[part])
                    .iter()
                    .position(|&place| place == at)?,
        )
    }

    /// The last so many stones at a place of a part. `None` if they are not drawn.
    fn last_stones(&self, part: usize, at: usize, amount: &Int) -> Option<Stretch> {
        let end = drawn(&self.parts[part][at])?;
        Some(Stretch {
            row: self.row_of(part, at)?,
            start: end.checked_sub(drawn(amount)?)?,
            end,
        })
    }

    fn way_of_edit(&self, part: usize, edit: &Edit) -> Option<Way> {
        let taken = match edit {
            Edit::Lowers(falls) => falls
                .iter()
                .map(|(at, amount)| self.last_stones(part, *at, amount))
                .collect::<Option<_>>()?,
            Edit::Shifts { from, amount, .. } => vec![self.last_stones(part, *from, amount)?],
            Edit::Removes(gone) => {
                let coin = |&at: &usize| {
                    Some(Stretch {
                        row: self.row_of(part, at)?,
                        start: 0,
                        end: 1,
                    })
                };
                gone.iter().map(coin).collect::<Option<_>>()?
            }
        };
        Some(Way {
            taken,
            label: self.names_edits().then(|| self.edit_name(edit)),
            to: None,
        })
    }

    /// The way in which the heaps that are left lie in this order along each row, with the stones that go after the first heap.
    fn way_of_split(&self, part: usize, left: &[State]) -> Option<Way> {
        let mut taken = Vec::new();
        for at in given_numbers(&self.game) {
            let whole = drawn(&self.parts[part][at])?;
            let kept: Vec<usize> = left
                .iter()
                .map(|heap| drawn(&heap[at]))
                .collect::<Option<_>>()?;
            let start = kept.first().copied().unwrap_or(0);
            if let Some(count) = whole
                .checked_sub(kept.iter().sum())
                .filter(|_| start < whole)
            {
                taken.push(Stretch {
                    row: self.row_of(part, at)?,
                    start,
                    end: start + count,
                });
            }
        }
        (!taken.is_empty()).then_some(Way {
            taken,
            label: None,
            to: None,
        })
    }

    /// The ways to make a move on the board. A row that may split can also be taken from at its other end.
    fn ways(&self, choice: &Choice) -> Vec<Way> {
        if !self.game.takes_stones() || !self.game.splits() {
            let is_drawn_so =
                self.game.has_list() || self.game.takes_stones() || self.game.only_takes();
            let edits = if is_drawn_so {
                self.edits(choice)
            } else {
                Vec::new()
            };
            let from_nothing = self
                .way_of_split(choice.part, &[])
                .filter(|_| choice.left.is_empty() && self.game.takes_stones());
            return edits
                .iter()
                .filter_map(|edit| self.way_of_edit(choice.part, edit))
                .chain(from_nothing)
                .collect();
        }
        let mut ways = Vec::from_iter(self.way_of_split(choice.part, &choice.left));
        let mut mirrored = choice.clone();
        mirrored.left.reverse();
        let along_row = match &mirrored.left[..] {
            [only] if self.game.given_width() == 1 => {
                vec![State::from_elem(Int::ZERO, only.len()), only.clone()]
            }
            left => left.to_vec(),
        };
        if let Some(way) = self.way_of_split(choice.part, &along_row)
            && ways.iter().all(|first| first.taken != way.taken)
        {
            ways.push(Way {
                label: Some(self.label(&mirrored)),
                to: Some(self.text_after(&mirrored)),
                ..way
            });
        }
        ways
    }

    fn text_after(&self, choice: &Choice) -> String {
        self.game.text(&position_of(&self.parts_after(choice)))
    }

    /// A move as it is shown.
    pub(super) fn offer(&self, choice: &Choice, wins: bool) -> Offer {
        let heaps = if self.game.has_list() {
            &[]
        } else {
            &choice.left[..]
        };
        Offer {
            label: self.label(choice),
            to: self.text_after(choice),
            leaves: heaps.iter().map(|heap| position_text(heap)).collect(),
            ways: self.ways(choice),
            wins,
            choice: choice.clone(),
        }
    }
}
