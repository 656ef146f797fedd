//! A theorem as data, in the rule language.

use crate::explain::argued::{boards, reasons};
use crate::export::format::Proved;
use lastmove_base::pace::Pace;
use lastmove_check::argument::Case;
use lastmove_check::theorems::folds::Manoeuvre;
use lastmove_check::{
    Established, Expr, HeapTheorem, Heaps, ListTheorem, Relation, Side, Subject, Target, VALUE,
};
use lastmove_prove::argue::phrases::{Phrases, plain};
use lastmove_prove::argue::tidy::tidy_case;
use lastmove_prove::family::joined;
use lastmove_prove::heaps::argued::{losing_for, stated_value};
use lastmove_prove::lists::advice::move_in_words;
use lastmove_rules::game::Game;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::lists::ListGame;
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

fn advice(game: &HeapGame, case: &Case) -> Recommendation {
    let Case { when, mut to, .. } =
        tidy_case(&case.substitute(&[VALUE], &[Expr::Name(game.tree.unused_name("v"))]));
    // Open parameters are no part of a position.
    to.iter_mut()
        .for_each(|heap| heap.truncate(game.tree.position.len()));
    let always = || Expr::name(game.heap()).is(Relation::Ge, Expr::int(0));
    let to = match to.len() {
        1 => Target::State(to.remove(0)),
        _ => Target::Heaps {
            heaps: to.into_iter().map(Heaps::State).collect(),
            copies: None,
        },
    };
    Recommendation {
        when: when.unwrap_or_else(always).to_string(),
        to: to.to_string(),
    }
}

fn half(game: &HeapGame, theorem: &HeapTheorem, side: Side, pace: &Pace) -> Half {
    let (normal, of) = (theorem.game(), theorem.claim().subject());
    let formula = match of {
        _ if theorem.claim().at_start() => theorem.formula(side).map(|cond| cond.to_string()),
        Subject::Outcomes => losing_for(theorem, side, pace).map(|cond| cond.to_string()),
        Subject::Values => stated_value(theorem).map(|value| value.to_string()),
    };
    let mut half = Half {
        formula,
        reasons: Vec::new(),
        strategy: Vec::new(),
    };
    if let Established::Cases(_, model) = theorem.established() {
        half.strategy = joined::strategy(model, side)
            .unwrap_or_default()
            .iter()
            .map(|case| advice(game, case))
            .collect();
    }
    let Some(argument) = theorem.argument() else {
        return half;
    };
    let order = if normal.symmetric && game.width() > 1 && !argument.sum {
        "With the coordinates in the order in which it is written: "
    } else {
        ""
    };
    for (at, (board, lemma)) in boards(argument, normal)
        .iter()
        .zip(&argument.lemmas)
        .enumerate()
    {
        let own = reasons(&Phrases::new(&game.tree, board, argument), lemma);
        let said = |(rules, says): (Vec<usize>, String)| {
            rules.into_iter().map(move |rule| Said {
                rule: game.tree.rules[rule].to_string(),
                says: format!("{order}{}", plain(&says)),
            })
        };
        half.reasons.extend(
            own.into_iter()
                .filter(|_| !normal.partizan || at == side as usize)
                .flat_map(said),
        );
    }
    let cases = if of == Subject::Values && !argument.sum {
        argument.lemmas[0].cases(normal)
    } else {
        argument.cases(normal, side)
    };
    Half {
        strategy: cases.iter().map(|case| advice(game, case)).collect(),
        ..half
    }
}

fn list_half(game: &ListGame, theorem: &ListTheorem, side: Side) -> Half {
    let recommendation = |case: &Manoeuvre| {
        let when = case
            .when
            .as_ref()
            .map_or(format!("len({}) >= 0", game.heap()), ToString::to_string);
        Recommendation {
            when,
            to: plain(&move_in_words(game, case)),
        }
    };
    let strategy = theorem.proof().players[side as usize]
        .wins
        .iter()
        .map(recommendation)
        .collect();
    Half {
        formula: Some(theorem.rule().loses[side as usize].to_string()),
        reasons: Vec::new(),
        strategy,
    }
}

pub fn as_json(proved: Proved, pace: &Pace) -> String {
    let (game, statement, explained): (&Game, _, _) = match proved {
        Proved::Heaps(game, theorem) => (
            game,
            theorem.statement(),
            theorem.argued(Side::Left).is_some(),
        ),
        Proved::Lists(game, theorem) => (game, theorem.statement(), true),
    };
    let half_of = |side| match proved {
        Proved::Heaps(game, theorem) => half(game, theorem, side, pace),
        Proved::Lists(game, theorem) => list_half(game, theorem, side),
    };
    let right = game.setup.partizan.then(|| half_of(Side::Right));
    let document = Document {
        format: 1,
        rules: game.tree.with_values(),
        statement,
        explained,
        first: half_of(Side::Left),
        right,
    };
    serde_json::to_string_pretty(&document).expect("it has only string keys") + "\n"
}
