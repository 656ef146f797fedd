//! The general method: a memoised search on a stack of its own.
//!
//! Asked for positions in ascending order it finds every option known, and is a table from the bottom up. Asked for
//! one large position it visits only what can be reached, and for outcomes it stops at the first winning move.

use super::batcher::Batcher;
use super::entry::{Entry, Fact};
use super::mex::{Look, Marks};
use super::resume::section;
use super::store::{ACTIVE, KNOWN, Store, UNKNOWN, long_bytes};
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
const DEEP: usize = 1 << 12;
/// The budget is looked at after so many positions.
const AUDIT_EVERY: u64 = 1 << 10;

/// Finds nim-values, or the outcomes of a game whose moves leave one heap.
pub struct Search<'g> {
    game: &'g HeapGame,
    small: Option<Engine<i64>>,
    exact: Option<Engine<Int>>,
}

impl<'g> Search<'g> {
    /// `corner` is the largest position that will be asked for, coordinate by coordinate.
    pub fn new(game: &'g HeapGame, of: Subject, corner: &[Int], pace: &Pace) -> Result<Search<'g>> {
        // Checkpoints hold the nim-values of a game that can leave nothing, even where outcomes were asked for.
        let by_values = game.normal.splits() || (game.normal.has_values() && game.leaves_nothing());
        let outcomes = of == Subject::Outcomes && !by_values;
        let mut engine = Engine::new(
            game,
            outcomes,
            Store::new(corner, game.normal.sides().len(), pace.memory()),
        );
        // The section "search" of such a game may hold values for which a code's "nothing" was heap 0.
        let work = if game.has_code() && game.leaves_nothing() {
            "search with nothing"
        } else {
            "search"
        };
        engine.section = section(
            work,
            game,
            if outcomes {
                Subject::Outcomes
            } else {
                Subject::Values
            },
            pace,
        );
        if let Some((count, largest)) = engine
            .section
            .take(|saved| engine.store.restore(saved, game.normal.sides()))?
        {
            engine.solved = count;
            engine
                .marks
                .iter_mut()
                .for_each(|marks| marks.make_room(largest));
        }
        Ok(Search {
            game,
            small: Some(engine),
            exact: None,
        })
    }

    /// Gives up on a line of play that is longer than this.
    pub fn within_depth(mut self, deepest: usize) -> Search<'g> {
        self.small
            .iter_mut()
            .for_each(|engine| engine.deepest = deepest);
        self
    }

    /// Whether this search can serve a game: a sum of heaps has no outcome of its own without nim-values.
    pub fn covers(game: &HeapGame) -> bool {
        game.normal.has_values() || !game.normal.splits()
    }

    /// How many positions it has settled.
    pub fn solved(&self) -> u64 {
        let small = self.small.as_ref().map(|engine| engine.solved);
        small
            .or(self.exact.as_ref().map(|engine| engine.solved))
            .unwrap_or(0)
    }

    /// Each heap that is known, in a game of one coordinate.
    pub fn facts(&self) -> impl Iterator<Item = (u64, Fact)> {
        let sides = self.game.normal.sides();
        let outcomes = self.small.iter().any(|engine| engine.outcomes)
            || self.exact.iter().any(|engine| engine.outcomes);
        let small = self
            .small
            .iter()
            .flat_map(|engine| engine.store.heaps(sides));
        let fact = move |side, value: Nimber<u32>| {
            if outcomes {
                Fact::Outcome(side, value.outcome())
            } else {
                Fact::Value(value)
            }
        };
        small
            .chain(
                self.exact
                    .iter()
                    .flat_map(|engine| engine.store.heaps(sides)),
            )
            .map(move |(heap, side, entry)| (heap, fact(side, Nimber(entry))))
    }

    pub fn entry(&mut self, of: Subject, state: &[Int], pace: &Pace) -> Result<Entry> {
        let other = self.game.normal.after(Side::Left);
        Ok(Entry::new(
            of,
            [
                self.value(state, Side::Left, pace)?.0,
                self.value(state, other, pace)?.0,
            ],
        ))
    }

    /// In a search for outcomes, only the [`Nimber::outcome`] of this has a meaning.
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

    #[inline(always)]
    fn small_value(&mut self, state: &[i64], side: Side, pace: &Pace) -> Result<u32> {
        match self.try_small(state, side, pace)? {
            Some(value) => Ok(value),
            None => self.exact_value(&to_ints::<_, Vec<Int>>(state), side, pace),
        }
    }

    #[inline(always)]
    fn try_small(&mut self, state: &[i64], side: Side, pace: &Pace) -> Result<Option<u32>> {
        self.small.as_mut().map_or(Ok(None), |engine| {
            engine.value(self.game, state, side, pace)
        })
    }

    #[cold]
    fn exact_value(&mut self, state: &[Int], side: Side, pace: &Pace) -> Result<u32> {
        if let Some(small) = self.small.take() {
            let mut exact = Engine::new(self.game, small.outcomes, small.store.widened());
            (exact.marks, exact.solved, exact.deepest, exact.section) =
                (small.marks, small.solved, small.deepest, small.section);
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
        self.small.iter().for_each(|engine| engine.offer(true));
        self.exact.iter().for_each(|engine| engine.offer(true));
    }
}

struct Engine<N> {
    section: Section,
    moves: Moves<N>,
    /// Is made when it is first wanted. Not every game has one.
    batcher: Option<Option<Batcher>>,
    store: Store<N>,
    marks: [Marks; 2],
    outcomes: bool,
    frames: Vec<Frame>,
    /// The heaps that the frames wait for.
    waiting: Vec<N>,
    solved: u64,
    deepest: usize,
    /// All heaps below this are known, in a game of one coordinate.
    filled: i64,
}

/// A position whose options are not all known. It stands in `waiting` at `at`, and they stand from `options` on.
struct Frame {
    at: usize,
    side: Side,
    options: usize,
    next: usize,
    /// How many unknown options the next look may collect.
    allowance: usize,
}

/// What ends a search early. `None` is an overflow.
type Interruption = Option<Error>;

impl<N: Number> Engine<N> {
    fn new(game: &HeapGame, outcomes: bool, store: Store<N>) -> Engine<N> {
        let mut marks: [Marks; 2] = Default::default();
        marks
            .iter_mut()
            .for_each(|marks| marks.make_room(KNOWN + 64));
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

    #[inline(never)]
    fn solve(&mut self, game: &HeapGame, state: &[N], side: Side, pace: &Pace) -> Result<u32> {
        let found = match self.look(game, state, side, 1, pace) {
            Ok(UNKNOWN) => self.descend(game, state, side, pace),
            other => other,
        };
        found.or_else(|interruption| self.abandon(interruption, game.width()))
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
        let Some((known, solved)) = batcher
            .as_mut()
            .map(|own| own.run(&mut self.store, point, most, self.outcomes, pace))
        else {
            return Ok(0);
        };
        self.solved += solved;
        if self.solved % AUDIT_EVERY < solved {
            self.audit(&[N::from(0)], pace)?;
        }
        Ok(known)
    }

    fn stopped(&self, error: Error) -> Error {
        error.after(format!(
            "the search stopped after {} positions",
            self.solved
        ))
    }

    /// Leaves the store fit for another search.
    #[cold]
    fn abandon(&mut self, interruption: Interruption, width: usize) -> Result<u32> {
        for frame in self.frames.drain(..) {
            self.store.set(
                &self.waiting[frame.at..frame.at + width],
                frame.side,
                UNKNOWN,
            );
        }
        self.waiting.clear();
        interruption.map_or(Ok(UNKNOWN), |error| Err(self.stopped(error)))
    }

    /// Stores and returns the entry of a position, or adds some of its unknown options to `waiting`.
    #[inline(always)]
    fn look(
        &mut self,
        game: &HeapGame,
        state: &[N],
        side: Side,
        allowance: usize,
        pace: &Pace,
    ) -> std::result::Result<u32, Interruption> {
        let Engine {
            moves,
            store,
            marks,
            outcomes,
            waiting,
            ..
        } = self;
        let (before, width, next_side) = (waiting.len(), state.len(), game.normal.after(side));
        let (marks, full) = (&mut marks[side as usize], before + allowance * width);
        let mut look = Look {
            store,
            marks,
            pace,
            side: next_side,
            width,
            outcomes: *outcomes,
            of_nothing: game.normal.convention.without_move(),
            unknown: waiting,
            full,
            windows_used: 0,
            marked: false,
        };
        look.begin();
        let moved = match moves.generate_inlined(state, side, pace, &mut look) {
            Ok(moved) => moved,
            Err(Halt::Done) => true,
            Err(Halt::Overflow) => return Err(None),
            Err(halt) => return Err(Some(moves.explain(halt, game, state, pace))),
        };
        let entry = if *outcomes && (look.found_lost_option() || !moved) {
            KNOWN + game.normal.convention.outcome(moved, moved) as u32
        } else if look.unknown.len() > before {
            return Ok(UNKNOWN);
        } else {
            look.mex().min(if *outcomes { KNOWN + 1 } else { u32::MAX })
        };
        marks.make_room(entry);
        waiting.truncate(before);
        store.set(state, side, entry);
        self.solved += 1;
        if self.solved.is_multiple_of(AUDIT_EVERY) {
            self.audit(state, pace)?;
        }
        Ok(entry)
    }

    #[cold]
    fn audit(&self, state: &[N], pace: &Pace) -> Result<()> {
        let each = 2 * size_of::<N>() + long_bytes(state) / state.len();
        let stack =
            2 * size_of_val(&self.frames[..]) + each * self.waiting.len() + self.marks[0].bytes();
        pace.fit(self.store.bytes(state) + stack as u128)?;
        self.offer(false);
        pace.report(self.solved, None)
    }

    fn offer(&self, ends: bool) {
        self.section
            .offer([self.solved, 0, 0], ends, || self.store.saved());
    }

    #[inline(never)]
    fn descend(
        &mut self,
        game: &HeapGame,
        root: &[N],
        side: Side,
        pace: &Pace,
    ) -> std::result::Result<u32, Interruption> {
        let width = root.len();
        self.waiting.clear();
        self.waiting.extend_from_slice(root);
        self.enter(0, side, width);
        for step in 1u64.. {
            let Some(&Frame {
                at,
                side,
                options,
                next,
                allowance,
            }) = self.frames.last()
            else {
                break;
            };
            let (top, after) = (self.frames.len() - 1, game.normal.after(side));
            let state: SmallVec<[N; 4]> = self.waiting[at..at + width].iter().cloned().collect();
            if step % 1024 == 0 || N::COST > 1 && step % 16 == 0 {
                self.audit(&state, pace)?;
            }
            if let Some(option) = self.waiting.get(next..next + width) {
                match self.store.get(option, after) {
                    UNKNOWN if top == DEEP && self.can_fill(game, root) => {
                        return self.fill(game, root, pace);
                    }
                    UNKNOWN if top >= self.deepest => {
                        let from = position_text(&to_ints::<_, Vec<Int>>(root));
                        return Err(Some(Error::undecided(format!(
                            "play from {from} goes on for over {top} moves, so the game is not shown to end"
                        ))));
                    }
                    UNKNOWN => self.enter(next, after, width),
                    ACTIVE => return Err(Some(self.looping(option, after))),
                    KNOWN if self.outcomes => {
                        self.store.set(&state, side, KNOWN + 1);
                        self.solved += 1;
                        self.waiting.truncate(options);
                        self.frames.pop();
                    }
                    _ => self.frames[top].next += width,
                }
                continue;
            }
            self.waiting.truncate(options);
            if self.look(game, &state, side, allowance, pace)? == UNKNOWN {
                self.sort_waiting(options, width);
                (self.frames[top].next, self.frames[top].allowance) =
                    (options, (4 * allowance).min(1 << 22));
                if allowance > 1 << 12 {
                    self.audit(&state, pace)?;
                }
            } else {
                self.frames.pop();
            }
        }
        self.waiting.clear();
        Ok(self.store.get(root, side))
    }

    fn enter(&mut self, at: usize, side: Side, width: usize) {
        self.store.set(&self.waiting[at..at + width], side, ACTIVE);
        let options = self.waiting.len();
        self.frames.push(Frame {
            at,
            side,
            options,
            next: options,
            allowance: 1 << 10,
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

    fn can_fill(&self, game: &HeapGame, root: &[N]) -> bool {
        root.len() == 1
            && game.normal.domain.is_none()
            && self.store.index(root, Side::Left).is_some()
            && self.filled >= 0
    }

    /// Goes through all heaps up to the root in order, which needs no stack.
    fn fill(
        &mut self,
        game: &HeapGame,
        root: &[N],
        pace: &Pace,
    ) -> std::result::Result<u32, Interruption> {
        let side = self.frames[0].side;
        self.abandon(None, 1)?;
        let first = std::mem::replace(&mut self.filled, -1);
        match self.fill_from(first, game, root, pace) {
            // The fault may lie at a heap that the root cannot reach.
            Err(Some(error)) if error.is_local() => {
                self.abandon(None, 1)?;
                self.filled = -1;
                self.descend(game, root, side, pace)
            }
            filled => filled.map(|()| self.store.get(root, side)),
        }
    }

    fn fill_from(
        &mut self,
        first: i64,
        game: &HeapGame,
        root: &[N],
        pace: &Pace,
    ) -> std::result::Result<(), Interruption> {
        let (mut heap, last) = (first, root[0].to_i64().unwrap_or(0));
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
                if self.store.get(&state, side) < KNOWN
                    && self
                        .look(game, &state, side, 1, pace)
                        .inspect_err(|_| self.filled = heap)?
                        == UNKNOWN
                {
                    self.descend(game, &state, side, pace)?;
                }
            }
            heap += 1;
        }
        self.filled = last;
        Ok(())
    }

    #[cold]
    fn looping(&self, again: &[N], side: Side) -> Error {
        let path = self
            .frames
            .iter()
            .map(|frame| (&self.waiting[frame.at..frame.at + again.len()], frame.side));
        let path = path
            .skip_while(|&visited| visited != (again, side))
            .map(|(state, _)| state)
            .chain([again]);
        loop_error(
            path.map(|state| position_text(&to_ints::<_, Vec<Int>>(state)))
                .collect(),
        )
    }
}
