//! Translates the rules of a game from plain English, for the error that says how to write them.
//!
//! The text is cut into known phrases: one that gives the amounts, perhaps one that says how play ends, and any number that
//! say nothing of the rules. If a single word is left over, such as "cannot" or "previous", there is no translation.

use crate::lexer::is_blank;
use lastmove_check::is_keyword;

/// What people call the things in a heap.
pub const STONES: [&str; 32] = [
    "stone",
    "stones",
    "coin",
    "coins",
    "token",
    "tokens",
    "chip",
    "chips",
    "counter",
    "counters",
    "match",
    "matches",
    "stick",
    "sticks",
    "bean",
    "beans",
    "pebble",
    "pebbles",
    "object",
    "objects",
    "item",
    "items",
    "matchstick",
    "matchsticks",
    "candy",
    "candies",
    "marble",
    "marbles",
    "card",
    "cards",
    "ball",
    "balls",
];

/// The numbers that may be spelt out, each at its own index.
pub const NUMBERS: [&str; 11] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
];

// In a phrase, `|` parts the words that may stand in one place, and a `?` after them makes that place optional. `#` is a
// number, and `$` one of the `STONES`.

/// A verb for taking, with the small words that may follow it.
const VERB_AND_PARTICLES: &str = "take|takes|taking|remove|removes|removing|pick|picks|picking|draw|draws|subtract|subtracts|subtracting \
    away|up|out|off? either|exactly?";
const BARE_VERB: &str = "take|takes|taking|remove|removes|removing|pick|picks|picking|draw|draws|subtract|subtracts|subtracting";

/// Each with its range, in which `{0}` and `{1}` are the phrase's numbers.
const RANGES: [(&str, &str); 9] = [
    ("at least # $? ,? and|but? at most #", "{0}..{1}"),
    ("at least # $? ,? and|but? no|not more than #", "{0}..{1}"),
    ("between # and #", "{0}..{1}"),
    ("anywhere? from? # $? to|through #", "{0}..{1}"),
    ("any number of $ from # to #", "{0}..{1}"),
    ("at most #", "1..{0}"),
    ("up to #", "1..{0}"),
    ("no|not more than #", "1..{0}"),
    ("# or more", "{0}.."),
];
/// These are tried after [`RANGES`], some of which start with the same words.
const OPEN_RANGES: [(&str, &str); 2] = [
    ("at least #", "{0}.."),
    ("any positive? number|amount of", "1.."),
];

/// The subject of a sentence on how play ends. The next three say what that player does.
const WHO: [&str; 3] = [
    "whoever",
    "the|a? first? player|person|one who|that|to?",
    "who",
];
const TAKES_LAST: &str =
    "takes|take|removes|remove|picks|pick|draws|taking|removing up? the last|final $|one";
const MOVES_LAST: [&str; 2] = ["makes|make the last|final move", "moves|move last"];
const IS_STUCK: [&str; 3] = [
    "cannot|cant make? a? move",
    "is? unable to make? a? move",
    "has no legal? move|moves left?",
];

/// These say who plays, that they alternate, and where the stones lie.
const FILLERS: [&str; 17] = [
    "alice and bob",
    "two|both|the? players|people",
    "each|a|the|either|every player",
    "take turns|turn",
    "in turn|turns",
    "on|in|at|during|per? each|every|a|one|their|your|his|her? single? turn|move",
    "at a time",
    "from a|the|one|it single? pile|heap|table?",
    "there is a pile|heap",
    "there are #|n $",
    "a pile|heap",
    "of #|n? $",
    "play|plays a|the game",
    "alternately|alternate|alternating|may|can|must|you|they|and|then|by|each|inclusive",
    "alice|who goes|moves|starts|plays first",
    "on the table",
    ",|.",
];

/// With fewer pairs of plain words side by side, the text may well be rules with a slip in them.
const PAIRS_IN_PROSE: usize = 3;

/// Cuts text into lower-case words, numbers, and each other sign alone.
fn words_of(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in text.to_lowercase().chars() {
        match c {
            '\'' | '’' => {}
            ';' | ':' | '!' | '\n' => spaced.push_str(" . "),
            c if c.is_alphanumeric() || is_blank(c) => spaced.push(c),
            sign => spaced.extend([' ', sign, ' ']),
        }
    }
    spaced
        .split(is_blank)
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// The positive number that a word gives, in digits or in letters.
fn number(word: &str) -> Option<u64> {
    // Digits that start with 0 are the end of a longer number, as in `1,000`.
    if word.starts_with('0') {
        return None;
    }
    let number = match NUMBERS.iter().position(|name| *name == word) {
        Some(spelt) => spelt as u64,
        None => word.parse().ok()?,
    };
    if number > 0 { Some(number) } else { None }
}

/// Whether a word is one of the choices, such as `last|final|#`, for a place in a phrase.
fn fits(word: &str, choices: &str) -> bool {
    choices.split('|').any(|choice| match choice {
        "#" => number(word).is_some(),
        "$" => STONES.contains(&word),
        _ => choice == word,
    })
}

/// The words that are still to be read.
#[derive(Clone, Copy)]
struct Reader<'a> {
    rest: &'a [String],
}

/// How a sentence says that play ends.
struct Ending {
    is_misere: bool,
    /// It speaks of the last stone, which is that of the last move only if one stone can always be taken.
    by_last_stone: bool,
}

impl Reader<'_> {
    /// Moves over the phrase if it comes next, and gives its numbers.
    fn phrase(&mut self, phrase: &str) -> Option<Vec<u64>> {
        let mut rest = self.rest;
        let mut numbers = Vec::new();
        for place in phrase.split_whitespace() {
            let choices = place.trim_end_matches('?');
            if let Some(word) = rest.first()
                && fits(word, choices)
            {
                if choices.contains('#')
                    && let Some(number) = number(word)
                {
                    numbers.push(number);
                }
                rest = &rest[1..];
            } else if !place.ends_with('?') {
                return None;
            }
        }
        self.rest = rest;
        Some(numbers)
    }

    /// Moves over the first of the phrases that comes next, and says whether one did.
    fn any_of(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.phrase(phrase).is_some())
    }

    /// Does not move unless all that `read` wants is there.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = read(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    /// Reads a phrase such as "removes 2 or 3 coins", and gives its set in the rule language.
    fn amounts(&mut self) -> Option<String> {
        // In "pick up to 3", `up` does not belong to the verb.
        for verb in [BARE_VERB, VERB_AND_PARTICLES] {
            let set = self.attempt(|reader| {
                reader.phrase(verb)?;
                reader.set()
            });
            if set.is_some() {
                self.phrase("$?");
                return set;
            }
        }
        None
    }

    /// Reads a range or a list of numbers, and gives it in the rule language.
    fn set(&mut self) -> Option<String> {
        for (phrase, range) in RANGES.into_iter().chain(OPEN_RANGES) {
            if let Some(ends) = self.phrase(phrase) {
                if !ends.is_sorted() {
                    return None;
                }
                let mut range = range.to_owned();
                for (place, end) in ends.iter().enumerate() {
                    range = range.replace(&format!("{{{place}}}"), &end.to_string());
                }
                return Some(range);
            }
        }
        let mut amounts = self.phrase("#")?;
        while let Some(more) = self.phrase("$? ,? or #").or_else(|| self.phrase("$? , #")) {
            amounts.extend(more);
        }
        Some(Vec::from_iter(amounts.iter().map(u64::to_string)).join(", "))
    }

    /// Reads a sentence such as "whoever takes the last stone wins". It may move even if it fails.
    fn ending(&mut self) -> Option<Ending> {
        let is_last_mover = self
            .phrase("the? last player|person|one to|who move|moves|play")
            .is_some();
        if !is_last_mover && !self.any_of(&WHO) {
            return None;
        }
        let by_last_stone = !is_last_mover && self.phrase(TAKES_LAST).is_some();
        let moved_last = is_last_mover || by_last_stone || self.any_of(&MOVES_LAST);
        if !moved_last && !self.any_of(&IS_STUCK) {
            return None;
        }
        let loses = self.any_of(&["loses the? game?", "is the loser"]);
        if !loses && !self.any_of(&["wins the? game?", "is the winner"]) {
            return None;
        }
        Some(Ending {
            is_misere: loses == moved_last,
            by_last_stone,
        })
    }
}

/// Whether it has something like `1,500`, which may be one number or two.
fn has_grouped_digits(text: &str) -> bool {
    let is_group = |bytes: &[u8]| {
        bytes[1] == b',' && [0, 2, 3, 4].iter().all(|&at| bytes[at].is_ascii_digit())
    };
    text.as_bytes().windows(5).any(is_group)
}

/// The rules that the text states, if it states nothing else.
pub fn translation(text: &str) -> Option<String> {
    if has_grouped_digits(text) {
        return None;
    }
    let words = words_of(text);
    let mut reader = Reader { rest: &words };
    let mut sets = Vec::new();
    let mut endings = Vec::new();
    while !reader.rest.is_empty() {
        if let Some(ending) = reader.attempt(Reader::ending) {
            endings.push(ending);
        } else if let Some(set) = reader.amounts() {
            sets.push(set);
        } else if !reader.any_of(&FILLERS) {
            return None;
        }
    }
    let [set] = &sets[..] else { return None };
    let takes_one = set.split([',', '.']).any(|amount| amount.trim() == "1");
    if endings.iter().any(|ending| {
        ending.is_misere != endings[0].is_misere || (ending.by_last_stone && !takes_one)
    }) {
        return None;
    }
    let is_misere = endings.first().is_some_and(|ending| ending.is_misere);
    Some(format!(
        "take {set}{}",
        if is_misere { "; misere" } else { "" }
    ))
}

/// Whether all that the text says is that the player who moves last loses.
pub fn says_misere(text: &str) -> bool {
    let words = words_of(text);
    let mut reader = Reader { rest: &words };
    let is_misere = reader.any_of(&["misere|misère play|game|version|convention"])
        || reader.ending().is_some_and(|ending| ending.is_misere);
    is_misere && reader.rest.iter().all(|word| word == ".")
}

/// Whether the text is prose. In rules, no two names stand side by side.
pub fn is_prose(text: &str) -> bool {
    let words = Vec::from_iter(
        text.split_whitespace()
            .map(|word| word.trim_end_matches([',', '.', ':'])),
    );
    let is_plain = |word: &&str| {
        word.chars().all(char::is_alphabetic) && !is_keyword(word) && !["is", "mod"].contains(word)
    };
    words
        .windows(2)
        .filter(|pair| pair.iter().all(is_plain))
        .count()
        >= PAIRS_IN_PROSE
}
