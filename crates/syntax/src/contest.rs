//! Takes a contest's input apart into words and numbers.

use crate::Poll;
use crate::lexer::{GROUPING_SPACES, is_blank, refuse_spaced_thousands};
use crate::position::{self, Group, Part};
use lastmove_base::error::{Error, Result};
use lastmove_check::Int;
use std::ops::Range;

/// A place in the input.
pub struct Reader<'a> {
    pub text: &'a str,
    at: usize,
    poll: Poll<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, poll: Poll<'a>) -> Result<Reader<'a>> {
        if !text.is_ascii() {
            for (at, space) in text.match_indices(GROUPING_SPACES) {
                refuse_spaced_thousands(text, at + space.len())?;
            }
        }
        Ok(Reader { text, at: 0, poll })
    }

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

    /// Moves over the next word if that is a plain number of up to 64 bits.
    #[inline]
    pub fn plain_number(&mut self) -> Option<u64> {
        let before = self.at;
        let number = self.word().and_then(|span| self.text[span].parse().ok());
        if number.is_none() {
            self.at = before;
        }
        number
    }

    /// If a bracket comes next: all from there to the end of its line.
    pub fn bracketed_line(&mut self) -> Option<Range<usize>> {
        self.skip(true);
        let (start, rest) = (self.at, &self.text[self.at..]);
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

    #[inline]
    pub fn word(&mut self) -> Option<Range<usize>> {
        self.skip(true);
        let start = self.at;
        self.skip(false);
        (start < self.at).then_some(start..self.at)
    }

    #[inline]
    pub fn number(&self, span: &Range<usize>) -> Result<Int> {
        if let Ok(small) = self.text[span.clone()].parse::<u64>() {
            return Ok(small.into());
        }
        let bracketed = self.text[span.clone()].starts_with(['[', '(']);
        match &(if bracketed {
            Vec::new()
        } else {
            position::parts(self.text, span.clone(), 1, self.poll)?
        })[..]
        {
            [
                (
                    Part {
                        group: Group::One(state),
                        ..
                    },
                    _,
                ),
            ] => Ok(state[0].clone()),
            _ => {
                let is_first = self.text[..span.start].chars().all(is_blank);
                let mend = match is_first {
                    true => "without a layout, the input starts with the number of cases",
                    false => "a position in brackets needs a line of its own",
                };
                Err(Error::at(
                    self.text,
                    span.clone(),
                    "expected a number",
                    mend,
                ))
            }
        }
    }

    #[inline]
    pub fn signed_number(&self, span: &Range<usize>) -> Result<Int> {
        match self.text[span.clone()].parse::<i64>() {
            Ok(small) => Ok(small.into()),
            Err(_) => position::signed_number(self.text, span.clone(), self.poll),
        }
    }
}
