//! Finds the misère quotient of the heaps up to some size, heap by heap, and watches for a period.
//!
//! A new heap gets an element that passes the checker's tests, if there is one, and stands for a sum of smaller *generators*
//! with that value. Otherwise it becomes a generator itself. The game of the generators is then solved exactly, and the
//! different sets {G : G + H is lost} are the new elements.

mod diagram;
pub mod presentation;

use diagram::{Bag, Diagrams, Found, Heap, Level, Set, too_large};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::monoid::{Element, Elements, Monoid};
use lastmove_check::theorems::quotient::options;
use lastmove_check::theorems::quotient::{MisereMoves, Stuck};
use lastmove_check::{Limits, Meter, QuotientProof, Rejection};
use lastmove_kernels::{Values, period};
use lastmove_rules::heaps::HeapGame;
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

/// The checker's tests keep a set of elements for each element, so their work grows with the square of this.
const MAX_ORDER: usize = 1 << 13;
/// Solving the game of the generators recurses once for each of them.
const MAX_GENERATORS: usize = 200;
/// An option that leaves many copies of a heap is written out copy by copy.
const MAX_COPIES: usize = 1 << 10;
/// A heap that fails gets another sum so many times, and then becomes a generator. That makes the mending end.
const MAX_TRIES: u8 = 2;

/// What one heap is in the game of the generators.
#[derive(Clone, Default)]
struct Role {
    /// The generators that it stands for.
    bag: Bag,
    is_generator: bool,
    has_move: bool,
}

/// A monoid that may be the quotient, and what the checker's tests have seen of it.
struct Candidate {
    proof: QuotientProof,
    monoid: Monoid,
    /// For each element, generators whose sum has it. Those of smaller generators come first.
    spellings: Vec<Bag>,
    stuck: Stuck,
    /// For each number of stones, the values that two heaps of so many have.
    splits: Vec<Elements>,
}

/// The elements of the quotient of the generators.
struct Classes {
    /// For each element, the sums that are lost beside a sum of that value.
    lost_beside: Vec<Set>,
    /// For each element, generators whose sum has it.
    spellings: Vec<Bag>,
    element_of: FxHashMap<Set, Element>,
}

/// The search for the quotient of one game. It can be taken up again where it stopped.
pub struct QuotientSearch<'g> {
    game: &'g HeapGame,
    misere_moves: MisereMoves<'g>,
    diagrams: Diagrams,
    /// For each heap.
    roles: Vec<Role>,
    candidate: Candidate,
    /// The quotient of the heaps so far, while the candidate is being mended for one more.
    earlier: Option<QuotientProof>,
}

fn level(heap: usize) -> Level {
    heap as Level + 1
}

/// Runs the work with a meter that only the pace's time and memory stop, and turns a rejection into an error.
fn metered<T>(pace: &Pace, work: impl FnOnce(&Meter) -> Found<T>) -> Result<T> {
    let found = pace.checking(false, |limits| {
        work(&Meter::new(Limits {
            steps: u64::MAX,
            ..limits
        }))
    });
    match found {
        Ok(result) => Ok(result),
        Err(Rejection::Unproved(why)) => Err(Error::undecided(why)),
        Err(_) => {
            pace.check()?;
            // It was not the time, so it was the memory.
            let too_much = u128::from(pace.memory()) + 1;
            Err(pace.fit(too_much).expect_err("only a limit is left"))
        }
    }
}

impl Candidate {
    fn new(proof: QuotientProof, spellings: Vec<Bag>, meter: &Meter) -> Found<Candidate> {
        let monoid = Monoid::new(&proof.maps, &proof.losing, meter)?;
        Ok(Candidate {
            stuck: Stuck::new(monoid.order()),
            proof,
            monoid,
            spellings,
            splits: Vec::new(),
        })
    }

    /// Takes on a heap of this value if no sum is then called wrongly, and says whether it did. `wins` are the elements beside
    /// which the heap has a winning move. Without `may_change`, it is taken only if the tests learn nothing new from it.
    fn admit(
        &mut self,
        value: Element,
        wins: &Elements,
        may_change: bool,
        meter: &Meter,
    ) -> Found<bool> {
        if wins.meets(self.monoid.lost_with(value)) {
            return Ok(false);
        }
        meter.spend(self.monoid.order() as u64)?;
        let stuck_beside = Stuck::contexts(&self.monoid, value, wins);
        if stuck_beside.is_within(self.stuck.of(value)) {
            return Ok(true);
        }
        if !may_change {
            return Ok(false);
        }
        // These two failures are quick to see, and save the copy.
        let is_stuck_in_turn = |beside| self.stuck.of(beside).has(value.into());
        if stuck_beside.has(0) || stuck_beside.iter().any(is_stuck_in_turn) {
            return Ok(false);
        }
        let mut stuck = self.stuck.clone();
        let is_admitted = stuck.admit(&self.monoid, value, &stuck_beside, meter)?;
        if is_admitted {
            self.stuck = stuck;
        }
        Ok(is_admitted)
    }
}

impl<'g> QuotientSearch<'g> {
    pub fn new(game: &'g HeapGame, pace: &Pace) -> Result<QuotientSearch<'g>> {
        let trivial = QuotientProof {
            losing: vec![false],
            maps: Vec::new(),
            values: Vec::new(),
            period: None,
        };
        metered(pace, |meter| {
            Ok(QuotientSearch {
                game,
                misere_moves: MisereMoves::of(&game.normal, meter)?,
                diagrams: Diagrams::new(),
                roles: Vec::new(),
                candidate: Candidate::new(trivial, vec![Bag::new()], meter)?,
                earlier: None,
            })
        })
    }

    /// Whether the moves are bounded, so that a period can be proved.
    pub fn may_repeat(&self) -> bool {
        self.misere_moves.most_taken().is_some()
    }

    /// What it has found. It lists no heap at first.
    pub fn found(&self) -> &QuotientProof {
        self.earlier.as_ref().unwrap_or(&self.candidate.proof)
    }

    /// Goes on until it has covered this heap, or has a period.
    pub fn extend(&mut self, last: u64, pace: &Pace) -> Result<()> {
        metered(pace, |meter| {
            while self.found().period.is_none() && self.found().values.len() as u64 <= last {
                let heap = self.found().values.len();
                self.add_heap(meter)?;
                meter.room(heap as u64, 128)?;
                // Each look goes through all values, so there are only about 16 for each doubling.
                if heap.is_multiple_of((heap / 32 + 1).next_power_of_two()) {
                    self.look_for_period();
                    _ = pace.report(heap as u64, None);
                }
            }
            Ok(())
        })
    }

    /// If the values have repeated for long enough, notes the period in the proof and cuts them back to its end.
    fn look_for_period(&mut self) {
        let proof = &mut self.candidate.proof;
        if let Some(most_taken) = self.misere_moves.most_taken()
            && let Some(cycle) = period::of_table(Values::U16(&proof.values), 2, most_taken)
        {
            proof
                .values
                .truncate((cycle.preperiod.max(1) + cycle.period) as usize);
            proof.period = Some(cycle.period as u32);
        }
    }

    /// Gives the next heap its value, in a larger monoid if need be. Where that was interrupted, it starts the mending again.
    fn add_heap(&mut self, meter: &Meter) -> Found<()> {
        if self.earlier.is_none() {
            let heap = self.candidate.proof.values.len();
            self.roles.resize(heap + 1, Role::default());
            if let Some(value) = self.find_value(heap, meter)? {
                self.candidate.proof.values.push(value);
                return Ok(());
            }
            self.earlier = Some(self.candidate.proof.clone());
            self.roles[heap].is_generator = true;
        }
        match self.mend(meter) {
            // Heaps that stand for the wrong sums may be what makes the game too large.
            Err(Rejection::Unproved(_)) => {
                for role in &mut self.roles {
                    role.is_generator = role.has_move;
                }
                self.mend(meter)?
            }
            mended => mended?,
        }
        self.earlier = None;
        Ok(())
    }

    /// The elements beside which the heap has a move to a losing value. `None` if it has no move.
    fn winning_contexts(&mut self, heap: usize, meter: &Meter) -> Found<Option<Elements>> {
        let Candidate {
            proof,
            monoid,
            splits,
            ..
        } = &mut self.candidate;
        self.misere_moves
            .winning_contexts(heap, &proof.values, monoid, splits, meter)
    }

    /// The first element that smaller generators spell and that passes the tests for this heap. The heap then stands for those.
    fn find_value(&mut self, heap: usize, meter: &Meter) -> Found<Option<Element>> {
        let Some(wins) = self.winning_contexts(heap, meter)? else {
            return Ok(Some(0));
        };
        self.roles[heap].has_move = true;
        let spelt_by_smaller = self
            .candidate
            .spellings
            .partition_point(|bag| bag.last().is_none_or(|&last| last < level(heap)));
        for may_change in [false, true] {
            for value in 0..spelt_by_smaller {
                if self
                    .candidate
                    .admit(value as Element, &wins, may_change, meter)?
                {
                    self.roles[heap].bag = self.candidate.spellings[value].clone();
                    return Ok(Some(value as Element));
                }
            }
        }
        Ok(None)
    }

    /// Whether the heap passes the tests with the value that it has.
    fn passes(&mut self, heap: usize, meter: &Meter) -> Found<bool> {
        let value = self.candidate.proof.values[heap];
        match self.winning_contexts(heap, meter)? {
            Some(wins) => self.candidate.admit(value, &wins, true, meter),
            None => Ok(true),
        }
    }

    /// Solves the game of the generators again and again, until every other heap passes with the sum that it stands for.
    fn mend(&mut self, meter: &Meter) -> Found<()> {
        let mut tries = vec![0; self.roles.len()];
        loop {
            self.rebuild(meter)?;
            for heap in self.generators() {
                if !self.passes(heap, meter)? {
                    return Err(too_large());
                }
            }
            if self.test_other_heaps(&mut tries, meter)? {
                return Ok(());
            }
        }
    }

    /// Whether all heaps that are no generators pass. One that fails gets another value, or else becomes a generator, which
    /// ends this round. `tries` counts the failures of each heap.
    fn test_other_heaps(&mut self, tries: &mut [u8], meter: &Meter) -> Found<bool> {
        let mut all_pass = true;
        for (heap, tries) in tries.iter_mut().enumerate() {
            if self.roles[heap].is_generator || self.passes(heap, meter)? {
                continue;
            }
            all_pass = false;
            *tries += 1;
            if *tries <= MAX_TRIES
                && let Some(value) = self.find_value(heap, meter)?
            {
                self.candidate.proof.values[heap] = value;
                self.candidate.splits.truncate(heap + 1);
            } else {
                self.roles[heap].is_generator = true;
                break;
            }
        }
        Ok(all_pass)
    }

    /// The heaps that are generators, ascending.
    fn generators(&self) -> Vec<usize> {
        (0..self.roles.len())
            .filter(|&heap| self.roles[heap].is_generator)
            .collect()
    }

    /// The different options of a heap, each written as the generators that its heaps stand for.
    fn options_in_generators(&self, heap: usize, meter: &Meter) -> Found<Rc<[Bag]>> {
        let mut bags = Vec::new();
        for (heaps, copies) in options(&self.game.normal, heap, meter)? {
            let once: Bag = heaps
                .iter()
                .flat_map(|&part| self.roles[part].bag.iter().copied())
                .collect();
            let mut bag = match usize::try_from(copies) {
                Ok(copies) if copies <= MAX_COPIES || once.is_empty() => once.repeat(copies),
                _ => return Err(too_large()),
            };
            bag.sort_unstable();
            bags.push(bag);
        }
        bags.sort_unstable();
        bags.dedup();
        Ok(bags.into())
    }

    /// Solves the game of the generators, and makes its quotient the candidate.
    fn rebuild(&mut self, meter: &Meter) -> Found<()> {
        let generators = self.generators();
        if generators.len() > MAX_GENERATORS {
            return Err(too_large());
        }
        for &heap in &generators {
            self.roles[heap].bag = vec![level(heap)];
        }
        let mut heaps = Vec::new();
        for &heap in &generators {
            heaps.push(Heap {
                level: level(heap),
                options: self.options_in_generators(heap, meter)?,
            });
        }
        let lost = self.diagrams.lost_sums(heaps, meter)?;
        let levels = Vec::from_iter(generators.into_iter().map(level));
        let classes = self.classes(lost, &levels, meter)?;
        let proof = self.proof_of(&classes, &levels, meter)?;
        self.candidate = Candidate::new(proof, classes.spellings, meter)?;
        Ok(())
    }

    /// Finds each element, by adding generators to those that are known. `lost` are the lost sums, which are the identity's set.
    fn classes(&mut self, lost: Set, generators: &[Level], meter: &Meter) -> Found<Classes> {
        let mut classes = Classes {
            lost_beside: vec![lost],
            spellings: vec![Bag::new()],
            element_of: FxHashMap::from_iter([(lost, 0)]),
        };
        for &generator in generators {
            let mut element = 0;
            while let Some(&set) = classes.lost_beside.get(element) {
                let product = self.diagrams.shifted(set, generator, meter)?;
                if let Entry::Vacant(place) = classes.element_of.entry(product) {
                    place.insert(classes.lost_beside.len() as Element);
                    classes.lost_beside.push(product);
                    let spelling = [&classes.spellings[element][..], &[generator]].concat();
                    classes.spellings.push(spelling);
                }
                if classes.lost_beside.len() > MAX_ORDER {
                    return Err(too_large());
                }
                element += 1;
            }
        }
        Ok(classes)
    }

    /// The monoid of these classes as a certificate gives it, with the value of the sum that each heap stands for.
    fn proof_of(
        &mut self,
        classes: &Classes,
        generators: &[Level],
        meter: &Meter,
    ) -> Found<QuotientProof> {
        let mut maps = Vec::new();
        for &generator in generators {
            let mut products = Vec::new();
            for &set in &classes.lost_beside {
                products.push(classes.element_of[&self.diagrams.shifted(set, generator, meter)?]);
            }
            maps.push(products);
        }
        let times = |element: Element, generator: &Level| {
            maps[generators.partition_point(|smaller| smaller < generator)][usize::from(element)]
        };
        let values = self
            .roles
            .iter()
            .map(|role| role.bag.iter().fold(0, times))
            .collect();
        let losing = classes
            .lost_beside
            .iter()
            .map(|&set| self.diagrams.has_empty_sum(set))
            .collect();
        Ok(QuotientProof {
            losing,
            maps,
            values,
            period: None,
        })
    }
}
