//! A position of a game on a list or with a score.

use lastmove_check::ListKind;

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
