//! The Lean proof by replies, for a game that need not end. Automata decide its premises.

use super::LeanParts;
use super::head::Says;
use super::kernel::Sentence;
use super::notation::{prop, terms};
use super::premises::{Premises, can_move, is_lower, is_position};
use super::written::WrittenGame;
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::theorems::replies::Replies;
use lastmove_check::{Expr, HeapTheorem, Side};
use minijinja::context;

/// Has the automata decide that each move from a lost position has a reply, to one that is lost and lower.
fn decide_replies(game: &WrittenGame, ranks: &[Expr], premises: &mut Premises) -> Option<()> {
    let first_names = Vec::from_iter(game.names.iter().map(|name| format!("#first{name}")));
    let first = Vec::from_iter(first_names.iter().map(|name| Expr::name(name)));
    let replied = can_move(game, Side::Left, &|to| {
        Sentence::applied("Lost", to).and(is_lower(game, ranks, to, &first))
    });
    premises.kernel.define(
        "Replied",
        &[game.names.clone(), first_names].concat(),
        &replied,
    )?;

    let here = game.here();
    let has_no_reply = |to: &[Expr]| {
        is_position(game, to).and(!Sentence::applied("Replied", &[to, &here].concat()))
    };
    let unanswered =
        Sentence::applied("Lost", &here).and(can_move(game, Side::Left, &has_no_reply));
    premises.refute("unanswered", &unanswered)
}

/// It is for normal play.
pub fn lean(model: &Replies, theorem: &HeapTheorem, pace: &Pace) -> Option<LeanParts> {
    let game = &WrittenGame::of(&theorem.certificate().game)?;
    if game.is_misere || !game.is_read_as(theorem.game()) {
        return None;
    }
    let mut premises = Premises::new(game, model.digits, pace)?;
    let here = game.here();
    let position = Sentence::applied("Position", &here);
    let can_reach = |set: &str| can_move(game, Side::Left, &|to| Sentence::applied(set, to));
    let lost = premises.define("Lost", &position.clone().and(Sentence::from(&model.losing)))?;
    decide_replies(game, &model.ranks, &mut premises)?;

    let winning = premises.define("Winning", &can_reach("Lost"))?;
    let drawn = premises.define(
        "Drawn",
        &position.and((!lost.clone()).and(!winning.clone())),
    )?;
    let has_draws = model.drawn.is_some();
    if has_draws {
        premises.refute("cornered", &drawn.and(!can_reach("Drawn")))?;
    } else {
        premises.refute("undrawn", &drawn)?;
        premises.refute("joins", &lost.and(winning))?;
    }

    let (head, decided) = premises.written()?;
    let last = Vec::from_iter(
        game.names
            .iter()
            .map(|name| Expr::Name(format!("{name}''"))),
    );
    let values = context! {
        has_draws,
        last => terms(&last)?,
        lower => is_lower(game, &model.ranks, &last, &here).text()?,
        falls => head.falls(&model.ranks)?,
        ..head.values.clone()
    };
    let says = if has_draws {
        Says::OutcomesWithDraws
    } else {
        Says::Outcomes
    };
    let text = head.with_statement(&[prop(&model.losing)?], says)
        + &decided
        + &template!("lean/replies.lean.txt").fill(values);
    Some(LeanParts::with(text, vec![template!("lean/Replies.lean")]))
}
