//! A small input that follows a layout, to show what the layout means. Its numbers are arbitrary, and need not make positions.

use super::{Layout, Node, Repeated, Spelling, Times};
use lastmove_check::value::evaluate;
use lastmove_check::{Expr, Int};
use serde::Serialize;

/// How many cases a sample has, and how many of anything else that is counted.
const CASES: u64 = 2;
const OTHERS: u64 = 3;
/// The other numbers, in turn.
const NUMBERS: [u64; 8] = [7, 4, 9, 5, 12, 3, 10, 6];
/// More rounds than this are cut short, and so is a sample with more words.
const MAX_ROUNDS: u64 = 12;
const MAX_WORDS: usize = 120;

/// A word of the input, and the name of the field that reads it.
#[derive(Serialize)]
pub struct Token {
    pub text: String,
    pub name: String,
}

struct Sampler<'l> {
    layout: &'l Layout,
    /// The number that each field has read last.
    latest: Vec<u64>,
    lines: Vec<Vec<Token>>,
    words: usize,
}

impl Layout {
    /// The lines of a sample.
    pub fn sample(&self) -> Vec<Vec<Token>> {
        let mut sampler = Sampler {
            layout: self,
            latest: vec![0; self.fields.len()],
            lines: vec![Vec::new()],
            words: 0,
        };
        sampler.rounds(&self.whole);
        sampler.lines.retain(|line| !line.is_empty());
        sampler.lines
    }
}

impl Sampler<'_> {
    fn write(&mut self, text: impl ToString, name: &str) {
        self.words += 1;
        let line = self.lines.last_mut().expect("there is a line");
        line.push(Token {
            text: text.to_string(),
            name: name.into(),
        });
    }

    fn read(&mut self, index: usize) {
        let field = &self.layout.fields[index];
        self.latest[index] = match self.layout.whole.counted_by(index) {
            Some(rounds) if rounds.holds_cases() => CASES,
            Some(_) => OTHERS,
            None => NUMBERS[self.words % NUMBERS.len()],
        };
        let vertex = 1 + self.words as u64 % OTHERS;
        match field.spelling {
            Spelling::Number => self.write(self.latest[index], &field.name),
            Spelling::Word => self.write("ABBA", &field.name),
            Spelling::Arc | Spelling::Edge => {
                self.write(format!("{vertex} {}", vertex + 1), &field.name)
            }
        }
    }

    fn count(&self, rounds: &Repeated) -> u64 {
        let latest = |part: &Expr| {
            let Expr::Name(name) = part else { return None };
            let field = rounds
                .counters
                .iter()
                .find(|&&field| self.layout.fields[field].name == *name)?;
            Some(Int::from(self.latest[*field]))
        };
        match rounds.times {
            Times::Fixed(count) => count,
            Times::Counted(field) => self.latest[field],
            Times::Computed(count) => evaluate(&self.layout.counts[count], &latest)
                .ok()
                .and_then(|count| count.try_into().ok())
                .unwrap_or(0),
            Times::ToEnd | Times::UntilZero => CASES,
        }
    }

    /// Writes all the rounds. Unless the layout has line breaks, a round with cases or with several items gets a line.
    fn rounds(&mut self, rounds: &Repeated) {
        let has_lines = !self.layout.has_breaks
            && (rounds.holds_cases()
                || rounds.inner().next().is_some()
                || rounds.items.iter().filter_map(Node::field).count() > 1);
        for round in 0..self.count(rounds) {
            if round == MAX_ROUNDS || self.words >= MAX_WORDS {
                return self.write("…", "");
            }
            if has_lines {
                self.lines.push(Vec::new());
            }
            for item in &rounds.items {
                match item {
                    Node::Read(field) => self.read(*field),
                    Node::Break => self.lines.push(Vec::new()),
                    Node::Rounds(inner) => self.rounds(inner),
                    Node::Clear(_) | Node::NewArray(_) | Node::NewRow(_) => {}
                }
            }
        }
        if has_lines {
            self.lines.push(Vec::new());
        }
        if rounds.times == Times::UntilZero {
            for _ in 0..(rounds.closing_zeros as u64).min(MAX_ROUNDS) {
                self.write(0, "end");
            }
        }
    }
}
