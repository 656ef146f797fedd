//! The web page: its files, and the answers to its questions. `lastmove serve` and the static site both use this, and differ
//! only in the file `engine.js`, which says where the answers are worked out. It is no supported API.

#![forbid(unsafe_code)]

mod about;
mod answers;
mod faults;
mod voice;
mod writings;

pub use about::{About, Question};
pub use answers::first_answer;
pub use writings::written_answer;

use lastmove::Budget;
use lastmove::front::with_voice;
use std::time::Duration;
use web_time::Instant;

/// The time for a search. Someone is waiting at the page, so it is short. `voice.rs` names this number to the user.
const SEARCH: Duration = Duration::from_secs(3);
/// A pattern that was found in time may be checked for this long.
const IN_ALL: Duration = Duration::from_secs(20);
/// Little enough for a browser's tab, where the static site does the work.
const MEMORY: u64 = 256 << 20;

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../www/", $name)))),*] };
}

/// The name and the text of each file that both ways of running have.
#[rustfmt::skip]
pub const FILES: &[(&str, &str)] = files![
    "index.html", "page.css", "main.js", "address.js", "arrows.js", "ask.js", "board.js", "chart.js", "classics.js", "dom.js",
    "downloads.js", "faults.js", "picture.js", "play.js", "plot.js", "program.js", "proof.js", "retry.js", "rules.js", "theorem.js",
    "trying.js", "verdicts.js"
];

/// The `engine.js` that asks the server.
pub const SERVER_ENGINE: &str = include_str!("../www/engine.js");

/// The answer to any question, or an object with the key `error`.
pub fn answer(question: Question, about: &About, budget: &Budget) -> serde_json::Value {
    let answer =
        first_answer(question, about, budget).or_else(|| written_answer(question, about, budget));
    answer.expect("each question is of one of the two kinds")
}

/// What one question may use. The work is cancelled once `is_unwanted` says so.
pub fn budget(is_unwanted: impl Fn() -> bool + Send + Sync + 'static) -> Budget {
    let deadline = Instant::now() + IN_ALL;
    with_voice(Budget::default(), voice::words)
        .time(Some(SEARCH))
        .memory(MEMORY)
        .threads(1)
        .cancel_when(move || is_unwanted() || Instant::now() >= deadline)
}
