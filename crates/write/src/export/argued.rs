//! The Lean proof of a linear or modular argument. Its statement is the argument's formula, and its moves the strategy's.
//!
//! A rule says that a move exists *for some* values of its bound names, and Lean's arithmetic cannot find those. So they
//! are solved for here. In `take t for t in 1..3`, a move from n to n' has the *witness* t = n − n'. With its witnesses
//! put in, a rule is a plain condition on the two positions, which the arithmetic decides.

use super::lean::{LeanParts, argued_lemmas, guard_prop, lean_name, prop, terms};
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::argument::{Argument, Case};
use lastmove_check::{
    Bound, Cond, Convention, Digits, Expr, Formula, GameFormulas, HeapRules, HeapTheorem,
    HeapsLeft, Limits, Linear, Meter, Op, Relation, Scope, Side, Subject, int,
};
use lastmove_prove::argue::lemma::some_move;
use lastmove_prove::argue::tidy::{tidy, tidy_case};
use minijinja::{Value, context};

/// One rule under one ordering: for some values of the bound names the conditions hold, and the move is to the target.
#[derive(Default)]
struct FlatRule {
    bound: Vec<String>,
    conditions: Vec<Cond>,
}

/// The names for the coordinates after a move.
fn after(game: &HeapRules) -> Vec<Expr> {
    game.names()
        .into_iter()
        .map(|name| Expr::Name(format!("{name}'")))
        .collect()
}

/// The formula that the coordinates [`after`] the move are those of these heaps.
fn reaches(game: &HeapRules, heaps: &HeapsLeft) -> Formula {
    let equations = after(game)
        .into_iter()
        .zip(heaps.concat())
        .map(|(name, expr)| name.is(Relation::Eq, expr).into());
    Formula::All(equations.collect())
}

/// A side's rules under each ordering, for a game whose moves leave one heap each. `None` if one is no plain conjunction.
fn flat_rules(board: &GameFormulas, side: Side) -> Option<Vec<FlatRule>> {
    let Formula::Any(formulas) = board.can_move(side, &|heaps| reaches(board.game, heaps)) else {
        return Some(Vec::new());
    };
    let mut rules = Vec::new();
    for formula in formulas {
        let mut rule = FlatRule::default();
        rule.add(formula)?;
        rules.push(rule);
    }
    Some(rules)
}

impl FlatRule {
    /// Adds the bound names and the conditions of a formula. `None` if it has more than conjunctions and "there is".
    fn add(&mut self, formula: Formula) -> Option<()> {
        match formula {
            Formula::Holds(cond) => self.conditions.push(cond),
            Formula::All(parts) => {
                for part in parts {
                    self.add(part)?;
                }
            }
            Formula::Exists(name, set, body) => {
                if let Some(set) = set {
                    self.conditions.push(Cond::In(Expr::name(&name), set));
                }
                self.bound.push(name);
                self.add(*body)?;
            }
            Formula::Is(..) | Formula::Not(_) | Formula::Any(_) | Formula::Unknown => return None,
        }
        Some(())
    }

    fn bound_names(&self) -> Vec<&str> {
        self.bound.iter().map(String::as_str).collect()
    }

    /// Values for the bound names in terms of both positions. A name that those leave open gets each likely value.
    fn witnesses(&self) -> Vec<Vec<Expr>> {
        let bound = self.bound_names();
        // Each name starts by standing for itself, and they are put out of the way one by one.
        let mut all = vec![Vec::from_iter(bound.iter().copied().map(Expr::name))];
        for (index, &name) in bound.iter().enumerate() {
            let mut refined = Vec::new();
            for values in &all {
                for choice in self.choices_for(index, values) {
                    let put_in = |value: &Expr| {
                        tidy(&value.substitute(&[name], std::slice::from_ref(&choice)))
                    };
                    refined.push(values.iter().map(put_in).collect());
                }
            }
            all = refined;
        }
        all
    }

    /// What the bound name at `index` may be, where the bound names have these values so far. An equation that must hold
    /// settles it. Otherwise the start of each set that it is in is likely, and so is the solution of any equation.
    fn choices_for(&self, index: usize, values: &[Expr]) -> Vec<Expr> {
        let bound = self.bound_names();
        let solved = |cond: &Cond| solve_for(bound[index], cond.substitute(&bound, values));
        let mut required = self.conditions.iter().rev().flat_map(Cond::conjuncts);
        if let Some(only) = required.find_map(solved) {
            return vec![only];
        }
        let mut choices = Vec::new();
        for atom in self.conditions.iter().flat_map(Cond::atoms) {
            let choice = match atom {
                Cond::In(member, set) if *member == values[index] => {
                    let start = set.first().and_then(|item| item.exprs().into_iter().next());
                    start.map(|start| start.substitute(&bound, values))
                }
                _ => solved(atom),
            };
            choices.extend(choice);
        }
        choices.sort_by_key(Expr::to_string);
        choices.dedup();
        choices
    }

    /// All its conditions, with these values for the bound names.
    fn with_witness(&self, values: &[Expr]) -> Cond {
        let bound = self.bound_names();
        let conditions = self.conditions.iter();
        Cond::And(
            conditions
                .map(|cond| cond.substitute(&bound, values))
                .collect(),
        )
    }
}

/// The value of a name, if the condition is a linear equation in which it has the coefficient 1 or −1.
fn solve_for(name: &str, cond: Cond) -> Option<Expr> {
    let Cond::Compare(left, rest) = cond else {
        return None;
    };
    let [(Relation::Eq, right)] = &rest[..] else {
        return None;
    };
    let gap = left.op(Op::Sub, right.clone());
    let coefficient = Linear::of(&gap)?.coefficient(name);
    if int::bits(&coefficient) != 1 {
        return None;
    }
    Some(tidy(
        &Expr::name(name).op(Op::Sub, Expr::Int(coefficient).op(Op::Mul, gap)),
    ))
}

/// The condition that no coordinate is negative, and that the domain holds.
fn is_position(game: &HeapRules) -> Cond {
    let signs = game
        .here()
        .into_iter()
        .map(|name| Expr::int(0).is(Relation::Le, name));
    Cond::And(signs.chain(game.domain.clone()).collect())
}

/// The guard and the target of each case of a strategy, in Lean's notation.
fn cases_in_lean(cases: &[Case]) -> Option<Vec<Value>> {
    let mut written = Vec::new();
    for case in cases {
        let Case { when, to, .. } = tidy_case(case);
        let guard = guard_prop(when.as_ref())?;
        let target = terms(&to.concat())?;
        written.push(context! { guard, target });
    }
    Some(written)
}

/// A side's rules with their witnesses.
struct WitnessedRules<'a> {
    game: &'a HeapRules,
    /// For the template, each rule.
    rules: Vec<Value>,
    /// For the template, each rule with each of its witnesses.
    ways: Vec<Value>,
    /// For each of those, the condition under which it shows a move.
    shown: Vec<Cond>,
    /// Otherwise no witness is needed, so every move is shown.
    has_bound_names: bool,
}

impl<'a> WitnessedRules<'a> {
    /// `None` if a rule cannot be written in Lean's arithmetic.
    fn of(board: &GameFormulas<'a>, side: Side) -> Option<WitnessedRules<'a>> {
        let mut all = WitnessedRules {
            game: board.game,
            rules: Vec::new(),
            ways: Vec::new(),
            shown: Vec::new(),
            has_bound_names: false,
        };
        for (index, rule) in flat_rules(board, side)?.iter().enumerate() {
            let bound = Vec::from_iter(rule.bound.iter().map(|name| lean_name(name)));
            let parts: Vec<String> = rule.conditions.iter().map(prop).collect::<Option<_>>()?;
            all.rules.push(context! { bound, parts });
            all.has_bound_names |= !rule.bound.is_empty();
            for values in rule.witnesses() {
                let holds = rule.with_witness(&values);
                all.ways.push(context! {
                    rule => index,
                    choices => terms(&values)?,
                    holds => prop(&holds)?,
                });
                all.shown.push(holds);
            }
        }
        Some(all)
    }

    /// The formula that some witness shows the move of a case, and that it leads to a position.
    fn shows_move(&self, case: &Case) -> Formula {
        let names = Vec::from_iter(after(self.game).iter().map(Expr::to_string));
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let target = case.to.concat();
        let ways = self
            .shown
            .iter()
            .map(|holds| holds.substitute(&names, &target));
        let leads_to_position = is_position(self.game).substitute(&self.game.names(), &target);
        Formula::from(Cond::Or(ways.collect())).and(leads_to_position)
    }

    /// Whether, at each position where `due` holds, a case applies and a witness shows the move of the first that does.
    /// The checker's automata decide that at once, where Lean would only find it out later.
    fn shows_all(&self, cases: &[Case], due: Formula, pace: &Pace) -> bool {
        let mut fails = Formula::truth(true);
        for case in cases.iter().rev() {
            let guard = || Formula::All(case.when.iter().cloned().map(Formula::from).collect());
            let fails_here = guard().and(!self.shows_move(case));
            fails = fails_here.or((!guard()).and(fails));
        }
        let failure = due.and(fails).and(is_position(self.game));
        let failing = pace.in_space(Digits::Base(2), |space| {
            space.formula(&Scope::of(&self.game.names()), &failure, Bound::Exact)
        });
        failing.is_ok_and(|positions| positions.is_empty())
    }
}

/// When a side has no move, if the argument says so.
fn stuck_condition(game: &HeapRules, argument: &Argument, side: Side) -> Option<Cond> {
    if argument.sum {
        Cond::all(
            argument
                .lemmas
                .iter()
                .filter_map(|lemma| lemma.stuck.clone()),
        )
    } else {
        argument.lemma(game, side).stuck.clone()
    }
}

/// What the template is told of one side. `None` if Lean would not get through its proof.
fn player(board: &GameFormulas, argument: &Argument, side: Side, pace: &Pace) -> Option<Value> {
    let game = board.game;
    let losing = argument.losing(game, side);
    let strategy = argument.cases(game, side);
    let witnessed = WitnessedRules::of(board, side)?;

    // In misère play a side without a move has won, so each losing position must be shown to have one.
    let misere = game.convention == Convention::Misere;
    let mut stuck = None;
    let mut moves_when_losing = Vec::new();
    if misere {
        stuck = Some(stuck_condition(game, argument, side)?);
        moves_when_losing = some_move(game, side, &losing, pace)?;
    }

    if witnessed.has_bound_names || misere {
        let without_winning_move = stuck.iter().chain([&losing]);
        let has_winning_move = Formula::All(
            without_winning_move
                .map(|cond| (!cond.clone()).into())
                .collect(),
        );
        let needs_some_move = Formula::truth(misere).and(losing.clone());
        if !witnessed.shows_all(&strategy, has_winning_move, pace)
            || !witnessed.shows_all(&moves_when_losing, needs_some_move, pace)
        {
            return None;
        }
    }

    let name = |side: Side| {
        if game.partizan {
            side.to_string()
        } else {
            String::new()
        }
    };
    Some(context! {
        name => name(side),
        next => name(side.other()),
        pattern => prop(&losing)?,
        stuck => stuck.as_ref().map_or(Some(String::new()), prop)?,
        strategy => cases_in_lean(&strategy)?,
        moves => cases_in_lean(&moves_when_losing)?,
        rules => witnessed.rules,
        ways => witnessed.ways,
    })
}

/// The terms of the measure that each move lowers. For a sum it is the total of the coordinates.
fn ranks(game: &HeapRules, argument: &Argument) -> Option<Vec<Expr>> {
    if argument.sum {
        let total = game
            .here()
            .into_iter()
            .reduce(|total, name| total.op(Op::Add, name));
        return Some(Vec::from_iter(total));
    }
    argument
        .measure
        .iter()
        .map(|rank| rank.expr(&game.coordinates))
        .collect()
}

/// The Lean proof from a theorem's argument about outcomes, in a game whose moves leave one heap each.
pub fn lean(theorem: &HeapTheorem, pace: &Pace) -> Option<LeanParts> {
    let argument = theorem.argument()?;
    let game = theorem.game();
    let leaves_one_heap = game.moves.iter().all(|(_, rule)| {
        rule.target
            .plain_states()
            .is_some_and(|heaps| heaps.len() == 1)
    });
    if !leaves_one_heap || theorem.claim().subject() != Subject::Outcomes {
        return None;
    }
    let board = GameFormulas::new(game, &Meter::new(Limits::default())).ok()?;
    let players = game
        .sides()
        .iter()
        .map(|&side| player(&board, argument, side, pace))
        .collect::<Option<Vec<_>>>()?;
    let values = context! {
        before => terms(&game.here())?,
        after => terms(&after(game))?,
        position => prop(&is_position(game))?,
        ranks => terms(&ranks(game, argument)?)?,
        partizan => game.partizan,
        misere => game.convention == Convention::Misere,
        players,
    };
    Some(LeanParts {
        lemmas: vec![
            template!("lean/Descent.lean"),
            argued_lemmas(game.convention),
        ],
        text: template!("lean/argued.lean.txt").fill(values),
    })
}
