//! A cursor over tokens, with the names that are in scope.

use crate::lexer::{self, Kind, Token};
use crate::sentences::NUMBERS;
use crate::{MAX_NESTING, Poll};
use lastmove_base::error::{Error, Result};
use lastmove_check::{KEYWORDS, MAX_NAME_LENGTH, is_keyword, list};
use std::fmt::Display;
use std::ops::Range;

/// The words that start a statement.
pub const OPENINGS: [&str; 10] = [
    "take",
    "move",
    "left",
    "right",
    "octal",
    "hex",
    "param",
    "position",
    "symmetric",
    "misere",
];
const MAX_NAMES: usize = 256;
const MAX_WARNINGS: usize = 10;
/// Words that describe amounts. Someone who types one does not mean a parameter.
const DESCRIBING: [&str; 22] = [
    "an",
    "any",
    "some",
    "many",
    "odd",
    "even",
    "prime",
    "composite",
    "square",
    "cube",
    "cubes",
    "multiple",
    "multiples",
    "factor",
    "factors",
    "half",
    "third",
    "quarter",
    "double",
    "twice",
    "the",
    "number",
];

pub struct Parser<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub at: usize,
    /// Each name, and whether it stands for a set of several numbers.
    pub names: Vec<(String, bool)>,
    /// Those of the names that stand for lists. There are none in a game on heaps.
    pub lists: Vec<String>,
    pub list_nesting: usize,
    /// The bits of all the long constants worked out so far.
    pub long_bits: usize,
    /// How many of the names, from the first, are parameters.
    pub params: usize,
    /// Whether the text is a claim, which cannot bring in names.
    pub is_claim: bool,
    /// Whether `/` makes a fraction, as it does inside `floor` and `ceil`.
    pub exact: bool,
    /// Whether `mod` ends an expression, as it does after `≡`.
    pub mod_ends: bool,
    /// About spellings that were read, but may have been meant otherwise.
    pub warnings: Vec<String>,
    poll: Poll<'a>,
    nesting: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, part: Range<usize>, poll: Poll<'a>) -> Result<Parser<'a>> {
        let tokens = lexer::tokens(text, part, poll)?;
        let (names, warnings) = (Vec::new(), Vec::new());
        Ok(Parser {
            text,
            tokens,
            at: 0,
            names,
            lists: Vec::new(),
            list_nesting: 0,
            long_bits: 0,
            params: 0,
            is_claim: false,
            exact: false,
            mod_ends: false,
            warnings,
            poll,
            nesting: 0,
        })
    }

    /// For text that is one phrase, so that a line break is no more than a space.
    pub fn of_phrase(text: &'a str, part: Range<usize>, poll: Poll<'a>) -> Result<Parser<'a>> {
        let mut parser = Parser::new(text, part, poll)?;
        let end = parser.tokens.pop();
        if let Some(token) = parser
            .tokens
            .iter()
            .find(|t| t.kind == Kind::End && !text[t.span.clone()].trim().is_empty())
        {
            return Err(Error::at(
                text,
                token.span.clone(),
                "a semicolon has no meaning here",
                "remove it",
            ));
        }
        parser.tokens.retain(|token| token.kind != Kind::End);
        parser.tokens.extend(end);
        Ok(parser)
    }

    pub fn ahead(&self, count: usize) -> &Kind<'a> {
        self.tokens
            .get(self.at + count)
            .map_or(&Kind::End, |token| &token.kind)
    }

    pub fn peek(&self) -> &Kind<'a> {
        self.ahead(0)
    }

    /// Whether the next token is this sign, or this word in any letter case.
    pub fn sees(&self, wanted: &str) -> bool {
        spells(self.peek(), wanted)
    }

    pub fn accept(&mut self, wanted: &str) -> bool {
        let found = self.sees(wanted);
        self.at += usize::from(found);
        found
    }

    pub fn accept_all(&mut self, wanted: &[&str]) -> bool {
        let found = wanted
            .iter()
            .enumerate()
            .all(|(count, word)| spells(self.ahead(count), word));
        self.at += if found { wanted.len() } else { 0 };
        found
    }

    /// As [`Parser::accept_all`], unless the user has made the first word a name.
    pub fn accept_idle(&mut self, wanted: &[&str]) -> bool {
        self.sees(wanted[0]) && self.resolve(wanted[0]).is_none() && self.accept_all(wanted)
    }

    pub fn expect(&mut self, wanted: &str, mend: &str) -> Result<()> {
        if self.accept(wanted) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{wanted}`"), mend))
        }
    }

    pub fn expect_end(&self, mend: &str) -> Result<()> {
        if *self.peek() == Kind::End {
            Ok(())
        } else {
            Err(self.unexpected("nothing more", mend))
        }
    }

    /// The bytes from token `first` to the last one read.
    pub fn span_from(&self, first: usize) -> Range<usize> {
        self.tokens[first].span.start..self.tokens[self.at.max(first + 1) - 1].span.end
    }

    pub fn text_from(&self, first: usize) -> String {
        let text = &self.text[self.span_from(first)];
        text.chars()
            .take(40)
            .chain(text.chars().nth(40).map(|_| '…'))
            .collect()
    }

    /// A name that the text does not use.
    pub fn free_name(&self) -> String {
        let used = |name: &String| {
            self.resolve(name).is_some()
                || self.tokens.iter().any(|token| spells(&token.kind, name))
        };
        ["k", "j", "i", "t"]
            .map(String::from)
            .into_iter()
            .find(|name| !used(name))
            .unwrap_or("each".into())
    }

    pub fn warn(&mut self, first: usize, cause: impl Display, mend: impl Display) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings
                .push(self.error_from(first, cause, mend).to_string());
        }
    }

    pub fn error_from(&self, first: usize, cause: impl Display, mend: impl Display) -> Error {
        Error::at(self.text, self.span_from(first), cause, mend)
    }

    pub fn error(&self, cause: impl Display, mend: impl Display) -> Error {
        self.error_from(self.at, cause, mend)
    }

    pub fn unexpected(&self, wanted: &str, mend: &str) -> Error {
        let found = self.text_from(self.at);
        let touches_number = self.at > 0
            && matches!(self.tokens[self.at - 1].kind, Kind::Number(_))
            && self.tokens[self.at - 1].span.end == self.tokens[self.at].span.start;
        let span = self.tokens[self.at].span.clone();
        match self.peek() {
            Kind::End => self.error(format!("expected {wanted}, but the text ends"), mend),
            Kind::Sign("->") if self.lists.is_empty() => {
                self.error("`->` follows a pattern, which needs a list", "declare `position row a` or `position bag a`")
            }
            Kind::Sign("...") if self.lists.is_empty() => self.error(
                "`...` does not say how the list goes on",
                "write a range such as `1..9` or `1..`, a set such as `powers(2)`, or `2*k+1 for k in 0..`",
            ),
            Kind::Sign("//") => self
                .error("`//` may be a division or a comment", "`/` rounds down; a comment starts with #")
                .or_write(span.clone(), "/", "")
                .or_write(span, "#", ""),
            Kind::Sign("∞") => self.error("∞ is not a number", "it can end a range, as in `2..∞`"),
            Kind::Pointed(text) => self
                .error(format!("{found} is not a whole number"), "there are only whole numbers")
                .or_write(span.clone(), text.replace('.', ".."), "for a range")
                .or_write(span, text.replace('.', ", "), "for a list"),
            _ if self.sees("xor") => self.error("`xor` is a function", lexer::XOR),
            Kind::Word(_) | Kind::Sign("(") if touches_number => {
                self.error("a product needs its sign", "as in 2*k").or_write(span.start..span.start, "*", "")
            }
            _ => self.error(format!("expected {wanted}, but found `{found}`"), mend),
        }
    }

    pub fn too_deep(&self) -> Error {
        self.error(
            "this is nested too deeply",
            format!("the limit is {MAX_NESTING} levels of brackets and operations"),
        )
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.too_deep());
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    pub fn separated<T>(
        &mut self,
        mut parse: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![parse(self)?];
        while self.accept(",") {
            (self.poll)()?;
            items.push(parse(self)?);
        }
        Ok(items)
    }

    /// Refuses `1..1,500` and `2, 5, 1,500`, where a comma may be part of a number. These tokens end a list's items.
    pub fn refuse_grouped_digits(&self, ends: &[usize]) -> Result<()> {
        let tokens = &self.tokens;
        let commas = || {
            ends.iter()
                .copied()
                .filter(|&at| tokens[at].kind == Kind::Sign(","))
        };
        let spaced =
            |at: usize| self.text[tokens[at].span.end..].starts_with([' ', '\t', '\u{a0}']);
        let digits = |at: usize| {
            let text = &self.text[tokens[at].span.clone()];
            if text.bytes().all(|byte| byte.is_ascii_digit()) {
                text.len()
            } else {
                0
            }
        };
        let mixed = commas().any(spaced);
        let doubtful = commas().find(|&at| {
            let ends_range = at >= 2
                && ["..", "to"]
                    .iter()
                    .any(|sign| spells(&tokens[at - 2].kind, sign));
            let touches = tokens[at - 1].span.end + 1 == tokens[at + 1].span.start;
            (mixed || ends_range)
                && touches
                && (1..=3).contains(&digits(at - 1))
                && digits(at + 1) == 3
        });
        let Some(at) = doubtful else { return Ok(()) };
        let span = tokens[at - 1].span.start..tokens[at + 1].span.end;
        let [one, two] = ["", ", "].map(|comma| self.text[span.clone()].replace(',', comma));
        Err(Error::at(
            self.text,
            span,
            "this may be one number or two",
            format!("write `{one}` or `{two}`"),
        ))
    }

    /// Whether the cursor is at a `(` whose brackets hold a token that passes the test, given with its depth from 1.
    pub fn brackets_hold(&self, test: impl Fn(&Kind, usize) -> bool) -> bool {
        let mut depth = 0;
        for Token { kind, .. } in &self.tokens[self.at..] {
            depth += usize::from(*kind == Kind::Sign("("));
            depth -= usize::from(depth > 0 && *kind == Kind::Sign(")"));
            if depth == 0 || depth > MAX_NESTING || *kind == Kind::End || test(kind, depth) {
                return (1..=MAX_NESTING).contains(&depth) && *kind != Kind::End;
            }
        }
        false
    }

    pub fn sees_tuple(&self) -> bool {
        self.brackets_hold(|kind, depth| depth == 1 && *kind == Kind::Sign(","))
    }

    /// Reads a name that is new. The caller brings it into scope.
    pub fn new_name(&mut self) -> Result<String> {
        let &Kind::Word(name) = self.peek() else {
            return Err(self.unexpected("a name", "such as `k`"));
        };
        if !name.is_ascii() || is_keyword(name) {
            return Err(self.error(
                format!("`{name}` cannot be a name"),
                "use letters from a to z that are no keyword",
            ));
        }
        if name.len() > MAX_NAME_LENGTH {
            return Err(self.error(
                "this name is too long",
                format!("the limit is {MAX_NAME_LENGTH} characters"),
            ));
        }
        if self.names.iter().any(|(known, _)| known == name) {
            return Err(self.error(
                format!("`{name}` already has a meaning"),
                "choose another name",
            ));
        }
        if self.names.len() >= MAX_NAMES {
            return Err(self.error(
                "there are too many names",
                format!("the limit is {MAX_NAMES}"),
            ));
        }
        self.at += 1;
        Ok(name.to_owned())
    }

    /// The name in scope that a word stands for: itself, or the only one that differs in letter case alone.
    pub fn resolve(&self, word: &str) -> Option<&(String, bool)> {
        let mut alike = self
            .names
            .iter()
            .filter(|(name, _)| name.eq_ignore_ascii_case(word));
        let only = alike.clone().next().filter(|_| alike.clone().count() == 1);
        alike.find(|(name, _)| name == word).or(only)
    }

    pub fn unknown_name(&self, word: &str) -> Error {
        let names: std::collections::BTreeSet<&str> =
            self.names.iter().map(|(name, _)| name.as_str()).collect();
        let names = names.iter().copied();
        let known = list(names.clone(), "and");
        let lower = word.to_lowercase();
        let mend = match lower.as_str() {
            _ if self.names.is_empty() => "only numbers can stand here".into(),
            "phi" | "φ" => "x times the golden ratio, rounded down, is golden(x)".into(),
            _ if self.is_claim => format!(
                "a claim has only {known}, and no \"for some {word}\"; for example, n = 2^k - 1 for some k is \
                 `n+1 in powers(2)`, and n = 3*k + 1 is `n % 3 == 1`"
            ),
            _ if DESCRIBING.contains(&lower.as_str()) => {
                format!(
                    "known here: {known}; say it with `for` and `if`, as in this example: `take k for k in 1.. if k is odd`"
                )
            }
            _ => format!(
                "known here: {known}; if {word} is fixed before the game, put `param {word};` before the rules, \
                 and if a player chooses it, add `for {word} in` and its values"
            ),
        };
        if ["odd", "even"].contains(&lower.as_str())
            && self.at > 0
            && spells(&self.tokens[self.at - 1].kind, "take")
        {
            let name = self.free_name();
            let rule = format!("{name} for {name} in 1.. if {name} is {lower}");
            return self.error(format!("unknown name `{word}`"), mend).or_write(
                self.span_from(self.at),
                rule,
                "",
            );
        }
        let number = NUMBERS
            .iter()
            .position(|name| name.eq_ignore_ascii_case(word))
            .map(|number| number.to_string());
        let half = self
            .names
            .get(self.params)
            .filter(|_| word.eq_ignore_ascii_case("half"))
            .map(|(heap, _)| format!("{heap}/2"));
        let meant = number
            .or(half)
            .or_else(|| nearest(word, names.chain(KEYWORDS.split(' '))).map(String::from));
        let error = self.error(format!("unknown name `{word}`"), mend);
        meant.map_or(error.clone(), |meant| {
            error.or_write(self.span_from(self.at), meant, "")
        })
    }
}

pub fn spells(kind: &Kind, wanted: &str) -> bool {
    match kind {
        Kind::Sign(sign) => *sign == wanted,
        Kind::Word(word) => word.eq_ignore_ascii_case(wanted),
        _ => false,
    }
}

/// The known word that a misspelt one most likely stands for.
pub fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(40).collect();
    let distances = known.map(|known| (strsim::damerau_levenshtein(&word, known), known));
    distances
        .min()
        .filter(|(distance, _)| 3 * distance <= word.len() + 1 && word.len() > 2)
        .map(|(_, known)| known)
}
