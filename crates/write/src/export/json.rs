//! A theorem as JSON: for each player the formula, the reasons and the strategy, in the rule language.

use super::format::Proved;
use crate::explain::argued::{boards, reasons};
use lastmove_base::pace::Pace;
use lastmove_check::argument::{Argument, Case};
use lastmove_check::theorems::folds::StrategyMove;
use lastmove_check::{
    Established, Expr, HeapRules, HeapTheorem, Heaps, ListTheorem, Relation, Side, Subject, Target,
    VALUE,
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
    first: Player,
    #[serde(skip_serializing_if = "Option::is_none")]
    right: Option<Player>,
}

/// What is said of one player.
#[derive(Serialize)]
struct Player {
    #[serde(skip_serializing_if = "Option::is_none")]
    formula: Option<String>,
    reasons: Vec<RuleReason>,
    strategy: Vec<Recommendation>,
}

/// What the argument says of the moves of one rule.
#[derive(Serialize)]
struct RuleReason {
    rule: String,
    says: String,
}

#[derive(Serialize)]
struct Recommendation {
    when: String,
    #[serde(rename = "move")]
    to: String,
}

/// One case of a strategy, in the rule language.
fn recommendation(game: &HeapGame, case: &Case) -> Recommendation {
    let value_name = Expr::Name(game.tree.unused_name("v"));
    let Case { when, mut to, .. } = tidy_case(&case.substitute(&[VALUE], &[value_name]));
    // Open parameters are no part of a position.
    for heap in &mut to {
        heap.truncate(game.tree.position.len());
    }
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

/// The condition under which a side loses, or the expression for the nim-value.
fn formula(theorem: &HeapTheorem, side: Side, pace: &Pace) -> Option<String> {
    if theorem.claim().at_start() {
        return theorem.formula(side).map(|cond| cond.to_string());
    }
    match theorem.claim().subject() {
        Subject::Outcomes => losing_for(theorem, side, pace).map(|cond| cond.to_string()),
        Subject::Values => stated_value(theorem).map(|value| value.to_string()),
    }
}

/// The cases of a side's strategy, from the theorem's argument or from its cases of the parameters.
fn strategy(theorem: &HeapTheorem, side: Side) -> Vec<Case> {
    if let Some(argument) = theorem.argument() {
        if theorem.claim().subject() == Subject::Values && !argument.sum {
            return argument.lemmas[0].cases(theorem.game());
        }
        return argument.cases(theorem.game(), side);
    }
    match theorem.established() {
        Established::Cases(_, model) => joined::strategy(model, side).unwrap_or_default(),
        _ => Vec::new(),
    }
}

/// What an argument says of each of a side's rules, in plain words.
fn rule_reasons(
    game: &HeapGame,
    normal: &HeapRules,
    argument: &Argument,
    side: Side,
) -> Vec<RuleReason> {
    let order = if normal.symmetric && game.width() > 1 && !argument.sum {
        "With the coordinates in the order in which it is written: "
    } else {
        ""
    };
    let boards = boards(argument, normal);
    let mut all = Vec::new();
    for (index, (board, lemma)) in boards.iter().zip(&argument.lemmas).enumerate() {
        if normal.partizan && index != side as usize {
            continue;
        }
        for (rules, says) in reasons(&Phrases::new(&game.tree, board, argument), lemma) {
            for rule in rules {
                all.push(RuleReason {
                    rule: game.tree.rules[rule].to_string(),
                    says: format!("{order}{}", plain(&says)),
                });
            }
        }
    }
    all
}

impl Player {
    fn of(proved: Proved, side: Side, pace: &Pace) -> Player {
        match proved {
            Proved::Heaps(game, theorem) => Player::of_heaps(game, theorem, side, pace),
            Proved::Lists(game, theorem) => Player::of_lists(game, theorem, side),
        }
    }

    fn of_heaps(game: &HeapGame, theorem: &HeapTheorem, side: Side, pace: &Pace) -> Player {
        Player {
            formula: formula(theorem, side, pace),
            reasons: match theorem.argument() {
                Some(argument) => rule_reasons(game, theorem.game(), argument, side),
                None => Vec::new(),
            },
            strategy: strategy(theorem, side)
                .iter()
                .map(|case| recommendation(game, case))
                .collect(),
        }
    }

    fn of_lists(game: &ListGame, theorem: &ListTheorem, side: Side) -> Player {
        let recommendation = |case: &StrategyMove| Recommendation {
            when: match &case.when {
                Some(when) => when.to_string(),
                None => format!("len({}) >= 0", game.heap()),
            },
            to: plain(&move_in_words(game, case)),
        };
        let wins = &theorem.proof().players[side as usize].wins;
        Player {
            formula: Some(theorem.rule().loses[side as usize].to_string()),
            reasons: Vec::new(),
            strategy: wins.iter().map(recommendation).collect(),
        }
    }
}

pub fn as_json(proved: Proved, pace: &Pace) -> String {
    let (game, statement): (&Game, String) = match proved {
        Proved::Heaps(game, theorem) => (game, theorem.statement()),
        Proved::Lists(game, theorem) => (game, theorem.statement()),
    };
    let explained = match proved {
        Proved::Heaps(_, theorem) => theorem.argued(Side::Left).is_some(),
        Proved::Lists(..) => true,
    };
    let right = game
        .setup
        .partizan
        .then(|| Player::of(proved, Side::Right, pace));
    let document = Document {
        format: 1,
        rules: game.tree.with_values(),
        statement,
        explained,
        first: Player::of(proved, Side::Left, pace),
        right,
    };
    serde_json::to_string_pretty(&document).expect("it has only string keys") + "\n"
}
