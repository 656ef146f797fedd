//! The progress bar.

use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use std::fmt::Write;
use std::io::{IsTerminal, stderr};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// Quicker work shows no bar.
const DELAY: Duration = Duration::from_millis(500);

static BAR: OnceLock<ProgressBar> = OnceLock::new();

/// Shows on a terminal how many are done, of how many.
pub fn bar(unit: &'static str) -> impl Fn(u64, Option<u64>) + Send + Sync {
    let start = Instant::now();
    let is_terminal = stderr().is_terminal();
    move |done, total| {
        if is_terminal && start.elapsed() >= DELAY {
            show(done, total, unit);
        }
    }
}

/// Moves the bar, which is made on first use and starts afresh with each new stage of the work.
fn show(done: u64, total: Option<u64>, unit: &'static str) {
    let bar = BAR.get_or_init(|| {
        ProgressBar::no_length()
            .with_style(style(false))
            .with_elapsed(DELAY)
    });
    let is_new_stage = total != bar.length() || done < bar.position() || bar.position() == 0;
    if is_new_stage {
        bar.set_style(style(total.is_some()));
        match total {
            Some(total) => bar.set_length(total),
            None => bar.unset_length(),
        }
        bar.set_message(unit);
        bar.set_position(done);
        bar.reset_eta();
    }
    bar.set_position(done);
}

/// A bar for work whose total is known, and else a spinner.
fn style(bounded: bool) -> ProgressStyle {
    let template = if bounded {
        "{wide_bar} {human_pos} of {human_len} {msg}, {rate} a second, {eta} left"
    } else {
        "{spinner} {human_pos} positions, {rate} a second, {elapsed}"
    };
    let rate = |state: &ProgressState, out: &mut dyn Write| {
        write!(out, "{}", indicatif::HumanCount(state.per_sec() as u64)).unwrap_or_default()
    };
    ProgressStyle::with_template(template)
        .expect("the template is valid")
        .with_key("rate", rate)
}

/// Takes the bar off the screen, if there is one.
pub fn clear() {
    if let Some(bar) = BAR.get() {
        bar.finish_and_clear();
    }
}
