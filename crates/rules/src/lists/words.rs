//! Says the rules of a game on a list, or with a score, back in words.

use crate::lists::ListGame;
use lastmove_check::list_words::{amount, said};
use lastmove_check::{
    Binder, Clause, Expr, Item, List, ListClause, ListKind, ListMove, TAKEN, list,
};

fn position(game: &ListGame, kind: Option<&ListKind>) -> Option<String> {
    let names = game.normal.names();
    let bounds = game.normal.domain.as_ref().map_or(String::new(), |cond| {
        format!(", where {}", said(cond, names[0]))
    });
    let whole = match (kind, &names[..]) {
        (Some(kind), [name, others @ ..]) => {
            let (noun, order) = if kind.is_row {
                ("row", "in order")
            } else {
                ("bag", "in no order")
            };
            let others = others.first().map_or(String::new(), |_| {
                format!(", with {} from 0 up", list(others, "and"))
            });
            let sign = if kind.signed {
                "of either sign"
            } else {
                "from 0 up"
            };
            format!(
                "a {noun} {name} of any number of entries {order}, each a whole number {sign}{others}"
            )
        }
        (_, [_]) if bounds.is_empty() => return None,
        _ => format!("{}, from 0 up", list(&names, "and")),
    };
    Some(format!(
        "A position is {whole}{bounds}. No move may leave these bounds."
    ))
}

fn choosing(pattern: &[Binder], is_row: bool) -> String {
    let names = |is_stretch: bool| {
        Vec::from_iter(
            pattern
                .iter()
                .filter(|own| own.is_stretch == is_stretch)
                .map(|own| &own.name),
        )
    };
    if is_row {
        let piece = |own: &Binder| {
            format!(
                "{} {}",
                if own.is_stretch {
                    "a stretch"
                } else {
                    "an entry"
                },
                own.name
            )
        };
        let pieces = if pattern.is_empty() {
            "empty".into()
        } else {
            Vec::from_iter(pattern.iter().map(piece)).join(", then ")
        };
        return format!("see the row as {pieces}");
    }
    let (entries, mut parts) = (names(false), names(true));
    let rest = parts
        .pop()
        .map_or("leaving nothing".into(), |rest| format!("leaving {rest}"));
    let chosen = entries
        .iter()
        .map(|name| format!("an entry {name}"))
        .chain(parts.iter().map(|name| format!("any part {name}")));
    match list(chosen, "and") {
        chosen if chosen.is_empty() => format!("look at the bag, {rest}"),
        chosen => format!("pick {chosen}, {rest}"),
    }
}

fn clause(clause: &ListClause, main: &str) -> String {
    match clause {
        ListClause::Plain(Clause::If(cond)) => format!("if {}", said(cond, main)),
        ListClause::Plain(Clause::For(name, set)) => match &set[..] {
            [Item::Range(low, Some(high))] => {
                format!("for any {name} from {low} to {}", amount(high, main))
            }
            [Item::Range(low, None)] => format!("for any {name} from {low} up"),
            _ => format!("where {name} is {}", crate::set_words::set(set)),
        },
        ListClause::Entries(name, list) => format!("for any entry {name} of {list}"),
        ListClause::Between(name, low, high) => {
            let test = low.test.as_ref().map_or(String::new(), |test| {
                format!(" for which {}", said(test, main))
            });
            format!(
                "for any list {name} that has a number from {} to {high} for each {} of {}{test}",
                low.value, low.name, low.of
            )
        }
    }
}

fn choice(game: &ListGame, rule: &ListMove, kind: Option<&ListKind>) -> String {
    let main = game.heap();
    let rule = &with_named_amount(rule, &game.tree.unused_name("amount"));
    let chosen = rule
        .pattern
        .as_ref()
        .zip(kind)
        .map(|(pattern, kind)| choosing(pattern, kind.is_row) + ", and ");
    let target = match &rule.list {
        Some(List::Name(name)) if rule.numbers.is_empty() => format!("leave only {name}"),
        _ => format!("move to {}", rule.target_text()),
    };
    let clauses: String = rule
        .clauses
        .iter()
        .map(|own| format!(", {}", clause(own, main)))
        .collect();
    let score = rule.score.as_ref().map_or(String::new(), |score| {
        format!(", and score {}", amount(score, main))
    });
    format!("{}{target}{clauses}{score}", chosen.unwrap_or_default())
}

/// The normal form of a `take` has a name for the amount that no user could read.
fn with_named_amount(rule: &ListMove, name: &str) -> ListMove {
    let named = [Expr::name(name)];
    let mut rule = rule.clone();
    for number in rule.numbers.iter_mut().chain(&mut rule.score) {
        *number = number.substitute(&[TAKEN], &named);
    }
    for clause in &mut rule.clauses {
        match clause {
            ListClause::Plain(Clause::For(bound, _)) if bound == TAKEN => *bound = name.into(),
            ListClause::Plain(Clause::If(cond)) => *cond = cond.substitute(&[TAKEN], &named),
            _ => {}
        }
    }
    rule
}

/// The positions and the moves.
pub fn sentences(game: &ListGame) -> Vec<String> {
    let (normal, kind) = (&game.normal, game.normal.list.as_ref());
    let mut sentences = Vec::from_iter(position(game, kind));
    sentences.extend(
        kind.and_then(|kind| kind.drop.as_ref())
            .map(|size| format!("An entry of {} vanishes.", size.0)),
    );
    let started = normal
        .coordinates
        .iter()
        .filter_map(|own| Some((&own.name, own.start.as_ref()?)));
    sentences.extend(
        started.map(|(name, start)| format!("Unless it is given, {name} starts as {start}.")),
    );
    for &side in normal.sides() {
        let who = if normal.partizan {
            side.to_string()
        } else {
            "A player".into()
        };
        let own = game
            .normal
            .moves
            .iter()
            .zip(1..)
            .filter(|(rule, _)| rule.side != Some(side.other()));
        let numbered = |(rule, number): (&ListMove, usize)| match game.normal.moves.len() {
            1 => choice(game, rule, kind),
            _ => format!("{} (rule {number})", choice(game, rule, kind)),
        };
        sentences.push(match Vec::from_iter(own.map(numbered)) {
            choices if choices.is_empty() => format!("{who} never has a move."),
            choices => format!("{who} may {}.", choices.join("; or ")),
        });
    }
    if game
        .normal
        .moves
        .iter()
        .flat_map(|rule| rule.pattern.iter().flatten())
        .any(|own| own.is_stretch)
    {
        let noun = if kind.is_some_and(|kind| kind.is_row) {
            "stretch"
        } else {
            "part"
        };
        sentences.push(format!(
            "A {noun} may be empty, and three dots stand for its entries."
        ));
    }
    sentences.extend(
        game.tree
            .to_string()
            .contains('/')
            .then(|| "Division rounds down.".into()),
    );
    sentences
}
