//! The function `best` of a game with a score: a table over the heaps, or over the slices of a row.
//!
//! A cell of the table is two numbers, the margin and the total of the player to move. So is the result.

use super::body::{Body, Prelude};
use super::lists::{ArrayPart, LONGEST, ListScope, list_parameter};
use crate::argue::tidy::tidy;
use crate::error::{Error, Result};
use crate::lists::exact::Trimming;
use crate::lists::matching::length_bounds;
use crate::lists::rulebook::kept_pieces;
use crate::rules::span::Span;
use lastmove_check::{Binder, Clause, Expr, Int, ListClause, ListMove, Move, Normal, Op, Side, Target};

const LOOP: &str = "play can come back to a position, so the game need not end";

/// Some rules of a game on heaps, as the moves that both players have in a game without a score.
pub fn without_score(game: &Normal, rules: &[&ListMove]) -> Normal {
    let plain = |clause: &ListClause| if let ListClause::Plain(clause) = clause { Some(clause.clone()) } else { None };
    let as_move = |rule: &&ListMove| Move {
        side: None,
        target: Target::State(rule.numbers.clone()),
        clauses: rule.clauses.iter().filter_map(plain).collect(),
    };
    Normal { moves: rules.iter().map(as_move).enumerate().collect(), coupled: None, partizan: false, ..game.clone() }
}

impl Body<'_> {
    fn start_cell(&mut self) {
        ["moved", "margin", "total"].into_iter().for_each(|name| self.variable("Number", name, "0"));
    }

    /// Takes the move to the position whose cell starts at this index, if it is the best so far.
    fn offer(&mut self, cell: &str, score: &Expr) {
        let [or, and] = self.pick([["||", "&&"], ["or", "and"], ["||", "&&"]]);
        let score = self.operand(score);
        let score = self.bounded(score);
        // Play has no more moves than the heap has stones, or the row entries.
        self.prelude.make_room(&score.range, 2 * LONGEST as usize);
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

/// The function `best`.
pub struct Best {
    pub text: String,
    /// The open parameters that it takes after its own.
    pub parameters: Vec<String>,
    /// About how many steps a cell of its table takes at most.
    pub steps_a_cell: Option<Int>,
}

impl Best {
    fn new(body: &Body, game: &Normal, own: Vec<String>) -> Best {
        let parameters = Vec::from_iter(game.open.iter().filter(|name| body.uses(name)).cloned());
        let all = Vec::from_iter(own.into_iter().chain(parameters.iter().map(|name| body.parameter(name))));
        let text = body.function("The margin and the total of the player to move.", "best", &all, "List");
        Best { text, parameters, steps_a_cell: body.rounds.clone() }
    }
}

/// It takes the table and the heap. The table grows as far as it is needed.
pub fn of_heaps(prelude: &Prelude, game: &Normal, first: Side) -> Result<Best> {
    let (mut body, heap) = (Body::new(prelude), game.names()[0]);
    let known = format!("{} {} {}", body.length("table"), body.pick(["/", "//", "/"]), 2 * game.sides().len());
    body.open_for("size", &known, Some("heap + 1"));
    body.declare(heap, "size", prelude.ranges[heap].clone());
    for &side in game.sides() {
        let depth = body.depth();
        game.partizan.then(|| body.open_block());
        body.start_cell();
        let outside_moves = body.depth();
        if let Some(domain) = &game.domain {
            let is_position = body.test(domain);
            body.open_if(&is_position);
        }
        for rule in rules_of(game, side) {
            body.each_option(&without_score(game, &[rule]), Side::Left, &mut |body, target| {
                let (next, depth) = (body.term(&target.plain_states().unwrap_or_default().concat()[0]), body.depth());
                body.open_block();
                body.stop_if(&format!("{next} >= size"), LOOP);
                body.offer(&cell(game, &next, game.after(side)), rule.score.as_ref().unwrap_or(&Expr::int(0)));
                body.close_to(depth);
                Ok(())
            })?;
        }
        body.close_to(outside_moves);
        ["margin", "total"].into_iter().for_each(|own| body.append("table", own));
        body.close_to(depth);
    }
    body.close();
    body.give_cell(&cell(game, "heap", first));
    let table = prelude.pick(["List &table", "table", "table: &mut List"]).into();
    Ok(Best::new(&body, game, vec![table, body.parameter("#heap")]))
}

/// Opens a block for each way in which the pattern matches the slice, and gives where each piece starts.
fn open_matches(
    body: &mut Body,
    scope: &mut ListScope,
    game: &Normal,
    rule: &ListMove,
    whole: &ArrayPart,
) -> Vec<String> {
    let (pattern, mut starts) = (rule.pattern.as_deref().unwrap_or_default(), vec!["start".to_owned()]);
    let fixed = pattern.iter().filter(|own| !own.is_stretch).count();
    body.open_if(&format!("size {} {fixed}", if fixed == pattern.len() { "==" } else { ">=" }));
    let is_known = |bound: &Expr| !bound.has_name(&|name| !game.open.iter().any(|open| open == name));
    let is_plain = |bound: &Expr| bound.find(&|part| matches!(part, Expr::Fold(..)).then_some(())).is_none();
    let longest_of = |piece: &Binder| {
        let uppers = length_bounds(&piece.name, &rule.clauses).into_iter().filter(|(is_upper, _)| *is_upper);
        uppers.map(|(_, bound)| tidy(&bound)).find(|bound| is_known(bound) && is_plain(bound) && body.is_defined(bound))
    };
    let longest = Vec::from_iter(pattern.iter().map(longest_of));
    let most = |at: usize| longest[at].clone();
    let places = Span::between(Int::ZERO, Some(LONGEST.into()));
    let mut rounds = Some(Int::ONE);
    for (at, own) in pattern.iter().enumerate() {
        let (start, end, later) = (starts[at].clone(), format!("cut{at}"), &pattern[at + 1..]);
        let room = format!("start + size - {}", later.iter().filter(|own| !own.is_stretch).count());
        match Vec::from_iter((at + 1..pattern.len()).filter(|&at| pattern[at].is_stretch))[..] {
            _ if !own.is_stretch => body.interim(&end, &format!("{start} + 1")),
            [] => body.interim(&end, &room),
            ref others => {
                body.declare(&format!("#low{at}"), &start, places.clone());
                body.declare(&format!("#high{at}"), &room, places.clone());
                let (low, high) = (Expr::name(&format!("#low{at}")), Expr::name(&format!("#high{at}")));
                let first = others.iter().try_fold(high.clone(), |first, &other| Some(first.op(Op::Sub, most(other)?)));
                let last = most(at).map_or(high.clone(), |most| low.clone().op(Op::Add, most).op(Op::Min, high));
                let (first, past) = (
                    body.term(&first.map_or(low.clone(), |first| first.op(Op::Max, low))),
                    body.term(&last.op(Op::Add, Expr::int(1))),
                );
                body.open_for(&end, &first, Some(&past));
                let cuts = most(at).or(others.last().and_then(|&other| most(other)));
                let cuts = cuts.and_then(|cuts| Some(body.range(&cuts).at_least(0).high()? + 1));
                rounds = rounds.zip(cuts).map(|(before, cuts)| before * cuts);
            }
        }
        match own.is_stretch {
            true => scope.lists.push((own.name.clone(), ArrayPart { from: start, to: end.clone(), ..whole.clone() })),
            false => body.declare(&own.name, &body.index("entries", &start), whole.range.clone()),
        }
        starts.push(end);
    }
    body.rounds = body.rounds.take().zip(rounds).map(|(before, more)| before + more);
    starts
}

/// The table keeps only the lengths that a move can reach.
pub fn of_slices(prelude: &Prelude, game: &Normal, first: Side, trimming: Trimming) -> Result<Best> {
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
    prelude.make_room(&whole.range, LONGEST as usize);
    if let Some(domain) = &game.domain {
        let is_outside = ListScope::new(name, whole.clone(), true).test(&mut body, &domain.clone().opposite());
        body.refuse_if(&is_outside);
    }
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
        for rule in rules_of(game, side) {
            let depth = body.depth();
            let slice = |from: &str, to: &str| ArrayPart { from: from.into(), to: to.into(), ..whole.clone() };
            let mut scope = ListScope::new(name, slice("start", "start + size"), true);
            let starts = open_matches(&mut body, &mut scope, game, rule, &whole);
            let kept = kept_pieces(rule).expect("each move leaves a slice");
            let (from, to) = (&starts[kept.start], &starts[kept.end]);
            for clause in &rule.clauses {
                let ListClause::Plain(Clause::If(cond)) = clause else {
                    return Err(Error::undecided("no program covers a `for` in a game of slices; use `judge`"));
                };
                let test = scope.test(&mut body, cond);
                body.open_if(&test);
            }
            if let Some(domain) = &game.domain {
                let is_position = ListScope::new(name, slice(from, to), true).test(&mut body, domain);
                body.open_if(&is_position);
            }
            let score = scope.hoist(&mut body, rule.score.as_ref().unwrap_or(&Expr::int(0)));
            body.stop_if(&format!("{to} - {from} == size"), LOOP);
            body.offer(&cell(game, &index(from, &format!("{to} - {from}")), game.after(side)), &score);
            body.close_to(depth);
        }
        let own = cell(game, &index("start", "size"), side);
        body.assign(&body.index("table", &own), "margin");
        body.assign(&body.index("table", &format!("{own} + 1")), "total");
        body.close_to(depth);
    }
    body.close_to(1);
    body.give_cell(&cell(game, &index("0", "count"), first));
    Ok(Best::new(&body, game, vec![list_parameter(prelude)]))
}
