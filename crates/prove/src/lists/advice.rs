//! A strategy for lists, in words. What stands between backquotes is in the rule language.

use super::strategy::has_begun;
use lastmove_check::list_words::{amount, entries, said};
use lastmove_check::theorems::folds::{Cut, EACH, End, Manoeuvre, SEEN};
use lastmove_check::{Clause, Cond, Expr, Fold, List, ListClause, Relation, list};
use lastmove_rules::lists::ListGame;

/// How the entry of a crossing is found, if that has a plain description.
fn plain_pick(until: &Cond, of: &str, from: End, is_row: bool) -> Option<String> {
    let end = if from == End::Front { "first" } else { "last" };
    match until.conjuncts() {
        [only] if *only == has_begun() => Some(if is_row {
            format!("the {end} entry")
        } else {
            "any entry".into()
        }),
        [Cond::Compare(Expr::Fold(Fold::Len, counted), links)]
            if *links == [(Relation::Gt, Expr::int(0))] =>
        {
            let those = Some(entries(counted, SEEN)).filter(|own| !own.contains(SEEN))?;
            Some(if is_row {
                format!("the {end} of the {those}")
            } else {
                format!("one of the {those}")
            })
        }
        [begun, extreme] if *begun == has_begun() => {
            [(Fold::Max, "largest"), (Fold::Min, "smallest")]
                .into_iter()
                .find(|(fold, _)| {
                    *extreme
                        == fold
                            .of(List::name(SEEN))
                            .is(Relation::Eq, fold.of(List::name(of)))
                })
                // In a row it matters which of several equal entries is taken, and the checker verified it for this one.
                .map(|(_, size)| {
                    if is_row {
                        format!("the {end} of the {size} entries")
                    } else {
                        format!("a {size} entry")
                    }
                })
        }
        _ => None,
    }
}

/// `used` says whether a later step names a piece.
fn cut_in_words(game: &ListGame, cut: &Cut, used: &dyn Fn(&str) -> bool) -> String {
    let (is_row, whole) = (
        game.tree.list.as_ref().is_some_and(|kind| kind.is_row),
        game.heap(),
    );
    let within = if cut.of() == whole {
        String::new()
    } else {
        format!(" of `{}`", cut.of())
    };
    match cut {
        Cut::Crossing {
            of,
            from,
            until,
            into: [front, entry, back],
        } => {
            let pick = plain_pick(until, of, *from, is_row).map(|pick| pick + &within).unwrap_or_else(|| {
                let seen = game.tree.unused_name("seen");
                let (until, way) = (until.substitute(&[SEEN], &[Expr::name(&seen)]), if *from == End::Back { " from the back" } else { "" });
                format!("an entry{within} at which `{until}` turns true, as the entries are added to a list `{seen}` one by one{way}")
            });
            let sides = [(front, "before"), (back, "after")]
                .into_iter()
                .filter(|(name, _)| used(name));
            let sides = list(
                sides.map(|(name, side)| format!("`{name}` for the entries {side} it")),
                "and",
            );
            format!(
                "let `{entry}` be {pick}{}{sides}",
                if sides.is_empty() { "" } else { ", with " }
            )
        }
        Cut::Split {
            test,
            into: [passed, others],
            ..
        } => {
            let entry = game.tree.unused_name("e");
            let test = said(&test.substitute(&[EACH], &[Expr::name(&entry)]), whole);
            format!(
                "let `{passed}` be the entries {entry}{within} for which {test}, and `{others}` the others"
            )
        }
    }
}

/// What to do, without the condition.
pub fn move_in_words(game: &ListGame, own: &Manoeuvre) -> String {
    let rules = game.normal.moves.iter();
    let Some(rule) = rules.clone().nth(own.rule) else {
        return String::new();
    };
    let used = |name: &str| {
        own.cuts.iter().any(|cut| cut.of() == name)
            || own.choices.iter().flatten().any(|own| own.mentions(name))
    };
    let names = rule.clauses.iter().filter_map(|own| {
        if let ListClause::Plain(Clause::For(name, _)) = own {
            Some(name)
        } else {
            None
        }
    });
    let is_entry = |name: &String| own.cuts.iter().any(|cut| cut.entry() == Some(name));
    let is_split = |name: &String| {
        own.cuts
            .iter()
            .any(|cut| cut.entry().is_none() && cut.pieces().contains(name))
    };
    let pattern = rule.pattern.iter().flatten().zip(&own.matched);
    let pieces = pattern.filter_map(|(own, pieces)| match &pieces[..] {
        [] => Some(format!("`{}` empty", own.name)),
        [only] if *only == own.name => None,
        [only] if own.is_stretch && is_entry(only) => Some(format!("`{} = ({only},)`", own.name)),
        [only] if is_entry(only) || is_split(only) => Some(format!("`{} = {only}`", own.name)),
        _ => None,
    });
    let choice = |values: &Vec<Expr>| {
        list(
            names
                .clone()
                .zip(values)
                .map(|(name, value)| format!("`{name} = {value}`")),
            "and",
        )
    };
    let choices = match Vec::from_iter(own.choices.iter().map(choice)) {
        several if several.len() > 1 => format!("whichever of {} serves", list(several, "or")),
        one => one.concat(),
    };
    let values = list(
        pieces.chain((!choices.is_empty()).then_some(choices)),
        "and",
    );
    let play = if rules.count() > 1 {
        format!("move by rule {}", own.rule + 1)
    } else {
        "move".into()
    };
    let steps = own.cuts.iter().map(|cut| cut_in_words(game, cut, &used));
    Vec::from_iter(steps.chain([if values.is_empty() {
        play
    } else {
        format!("{play} with {values}")
    }]))
    .join("; ")
}

/// One case of a strategy, as a sentence.
pub fn manoeuvre_in_words(game: &ListGame, all: &[Manoeuvre], case: usize) -> String {
    let action = move_in_words(game, &all[case]);
    match &all[case].when {
        Some(when) => format!("If {}: {action}.", said(when, game.heap())),
        None if case > 0 => format!("Otherwise: {action}."),
        None => format!("{}{}.", action[..1].to_uppercase(), &action[1..]),
    }
}

pub fn descent_in_words(game: &ListGame, terms: &[Expr], then_row: Option<End>) -> String {
    let row = then_row.map(|end| {
        format!(
            "the {} entry that it changes",
            if end == End::Front { "first" } else { "last" }
        )
    });
    let all = Vec::from_iter(
        terms
            .iter()
            .map(|term| amount(term, game.heap()))
            .chain(row),
    );
    format!(
        "lowers {}",
        all.join("; or raises nothing named so far, and lowers ")
    )
}
