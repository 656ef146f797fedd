//! Generates the legal moves of a heap from compiled rules.
//!
//! A walk runs the nested loops of each [`Plan`], and hands the options to a [`Sink`]. For `take 1..n/2` the loop is a
//! *sweep*: its bounds are solved for, and all its options go over as one progression. Other loops go member by member, and
//! then in columns where they can. A loop over an endless set stops once interval arithmetic shows that no move is left.

use super::cases;
use super::columns::BATCH;
use super::oriented::orientations;
use super::plan::{Guard, LoopColumns, Plan, Step, Sweep};
use crate::compile::{Slots, Test};
use crate::cutoff::Spans;
use crate::heaps::HeapGame;
use crate::number::{Flow, Halt, Number, to_ints};
use crate::sets::Members;
use crate::span::Span;
use crate::words::brief;
use lastmove_base::error::Error;
use lastmove_base::pace::Pace;
use lastmove_check::{Cond, Fault, HeapRules, Int, Op, Side, int, position_text};
use smallvec::SmallVec;
use std::cmp::Ordering::{Equal, Greater, Less};

/// The most heaps that a run in the target of a move may hold. They are all in memory at once.
const MAX_RUN: usize = 1 << 22;
/// After this many members of a range, the rest are done in columns. A shorter range would not repay setting them up.
const MEMBERS_BEFORE_COLUMNS: u64 = 16;
/// A loop counts its steps once for so many members, to keep that cost out of the inner loop.
const MEMBERS_PER_TICK: u64 = 16;
/// After this many members, an endless set must be shown to have a cut-off. Short loops are spared that costly test.
const MEMBERS_BEFORE_CUTOFF: u64 = 3 * MEMBERS_PER_TICK;

/// The steps that it counts as to start a loop, or to try one member of it or one option, beside the arithmetic.
const STEPS_A_MEMBER: u64 = 24;

/// Receives options. An option is the coordinates of its heaps, one heap after the other.
pub trait Sink<N: Number> {
    /// The option that is so many copies of these heaps.
    fn one(&mut self, heaps: &[N], copies: &N) -> Flow;

    /// The `count` options `first`, `first + step`, and so on.
    fn many(&mut self, first: &[N], step: &[N], count: &N) -> Flow;

    /// The options that stand at these places in the columns of their coordinates.
    #[inline(always)]
    fn picked(&mut self, columns: &[&[i32]], places: &[usize]) -> Flow {
        let one = N::from(1);
        if let [column] = columns {
            return places
                .iter()
                .try_for_each(|&place| self.one(&[i64::from(column[place]).into()], &one));
        }
        let mut heaps = vec![N::default(); columns.len()];
        for &place in places {
            for (coordinate, column) in heaps.iter_mut().zip(columns) {
                *coordinate = i64::from(column[place]).into();
            }
            self.one(&heaps, &one)?;
        }
        Ok(())
    }
}

/// Hands over the first `count` options of a progression one at a time.
pub fn unfold<N: Number>(
    first: &[N],
    step: &[N],
    count: &N,
    pace: &Pace,
    mut one: impl FnMut(&[N]) -> Flow,
) -> Flow {
    let mut heaps: SmallVec<[N; 4]> = first.iter().cloned().collect();
    for index in 0..count.to_i64().unwrap_or(i64::MAX) {
        pace.tick(STEPS_A_MEMBER + 8 * N::COST)
            .map_err(|_| Halt::Stopped)?;
        if index > 0 {
            for (coordinate, step) in heaps.iter_mut().zip(step) {
                *coordinate = coordinate.plus(step)?;
            }
        }
        one(&heaps)?;
    }
    Ok(())
}

/// A sink that calls a closure with each option.
pub struct Each<'a, F>(pub &'a Pace<'a>, pub F);

impl<N: Number, F: FnMut(&[N], &N) -> Flow> Sink<N> for Each<'_, F> {
    fn one(&mut self, heaps: &[N], copies: &N) -> Flow {
        self.1(heaps, copies)
    }

    fn many(&mut self, first: &[N], step: &[N], count: &N) -> Flow {
        unfold(first, step, count, self.0, |heaps| self.1(heaps, &1.into()))
    }
}

/// The compiled rules of a game, which generate its moves.
pub struct Moves<N> {
    plans: Vec<Plan<N>>,
    domain: Option<(Cond, Test<N>)>,
    width: usize,
    scratch: Scratch<N>,
    /// The rule at which the moves halted last.
    rule: usize,
}

/// Memory that is kept from one position to the next.
#[derive(Default)]
struct Scratch<N> {
    /// The values of the coordinates and of the loops' names.
    slots: Vec<N>,
    /// The option at hand.
    heaps: Vec<N>,
    /// What its coordinates gain in one step of a sweep.
    step: Vec<N>,
    /// The ranges of a sweep's offsets that give no move, both ends included.
    holes: Vec<(N, N)>,
    primes: Vec<u32>,
}

impl<N: Number> Moves<N> {
    pub fn new(game: &HeapGame) -> Moves<N> {
        Moves::of(&game.normal)
    }

    /// Compiles each rule, in each of its cases and orientations.
    pub fn of(normal: &HeapRules) -> Moves<N> {
        let width = normal.coordinates.len();
        let mut plans: Vec<Plan<N>> = Vec::new();
        for (index, rule) in &normal.moves {
            for case in cases::split::<N>(normal, rule) {
                plans.extend(
                    orientations(normal, &case)
                        .iter()
                        .map(|rule| Plan::new(normal, *index, rule)),
                );
            }
        }
        let names = Slots::of_names(normal.names());
        let slot_count = plans
            .iter()
            .map(|plan| plan.slots.0.len())
            .max()
            .unwrap_or(width);
        let slots = vec![N::default(); slot_count];
        let domain = normal
            .domain
            .as_ref()
            .map(|cond| (cond.clone(), names.test(cond)));
        Moves {
            plans,
            domain,
            width,
            scratch: Scratch {
                slots,
                ..Scratch::default()
            },
            rule: 0,
        }
    }

    /// Gives the sink each option of a side, perhaps more than once. Returns whether there was a move.
    pub fn generate(
        &mut self,
        state: &[N],
        side: Side,
        pace: &Pace,
        sink: &mut dyn Sink<N>,
    ) -> Flow<bool> {
        self.generate_inlined(state, side, pace, sink)
    }

    /// As [`Moves::generate`], with the walk compiled again for this sink. That is 40 kB of code, so it is only for a table's
    /// inner loop.
    #[inline]
    pub fn generate_inlined<S>(
        &mut self,
        state: &[N],
        side: Side,
        pace: &Pace,
        sink: &mut S,
    ) -> Flow<bool>
    where
        S: Sink<N> + ?Sized,
    {
        let Moves {
            plans,
            domain,
            width,
            scratch,
            rule,
        } = self;
        match state {
            [heap] => scratch.slots[0].clone_from(heap),
            _ => scratch.slots[..state.len()].clone_from_slice(state),
        }
        let mut walk = Walk {
            domain: domain.as_ref(),
            width: *width,
            scratch,
            pace,
            sink,
            found: 0,
        };
        for plan in plans
            .iter()
            .filter(|plan| plan.rule.side != Some(side.other()))
        {
            walk.run_from(plan, 0).inspect_err(|_| *rule = plan.index)?;
        }
        Ok(walk.found > 0)
    }

    /// The error for a halt that ended the moves of `state`.
    pub fn explain(&self, halt: Halt, game: &HeapGame, state: &[N], pace: &Pace) -> Error {
        let state: Vec<Int> = to_ints(state);
        let place = format!(
            "at position {}, the rule `{}`",
            brief(&position_text(&state)),
            game.tree.rules[self.rule]
        );
        let error = match halt {
            Halt::Stopped => {
                return pace
                    .check()
                    .err()
                    .unwrap_or(Error::undecided("the search stopped"));
            }
            Halt::Fault(fault @ Fault::TooLarge) => {
                Error::undecided(format!("{place} needs {fault}"))
            }
            Halt::Fault(fault) => Error::fault_in_rules(format!(
                "{place} needs {fault}; guard it with `if`, or narrow the positions with `where`"
            )),
            Halt::Unbounded => Error::endless(format!(
                "{place} runs through an endless set, and nothing shows where its moves stop; give the set an end, as in `1..{}`",
                game.heap()
            )),
            Halt::Beyond | Halt::Overflow | Halt::Done => Error::undecided(format!(
                "{place} has too many heaps or members to list, or a number too large to factor"
            )),
        };
        error.in_rule(game.places.get(self.rule))
    }
}

/// The generation of the moves of one position, which stands in the first slots.
struct Walk<'a, N, S: ?Sized> {
    domain: Option<&'a (Cond, Test<N>)>,
    width: usize,
    scratch: &'a mut Scratch<N>,
    pace: &'a Pace<'a>,
    sink: &'a mut S,
    /// How many times the sink has been called.
    found: u64,
}

impl<N: Number, S: Sink<N> + ?Sized> Walk<'_, N, S> {
    /// Runs the plan's steps from `depth` on, and hands over each option that they reach.
    #[inline(always)]
    fn run_from(&mut self, plan: &Plan<N>, mut depth: usize) -> Flow {
        while let Some(step) = plan.steps.get(depth) {
            match step {
                Step::If(test) if test.holds(&self.scratch.slots)? => depth += 1,
                Step::If(_) => return Ok(()),
                Step::For { .. } => return self.run_loop(plan, depth),
            }
        }
        match &plan.sweep {
            Some(sweep) => self.sweep(plan, sweep),
            None => self.single(plan),
        }
    }

    /// Runs the loop at `depth` over each item of its set.
    #[inline(never)]
    fn run_loop(&mut self, plan: &Plan<N>, depth: usize) -> Flow {
        let Step::For {
            slot,
            set,
            dividing,
        } = &plan.steps[depth]
        else {
            return Ok(());
        };
        // Loops of a few members each can still be nested without end.
        if *slot > self.width {
            self.pace
                .tick(set.len() as u64 * (STEPS_A_MEMBER + 4 * N::COST))
                .map_err(|_| Halt::Stopped)?;
        }
        for source in set {
            let slots = &self.scratch.slots;
            let mut members = source.members(slots)?;
            if let Some(whole) = dividing
                && members.is_long()
                && let Ok(whole) = whole.value(slots)
                && whole.sign().is_gt()
            {
                members = source.members_dividing(&whole, slots)?;
            }
            self.run_members(plan, depth, *slot, members)?;
        }
        Ok(())
    }

    /// Runs the rest of the plan with each member in the loop's slot, until no later member can give a move.
    #[inline(always)]
    fn run_members(
        &mut self,
        plan: &Plan<N>,
        depth: usize,
        slot: usize,
        mut members: Members<N>,
    ) -> Flow {
        let mut count = 0u64;
        // A cut-off is looked for after a member that gave no move, and less often each time none is found.
        let mut next_look = 1;
        while let Some(member) = members.next(&mut self.scratch.primes)? {
            self.scratch.slots[slot] = member;
            let found_before = self.found;
            if let Err(halt) = self.run_from(plan, depth + 1) {
                let is_oversized = matches!(halt, Halt::Overflow | Halt::Fault(Fault::TooLarge));
                if is_oversized && self.exhausted(plan, depth, self.scratch.slots[slot].to_int()) {
                    break;
                }
                return Err(halt);
            }
            count += 1;
            if count >= next_look && self.found == found_before {
                next_look = if members.is_endless() {
                    2 * count
                } else {
                    64 + 8 * count
                };
                if members.is_long()
                    && self.exhausted(plan, depth, self.scratch.slots[slot].to_int() + 1)
                {
                    break;
                }
            }
            if count == MEMBERS_BEFORE_COLUMNS
                && let Some(columns) = &plan.columns
                && columns.depth == depth
                && let Members::Range { next, last } = &mut members
                && self.in_columns(plan, columns, slot, next, last.as_ref())?
            {
                break;
            }
            if count.is_multiple_of(MEMBERS_PER_TICK) {
                self.pace
                    .tick(MEMBERS_PER_TICK * (STEPS_A_MEMBER + 4 * N::COST))
                    .map_err(|_| Halt::Stopped)?;
                if count == MEMBERS_BEFORE_CUTOFF
                    && members.is_endless()
                    && !self.has_cutoff(plan, depth, slot)
                {
                    return Err(Halt::Unbounded);
                }
            }
        }
        Ok(())
    }

    /// Goes on with the members of a range from `next`, as far as columns can. Returns whether the loop is done.
    #[inline(never)]
    fn in_columns(
        &mut self,
        plan: &Plan<N>,
        compiled: &LoopColumns<N>,
        slot: usize,
        next: &mut N,
        last: Option<&N>,
    ) -> Flow<bool> {
        self.scratch.slots[slot] = next.clone();
        let Some(last_offset) = self.last_offset(plan, compiled, next, last)? else {
            return Ok(false);
        };
        let small_slots: Option<SmallVec<[i64; 8]>> =
            self.scratch.slots.iter().map(N::to_i64).collect();
        let Some(mut small_slots) = small_slots else {
            return Ok(false);
        };
        let mut columns = compiled.columns.borrow_mut();
        let mut remaining = last_offset.saturating_add(1);
        // Batches grow, since the sink may need only the first few options.
        let mut batch_size = 2 * MEMBERS_BEFORE_COLUMNS as usize;
        let mut allowed = [0; BATCH];
        while remaining > 0 {
            let count = remaining.min(batch_size as i64) as usize;
            if columns
                .evaluate(&small_slots, count, self.pace.backend)
                .is_none()
            {
                return Ok(false);
            }
            self.pace
                .tick((count * (4 + columns.size() / 2)) as u64)
                .map_err(|_| Halt::Stopped)?;
            let found = places_of_true(columns.column(compiled.allowed), &mut allowed);
            let targets: SmallVec<[&[i32]; 4]> = compiled
                .coordinates
                .iter()
                .map(|&node| columns.column(node))
                .collect();
            self.found += found as u64;
            self.sink.picked(&targets, &allowed[..found])?;
            remaining -= count as i64;
            small_slots[slot] += count as i64;
            batch_size = (2 * batch_size).min(BATCH);
            *next = small_slots[slot].into();
            if found == 0
                && remaining > BATCH as i64
                && self.exhausted(plan, compiled.depth, next.to_int())
            {
                break;
            }
        }
        Ok(true)
    }

    /// How far past `next` the loop can go before its range ends or a linear coordinate turns negative, if that is known.
    fn last_offset(
        &self,
        plan: &Plan<N>,
        compiled: &LoopColumns<N>,
        next: &N,
        last: Option<&N>,
    ) -> Flow<Option<i64>> {
        let slots = &self.scratch.slots;
        let mut offsets = Offsets::up_to(last.and_then(|last| last.minus(next).ok()));
        for (at, slope) in &compiled.slopes {
            // A fault is found again member by member, if it is not guarded.
            let (Ok(value), Ok(slope)) = (plan.coordinates[*at].value(slots), slope.value(slots))
            else {
                return Ok(None);
            };
            offsets.keep_not_negative(&value, &slope)?;
        }
        Ok(offsets.last.and_then(|last| last.to_i64()))
    }

    /// Whether the loop certainly has no move from some member on. One bound near the known values is tried, and one far above.
    #[cold]
    fn has_cutoff(&self, plan: &Plan<N>, depth: usize, slot: usize) -> bool {
        let longest = self.scratch.slots[..slot]
            .iter()
            .map(|value| int::bits(&value.to_int()))
            .max()
            .unwrap_or(0);
        [longest + 8, 4 * longest + 1024]
            .into_iter()
            .any(|bits| self.exhausted(plan, depth, Int::ONE << bits))
    }

    /// Whether the loop at `depth` certainly has no move from `least` on.
    #[cold]
    fn exhausted(&self, plan: &Plan<N>, depth: usize, least: Int) -> bool {
        let Step::For { slot, .. } = plan.steps[depth] else {
            return false;
        };
        let known = self.scratch.slots[..slot]
            .iter()
            .map(|value| Span::point(value.to_int()));
        let names = plan.slots.0.iter().map(String::as_str);
        let mut spans = Spans(
            names
                .zip(known.chain([Span::between(least, None)]))
                .collect(),
        );
        let domain = self
            .domain
            .map(|(cond, _)| (&plan.slots.0[..self.width], cond));
        spans.rule_out(&plan.rule.clauses[depth + 1..], &plan.rule.target, domain)
    }

    /// Works out the target for the values in the slots, and hands it over if it is legal.
    #[inline(always)]
    fn single(&mut self, plan: &Plan<N>) -> Flow {
        let Scratch { slots, heaps, .. } = &mut *self.scratch;
        if heaps.len() != plan.coordinates.len() {
            heaps.resize(plan.coordinates.len(), N::default());
        }
        let mut legal = true;
        for (coordinate, term) in heaps.iter_mut().zip(&plan.coordinates) {
            *coordinate = term.value(slots)?;
            legal &= coordinate.sign().is_ge();
        }
        for (low, high) in &plan.runs {
            let mut heap = low.value(slots)?;
            let high = high.value(slots)?;
            legal &= heap > high || heap.sign().is_ge();
            while legal && heap <= high {
                if heaps.len() >= MAX_RUN {
                    return Err(Halt::Beyond);
                }
                heaps.push(heap.clone());
                heap = heap.offset(1)?;
            }
            // The sink looks at each of these heaps too.
            self.pace
                .tick(4 * heaps.len() as u64 * N::COST)
                .map_err(|_| Halt::Stopped)?;
        }
        let copies = plan
            .copies
            .as_ref()
            .map_or(Ok(1.into()), |copies| copies.value(slots))?;
        if !legal || copies.sign().is_lt() {
            return Ok(());
        }
        if let Some((_, test)) = self.domain {
            for state in heaps.chunks(self.width) {
                if !test.holds(state)? {
                    return Ok(());
                }
            }
        }
        self.found += 1;
        self.sink
            .one(if copies.sign().is_eq() { &[] } else { heaps }, &copies)
    }

    /// Hands over the options of the innermost loop as progressions, for each of its ranges.
    #[inline(never)]
    fn sweep(&mut self, plan: &Plan<N>, sweep: &Sweep<N>) -> Flow {
        for (low, high) in &sweep.ranges {
            let Scratch {
                slots,
                heaps,
                step,
                holes,
                ..
            } = &mut *self.scratch;
            let start = low.value(slots)?;
            let mut offsets = Offsets::up_to(match high {
                Some(high) => Some(high.value(slots)?.minus(&start)?),
                None => None,
            });
            slots[sweep.slot] = start;
            holes.clear();
            if !offsets.narrow(&sweep.guards, slots, sweep.slot, holes)? {
                continue;
            }
            heaps.clear();
            step.clear();
            for (term, slope) in plan.coordinates.iter().zip(&sweep.slopes) {
                let value = term.value(slots)?;
                let slope = slope.value(slots)?;
                offsets.keep_not_negative(&value, &slope)?;
                heaps.push(value);
                step.push(slope);
            }
            if offsets.narrow(&sweep.domain, slots, sweep.slot, holes)? {
                self.hand_over_progressions(offsets)?;
            }
        }
        Ok(())
    }

    /// Hands over the sweep's options at these offsets: one progression for each stretch between its holes.
    #[inline(always)]
    fn hand_over_progressions(&mut self, offsets: Offsets<N>) -> Flow {
        let Scratch {
            heaps, step, holes, ..
        } = &mut *self.scratch;
        let end = offsets.last.ok_or(Halt::Unbounded)?.offset(1)?;
        if holes.is_empty() && offsets.first.sign().is_eq() {
            self.found += 1;
            return self.sink.many(heaps, step, &end);
        }
        holes.sort_unstable();
        let mut offset_of_heaps = N::default();
        let mut next = offsets.first;
        for (from, to) in holes.iter().chain([&(end.clone(), end.clone())]) {
            let stop = from.min(&end);
            if next < *stop {
                let steps = next.minus(&offset_of_heaps)?;
                for (coordinate, step) in heaps.iter_mut().zip(&*step) {
                    *coordinate = coordinate.plus(&step.times(&steps)?)?;
                }
                offset_of_heaps = next.clone();
                self.found += 1;
                self.sink.many(heaps, step, &stop.minus(&next)?)?;
            }
            next = next.max(to.min(&end).offset(1)?);
        }
        Ok(())
    }
}

/// Lists the places at which a column of conditions holds, and returns their number. The loop has no branch to mispredict.
#[inline(always)]
fn places_of_true(column: &[i32], places: &mut [usize; BATCH]) -> usize {
    let mut found = 0;
    for (place, &truth) in column.iter().enumerate() {
        places[found % BATCH] = place;
        found += usize::from(truth != 0);
    }
    found
}

/// The steps from the start of a sweep's range that are still possible.
struct Offsets<N> {
    first: N,
    last: Option<N>,
}

impl<N: Number> Offsets<N> {
    /// From 0 to `last`, or without end.
    #[inline(always)]
    fn up_to(last: Option<N>) -> Offsets<N> {
        Offsets {
            first: N::default(),
            last,
        }
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.last.as_ref().is_some_and(|last| self.first > *last)
    }

    /// Keeps the offsets at which `value + slope * offset` is not negative.
    #[inline(always)]
    fn keep_not_negative(&mut self, value: &N, slope: &N) -> Flow {
        let last = match (slope.sign(), value.sign().is_lt()) {
            (Greater | Equal, false) => return Ok(()),
            (Greater, true) => {
                let first = value.apply(Op::Div, slope)?.negated()?;
                self.first = self.first.clone().max(first);
                return Ok(());
            }
            (Equal, true) => N::from(-1),
            (Less, _) => value.apply(Op::Div, &slope.negated()?)?,
        };
        self.last = Some(match self.last.take() {
            Some(before) => before.min(last),
            None => last,
        });
        Ok(())
    }

    /// Applies the guards, which move the ends or add holes. Returns whether any offset is left. A guard is evaluated only
    /// while there is.
    #[inline(always)]
    fn narrow(
        &mut self,
        guards: &[Guard<N>],
        slots: &[N],
        slot: usize,
        holes: &mut Vec<(N, N)>,
    ) -> Flow<bool> {
        for guard in guards {
            if self.is_empty() {
                return Ok(false);
            }
            match guard {
                Guard::Once(test) => {
                    if !test.holds(slots)? {
                        return Ok(false);
                    }
                }
                Guard::NotNegative(term, slope) => {
                    self.keep_not_negative(&term.value(slots)?, &slope.value(slots)?)?
                }
                Guard::NotZero(term, slope) => {
                    if !exclude_zero(term.value(slots)?, slope.value(slots)?, holes)? {
                        return Ok(false);
                    }
                }
                Guard::Outside(low, high) => {
                    let from = low.value(slots)?.minus(&slots[slot])?;
                    let to = high.value(slots)?.minus(&slots[slot])?;
                    if from <= to {
                        holes.push((from, to));
                    }
                }
            }
        }
        Ok(!self.is_empty())
    }
}

/// Adds a hole at the offset where `value + slope * offset` is zero, if there is one. `false` if it is zero everywhere.
#[inline(always)]
fn exclude_zero<N: Number>(value: N, slope: N, holes: &mut Vec<(N, N)>) -> Flow<bool> {
    // The offset is `distance / speed`, with a divisor that is not negative.
    let (distance, speed) = if slope.sign().is_lt() {
        (value, slope.negated()?)
    } else {
        (value.negated()?, slope)
    };
    if speed.sign().is_eq() {
        return Ok(distance.sign().is_ne());
    }
    if distance.apply(Op::Mod, &speed)?.sign().is_eq() {
        let offset = distance.apply(Op::Div, &speed)?;
        holes.push((offset.clone(), offset));
    }
    Ok(true)
}
