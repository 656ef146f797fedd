//! The functions that compute a heap's entry from the rules: in a table that grows as it is needed, or by a search.

use super::body::{Body, Prelude, identifier};
use super::entry::{Callee, Gives, Passed, signature};
use crate::budget::Pace;
use crate::error::{Error, Result};
use crate::rules::Game;
use crate::rules::moves::{Each, Moves};
use crate::rules::number::Halt;
use crate::rules::position::Validator;
use crate::rules::raising::never_raises;
use crate::rules::span::Span;
use lastmove_check::{Convention, Expr, Int, Normal, Op, Side, Subject, Target};
use minijinja::{Value, context};

/// A table has no more entries.
const MAX_ENTRIES: u32 = 1 << 27;
/// About so many small positions show whether moves lead to earlier ones.
const SAMPLE: u64 = 2000;

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    /// Each move leads to an earlier entry. With several coordinates, each is below this.
    Table(u64),
    Search,
    /// Over whole sums of one coordinate.
    Sums,
}

impl Storage {
    pub fn fits_table(game: &Game, largest: &Int) -> bool {
        u64::try_from(largest + 1).is_ok_and(|side| side.saturating_pow(game.width() as u32) <= MAX_ENTRIES.into())
    }

    /// A table needs moves that never raise a coordinate. It also computes positions that the input cannot reach, so the
    /// small ones of `example` must have neither a loop nor a fault. That is the game with values for its parameters.
    pub fn of(open: &Normal, example: &Game, largest: Option<&Int>, pace: &Pace) -> Result<Storage> {
        let game = example;
        let (width, mut moves) = (game.width(), Moves::<Int>::new(game));
        let side = largest.and_then(|largest| u64::try_from(largest + 1).ok());
        let fits = largest.is_some_and(|largest| Storage::fits_table(game, largest));
        if !(fits || (width == 1 && largest.is_none())) || game.given_width() < width {
            return Ok(Storage::Search);
        }
        let (last, mut falls) = ((1..=64u64).rfind(|last| last.pow(width.min(8) as u32) <= SAMPLE).unwrap_or(1), true);
        Validator::new(game, "")?.each_between(&Int::ZERO, &last.into(), pace, |state| {
            let is_earlier = |heap: &[Int]| *heap != state[..] && heap.iter().zip(&state).all(|(new, old)| new <= old);
            let mut sink = Each(
                pace,
                |heaps: &[Int], _: &Int| if heaps.chunks(width).all(is_earlier) { Ok(()) } else { Err(Halt::Done) },
            );
            falls &= game.normal.sides().iter().all(|&side| moves.generate(&state, side, pace, &mut sink).is_ok());
            Ok(())
        })?;
        Ok(if falls && never_raises(open, pace) { Storage::Table(side.unwrap_or(0)) } else { Storage::Search })
    }
}

/// What a call passes before the coordinates, and for a partizan game after them.
fn callee(name: &str, game: &Normal, before: &[&str], parameters: &[Passed], gives: Gives) -> Callee {
    let passed = |&side: &Side| {
        let before = before.iter().map(|&text| Passed::Fixed(text.into()));
        let turn = game.partizan.then(|| Passed::Fixed((side as u8).to_string()));
        (
            name.into(),
            before
                .chain((0..game.coordinates.len()).map(Passed::Coordinate))
                .chain(turn)
                .chain(parameters.to_vec())
                .collect(),
        )
    };
    Callee { functions: game.sides().iter().map(passed).collect(), gives }
}

/// Whether the side loses what is left when a move replaces the heap at `place` in `key`.
fn after_move(body: &mut Body, target: &Target, game: &Normal, side: Side) -> Result<String> {
    let states =
        target.plain_states().ok_or(Error::undecided("no program searches sums whose moves leave runs or copies"))?;
    let heaps = Vec::from_iter(states.concat().iter().map(|heap| body.term(heap)));
    let (key, heaps) = (body.lent("key", false), body.lent(&body.list(&heaps), false));
    Ok(format!(
        "known(table, pending, {}) == 0",
        body.helper("replaced", &[&key, "place", &heaps, &(game.after(side) as u8).to_string()])
    ))
}

fn recurrence(body: &mut Body, game: &Normal, storage: Storage, known: &Callee) -> Result<()> {
    if known.gives == Gives::Value {
        body.empty("Seen", "seen", "set()");
        body.each_option(game, Side::Left, &mut |body, target| {
            let value = known.total(body, target);
            body.statement(body.pick([
                format!("mark(seen, {value})"),
                format!("seen.add({value})"),
                format!("mark(&mut seen, {value})"),
            ]));
            Ok(())
        })?;
        body.give(body.helper("mex", &[&body.lent("seen", false)]));
        return Ok(());
    }
    let is_misere = game.convention == Convention::Misere;
    if is_misere {
        body.variable("Number", "stuck", "1");
    }
    for &side in game.sides() {
        let depth = body.depth();
        if game.partizan {
            body.open_if(&format!("{} == {}", if storage == Storage::Sums { "key[0]" } else { "turn" }, side as u8));
        }
        if storage == Storage::Sums {
            body.open_for("place", "1", Some(&body.length("key")));
            body.declare(game.names()[0], &body.index("key", "place"), body.ranges[game.names()[0]].clone());
        }
        body.each_option(game, side, &mut |body, target| {
            let wins = match storage {
                Storage::Sums => after_move(body, target, game, side)?,
                Storage::Table(_) | Storage::Search => known.loses(body, target, game.after(side), game.convention)?,
            };
            body.when(&wins, "return 1");
            if is_misere {
                body.statement("stuck = 0");
            }
            Ok(())
        })?;
        body.close_to(depth);
    }
    body.give(if is_misere { "stuck" } else { "0" });
    Ok(())
}

/// The part of a program that computes entries.
pub struct Computation {
    /// For the template's functions, with the one that applies the rules once.
    pub values: Value,
    pub callee: Callee,
    /// About how many steps an entry takes at most.
    pub steps_an_entry: Option<Int>,
}

pub fn functions(prelude: &Prelude, game: &Normal, of: Subject, storage: Storage) -> Result<Computation> {
    let (mut body, gives) = (Body::new(prelude), if of == Subject::Values { Gives::Value } else { Gives::Outcome });
    let is_table = matches!(storage, Storage::Table(_));
    if let Some(domain) = game.domain.as_ref().filter(|_| is_table) {
        let outside = body.test(&domain.clone().opposite());
        body.when(&outside, "return 0");
    }
    let inner = callee("stored", game, if is_table { &["table"] } else { &["table", "pending"] }, &[], gives);
    recurrence(&mut body, game, storage, &inner)?;

    let parameters =
        Vec::from_iter(signature(&body, game, false).1.into_iter().filter(|own| matches!(own, Passed::Parameter(_))));
    let names = Vec::from_iter(game.open.iter().filter(|name| body.uses(name)).map(String::as_str));
    let place = Vec::from_iter(
        game.names().into_iter().chain(game.partizan.then_some("#turn")).filter(|_| storage != Storage::Sums),
    );
    let declared = |names: &[&str]| Vec::from_iter(names.iter().map(|name| body.parameter(name)));
    let mut own = vec![prelude.pick(["const Table &table", "table", "table: &Table"]).to_owned()];
    own.extend((!is_table).then(|| prelude.pick(["Stack &pending", "pending", "pending: &mut Stack"]).into()));
    own.extend((storage == Storage::Sums).then(|| prelude.pick(["const List &key", "key", "key: &List"]).into()));
    // C++ warns of a parameter that has a name and no use.
    let spelt = |name: &&str| {
        if body.uses(name) || *name == "#turn" {
            body.parameter(name)
        } else {
            prelude.pick(["Number".into(), body.parameter(name), body.parameter(name)])
        }
    };
    own.extend(place.iter().map(spelt).chain(declared(&names)));
    let remark = if gives == Gives::Value {
        "A heap's nim-value, from those of its options."
    } else {
        "0 if the player to move loses, and else 1, from the options."
    };
    let text = body.function(remark, "compute", &own, "Number");

    // The place of a position in a table, and the position at a place.
    let (mut index, mut decoded, mut stride) = (Expr::int(0), Vec::new(), Int::ONE);
    let side = if let Storage::Table(side) = storage { side } else { 0 };
    let mut scratch = Body::new(prelude);
    for (name, high) in [("#turn", 1), ("#size", 2 * MAX_ENTRIES)] {
        scratch.ranges.insert(name.into(), Span::between(Int::ZERO, Some(high.into())));
    }
    for (at, &name) in place.iter().enumerate().rev().filter(|_| is_table) {
        let count = if name == "#turn" { 2 } else { side };
        let scaled = |expr: Expr, op| if stride.is_one() { expr } else { expr.op(op, Expr::Int(stride.clone())) };
        let (own, digit) = (scaled(Expr::name(name), Op::Mul), scaled(Expr::name("#size"), Op::Div));
        index = if index == Expr::int(0) { own } else { own.op(Op::Add, index) };
        decoded.insert(0, scratch.term(&if at == 0 { digit } else { digit.op(Op::Mod, Expr::int(count)) }));
        stride *= count;
    }
    let texts = |names: &[&str]| Vec::from_iter(names.iter().map(|name| identifier(name)));
    let values = context! {
        compute => text,
        storage => match storage { Storage::Table(_) => "table", Storage::Search => "search", Storage::Sums => "sums" },
        values => gives == Gives::Value,
        place => texts(&place),
        place_declared => declared(&place),
        parameters => texts(&names),
        parameters_declared => declared(&names),
        index => scratch.term(&index),
        decoded,
    };
    let callee = callee("entry", game, &[prelude.pick(["table", "table", "&mut table"])], &parameters, gives);
    Ok(Computation { values, callee, steps_an_entry: body.rounds })
}
