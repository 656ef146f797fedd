//! Why something asked for was not done.
//!
//! A message is kept as pieces of text and [remedies](Remedy), so that each front end can word those in its own way. An
//! error about a place in a text quotes the line, and marks the place:
//!
//! ```text
//! 8 is not an octal digit
//!   0.78
//!      ^ digits run from 0 to 7
//! ```

use crate::remedy::{Remedy, Voice};
use lastmove_check::Rejection;
use std::fmt;
use std::ops::Range;

/// So many characters of a line are quoted on each side of a place's start, as an input may be one very long line.
const CONTEXT: usize = 50;

/// What kind of [`Error`] it is.
///
/// ```
/// # use lastmove::*;
/// let error = Game::parse("take 2, 3, 5")?.prove_claim("n % 2 == 0", &Budget::default()).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Refuted);
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules, a position, a claim or a certificate cannot be read, or make no sense.
    Input,
    /// A claim is false, or a certificate fails its check.
    Refuted,
    /// The [`Budget`](crate::Budget)'s time ran out.
    Time,
    /// The budget's memory is too small.
    Memory,
    /// The work was cancelled through the budget.
    Cancelled,
    /// No method gives a certain answer, or a fixed limit was met.
    Undecided,
}

/// A message for the user, which names the place, the cause and the mend where there are such.
///
/// ```
/// assert!(lastmove::Game::parse("take 1-4").unwrap_err().to_string().contains("a range or a difference"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: Vec<Fragment>,
    /// The rules have a fault at some position, which need not matter for another.
    local: Option<Local>,
    place: Option<Place>,
    rewrites: Vec<Rewrite>,
    mends: Vec<Mend>,
    source: Option<Source>,
    /// Of many positions that were asked about at once, the index of the one that it arose at.
    query: Option<usize>,
}

/// A piece of a message.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Fragment {
    Text(String),
    Remedy(Remedy),
}

/// A fault that the rules have at some positions only.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Local {
    /// An expression has no value. That matters only to a search that needs it.
    Fault,
    /// A loop, or endless moves. Then the game is not one of ours from any position that can get there.
    Endless,
}

/// Other text for some bytes of the input. It may mend the error, and is not shown until that has been tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    pub span: Range<usize>,
    pub text: String,
    /// Such as "for a range", if the input has several readings.
    pub purpose: &'static str,
}

/// A rewrite that has been seen to mend the error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mend {
    /// What the message shows of it, in backticks.
    pub shown: String,
    /// The whole input with it.
    pub text: String,
}

/// The text that an error is in, where several are given beside the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// The value of the parameter with this name.
    Parameter(String),
    // The others describe a contest.
    Layout,
    Position,
    Range,
    Largest,
    Limits,
    Line,
    LostLine,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Source::Parameter(name) => return write!(f, "the value of {name}"),
            Source::Layout => "the layout",
            Source::Position => "the position",
            Source::Range => "the range of the answers",
            Source::Largest => "the largest number",
            Source::Limits => "the limits",
            Source::Line => "the template",
            Source::LostLine => "the template for a loss",
        })
    }
}

/// The parts of a message that points into a text, for a front end that can mark the text itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Place {
    pub bytes: Range<usize>,
    pub cause: String,
    pub mend: String,
    pub remedy: Option<Remedy>,
    /// The text is the rules, which were read without an error.
    pub in_rules: bool,
}

impl Place {
    /// The cause and the mends in one line.
    pub fn said(&self, voice: Voice) -> String {
        let mut mends = vec![self.mend.clone()];
        mends.extend(self.remedy.iter().map(voice));
        mends.retain(|mend| !mend.is_empty());
        if mends.is_empty() {
            self.cause.clone()
        } else {
            format!("{}: {}", self.cause, mends.join("; "))
        }
    }

    /// `None` if the error is not about a place.
    pub fn of(error: &Error) -> Option<&Place> {
        error.0.place.as_ref()
    }
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// What kind of error it is.
    ///
    /// ```
    /// assert_eq!(lastmove::Game::parse("take 0").unwrap_err().kind(), lastmove::ErrorKind::Input);
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}

/// For the other crates of lastmove.
#[doc(hidden)]
impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error(Box::new(Details {
            kind,
            message: vec![Fragment::Text(message.into())],
            local: None,
            place: None,
            rewrites: Vec::new(),
            mends: Vec::new(),
            source: None,
            query: None,
        }))
    }

    pub fn input(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    /// For an expression of the rules that has no value at some position.
    pub fn fault_in_rules(message: String) -> Error {
        Error::input(message).only_from_some_positions(Local::Fault)
    }

    /// For a position from which play can loop, or that has endless moves.
    pub fn endless(message: String) -> Error {
        Error::input(message).only_from_some_positions(Local::Endless)
    }

    fn only_from_some_positions(mut self, local: Local) -> Error {
        self.0.local = Some(local);
        self
    }

    /// Whether it is a fault that the rules have at some position, and need not have at another.
    pub fn is_local(&self) -> bool {
        self.0.local.is_some()
    }

    pub fn is_endless(&self) -> bool {
        self.0.local == Some(Local::Endless)
    }

    pub fn undecided(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Undecided, message)
    }

    /// Bad input, shown with the line of `text` that holds the bytes `span`.
    pub fn at(
        text: &str,
        span: Range<usize>,
        cause: impl fmt::Display,
        mend: impl fmt::Display,
    ) -> Error {
        let line_number = if text.trim().contains('\n') {
            format!("line {}: ", 1 + text[..span.start].matches('\n').count())
        } else {
            String::new()
        };
        let quoted = quote(text, &span);
        let mut error = Error::input(format!("{line_number}{cause}\n{quoted} {mend}"));
        error.0.place = Some(Place {
            bytes: span,
            cause: cause.to_string(),
            mend: mend.to_string(),
            remedy: None,
            in_rules: false,
        });
        error
    }

    /// For what is wrong with a rule once it is played. The message quotes the rule itself.
    pub fn in_rule(mut self, bytes: Option<&Range<usize>>) -> Error {
        let place = |bytes: &Range<usize>| Place {
            bytes: bytes.clone(),
            cause: self.to_string(),
            mend: String::new(),
            remedy: None,
            in_rules: true,
        };
        self.0.place = bytes.map(place);
        self
    }

    /// Ends the message with a remedy.
    pub fn with(mut self, remedy: Remedy) -> Error {
        let mut separator = "; ";
        if let Some(place) = &mut self.0.place {
            place.remedy = Some(remedy.clone());
            if place.mend.is_empty() {
                separator = "";
            }
        }
        self.0.message.push(Fragment::Text(separator.into()));
        self.0.message.push(Fragment::Remedy(remedy));
        self
    }

    /// An error of the same kind, whose message has this one's in its middle.
    pub fn between(&self, before: impl fmt::Display, after: impl fmt::Display) -> Error {
        let mut error = Error::new(self.kind(), before.to_string());
        error.0.query = self.0.query;
        error.0.mends.clone_from(&self.0.mends);
        error.0.source.clone_from(&self.0.source);
        error.0.message.extend_from_slice(&self.0.message);
        error.0.message.push(Fragment::Text(after.to_string()));
        error
    }

    /// Notes which text it is in, for a front end that has a box for each.
    pub fn about(mut self, source: Source) -> Error {
        self.0.source = Some(source);
        self
    }

    /// As [`Error::about`], and the message starts by saying so.
    pub fn in_text(self, source: Source) -> Error {
        self.between(format!("in {source}: "), "").about(source)
    }

    pub fn source_text(&self) -> Option<&Source> {
        self.0.source.as_ref()
    }

    /// The first remedy that it names.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.0.message.iter().find_map(|fragment| match fragment {
            Fragment::Remedy(remedy) => Some(remedy),
            Fragment::Text(_) => None,
        })
    }

    /// Notes what the suggestions in its message stand for.
    pub fn mended_by(mut self, mends: Vec<Mend>) -> Error {
        self.0.mends = mends;
        self
    }

    pub fn mends(&self) -> &[Mend] {
        &self.0.mends
    }

    /// This error, with the other's message added to its own.
    pub fn followed_by(mut self, other: Error) -> Error {
        self.0.message.extend(other.0.message);
        self
    }

    /// The message, with its remedies in a front end's words.
    pub fn said(&self, voice: Voice) -> String {
        let words = |fragment: &Fragment| match fragment {
            Fragment::Text(text) => text.clone(),
            Fragment::Remedy(remedy) => voice(remedy),
        };
        self.0.message.iter().map(words).collect()
    }

    /// Adds a [`Rewrite`] of the input that may mend it.
    pub fn or_write(
        mut self,
        span: Range<usize>,
        text: impl Into<String>,
        purpose: &'static str,
    ) -> Error {
        self.0.rewrites.push(Rewrite {
            span,
            text: text.into(),
            purpose,
        });
        self
    }

    pub fn rewrites(&self) -> &[Rewrite] {
        &self.0.rewrites
    }

    /// Says how far the work had come. Bad input is the same however far that was.
    pub fn after(self, progress: impl fmt::Display) -> Error {
        if self.kind() == ErrorKind::Input {
            self
        } else {
            self.between(format!("{progress}: "), "")
        }
    }

    /// Says that more time is of little use, if the work ended by itself and not at a limit.
    pub fn noting_exhaustion(self) -> Error {
        match self.kind() {
            ErrorKind::Undecided => self.between("", "; more time is unlikely to help"),
            _ => self,
        }
    }

    /// For a case of a contest's input, counted from 1.
    pub fn in_case(self, case: usize) -> Error {
        let joint = if self.0.place.is_some() && self.to_string().starts_with("line ") {
            ", "
        } else {
            ": "
        };
        self.between(format!("case {case}{joint}"), "")
    }

    /// Notes which of many positions it arose at. Only the caller that knows them as cases can say its number.
    pub fn at_query(mut self, index: usize) -> Error {
        self.0.query = Some(index);
        self
    }

    /// The index that [`Error::at_query`] has noted.
    pub fn query(&self) -> Option<usize> {
        self.0.query
    }

    /// The same message, for a fault that need not matter to the question. Other methods may then be tried.
    pub fn set_aside(mut self) -> Error {
        if self.is_final() {
            self.0.kind = ErrorKind::Undecided;
        }
        self
    }

    /// Whether no other method should be tried.
    pub fn is_final(&self) -> bool {
        matches!(self.kind(), ErrorKind::Input | ErrorKind::Refuted)
    }
}

/// Two indented lines: the line of `text` in which `span` starts, and carets under that span.
fn quote(text: &str, span: &Range<usize>) -> String {
    let is_in_line = |character: &char| !matches!(character, '\n' | '\r');
    let before = context(text[..span.start].chars().rev().take_while(is_in_line));
    let after = context(text[span.start..].chars().take_while(is_in_line));
    let shown: String = before.iter().rev().chain(&after).collect();
    let indent = " ".repeat(before.len());
    let marked = text[span.clone()].chars().take(after.len()).count();
    let carets = "^".repeat(marked.max(1));
    format!("  {shown}\n  {indent}{carets}")
}

/// The first [`CONTEXT`] characters, with `…` if there are more. Those that do not print become spaces.
fn context(characters: impl Iterator<Item = char>) -> Vec<char> {
    let mut shown = Vec::new();
    for character in characters {
        if shown.len() == CONTEXT {
            shown.push('…');
            break;
        }
        let is_invisible = character.is_control() || character == '\u{feff}';
        shown.push(if is_invisible { ' ' } else { character });
    }
    shown
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.said(Remedy::to_string))
    }
}

impl std::error::Error for Error {}

/// The message, with its remedies in a front end's words.
pub fn say(error: &Error, voice: Voice) -> String {
    error.said(voice)
}

/// The error for something that the checker has rejected.
pub fn rejected(rejection: Rejection) -> Error {
    let kind = match rejection {
        Rejection::Malformed(_) => ErrorKind::Input,
        Rejection::Unproved(_)
        | Rejection::Induction(_)
        | Rejection::Measure
        | Rejection::Refuted(_) => ErrorKind::Refuted,
        Rejection::Limit(_) => ErrorKind::Undecided,
    };
    Error::new(kind, rejection.to_string())
}
