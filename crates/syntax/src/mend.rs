//! Turns a refusal into advice. A rewrite of the user's text is shown only after it has been seen to parse.
//!
//! Rewrites come from the error itself, from `foreign.rs` and from `sentences.rs`. Each is applied and the text is parsed
//! again. If that shows another error in the same statement, its rewrite is applied too, so one mend may hold several.

use crate::{foreign, sentences};
use lastmove_base::error::{Error, Mend, Place, Result, Rewrite};
use std::ops::Range;

/// Longer text is not parsed again for the sake of advice.
const MAX_BYTES: usize = 1 << 16;
/// One mend may bring out the need for another, up to this many.
const MAX_STEPS: usize = 12;
/// Of a longer statement only the part that changes is shown.
const SHOWN: usize = 100;

const SENTENCE: &str = "this is a sentence, and lastmove reads rules";

/// Parses `text`, or says how it could be written. With `is_rules`, it may also be a sentence or another notation.
pub fn advised<T>(text: &str, is_rules: bool, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
    let adviser = Adviser {
        is_rules,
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
    /// Whether the text is meant as rules, and not as a claim or a position.
    is_rules: bool,
    parse: &'a dyn Fn(&str) -> Result<()>,
}

/// Rewrites that answer one fault.
struct Candidates {
    /// The fault, if it is not the one that the error names.
    cause: Option<&'static str>,
    rewrites: Vec<Rewrite>,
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
    /// The error with the best advice that can be found for it, or as it was.
    fn improve(&self, text: &str, error: Error) -> Error {
        let Some(place) = Place::of(&error) else {
            return error;
        };
        let statement = statement_at(text, place.bytes.start);
        let translated = self.translate_sentences(text);
        // A rewrite keeps the user's own words, but it sees only one statement.
        if let Some(translated) = &translated
            && sentences::is_prose(text)
        {
            return translated.clone();
        }
        for candidates in self.candidates(text, &error) {
            let mends = self.working_mends(text, &candidates.rewrites);
            if !mends.is_empty() {
                let quoted = |(mend, purpose): &(Mend, &str)| {
                    format!("`{}` {purpose}", mend.shown).trim_end().to_owned()
                };
                let advice = format!(
                    "write {}",
                    Vec::from_iter(mends.iter().map(quoted)).join(", or ")
                );
                let advised = match candidates.cause {
                    Some(cause) => Error::at(text, statement, cause, advice),
                    None => Error::at(text, place.bytes.clone(), place.cause.as_str(), advice),
                };
                return advised.mended_by(mends.into_iter().map(|(mend, _)| mend).collect());
            }
        }
        if !self.is_rules {
            return error;
        }
        if let Some((cause, mend)) = foreign::without_counterpart(&text[statement.clone()]) {
            return Error::at(text, statement, cause, mend);
        }
        // Rules that only break off, as `take 2, 3,` does, are no sentence.
        let breaks_off = place.bytes.start >= text.trim_end().len();
        match translated {
            Some(_) if breaks_off => error,
            Some(translated) => translated,
            None if sentences::is_prose(&text[statement.clone()]) => {
                let mend = "it could not be translated; as an example, the rules of another game are `take 2, 3, 5`";
                Error::at(text, statement, SENTENCE, mend)
            }
            None => error,
        }
    }

    /// If the text states rules in plain English, the error that gives them in the rule language.
    fn translate_sentences(&self, text: &str) -> Option<Error> {
        if !self.is_rules {
            return None;
        }
        let rules = sentences::translation(text)?;
        (self.parse)(&rules).ok()?;
        let start = text.len() - text.trim_start().len();
        let error = Error::at(
            text,
            start..text.trim_end().len(),
            SENTENCE,
            format!("write `{rules}`"),
        );
        Some(error.mended_by(vec![Mend {
            shown: rules.clone(),
            text: rules,
        }]))
    }

    /// For each rewrite that leads to a statement that parses: its mend, and its purpose.
    fn working_mends(&self, text: &str, rewrites: &[Rewrite]) -> Vec<(Mend, &'static str)> {
        let mut mends = Vec::new();
        for rewrite in rewrites {
            // A rewrite without a purpose is not a second reading, but only stands in for those before it.
            if (mends.is_empty() || !rewrite.purpose.is_empty())
                && let Some(mend) = self.try_out(text, rewrite)
            {
                mends.push((mend, rewrite.purpose));
            }
        }
        mends
    }

    /// The rewrites for an error, the best first: the translation from another notation, and then the error's own.
    fn candidates(&self, text: &str, error: &Error) -> Vec<Candidates> {
        let mut candidates = Vec::new();
        let Some(place) = Place::of(error) else {
            return candidates;
        };
        let span = statement_at(text, place.bytes.start);
        if self.is_rules
            && let Some((cause, text)) = foreign::notation(&text[span.clone()])
        {
            let rewrite = Rewrite {
                span,
                text,
                purpose: "",
            };
            candidates.push(Candidates {
                cause: Some(cause),
                rewrites: vec![rewrite],
            });
        }
        candidates.push(Candidates {
            cause: None,
            rewrites: error.rewrites().to_vec(),
        });
        candidates
    }

    /// The best rewrite for an error, unless there are two readings, between which the user has to choose.
    fn only_rewrite(&self, text: &str, error: &Error) -> Option<Rewrite> {
        let best = self
            .candidates(text, error)
            .into_iter()
            .find(|candidates| !candidates.rewrites.is_empty())?;
        let readings = best
            .rewrites
            .iter()
            .filter(|rewrite| !rewrite.purpose.is_empty());
        if readings.count() > 1 {
            return None;
        }
        best.rewrites.into_iter().next()
    }

    /// The statement after this rewrite and any that it calls for, if it then parses.
    fn try_out(&self, text: &str, rewrite: &Rewrite) -> Option<Mend> {
        let mut text = text.to_owned();
        let mut next = rewrite.clone();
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
                Err(error) if !elsewhere(&error) => next = self.only_rewrite(&text, &error)?,
                _ => {
                    let shown = text[statement.start..end].trim_end();
                    let shown = if shown.len() <= SHOWN {
                        shown
                    } else {
                        &rewrite.text
                    }
                    .to_owned();
                    return Some(Mend { shown, text });
                }
            }
        }
        None
    }
}
