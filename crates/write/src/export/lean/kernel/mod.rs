//! Proofs by automata, which Lean's kernel runs.
//!
//! Each part of a sentence gets an automaton, and a proof that it `Decides` that part. A sentence is never true if its
//! automaton accepts nothing. Nothing here is trusted: with a wrong table, a check fails in Lean.

mod atoms;
mod checks;
mod rewriting;
mod sentence;
mod tables;

pub use sentence::Sentence;

use super::notation::lean_name;
use checks::{Checks, Join, Named, Walk};
use lastmove_base::pace::Pace;
use lastmove_check::{Dfa, Digits, Expr, Op};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use tables::{Numerals, code};

/// Each function in an atom may double what is to be decided, so a file has at most so many different atoms.
const MAX_ATOMS: usize = 2000;

/// An automaton that reads the numbers with these names, and the proof that it decides some sentence.
#[derive(Clone)]
struct Derived {
    result: Rc<Named>,
    tracks: Vec<String>,
    proof: String,
}

/// A theorem which says that an automaton decides a sentence, for all values of these names.
#[derive(Clone)]
struct General {
    name: String,
    parameters: Vec<String>,
    derived: Derived,
}

impl General {
    fn at(&self, arguments: &[String]) -> Derived {
        let argument = |place: usize| arguments[place].clone();
        Derived {
            result: self.derived.result.clone(),
            tracks: places(&self.derived.tracks, &self.parameters)
                .into_iter()
                .map(argument)
                .collect(),
            proof: format!("{} {}", self.name, spaced(arguments)),
        }
    }
}

fn spaced(names: &[String]) -> String {
    Vec::from_iter(names.iter().map(|name| lean_name(name))).join(" ")
}

fn listed(names: &[String]) -> String {
    format!("[{}]", spaced(names).replace(' ', ", "))
}

/// The parameters of a definition or a theorem, in brackets of this kind.
fn bound(names: &[String], [open, close]: [char; 2]) -> String {
    match names {
        [] => String::new(),
        _ => format!(" {open}{} : Int{close}", spaced(names)),
    }
}

/// Where each of the tracks is among all.
fn places(tracks: &[String], all: &[String]) -> Vec<usize> {
    let place = |track| {
        all.iter()
            .position(|name| name == track)
            .expect("each track is in scope")
    };
    tracks.iter().map(place).collect()
}

/// An automaton of the checker's, as Lean's `Reads` has it: its rows, and its accepting states.
pub fn rows_and_accepting(automaton: &Dfa) -> (String, String) {
    let states = 0..automaton.states() as u32;
    let rows = Vec::from_iter(states.clone().map(|state| automaton.row(state)));
    let accepting = Vec::from_iter(states.filter(|&state| automaton.accepts_in(state)));
    (format!("{rows:?}"), format!("{accepting:?}"))
}

/// The part of a file in which automata decide sentences. A *scope* lists the names in use, the innermost first.
pub struct Kernel<'a> {
    checks: Checks<'a>,
    /// By their text, in which the names are numbered.
    atoms: FxHashMap<String, General>,
    predicates: FxHashMap<String, General>,
}

impl<'a> Kernel<'a> {
    /// `None` if the Lean files do not have these digits.
    pub fn new(digits: Digits, pace: &'a Pace<'a>) -> Option<Kernel<'a>> {
        Some(Kernel {
            checks: Checks::new(Numerals::of(digits)?, pace),
            atoms: FxHashMap::default(),
            predicates: FxHashMap::default(),
        })
    }

    pub fn into_text(self) -> String {
        self.checks.text
    }

    /// Makes a predicate known that the file has defined with this meaning.
    pub fn learn(&mut self, name: &str, parameters: &[String], meaning: &Sentence) -> Option<()> {
        let derived = self.derive(meaning, parameters)?;
        self.remember(name, parameters, derived);
        Some(())
    }

    /// Defines a predicate, and makes it known.
    pub fn define(&mut self, name: &str, parameters: &[String], meaning: &Sentence) -> Option<()> {
        self.checks.text += &format!(
            "def {name}{} : Prop := {}\n",
            bound(parameters, ['(', ')']),
            meaning.text()?
        );
        self.learn(name, parameters, meaning)
    }

    /// Makes a predicate known that the file has defined by an automaton, with `Reads`.
    pub fn learn_automaton(
        &mut self,
        name: &str,
        parameters: &[String],
        automaton: &Dfa,
    ) -> Option<()> {
        let base = self.checks.numerals.base()?;
        let (rows, accepting) = rows_and_accepting(automaton);
        let checked = self.checks.walked(Walk {
            in_lean: format!("(fun s letter => (({rows} : List (List Nat)).getD s []).getD (code {base} letter) 0) {accepting}.contains"),
            tracks: parameters.len(),
            step: &|state, letter| automaton.row(state as u32)[code(base, letter.iter().copied())] as usize,
            accepts: &|state| automaton.accepts_in(state as u32),
        })?;
        let proof = format!("Decides.reads {} {}", checked.name, listed(parameters));
        self.remember(
            name,
            parameters,
            Derived {
                result: checked.result,
                tracks: parameters.to_vec(),
                proof,
            },
        );
        Some(())
    }

    /// Writes the theorem of this name, that the sentence is false for all numbers from 0 up. `None` if that is not so.
    pub fn refute(&mut self, name: &str, scope: &[String], sentence: &Sentence) -> Option<()> {
        let derived = self
            .derive(sentence, scope)
            .filter(|derived| derived.result.automaton.is_empty())?;
        self.checks.text += &format!(
            "theorem {name}{} : Naturals {all} → ¬ ({}) :=\n  Decides.refutes {:?} {all} ({})\n\n",
            bound(scope, ['{', '}']),
            sentence.text()?,
            places(&derived.tracks, scope),
            derived.proof,
            all = listed(scope),
        );
        Some(())
    }

    fn remember(&mut self, name: &str, parameters: &[String], derived: Derived) {
        let statement = format!("{name} {}", spaced(parameters));
        let general = self.state(format!("decides{name}"), parameters, &statement, derived);
        self.predicates.insert(name.into(), general);
    }

    /// Writes the theorem that an automaton decides the statement.
    fn state(
        &mut self,
        name: String,
        parameters: &[String],
        statement: &str,
        derived: Derived,
    ) -> General {
        self.checks.text += &format!(
            "theorem {name}{} : Decides digits {} {} ({statement}) :=\n  {}\n\n",
            bound(parameters, ['(', ')']),
            derived.result.name,
            listed(&derived.tracks),
            derived.proof
        );
        General {
            name,
            parameters: parameters.to_vec(),
            derived,
        }
    }

    fn derive(&mut self, sentence: &Sentence, scope: &[String]) -> Option<Derived> {
        match sentence {
            Sentence::Truth(_) => self.of_atom(sentence, &[], scope),
            Sentence::Atom(cond) => self.of_atom(sentence, &cond.exprs(), scope),
            Sentence::Applied(_, arguments) => {
                self.of_atom(sentence, &Vec::from_iter(arguments), scope)
            }
            Sentence::Not(inner) => {
                let inner = self.derive(inner, scope)?;
                self.joined([&inner; 2], Join::Nor, "as_not", in_scope(&[&inner], scope))
            }
            Sentence::And(left, right) => self.of_both(left, right, scope),
            Sentence::Or(left, right) => self.of_either(left, right, scope),
            Sentence::SomeNatural(name, body) => self.of_some(name, body, scope),
            Sentence::SomeInteger(name, body) => {
                let number = Expr::name(name);
                let negative = body.with(&number, &Expr::int(-1).op(Op::Sub, number.clone()));
                let [natural, negative] = [(**body).clone(), negative]
                    .map(|body| Sentence::SomeNatural(name.clone(), body.into()));
                let derived = self.derive(&natural.or(negative), scope)?;
                Some(restated(
                    derived,
                    &format!("by_sign {}", body.function_of(name)?),
                ))
            }
        }
    }

    fn joined(
        &mut self,
        parts: [&Derived; 2],
        join: Join,
        meaning: &str,
        tracks: Vec<String>,
    ) -> Option<Derived> {
        let [left, right] = parts;
        let [of_left, of_right] = parts.map(|part| places(&part.tracks, &tracks));
        let checked = self.checks.joined(
            tracks.len(),
            join,
            [(&left.result, &of_left), (&right.result, &of_right)],
        )?;
        let (check, numbers) = (checked.name, listed(&tracks));
        let proof = match std::ptr::eq(left, right) {
            true => format!("Decides.twice {check} {numbers} ({}) {meaning}", left.proof),
            false => format!(
                "Decides.joined {check} {numbers} ({}) ({}) {meaning}",
                left.proof, right.proof
            ),
        };
        Some(Derived {
            result: checked.result,
            tracks,
            proof,
        })
    }

    fn of_both(&mut self, left: &Sentence, right: &Sentence, scope: &[String]) -> Option<Derived> {
        let left = self.derive(left, scope)?;
        if left.result.automaton.is_empty() {
            let proof = format!("Decides.skipped ({}) ({})", left.proof, right.text()?);
            return Some(Derived { proof, ..left });
        }
        let right = self.derive(right, scope)?;
        self.joined(
            [&left, &right],
            Join::And,
            "as_and",
            in_scope(&[&left, &right], scope),
        )
    }

    fn of_either(
        &mut self,
        left: &Sentence,
        right: &Sentence,
        scope: &[String],
    ) -> Option<Derived> {
        let (left, right) = (self.derive(left, scope)?, self.derive(right, scope)?);
        let has_no_other_track = right.tracks.iter().all(|track| left.tracks.contains(track));
        if right.result.automaton.is_empty() && has_no_other_track {
            let proof = format!(
                "Decides.alone ({}) {:?} ({})",
                left.proof,
                places(&right.tracks, &left.tracks),
                right.proof
            );
            return Some(Derived { proof, ..left });
        }
        self.joined(
            [&left, &right],
            Join::Or,
            "as_or",
            in_scope(&[&left, &right], scope),
        )
    }

    fn of_some(&mut self, name: &str, body: &Sentence, scope: &[String]) -> Option<Derived> {
        let mut inner = self.derive(body, &[&[name.to_string()], scope].concat())?;
        let tracks = in_scope(&[&inner], scope);
        let with_bound = [&[name.to_string()], &tracks[..]].concat();
        if inner.tracks != with_bound {
            inner = self.joined([&inner; 2], Join::And, "as_left", with_bound)?;
        }
        let checked = self.checks.projected(tracks.len(), &inner.result)?;
        let proof = format!(
            "Decides.some {} {} (fun {} => {})",
            checked.name,
            listed(&tracks),
            lean_name(name),
            inner.proof
        );
        Some(Derived {
            result: checked.result,
            tracks,
            proof,
        })
    }

    /// An atom has a theorem of its own, which serves wherever it stands with other names. It has these expressions.
    fn of_atom(&mut self, atom: &Sentence, exprs: &[&Expr], scope: &[String]) -> Option<Derived> {
        if let Sentence::Applied(name, arguments) = atom
            && let Some(predicate) = self.predicates.get(name)
            && arguments
                .iter()
                .all(|argument| matches!(argument, Expr::Name(_)))
        {
            return Some(predicate.at(&Vec::from_iter(arguments.iter().map(Expr::to_string))));
        }
        let mut names = scope.to_vec();
        names.retain(|name| exprs.iter().any(|expr| expr.mentions(name)));
        let numbered = Vec::from_iter((0..names.len()).map(|place| format!("#x{place}")));
        let atom = atom.replace(&|expr| {
            let place = names.iter().position(|name| *expr == Expr::name(name))?;
            Some(Expr::name(&numbered[place]))
        });
        let text = atom.text()?;
        if !self.atoms.contains_key(&text) {
            let derived = self.of_new_atom(&atom, &numbered)?;
            let general = self.state(
                format!("atom{}", self.atoms.len()),
                &numbered,
                &text,
                derived,
            );
            self.atoms.insert(text.clone(), general);
        }
        Some(self.atoms[&text].at(&names))
    }

    fn of_new_atom(&mut self, atom: &Sentence, scope: &[String]) -> Option<Derived> {
        if self.atoms.len() > MAX_ATOMS {
            return None;
        }
        let checks = &mut self.checks;
        if let Some(derived) =
            atoms::by_sum(checks, atom).or_else(|| atoms::by_digits(checks, atom))
        {
            return Some(derived);
        }
        let (simpler, proof) = rewriting::rewritten(atom)?;
        Some(restated(self.derive(&simpler, scope)?, &proof))
    }
}

/// The names of the scope that any of the parts reads.
fn in_scope(parts: &[&Derived], scope: &[String]) -> Vec<String> {
    let is_read = |name: &&String| parts.iter().any(|part| part.tracks.contains(name));
    scope.iter().filter(is_read).cloned().collect()
}

/// The same automaton decides what this proof shows to be the same.
fn restated(derived: Derived, same: &str) -> Derived {
    let proof = format!("Decides.restated ({}) ({same})", derived.proof);
    Derived { proof, ..derived }
}
