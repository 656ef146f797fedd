//! Parses octal and hexadecimal codes: `0.77`, `.77`, `4.7`, and `0.[3]`, whose digits in brackets repeat for ever.

use crate::lexer::{Kind, POINTS};
use crate::parser::Parser;
use lastmove_base::error::{Error, Result};
use lastmove_check::Code;
use std::ops::Range;

impl Parser<'_> {
    /// Reads the next token as a code, which is octal unless `hex` is set.
    pub fn code(&mut self, hex: bool) -> Result<Code> {
        let example = if hex { "hex 0.3F" } else { "octal 0.77" };
        let &Kind::Pointed(text) = self.peek() else {
            return Err(self.unexpected("a code", &format!("as in `{example}`")));
        };
        let Some((whole, fraction)) = text.split_once(POINTS) else {
            let error = self.error("a code needs its point", format!("as in `{example}`"));
            return Err(error.or_write(self.span_from(self.at), format!("0.{text}"), ""));
        };
        let span = self.tokens[self.at].span.clone();
        if !matches!(whole, "" | "0" | "4") {
            let mend = "it is 0, or 4 if a heap may be split without taking";
            return Err(Error::at(
                self.text,
                span.start..span.start + whole.len(),
                "a code cannot start with this",
                mend,
            ));
        }
        let (once, again) = match fraction.split_once('[') {
            None => (fraction, ""),
            Some((once, rest)) => match rest.strip_suffix(']') {
                Some(again) if !again.is_empty() => (once, again),
                _ => {
                    return Err(self.error(
                        "the digits that repeat stand last, in brackets",
                        "as in 0.1[37]",
                    ));
                }
            },
        };
        if fraction.is_empty() {
            return Err(self.error(
                "this code has no digits",
                format!("write them after the point, as in `{example}`"),
            ));
        }
        let start = span.end - fraction.len();
        let mut digits = vec![if whole == "4" { 4 } else { 0 }];
        digits.extend(self.code_digits(text, once, start, hex)?);
        let repeating = self.code_digits(text, again, start + once.len() + 1, hex)?;
        self.at += 1;
        Ok(Code {
            hex,
            digits,
            repeating,
        })
    }

    /// The values of the digits in `part` of a code. The part starts at byte `start` of the text.
    fn code_digits(&self, code: &str, part: &str, start: usize, hex: bool) -> Result<Vec<u8>> {
        let mut digits = Vec::new();
        for (at, character) in part.char_indices() {
            let Some(digit) = character.to_digit(if hex { 16 } else { 8 }) else {
                let place = start + at..start + at + character.len_utf8();
                return Err(self.not_a_digit(code, character, place, hex));
            };
            digits.push(digit as u8);
        }
        Ok(digits)
    }

    /// The error for a wrong character in the next token, `code`. An octal code is offered as a hexadecimal one.
    fn not_a_digit(&self, code: &str, character: char, place: Range<usize>, hex: bool) -> Error {
        if hex {
            let cause = format!("{character} is not a hexadecimal digit");
            return Error::at(self.text, place, cause, "digits run from 0 to F");
        }
        let cause = format!("{character} is not an octal digit");
        let error = Error::at(self.text, place, cause, "digits run from 0 to 7");
        let first = self.at - usize::from(self.follows(self.at, &["octal"]));
        let statement = self.tokens[first].span.start..self.tokens[self.at].span.end;
        error.or_write(statement, format!("hex {code}"), "for a hexadecimal game")
    }
}
