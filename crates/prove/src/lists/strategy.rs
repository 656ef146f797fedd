//! Makes the move of a strategy in a position whose entries are known.
//!
//! A case of a strategy first *cuts* the list into named pieces, such as a largest entry and the stretches on each side of it.
//! It then gives those pieces to the names of a rule's pattern, and plays that rule.

use lastmove_base::pace::Pace;
use lastmove_check::theorems::folds::{Cut, EACH, End, SEEN, StrategyMove};
use lastmove_check::{Cond, Expr, Fold, List, Relation};
use lastmove_rules::lists::evaluate::{Namespace, Workspace};
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;
use lastmove_rules::number::Flow;
use std::ops::Range;

/// A position whose list has been cut. Expressions about it may name the pieces.
pub struct CutPosition<'p> {
    pub frame: Workspace<'p>,
    pub names: Namespace,
    /// Each piece by its name, as a part of the frame's store.
    pieces: Vec<(String, Range<usize>)>,
}

impl<'p> CutPosition<'p> {
    /// Makes the cuts in turn. `None` if one of them finds no entry to cut at.
    pub fn new(
        book: &Rulebook,
        position: &ListState,
        cuts: &[Cut],
        pace: &'p Pace,
    ) -> Flow<Option<CutPosition<'p>>> {
        let mut cut_position = CutPosition {
            frame: Workspace::at(position, pace),
            names: book.names.clone(),
            pieces: Vec::new(),
        };
        for cut in cuts {
            let Some(parts) = cut_position.parts_of(cut)? else {
                return Ok(None);
            };
            cut_position.name_pieces(cut, parts);
        }
        let whole = cut_position.frame.part(0);
        cut_position.pieces.push((book.game.heap().into(), whole));
        Ok(Some(cut_position))
    }

    /// Where each piece of this cut stands in the frame's store. `None` if it finds no entry to cut at.
    fn parts_of(&mut self, cut: &Cut) -> Flow<Option<Vec<Range<usize>>>> {
        let stretch = self.frame.part(self.names.slot(cut.of(), true));
        match cut {
            Cut::Crossing { from, until, .. } => {
                let Some(entry) = self.crossing(stretch.clone(), *from, until)? else {
                    return Ok(None);
                };
                Ok(Some(vec![
                    stretch.start..entry,
                    entry..entry + 1,
                    entry + 1..stretch.end,
                ]))
            }
            Cut::Split { of, test, .. } => {
                let passed = self.store_passing(of, test.clone())?;
                let others = self.store_passing(of, !test.clone())?;
                Ok(Some(vec![passed, others]))
            }
        }
    }

    /// Adds the entries of the named list that pass the test to the frame's store, and says where they stand.
    fn store_passing(&mut self, list: &str, test: Cond) -> Flow<Range<usize>> {
        let passing = List::name(list).each(EACH, Expr::name(EACH), Some(test));
        self.frame.list(&self.names.list(&passing))
    }

    /// Brings the names of a cut's pieces into scope, for these parts of the store.
    fn name_pieces(&mut self, cut: &Cut, parts: Vec<Range<usize>>) {
        for (name, part) in cut.pieces().iter().zip(parts) {
            let is_list = Some(name) != cut.entry();
            let slot = self.names.bind(name, is_list);
            if is_list {
                self.frame.set_list(slot, part.clone());
            } else {
                self.frame.set(slot, self.frame.store[part.start]);
            }
            self.pieces.push((name.clone(), part));
        }
    }

    /// The place of an entry at which `until` turns true, as the stretch is passed from this end. Any such place will do, so
    /// it is found by halving.
    fn crossing(&mut self, stretch: Range<usize>, from: End, until: &Cond) -> Flow<Option<usize>> {
        let mut names = self.names.clone();
        let seen_slot = names.bind(SEEN, true);
        let until = names.cond(until);
        let mut holds_after = |entries: usize| {
            let seen = match from {
                End::Front => stretch.start..stretch.start + entries,
                End::Back => stretch.end - entries..stretch.end,
            };
            self.frame.set_list(seen_slot, seen);
            self.frame.holds(&until)
        };
        let mut false_after = 0;
        let mut true_after = stretch.len();
        if holds_after(false_after)? || !holds_after(true_after)? {
            return Ok(None);
        }
        while true_after - false_after > 1 {
            let middle = (false_after + true_after) / 2;
            if holds_after(middle)? {
                true_after = middle;
            } else {
                false_after = middle;
            }
        }
        Ok(Some(match from {
            End::Front => stretch.start + false_after,
            End::Back => stretch.end - true_after,
        }))
    }

    /// A frame with the position, in which each name of the rule's pattern has its `matched` pieces. `None` if an entry is left
    /// over.
    pub fn matched(
        &self,
        book: &Rulebook,
        position: &ListState,
        rule: usize,
        matched: &[Vec<String>],
        pace: &'p Pace,
    ) -> Option<Workspace<'p>> {
        let mut frame = Workspace::at(position, pace);
        let Some(matcher) = &book.recipes[rule].matcher else {
            return Some(frame);
        };
        for (&(slot, is_stretch), pieces) in matcher.slots.iter().zip(matched) {
            let start = frame.store.len();
            for piece in pieces {
                frame.store.extend_from_slice(self.entries_of(piece));
            }
            if is_stretch {
                frame.set_list(slot, start..frame.store.len());
            } else {
                frame.set(slot, frame.store[start]);
            }
        }
        // The store holds the list, and then a copy of each entry that was matched.
        if frame.store.len() != 2 * position.list.len() {
            return None;
        }
        Some(frame)
    }

    /// The entries of the piece of this name. An unknown piece has none.
    fn entries_of(&self, piece: &str) -> &[i64] {
        match self.pieces.iter().find(|(name, _)| name == piece) {
            Some((_, part)) => &self.frame.store[part.clone()],
            None => &[],
        }
    }
}

/// Plays the first case whose condition holds. Gives its index and the position that it reaches, if that meets the goal.
pub fn perform(
    book: &Rulebook,
    position: &ListState,
    cases: &[StrategyMove],
    goal: &Cond,
    pace: &Pace,
) -> Flow<Option<(usize, ListState)>> {
    for (index, case) in cases.iter().enumerate() {
        if let Some(when) = &case.when
            && !meets(book, position, when, pace)?
        {
            continue;
        }
        let option = play_case(book, position, case, goal, pace)?;
        return Ok(option.map(|option| (index, option)));
    }
    Ok(None)
}

/// The first position that one of the case's choices reaches and that meets the goal.
fn play_case(
    book: &Rulebook,
    position: &ListState,
    case: &StrategyMove,
    goal: &Cond,
    pace: &Pace,
) -> Flow<Option<ListState>> {
    let Some(mut cut) = CutPosition::new(book, position, &case.cuts, pace)? else {
        return Ok(None);
    };
    let Some(mut frame) = cut.matched(book, position, case.rule, &case.matched, pace) else {
        return Ok(None);
    };
    for choice in &case.choices {
        let values = choice
            .iter()
            .map(|value| cut.frame.number(&cut.names.number(value)));
        if let Ok(values) = values.collect::<Flow<Vec<_>>>()
            && let Some(option) = book.one_move(&mut frame, case.rule, &values, pace)?
            && meets(book, &option, goal, pace)?
        {
            return Ok(Some(option));
        }
    }
    Ok(None)
}

fn meets(book: &Rulebook, position: &ListState, cond: &Cond, pace: &Pace) -> Flow<bool> {
    Workspace::at(position, pace).holds(&book.names.cond(cond))
}

/// The condition that some entry has been passed. A cut with it falls at the entry at its end.
pub fn has_begun() -> Cond {
    Fold::Len
        .of(List::name(SEEN))
        .is(Relation::Gt, Expr::int(0))
}
