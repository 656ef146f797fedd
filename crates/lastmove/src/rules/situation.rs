//! A position of a game on a list or with a score.

use super::Game;
use crate::error::{Error, Result};
use lastmove_check::ListKind;
use std::ops::Range;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Situation {
    /// Ascending in a bag, and empty if the game has no list.
    pub list: Vec<i64>,
    pub numbers: Vec<i64>,
}

impl Situation {
    /// As the user would type it.
    pub fn text(&self, kind: Option<&ListKind>) -> String {
        let written = |numbers: &[i64]| Vec::from_iter(numbers.iter().map(i64::to_string));
        let list = kind
            .map(|_| format!("({}{})", written(&self.list).join(", "), if self.list.len() == 1 { "," } else { "" }));
        match &Vec::from_iter(list.into_iter().chain(written(&self.numbers)))[..] {
            [only] => only.clone(),
            all => format!("({})", all.join(", ")),
        }
    }
}

impl Game {
    /// For each coordinate but the list, the number that was written for it in `text[span]`. Numbers that are spare, beyond
    /// those for the coordinates without a start value, replace the first start values.
    pub(crate) fn numbers_beside_list(
        &self,
        written: Vec<i64>,
        text: &str,
        span: Range<usize>,
    ) -> Result<Vec<Option<i64>>> {
        let coordinates = &self.normal.coordinates[usize::from(self.tree.list.is_some())..];
        let needed = coordinates.iter().filter(|coordinate| coordinate.start.is_none()).count();
        if !(needed..=coordinates.len()).contains(&written.len()) {
            let names = Vec::from_iter(coordinates.iter().map(|coordinate| coordinate.name.as_str()));
            let cause = format!("a position is the list and {} number(s)", coordinates.len());
            return Err(Error::at(text, span, cause, format!("write ((3, 5, 7), {})", names.join(", "))));
        }
        let mut spare = written.len() - needed;
        let mut written = written.into_iter();
        let mut given = Vec::new();
        for coordinate in coordinates {
            let has_start = coordinate.start.is_some();
            given.push(if has_start && spare == 0 { None } else { written.next() });
            spare = spare.saturating_sub(has_start.into());
        }
        Ok(given)
    }
}
