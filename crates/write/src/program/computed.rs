//! The function `compute`, which gives a heap's entry from those of its options. The template keeps the entries: in a table
//! that grows as it is needed, or in a map that a search fills.

use super::body::{Body, Prelude, named};
use super::callee::{Callee, Gives, Passed, Signature, used_parameters};
use super::printer::Printer;
use super::tree::{Access, Expression, Function, Parameter, Statement, Type, call, variable};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::{Convention, HeapRules, Int, Relation, Side, Subject};
use lastmove_rules::completer::Points;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::raising::never_raises;
use lastmove_rules::ruleset::Ruleset;
use minijinja::{Value, context};

/// A table has no more entries. They take up to 512 MB, which is the most that judges allow.
const MAX_ENTRIES: u32 = 1 << 27;
/// About so many small positions show whether moves lead to earlier ones.
const SAMPLE: u64 = 2000;

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    /// Each move leads to an earlier entry. With several coordinates, each is below this.
    Table(u64),
    Search,
}

impl Storage {
    pub fn fits_table(game: &HeapGame, largest: &Int) -> bool {
        u64::try_from(largest + 1)
            .is_ok_and(|side| side.saturating_pow(game.width() as u32) <= MAX_ENTRIES.into())
    }

    /// A table needs moves that never raise a coordinate. It also computes positions that the input cannot reach, so the
    /// small ones of `example` must have neither a loop nor a fault. That is the game with values for its parameters.
    pub fn of(
        open: &HeapRules,
        example: &HeapGame,
        largest: Option<&Int>,
        pace: &Pace,
    ) -> Result<Storage> {
        let fits = largest.map_or(example.width() == 1, |largest| {
            Storage::fits_table(example, largest)
        });
        if !fits
            || example.given_width() < example.width()
            || !small_heaps_fall(example, pace)?
            || !never_raises(open, pace)
        {
            return Ok(Storage::Search);
        }
        Ok(Storage::Table(
            largest
                .and_then(|largest| u64::try_from(largest + 1).ok())
                .unwrap_or(0),
        ))
    }

    pub fn kind(self) -> Type {
        if self == Storage::Search {
            Type::Map
        } else {
            Type::Table
        }
    }
}

/// Whether each move of a small heap has a value, and leaves only heaps that come earlier in a table.
fn small_heaps_fall(game: &HeapGame, pace: &Pace) -> Result<bool> {
    let last = (1..=64u64)
        .rfind(|last| last.pow(game.width().min(8) as u32) <= SAMPLE)
        .unwrap_or(1);
    let mut generator = game.generator()?;
    let mut all_fall = true;
    Points::new(game)?.each_between(&Int::ZERO, &last.into(), pace, |state| {
        let is_earlier = |heap: &[Int]| {
            *heap != state[..] && heap.iter().zip(&state).all(|(new, old)| new <= old)
        };
        for &side in game.setup.sides() {
            let listed = generator.each(&state, side, pace, &mut |option| {
                all_fall &= option.states().all(is_earlier);
                Ok(all_fall)
            });
            all_fall &= listed.is_ok();
        }
        Ok(())
    })?;
    Ok(all_fall)
}

/// A function of the template, which takes these first, then the coordinates, the side in a partizan game, and those last.
fn callee(
    name: &str,
    game: &HeapRules,
    first: &[Expression],
    last: &[Parameter],
    gives: Gives,
) -> Callee {
    let signature = |&side: &Side| {
        let mut passed: Vec<Passed> = first.iter().cloned().map(Passed::Fixed).collect();
        passed.extend((0..game.coordinates.len()).map(Passed::Coordinate));
        if game.partizan {
            passed.push(Passed::Fixed(side.into()));
        }
        passed.extend(
            last.iter()
                .map(|parameter| Passed::Fixed(parameter.passed())),
        );
        Signature {
            name: name.into(),
            passed,
        }
    };
    Callee {
        functions: game.sides().iter().map(signature).collect(),
        gives,
    }
}

fn mex_of_options(body: &mut Body, game: &HeapRules, stored: &Callee) -> Result<()> {
    let seen = body.empty(Type::Seen, "seen");
    body.each_option(game, Side::Left, &mut |body, target| {
        let value = stored.value_after(body, target);
        body.push(Statement::Mark("seen".into(), value));
        Ok(())
    })?;
    body.give(call("mex", [seen.lent()]));
    Ok(())
}

fn outcome_of_options(body: &mut Body, game: &HeapRules, stored: &Callee) -> Result<()> {
    let is_misere = game.convention == Convention::Misere;
    let without_win = if is_misere {
        body.variable(Type::Number, "stuck", 1)
    } else {
        0.into()
    };
    for &side in game.sides() {
        if game.partizan {
            body.open_if(variable("turn").is(Relation::Eq, side));
        }
        body.each_option(game, side, &mut |body, target| {
            let wins = stored.loses_after(body, target, game.after(side), game.convention)?;
            body.give_if(wins, 1);
            if is_misere {
                body.assign("stuck", 0);
            }
            Ok(())
        })?;
        body.close_to(0);
    }
    body.give(without_win);
    Ok(())
}

/// The part of a program that computes entries.
pub struct Computation {
    compute: Function,
    storage: Storage,
    /// What tells the entries apart: the coordinates, and in a partizan game the side.
    place: Vec<Parameter>,
    /// The open parameters that the rules use.
    parameters: Vec<Parameter>,
    /// In a table: the index of a place, and the place whose index is `size`.
    index: Expression,
    decoded: Vec<Expression>,
    pub callee: Callee,
    /// About how many steps an entry takes at most.
    pub steps_an_entry: Option<Int>,
}

impl Computation {
    pub fn new(
        prelude: &Prelude,
        game: &HeapRules,
        of: Subject,
        storage: Storage,
    ) -> Result<Computation> {
        let mut body = Body::new(prelude);
        let gives = if of == Subject::Values {
            Gives::Value
        } else {
            Gives::Outcome
        };
        let mut stores = vec![Parameter::new("table", storage.kind(), Access::Read)];
        match (storage, &game.domain) {
            (Storage::Search, _) => {
                stores.push(Parameter::new("pending", Type::Stack, Access::Change))
            }
            (Storage::Table(_), Some(domain)) => {
                let is_outside = body.test(&domain.clone().opposite());
                body.give_if(is_outside, 0);
            }
            (Storage::Table(_), None) => {}
        }
        let passed_on: Vec<Expression> = stores.iter().map(|store| variable(&store.name)).collect();
        let stored = callee("stored", game, &passed_on, &[], gives);
        let remark = if gives == Gives::Value {
            mex_of_options(&mut body, game, &stored)?;
            "A heap's nim-value, from those of its options."
        } else {
            outcome_of_options(&mut body, game, &stored)?;
            "0 if the player to move loses, and else 1, from the options."
        };
        let steps_an_entry = body.rounds.clone();
        let body = body.finish();
        let parameters = used_parameters(prelude, game, &body);
        let names: Vec<&str> = game
            .names()
            .into_iter()
            .chain(game.partizan.then_some("#turn"))
            .collect();
        let place: Vec<Parameter> = names.iter().map(|name| prelude.parameter(name)).collect();
        let (index, decoded) = if let Storage::Table(side) = storage {
            indexing(&names, side)
        } else {
            (0.into(), Vec::new())
        };
        prelude.widen((2 * MAX_ENTRIES).into());
        let table = Parameter::new("table", storage.kind(), Access::Change).passed();
        Ok(Computation {
            compute: Function {
                remark: remark.into(),
                name: "compute".into(),
                parameters: [stores, place.clone(), parameters.clone()].concat(),
                result: Type::Number,
                body,
            },
            callee: callee("entry", game, &[table], &parameters, gives),
            storage,
            place,
            parameters,
            index,
            decoded,
            steps_an_entry,
        })
    }

    /// What the template is told.
    pub fn printed(&self, printer: &Printer) -> Value {
        let names = |all: &[Parameter]| -> Vec<String> {
            all.iter().map(|parameter| parameter.name.clone()).collect()
        };
        let declared = |all: &[Parameter]| -> Vec<String> {
            all.iter()
                .map(|parameter| printer.dialect.parameter(parameter))
                .collect()
        };
        context! {
            compute => printer.function(&self.compute),
            storage => if self.storage == Storage::Search { "search" } else { "table" },
            values => self.callee.gives == Gives::Value,
            place => names(&self.place),
            place_declared => declared(&self.place),
            parameters => names(&self.parameters),
            parameters_declared => declared(&self.parameters),
            index => printer.expression(&self.index),
            decoded => printer.listed(&self.decoded),
        }
    }
}

/// The index of a place in a table, and the place whose index is `size`. The names are its digits, the first the highest.
fn indexing(names: &[&str], side: u64) -> (Expression, Vec<Expression>) {
    let mut terms = Vec::new();
    let mut decoded = Vec::new();
    let mut stride = Int::ONE;
    for (at, &name) in names.iter().enumerate().rev() {
        let count = Int::from(if name == "#turn" { 2 } else { side });
        let (term, digit) = if stride.is_one() {
            (named(name), variable("size"))
        } else {
            (
                named(name) * stride.clone(),
                variable("size") / stride.clone(),
            )
        };
        terms.insert(0, term);
        decoded.insert(
            0,
            if at == 0 {
                digit
            } else {
                digit % count.clone()
            },
        );
        stride *= count;
    }
    (
        terms
            .into_iter()
            .reduce(|index, term| index + term)
            .expect("a game has a coordinate"),
        decoded,
    )
}
