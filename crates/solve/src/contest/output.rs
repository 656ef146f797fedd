//! Fills in the template for each case.

use super::amounts::no_amount;
use super::queries::{Queries, Query, Scratch};
use super::rulings::{Ruling, Rulings};
use super::setting::Setting;
use super::template::{NO_MOVE, Segment};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::Int;
use lastmove_rules::game::Game;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::position::Position;
use lastmove_syntax::position::Group;
use std::fmt::Write;
use std::ops::Range;

/// The numbers that the input would have for a position, with a space between them. A list's entries come first.
fn numbers(game: &Game, setting: &Setting, position: &Position) -> Result<String> {
    let mut written = Vec::new();
    for part in &position.0 {
        let (Group::One(state), Ok(copies)) = (&part.group, u16::try_from(&part.copies)) else {
            return Err(Error::undecided(
                "the position after the move is too long to write out; `solve` gives it",
            ));
        };
        let (numbers, entries) = state.split_at(game.numbers().len());
        let mut of_part: Vec<&Int> = entries.iter().collect();
        for (coordinate, number) in game.numbers().zip(numbers) {
            if setting.layout.reads(coordinate) {
                of_part.push(number);
            }
        }
        for _ in 0..copies {
            written.extend(of_part.iter().map(|number| number.to_string()));
        }
    }
    Ok(written.join(" "))
}

/// How many stones the move to `after` takes.
fn amount(game: &AnyGame, query: Query, after: &Position) -> Result<Int> {
    let mut scratch = Scratch::default();
    let before = query.position(&mut scratch);
    let amount = game.stones(&before.0) - game.stones(&after.0);
    if amount > Int::ZERO {
        Ok(amount)
    } else {
        Err(no_amount(&**game, before, after))
    }
}

/// What is needed to write the answers.
pub struct Answers<'a> {
    pub game: &'a AnyGame,
    pub setting: &'a Setting,
    /// They are needed only for `{take}`.
    pub queries: &'a Queries,
    pub rulings: &'a Rulings,
}

impl Answers<'_> {
    /// Fills in the template for one query, which belongs to the case with this index.
    #[inline]
    fn write(&self, output: &mut String, query: usize, case: usize) -> Result<()> {
        let Answers { game, setting, .. } = *self;
        let Ruling {
            payoff,
            after,
            count,
        } = self.rulings.get(query);
        for segment in &setting.lines[usize::from(payoff.is_lost())] {
            // Writing to a string cannot fail.
            let _ = match (segment, after) {
                (Segment::Text(text), _) => output.write_str(text),
                (Segment::Word, _) if payoff.margin == 0 => output.write_str(&setting.draw),
                (Segment::Word, _) => {
                    output.write_str(&setting.words[usize::from(payoff.is_lost())])
                }
                (Segment::Score, _) => write!(output, "{}", payoff.margin),
                (Segment::Total, _) => write!(output, "{}", payoff.total),
                (Segment::Other, _) => write!(
                    output,
                    "{}",
                    i128::from(payoff.total) - i128::from(payoff.margin)
                ),
                (Segment::Count, _) => write!(output, "{}", count.as_deref().unwrap_or(&Int::ZERO)),
                (Segment::Case, _) => write!(output, "{}", case + 1),
                (Segment::Take, None) => output.write_str("0"),
                (Segment::Take, Some(after)) => {
                    let taken = amount(game, self.queries.get(query), after)
                        .map_err(|error| error.in_case(case + 1))?;
                    write!(output, "{taken}")
                }
                (Segment::Move, None) => output.write_str(NO_MOVE),
                (Segment::Move, Some(after)) => output.write_str(&numbers(game, setting, after)?),
            };
        }
        Ok(())
    }

    /// The whole line for a loss, a draw and a win, if the template has only text and the word.
    fn fixed_lines(&self) -> Option<[String; 3]> {
        let Setting {
            lines, words, draw, ..
        } = self.setting;
        let line = |segments: &[Segment], word: &str| {
            let mut line = String::new();
            for segment in segments {
                line += match segment {
                    Segment::Text(text) => text,
                    Segment::Word => word,
                    _ => return None,
                };
            }
            Some(line + "\n")
        };
        Some([
            line(&lines[1], &words[1])?,
            line(&lines[0], draw)?,
            line(&lines[0], &words[0])?,
        ])
    }

    /// A line for each of these queries or, where a case has many, its `lines`.
    pub fn printed(
        &self,
        queries: Range<usize>,
        lines: &[Vec<usize>],
        pace: &Pace,
    ) -> Result<String> {
        let mut output = String::new();
        if lines.is_empty() {
            let fixed_lines = self.fixed_lines();
            for (case, query) in queries.clone().enumerate() {
                if let Some(fixed) = &fixed_lines {
                    let margin = self.rulings.get(query).payoff.margin;
                    output += &fixed[(margin.signum() + 1) as usize];
                } else {
                    self.write(&mut output, query, case)?;
                    output.push('\n');
                }
                pace.fit(output.len() as u128)?;
            }
        }

        let mut first = queries.start;
        for (case, counts) in lines.iter().enumerate() {
            for count in counts {
                for query in first..first + count {
                    if query > first {
                        output.push_str(&self.setting.join);
                    }
                    self.write(&mut output, query, case)?;
                    pace.fit(output.len() as u128)?;
                }
                output.push('\n');
                first += count;
            }
        }
        Ok(output)
    }
}
