//! The function `best` of a game with a score: a table over the heaps, or over the slices of a row.
//!
//! A cell of the table is two numbers, the margin and the total of the player to move. So is the result.

use super::body::{Body, Prelude};
use super::lists::{ArrayPart, LONGEST, ListScope, list_parameter};
use crate::error::{Error, Result};
use crate::lists::exact::Trimming;
use crate::lists::matching::length_bounds;
use lastmove_check::{Clause, Cond, Expr, Int, ListClause, ListMove, Move, Normal, Op, Side, Target};

fn clauses(rule: &ListMove) -> Result<Vec<Clause>> {
    let plain = |own: &ListClause| match own {
        ListClause::Plain(clause) => Ok(clause.clone()),
        _ => Err(Error::undecided(format!("no program covers `{own}`; use `judge`"))),
    };
    rule.clauses.iter().map(plain).collect()
}

/// The game with just this rule, and without its list.
fn only(game: &Normal, rule: &ListMove, clauses: Vec<Clause>) -> Normal {
    let own = Move { side: None, target: Target::State(rule.numbers.clone()), clauses };
    let coordinates = game.coordinates[game.coordinates.len() - rule.numbers.len()..].into();
    Normal {
        coordinates,
        moves: vec![(0, own)],
        domain: game.domain.clone().filter(|_| rule.list.is_none()),
        ..game.clone()
    }
}

impl Body<'_> {
    fn start_cell(&mut self) {
        ["moved", "margin", "total"].into_iter().for_each(|name| self.variable("Number", name, "0"));
    }

    /// Takes the move to the position whose cell starts at this index, if it is the best so far.
    fn offer(&mut self, cell: &str, score: &Expr) {
        let (score, [or, and]) = (self.operand(score), self.pick([["||", "&&"], ["or", "and"], ["||", "&&"]]));
        self.prelude.widen(score.range.1.max(-score.range.0) * 2 * LONGEST);
        let (margin, total) = (self.index("table", "cell"), self.index("table", "cell + 1"));
        self.variable("Number", "cell", cell);
        self.variable("Number", "new_margin", &format!("{} - {margin}", score.text));
        self.variable("Number", "new_total", &format!("new_margin + {total}"));
        self.open_if(&format!(
            "moved == 0 {or} new_margin > margin {or} (new_margin == margin {and} new_total > total)"
        ));
        [("moved", "1"), ("margin", "new_margin"), ("total", "new_total")]
            .into_iter()
            .for_each(|(name, value)| self.assign(name, value));
        self.close();
    }

    /// C++ needs a block for each cell's variables.
    fn open_block(&mut self) {
        if self.pick([true, false, false]) {
            self.open(Default::default());
        }
    }

    fn give_cell(&mut self, cell: &str) {
        self.give(self.list(&[cell.into(), format!("{cell} + 1")].map(|at| self.index("table", &at))));
    }
}

/// Where a side's numbers stand, of the position with this index.
fn cell(game: &Normal, index: &str, side: Side) -> String {
    if game.partizan { format!("4 * ({index}) + {}", 2 * side as u8) } else { format!("2 * ({index})") }
}

fn rules_of(game: &Normal, side: Side) -> impl Iterator<Item = &ListMove> {
    game.coupled.iter().flat_map(|own| &own.moves).filter(move |rule| rule.side != Some(side.other()))
}

/// With the open parameters that it takes after the table and the heap. The table grows as far as it is needed.
pub fn of_heaps(prelude: &Prelude, game: &Normal, first: Side) -> Result<(String, Vec<String>)> {
    let (mut body, heap) = (Body::new(prelude), game.names()[0]);
    let known = format!("{} {} {}", body.length("table"), body.pick(["/", "//", "/"]), 2 * game.sides().len());
    body.open_for("size", &known, Some("heap + 1"));
    body.declare(heap, "size", prelude.ranges[heap].clone());
    for &side in game.sides() {
        let depth = body.depth();
        game.partizan.then(|| body.open_block());
        body.start_cell();
        for rule in rules_of(game, side) {
            body.each_option(&only(game, rule, clauses(rule)?), Side::Left, &mut |body, target| {
                let (next, depth) = (body.term(&target.plain_states().unwrap_or_default().concat()[0]), body.depth());
                body.open_block();
                body.when(&format!("{next} >= size"), &body.helper("fail", &[]));
                body.offer(&cell(game, &next, game.after(side)), rule.score.as_ref().unwrap_or(&Expr::int(0)));
                body.close_to(depth);
                Ok(())
            })?;
        }
        ["margin", "total"].into_iter().for_each(|own| body.append("table", own));
        body.close_to(depth);
    }
    body.close();
    body.give_cell(&cell(game, "heap", first));
    let used = Vec::from_iter(game.open.iter().filter(|name| body.uses(name)).cloned());
    let own = [prelude.pick(["List &table", "table", "table: &mut List"]).into(), body.parameter("#heap")];
    let parameters = Vec::from_iter(own.into_iter().chain(used.iter().map(|name| body.parameter(name))));
    Ok((body.function("The margin and the total of the player to move.", "best", &parameters, "List"), used))
}

/// Opens a block for each way in which the pattern matches the slice, and gives where each piece starts.
fn open_matches(body: &mut Body, scope: &mut ListScope, rule: &ListMove, whole: &ArrayPart) -> Vec<String> {
    let (pattern, mut starts) = (rule.pattern.as_deref().unwrap_or_default(), vec!["start".to_owned()]);
    let fixed = pattern.iter().filter(|own| !own.is_stretch).count();
    body.open_if(&format!("size {} {fixed}", if fixed == pattern.len() { "==" } else { ">=" }));
    let most = |at: usize| {
        let bounds = length_bounds(&pattern[at].name, &rule.clauses)
            .into_iter()
            .filter(|(is_upper, bound)| *is_upper && !bound.has_name(&|_| true));
        bounds.map(|(_, bound)| crate::argue::tidy::tidy(&bound)).next()
    };
    for (at, own) in pattern.iter().enumerate() {
        let (start, end, later) = (starts[at].clone(), format!("cut{at}"), &pattern[at + 1..]);
        let room = format!("start + size - {}", later.iter().filter(|own| !own.is_stretch).count());
        match Vec::from_iter((at + 1..pattern.len()).filter(|&at| pattern[at].is_stretch))[..] {
            _ if !own.is_stretch => body.interim(&end, &format!("{start} + 1")),
            [] => body.interim(&end, &room),
            ref others => {
                body.declare(&format!("#low{at}"), &start, (Int::ZERO, LONGEST.into()));
                body.declare(&format!("#high{at}"), &room, (Int::ZERO, LONGEST.into()));
                let (low, high) = (Expr::name(&format!("#low{at}")), Expr::name(&format!("#high{at}")));
                let first = others.iter().try_fold(high.clone(), |first, &other| Some(first.op(Op::Sub, most(other)?)));
                let last = most(at).map_or(high.clone(), |most| low.clone().op(Op::Add, most).op(Op::Min, high));
                let (first, past) = (
                    body.term(&first.map_or(low.clone(), |first| first.op(Op::Max, low))),
                    body.term(&last.op(Op::Add, Expr::int(1))),
                );
                body.open_for(&end, &first, Some(&past));
            }
        }
        match own.is_stretch {
            true => scope.lists.push((own.name.clone(), ArrayPart { from: start, to: end.clone(), ..whole.clone() })),
            false => body.declare(&own.name, &body.index("entries", &start), whole.range.clone()),
        }
        starts.push(end);
    }
    starts
}

/// The table keeps only the lengths that a move can reach.
pub fn of_slices(
    prelude: &Prelude,
    game: &Normal,
    first: Side,
    trimming: Trimming,
    kept: &[std::ops::Range<usize>],
) -> Result<String> {
    let (mut body, name, Some(coupled)) = (Body::new(prelude), game.names()[0], &game.coupled) else {
        return Err(Error::undecided("the game has no list"));
    };
    let whole = body.settle(coupled.list.as_ref().expect("slices are of a list"), prelude.ranges[name].clone());
    let is_two_ended = trimming.front && trimming.back;
    body.variable("Number", "count", &whole.to);
    body.variable("Number", "lengths", &trimming.most.map_or("count + 1".into(), |most| (most + 1).to_string()));
    body.variable("List", "sums", &body.list(&["0".into()]));
    body.open_for("place", "0", Some("count"));
    body.variable("Number", "so_far", &format!("{} + {}", body.index("sums", "place"), body.index("entries", "place")));
    body.append("sums", "so_far");
    body.close();
    prelude.widen(whole.range.1.clone() * LONGEST);
    let index = |start: &str, size: &str| {
        if is_two_ended { format!("({size}) % lengths * (count + 1) + {start}") } else { format!("({size}) % lengths") }
    };
    let cells = format!("{} * lengths{}", 2 * game.sides().len(), if is_two_ended { " * (count + 1)" } else { "" });
    body.variable(
        "List",
        "table",
        &body.pick([format!("List({cells})"), format!("[0] * ({cells})"), format!("vec![0; ({cells}) as usize]")]),
    );
    body.open_for("size", "0", Some("count + 1"));
    match (is_two_ended, trimming.front) {
        (true, _) => body.open_for("start", "0", Some("count - size + 1")),
        (false, moves) => body.variable("Number", "start", if moves { "count - size" } else { "0" }),
    }
    for &side in game.sides() {
        let depth = body.depth();
        game.partizan.then(|| body.open_block());
        body.start_cell();
        for (rule, kept) in coupled.moves.iter().zip(kept).filter(|(rule, _)| rule.side != Some(side.other())) {
            let (depth, slice) =
                (body.depth(), ArrayPart { from: "start".into(), to: "start + size".into(), ..whole.clone() });
            let mut scope = ListScope { lists: vec![(name.into(), slice)], has_sums: true };
            let starts = open_matches(&mut body, &mut scope, rule, &whole);
            let (from, to) = (&starts[kept.start], &starts[kept.end]);
            let after = ListScope {
                lists: vec![(name.into(), ArrayPart { from: from.clone(), to: to.clone(), ..whole.clone() })],
                has_sums: true,
            };
            let mut all = game
                .domain
                .iter()
                .map(|cond| after.hoist_all(&mut body, cond).map(Clause::If))
                .collect::<Result<Vec<_>>>()?;
            for clause in clauses(rule)? {
                let Clause::If(cond) = clause else {
                    return Err(Error::undecided("no program covers a `for` in a game of slices; use `judge`"));
                };
                let parts =
                    cond.conjuncts().iter().map(|part| scope.hoist_all(&mut body, part)).collect::<Result<Vec<_>>>()?;
                all.extend(Cond::all(parts).map(Clause::If));
            }
            body.each_option(&only(game, rule, all), Side::Left, &mut |body, _| {
                let score = scope.hoist(body, rule.score.as_ref().unwrap_or(&Expr::int(0)))?;
                body.when(&format!("{to} - {from} == size"), &body.helper("fail", &[]));
                body.offer(&cell(game, &index(from, &format!("{to} - {from}")), game.after(side)), &score);
                Ok(())
            })?;
            body.close_to(depth);
        }
        let own = cell(game, &index("start", "size"), side);
        body.assign(&body.index("table", &own), "margin");
        body.assign(&body.index("table", &format!("{own} + 1")), "total");
        body.close_to(depth);
    }
    body.close_to(1);
    body.give_cell(&cell(game, &index("0", "count"), first));
    Ok(body.function("The margin and the total of the player to move.", "best", &[list_parameter(prelude)], "List"))
}
