//! A table for a game with a score on one heap, whose moves take and score the same from every heap.
//!
//! A heap's payoff then follows from those of the last few heaps, its *window*. If two windows have the same margins, and
//! totals that differ by one number, so have all that follow them. From there on the table need not grow.

use crate::search::payoffs::{Payoff, Payoffs};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Expr, ListClause, ListMove, Op, Side};
use lastmove_rules::lists::evaluate::Workspace;
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::number::Halt;

/// A game with a larger amount is left to the search, which looks only at the heaps that play reaches.
const MAX_AMOUNT: i64 = 1 << 12;
/// So is one whose moves take more steps to list.
const FUEL: u64 = 1 << 16;

/// Past the table, a heap has the margin of the heap one period before it, and so much more as its total.
#[derive(Clone, Copy)]
struct Repeat {
    period: u64,
    gain: i128,
}

pub struct ScoreTable {
    of_game: Payoffs,
    /// What each move takes and scores, the least amount first.
    takes: Vec<(usize, i64)>,
    /// How many heaps a window has.
    depth: usize,
    /// Of the heaps from 0 up.
    payoffs: Vec<Payoff>,
    /// The end of the window that later ones are compared with. It doubles as the table grows.
    anchor: usize,
    repeat: Option<Repeat>,
}

/// Whether the rule leaves the heap less an amount, and the heap plays no other part in it.
fn is_same_from_every_heap(rule: &ListMove, heap: &str) -> bool {
    let ([Expr::Binary(Op::Sub, from, amount)], None) = (&rule.numbers[..], &rule.heaps) else {
        return false;
    };
    let mut others = Vec::from_iter(&rule.score);
    others.push(amount);
    for clause in &rule.clauses {
        match clause {
            ListClause::Plain(clause) => others.extend(clause.exprs()),
            _ => return false,
        }
    }
    **from == Expr::name(heap) && !others.iter().any(|expr| expr.mentions(heap))
}

/// What each move takes and scores. `None` for a game of another kind.
fn constant_takes(book: &Rulebook, pace: &Pace) -> Option<Vec<(usize, i64)>> {
    let (game, rules) = (book.game, &book.game.normal);
    let is_plain = game.is_scored
        && !game.has_list()
        && game.width() == 1
        && !rules.partizan
        && !rules.endless
        && rules.domain.is_none()
        && rules.endings.is_empty()
        && rules.arrays.is_empty();
    let is_constant = |rule| is_same_from_every_heap(rule, game.heap());
    if !is_plain || !rules.moves.iter().all(is_constant) {
        return None;
    }

    let mut workspace = Workspace::new(pace);
    workspace.load(&[], &[i64::MAX]);
    workspace.fuel = FUEL;
    let mut takes = Vec::new();
    let listed = book.each_move(&mut workspace, Side::Left, pace, &mut |next| {
        let amount = i64::MAX - next.numbers[0];
        if !(1..=MAX_AMOUNT).contains(&amount) {
            return Err(Halt::Beyond);
        }
        takes.push((amount as usize, next.score));
        Ok(())
    });
    takes.sort_unstable();
    listed.ok().map(|()| takes)
}

impl ScoreTable {
    /// An empty table, if the game is of this kind.
    pub fn new(book: &Rulebook, pace: &Pace) -> Option<ScoreTable> {
        let takes = constant_takes(book, pace)?;
        let depth = takes.last()?.0;
        Some(ScoreTable {
            of_game: Payoffs::of(book.game),
            takes,
            depth,
            payoffs: Vec::new(),
            anchor: depth,
            repeat: None,
        })
    }

    pub fn payoff(&mut self, heap: u64, pace: &Pace) -> Result<Payoff> {
        loop {
            if heap < self.payoffs.len() as u64 {
                return Ok(self.payoffs[heap as usize]);
            }
            match self.repeat {
                Some(repeat) => return self.repeated(heap, repeat),
                None => self.add_heap(pace)?,
            }
        }
    }

    /// The payoff of a heap past the table.
    fn repeated(&self, heap: u64, Repeat { period, gain }: Repeat) -> Result<Payoff> {
        let periods = (heap - self.anchor as u64) / period;
        let Payoff { margin, total } = self.payoffs[(heap - periods * period) as usize];
        let total = i64::try_from(
            gain.saturating_mul(periods.into())
                .saturating_add(total.into()),
        )
        .map_err(|_| Error::undecided("a score passes 2^63"))?;
        Ok(Payoff { margin, total })
    }

    /// Solves the next heap, and looks whether its window repeats the anchor's.
    fn add_heap(&mut self, pace: &Pace) -> Result<()> {
        let heap = self.payoffs.len();
        pace.tick(self.takes.len() as u64)?;
        if heap == self.payoffs.capacity() {
            pace.fit((2 * heap * size_of::<Payoff>()) as u128)?;
        }
        let mut best = None;
        for &(amount, score) in self.takes.iter().take_while(|take| take.0 <= heap) {
            best = best.max(Some(
                self.of_game.before(self.payoffs[heap - amount], score)?,
            ));
        }
        self.payoffs.push(best.unwrap_or(self.of_game.without_move));

        if self.payoffs.len() > self.anchor {
            self.repeat = self.repeat_of_anchor(pace);
        }
        if self.repeat.is_none() && self.payoffs.len() == 2 * self.anchor {
            self.anchor *= 2;
        }
        Ok(())
    }

    /// How the last window repeats the anchor's, if it does.
    fn repeat_of_anchor(&self, pace: &Pace) -> Option<Repeat> {
        let window = |end: usize| self.payoffs[end - self.depth..end].iter().rev();
        let end = self.payoffs.len();
        let gain_of =
            |early: &Payoff, late: &Payoff| i128::from(late.total) - i128::from(early.total);
        let gain = gain_of(&self.payoffs[self.anchor - 1], &self.payoffs[end - 1]);
        let agreeing = window(self.anchor)
            .zip(window(end))
            .take_while(|(early, late)| early.margin == late.margin && gain_of(early, late) == gain)
            .count();
        pace.spend(agreeing as u64);
        (agreeing == self.depth).then_some(Repeat {
            period: (end - self.anchor) as u64,
            gain,
        })
    }
}
