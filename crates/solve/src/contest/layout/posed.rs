//! A position that is worked out from the numbers of a case, and is perhaps asked about for many values of some names.

use super::Role;
use super::names::Resolver;
use lastmove_base::error::{Error, Result, Source};
use lastmove_rules::game::Game;
use lastmove_syntax::start::{For, Names, Start, indices_used};

/// The answers of a case make one line, or several lines.
const MAX_EACH: usize = 2;

/// What the user asks of each case, as text.
#[derive(Clone, Debug)]
pub struct Asked {
    pub position: String,
    pub each: Vec<String>,
}

/// The same, once it fits a layout.
pub struct Posed {
    pub start: Start,
    pub each: Vec<For>,
    /// The coordinates that the numbers of a part give, in their order. The others have their start values.
    pub coordinates: Vec<usize>,
}

impl Asked {
    /// How many indices a name takes, as far as its uses show.
    pub(super) fn indices_used(&self, name: &str, game: &Game) -> usize {
        let in_each = self.each.iter().map(|each| indices_used(each, name, None));
        in_each.fold(
            indices_used(&self.position, name, Some(&game.tree)),
            usize::max,
        )
    }
}

impl Posed {
    pub fn mentions(&self, name: &str) -> bool {
        self.start.mentions(name) || self.each.iter().any(|each| each.mentions(name))
    }

    pub fn is_sum(&self) -> bool {
        !matches!(self.start, Start::Part(..))
    }
}

/// The coordinates that so many numbers give. Those that are spare replace the first start values.
fn coordinates_given(game: &Game, count: usize) -> Vec<usize> {
    let has_start = |at: &usize| game.setup.coordinates[*at].start.is_some();
    let (started, mut given): (Vec<usize>, Vec<usize>) = game.numbers().partition(has_start);
    given.extend(&started[..count.saturating_sub(given.len())]);
    given.sort_unstable();
    given
}

impl Resolver<'_> {
    /// Reads what is asked, in the names of the layout. The numbers that it uses become [`Role::Given`].
    pub(super) fn pose(&mut self, asked: &Asked) -> Result<Posed> {
        if asked.each.len() > MAX_EACH {
            return Err(Error::input(
                "answers are asked for each value of up to two names: the first makes lines",
            ));
        }

        let mut each: Vec<For> = Vec::new();
        for text in &asked.each {
            let clause = self.names(&each).each(text);
            each.push(clause.map_err(|error| error.in_text(Source::Range))?);
        }
        let in_position = |error: Error| error.in_text(Source::Position);
        let start = self
            .names(&each)
            .start(&asked.position)
            .map_err(in_position)?;

        let coordinates = coordinates_given(self.game, start.width().unwrap_or(0));
        let posed = Posed {
            start,
            each,
            coordinates,
        };
        if let (true, Some(why)) = (posed.is_sum(), self.game.why_no_sums()) {
            let mend = "give one position, or write the game for a `bag`";
            return Err(in_position(Error::at(
                &asked.position,
                0..asked.position.len(),
                why,
                mend,
            )));
        }

        for field in &mut self.fields {
            if field.role == Role::Other && posed.mentions(&field.name) {
                field.role = Role::Given;
            }
        }
        Ok(posed)
    }

    /// The names of the layout, of the arrays that have a value, and of these `for`s.
    fn names<'n>(&'n self, each: &'n [For]) -> Names<'n> {
        let mut read = Vec::new();
        for field in self.fields.iter().filter(|field| !field.is_skipped()) {
            read.push(match field.role {
                Role::Array(array) => (
                    &field.name[..],
                    1 + usize::from(self.arrays[array].has_rows),
                ),
                _ => (&field.name[..], 0),
            });
        }
        for array in self
            .game
            .tree
            .arrays
            .iter()
            .filter(|array| array.value.is_some())
        {
            read.push((&array.name, 1 + usize::from(array.has_rows)));
        }
        read.extend(each.iter().map(|each| (&each.name[..], 0)));
        Names {
            game: &self.game.tree,
            read,
        }
    }
}
