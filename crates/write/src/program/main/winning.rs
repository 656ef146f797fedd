//! The part of the main function that finds the move to print.
//!
//! It sets `moved` to the index of the heap, which stays -1 if there is no such move. It sets `take` to the amount, and
//! `shown` to the numbers of the position after the move.

use super::Main;
use crate::program::advice::{Advice, is_known_by_amount};
use crate::program::body::{Body, named};
use crate::program::plan::Summing;
use crate::program::search::Moves;
use crate::program::tree::{Expression, Head, Operator, Statement, Type, call, choice, variable};
use lastmove_base::error::Result;
use lastmove_check::Relation::{Eq, Ge, Gt, Le, Lt, Ne};
use lastmove_check::{Cond, Expr, Heaps, Int, Op, Side, Target};
use lastmove_prove::argue::tidy::tidy;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::span::Span;
use lastmove_solve::contest::template::Segment;

/// Whether no move has been found yet, or this amount is less than that of the one that has.
fn is_less(amount: &Expression) -> Expression {
    variable("moved")
        .is(Lt, 0)
        .or(amount.clone().is(Lt, "take"))
}

impl Main<'_> {
    pub(super) fn find_move(&self, body: &mut Body) -> Result<()> {
        let depth = body.depth();
        let prints_move = self.setting.prints(&Segment::Move);
        if self.game.takes_stones() {
            body.variable(Type::Number, "take", 0);
        }
        body.variable(Type::Number, "moved", Int::NEG_ONE);
        if prints_move {
            body.empty(Type::List, "shown");
        }
        if self.tracks_heaps_left() {
            body.empty(Type::List, "left");
        }
        if !self.game.is_scored {
            body.open_if(variable("wins"));
        }
        match (self.advice.zip(self.game.as_heaps()), self.moves) {
            (Some((advice, game)), _) => {
                self.advise(body, game, advice)?;
                body.close_to(depth);
                if prints_move {
                    self.show_heaps(body);
                }
            }
            (None, Some(moves)) if self.summing == Summing::One => self.move_by_rule(body, moves),
            (None, _) => self.move_by_search(body),
        }
        body.close_to(depth);
        if self.setting.prints(&Segment::Take)
            && matches!(self.advice, None | Some(Advice::Trial))
            && !self.game.only_takes()
        {
            let removes_none = variable("moved").is(Ge, 0).and(variable("take").is(Le, 0));
            body.stop_if(
                removes_none,
                "a winning move removes no stones, so there is no amount to print",
            );
        }
        body.push(Statement::Evaluate(variable(
            if prints_move && self.game.takes_stones() {
                "take"
            } else {
                "moved"
            },
        )));
        Ok(())
    }

    /// Whether what the best move so far leaves is kept in `left`, since its amount does not say.
    fn tracks_heaps_left(&self) -> bool {
        self.advice.is_some()
            && self.setting.prints(&Segment::Move)
            && !self.game.as_heaps().is_some_and(is_known_by_amount)
    }

    /// Adds the numbers that the input would have for some parts. Their states stand in a list, from a place to before an end.
    fn show_parts(&self, body: &mut Body, states: &Expression, from: usize, end: Expression) {
        let depth = body.depth();
        let width = self.game.numbers().len();
        let start = if self.game.has_list() {
            let place = body.open_count("each", from + width, end);
            body.append("shown", states.clone().at(place));
            body.close();
            from.into()
        } else {
            body.open_count("each", 0, (end - from) / width) * width + from
        };
        for (offset, _) in self
            .game
            .numbers()
            .enumerate()
            .filter(|(_, at)| self.setting.layout.reads(*at))
        {
            body.append("shown", states.clone().at(start.clone() + offset));
        }
        body.close_to(depth);
    }

    /// The template's `best_move` gives the amount and then the states after the move, or nothing.
    fn move_by_search(&self, body: &mut Body) {
        let found = body.variable(Type::List, "found", self.search("best_move"));
        body.open_if(found.clone().length().is(Gt, 0));
        body.assign("moved", 0);
        if self.game.takes_stones() {
            body.assign("take", found.clone().at(0));
        }
        if self.setting.prints(&Segment::Move) {
            self.show_parts(body, &found, 1, found.clone().length());
        }
    }

    /// Takes the first move to a list that the rule calls lost.
    fn move_by_rule(&self, body: &mut Body, moves: &Moves) {
        let game = self.game;
        let part = self.declare_part(body);
        let all = body.variable(
            Type::Stack,
            "found",
            moves.call("moves", [part.lent()], game.first),
        );
        let index = body.open_count("index", 0, all.clone().length());
        let option = body.variable(Type::List, "option", all.at(index).copied());
        let end = option.clone().length() - 1;
        body.push(Statement::Clear("entries".into()));
        let place = body.open_count("each", game.numbers().len(), &end);
        body.append("entries", option.clone().at(place));
        body.close();
        let mut state = vec![Expr::int(0)];
        for (place, at) in game.numbers().enumerate() {
            let name = format!("#after{at}");
            body.declare(
                &name,
                option.clone().at(place),
                body.prelude.ranges[&game.setup.coordinates[at].name].clone(),
            );
            state.push(Expr::Name(name));
        }
        let loses = self
            .callee()
            .loses(body, &state, game.setup.after(game.first));
        body.open_if(loses);
        body.assign("moved", 0);
        self.show_parts(body, &option, 0, end);
        body.push(Statement::Break);
        body.rounds = None;
    }

    /// Fills `shown` in a game on heaps.
    fn show_heaps(&self, body: &mut Body) {
        let depth = body.depth();
        let mut is_moved = Expression::Truth(true);
        if self.has_several_parts() {
            self.open_heaps(body);
            is_moved = variable("place").is(Eq, "moved");
        }
        if !self.tracks_heaps_left() {
            let taken = if self.has_several_parts() {
                choice(is_moved, "take", 0)
            } else {
                variable("take")
            };
            body.append("shown", named(self.game.heap()) - taken);
            return body.close_to(depth);
        }
        if self.has_several_parts() {
            body.open_if(variable("place").is(Ne, "moved"));
            for at in self
                .game
                .numbers()
                .filter(|&at| self.setting.layout.reads(at))
            {
                body.append("shown", named(&self.game.setup.coordinates[at].name));
            }
            body.close();
            body.open_if(is_moved);
        }
        self.show_parts(body, &variable("left"), 0, variable("left").length());
        body.close_to(depth);
    }

    /// Finds the least amount that wins in a game on heaps.
    fn advise(&self, body: &mut Body, game: &HeapGame, advice: &Advice) -> Result<()> {
        if matches!(self.summing, Summing::Xor | Summing::Ferguson) {
            self.open_heaps(body);
            self.declare_goal(body);
        }
        if let Some(has_zero) = self
            .has_zero
            .as_ref()
            .filter(|_| !matches!(advice, Advice::Trial))
        {
            let has_zero = body.test(has_zero);
            body.open_if(has_zero.clone());
            // These loops are short, which their spans do not show.
            let rounds = body.rounds.clone();
            self.try_each_move(body, game)?;
            body.rounds = rounds;
            body.close();
            body.open_if(!has_zero);
        }
        match advice {
            Advice::ByQuotient => self.advise_by_quotient(body),
            Advice::Formula(_, has_move) => {
                if let Some(has_move) = has_move.as_ref().filter(|_| game.is_misere()) {
                    body.open_where(has_move);
                }
                let amount = self.least_amount.expect("a formula has its function").call(
                    body,
                    &game.setup.here(),
                    Side::Left,
                );
                body.assign("take", amount);
                body.assign("moved", 0);
            }
            Advice::Among(amounts, is_legal) => self.try_amounts(body, amounts, is_legal)?,
            Advice::Trial => self.try_each_move(body, game)?,
        }
        Ok(())
    }

    /// Declares `#goal`, the nim-value that the heap at hand must be moved to.
    fn declare_goal(&self, body: &mut Body) {
        self.complete(body, None);
        let value = self.value(body, &self.game.setup.here());
        let value = body.constant("nim_value", value);
        let mut goal = variable("total").with(Operator::Xor, &value);
        if self.summing == Summing::Ferguson {
            let leaves_no_large = variable("large").is(Eq, choice(value.is(Gt, 1), 1, 0));
            goal = goal.with(Operator::Xor, choice(leaves_no_large, 1, 0));
        }
        // Only `Advice::Among` computes with the goal. In its games no nim-value is above its heap.
        let most = body.ranges[self.game.heap()]
            .high()
            .map(|heap| heap * 2 + 1);
        body.declare("#goal", goal, Span::between(Int::ZERO, most));
    }

    fn try_each_move(&self, body: &mut Body, game: &HeapGame) -> Result<()> {
        let before = stones(game, &Target::State(game.setup.here()));
        body.each_option(&game.normal, game.first, &mut |body, target| {
            self.offer(
                body,
                target,
                before.clone().op(Op::Sub, stones(game, target)),
            )
        })
    }

    fn try_amounts(&self, body: &mut Body, amounts: &[Expr], is_legal: &Cond) -> Result<()> {
        // These divide by parameters only where none is 0.
        body.is_theorem = true;
        let list = Expression::List(amounts.iter().map(|amount| body.term(amount)).collect());
        body.is_theorem = false;
        body.open(Head::Each {
            name: "amount".into(),
            list,
        });
        let range = amounts
            .iter()
            .map(|amount| body.range(amount))
            .reduce(|all, more| all.hull(&more));
        body.ranges
            .insert("#amount".into(), range.expect("there is an amount"));
        body.open_where(is_legal);
        let amount = Expr::name("#amount");
        self.offer(
            body,
            &Target::State(vec![
                Expr::name(self.game.heap()).op(Op::Sub, amount.clone()),
            ]),
            amount,
        )
    }

    /// Takes a move if it wins, and comes before the best so far: by its amount, then by its heap, then by what it leaves.
    fn offer(&self, body: &mut Body, target: &Target, amount: Expr) -> Result<()> {
        let setup = &self.game.setup;
        let depth = body.depth();
        let looked_up = &self.with_heaps_looked_up(body, target);
        let (place, wins) = match self.summing {
            Summing::One => (
                0.into(),
                self.callee().loses_after(
                    body,
                    looked_up,
                    setup.after(self.game.first),
                    setup.convention,
                )?,
            ),
            _ => (
                variable("place"),
                self.callee()
                    .value_after(body, looked_up)
                    .is(Eq, named("#goal")),
            ),
        };
        let amount = body.term(&tidy(&amount));
        if self.tracks_heaps_left() {
            body.open_if(wins);
            body.list_of_target("option", target);
            let wins_tie = amount
                .clone()
                .is(Eq, "take")
                .and(place.clone().is(Eq, "moved"))
                .and(variable("option").is(Lt, "left"));
            body.open_if(is_less(&amount).or(wins_tie));
            body.assign("left", "option");
        } else {
            body.open_if(is_less(&amount).and(wins));
        }
        body.assign("take", amount);
        body.assign("moved", place);
        body.close_to(depth);
        Ok(())
    }

    fn with_heaps_looked_up(&self, body: &Body, target: &Target) -> Target {
        let looked_up = |heaps: &Heaps| match heaps {
            Heaps::State(state) => Heaps::State(self.looked_up(body, state)),
            Heaps::Run(..) => heaps.clone(),
        };
        match target {
            Target::State(state) => Target::State(self.looked_up(body, state)),
            Target::Heaps { heaps, copies } => Target::Heaps {
                heaps: heaps.iter().map(looked_up).collect(),
                copies: copies.clone(),
            },
        }
    }

    /// An element has no inverse, so the heaps after each are multiplied up beforehand.
    fn advise_by_quotient(&self, body: &mut Body) {
        let product = |a: Expression, b: Expression| call("product", [a, b]);
        let element = |heap: Expression| call("element", [heap]);
        let take_least =
            |body: &mut Body, heap: Expression, others: Expression, place: Expression| {
                let amount = body.constant("amount", call("least_amount", [heap, others]));
                body.open_if(amount.clone().is(Ge, 0).and(is_less(&amount)));
                body.assign("take", amount);
                body.assign("moved", place);
                body.close();
            };
        if !self.has_several_parts() {
            return take_least(body, named(self.game.heap()), 0.into(), 0.into());
        }
        let length = variable("heaps").length();
        let after = body.variable(Type::List, "after", Expression::List(vec![0.into()]));
        let count = body.open_count("count", 0, &length);
        body.append(
            "after",
            product(
                after.clone().at(&count),
                element(variable("heaps").at(length.clone() - 1 - count)),
            ),
        );
        body.close();
        let before = body.variable(Type::Number, "before", 0);
        let place = body.open_count("place", 0, &length);
        let heap = variable("heaps").at(&place);
        take_least(
            body,
            heap.clone(),
            product(before.clone(), after.at(length - 1 - &place)),
            place,
        );
        body.assign(&before, product(before.clone(), element(heap)));
    }
}

/// As [`Game::stones`].
fn stones(game: &HeapGame, target: &Target) -> Expr {
    let sum = |exprs: Vec<Expr>| {
        exprs
            .into_iter()
            .reduce(|all, own| all.op(Op::Add, own))
            .unwrap_or(Expr::int(0))
    };
    let of_state = |state: &Vec<Expr>| sum(game.piles(state).into());
    let of_heaps = |heaps: &Heaps| match heaps {
        Heaps::State(state) => of_state(state),
        Heaps::Run(low, high) => {
            let count = high
                .clone()
                .op(Op::Sub, low.clone())
                .op(Op::Add, Expr::int(1))
                .op(Op::Max, Expr::int(0));
            low.clone()
                .op(Op::Add, high.clone())
                .op(Op::Mul, count)
                .op(Op::Div, Expr::int(2))
        }
    };
    match target {
        Target::State(state) => of_state(state),
        Target::Heaps { heaps, copies } => copies
            .iter()
            .fold(sum(heaps.iter().map(of_heaps).collect()), |all, copies| {
                all.op(Op::Mul, copies.clone())
            }),
    }
}
