//! A cursor over tokens, with the names that are in scope.
//!
//! The parser works by recursive descent, and the other files each add the methods for one part of the grammar. In all of
//! them, `first` is the index of the token at which the phrase in hand began, so that an error can point at all of it. An
//! error has a cause and a mend, and `or_write` adds a rewrite of the text, which `mend.rs` tries before it is shown.

use crate::lexer::{self, Kind, Token};
use crate::sentences::NUMBERS;
use crate::{MAX_NESTING, Poll};
use lastmove_base::error::{Error, Result};
use lastmove_check::{KEYWORDS, MAX_NAME_LENGTH, is_keyword, list};
use std::collections::BTreeSet;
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
/// The most names in scope. Each look-up goes through all of them.
const MAX_NAMES: usize = 256;
/// Later warnings are dropped, so that one habit in a long text does not flood the output.
const MAX_WARNINGS: usize = 10;
/// A message quotes this many characters of the text at most, so that it stays about a line long.
const MAX_QUOTED: usize = 40;
/// So many characters of a word are compared with the known words, which are far shorter. It bounds the work.
const MAX_COMPARED: usize = 40;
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

/// A name that is in scope.
pub struct Name {
    pub spelling: String,
    /// Whether it is a parameter that stands for a set of several numbers.
    pub is_set: bool,
}

impl Name {
    /// The name of a number or of a list.
    pub fn plain(spelling: &str) -> Name {
        Name {
            spelling: spelling.to_owned(),
            is_set: false,
        }
    }
}

pub struct Parser<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    /// The index of the next token.
    pub at: usize,
    pub names: Vec<Name>,
    /// Those of the names that stand for lists or arrays.
    pub lists: Vec<String>,
    /// Those of the lists that are arrays of rows.
    pub with_rows: Vec<String>,
    /// Whether the game's position has a list.
    pub has_list: bool,
    pub list_nesting: usize,
    /// The bits of all the long constants worked out so far.
    pub long_bits: usize,
    /// How many of the names, from the first, are parameters.
    pub params: usize,
    /// Whether the text is a claim, which cannot bring in names.
    pub is_claim: bool,
    /// Whether its names are those of a contest's input.
    pub is_of_input: bool,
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

        Ok(Parser {
            text,
            tokens,
            at: 0,
            names: Vec::new(),
            lists: Vec::new(),
            with_rows: Vec::new(),
            has_list: false,
            list_nesting: 0,
            long_bits: 0,
            params: 0,
            is_claim: false,
            is_of_input: false,
            exact: false,
            mod_ends: false,
            warnings: Vec::new(),
            poll,
            nesting: 0,
        })
    }

    /// For text that is one phrase, so that a line break is no more than a space.
    pub fn of_phrase(text: &'a str, part: Range<usize>, poll: Poll<'a>) -> Result<Parser<'a>> {
        let mut parser = Parser::new(text, part, poll)?;
        let end = parser.tokens.pop();
        let is_semicolon =
            |token: &&Token| token.kind == Kind::End && !text[token.span.clone()].trim().is_empty();
        if let Some(token) = parser.tokens.iter().find(is_semicolon) {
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

    /// The token that comes `count` after the next one.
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

    pub fn sees_any(&self, choices: &[&str]) -> bool {
        spells_any(self.peek(), choices)
    }

    /// Whether the token before token `at` is one of these signs or words.
    pub fn follows(&self, at: usize, choices: &[&str]) -> bool {
        at > 0 && spells_any(&self.tokens[at - 1].kind, choices)
    }

    /// Moves over the next token if it is this sign or word, and says whether it was.
    pub fn accept(&mut self, wanted: &str) -> bool {
        let found = self.sees(wanted);
        self.at += usize::from(found);
        found
    }

    /// Moves over these signs or words if they all come next, and says whether they did.
    pub fn accept_all(&mut self, wanted: &[&str]) -> bool {
        let found = wanted
            .iter()
            .enumerate()
            .all(|(count, word)| spells(self.ahead(count), word));
        if found {
            self.at += wanted.len();
        }
        found
    }

    /// Moves over the first of these signs or words that comes next, and says whether one did.
    pub fn accept_any(&mut self, choices: &[&str]) -> bool {
        choices.iter().any(|choice| self.accept(choice))
    }

    /// If this sign or word comes next, moves over it and parses what follows.
    pub fn optional<T>(
        &mut self,
        opening: &str,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.accept(opening) {
            parse(self).map(Some)
        } else {
            Ok(None)
        }
    }

    /// As [`Parser::accept_all`], unless the user has made the first word a name.
    pub fn accept_unless_name(&mut self, wanted: &[&str]) -> bool {
        self.sees(wanted[0]) && self.resolve(wanted[0]).is_none() && self.accept_all(wanted)
    }

    /// Moves over this sign or word, and fails if something else comes next.
    pub fn expect(&mut self, wanted: &str, mend: &str) -> Result<()> {
        if self.accept(wanted) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{wanted}`"), mend))
        }
    }

    /// Fails unless the statement ends here.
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

    /// The text from token `first` to the last one read, cut short for a message.
    pub fn text_from(&self, first: usize) -> String {
        let text = &self.text[self.span_from(first)];
        match text.char_indices().nth(MAX_QUOTED) {
            Some((cut, _)) => format!("{}…", &text[..cut]),
            None => text.to_owned(),
        }
    }

    /// A name that the text does not use.
    pub fn free_name(&self) -> String {
        for name in ["k", "j", "i", "t"] {
            let is_used = self.resolve(name).is_some()
                || self.tokens.iter().any(|token| spells(&token.kind, name));
            if !is_used {
                return name.into();
            }
        }
        "each".into()
    }

    /// Records a warning about the tokens read since token `first`.
    pub fn warn(&mut self, first: usize, cause: impl Display, mend: impl Display) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings
                .push(self.error_from(first, cause, mend).to_string());
        }
    }

    /// An error about the tokens read since token `first`.
    pub fn error_from(&self, first: usize, cause: impl Display, mend: impl Display) -> Error {
        Error::at(self.text, self.span_from(first), cause, mend)
    }

    /// An error about the next token.
    pub fn error(&self, cause: impl Display, mend: impl Display) -> Error {
        self.error_from(self.at, cause, mend)
    }

    /// The error for a next token that is not what was `wanted`. The common slips get advice of their own in place of `mend`.
    pub fn unexpected(&self, wanted: &str, mend: &str) -> Error {
        let found = self.text_from(self.at);
        let touches_number = self.at > 0
            && matches!(self.tokens[self.at - 1].kind, Kind::Number(_))
            && self.tokens[self.at - 1].span.end == self.tokens[self.at].span.start;
        let span = self.tokens[self.at].span.clone();
        match self.peek() {
            Kind::End => self.error(format!("expected {wanted}, but the text ends"), mend),
            Kind::Sign("->") if !self.has_list => {
                self.error("`->` follows a pattern, which needs a list", "declare `position row a` or `position bag a`")
            }
            Kind::Sign("...") if !self.has_list => self.error(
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

    /// Runs `parse` one level deeper, and fails if that is too deep.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return Err(self.too_deep());
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    /// Parses one or more items with commas between them.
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

    /// Refuses `1..1,500` and `2, 5, 1,500`, where a comma may be part of a number. `ends` has the token after each item.
    pub fn refuse_grouped_digits(&self, ends: &[usize]) -> Result<()> {
        let tokens = &self.tokens;
        let commas = ends
            .iter()
            .copied()
            .filter(|&at| tokens[at].kind == Kind::Sign(","));
        let some_are_spaced = commas
            .clone()
            .any(|at| self.text[tokens[at].span.end..].starts_with([' ', '\t', '\u{a0}']));
        for at in commas {
            let ends_range = self.follows(at - 1, &["..", "to"]);
            if (some_are_spaced || ends_range) && self.may_group_thousands(at) {
                let span = tokens[at - 1].span.start..tokens[at + 1].span.end;
                let one = self.text[span.clone()].replace(',', "");
                let two = self.text[span.clone()].replace(',', ", ");
                let mend = format!("write `{one}` or `{two}`");
                return Err(Error::at(
                    self.text,
                    span,
                    "this may be one number or two",
                    mend,
                ));
            }
        }
        Ok(())
    }

    /// Whether the comma at this token stands, without spaces, between up to three digits and exactly three.
    fn may_group_thousands(&self, comma: usize) -> bool {
        let before = &self.tokens[comma - 1].span;
        let after = &self.tokens[comma + 1].span;
        let all_digits = |span: &Range<usize>| {
            self.text[span.clone()]
                .bytes()
                .all(|byte| byte.is_ascii_digit())
        };
        before.end + 1 == after.start
            && (1..=3).contains(&before.len())
            && after.len() == 3
            && all_digits(before)
            && all_digits(after)
    }

    /// Whether the cursor is at a `(` whose brackets hold a token that passes the test, given with its depth from 1.
    pub fn brackets_hold(&self, test: impl Fn(&Kind, usize) -> bool) -> bool {
        let mut depth = 0;
        for Token { kind, .. } in &self.tokens[self.at..] {
            depth += usize::from(*kind == Kind::Sign("("));
            depth -= usize::from(depth > 0 && *kind == Kind::Sign(")"));
            if depth == 0 || depth > MAX_NESTING || *kind == Kind::End {
                return false;
            }
            if test(kind, depth) {
                return true;
            }
        }
        false
    }

    /// Whether round brackets come next that have a comma directly inside.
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
        if self.names.iter().any(|known| known.spelling == name) {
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
    pub fn resolve(&self, word: &str) -> Option<&Name> {
        if let Some(exact) = self.names.iter().find(|name| name.spelling == word) {
            return Some(exact);
        }
        let mut alike = self
            .names
            .iter()
            .filter(|name| name.spelling.eq_ignore_ascii_case(word));
        match (alike.next(), alike.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    }

    pub fn is_parameter(&self, name: &str) -> bool {
        self.names[..self.params]
            .iter()
            .any(|known| known.spelling == name)
    }

    /// The error for the next token, which is `word` and is not in scope.
    pub fn unknown_name(&self, word: &str) -> Error {
        let names: BTreeSet<&str> = self
            .names
            .iter()
            .map(|name| name.spelling.as_str())
            .collect();
        let known = list(names.iter().copied(), "and");
        let lower = word.to_lowercase();
        let mend = match lower.as_str() {
            _ if self.names.is_empty() => "only numbers can stand here".into(),
            "phi" | "φ" => "x times the golden ratio, rounded down, is golden(x)".into(),
            _ if self.is_of_input => format!("the layout has read {known}"),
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
        let error = self.error(format!("unknown name `{word}`"), mend);
        match self.replacement_for(word, &names) {
            Some(meant) => error.or_write(self.span_from(self.at), meant, ""),
            None => error,
        }
    }

    /// What the next token, which is the unknown `word`, was most likely meant to say.
    fn replacement_for(&self, word: &str, names: &BTreeSet<&str>) -> Option<String> {
        let lower = word.to_lowercase();
        if ["odd", "even"].contains(&lower.as_str()) && self.follows(self.at, &["take"]) {
            let name = self.free_name();
            return Some(format!("{name} for {name} in 1.. if {name} is {lower}"));
        }
        if let Some(number) = NUMBERS
            .iter()
            .position(|name| name.eq_ignore_ascii_case(word))
        {
            return Some(number.to_string());
        }
        if word.eq_ignore_ascii_case("half")
            && let Some(heap) = self.names.get(self.params)
        {
            return Some(format!("{}/2", heap.spelling));
        }
        nearest(word, names.iter().copied().chain(KEYWORDS.split(' '))).map(String::from)
    }
}

/// Whether a token is this sign, or this word in any letter case.
pub fn spells(kind: &Kind, wanted: &str) -> bool {
    match kind {
        Kind::Sign(sign) => *sign == wanted,
        Kind::Word(word) => word.eq_ignore_ascii_case(wanted),
        _ => false,
    }
}

/// Whether a token is one of these signs or words.
pub fn spells_any(kind: &Kind, choices: &[&str]) -> bool {
    choices.iter().any(|choice| spells(kind, choice))
}

/// The known word that a misspelt one most likely stands for.
pub fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(MAX_COMPARED).collect();
    let distances = known.map(|known| (strsim::damerau_levenshtein(&word, known), known));
    let (distance, nearest) = distances.min()?;
    // About one slip in three letters is allowed. A word of two letters is near to too many others.
    if word.len() > 2 && 3 * distance <= word.len() + 1 {
        Some(nearest)
    } else {
        None
    }
}
