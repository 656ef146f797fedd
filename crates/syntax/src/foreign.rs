//! Recognises a statement that is in another notation. It is not read, only answered.
//!
//! Each function knows one notation, and translates a statement in it: `Subtraction([2, 3])` becomes `take 2, 3`. A
//! translation is a guess, which is shown only if it parses. `lower` is always the statement in ASCII lower case.

use crate::classics;
use crate::sentences::says_misere;
use lastmove_check::is_keyword;

/// The search for a block that repeats takes cubic time, so it is made only in codes of so many digits.
const MAX_CODE_DIGITS: usize = 100;

/// Why the statement is not read, and what it would be in the rule language.
pub fn notation(statement: &str) -> Option<(&'static str, String)> {
    let lower = statement.to_ascii_lowercase();
    let other = |rule| ("this is another notation", rule);
    if let Some(code) = quoted_code(statement) {
        return Some(other(code.into()));
    }
    if ["4!.", "4!.0", "4!"].contains(&lower.trim_start_matches("octal").trim()) {
        return Some(("a code cannot ask for unequal parts", "grundy".into()));
    }
    if let Some(code) = endless_code(statement) {
        return Some((
            "the digits that repeat for ever go in square brackets",
            code,
        ));
    }
    set_of_amounts(statement, &lower)
        .or_else(|| comprehension(statement, &lower))
        .or_else(|| says_misere(statement).then(|| "misere".into()))
        .or_else(|| arrow(statement))
        .or_else(|| bounded_amount(statement, &lower))
        .or_else(|| classic(&lower))
        .map(other)
}

/// The code in `game.heap.TakeAndBreak("0.77")`, if there is nothing more that could change the game.
fn quoted_code(statement: &str) -> Option<&str> {
    let [call, code, end] = Vec::from_iter(statement.split(['"', '\'', '“', '”']))[..] else {
        return None;
    };
    let call = call.to_ascii_lowercase().replace(' ', "");
    let name = call.trim_start_matches("game.heap.");
    let is_plain_call = ["takeandbreak(", "heaprules("].contains(&name) && end.trim() == ")";
    if is_plain_call && !code.is_empty() {
        Some(code)
    } else {
        None
    }
}

/// For a notation that has no counterpart in one statement: how such a game is written.
pub fn without_counterpart(statement: &str) -> Option<(&'static str, &'static str)> {
    let lower = statement.to_ascii_lowercase();
    if !lower.starts_with("partizan") && !lower.starts_with("game.heap.partizan") {
        return None;
    }
    Some((
        "this is another notation, for a game in which the players have different moves",
        "write each player's moves, as in this example: `left take 1, 2; right move [k, n-1-k] for k in 0..n-1`",
    ))
}

/// Translates a code such as `0.61111...` or `0.6(1)`, or one with a dot or a bar over the digits that repeat.
fn endless_code(statement: &str) -> Option<String> {
    let (head, fraction) = statement.split_once(['.', '·'])?;
    let words = head.to_ascii_lowercase();
    let whole = words
        .trim_start_matches("octal")
        .trim_start_matches("hex")
        .trim();
    if !["", "0", "4"].contains(&whole) {
        return None;
    }
    let marks = ['\u{305}', '\u{307}'];
    let (once, again) =
        if let Some(digits) = fraction.strip_suffix("...").or(fraction.strip_suffix('…')) {
            repeating_end(digits.trim_end())?
        } else if let Some(mark) = fraction.find(marks) {
            fraction.split_at_checked(mark.checked_sub(1)?)?
        } else {
            fraction.strip_suffix([')', '}'])?.split_once(['(', '{'])?
        };
    Some(format!(
        "{head}.{}[{}]",
        once.trim_end_matches("\\overline"),
        again.replace(marks, "")
    ))
}

/// Splits digits into the shortest start, and then the shortest block that fills the rest at least twice.
fn repeating_end(digits: &str) -> Option<(&str, &str)> {
    let bytes = digits.as_bytes();
    if bytes.len() > MAX_CODE_DIGITS || !bytes.iter().all(u8::is_ascii_hexdigit) {
        return None;
    }
    if bytes.len() == 1 {
        return Some(("", digits));
    }
    for start in 0..bytes.len() {
        let rest = &bytes[start..];
        for length in 1..=rest.len() / 2 {
            if rest[length..] == rest[..rest.len() - length] {
                return Some((&digits[..start], &digits[start..start + length]));
            }
        }
    }
    None
}

/// Translates `Subtraction([2, 3, 5])`, `moves = [2, 3, 5]`, `remove 2 or 3 stones` and `AllBut(2, 3)` to a `take`.
fn set_of_amounts(statement: &str, lower: &str) -> Option<String> {
    const TAKING: [&str; 9] = [
        "subtraction",
        "subtract",
        "remove",
        "moves",
        "takes",
        "amounts",
        "sub",
        "pick",
        "allbut",
    ];
    const FILLERS: [&str; 10] = [
        "game", "games", "heap", "the", "set", "with", "allowed", "s", "away", "up",
    ];
    let set_start = lower.find(|c: char| c.is_ascii_digit() || "([{".contains(c))?;
    let words = lower[..set_start]
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty() && !FILLERS.contains(word));
    let verb = match words.collect::<Vec<_>>()[..] {
        ["allbut"] | ["all", "but"] => "take all but",
        [word] if TAKING.contains(&word) => "take",
        _ => {
            let (first, rest) = statement.split_once(' ')?;
            if !["subtract", "remove"].contains(&first.to_ascii_lowercase().as_str()) {
                return None;
            }
            return Some(format!("take {rest}"));
        }
    };
    let mut set = &statement[set_start..];
    while let Some(inside) = [('(', ')'), ('[', ']'), ('{', '}')]
        .iter()
        .find_map(|&(open, close)| set.strip_prefix(open)?.strip_suffix(close))
    {
        set = inside;
    }
    Some(format!("{verb} {set}"))
}

/// Translates `take [k*k for k in 1..]`, by dropping the brackets.
fn comprehension(statement: &str, lower: &str) -> Option<String> {
    if !lower.starts_with("take") {
        return None;
    }
    let set = statement["take".len()..].trim();
    let inside = set
        .strip_prefix(['[', '{', '('])?
        .strip_suffix([']', '}', ')'])?;
    if !inside.contains(" for ") {
        return None;
    }
    Some(format!("take {inside}"))
}

/// Translates `n -> n/2` and `move (a, b) → (a-1, b)` to a `move`.
fn arrow(statement: &str) -> Option<String> {
    let (from, to) = ["->", "→", "↦"]
        .iter()
        .find_map(|arrow| statement.split_once(arrow))?;
    let only_names = from
        .chars()
        .all(|c| c.is_alphabetic() || "(), _".contains(c));
    let first_word = from.split_whitespace().next();
    let is_move =
        first_word.is_some_and(|word| !is_keyword(word) || word.eq_ignore_ascii_case("move"));
    if !only_names || !is_move {
        return None;
    }
    Some(format!("move {}", to.trim()))
}

/// Translates `take 1 <= k <= 3` and `take k where k*k <= n`, which use a name that nothing binds.
fn bounded_amount(statement: &str, lower: &str) -> Option<String> {
    if !lower.starts_with("take ") || lower.contains(" for ") {
        return None;
    }
    let rest = statement["take ".len()..].trim();
    let is_new = |name: &&str| {
        name.len() == 1 && *name != "n" && name.chars().all(|c| c.is_ascii_alphabetic())
    };

    if let Some((name, condition)) = [" where ", " with ", " such that ", " if ", ", "]
        .iter()
        .find_map(|word| rest.split_once(word))
    {
        if !is_new(&name) {
            return None;
        }
        return Some(format!("take {name} for {name} in 1.. if {condition}"));
    }
    match rest
        .replace("<=", "≤")
        .split('≤')
        .map(str::trim)
        .collect::<Vec<_>>()[..]
    {
        [low, name, high] if is_new(&name) => Some(format!("take {low}..{high}")),
        [name, high] if is_new(&name) => Some(format!("take 1..{high}")),
        _ => None,
    }
}

/// Translates `game.heap.Kayles` and `misère nim`, which name classics.
fn classic(lower: &str) -> Option<String> {
    let known = |name: &str| classics::find(name).map(|_| name.trim().to_owned());
    if let Some(name) = ["misere ", "misère "]
        .iter()
        .find_map(|word| lower.strip_prefix(word))
    {
        return known(name).map(|name| format!("{name}; misere"));
    }
    known(lower.strip_prefix("game.heap.")?)
}
