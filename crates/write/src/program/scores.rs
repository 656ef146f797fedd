//! The function `best` of a game with a score: a table over the heaps, or over the slices of a row.
//!
//! A cell of the table is two numbers, the margin and the total of the player to move. So is the result.

use super::body::{Body, Prelude};
use super::callee::{Callee, Passed, Returns, used_parameters};
use super::folds::{ArrayPart, LONGEST, ListScope, entries_parameter};
use super::list_moves::open_row_matches;
use super::shared_row;
use super::tree::{Access, Builtin, Expression, Function, Head, Parameter, Type, payoff, variable};
use lastmove_base::error::Result;
use lastmove_check::Relation::{Eq, Ge, Gt};
use lastmove_check::{
    Clause, Expr, HeapRules, Int, ListClause, ListMove, ListRules, Move, Setup, Side,
};
use lastmove_rules::lists::ListGame;
use lastmove_rules::lists::rulebook::kept_pieces;
use lastmove_tables::rows::slices::Trimming;

/// The message with which a program stops at a move that does not lead to an earlier cell.
const LOOP: &str = "play can come back to a position, so the game need not end";

/// Some rules of a game without a list, as moves that both players have in a game without a score.
pub fn without_score<'r>(
    game: &ListRules,
    rules: impl IntoIterator<Item = &'r ListMove>,
) -> HeapRules {
    let plain = |clause: &ListClause| match clause {
        ListClause::Plain(clause) => Some(clause.clone()),
        _ => None,
    };
    let as_move = |rule: &ListMove| Move {
        side: None,
        target: rule.target(),
        clauses: rule.clauses.iter().filter_map(plain).collect(),
    };
    HeapRules {
        setup: Setup {
            partizan: false,
            ..game.setup.clone()
        },
        moves: rules.into_iter().map(as_move).enumerate().collect(),
        symmetric: false,
    }
}

/// The function `best`.
pub struct Best {
    pub function: Function,
    pub callee: Callee,
    /// About how many steps a cell of its table takes at most.
    pub steps_a_cell: Option<Int>,
}

impl Best {
    /// Ends the body by returning the result. It takes these parameters, and then the open ones that it uses.
    pub fn new(
        mut body: Body,
        game: &Setup,
        result: Expression,
        mut parameters: Vec<Parameter>,
        mut passed: Vec<Passed>,
    ) -> Best {
        let prelude = body.prelude;
        body.close_to(0);
        body.return_value(result);
        let steps_a_cell = body.rounds.clone();
        let body = body.finish();
        for open in used_parameters(prelude, game, &body) {
            passed.push(Passed::Fixed(open.passed()));
            parameters.push(open);
        }
        let remark = "The margin and the total of the player to move.".into();
        let function = Function {
            remark,
            name: "best".into(),
            parameters,
            result: Type::Payoff,
            body,
        };
        Best {
            function,
            callee: Callee::new("best", passed, Returns::Payoff),
            steps_a_cell,
        }
    }
}

/// Opens a block with the variables that hold the best move of one cell.
fn open_cell(body: &mut Body) {
    body.open(Head::Scope);
    for name in ["moved", "margin", "total"] {
        body.variable(Type::Number, name, 0);
    }
}

/// Writes what takes a move with this score, if it is the best so far. Play has at most `most_moves`. The move leads to the cell that starts at index `cell`.
/// A larger margin is better, and with equal margins a larger total.
fn offer(body: &mut Body, cell: Expression, score: &Expr, most_moves: &Int) {
    let score = body.bounded_term(score);
    body.prelude
        .widen(score.range.size().unwrap_or_default() * most_moves.max(&Int::ONE) * 2);
    let cell = body.constant("cell", cell);
    let margin = body.constant("new_margin", score.value - variable("table").at(&cell));
    let total = body.constant("new_total", margin.clone() + variable("table").at(cell + 1));
    let is_better_tie = margin
        .clone()
        .is(Eq, "margin")
        .and(total.clone().is(Gt, "total"));
    body.open_if(
        variable("moved")
            .is(Eq, 0)
            .or(margin.clone().is(Gt, "margin"))
            .or(is_better_tie),
    );
    body.assign("moved", 1);
    body.assign("margin", margin);
    body.assign("total", total);
    body.close();
}

/// The index at which a side's cell starts, for the position with this index.
fn cell(game: &Setup, index: Expression, side: Side) -> Expression {
    if game.partizan {
        index * 4 + 2 * side as usize
    } else {
        index * 2
    }
}

/// The margin and the total in the cell that starts at this index.
fn payoff_at(cell: Expression) -> Expression {
    payoff(variable("table").at(&cell), variable("table").at(cell + 1))
}

/// Writes `best(table, heap)` for a game on one heap. The table grows as far as it is needed.
pub fn of_heaps(prelude: &Prelude, game: &ListGame) -> Result<Best> {
    let setup = &game.setup;
    let mut body = Body::new(prelude);
    let heaps_done = variable("table").length() / (2 * setup.sides().len());
    body.open_count("size", heaps_done, variable("heap") + 1);
    body.declare(game.heap(), "size", prelude.ranges[game.heap()].clone());
    for &side in setup.sides() {
        open_cell(&mut body);
        let depth = body.depth();
        if let Some(domain) = &setup.domain {
            body.open_where(domain);
        }
        for rule in game.normal.moves_of(side) {
            offer_heap_moves(&mut body, game, rule, side)?;
        }
        body.close_to(depth);
        body.append("table", "margin");
        body.append("table", "total");
        body.close();
    }
    let table = Parameter::new("table", Type::List, Access::Change);
    let passed = vec![Passed::Fixed(table.passed()), Passed::Coordinate(0)];
    let parameters = vec![table, Parameter::number("heap")];
    let result = payoff_at(cell(setup, variable("heap"), game.first));
    Ok(Best::new(body, setup, result, parameters, passed))
}

/// Offers the moves of one rule from the heap `size`.
fn offer_heap_moves(body: &mut Body, game: &ListGame, rule: &ListMove, side: Side) -> Result<()> {
    let setup = &game.setup;
    let unscored = without_score(&game.normal, [rule]);
    let score = rule.score.clone().unwrap_or(Expr::int(0));
    body.each_option(&unscored, Side::Left, &mut |body, target| {
        let next = body.term(&target.plain_states().unwrap_or_default().concat()[0]);
        body.open(Head::Scope);
        body.stop_if(next.clone().is(Ge, "size"), LOOP);
        let most_moves = body.prelude.ranges[game.heap()]
            .size()
            .unwrap_or(LONGEST.into());
        offer(
            body,
            cell(setup, next, setup.after(side)),
            &score,
            &most_moves,
        );
        body.close();
        Ok(())
    })
}

/// A table of the slices of a row. It keeps only the lengths that a move can reach, which take turns in its rows.
struct Slices<'a> {
    game: &'a ListGame,
    row: ArrayPart,
    /// Whether moves take from both ends. Otherwise there is just one slice of each length.
    is_two_ended: bool,
}

impl Slices<'_> {
    /// The index at which a side's cell starts, for the slice of `size` entries at `start`.
    fn cell(&self, start: impl Into<Expression>, size: Expression, side: Side) -> Expression {
        let mut index = size % "lengths";
        if self.is_two_ended {
            index = index * (variable("count") + 1) + start;
        }
        cell(&self.game.setup, index, side)
    }

    /// The scope in which the game's list is the slice between these places.
    fn scope(&self, from: &Expression, to: &Expression) -> ListScope {
        let slice = ArrayPart {
            from: from.clone(),
            to: to.clone(),
            ..self.row.clone()
        };
        ListScope::with_sums(self.game.heap(), slice)
    }

    /// Declares `table`, full of zeros.
    fn declare_table(&self, body: &mut Body) {
        let mut length = variable("lengths") * (2 * self.game.setup.sides().len());
        if self.is_two_ended {
            length = length * (variable("count") + 1);
        }
        body.variable(
            Type::List,
            "table",
            Expression::Builtin(Builtin::Zeros, vec![length]),
        );
    }

    /// Writes what fills a side's cell for the slice of `size` entries at `start`.
    fn fill_cell(&self, body: &mut Body, side: Side) {
        open_cell(body);
        for rule in self.game.normal.moves_of(side) {
            self.offer_moves(body, rule, side);
        }
        let cell = self.cell("start", variable("size"), side);
        body.assign(variable("table").at(&cell), "margin");
        body.assign(variable("table").at(cell + 1), "total");
        body.close();
    }

    /// Offers the moves of one rule from the slice of `size` entries at `start`.
    fn offer_moves(&self, body: &mut Body, rule: &ListMove, side: Side) {
        let setup = &self.game.setup;
        let depth = body.depth();
        let mut scope = self.scope(&variable("start"), &(variable("start") + "size"));
        let slice = scope.lists[0].1.clone();
        let starts = open_row_matches(body, &mut scope, setup, rule, &slice, variable("size"));
        let kept = kept_pieces(rule).expect("each move leaves a slice");
        let from = &starts[kept.start];
        let to = &starts[kept.end];
        for clause in &rule.clauses {
            let ListClause::Plain(Clause::If(cond)) = clause else {
                unreachable!("a game with a `for` is searched")
            };
            scope.open_where(body, cond);
        }
        if let Some(domain) = &setup.domain {
            self.scope(from, to).open_where(body, domain);
        }
        let score = scope.hoist(body, rule.score.as_ref().unwrap_or(&Expr::int(0)));
        let size = to.clone() - from;
        body.stop_if(size.clone().is(Eq, "size"), LOOP);
        offer(
            body,
            self.cell(from, size, setup.after(side)),
            &score,
            &self.row.longest,
        );
        body.close_to(depth);
    }
}

/// Declares `sums`, with the sum of each beginning of the `count` entries.
fn declare_sums(body: &mut Body) {
    body.variable(Type::List, "sums", Expression::List(vec![0.into()]));
    body.open_count("place", 0, "count");
    body.append(
        "sums",
        variable("sums").at("place") + variable("entries").at("place"),
    );
    body.close();
}

/// Writes `best(entries)` for a game on a row, which fills a table from the shortest slices up. Its rules have no `for`.
pub fn of_slices(prelude: &Prelude, game: &ListGame, trimming: Trimming) -> Best {
    let is_two_ended = trimming.front && trimming.back;
    if is_two_ended && let Some(takes) = shared_row::takes(game) {
        return shared_row::best(prelude, game, &takes);
    }
    let row = ArrayPart::entries(prelude.ranges[game.heap()].clone(), prelude.longest.clone());
    prelude.widen(row.range.size().unwrap_or_default() * &row.longest);
    let mut body = Body::new(prelude);
    let count = body.constant("count", &row.to);
    let lengths_kept = match trimming.most {
        Some(most) => (most + 1).into(),
        None => count.clone() + 1,
    };
    body.constant("lengths", lengths_kept);
    declare_sums(&mut body);
    let slices = Slices {
        game,
        row,
        is_two_ended,
    };
    slices.declare_table(&mut body);

    body.open_count("size", 0, count.clone() + 1);
    match (trimming.front, trimming.back) {
        (true, true) => body.open_count("start", 0, count.clone() - "size" + 1),
        (true, false) => body.constant("start", count.clone() - "size"),
        (false, _) => body.constant("start", 0),
    };
    for &side in game.setup.sides() {
        slices.fill_cell(&mut body, side);
    }
    let list = entries_parameter();
    let passed = vec![Passed::List(list.name.clone())];
    let result = payoff_at(slices.cell(0, count, game.first));
    Best::new(body, &game.setup, result, vec![list], passed)
}
