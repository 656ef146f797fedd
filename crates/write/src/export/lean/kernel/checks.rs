//! The checks that Lean's kernel runs. Each builds an automaton from a machine that the Lean files define, and the machines
//! here must take the same steps as those.

use super::tables::{Automaton, Numerals, Product, code};
use lastmove_base::pace::Pace;
use lastmove_check::Relation;
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::rc::Rc;

/// All the checks of a file may follow so many steps. That takes Lean's kernel about two minutes.
const MAX_WORK: usize = 250_000;
/// The kernel keeps all that it works out in one check, so that has at most so many steps, and its table so many entries.
const MAX_CHECK: usize = 60_000;
/// What one of those steps takes us.
const OWN_STEPS: u64 = 200;

/// An automaton, with its name in the file.
pub struct Named {
    pub name: String,
    pub automaton: Automaton,
}

/// The name of a theorem that a check passes, and the automaton that it confirms.
#[derive(Clone)]
pub struct Checked {
    pub name: String,
    pub result: Rc<Named>,
}

/// How the verdicts of two automata are joined.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Join {
    And,
    Or,
    Nor,
}

/// A small automaton that is given by its steps, here and in Lean.
pub struct Walk<'a> {
    pub in_lean: String,
    pub tracks: usize,
    pub step: &'a dyn Fn(usize, &[usize]) -> usize,
    pub accepts: &'a dyn Fn(usize) -> bool,
}

/// What a comparison knows of the sum so far.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Sum {
    /// The sum, and that of the numbers with a 0 put after their digits.
    Exactly(i64, i64),
    Large,
    FarBelowZero,
}

/// The checks of one file.
pub struct Checks<'a> {
    pub numerals: Numerals,
    /// The definitions and theorems so far.
    pub text: String,
    work: usize,
    automata: FxHashMap<Automaton, Rc<Named>>,
    /// By the call of the check, less its first three arguments.
    done: FxHashMap<String, Checked>,
    pace: &'a Pace<'a>,
}

impl<'a> Checks<'a> {
    pub fn new(numerals: Numerals, pace: &'a Pace<'a>) -> Checks<'a> {
        let digits = numerals
            .base()
            .map_or("zeckendorf".into(), |base| format!("base {base}"));
        Checks {
            numerals,
            text: format!("noncomputable abbrev digits := {digits}\n\n"),
            work: 0,
            automata: FxHashMap::default(),
            done: FxHashMap::default(),
            pace,
        }
    }

    /// The automaton under its name. A new one is defined.
    fn named(&mut self, automaton: Automaton) -> Rc<Named> {
        if let Some(known) = self.automata.get(&automaton) {
            return known.clone();
        }
        let mut name = "nothing".to_string();
        if !automaton.is_empty() {
            name = format!("automaton{}", self.automata.len());
            self.text += &format!(
                "noncomputable def {name} : Table := {}\n",
                automaton.table()
            );
        }
        let named = Rc::new(Named {
            name,
            automaton: automaton.clone(),
        });
        self.automata.insert(automaton, named.clone());
        named
    }

    /// Writes the check of this name and with these last arguments, unless it is there. `describe` gives the own labels of
    /// a state, and the work of a step from it.
    fn check<S: Clone + Eq + Hash>(
        &mut self,
        (check, arguments): (&str, String),
        (count, start): (usize, S),
        step: impl Fn(&S, &[usize]) -> S,
        accepts: impl Fn(&S) -> bool,
        describe: impl Fn(&S) -> Option<(Vec<usize>, usize)>,
    ) -> Option<Checked> {
        let call = format!("{check} {arguments}");
        if let Some(known) = self.done.get(&call) {
            return Some(known.clone());
        }
        let product = Product::explore(self.numerals, count, start, step, MAX_CHECK)?;
        let mut labels = Vec::new();
        let mut work = 0;
        for (index, (state, _)) in product.states.iter().enumerate() {
            let (own, weight) = describe(state)?;
            labels.push(own);
            work += weight * product.steps_from(index);
        }
        self.work += work;
        self.pace.tick(OWN_STEPS * work as u64).ok()?;
        if work > MAX_CHECK || self.work > MAX_WORK {
            return None;
        }

        let (automaton, product) = product.minimal(accepts, labels);
        let (number, result) = (self.done.len(), self.named(automaton));
        self.text += &format!(
            "noncomputable def product{number} : Product := {product}\n\
             theorem check{number} : product{number}.{check} digits {} {arguments} := by decide +kernel\n",
            result.name
        );
        let checked = Checked {
            name: format!("check{number}"),
            result,
        };
        self.done.insert(call, checked.clone());
        Some(checked)
    }

    /// Two automata side by side, of which each reads the numbers at its places among `count`.
    pub fn joined(
        &mut self,
        count: usize,
        join: Join,
        parts: [(&Named, &[usize]); 2],
    ) -> Option<Checked> {
        let [(left, of_left), (right, of_right)] = parts;
        let radix = self.numerals.radix();
        let step = |states: &[usize; 2], letter: &[usize]| {
            [0, 1].map(|part| {
                let (named, places) = parts[part];
                named.automaton.next[states[part]]
                    [code(radix, places.iter().map(|&place| letter[place]))]
            })
        };
        let accepts = |states: &[usize; 2]| {
            let [left, right] = [0, 1].map(|part| parts[part].0.automaton.accepting[states[part]]);
            match join {
                Join::And => left && right,
                Join::Or => left || right,
                Join::Nor => !(left || right),
            }
        };
        let arguments = format!(
            "{count} {join} {} {} {of_left:?} {of_right:?}",
            left.name, right.name
        );
        self.check(
            ("joins", arguments),
            (count, [0, 0]),
            step,
            accepts,
            |states| Some((states.to_vec(), 1)),
        )
    }

    /// That the automaton accepts some number, followed by the `count` that are read.
    pub fn projected(&mut self, count: usize, inner: &Named) -> Option<Checked> {
        let numerals = self.numerals;
        let (radix, kinds) = (numerals.radix(), numerals.q + 1);
        // A member is a state of the automaton, with the kind of the number's last digit.
        let successors = |member: usize, letter: usize| {
            let row = &inner.automaton.next[member / kinds];
            (0..radix - member % kinds)
                .map(move |digit| row[digit + radix * letter] * kinds + numerals.kind(digit))
        };
        let mut after_zeros = vec![0];
        let mut expanded = 0;
        while let Some(&member) = after_zeros.get(expanded) {
            for next in successors(member, 0) {
                if !after_zeros.contains(&next) {
                    after_zeros.push(next);
                }
            }
            expanded += 1;
        }

        let sorted = |mut members: Vec<usize>| {
            members.sort_unstable();
            members.dedup();
            members
        };
        let start = sorted(after_zeros.clone());
        let step = |members: &Vec<usize>, letter: &[usize]| {
            let letter = code(radix, letter.iter().copied());
            sorted(
                members
                    .iter()
                    .flat_map(|&member| successors(member, letter))
                    .collect(),
            )
        };
        let accepts = |members: &Vec<usize>| {
            members
                .iter()
                .any(|member| inner.automaton.accepting[member / kinds])
        };
        let describe = |members: &Vec<usize>| {
            // The kernel sees by their order that zeros reach the first members.
            let listed = if *members == start {
                &after_zeros
            } else {
                members
            };
            Some((
                [&[listed.len()], &listed[..]].concat(),
                1 + listed.len() * radix / 2,
            ))
        };
        let arguments = format!("{count} {}", inner.name);
        self.check(
            ("projects", arguments),
            (count, start.clone()),
            step,
            accepts,
            describe,
        )
    }

    /// That the sum of the numbers, each times its coefficient, stands in this relation to the bound.
    pub fn compared(
        &mut self,
        coefficients: &[i64],
        relation: Relation,
        bound: i64,
    ) -> Option<Checked> {
        let (p, q) = (self.numerals.p as i64, self.numerals.q as i64);
        let of_sign = |sign: i64| {
            coefficients
                .iter()
                .map(|each| (sign * each).max(0))
                .sum::<i64>()
        };
        let gain = of_sign(1).max(of_sign(-1)) * (p + q - 1);
        let least = (2 * gain).max(bound.abs() + 1);
        let offset = 4 * (p + q) * (least + gain);

        let is_large = |sum: i64, shifted: i64| least <= sum && sum + gain <= shifted;
        let step = |known: &Sum, letter: &[usize]| {
            let &Sum::Exactly(sum, shifted) = known else {
                return known.clone();
            };
            let digits: i64 = coefficients
                .iter()
                .zip(letter)
                .map(|(each, &digit)| each * digit as i64)
                .sum();
            match (shifted + digits, p * shifted + q * sum + (p + q) * digits) {
                (sum, shifted) if is_large(sum, shifted) => Sum::Large,
                (sum, shifted) if is_large(-sum, -shifted) => Sum::FarBelowZero,
                (sum, shifted) => Sum::Exactly(sum, shifted),
            }
        };
        let [less, equal, more] = [-1, 0, 1].map(|sign| relation.holds(&sign, &0));
        let accepts = |known: &Sum| match known {
            Sum::Exactly(sum, _) => relation.holds(sum, &bound),
            Sum::Large => more,
            Sum::FarBelowZero => less,
        };
        let label = |number: i64| usize::try_from(number + offset).ok();
        let describe = |known: &Sum| match *known {
            Sum::Exactly(sum, shifted) => Some((vec![0, label(sum)?, label(shifted)?], 4)),
            Sum::Large => Some((vec![1], 2)),
            Sum::FarBelowZero => Some((vec![2], 2)),
        };
        let arguments =
            format!("{coefficients:?} ({bound}) {less} {equal} {more} {offset} {least} {gain}");
        self.check(
            ("compares", arguments),
            (coefficients.len(), Sum::Exactly(0, 0)),
            step,
            accepts,
            describe,
        )
    }

    pub fn walked(&mut self, walk: Walk) -> Option<Checked> {
        self.check(
            ("walks", format!("{} {}", walk.tracks, walk.in_lean)),
            (walk.tracks, 0),
            |&state, letter| (walk.step)(state, letter),
            |&state| (walk.accepts)(state),
            |&state| Some((vec![state], 2)),
        )
    }
}
