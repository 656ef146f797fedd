//! Automata, and the tables in which Lean's kernel reads them. The layout is that of `Automata.lean`.

use lastmove_check::Digits;
use rustc_hash::FxHashMap;
use std::hash::Hash;

/// Lean's `Digits`: base p if q = 0, and Zeckendorf's digits if p = q = 1.
#[derive(Clone, Copy)]
pub struct Numerals {
    pub p: usize,
    pub q: usize,
}

impl Numerals {
    pub fn of(digits: Digits) -> Option<Numerals> {
        match digits {
            Digits::Base(base) => Some(Numerals {
                p: base.into(),
                q: 0,
            }),
            Digits::Zeckendorf => Some(Numerals { p: 1, q: 1 }),
            Digits::Recurrence { .. } => None,
        }
    }

    pub fn radix(self) -> usize {
        self.p + self.q
    }

    /// `None` for Zeckendorf's digits.
    pub fn base(self) -> Option<usize> {
        (self.q == 0).then_some(self.p)
    }

    /// All that a digit says of the next: that one is below the radix by more than this.
    pub fn kind(self, digit: usize) -> usize {
        digit % (self.q + 1)
    }

    /// The letters for so many numbers, in the order of their [`code`]s.
    fn letters(self, count: usize) -> Vec<Vec<usize>> {
        let radix = self.radix();
        let digit = |code: usize, track: usize| code / radix.pow(track as u32) % radix;
        let letter = |code| Vec::from_iter((0..count).map(|track| digit(code, track)));
        (0..radix.pow(count as u32)).map(letter).collect()
    }
}

/// The number that has these digits, the lowest first.
pub fn code(radix: usize, digits: impl DoubleEndedIterator<Item = usize>) -> usize {
    digits.rfold(0, |higher, digit| higher * radix + digit)
}

/// It starts in state 0, and reads the highest digits first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Automaton {
    pub accepting: Vec<bool>,
    /// For each state, the next one for the code of each letter.
    pub next: Vec<Vec<usize>>,
}

impl Automaton {
    pub fn is_empty(&self) -> bool {
        !self.accepting.contains(&true)
    }

    pub fn table(&self) -> String {
        let rows = self.accepting.iter().zip(&self.next);
        table(&Vec::from_iter(rows.map(|(&accepts, next)| {
            [&[accepts.into()], &next[..]].concat()
        })))
    }

    /// The smallest automaton that accepts the same, and the state in it of each of these.
    fn minimal(&self) -> (Automaton, Vec<usize>) {
        let mut classes = vec![0; self.next.len()];
        let mut count = 0;
        loop {
            let mut numbers = FxHashMap::default();
            let mut minimal = Automaton {
                accepting: Vec::new(),
                next: Vec::new(),
            };
            let mut refined = Vec::new();
            for (&accepts, next) in self.accepting.iter().zip(&self.next) {
                let next = Vec::from_iter(next.iter().map(|&state| classes[state]));
                refined.push(*numbers.entry((accepts, next.clone())).or_insert_with(|| {
                    minimal.accepting.push(accepts);
                    minimal.next.push(next);
                    minimal.next.len() - 1
                }));
            }
            if numbers.len() == count {
                return (minimal, classes);
            }
            (classes, count) = (refined, numbers.len());
        }
    }
}

/// All that some machine can reach while it reads numbers.
pub struct Product<S> {
    /// Each is a state of the machine, with the kinds of the last digits.
    pub states: Vec<(S, Vec<usize>)>,
    /// `None` for a letter that cannot follow those digits.
    next: Vec<Vec<Option<usize>>>,
}

impl<S: Clone + Eq + Hash> Product<S> {
    /// Explores a machine that reads `count` numbers. `None` if it has more than so many entries in its table.
    pub fn explore(
        numerals: Numerals,
        count: usize,
        start: S,
        step: impl Fn(&S, &[usize]) -> S,
        most_entries: usize,
    ) -> Option<Product<S>> {
        let most_states = most_entries / numerals.radix().checked_pow(count as u32)?;
        if most_states == 0 {
            return None;
        }
        let letters = numerals.letters(count);
        let mut states = vec![(start, vec![0; count])];
        let mut numbers = FxHashMap::from_iter([(states[0].clone(), 0)]);
        let mut next = Vec::new();
        while let Some((state, kinds)) = states.get(next.len()).cloned() {
            let mut row = Vec::new();
            for letter in &letters {
                let fits = |(digit, kind): (&usize, &usize)| digit + kind < numerals.radix();
                if !letter.iter().zip(&kinds).all(fits) {
                    row.push(None);
                    continue;
                }
                let kinds = Vec::from_iter(letter.iter().map(|&digit| numerals.kind(digit)));
                let number = numbers
                    .entry((step(&state, letter), kinds))
                    .or_insert_with_key(|new| {
                        states.push(new.clone());
                        states.len() - 1
                    });
                row.push(Some(*number));
            }
            next.push(row);
            if states.len() > most_states {
                return None;
            }
        }
        Some(Product { states, next })
    }

    /// How many steps it has from the state with this index.
    pub fn steps_from(&self, index: usize) -> usize {
        self.next[index].iter().flatten().count()
    }

    /// The smallest automaton that accepts where the machine does, and Lean's `Product` that shows it. The labels of a state
    /// end with its own.
    pub fn minimal(
        &self,
        accepts: impl Fn(&S) -> bool,
        own_labels: Vec<Vec<usize>>,
    ) -> (Automaton, String) {
        let filled = |missing: usize| {
            let row = |row: &Vec<Option<usize>>| {
                Vec::from_iter(row.iter().map(|next| next.unwrap_or(missing)))
            };
            Vec::from_iter(self.next.iter().map(row))
        };
        let dead = self.states.len();
        let mut whole = Automaton {
            accepting: self
                .states
                .iter()
                .map(|(state, _)| accepts(state))
                .collect(),
            next: filled(dead),
        };
        whole.accepting.push(false);
        whole.next.push(vec![dead; self.next[0].len()]);
        let (automaton, classes) = whole.minimal();

        let mut labels = Vec::new();
        for (((_, kinds), class), own) in self.states.iter().zip(classes).zip(own_labels) {
            labels.push([vec![class, code(2, kinds.iter().copied())], own].concat());
        }
        let product = format!("⟨{dead}, {}, {}⟩", table(&filled(0)), table(&labels));
        (automaton, product)
    }
}

/// Lean's `Table` with these rows. The short ones are filled up with zeros.
fn table(rows: &[Vec<usize>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let largest = rows.iter().flatten().max().unwrap_or(&0);
    let hex_digits = format!("{largest:x}").len();
    let mut bits = String::new();
    for row in rows.iter().rev() {
        for column in (0..columns).rev() {
            bits += &format!("{:0hex_digits$x}", row.get(column).unwrap_or(&0));
        }
    }
    format!("⟨{}, {columns}, 0x{bits}⟩", 4 * hex_digits)
}
