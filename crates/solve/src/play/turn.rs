//! Works out a turn: the moves, who wins and why, and the move that perfect play makes.

use super::shown::{Offer, Turn};
use super::{Choice, Play};
use crate::analysis::{Advice, Analysis, analysis};
use crate::lemma;
use crate::settle::{Extras, Settled, settle};
use lastmove_base::budget::Budget;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::{Int, Period, Verified, list};
use lastmove_rules::position::Position;
use lastmove_rules::ruleset::Wanted;
use lastmove_rules::words::brief;
use lastmove_syntax::position::State;
use lastmove_tables::heaps::faults::Starts;
use std::collections::HashSet;

/// A longer canonical form explains nothing to a player.
const SHORT_FORM: usize = 40;
/// More moves than this of one part are not listed. Nobody would look through them.
const LISTED: usize = 200;
/// Once so many moves are listed in all, each further part gets only one.
const LISTED_IN_ALL: usize = 10 * LISTED;
/// However long the position is, there is room for so many moves, which leaves the player a choice.
const ALWAYS_LISTED: usize = 20;
/// Each move holds the whole position after it, so those of a long position are fewer.
const LISTED_BYTES: usize = 1 << 20;

/// The page pictures no larger heap.
const PICTURED: u32 = 500;
/// With more parts than this, their nim-values are not spelt out.
const EXPLAINED: usize = 12;

/// The moves that a player is offered.
#[derive(Default)]
struct Menu {
    choices: Vec<Choice>,
    /// Whether there are others.
    is_cut: bool,
    /// What the moves that are known to win leave, as [`Play::essence`] has it.
    winning: Vec<Vec<State>>,
    /// Whether those are all that win.
    has_all_wins: bool,
}

impl Play {
    /// Solves the position. Nothing in the result is a conjecture.
    pub fn turn(&self, budget: &Budget) -> Result<Turn> {
        let pace = Pace::start(budget)?;
        let game = self.game.recognised(&pace);
        let analysis = analysis(&game, true)?;
        analysis.look_for_faults(Starts::Heaps(&mut self.parts.iter().cloned()), &pace)?;
        let position = self.position();
        let settled = settle(&*analysis, &position, Extras::default(), &pace)?;
        let found = settled.best.clone().map_err(|why| {
            Error::undecided(format!("no winning move was found: {}", pace.say(&why)))
        })?;

        let pace = &pace.within(schedule::FINISHING);
        let theorem = analysis.theorem_at_a_glance(pace);
        let advice = match &theorem {
            Some(theorem) if found.is_some() => analysis.advice(theorem, &position, pace),
            _ => None,
        };
        // A period has no strategy to tell, but a short argument may have one.
        let advice = advice.or_else(|| {
            found.as_ref()?;
            lemma::advice(&game, &lemma::at_a_glance(&game, pace)?, &position, pace)
        });
        let change = advice
            .as_ref()
            .map(|advice| &advice.change)
            .or(found.as_ref());
        let menu = self.menu(&*analysis, &settled, pace)?;
        let best = match change {
            Some(change) => {
                // This has the referee check the move.
                change.made(&**game, &position, &[])?;
                Some(Choice::of(change)?)
            }
            None => menu
                .choices
                .iter()
                .max_by_key(|choice| self.growth(choice))
                .cloned(),
        };
        let lead = self.points[0] - self.points[1] + i128::from(settled.verdict.payoff.margin);
        let wins = |choice: &Choice| {
            (lead > 0 && best.as_ref() == Some(choice))
                || (!menu.winning.is_empty()
                    && menu.winning.contains(&self.essence(&choice.left, pace)))
        };
        let moves = menu
            .choices
            .iter()
            .map(|choice| self.offer(choice, wins(choice)))
            .collect();
        let reason = self.reason(&*analysis, &settled, theorem.as_ref(), pace);
        let hinted = if change.is_some() {
            best.as_ref()
        } else {
            None
        };
        Ok(Turn {
            position: self.to_string(),
            words: self.words(),
            parts: self
                .parts
                .iter()
                .map(|state| self.part_text(state))
                .collect(),
            mover: game.setup.partizan.then(|| game.first.to_string()),
            mover_wins: lead > 0,
            points: game
                .is_scored
                .then(|| self.points.map(|points| points.to_string())),
            is_draw: lead == 0,
            board: self.board.name(),
            rows: self.rows(),
            moves,
            more_moves: menu.is_cut,
            marks_all_wins: menu.has_all_wins,
            best: best.as_ref().map(|choice| self.offer(choice, lead > 0)),
            goal: self.goal(),
            ending: self.ending(),
            verdict: self.verdict(lead, reason),
            hint: self.hint(hinted, advice.as_ref(), lead),
            invariant: self.invariant(&settled, theorem.as_ref()),
        })
    }

    /// The game after one of the moves of [`Play::turn`].
    pub fn follow(&self, made: &Offer) -> Play {
        self.after(&made.choice)
    }

    /// Lists the moves, as many as a player can use, and marks those that win where that is quick.
    fn menu(&self, analysis: &dyn Analysis, settled: &Settled, pace: &Pace) -> Result<Menu> {
        let is_won = settled.verdict.payoff.is_won() && !self.game.is_scored;
        let mut menu = Menu {
            has_all_wins: !is_won && !self.game.is_scored,
            ..Menu::default()
        };
        for part in 0..self.parts.len() {
            let is_full = menu.choices.len() >= LISTED_IN_ALL;
            let most = if is_full { 1 } else { LISTED };
            let choices = self.choices(part, &Wanted::Some(most), most, pace)?;
            menu.is_cut |= is_full || choices.len() == LISTED;
            menu.choices.extend(choices);
        }
        // Of one small heap, the page marks all moves that win, also those past the end of the list.
        let is_pictured = |state: &State| {
            self.game.takes_stones() && state.iter().all(|size| *size <= PICTURED.into())
        };
        if is_won && matches!(&self.parts[..], [state] if !menu.is_cut || is_pictured(state)) {
            self.mark_wins(analysis, &mut menu, pace)?;
        }
        let room = (LISTED_BYTES / self.to_string().len()).max(ALWAYS_LISTED);
        menu.is_cut |= menu.choices.len() > room;
        menu.choices.truncate(room);
        Ok(menu)
    }

    /// Finds all winning moves of the only part, and adds those that the menu lacks.
    fn mark_wins(&self, analysis: &dyn Analysis, menu: &mut Menu, pace: &Pace) -> Result<()> {
        let extras = Extras {
            all_moves: true,
            ..Extras::default()
        };
        let marking = pace.within(schedule::MARKING);
        let settled = settle(analysis, &self.position(), extras, &marking);
        let Ok(Settled { all: Some(all), .. }) = settled else {
            return Ok(());
        };
        menu.has_all_wins = all.stopped.is_none();
        let mut listed: HashSet<Vec<State>> = menu
            .choices
            .iter()
            .map(|choice| self.essence(&choice.left, pace))
            .collect();
        for change in &all.moves {
            let choice = Choice::of(change)?;
            let essence = self.essence(&choice.left, pace);
            if listed.insert(essence.clone()) {
                menu.choices.push(choice);
            }
            menu.winning.push(essence);
        }
        Ok(())
    }

    /// How much larger a move leaves the position. A loser picks the move that leaves most to play for.
    fn growth(&self, choice: &Choice) -> Int {
        let size = |state: &State| -> Int {
            if self.game.has_list() {
                state[self.game.numbers().len()..]
                    .iter()
                    .map(|entry| entry + 1)
                    .sum()
            } else {
                self.game.given().map(|at| &state[at]).sum()
            }
        };
        choice.left.iter().map(size).sum::<Int>() - size(&self.parts[choice.part])
    }

    /// How the game is won.
    fn goal(&self) -> String {
        let game = &self.game;
        let usual = match (game.is_scored, game.is_misere()) {
            (true, _) => "Whoever has more points at the end wins",
            (false, true) => "Whoever cannot move wins, so the last move loses",
            (false, false) => "Whoever cannot move loses",
        };
        let unless = if game.setup.endings.is_empty() {
            ""
        } else {
            ", unless an `end` rule says otherwise"
        };
        let endless = if game.setup.endless {
            " Play that never ends is a draw."
        } else {
            ""
        };
        format!("{usual}{unless}.{endless}")
    }

    /// What follows "there is no move", where that does not simply lose.
    fn ending(&self) -> &'static str {
        if self.game.is_scored {
            ", so the points decide"
        } else if !self.game.setup.endings.is_empty() {
            ", so the rules for the end decide"
        } else if self.game.is_misere() {
            ", and in misère play whoever cannot move wins"
        } else {
            ""
        }
    }

    /// Who wins, if the player to move ends up so many points ahead.
    fn verdict(&self, lead: i128, reason: Option<String>) -> String {
        if lead == 0 {
            return "With best play it ends in a draw.".into();
        }
        let mover = match (self.game.setup.partizan, &reason) {
            (true, _) => format!("{}, who is to move,", self.game.first),
            (false, Some(_)) => "the player to move".into(),
            (false, None) => "The player to move".into(),
        };
        let margin = if self.game.is_scored {
            format!(" by {}", lead.abs())
        } else {
            String::new()
        };
        let reason = reason.map_or(String::new(), |reason| format!("{reason}, so "));
        let result = if lead > 0 { "wins" } else { "loses" };
        format!("{reason}{mover} {result}{margin}.")
    }

    /// Why the position is won or lost, if it can be said in a few words.
    fn reason(
        &self,
        analysis: &dyn Analysis,
        settled: &Settled,
        theorem: Option<&Verified>,
        pace: &Pace,
    ) -> Option<String> {
        if let [heap] = &self.parts[..]
            && let Some(theorem) = theorem
            && let Some(Period {
                period, preperiod, ..
            }) = theorem.certificate().claim.period()
            && heap[0] >= *preperiod
            && *period > Int::ONE
        {
            let size = brief(&heap[0].to_string());
            return Some(format!("{size} mod {period} is {}", &heap[0] % period));
        }
        if let Some(form) = &settled.canonical_form {
            if form.len() > SHORT_FORM {
                return None;
            }
            return Some(format!("Its value is {form}"));
        }
        if self.game.has_values() && (2..=EXPLAINED).contains(&self.parts.len()) {
            return self.nim_sum_in_words(analysis, pace);
        }
        None
    }

    /// States the nim-value of each part, and their XOR. `None` if one of them is not found.
    fn nim_sum_in_words(&self, analysis: &dyn Analysis, pace: &Pace) -> Option<String> {
        let mut values = Vec::new();
        for state in &self.parts {
            let part = Position::of(state.clone());
            let settled = settle(analysis, &part, Extras::default(), pace).ok()?;
            values.push(settled.nim_value?.0);
        }
        let total = values.iter().fold(Int::ZERO, |total, value| total ^ value);
        let values = list(values, "and");
        Some(brief(&format!(
            "The nim-values are {values}. Their XOR is {total}"
        )))
    }

    /// Advice for the player to move. `best` is a winning move or, in a game with a score, a best one.
    fn hint(&self, best: Option<&Choice>, advice: Option<&Advice>, lead: i128) -> String {
        let Some(best) = best else {
            return "Every move leaves a position that the other player wins.".into();
        };
        let case = advice
            .and_then(|advice| advice.case.as_ref())
            .map_or(String::new(), |case| format!(" The strategy says: {case}"));
        let good = if self.game.is_scored || lead == 0 {
            "best"
        } else {
            "winning"
        };
        format!("A {good} move is to {}.{case}", self.label(best))
    }

    /// A sentence on what each move of the winner keeps true.
    fn invariant(&self, settled: &Settled, theorem: Option<&Verified>) -> String {
        let has_sums = self.parts.len() > 1
            || self
                .game
                .as_heaps()
                .is_some_and(|game| game.normal.splits());
        if self.game.is_scored {
            return "A best move makes its score, less the other player's margin after it, as large as it can be.".into();
        }
        if self.game.setup.endless {
            return "The winner always leaves a lost position that is nearer to the end. In a draw, neither player can.".into();
        }
        if has_sums && self.game.has_values() {
            return "The winner always leaves heaps whose nim-values have an XOR of 0.".into();
        }
        if has_sums && settled.canonical_form.is_some() {
            return "Left wins by always leaving a value of at least 0, and Right by leaving one of at most 0.".into();
        }
        if self.parts.len() == 1
            && let Some(statement) = theorem.map(Verified::statement)
            && !statement.contains('\n')
        {
            return format!("The winner always leaves a losing position. {statement}");
        }
        "The winner always leaves a position that the player to move loses.".into()
    }
}
