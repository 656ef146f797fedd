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
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use web_time::Instant;

const MAGIC: &[u8] = b"lastmove checkpoint\n";
const FORMAT: u32 = 1;
/// Unless the caller says otherwise, work is saved this often, so a run that is killed loses about a minute.
const INTERVAL: Duration = Duration::from_secs(60);
/// That interval grows to so many times what the last save took, so that saving costs about 1% of a run at most.
const INTERVAL_PER_SAVE: u32 = 100;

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
    /// The interval between saves, if the caller has fixed it.
    every: Option<Duration>,
    save: Save,
    state: Mutex<State>,
    /// Whether a check has gone on from work that is stored here.
    pub(crate) is_believed: AtomicBool,
}

/// What changes as the work goes on.
struct State {
    /// By their names.
    sections: BTreeMap<String, StoredWork>,
    last_saved: Instant,
    interval: Duration,
}

/// What one section holds.
struct StoredWork {
    progress: Progress,
    bytes: Vec<u8>,
}

fn damaged() -> Error {
    Error::input("the checkpoint is damaged; put back a copy, or name a new file to start again")
}

/// Checks a checkpoint's magic, checksum and format. Returns its header, and the bytes of its sections.
fn read_header(bytes: &[u8]) -> Result<(Header, &[u8])> {
    let Some(rest) = bytes.strip_prefix(MAGIC) else {
        if MAGIC.starts_with(bytes) {
            return Err(damaged());
        }
        return Err(Error::input(
            "it is not a lastmove checkpoint; name a new file",
        ));
    };
    let (format, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    let (rest, checksum) = rest.split_last_chunk().ok_or_else(damaged)?;
    if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
        return Err(damaged());
    }
    match u32::from_le_bytes(*format) {
        FORMAT => postcard::take_from_bytes(rest).map_err(|_| damaged()),
        other => Err(Error::input(format!(
            "the checkpoint has format {other}, and this version knows format {FORMAT}; use a later lastmove"
        ))),
    }
}

/// The sections of a stored checkpoint, which must belong to this game.
fn read_sections(bytes: &[u8], game: &str) -> Result<BTreeMap<String, StoredWork>> {
    let (header, mut rest) = read_header(bytes)?;
    if header.game != game {
        let other = header.rules.escape_debug();
        return Err(Error::input(format!(
            "the checkpoint belongs to another game, `{other}`; give those rules, or name a new file"
        )));
    }
    let mut sections = BTreeMap::new();
    for (name, progress, length) in header.sections {
        let bytes = rest.split_off(..length).ok_or_else(damaged)?.to_vec();
        sections.insert(name, StoredWork { progress, bytes });
    }
    Ok(sections)
}

impl Checkpoint {
    /// Goes on from the `stored` bytes if there are any, and otherwise saves an empty checkpoint.
    pub fn new(
        game: String,
        rules: String,
        stored: Option<&[u8]>,
        every: Option<Duration>,
        save: Save,
    ) -> Result<Checkpoint> {
        let sections = match stored {
            Some(bytes) => read_sections(bytes, &game)?,
            None => BTreeMap::new(),
        };
        let state = State {
            sections,
            last_saved: Instant::now(),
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

    /// Locks the state, even if a thread has panicked while holding it.
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hands the bytes of the whole checkpoint to the front end.
    fn write(&self, State { sections, .. }: &State) {
        let header = encode(&Header {
            game: self.game.clone(),
            rules: self.rules.clone(),
            sections: sections
                .iter()
                .map(|(name, work)| (name.clone(), work.progress, work.bytes.len()))
                .collect(),
        });
        let format = FORMAT.to_le_bytes();
        let mut pieces = vec![MAGIC, &format, &header];
        pieces.extend(sections.values().map(|work| &work.bytes[..]));
        let mut hasher = crc32fast::Hasher::new();
        for piece in &pieces {
            hasher.update(piece);
        }
        let checksum = hasher.finalize().to_le_bytes();
        pieces.push(&checksum);
        (self.save)(&pieces);
    }
}

/// `None` if the bytes are not what [`encode`] gives for this type.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// The value's bytes, in the encoding that all sections use.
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
        let stored = match checkpoint.state().sections.get(name) {
            Some(work) => decode(&work.bytes).ok_or_else(damaged)?,
            None => return Ok(None),
        };
        restore(stored).map(Some).ok_or_else(damaged)
    }

    /// What is stored, for a check that takes it on trust. `restore` gives `None` for the work of another check.
    pub fn believe<T: DeserializeOwned, R>(
        &self,
        restore: impl FnOnce(T) -> Option<R>,
    ) -> Option<R> {
        let (checkpoint, _) = self.0.as_ref()?;
        let restored = self.take(restore).ok()??;
        checkpoint.is_believed.store(true, Relaxed);
        Some(restored)
    }

    /// Saves the state if it is further than what is stored, and either the interval has passed or the work ends.
    pub fn offer<T: Serialize>(&self, progress: Progress, ends: bool, value: impl FnOnce() -> T) {
        let Some((checkpoint, name)) = &self.0 else {
            return;
        };
        let mut state = checkpoint.state();
        let is_further = state
            .sections
            .get(name)
            .is_none_or(|work| progress > work.progress);
        if !is_further || (!ends && state.last_saved.elapsed() < state.interval) {
            return;
        }
        let start = Instant::now();
        // The old bytes go first, so that memory never holds both.
        state.sections.remove(name);
        let bytes = encode(&value());
        state
            .sections
            .insert(name.clone(), StoredWork { progress, bytes });
        checkpoint.write(&state);
        let adapted = INTERVAL.max(INTERVAL_PER_SAVE * start.elapsed());
        state.interval = checkpoint.every.unwrap_or(adapted);
        state.last_saved = Instant::now();
    }
}
