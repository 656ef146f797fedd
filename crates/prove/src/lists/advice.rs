//! A strategy for lists, in words. What stands between backquotes is in the rule language.
//!
//! Each case reads like "If the sum is odd: let `x` be a largest entry; move with `k = 1`."

use super::strategy::has_begun;
use lastmove_check::list_words::{amount, entries, said};
use lastmove_check::theorems::folds::{Cut, EACH, End, SEEN, StrategyMove};
use lastmove_check::{
    Binder, Clause, Cond, Expr, Fold, List, ListClause, ListMove, Relation, list,
};
use lastmove_rules::lists::ListGame;

/// One case of a strategy, as a sentence.
pub fn strategy_move_in_words(game: &ListGame, cases: &[StrategyMove], index: usize) -> String {
    let action = move_in_words(game, &cases[index]);
    match &cases[index].when {
        Some(when) => format!("If {}: {action}.", said(when, game.heap())),
        None if index > 0 => format!("Otherwise: {action}."),
        None => format!("{}{}.", action[..1].to_uppercase(), &action[1..]),
    }
}

/// What a case says to do, without its condition: each cut, and then the move.
pub fn move_in_words(game: &ListGame, case: &StrategyMove) -> String {
    let rules = &game.normal.moves;
    let Some(rule) = rules.get(case.rule) else {
        return String::new();
    };
    let mut values = Vec::new();
    for (binder, pieces) in rule.pattern.iter().flatten().zip(&case.matched) {
        values.extend(binding_in_words(case, binder, pieces));
    }
    let choices = choices_in_words(case, rule);
    if !choices.is_empty() {
        values.push(choices);
    }

    let mut play = if rules.len() > 1 {
        format!("move by rule {}", case.rule + 1)
    } else {
        "move".into()
    };
    if !values.is_empty() {
        play = format!("{play} with {}", list(values, "and"));
    }
    let mut steps = Vec::from_iter(case.cuts.iter().map(|cut| cut_in_words(game, case, cut)));
    steps.push(play);
    steps.join("; ")
}

/// What each move lowers, in words that follow "each move".
pub fn descent_in_words(game: &ListGame, terms: &[Expr], then_row: Option<End>) -> String {
    let mut amounts = Vec::from_iter(terms.iter().map(|term| amount(term, game.heap())));
    if let Some(end) = then_row {
        amounts.push(format!("the {} entry that it changes", first_or_last(end)));
    }
    format!(
        "lowers {}",
        amounts.join("; or raises nothing named so far, and lowers ")
    )
}

fn first_or_last(end: End) -> &'static str {
    match end {
        End::Front => "first",
        End::Back => "last",
    }
}

/// Which pieces a name of the rule's pattern gets. `None` where that goes without saying.
fn binding_in_words(case: &StrategyMove, binder: &Binder, pieces: &[String]) -> Option<String> {
    let name = &binder.name;
    let piece = match pieces {
        [] => return Some(format!("`{name}` empty")),
        [only] if only != name => only,
        _ => return None,
    };
    let is_entry = case.cuts.iter().any(|cut| cut.entry() == Some(piece));
    let is_from_split = case
        .cuts
        .iter()
        .any(|cut| cut.entry().is_none() && cut.pieces().contains(piece));
    if is_entry && binder.is_stretch {
        Some(format!("`{name} = ({piece},)`"))
    } else if is_entry || is_from_split {
        Some(format!("`{name} = {piece}`"))
    } else {
        None
    }
}

/// The values that the case gives to the `for`s of its rule. Empty if there are none.
fn choices_in_words(case: &StrategyMove, rule: &ListMove) -> String {
    let mut names = Vec::new();
    for clause in &rule.clauses {
        if let ListClause::Plain(Clause::For(name, _)) = clause {
            names.push(name);
        }
    }
    let mut choices = Vec::new();
    for values in &case.choices {
        let pairs = names.iter().zip(values);
        choices.push(list(
            pairs.map(|(name, value)| format!("`{name} = {value}`")),
            "and",
        ));
    }
    if choices.len() > 1 {
        return format!("whichever of {} serves", list(choices, "or"));
    }
    choices.concat()
}

/// One cut of a case, such as "let `x` be a largest entry".
fn cut_in_words(game: &ListGame, case: &StrategyMove, cut: &Cut) -> String {
    match cut {
        Cut::Crossing {
            of,
            from,
            until,
            into: [front, entry, back],
        } => {
            let pick = pick_in_words(game, of, *from, until);
            let mut sides = Vec::new();
            for (name, side) in [(front, "before"), (back, "after")] {
                if is_used(case, name) {
                    sides.push(format!("`{name}` for the entries {side} it"));
                }
            }
            if sides.is_empty() {
                return format!("let `{entry}` be {pick}");
            }
            format!("let `{entry}` be {pick}, with {}", list(sides, "and"))
        }
        Cut::Split {
            of,
            test,
            into: [passed, others],
        } => {
            let entry = game.tree.unused_name("e");
            let within = of_stretch(game, of);
            let test = said(
                &test.substitute(&[EACH], &[Expr::name(&entry)]),
                game.heap(),
            );
            format!(
                "let `{passed}` be the entries {entry}{within} for which {test}, and `{others}` the others"
            )
        }
    }
}

/// Whether a cut or a choice of the case names this piece.
fn is_used(case: &StrategyMove, piece: &str) -> bool {
    case.cuts.iter().any(|cut| cut.of() == piece)
        || case
            .choices
            .iter()
            .flatten()
            .any(|value| value.mentions(piece))
}

/// The words that say which stretch is meant. The game's whole list needs none.
fn of_stretch(game: &ListGame, stretch: &str) -> String {
    if stretch == game.heap() {
        String::new()
    } else {
        format!(" of `{stretch}`")
    }
}

/// The entry of a stretch at which `until` turns true, in plain words if there are any, and else by the definition.
fn pick_in_words(game: &ListGame, stretch: &str, from: End, until: &Cond) -> String {
    let is_row = game.tree.list.as_ref().is_some_and(|kind| kind.is_row);
    let within = of_stretch(game, stretch);
    if let Some(pick) = plain_pick(until, stretch, from, is_row) {
        return pick + &within;
    }
    let seen = game.tree.unused_name("seen");
    let until = until.substitute(&[SEEN], &[Expr::name(&seen)]);
    let way = if from == End::Back {
        " from the back"
    } else {
        ""
    };
    format!(
        "an entry{within} at which `{until}` turns true, as the entries are added to a list `{seen}` one by one{way}"
    )
}

/// Words such as "the first entry" or "a largest entry" for the entry at which `until` turns true, if it has any.
fn plain_pick(until: &Cond, stretch: &str, from: End, is_row: bool) -> Option<String> {
    let end = first_or_last(from);
    match until.conjuncts() {
        [only] if *only == has_begun() => Some(if is_row {
            format!("the {end} entry")
        } else {
            "any entry".into()
        }),
        [Cond::Compare(Expr::Fold(Fold::Len, counted), links)]
            if *links == [(Relation::Gt, Expr::int(0))] =>
        {
            let those = entries(counted, SEEN);
            if those.contains(SEEN) {
                None
            } else if is_row {
                Some(format!("the {end} of the {those}"))
            } else {
                Some(format!("one of the {those}"))
            }
        }
        [begun, reached] if *begun == has_begun() => {
            let size = extreme_in_words(reached, stretch)?;
            // In a row it matters which of several equal entries is taken, and the checker verified it for this one.
            Some(if is_row {
                format!("the {end} of the {size} entries")
            } else {
                format!("a {size} entry")
            })
        }
        _ => None,
    }
}

/// "largest" or "smallest", if the condition says that the entries passed so far include such an entry of the stretch.
fn extreme_in_words(cond: &Cond, stretch: &str) -> Option<&'static str> {
    for (fold, word) in [(Fold::Max, "largest"), (Fold::Min, "smallest")] {
        let so_far = fold.of(List::name(SEEN));
        if *cond == so_far.is(Relation::Eq, fold.of(List::name(stretch))) {
            return Some(word);
        }
    }
    None
}
