//! Generates the legal moves of a heap from compiled rules.

use super::cases;
use super::columns::BATCH;
use super::oriented::orientations;
use super::plan::{Guard, LoopColumns, Plan, Step, Sweep};
use crate::compile::{Slots, Test};
use crate::cutoff::Spans;
use crate::heaps::HeapGame;
use crate::number::{Flow, Halt, Number, to_ints};
use crate::sets::{Members, divisors};
use crate::span::Span;
use lastmove_base::error::Error;
use lastmove_base::pace::Pace;
use lastmove_check::{Cond, Fault, HeapRules, Int, Op, Side, int, position_text};

/// The most heaps that a run in the target of a move may hold.
const MAX_RUN: usize = 1 << 22;
/// After this many members of a range, the rest are done in columns.
const SINGLY: u64 = 16;
/// After this many members, an endless set must be shown to have a cut-off.
const PATIENCE: u64 = 48;

/// Receives options. An option is the coordinates of its heaps, one heap after the other.
pub trait Sink<N: Number> {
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
        places.iter().try_for_each(|&place| {
            heaps
                .iter_mut()
                .zip(columns)
                .for_each(|(own, column)| *own = i64::from(column[place]).into());
            self.one(&heaps, &one)
        })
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
    let mut heaps: smallvec::SmallVec<[N; 4]> = first.iter().cloned().collect();
    for index in 0..count.to_i64().unwrap_or(i64::MAX) {
        pace.tick(8 * N::COST).map_err(|_| Halt::Stopped)?;
        for (coordinate, step) in heaps.iter_mut().zip(step).filter(|_| index > 0) {
            *coordinate = coordinate.plus(step)?;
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

pub struct Moves<N> {
    plans: Vec<Plan<N>>,
    domain: Option<(Cond, Test<N>)>,
    width: usize,
    scratch: Scratch<N>,
    /// The rule that was being applied last.
    rule: usize,
}

#[derive(Default)]
struct Scratch<N> {
    slots: Vec<N>,
    heaps: Vec<N>,
    step: Vec<N>,
    holes: Vec<(N, N)>,
    primes: Vec<u32>,
}

impl<N: Number> Moves<N> {
    pub fn new(game: &HeapGame) -> Moves<N> {
        Moves::of(&game.normal)
    }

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
        let names = Slots(
            normal
                .coordinates
                .iter()
                .map(|coordinate| coordinate.name.clone())
                .collect(),
        );
        let slots = vec![
            N::default();
            plans
                .iter()
                .map(|plan| plan.slots.0.len())
                .max()
                .unwrap_or(width)
        ];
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

    /// Returns whether there was a move. The same option may come more than once.
    pub fn generate(
        &mut self,
        state: &[N],
        side: Side,
        pace: &Pace,
        sink: &mut dyn Sink<N>,
    ) -> Flow<bool> {
        self.generate_inlined(state, side, pace, sink)
    }

    /// The same, with the walk compiled again for this sink. That is 40 kB of code, so it is only for a table's inner loop.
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
            ..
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
            walk.from(plan, 0).inspect_err(|_| *rule = plan.index)?;
        }
        Ok(walk.found > 0)
    }

    /// The error for a halt that ended the moves of `state`.
    pub fn explain(&self, halt: Halt, game: &HeapGame, state: &[N], pace: &Pace) -> Error {
        let state: Vec<Int> = to_ints(state);
        let place = format!(
            "at position {}, the rule `{}`",
            crate::words::brief(&position_text(&state)),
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
    #[inline(always)]
    fn from(&mut self, plan: &Plan<N>, mut depth: usize) -> Flow {
        while let Some(step) = plan.steps.get(depth) {
            match step {
                Step::If(test) if test.holds(&self.scratch.slots)? => depth += 1,
                Step::If(_) => return Ok(()),
                Step::For { .. } => return self.repeat(plan, depth),
            }
        }
        match &plan.sweep {
            Some(sweep) => self.sweep(plan, sweep),
            None => self.single(plan),
        }
    }

    #[inline(never)]
    fn repeat(&mut self, plan: &Plan<N>, depth: usize) -> Flow {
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
                .tick(4 * set.len() as u64 * N::COST)
                .map_err(|_| Halt::Stopped)?;
        }
        for source in set {
            let mut members = source.members(&self.scratch.slots)?;
            if let Some(whole) = dividing.as_ref().filter(|_| members.is_long())
                && let Some(whole) = whole
                    .value(&self.scratch.slots)
                    .ok()
                    .filter(|whole| whole.sign().is_gt())
            {
                let mut candidates = Vec::new();
                for divisor in divisors(&whole)? {
                    candidates.extend(
                        source
                            .contains(&divisor, &self.scratch.slots)?
                            .then_some(divisor),
                    );
                }
                members = Members::Listed(candidates.into_iter());
            }
            // A cut-off is looked for after a member that gave no move, and less often each time none is found.
            let (mut count, mut next_look) = (0u64, 1);
            while let Some(member) = members.next(&mut self.scratch.primes)? {
                self.scratch.slots[*slot] = member;
                let before = self.found;
                let result = self.from(plan, depth + 1);
                count += 1;
                if let Err(halt) = result {
                    let oversized = matches!(halt, Halt::Overflow | Halt::Fault(Fault::TooLarge));
                    if oversized && self.exhausted(plan, depth, self.scratch.slots[*slot].to_int())
                    {
                        break;
                    }
                    return result;
                }
                if count >= next_look && self.found == before {
                    next_look = if members.is_endless() {
                        2 * count
                    } else {
                        64 + 8 * count
                    };
                    if members.is_long()
                        && self.exhausted(plan, depth, self.scratch.slots[*slot].to_int() + 1)
                    {
                        break;
                    }
                }
                if count == SINGLY
                    && let Some(columns) = plan
                        .columns
                        .as_ref()
                        .filter(|columns| columns.depth == depth)
                    && let Members::Range { next, last } = &mut members
                    && self.in_columns(plan, columns, *slot, next, last.as_ref())?
                {
                    break;
                }
                if count % 16 == 0 {
                    self.pace.tick(64 * N::COST).map_err(|_| Halt::Stopped)?;
                    if count == PATIENCE
                        && members.is_endless()
                        && !self.has_cutoff(plan, depth, *slot)
                    {
                        return Err(Halt::Unbounded);
                    }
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
        own: &LoopColumns<N>,
        slot: usize,
        next: &mut N,
        last: Option<&N>,
    ) -> Flow<bool> {
        self.scratch.slots[slot] = next.clone();
        let (slots, mut columns) = (&self.scratch.slots, own.columns.borrow_mut());
        let mut open = Offsets {
            first: N::default(),
            last: last.and_then(|last| last.minus(next).ok()),
        };
        for (at, slope) in &own.slopes {
            // A fault is found again member by member, if it is not guarded.
            let (Ok(value), Ok(slope)) = (plan.coordinates[*at].value(slots), slope.value(slots))
            else {
                return Ok(false);
            };
            open.keep_not_negative(&value, &slope)?;
        }
        let small = slots
            .iter()
            .map(N::to_i64)
            .collect::<Option<smallvec::SmallVec<[i64; 8]>>>();
        let (Some(mut small), Some(last)) = (small, open.last.and_then(|last| last.to_i64()))
        else {
            return Ok(false);
        };
        let (mut left, mut size, mut allowed) =
            (last.saturating_add(1), 2 * SINGLY as usize, [0; BATCH]);
        while left > 0 {
            let count = left.min(size as i64) as usize;
            if columns.evaluate(&small, count, self.pace.backend).is_none() {
                return Ok(false);
            }
            self.pace
                .tick((count * (1 + columns.size() / 8)) as u64)
                .map_err(|_| Halt::Stopped)?;
            let mut found = 0;
            for (member, &truth) in columns.column(own.allowed).iter().enumerate() {
                (allowed[found % BATCH], found) = (member, found + usize::from(truth != 0));
            }
            let targets: smallvec::SmallVec<[&[i32]; 4]> = own
                .coordinates
                .iter()
                .map(|&node| columns.column(node))
                .collect();
            self.found += found as u64;
            self.sink.picked(&targets, &allowed[..found])?;
            (left, small[slot], size) = (
                left - count as i64,
                small[slot] + count as i64,
                (2 * size).min(BATCH),
            );
            *next = small[slot].into();
            if found == 0 && left > BATCH as i64 && self.exhausted(plan, own.depth, next.to_int()) {
                break;
            }
        }
        Ok(true)
    }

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
        let mut spans = Spans(
            plan.slots
                .0
                .iter()
                .map(String::as_str)
                .zip(known.chain([Span::between(least, None)]))
                .collect(),
        );
        let domain = self
            .domain
            .map(|(cond, _)| (&plan.slots.0[..self.width], cond));
        spans.rule_out(&plan.rule.clauses[depth + 1..], &plan.rule.target, domain)
    }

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
            let (mut heap, high) = (low.value(slots)?, high.value(slots)?);
            legal &= heap > high || heap.sign().is_ge();
            while legal && heap <= high {
                (heaps.len() < MAX_RUN).then_some(()).ok_or(Halt::Beyond)?;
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
            let last = high
                .as_ref()
                .map(|high| high.value(slots)?.minus(&start))
                .transpose()?;
            slots[sweep.slot] = start;
            holes.clear();
            let mut open = Offsets {
                first: N::default(),
                last,
            };
            if !open.narrow(&sweep.guards, slots, sweep.slot, holes)? {
                continue;
            }
            heaps.clear();
            step.clear();
            for (term, slope) in plan.coordinates.iter().zip(&sweep.slopes) {
                let (value, slope) = (term.value(slots)?, slope.value(slots)?);
                open.keep_not_negative(&value, &slope)?;
                heaps.push(value);
                step.push(slope);
            }
            if !open.narrow(&sweep.domain, slots, sweep.slot, holes)? {
                continue;
            }
            let end = open.last.ok_or(Halt::Unbounded)?.offset(1)?;
            if holes.is_empty() && open.first.sign().is_eq() {
                self.found += 1;
                self.sink.many(heaps, step, &end)?;
                continue;
            }
            holes.sort_unstable();
            let (mut at, mut next) = (N::default(), open.first);
            for (from, to) in holes.iter().chain([&(end.clone(), end.clone())]) {
                let stop = from.min(&end);
                if next < *stop {
                    let by = next.minus(&at)?;
                    for (coordinate, step) in heaps.iter_mut().zip(&*step) {
                        *coordinate = coordinate.plus(&step.times(&by)?)?;
                    }
                    at = next.clone();
                    self.found += 1;
                    self.sink.many(heaps, step, &stop.minus(&next)?)?;
                }
                next = next.max(to.min(&end).offset(1)?);
            }
        }
        Ok(())
    }
}

/// The steps from the start of a sweep's range that are still possible.
struct Offsets<N> {
    first: N,
    last: Option<N>,
}

impl<N: Number> Offsets<N> {
    #[inline(always)]
    fn any(&self) -> bool {
        self.last.as_ref().is_none_or(|last| self.first <= *last)
    }

    #[inline(always)]
    fn keep_not_negative(&mut self, value: &N, slope: &N) -> Flow {
        if slope.sign().is_gt() {
            if value.sign().is_lt() {
                self.first = self
                    .first
                    .clone()
                    .max(N::default().minus(&value.apply(Op::Div, slope)?)?);
            }
        } else if slope.sign().is_lt() || value.sign().is_lt() {
            let last = if slope.sign().is_eq() {
                N::from(-1)
            } else {
                value.apply(Op::Div, &N::default().minus(slope)?)?
            };
            self.last = Some(
                self.last
                    .take()
                    .map_or(last.clone(), |before| before.min(last)),
            );
        }
        Ok(())
    }

    /// Returns whether any step is left. A guard is evaluated only while there is.
    #[inline(always)]
    fn narrow(
        &mut self,
        guards: &[Guard<N>],
        slots: &[N],
        slot: usize,
        holes: &mut Vec<(N, N)>,
    ) -> Flow<bool> {
        for guard in guards {
            match guard {
                _ if !self.any() => break,
                Guard::Once(test) if !test.holds(slots)? => return Ok(false),
                Guard::Once(_) => {}
                Guard::NotNegative(term, slope) => {
                    self.keep_not_negative(&term.value(slots)?, &slope.value(slots)?)?
                }
                Guard::NotZero(term, slope) => {
                    let (value, slope) = (term.value(slots)?, slope.value(slots)?);
                    let (value, slope) = if slope.sign().is_lt() {
                        (value, N::default().minus(&slope)?)
                    } else {
                        (N::default().minus(&value)?, slope)
                    };
                    if slope.sign().is_eq() && value.sign().is_eq() {
                        return Ok(false);
                    } else if slope.sign().is_gt() && value.apply(Op::Mod, &slope)?.sign().is_eq() {
                        holes.push(value.apply(Op::Div, &slope).map(|at| (at.clone(), at))?);
                    }
                }
                Guard::Outside(low, high) => {
                    let (from, to) = (
                        low.value(slots)?.minus(&slots[slot])?,
                        high.value(slots)?.minus(&slots[slot])?,
                    );
                    holes.extend((from <= to).then_some((from, to)));
                }
            }
        }
        Ok(self.any())
    }
}
