//! Test files for a problem's setter: seeded inputs that follow a layout, balanced between the winners.
//!
//! A file is drafted with a few candidates for each case. Random positions are nearly all wins, so the positions after
//! winning moves are added to them. Then each case takes a candidate of the winner who is behind.

mod drafting;
mod numbers;

use super::judge::decide;
use super::output::printed;
use super::reading::read;
use super::setting::Setting;
use crate::contest::cases::Cases;
use crate::contest::rulings::{Procedure, Ruling};
use crate::solver::Sought;
use drafting::{CAREFUL_CASES, CaseDraft, Drafter, FileDraft, Scale};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::Digits;
use lastmove_rules::kinds::AnyGame;
use lastmove_syntax::position::State;
use numbers::places_up_to;
use rustc_hash::FxHashSet;

/// One test of a problem.
///
/// ```
/// # use lastmove::*;
/// let tests = Game::parse("take 2, 3, 5")?.tests(&Contest::default().input("n").max("10^9"), 1, &Budget::default())?;
/// assert!(tests.iter().any(|test| test.input == "1000000000\n" && test.output == "First\n"));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestFile {
    /// What a program reads.
    pub input: String,
    /// What it must print.
    pub output: String,
    /// How many cases it has.
    pub cases: usize,
    /// How many of those the player to move wins.
    pub first_wins: usize,
}

/// How many files there are, if each has many cases and if it has one.
const FILES: [usize; 2] = [10, 40];
/// Files are answered together until they have so many numbers. That shares the search for a theorem, and bounds the memory.
const BATCH_NUMBERS: usize = 50_000;

fn rulings(
    game: &AnyGame,
    cases: &Cases,
    sought: Option<Sought>,
    pace: &Pace,
) -> Result<Vec<Ruling>> {
    let procedure = Procedure {
        sought,
        may_guess: false,
        is_one_of_many: false,
    };
    decide(game, cases, procedure, pace).map(|rulings| rulings.cases)
}

/// A case for each of these candidates, which are all positions.
fn cases_of<'c>(
    drafter: &Drafter,
    candidates: impl Iterator<Item = (&'c CaseDraft, &'c Vec<State>)>,
) -> Cases {
    let mut cases = Cases::default();
    for (draft, heaps) in candidates {
        cases.push(
            drafter
                .query(draft, heaps)
                .expect("a candidate is a position"),
            &draft.arguments,
        );
    }
    cases
}

/// Random heaps, changed in one of four ways after which many games are lost.
fn likely_loss(random: &[State], way: usize) -> Vec<State> {
    let (digits, less) = match way {
        0 => (Digits::Zeckendorf, 0u8),
        1 => (Digits::Base(2), 0),
        2 => (Digits::Base(2), 1),
        // Two equal heaps cancel.
        _ => return (0..random.len()).map(|at| random[at / 2].clone()).collect(),
    };
    let mut heaps = random.to_vec();
    if let Some(first) = heaps.iter_mut().flatten().next() {
        *first = places_up_to(digits, first).last().unwrap_or_default() - less;
    }
    heaps
}

/// Adds positions that the player to move may lose: those after a winning move of the player before, those at or next to a
/// power or a Fibonacci number, and sums of pairs.
fn add_losses(
    game: &AnyGame,
    drafter: &Drafter,
    sketches: &mut [FileDraft],
    pace: &Pace,
) -> Result<()> {
    let before = game.with_first(game.setup.after(game.first));
    let is_free = |draft: &&mut CaseDraft| draft.candidates.len() > 1;
    let mut free = Vec::from_iter(
        sketches
            .iter_mut()
            .flat_map(|own| own.cases.iter_mut().filter(is_free).enumerate()),
    );
    // A move may split a heap, so a sum is tried with one heap fewer too.
    let most_starts = if game.has_list() { 1 } else { 2 };
    let starts = |heaps: &[State]| {
        Vec::from_iter((0..heaps.len().clamp(1, most_starts)).map(|first| heaps[first..].to_vec()))
    };
    let starts = Vec::from_iter(free.iter().map(|(at, draft)| {
        if *at < CAREFUL_CASES {
            starts(&draft.candidates[0])
        } else {
            Vec::new()
        }
    }));
    let asked = free
        .iter()
        .zip(&starts)
        .flat_map(|((_, draft), own)| own.iter().map(|heaps| (&**draft, heaps)));
    let mut moves =
        rulings(&before, &cases_of(drafter, asked), Some(Sought::Any), pace)?.into_iter();
    let mut found = vec![Vec::new(); CAREFUL_CASES];
    for ((at, draft), starts) in free.iter_mut().zip(&starts) {
        if *at < CAREFUL_CASES {
            let afters = moves
                .by_ref()
                .take(starts.len())
                .filter_map(|ruling| ruling.after);
            found[*at] = afters
                .map(|after| drafter.as_heaps(&after, draft.sources.len() + 1))
                .collect();
        }
        pace.tick(1024)?;
        let mut more = found[*at % CAREFUL_CASES].clone();
        let ways = if *at < CAREFUL_CASES {
            0..4
        } else {
            *at % 4..*at % 4 + 1
        };
        more.extend(ways.map(|way| likely_loss(&draft.candidates[1], way)));
        let more = Vec::from_iter(
            more.into_iter()
                .filter_map(|heaps| drafter.valid(draft, heaps)),
        );
        draft.candidates.extend(more);
    }
    Ok(())
}

/// Picks a candidate for each case, over all the files.
#[derive(Default)]
struct Chooser {
    /// How many more cases the first player has won than the second.
    lead: i64,
    /// The text of each file so far.
    written: FxHashSet<String>,
}

impl Chooser {
    /// The text of a file, given who wins each candidate of each case. `None` if there is such a file already.
    fn text(
        &mut self,
        sketch: &FileDraft,
        wins: &mut impl Iterator<Item = bool>,
        drafter: &mut Drafter,
    ) -> Option<String> {
        let mut chosen = Vec::new();
        for draft in &sketch.cases {
            let mut candidates = Vec::from_iter(draft.candidates.iter().zip(&mut *wins));
            if sketch.cases.len() == 1 {
                candidates.retain(|(heaps, _)| !self.written.contains(&sketch.text(&[heaps])));
            }
            // Chance decides near a tie, or the answers would alternate.
            let wanted = self.lead + (drafter.dice.next() % 4) as i64 <= 1;
            let (heaps, is_won) = candidates
                .iter()
                .find(|(_, is_won)| *is_won == wanted)
                .or(candidates.first())?;
            self.lead += if *is_won { 1 } else { -1 };
            chosen.push(*heaps);
        }
        let text = sketch.text(&chosen);
        self.written.insert(text.clone()).then_some(text)
    }
}

fn inputs(
    game: &AnyGame,
    drafter: &mut Drafter,
    chooser: &mut Chooser,
    mut sketches: Vec<FileDraft>,
    pace: &Pace,
) -> Result<Vec<String>> {
    add_losses(game, drafter, &mut sketches, pace)?;
    let cases = sketches.iter().flat_map(|sketch| &sketch.cases);
    let all = cases.flat_map(|draft| draft.candidates.iter().map(move |heaps| (draft, heaps)));
    let mut wins = rulings(game, &cases_of(drafter, all), None, pace)?
        .into_iter()
        .map(|ruling| ruling.payoff.is_won());
    Ok(sketches
        .iter()
        .filter_map(|sketch| chooser.text(sketch, &mut wins, drafter))
        .collect())
}

/// The answers are those to the text as it is read back.
fn answered(
    game: &AnyGame,
    setting: &Setting,
    inputs: Vec<String>,
    pace: &Pace,
) -> Result<Vec<TestFile>> {
    let (mut all, mut ends) = (Cases::default(), vec![0]);
    for input in &inputs {
        all.append(read(game, setting, input, pace)?.0);
        ends.push(all.queries.len());
    }
    let rulings = rulings(game, &all, setting.sought(), pace)?;
    let mut files = Vec::new();
    for (input, ends) in inputs.into_iter().zip(ends.windows(2)) {
        let (queries, rulings) = (&all.queries[ends[0]..ends[1]], &rulings[ends[0]..ends[1]]);
        let output = printed(game, setting, queries, rulings, pace)?;
        let first_wins = rulings
            .iter()
            .filter(|ruling| ruling.payoff.is_won())
            .count();
        files.push(TestFile {
            input,
            output,
            cases: rulings.len(),
            first_wins,
        });
    }
    Ok(files)
}

pub fn test_files(
    game: &AnyGame,
    setting: &Setting,
    seed: u64,
    pace: &Pace,
) -> Result<Vec<TestFile>> {
    let count = FILES[usize::from(setting.layout.whole.is_case)];
    let mut drafter = Drafter::new(game, setting, seed, pace)?;
    let mut chooser = Chooser::default();
    let mut files: Vec<TestFile> = Vec::new();
    let mut batch = Vec::new();
    for index in 0..count {
        // The chooser holds each input again.
        let pace = &pace.beside(
            files
                .iter()
                .map(|file| (2 * file.input.len() + file.output.len()) as u128)
                .sum(),
        );
        let scale = match 10 * index / count {
            0 => Scale::Small,
            1..5 => Scale::Spread,
            _ => Scale::Large,
        };
        batch.push(drafter.sketch(scale, pace)?);
        if index + 1 == count
            || batch.iter().map(FileDraft::numbers).sum::<usize>() >= BATCH_NUMBERS
        {
            let inputs = inputs(
                game,
                &mut drafter,
                &mut chooser,
                std::mem::take(&mut batch),
                pace,
            )?;
            files.extend(answered(game, setting, inputs, pace)?);
        }
    }
    Ok(files)
}
