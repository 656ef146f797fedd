//! Positions as they are written: `10^100`, `(3, 5)`, `[3, 5, 7]`, `[[99] * 10^9, 4..10^16]`.

use crate::expr::LONG_BITS;
use crate::lexer::Kind;
use crate::mend::advised;
use crate::parser::Parser;
use crate::{NEVER_STOP, Poll};
use lastmove_base::error::{Error, Result};
use lastmove_check::Int;
use lastmove_check::int::{self, MAX_BITS};
use smallvec::SmallVec;
use std::ops::Range;

/// The advice for numbers without brackets reads at most so many of them, so that a long input is refused quickly.
const MAX_LISTED: usize = 1000;
/// A number of copies multiplies every part in its brackets, so the bits of all the long counts together are limited too.
const MAX_BITS_OF_COPIES: usize = 100 * MAX_BITS;

/// One part of a position: the coordinates of a heap, or the numbers beside a list and then its entries.
pub type State = SmallVec<[Int; 1]>;

/// The heaps that one item of a position names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    One(State),
    /// One heap of each size from the first to the second, which is no smaller.
    Run(Int, Int),
}

impl Group {
    /// The heaps one by one, the largest first.
    pub fn states(&self) -> impl Iterator<Item = State> + use<> {
        let (first, low) = match self {
            Group::One(state) => (state.clone(), None),
            Group::Run(low, high) => ([high.clone()].into(), Some(low.clone())),
        };
        std::iter::successors(Some(first), move |state| {
            let low = low.as_ref()?;
            (state[0] > *low).then(|| [&state[0] - 1].into())
        })
    }
}

/// A group of heaps, and how many times the position has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub group: Group,
    pub copies: Int,
}

impl Part {
    pub fn one(state: State) -> Part {
        Part {
            group: Group::One(state),
            copies: Int::ONE,
        }
    }
}

/// Parts, each with its place in the text.
pub type Placed = Vec<(Part, Range<usize>)>;

/// The parts of the position in `text[range]`. `width` is the game's number of coordinates.
pub fn heaps(text: &str, range: Range<usize>, width: usize, poll: Poll) -> Result<Placed> {
    if let Some(parts) = plain_heaps(text, range.clone(), poll)? {
        return Ok(parts);
    }
    if range.len() == text.len() {
        return advised(text, false, |text| parts(text, 0..text.len(), width, poll));
    }
    parts(text, range, width, poll)
}

/// The parts of a sum that is only digits in the form `[3, 5, 7]`. It may be long, and needs no tokens.
fn plain_heaps(text: &str, range: Range<usize>, poll: Poll) -> Result<Option<Placed>> {
    let inside = text[range.clone()].trim_ascii_end().strip_prefix('[');
    let Some(inside) = inside.and_then(|inside| inside.strip_suffix(']')) else {
        return Ok(None);
    };
    // A leading 0 is left to the parser.
    let heap_of = |word: &str| match word.as_bytes() {
        [b'0', _, ..] => None,
        digits => atoi_simd::parse_pos::<u64, false>(digits).ok(),
    };
    if !inside.split(", ").all(|word| heap_of(word).is_some()) {
        return Ok(None);
    }

    let mut parts = Vec::new();
    let mut start = range.start + 1;
    for word in inside.split(", ") {
        poll()?;
        let state = State::from_iter(heap_of(word).map(Int::from));
        parts.push((Part::one(state), start..start + word.len()));
        start += word.len() + ", ".len();
    }
    Ok(Some(parts))
}

/// As [`heaps`], without trying whether another spelling would mend an error.
pub(crate) fn parts(text: &str, range: Range<usize>, width: usize, poll: Poll) -> Result<Placed> {
    let mut parser = Parser::of_phrase(text, range, poll)?;
    let mut parts = Vec::new();
    if let Kind::Pointed(_) = parser.peek() {
        return Err(parser.error(
            "a heap is written without a decimal point",
            "write 2.5e9 in full, or as 25e8 or 25*10^8",
        ));
    }
    parser.part(&mut parts, false)?;
    if matches!(parser.peek(), Kind::Number(_) | Kind::Sign(",")) {
        return Err(parser.several_numbers(width));
    }
    parser.expect_end("a position is like 10^18, (3, 5), [3, 5, 7], [99] * 1000 or [4..99]")?;
    Ok(parts)
}

/// One number from 0 up, in any spelling that a heap may have.
pub fn number(text: &str) -> Result<Int> {
    advised(text, false, |text| {
        let parts = parts(text, 0..text.len(), 1, NEVER_STOP)?;
        if let [(part, _)] = &parts[..]
            && let Group::One(state) = &part.group
            && state.len() == 1
            && part.copies.is_one()
        {
            return Ok(state[0].clone());
        }
        Err(Error::at(
            text,
            0..text.len(),
            "expected one number",
            "such as 1000 or 10^6",
        ))
    })
}

/// The number in `text[range]`, which may be negative.
pub fn signed_number(text: &str, range: Range<usize>, poll: Poll) -> Result<Int> {
    let mut parser = Parser::of_phrase(text, range, poll)?;
    let value = parser.sum()?.value.expect("no name is in scope");
    parser.expect_end("write one number, such as -1000 or -10^3")?;
    Ok(value)
}

impl Parser<'_> {
    /// The error for `3 4 5` or `1,000`.
    fn several_numbers(&mut self, width: usize) -> Error {
        let mut error = self.error(
            "this may be one number or several",
            "several heaps go in square brackets, with commas",
        );
        let mut numbers = Vec::new();
        self.at = 0;
        while *self.peek() != Kind::End && numbers.len() < MAX_LISTED {
            let first = self.at;
            if self.sum().is_err() {
                return error;
            }
            numbers.push(&self.text[self.span_from(first)]);
            self.accept(",");
        }
        let span = self.span_from(0);
        let listed = numbers.join(", ");
        if width == numbers.len() {
            error = error.or_write(span.clone(), format!("({listed})"), "for coordinates");
        }
        if width == 1 {
            error = error.or_write(span.clone(), format!("[{listed}]"), "for several heaps");
        }
        let grouped = numbers[1..]
            .iter()
            .all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()));
        if grouped {
            error.or_write(span, numbers.concat(), "for one number")
        } else {
            error
        }
    }

    /// Reads a heap, a run or a sum in square brackets, and adds it to `parts`. A run is allowed only `in_brackets`.
    fn part(&mut self, parts: &mut Placed, in_brackets: bool) -> Result<()> {
        if self.sees("[") {
            return self.bracketed_parts(parts);
        }
        let first = self.at;
        let group = self.group(in_brackets)?;
        let part = Part {
            group,
            copies: Int::ONE,
        };
        parts.push((part, self.span_from(first)));
        Ok(())
    }

    /// Reads `[3, 5]` or `[3, 5] * 7`, and adds its parts to `parts`.
    fn bracketed_parts(&mut self, parts: &mut Placed) -> Result<()> {
        let first = self.at;
        let earlier = parts.len();
        self.at += 1;
        if !self.sees("]") {
            let ends = self.nested(|parser| {
                parser.separated(|parser| parser.part(parts, true).map(|()| parser.at))
            })?;
            self.refuse_grouped_digits(&ends)?;
        }
        self.expect("]", "separate heaps with commas, and close the bracket")?;
        if !self.accept("*") {
            return Ok(());
        }
        let copies = self.count("a number of copies")?;
        for (part, _) in &mut parts[earlier..] {
            part.copies *= &copies;
            self.long_bits += int::bits(&part.copies).saturating_sub(LONG_BITS);
            if int::bits(&part.copies) > MAX_BITS || self.long_bits > MAX_BITS_OF_COPIES {
                return Err(self.error_from(
                    first,
                    "this is too many copies",
                    "use a smaller number",
                ));
            }
        }
        if copies.is_zero() {
            parts.truncate(earlier);
        }
        Ok(())
    }

    /// Reads one heap with its coordinates, or a run such as `4..99`.
    fn group(&mut self, in_brackets: bool) -> Result<Group> {
        let first = self.at;
        let mut state = self.tuple(|parser| parser.count("a heap"))?;
        if state.len() != 1 || !self.accept_any(&["..", "to"]) {
            return Ok(Group::One(state.into()));
        }
        if !in_brackets || self.sees_any(&["]", ","]) {
            return Err(self.error_from(
                first,
                "a run of heaps needs brackets and both ends",
                "as in [4..99]",
            ));
        }
        let low = state.remove(0);
        let high = self.count("a heap")?;
        if low > high {
            return Err(self.error_from(first, "this run is empty", "put the smaller end first"));
        }
        Ok(Group::Run(low, high))
    }

    /// Reads a number from 0 up. `what` names it in the error.
    fn count(&mut self, what: &str) -> Result<Int> {
        let first = self.at;
        let value = self.sum()?.value.expect("no name is in scope");
        if value < Int::ZERO {
            self.refuse_dashed_range(first)?;
            return Err(self.error_from(
                first,
                format!("{what} cannot be negative"),
                "use a number from 0 up",
            ));
        }
        Ok(value)
    }
}
