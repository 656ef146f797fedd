//! The fast path of reading: a case of plain digits stays in machine words.
//!
//! It gives no error. At anything else than it expects it gives up, and the walk through the layout reads that case.

use super::arguments::Arguments;
use super::layout::{Field, Node, Repeated, Role, Spelling, Times};
use super::setting::Setting;
use lastmove_check::Int;
use lastmove_rules::game::Game;
use lastmove_rules::graph::small;
use lastmove_rules::reading::Reading;
use lastmove_syntax::contest::Reader;
use std::ops::RangeInclusive;

/// An entry stands in the draft, and then among the queries.
const ENTRY_BYTES: u128 = 2 * size_of::<i64>() as u128;

/// What one item of a case reads. Each number must lie in the range.
enum Step {
    Number(usize, Role, RangeInclusive<i64>),
    /// The entries of the list, as many as this field says.
    Entries(usize, RangeInclusive<i64>),
}

/// The layout of a case that has one part.
pub struct PlainCase {
    steps: Vec<Step>,
    /// The coordinate with which a part's numbers start.
    first_coordinate: usize,
    /// How many numbers a part has before its entries.
    width: usize,
    /// The part that was read last, without its start values.
    pub draft: Vec<i64>,
}

/// The numbers that a field may have. `None` unless it is one number, with no limit on its sum.
fn range_of(field: usize, game: &Game, setting: &Setting) -> Option<RangeInclusive<i64>> {
    let promise = &setting.promises[field];
    if setting.layout.fields[field].spelling != Spelling::Number || promise.total.is_some() {
        return None;
    }
    let least = match setting.layout.is_signed(field, game) {
        true => -i64::MAX,
        false => 0,
    };
    let low = promise.low.clone().unwrap_or(least.into());
    let high = promise.high.clone().unwrap_or(i64::MAX.into());
    let low = i64::try_from(low.max(least.into())).ok()?;
    let high = i64::try_from(high.min(i64::MAX.into())).ok()?;
    Some(low..=high)
}

/// The step for an item, unless it is more than a number or the entries of the list.
fn step(item: &Node, game: &Game, setting: &Setting) -> Option<Step> {
    let fields = &setting.layout.fields;
    match item {
        &Node::Read(field) => {
            let Field { role, .. } = fields[field];
            let is_plain = match role {
                Role::Other | Role::Coordinate(_) => true,
                Role::Parameter(parameter) => !setting.layout.is_set[parameter],
                Role::Heaps | Role::Array(_) | Role::Given => false,
            };
            let range = range_of(field, game, setting)?;
            is_plain.then_some(Step::Number(field, role, range))
        }
        Node::Rounds(rounds) => match (&rounds.items[..], rounds.times) {
            (&[Node::Read(field)], Times::Counted(count)) if fields[field].role == Role::Heaps => {
                Some(Step::Entries(count, range_of(field, game, setting)?))
            }
            _ => None,
        },
        _ => None,
    }
}

impl PlainCase {
    /// The fast path for these rounds, if each is a case that has one. `coordinates` has those that were read before them.
    pub fn of(
        rounds: &Repeated,
        game: &Game,
        setting: &Setting,
        coordinates: &[Int],
    ) -> Option<PlainCase> {
        let layout = &setting.layout;
        let is_sum = layout.is_sum() && !game.has_list();
        if !rounds.is_case || is_sum || layout.posed.is_some() || !layout.arrays.is_empty() {
            return None;
        }
        let mut steps = Vec::new();
        for item in &rounds.items {
            if !matches!(item, Node::Break) {
                steps.push(step(item, game, setting)?);
            }
        }
        Some(PlainCase {
            steps,
            first_coordinate: game.numbers().start,
            width: game.numbers().len(),
            draft: small(&coordinates[game.numbers()]).ok()?.into_vec(),
        })
    }

    /// Reads a case into the draft, and keeps the latest number of each field and of each parameter. `None` if it gives up.
    #[inline]
    pub fn read(
        &mut self,
        reader: &mut Reader,
        numbers: &mut [Int],
        arguments: &mut Arguments,
        reading: &Reading,
    ) -> Option<()> {
        self.draft.truncate(self.width);
        for step in &self.steps {
            match step {
                Step::Number(field, role, range) => {
                    let number = reader.small_number().filter(|read| range.contains(read))?;
                    numbers[*field] = number.into();
                    match *role {
                        Role::Coordinate(at) => self.draft[at - self.first_coordinate] = number,
                        Role::Parameter(at) => match &mut arguments.parameters[at][..] {
                            [value] => *value = number.into(),
                            _ => arguments.parameters[at] = [number.into()].into(),
                        },
                        _ => {}
                    }
                }
                Step::Entries(count, range) => {
                    let count = u32::try_from(&numbers[*count]).ok()?;
                    let bytes = reading.bytes() + ENTRY_BYTES * u128::from(count);
                    reading.pace.fit(bytes).ok()?;
                    for _ in 0..count {
                        let entry = reader.small_number().filter(|read| range.contains(read))?;
                        self.draft.push(entry);
                    }
                }
            }
        }
        Some(())
    }
}
