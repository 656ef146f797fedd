//! The part of the main function that finds the least amount that wins.

use super::{Main, Summing};
use crate::argue::tidy::tidy;
use crate::contest::template::Segment;
use crate::error::Result;
use crate::program::body::{Body, Language};
use crate::rules::Game;
use crate::rules::span::{self, Span};
use lastmove_check::models::law::Regime;
use lastmove_check::{Cond, Convention, Expr, Heaps, Int, Op, Side, Target};

/// How the least amount that wins is found.
pub enum Advice {
    /// A function gives it for one heap, from the others' value in the quotient.
    ByQuotient,
    /// The strategy of each case gives it for one heap. In misère play, the heap must first have a move under this
    /// condition.
    Formula(Vec<Regime>, Option<Cond>),
    /// It is among these amounts, in which `#goal` is the nim-value that is wanted. An `#amount` is legal under the
    /// condition.
    Among(Vec<Expr>, Cond),
    /// All moves are tried.
    Trial,
}

impl Main<'_> {
    /// Sets `take`, and `moved` to the index of the heap. That stays -1 if no move wins.
    pub(super) fn advise(&self, body: &mut Body, advice: &Advice) -> Result<()> {
        let (game, normal, depth) = (self.game, &self.game.normal, body.depth());
        body.variable("Number", "take", "0");
        body.variable("Number", "moved", "-1");
        body.open_if("wins");
        let place = if self.summing == Summing::OneHeap { "0" } else { "place" };
        if !matches!(self.summing, Summing::OneHeap | Summing::Quotient) {
            self.open_heaps(body);
            let state = self.state(body);
            let own = self.value(body, &state);
            body.variable("Number", "own", &own);
            let is_last = format!("large == {}", body.choice("own > 1", "1", "0"));
            let turn = if self.summing == Summing::Ferguson {
                format!(" ^ {}", body.choice(&is_last, "1", "0"))
            } else {
                String::new()
            };
            // Only `Advice::Among` computes with the goal. In its games no nim-value is above its heap.
            let most = body.ranges[game.heap()].high().map(|heap| heap * 2 + 1);
            body.declare("#goal", &format!("total ^ own{turn}"), Span::between(Int::ZERO, most));
        }
        let offer = |body: &mut Body, target: &Target, amount: Expr| {
            let target = &self.with_heaps_looked_up(body, target);
            let wins = match self.summing {
                Summing::OneHeap => self.callee.loses(body, target, normal.after(game.first), normal.convention)?,
                _ => format!("{} == {}", self.callee.total(body, target), body.name("#goal")),
            };
            let amount = body.term(&tidy(&amount));
            let is_better = format!("(moved < 0 {} {amount} < take)", body.pick(["||", "or", "||"]));
            body.open_if(&body.both(is_better, wins));
            body.statement(format!("take = {amount}"));
            body.statement(format!("moved = {place}"));
            body.close();
            Ok(())
        };
        let try_each_move = |body: &mut Body| {
            body.each_option(normal, game.first, &mut |body, target| {
                offer(body, target, stones(game, &Target::State(normal.here())).op(Op::Sub, stones(game, target)))
            })
        };
        if let Some(has_zero) = self.has_zero.as_ref().filter(|_| !matches!(advice, Advice::Trial)) {
            let test = body.test(has_zero);
            body.open_if(&test);
            // These loops are short, which their spans do not show.
            let rounds = body.rounds.clone();
            try_each_move(body)?;
            body.rounds = rounds;
            body.close();
            body.open_if(&body.negation(&test));
        }
        match advice {
            Advice::ByQuotient => self.advise_by_quotient(body),
            Advice::Formula(_, has_move) => {
                let least = self.least_amount.expect("a formula has its function");
                if let Some(has_move) = has_move.as_ref().filter(|_| normal.convention == Convention::Misere) {
                    let test = body.test(has_move);
                    body.open_if(&test);
                }
                let amount = least.call(body, &normal.here(), Side::Left);
                body.statement(format!("take = {amount}"));
                body.statement("moved = 0");
            }
            Advice::Among(amounts, is_legal) => {
                let amount = Expr::name("#amount");
                // These divide by parameters only where none is 0.
                body.is_theorem = true;
                let texts = Vec::from_iter(amounts.iter().map(|candidate| body.term(candidate)));
                body.is_theorem = false;
                body.open_each("amount", &body.list(&texts));
                let ranges = amounts.iter().map(|own| body.range(own)).reduce(|all, more| all.hull(&more));
                body.ranges.insert("#amount".into(), ranges.expect("there is an amount"));
                let test = body.test(is_legal);
                body.open_if(&test);
                offer(body, &Target::State(vec![Expr::name(game.heap()).op(Op::Sub, amount.clone())]), amount)?;
            }
            Advice::Trial => try_each_move(body)?,
        }
        body.close_to(depth);
        if self.setting.prints(&Segment::Take) && matches!(advice, Advice::Trial) && !game.only_takes() {
            let removes_none = body.both("moved >= 0".into(), "take <= 0".into());
            body.stop_if(&removes_none, "a winning move removes no stones, so there is no amount to print");
        }
        if self.setting.prints(&Segment::Move) {
            if !self.setting.layout.is_sum() {
                let heap = body.name(game.heap());
                body.variable("List", "heaps", &body.list(&[heap]));
            }
            body.when("moved >= 0", &format!("{} -= take", body.index("heaps", "moved")));
        } else if body.prelude.language == Language::Cpp && matches!(advice, Advice::Formula(..)) {
            body.statement("(void)moved");
        }
        Ok(())
    }

    fn with_heaps_looked_up(&self, body: &Body, target: &Target) -> Target {
        let looked_up = |heaps: &Heaps| match heaps {
            Heaps::State(state) => Heaps::State(self.looked_up(body, state)),
            Heaps::Run(..) => heaps.clone(),
        };
        match target {
            Target::State(state) => Target::State(self.looked_up(body, state)),
            Target::Heaps { heaps, copies } => {
                Target::Heaps { heaps: heaps.iter().map(looked_up).collect(), copies: copies.clone() }
            }
        }
    }

    /// An element has no inverse, so the heaps after each are multiplied up beforehand.
    fn advise_by_quotient(&self, body: &mut Body) {
        let (is_sum, length) = (self.setting.layout.is_sum(), body.length("heaps"));
        let (mut heap, mut others, mut place) = (String::new(), "0".to_owned(), "0");
        if is_sum {
            body.variable("List", "after", &body.list(&["0".into()]));
            body.open_for("count", "0", Some(&length));
            let (own, later) = (body.index("heaps", &format!("{length} - 1 - count")), body.index("after", "count"));
            body.declare("#more", &format!("product({later}, element({own}))"), span::ANY);
            let more = body.name("#more");
            body.append("after", &more);
            body.close();
            body.variable("Number", "before", "0");
            body.open_for("place", "0", Some(&length));
            (heap, place) = (body.index("heaps", "place"), "place");
            others = format!("product(before, {})", body.index("after", &format!("{length} - 1 - place")));
        } else {
            heap += &body.name(self.game.heap());
        }
        body.declare("#amount", &format!("least_amount({heap}, {others})"), span::ANY);
        let amount = body.name("#amount");
        let is_better = format!("(moved < 0 {} {amount} < take)", body.pick(["||", "or", "||"]));
        body.open_if(&body.both(format!("{amount} >= 0"), is_better));
        body.statement(format!("take = {amount}"));
        body.statement(format!("moved = {place}"));
        body.close();
        if is_sum {
            body.statement(format!("before = product(before, element({heap}))"));
        }
    }
}

/// As [`Game::stones`].
fn stones(game: &Game, target: &Target) -> Expr {
    let sum = |exprs: Vec<Expr>| exprs.into_iter().reduce(|all, own| all.op(Op::Add, own)).unwrap_or(Expr::int(0));
    let of_state = |state: &Vec<Expr>| sum(game.piles(state).into());
    let of_heaps = |heaps: &Heaps| match heaps {
        Heaps::State(state) => of_state(state),
        Heaps::Run(low, high) => {
            let count = high.clone().op(Op::Sub, low.clone()).op(Op::Add, Expr::int(1)).op(Op::Max, Expr::int(0));
            low.clone().op(Op::Add, high.clone()).op(Op::Mul, count).op(Op::Div, Expr::int(2))
        }
    };
    match target {
        Target::State(state) => of_state(state),
        Target::Heaps { heaps, copies } => {
            copies.iter().fold(sum(heaps.iter().map(of_heaps).collect()), |all, copies| all.op(Op::Mul, copies.clone()))
        }
    }
}
