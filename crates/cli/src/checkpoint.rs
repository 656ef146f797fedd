//! Keeps a checkpoint in a file that one process at a time may use.

use crate::args::Saving;
use crate::output::{self, Destination};
use crate::{Failure, progress};
use lastmove::front;
use lastmove::{Budget, Game};
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::Mutex;

static FAILED: Mutex<Option<io::Error>> = Mutex::new(None);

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
    let refuse =
        |why: &dyn std::fmt::Display| Failure::Input(format!("{}: {why}", named.display()));
    let path = output::followed(&named);
    // Each save puts a new file in the checkpoint's place, so the lock is on a file of its own.
    let lock = PathBuf::from(std::ffi::OsString::from_iter([
        path.as_os_str(),
        ".lock".as_ref(),
    ]));
    if let Some(stream) = [&named, &lock]
        .into_iter()
        .find(|path| output::is_stream(path))
    {
        return Err(Failure::Input(format!(
            "{}: a checkpoint is read back, so it needs a regular file; name one, such as run.checkpoint",
            stream.display()
        )));
    }
    let target = Destination::whole(&named).map_err(|error| Failure::Input(error.to_string()))?;
    if output::is_standard_output(&named) {
        return Err(refuse(
            &"the output would be written into the checkpoint; send it elsewhere",
        ));
    }
    let _held = output::lock(File::options().append(true).create(true).open(lock), &named)
        .map_err(|why| refuse(&why))?;
    let stored = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        stored => Some(stored.map_err(|error| refuse(&error))?),
    };
    let save = move |pieces: &[&[u8]]| {
        let saved = target.write(|file| pieces.iter().try_for_each(|piece| file.write_all(piece)));
        if let (Err(error), Ok(mut failed)) = (saved, FAILED.lock()) {
            failed.get_or_insert(error);
            progress::interrupt();
        }
    };
    let budget = front::resuming(
        budget,
        game,
        stored.as_deref(),
        saving.checkpoint_every,
        Box::new(save),
    );
    drop(stored);
    let budget = budget.map_err(|error| refuse(&crate::voice::say(&error)))?;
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
