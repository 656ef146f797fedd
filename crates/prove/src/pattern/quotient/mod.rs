//! Finds the misère quotient of the heaps up to some size, heap by heap, and watches for a period.
//!
//! A new heap gets an element that passes the checker's tests, if there is one, and stands for a sum of smaller *generators*
//! with that value. Otherwise it becomes a generator itself. The game of the generators is then solved exactly, and the
//! different sets {G : G + H is lost} are the new elements.

mod diagram;
pub mod presentation;

use diagram::{Bag, Diagrams, Found, Level, overgrown};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::game::options::options;
use lastmove_check::monoid::{Element, Elements, Monoid};
use lastmove_check::theorems::quotient::{Repertoire, Stuck};
use lastmove_check::{Limits, Meter, QuotientProof, Rejection};
use lastmove_kernels::{Values, period};
use lastmove_rules::heaps::HeapGame;
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MAX_ORDER: usize = 1 << 13;
const MAX_GENERATORS: usize = 200;
const MAX_COPIES: usize = 1 << 10;
/// A heap that fails gets another sum so many times, and then becomes a generator.
const TRIES: u8 = 2;

#[derive(Clone, Default)]
struct Standin {
    /// The generators that it stands for.
    bag: Bag,
    is_generator: bool,
    has_move: bool,
}

/// A monoid, and what the checker's tests have seen of it.
struct Trial {
    proof: QuotientProof,
    monoid: Monoid,
    /// For each element, generators whose sum has it. Those of smaller generators come first.
    spellings: Vec<Bag>,
    stuck: Stuck,
    splits: Vec<Elements>,
}

pub struct QuotientSearch<'g> {
    game: &'g HeapGame,
    repertoire: Repertoire<'g>,
    diagrams: Diagrams,
    roles: Vec<Standin>,
    trial: Trial,
    /// The quotient of the heaps so far, while the trial is being mended for one more.
    earlier: Option<QuotientProof>,
}

fn level(heap: usize) -> Level {
    heap as Level + 1
}

fn metered<T>(pace: &Pace, work: impl FnOnce(&Meter) -> Found<T>) -> Result<T> {
    pace.checking(false, |limits| {
        work(&Meter::new(Limits {
            steps: u64::MAX,
            ..limits
        }))
    })
    .map_err(|rejection| match rejection {
        Rejection::Unproved(why) => Error::undecided(why),
        _ => pace
            .check()
            .and_then(|()| pace.fit(u128::from(pace.memory()) + 1))
            .expect_err("only a limit is left"),
    })
}

impl Trial {
    fn new(proof: QuotientProof, spellings: Vec<Bag>, meter: &Meter) -> Found<Trial> {
        let monoid = Monoid::new(&proof.maps, &proof.losing, meter)?;
        Ok(Trial {
            stuck: Stuck::new(monoid.order()),
            proof,
            monoid,
            spellings,
            splits: Vec::new(),
        })
    }

    /// Takes on a heap of this value if no sum is then called wrongly. Without `may_add`, only if it changes nothing.
    fn admits(
        &mut self,
        value: Element,
        wins: &Elements,
        may_add: bool,
        meter: &Meter,
    ) -> Found<bool> {
        if wins.meets(self.monoid.lost_with(value)) {
            return Ok(false);
        }
        meter.spend(self.monoid.order() as u64)?;
        let own = Stuck::contexts(&self.monoid, value, wins);
        if own.is_within(self.stuck.of(value)) {
            return Ok(true);
        } else if !may_add
            || own.has(0)
            || own
                .iter()
                .any(|beside| self.stuck.of(beside).has(value.into()))
        {
            return Ok(false);
        }
        let mut stuck = self.stuck.clone();
        Ok(stuck
            .admit(&self.monoid, value, &own, meter)?
            .then(|| self.stuck = stuck)
            .is_some())
    }
}

impl<'g> QuotientSearch<'g> {
    pub fn new(game: &'g HeapGame, pace: &Pace) -> Result<QuotientSearch<'g>> {
        metered(pace, |meter| {
            let proof = QuotientProof {
                losing: vec![false],
                maps: Vec::new(),
                values: Vec::new(),
                period: None,
            };
            let (repertoire, trial) = (
                Repertoire::of(&game.normal, meter)?,
                Trial::new(proof, vec![Bag::new()], meter)?,
            );
            Ok(QuotientSearch {
                game,
                repertoire,
                diagrams: Diagrams::new(),
                roles: Vec::new(),
                trial,
                earlier: None,
            })
        })
    }

    pub fn may_repeat(&self) -> bool {
        self.repertoire.most_taken().is_some()
    }

    /// What it has found. It lists no heap at first.
    pub fn found(&self) -> &QuotientProof {
        self.earlier.as_ref().unwrap_or(&self.trial.proof)
    }

    /// Goes on until it has covered this heap, or has a period.
    pub fn extend(&mut self, last: u64, pace: &Pace) -> Result<()> {
        metered(pace, |meter| {
            while self.found().period.is_none() && self.found().values.len() as u64 <= last {
                let heaps = self.found().values.len();
                self.add_heap(meter)?;
                meter.room(heaps as u64, 128)?;
                if heaps.is_multiple_of((heaps / 32 + 1).next_power_of_two()) {
                    self.look_for_period();
                    _ = pace.report(heaps as u64, None);
                }
            }
            Ok(())
        })
    }

    fn look_for_period(&mut self) {
        let proof = &mut self.trial.proof;
        let cycle = self
            .repertoire
            .most_taken()
            .and_then(|most| period::of_table(Values::U16(&proof.values), 2, most));
        if let Some(cycle) = cycle {
            proof
                .values
                .truncate((cycle.preperiod.max(1) + cycle.period) as usize);
            proof.period = Some(cycle.period as u32);
        }
    }

    fn add_heap(&mut self, meter: &Meter) -> Found<()> {
        if self.earlier.is_none() {
            let heap = self.trial.proof.values.len();
            self.roles.resize(heap + 1, Standin::default());
            if let Some(value) = self.interpolate(heap, meter)? {
                self.trial.proof.values.push(value);
                return Ok(());
            }
            (self.earlier, self.roles[heap].is_generator) = (Some(self.trial.proof.clone()), true);
        }
        // Heaps that stand for the wrong sums may be what makes the game too large.
        match self.mend(meter) {
            Err(Rejection::Unproved(_)) => {
                self.roles
                    .iter_mut()
                    .for_each(|role| role.is_generator = role.has_move);
                self.mend(meter)?
            }
            mended => mended?,
        }
        self.earlier = None;
        Ok(())
    }

    fn wins(&mut self, heap: usize, meter: &Meter) -> Found<Option<Elements>> {
        let Trial {
            proof,
            monoid,
            splits,
            ..
        } = &mut self.trial;
        self.repertoire
            .winning_contexts(heap, &proof.values, monoid, splits, meter)
    }

    /// An element for the heap that smaller generators spell.
    fn interpolate(&mut self, heap: usize, meter: &Meter) -> Found<Option<Element>> {
        let Some(wins) = self.wins(heap, meter)? else {
            return Ok(Some(0));
        };
        self.roles[heap].has_move = true;
        let spelt = self
            .trial
            .spellings
            .partition_point(|bag| bag.last().is_none_or(|&last| last < level(heap)));
        for (may_add, value) in [false, true]
            .into_iter()
            .flat_map(|may_add| (0..spelt).map(move |x| (may_add, x as Element)))
        {
            if self.trial.admits(value, &wins, may_add, meter)? {
                self.roles[heap].bag = self.trial.spellings[usize::from(value)].clone();
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    fn passes(&mut self, heap: usize, meter: &Meter) -> Found<bool> {
        let value = self.trial.proof.values[heap];
        self.wins(heap, meter)?.map_or(Ok(true), |wins| {
            self.trial.admits(value, &wins, true, meter)
        })
    }

    /// Solves the game of the generators again and again, until every other heap passes with the sum that it stands for.
    fn mend(&mut self, meter: &Meter) -> Found<()> {
        let mut tries = vec![0; self.roles.len()];
        loop {
            self.rebuild(meter)?;
            let (generators, others): (Vec<usize>, _) =
                (0..self.roles.len()).partition(|&heap| self.roles[heap].is_generator);
            for heap in generators {
                self.passes(heap, meter)?
                    .then_some(())
                    .ok_or_else(overgrown)?;
            }
            let mut is_whole = true;
            for heap in others {
                if self.passes(heap, meter)? {
                    continue;
                }
                (is_whole, tries[heap]) = (false, tries[heap] + 1);
                let Some(value) = (tries[heap] <= TRIES)
                    .then(|| self.interpolate(heap, meter))
                    .transpose()?
                    .flatten()
                else {
                    self.roles[heap].is_generator = true;
                    break;
                };
                self.trial.proof.values[heap] = value;
                self.trial.splits.truncate(heap + 1);
            }
            if is_whole {
                return Ok(());
            }
        }
    }

    /// The options of a generator, in generators.
    fn bags(&self, heap: usize, meter: &Meter) -> Found<Rc<[Bag]>> {
        let mut bags = Vec::new();
        for (heaps, copies) in options(&self.game.normal, heap, meter)? {
            let once: Bag = heaps
                .iter()
                .flat_map(|&part| self.roles[part].bag.iter().copied())
                .collect();
            let copies = usize::try_from(copies)
                .ok()
                .filter(|&copies| copies <= MAX_COPIES || once.is_empty());
            let mut bag = once.repeat(copies.ok_or_else(overgrown)?);
            bag.sort_unstable();
            bags.push(bag);
        }
        bags.sort_unstable();
        bags.dedup();
        Ok(bags.into())
    }

    fn rebuild(&mut self, meter: &Meter) -> Found<()> {
        let generators =
            Vec::from_iter((0..self.roles.len()).filter(|&heap| self.roles[heap].is_generator));
        (generators.len() <= MAX_GENERATORS)
            .then_some(())
            .ok_or_else(overgrown)?;
        generators
            .iter()
            .for_each(|&heap| self.roles[heap].bag = vec![level(heap)]);
        let heaps = generators
            .iter()
            .map(|&heap| Ok((level(heap), self.bags(heap, meter)?)))
            .collect::<Found<_>>()?;
        let lost = self.diagrams.lost_sums(heaps, meter)?;

        let (mut sets, mut spellings, mut elements) = (
            vec![lost],
            vec![Bag::new()],
            FxHashMap::from_iter([(lost, 0)]),
        );
        for &heap in &generators {
            let mut x = 0;
            while x < sets.len() {
                let shifted = self.diagrams.shifted(sets[x], level(heap), meter)?;
                elements.entry(shifted).or_insert_with(|| {
                    sets.push(shifted);
                    spellings.push([&spellings[x][..], &[level(heap)]].concat());
                    sets.len() as Element - 1
                });
                (sets.len() <= MAX_ORDER)
                    .then(|| x += 1)
                    .ok_or_else(overgrown)?;
            }
        }
        let mut maps = Vec::new();
        for &heap in &generators {
            let product = |&set| Ok(elements[&self.diagrams.shifted(set, level(heap), meter)?]);
            maps.push(sets.iter().map(product).collect::<Found<Vec<Element>>>()?);
        }
        let map = |own: &Level| &maps[generators.partition_point(|&heap| level(heap) < *own)];
        let values = self
            .roles
            .iter()
            .map(|role| role.bag.iter().fold(0, |x, own| map(own)[usize::from(x)]))
            .collect();
        let losing = sets
            .iter()
            .map(|&set| self.diagrams.has_empty_sum(set))
            .collect();
        self.trial = Trial::new(
            QuotientProof {
                losing,
                maps,
                values,
                period: None,
            },
            spellings,
            meter,
        )?;
        Ok(())
    }
}
