//! One solver for all values of a game's open parameters, from the theorem that covers them all.

use super::solver::ByTheory;
use crate::certainty::Certainty;
use crate::heaps::oracles::general::Instance;
use crate::heaps::sums::theory_for;
use crate::methods::BoxedSolver;
use crate::solver::Solver;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::Int;
use lastmove_prove::heaps::prover::Prover;
use lastmove_rules::heaps::HeapGame;
use std::cell::RefCell;
use std::rc::Rc;

/// A solver whose parameters can be changed from one position to the next.
pub struct ForAllValues<'g> {
    solver: BoxedSolver<'g>,
    /// The values that the solver answers for at present. Its oracle shares them.
    values: Rc<RefCell<Vec<Int>>>,
}

impl<'g> ForAllValues<'g> {
    /// Proves the game with its parameters as coordinates. `is_sum` says whether a position may be other than one heap.
    pub fn prove(game: &'g HeapGame, is_sum: bool, pace: &Pace) -> Result<ForAllValues<'g>> {
        let theory = theory_for(game, !is_sum)
            .ok_or_else(|| Error::undecided("no theory decides these sums"))?;
        let (asked, of) = theory.asks(game);
        let theorem = Prover::new(&asked.lifted(), true).prove(of, pace)?;
        let values = Rc::default();
        let oracle = Instance::new(asked, theorem, Rc::clone(&values))?;
        let solver = ByTheory::new(game, theory, Box::new(oracle), Certainty::Proved);
        Ok(ForAllValues {
            solver: Box::new(solver),
            values,
        })
    }

    /// The solver for these values, which are all at least 1.
    pub fn with_values(&mut self, values: &[Int]) -> &mut dyn Solver {
        values.clone_into(&mut self.values.borrow_mut());
        &mut *self.solver
    }
}
