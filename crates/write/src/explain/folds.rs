//! The proof of a rule for lists of every length.

use super::essay::Text;
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_check::list_words::conventions;
use lastmove_check::theorems::folds::{ListReason, PlayerHints};
use lastmove_check::{Cond, FoldsProof, Side, list};
use lastmove_prove::argue::notation::capitalised;
use lastmove_prove::argue::tidy::clauses;
use lastmove_prove::lists::advice::{StrategyWords, descent_in_words};
use lastmove_prove::lists::words::ListWords;
use lastmove_rules::lists::ListGame;
use minijinja::context;

/// The words for one player's strategy.
pub fn strategy<'a>(words: &ListWords<'a>, proof: &'a FoldsProof, side: Side) -> StrategyWords<'a> {
    let opponent = words.game.normal.after(side);
    StrategyWords::with(
        words.clone(),
        &proof.players[side as usize],
        &proof.players[opponent as usize].loses,
    )
}

/// One reason as a few sentences.
pub fn reason(words: &ListWords, reason: &ListReason) -> String {
    let mover = if words.game.normal.moves.len() > 1 {
        format!("rule {}", reason.rule + 1)
    } else {
        "a move".into()
    };
    let place = reason
        .from
        .as_ref()
        .map(|from| format!("where {}, ", words.cond(from)))
        .unwrap_or_default();
    let Some(effects) = &reason.effects else {
        return capitalised(&format!("{place}{mover} is not possible."));
    };
    let does = if effects.is_empty() {
        "cannot lead to a losing position".into()
    } else {
        words.effects(effects)
    };
    capitalised(&match &reason.forced {
        Some(forced) => format!(
            "{place}{mover} is possible only if {}. It then {does}.",
            words.cond(forced)
        ),
        None => format!("{place}{mover} {does}."),
    })
}

/// The form of the argument, if each of its steps has a reason.
pub fn method(game: &ListGame, proof: &FoldsProof) -> Option<&'static str> {
    let words = ListWords::plain(game);
    let explanation = |side: Side| proof.players[side as usize].explanation.as_ref();
    if explanation(Side::Left)?.count.is_some() {
        return Some("counting");
    }
    game.normal
        .sides()
        .iter()
        .all(|&side| explanation(side).is_some() && strategy(&words, proof, side).is_plain())
        .then_some("effects")
}

pub fn text(game: &ListGame, proof: &FoldsProof, pace: &Pace) -> Text {
    let stated: Vec<&Cond> = proof
        .players
        .iter()
        .map(|player| &player.loses)
        .chain(&proof.within)
        .collect();
    let words = ListWords::for_conds(game, &stated);
    let method = method(game, proof);
    let player = |(&side, player): (&Side, &PlayerHints)| {
        let strategy = strategy(&words, proof, side);
        let explanation = player.explanation.as_ref();
        let cases = if strategy.is_plain() {
            0..player.wins.len()
        } else {
            0..0
        };
        context! {
            side => side.to_string(),
            loses => Vec::from_iter(clauses(&player.loses).iter().map(|clause| words.cond(clause))),
            stuck => player.stuck.as_ref().map(|stuck| words.cond(stuck)),
            count => explanation.and_then(|explanation| explanation.count.as_ref()).map(|count| words.count(count)),
            reasons => Vec::from_iter(explanation.iter().flat_map(|explanation| &explanation.reasons).map(|each| reason(&words, each))),
            wins => Vec::from_iter(cases.map(|index| strategy.case(index))),
        }
    };
    let marked_up = template!("proofs/folds.txt").fill(context! {
        players => Vec::from_iter(game.normal.sides().iter().zip(&proof.players).map(player)),
        legend => list(words.legend(), "and"),
        conventions => conventions(&Vec::from_iter(stated.iter().flat_map(|cond| cond.exprs()))),
        within => proof.within.as_ref().map(|within| words.cond(within)),
        descent => descent_in_words(&Vec::from_iter(proof.descent.terms.iter().map(|term| words.count(term))), proof.descent.then_row),
        explained => method.is_some(),
        misere => game.is_misere(),
        partizan => game.setup.partizan,
        repeat => pace.word(Remedy::Recheck),
    });
    Text { marked_up, method }
}
