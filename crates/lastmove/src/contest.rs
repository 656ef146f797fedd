//! Answers, programs and test files for contests.

use crate::Game;
use lastmove_base::budget::{Budget, with_time_multiplied};
use lastmove_base::error::Result;
use lastmove_base::pace::Pace;
use lastmove_rules::kinds::AnyGame;
use lastmove_solve::contest::amounts::require_amounts;
use lastmove_solve::contest::judge::{Judgement, judgement, winners};
use lastmove_solve::contest::setting::{Contest, Setting};
use lastmove_solve::contest::tests::{TestFile, test_files};
use lastmove_write::program::{Language, Program, program};

/// Each case of a test file is answered so many times, and each answer may need the whole of the budget's time.
const ANSWERS_A_CASE: u32 = 3;

/// Reads a contest's layout for this game, and refuses one that prints `{take}` where a move may remove no stones.
fn checked_setting(game: &AnyGame, contest: &Contest, pace: &Pace) -> Result<Setting> {
    let setting = Setting::new(game, contest)?;
    require_amounts(game, &setting, pace)?;
    Ok(setting)
}

impl Game {
    /// Reads a count, then that many positions, and says for each whether the player to move wins. With `heaps`, a
    /// position is a count of heaps, then the heaps. No answer is a conjecture.
    ///
    /// ```
    /// let game = lastmove::Game::parse("take 2, 3, 5")?;
    /// assert_eq!(game.judge("2\n7\n10", false, &Default::default())?, [false, true]);
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn judge(&self, input: &str, heaps: bool, budget: &Budget) -> Result<Vec<bool>> {
        let setting = Setting::new(&self.0, &Contest::default().heaps(heaps))?;
        self.work(budget, |game, pace| winners(game, &setting, input, pace))
    }

    /// The output for a contest's input, in any layout. It answers all cases, or none.
    ///
    /// ```
    /// # use lastmove::*;
    /// let contest = Contest::default().input("(n c S*c)*").words("Stan wins", "Ollie wins");
    /// let judged = Game::parse("param S; take S")?.judge_with("20 3 1 3 8\n22 3 1 3 8", &contest, &Budget::default())?;
    /// assert_eq!(judged.output, "Stan wins\nOllie wins\n");
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn judge_with(&self, input: &str, contest: &Contest, budget: &Budget) -> Result<Judgement> {
        self.work(budget, |game, pace| {
            judgement(game, &checked_setting(game, contest, pace)?, input, pace)
        })
    }

    /// A program that reads a contest's input as [`Game::judge`] does, in plain numbers, and prints one of `words` for
    /// each position: the first if the player to move wins.
    ///
    /// ```
    /// # use lastmove::{Game, Language};
    /// let program = Game::parse("take 2, 3, 5")?.code(Language::Python, false, ["First", "Second"], &Default::default())?;
    /// assert!(program.contains("n mod 7 is 0 or 1"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn code(
        &self,
        language: Language,
        heaps: bool,
        words: [&str; 2],
        budget: &Budget,
    ) -> Result<String> {
        let [on_win, on_loss] = words;
        let contest = Contest::default().heaps(heaps).words(on_win, on_loss);
        self.code_with(language, &contest, budget)
    }

    /// A program that prints what [`Game::judge_with`] does: by a theorem, or else by a table that it computes.
    ///
    /// ```
    /// # use lastmove::*;
    /// let contest = Contest::default().input("t (n k)*t");
    /// let program = Game::parse("param k; take 1, 2, k")?.code_with(Language::Cpp, &contest, &Budget::default())?;
    /// assert!(program.contains("k % 3 == 0"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn code_with(
        &self,
        language: Language,
        contest: &Contest,
        budget: &Budget,
    ) -> Result<String> {
        Ok(self.program(language, contest, budget)?.source)
    }

    /// As [`Game::code_with`], with a warning if the program may be too slow.
    ///
    /// ```
    /// # use lastmove::*;
    /// assert!(Game::parse("nim")?.program(Language::Rust, &Contest::default(), &Budget::default())?.warning.is_none());
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn program(
        &self,
        language: Language,
        contest: &Contest,
        budget: &Budget,
    ) -> Result<Program> {
        self.work(budget, |game, pace| {
            program(game, &checked_setting(game, contest, pace)?, language, pace)
        })
    }

    /// Inputs with their answers, which need [`Contest::max`] or a limit for each name. The same seed gives the same files.
    /// Each case is answered three times over, so this may take three times the budget's time.
    ///
    /// ```
    /// # use lastmove::*;
    /// let tests = Game::parse("nim")?.tests(&Contest::default().heaps(true).max("1000"), 7, &Budget::default())?;
    /// assert!(tests[9].output.contains("Second"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn tests(&self, contest: &Contest, seed: u64, budget: &Budget) -> Result<Vec<TestFile>> {
        let budget = with_time_multiplied(budget, ANSWERS_A_CASE);
        self.work(&budget, |game, pace| {
            test_files(game, &checked_setting(game, contest, pace)?, seed, pace)
        })
    }
}
