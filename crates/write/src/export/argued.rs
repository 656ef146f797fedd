//! The Lean proof of a linear or modular argument. Its statement is the argument's formula, and its moves the strategy's.

use super::lean::{LeanParts, lean_name, prop, term};
use crate::templates::template;
use lastmove_base::pace::Pace;
use lastmove_check::argument::{Argument, Case};
use lastmove_check::{
    Board, Bound, Cond, Convention, Digits, Expr, Formula, HeapRules, HeapTheorem, Item, Limits,
    Linear, Meter, Op, Relation, Remains, Scope, Side, Subject, int,
};
use lastmove_prove::argue::lemma::some_move;
use lastmove_prove::argue::tidy::{tidy, tidy_case};
use minijinja::{Value, context};

/// One rule under one ordering: for some values of the bound names the conditions hold, and the move is to the target.
#[derive(Default)]
struct Course {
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

fn reaches(game: &HeapRules, heaps: &Remains) -> Formula {
    Formula::All(
        after(game)
            .into_iter()
            .zip(heaps.concat())
            .map(|(name, expr)| name.is(Relation::Eq, expr).into())
            .collect(),
    )
}

/// For a game whose moves leave one heap each.
fn courses(board: &Board, side: Side) -> Vec<Course> {
    fn gather(formula: Formula, mut course: Course) -> Course {
        match formula {
            Formula::Holds(cond) => course.conditions.push(cond),
            Formula::All(parts) => {
                return parts
                    .into_iter()
                    .fold(course, |course, part| gather(part, course));
            }
            Formula::Exists(name, set, body) => {
                course
                    .conditions
                    .extend(set.map(|set| Cond::In(Expr::name(&name), set)));
                course.bound.push(name);
                return gather(*body, course);
            }
            Formula::Is(..) | Formula::Not(_) | Formula::Any(_) => {
                unreachable!("a move to one heap is a conjunction")
            }
        }
        course
    }
    let Formula::Any(all) = board.can_move(side, &|heaps| reaches(board.game, heaps)) else {
        return Vec::new();
    };
    all.into_iter()
        .map(|formula| gather(formula, Course::default()))
        .collect()
}

impl Course {
    /// Values for the bound names in terms of both positions. A name that those leave open gets each likely value.
    fn witnesses(&self) -> Vec<Vec<Expr>> {
        let bound = Vec::from_iter(self.bound.iter().map(String::as_str));
        let mut all = vec![Vec::from_iter(bound.iter().copied().map(Expr::name))];
        for (at, &name) in bound.iter().enumerate() {
            let solved = |cond: &Cond, values: &[Expr]| {
                let Cond::Compare(left, rest) = cond.substitute(&bound, values) else {
                    return None;
                };
                let [(Relation::Eq, right)] = &rest[..] else {
                    return None;
                };
                let gap = left.op(Op::Sub, right.clone());
                let factor = Some(Linear::of(&gap)?.coefficient(name))
                    .filter(|factor| int::bits(factor) == 1)?;
                Some(tidy(
                    &Expr::name(name).op(Op::Sub, Expr::Int(factor).op(Op::Mul, gap)),
                ))
            };
            let longer =
                |values: Vec<Expr>| {
                    let forced = self
                        .conditions
                        .iter()
                        .rev()
                        .flat_map(Cond::conjuncts)
                        .find_map(|cond| solved(cond, &values));
                    let likely =
                        self.conditions.iter().flat_map(Cond::atoms).filter_map(
                            |atom| match atom {
                                Cond::In(member, set) if *member == values[at] => set
                                    .first()
                                    .map(Item::exprs)?
                                    .first()
                                    .map(|low| low.substitute(&bound, &values)),
                                _ => solved(atom, &values),
                            },
                        );
                    let mut choices = forced.map_or_else(|| likely.collect(), |only| vec![only]);
                    choices.sort_by_key(Expr::to_string);
                    choices.dedup();
                    Vec::from_iter(choices.iter().map(|choice| {
                        Vec::from_iter(values.iter().map(|own| {
                            tidy(&own.substitute(&[name], std::slice::from_ref(choice)))
                        }))
                    }))
                };
            all = all.into_iter().flat_map(longer).collect();
        }
        all
    }
}

fn is_position(game: &HeapRules) -> Cond {
    let signs = game
        .here()
        .into_iter()
        .map(|name| Expr::int(0).is(Relation::Le, name));
    Cond::And(signs.chain(game.domain.clone()).collect())
}

fn terms(exprs: &[Expr]) -> Option<Vec<String>> {
    exprs.iter().map(term).collect()
}

fn cases(cases: &[Case]) -> Option<Vec<Value>> {
    let case = |case: &Case| {
        let Case { when, to, .. } = tidy_case(case);
        Some(
            context! { guard => when.as_ref().map_or(Some("True".into()), prop)?, target => terms(&to.concat())? },
        )
    };
    cases.iter().map(case).collect()
}

/// The checker's automata confirm that no position fails. Lean would only find that out later.
fn never(game: &HeapRules, failure: Formula, pace: &Pace) -> Option<()> {
    let set = pace.in_space(Digits::Base(2), |space| {
        space.formula(
            &Scope::of(&game.names()),
            &failure.and(is_position(game)),
            Bound::Exact,
        )
    });
    set.ok()?.is_empty().then_some(())
}

fn player(board: &Board, argument: &Argument, side: Side, pace: &Pace) -> Option<Value> {
    let (game, courses, losing) = (
        board.game,
        courses(board, side),
        argument.losing(board.game, side),
    );
    let (mut rules, mut ways, mut is_exact, mut shown) = (Vec::new(), Vec::new(), true, Vec::new());
    for (index, course) in courses.iter().enumerate() {
        let (bound, witnesses) = (
            Vec::from_iter(course.bound.iter().map(String::as_str)),
            course.witnesses(),
        );
        let parts = course
            .conditions
            .iter()
            .map(prop)
            .collect::<Option<Vec<_>>>()?;
        rules.push(
            context! { bound => Vec::from_iter(bound.iter().map(|name| lean_name(name))), parts },
        );
        is_exact &= bound.is_empty();
        for values in witnesses {
            let holds = Cond::And(
                course
                    .conditions
                    .iter()
                    .map(|cond| cond.substitute(&bound, &values))
                    .collect(),
            );
            ways.push(
                context! { rule => index, choices => terms(&values)?, holds => prop(&holds)? },
            );
            shown.push(holds);
        }
    }
    let can_reach = |case: &Case| {
        let (names, target) = (
            Vec::from_iter(after(game).iter().map(Expr::to_string)),
            case.to.concat(),
        );
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let ways = Cond::Or(
            shown
                .iter()
                .map(|holds| holds.substitute(&names, &target))
                .collect(),
        );
        Formula::from(ways).and(is_position(game).substitute(&game.names(), &target))
    };
    // Where the cases are reached from `due`, the witnesses must show their moves.
    let confirmed = |cases: &[Case], due: Formula| {
        let guard =
            |case: &Case| Formula::All(case.when.iter().cloned().map(Formula::from).collect());
        never(
            game,
            due.and(cases.iter().rfold(Formula::truth(true), |later, case| {
                guard(case)
                    .and(!can_reach(case))
                    .or((!guard(case)).and(later))
            })),
            pace,
        )
    };
    let (strategy, misere) = (
        argument.cases(game, side),
        game.convention == Convention::Misere,
    );
    let stuck = match (misere, argument.sum) {
        (false, _) => None,
        (true, true) => Some(Cond::all(
            argument
                .lemmas
                .iter()
                .filter_map(|lemma| lemma.stuck.clone()),
        )?),
        (true, false) => Some(argument.lemma(game, side).stuck.clone()?),
    };
    let moves = if misere {
        some_move(game, side, &losing, pace)?
    } else {
        Vec::new()
    };
    if !is_exact || misere {
        confirmed(
            &strategy,
            Formula::All(
                stuck
                    .iter()
                    .chain([&losing])
                    .map(|cond| (!cond.clone()).into())
                    .collect(),
            ),
        )?;
        confirmed(&moves, Formula::truth(misere).and(losing.clone()))?;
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
        strategy => cases(&strategy)?,
        moves => cases(&moves)?,
        rules,
        ways,
    })
}

pub fn lean(theorem: &HeapTheorem, pace: &Pace) -> Option<LeanParts> {
    let (argument, game) = (theorem.argument()?, theorem.game());
    let one_heap = game.moves.iter().all(|(_, rule)| {
        rule.target
            .plain_states()
            .is_some_and(|heaps| heaps.len() == 1)
    });
    let board = Board::new(game, &Meter::new(Limits::default()))
        .ok()
        .filter(|_| one_heap && theorem.claim().subject() == Subject::Outcomes)?;
    let players = game
        .sides()
        .iter()
        .map(|&side| player(&board, argument, side, pace))
        .collect::<Option<Vec<_>>>()?;
    let ranks = match argument.sum {
        true => Vec::from_iter(
            game.here()
                .into_iter()
                .reduce(|all, name| all.op(Op::Add, name)),
        ),
        false => argument
            .measure
            .iter()
            .map(|rank| rank.expr(&game.coordinates))
            .collect::<Option<_>>()?,
    };
    let misere = game.convention == Convention::Misere;
    let values = context! {
        before => terms(&game.here())?,
        after => terms(&after(game))?,
        position => prop(&is_position(game))?,
        ranks => terms(&ranks)?,
        partizan => game.partizan,
        misere,
        players,
    };
    let play = if misere {
        template!("lean/ArguedMisere.lean")
    } else {
        template!("lean/ArguedNormal.lean")
    };
    Some(LeanParts(
        vec![template!("lean/Descent.lean"), play],
        template!("lean/argued.lean.txt").fill(values),
    ))
}
