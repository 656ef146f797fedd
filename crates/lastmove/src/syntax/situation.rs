//! Positions of a game on a list, as they are written: `(3, 5, 7)`, `(3,)`, `()`, and `((3, 5), 2)` with a number beside.

use super::Poll;
use super::lexer::Kind;
use super::mend::advised;
use super::parser::{Parser, spells};
use crate::error::Result;

/// The entries, and the numbers after the list. Only a game that has such numbers may give them.
pub fn situation(text: &str, has_numbers: bool, poll: Poll) -> Result<(Vec<i64>, Vec<i64>)> {
    advised(text, false, |text| {
        let mut parser = Parser::of_phrase(text, 0..text.len(), poll)?;
        let is_nested = has_numbers && parser.sees("(") && spells(parser.ahead(1), "(");
        parser.at += usize::from(is_nested);
        let entries = parser.entries()?;
        let numbers = if is_nested && parser.accept(",") { parser.separated(Parser::word)? } else { Vec::new() };
        if is_nested {
            parser.expect(")", "separate coordinates with commas, and close the bracket")?;
        }
        parser.expect_end("a position is one list, such as (3, 5, 7)").map(|()| (entries, numbers))
    })
}

impl Parser<'_> {
    /// A number that fits a machine word.
    fn word(&mut self) -> Result<i64> {
        let first = self.at;
        let value = self.sum()?.value.and_then(|value| i64::try_from(value).ok());
        value.ok_or_else(|| {
            self.error_from(first, "this number is too large", "in a game on a list, numbers are below 2^63")
        })
    }

    fn entries(&mut self) -> Result<Vec<i64>> {
        if !self.accept("(") {
            let (whole, numbers) = (0..self.text.len(), self.text.trim().trim_matches(['[', ']', '{', '}']));
            let listed = Vec::from_iter(numbers.split([',', ' ', '\t', '\r', '\n']).filter(|own| !own.is_empty()));
            if !matches!(self.peek(), Kind::Sign("[" | "{")) && listed.len() == 1 {
                return Ok(vec![self.word()?]);
            }
            let error = self.error("a position of this game is one list", "write it in round brackets, with commas");
            return Err(error.or_write(whole, format!("({})", listed.join(", ")), ""));
        }
        let (mut entries, mut ends) = (Vec::new(), Vec::new());
        while !self.accept(")") {
            entries.push(self.word()?);
            ends.push(self.at);
            if !self.sees(")") {
                self.expect(",", "separate entries with commas, and close the bracket")?;
            }
        }
        self.refuse_grouped_digits(&ends).map(|()| entries)
    }
}
