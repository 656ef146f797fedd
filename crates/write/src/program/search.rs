//! The plain search that a program for any kind of game can go by.
//!
//! The kind writes the function `moves`, which lists the moves of one part. The template's `payoff` plays whole positions
//! out with it, and its `best_move` picks the move to print.

use super::body::{Body, Prelude, Ranges};
use super::callee::used_parameters;
use super::folds::{ArrayPart, LONGEST};
use super::plan::programmable;
use super::printer::Printer;
use super::tree::{Access, Expression, Function, Head, Parameter, Statement, Type, call, variable};
use lastmove_base::dice::Dice;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Expr, Int, Relation, Side, Target};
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

/// Where the limits do not say how long a list is, or how many parts a sum has, the search is tried on so many. They are
/// few, so that a program is not refused for sizes that nobody asked for.
const TRIED_LENGTH: usize = 4;
/// No game in which each entry matters can be searched with more.
const MAX_TRIED_LENGTH: usize = 1000;
/// Numbers may grow to this in play, whatever the limits. The product of two such numbers still fits 64 bits.
const MOST_IN_PLAY: u32 = 1 << 31;
/// For the width of the program's numbers, play has at most so many moves. More would not fit its memory.
const MAX_MOVES: usize = 1 << 27;

/// Writes what is done with a move, given its score and a list of what it leaves: the states of its parts, one after the
/// other. It may declare variables, but must close the blocks that it opens.
pub type OnMove<'v> = &'v mut dyn FnMut(&mut Body, &Expr, Expression);

/// Visits a move that leaves heaps, with their states in a list `left` that has a block to itself.
pub fn visit_heaps(body: &mut Body, target: &Target, score: &Expr, visit: OnMove) {
    body.open(Head::Scope);
    body.list_of_target("left", target);
    visit(body, score, variable("left"));
    body.close();
}

/// What the names can be in all of play, where the language needs a bound. Nothing shows one, so the program checks that the
/// numbers after each move stay within the limits of the input, or within [`MOST_IN_PLAY`].
pub fn ranges(game: &Game, mut inputs: Ranges, has_big_numbers: bool) -> Ranges {
    let names = game.setup.names();
    let most = if has_big_numbers {
        None
    } else {
        let sizes = names.iter().filter_map(|&name| inputs[name].size());
        sizes.chain([MOST_IN_PLAY.into()]).max()
    };
    for (at, name) in names.into_iter().enumerate() {
        let span = if at == 0 && game.has_signed_entries() {
            Span::around_zero(most.clone())
        } else {
            Span::between(Int::ZERO, most.clone())
        };
        inputs.insert(name.into(), span);
    }
    inputs
}

/// On how many entries of a list, or parts of a sum, the search is tried.
fn tried_length(setting: &Setting) -> usize {
    let fields = &setting.layout.fields;
    let Some(field) = fields.iter().position(|field| field.role == Role::Heaps) else {
        return 1;
    };
    match setting.most_repeats_around(field) {
        Some(length) => length
            .try_into()
            .unwrap_or(usize::MAX)
            .min(MAX_TRIED_LENGTH),
        None => TRIED_LENGTH,
    }
}

/// Runs our own search on a random position whose numbers are in the top quarter of the limits. The error says that it meets
/// too many positions, as a program then would.
pub fn try_large_position(
    game: &AnyGame,
    setting: &Setting,
    largest: &Int,
    pace: &Pace,
) -> Result<()> {
    let Some(mut example) = game.example(&setting.layout.set_names(game)) else {
        return Ok(());
    };
    let length = tried_length(setting);
    example.length = length;
    let points = Points::new(&*example)?;
    let part_count = if game.has_list() { 1 } else { length };
    let lowest = largest - largest / 4u8;
    let mut dice = Dice(0);
    let mut parts = Vec::new();
    for _ in 0..part_count {
        let point: Vec<Int> = example
            .axes()
            .iter()
            .map(|_| dice.between(&lowest, largest, false))
            .collect();
        if let Some(state) = points.state(&point, pace)? {
            parts.push(Part::one(state));
        }
    }
    let mut search = WholeSearch::new(&*example)?;
    match search.payoff(
        &Position(parts),
        game.first,
        &pace.within(schedule::BEFORE_GUESSING),
    ) {
        Ok(_) => Ok(()),
        Err(error) if error.is_final() => Err(error),
        Err(_) => Err(Error::undecided("there are too many positions")),
    }
}

/// The function `moves`, with what the template must know to call it.
pub struct Moves {
    pub function: Function,
    /// The open parameters that it uses.
    parameters: Vec<Parameter>,
}

impl Moves {
    /// Writes `moves`, which returns a list for each move of a part: what it leaves, and then its score.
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
        body.return_value("found");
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

    /// A call of `moves`, `payoff` or `best_move`, with these first arguments and for this side to move.
    pub fn call(
        &self,
        function: &str,
        first: impl IntoIterator<Item = Expression>,
        side: Side,
    ) -> Expression {
        let mut arguments = Vec::from_iter(first);
        arguments.push(side.into());
        arguments.extend(self.parameters.iter().map(Parameter::passed));
        call(function, arguments)
    }

    /// The values that the template needs to write the search round `moves`.
    pub fn template_values(&self, game: &AnyGame, printer: &Printer) -> Value {
        let mut declared = String::new();
        let mut passed = String::new();
        for parameter in &self.parameters {
            declared += &format!(", {}", printer.dialect.parameter(parameter));
            passed += &format!(", {}", parameter.name);
        }
        context! {
            declared,
            passed,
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
        let number = body.open_each("each", variable("made"));
        body.push(Statement::Evaluate(call("checked", [number, most.into()])));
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
