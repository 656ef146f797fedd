//! Keeps a checkpoint in a file that one process at a time may use.

use crate::args::Saving;
use crate::guard;
use crate::output::{self, Destination};
use crate::{Failure, progress, voice};
use lastmove::{Budget, Game, front};
use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// The error of the first save that failed.
static FAILED: Mutex<Option<io::Error>> = Mutex::new(None);

fn refuse(named: &Path, why: impl Display) -> Failure {
    Failure::Input(format!("{}: {why}", named.display()))
}

/// Checks that a checkpoint can be kept under this name, and locks it. Gives where to save, and the file that holds the lock.
fn reserve(named: &Path) -> Result<(Destination, File), Failure> {
    // Each save puts a new file in the checkpoint's place, so the lock is on a file of its own.
    let mut lock_name = output::followed(named).into_os_string();
    lock_name.push(".lock");
    let lock_path = PathBuf::from(lock_name);
    for path in [named, &lock_path] {
        if output::is_stream(path) {
            let why = "a checkpoint is read back, so it needs a regular file; name one, such as run.checkpoint";
            return Err(refuse(path, why));
        }
    }
    let target = Destination::whole(named).map_err(|error| Failure::Input(error.to_string()))?;
    if output::is_standard_output(named) {
        let why = "the output would be written into the checkpoint; send it elsewhere";
        return Err(refuse(named, why));
    }
    let lock_file = File::options().append(true).create(true).open(lock_path);
    let lock = output::lock(lock_file, named).map_err(|why| refuse(named, why))?;
    Ok((target, lock))
}

/// Writes the pieces of a checkpoint. If that fails, it keeps the error and stops the work.
fn save(target: &Destination, pieces: &[&[u8]]) {
    let saved = target.write(|file| pieces.iter().try_for_each(|piece| file.write_all(piece)));
    if let Err(error) = saved
        && let Ok(mut failed) = FAILED.lock()
    {
        failed.get_or_insert(error);
        guard::interrupt();
    }
}

/// Does the work with the checkpoint, if one is named. A save that fails stops the work, and is its result.
pub fn with<T>(
    saving: Saving,
    game: &Game,
    budget: Budget,
    work: impl FnOnce(&Budget) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let Some(named) = saving.checkpoint else {
        return work(&budget);
    };
    let (target, _lock) = reserve(&named)?;
    let stored = match fs::read(output::followed(&named)) {
        Ok(stored) => Some(stored),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(refuse(&named, error)),
    };
    let budget = front::resuming(
        budget,
        game,
        stored.as_deref(),
        saving.checkpoint_every,
        Box::new(move |pieces: &[&[u8]]| save(&target, pieces)),
    );
    drop(stored);
    let budget = budget.map_err(|error| refuse(&named, voice::say(&error)))?;
    let result = work(&budget);
    if result.is_ok() && front::has_believed_checkpoint(&budget) {
        progress::clear();
        crate::warn(&[format!(
            "the check went on from {}, and trusts it for the heaps that were done before; a check without a checkpoint trusts nothing",
            named.display()
        )]);
    }
    match FAILED.lock().ok().and_then(|mut failed| failed.take()) {
        Some(error) => Err(Failure::Stopped(format!(
            "error: cannot save the checkpoint, so it holds what it held: {error}"
        ))),
        None => result,
    }
}
