//! Says the rules back in words, because misreading them is the commonest mistake.

use crate::game::Game;
use crate::ruleset::Ruleset;
use lastmove_check::Side;

/// Longer text than this fills three lines of a terminal.
const MAX_SHOWN: usize = 240;
/// What stays of each of its ends. Both together are shorter than any text that is cut.
const END_SHOWN: usize = 100;

/// Cuts the middle out of text that would fill the screen.
pub fn brief(text: &str) -> String {
    if text.len() <= MAX_SHOWN || !text.is_ascii() {
        return text.into();
    }
    format!("{}…{}", &text[..END_SHOWN], &text[text.len() - END_SHOWN..])
}

/// The rules in plain sentences, the end rule included.
pub fn in_words(rules: &dyn Ruleset) -> String {
    framed(rules, rules.sentences())
}

/// The sentence that lists what a side may do.
pub(crate) fn moves_sentence(game: &Game, side: Side, choices: &[String]) -> String {
    let who = if game.setup.partizan {
        side.to_string()
    } else {
        "A player".into()
    };
    if choices.is_empty() {
        format!("{who} never has a move.")
    } else {
        format!("{who} may {}.", choices.join("; or "))
    }
}

/// Puts who starts before the sentences of a kind of game, and who wins after them.
pub(crate) fn framed(game: &Game, sentences: Vec<String>) -> String {
    let start = if game.setup.partizan {
        format!("Left and Right move in turn, {} first.", game.first)
    } else {
        "Two players move in turn.".into()
    };
    let end = if game.is_scored {
        "Play ends when the player to move has no move, and whoever has more points wins."
    } else if game.is_misere() {
        "The player who cannot move wins (misère play)."
    } else {
        "The player who cannot move loses."
    };
    format!("{start} {} {end}", sentences.join(" "))
}
