//! Gives a theorem a formula, and an argument that a person can follow. Where none is found, it stays as it is.

use super::cases;
use super::wording::{self, ints};
use crate::argue::cloud::{Cloud, Lessons};
use crate::argue::lemma::{self, Brief};
use crate::argue::tidy::{cond_length, moduli_of};
use crate::argue::{hypothesis, nimbers};
use crate::family::joined;
use crate::pattern::automata::suggested_digits;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::argument::{Argument, Thesis, sum};
use lastmove_check::{
    Claim, Cond, Convention, Digits, Established, Expr, HeapRules, HeapTheorem, Int, Limits, Meter,
    Rank, Relation, Shape, Side, Subject,
};
use lastmove_rules::heaps::HeapGame;

/// A theorem about a period gets no argument if that ends beyond this.
const MAX_HEAPS: u64 = 1000;
/// Up to so many amounts, a subtraction game's strategy names each.
const MAX_AMOUNTS: u32 = 12;

/// Whether it states its pattern as an automaton.
fn is_raw(theorem: &HeapTheorem) -> bool {
    matches!(
        (theorem.claim(), theorem.established(), theorem.argument()),
        (Claim::Described { .. }, Established::Automatic(..), None)
    )
}

pub fn is_pumped(theorem: &HeapTheorem) -> bool {
    matches!(theorem.established(), Established::Pumping(..))
}

/// With a formula for each case of the parameters in the place of pumped tables or an automaton, if one is found in time.
pub fn by_cases(game: &HeapGame, theorem: HeapTheorem, pace: &Pace) -> HeapTheorem {
    let is_open_family = game.normal.is_family() && !theorem.parameters().is_empty();
    if !(is_pumped(&theorem) || is_open_family && is_raw(&theorem)) {
        return theorem;
    }
    cases::with_formulas(game, theorem.claim().subject(), pace).unwrap_or(theorem)
}

fn with_formula(game: &HeapGame, theorem: &HeapTheorem, pace: &Pace) -> Option<HeapTheorem> {
    match theorem.claim().subject() {
        _ if !is_raw(theorem) => Some(theorem.clone()),
        Subject::Outcomes => wording::losing(theorem, game.first, pace),
        Subject::Values => wording::value(theorem, pace),
    }
}

/// With a formula in the place of an automaton. That of a sum is quickest to check by its argument.
pub fn worded(game: &HeapGame, theorem: HeapTheorem, pace: &Pace) -> HeapTheorem {
    let theorem = by_cases(game, theorem, &pace.within(schedule::FITTING));
    if !is_raw(&theorem) {
        return theorem;
    }
    of_sum(&theorem, pace)
        .or_else(|| with_formula(game, &theorem, pace))
        .unwrap_or(theorem)
}

pub fn explained(game: &HeapGame, theorem: HeapTheorem, pace: &Pace) -> HeapTheorem {
    let is_long = theorem
        .claim()
        .period()
        .is_some_and(|claim| &claim.period + &claim.preperiod > MAX_HEAPS.into());
    let theorem = by_cases(game, theorem, &pace.within(schedule::WORDING));
    let is_general = matches!(
        theorem.established(),
        Established::Cases(..)
            | Established::Pumping(..)
            | Established::Quotient(..)
            | Established::Gain(..)
    );
    if is_long || is_general || !game.normal.open.is_empty() || theorem.argument().is_some() {
        return theorem;
    }
    let found = of_sum(&theorem, pace).or_else(|| {
        let worded = with_formula(game, &theorem, pace)?;
        Some(of_whole(game, &worded, pace).unwrap_or(worded))
    });
    found.unwrap_or(theorem)
}

fn by_amounts(game: &HeapRules) -> bool {
    let Shape::Subtraction(both) = Shape::of(
        game,
        &Meter::new(Limits {
            steps: 1 << 24,
            ..Limits::default()
        }),
    ) else {
        return false;
    };
    let count: Int = both[0].iter().map(|(low, high)| high - low + 1).sum();
    count <= MAX_AMOUNTS.into()
        && !both
            .iter()
            .all(|takes| matches!(&takes[..], [(low, _)] if low.is_one()))
}

/// With the first guessed argument that the checker accepts.
fn verified(
    theorem: &HeapTheorem,
    about: &HeapRules,
    pace: &Pace,
    guess: impl Fn(&Lessons) -> Option<Argument>,
) -> Option<HeapTheorem> {
    Lessons::until_accepted(about, |lessons| {
        let argument = guess(lessons)?;
        Some(pace.checking(false, |limits| theorem.with_argument(argument, limits)))
    })
}

fn of_sum(theorem: &HeapTheorem, pace: &Pace) -> Option<HeapTheorem> {
    let game = theorem.game();
    let (heaps, values) = (sum::heaps(game)?, nimbers::of_heaps(game, pace)?);
    verified(theorem, &heaps[0], pace, |lessons| {
        let lemma = |(heap, value): (&HeapRules, &Expr)| {
            let (thesis, climbs) = (
                Thesis::Value(value.clone()),
                game.convention == Convention::Misere,
            );
            let brief = Brief {
                game: heap,
                side: Side::Left,
                theses: [&thesis; 2],
                climbs,
                by_amounts: by_amounts(heap),
            };
            lemma::guess(&brief, lessons, pace)
        };
        let lemmas = heaps
            .iter()
            .zip(&values)
            .map(lemma)
            .collect::<Option<_>>()?;
        Some(Argument {
            digits: Digits::Base(2),
            measure: vec![Rank::Weights(vec![1, 0])],
            sum: true,
            lemmas,
        })
    })
}

fn of_whole(game: &HeapGame, theorem: &HeapTheorem, pace: &Pace) -> Option<HeapTheorem> {
    let normal = theorem.game();
    let one_heap = normal.moves.iter().all(|(_, rule)| {
        rule.target
            .plain_states()
            .is_some_and(|heaps| heaps.len() == 1)
    });
    let of = |side: Side| match theorem.claim().subject() {
        Subject::Outcomes if one_heap => losing(theorem, side, pace).map(Thesis::Losing),
        Subject::Outcomes if game.shape != Shape::Other => None,
        _ => value(theorem, pace).map(Thesis::Value),
    };
    let theses = normal
        .sides()
        .iter()
        .copied()
        .map(of)
        .collect::<Option<Vec<_>>>()?;
    let needed = theses.iter().find_map(|thesis| match thesis {
        Thesis::Losing(cond) => Digits::of_cond(cond),
        Thesis::Value(value) => value.find(&Digits::of_call),
    });
    let digits = needed
        .or(suggested_digits(normal).next())
        .unwrap_or(Digits::Base(2));
    let measure = match theorem.established() {
        Established::Automatic(proof, _) => proof.measure.clone(),
        _ => vec![Rank::Weights(vec![1, 0])],
    };
    let by_amounts = by_amounts(normal);
    verified(theorem, normal, pace, |lessons| {
        let lemma = |&side: &Side| {
            let theses = [&theses[side as usize], &theses[normal.after(side) as usize]];
            lemma::guess(
                &Brief {
                    game: normal,
                    side,
                    theses,
                    climbs: false,
                    by_amounts,
                },
                lessons,
                pace,
            )
        };
        let lemmas = normal.sides().iter().map(lemma).collect::<Option<_>>()?;
        Some(Argument {
            digits,
            measure: measure.clone(),
            sum: false,
            lemmas,
        })
    })
}

/// The condition under which `mover` loses any position, if the theorem states one or one is found for it.
pub fn losing_for(theorem: &HeapTheorem, mover: Side, pace: &Pace) -> Option<Cond> {
    let stated = theorem.argued(mover).or_else(|| {
        theorem
            .formula(mover)
            .filter(|_| !theorem.claim().at_start())
    });
    let may_search = matches!(theorem.claim(), Claim::Losing { .. });
    stated
        .filter(|_| theorem.claim().subject() == Subject::Outcomes)
        .or_else(|| may_search.then(|| wording::losing(theorem, mover, pace)?.formula(mover))?)
}

/// The expression for the nim-value that the theorem states, if it states one.
pub fn stated_value(theorem: &HeapTheorem) -> Option<Expr> {
    if let Established::Cases(_, model) = theorem.established() {
        return joined::value(model, !theorem.parameters().is_empty());
    }
    match theorem
        .argued(Side::Left)
        .or_else(|| theorem.formula(Side::Left))?
    {
        Cond::Compare(Expr::Name(name), mut rest)
            if name == theorem.value_name() && rest.len() == 1 =>
        {
            let (relation, value) = rest.remove(0);
            (relation == Relation::Eq && !value.mentions(&name)).then_some(value)
        }
        _ => None,
    }
}

/// A period may have a shorter formula than the one that the checker states for it.
fn losing(theorem: &HeapTheorem, mover: Side, pace: &Pace) -> Option<Cond> {
    let stated = losing_for(theorem, mover, pace)?;
    let shorter = theorem.claim().period().and_then(|_| {
        let cloud = Cloud::new(theorem.game(), &Lessons::default());
        hypothesis::plainly(&cloud, &cloud.holding(&stated))
    });
    let is_sure = |cond: &Cond| moduli_of(&cond.exprs()) == moduli_of(&stated.exprs());
    Some(
        shorter
            .filter(|own| is_sure(own) && cond_length(own) < cond_length(&stated))
            .unwrap_or(stated),
    )
}

/// A guess that is as short as can be found.
fn value(theorem: &HeapTheorem, pace: &Pace) -> Option<Expr> {
    let stated = stated_value(theorem).filter(|_| !theorem.claim().at_start());
    if stated.is_some() && theorem.claim().period().is_none() {
        return stated;
    }
    let cloud = Cloud::new(theorem.game(), &Lessons::default());
    let own = |point| {
        pace.tick(1000)
            .ok()
            .and_then(|()| theorem.model().value(&ints(point))?.0.try_into().ok())
    };
    let values = cloud.points.iter().map(own).collect::<Option<Vec<i64>>>()?;
    nimbers::describe(&cloud, &values, wording::digits(theorem)).or(stated)
}
