//! The function of a program that knows single heaps or lists, and calls of it.

use super::body::{Body, Prelude, identifier};
use super::tree::{Expression, Operator, Parameter, Statement, Type, call, uses};
use lastmove_base::error::{Error, Result};
use lastmove_check::{Convention, Expr, Heaps, Op, Relation, Setup, Side, Target};

#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    /// Whether the heap is lost.
    Truth,
    /// A number that is 0 exactly if it is.
    Outcome,
    Value,
    /// A list of the margin and the total.
    Payoff,
}

/// An argument of a call.
#[derive(Clone)]
pub enum Passed {
    /// This coordinate of the heap that is asked about.
    Coordinate(usize),
    Fixed(Expression),
}

/// A function by its name, with what it is passed.
#[derive(Clone)]
pub struct Signature {
    pub name: String,
    pub passed: Vec<Passed>,
}

#[derive(Clone)]
pub struct Callee {
    /// One for each side, or one for both.
    pub functions: Vec<Signature>,
    pub gives: Gives,
}

/// The open parameters that these statements use.
pub fn used_parameters(prelude: &Prelude, game: &Setup, body: &[Statement]) -> Vec<Parameter> {
    game.open
        .iter()
        .filter(|name| uses(body, &identifier(name)))
        .map(|name| prelude.parameter(name))
        .collect()
}

/// The coordinates and parameters that these statements use: as a function's parameters, and as what a call passes.
pub fn used_names(
    prelude: &Prelude,
    game: &Setup,
    body: &[Statement],
) -> (Vec<Parameter>, Vec<Passed>) {
    let coordinates = game
        .names()
        .into_iter()
        .enumerate()
        .filter(|(_, name)| uses(body, &identifier(name)));
    let coordinates =
        coordinates.map(|(at, name)| (prelude.parameter(name), Passed::Coordinate(at)));
    let parameters = used_parameters(prelude, game, body)
        .into_iter()
        .map(|parameter| (parameter.clone(), Passed::Fixed(parameter.passed())));
    coordinates.chain(parameters).unzip()
}

impl Callee {
    /// One function for both sides.
    pub fn new(name: &str, passed: Vec<Passed>, gives: Gives) -> Callee {
        Callee {
            functions: vec![Signature {
                name: name.into(),
                passed,
            }],
            gives,
        }
    }

    pub fn call(&self, body: &mut Body, state: &[Expr], side: Side) -> Expression {
        let Signature { name, passed } = self
            .functions
            .get(side as usize)
            .unwrap_or(&self.functions[0]);
        let argument = |passed: &Passed| match passed {
            Passed::Coordinate(at) => body.term(&state[*at]),
            Passed::Fixed(argument) => argument.clone(),
        };
        call(name, passed.iter().map(argument))
    }

    /// Whether the side, moving first, loses the heap.
    pub fn loses(&self, body: &mut Body, state: &[Expr], side: Side) -> Expression {
        let result = self.call(body, state, side);
        if self.gives == Gives::Truth {
            result
        } else {
            result.is(Relation::Eq, 0)
        }
    }

    /// Whether it wins it.
    pub fn wins(&self, body: &mut Body, state: &[Expr], side: Side) -> Expression {
        let result = self.call(body, state, side);
        if self.gives == Gives::Truth {
            !result
        } else {
            result.is(Relation::Ne, 0)
        }
    }

    /// The nim-value of what a move leaves. It may write statements that this needs.
    pub fn value_after(&self, body: &mut Body, target: &Target) -> Expression {
        let (heaps, copies) = match target {
            Target::State(state) => return self.call(body, state, Side::Left),
            Target::Heaps { heaps, copies } => (heaps, copies),
        };
        let values = heaps.iter().map(|heap| match heap {
            Heaps::State(state) => self.call(body, state, Side::Left),
            Heaps::Run(low, high) => self.value_of_run(body, low, high),
        });
        let once = values
            .reduce(|total, value| total.with(Operator::Xor, value))
            .unwrap_or(0.into());
        match copies {
            Some(copies) => body.term(&copies.clone().op(Op::Mod, Expr::int(2))) * once,
            None => once,
        }
    }

    fn value_of_run(&self, body: &mut Body, low: &Expr, high: &Expr) -> Expression {
        let name = body.fresh("run");
        let from = body.operand(low);
        let end = body.operand(&high.clone().op(Op::Add, Expr::int(1)));
        let total = body.variable(Type::Number, &name, 0);
        body.ranges.insert(
            "#each".into(),
            from.range.at_least(0).up_to(&end.range.at_least(0)),
        );
        body.open_count("each", from.value, end.value);
        let value = self.call(body, &[Expr::name("#each")], Side::Left);
        body.update(&total, Operator::Xor, value);
        body.close();
        total
    }

    /// Whether the side, which moves next, loses what a move leaves.
    pub fn loses_after(
        &self,
        body: &mut Body,
        target: &Target,
        side: Side,
        play: Convention,
    ) -> Result<Expression> {
        Ok(match target.plain_states().as_deref() {
            Some([]) => Expression::Truth(play.without_move().is_lost()),
            Some([state]) => self.loses(body, state, side),
            _ if self.gives == Gives::Value => self.value_after(body, target).is(Relation::Eq, 0),
            _ => {
                return Err(Error::undecided(
                    "no theorem covers the sums that this game's moves leave",
                ));
            }
        })
    }
}
