//! The function `best` of a game in which the players share out a row: each takes entries from its ends, and scores them.
//!
//! Their totals add up to the row's sum, so the table needs only the margins. Its inner loop has no branch that depends on
//! the entries, and compilers turn it into vector code.

use super::body::{Body, Prelude};
use super::callee::Passed;
use super::folds::entries_parameter;
use super::scores::Best;
use super::tree::{Builtin, Expression, Operator, Type, payoff, variable};
use lastmove_check::Relation::{Ge, Gt};
use lastmove_check::{Linear, ListMove};
use lastmove_rules::lists::ListGame;
use lastmove_rules::lists::rulebook::kept_pieces;

/// How many entries a move takes from the front, and how many in all.
#[derive(Clone, Copy)]
pub struct Take {
    front: usize,
    count: usize,
}

/// The rule as a take, if it has no condition, takes single entries around one stretch, and scores their sum.
fn as_take(rule: &ListMove) -> Option<Take> {
    let (pattern, kept) = (rule.pattern.as_ref()?, kept_pieces(rule)?);
    if !rule.clauses.is_empty() || kept.len() != 1 || !pattern[kept.start].is_stretch {
        return None;
    }
    let mut sum = Linear::number(0);
    for taken in pattern[..kept.start].iter().chain(&pattern[kept.end..]) {
        if taken.is_stretch {
            return None;
        }
        sum = sum.plus(1, &Linear::name(&taken.name));
    }
    (Linear::of(rule.score.as_ref()?)? == sum).then_some(Take {
        front: kept.start,
        count: pattern.len() - 1,
    })
}

/// The game's moves, the shortest first, if it is of this kind. One must take a single entry, so that none is left over.
pub fn takes(game: &ListGame) -> Option<Vec<Take>> {
    let rules = &game.normal;
    if rules.partizan || rules.domain.is_some() {
        return None;
    }
    let mut takes: Vec<Take> = rules.moves.iter().map(as_take).collect::<Option<_>>()?;
    takes.sort_by_key(|take| take.count);
    (takes.first()?.count == 1).then_some(takes)
}

/// `base + offset`, without a `+ 0`.
fn shifted(base: Expression, offset: usize) -> Expression {
    if offset == 0 { base } else { base + offset }
}

/// The margins of the last so many lengths, which take turns in the rows of one list.
///
/// A slice replaces the shortest that has its start. No later slice needs that one, since moves leave later starts.
struct Margins {
    rows: usize,
}

impl Margins {
    fn at(&self, start: Expression, size: Expression) -> Expression {
        let index = match self.rows {
            1 => start,
            rows => size % rows * (variable("count") + 1) + start,
        };
        variable("margins").at(index)
    }

    /// The margin of a move from the slice of `size` entries at `start`.
    fn of_move(&self, Take { front, count }: Take) -> Expression {
        let from_front = (0..front).map(|place| shifted(variable("start"), place));
        let from_back = (1..=count - front).map(|place| variable("start") + "size" - place);
        let entries = from_front.chain(from_back);
        let entries = entries.map(|place| variable("entries").at(place));
        let score = entries.reduce(|sum, entry| sum + entry);
        let left = self.at(shifted(variable("start"), front), variable("size") - count);
        score.expect("a move takes an entry") - left
    }
}

/// Writes `best(entries)`, which fills the table from the shortest slices up.
pub fn best(prelude: &Prelude, game: &ListGame, takes: &[Take]) -> Best {
    let largest = prelude.ranges[game.heap()].size().unwrap_or_default();
    prelude.widen(largest * &prelude.longest * 2);
    let margins = Margins {
        rows: takes.last().map_or(1, |take| take.count),
    };

    let mut body = Body::new(prelude);
    let count = body.constant("count", variable("entries").length());
    let cells = match margins.rows {
        1 => count.clone() + 1,
        rows => (count.clone() + 1) * rows,
    };
    let zeros = Expression::Builtin(Builtin::Zeros, vec![cells]);
    body.variable(Type::List, "margins", zeros);
    body.variable(Type::Number, "whole", 0);

    let size = body.open_count("size", 1, count.clone() + 1);
    body.update(
        "whole",
        Operator::Add,
        variable("entries").at(size.clone() - 1),
    );
    let start = body.open_count("start", 0, count.clone() - "size" + 1);
    body.variable(Type::Number, "margin", margins.of_move(takes[0]));
    for (index, &take) in takes.iter().enumerate().skip(1) {
        let depth = body.depth();
        if take.count > 1 {
            body.open_if(size.clone().is(Ge, take.count));
        }
        let other = body.constant(&format!("other{index}"), margins.of_move(take));
        body.open_if(other.clone().is(Gt, "margin"));
        body.assign("margin", other);
        body.close_to(depth);
    }
    body.assign(margins.at(start, size), "margin");

    let margin = margins.at(0.into(), count);
    let result = payoff(&margin, (variable("whole") + &margin) / 2);
    let list = entries_parameter();
    let passed = vec![Passed::List(list.name.clone())];
    Best::new(body, &game.setup, result, vec![list], passed)
}
