//! Reads text from files and from standard input.

use crate::Failure;
use crate::output::protect;
use same_file::Handle;
use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, stdin};
use std::path::Path;

/// More than any position or contest's input needs.
const MAX_BYTES: u64 = 1 << 30;
/// The library has the exact limits on rules and certificates. This only keeps a wrong file from being read whole.
const MAX_DOCUMENT: u64 = 130 << 20;
/// This much is read under any limit on memory, since it is little beside the rest of the process.
const LEAST_ROOM: u64 = 1 << 20;

/// Reads all of a source, unless it is longer than `limit` or does not fit in `memory`. Errors call it `name`.
fn read(
    source: std::io::Result<impl Read>,
    name: &str,
    limit: u64,
    memory: u64,
) -> Result<Vec<u8>, Failure> {
    // The bytes and their text are held together for a moment.
    let room = (memory / 2).max(LEAST_ROOM);
    let mut bytes = Vec::new();
    source
        .and_then(|source| source.take(limit.min(room) + 1).read_to_end(&mut bytes))
        .map_err(|error| Failure::Input(format!("cannot read {name}: {error}")))?;
    if bytes.len() as u64 > limit {
        return Err(Failure::Input(format!(
            "{name} is longer than the limit of {limit} bytes"
        )));
    } else if bytes.len() as u64 > room {
        return Err(Failure::Stopped(format!(
            "{name} does not fit in memory; --memory raises the limit"
        )));
    }
    Ok(bytes)
}

/// The bytes as text: UTF-8, unless a byte-order mark says UTF-16. What is malformed becomes U+FFFD.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// All of standard input, if it fits in `memory`. It is kept until the process ends, which saves a copy.
pub fn standard(memory: u64) -> Result<Cow<'static, str>, Failure> {
    let bytes = read(Ok(stdin()), "standard input", MAX_BYTES, memory)?;
    Ok(text(bytes.leak()))
}

/// The text of a file, or for `-` of standard input. No output may then replace that file.
pub fn file(path: &Path) -> Result<String, Failure> {
    file_within(path, u64::MAX)
}

/// As [`file`], if the text fits in `memory`.
fn file_within(path: &Path, memory: u64) -> Result<String, Failure> {
    let bytes = if path == Path::new("-") {
        protect(Handle::stdin());
        read(Ok(stdin()), "standard input", MAX_DOCUMENT, memory)?
    } else {
        let file =
            File::open(path).inspect(|file| protect(file.try_clone().and_then(Handle::from_file)));
        read(file, &path.display().to_string(), MAX_DOCUMENT, memory)?
    };
    Ok(text(&bytes).into_owned())
}

/// The argument itself, or for `@FILE` what the file holds.
pub fn argument(text: &str) -> Result<String, Failure> {
    position(text, u64::MAX)
}

/// As [`argument`], for text that may be long.
pub fn position(text: &str, memory: u64) -> Result<String, Failure> {
    let path = Path::new(text);
    // A code such as `0.77` has an extension too, but one of digits.
    let looks_like_file = path
        .extension()
        .is_some_and(|ending| ending.to_string_lossy().starts_with(char::is_alphabetic));
    if looks_like_file && path.is_file() {
        return Err(Failure::Input(format!(
            "{text} is a file; to read it, write @{text}"
        )));
    }
    match text.strip_prefix('@') {
        Some(path) => file_within(path.as_ref(), memory),
        None => Ok(text.into()),
    }
}
