//! Recognises a statement that is in another notation. It is not read, only answered.

use crate::classics;
use crate::sentences::says_misere;
use lastmove_check::is_keyword;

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
    let endless = endless_code(statement).map(|code| {
        (
            "the digits that repeat for ever go in square brackets",
            code,
        )
    });
    endless.or_else(|| {
        set_of_amounts(statement, &lower)
            .or_else(|| comprehension(statement, &lower))
            .or_else(|| says_misere(statement).then(|| "misere".into()))
            .or_else(|| arrow(statement))
            .or_else(|| bounded_amount(statement, &lower))
            .or_else(|| classic(&lower))
            .map(other)
    })
}

/// `game.heap.TakeAndBreak("0.77")`, with nothing more that could change the game.
fn quoted_code(statement: &str) -> Option<&str> {
    let [call, code, end] = Vec::from_iter(statement.split(['"', '\'', '“', '”']))[..] else {
        return None;
    };
    let call = call.to_ascii_lowercase().replace(' ', "");
    let name = call.trim_start_matches("game.heap.");
    (["takeandbreak(", "heaprules("].contains(&name) && end.trim() == ")" && !code.is_empty())
        .then_some(code)
}

/// For a notation that has no counterpart in one statement: how such a game is written.
pub fn without_counterpart(statement: &str) -> Option<(&'static str, &'static str)> {
    let lower = statement.to_ascii_lowercase();
    (lower.starts_with("partizan") || lower.starts_with("game.heap.partizan")).then_some((
        "this is another notation, for a game in which the players have different moves",
        "write each player's moves, as in this example: `left take 1, 2; right move [k, n-1-k] for k in 0..n-1`",
    ))
}

/// `0.61111...`, `0.6(1)`, or a dot or a bar over the digits that repeat.
fn endless_code(statement: &str) -> Option<String> {
    let (head, fraction) = statement.split_once(['.', '·'])?;
    let words = head.to_ascii_lowercase();
    ["", "0", "4"]
        .contains(
            &words
                .trim_start_matches("octal")
                .trim_start_matches("hex")
                .trim(),
        )
        .then_some(())?;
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

/// The shortest start, and then the shortest block that fills the rest at least twice.
fn repeating_end(digits: &str) -> Option<(&str, &str)> {
    let bytes = Some(digits.as_bytes())
        .filter(|bytes| bytes.len() <= 100 && bytes.iter().all(u8::is_ascii_hexdigit))?;
    let block = |start: usize| {
        let rest = &bytes[start..];
        let length =
            (1..=rest.len() / 2).find(|&length| rest[length..] == rest[..rest.len() - length])?;
        Some((&digits[..start], &digits[start..start + length]))
    };
    if bytes.len() == 1 {
        Some(("", digits))
    } else {
        (0..bytes.len()).find_map(block)
    }
}

/// `Subtraction([2, 3, 5])`, `moves = [2, 3, 5]`, `remove 2 or 3 stones`, `AllBut(2, 3)`.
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
    const IDLE: [&str; 10] = [
        "game", "games", "heap", "the", "set", "with", "allowed", "s", "away", "up",
    ];
    let lead = lower.find(|c: char| c.is_ascii_digit() || "([{".contains(c))?;
    let words = lower[..lead]
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty() && !IDLE.contains(word));
    let verb = match words.collect::<Vec<_>>()[..] {
        ["allbut"] | ["all", "but"] => "take all but",
        [word] if TAKING.contains(&word) => "take",
        _ => {
            let (first, rest) = statement.split_once(' ')?;
            return TAKING[1..3]
                .contains(&first.to_ascii_lowercase().as_str())
                .then(|| format!("take {rest}"));
        }
    };
    let mut set = &statement[lead..];
    while let Some(inside) = [('(', ')'), ('[', ']'), ('{', '}')]
        .iter()
        .find_map(|&(open, close)| set.strip_prefix(open)?.strip_suffix(close))
    {
        set = inside;
    }
    Some(format!("{verb} {set}"))
}

/// `take [k*k for k in 1..]`
fn comprehension(statement: &str, lower: &str) -> Option<String> {
    let inside = statement[lower.starts_with("take").then_some(4)?..]
        .trim()
        .strip_prefix(['[', '{', '('])?;
    inside
        .strip_suffix([']', '}', ')'])
        .filter(|inside| inside.contains(" for "))
        .map(|inside| format!("take {inside}"))
}

/// `n -> n/2`, `move (a, b) → (a-1, b)`
fn arrow(statement: &str) -> Option<String> {
    let (from, to) = ["->", "→", "↦"]
        .iter()
        .find_map(|arrow| statement.split_once(arrow))?;
    let only_names = from
        .chars()
        .all(|c| c.is_alphabetic() || "(), _".contains(c));
    let words = from.split_whitespace().next();
    let is_move = words.is_some_and(|word| !is_keyword(word) || word.eq_ignore_ascii_case("move"));
    (only_names && is_move).then(|| format!("move {}", to.trim()))
}

/// `take 1 <= k <= 3`, `take k where k*k <= n`
fn bounded_amount(statement: &str, lower: &str) -> Option<String> {
    let rest = statement[lower.starts_with("take ").then_some(5)?..].trim();
    let is_new = |name: &&str| {
        name.len() == 1 && *name != "n" && name.chars().all(|c| c.is_ascii_alphabetic())
    };
    if lower.contains(" for ") {
        return None;
    }
    if let Some((name, condition)) = [" where ", " with ", " such that ", " if ", ", "]
        .iter()
        .find_map(|word| rest.split_once(word))
    {
        return is_new(&name).then(|| format!("take {name} for {name} in 1.. if {condition}"));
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

/// `game.heap.Kayles`, `misère nim`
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
