//! Takes a contest's input apart into words and numbers.

use crate::Poll;
use crate::lexer::{GROUPING_SPACES, is_blank, refuse_spaced_thousands};
use crate::position::{self, Group};
use lastmove_base::error::{Error, Result};
use lastmove_check::Int;
use std::ops::Range;

/// A place in the input.
#[derive(Clone)]
pub struct Reader<'a> {
    pub text: &'a str,
    at: usize,
    poll: Poll<'a>,
}

impl<'a> Reader<'a> {
    /// A reader at the start of the text. Fails if a no-break space may be grouping the digits of a number.
    pub fn new(text: &'a str, poll: Poll<'a>) -> Result<Reader<'a>> {
        if !text.is_ascii() {
            for (at, space) in text.match_indices(GROUPING_SPACES) {
                refuse_spaced_thousands(text, at + space.len())?;
            }
        }
        Ok(Reader { text, at: 0, poll })
    }

    /// Moves over blanks, and says whether the input ends there.
    pub fn is_over(&mut self) -> bool {
        self.skip(true);
        self.at == self.text.len()
    }

    /// Moves over the next words if so many are 0, or if all up to the end of the input are.
    pub fn skip_zeros(&mut self, count: usize) -> bool {
        let before = self.at;
        for _ in 0..count {
            let Some(span) = self.word() else { break };
            if self.text[span].bytes().any(|digit| digit != b'0') {
                self.at = before;
                return false;
            }
        }
        true
    }

    /// Whether the next word is the first of its line.
    pub fn is_at_new_line(&self) -> bool {
        self.text[self.at..]
            .chars()
            .take_while(|&c| is_blank(c))
            .any(|c| c == '\n' || c == '\r')
    }

    /// Moves over the next word if that is only digits, perhaps after a `-`, and fits 64 bits.
    #[inline]
    pub fn small_number(&mut self) -> Option<i64> {
        let bytes = self.text.as_bytes();
        let mut at = self.at;
        while bytes.get(at)?.is_ascii_whitespace() {
            at += 1;
        }
        let (number, length) = atoi_simd::parse_prefix::<i64, false, false>(&bytes[at..]).ok()?;
        let is_whole_word = bytes.get(at + length).is_none_or(u8::is_ascii_whitespace);
        // Whether `-0` is allowed depends on its field.
        if !is_whole_word || (number == 0 && bytes[at] == b'-') {
            return None;
        }
        self.at = at + length;
        Some(number)
    }

    /// If a bracket comes next: all from there to the end of its line.
    pub fn bracketed_line(&mut self) -> Option<Range<usize>> {
        self.skip(true);
        let start = self.at;
        let rest = &self.text[start..];
        if !rest.starts_with(['[', '(']) {
            return None;
        }
        self.at += rest.find(['\n', '\r']).unwrap_or(rest.len());
        Some(start..self.at)
    }

    /// Moves over characters that are blank, or over those that are not.
    #[inline]
    fn skip(&mut self, blank: bool) {
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            let c = if byte.is_ascii() {
                byte.into()
            } else {
                self.text[self.at..].chars().next().unwrap_or_default()
            };
            if is_blank(c) != blank {
                return;
            }
            self.at += c.len_utf8();
        }
    }

    /// Moves over the next word and gives its place, unless the input is over.
    #[inline]
    pub fn word(&mut self) -> Option<Range<usize>> {
        self.skip(true);
        let start = self.at;
        self.skip(false);
        if start < self.at {
            Some(start..self.at)
        } else {
            None
        }
    }

    /// The word at this place as a number from 0 up, in any spelling that a heap may have.
    #[inline]
    pub fn number(&self, span: &Range<usize>) -> Result<Int> {
        let word = &self.text[span.clone()];
        if let Ok(small) = word.parse::<u64>() {
            return Ok(small.into());
        }
        if !word.starts_with(['[', '(']) {
            let parts = position::parts(self.text, span.clone(), 1, self.poll)?;
            if let [(part, _)] = &parts[..]
                && let Group::One(state) = &part.group
            {
                return Ok(state[0].clone());
            }
        }
        let is_first = self.text[..span.start].chars().all(is_blank);
        let mend = if is_first {
            "without a layout, the input starts with the number of cases"
        } else {
            "a position in brackets needs a line of its own"
        };
        Err(Error::at(
            self.text,
            span.clone(),
            "expected a number",
            mend,
        ))
    }

    /// The characters of the word at this place.
    pub fn characters(&self, span: &Range<usize>) -> Result<&'a [u8]> {
        let word = &self.text[span.clone()];
        if !word.is_ascii() {
            return Err(Error::at(
                self.text,
                span.clone(),
                "this word is not ASCII",
                "save the input as plain text",
            ));
        }
        Ok(word.as_bytes())
    }

    /// The word at this place as a number that may be negative.
    #[inline]
    pub fn signed_number(&self, span: &Range<usize>) -> Result<Int> {
        match self.text[span.clone()].parse::<i64>() {
            Ok(small) => Ok(small.into()),
            Err(_) => position::signed_number(self.text, span.clone(), self.poll),
        }
    }
}
