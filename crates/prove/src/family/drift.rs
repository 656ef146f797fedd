//! Finds the stages for the theorem on [drifting stripes](lastmove_check::theorems::drift).
//!
//! It runs the queue for all k of a class at once, on a window whose stripes all have one *width*. Each step reads up to the end
//! of the first stripe. When a window comes again with other counts, the steps in between are tried as a round, which is repeated
//! until a stripe is used up. When one comes again with the same counts, the table repeats.

use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::stripes::{self, Count, Stripe, Striped};
use lastmove_check::theorems::drift::{Drift, NO_HEAP, Queue, Stage, Step};
use num_integer::{Integer, gcd};
use rustc_hash::FxHashMap;

/// The widest stripe, and the largest step of a class.
const MAX_WIDTH: usize = 600;
const MAX_CLASS_STEP: usize = 3000;
/// The most classes into which one is split, the most steps in each, and the most stripes in a window.
const MAX_CLASSES: usize = 64;
const MAX_STEPS: usize = 1000;
const MAX_STRIPES: usize = 16;
/// Plain text with this many letters beyond four widths is looked at for a period of its own.
const LONG_TEXT: usize = 200;
/// So many of the latest windows with the same texts are tried as the start of a round.
const EARLIER_TRIED: usize = 4;
/// Each k below the first of its class needs a table of its own, so that must not be large.
const MAX_FIRST_K: i64 = 2000;
/// The game without k must show its period in so many heaps.
const HEAPS_WITHOUT_K: usize = 8 * MAX_WIDTH;

/// The parameters k + `step`·t, and the width of their stripes, which divides the step.
#[derive(Clone, Copy)]
struct Class {
    k: usize,
    step: usize,
    width: usize,
}

/// Why a class has no stages as it stands.
enum Obstacle {
    /// The stripes must be so many times as wide.
    Narrow(usize),
    /// When a stripe is used up depends on t modulo this.
    Remainder(usize),
    Lost,
}

type Found<T> = std::result::Result<T, Obstacle>;

/// The least period of the middle third of a text, if that holds three of them.
fn middle_period(text: &str) -> Option<usize> {
    let middle = &text.as_bytes()[text.len() / 3..2 * text.len() / 3];
    (1..middle.len() / 3).find(|&period| middle[period..] == middle[..middle.len() - period])
}

/// The period of the game without its large amount, which is the width of the first stripe.
pub fn first_width(queue: &Queue) -> Option<usize> {
    let mut recent = NO_HEAP.repeat(queue.reach).into_bytes();
    let table = queue.write(&mut recent, &NO_HEAP.repeat(HEAPS_WITHOUT_K));
    middle_period(&table)
}

/// Classes that hold each large k with the same remainder modulo `width` as this one. There are none if the search is lost, or
/// if each stage has a fixed number of rounds, which pumping says more simply.
pub fn classes(queue: &Queue, k: usize, width: usize, pace: &Pace) -> Result<Vec<Drift>> {
    let mut open = vec![Class {
        k,
        step: width,
        width,
    }];
    let mut drifts = Vec::new();
    while let Some(mut class) = open.pop() {
        let mut run = Run::new(queue, class);
        let found = run.stages();
        pace.tick(run.letters as u64 * 64)?;
        let parts = match found {
            Ok(drift) => {
                drifts.push(drift);
                continue;
            }
            Err(Obstacle::Narrow(factor)) => {
                class.width *= factor;
                class.width / gcd(class.width, class.step)
            }
            Err(Obstacle::Remainder(modulus)) => modulus,
            Err(Obstacle::Lost) => return Ok(Vec::new()),
        };
        let step = class.step * parts;
        if class.width > MAX_WIDTH
            || step > MAX_CLASS_STEP
            || drifts.len() + open.len() + parts > MAX_CLASSES
        {
            return Ok(Vec::new());
        }
        open.extend((0..parts).rev().map(|part| Class {
            k: class.k + part * class.step,
            step,
            ..class
        }));
    }
    let is_quadratic = |drift: &Drift| drift.stages.iter().any(|stage| stage.rounds.per_t > 0);
    if !drifts.iter().any(is_quadratic) {
        drifts.clear();
    }
    Ok(drifts)
}

fn word_of(window: &Striped) -> Vec<Stripe> {
    let mut word = vec![Stripe::once(&window.head)];
    for (stripe, after) in &window.stripes {
        word.extend([stripe.clone(), Stripe::once(after)]);
    }
    word
}

/// The word with its neighbouring stripes of constant counts as one plain text, and with none that is empty.
fn written_out(word: &[Stripe]) -> Vec<Stripe> {
    let mut joined: Vec<Stripe> = Vec::new();
    for Stripe(text, count) in word {
        if !count.is_constant() || count.constant < 0 {
            joined.push(Stripe(text.clone(), *count));
            continue;
        }
        let text = text.repeat(count.constant as usize);
        match joined.last_mut() {
            Some(Stripe(plain, Count::ONE)) => plain.push_str(&text),
            _ if text.is_empty() => {}
            _ => joined.push(Stripe::once(text)),
        }
    }
    joined
}

fn has_same_texts(a: &Striped, b: &Striped) -> bool {
    let is_same = |((a, after_a), (b, after_b)): (&(Stripe, String), &(Stripe, String))| {
        a.0 == b.0 && after_a == after_b
    };
    a.head == b.head
        && a.stripes.len() == b.stripes.len()
        && a.stripes.iter().zip(&b.stripes).all(is_same)
}

fn counts_of(steps: &[Step]) -> impl Iterator<Item = Count> {
    steps
        .iter()
        .flat_map(Step::window)
        .map(|Stripe(_, count)| count)
}

/// The queue of one class, as far as it has been run.
struct Run<'a> {
    queue: &'a Queue<'a>,
    class: Class,
    stages: Vec<Stage>,
    /// How many letters the windows have had, as a measure of the work.
    letters: usize,
}

impl<'a> Run<'a> {
    fn new(queue: &'a Queue<'a>, class: Class) -> Run<'a> {
        Run {
            queue,
            class,
            stages: Vec::new(),
            letters: 0,
        }
    }

    /// The word in its form, where also two copies of a text within plain text count as a stripe. So a new one is seen to grow.
    fn window(&self, word: &[Stripe]) -> Striped {
        let width = self.class.width;
        let mut plain = Striped::default();
        for Stripe(text, count) in written_out(word) {
            if count == Count::ONE {
                plain.tail().push_str(&text);
            } else {
                plain.push(&text, count);
            }
        }
        let mut window = Striped::default();
        for Stripe(text, count) in word_of(&plain.gathered()) {
            if count != Count::ONE {
                window.push(&text, count);
                continue;
            }
            let mut rest = &text[..];
            while let Some(start) = (0..(rest.len() + 1).saturating_sub(2 * width))
                .find(|&start| rest[start + width..].starts_with(&rest[start..start + width]))
            {
                let block = &rest[start..start + width];
                let after = rest[start..].trim_start_matches(block);
                window.tail().push_str(&rest[..start]);
                window.push(
                    block,
                    Count::of(((rest.len() - start - after.len()) / width) as i64),
                );
                rest = after;
            }
            window.tail().push_str(rest);
        }
        window.gathered()
    }

    /// The step that reads as far as the first stripe goes, and the window that it leaves.
    fn step(&mut self, window: &Striped) -> Found<(Step, Striped)> {
        let mut window = window.clone();
        let (Stripe(block, count), tail) = window.stripes.last_mut().ok_or(Obstacle::Lost)?;
        while tail.len() < self.queue.reach {
            tail.insert_str(0, block);
            *count = count.plus(-1, Count::ONE);
        }
        let mut recent = tail.as_bytes()[tail.len() - self.queue.reach..].to_vec();
        let last_letters = recent.clone();

        // Copies of the stripe are read one by one, until all the others are read alike.
        let (Stripe(block, mut count), after) = window.stripes[0].clone();
        let mut head = window.head.clone();
        self.queue.write(&mut recent, &head);
        let mut earlier = Vec::new();
        while count != Count::of(0) {
            earlier.push(recent.clone());
            self.queue.write(&mut recent, &block);
            match earlier.iter().rev().position(|letters| *letters == recent) {
                Some(0) => break,
                Some(back) if !count.is_constant() => return Err(Obstacle::Narrow(back + 1)),
                _ if earlier.len() > MAX_WIDTH => return Err(Obstacle::Lost),
                _ => head.push_str(&block),
            }
            count = count.plus(-1, Count::ONE);
        }
        let goes_on = after
            .bytes()
            .zip(block.bytes().cycle())
            .take_while(|(a, b)| a == b)
            .count();
        let kept = if window.stripes.len() == 1 {
            self.queue.reach
        } else {
            0
        };
        let (end, after) = after.split_at(goes_on.min(after.len() - kept));

        let read = vec![Stripe::once(head), Stripe(block, count), Stripe::once(end)];
        let rest = [&[Stripe::once(after)], &word_of(&window)[3..]].concat();
        let mut recent = last_letters;
        let mut left = rest.clone();
        for Stripe(text, count) in written_out(&read) {
            left.push(Stripe(self.queue.write(&mut recent, &text), count));
        }
        self.letters += left.iter().map(|Stripe(text, _)| text.len()).sum::<usize>();
        Ok((
            Step {
                read: written_out(&read),
                rest: written_out(&rest),
            },
            self.window(&left),
        ))
    }

    /// Fails if the window is growing out of hand, or shows that the stripes must be wider.
    fn require_tame(&self, window: &Striped) -> Found<()> {
        let width = self.class.width;
        let long = 4 * width + LONG_TEXT;
        for Stripe(text, _) in word_of(window) {
            match middle_period(&text).filter(|_| text.len() > long) {
                Some(period) if !width.is_multiple_of(period) => {
                    return Err(Obstacle::Narrow(period / gcd(period, width)));
                }
                _ if text.len() > 4 * long => return Err(Obstacle::Lost),
                _ => {}
            }
        }
        if window.stripes.len() > MAX_STRIPES || self.stages.len() > MAX_STEPS {
            return Err(Obstacle::Lost);
        }
        Ok(())
    }

    /// The stage whose rounds change the counts as the last so many steps did, from `before` to `now`, and the window that it leaves.
    fn repeated(
        &mut self,
        before: &Striped,
        now: &Striped,
        steps: usize,
    ) -> Found<Option<(Stage, Striped)>> {
        let mut first = now.clone();
        for ((Stripe(_, count), _), (Stripe(_, earlier), _)) in
            first.stripes.iter_mut().zip(&before.stripes)
        {
            if count.per_t != earlier.per_t {
                return Ok(None);
            }
            count.per_j = count.constant - earlier.constant;
        }
        let mut round = Vec::new();
        let mut window = first.clone();
        for _ in 0..steps {
            let (step, next) = self.step(&window)?;
            round.push(step);
            window = next;
        }
        let round_at = |j: Count| self.window(&stripes::with_j(&word_of(&first), j));
        let growth: i64 = round
            .iter()
            .map(|step| stripes::length(&step.read).per_j)
            .sum();
        let is_short = counts_of(&round).any(|count| count.per_t == 0 && count.constant < 0);
        if growth != 0 || is_short || window != round_at(Count::J.plus(1, Count::ONE)) {
            return Ok(None);
        }
        // For large t, this stripe is used up first.
        let sooner = |a: &Count, b: &Count| {
            (a.per_t * -b.per_j, a.constant * -b.per_j)
                .cmp(&(b.per_t * -a.per_j, b.constant * -a.per_j))
        };
        let shrinking = counts_of(&round)
            .filter(|count| count.per_j < 0)
            .min_by(sooner);
        let Some(Count {
            constant,
            per_t: per_t @ 1..,
            per_j,
        }) = shrinking
        else {
            return Ok(None);
        };
        if per_t % per_j != 0 {
            return Err(Obstacle::Remainder((-per_j / gcd(per_t, per_j)) as usize));
        }
        let rounds = Count {
            constant: Integer::div_floor(&constant, &-per_j) + 1,
            per_t: per_t / -per_j,
            per_j: 0,
        };
        Ok(Some((
            Stage {
                rounds,
                steps: round,
            },
            round_at(rounds),
        )))
    }

    /// Runs the queue from heap 0 until a window comes again.
    fn stages(&mut self) -> Found<Drift> {
        let Class { k, step, width } = self.class;
        let length = usize::try_from(k as i64 + self.queue.excess).map_err(|_| Obstacle::Lost)?;
        let per_t = (step / width) as i64;
        let blank = Stripe(
            NO_HEAP.repeat(width),
            Count {
                constant: 0,
                per_t,
                per_j: 0,
            },
        );
        let mut window = self.window(&[Stripe::once(NO_HEAP.repeat(length)), blank]);
        let mut seen = FxHashMap::default();
        // The windows since the last stage of several rounds.
        let mut recent: Vec<Striped> = Vec::new();
        'stages: loop {
            if let Some(again) = seen.insert(window.clone(), self.stages.len()) {
                return self.drift(again).ok_or(Obstacle::Lost);
            }
            self.require_tame(&window)?;
            let alike = (1..)
                .zip(recent.iter().rev())
                .filter(|(_, before)| has_same_texts(before, &window));
            for (steps, before) in Vec::from_iter(alike.take(EARLIER_TRIED)) {
                if let Some((stage, left)) = self.repeated(before, &window, steps)? {
                    self.stages.push(stage);
                    window = left;
                    recent.clear();
                    continue 'stages;
                }
            }
            let (step, left) = self.step(&window)?;
            self.stages.push(Stage {
                rounds: Count::ONE,
                steps: vec![step],
            });
            recent.push(std::mem::replace(&mut window, left));
        }
    }

    /// The stages, for a class that starts at the least t for which no count is negative.
    fn drift(&self, again: usize) -> Option<Drift> {
        let mut naturals = Vec::new();
        for Stage { rounds, steps } in &self.stages {
            let last_round = rounds.plus(-1, Count::ONE);
            naturals.push(last_round);
            naturals.extend(
                counts_of(steps)
                    .flat_map(|count| [count.with_j(Count::of(0)), count.with_j(last_round)]),
            );
        }
        let mut least_t = i64::MIN;
        for Count {
            constant, per_t, ..
        } in naturals
        {
            match per_t {
                1.. => least_t = least_t.max(-Integer::div_floor(&constant, &per_t)),
                0 if constant >= 0 => {}
                _ => return None,
            }
        }
        let mut stages = self.stages.clone();
        let rebase = |count: &mut Count| count.constant += count.per_t * least_t;
        for stage in &mut stages {
            rebase(&mut stage.rounds);
            for Step { read, rest } in &mut stage.steps {
                read.iter_mut()
                    .chain(rest)
                    .for_each(|Stripe(_, count)| rebase(count));
            }
        }
        let k = self.class.k as i64 + least_t * self.class.step as i64;
        let k = u16::try_from(k).ok().filter(|_| k <= MAX_FIRST_K)?;
        Some(Drift {
            k,
            step: self.class.step as u16,
            stages,
            again,
        })
    }
}
