//! Gives a theorem a formula, and an argument that a person can follow. Where none is found, it stays as it is.
//!
//! A theorem that is found as an automaton is true, but tells a reader little. [`worded`] looks for a formula that says the same,
//! such as `a ^ b == 0`. [`explained`] also looks for an argument by cases, each with its winning move. The checker verifies both.

use super::cases;
use super::wording::{self, STEPS_PER_VALUE, ints};
use crate::argue::lemma::{self, LemmaGoal};
use crate::argue::positions::{CounterExamples, SamplePositions};
use crate::argue::tidy::{cond_length, moduli_of};
use crate::argue::{hypothesis, nimbers, remarks};
use crate::family::{joined, remainders};
use crate::pattern::automata::suggested_digits;
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::argument::{Argument, Lemma, Thesis, sum};
use lastmove_check::theorems::cases::{CaseProof, Ground};
use lastmove_check::{
    Claim, Cond, Convention, Digits, Established, Expr, HeapRules, HeapTheorem, Int, Limits, Meter,
    Op, Rank, Relation, Shape, Side, Subject,
};
use lastmove_rules::heaps::HeapGame;

/// A theorem about a period gets no argument if that ends beyond this, since nobody would follow so many cases.
const MAX_PERIOD_END: u64 = 1000;
/// Up to so many amounts, a subtraction game's strategy names each. A longer list reads worse than a formula.
const MAX_AMOUNTS: u32 = 12;
/// The steps for working out a game's amounts. A game that needs more has too many to name.
const STEPS_FOR_SHAPE: u64 = 1 << 24;

/// Whether it states its pattern as an automaton.
fn is_bare_automaton(theorem: &HeapTheorem) -> bool {
    matches!(theorem.claim(), Claim::Described { .. })
        && matches!(
            theorem.established(),
            Established::Automatic(..) | Established::Runs(..)
        )
        && theorem.argument().is_none()
}

/// Whether it is proved by pumping.
pub fn is_pumped(theorem: &HeapTheorem) -> bool {
    matches!(theorem.established(), Established::Pumping(..))
}

/// The theorem with a formula for each case of the parameters in the place of pumped tables or an automaton, if one is found
/// in time.
pub fn by_cases(game: &HeapGame, theorem: HeapTheorem, pace: &Pace) -> HeapTheorem {
    let is_open_family = game.normal.is_family() && !theorem.parameters().is_empty();
    let may_have_cases = is_pumped(&theorem) || (is_open_family && is_bare_automaton(&theorem));
    if !may_have_cases {
        return theorem;
    }
    cases::with_formulas(game, theorem.claim().subject(), pace).unwrap_or(theorem)
}

/// The theorem with a claim that is no automaton. `None` if it needs a formula and none is found.
fn with_formula(game: &HeapGame, theorem: &HeapTheorem, pace: &Pace) -> Option<HeapTheorem> {
    if !is_bare_automaton(theorem) {
        return Some(theorem.clone());
    }
    // No formula is guessed in such digits.
    if let Digits::Recurrence { .. } = wording::digits(theorem) {
        return None;
    }
    match theorem.claim().subject() {
        Subject::Outcomes => wording::with_losing_condition(theorem, game.first, pace),
        Subject::Values => wording::with_value_formula(theorem, pace),
    }
}

/// The theorem with a formula in the place of an automaton. That of a sum is quickest to check by its argument.
pub fn worded(game: &HeapGame, theorem: HeapTheorem, pace: &Pace) -> HeapTheorem {
    let theorem = by_cases(game, theorem, &pace.within(schedule::FITTING));
    if !is_bare_automaton(&theorem) {
        return theorem;
    }
    argued_as_sum(&theorem, pace)
        .or_else(|| with_formula(game, &theorem, pace))
        .unwrap_or(theorem)
}

/// The theorem with a formula and an argument, as far as those are found and it is of a kind that gains by them.
pub fn explained(game: &HeapGame, theorem: HeapTheorem, pace: &Pace) -> HeapTheorem {
    let has_own_lemma = matches!(
        theorem.established(),
        Established::Factors(..)
            | Established::Multiples(..)
            | Established::Maximum(..)
            | Established::Runs(..)
            | Established::Blocks(..)
            | Established::Rows(..)
            | Established::Fraenkel(..)
            | Established::Schwenk(..)
    );
    if has_own_lemma || !game.setup.ends_by_convention() {
        return worded(game, theorem, pace);
    }
    let is_long = theorem
        .claim()
        .period()
        .is_some_and(|claim| &claim.period + &claim.preperiod > MAX_PERIOD_END.into());
    let theorem = by_cases(game, theorem, &pace.within(schedule::WORDING));
    let is_general = matches!(
        theorem.established(),
        Established::Cases(..)
            | Established::Pumping(..)
            | Established::Quotient(..)
            | Established::Gain(..)
    );
    if let Some(with_tables) = remainders::with_tables(game, &theorem, pace) {
        return with_tables;
    }
    if has_one_plain_formula(&theorem)
        && let Some(argued) = argued_as_whole(game, &theorem, pace)
    {
        return with_remarks(argued, pace);
    }
    if is_long || is_general || !game.normal.open.is_empty() || theorem.argument().is_some() {
        return theorem;
    }
    let as_sum = argued_as_sum(&theorem, pace);
    // That two heaps are equal is seen without nim-values.
    let is_of_equal_heaps = |sum: &HeapTheorem| {
        let are_sizes = sum
            .argument()
            .is_some_and(|argument| argument.values() == sum.game().here());
        are_sizes
            && game.width() == 2
            && game.has_values()
            && sum.claim().subject() == Subject::Outcomes
    };
    if let Some(sum) = as_sum.as_ref().filter(|sum| !is_of_equal_heaps(sum)) {
        return with_remarks(sum.clone(), pace);
    }
    let Some(worded) = with_formula(game, &theorem, pace) else {
        return as_sum.unwrap_or(theorem);
    };
    with_remarks(
        argued_as_whole(game, &worded, pace)
            .or(as_sum)
            .unwrap_or(worded),
        pace,
    )
}

/// Whether it is about a family whose cases have no period, so that its parameters can be argued about as coordinates.
fn has_one_plain_formula(theorem: &HeapTheorem) -> bool {
    let Established::Cases(proof, _) = theorem.established() else {
        return false;
    };
    let is_plain =
        |case: &CaseProof| matches!(&case.by, Ground::Linear(formula) if formula.period.is_none());
    proof.cases.iter().all(is_plain)
}

/// Adds one kind of remark to the lemma with this index.
type Remark<'a> = &'a dyn Fn(&mut Lemma, usize);

/// The theorem with the [`remarks`] on its argument that the checker accepts.
fn with_remarks(mut theorem: HeapTheorem, pace: &Pace) -> HeapTheorem {
    let pace = &pace.within(schedule::REMARKING);
    let game = theorem.game().clone();
    let Some(argument) = theorem.argument().cloned() else {
        return theorem;
    };
    let boards = sum::heaps(&game)
        .filter(|_| argument.sum)
        .unwrap_or_else(|| vec![game.clone(); argument.lemmas.len()]);
    let remarks: [Remark; 4] = [
        &|lemma, index| lemma.repeats = remarks::repetition(&boards[index], lemma),
        &|lemma, index| lemma.facts = remarks::facts(&boards[index], lemma),
        &|lemma, index| {
            let next = if game.partizan { 1 - index } else { index };
            lemma.landings =
                remarks::landings(&boards[index], lemma, &argument.lemmas[next].thesis);
        },
        &|lemma, index| lemma.allowances = remarks::allowances(&boards[index], lemma),
    ];
    let mut accepted = argument.clone();
    for remark in remarks {
        let mut remarked = accepted.clone();
        remarked
            .lemmas
            .iter_mut()
            .enumerate()
            .for_each(|(index, lemma)| remark(lemma, index));
        if remarked != accepted
            && let Ok(checked) = pace.checking(false, |limits| {
                theorem.with_argument(remarked.clone(), limits)
            })
        {
            theorem = checked;
            accepted = remarked;
        }
    }
    theorem
}

/// Whether a strategy is best told amount by amount: in a subtraction game with few amounts that are not just 1 up to some most.
fn is_told_by_amounts(game: &HeapRules) -> bool {
    let meter = Meter::new(Limits {
        steps: STEPS_FOR_SHAPE,
        ..Limits::default()
    });
    let Shape::Subtraction(takes) = Shape::of(game, &meter) else {
        return false;
    };
    let count: Int = takes[0].iter().map(|(low, high)| high - low + 1).sum();
    let is_range_from_one = takes
        .iter()
        .all(|ranges| matches!(&ranges[..], [(low, _)] if low.is_one()));
    count <= MAX_AMOUNTS.into() && !is_range_from_one
}

/// The measure of a game of one heap that each move makes smaller. Its other coordinates are parameters.
fn size_of_heap(game: &HeapRules) -> Vec<Rank> {
    let mut weights = vec![0; game.coordinates.len() + 1];
    weights[0] = 1;
    vec![Rank::Weights(weights)]
}

/// The theorem with the first guessed argument that the checker accepts. Each guess learns from the failures before it.
fn with_first_accepted(
    theorem: &HeapTheorem,
    about: &HeapRules,
    pace: &Pace,
    guess: impl Fn(&CounterExamples) -> Option<Argument>,
) -> Option<HeapTheorem> {
    CounterExamples::until_accepted(about, |lessons| {
        let argument = guess(lessons)?;
        Some(pace.checking(false, |limits| theorem.with_argument(argument, limits)))
    })
}

/// The theorem with an argument from the nim-value of each coordinate, if the game is a sum of separate heaps.
fn argued_as_sum(theorem: &HeapTheorem, pace: &Pace) -> Option<HeapTheorem> {
    let game = theorem.game();
    let heaps = sum::heaps(game)?;
    let values = nimbers::of_heaps(game, pace)?;
    with_first_accepted(theorem, &heaps[0], pace, |lessons| {
        let mut lemmas = Vec::new();
        for (heap, value) in heaps.iter().zip(&values) {
            let thesis = Thesis::Value(kept_whole(value.clone()));
            let brief = LemmaGoal {
                game: heap,
                side: Side::Left,
                theses: [&thesis; 2],
                climbs: game.convention == Convention::Misere,
                by_amounts: is_told_by_amounts(heap),
                as_place: false,
            };
            lemmas.push(lemma::guess(&brief, lessons, pace)?);
        }
        Some(Argument {
            digits: Digits::Base(2),
            measure: size_of_heap(&heaps[0]),
            sum: true,
            lemmas,
        })
    })
}

/// The theorem with an argument by induction over whole positions, with a lemma for each side.
fn argued_as_whole(game: &HeapGame, theorem: &HeapTheorem, pace: &Pace) -> Option<HeapTheorem> {
    let normal = theorem.game();
    let mut theses = Vec::new();
    for &side in normal.sides() {
        theses.push(thesis_for(game, theorem, side, pace)?);
    }
    let digits = digits_for(normal, &theses);
    let measure = match theorem.established() {
        Established::Automatic(proof, _) => proof.measure.clone(),
        _ => size_of_heap(normal),
    };
    let by_amounts = is_told_by_amounts(normal);
    with_first_accepted(theorem, normal, pace, |lessons| {
        let mut lemmas = Vec::new();
        for &side in normal.sides() {
            let brief = LemmaGoal {
                game: normal,
                side,
                theses: [&theses[side as usize], &theses[normal.after(side) as usize]],
                climbs: false,
                by_amounts,
                as_place: worth_of_place(theorem).is_some(),
            };
            lemmas.push(lemma::guess(&brief, lessons, pace)?);
        }
        Some(Argument {
            digits,
            measure: measure.clone(),
            sum: false,
            lemmas,
        })
    })
}

/// The formula for 2^G, if that is how the theorem states the nim-value G.
fn worth_of_place(theorem: &HeapTheorem) -> Option<&Expr> {
    match theorem.claim() {
        Claim::Value { is, as_place: true } if theorem.model().radix() == 2 => Some(is),
        _ => None,
    }
}

/// A table is said by its name. So it must not be a sum, whose terms would mix with others.
fn kept_whole(formula: Expr) -> Expr {
    if remarks::is_table(&formula) && matches!(formula, Expr::Binary(Op::Add | Op::Sub, ..)) {
        formula.op(Op::Max, Expr::int(0))
    } else {
        formula
    }
}

/// What the induction is to show for this side. Outcomes carry it only where each move leaves one heap or none.
fn thesis_for(game: &HeapGame, theorem: &HeapTheorem, side: Side, pace: &Pace) -> Option<Thesis> {
    let leaves_one_heap = theorem.game().moves.iter().all(|(_, rule)| {
        rule.target
            .plain_states()
            .is_some_and(|heaps| heaps.len() <= 1)
    });
    match theorem.claim().subject() {
        Subject::Outcomes if leaves_one_heap => {
            shortest_losing(theorem, side, pace).map(Thesis::Losing)
        }
        Subject::Outcomes if game.shape != Shape::Other => None,
        _ => worth_of_place(theorem)
            .cloned()
            .or_else(|| shortest_value(theorem, pace).map(kept_whole))
            .map(Thesis::Value),
    }
}

/// The digits that the theses need, or else those that the rules suggest, or else base 2.
fn digits_for(game: &HeapRules, theses: &[Thesis]) -> Digits {
    let needed = theses.iter().find_map(|thesis| match thesis {
        Thesis::Losing(cond) => Digits::of_cond(cond),
        Thesis::Value(value) => value.find(&Digits::of_call),
    });
    needed
        .or(suggested_digits(game).next())
        .unwrap_or(Digits::Base(2))
}

/// The condition under which `mover` loses any position, if the theorem states one or one is found for it.
pub fn losing_for(theorem: &HeapTheorem, mover: Side, pace: &Pace) -> Option<Cond> {
    let claim = theorem.claim();
    if claim.subject() == Subject::Outcomes {
        if let Some(argued) = theorem.argued(mover) {
            return Some(argued);
        }
        if !claim.at_start()
            && let Some(stated) = theorem.formula(mover)
        {
            return Some(stated);
        }
    }
    // A condition for the other player, or for the start only, suggests that there is a short one here too.
    if !matches!(claim, Claim::Losing { .. }) {
        return None;
    }
    wording::with_losing_condition(theorem, mover, pace)?.formula(mover)
}

/// The expression for the nim-value that the theorem states, if it states one.
pub fn stated_value(theorem: &HeapTheorem) -> Option<Expr> {
    if let Established::Cases(_, model) = theorem.established() {
        return joined::value(model, !theorem.parameters().is_empty());
    }
    let stated = theorem
        .argued(Side::Left)
        .or_else(|| theorem.formula(Side::Left))?;
    let Cond::Compare(Expr::Name(name), links) = stated else {
        return None;
    };
    match &links[..] {
        [(Relation::Eq, value)] if name == theorem.value_name() && !value.mentions(&name) => {
            Some(value.clone())
        }
        _ => None,
    }
}

/// As [`losing_for`], but a period may have a shorter condition than the one that the checker states for it.
pub(super) fn shortest_losing(theorem: &HeapTheorem, mover: Side, pace: &Pace) -> Option<Cond> {
    let stated = losing_for(theorem, mover, pace)?;
    if theorem.claim().period().is_none() {
        return Some(stated);
    }
    let sample_positions = SamplePositions::new(theorem.game(), &CounterExamples::default());
    // One with other moduli may fit the sample points by chance.
    if let Some(guessed) =
        hypothesis::plainly(&sample_positions, &sample_positions.holding(&stated))
        && moduli_of(&guessed.exprs()) == moduli_of(&stated.exprs())
        && cond_length(&guessed) < cond_length(&stated)
    {
        return Some(guessed);
    }
    Some(stated)
}

/// An expression for the nim-value of any position: the stated one or, for a period or where there is none, a short guess.
pub(super) fn shortest_value(theorem: &HeapTheorem, pace: &Pace) -> Option<Expr> {
    let stated = if theorem.claim().at_start() {
        None
    } else {
        stated_value(theorem)
    };
    if stated.is_some() && theorem.claim().period().is_none() {
        return stated;
    }
    let sample_positions = SamplePositions::new(theorem.game(), &CounterExamples::default());
    let mut values: Vec<i64> = Vec::new();
    for point in &sample_positions.points {
        pace.tick(STEPS_PER_VALUE).ok()?;
        values.push(theorem.model().value(&ints(point))?.0.try_into().ok()?);
    }
    nimbers::describe(&sample_positions, &values, wording::digits(theorem)).or(stated)
}
