//! Makes the queries of a case whose position is worked out from its numbers and arrays.

use super::arguments::Arguments;
use super::assembly::Assembler;
use super::layout::{Posed, Role};
use super::setting::Setting;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Array, Data, Int};
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::lists::start::Starts;
use lastmove_rules::position::Position;
use lastmove_rules::words::brief;
use lastmove_syntax::position::{Group, Part, State};
use std::sync::Arc;

pub struct Poser<'a> {
    game: &'a AnyGame,
    setting: &'a Setting,
    posed: &'a Posed,
    /// The fields whose numbers the position uses.
    fields: Vec<usize>,
    /// The position as it has been compiled for the latest arrays. `None` once those change.
    starts: Option<Starts>,
}

/// What has been read when a case ends.
pub struct Read<'a> {
    /// The latest number of each field. Those that the position uses fit 64 bits.
    pub numbers: &'a [Int],
    pub arrays: &'a [Arc<Data>],
    pub arguments: &'a Arguments,
}

impl<'a> Poser<'a> {
    /// `None` if the layout's fields are the coordinates.
    pub fn new(game: &'a AnyGame, setting: &'a Setting) -> Option<Poser<'a>> {
        let posed = setting.layout.posed.as_ref()?;
        let is_used = |field: &usize| {
            let field = &setting.layout.fields[*field];
            matches!(field.role, Role::Given | Role::Parameter(_)) && posed.mentions(&field.name)
        };
        let fields = (0..setting.layout.fields.len()).filter(is_used).collect();
        Some(Poser {
            game,
            setting,
            posed,
            fields,
            starts: None,
        })
    }

    pub fn uses(&self, field: usize) -> bool {
        self.fields.contains(&field)
    }

    pub fn forget_arrays(&mut self) {
        self.starts = None;
    }

    fn compile(&self, values: &[Arc<Data>]) -> Starts {
        let layout = &self.setting.layout;
        let mut arrays = self.game.tree.arrays.clone();
        arrays.retain(|array| array.value.is_some());
        for (filled, value) in layout.arrays.iter().zip(values) {
            arrays.push(Array {
                name: filled.name.clone(),
                has_rows: filled.has_rows,
                value: Some(value.clone()),
            });
        }
        let numbers = self
            .fields
            .iter()
            .map(|&field| layout.fields[field].name.clone());
        Starts::new(
            &self.posed.start,
            &self.posed.each,
            numbers.collect(),
            arrays,
        )
    }

    /// Visits each query of a case. Returns how many each of its lines has.
    pub fn queries(
        &mut self,
        read: &Read,
        assembler: &Assembler,
        pace: &Pace,
        visit: &mut dyn FnMut(Position) -> Result<()>,
    ) -> Result<Vec<usize>> {
        let starts = self
            .starts
            .take()
            .unwrap_or_else(|| self.compile(read.arrays));
        let numbers = self
            .fields
            .iter()
            .map(|&field| i64::try_from(&read.numbers[field]).unwrap_or_default());

        let lines = starts.each(&Vec::from_iter(numbers), pace, &mut |mut parts| {
            for part in &mut parts {
                self.complete(part, read.arguments, assembler, pace)?;
            }
            visit(Position(parts))
        })?;
        self.starts = Some(starts);

        Ok(match self.posed.each.len() {
            0 => vec![1],
            1 => vec![lines.iter().sum()],
            _ => lines,
        })
    }

    /// Gives a part its start values. It is refused unless it is a position within the limits.
    fn complete(
        &self,
        part: &mut Part,
        arguments: &Arguments,
        assembler: &Assembler,
        pace: &Pace,
    ) -> Result<()> {
        let written = match &mut part.group {
            Group::One(written) => written,
            Group::Run(low, _) if *low < Int::ZERO => {
                return Err(self.no_position(std::slice::from_ref(low)));
            }
            Group::Run(_, high) => return self.require_limit(std::slice::from_ref(high)),
        };
        self.require_limit(written)?;

        let first = self.game.numbers().start;
        let (numbers, entries) = written.split_at(self.posed.coordinates.len());
        let mut draft = State::from_elem(Int::ZERO, self.game.numbers().len());
        for (&coordinate, number) in self.posed.coordinates.iter().zip(numbers) {
            draft[coordinate - first] = number.clone();
        }
        draft.extend(entries.iter().cloned());

        let is_natural = numbers.iter().all(|number| *number >= Int::ZERO);
        let completed = if is_natural {
            assembler.complete(draft.clone(), arguments, pace)?
        } else {
            None
        };
        *written = completed.ok_or_else(|| self.no_position(&draft))?;
        Ok(())
    }

    fn require_limit(&self, numbers: &[Int]) -> Result<()> {
        match (&self.setting.max, numbers.iter().max()) {
            (Some(max), Some(largest)) if largest > max => Err(Error::input(format!(
                "the position has {largest}, which is above the limit of {max}; correct the input, or the limit"
            ))),
            _ => Ok(()),
        }
    }

    fn no_position(&self, state: &[Int]) -> Error {
        Error::input(format!(
            "the position has {}, which is not a position of this game; {}",
            brief(&self.game.state_text(state)),
            self.game.demands()
        ))
    }
}
