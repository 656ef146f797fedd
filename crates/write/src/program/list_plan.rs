//! The plan of a program for a game on a list, or with a score: a rule for all lists, or a table.

use super::body::Body;
use super::folds::LONGEST;
use super::list_moves::ListMoves;
use super::plan::{Method, Plan, Programmable, Summing};
use super::scores::without_score;
use super::search::{OnMove, entries_of_part, visit_heaps};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_base::schedule;
use lastmove_check::{Clause, Expr, ListClause, Side};
use lastmove_prove::lists::prover::RuleStatus;
use lastmove_rules::heaps::raising::never_raises;
use lastmove_rules::lists::ListGame;
use lastmove_rules::lists::rulebook::Rulebook;
use lastmove_solve::contest::setting::Setting;
use lastmove_tables::rows::slices::Trimming;

/// The grounds of a program that fills a table of scores.
const TABLED: &str = "Computed: this program fills a table from the rules, and needs no theorem.";
/// To print a move by a rule, a program lists all moves, and keeps a list for each. So it takes entries up to this only.
const MAX_LISTED: u32 = 10_000;

impl Programmable for ListGame {
    /// Writes the loops over this side's moves of a list, or of a heap with a score, and visits each.
    fn write_moves(&self, body: &mut Body, side: Side, visit: OnMove) -> Result<()> {
        if let Some(kind) = &self.normal.list {
            let list = entries_of_part(body, self);
            let moves = ListMoves {
                game: self,
                kind,
                list: &list,
            };
            return moves.write(body, side, visit);
        }
        for rule in self.normal.moves_of(side) {
            let unscored = without_score(&self.normal, [rule]);
            let score = rule.score.clone().unwrap_or(Expr::int(0));
            body.each_option(&unscored, Side::Left, &mut |body, target| {
                visit_heaps(body, target, &score, visit);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Goes by a table in a game with a score, and else looks for a rule that decides all lists.
    fn plan(&self, setting: &Setting, pace: &Pace) -> Result<Result<Plan<'_>>> {
        if self.is_scored {
            let method = score_table(self, setting, pace);
            return Ok(method.map(|method| Plan::for_outcomes(method, Summing::One, TABLED)));
        }
        if let Some(name) = self.open_names().first() {
            return Ok(Err(Error::undecided(format!(
                "a rule for lists is found for one value of {name} only"
            ))));
        }
        if setting.wants_move()
            && setting
                .largest_heap()
                .is_none_or(|largest| largest > MAX_LISTED.into())
        {
            return Ok(Err(Error::undecided(format!(
                "a program lists the moves of a list for entries up to {MAX_LISTED} only"
            ))));
        }
        let mut status = RuleStatus::default();
        status.advance(
            &Rulebook::new(self)?,
            &pace.within(schedule::LIST_RULE_TURNS[0]),
        )?;
        Ok(by_rule(self, &status, setting, pace))
    }
}

/// The table for a game with a score: over the slices of its row, or over its one heap. The error says why none will do.
fn score_table<'g>(game: &'g ListGame, setting: &Setting, pace: &Pace) -> Result<Method<'g>> {
    if setting.wants_move() {
        return Err(Error::undecided("a table of scores gives no move"));
    }
    if game.has_list() {
        return slice_table(game);
    }
    if game.width() > 1
        || setting
            .largest_heap()
            .is_none_or(|largest| largest > LONGEST.into())
    {
        return Err(Error::undecided(format!(
            "a table of scores is for one heap of up to {LONGEST}"
        )));
    }
    if !never_raises(&without_score(&game.normal, &game.normal.moves), pace) {
        return Err(Error::undecided(
            "a table of scores is filled from the bottom up, so no move may raise the heap",
        ));
    }
    Ok(Method::ScoreTable(game))
}

/// The table over the slices of a row, if each move leaves a slice and has no clause but `if`.
fn slice_table(game: &ListGame) -> Result<Method<'_>> {
    let is_test = |clause: &ListClause| matches!(clause, ListClause::Plain(Clause::If(_)));
    let has_no_loop = game
        .normal
        .moves
        .iter()
        .all(|rule| rule.clauses.iter().all(is_test));
    match Trimming::of(&game.normal) {
        Some(trimming) if has_no_loop => Ok(Method::SliceTable(game, trimming)),
        _ => Err(Error::undecided(
            "a table needs moves that leave a slice of the row, with no `for` and no other coordinate",
        )),
    }
}

/// The plan that goes by the rule that was found, if it is proved or the user allows a conjecture.
fn by_rule<'g>(
    game: &'g ListGame,
    status: &RuleStatus,
    setting: &Setting,
    pace: &Pace,
) -> Result<Plan<'g>> {
    let (grounds, rule) = match (status.theorem(game), status.rule()) {
        (Ok(_), Some(rule)) => ("Proved by lastmove:", rule),
        (Err(_), Some(rule)) if setting.conjecture => ("NOT PROVED.", rule),
        (Err(why), Some(_)) => return Err(why.with(Remedy::Conjecture)),
        (theorem, None) => return Err(theorem.expect_err("a theorem has its rule")),
    };
    if rule.asks_for_moves {
        return Err(Error::undecided(
            "the rule asks whether there is a move, which no program works out",
        ));
    }
    Ok(Plan::for_outcomes(
        Method::ListRule(game, rule.rule.clone()),
        Summing::One,
        format!("{grounds} {}", status.statement(game, pace)),
    ))
}
