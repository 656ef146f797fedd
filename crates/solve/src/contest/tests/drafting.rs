//! Drafts a test file along its layout: all counts and parameters, and a few candidates for each position.

use super::numbers::edges;
use crate::contest::assembly::Assembler;
use crate::contest::cases::Arguments;
use crate::contest::cases::Query;
use crate::contest::layout::{Node, Repeated, Role, Times};
use crate::contest::setting::{Promise, Setting};
use lastmove_base::dice::Dice;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_check::{Int, int};
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::position::Position;
use lastmove_syntax::position::{Part, State};

/// Unless a limit says otherwise: the most cases in a file, rounds round other cases, heaps in a sum, members of a set and
/// their size.
const CASES: u32 = 100;
const OUTER: u32 = 8;
const HEAPS: u32 = 12;
const MEMBERS: u32 = 6;
const MEMBER: u32 = 100;
/// Without a limit of its own, a program takes no larger number that it ignores.
const IGNORED: u64 = 10u64.pow(18);
/// The largest number in the first file.
const SMALL: u32 = 20;
/// No file has more numbers.
const MAX_NUMBERS: usize = 1 << 23;
/// So many cases of a file get more candidates, and a winning move of their own. Later ones use those moves again.
pub const CAREFUL_CASES: usize = 200;
const CANDIDATES: usize = 4;
const TRIES: usize = 2000;

/// How large the numbers of a file are.
#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    Small,
    Spread,
    Large,
}

pub enum Blank {
    Number(Int),
    /// A coordinate of a heap of a case.
    Coordinate(usize, usize, usize),
    Break,
}

/// The fields that give a heap's coordinates.
type Sources = Vec<Option<usize>>;

pub struct Pending {
    pub arguments: Arguments,
    /// For each heap.
    pub sources: Vec<Sources>,
    /// The coordinates that it shares with the case before, which cannot be chosen again.
    kept: Vec<usize>,
    /// Unless this is empty, one of these coordinates, each with its heap, is not 0. Otherwise the case would end the input.
    not_all_zero: Vec<(usize, usize)>,
    pub candidates: Vec<Vec<State>>,
}

pub struct Drafter<'a> {
    game: &'a AnyGame,
    setting: &'a Setting,
    assembler: Assembler<'a>,
    /// For the start values.
    pace: Pace<'a>,
    /// For each field, the least and the largest number.
    bounds: Vec<(Int, Int)>,
    pub dice: Dice,
    /// Heaps that some case must have. The next is the last.
    edges: Vec<Vec<Int>>,
    scale: Scale,
    drafted: usize,
    /// What the largest number takes in memory.
    bytes_a_number: usize,
}

/// One file while it is drafted.
#[derive(Default)]
pub struct Sketch {
    tokens: Vec<Blank>,
    pub cases: Vec<Pending>,
    numbers: Vec<Int>,
    arguments: Arguments,
    sources: Sources,
    heaps: Vec<Sources>,
    /// The coordinates that have been read since the last case.
    fresh: Vec<usize>,
    /// The tokens of the parameters that have been read since then, with their fields.
    drawn: Vec<(usize, usize)>,
}

/// A field in these rounds that must not be 0, or a round could be read as the end of rounds that go on `until 0`. The
/// coordinates of a case need none: its candidates are tested instead.
fn never_zero(rounds: &Repeated, fields: &mut Vec<usize>) {
    let mut read = Vec::new();
    for item in &rounds.items {
        match item {
            Node::Read(field) => read.push(*field),
            Node::Rounds(inner) => {
                never_zero(inner, fields);
                read.extend(
                    inner
                        .items
                        .iter()
                        .filter_map(Node::field)
                        .filter(|_| matches!(inner.times, Times::Fixed(_))),
                );
            }
            Node::Clear(_) | Node::Break => {}
        }
    }
    if rounds.times == Times::UntilZero {
        let count = read
            .iter()
            .copied()
            .find(|&field| rounds.counted_by(field).is_some());
        fields.extend(if rounds.is_case {
            count
        } else {
            count.or(read.last().copied())
        });
    }
}

fn usual_count(rounds: &Repeated, setting: &Setting) -> u32 {
    let has_heaps = |item: &Node| matches!(item, Node::Read(field) if setting.layout.fields[*field].role == Role::Heaps);
    match (rounds.is_case, rounds.holds_cases()) {
        (true, _) => CASES,
        (_, true) => OUTER,
        _ => {
            if rounds.items.iter().any(has_heaps) {
                HEAPS
            } else {
                MEMBERS
            }
        }
    }
}

impl<'a> Drafter<'a> {
    pub fn new(
        game: &'a AnyGame,
        setting: &'a Setting,
        seed: u64,
        pace: &Pace<'a>,
    ) -> Result<Drafter<'a>> {
        let layout = &setting.layout;
        let mut positive = Vec::new();
        never_zero(&layout.whole, &mut positive);
        let bounds = |(
            at,
            Promise {
                low,
                high,
                has_own_high,
            },
        ): (usize, &Promise)| {
            let usual = match (layout.fields[at].role, layout.whole.counted_by(at)) {
                _ if *has_own_high => None,
                (Role::Parameter(own), _) if layout.is_set[own] => Some(Int::from(MEMBER)),
                (_, Some(rounds)) => Some(usual_count(rounds, setting).into()),
                (Role::Other, None) if setting.max.is_some() => Some(IGNORED.into()),
                _ => None,
            };
            let high = usual
                .into_iter()
                .chain(high.clone().or(setting.max.clone()))
                .min();
            let high: Int = high.ok_or_else(|| {
                Error::input("test files need a largest number").with(Remedy::Largest)
            })?;
            let low = low.clone().unwrap_or(high.clone().min(Int::ONE));
            let low = low.max(positive.contains(&at).into());
            Ok((low.clone(), high.max(low)))
        };
        let bounds = setting
            .promises
            .iter()
            .enumerate()
            .map(bounds)
            .collect::<Result<Vec<_>>>()?;
        let of_heaps = layout
            .fields
            .iter()
            .position(|field| matches!(field.role, Role::Coordinate(_) | Role::Heaps));
        let edges = of_heaps.map_or(Vec::new(), |field| edges(game, &bounds[field], pace));
        let assembler = Assembler::new(game, layout)?;
        let bits = bounds
            .iter()
            .map(|(_, high)| int::bits(high))
            .max()
            .unwrap_or(0);
        let bytes_a_number = size_of::<State>() + if bits > 128 { bits / 8 } else { 0 };
        let (dice, scale) = (Dice(seed), Scale::Small);
        Ok(Drafter {
            game,
            setting,
            assembler,
            pace: pace.untimed(),
            bounds,
            dice,
            edges,
            scale,
            drafted: 0,
            bytes_a_number,
        })
    }

    fn draw(&mut self, field: usize) -> Int {
        let (low, high) = &self.bounds[field];
        let high = if self.scale == Scale::Small {
            high.clone().min(low + SMALL)
        } else {
            high.clone()
        };
        self.dice.between(low, &high, self.scale == Scale::Spread)
    }

    fn rounds(&mut self, rounds: &Repeated, sketch: &mut Sketch, pace: &Pace) -> Result<()> {
        let count = match rounds.times {
            Times::Fixed(count) => count,
            Times::Counted(field) => u64::try_from(&sketch.numbers[field]).unwrap_or(u64::MAX),
            Times::ToEnd | Times::UntilZero => {
                u64::from(usual_count(rounds, self.setting))
                    / if self.scale == Scale::Small { 4 } else { 1 }
            }
        };
        // Without breaks in the layout, rounds of cases and counted heaps get lines of their own.
        let is_auto = !self.setting.layout.has_breaks;
        let has_lines = rounds.holds_cases() || (is_auto && rounds.items.len() > 1);
        let is_list = is_auto
            && matches!(rounds.times, Times::Counted(_))
            && usual_count(rounds, self.setting) == HEAPS;
        for round in 0..count {
            pace.tick(64)?;
            pace.fit(sketch.bytes(self.bytes_a_number))?;
            let start = sketch.tokens.len();
            if sketch.tokens.len() > MAX_NUMBERS {
                return Err(Error::input(format!(
                    "a test file would have more than {MAX_NUMBERS} numbers; lower the limit of a count"
                )));
            }
            sketch
                .tokens
                .extend((has_lines || (is_list && round == 0)).then_some(Blank::Break));
            for item in &rounds.items {
                match item {
                    Node::Read(field) => self.field(*field, sketch),
                    Node::Clear(parameter) => sketch.arguments[*parameter].clear(),
                    Node::Break => sketch.tokens.push(Blank::Break),
                    Node::Rounds(inner) => self.rounds(inner, sketch, pace)?,
                }
            }
            if rounds.is_case {
                self.end_case(
                    sketch,
                    (rounds.times == Times::UntilZero).then_some(start),
                    pace,
                )?;
            }
        }
        if rounds.times == Times::UntilZero {
            sketch.tokens.extend(has_lines.then_some(Blank::Break));
            sketch
                .tokens
                .extend((0..rounds.closing_zeros).map(|_| Blank::Number(Int::ZERO)));
        }
        sketch
            .tokens
            .extend((has_lines || is_list).then_some(Blank::Break));
        Ok(())
    }

    fn field(&mut self, field: usize, sketch: &mut Sketch) {
        let (layout, case) = (&self.setting.layout, sketch.cases.len());
        let is_count = layout.whole.counted_by(field).is_some();
        let number = match layout.fields[field].role {
            Role::Coordinate(at) => {
                sketch.sources[at] = Some(field);
                sketch.fresh.push(at);
                return sketch.tokens.push(Blank::Coordinate(case, 0, at));
            }
            Role::Heaps => {
                let mut sources = sketch.sources.clone();
                layout
                    .of_heap
                    .iter()
                    .for_each(|&at| sources[at] = Some(field));
                sketch.tokens.extend(
                    layout
                        .of_heap
                        .iter()
                        .map(|&at| Blank::Coordinate(case, sketch.heaps.len(), at)),
                );
                return sketch.heaps.push(sources);
            }
            // A large file has all its cases. Sums keep their random lengths, but for the first.
            _ if is_count
                && self.scale != Scale::Small
                && (case == 0
                    || layout
                        .whole
                        .counted_by(field)
                        .is_some_and(Repeated::holds_cases)) =>
            {
                self.bounds[field].1.clone()
            }
            Role::Parameter(at) if layout.is_set[at] => {
                let fresh = (0..TRIES)
                    .map(|_| self.draw(field))
                    .find(|member| !sketch.arguments[at].contains(member));
                fresh.unwrap_or_else(|| self.draw(field))
            }
            // The first large games have their parameters at the limits.
            Role::Parameter(_) if self.scale == Scale::Large && self.drafted % 8 == 3 => {
                self.bounds[field].1.clone()
            }
            Role::Parameter(_) if self.scale == Scale::Large && self.drafted % 8 == 6 => {
                self.bounds[field].0.clone()
            }
            Role::Parameter(_) if self.scale == Scale::Large && self.drafted.is_multiple_of(2) => {
                self.dice
                    .between(&self.bounds[field].0, &self.bounds[field].1, true)
            }
            Role::Parameter(_) | Role::Other => self.draw(field),
        };
        if let Role::Parameter(at) = layout.fields[field].role {
            if !layout.is_set[at] {
                sketch.arguments[at].clear();
                sketch
                    .drawn
                    .extend((!is_count).then_some((sketch.tokens.len(), field)));
            }
            sketch.arguments[at].push(number.clone());
        }
        sketch.numbers[field] = number.clone();
        sketch.tokens.push(Blank::Number(number));
    }

    /// Draws the latest parameters again, until they meet their `where`.
    fn admit(&mut self, sketch: &mut Sketch) -> Result<()> {
        for _ in 0..TRIES {
            if self.assembler.admits(&sketch.arguments) {
                sketch.drawn.clear();
                return Ok(());
            }
            for &(token, field) in &sketch.drawn {
                let Role::Parameter(at) = self.setting.layout.fields[field].role else {
                    continue;
                };
                let spread = self.dice.next().is_multiple_of(2);
                let number = if spread {
                    self.dice
                        .between(&self.bounds[field].0, &self.bounds[field].1, true)
                } else {
                    self.draw(field)
                };
                (sketch.arguments[at], sketch.tokens[token]) =
                    ([number.clone()].into(), Blank::Number(number));
            }
        }
        Err(Error::undecided(
            "random parameters within the limits do not meet their `where`; narrow the limits",
        ))
    }

    /// The heaps with their start values, if they are positions within the limits. In a game on a list, each entry stands as a
    /// heap whose other coordinates are the numbers beside the list.
    pub fn valid(&self, draft: &Pending, heaps: Vec<State>) -> Option<Vec<State>> {
        let is_within = |state: &State, sources: &Sources| {
            let bounds = sources
                .iter()
                .map(|field| field.map(|field| &self.bounds[field]));
            state
                .iter()
                .zip(bounds)
                .all(|(own, bounds)| bounds.is_none_or(|(low, high)| low <= own && own <= high))
        };
        // A coordinate outside `heaps` is read once for all of them.
        let mut shared = (0..self.game.width()).filter(|at| {
            self.setting.layout.reads(*at) && !self.setting.layout.of_heap.contains(at)
        });
        let fits = heaps.len() == draft.sources.len()
            && heaps
                .iter()
                .zip(&draft.sources)
                .all(|(state, sources)| is_within(state, sources))
            && (draft.not_all_zero.is_empty()
                || draft
                    .not_all_zero
                    .iter()
                    .any(|&(heap, at)| !heaps[heap][at].is_zero()))
            && shared.all(|at| heaps.iter().all(|state| state[at] == heaps[0][at]))
            && draft
                .candidates
                .first()
                .is_none_or(|first| draft.kept.iter().all(|&at| first[0][at] == heaps[0][at]));
        if !fits {
            return None;
        }
        if self.game.has_list() {
            return self.completed(self.as_list(&heaps), draft).map(|_| heaps);
        }
        heaps
            .into_iter()
            .map(|state| self.completed(state, draft))
            .collect()
    }

    fn completed(&self, state: State, draft: &Pending) -> Option<State> {
        self.assembler
            .complete(state, &draft.arguments, &self.pace)
            .ok()
            .flatten()
    }

    /// The draft of the list whose entries stand as these heaps. Without an entry, the numbers beside it are written as 1.
    fn as_list(&self, heaps: &[State]) -> State {
        let numbers = self
            .game
            .numbers()
            .map(|at| heaps.first().map_or(Int::ONE, |heap| heap[at].clone()));
        numbers
            .chain(heaps.iter().map(|heap| heap[0].clone()))
            .collect()
    }

    /// The position of a candidate, or of a part of one.
    pub fn query(&self, draft: &Pending, heaps: &[State]) -> Option<Query> {
        if self.game.has_list() {
            return self
                .completed(self.as_list(heaps), draft)
                .map(Query::of_part);
        }
        Some(Query::new(Position(
            heaps.iter().cloned().map(Part::one).collect(),
        )))
    }

    /// The first so many heaps of a position, as a candidate has them.
    pub fn as_heaps(&self, position: &Position, most: usize) -> Vec<State> {
        let Some(list) = position.single().filter(|_| self.game.has_list()) else {
            return position.heaps().take(most).collect();
        };
        let (numbers, entries) = list.split_at(self.game.numbers().len());
        entries
            .iter()
            .take(most)
            .map(|entry| [entry].into_iter().chain(numbers).cloned().collect())
            .collect()
    }

    fn random(&mut self, draft: &Pending, kept: Option<&State>) -> Vec<State> {
        let mut heaps: Vec<State> = Vec::new();
        for sources in &draft.sources {
            let coordinate =
                |(at, field): (usize, &Option<usize>)| match (field, heaps.first().or(kept)) {
                    (_, Some(like))
                        if !self.setting.layout.of_heap.contains(&at)
                            && (!heaps.is_empty() || draft.kept.contains(&at)) =>
                    {
                        like[at].clone()
                    }
                    (Some(field), _) => self.draw(*field),
                    (None, _) => Int::ZERO,
                };
            heaps.push(sources.iter().enumerate().map(coordinate).collect());
        }
        heaps
    }

    /// `round` is the token at which the case starts, if a round of zeros would end the input there.
    fn end_case(&mut self, sketch: &mut Sketch, round: Option<usize>, pace: &Pace) -> Result<()> {
        self.admit(sketch)?;
        let layout = &self.setting.layout;
        let mut sources = if layout.is_sum() {
            std::mem::take(&mut sketch.heaps)
        } else {
            vec![sketch.sources.clone()]
        };
        // A number beside a list may come after its entries.
        for (heap, at) in
            (0..sources.len()).flat_map(|heap| (0..self.game.width()).map(move |at| (heap, at)))
        {
            sources[heap][at] = sources[heap][at].or(sketch.sources[at]);
        }
        // A coordinate that is read outside the brackets of a case may serve many, so it is drawn once.
        let outside = Vec::from_iter(
            (0..self.game.width())
                .filter(|&at| sketch.sources[at].is_some_and(|field| layout.is_outside(field))),
        );
        let before = sketch
            .cases
            .last()
            .and_then(|last| last.candidates[0].first())
            .cloned();
        let kept = outside
            .iter()
            .copied()
            .filter(|at| !sketch.fresh.contains(at))
            .collect();
        let not_all_zero = round.map_or(Vec::new(), |start| {
            coordinates_among_zeros(&sketch.tokens[start..])
        });
        let arguments = sketch.arguments.clone();
        let mut draft = Pending {
            arguments,
            sources,
            kept,
            not_all_zero,
            candidates: Vec::new(),
        };
        let wanted = if sketch.cases.len() < CAREFUL_CASES {
            CANDIDATES
        } else {
            2
        };
        sketch.fresh.clear();
        self.drafted += 1;
        let is_edge = self.scale != Scale::Small
            && self.drafted.is_multiple_of(2)
            && outside.is_empty()
            && !draft.sources.is_empty();
        let edge = if is_edge { self.edges.pop() } else { None };
        for attempt in 0..TRIES {
            pace.tick(self.bytes_a_number as u64 * draft.sources.len() as u64)?;
            let mut heaps = self.random(
                &draft,
                draft
                    .candidates
                    .first()
                    .and_then(|first| first.first())
                    .or(before.as_ref()),
            );
            let edge = edge.as_ref().filter(|_| attempt == 0);
            edge.iter()
                .for_each(|edge| heaps[0] = edge.iter().cloned().collect());
            draft.candidates.extend(self.valid(&draft, heaps));
            draft
                .kept
                .extend(outside.iter().filter(|_| !draft.candidates.is_empty()));
            if draft.candidates.len() == wanted || (edge.is_some() && !draft.candidates.is_empty())
            {
                break;
            }
        }
        if draft.candidates.is_empty() {
            return Err(Error::undecided(
                "random numbers within the limits are no positions of this game; narrow the limits",
            ));
        }
        sketch.cases.push(draft);
        Ok(())
    }

    pub fn sketch(&mut self, scale: Scale, pace: &Pace) -> Result<Sketch> {
        let layout = &self.setting.layout;
        let mut sketch = Sketch {
            numbers: vec![Int::ZERO; layout.fields.len()],
            arguments: vec![State::new(); layout.is_set.len()],
            sources: vec![None; self.game.width()],
            ..Sketch::default()
        };
        self.scale = scale;
        self.rounds(&layout.whole, &mut sketch, pace)
            .map(|()| sketch)
    }
}

/// The coordinates among these tokens, each with its heap, if all the other numbers are 0.
fn coordinates_among_zeros(tokens: &[Blank]) -> Vec<(usize, usize)> {
    let mut coordinates = Vec::new();
    for token in tokens {
        match token {
            Blank::Number(number) if !number.is_zero() => return Vec::new(),
            Blank::Coordinate(_, heap, at) => coordinates.push((*heap, *at)),
            Blank::Number(_) | Blank::Break => {}
        }
    }
    coordinates
}

impl Sketch {
    /// About what it takes in memory once its cases have all their candidates, and those their answers.
    fn bytes(&self, a_number: usize) -> u128 {
        const COPIES_OF_A_NUMBER: usize = 5;
        const A_CASE: usize = 400;
        (self.tokens.len() * COPIES_OF_A_NUMBER * a_number + self.cases.len() * A_CASE) as u128
    }

    pub fn numbers(&self) -> usize {
        self.tokens.len()
    }

    /// With these heaps for its cases.
    pub fn text(&self, chosen: &[&Vec<State>]) -> String {
        let word = |token: &Blank| match token {
            Blank::Number(number) => number.to_string(),
            Blank::Coordinate(case, heap, at) => chosen
                .get(*case)
                .and_then(|heaps| heaps.get(*heap))
                .map_or("1".into(), |state| state[*at].to_string()),
            Blank::Break => String::new(),
        };
        let lines = self
            .tokens
            .split(|token| matches!(token, Blank::Break))
            .filter(|line| !line.is_empty());
        lines
            .map(|line| Vec::from_iter(line.iter().map(word)).join(" ") + "\n")
            .collect()
    }
}
