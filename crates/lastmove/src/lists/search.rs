//! What a position is worth under best play, by a search that stores each position once.

use super::evaluate::Workspace;
use super::resume::shelf_for_row;
use super::rulebook::{Rulebook, Successor};
use crate::budget::Pace;
use crate::checkpoint::Shelf;
use crate::error::{Error, Result};
use crate::rules::number::{Flow, Halt};
use crate::rules::situation::Situation;
use crate::rules::words::brief;
use lastmove_check::{Convention, Side};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// What a stored position takes beside its numbers.
const ENTRY_BYTES: usize = 112;

/// For the player to move. A better one is greater. Without a score, the margin is 1 for a win and -1 for a loss.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Payoff {
    /// The mover's points less the opponent's.
    pub margin: i64,
    /// The mover's points.
    pub total: i64,
}

impl Payoff {
    pub const WON: Payoff = Payoff { margin: 1, total: 0 };

    pub fn won_if(wins: bool) -> Payoff {
        Payoff { margin: if wins { 1 } else { -1 }, total: 0 }
    }
}

impl Rulebook<'_> {
    pub fn without_move(&self) -> Payoff {
        if self.coupled.is_scored() {
            Payoff::default()
        } else {
            Payoff::won_if(self.game.normal.convention == Convention::Misere)
        }
    }
}

/// For the player who scores so much and leaves a position that is worth `next`.
#[inline]
pub fn before(next: Payoff, score: i64, is_scored: bool) -> Flow<Payoff> {
    let total =
        if is_scored { next.total.checked_sub(next.margin).and_then(|own| own.checked_add(score)) } else { Some(0) };
    score.checked_sub(next.margin).zip(total).map(|(margin, total)| Payoff { margin, total }).ok_or(Halt::Overflow)
}

/// The side to move, the numbers, and then the list or, in a game of slices, its two ends.
type PositionKey = Box<[i64]>;

struct Excursion {
    key: PositionKey,
    /// The moves whose positions were not known, each with its score. The last is next.
    open: Vec<(PositionKey, i64)>,
    best: Option<Payoff>,
}

pub struct Explorer<'b> {
    book: &'b Rulebook<'b>,
    /// `None` while a position is being searched.
    known: FxHashMap<PositionKey, Option<Payoff>>,
    /// In a game of slices, the row that they are of.
    row: Vec<i64>,
    bytes: usize,
    /// Where what is known is saved. It is looked for when the search starts, if it `is_saved`.
    shelf: Option<Shelf>,
    is_saved: bool,
}

/// The row that the keys are slices of, if they are, and each key with its payoff.
type Saved = (Vec<i64>, Vec<(PositionKey, Payoff)>);

/// The checkpoint is offered the search after so many positions.
const OFFER_EVERY: usize = 1 << 10;

impl Drop for Explorer<'_> {
    fn drop(&mut self) {
        self.offer(true);
    }
}

fn bytes(key: &PositionKey) -> usize {
    ENTRY_BYTES + 8 * key.len()
}

impl<'b> Explorer<'b> {
    pub fn new(book: &'b Rulebook) -> Explorer<'b> {
        Explorer { book, known: FxHashMap::default(), row: Vec::new(), bytes: 0, shelf: None, is_saved: false }
    }

    /// One that goes on from the checkpoint, if there is one, and saves its work there.
    pub fn saved(book: &'b Rulebook) -> Explorer<'b> {
        let mut explorer = Explorer::new(book);
        explorer.is_saved = true;
        explorer
    }

    fn offer(&self, ends: bool) {
        let Some(shelf) = &self.shelf else { return };
        shelf.offer([self.known.len() as u64, 0, 0], ends, || {
            let settled = self.known.iter().filter_map(|(key, payoff)| Some((key, (*payoff)?)));
            (&self.row, Vec::from_iter(settled))
        });
    }

    fn resume(&mut self, pace: &Pace) -> Result<()> {
        if !self.is_saved || self.shelf.is_some() {
            return Ok(());
        }
        let shelf = shelf_for_row("positions", &self.row, pace);
        if let Some((row, settled)) = shelf.take(Some::<Saved>)?
            && row == self.row
        {
            self.bytes += settled.iter().map(|(key, _)| bytes(key)).sum::<usize>();
            self.known.extend(settled.into_iter().map(|(key, payoff)| (key, Some(payoff))));
        }
        self.shelf = Some(shelf);
        Ok(())
    }

    fn write_key(&self, key: &mut Vec<i64>, side: Side, own: &Successor) {
        let ends = [own.part.start as i64, own.part.end as i64];
        key.clear();
        key.push(side as i64);
        key.extend_from_slice(own.numbers);
        key.extend_from_slice(if self.book.is_of_slices { &ends } else { own.list });
    }

    fn situation(&self, key: &[i64]) -> Situation {
        let (numbers, list) = key[1..].split_at(self.book.names.numbers.len());
        let list = if self.book.is_of_slices { &self.row[list[0] as usize..list[1] as usize] } else { list };
        Situation { list: list.into(), numbers: numbers.into() }
    }

    /// For a move from the position that was searched last.
    pub fn is_known_as_lost(&self, own: &Successor, side: Side) -> bool {
        let mut key = Vec::new();
        self.write_key(&mut key, side, own);
        self.known.get(&key[..]) == Some(&Some(Payoff::won_if(false)))
    }

    /// The frame for a position, which in a game of slices becomes the row that they are of.
    pub fn enter<'p>(&mut self, start: &Situation, pace: &'p Pace) -> Workspace<'p> {
        if self.book.is_of_slices && self.row != start.list {
            self.offer(true);
            (self.known, self.bytes, self.shelf) = Default::default();
            self.row.clone_from(&start.list);
        }
        let mut frame = Workspace::at(start, pace);
        if self.book.is_of_slices {
            frame.sum_store();
        }
        frame
    }

    /// The frame comes from [`Explorer::enter`]. In a game of slices, `own` is a part of its store.
    pub fn payoff(&mut self, own: &Successor, side: Side, frame: &mut Workspace, pace: &Pace) -> Result<Payoff> {
        self.resume(pace)?;
        let (mut key, mut path) = (Vec::new(), Vec::new());
        self.write_key(&mut key, side, own);
        if let Some(Some(known)) = self.known.get(&key[..]) {
            return Ok(*known);
        }
        let result = self.search(key.into(), &mut path, frame, pace);
        for visit in path {
            self.bytes -= visit.open.iter().map(|(key, _)| bytes(key)).sum::<usize>() + 2 * bytes(&visit.key);
            self.known.remove(&visit.key);
        }
        result
    }

    pub fn of(&mut self, start: &Situation, side: Side, fuel: u64, pace: &Pace) -> Result<Payoff> {
        let mut frame = self.enter(start, pace);
        frame.fuel = fuel;
        let own =
            Successor { rule: 0, list: &start.list, part: 0..start.list.len(), numbers: &start.numbers, score: 0 };
        self.payoff(&own, side, &mut frame, pace)
    }

    fn search(
        &mut self,
        start: PositionKey,
        path: &mut Vec<Excursion>,
        frame: &mut Workspace,
        pace: &Pace,
    ) -> Result<Payoff> {
        let is_scored = self.book.coupled.is_scored();
        let mut settled = 0;
        path.push(self.visit(start, frame, pace)?);
        loop {
            let visit = path.last_mut().expect("the search ends with its start");
            if let Some((key, score)) = visit.open.last() {
                match self.known.get(key) {
                    _ if !is_scored && visit.best == Some(Payoff::WON) => {}
                    Some(Some(next)) => {
                        let own = before(*next, *score, is_scored)
                            .map_err(|halt| self.book.explain(halt, &self.situation(key), pace))?;
                        visit.best = visit.best.max(Some(own));
                    }
                    Some(None) => {
                        let at = brief(&self.book.text(&self.situation(key)));
                        return Err(Error::endless(format!(
                            "the game need not end: play can come back to {at}; change a rule so that it cannot"
                        )));
                    }
                    None => {
                        let next = self.visit(key.clone(), frame, pace)?;
                        path.push(next);
                        continue;
                    }
                }
                self.bytes -= visit.open.pop().map_or(0, |(key, _)| bytes(&key));
                continue;
            }
            let payoff = visit.best.unwrap_or(self.book.without_move());
            self.bytes -= bytes(&visit.key);
            self.known.insert(std::mem::take(&mut visit.key), Some(payoff));
            path.pop();
            settled += 1;
            if settled % OFFER_EVERY == 0 {
                self.offer(false);
            }
            if path.is_empty() {
                return Ok(payoff);
            }
        }
    }

    fn visit(&mut self, key: PositionKey, frame: &mut Workspace, pace: &Pace) -> Result<Excursion> {
        let (book, side) = (self.book, if key[0] == 0 { Side::Left } else { Side::Right });
        let (numbers, list) = key[1..].split_at(book.names.numbers.len());
        if book.is_of_slices {
            frame.set_list(0, list[0] as usize..list[1] as usize);
            numbers.iter().enumerate().for_each(|(slot, &number)| frame.set(slot, number));
        } else {
            frame.load(list, numbers);
        }
        // The key stands in the path, among the known ones, and in the frame.
        frame.held = self.bytes + 3 * bytes(&key);
        let (is_scored, room) = (book.coupled.is_scored(), pace.memory().saturating_sub(self.bytes as u64));
        let (mut open, mut best, mut next, mut more) =
            (Vec::<(PositionKey, i64)>::new(), None, Vec::new(), 2 * bytes(&key));
        let flow = book.each_move(frame, side, pace, &mut |own| {
            self.write_key(&mut next, book.game.normal.after(side), &own);
            match self.known.get(&next[..]) {
                Some(Some(known)) => best = best.max(Some(before(*known, own.score, is_scored)?)),
                _ => open.push((PositionKey::from(&next[..]), own.score)),
            }
            if (!is_scored && best == Some(Payoff::WON)) || (open.len() * (ENTRY_BYTES + 8 * next.len())) as u64 > room
            {
                Err(Halt::Done)
            } else {
                Ok(())
            }
        });
        if !is_scored && best == Some(Payoff::WON) {
            open.clear();
        } else if flow == Err(Halt::Done) {
            pace.fit(u128::from(pace.memory()) + 1)?;
        }
        flow.or_else(
            |halt| if halt == Halt::Done { Ok(()) } else { Err(book.explain(halt, &self.situation(&key), pace)) },
        )?;
        more += open.iter().map(|(key, _)| bytes(key)).sum::<usize>();
        pace.fit((self.bytes + more) as u128)?;
        frame.spend(more / 8).map_err(|halt| book.explain(halt, &self.situation(&key), pace))?;
        // The smallest position is the quickest to settle, and may settle this one.
        open.sort_by_cached_key(|(key, _)| {
            std::cmp::Reverse(key.iter().fold(0u64, |all, own| all.saturating_add(own.unsigned_abs() + 1)))
        });
        self.bytes += more;
        self.known.insert(key.clone(), None);
        Ok(Excursion { key, open, best })
    }
}
