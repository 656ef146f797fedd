//! A theorem as JSON: for each player the formula, the reasons and the strategy, in the rule language.

use super::format::Proved;
use crate::explain::argued::{boards, reasons};
use crate::explain::conclusion::concluded;
use crate::explain::folds;
use crate::explain::lemmas::Telling;
use lastmove_base::pace::Pace;
use lastmove_check::argument::{Argument, Case};
use lastmove_check::{LemmaTheorem, Op, Range, Verified};
use lastmove_prove::lists::words::ListWords;
use lastmove_rules::kinds::AnyGame;

use lastmove_check::{
    Established, Expr, HeapRules, HeapTheorem, Heaps, ListTheorem, Relation, Side, Subject, Target,
    VALUE,
};
use lastmove_prove::argue::notation::plain;
use lastmove_prove::argue::phrases::Phrases;
use lastmove_prove::argue::tidy::tidy_case;
use lastmove_prove::family::joined;
use lastmove_prove::heaps::argued::{losing_for, stated_value};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conclusion: Option<Conclusion>,
    #[serde(flatten)]
    first: Player,
    #[serde(skip_serializing_if = "Option::is_none")]
    right: Option<Player>,
}

/// Who wins the position that was asked about, or each position of a claim in one direction.
#[derive(Serialize)]
struct Conclusion {
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    when: Option<String>,
    winner: &'static str,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    after: Option<String>,
}

impl Conclusion {
    fn of(game: &Game, theorem: &Verified) -> Option<Conclusion> {
        let winner = |first_wins| if first_wins { "first" } else { "second" };
        if let lastmove_check::Conclusion::Each { when, lost, .. } = theorem.conclusion()? {
            return Some(Conclusion {
                position: None,
                when: Some(when.to_string()),
                winner: winner(!lost),
                after: None,
            });
        }
        let concluded = concluded(game, theorem)?;
        Some(Conclusion {
            position: Some(concluded.position),
            when: None,
            winner: winner(concluded.first_wins),
            after: concluded.after,
        })
    }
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
fn recommendation(game: &Game, case: &Case) -> Recommendation {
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
        Established::Range(_, range) if theorem.claim().subject() == Subject::Outcomes => {
            range_strategy(range, theorem.game())
        }
        _ => Vec::new(),
    }
}

/// The winning moves of `take a..b`, as its proof gives them.
fn range_strategy(range: &Range, game: &HeapRules) -> Vec<Case> {
    let heap = game.here().remove(0);
    let remainder = heap.clone().op(Op::Mod, range.period());
    let taking = |when, amount: Expr| Case {
        when,
        to: vec![vec![heap.clone().op(Op::Sub, amount)]],
        by: Vec::new(),
    };
    if game.has_values() {
        return vec![taking(None, remainder.op(Op::Min, range.most.clone()))];
    }
    let is_late = remainder
        .clone()
        .is(Relation::Ge, Expr::int(2).op(Op::Mul, range.least.clone()));
    vec![
        taking(Some(is_late), remainder.op(Op::Sub, range.least.clone())),
        taking(None, range.most.clone()),
    ]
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
            Proved::Lemma(game, theorem) => Player::of_lemma(game, theorem, side),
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
        let words = ListWords::plain(game);
        let strategy = folds::strategy(&words, theorem.proof(), side);
        let player = &theorem.proof().players[side as usize];
        let recommendation = |index: usize| Recommendation {
            when: player.wins[index]
                .when
                .as_ref()
                .map_or(format!("len({}) >= 0", game.heap()), ToString::to_string),
            to: plain(&strategy.moves(index)),
        };
        let reasons = player
            .explanation
            .iter()
            .flat_map(|explanation| &explanation.reasons);
        Player {
            formula: Some(player.loses.to_string()),
            reasons: reasons
                .map(|reason| RuleReason {
                    rule: game.tree.rules[reason.rule].to_string(),
                    says: plain(&folds::reason(&words, reason)),
                })
                .collect(),
            strategy: (0..player.wins.len()).map(recommendation).collect(),
        }
    }

    fn of_lemma(game: &Game, theorem: &LemmaTheorem, side: Side) -> Player {
        let telling = Telling::new(game, theorem);
        let mut strategy = Vec::from_iter(
            telling
                .strategy()
                .iter()
                .map(|case| recommendation(game, case)),
        );
        // The strategy of a game on heaps is always in the rule language.
        if game.has_list() {
            strategy.extend(telling.strategy_in_words().map(|to| Recommendation {
                when: telling.always().to_string(),
                to: to.into(),
            }));
        }
        Player {
            formula: theorem.coverage(side).losing().map(|cond| cond.to_string()),
            reasons: Vec::new(),
            strategy,
        }
    }
}

/// `method` is the form of the argument, if the proof gives a reason for each step.
pub fn as_json(
    game: &AnyGame,
    theorem: &Verified,
    method: Option<&'static str>,
    pace: &Pace,
) -> String {
    let proved = Proved::new(game, theorem);
    let first = Player::of(proved, Side::Left, pace);
    // A table of cases in the text is no strategy that a program could follow.
    let lacks_strategy = matches!(theorem, Verified::Heaps(theorem) if matches!(theorem.established(), Established::Subtraction(..)) && theorem.argument().is_none());
    let method = method.filter(|_| !lacks_strategy);
    let right = game
        .setup
        .partizan
        .then(|| Player::of(proved, Side::Right, pace));
    let document = Document {
        format: 1,
        rules: game.tree.with_values(),
        statement: theorem.statement(),
        explained: method.is_some(),
        method,
        conclusion: Conclusion::of(game, theorem),
        first,
        right,
    };
    serde_json::to_string_pretty(&document).expect("it has only string keys") + "\n"
}
