//! Octal and hexadecimal codes: `0.77`, `.77`, `4.7`, `0.[3]`.

use crate::lexer::{Kind, POINTS};
use crate::parser::{Parser, spells};
use lastmove_base::error::{Error, Result};
use lastmove_check::Code;

impl Parser<'_> {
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
        let digits = |part: &str, start: usize| -> Result<Vec<u8>> {
            let digit = |(at, c): (usize, char)| {
                c.to_digit(if hex { 16 } else { 8 })
                    .map(|digit| digit as u8)
                    .ok_or_else(|| {
                        let (kind, last) = if hex {
                            ("a hexadecimal", 'F')
                        } else {
                            ("an octal", '7')
                        };
                        let (place, cause) = (
                            start + at..start + at + c.len_utf8(),
                            format!("{c} is not {kind} digit"),
                        );
                        let announced =
                            self.at > 0 && spells(&self.tokens[self.at - 1].kind, "octal");
                        let statement =
                            self.tokens[self.at - usize::from(announced)].span.start..span.end;
                        let error = Error::at(
                            self.text,
                            place,
                            cause,
                            format!("digits run from 0 to {last}"),
                        );
                        if hex {
                            error
                        } else {
                            error.or_write(
                                statement,
                                format!("hex {text}"),
                                "for a hexadecimal game",
                            )
                        }
                    })
            };
            part.char_indices().map(digit).collect()
        };
        let start = span.end - fraction.len();
        let first = vec![if whole == "4" { 4 } else { 0 }];
        let code = Code {
            hex,
            digits: [first, digits(once, start)?].concat(),
            repeating: digits(again, start + once.len() + 1)?,
        };
        self.at += 1;
        Ok(code)
    }
}
