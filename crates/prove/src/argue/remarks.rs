//! What a reader is told beside an argument's proof: where each winning move lands, the fact about the amounts that a reason
//! rests on, and the table behind a formula for nim-values.

use super::legality::allowance;
use super::positions::{CounterExamples, Point, SamplePositions};
use super::tidy::{among, clauses, cond_length};
use lastmove_check::argument::{AmountFact, Case, Effect, Lemma, Thesis, Why};
use lastmove_check::{
    Clause, Cond, Cycle, Expr, Function, HeapRules, Item, Op, Period, Relation, Subject, TAKEN,
};
use std::collections::BTreeSet;

/// A longer condition is not said again for each case.
const MAX_LANDING_LENGTH: usize = 20;
/// Up to so many amounts of one case are listed.
const MAX_AMOUNTS: usize = 5;
/// A lemma with more sentences than this is long enough without its landings.
const MAX_SENTENCES: usize = 14;
/// The longest period and preperiod of a table.
const MAX_TABLE: u64 = 40;

/// For each case of the strategy, the part of the hypothesis `goal` that its moves meet, and the amounts that it takes.
pub fn landings(game: &HeapRules, lemma: &Lemma, goal: &Thesis) -> Vec<Vec<Effect>> {
    let Thesis::Losing(goal) = goal else {
        return Vec::new();
    };
    let landings = for_each_case(game, lemma, |sources, case| {
        landing(sources, case, goal).unwrap_or_default()
    });
    if landings.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    landings
}

/// What a reader is told of where a case leads. That it meets the whole hypothesis needs no remark, as each case is checked for that.
pub fn told_landing(game: &HeapRules, lemma: &Lemma, index: usize) -> Vec<Effect> {
    let mut effects = lemma.landings.get(index).cloned().unwrap_or_default();
    let is_said = effects
        .iter()
        .any(|effect| matches!(effect, Effect::Leaves(_)));
    let is_evident = lemma.strategy[index]
        .to
        .iter()
        .flatten()
        .all(|number| number.constant().is_some());
    let is_short = lemma.strategy.len() + lemma.reasons.len() <= MAX_SENTENCES;
    if let Thesis::Losing(losing) = &lemma.thesis
        && !(game.partizan || is_said || is_evident)
        && is_short
        && clauses(losing).len() == 1
        && cond_length(losing) <= MAX_LANDING_LENGTH
    {
        effects.push(Effect::Leaves(losing.clone()));
    }
    effects
}

/// For each case of the strategy, why its move is allowed. One whose few amounts are listed needs no more.
pub fn allowances(game: &HeapRules, lemma: &Lemma) -> Vec<Option<Cond>> {
    let mut allowances = for_each_case(game, lemma, |sources, case| allowance(game, case, sources));
    for (allowance, effects) in allowances.iter_mut().zip(&lemma.landings) {
        if effects
            .iter()
            .any(|effect| matches!(effect, Effect::Lowers(..)))
        {
            *allowance = None;
        }
    }
    if allowances.iter().all(Option::is_none) {
        return Vec::new();
    }
    allowances
}

/// A remark on each case of a short strategy for outcomes, from the small positions at which it is used.
fn for_each_case<T>(
    game: &HeapRules,
    lemma: &Lemma,
    remark: impl Fn(&SamplePositions, &Case) -> T,
) -> Vec<T> {
    let Thesis::Losing(losing) = &lemma.thesis else {
        return Vec::new();
    };
    if lemma.strategy.len() + lemma.reasons.len() > MAX_SENTENCES {
        return Vec::new();
    }
    let sample = SamplePositions::new(game, &CounterExamples::default());
    let mut open = sample.all().without(&sample.holding(losing));
    if let Some(stuck) = &lemma.stuck {
        open = open.without(&sample.holding(stuck));
    }
    let mut remarks = Vec::new();
    for case in lemma.cases(game).iter().take(lemma.strategy.len()) {
        let applies = case
            .when
            .as_ref()
            .map_or(open.clone(), |when| sample.holding(when).and(&open));
        open = open.without(&applies);
        remarks.push(remark(&sample.only(&applies), case));
    }
    remarks
}

/// What the case does from these positions.
fn landing(sources: &SamplePositions, case: &Case, goal: &Cond) -> Option<Vec<Effect>> {
    let [heap] = &case.to[..] else { return None };
    let columns = heap
        .iter()
        .map(|expr| sources.values(expr))
        .collect::<Option<Vec<_>>>()?;
    let points = (0..sources.points.len())
        .map(|index| Point::from_iter(columns.iter().map(|column| column[index])));
    let targets = SamplePositions {
        points: points.collect(),
        ..sources.clone()
    };
    if targets.points.is_empty() || heap.iter().all(|expr| expr.constant().is_some()) {
        return None;
    }
    let mut effects = Vec::new();
    let coordinates = sources.coordinates();
    if let [axis] =
        Vec::from_iter((0..heap.len()).filter(|&axis| heap[axis] != coordinates[axis]))[..]
    {
        let amounts = BTreeSet::from_iter(
            sources
                .points
                .iter()
                .zip(&targets.points)
                .map(|(from, to)| from[axis] - to[axis]),
        );
        if (2..=MAX_AMOUNTS).contains(&amounts.len()) && amounts.first() > Some(&0) {
            effects.push(Effect::Lowers(
                coordinates[axis].clone(),
                amounts
                    .into_iter()
                    .map(|amount| Item::Value(Expr::int(amount)))
                    .collect(),
            ));
        }
    }
    let met = clauses(goal)
        .iter()
        .find(|clause| targets.holding(clause).count() == targets.points.len());
    let narrowed = met.map(|clause| match clause {
        Cond::In(term @ Expr::Binary(Op::Mod, ..), _) => {
            targets.values(term).map_or(clause.clone(), |values| {
                among(term.clone(), &Vec::from_iter(BTreeSet::from_iter(values)))
            })
        }
        _ => clause.clone(),
    });
    effects.extend(
        narrowed
            .filter(|clause| clause != goal && cond_length(clause) <= MAX_LANDING_LENGTH)
            .map(Effect::Leaves),
    );
    Some(effects)
}

/// For each rule that is said to change a remainder of the heap: that none of its amounts is a multiple of the modulus.
pub fn facts(game: &HeapRules, lemma: &Lemma) -> Vec<AmountFact> {
    let heap = game.here().remove(0);
    let parity = heap.clone().op(Op::Mod, Expr::int(2));
    let is_odd = parity.clone().is(Relation::Eq, Expr::int(1));
    let mut facts = Vec::new();
    for reason in lemma
        .reasons
        .iter()
        .filter(|reason| reason.from.is_none() && reason.taking.is_none())
    {
        let Why::Effects(effects) = &reason.why else {
            continue;
        };
        let moves = game.moves.iter().filter(|(rule, _)| *rule == reason.rule);
        let items =
            Vec::from_iter(moves.flat_map(|(_, rule)| &rule.clauses).flat_map(
                |clause| match clause {
                    Clause::For(_, set) => &set[..],
                    Clause::If(_) => &[],
                },
            ));

        let depends_on_heap = items
            .iter()
            .any(|item| matches!(item, Item::Divisors(_) | Item::Digits(..)));
        let modulus = effects.iter().find_map(|effect| match effect {
            Effect::Changes(Expr::Binary(Op::Mod, whole, modulus)) if **whole == heap => {
                Some((**modulus).clone())
            }
            Effect::Leaves(cond) if depends_on_heap && cond.exprs().contains(&&parity) => {
                Some(Expr::int(2))
            }
            _ => None,
        });
        let (Some(modulus), false) = (modulus, items.is_empty()) else {
            continue;
        };
        if let [Item::Digits(_, Expr::Int(base))] = items[..] {
            let that = Expr::name(TAKEN).is(Relation::Le, Expr::Int(base - 1));
            if modulus == Expr::Int(base.clone()) {
                facts.push(AmountFact {
                    rule: reason.rule,
                    given: None,
                    that,
                });
            }
            continue;
        }
        let given = match &lemma.thesis {
            // The other clauses are for small heaps, such as 0, which have no move.
            Thesis::Losing(losing) if depends_on_heap && clauses(losing).contains(&is_odd) => {
                Some(is_odd.clone())
            }
            Thesis::Losing(losing) if depends_on_heap => Some(losing.clone()),
            _ => None,
        };
        facts.push(AmountFact {
            rule: reason.rule,
            given,
            that: Expr::name(TAKEN)
                .op(Op::Mod, modulus)
                .is(Relation::Ne, Expr::int(0)),
        });
    }
    facts
}

/// Whether a formula looks its value up in a list, which no reader should be shown.
pub fn is_table(formula: &Expr) -> bool {
    formula
        .find(&|part| matches!(part, Expr::Call(Function::Pick, _)).then_some(()))
        .is_some()
}

/// How the formula for the nim-values of one coordinate repeats, if it is a table.
pub fn repetition(game: &HeapRules, lemma: &Lemma) -> Option<Period> {
    let (Thesis::Value(formula), [name]) = (&lemma.thesis, &game.names()[..]) else {
        return None;
    };
    if !is_table(formula) {
        return None;
    }
    let sample = SamplePositions {
        names: vec![name.to_string()],
        points: (0..4 * MAX_TABLE as i64).map(|heap| vec![heap]).collect(),
        free: vec![true],
        side: 0,
    };
    let values = sample.values(formula)?;
    let cycles = (1..=MAX_TABLE).flat_map(|end| {
        (1..=end).map(move |period| Cycle {
            period,
            preperiod: end - period,
        })
    });
    cycles.into_iter().find_map(|Cycle { period, preperiod }| {
        let later = &values[preperiod as usize..];
        let gains = BTreeSet::from_iter(
            later
                .iter()
                .zip(&later[period as usize..])
                .map(|(before, after)| after - before),
        );
        let &saltus = gains.first().filter(|_| gains.len() == 1)?;
        Some(Period {
            saltus: saltus.into(),
            ..Period::plain(Subject::Values, period, preperiod)
        })
    })
}
