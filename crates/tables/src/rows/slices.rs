//! A dense table for a game whose moves leave a slice of the row. It is filled by length, and keeps only the lengths that a
//! move can still reach.

use super::ends;
use super::resume::by_lengths;
use crate::search::payoffs::{Payoff, Payoffs};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::value::evaluate;
use lastmove_check::{Binder, ListMove, ListRules, Side};
use lastmove_rules::lists::evaluate::Workspace;
use lastmove_rules::lists::matching::length_bounds;
use lastmove_rules::lists::rulebook::{Rulebook, kept_pieces};
use lastmove_rules::lists::state::ListState;
use lastmove_rules::number::Halt;
use std::ops::Range;

/// How the moves of such a game shorten its row.
#[derive(Clone, Copy)]
pub struct Trimming {
    pub front: bool,
    pub back: bool,
    /// The most entries that one move takes, if there is a bound.
    pub most: Option<usize>,
}

pub struct SliceTable {
    lengths: usize,
    /// The slices of one length, or 1 if only one end moves.
    starts: usize,
    sides: usize,
    payoffs: Vec<Payoff>,
}

fn longest(own: &Binder, rule: &ListMove) -> Option<usize> {
    let bounds = length_bounds(&own.name, &rule.clauses)
        .into_iter()
        .filter(|(is_upper, _)| *is_upper);
    let known =
        bounds.filter_map(|(_, bound)| u32::try_from(evaluate(&bound, &|_| None).ok()?).ok());
    if own.is_stretch {
        known.min().map(|own| own as usize)
    } else {
        Some(1)
    }
}

impl Trimming {
    /// `None` unless a position is a slice and nothing else.
    pub fn of(game: &ListRules) -> Option<Trimming> {
        if !game.list.as_ref()?.is_row || game.coordinates.len() > 1 {
            return None;
        }
        let mut all = Trimming {
            front: false,
            back: false,
            most: Some(0),
        };
        for rule in &game.moves {
            let (pattern, kept) = (rule.pattern.as_ref()?, kept_pieces(rule)?);
            let most = pattern[..kept.start]
                .iter()
                .chain(&pattern[kept.end..])
                .map(|own| longest(own, rule))
                .sum::<Option<usize>>();
            let (front, back) = (
                all.front || kept.start > 0,
                all.back || kept.end < pattern.len(),
            );
            all = Trimming {
                front,
                back,
                most: all.most.zip(most).map(|(a, b)| a.max(b)),
            };
        }
        Some(all)
    }
}

impl SliceTable {
    /// `None` if a move keeps the length or a slice has a fault. The search then says whether that matters.
    pub fn new(book: &Rulebook, start: &ListState, pace: &Pace) -> Result<Option<SliceTable>> {
        let (Some(trimming), whole, normal) = (
            Trimming::of(&book.game.normal),
            start.list.len(),
            &book.game.normal,
        ) else {
            return Ok(None);
        };
        let lengths = trimming.most.unwrap_or(whole).min(whole) + 1;
        let (starts, sides) = (
            if trimming.front && trimming.back {
                whole + 1
            } else {
                1
            },
            normal.sides().len(),
        );
        pace.fit(lengths as u128 * (starts * sides * size_of::<Payoff>()) as u128)?;
        let mut table = SliceTable {
            lengths,
            starts,
            sides,
            payoffs: vec![Payoff::default(); lengths * starts * sides],
        };
        let mut frame = Workspace::at(start, pace);
        let valuation = Payoffs::of(book.game);
        frame.sum_store();
        if starts > 1
            && ends::fill(book, &mut frame, pace, |part, payoff| {
                table.put(part, Side::Left, payoff)
            })?
        {
            return Ok(Some(table));
        }
        let mut payoffs = std::mem::take(&mut table.payoffs);
        let is_filled = by_lengths(
            "slices",
            &start.list,
            &mut payoffs,
            pace,
            |payoffs, length| {
                let (least, most) = (
                    if trimming.back { 0 } else { whole - length },
                    if trimming.front { whole - length } else { 0 },
                );
                for (first, &side) in (least.min(most)..=most)
                    .flat_map(|first| normal.sides().iter().map(move |side| (first, side)))
                {
                    let mut best = None;
                    frame.set_list(0, first..first + length);
                    let flow = book.each_move(&mut frame, side, pace, &mut |own| {
                        let next = (own.part.len() < length)
                            .then(|| payoffs[table.index(own.part, normal.after(side))])
                            .ok_or(Halt::Done)?;
                        best = best.max(Some(
                            valuation
                                .before(next, own.score)
                                .map_err(|_| Halt::Overflow)?,
                        ));
                        Ok(())
                    });
                    pace.tick(8)?;
                    if flow.is_err() {
                        return pace.check().map(|()| false);
                    }
                    payoffs[table.index(first..first + length, side)] =
                        best.unwrap_or(valuation.without_move);
                }
                Ok(true)
            },
        )?;
        Ok(is_filled.then_some(SliceTable { payoffs, ..table }))
    }

    fn index(&self, part: Range<usize>, side: Side) -> usize {
        (part.len() % self.lengths * self.starts + part.start.min(self.starts - 1)) * self.sides
            + side as usize
    }

    fn put(&mut self, part: Range<usize>, side: Side, payoff: Payoff) {
        let index = self.index(part, side);
        self.payoffs[index] = payoff;
    }

    /// For the whole row, and for what one move leaves of it.
    pub fn get(&self, part: Range<usize>, side: Side) -> Payoff {
        self.payoffs[self.index(part, side)]
    }
}
