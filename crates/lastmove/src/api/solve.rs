//! Answers for positions.

use crate::budget::Budget;
use crate::error::Result;
use crate::rules::Game;
use crate::solve::coupled;
use crate::solve::solution::{Solution, solution};

impl Game {
    /// Finds the patterns of the game and, if a position is given, its winner and a winning move.
    ///
    /// ```
    /// let solution = lastmove::Game::parse("take 2, 3, 5")?.solve(Some("9"), &Default::default())?;
    /// assert_eq!(solution.outcomes.period.as_deref(), Some("7"));
    /// assert_eq!(solution.answer.unwrap().winning_move.as_deref(), Some("7"));
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn solve(&self, position: Option<&str>, budget: &Budget) -> Result<Solution> {
        self.solved(position, false, budget)
    }

    /// As [`Game::solve`], and lists the winning moves, up to 1000 of them.
    ///
    /// ```
    /// let solution = lastmove::Game::parse("take 1..3")?.solve_all_moves("[3, 3, 1]", &Default::default())?;
    /// assert_eq!(solution.answer.unwrap().moves.unwrap(), ["[2, 3, 1]", "[3, 2, 1]", "[3, 3, 0]"]);
    /// # Ok::<(), lastmove::Error>(())
    /// ```
    pub fn solve_all_moves(&self, position: &str, budget: &Budget) -> Result<Solution> {
        self.solved(Some(position), true, budget)
    }

    fn solved(&self, position: Option<&str>, all_moves: bool, budget: &Budget) -> Result<Solution> {
        let solve = if self.tree.is_coupled() { coupled::solution } else { solution };
        self.work_on_any(budget, |game, pace| solve(game, position, all_moves, pace))
    }
}
