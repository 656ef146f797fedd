//! A theorem as data, in the rule language.

use crate::argue::phrases::{Phrases, plain};
use crate::argue::tidy::tidy_case;
use crate::budget::Pace;
use crate::explain::argued::{boards, reasons};
use crate::family::joined;
use crate::lists::advice::move_in_words;
use crate::lists::umpire::folds_proof;
use crate::prove::argued::{losing_for, stated_value};
use crate::rules::Game;
use lastmove_check::argument::Case;
use lastmove_check::{Established, Expr, Heaps, Relation, Side, Subject, Target, VALUE, Verified};
use serde::Serialize;

#[derive(Serialize)]
struct Document {
    format: u32,
    rules: String,
    statement: String,
    explained: bool,
    #[serde(flatten)]
    first: Half,
    #[serde(skip_serializing_if = "Option::is_none")]
    right: Option<Half>,
}

/// What is said of one player.
#[derive(Serialize)]
struct Half {
    #[serde(skip_serializing_if = "Option::is_none")]
    formula: Option<String>,
    reasons: Vec<Said>,
    strategy: Vec<Recommendation>,
}

#[derive(Serialize)]
struct Said {
    rule: String,
    says: String,
}

#[derive(Serialize)]
struct Recommendation {
    when: String,
    #[serde(rename = "move")]
    to: String,
}

fn advice(game: &Game, case: &Case) -> Recommendation {
    let Case { when, mut to, .. } = tidy_case(&case.substitute(&[VALUE], &[Expr::Name(game.tree.unused_name("v"))]));
    // Open parameters are no part of a position.
    to.iter_mut().for_each(|heap| heap.truncate(game.tree.position.len()));
    let always = || Expr::name(game.heap()).is(Relation::Ge, Expr::int(0));
    let to = match to.len() {
        1 => Target::State(to.remove(0)),
        _ => Target::Heaps { heaps: to.into_iter().map(Heaps::State).collect(), copies: None },
    };
    Recommendation { when: when.unwrap_or_else(always).to_string(), to: to.to_string() }
}

fn half(game: &Game, theorem: &Verified, side: Side, pace: &Pace) -> Half {
    let (normal, of) = (theorem.game(), theorem.claim().subject());
    let formula = match of {
        _ if theorem.claim().at_start() => theorem.formula(side).map(|cond| cond.to_string()),
        Subject::Outcomes => losing_for(theorem, side, pace).map(|cond| cond.to_string()),
        Subject::Values => stated_value(theorem).map(|value| value.to_string()),
    };
    let mut half = Half { formula, reasons: Vec::new(), strategy: Vec::new() };
    if let Established::Cases(_, model) = theorem.established() {
        half.strategy =
            joined::strategy(model, side).unwrap_or_default().iter().map(|case| advice(game, case)).collect();
    }
    for own in folds_proof(theorem).iter().flat_map(|proof| &proof.players[side as usize].wins) {
        let when = own.when.as_ref().map_or(format!("len({}) >= 0", game.heap()), ToString::to_string);
        half.strategy.push(Recommendation { when, to: move_in_words(game, own).replace('`', "") });
    }
    let Some(argument) = theorem.argument() else { return half };
    let order = if normal.symmetric && game.width() > 1 && !argument.sum {
        "With the coordinates in the order in which it is written: "
    } else {
        ""
    };
    for (at, (board, lemma)) in boards(argument, normal).iter().zip(&argument.lemmas).enumerate() {
        let own = reasons(&Phrases::new(&game.tree, board, argument), lemma);
        let said = |(rules, says): (Vec<usize>, String)| {
            rules.into_iter().map(move |rule| Said {
                rule: game.tree.rules[rule].to_string(),
                says: format!("{order}{}", plain(&says)),
            })
        };
        half.reasons.extend(own.into_iter().filter(|_| !normal.partizan || at == side as usize).flat_map(said));
    }
    let cases = if of == Subject::Values && !argument.sum {
        argument.lemmas[0].cases(normal)
    } else {
        argument.cases(normal, side)
    };
    Half { strategy: cases.iter().map(|case| advice(game, case)).collect(), ..half }
}

pub fn as_json(game: &Game, theorem: &Verified, pace: &Pace) -> String {
    let document = Document {
        format: 1,
        rules: game.tree.with_values(),
        statement: theorem.statement(),
        explained: theorem.argued(Side::Left).is_some() || folds_proof(theorem).is_some(),
        first: half(game, theorem, Side::Left, pace),
        right: game.normal.partizan.then(|| half(game, theorem, Side::Right, pace)),
    };
    serde_json::to_string_pretty(&document).expect("it has only string keys") + "\n"
}
