//! Makes the move of a strategy in a position whose entries are known.

use lastmove_base::pace::Pace;
use lastmove_check::theorems::folds::{Cut, EACH, End, Manoeuvre, SEEN};
use lastmove_check::{Cond, Expr, Fold, List};
use lastmove_rules::lists::evaluate::{Namespace, Workspace};
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_rules::lists::state::ListState;
use lastmove_rules::number::Flow;
use std::ops::Range;

/// A position whose list has been cut.
pub struct Carving<'p> {
    pub frame: Workspace<'p>,
    pub names: Namespace,
    /// Each piece, as a part of the frame's store.
    pieces: Vec<(String, Range<usize>)>,
}

impl<'p> Carving<'p> {
    /// `None` if a cut does not fall.
    pub fn new(
        book: &Rulebook,
        at: &ListState,
        cuts: &[Cut],
        pace: &'p Pace,
    ) -> Flow<Option<Carving<'p>>> {
        let mut own = Carving {
            frame: Workspace::at(at, pace),
            names: book.names.clone(),
            pieces: Vec::new(),
        };
        for cut in cuts {
            let whole = own.frame.part(own.names.slot(cut.of(), true));
            let parts = match cut {
                Cut::Crossing { from, until, .. } => {
                    let Some(at) = own.crossing(whole.clone(), *from, until)? else {
                        return Ok(None);
                    };
                    vec![whole.start..at, at..at + 1, at + 1..whole.end]
                }
                Cut::Split { of, test, .. } => {
                    let part = |test: Cond| {
                        own.frame.list(&own.names.list(&List::name(of).each(
                            EACH,
                            Expr::name(EACH),
                            Some(test),
                        )))
                    };
                    [test.clone(), !test.clone()]
                        .into_iter()
                        .map(part)
                        .collect::<Flow<_>>()?
                }
            };
            for (name, part) in cut.pieces().iter().zip(parts) {
                match Some(name) == cut.entry() {
                    true => own
                        .frame
                        .set(own.names.bind(name, false), own.frame.store[part.start]),
                    false => own.frame.set_list(own.names.bind(name, true), part.clone()),
                }
                own.pieces.push((name.clone(), part));
            }
        }
        own.pieces
            .push((book.game.heap().into(), own.frame.part(0)));
        Ok(Some(own))
    }

    /// Any place where the condition turns true will do, so it is found by halving.
    fn crossing(&mut self, whole: Range<usize>, from: End, until: &Cond) -> Flow<Option<usize>> {
        let mut names = self.names.clone();
        let (slot, until) = (names.bind(SEEN, true), names.cond(until));
        let mut holds = |length: usize| {
            let seen = if from == End::Front {
                whole.start..whole.start + length
            } else {
                whole.end - length..whole.end
            };
            self.frame.set_list(slot, seen);
            self.frame.holds(&until)
        };
        let (mut low, mut high) = (0, whole.len());
        if holds(low)? || !holds(high)? {
            return Ok(None);
        }
        while high - low > 1 {
            let middle = (low + high) / 2;
            if holds(middle)? {
                high = middle
            } else {
                low = middle
            }
        }
        Ok(Some(if from == End::Front {
            whole.start + low
        } else {
            whole.end - high
        }))
    }

    /// A frame with the position, and with the names of the rule's pattern. `None` if a piece is left over.
    pub fn matched(
        &self,
        book: &Rulebook,
        at: &ListState,
        rule: usize,
        matched: &[Vec<String>],
        pace: &'p Pace,
    ) -> Option<Workspace<'p>> {
        let (mut frame, Some(matcher)) = (Workspace::at(at, pace), &book.recipes[rule].matcher)
        else {
            return Some(Workspace::at(at, pace));
        };
        for (&(slot, is_stretch), names) in matcher.slots.iter().zip(matched) {
            let top = frame.store.len();
            for (_, part) in names
                .iter()
                .filter_map(|name| self.pieces.iter().find(|(own, _)| own == name))
            {
                frame
                    .store
                    .extend_from_slice(&self.frame.store[part.clone()]);
            }
            if is_stretch {
                frame.set_list(slot, top..frame.store.len())
            } else {
                frame.set(slot, frame.store[top])
            }
        }
        (frame.store.len() == 2 * at.list.len()).then_some(frame)
    }
}

/// The first manoeuvre that applies, by its index, and the first position that it reaches and that passes the test.
pub fn perform(
    book: &Rulebook,
    at: &ListState,
    all: &[Manoeuvre],
    is_goal: &Cond,
    pace: &Pace,
) -> Flow<Option<(usize, ListState)>> {
    let meets = |at: &ListState, cond: &Cond| Workspace::at(at, pace).holds(&book.names.cond(cond));
    for (index, own) in all.iter().enumerate() {
        if own.when.as_ref().map_or(Ok(true), |when| meets(at, when))? {
            let Some(mut carving) = Carving::new(book, at, &own.cuts, pace)? else {
                break;
            };
            let Some(mut frame) = carving.matched(book, at, own.rule, &own.matched, pace) else {
                break;
            };
            for choice in &own.choices {
                let values = choice
                    .iter()
                    .map(|value| carving.frame.number(&carving.names.number(value)));
                if let Ok(values) = values.collect::<Flow<Vec<_>>>()
                    && let Some(after) = book.one_move(&mut frame, own.rule, &values, pace)?
                    && meets(&after, is_goal)?
                {
                    return Ok(Some((index, after)));
                }
            }
            break;
        }
    }
    Ok(None)
}

/// That some entry has been passed.
pub fn has_begun() -> Cond {
    Fold::Len
        .of(List::name(SEEN))
        .is(lastmove_check::Relation::Gt, Expr::int(0))
}
