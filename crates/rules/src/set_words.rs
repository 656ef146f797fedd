//! A set of numbers, in words.

use lastmove_check::{Expr, Item, list};

/// A longer list is cut short, so that the sentence stays readable.
const LISTED: usize = 24;

/// Joins the items, with `last_word` before the last. Of a long list, only the first items and the last are shown.
pub fn some_of(mut items: Vec<String>, last_word: &str) -> String {
    if items.len() > LISTED {
        let skipped = items.len() - LISTED;
        items.splice(
            LISTED - 1..LISTED - 1 + skipped,
            [format!("… ({skipped} more)")],
        );
    }
    list(items, last_word)
}

/// A member of the set in words, such as "1, 4 to 6 or a square".
pub fn set(items: &[Item]) -> String {
    let item = |item: &Item| match item {
        Item::Value(value) => value.to_string(),
        Item::Range(low, Some(high)) => format!("{low} to {high}"),
        Item::Range(low, None) if *low == Expr::int(1) => "any positive number".into(),
        Item::Range(low, None) => format!("{low} or more"),
        Item::Squares => "a square".into(),
        Item::Primes => "a prime".into(),
        Item::Fibonacci => "a Fibonacci number".into(),
        Item::Powers(base) => format!("a power of {base} (1 included)"),
        Item::Divisors(whole) => format!("a divisor of {whole}"),
        Item::Digits(number, base) if *base == Expr::int(10) => format!("a digit of {number}"),
        Item::Digits(number, base) => format!("a digit of {number} in base {base}"),
    };
    some_of(items.iter().map(item).collect(), "or")
}
