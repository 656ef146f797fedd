//! Reads the values of options.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lastmove::front::Family;
use std::fmt::Display;
use std::time::Duration;
use strum::VariantArray;

/// Reads `Alice,Bob` or `Alice,Bob,Tie`: the words for a win, a loss and a draw.
pub fn words(text: &str) -> Result<[String; 3], String> {
    match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [win, loss] | [win, loss, ""] if !win.is_empty() && !loss.is_empty() => {
            Ok([win, loss, "Draw"].map(String::from))
        }
        [win, loss, draw] if !win.is_empty() && !loss.is_empty() => {
            Ok([win, loss, draw].map(String::from))
        }
        _ => Err("give two words with a comma between them, as in Alice,Bob".into()),
    }
}

/// Reads `NAME=VALUE`.
pub fn param(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in k=3")?;
    Ok((name.trim().into(), value.into()))
}

/// Reads `LOW..HIGH`, or one number as both ends.
fn range(text: &str) -> Result<[i64; 2], String> {
    Family::range(text).map_err(|error| error.to_string())
}

/// Reads one number, in any spelling that the end of a range may have.
pub fn count<T: TryFrom<i64>>(text: &str) -> Result<T, String> {
    if text.contains("..") {
        return Err("give one number".into());
    }
    let [number, _] = range(text)?;
    T::try_from(number).map_err(|_| "this number is negative or too large".into())
}

/// Reads a range of sizes of sets. An end that is out of bounds is clamped.
pub fn sizes(text: &str) -> Result<[u32; 2], String> {
    Ok(range(text)?.map(|size| size.clamp(0, u32::MAX.into()) as u32))
}

/// Reads `NAME=LOW..HIGH`.
pub fn varied(text: &str) -> Result<(String, [i64; 2]), String> {
    let (name, values) = text
        .split_once('=')
        .ok_or("write NAME=LOW..HIGH, as in k=1..10")?;
    Ok((name.trim().into(), range(values)?))
}

/// Reads `0.5` or `60s`. A time that is too long to hold becomes the longest that can be.
pub fn seconds(text: &str) -> Result<Duration, String> {
    match text.trim().trim_end_matches('s').parse::<f64>() {
        Ok(seconds) if seconds >= 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("give a number of seconds, such as 60 or 0.5".into()),
    }
}

/// Reads a number of bytes, such as `500MB`.
pub fn size(text: &str) -> Result<u64, String> {
    parse_size::parse_size(text.trim()).map_err(|_| "give a size such as 500MB or 8GiB".into())
}

/// The parser for one of the library's choices, by the library's name for it.
pub fn named<T: VariantArray + Display + Clone + Send + Sync>() -> impl TypedValueParser<Value = T>
{
    let chosen = |name: String| {
        T::VARIANTS
            .iter()
            .find(|choice| choice.to_string().eq_ignore_ascii_case(&name))
            .cloned()
            .ok_or("no such name")
    };
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string)).try_map(chosen)
}
