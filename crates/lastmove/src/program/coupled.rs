//! What a program for a game on a list, or with a score, goes by.

use super::body::Prelude;
use super::entry::{Callee, Gives, Passed};
use super::{lists, scores};
use crate::budget::Pace;
use crate::contest::setting::Setting;
use crate::error::{Error, Result};
use crate::lists::exact::Trimming;
use crate::lists::rulebook::Rulebook;
use crate::lists::umpire::RuleStatus;
use crate::remedy::Remedy;
use crate::rules::Game;
use crate::rules::raising::never_raises;
use crate::schedule;
use lastmove_check::{Expr, FoldRule, Int};

/// A table of scores has no more heaps.
const MAX_HEAPS: u32 = lists::LONGEST;

pub enum Approach {
    Rule(FoldRule),
    Heaps,
    Slices(Trimming),
}

impl Approach {
    /// With what the program's first lines say of it.
    pub fn new(game: &Game, setting: &Setting, pace: &Pace) -> Result<(Approach, String)> {
        let coupled = game.normal.coupled.as_ref().expect("other games have no approach");
        let rules = Vec::from_iter(&coupled.moves);
        let computed = "Computed: this program fills a table from the rules, and needs no theorem.".into();
        let has_fold = |start: &Expr| start.find(&|part| matches!(part, Expr::Fold(..)).then_some(())).is_some();
        if setting.wants_move() || game.normal.coordinates.iter().flat_map(|own| &own.start).any(has_fold) {
            return Err(Error::undecided(
                "no program for a list or a score prints a move, or has a fold as a start value; use `judge`",
            ));
        } else if game.tree.list.is_none() {
            return match setting.largest_heap() {
                _ if game.width() > 1 => {
                    Err(Error::undecided("a program for a score covers one coordinate; use `judge`"))
                }
                None => Err(Error::undecided("a program for a score computes a table").with(Remedy::Largest)),
                Some(largest) if largest > MAX_HEAPS.into() => {
                    Err(Error::undecided(format!("a table of scores has heaps up to {MAX_HEAPS}")))
                }
                Some(_) if !never_raises(&scores::without_score(&game.normal, &rules), pace) => Err(Error::undecided(
                    "a program for a score fills a table from the bottom up, so no move may raise the heap; use `judge`",
                )),
                Some(_) => Ok((Approach::Heaps, computed)),
            };
        }
        if coupled.is_scored() {
            let refusal = || {
                Error::undecided(
                    "a program for a score needs moves that leave a slice of the row, and no other coordinate; use `judge`",
                )
            };
            return Ok((Approach::Slices(Trimming::of(&game.normal).ok_or_else(refusal)?), computed));
        }
        if let Some(name) = game.open_names().first() {
            let why = format!(
                "a rule for lists is found for one value of {name}, so a program cannot read {name} from the input; use `judge`"
            );
            return Err(Error::undecided(why).with(Remedy::Parameter((*name).into())));
        }
        let book = Rulebook::new(game)?;
        let knowledge =
            RuleStatus::find(&book, if setting.conjecture { schedule::BEFORE_GUESSING } else { schedule::ALL }, pace)?;
        let grounds = match &knowledge {
            RuleStatus::Proved(..) => "Proved by lastmove:",
            RuleStatus::Conjectured(..) if setting.conjecture => "NOT PROVED.",
            RuleStatus::Conjectured(..) => {
                return Err(knowledge.proved(&book).expect_err("it is a conjecture").with(Remedy::Conjecture));
            }
            RuleStatus::Unknown(error) => return Err(error.clone()),
        };
        let guess = knowledge.guess().filter(|own| !own.asks_for_moves);
        let guess = guess.ok_or_else(|| {
            Error::undecided("the rule asks whether there is a move, which no program works out; use `judge`")
        })?;
        Ok((Approach::Rule(guess.rule.clone()), format!("{grounds} {}", knowledge.statement(&book, pace))))
    }

    /// Its function, how that is called, and about how many steps a cell of its table takes.
    pub fn function(&self, prelude: &Prelude, game: &Game) -> Result<(String, Callee, Option<Int>)> {
        let normal = &game.normal;
        let heaps = Passed::Fixed(prelude.pick(["heaps", "heaps", "&heaps"]).into());
        let callee = |name: &str, passed| Callee { functions: vec![(name.into(), passed)], gives: Gives::Truth };
        let (best, mut passed) = match self {
            Approach::Rule(rule) => {
                let (text, used) =
                    lists::rule_function(prelude, normal, rule.within.as_ref(), &rule.loses[game.first as usize])?;
                let passed = [heaps].into_iter().chain(used.into_iter().map(Passed::Coordinate)).collect();
                return Ok((text, callee("loses", passed), None));
            }
            Approach::Heaps => {
                let table = Passed::Fixed(prelude.pick(["table", "table", "&mut table"]).into());
                (scores::of_heaps(prelude, normal, game.first)?, vec![table, Passed::Coordinate(0)])
            }
            Approach::Slices(trimming) => (scores::of_slices(prelude, normal, game.first, *trimming)?, vec![heaps]),
        };
        passed.extend(best.parameters.into_iter().map(Passed::Parameter));
        Ok((best.text, callee("best", passed), best.steps_a_cell))
    }
}
