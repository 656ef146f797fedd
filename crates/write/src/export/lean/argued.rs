//! The Lean proof of an argument by a formula and a strategy: no move joins two losing positions, and each other position
//! has a move to one.
//!
//! Where the arithmetic does not know all of the rules, the checker's automata first decide whether it knows enough. They do
//! that at once, where Lean would only find it out later.

use super::LeanParts;
use super::disguise::Disguise;
use super::head::Says;
use super::linear::{
    SmallXors, Toward, bounded, halved, has_named_set, is_decided, without_small_xors, without_xor,
};
use super::moves::{Mover, Opening};
use super::notation::{prop, term, terms};
use super::written::{WrittenGame, WrittenRule};
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::argument::{Argument, Case};
use lastmove_check::{Cond, Expr, Formula, HeapRules, HeapTheorem, Item, Relation, Side};
use lastmove_prove::argue::lemma::some_move;
use lastmove_prove::argue::tidy::tidy_case;
use minijinja::{Value, context};

/// The arithmetic tries the parts of a formula against each other, and with more than so many it may run for minutes.
const MAX_COMPARISONS: usize = 20;

/// An argument, with all that its premises speak of.
struct Argued<'a> {
    game: &'a WrittenGame,
    rules: &'a HeapRules,
    argument: &'a Argument,
    ranks: Vec<Expr>,
    pace: &'a Pace<'a>,
}

/// How many comparisons a condition has. Each item of a set is one.
fn comparisons(cond: &Cond) -> usize {
    let of_atom = |atom: &Cond| match atom {
        Cond::In(_, set) => set.len(),
        _ => 1,
    };
    cond.atoms().into_iter().map(of_atom).sum()
}

/// The cases as the arithmetic is given them.
fn plain_cases(cases: &[Case]) -> Vec<Case> {
    let plain = |case: &Case| {
        let mut case = tidy_case(case);
        case.when = case.when.map(|when| {
            let when = without_small_xors(&when, &mut Vec::new());
            when.replace(&|expr| Some(without_xor(expr)))
        });
        for number in case.to.iter_mut().flatten() {
            *number = without_xor(number);
        }
        case
    };
    cases.iter().map(plain).collect()
}

impl Argued<'_> {
    /// Where a side loses, without a small XOR.
    fn losing(&self, side: Side) -> Cond {
        without_small_xors(&self.argument.losing(self.rules, side), &mut Vec::new())
    }

    fn never(&self, formula: Formula) -> bool {
        self.game.never(formula, self.pace)
    }

    /// Whether, at each position where `due` holds, a case applies and the arithmetic can show the move of the first that does.
    fn shows_all(&self, mover: &Mover, cases: &[Case], due: Formula) -> Option<bool> {
        let mut fails = Formula::truth(true);
        for case in cases.iter().rev() {
            let guard = || Formula::All(case.when.iter().cloned().map(Formula::from).collect());
            let fails_here = guard().and(!mover.shows_move(&case.to.concat())?);
            fails = fails_here.or((!guard()).and(fails));
        }
        Some(self.never(due.and(fails)))
    }

    /// Whether what the arithmetic knows of a rule's sets shows that it lowers the first rank, joins no two losing positions,
    /// and has no move where the side is `stuck`.
    fn knows_enough(&self, rule: &WrittenRule, side: Side, stuck: Option<&Cond>) -> Option<bool> {
        let names = self.game.names();
        let target = rule.left.concat();
        let after = |cond: &Cond| cond.substitute(&names, &target);
        let rank = self.ranks.first()?;
        let next = self.losing(self.rules.after(side));
        let mut faults = vec![
            Cond::And(vec![self.losing(side), after(&next)]),
            rank.clone()
                .is(Relation::Le, rank.substitute(&names, &target)),
        ];
        faults.extend(stuck.cloned());

        let known = bounded(&Cond::And(rule.conditions.clone()), Toward::Weaker)?;
        let is_move = Cond::And(vec![known.clone(), after(&self.game.position)]);
        let mut fault = Formula::from(is_move).and(Cond::Or(faults));
        // The automata take a bound name from 0 up, so each must be known to be so.
        for (name, set) in rule.bound.iter().zip(rule.sets()).rev() {
            let is_natural = |item: &Item| match item {
                Item::Value(low) | Item::Range(low, _) => {
                    low.constant().is_some_and(|low| *low >= 0.into())
                }
                _ => true,
            };
            if !set.iter().all(is_natural) {
                return Some(false);
            }
            fault = Formula::Exists(name.clone(), None, fault.into());
        }
        Some(self.never(fault))
    }

    /// The moves that a side's premises need, for the template. `None` if Lean would not get through them.
    fn plan(&self, mover: &Mover, side: Side) -> Option<Value> {
        let losing = self.losing(side);
        let strategy = plain_cases(&self.argument.cases(self.rules, side));
        // In misère play a side without a move has won, so each losing position must be shown to have one.
        let mut stuck = None;
        let mut moves_when_losing = Vec::new();
        if self.game.is_misere {
            stuck = Some(
                self.argument
                    .lemma(self.rules, side)
                    .stuck
                    .clone()
                    .filter(is_decided)?,
            );
            moves_when_losing = plain_cases(&some_move(self.rules, side, &losing, self.pace)?);
        }
        if !is_decided(&losing) || comparisons(&losing) > MAX_COMPARISONS {
            return None;
        }
        let plan = context! {
            stuck => stuck.as_ref().map_or(Some(String::new()), prop)?,
            strategy => mover.by_cases(&strategy, true)?,
            moves => mover.by_cases(&moves_when_losing, false)?,
        };
        if mover.is_exact {
            return Some(plan);
        }

        let without_winning_move = stuck.iter().chain([&losing]).cloned().collect();
        let needs_some_move = Formula::truth(self.game.is_misere).and(losing.clone());
        let mut is_enough =
            self.shows_all(mover, &strategy, (!Cond::Or(without_winning_move)).into())?
                && self.shows_all(mover, &moves_when_losing, needs_some_move)?;
        for rule in &mover.rules {
            if rule.conditions.iter().any(has_named_set) {
                is_enough &= self.knows_enough(rule, side, stuck.as_ref())?;
            }
        }
        is_enough.then_some(plan)
    }
}

/// For the template: the halves of the two numbers of each XOR, down to those that must be equal.
fn halves_of(xors: &SmallXors) -> Option<Vec<Value>> {
    let mut pairs = Vec::new();
    for (a, b, digits) in xors {
        for times in 0..=*digits {
            let (a, b) = (term(&halved(a, times))?, term(&halved(b, times))?);
            pairs.push(context! { a, b, is_last => times == *digits });
        }
    }
    Some(pairs)
}

/// The Lean proof from a theorem's argument about outcomes, in a game whose moves leave one position each.
pub fn lean(theorem: &HeapTheorem, pace: &Pace) -> Option<LeanParts> {
    let (argument, rules) = (theorem.argument()?, theorem.game());
    let game = &WrittenGame::of(&theorem.certificate().game)?;
    if !game.is_read_as(rules) {
        return None;
    }
    if argument.sum {
        return Disguise::of_sum(game, argument).lean(game, rules.convention);
    }
    let measure = argument.measure.iter();
    let ranks: Option<Vec<Expr>> = measure.map(|rank| rank.expr(&rules.coordinates)).collect();
    let argued = Argued {
        game,
        rules,
        argument,
        ranks: ranks?,
        pace,
    };
    let sides = rules.sides();
    let movers: Option<Vec<Mover>> = sides.iter().map(|&side| Mover::of(game, side)).collect();
    let movers = movers?;
    let mut opening = Opening {
        game,
        players: Vec::new(),
        says: Says::Outcomes,
        ranks: argued.ranks.clone(),
        definitions: String::new(),
        unfolded: Vec::new(),
    };
    let mut plans = Vec::new();
    let mut xors = SmallXors::new();
    for (mover, &side) in movers.iter().zip(sides) {
        let losing = argument.losing(rules, side);
        without_small_xors(&losing, &mut xors);
        plans.push(argued.plan(mover, side)?);
        opening.players.push((mover, prop(&losing)?));
        opening
            .unfolded
            .push(format!("Pattern{}", game.name_of(side)));
    }

    // A formula with XOR is first shown to be the same as a plain one.
    let pattern = if xors.is_empty() { "Pattern" } else { "Plain" };
    if !xors.is_empty() {
        let numbers = xors.iter().flat_map(|(a, b, _)| [a, b]);
        let negative = numbers.map(|number| number.clone().is(Relation::Lt, Expr::int(0)));
        if rules.partizan || !argued.never(Cond::Or(negative.collect()).into()) {
            return None;
        }
        let (here, plain) = (
            terms(&game.here())?.join(" "),
            prop(&argued.losing(Side::Left))?,
        );
        opening.definitions = format!("def Plain ({here} : Int) : Prop := {plain}\n\n");
        opening.unfolded = vec![pattern.into()];
    }
    let (text, shared) = opening.written()?;
    let values = context! { pattern, plans, xors => halves_of(&xors)?, ..shared };
    let premises = template!("lean/argued.lean.txt").fill(values.clone());
    let text = text + &premises + &template!("lean/induction.lean.txt").fill(values);
    Some(LeanParts::on_numbers(text, rules.convention, Vec::new()))
}
