//! The proof from a verified argument. Each of its sentences is one that the checker has verified, or a cited theorem.

use crate::templates::template;
use lastmove_check::argument::{Argument, Effect, Lemma, Reason, Thesis, Why, sum};
use lastmove_check::english::glossary;
use lastmove_check::{
    Claim, Cond, Convention, Expr, Function, HeapRules, HeapTheorem, Move, Op, Relation, Side,
    Subject, list,
};
use lastmove_prove::argue::phrases::Phrases;
use lastmove_prove::argue::tidy::{clauses, parts_of, tidy};
use lastmove_rules::heaps::HeapGame;
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;

/// A longer formula is not said again in the rule language.
const MAX_FORMULA_BYTES: usize = 120;

/// One lemma in words.
#[derive(Serialize)]
struct Passage {
    side: String,
    other: String,
    /// The heap of a sum that it is about, and the later ones that have the same lemma.
    heap: String,
    alike: Vec<String>,
    /// Whether its nim-value is its size. Then each smaller size is one move away.
    is_nim: bool,
    /// The clauses of the losing condition, or the nim-value.
    thesis: Vec<String>,
    stuck: Option<String>,
    /// Whether the positions without a move are said to be none.
    always_moves: bool,
    reasons: Vec<String>,
    cases: Vec<String>,
    /// The coordinates, if the strategy is for the first being no larger.
    mirrored: Option<Vec<String>>,
}

/// The game that each lemma is about.
pub fn boards(argument: &Argument, game: &HeapRules) -> Vec<HeapRules> {
    sum::heaps(game)
        .filter(|_| argument.sum)
        .unwrap_or(vec![game.clone(); argument.lemmas.len()])
}

/// Each reason in words, with the rules that it serves.
pub fn reasons(phrases: &Phrases, lemma: &Lemma) -> Vec<(Vec<usize>, String)> {
    let mut groups: Vec<(Vec<usize>, &Reason)> = Vec::new();
    for reason in &lemma.reasons {
        match groups.iter_mut().find(|(_, known)| {
            Reason {
                rule: reason.rule,
                ..(*known).clone()
            } == *reason
        }) {
            Some((rules, _)) => rules.push(reason.rule),
            None => groups.push((vec![reason.rule], reason)),
        }
    }
    let said = |(rules, reason): (Vec<usize>, &Reason)| {
        let numbers = list(rules.iter().map(|rule| rule + 1), "or");
        let mover = match rules.len() {
            _ if lemma
                .reasons
                .iter()
                .all(|other| rules.contains(&other.rule)) =>
            {
                "a move".into()
            }
            1 => format!("rule {numbers}"),
            _ => format!("a move by rule {numbers}"),
        };
        (rules, phrases.reason(&mover, reason, &lemma.thesis))
    };
    groups.into_iter().map(said).collect()
}

fn passage(
    game: &HeapGame,
    argument: &Argument,
    board: &HeapRules,
    lemma: &Lemma,
    side: Side,
) -> Passage {
    let (phrases, count) = (
        Phrases::new(&game.tree, board, argument),
        lemma.strategy.len(),
    );
    let names = Vec::from_iter(board.names().into_iter().map(String::from));
    Passage {
        side: side.to_string(),
        other: side.other().to_string(),
        heap: names[0].clone(),
        alike: Vec::new(),
        is_nim: lemma.thesis == Thesis::Value(board.here().remove(0))
            && board.coordinates.len() == 1,
        thesis: match &lemma.thesis {
            Thesis::Losing(when) => clauses(when)
                .iter()
                .map(|clause| phrases.cond(clause))
                .collect(),
            Thesis::Value(value) => vec![phrases.math(value)],
        },
        stuck: lemma.stuck.as_ref().map(|stuck| phrases.cond(stuck)),
        always_moves: lemma.stuck == Some(board.here().remove(0).is(Relation::Lt, Expr::int(0))),
        reasons: reasons(&phrases, lemma)
            .into_iter()
            .map(|(_, says)| says)
            .collect(),
        cases: lemma
            .strategy
            .iter()
            .enumerate()
            .map(|(at, case)| phrases.case(case, at > 0 && at + 1 == count))
            .collect(),
        mirrored: lemma.mirrored.then_some(names),
    }
}

/// Whether two games of one coordinate have the same rules.
fn is_renaming(first: &HeapRules, second: &HeapRules) -> bool {
    let rules = |game: &HeapRules| {
        let (old, new) = (game.names(), first.here());
        let rule = |(_, rule): &(usize, Move)| {
            let target = rule
                .target
                .plain_states()
                .into_iter()
                .flatten()
                .flatten()
                .map(|expr| expr.substitute(&old, &new));
            (
                Vec::from_iter(target),
                Vec::from_iter(
                    rule.clauses
                        .iter()
                        .map(|clause| clause.substitute(&old, &new)),
                ),
            )
        };
        (
            game.domain.as_ref().map(|cond| cond.substitute(&old, &new)),
            Vec::from_iter(game.moves.iter().map(rule)),
        )
    };
    rules(first) == rules(second)
}

/// All the expressions that the reader meets.
fn exprs(lemma: &Lemma) -> Vec<&Expr> {
    let mut exprs = match &lemma.thesis {
        Thesis::Losing(when) => when.exprs(),
        Thesis::Value(value) => vec![value],
    };
    exprs.extend(lemma.strategy.iter().flat_map(|case| {
        case.when
            .iter()
            .flat_map(Cond::exprs)
            .chain(case.to.iter().flatten())
    }));
    for reason in &lemma.reasons {
        match &reason.why {
            Why::Worth(cond) => exprs.extend(cond.exprs()),
            Why::Effects(effects) => exprs.extend(effects.iter().flat_map(|effect| match effect {
                Effect::Keeps(term) | Effect::Changes(term) | Effect::Lowers(term, _) => vec![term],
                Effect::Leaves(cond) => cond.exprs(),
            })),
            Why::NoMove | Why::Inspection => {}
        }
    }
    exprs
}

/// `None` if the theorem has no argument about its subject.
pub fn text(game: &HeapGame, theorem: &HeapTheorem) -> Option<String> {
    let (argument, normal, of) = (
        theorem.argument()?,
        theorem.game(),
        theorem.claim().subject(),
    );
    let formulas = normal
        .sides()
        .iter()
        .map(|&side| Some((side.to_string(), theorem.argued(side)?.to_string())));
    let formulas = formulas.collect::<Option<Vec<_>>>()?;
    let (boards, phrases) = (
        boards(argument, normal),
        Phrases::new(&game.tree, normal, argument),
    );
    let mut passages: Vec<(usize, Passage)> = Vec::new();
    for (at, (board, lemma)) in boards.iter().zip(&argument.lemmas).enumerate() {
        // Two heaps of a sum need one passage if their rules differ in name only.
        let same = |(other, _): &&mut (usize, Passage)| {
            argument.sum && is_renaming(&boards[*other], board)
        };
        match passages.iter_mut().find(same) {
            Some((_, known)) => known.alike.push(format!("${}$", board.names()[0])),
            None => passages.push((
                at,
                passage(
                    game,
                    argument,
                    board,
                    lemma,
                    normal.sides()[at.min(normal.sides().len() - 1)],
                ),
            )),
        }
    }
    let met = Vec::from_iter(argument.lemmas.iter().flat_map(exprs));
    let uses = |test: fn(&Expr) -> bool| !parts_of(&met, test).is_empty();
    let coordinates = if argument.sum {
        &boards[0].coordinates
    } else {
        &normal.coordinates
    };
    let ranks = argument
        .measure
        .iter()
        .filter_map(|rank| Some(phrases.term(&tidy(&rank.expr(coordinates)?))));
    let is_users = matches!(
        theorem.claim(),
        Claim::Losing { .. } | Claim::Relation { .. } | Claim::Value { .. }
    ) && (theorem.claim().at_start()
        || theorem.formula(game.first) != theorem.argued(game.first));
    let values = context! {
        own_claim => is_users.then(|| theorem.statement_with(|text| format!("${text}$"))),
        scope => theorem.scope(|text| format!("${text}$")),
        noun => phrases.noun(),
        v => phrases.value.clone(),
        G => theorem.value_name(),
        misere => normal.convention == Convention::Misere,
        partizan => normal.partizan,
        symmetric => normal.symmetric && game.width() > 1 && !argument.sum,
        splits => normal.splits() || game.leaves_nothing(),
        of_values => of == Subject::Values,
        by_values => !argument.values().is_empty(),
        sum => argument.sum,
        heap_values => list(argument.values().iter().map(|value| phrases.math(value)), "and"),
        losing => Vec::from_iter(clauses(&argument.losing(normal, Side::Left)).iter().map(|clause| phrases.cond(clause))),
        glossary => Serde(glossary(&met)),
        xor => (argument.sum && game.width() > 2 && of == Subject::Outcomes) || uses(|part| matches!(part, Expr::Binary(Op::Xor, ..))),
        lowplace => game.width() > 1 && uses(|part| matches!(part, Expr::Call(Function::Lowplace, of) if of[1] == Expr::int(2))),
        lowfib => uses(|part| matches!(part, Expr::Call(Function::Lowfib, _))),
        ones => normal.splits() && uses(|part| matches!(part, Expr::Call(Function::Digitsum, of) if of[1] == Expr::int(2))),
        golden => uses(|part| matches!(part, Expr::Call(Function::Golden, _))),
        formulas => Serde(Vec::from_iter(formulas.into_iter().filter(|(_, formula)| formula.len() <= MAX_FORMULA_BYTES))),
        measure => Vec::from_iter(ranks),
        passages => Serde(Vec::from_iter(passages.into_iter().map(|(_, passage)| passage))),
    };
    Some(template!("proofs/argued.txt").fill(values))
}
