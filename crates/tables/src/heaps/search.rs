//! The general method for games on heaps: a memoised search with an explicit stack.
//!
//! Asked for positions in ascending order it finds every option known, and is a table from the bottom up. Asked for
//! one large position it visits only what can be reached, and for outcomes it stops at the first winning move.
//!
//! A position is first *tried*: its options are looked up, and if they are known it is settled. Otherwise it gets a frame
//! on the stack, some of its unknown options are searched, and it is tried again. The search works in machine integers,
//! and moves to exact ones after the first overflow.

use super::batcher::{Batcher, Settled};
use super::entry::{Entry, Fact};
use super::mex::{Marks, OptionScan};
use super::resume::section;
use super::store::{ACTIVE, KNOWN, Restored, Store, UNKNOWN, long_bytes};
use crate::search::loop_error;
use lastmove_base::checkpoint::Section;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Int, Nimber, Side, Subject, position_text};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::heaps::moves::Moves;
use lastmove_rules::number::{Flow, Halt, Number, to_ints};
use smallvec::SmallVec;

/// A stack this deep shows that most smaller heaps are needed anyway.
const FILL_DEPTH: usize = 1 << 12;
/// The budget is looked at after so many positions, which keeps that cost out of the inner loop.
const CHECK_EVERY: u64 = 1 << 10;
/// What a position counts as, beside its long loops: a few look-ups, one of which misses the cache.
const STEPS_A_POSITION: u64 = 32;
/// An exact integer may be long, so with those the budget is looked at after so many steps of the stack.
const CHECK_EXACT_EVERY: u64 = 1 << 4;
/// How many unknown options a frame collects at first. It is few, since for outcomes one of them may settle the position.
const FIRST_ALLOWANCE: usize = 1 << 10;
/// Each try multiplies the allowance by this, so that a position with many options is tried only a few times.
const ALLOWANCE_GROWTH: usize = 4;
/// Bounds the memory that one frame's options take.
const MAX_ALLOWANCE: usize = 1 << 22;
/// A try that may collect more options than this takes enough memory to be followed by a look at the budget.
const CHECKED_ALLOWANCE: usize = 1 << 12;

/// Finds nim-values, or the outcomes of a game whose moves leave one heap.
pub struct Search<'g> {
    game: &'g HeapGame,
    /// Exactly one of the two engines is there: this one, until a number overflows.
    small: Option<Engine<i64>>,
    exact: Option<Engine<Int>>,
}

impl<'g> Search<'g> {
    /// `corner` is the largest position that will be asked for, coordinate by coordinate.
    pub fn new(game: &'g HeapGame, of: Subject, corner: &[Int], pace: &Pace) -> Result<Search<'g>> {
        // Checkpoints hold the nim-values of a game that can leave nothing, even where outcomes were asked for.
        let by_values = game.normal.splits() || (game.normal.has_values() && game.leaves_nothing());
        let outcomes = of == Subject::Outcomes && !by_values;
        let store = Store::new(corner, game.normal.sides().len(), pace.memory());
        let mut engine = Engine::new(game, outcomes, store);
        // The section "search" of such a game may hold values for which a code's "nothing" was heap 0.
        let work = if game.has_code() && game.leaves_nothing() {
            "search with nothing"
        } else {
            "search"
        };
        let subject = if outcomes {
            Subject::Outcomes
        } else {
            Subject::Values
        };
        engine.section = section(work, game, subject, pace);
        let restored = engine
            .section
            .take(|saved| engine.store.restore(saved, game.normal.sides()))?;
        if let Some(Restored { count, largest }) = restored {
            engine.solved = count;
            for marks in &mut engine.marks {
                marks.make_room(largest);
            }
        }
        Ok(Search {
            game,
            small: Some(engine),
            exact: None,
        })
    }

    /// Gives up on a line of play that is longer than this.
    pub fn within_depth(mut self, deepest: usize) -> Search<'g> {
        if let Some(engine) = &mut self.small {
            engine.deepest = deepest;
        }
        self
    }

    /// Whether this search can serve a game: a sum of heaps has no outcome of its own without nim-values.
    pub fn covers(game: &HeapGame) -> bool {
        game.normal.has_values() || !game.normal.splits()
    }

    /// How many positions it has settled.
    pub fn solved(&self) -> u64 {
        match (&self.small, &self.exact) {
            (Some(engine), _) => engine.solved,
            (None, Some(engine)) => engine.solved,
            (None, None) => 0,
        }
    }

    /// What is known of each heap that has been settled, in a game of one coordinate.
    pub fn facts(&self) -> impl Iterator<Item = (u64, Fact)> {
        let sides = self.game.normal.sides();
        let outcomes = self.small.iter().any(|engine| engine.outcomes)
            || self.exact.iter().any(|engine| engine.outcomes);
        let small = self
            .small
            .iter()
            .flat_map(|engine| engine.store.heaps(sides));
        let exact = self
            .exact
            .iter()
            .flat_map(|engine| engine.store.heaps(sides));
        small.chain(exact).map(move |(heap, side, number)| {
            if outcomes {
                (heap, Fact::Outcome(side, Nimber(number).outcome()))
            } else {
                (heap, Fact::Value(Nimber(number)))
            }
        })
    }

    /// Solves a position for both sides.
    pub fn entry(&mut self, of: Subject, state: &[Int], pace: &Pace) -> Result<Entry> {
        let left = self.value(state, Side::Left, pace)?;
        let right = self.value(state, self.game.normal.after(Side::Left), pace)?;
        Ok(Entry::new(of, [left.0, right.0]))
    }

    /// The nim-value of a position. In a search for outcomes, only its [`Nimber::outcome`] has a meaning.
    pub fn value(&mut self, state: &[Int], side: Side, pace: &Pace) -> Result<Nimber<u32>> {
        if let Ok(small) = state
            .iter()
            .map(i64::from_int)
            .collect::<Flow<SmallVec<[i64; 4]>>>()
            && let Some(value) = self.try_small(&small, side, pace)?
        {
            return Ok(Nimber(value));
        }
        self.exact_value(state, side, pace).map(Nimber)
    }

    /// Appends the numbers of one to `most` positions from `point` on, for each side. They are as [`Search::value`] gives them.
    pub fn run(
        &mut self,
        point: &[i64],
        most: usize,
        numbers: &mut [Vec<u32>],
        pace: &Pace,
    ) -> Result<()> {
        let sides = self.game.normal.sides();
        if let Some(engine) = &mut self.small
            && let known @ 1.. = engine
                .run_batch(self.game, point, most, pace)
                .map_err(|error| engine.stopped(error))?
        {
            for (&side, numbers) in sides.iter().zip(numbers) {
                let first = engine
                    .store
                    .index(point, side)
                    .expect("a batch stays inside the box");
                numbers.extend(
                    engine.store.dense[first..first + known]
                        .iter()
                        .map(|entry| entry - KNOWN),
                );
            }
            return Ok(());
        }
        let left = self.small_value(point, Side::Left, pace)?;
        if let [_, right] = numbers {
            right.push(self.small_value(point, Side::Right, pace)?);
        }
        numbers[0].push(left);
        Ok(())
    }

    /// The value of a position that is given in machine integers, even if its search overflows them.
    #[inline(always)]
    fn small_value(&mut self, state: &[i64], side: Side, pace: &Pace) -> Result<u32> {
        match self.try_small(state, side, pace)? {
            Some(value) => Ok(value),
            None => self.exact_value(&to_ints::<_, Vec<Int>>(state), side, pace),
        }
    }

    /// The value by the engine for machine integers. `None` if that overflows, or has been replaced.
    #[inline(always)]
    fn try_small(&mut self, state: &[i64], side: Side, pace: &Pace) -> Result<Option<u32>> {
        self.small.as_mut().map_or(Ok(None), |engine| {
            engine.value(self.game, state, side, pace)
        })
    }

    /// The value by the engine for exact integers, which first takes over what the other one knows.
    #[cold]
    fn exact_value(&mut self, state: &[Int], side: Side, pace: &Pace) -> Result<u32> {
        if let Some(small) = self.small.take() {
            let mut exact = Engine::new(self.game, small.outcomes, small.store.widened());
            exact.marks = small.marks;
            exact.solved = small.solved;
            exact.deepest = small.deepest;
            exact.section = small.section;
            self.exact = Some(exact);
        }
        let engine = self
            .exact
            .as_mut()
            .expect("one of the engines is always there");
        Ok(engine
            .value(self.game, state, side, pace)?
            .expect("exact integers do not overflow"))
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        self.small.iter().for_each(|engine| engine.save(true));
        self.exact.iter().for_each(|engine| engine.save(true));
    }
}

/// The search in one kind of integer.
struct Engine<N> {
    section: Section,
    moves: Moves<N>,
    /// Is made when it is first wanted. Not every game has one.
    batcher: Option<Option<Batcher>>,
    store: Store<N>,
    marks: [Marks; 2],
    /// Whether only outcomes are wanted, so that one lost option settles a position.
    outcomes: bool,
    frames: Vec<Frame>,
    /// The heaps that the frames wait for.
    waiting: Vec<N>,
    solved: u64,
    deepest: usize,
    /// All heaps below this are known, in a game of one coordinate. It is -1 while no fill may start.
    filled: i64,
}

/// A position whose options are not all known.
#[derive(Clone, Copy)]
struct Frame {
    /// Where the position stands in `waiting`.
    at: usize,
    side: Side,
    /// Where its unknown options start in `waiting`.
    options: usize,
    /// Where the option stands that is searched next.
    next: usize,
    /// How many unknown options the next try may collect.
    allowance: usize,
}

/// What ends a search early.
enum Interruption {
    /// The position needs exact integers.
    Overflow,
    Failed(Error),
}

impl From<Error> for Interruption {
    fn from(error: Error) -> Interruption {
        Interruption::Failed(error)
    }
}

type Attempt<T> = std::result::Result<T, Interruption>;

impl<N: Number> Engine<N> {
    fn new(game: &HeapGame, outcomes: bool, store: Store<N>) -> Engine<N> {
        let mut marks: [Marks; 2] = Default::default();
        // A batch stores values below 64 without making room for them.
        for marks in &mut marks {
            marks.make_room(KNOWN + 64);
        }
        Engine {
            section: Section::default(),
            moves: Moves::new(game),
            batcher: None,
            store,
            marks,
            outcomes,
            frames: Vec::new(),
            waiting: Vec::new(),
            solved: 0,
            deepest: usize::MAX,
            filled: 0,
        }
    }

    /// The value of a position, from the store or else by a search. `None` after an overflow.
    #[inline(always)]
    fn value(
        &mut self,
        game: &HeapGame,
        state: &[N],
        side: Side,
        pace: &Pace,
    ) -> Result<Option<u32>> {
        let mut entry = self.store.get(state, side);
        if entry < KNOWN {
            entry = self.solve(game, state, side, pace)?;
        }
        Ok(entry.checked_sub(KNOWN))
    }

    /// Searches a position that is not known, and returns its entry. That is [`UNKNOWN`] after an overflow.
    #[inline(never)]
    fn solve(&mut self, game: &HeapGame, state: &[N], side: Side, pace: &Pace) -> Result<u32> {
        let found = match self.try_to_settle(game, state, side, 1, pace) {
            Ok(UNKNOWN) => self.descend(game, state, side, pace),
            other => other,
        };
        found.or_else(|interruption| {
            self.clear_stack(game.width());
            match interruption {
                Interruption::Overflow => Ok(UNKNOWN),
                Interruption::Failed(error) => Err(self.stopped(error)),
            }
        })
    }

    /// Settles positions from `point` on in a batch, if the game has one and it is due. Returns how many of the first are known.
    fn run_batch(
        &mut self,
        game: &HeapGame,
        point: &[i64],
        most: usize,
        pace: &Pace,
    ) -> Result<usize> {
        let batcher = self.batcher.get_or_insert_with(|| Batcher::new(game));
        let Some(batcher) = batcher else {
            return Ok(0);
        };
        let Settled { known, solved } =
            batcher.run(&mut self.store, point, most, self.outcomes, pace);
        self.solved += solved;
        if self.solved % CHECK_EVERY < solved {
            self.check_budget(&[N::from(0)], pace)?;
        }
        Ok(known)
    }

    /// Adds to an error how far the search got.
    fn stopped(&self, error: Error) -> Error {
        error.after(format!(
            "the search stopped after {} positions",
            self.solved
        ))
    }

    /// Drops all frames and marks their positions unknown again, which leaves the store fit for another search.
    #[cold]
    fn clear_stack(&mut self, width: usize) {
        for frame in self.frames.drain(..) {
            self.store.set(
                &self.waiting[frame.at..frame.at + width],
                frame.side,
                UNKNOWN,
            );
        }
        self.waiting.clear();
    }

    /// Stores and returns the entry of a position if its known options settle it. Otherwise it adds up to `allowance`
    /// unknown options to `waiting`, and returns [`UNKNOWN`].
    #[inline(always)]
    fn try_to_settle(
        &mut self,
        game: &HeapGame,
        state: &[N],
        side: Side,
        allowance: usize,
        pace: &Pace,
    ) -> Attempt<u32> {
        let Engine {
            moves,
            store,
            marks,
            outcomes,
            waiting,
            ..
        } = self;
        let before = waiting.len();
        let width = state.len();
        let marks = &mut marks[side as usize];
        let mut scan = OptionScan {
            store,
            marks,
            pace,
            side: game.normal.after(side),
            width,
            outcomes: *outcomes,
            of_nothing: game.normal.convention.without_move(),
            unknown: waiting,
            full: before + allowance * width,
            windows_used: 0,
            marked: false,
        };
        scan.begin();
        let moved = match moves.generate_inlined(state, side, pace, &mut scan) {
            Ok(moved) => moved,
            Err(Halt::Done) => true,
            Err(Halt::Overflow) => return Err(Interruption::Overflow),
            Err(halt) => return Err(moves.explain(halt, game, state, pace).into()),
        };
        let entry = if *outcomes && (scan.found_lost_option() || !moved) {
            KNOWN + game.normal.convention.outcome(moved, moved) as u32
        } else if scan.unknown.len() > before {
            return Ok(UNKNOWN);
        } else {
            scan.mex().min(if *outcomes { KNOWN + 1 } else { u32::MAX })
        };
        marks.make_room(entry);
        waiting.truncate(before);
        store.set(state, side, entry);
        self.solved += 1;
        if self.solved.is_multiple_of(CHECK_EVERY) {
            self.check_budget(state, pace)?;
        }
        Ok(entry)
    }

    /// Checks memory and time, and saves if that is due. `state` shows how large a position is.
    #[cold]
    fn check_budget(&self, state: &[N], pace: &Pace) -> Result<()> {
        let coordinate_bytes = 2 * size_of::<N>() + long_bytes(state) / state.len();
        let stack = 2 * size_of_val(&self.frames[..])
            + coordinate_bytes * self.waiting.len()
            + self.marks[0].bytes();
        pace.fit(self.store.bytes(state) + stack as u128)?;
        self.save(false);
        pace.spend(CHECK_EVERY * STEPS_A_POSITION);
        pace.report(self.solved, None)
    }

    /// Puts the store in the checkpoint, if that is due or the search ends.
    fn save(&self, ends: bool) {
        self.section
            .offer([self.solved, 0, 0], ends, || self.store.saved());
    }

    /// Searches depth first from `root` until it is settled, and returns its entry.
    #[inline(never)]
    fn descend(&mut self, game: &HeapGame, root: &[N], side: Side, pace: &Pace) -> Attempt<u32> {
        let width = root.len();
        self.waiting.clear();
        self.waiting.extend_from_slice(root);
        self.enter(0, side, width);
        for step in 1u64.. {
            let Some(&frame) = self.frames.last() else {
                break;
            };
            let top = self.frames.len() - 1;
            let next_side = game.normal.after(frame.side);
            let state: SmallVec<[N; 4]> = self.waiting[frame.at..frame.at + width]
                .iter()
                .cloned()
                .collect();
            if step % CHECK_EVERY == 0 || N::COST > 1 && step % CHECK_EXACT_EVERY == 0 {
                self.check_budget(&state, pace)?;
            }
            let Some(option) = self.waiting.get(frame.next..frame.next + width) else {
                self.retry(game, frame, &state, pace)?;
                continue;
            };
            match self.store.get(option, next_side) {
                UNKNOWN if top == FILL_DEPTH && self.can_fill(game, root) => {
                    return self.fill_up_to(game, root, pace);
                }
                UNKNOWN if top >= self.deepest => return Err(too_deep(root, top).into()),
                UNKNOWN => self.enter(frame.next, next_side, width),
                ACTIVE => return Err(self.loop_through(option, next_side).into()),
                // The option is lost, so the position is won.
                KNOWN if self.outcomes => {
                    self.store.set(&state, frame.side, KNOWN + 1);
                    self.solved += 1;
                    self.waiting.truncate(frame.options);
                    self.frames.pop();
                }
                _ => self.frames[top].next += width,
            }
        }
        self.waiting.clear();
        Ok(self.store.get(root, side))
    }

    /// Tries the top frame's position once its waiting options are known. The frame is popped, or gets further options.
    #[inline(always)]
    fn retry(&mut self, game: &HeapGame, frame: Frame, state: &[N], pace: &Pace) -> Attempt<()> {
        self.waiting.truncate(frame.options);
        if self.try_to_settle(game, state, frame.side, frame.allowance, pace)? != UNKNOWN {
            self.frames.pop();
            return Ok(());
        }
        self.sort_waiting(frame.options, state.len());
        let top = self.frames.len() - 1;
        self.frames[top].next = frame.options;
        self.frames[top].allowance = (ALLOWANCE_GROWTH * frame.allowance).min(MAX_ALLOWANCE);
        if frame.allowance > CHECKED_ALLOWANCE {
            self.check_budget(state, pace)?;
        }
        Ok(())
    }

    /// Pushes a frame for the position that stands in `waiting` at `at`.
    fn enter(&mut self, at: usize, side: Side, width: usize) {
        self.store.set(&self.waiting[at..at + width], side, ACTIVE);
        let options = self.waiting.len();
        self.frames.push(Frame {
            at,
            side,
            options,
            next: options,
            allowance: FIRST_ALLOWANCE,
        });
    }

    /// Small options first, by their largest coordinate: they are quick to settle, and they keep the stack short.
    fn sort_waiting(&mut self, from: usize, width: usize) {
        if width == 1 {
            return self.waiting[from..].sort_unstable();
        }
        let mut states: Vec<&[N]> = self.waiting[from..].chunks(width).collect();
        states.sort_by_key(|&state| (state.iter().max(), state));
        let sorted = states.concat();
        self.waiting[from..].clone_from_slice(&sorted);
    }

    /// Whether all heaps up to the root are positions inside the box, and a fill may start.
    fn can_fill(&self, game: &HeapGame, root: &[N]) -> bool {
        root.len() == 1
            && game.normal.domain.is_none()
            && self.store.index(root, Side::Left).is_some()
            && self.filled >= 0
    }

    /// Gives up the stack and settles all heaps up to the root in order. Returns the root's entry.
    fn fill_up_to(&mut self, game: &HeapGame, root: &[N], pace: &Pace) -> Attempt<u32> {
        let side = self.frames[0].side;
        self.clear_stack(1);
        let first = std::mem::replace(&mut self.filled, -1);
        match self.fill_from(first, game, root, pace) {
            // The fault may lie at a heap that the root cannot reach.
            Err(Interruption::Failed(error)) if error.is_local() => {
                self.clear_stack(1);
                self.filled = -1;
                self.descend(game, root, side, pace)
            }
            filled => filled.map(|()| self.store.get(root, side)),
        }
    }

    /// Settles the heaps from `first` up to the root, in batches where it can, and notes how far it got.
    fn fill_from(&mut self, first: i64, game: &HeapGame, root: &[N], pace: &Pace) -> Attempt<()> {
        let last = root[0].to_i64().unwrap_or(0);
        let mut heap = first;
        while heap <= last {
            let known = self
                .run_batch(game, &[heap], (last + 1 - heap) as usize, pace)
                .inspect_err(|_| self.filled = heap)?;
            heap += known as i64;
            if known > 0 {
                continue;
            }
            for &side in game.normal.sides() {
                let state = [N::from(heap)];
                if self.store.get(&state, side) >= KNOWN {
                    continue;
                }
                let entry = self
                    .try_to_settle(game, &state, side, 1, pace)
                    .inspect_err(|_| self.filled = heap)?;
                if entry == UNKNOWN {
                    self.descend(game, &state, side, pace)?;
                }
            }
            heap += 1;
        }
        self.filled = last;
        Ok(())
    }

    /// The error that shows the loop of play from a position on the stack back to itself.
    #[cold]
    fn loop_through(&self, repeated: &[N], side: Side) -> Error {
        let state_of = |frame: &Frame| &self.waiting[frame.at..frame.at + repeated.len()];
        let frames = self
            .frames
            .iter()
            .skip_while(|frame| state_of(frame) != repeated || frame.side != side);
        loop_error(
            frames
                .map(state_of)
                .chain([repeated])
                .map(state_text)
                .collect(),
        )
    }
}

fn state_text<N: Number>(state: &[N]) -> String {
    position_text(&to_ints::<_, Vec<Int>>(state))
}

/// The error for a line of play that is longer than the search may follow.
#[cold]
fn too_deep<N: Number>(root: &[N], moves: usize) -> Error {
    let from = state_text(root);
    Error::undecided(format!(
        "play from {from} goes on for over {moves} moves, so the game is not shown to end"
    ))
}
