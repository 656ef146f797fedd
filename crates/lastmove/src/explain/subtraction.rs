//! The induction for a finite subtraction game: case by case where the cases are few, else by the repeating window.

use super::{Block, Block::*, REPEAT, capital, mathematical, named, strategy};
use crate::rules::Game;
use lastmove_check::Verified;
use lastmove_check::certificate::Quantity;
use lastmove_check::game::list;
use lastmove_check::game::shape::Shape;
use lastmove_check::game::tree::Side;
use lastmove_check::periodic::{Cycle, Periodic};
use lastmove_check::statement::runs;

/// More heaps, or more moves, than these are left to the machine.
const MAX_HEAPS: u64 = 70;
const MAX_MOVES: u64 = 12;

struct Cases<'a> {
    game: &'a Game,
    model: &'a Periodic,
    cycle: Cycle,
    amounts: [Vec<u64>; 2],
    /// The first heap that the induction step covers.
    start: u64,
}

pub fn parts(game: &Game, theorem: &Verified, model: &Periodic) -> [Vec<Block>; 4] {
    let of = theorem.certificate().claim.subject();
    let cycle = model.least(of).unwrap_or(model.cycle());
    let takes = if let Shape::Subtraction(takes) = &game.shape { takes.clone() } else { Default::default() };
    let takes = takes.map(|takes| {
        takes.iter().map(|(low, high)| [low, high].map(|end| end.try_into().unwrap_or(u64::MAX))).collect::<Vec<_>>()
    });
    let most = takes.iter().flatten().map(|[_, high]| *high).max().unwrap_or(1);
    let amounts = takes.map(|takes| {
        takes.into_iter().flat_map(|[low, high]| low..=high).take(MAX_MOVES as usize + 1).collect::<Vec<_>>()
    });
    let cases = Cases { game, model, cycle, amounts, start: cycle.end().max(cycle.preperiod + most) };
    let statement = Paragraph(mathematical(&theorem.periodic_statement(of), game.heap()));
    let few = cases.start <= MAX_HEAPS && cases.amounts.iter().all(|amounts| amounts.len() as u64 <= MAX_MOVES);
    match of {
        _ if !few => by_window(game, statement, of, cycle, most),
        Quantity::Outcomes => [vec![statement, cases.method()], cases.anchor(), cases.step(), cases.invariant()],
        Quantity::Values => cases.values(statement),
    }
}

impl Cases<'_> {
    fn loses(&self, heap: u64, side: Side) -> bool {
        self.model.loses(heap, side) == Some(true)
    }

    fn amounts(&self, side: Side, heap: u64) -> impl Iterator<Item = u64> {
        self.amounts[side as usize].iter().copied().filter(move |&amount| amount <= heap)
    }

    fn winning_amount(&self, heap: u64, side: Side) -> Option<u64> {
        self.amounts(side, heap).find(|amount| self.loses(heap - amount, self.game.after(side)))
    }

    /// A heap past the anchor with this remainder.
    fn with_remainder(&self, remainder: u64) -> u64 {
        self.start.next_multiple_of(self.cycle.period) + remainder
    }

    fn remainders(&self, side: Side, lost: bool) -> Vec<u64> {
        (0..self.cycle.period).filter(|&remainder| self.loses(self.with_remainder(remainder), side) == lost).collect()
    }

    /// "losing" or "winning", for whoever moves next after `side`.
    fn for_next(&self, side: Side, lost: bool) -> String {
        let word = if lost { "losing" } else { "winning" };
        if self.game.normal.partizan { format!("{word} for {}", side.other()) } else { word.into() }
    }

    fn method(&self) -> Block {
        let meaning = match self.game.normal.partizan {
            true => "Call a heap losing for a player who loses it moving first, and winning otherwise.",
            false => "Call a heap losing if the player to move loses, and winning otherwise.",
        };
        let rule = if self.game.normal.misere {
            "A heap is winning exactly when it has no move, or"
        } else {
            "A heap is winning exactly when it has"
        };
        let whose =
            if self.game.normal.partizan { "a heap that is losing for the other player" } else { "a losing heap" };
        Paragraph(format!(
            "{meaning} {rule} a move to {whose}. We use strong induction on the number of stones, ${}$.",
            self.game.heap()
        ))
    }

    fn anchor(&self) -> Vec<Block> {
        let mut blocks =
            vec![Paragraph(format!("We check {} directly.", named("heap", &(0..self.start).collect::<Vec<_>>())))];
        for &side in self.game.normal.sides() {
            blocks.extend(self.game.normal.partizan.then(|| Paragraph(format!("With {side} to move:"))));
            let stuck: Vec<u64> = (0..self.start).filter(|&heap| self.amounts(side, heap).next().is_none()).collect();
            let (verb, subject) = if stuck.len() == 1 { ("has", "it is") } else { ("have", "they are") };
            let ending = if self.game.normal.misere { "winning" } else { "losing" };
            let mut lines = vec![format!("{} {verb} no move, so {subject} {ending}.", capital(&named("heap", &stuck)))];
            lines.extend((stuck.len() as u64..self.start).map(|heap| match self.winning_amount(heap, side) {
                Some(amount) => format!(
                    "Heap {heap} is winning: take {amount}, leaving {}, which is {}.",
                    heap - amount,
                    self.for_next(side, true)
                ),
                None => {
                    let left: Vec<u64> = self.amounts(side, heap).map(|amount| heap - amount).collect();
                    let (moves, all) = if left.len() == 1 {
                        ("its only move leaves", "which is")
                    } else {
                        ("its moves leave", "each of them")
                    };
                    format!(
                        "Heap {heap} is losing: {moves} {}, {all} {}.",
                        list(left, "or"),
                        self.for_next(side, false)
                    )
                }
            }));
            blocks.push(List(lines));
        }
        blocks
    }

    fn assumption(&self) -> Block {
        let (n, Cycle { period, preperiod }) = (self.game.heap(), self.cycle);
        let lands = if preperiod > 0 { format!(" and leaves a heap of at least {preperiod}") } else { String::new() };
        let classes =
            if period > 1 { format!(" Only the remainder ${n} mod {period}$ matters.") } else { String::new() };
        Paragraph(format!(
            "Let ${n} ≥ {}$, and assume the hypothesis for all smaller heaps. Every move is possible{lands}.{classes}",
            self.start
        ))
    }

    fn step(&self) -> Vec<Block> {
        let (n, period, mut blocks) = (self.game.heap(), self.cycle.period, vec![self.assumption()]);
        for &side in self.game.normal.sides() {
            let (lost, won) = (self.remainders(side, true), self.remainders(side, false));
            let turn = if self.game.normal.partizan { format!("With {side} to move, ") } else { String::new() };
            let given = |remainders: &[u64]| {
                capital(&format!("{turn}suppose ${n} mod {period}$ is {}.", runs(remainders, "or")))
            };
            let after = |remainder: u64, amount: u64| (self.with_remainder(remainder) - amount) % period;
            if self.amounts[side as usize].is_empty() {
                let ending = if self.game.normal.misere { "winning" } else { "losing" };
                blocks.push(Paragraph(capital(&format!("{turn}there is never a move. So ${n}$ is {ending}."))));
                continue;
            }
            if period == 1 {
                let (moves, result) = match self.winning_amount(self.start, side) {
                    Some(amount) => {
                        (format!("taking {amount} leaves a heap that is {}", self.for_next(side, true)), "winning")
                    }
                    None => (format!("any move leaves a heap that is {}", self.for_next(side, false)), "losing"),
                };
                blocks.push(Paragraph(capital(&format!("{turn}{moves}. So ${n}$ is {result}."))));
                continue;
            }
            if !lost.is_empty() {
                let line = |&amount: &u64| {
                    format!(
                        "Taking {amount} gives remainder {}.",
                        list(lost.iter().map(|&from| after(from, amount)), "or")
                    )
                };
                blocks.extend([Paragraph(given(&lost)), List(self.amounts[side as usize].iter().map(line).collect())]);
                blocks.push(Paragraph(format!("All of these are {}, so ${n}$ is losing.", self.for_next(side, false))));
            }
            if !won.is_empty() {
                let line = |&amount: &u64| {
                    let from: Vec<u64> = won
                        .iter()
                        .copied()
                        .filter(|&r| self.winning_amount(self.with_remainder(r), side) == Some(amount))
                        .collect();
                    let to = list(from.iter().map(|&from| after(from, amount)), "or");
                    (!from.is_empty()).then(|| {
                        format!("From remainder {}, take {amount}. That gives remainder {to}.", list(&from, "or"))
                    })
                };
                blocks.extend([
                    Paragraph(given(&won)),
                    List(self.amounts[side as usize].iter().filter_map(line).collect()),
                ]);
                blocks.push(Paragraph(format!("Each of these is {}, so ${n}$ is winning.", self.for_next(side, true))));
            }
        }
        blocks.push(Paragraph("So the hypothesis holds for every heap.".into()));
        blocks
    }

    fn invariant(&self) -> Vec<Block> {
        let Cycle { period, preperiod } = self.cycle;
        let kept = match self.remainders(Side::Left, true) {
            lost if preperiod == 0 && !self.game.normal.partizan && !lost.is_empty() => {
                format!("with ${} mod {period}$ equal to {}", self.game.heap(), runs(&lost, "or"))
            }
            _ => "that the hypothesis calls losing for the player to move".into(),
        };
        vec![strategy(self.game, &kept, "by the move named above")]
    }

    fn values(&self, statement: Block) -> [Vec<Block>; 4] {
        let (n, period) = (self.game.heap(), self.cycle.period);
        let value = |heap: u64| self.model.value(heap).unwrap_or(0);
        let reason = |heap: u64, shown: &dyn Fn(u64) -> u64, noun: &str| {
            let left: Vec<u64> = self.amounts(Side::Left, heap).map(|amount| heap - amount).collect();
            let (shown, values) =
                (list(left.iter().map(|&heap| shown(heap)), "or"), list(left.iter().map(|&heap| value(heap)), "or"));
            if left.is_empty() {
                "has no move, so its nim-value is 0.".into()
            } else {
                format!("moves to {noun}{shown}, with nim-value {values}. The mex is {}.", value(heap))
            }
        };
        let anchor = (0..self.start).map(|heap| format!("Heap {heap} {}", reason(heap, &|heap| heap, "")));
        let step = (0..period)
            .map(|r| format!("Remainder {r} {}", reason(self.with_remainder(r), &|heap| heap % period, "remainder ")));
        [
            vec![
                statement,
                Paragraph(format!("{} We use strong induction on the number of stones, ${n}$.", super::MEX)),
            ],
            vec![
                Paragraph(format!("We compute {} directly.", named("heap", &(0..self.start).collect::<Vec<_>>()))),
                List(anchor.collect()),
            ],
            vec![
                self.assumption(),
                List(step.collect()),
                Paragraph("Each mex is what the hypothesis says, so it holds for every heap.".into()),
            ],
            vec![Paragraph(super::XOR_STRATEGY.into())],
        ]
    }
}

fn by_window(
    game: &Game,
    statement: Block,
    of: Quantity,
    Cycle { period, preperiod }: Cycle,
    most: u64,
) -> [Vec<Block>; 4] {
    let (n, end) = (game.heap(), preperiod + most);
    let (f, what) = if of == Quantity::Values { ("G", "nim-value") } else { ("f", "outcome") };
    let meaning = match of {
        Quantity::Values => super::MEX,
        Quantity::Outcomes if game.normal.partizan => {
            "The outcome of a heap says who wins it if Left starts, and who if Right starts."
        }
        Quantity::Outcomes => "The outcome of a heap says whether the player to move wins it.",
    };
    let claim = format!("${f}({n} + {period}) = {f}({n})$");
    let invariant = match of {
        Quantity::Values => Paragraph(super::XOR_STRATEGY.into()),
        Quantity::Outcomes => strategy(
            game,
            "that is losing for the player to move",
            &format!(
                "by taking {period} off the heap in thought, as often as that leaves at least {end}, and making the move that wins there"
            ),
        ),
    };
    [
        vec![
            statement,
            Paragraph(format!(
                "{meaning} Write ${f}({n})$ for the {what} of ${n}$ stones. We show {claim} for all ${n} ≥ {preperiod}$, by strong induction."
            )),
        ],
        vec![Paragraph(format!(
            "The cases are too many to read. The machine computed heaps 0 to {} from the rules, and found {claim} for ${preperiod} ≤ {n} < {end}$. It also found that no shorter period holds, and no earlier start. {REPEAT}",
            end + period - 1
        ))],
        vec![Paragraph(format!(
            "Let ${n} ≥ {end}$. A move takes at most {most} stones, so ${n}$ and ${n} + {period}$ have the same moves. Taking $t$ leaves ${n} - t$ and ${n} + {period} - t$. As ${preperiod} ≤ {n} - t < {n}$, these two have the same {what} by induction. The {what} of a heap depends only on those of its options, so {claim}."
        ))],
        vec![invariant],
    ]
}
