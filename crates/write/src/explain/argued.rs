//! The proof from a verified argument. Each of its sentences is one that the checker has verified, or a cited theorem.
//!
//! An argument has a lemma for each side or, if the game is a sum of its coordinates, for each of those. A lemma has a
//! thesis, the reasons why no move keeps it, and a strategy. Each lemma becomes one [`Passage`].

use super::essay::Text;
use crate::templates::template;
use lastmove_check::argument::{Argument, Effect, Lemma, Reason, Thesis, Why, sum};
use lastmove_check::english::glossary;
use lastmove_check::{
    Claim, Clause, Cond, Convention, Expr, Function, HeapRules, HeapTheorem, Move, Op, Relation,
    Repeating, Side, Subject, list, value,
};
use lastmove_prove::argue::phrases::{Phrases, tables};
use lastmove_prove::argue::remarks::{is_table, told_landing};
use lastmove_prove::argue::tidy::{clauses, parts_of, tidy};
use lastmove_rules::heaps::HeapGame;
use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

/// A longer proof does not fit a page with its rules, and is told without the remarks on its strategy.
const MAX_WORDS_WITH_REMARKS: usize = 480;

/// How much is said of each case of a strategy.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// Also why its move is allowed, and where it lands.
    Remarks,
    MovesOnly,
}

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
    /// When there is no move.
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
    if argument.sum
        && let Some(heaps) = sum::heaps(game)
    {
        return heaps;
    }
    vec![game.clone(); argument.lemmas.len()]
}

/// Each reason in words, with the rules that it serves.
pub fn reasons(phrases: &Phrases, lemma: &Lemma) -> Vec<(Vec<usize>, String)> {
    let mut groups: Vec<(Vec<usize>, &Reason)> = Vec::new();
    for reason in &lemma.reasons {
        match groups
            .iter_mut()
            .find(|(_, known)| differ_only_in_rule(known, reason))
        {
            Some((rules, _)) => rules.push(reason.rule),
            None => groups.push((vec![reason.rule], reason)),
        }
    }
    let mut said = Vec::new();
    for (rules, reason) in groups {
        let mut words = phrases.reason(&moves_in_words(&rules, lemma), reason, &lemma.thesis);
        let facts = lemma.facts.iter().filter(|fact| {
            rules.contains(&fact.rule) && reason.from.is_none() && reason.taking.is_none()
        });
        let facts = Vec::from_iter(
            facts
                .map(|fact| phrases.fact(fact))
                .filter(|fact| !fact.is_empty()),
        );
        if !facts.is_empty() {
            words = format!(
                "{} So {}{}",
                facts.join(" "),
                words[..1].to_lowercase(),
                &words[1..]
            );
        }
        said.push((rules, words));
    }
    said
}

fn differ_only_in_rule(first: &Reason, second: &Reason) -> bool {
    let renumbered = Reason {
        rule: second.rule,
        ..first.clone()
    };
    renumbered == *second
}

/// What a sentence calls a move by one of these rules. If they are all the lemma's rules, they need no numbers.
fn moves_in_words(rules: &[usize], lemma: &Lemma) -> String {
    if lemma
        .reasons
        .iter()
        .all(|reason| rules.contains(&reason.rule))
    {
        return "a move".into();
    }
    let numbers = list(rules.iter().map(|rule| rule + 1), "or");
    if rules.len() == 1 {
        format!("rule {numbers}")
    } else {
        format!("a move by rule {numbers}")
    }
}

/// One side's lemma about the game `board`, in words.
fn passage(
    game: &HeapGame,
    argument: &Argument,
    board: &HeapRules,
    lemma: &Lemma,
    side: Side,
    detail: Detail,
) -> Passage {
    let phrases = Phrases::new(&game.tree, board, argument);
    let names = Vec::from_iter(board.names().into_iter().map(String::from));
    let heap = board.here().remove(0);
    let mut cases = Vec::new();
    for (index, case) in lemma.strategy.iter().enumerate() {
        let is_last_of_several = index > 0 && index + 1 == lemma.strategy.len();
        if detail == Detail::MovesOnly {
            cases.push(phrases.case(case, &[], None, is_last_of_several));
            continue;
        }
        cases.push(phrases.case(
            case,
            &told_landing(board, lemma, index),
            lemma.allowances.get(index).and_then(Option::as_ref),
            is_last_of_several,
        ));
    }
    Passage {
        side: side.to_string(),
        other: side.other().to_string(),
        heap: names[0].clone(),
        alike: Vec::new(),
        is_nim: lemma.thesis == Thesis::Value(heap.clone()) && board.coordinates.len() == 1,
        thesis: match &lemma.thesis {
            Thesis::Losing(when) => clauses_in_words(&phrases, when),
            Thesis::Value(value) => vec![phrases.math(value)],
        },
        stuck: lemma.stuck.as_ref().map(|stuck| phrases.cond(stuck)),
        always_moves: lemma.stuck == Some(heap.is(Relation::Lt, Expr::int(0))),
        reasons: reasons(&phrases, lemma)
            .into_iter()
            .map(|(_, says)| says)
            .collect(),
        cases,
        mirrored: lemma.mirrored.then_some(names),
    }
}

fn clauses_in_words(phrases: &Phrases, cond: &Cond) -> Vec<String> {
    clauses(cond)
        .iter()
        .map(|clause| phrases.cond(clause))
        .collect()
}

/// The lemmas in words. Two heaps of a sum need one passage if their rules differ in name only.
fn passages(
    game: &HeapGame,
    argument: &Argument,
    boards: &[HeapRules],
    sides: &[Side],
    detail: Detail,
) -> Vec<Passage> {
    let mut passages: Vec<(&HeapRules, Passage)> = Vec::new();
    for (index, (board, lemma)) in boards.iter().zip(&argument.lemmas).enumerate() {
        if argument.sum
            && let Some((_, earlier)) = passages
                .iter_mut()
                .find(|(other, _)| is_renaming(other, board))
        {
            earlier.alike.push(format!("${}$", board.names()[0]));
            continue;
        }
        let side = sides[index.min(sides.len() - 1)];
        passages.push((board, passage(game, argument, board, lemma, side, detail)));
    }
    passages.into_iter().map(|(_, passage)| passage).collect()
}

/// Whether two games of one coordinate have the same rules.
fn is_renaming(first: &HeapRules, second: &HeapRules) -> bool {
    let names = first.here();
    Renamed::of(first, &names) == Renamed::of(second, &names)
}

/// A game's rules, with other names for its coordinates.
#[derive(PartialEq)]
struct Renamed {
    domain: Option<Cond>,
    /// For each rule, the coordinates that it leaves, and its clauses.
    moves: Vec<(Vec<Expr>, Vec<Clause>)>,
}

impl Renamed {
    fn of(game: &HeapRules, new: &[Expr]) -> Renamed {
        let old = game.names();
        let rename = |(_, rule): &(usize, Move)| {
            let left = rule.target.plain_states().into_iter().flatten().flatten();
            let left = left.map(|expr| expr.substitute(&old, new));
            let clauses = rule
                .clauses
                .iter()
                .map(|clause| clause.substitute(&old, new));
            (left.collect(), clauses.collect())
        };
        Renamed {
            domain: game.domain.as_ref().map(|cond| cond.substitute(&old, new)),
            moves: game.moves.iter().map(rename).collect(),
        }
    }
}

/// All the expressions that the reader meets.
fn exprs(lemma: &Lemma) -> Vec<&Expr> {
    let mut exprs = match &lemma.thesis {
        Thesis::Losing(when) => when.exprs(),
        Thesis::Value(value) => vec![value],
    };
    for case in &lemma.strategy {
        exprs.extend(case.when.iter().flat_map(Cond::exprs));
        exprs.extend(case.to.iter().flatten());
    }
    exprs.extend(lemma.allowances.iter().flatten().flat_map(Cond::exprs));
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

/// What the template is told of the functions that the argument uses: their definitions, and which facts to cite.
fn notation(game: &HeapGame, theorem: &HeapTheorem, argument: &Argument) -> Value {
    let met = Vec::from_iter(argument.lemmas.iter().flat_map(exprs));
    let uses = |test: fn(&Expr) -> bool| !parts_of(&met, test).is_empty();
    let adds_values_by_xor =
        argument.sum && game.width() > 2 && theorem.claim().subject() == Subject::Outcomes;
    let xor = adds_values_by_xor || uses(|part| matches!(part, Expr::Binary(Op::Xor, ..)));
    let lowplace = game.width() > 1 && uses(|part| is_call_in_base_2(part, Function::Lowplace));
    let ones = theorem.game().splits() && uses(|part| is_call_in_base_2(part, Function::Digitsum));
    let lowfib = uses(|part| matches!(part, Expr::Call(Function::Lowfib, _)));
    let golden = uses(|part| matches!(part, Expr::Call(Function::Golden, _)));
    let mut glossary = glossary(&met);
    if argument
        .lemmas
        .iter()
        .all(|lemma| lemma.repeats.is_some() || !exprs(lemma).into_iter().any(is_table))
    {
        glossary.retain(|(call, _)| !call.starts_with("pick"));
    }
    let twos = argument.is_of_places() && uses(|part| is_call_in_base_2(part, Function::Lowplace));
    context! { glossary => Serde(glossary), twos, xor, lowplace, lowfib, ones, golden }
}

/// Whether an expression is a call of this function of digits, with the base 2.
fn is_call_in_base_2(expr: &Expr, function: Function) -> bool {
    matches!(expr, Expr::Call(called, arguments) if *called == function && arguments[1] == Expr::int(2))
}

/// The theorem's statement, if it is a formula of the user's that is not the argument's own.
fn users_claim(game: &HeapGame, theorem: &HeapTheorem) -> Option<String> {
    let claim = theorem.claim();
    if !matches!(
        claim,
        Claim::Losing { .. } | Claim::Relation { .. } | Claim::Value { .. }
    ) {
        return None;
    }
    if !claim.at_start() && theorem.formula(game.first) == theorem.argued(game.first) {
        return None;
    }
    Some(theorem.statement_with(|text| format!("${text}$")))
}

/// What each formula that is a table stands for, as a sentence or two.
fn tables_in_words(game: &HeapGame, argument: &Argument) -> Vec<String> {
    let repeating = argument
        .lemmas
        .iter()
        .filter_map(|lemma| lemma.repeats.as_ref());
    let mut named = Vec::new();
    let mut said = Vec::new();
    for ((formula, heap, name), repeats) in tables(&game.tree, argument).into_iter().zip(repeating)
    {
        let (Some(cycle), false) = (repeats.cycle(), named.contains(&name)) else {
            continue;
        };
        let at = |size: u64| value::value_at(&formula, size).ok();
        let words = Repeating {
            value: &at,
            cycle,
            saltus: &repeats.saltus,
        }
        .words(&heap, |text| format!("${text}$"));
        said.push(if words.contains(&format!("{name}(")) {
            words
        } else {
            format!("Write ${name}({heap})$ for the nim-value of a heap ${heap}$. {words}")
        });
        named.push(name);
    }
    said
}

/// The form of an argument.
fn method(argument: &Argument, game: &HeapRules) -> &'static str {
    let has_remainder = |lemma: &Lemma| {
        !parts_of(&exprs(lemma), |part| {
            matches!(part, Expr::Binary(Op::Mod, ..))
        })
        .is_empty()
    };
    if argument.sum {
        "nim"
    } else if game.coordinates.len() == 1
        && !game.splits()
        && argument.lemmas.iter().any(has_remainder)
    {
        "remainders"
    } else {
        "effects"
    }
}

/// The proof from the theorem's argument. `None` if it has none about its subject.
pub fn text(game: &HeapGame, theorem: &HeapTheorem) -> Option<Text> {
    let full = text_with(game, theorem, Detail::Remarks)?;
    if full.marked_up.split_whitespace().count() <= MAX_WORDS_WITH_REMARKS {
        return Some(full);
    }
    text_with(game, theorem, Detail::MovesOnly)
}

fn text_with(game: &HeapGame, theorem: &HeapTheorem, detail: Detail) -> Option<Text> {
    let argument = theorem.argument()?;
    let normal = theorem.game();
    for &side in normal.sides() {
        theorem.argued(side)?;
    }
    let boards = boards(argument, normal);
    let phrases = Phrases::new(&game.tree, normal, argument);
    let coordinates = if argument.sum {
        &boards[0].coordinates
    } else {
        &normal.coordinates
    };
    let measure: Vec<_> = argument
        .measure
        .iter()
        .filter_map(|rank| Some(phrases.term(&tidy(&rank.expr(coordinates)?))))
        .collect();
    let values = context! {
        own_claim => users_claim(game, theorem),
        scope => theorem.scope(|text| format!("${text}$")),
        noun => phrases.noun(),
        v => phrases.value.clone(),

        misere => normal.convention == Convention::Misere,
        partizan => normal.partizan,
        symmetric => normal.symmetric && game.width() > 1 && !argument.sum,
        splits => normal.splits() || game.leaves_nothing(),
        of_values => theorem.claim().subject() == Subject::Values,
        by_values => !argument.values().is_empty(),
        sum => argument.sum,
        tables => tables_in_words(game, argument),
        of_places => argument.is_of_places().then(|| theorem.statement_with(|text| format!("${text}$"))),
        in_sum => matches!(&theorem.certificate().conclusion, Some(lastmove_check::Conclusion::Position { parts, .. }) if parts.len() > 1),
        heap_values => list(argument.values().iter().map(|value| phrases.math(value)), "and"),
        losing => clauses_in_words(&phrases, &argument.losing(normal, Side::Left)),

        measure,
        passages => Serde(passages(game, argument, &boards, normal.sides(), detail)),
        ..notation(game, theorem, argument)
    };
    Some(Text {
        marked_up: template!("proofs/argued.txt").fill(values),
        method: Some(method(argument, normal)),
    })
}
