//! Reads text from files and from standard input.

use crate::Failure;
use crate::output::protect;
use same_file::Handle;
use std::fs::File;
use std::io::{Read, stdin};
use std::path::Path;

/// More than any position or contest's input needs.
const MAX_BYTES: u64 = 1 << 30;
/// The library has the exact limits on rules and certificates. This only keeps a wrong file from being read whole.
const MAX_DOCUMENT: u64 = 130 << 20;

fn read(
    source: std::io::Result<impl Read>,
    name: &str,
    limit: u64,
    memory: u64,
) -> Result<String, Failure> {
    // The bytes and their text are held together for a moment.
    let (mut bytes, room) = (Vec::new(), (memory / 2).max(1 << 20));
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
    Ok(text(&bytes))
}

pub fn text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub fn standard(memory: u64) -> Result<String, Failure> {
    read(Ok(stdin()), "standard input", MAX_BYTES, memory)
}

pub fn file(path: &Path) -> Result<String, Failure> {
    file_within(path, u64::MAX)
}

fn file_within(path: &Path, memory: u64) -> Result<String, Failure> {
    if path == Path::new("-") {
        protect(Handle::stdin());
        return read(Ok(stdin()), "standard input", MAX_DOCUMENT, memory);
    }
    let file =
        File::open(path).inspect(|file| protect(file.try_clone().and_then(Handle::from_file)));
    read(file, &path.display().to_string(), MAX_DOCUMENT, memory)
}

/// The argument itself, or for `@FILE` what the file holds.
pub fn argument(text: &str) -> Result<String, Failure> {
    position(text, u64::MAX)
}

/// As [`argument`], for text that may be long.
pub fn position(text: &str, memory: u64) -> Result<String, Failure> {
    let lettered =
        |ending: &std::ffi::OsStr| ending.to_string_lossy().starts_with(char::is_alphabetic);
    if Path::new(text).extension().is_some_and(lettered) && Path::new(text).is_file() {
        return Err(Failure::Input(format!(
            "{text} is a file; to read it, write @{text}"
        )));
    }
    text.strip_prefix('@').map_or_else(
        || Ok(text.into()),
        |path| file_within(path.as_ref(), memory),
    )
}
