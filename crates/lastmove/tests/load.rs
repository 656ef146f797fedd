//! The same call gives the same result on a busy machine.

use lastmove::{Budget, Game};
use std::time::Duration;

/// The deadline is far off, since a call that reaches it may end anywhere.
fn ample() -> Budget {
    Budget::default().time(Some(Duration::from_secs(20)))
}

#[test]
fn a_slowed_call_prints_what_a_quick_one_does() {
    // The work asks whether it is cancelled every few dozen microseconds, so this halves its speed or worse.
    let slowed = ample().cancel_when(|| {
        std::thread::sleep(Duration::from_micros(50));
        false
    });
    for (rules, position) in [
        ("staircase", "(1, 2, 3, 4)"),
        ("wythoff", "(300, 700)"),
        ("take squares", "5000"),
        ("kayles; misere", "[11, 17]"),
        ("left take 1, 3; right take 2, 3", "[50, 300]"),
    ] {
        let game = Game::parse(rules).unwrap();
        let printed = |budget| game.solve(Some(position), budget).unwrap().to_json();
        assert_eq!(printed(&slowed), printed(&ample()), "{rules}");
    }
}
