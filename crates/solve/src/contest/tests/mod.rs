//! Test files for a problem's setter: seeded inputs that follow a layout, balanced between the winners.
//!
//! A file is drafted with a few candidates for each case. Random positions are nearly all wins, so the positions after
//! winning moves are added to them. Then each case takes a candidate of the winner who is behind.

mod bounds;
mod drafting;
mod numbers;
mod random;

use super::cases::Cases;
use super::judge::decide;
use super::output::Answers;
use super::reading::{read, read_draft};
use super::rulings::{Procedure, Ruling};
use super::setting::Setting;
use crate::solver::Sought;
use bounds::Scale;
use drafting::{CAREFUL_CASES, CaseDraft, Drafter, FileDraft};
use lastmove_base::dice::Dice;
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_check::Digits;
use lastmove_rules::kinds::AnyGame;
use lastmove_syntax::position::State;
use numbers::places_up_to;
use random::RandomDrafter;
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

/// How many files there are, if each has many cases.
const FILES_OF_MANY_CASES: usize = 10;
/// How many there are if each has one case, and so tests less.
const FILES_OF_ONE_CASE: usize = 40;
/// How many ways [`likely_loss`] has.
const WAYS: usize = 4;
/// The steps counted for the further candidates of one case, each of which is copied and checked.
const STEPS_A_CASE: u64 = 1024;
/// Files are answered together until they have so many numbers. That shares the search for a theorem, and bounds the memory.
const BATCH_NUMBERS: usize = 50_000;

/// Decides the cases, with no conjecture.
fn rulings(
    game: &AnyGame,
    cases: &Cases,
    sought: Option<Sought>,
    pace: &Pace,
) -> Result<Vec<Ruling>> {
    let procedure = Procedure {
        sought,
        counts_moves: false,
        may_guess: false,
        is_one_of_many: false,
    };
    decide(game, cases, procedure, pace).map(|rulings| rulings.iter().cloned().collect())
}

/// A case for each of these candidates, which are all positions.
fn cases_of<'c>(
    drafter: &Drafter,
    candidates: impl Iterator<Item = (&'c CaseDraft, &'c Vec<State>)>,
) -> Cases {
    let mut cases = Cases::default();
    for (draft, heaps) in candidates {
        let query = drafter
            .query(draft, heaps)
            .expect("a candidate is a position");
        cases.push(query, &draft.arguments);
    }
    cases
}

/// Random heaps, changed in one of four ways after which many games are lost: the first number is rounded down to a
/// Fibonacci number, to a power of 2, or to one less than that power; or the heaps come in equal pairs.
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

/// The positions in which a winning move is looked for, to get a lost position for this case.
fn starts_of_moves(game: &AnyGame, draft: &CaseDraft) -> Vec<Vec<State>> {
    let heaps = &draft.candidates[0];
    let mut starts = vec![heaps.clone()];
    // A move may split a heap, so a sum is tried with one heap fewer too.
    if !game.has_list() && heaps.len() > 1 {
        starts.push(heaps[1..].to_vec());
    }
    starts
}

/// Adds positions that the player to move may lose: those after a winning move of the player before, those at or next to a
/// power or a Fibonacci number, and sums of pairs.
///
/// Only the first [`CAREFUL_CASES`] of a file get moves found for them, and all the ways of [`likely_loss`]. A later case
/// reuses the moves of one of those, and gets one way.
fn add_losses(
    game: &AnyGame,
    drafter: &Drafter,
    files: &mut [FileDraft],
    pace: &Pace,
) -> Result<()> {
    // The cases that have a choice, each with its index among those of its file.
    let mut free = Vec::new();
    for file in files {
        free.extend(
            file.cases
                .iter_mut()
                .filter(|draft| draft.candidates.len() > 1)
                .enumerate(),
        );
    }
    let mut starts = Vec::new();
    for (index, draft) in &free {
        starts.push(if *index < CAREFUL_CASES {
            starts_of_moves(game, draft)
        } else {
            Vec::new()
        });
    }
    let asked = free
        .iter()
        .zip(&starts)
        .flat_map(|((_, draft), starts)| starts.iter().map(|heaps| (&**draft, heaps)));
    let asked = cases_of(drafter, asked);
    let for_player_before = game.with_first(game.setup.after(game.first));
    let mut moves = rulings(&for_player_before, &asked, Some(Sought::Any), pace)?.into_iter();

    let mut after_moves = vec![Vec::new(); CAREFUL_CASES];
    for ((index, draft), starts) in free.into_iter().zip(&starts) {
        let is_careful = index < CAREFUL_CASES;
        if is_careful {
            after_moves[index] = moves
                .by_ref()
                .take(starts.len())
                .filter_map(|ruling| ruling.after)
                .map(|after| drafter.as_heaps(&after, draft.sources.len() + 1))
                .collect();
        }
        pace.tick(STEPS_A_CASE)?;
        let mut losses = after_moves[index % CAREFUL_CASES].clone();
        let random = &draft.candidates[1];
        if is_careful {
            losses.extend((0..WAYS).map(|way| likely_loss(random, way)));
        } else {
            losses.push(likely_loss(random, index % WAYS));
        }
        let valid = Vec::from_iter(
            losses
                .into_iter()
                .filter_map(|heaps| drafter.valid(draft, heaps)),
        );
        draft.candidates.extend(valid);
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
    /// Chance decides near a tie, or the answers would alternate.
    fn wants_win(&self, dice: &mut Dice) -> bool {
        self.lead + (dice.next() % 4) as i64 <= 1
    }

    /// The text of a random file, with the first or the second variant of each case. `None` if there is such a file already.
    fn random_text(
        &mut self,
        game: &AnyGame,
        setting: &Setting,
        drafter: &mut RandomDrafter,
        scale: Scale,
        pace: &Pace,
    ) -> Result<Option<String>> {
        let file = drafter.file(scale, pace)?;
        let wins_of = |variant: usize| -> Result<Vec<bool>> {
            let cases = read_draft(game, setting, &file.text(|_| variant), pace)?;
            let mut rulings = rulings(game, &cases, None, pace)?.into_iter();
            let mut wins = Vec::new();
            for lines in &cases.lines {
                let own = Vec::from_iter(rulings.by_ref().take(lines.iter().sum()));
                wins.push(own.first().is_some_and(|ruling| ruling.payoff.is_won()));
            }
            Ok(wins)
        };

        let mut chosen = Vec::new();
        for wins in wins_of(0)?
            .into_iter()
            .zip(wins_of(1)?)
            .map(<[bool; 2]>::from)
        {
            let variant = usize::from(wins[0] != self.wants_win(&mut drafter.dice));
            self.lead += if wins[variant] { 1 } else { -1 };
            chosen.push(variant);
        }
        let text = file.text(|case| chosen[case]);
        Ok(self.written.insert(text.clone()).then_some(text))
    }
    /// The text of a file, given who wins each candidate of each case. `None` if there is such a file already.
    fn text(
        &mut self,
        file: &FileDraft,
        wins: &mut impl Iterator<Item = bool>,
        drafter: &mut Drafter,
    ) -> Option<String> {
        let mut chosen = Vec::new();
        for draft in &file.cases {
            let mut candidates = Vec::from_iter(draft.candidates.iter().zip(&mut *wins));
            if file.cases.len() == 1 {
                candidates.retain(|(heaps, _)| !self.written.contains(&file.text(&[heaps])));
            }
            let wants_win = self.wants_win(&mut drafter.dice);
            let (heaps, is_won) = candidates
                .iter()
                .find(|(_, is_won)| *is_won == wants_win)
                .or(candidates.first())?;
            self.lead += if *is_won { 1 } else { -1 };
            chosen.push(*heaps);
        }
        let text = file.text(&chosen);
        let is_new = self.written.insert(text.clone());
        if is_new { Some(text) } else { None }
    }
}

/// Solves the candidates of these drafts, picks one for each case, and gives the text of each file that is new.
fn inputs(
    game: &AnyGame,
    drafter: &mut Drafter,
    chooser: &mut Chooser,
    mut files: Vec<FileDraft>,
    pace: &Pace,
) -> Result<Vec<String>> {
    add_losses(game, drafter, &mut files, pace)?;
    let cases = files.iter().flat_map(|file| &file.cases);
    let candidates =
        cases.flat_map(|draft| draft.candidates.iter().map(move |heaps| (draft, heaps)));
    let mut wins = rulings(game, &cases_of(drafter, candidates), None, pace)?
        .into_iter()
        .map(|ruling| ruling.payoff.is_won());
    Ok(files
        .iter()
        .filter_map(|file| chooser.text(file, &mut wins, drafter))
        .collect())
}

/// Gives each input its output. The answers are those to the text as it is read back.
fn answered(
    game: &AnyGame,
    setting: &Setting,
    inputs: Vec<String>,
    pace: &Pace,
) -> Result<Vec<TestFile>> {
    let mut all = Cases::default();
    let mut ends = vec![(0, 0)];
    for input in &inputs {
        all.append(read(game, setting, input, pace)?.0);
        ends.push((all.queries.count(), all.lines.len()));
    }
    let procedure = Procedure {
        may_guess: false,
        ..setting.procedure()
    };
    let rulings = decide(game, &all, procedure, pace)?;
    let answers = Answers {
        game,
        setting,
        queries: &all.queries,
        rulings: &rulings,
    };
    let mut files = Vec::new();
    for (input, ends) in inputs.into_iter().zip(ends.windows(2)) {
        let queries = ends[0].0..ends[1].0;
        let output = answers.printed(queries.clone(), &all.lines[ends[0].1..ends[1].1], pace)?;
        let is_won = |&query: &usize| rulings.get(query).payoff.is_won();
        let first_wins = queries.clone().filter(is_won).count();
        files.push(TestFile {
            input,
            output,
            cases: queries.len(),
            first_wins,
        });
    }
    Ok(files)
}

/// A tenth of so many files have small numbers, half have large ones, and the rest are in between.
fn scale_of(index: usize, count: usize) -> Scale {
    match 10 * index / count {
        0 => Scale::Small,
        1..5 => Scale::Spread,
        _ => Scale::Large,
    }
}

/// The memory of the files so far. The chooser holds each input again.
fn bytes_of(files: &[TestFile]) -> u128 {
    files
        .iter()
        .map(|file| (2 * file.input.len() + file.output.len()) as u128)
        .sum()
}

/// So many tests for a problem whose positions follow from random numbers.
fn random_files(
    game: &AnyGame,
    setting: &Setting,
    seed: u64,
    count: usize,
    pace: &Pace,
) -> Result<Vec<TestFile>> {
    let mut drafter = RandomDrafter::new(game, setting, seed)?;
    let mut chooser = Chooser::default();
    let mut files = Vec::new();
    for index in 0..count {
        let pace = &pace.beside(bytes_of(&files));
        let input =
            chooser.random_text(game, setting, &mut drafter, scale_of(index, count), pace)?;
        files.extend(answered(game, setting, Vec::from_iter(input), pace)?);
    }
    Ok(files)
}

/// The tests for a problem.
pub fn test_files(
    game: &AnyGame,
    setting: &Setting,
    seed: u64,
    pace: &Pace,
) -> Result<Vec<TestFile>> {
    let count = if setting.layout.whole.is_case {
        FILES_OF_ONE_CASE
    } else {
        FILES_OF_MANY_CASES
    };
    if random::is_needed(setting) {
        return random_files(game, setting, seed, count, pace);
    }

    let mut drafter = Drafter::new(game, setting, seed, pace)?;
    let mut chooser = Chooser::default();
    let mut files: Vec<TestFile> = Vec::new();
    let mut batch = Vec::new();
    for index in 0..count {
        let pace = &pace.beside(bytes_of(&files));
        batch.push(drafter.sketch(scale_of(index, count), pace)?);
        let numbers: usize = batch.iter().map(FileDraft::numbers).sum();
        if index + 1 == count || numbers >= BATCH_NUMBERS {
            let drafts = std::mem::take(&mut batch);
            let inputs = inputs(game, &mut drafter, &mut chooser, drafts, pace)?;
            files.extend(answered(game, setting, inputs, pace)?);
        }
    }
    Ok(files)
}
