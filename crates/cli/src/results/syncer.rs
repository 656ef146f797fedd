//! Keeps a growing file on the disk, from a thread of its own, so that neither a slow disk holds up the games nor a
//! long game holds up the lines before it.

use std::fs::File;
use std::io;
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The rest between two syncs. It spares the disk, and is about what a crash can lose.
const PAUSE: Duration = Duration::from_secs(1);

/// The channel to the thread that syncs, and that thread. `None` once it has stopped.
pub struct Syncer(Option<(SyncSender<()>, JoinHandle<io::Result<()>>)>);

impl Syncer {
    /// For a stream, which is never synced.
    pub const IDLE: Syncer = Syncer(None);

    /// Starts the thread that syncs this file on request.
    pub fn start(file: &File) -> io::Result<Syncer> {
        let file = file.try_clone()?;
        // One waiting request stands for any number.
        let (requests, requested) = sync_channel(1);
        let thread = thread::Builder::new().spawn(move || {
            for () in &requested {
                file.sync_data()?;
                thread::park_timeout(PAUSE);
            }
            Ok(())
        })?;
        Ok(Syncer(Some((requests, thread))))
    }

    /// Asks for a sync soon. The error is that of an earlier one.
    pub fn request(&mut self) -> io::Result<()> {
        match self.0.as_ref().map(|(requests, _)| requests.try_send(())) {
            Some(Err(TrySendError::Disconnected(()))) => self.stop(),
            _ => Ok(()),
        }
    }

    /// Waits for the syncs that were asked for.
    pub fn stop(&mut self) -> io::Result<()> {
        let Some((requests, thread)) = self.0.take() else {
            return Ok(());
        };
        drop(requests);
        // The thread may have a pause to end, and another after the last sync.
        while !thread.is_finished() {
            thread.thread().unpark();
            thread::sleep(Duration::from_millis(1));
        }
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Syncer {
    /// The thread's handle shares the file's lock, so it must not outlive the results.
    fn drop(&mut self) {
        let _ = self.stop();
    }
}
