//! Makes the position of a case from the numbers that its layout reads, for parameters that may come with the input.

use super::arguments::Arguments;
use super::layout::Layout;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_check::{Cond, Expr, Int};
use lastmove_rules::compile::{Slots, Test};
use lastmove_rules::completer::Completer;
use lastmove_rules::kinds::AnyGame;
use lastmove_syntax::position::State;
use smallvec::SmallVec;
use std::cell::RefCell;

pub struct Assembler<'g> {
    game: &'g AnyGame,
    layout: &'g Layout,
    /// `None` if it depends on arrays that come with the input.
    completer: Option<Box<dyn Completer + 'g>>,
    /// In that case, the game with the latest values.
    latest: RefCell<Option<(Arguments, AnyGame)>>,
    /// The `where` of the parameters.
    admits: Option<Test<Int>>,
}

/// One number for each parameter. A set is used by no `where`, so any number may stand for it.
fn values(arguments: &Arguments) -> SmallVec<[Int; 4]> {
    arguments
        .parameters
        .iter()
        .map(|members| members.first().cloned().unwrap_or_default())
        .collect()
}

impl<'g> Assembler<'g> {
    /// Refuses a game whose `where` uses a set that comes with the input.
    pub fn new(game: &'g AnyGame, layout: &'g Layout) -> Result<Assembler<'g>> {
        let setup = &game.setup;
        let exprs: Vec<&Expr> = setup
            .domain
            .iter()
            .chain(&setup.admits)
            .flat_map(Cond::exprs)
            .collect();
        let is_in_where = |name: &str| exprs.iter().any(|expr| expr.mentions(name));
        if let Some(name) = layout.set_names(game).iter().find(|name| is_in_where(name)) {
            return Err(Error::input(format!(
                "a `where` cannot use {name}, a set that comes with the input; put the condition on the moves"
            )));
        }
        let admits = setup
            .admits
            .as_ref()
            .map(|cond| Slots(setup.open.clone()).test(cond));
        let completer = game
            .require_arrays()
            .is_ok()
            .then(|| game.completer(&|at| layout.reads(at)));
        Ok(Assembler {
            game,
            layout,
            completer: completer.transpose()?,
            latest: RefCell::default(),
            admits,
        })
    }

    /// Whether the parameters meet their `where`.
    pub fn admits(&self, arguments: &Arguments) -> bool {
        self.admits
            .as_ref()
            .is_none_or(|test| test.holds(&values(arguments)) == Ok(true))
    }

    /// See [`Completer::tidy`].
    pub fn tidy(&self, draft: &mut Vec<i64>) -> bool {
        self.completer
            .as_ref()
            .is_some_and(|completer| completer.tidy(draft))
    }

    /// The part with its start values. `None` if it is no position.
    pub fn complete(
        &self,
        draft: State,
        arguments: &Arguments,
        pace: &Pace,
    ) -> Result<Option<State>> {
        if let Some(completer) = &self.completer {
            return completer.complete(draft, &values(arguments), pace);
        }

        let mut latest = self.latest.borrow_mut();
        let (_, game) = match &mut *latest {
            Some(known) if known.0 == *arguments => known,
            other => other.insert((arguments.clone(), arguments.given_to(self.game)?)),
        };
        game.completer(&|at| self.layout.reads(at))?
            .complete(draft, &[], pace)
    }
}
