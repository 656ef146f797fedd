//! What a long run has done so far, as bytes. The front end keeps them in a file.
//!
//! The bytes are [`MAGIC`], the format as four bytes, a [`Header`] in postcard's encoding, the sections, and the CRC-32
//! of all that. Each kind of work has a section of its own, so `table` and `solve` can share a checkpoint.

use crate::error::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use web_time::Instant;

const MAGIC: &[u8] = b"lastmove checkpoint\n";
const FORMAT: u32 = 1;
const INTERVAL: Duration = Duration::from_secs(60);

/// Is larger, in dictionary order, for work that has come further.
pub type Progress = [u64; 3];

#[derive(Serialize, Deserialize)]
struct Header {
    /// The syntax tree, as JSON.
    game: String,
    rules: String,
    /// The name, progress and length of each section.
    sections: Vec<(String, Progress, usize)>,
}

/// Replaces what is stored by these pieces, one after the other.
pub type Save = Box<dyn Fn(&[&[u8]]) + Send + Sync>;

/// The saved state of the work on one game.
pub struct Checkpoint {
    game: String,
    rules: String,
    every: Option<Duration>,
    save: Save,
    state: Mutex<Sections>,
    /// Whether a check has gone on from work that is stored here.
    pub(crate) is_believed: AtomicBool,
}

struct Sections {
    sections: BTreeMap<String, (Progress, Vec<u8>)>,
    saved: Instant,
    interval: Duration,
}

fn damaged() -> Error {
    Error::input("the checkpoint is damaged; put back a copy, or name a new file to start again")
}

fn read(bytes: &[u8]) -> Result<(Header, &[u8])> {
    let foreign = || Error::input("it is not a lastmove checkpoint; name a new file");
    let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| {
        if MAGIC.starts_with(bytes) {
            damaged()
        } else {
            foreign()
        }
    })?;
    let (format, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    let (rest, checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
    if crc32fast::hash(&bytes[..bytes.len() - 4]) != u32::from_le_bytes(*checksum) {
        return Err(damaged());
    }
    match u32::from_le_bytes(*format) {
        FORMAT => postcard::take_from_bytes(rest).map_err(|_| damaged()),
        other => Err(Error::input(format!(
            "the checkpoint has format {other}, and this version knows format {FORMAT}; use a later lastmove"
        ))),
    }
}

impl Checkpoint {
    pub fn new(
        game: String,
        rules: String,
        stored: Option<&[u8]>,
        every: Option<Duration>,
        save: Save,
    ) -> Result<Checkpoint> {
        let mut sections = BTreeMap::new();
        if let Some((header, mut rest)) = stored.map(read).transpose()? {
            if header.game != game {
                let other = header.rules.escape_debug();
                return Err(Error::input(format!(
                    "the checkpoint belongs to another game, `{other}`; give those rules, or name a new file"
                )));
            }
            for (name, progress, length) in header.sections {
                sections.insert(
                    name,
                    (
                        progress,
                        rest.split_off(..length).ok_or_else(damaged)?.to_vec(),
                    ),
                );
            }
        }
        let state = Sections {
            sections,
            saved: Instant::now(),
            interval: every.unwrap_or(INTERVAL),
        };
        let checkpoint = Checkpoint {
            game,
            rules,
            every,
            save,
            state: Mutex::new(state),
            is_believed: false.into(),
        };
        // A place that cannot be written shows now, and not after the first interval.
        if stored.is_none() {
            checkpoint.write(&checkpoint.state());
        }
        Ok(checkpoint)
    }

    fn state(&self) -> MutexGuard<'_, Sections> {
        self.state
            .lock()
            .unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn write(&self, Sections { sections, .. }: &Sections) {
        let header = encode(&Header {
            game: self.game.clone(),
            rules: self.rules.clone(),
            sections: sections
                .iter()
                .map(|(name, (progress, bytes))| (name.clone(), *progress, bytes.len()))
                .collect(),
        });
        let format = FORMAT.to_le_bytes();
        let mut pieces = vec![MAGIC, &format, &header];
        pieces.extend(sections.values().map(|(_, bytes)| &bytes[..]));
        let mut checksum = crc32fast::Hasher::new();
        pieces.iter().for_each(|piece| checksum.update(piece));
        (self.save)(&[&pieces[..], &[&checksum.finalize().to_le_bytes()]].concat());
    }
}

/// `None` if the bytes are not what [`encode`] gives for this type.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// In the encoding of all sections.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("every sequence has a known length")
}

/// One section of the checkpoint. Without a checkpoint it holds nothing and takes nothing.
#[derive(Default)]
pub struct Section(pub Option<(Arc<Checkpoint>, String)>);

impl Section {
    /// What is stored, as `restore` reads it. That returns `None` for what no run can have stored.
    pub fn take<T: DeserializeOwned, R>(
        &self,
        restore: impl FnOnce(T) -> Option<R>,
    ) -> Result<Option<R>> {
        let Some((checkpoint, name)) = &self.0 else {
            return Ok(None);
        };
        let stored = checkpoint
            .state()
            .sections
            .get(name)
            .map(|(_, bytes)| postcard::from_bytes(bytes));
        stored
            .map(|stored| stored.ok().and_then(restore).ok_or_else(damaged))
            .transpose()
    }

    /// What is stored, for a check that takes it on trust. `own` gives `None` for the work of another check.
    pub fn believe<T: DeserializeOwned, R>(&self, own: impl FnOnce(T) -> Option<R>) -> Option<R> {
        let stored = self.take(own).ok()??;
        self.0.as_ref()?.0.is_believed.store(true, Relaxed);
        Some(stored)
    }

    /// Saves the state if it is further than what is stored, and either the interval has passed or the work ends.
    pub fn offer<T: Serialize>(&self, progress: Progress, ends: bool, value: impl FnOnce() -> T) {
        let Some((checkpoint, name)) = &self.0 else {
            return;
        };
        let mut state = checkpoint.state();
        let further = state
            .sections
            .get(name)
            .is_none_or(|(stored, _)| progress > *stored);
        if further && (ends || state.saved.elapsed() >= state.interval) {
            let start = Instant::now();
            state.sections.remove(name);
            state
                .sections
                .insert(name.clone(), (progress, encode(&value())));
            checkpoint.write(&state);
            state.interval = checkpoint
                .every
                .unwrap_or(INTERVAL.max(100 * start.elapsed()));
            state.saved = Instant::now();
        }
    }
}
