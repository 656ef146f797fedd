//! A contest's input: a count, then that many positions.

use super::Poll;
use super::lexer::{GROUPING_SPACES, is_blank, refuse_spaced_thousands};
use super::position::{self, Group, Part, State};
use crate::error::{Error, Result};
use crate::remedy::Remedy;
use lastmove_check::Int;
use std::ops::Range;

pub enum Given {
    /// The usual case, kept small and quick: one heap, given by one number.
    Heap(u64, Range<usize>),
    Parts(Vec<(Part, Range<usize>)>),
}

pub struct Usual {
    /// How many numbers give one heap.
    pub numbers: usize,
    /// Whether a position is a count of heaps, then the heaps.
    pub heaps: bool,
}

/// Hands each position to `take`, and fails unless the count is met exactly.
pub fn read(text: &str, layout: &Usual, poll: Poll, mut take: impl FnMut(Given) -> Result<()>) -> Result<()> {
    let mut reader = Reader::new(text, poll)?;
    let Some((count, count_span)) = reader.count()? else {
        return Err(Error::input("the input is empty; give a count, then that many positions"));
    };
    for done in 0..count {
        let in_case = |error: Error| error.in_case(done as usize + 1);
        let entry = reader.entry(layout).map_err(in_case)?.ok_or_else(|| {
            let cause = format!("the count is {count}, but the input ends after {done} whole position(s)");
            Error::at(text, count_span.clone(), cause, "correct the count, or add what is missing")
        })?;
        take(entry).map_err(in_case)?;
    }
    let surplus = |span| {
        let error = Error::at(text, span, format!("the count is {count}, but more follows"), "correct the count");
        Err(if layout.heaps { error } else { error.with(Remedy::SeveralHeaps) })
    };
    reader.word().map_or(Ok(()), surplus)
}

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
            let c = if byte.is_ascii() { byte.into() } else { self.text[self.at..].chars().next().unwrap_or_default() };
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
        match &(if bracketed { Vec::new() } else { position::parts(self.text, span.clone(), 1, self.poll)? })[..] {
            [(Part { group: Group::One(state), .. }, _)] => Ok(state[0].clone()),
            _ => {
                let is_first = self.text[..span.start].chars().all(is_blank);
                let mend = match is_first {
                    true => "without a layout, the input starts with the number of cases",
                    false => "a position in brackets needs a line of its own",
                };
                Err(Error::at(self.text, span.clone(), "expected a number", mend))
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

    fn count(&mut self) -> Result<Option<(u64, Range<usize>)>> {
        let Some(span) = self.word() else { return Ok(None) };
        let too_large =
            |_| Error::at(self.text, span.clone(), "this is too large for a count", "the count comes first");
        Ok(Some((u64::try_from(self.number(&span)?).map_err(too_large)?, span)))
    }

    #[inline]
    fn entry(&mut self, layout: &Usual) -> Result<Option<Given>> {
        let before = self.at;
        let Some(span) = self.word() else { return Ok(None) };
        if !layout.heaps
            && layout.numbers == 1
            && let Ok(heap) = self.text[span.clone()].parse()
        {
            return Ok(Some(Given::Heap(heap, span)));
        }
        if self.text[span.clone()].starts_with(['[', '(']) && self.text[before..span.start].contains(['\n', '\r']) {
            self.at = self.text[span.start..].find(['\n', '\r']).map_or(self.text.len(), |length| span.start + length);
            return position::parts(self.text, span.start..self.at, layout.numbers, self.poll)
                .map(|parts| Some(Given::Parts(parts)));
        }
        self.at = before;
        let heaps = if layout.heaps { self.count()?.map_or(1, |(count, _)| count) } else { 1 };
        let mut parts = Vec::new();
        for _ in 0..heaps {
            (self.poll)()?;
            self.skip(true);
            let (start, mut state) = (self.at, State::new());
            for _ in 0..layout.numbers {
                let Some(span) = self.word() else { return Ok(None) };
                state.push(self.number(&span)?);
            }
            parts.push((Part::one(state), start..self.at));
        }
        Ok(Some(Given::Parts(parts)))
    }
}
