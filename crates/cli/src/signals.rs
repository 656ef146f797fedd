//! Notes Ctrl-C, SIGTERM and SIGHUP, so that the work can stop in good order. A second request ends the program at once.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

/// Signals this close to the first are the same request: `timeout` signals the process and then its group, and a
/// hang-up comes from both the terminal and the shell.
const ECHO: Duration = Duration::from_secs(1);
/// How often the watcher looks for the first signal. It is small beside [`ECHO`].
const POLL: Duration = Duration::from_millis(50);
/// What a shell reports for a program that Ctrl-C ended.
const ENDED_AT_ONCE: c_int = 130;

static CAME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whether a signal has asked the work to stop.
pub fn came() -> bool {
    CAME.load(Relaxed)
}

/// From now on the first signal is only noted. A later one ends the program.
pub fn catch() {
    let impatient = Arc::new(AtomicBool::new(false));
    let shared = impatient.clone();
    let watcher = thread::Builder::new().spawn(move || {
        while !came() {
            thread::sleep(POLL);
        }
        thread::sleep(ECHO);
        shared.store(true, Relaxed);
    });
    // Without a handler a signal ends the program without a report, which is no reason not to start.
    if watcher.is_ok() {
        for signal in heeded() {
            let _ = flag::register(signal, CAME.clone());
            let _ = flag::register_conditional_shutdown(signal, ENDED_AT_ONCE, impatient.clone());
        }
    }
}

/// The signals to catch. One that was ignored at the start stays so: that is how `nohup` and a script's `&` protect a run.
fn heeded() -> Vec<c_int> {
    #[cfg(unix)]
    if let Some(ignored) = ignored() {
        let all = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
        return all
            .into_iter()
            .filter(|signal| ignored >> (signal - 1) & 1 == 0)
            .collect();
    }
    // Where the system does not tell, SIGHUP is left as it is.
    vec![SIGINT, SIGTERM]
}

/// A bit for each signal that the process ignores, from signal 1 up. Asking `sigaction` would need `unsafe`.
#[cfg(unix)]
fn ignored() -> Option<u128> {
    let status = std::fs::read("/proc/self/status").ok()?;
    let status = String::from_utf8_lossy(&status);
    let mask = status
        .lines()
        .find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}
