//! The plain search that a program for any kind of game can go by.
//!
//! The kind writes the function `moves`, which lists the moves of one part. The template's `payoff` plays whole positions
//! out with it, and its `best_move` picks the move to print.

use super::body::{Body, Prelude, Ranges};
use super::callee::used_parameters;
use super::folds::{ArrayPart, LONGEST};
use super::plan::programmable;
use super::printer::Printer;
use super::tree::{Access, Expression, Function, Head, Parameter, Type, call, variable};
use crate::program::tree::Statement;
use lastmove_base::dice::Dice;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Expr, Int, Relation, Side};
use lastmove_rules::completer::Points;
use lastmove_rules::game::Game;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::position::Position;
use lastmove_rules::span::Span;
use lastmove_solve::contest::layout::Role;
use lastmove_solve::contest::setting::Setting;
use lastmove_syntax::position::Part;
use lastmove_tables::search::payoffs::Payoffs;
use lastmove_tables::search::whole::WholeSearch;
use minijinja::{Value, context};

/// Where the limits do not say how long a list is, or how many parts a sum has, the search is tried on so many.
const TRIED_LENGTH: usize = 4;
/// No game in which each entry matters can be searched with more.
const MAX_TRIED_LENGTH: usize = 1000;
/// The product of two such numbers still fits 64 bits.
const MOST_IN_PLAY: u32 = 1 << 31;
/// For the width of the program's numbers, play has at most so many moves. More would not fit its memory.
const MAX_MOVES: usize = 1 << 27;

/// Writes what is done with a move, given its score and a list of what it leaves: the states of its parts, one after the
/// other. It may declare variables, but must close the blocks that it opens.
pub type OnMove<'v> = &'v mut dyn FnMut(&mut Body, &Expr, Expression);

/// What the names can be in all of play, where the language needs a bound. Nothing shows one, so the program checks that the
/// numbers after each move stay within the limits of the input, or within [`MOST_IN_PLAY`].
pub fn ranges(game: &Game, mut inputs: Ranges, has_big_numbers: bool) -> Ranges {
    let names = game.setup.names();
    let sizes = names.iter().filter_map(|&name| inputs[name].size());
    let most = sizes
        .chain([MOST_IN_PLAY.into()])
        .max()
        .filter(|_| !has_big_numbers);
    for (at, name) in names.into_iter().enumerate() {
        let is_signed = at == 0 && game.has_signed_entries();
        inputs.insert(
            name.into(),
            if is_signed {
                Span::around_zero(most.clone())
            } else {
                Span::between(Int::ZERO, most.clone())
            },
        );
    }
    inputs
}

/// How many positions our own search meets from a large one within the limits. The error says that they are too many.
pub fn positions_searched(
    game: &AnyGame,
    setting: &Setting,
    largest: &Int,
    pace: &Pace,
) -> Result<usize> {
    let Some(mut example) = game.example(&setting.layout.set_names(game)) else {
        return Ok(0);
    };
    let entries = setting
        .layout
        .fields
        .iter()
        .position(|field| field.role == Role::Heaps);
    let length = entries.map_or(Some(Int::ONE), |field| setting.most_repeats_around(field));
    let length = length
        .map_or(TRIED_LENGTH, |length| {
            length.try_into().unwrap_or(usize::MAX)
        })
        .min(MAX_TRIED_LENGTH);
    example.length = length;
    let points = Points::new(&*example)?;
    let mut dice = Dice(0);
    let mut parts = Vec::new();
    for _ in 0..if game.has_list() { 1 } else { length } {
        let lowest = largest - largest / 4u8;
        let point: Vec<Int> = example
            .axes()
            .iter()
            .map(|_| dice.between(&lowest, largest, false))
            .collect();
        parts.extend(points.state(&point, pace)?.map(Part::one));
    }
    let mut search = WholeSearch::new(&*example)?;
    match search.payoff(
        &Position(parts),
        game.first,
        &pace.within(schedule::BEFORE_GUESSING),
    ) {
        Err(error) if !error.is_final() => Err(Error::undecided("there are too many positions")),
        payoff => payoff.map(|_| search.count()),
    }
}

/// The function `moves`, with what the template must know to call it.
pub struct Moves {
    pub function: Function,
    /// The open parameters that it uses.
    parameters: Vec<Parameter>,
}

impl Moves {
    pub fn new(prelude: &Prelude, game: &AnyGame) -> Result<Moves> {
        let mut body = Body::new(prelude);
        body.empty(Type::Stack, "found");
        for (place, at) in game.numbers().enumerate() {
            let name = &game.setup.coordinates[at].name;
            body.declare(
                name,
                variable("part").at(place),
                prelude.ranges[name].clone(),
            );
        }
        for &side in game.setup.sides() {
            if game.setup.partizan {
                body.open_if(variable("turn").is(Relation::Eq, side));
            }
            programmable(game).write_moves(&mut body, side, &mut |body, score, left| {
                add_move(body, prelude.ranges[game.heap()].size(), score, left)
            })?;
            body.close_to(0);
        }
        body.give("found");
        let body = body.finish();
        let parameters = used_parameters(prelude, &game.setup, &body);
        let fixed = vec![
            Parameter::new("part", Type::List, Access::Read),
            Parameter::number("turn"),
        ];
        let remark = "The moves of one part. Each is what it leaves, and then its score.".into();
        let function = Function {
            remark,
            name: "moves".into(),
            parameters: [fixed, parameters.clone()].concat(),
            result: Type::Stack,
            body,
        };
        Ok(Moves {
            function,
            parameters,
        })
    }

    /// A call of `moves`, `payoff` or `best_move` with these first arguments, for the game's first player.
    pub fn call(
        &self,
        function: &str,
        first: impl IntoIterator<Item = Expression>,
        side: Side,
    ) -> Expression {
        call(
            function,
            first
                .into_iter()
                .chain([side.into()])
                .chain(self.parameters.iter().map(Parameter::passed)),
        )
    }

    /// What the template's search is told.
    pub fn printed(&self, game: &AnyGame, printer: &Printer) -> Value {
        let declared: String = self
            .parameters
            .iter()
            .map(|parameter| format!(", {}", printer.dialect.parameter(parameter)))
            .collect();
        context! {
            declared,
            passed => self.parameters.iter().map(|parameter| format!(", {}", parameter.name)).collect::<String>(),
            // A move on a list leaves one part, of any length.
            width => if game.has_list() { 0 } else { game.width() },
            piles => if game.takes_stones() { game.piles(&game.setup.coordinates).len() } else { 0 },
            partizan => game.setup.partizan,
            scored => game.is_scored,
            stuck => Payoffs::of(game).without_move.margin,
        }
    }
}

/// Adds a move to `found`. The program stops if it leaves a number that is further from 0 than `most`.
fn add_move(body: &mut Body, most: Option<Int>, score: &Expr, left: Expression) {
    let score = body.bounded_term(score);
    body.prelude.make_room(&score.range, MAX_MOVES);
    body.open(Head::Scope);
    body.variable(Type::List, "made", left.copied());
    if let Some(most) = most {
        body.open(Head::Each {
            name: "each".into(),
            list: variable("made"),
        });
        body.push(Statement::Evaluate(call(
            "checked",
            [variable("each"), most.into()],
        )));
        body.close();
    }
    body.append("made", score.value);
    body.append("found", "made");
    body.close();
}

/// In `moves`: the entries of the list, which follow the numbers in the part.
pub fn entries_of_part(body: &Body, game: &Game) -> ArrayPart {
    let range = body.ranges[game.heap()].clone();
    ArrayPart {
        from: game.numbers().len().into(),
        ..ArrayPart::whole("part", range, LONGEST.into())
    }
}
