//! Turns a refusal into advice. A rewrite of the user's text is shown only after it has been seen to parse.

use crate::{foreign, sentences};
use lastmove_base::error::{Error, Place, Result, Rewrite};
use std::ops::Range;

/// Longer text is not parsed again for the sake of advice.
const MAX_BYTES: usize = 1 << 16;
/// One mend may bring out the need for another, up to this many.
const MAX_STEPS: usize = 12;
/// Of a longer statement only the part that changes is shown.
const SHOWN: usize = 100;

const SENTENCE: &str = "this is a sentence, and lastmove reads rules";

/// Parses `text`, or says how it could be written. With `rules`, it may also be a sentence or another notation.
pub fn advised<T>(text: &str, rules: bool, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
    let adviser = Adviser {
        rules,
        parse: &|text| parse(text).map(drop),
    };
    parse(text).map_err(|error| {
        if text.len() <= MAX_BYTES {
            adviser.improve(text, error)
        } else {
            error
        }
    })
}

struct Adviser<'a> {
    rules: bool,
    parse: &'a dyn Fn(&str) -> Result<()>,
}

/// The statement that holds a byte, without its comment and the space around it.
fn statement_at(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind([';', '\n', '\r']).map_or(0, |end| end + 1);
    let end = text[at..]
        .find([';', '\n', '\r', '#'])
        .map_or(text.len(), |length| at + length);
    let statement = text[start..end].trim_start_matches(crate::lexer::is_blank);
    let start = end - statement.len();
    start..start + statement.trim_end().len()
}

impl Adviser<'_> {
    fn improve(&self, text: &str, error: Error) -> Error {
        let Some(place) = Place::of(&error) else {
            return error;
        };
        let statement = statement_at(text, place.bytes.start);
        let translation = if self.rules {
            sentences::translation(text)
        } else {
            None
        };
        let translated = translation
            .filter(|rules| (self.parse)(rules).is_ok())
            .map(|rules| {
                let start = text.len() - text.trim_start().len();
                Error::at(
                    text,
                    start..text.trim_end().len(),
                    SENTENCE,
                    format!("write `{rules}`"),
                )
            });
        // A rewrite keeps the user's own words, but it sees only one statement.
        if let Some(error) = translated.as_ref().filter(|_| sentences::is_prose(text)) {
            return error.clone();
        }
        for (cause, rewrites) in self.candidates(text, &error) {
            let mut mends: Vec<String> = Vec::new();
            for rewrite in rewrites {
                // A rewrite without a purpose is not a second reading, but only stands in for those before it.
                if (mends.is_empty() || !rewrite.purpose.is_empty())
                    && let Some(written) = self.try_out(text, &rewrite)
                {
                    mends.push(format!("`{written}` {}", rewrite.purpose).trim_end().into());
                }
            }
            if !mends.is_empty() {
                let (cause, span) = cause
                    .map_or((place.cause.as_str(), place.bytes.clone()), |cause| {
                        (cause, statement)
                    });
                return Error::at(text, span, cause, format!("write {}", mends.join(", or ")));
            }
        }
        if !self.rules {
            return error;
        }
        if let Some((cause, mend)) = foreign::without_counterpart(&text[statement.clone()]) {
            return Error::at(text, statement, cause, mend);
        }
        match translated {
            Some(translated) => translated,
            None if sentences::is_prose(&text[statement.clone()]) => {
                let mend = "it could not be translated; as an example, the rules of another game are `take 2, 3, 5`";
                Error::at(text, statement, SENTENCE, mend)
            }
            None => error,
        }
    }

    /// Groups of rewrites, the best first, each with its cause if that is not the error's.
    fn candidates(&self, text: &str, error: &Error) -> Vec<(Option<&'static str>, Vec<Rewrite>)> {
        let Some(place) = Place::of(error) else {
            return Vec::new();
        };
        let span = statement_at(text, place.bytes.start);
        let whole = foreign::notation(&text[span.clone()]).filter(|_| self.rules);
        let whole = whole.map(|(cause, text)| {
            (
                Some(cause),
                vec![Rewrite {
                    span,
                    text,
                    purpose: "",
                }],
            )
        });
        whole
            .into_iter()
            .chain([(None, error.rewrites().to_vec())])
            .collect()
    }

    /// The statement after this rewrite and any that it calls for, if it then parses.
    fn try_out(&self, text: &str, rewrite: &Rewrite) -> Option<String> {
        let (mut text, mut next) = (text.to_owned(), rewrite.clone());
        for _ in 0..MAX_STEPS {
            text.replace_range(next.span.clone(), &next.text);
            let statement = statement_at(&text, next.span.start);
            // A rewrite may make two statements of one.
            let written = statement.end.max(next.span.start + next.text.len());
            let end = text[written..]
                .find([';', '\n', '\r'])
                .map_or(text.len(), |length| written + length);
            let elsewhere =
                |error: &Error| Place::of(error).is_some_and(|place| place.bytes.start > end);
            match (self.parse)(&text) {
                Err(error) if !elsewhere(&error) => {
                    let rewrites = self
                        .candidates(&text, &error)
                        .into_iter()
                        .map(|(_, group)| group)
                        .find(|group| !group.is_empty())?;
                    // Where there are two readings, the user has to choose.
                    (rewrites
                        .iter()
                        .filter(|rewrite| !rewrite.purpose.is_empty())
                        .count()
                        < 2)
                    .then_some(())?;
                    next = rewrites.into_iter().next()?;
                }
                _ => {
                    let shown = text[statement.start..end].trim_end();
                    return Some(if shown.len() <= SHOWN {
                        shown.into()
                    } else {
                        rewrite.text.clone()
                    });
                }
            }
        }
        None
    }
}
