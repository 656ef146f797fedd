//! Reads the values of options.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use lastmove::front::Family;
use std::fmt::Display;
use std::time::Duration;
use strum::VariantArray;

/// For a win, a loss and a draw.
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

pub fn param(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in k=3")?;
    Ok((name.trim().into(), value.into()))
}

fn range(text: &str) -> Result<[i64; 2], String> {
    Family::range(text).map_err(|error| error.to_string())
}

pub fn count<T: TryFrom<i64>>(text: &str) -> Result<T, String> {
    let single = (!text.contains(".."))
        .then(|| range(text))
        .ok_or("give one number")??[0];
    T::try_from(single).map_err(|_| "this number is negative or too large".into())
}

pub fn sizes(text: &str) -> Result<[u32; 2], String> {
    Ok(range(text)?.map(|size| size.clamp(0, u32::MAX.into()) as u32))
}

pub fn varied(text: &str) -> Result<(String, [i64; 2]), String> {
    let (name, values) = text
        .split_once('=')
        .ok_or("write NAME=LOW..HIGH, as in k=1..10")?;
    Ok((name.trim().into(), range(values)?))
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text
        .trim()
        .trim_end_matches('s')
        .parse()
        .ok()
        .filter(|&seconds: &f64| seconds >= 0.0);
    Ok(
        Duration::try_from_secs_f64(seconds.ok_or("give a number of seconds, such as 60 or 0.5")?)
            .unwrap_or(Duration::MAX),
    )
}

pub fn size(text: &str) -> Result<u64, String> {
    parse_size::parse_size(text.trim()).map_err(|_| "give a size such as 500MB or 8GiB".into())
}

/// One of the library's own names for its choices.
pub fn named<T: VariantArray + Display + Clone + Send + Sync>() -> impl TypedValueParser<Value = T>
{
    let chosen = |name: String| {
        T::VARIANTS
            .iter()
            .find(|own| own.to_string().eq_ignore_ascii_case(&name))
            .cloned()
            .ok_or("no such name")
    };
    PossibleValuesParser::new(T::VARIANTS.iter().map(T::to_string)).try_map(chosen)
}
