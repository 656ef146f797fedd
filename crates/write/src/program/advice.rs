//! Chooses how a program finds the least amount that wins.

use super::lookups::ZeroCase;
use super::moves::are_few;
use super::plan::Summing;
use crate::export::lookup::Lookup;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_base::schedule;
use lastmove_check::Relation::*;
use lastmove_check::argument::Case;
use lastmove_check::models::law::{CaseLaw, Law, LawFormula, Piece, REMAINDER};
use lastmove_check::{
    Bound, Cond, Convention, Expr, Formula, GameFormulas, HeapTheorem, HeapsLeft, Item, Op, Scope,
};
use lastmove_prove::argue::tidy::{any, tidy};
use lastmove_prove::heaps::argued::explained;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::ruleset::Ruleset;
use lastmove_solve::contest::setting::Setting;
use lastmove_solve::contest::template::Segment;

/// A program tries all moves of a heap up to this.
const MAX_TRIED: u32 = 100_000_000;

/// How the least amount that wins is found.
pub enum Advice {
    /// A function gives it for one heap, from the others' value in the quotient.
    ByQuotient,
    /// The strategy of each case gives it for one heap. In misère play, the heap must first have a move under this condition.
    Formula(Vec<CaseLaw>, Option<Cond>),
    /// It is among these amounts, in which `#goal` is the nim-value that is wanted. An `#amount` is legal under the condition.
    Among(Vec<Expr>, Cond),
    /// All moves are tried.
    Trial,
}

/// Whether the amount says all about a move: it takes from one heap, and leaves one.
pub fn is_known_by_amount(game: &HeapGame) -> bool {
    game.width() == 1 && !Ruleset::splits(game)
}

/// The ranges that the game's moves take, if that is all that they do.
fn ranges(game: &HeapGame) -> Option<Vec<(Expr, Option<Expr>)>> {
    let sets = game
        .normal
        .moves_of(game.first)
        .map(|rule| Some(rule.amounts(game.heap())?.0));
    let range = |item: Item| match item {
        Item::Value(only) => Some((only.clone(), Some(only))),
        Item::Range(low, high) => Some((low, high)),
        _ => None,
    };
    let is_plain = game.width() == 1 && game.normal.domain.is_none();
    sets.collect::<Option<Vec<_>>>()
        .filter(|_| is_plain)?
        .concat()
        .into_iter()
        .map(range)
        .collect()
}

fn is_legal(game: &HeapGame, amount: &Expr, (low, high): &(Expr, Option<Expr>)) -> Cond {
    let least = if low.constant().is_some() {
        low.clone()
    } else {
        low.clone().op(Op::Max, Expr::int(1))
    };
    let most = high.iter().fold(Expr::name(game.heap()), |heap, high| {
        heap.op(Op::Min, high.clone())
    });
    if *amount == least {
        least.is(Le, most)
    } else {
        Cond::Compare(least, vec![(Le, amount.clone()), (Le, most)])
    }
}

/// In a game whose nim-value is its heap, and in a range, the amounts that can be the least to reach a nim-value.
fn among(game: &HeapGame, lookup: &Lookup, goal: Expr) -> Option<Advice> {
    let (heap, amount) = (Expr::name(game.heap()), Expr::name("#amount"));
    if let Lookup::Formulas(regimes) = lookup
        && let [
            CaseLaw {
                law:
                    Law {
                        period: None,
                        doctrine: LawFormula::Values(pieces),
                        ..
                    },
                ..
            },
        ] = &regimes[..]
        && matches!(&pieces[..], [only] if only.is == heap || only.is == Expr::name(REMAINDER))
        && !game.normal.splits()
    {
        // Only one heap has each value, so by the mex there is a move to each smaller one.
        return Some(Advice::Among(
            vec![heap.op(Op::Sub, goal)],
            amount.is(Ge, Expr::int(1)),
        ));
    }
    let [range @ (least, Some(most))] = &ranges(game).filter(|_| !game.normal.partizan)?[..] else {
        return None;
    };
    if least.mentions(game.heap())
        || most.mentions(game.heap())
        || least.constant().is_none() && !matches!(least, Expr::Name(_))
    {
        return None;
    }
    // The least amount is the smallest one, or it leaves the last remainder of the value's block.
    let (period, one) = (tidy(&least.clone().op(Op::Add, most.clone())), Expr::int(1));
    let blocks = goal
        .op(Op::Min, period.clone().op(Op::Div, least.clone()))
        .op(Op::Add, one.clone());
    let end = tidy(&blocks.op(Op::Mul, least.clone())).op(Op::Min, period.clone());
    let to_end = heap.op(Op::Sub, end).op(Op::Add, one).op(Op::Mod, period);
    Some(Advice::Among(
        vec![least.clone(), to_end],
        is_legal(game, &amount, range),
    ))
}

/// The strategy of an explained theorem, if automata show that it always takes as little as can win.
fn argued(
    game: &HeapGame,
    theorem: &HeapTheorem,
    pace: &Pace,
) -> Option<(Vec<CaseLaw>, Option<Cond>)> {
    let theorem = explained(game, theorem.clone(), &pace.within(schedule::WORDING));
    let (argument, normal) = (
        theorem.argument().filter(|_| game.normal.open.is_empty())?,
        theorem.game(),
    );
    let stones = |state: &[Expr]| {
        game.piles(state)
            .iter()
            .cloned()
            .reduce(|all, own| all.op(Op::Add, own))
    };
    let (here, lost) = (
        stones(&normal.here())?,
        argument.losing(normal, normal.after(game.first)),
    );
    let piece = |case: Case| {
        let [to] = &case.to[..] else { return None };
        Some(Piece {
            when: case.when.clone(),
            is: tidy(&here.clone().op(Op::Sub, stones(to)?)),
        })
    };
    let pieces = argument
        .cases(normal, game.first)
        .into_iter()
        .map(piece)
        .collect::<Option<Vec<_>>>()?;
    let is_least = pace.in_space(argument.digits, |space| {
        let (board, scope) = (
            GameFormulas::new(normal, space.meter)?,
            Scope::of(&normal.names()),
        );
        let mut open = space.predicate(&board.position, Bound::Exact)?;
        open = space.without(
            &open,
            &space.cond(
                &scope.clone().assuming(open.clone()),
                &argument.losing(normal, game.first),
                Bound::Exact,
            )?,
        )?;
        for Piece { when, is } in &pieces {
            let within = |set: &_, formula: &Formula, bound| {
                space.and(
                    set,
                    &space.formula(&scope.clone().assuming(set.clone()), formula, bound)?,
                )
            };
            let own = when
                .iter()
                .flat_map(Cond::conjuncts)
                .try_fold(open.clone(), |set, cond| {
                    within(&set, &cond.clone().into(), Bound::Exact)
                })?;
            let takes_less = |heaps: &HeapsLeft| match heaps {
                [heap] => {
                    let natural = Vec::from_iter(
                        heap.iter().map(|own| own.clone().op(Op::Max, Expr::int(0))),
                    );
                    let amount = here
                        .clone()
                        .op(Op::Sub, stones(heap).unwrap_or(Expr::int(0)));
                    board
                        .are_positions(heaps)
                        .and(lost.substitute(&normal.names(), &natural))
                        .and(amount.is(Lt, is.clone()))
                }
                _ => Formula::truth(true),
            };
            if !within(&own, &board.can_move(game.first, &takes_less), Bound::Upper)?.is_empty() {
                return Ok(false);
            }
            open = space.without(&open, &own)?;
        }
        Ok(true)
    });
    let has_move = argument
        .lemma(normal, game.first)
        .stuck
        .clone()
        .filter(|_| !argument.sum)
        .map(Cond::opposite);
    let law = Law {
        period: None,
        doctrine: LawFormula::Losing(Vec::new()),
        strategy: vec![pieces; 2],
    };
    let is_usable =
        is_least == Ok(true) && (has_move.is_some() || normal.convention == Convention::Normal);
    is_usable.then(|| (vec![CaseLaw { when: None, law }], has_move))
}

/// What a program knows beside the rules.
pub struct Resources<'a> {
    pub lookup: Option<&'a Lookup>,
    pub theorem: Option<&'a HeapTheorem>,
    pub summing: Summing,
    pub zero_cases: &'a [ZeroCase],
}

pub fn advice(
    game: &HeapGame,
    setting: &Setting,
    known: &Resources,
    pace: &Pace,
) -> Result<Advice> {
    if known.summing == Summing::Quotient {
        return Ok(Advice::ByQuotient);
    }
    let Some(lookup) = known.lookup.filter(|_| !are_few(&game.normal)) else {
        return Ok(Advice::Trial);
    };
    let can_try_all = setting
        .largest_number()
        .is_some_and(|largest| largest <= MAX_TRIED.into());
    let too_many = || {
        let error = Error::undecided(format!(
            "no formula gives the least amount that wins, and a program tries the moves of heaps up to {MAX_TRIED} only"
        ));
        if setting.max.is_some() {
            error
        } else {
            error.with(Remedy::Largest)
        }
    };
    // A formula gives the amount, and not what else a move does.
    if setting.prints(&Segment::Move) && !is_known_by_amount(game) {
        return if can_try_all {
            Ok(Advice::Trial)
        } else {
            Err(too_many())
        };
    }
    // Where a parameter is 0 no formula applies, and the moves are tried.
    if !can_try_all && !known.zero_cases.iter().all(|case| are_few(&case.game)) {
        return Err(too_many());
    }
    let is_misere = game.normal.convention == Convention::Misere;
    if let (Summing::One, Lookup::Formulas(regimes)) = (known.summing, lookup)
        && regimes.iter().all(|regime| !regime.law.strategy.is_empty())
    {
        let least = |range: &(Expr, Option<Expr>)| {
            is_legal(game, &range.0.clone().op(Op::Max, Expr::int(1)), range)
        };
        let has_move = ranges(game).and_then(|all| any(all.iter().map(least)));
        if has_move.is_some() || !is_misere {
            return Ok(Advice::Formula(regimes.clone(), has_move));
        }
    }
    let goal = if known.summing == Summing::One {
        Expr::int(is_misere)
    } else {
        Expr::name("#goal")
    };
    if let Some(advice) = among(game, lookup, goal) {
        return Ok(advice);
    }
    let theorem = known.theorem.filter(|_| known.summing == Summing::One);
    match theorem.and_then(|theorem| argued(game, theorem, pace)) {
        Some((regimes, has_move)) => Ok(Advice::Formula(regimes, has_move)),
        None if can_try_all => Ok(Advice::Trial),
        None => Err(too_many()),
    }
}
