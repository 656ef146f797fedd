//! Positions of a game on a list, as they are written: `(3, 5, 7)`, `(3,)`, `()`, and `((3, 5), 2)` with a number beside.
//! The list may also have square brackets, as in most programming languages.

use super::Poll;
use super::lexer::Kind;
use super::mend::advised;
use super::parser::{Parser, spells};
use crate::error::Result;
use std::ops::Range;

/// The entries, and the numbers after the list. Only a game that has such numbers may give them.
pub fn situation(text: &str, has_numbers: bool, poll: Poll) -> Result<(Vec<i64>, Vec<i64>)> {
    advised(text, false, |text| situation_in(text, 0..text.len(), has_numbers, poll))
}

/// As [`situation`], for a position in `text[range]`.
pub fn situation_in(text: &str, range: Range<usize>, has_numbers: bool, poll: Poll) -> Result<(Vec<i64>, Vec<i64>)> {
    let mut parser = Parser::of_phrase(text, range, poll)?;
    let is_nested = has_numbers && parser.sees("(") && ["(", "["].iter().any(|open| spells(parser.ahead(1), open));
    parser.at += usize::from(is_nested);
    let entries = parser.entries()?;
    let numbers = if is_nested && parser.accept(",") { parser.separated(Parser::word)? } else { Vec::new() };
    if is_nested {
        parser.expect(")", "separate coordinates with commas, and close the bracket")?;
    }
    parser.expect_end("a position is one list, such as (3, 5, 7)").map(|()| (entries, numbers))
}

impl Parser<'_> {
    /// A number that fits a machine word.
    fn word(&mut self) -> Result<i64> {
        let first = self.at;
        let value = self.sum()?.value.and_then(|value| i64::try_from(value).ok());
        self.refuse_signs_without_commas(first)?;
        value.ok_or_else(|| {
            self.error_from(first, "this number is too large", "in a game on a list, numbers are below 2^63")
        })
    }

    /// In `4 -5`, which was just read from token `first`, the sign may start another number.
    fn refuse_signs_without_commas(&self, first: usize) -> Result<()> {
        let mut numbers = Vec::new();
        let mut start = self.tokens[first].span.start;
        for window in self.tokens[first..self.at].windows(3) {
            let [before, sign, after] = window else { continue };
            if matches!(before.kind, Kind::Number(_) | Kind::Sign(")"))
                && matches!(sign.kind, Kind::Sign("-" | "+"))
                && before.span.end < sign.span.start
                && sign.span.end == after.span.start
            {
                numbers.push(&self.text[start..before.span.end]);
                start = if sign.kind == Kind::Sign("+") { sign.span.end } else { sign.span.start };
            }
        }
        if numbers.is_empty() {
            return Ok(());
        }
        let span = self.span_from(first);
        numbers.push(&self.text[start..span.end]);
        let error = self.error_from(first, "this may be several entries or one sum", "separate entries with commas");
        let together = self.text[span.clone()].replace(char::is_whitespace, "");
        Err(error.or_write(span.clone(), numbers.join(", "), "for several entries").or_write(span, together, "for one"))
    }

    fn entries(&mut self) -> Result<Vec<i64>> {
        let Some((_, close)) = [("(", ")"), ("[", "]")].into_iter().find(|(open, _)| self.accept(open)) else {
            let whole = self.tokens[0].span.start..self.tokens[self.tokens.len() - 1].span.end;
            let numbers = self.text[whole.clone()].trim_matches(['{', '}']);
            let listed = Vec::from_iter(numbers.split([',', ' ', '\t', '\r', '\n']).filter(|word| !word.is_empty()));
            if !self.sees("{") && listed.len() == 1 {
                return Ok(vec![self.word()?]);
            }
            let error = self.error("a position of this game is one list", "write it in round brackets, with commas");
            return Err(error.or_write(whole, format!("({})", listed.join(", ")), ""));
        };
        let (mut entries, mut ends) = (Vec::new(), Vec::new());
        while !self.accept(close) {
            entries.push(self.word()?);
            ends.push(self.at);
            if !self.sees(close) {
                self.expect(",", "separate entries with commas, and close the bracket")?;
            }
        }
        self.refuse_grouped_digits(&ends).map(|()| entries)
    }
}
