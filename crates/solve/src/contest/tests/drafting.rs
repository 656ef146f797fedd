//! Drafts a test file along its layout: all counts and parameters, and a few candidates for each position.
//!
//! The layout is walked as a program would read it, but each number is drawn instead. Counts and parameters become
//! tokens at once. A coordinate leaves a gap, and when its case ends, a few random positions are drawn that could fill
//! the gaps. The caller chooses among those, so that both players win about as often.
//!
//! In a game on a list, each entry stands as a heap whose other coordinates are the numbers beside the list.

use super::bounds::{AllBounds, RoundKind, Scale, limit_numbers};
use super::numbers::edges;
use crate::contest::arguments::Arguments;
use crate::contest::assembly::Assembler;
use crate::contest::layout::{Node, Repeated, Role, Times};
use crate::contest::setting::Setting;
use lastmove_base::dice::Dice;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;

use lastmove_check::{Int, int};
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::position::Position;
use lastmove_syntax::position::{Part, State};

/// So many cases of a file get more candidates, and a winning move of their own. Later ones use those moves again.
pub const CAREFUL_CASES: usize = 200;
/// How many random candidates each of those cases gets. Each candidate must be solved.
const CANDIDATES: usize = 4;
/// How many a later case gets. It is the fewest that leave a choice.
const LATER_CANDIDATES: usize = 2;
/// Random numbers are drawn so often before the limits are blamed, as they may allow nothing that fits.
const TRIES: usize = 2000;
/// An [`Int`] of up to so many bits takes no memory beside its own.
const INLINE_BITS: usize = 128;

/// One word of a file, or the end of a line.
enum Token {
    Number(Int),
    /// The gap for a coordinate of a heap of a case.
    Gap {
        case: usize,
        heap: usize,
        coordinate: usize,
    },
    Break,
}

/// For each coordinate of a heap, the field that gives it.
type Sources = Vec<Option<usize>>;

/// A case whose position is still to be chosen.
pub struct CaseDraft {
    pub arguments: Arguments,
    /// For each heap.
    pub sources: Vec<Sources>,
    /// The coordinates that it shares with the case before, which cannot be chosen again.
    kept: Vec<usize>,
    /// Unless this is empty, one of these coordinates, each with its heap, is not 0. Otherwise the case would end the input.
    not_all_zero: Vec<(usize, usize)>,
    /// The heaps of each position that it may get.
    pub candidates: Vec<Vec<State>>,
}

/// Drafts the files of one problem, one after another.
pub struct Drafter<'a> {
    game: &'a AnyGame,
    setting: &'a Setting,
    assembler: Assembler<'a>,
    /// For the start values.
    pace: Pace<'a>,
    bounds: AllBounds,
    pub dice: Dice,
    /// Heaps that some case must have. The next is the last.
    edges: Vec<Vec<Int>>,
    scale: Scale,
    /// How many cases all the files so far have.
    drafted: usize,
    /// What the largest number takes in memory.
    bytes_a_number: usize,
}

/// One file while it is drafted.
#[derive(Default)]
pub struct FileDraft {
    tokens: Vec<Token>,
    pub cases: Vec<CaseDraft>,
    /// The latest number of each field that is no coordinate.
    numbers: Vec<Int>,
    arguments: Arguments,
    /// The latest field of each coordinate that is not read by `heaps`.
    sources: Sources,
    /// The heaps of the sum so far.
    heaps: Vec<Sources>,
    /// The coordinates that have been read since the last case.
    fresh: Vec<usize>,
    /// The parameters that have been read since then, and may be drawn again.
    drawn: Vec<DrawnParameter>,
}

/// Where a parameter that is one number stands in the file, and what it is.
struct DrawnParameter {
    token: usize,
    field: usize,
    parameter: usize,
}

impl<'a> Drafter<'a> {
    pub fn new(
        game: &'a AnyGame,
        setting: &'a Setting,
        seed: u64,
        pace: &Pace<'a>,
    ) -> Result<Drafter<'a>> {
        let layout = &setting.layout;
        let bounds = AllBounds::new(setting)?;
        let first_of_position = layout
            .fields
            .iter()
            .position(|field| matches!(field.role, Role::Coordinate(_) | Role::Heaps));
        let edges = match first_of_position {
            Some(field) => edges(
                game,
                &bounds.fields[field].low,
                &bounds.fields[field].high,
                pace,
            ),
            None => Vec::new(),
        };
        let bits = bounds
            .fields
            .iter()
            .map(|bounds| int::bits(&bounds.high))
            .max()
            .unwrap_or(0);
        let extra_bytes = if bits > INLINE_BITS { bits / 8 } else { 0 };
        Ok(Drafter {
            game,
            setting,
            assembler: Assembler::new(game, layout)?,
            pace: pace.untimed(),
            bounds,
            dice: Dice(seed),
            edges,
            scale: Scale::Small,
            drafted: 0,
            bytes_a_number: size_of::<State>() + extra_bytes,
        })
    }

    /// Drafts the next file.
    pub fn sketch(&mut self, scale: Scale, pace: &Pace) -> Result<FileDraft> {
        let layout = &self.setting.layout;
        let mut sketch = FileDraft {
            numbers: vec![Int::ZERO; layout.fields.len()],
            arguments: Arguments::empty(layout.is_set.len()),
            sources: vec![None; self.game.width()],
            ..FileDraft::default()
        };
        self.scale = scale;
        self.bounds.start_file();
        self.draft_rounds(&layout.whole, &mut sketch, pace)?;
        Ok(sketch)
    }

    /// A random number for a field, at the file's scale.
    fn draw(&mut self, field: usize) -> Int {
        self.bounds.fields[field].draw(self.scale, &mut self.dice)
    }

    /// A random number for a field, as at [`Scale::Spread`].
    fn draw_spread(&mut self, field: usize) -> Int {
        self.bounds.fields[field].draw(Scale::Spread, &mut self.dice)
    }

    /// A random number for a set, which is not among its `members` if such a number is found.
    fn draw_member(&mut self, field: usize, members: &[Int]) -> Int {
        for _ in 0..TRIES {
            let member = self.draw(field);
            if !members.contains(&member) {
                return member;
            }
        }
        self.draw(field)
    }

    /// A parameter for a large file. Of each eight cases, one has it at each limit, and three have it of any length.
    fn draw_large_parameter(&mut self, field: usize) -> Int {
        match self.drafted % 8 {
            3 => self.bounds.fields[field].high.clone(),
            6 => self.bounds.fields[field].low.clone(),
            0 | 2 | 4 => self.draw_spread(field),
            _ => self.draw(field),
        }
    }

    /// The number for a field that is a count, a parameter or ignored.
    fn choose_number(&mut self, field: usize, sketch: &FileDraft) -> Int {
        let layout = &self.setting.layout;
        // A large file has all its cases. Sums keep their random lengths, but for the first.
        if let Some(rounds) = layout.whole.counted_by(field)
            && self.scale != Scale::Small
            && (sketch.cases.is_empty() || rounds.holds_cases())
        {
            return self.bounds.fields[field].high.clone();
        }
        match layout.fields[field].role {
            Role::Parameter(parameter) if layout.is_set[parameter] => {
                self.draw_member(field, &sketch.arguments.parameters[parameter])
            }
            Role::Parameter(_) if self.scale == Scale::Large => self.draw_large_parameter(field),
            _ => self.draw(field),
        }
    }

    /// Drafts all the rounds of one pair of brackets, with their line breaks and closing zeros.
    fn draft_rounds(
        &mut self,
        rounds: &Repeated,
        sketch: &mut FileDraft,
        pace: &Pace,
    ) -> Result<()> {
        // Without breaks in the layout, rounds of cases and counted heaps get lines of their own.
        let layout = &self.setting.layout;
        let has_line_each = rounds.holds_cases() || (!layout.has_breaks && rounds.items.len() > 1);
        let has_line_for_all = !layout.has_breaks
            && matches!(rounds.times, Times::Counted(_))
            && RoundKind::of(rounds, layout) == RoundKind::Heap;
        let count = self
            .bounds
            .count_of(rounds, layout, &sketch.numbers, self.scale);
        for round in 0..count {
            pace.tick(64)?;
            pace.fit(sketch.bytes(self.bytes_a_number))?;
            limit_numbers(sketch.tokens.len())?;
            if layout.has_outermost_cases(rounds) {
                self.bounds.share_out(count - round);
            }
            if has_line_each || (has_line_for_all && round == 0) {
                sketch.tokens.push(Token::Break);
            }
            self.draft_round(rounds, sketch, pace)?;
        }
        if rounds.times == Times::UntilZero {
            if has_line_each {
                sketch.tokens.push(Token::Break);
            }
            for _ in 0..rounds.closing_zeros {
                sketch.tokens.push(Token::Number(Int::ZERO));
            }
        }
        if has_line_each || has_line_for_all {
            sketch.tokens.push(Token::Break);
        }
        Ok(())
    }

    /// Drafts one round, item by item.
    fn draft_round(
        &mut self,
        rounds: &Repeated,
        sketch: &mut FileDraft,
        pace: &Pace,
    ) -> Result<()> {
        let start = sketch.tokens.len();
        for item in &rounds.items {
            match item {
                Node::Read(field) => self.draft_field(*field, sketch),
                Node::Clear(parameter) => sketch.arguments.parameters[*parameter].clear(),
                Node::NewArray(_) | Node::NewRow(_) => {}
                Node::Break => sketch.tokens.push(Token::Break),
                Node::Rounds(inner) => self.draft_rounds(inner, sketch, pace)?,
            }
        }
        if !rounds.is_case {
            return Ok(());
        }
        self.redraw_until_admitted(sketch)?;
        let not_all_zero = if rounds.times == Times::UntilZero {
            gaps_among_zeros(&sketch.tokens[start..])
        } else {
            Vec::new()
        };
        self.end_case(sketch, not_all_zero, pace)
    }

    /// Adds a field to the file: gaps if it belongs to the position, and otherwise a number.
    fn draft_field(&mut self, field: usize, sketch: &mut FileDraft) {
        let layout = &self.setting.layout;
        let case = sketch.cases.len();
        match layout.fields[field].role {
            Role::Coordinate(coordinate) => {
                sketch.sources[coordinate] = Some(field);
                sketch.fresh.push(coordinate);
                sketch.tokens.push(Token::Gap {
                    case,
                    heap: 0,
                    coordinate,
                });
            }
            Role::Heaps => {
                let heap = sketch.heaps.len();
                let mut sources = sketch.sources.clone();
                for &coordinate in &layout.of_heap {
                    sources[coordinate] = Some(field);
                    sketch.tokens.push(Token::Gap {
                        case,
                        heap,
                        coordinate,
                    });
                }
                sketch.heaps.push(sources);
            }
            Role::Parameter(parameter) => {
                let number = self.choose_number(field, sketch);
                if !layout.is_set[parameter] {
                    sketch.arguments.parameters[parameter].clear();
                    // A count cannot be drawn again, as its rounds follow from it.
                    if layout.whole.counted_by(field).is_none() {
                        let token = sketch.tokens.len();
                        sketch.drawn.push(DrawnParameter {
                            token,
                            field,
                            parameter,
                        });
                    }
                }
                sketch.arguments.parameters[parameter].push(number.clone());
                sketch.push_number(field, number);
            }
            Role::Other | Role::Given | Role::Array(_) => {
                let number = self.choose_number(field, sketch);
                sketch.push_number(field, number);
            }
        }
    }

    /// Draws the latest parameters again, until they meet their `where`.
    fn redraw_until_admitted(&mut self, sketch: &mut FileDraft) -> Result<()> {
        for _ in 0..TRIES {
            if self.assembler.admits(&sketch.arguments) {
                sketch.drawn.clear();
                return Ok(());
            }
            for drawn in &sketch.drawn {
                let number = if self.dice.next().is_multiple_of(2) {
                    self.draw_spread(drawn.field)
                } else {
                    self.draw(drawn.field)
                };
                sketch.arguments.parameters[drawn.parameter] = [number.clone()].into();
                sketch.tokens[drawn.token] = Token::Number(number);
            }
        }
        Err(Error::undecided(
            "random parameters within the limits do not meet their `where`; narrow the limits",
        ))
    }

    /// Adds the case that has just been drafted to the file, with its candidates.
    fn end_case(
        &mut self,
        sketch: &mut FileDraft,
        not_all_zero: Vec<(usize, usize)>,
        pace: &Pace,
    ) -> Result<()> {
        let layout = &self.setting.layout;
        // A coordinate that is read outside the brackets of a case may serve many, so it is drawn once.
        let outside: Vec<usize> = (0..self.game.width())
            .filter(|&coordinate| {
                sketch.sources[coordinate].is_some_and(|field| layout.is_outside(field))
            })
            .collect();
        let mut kept = outside.clone();
        kept.retain(|coordinate| !sketch.fresh.contains(coordinate));
        sketch.fresh.clear();
        let mut draft = CaseDraft {
            arguments: sketch.arguments.clone(),
            sources: sketch.take_sources(layout.is_sum()),
            kept,
            not_all_zero,
            candidates: Vec::new(),
        };
        self.drafted += 1;
        self.draw_candidates(&mut draft, &sketch.cases, &outside, pace)?;
        sketch.cases.push(draft);
        Ok(())
    }

    /// Gives a case its candidates, which all agree in the `outside` coordinates. Every other case tries an edge first,
    /// and keeps that as its only candidate if it fits.
    fn draw_candidates(
        &mut self,
        draft: &mut CaseDraft,
        earlier: &[CaseDraft],
        outside: &[usize],
        pace: &Pace,
    ) -> Result<()> {
        let wanted = if earlier.len() < CAREFUL_CASES {
            CANDIDATES
        } else {
            LATER_CANDIDATES
        };
        let gets_edge = self.scale != Scale::Small
            && self.drafted.is_multiple_of(2)
            && outside.is_empty()
            && !draft.sources.is_empty();
        let mut edge = if gets_edge { self.edges.pop() } else { None };
        let of_case_before = earlier.last().and_then(CaseDraft::first_heap);
        for _ in 0..TRIES {
            pace.tick(self.bytes_a_number as u64 * draft.sources.len() as u64)?;
            let mut heaps = self.random_heaps(draft, draft.first_heap().or(of_case_before));
            let is_edge = edge.is_some();
            if let Some(edge) = edge.take() {
                heaps[0] = edge.into_iter().collect();
            }
            let Some(candidate) = self.valid(draft, heaps) else {
                continue;
            };
            if draft.candidates.is_empty() {
                draft.kept.extend(outside);
            }
            draft.candidates.push(candidate);
            if is_edge || draft.candidates.len() == wanted {
                break;
            }
        }
        if draft.candidates.is_empty() {
            return Err(Error::undecided(
                "random numbers within the limits are no positions of this game; narrow the limits",
            ));
        }
        Ok(())
    }

    /// Random heaps for a case, which need not be positions. The coordinates that it keeps are those of `earlier`.
    fn random_heaps(&mut self, draft: &CaseDraft, earlier: Option<&State>) -> Vec<State> {
        let mut heaps: Vec<State> = Vec::new();
        for sources in &draft.sources {
            let mut heap = State::new();
            for (coordinate, source) in sources.iter().enumerate() {
                // A coordinate outside `heaps` is read once for all of them.
                let is_shared = !self.setting.layout.of_heap.contains(&coordinate);
                let is_settled =
                    is_shared && (!heaps.is_empty() || draft.kept.contains(&coordinate));
                heap.push(match (heaps.first().or(earlier), source) {
                    (Some(model), _) if is_settled => model[coordinate].clone(),
                    (_, Some(field)) => self.draw(*field),
                    (_, None) => Int::ZERO,
                });
            }
            heaps.push(heap);
        }
        heaps
    }

    /// The heaps with their start values, if they can fill the case's gaps and are positions.
    pub fn valid(&self, draft: &CaseDraft, heaps: Vec<State>) -> Option<Vec<State>> {
        let fits = self.are_within_bounds(&heaps, &draft.sources)
            && !draft.would_end_input(&heaps)
            && self.agree_where_shared(&heaps)
            && draft.agrees_where_kept(&heaps);
        if !fits {
            return None;
        }
        if self.game.has_list() {
            self.completed(self.as_list(&heaps), draft)?;
            return Some(heaps);
        }
        heaps
            .into_iter()
            .map(|state| self.completed(state, draft))
            .collect()
    }

    /// Whether there is a heap for each of `sources`, and each coordinate is within the bounds of its field.
    fn are_within_bounds(&self, heaps: &[State], sources: &[Sources]) -> bool {
        let is_within = |(number, source): (&Int, &Option<usize>)| {
            source.is_none_or(|field| self.bounds.fields[field].contains(number))
        };
        heaps.len() == sources.len()
            && heaps
                .iter()
                .zip(sources)
                .all(|(heap, sources)| heap.iter().zip(sources).all(is_within))
    }

    /// Whether the heaps agree in each coordinate outside `heaps`, which is read once for all of them.
    fn agree_where_shared(&self, heaps: &[State]) -> bool {
        let layout = &self.setting.layout;
        (0..self.game.width())
            .filter(|coordinate| layout.reads(*coordinate) && !layout.of_heap.contains(coordinate))
            .all(|coordinate| {
                heaps
                    .iter()
                    .all(|heap| heap[coordinate] == heaps[0][coordinate])
            })
    }

    /// A part with its start values, if it is a position under the case's parameters.
    fn completed(&self, state: State, draft: &CaseDraft) -> Option<State> {
        self.assembler
            .complete(state, &draft.arguments, &self.pace)
            .ok()
            .flatten()
    }

    /// The draft of the list whose entries stand as these heaps. Without an entry, the numbers beside it are written as 1.
    fn as_list(&self, heaps: &[State]) -> State {
        let numbers = self.game.numbers().map(|coordinate| {
            heaps
                .first()
                .map_or(Int::ONE, |heap| heap[coordinate].clone())
        });
        numbers
            .chain(heaps.iter().map(|heap| heap[0].clone()))
            .collect()
    }

    /// The position of a candidate, or of a part of one.
    pub fn query(&self, draft: &CaseDraft, heaps: &[State]) -> Option<Position> {
        if self.game.has_list() {
            return self.completed(self.as_list(heaps), draft).map(Position::of);
        }
        Some(Position(heaps.iter().cloned().map(Part::one).collect()))
    }

    /// The first so many heaps of a position, as a candidate has them.
    pub fn as_heaps(&self, position: &Position, most: usize) -> Vec<State> {
        let list = match position.single() {
            Some(list) if self.game.has_list() => list,
            _ => return position.heaps().take(most).collect(),
        };
        let (numbers, entries) = list.split_at(self.game.numbers().len());
        entries
            .iter()
            .take(most)
            .map(|entry| [entry].into_iter().chain(numbers).cloned().collect())
            .collect()
    }
}

impl CaseDraft {
    /// The first heap of its first candidate.
    fn first_heap(&self) -> Option<&State> {
        self.candidates.first()?.first()
    }

    /// Whether with these heaps the case would be all zeros, where that ends the input.
    fn would_end_input(&self, heaps: &[State]) -> bool {
        let is_zero = |&(heap, coordinate): &(usize, usize)| heaps[heap][coordinate].is_zero();
        !self.not_all_zero.is_empty() && self.not_all_zero.iter().all(is_zero)
    }

    /// Whether these heaps agree with its first candidate, if it has one, in the coordinates that it keeps.
    fn agrees_where_kept(&self, heaps: &[State]) -> bool {
        let Some((first, heap)) = self.first_heap().zip(heaps.first()) else {
            return true;
        };
        self.kept
            .iter()
            .all(|&coordinate| first[coordinate] == heap[coordinate])
    }
}

/// The heap and the coordinate of each gap among these tokens, if all the numbers among them are 0.
fn gaps_among_zeros(tokens: &[Token]) -> Vec<(usize, usize)> {
    let mut gaps = Vec::new();
    for token in tokens {
        match token {
            Token::Number(number) if !number.is_zero() => return Vec::new(),
            Token::Gap {
                heap, coordinate, ..
            } => gaps.push((*heap, *coordinate)),
            Token::Number(_) | Token::Break => {}
        }
    }
    gaps
}

impl FileDraft {
    /// Adds a field's number to the file.
    fn push_number(&mut self, field: usize, number: Int) {
        self.numbers[field] = number.clone();
        self.tokens.push(Token::Number(number));
    }

    /// The sources of each heap of the case that is ending. A sum starts afresh after it.
    fn take_sources(&mut self, is_sum: bool) -> Vec<Sources> {
        if !is_sum {
            return vec![self.sources.clone()];
        }
        let mut heaps = std::mem::take(&mut self.heaps);
        // A number beside a list may come after its entries.
        for sources in &mut heaps {
            for (source, latest) in sources.iter_mut().zip(&self.sources) {
                *source = source.or(*latest);
            }
        }
        heaps
    }

    /// About what it takes in memory once its cases have all their candidates, and those their answers.
    fn bytes(&self, bytes_a_number: usize) -> u128 {
        const COPIES_OF_A_NUMBER: usize = 5;
        const BYTES_A_CASE: usize = 400;
        (self.tokens.len() * COPIES_OF_A_NUMBER * bytes_a_number + self.cases.len() * BYTES_A_CASE)
            as u128
    }

    /// About how many numbers the file has. Line breaks count too.
    pub fn numbers(&self) -> usize {
        self.tokens.len()
    }

    /// The file, with these heaps for its cases. A gap that no heap fills is written as 1.
    pub fn text(&self, chosen: &[&Vec<State>]) -> String {
        let word = |token: &Token| match token {
            Token::Number(number) => number.to_string(),
            Token::Gap {
                case,
                heap,
                coordinate,
            } => chosen
                .get(*case)
                .and_then(|heaps| heaps.get(*heap))
                .map_or("1".into(), |state| state[*coordinate].to_string()),
            Token::Break => String::new(),
        };
        let mut text = String::new();
        for line in self.tokens.split(|token| matches!(token, Token::Break)) {
            if !line.is_empty() {
                text += &Vec::from_iter(line.iter().map(word)).join(" ");
                text.push('\n');
            }
        }
        text
    }
}
