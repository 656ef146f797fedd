//! What a program for a game on heaps goes by: a theorem if there is one, and else a conjecture or a table.

use super::body::Body;
use super::computed::Storage;
use super::lookups::ZeroCase;
use super::plan::{COMPUTED, Method, Plan, Programmable, Summing};
use super::search::OnMove;
use super::tree::{Head, variable};
use crate::export::exports::Exports;
use crate::export::lookup::Lookup;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_base::schedule;
use lastmove_check::{
    Convention, Expr, HeapTheorem, Int, MisereQuotient, Shape, Side, Subject, list,
};
use lastmove_prove::heaps::argued::{by_cases, worded};
use lastmove_prove::heaps::finding::Finding;
use lastmove_prove::heaps::prover::Prover;
use lastmove_prove::heaps::quotient::{has_quotient, may_repeat, quotient_of};
use lastmove_prove::heaps::task::Coverage;
use lastmove_prove::pattern::conjecture::Conjecture;
use lastmove_prove::with_theorem;
use lastmove_rules::completer::Points;
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::ruleset::Ruleset;
use lastmove_solve::contest::layout::Role;
use lastmove_solve::contest::setting::Setting;
use lastmove_solve::contest::template::Segment;
use lastmove_solve::heaps::sums::theory_for;
use lastmove_tables::heaps::faults::{Starts, look_for_faults};
use lastmove_tables::heaps::search::Search;
use std::sync::Arc;

/// A program computes a period that ends before this in about a second: of a subtraction game, and of a game that splits heaps.
const MAX_COMPUTED_SUBTRACTION: u64 = 30_000_000;
const MAX_COMPUTED_CODE: u64 = 60_000;
/// About how many numbers of a quotient a program has room for.
const MAX_QUOTIENT: usize = 11_000;

impl Programmable for HeapGame {
    fn write_moves(&self, body: &mut Body, side: Side, visit: OnMove) -> Result<()> {
        body.each_option(&self.normal, side, &mut |body, target| {
            body.open(Head::Scope);
            body.list_of_target("left", target);
            visit(body, &Expr::int(0), variable("left"));
            body.close();
            Ok(())
        })
    }

    fn plan(&self, setting: &Setting, pace: &Pace) -> Result<Result<Plan<'_>>> {
        let is_sum = setting.layout.is_sum();
        let may_compute = setting.layout.has_sets() || setting.largest_heap().is_some();
        let Some(theory) = theory_for(self, !is_sum) else {
            return without_theory(self, setting, may_compute, pace);
        };
        let (game, of) = theory.asks(self);
        let summing = match self.setup.convention {
            _ if !is_sum => Summing::One,
            Convention::Normal => Summing::Xor,
            Convention::Misere => Summing::Ferguson,
        };
        let planner = Planner {
            game,
            of,
            summing,
            setting,
            may_compute,
        };
        let why = if setting.layout.has_sets() {
            Ok(Err(Error::undecided("no theorem covers all sets")))
        } else {
            planner.by_pattern(pace)
        };
        match why? {
            Ok(plan) => Ok(Ok(plan)),
            Err(why) => planner.by_computing(why, pace).map(Ok),
        }
    }
}

/// For sums that no nim-values decide.
fn without_theory<'g>(
    game: &'g HeapGame,
    setting: &Setting,
    may_compute: bool,
    pace: &Pace,
) -> Result<Result<Plan<'g>>> {
    if let Some(plan) = by_quotient(game, setting, may_compute, pace)? {
        return Ok(Ok(plan));
    }
    // Sums of one coordinate are searched whatever the limits, since those seldom say how many heaps there are.
    if may_compute && game.width() == 1 {
        return Ok(Ok(Plan::of(Method::Search, Summing::Search, COMPUTED)));
    }
    Ok(Err(Error::undecided("no theorem covers sums of this game")))
}

/// If a quotient that is small enough covers the heaps of the input.
fn by_quotient<'g>(
    game: &'g HeapGame,
    setting: &Setting,
    has_other_way: bool,
    pace: &Pace,
) -> Result<Option<Plan<'g>>> {
    let gives_amounts = !game.digits().is_empty() && may_repeat(game);
    let gives_moves = !setting.prints(&Segment::Move) || !Ruleset::splits(game);
    if !has_quotient(game) || (setting.wants_move() && !(gives_amounts && gives_moves)) {
        return Ok(None);
    }
    look_for_faults(game, Starts::Between(&Int::ONE, &2.into()), pace)?;
    let coverage = setting
        .largest_heap()
        .and_then(|last| last.try_into().ok())
        .map_or(Coverage::All, Coverage::UpTo);
    let turn = pace.within(if has_other_way {
        schedule::BEFORE_GUESSING
    } else {
        schedule::ALL
    });
    let Ok(theorem) = Prover::new(game, false).about_sums(coverage, &turn) else {
        return Ok(None);
    };
    // An element takes about a dozen numbers, in the lists of the function `product`.
    let is_short = |quotient: &&Arc<MisereQuotient>| {
        quotient.values().len() + 12 * quotient.monoid().order() <= MAX_QUOTIENT
    };
    let grounds = format!("Proved by lastmove: {}", theorem.statement());
    Ok(quotient_of(&theorem).filter(is_short).map(|quotient| {
        Plan::of(
            Method::Quotient(game, quotient.clone()),
            Summing::Quotient,
            grounds,
        )
    }))
}

/// Looks for a way to know the single heaps that a theory of sums needs.
struct Planner<'g, 's> {
    /// The game, or in misère play perhaps the same moves in normal play.
    game: &'g HeapGame,
    of: Subject,
    summing: Summing,
    setting: &'s Setting,
    /// Whether the limits allow a table or a search.
    may_compute: bool,
}

impl<'g> Planner<'g, '_> {
    /// By a theorem, or by a conjecture if that is allowed. The inner error says why there is neither.
    fn by_pattern(&self, pace: &Pace) -> Result<Result<Plan<'g>>> {
        let Planner {
            game,
            setting,
            may_compute,
            ..
        } = *self;
        let lifted = game.for_all_values(pace).unwrap_or(game.lifted());
        match look_for_faults(&lifted, Starts::All, pace) {
            // A loop at 0 does no harm to a program that computes only what the heaps of its input reach.
            Err(error) if may_compute && error.is_endless() => {
                look_for_faults(&lifted, Starts::Between(&Int::ONE, &2.into()), pace)?
            }
            looked => looked?,
        }
        // The outcomes of a game that splits heaps may have a shorter pattern than its nim-values.
        let wanted = if setting.layout.is_sum() || setting.wants_move() {
            self.of
        } else {
            Subject::Outcomes
        };
        let turn = pace.within(if may_compute || setting.conjecture {
            schedule::BEFORE_GUESSING
        } else {
            schedule::ALL
        });
        Ok(match Prover::new(&lifted, false).find(wanted, &turn) {
            Ok(Finding::Proved(theorem)) => self.by_theorem(&lifted, theorem, wanted, pace),
            Ok(Finding::Conjectured(conjecture, why)) => self.by_conjecture(&conjecture, why),
            Ok(Finding::Unknown(why)) => Err(why),
            Err(error) if may_compute && error.is_local() => Err(error),
            Err(error) => return Err(error),
        })
    }

    fn by_theorem(
        &self,
        lifted: &HeapGame,
        theorem: HeapTheorem,
        wanted: Subject,
        pace: &Pace,
    ) -> Result<Plan<'g>> {
        let (lookup, theorem) = lookup(lifted, theorem, &pace.within(schedule::FINISHING))?;
        let (method, of) = match lookup {
            Lookup::Unlisted(cycle) => (
                Method::Computing(self.game, Storage::Table(0), Some(cycle)),
                self.of,
            ),
            _ => (
                Method::Lookup(
                    self.game,
                    lookup,
                    self.zero_cases(wanted, &pace.within(schedule::BEFORE_GUESSING))?,
                ),
                wanted,
            ),
        };
        let twin = if self.summing == Summing::Ferguson {
            ", for the nim-values that decide misere sums too"
        } else {
            ""
        };
        let grounds = format!("Proved by lastmove{twin}: {}", theorem.statement());
        Ok(Plan {
            of,
            theorem: Some(theorem),
            ..Plan::of(method, self.summing, grounds)
        })
    }

    fn by_conjecture(&self, conjecture: &Conjecture, why: Error) -> Result<Plan<'g>> {
        let Some(lookup) = Lookup::of_conjecture(self.game, conjecture) else {
            return Err(why);
        };
        if !self.setting.conjecture || !self.may_be_zero().is_empty() {
            return Err(why.with(Remedy::Conjecture));
        }
        let grounds = format!(
            "NOT PROVED. {}",
            conjecture.caveat(self.game.heap(), self.game.setup.sides())
        );
        Ok(Plan {
            of: conjecture.of,
            ..Plan::of(
                Method::Lookup(self.game, lookup, Vec::new()),
                self.summing,
                grounds,
            )
        })
    }

    /// `why` says that there is no pattern to go by.
    fn by_computing(&self, why: Error, pace: &Pace) -> Result<Plan<'g>> {
        if !self.may_compute {
            return Err(why
                .between("", ".\nA program can compute a table instead")
                .with(Remedy::Largest));
        }
        let example = self.game.example(&self.setting.layout.set_names(self.game));
        let example = example.as_ref().and_then(AnyGame::as_heaps);
        let largest = self.setting.largest_heap();
        let storage = example.map_or(Ok(Storage::Search), |example| {
            Storage::of(&self.game.normal, example, largest.as_ref(), pace)
        })?;
        let mut plan = Plan {
            of: self.of,
            ..Plan::of(
                Method::Computing(self.game, storage, None),
                self.summing,
                COMPUTED,
            )
        };
        if let (Some(example), Some(largest), Storage::Search) = (example, &largest, storage)
            && !Storage::fits_table(example, largest)
        {
            let refusal = |error| {
                why.between(
                    "",
                    format!(".\nNor can a program compute heaps up to {largest}: "),
                )
                .followed_by(error)
            };
            plan.searched =
                Some(positions_searched(example, self.of, largest, pace).map_err(refusal)?);
        }
        Ok(plan)
    }

    /// The parameters whose limits expressly allow 0.
    fn may_be_zero(&self) -> Vec<&'g str> {
        let mut names = Vec::new();
        for (field, promise) in self
            .setting
            .layout
            .fields
            .iter()
            .zip(&self.setting.promises)
        {
            if let Role::Parameter(at) = field.role
                && promise.low == Some(Int::ZERO)
            {
                names.push(self.game.open_names()[at]);
            }
        }
        names
    }

    /// A theorem holds for parameters from 1 up. Each choice of those that may be 0 gets one of its own, the larger choices
    /// before their parts.
    fn zero_cases(&self, of: Subject, pace: &Pace) -> Result<Vec<ZeroCase>> {
        let names = self.may_be_zero();
        let mut cases = Vec::new();
        for choice in (1..1usize << names.len()).rev() {
            let zeros: Vec<&str> = (0..names.len())
                .filter(|at| choice >> at & 1 == 1)
                .map(|at| names[at])
                .collect();
            let Some(AnyGame::Heaps(special)) = self.game.with_zeros(&zeros) else {
                continue;
            };
            let lifted = special.lifted();
            match Prover::new(&lifted, false)
                .prove(of, pace)
                .and_then(|theorem| lookup(&lifted, theorem, pace))
            {
                Ok((Lookup::Unlisted(_), _)) | Err(_) => {
                    let values = list(zeros.iter().map(|name| format!("{name} = 0")), "and");
                    return Err(Error::undecided(format!(
                        "the theorem is for parameters from 1 up, and none was found for {values}, which the limits allow"
                    )));
                }
                Ok((lookup, _)) => cases.push(ZeroCase {
                    zeros: zeros.into_iter().map(String::from).collect(),
                    game: special.normal.clone(),
                    lookup,
                }),
            }
        }
        Ok(cases)
    }
}

/// How a short program can hold a theorem, with the theorem in the words that it then has.
fn lookup(game: &HeapGame, theorem: HeapTheorem, pace: &Pace) -> Result<(Lookup, HeapTheorem)> {
    let theorem = worded(
        game,
        by_cases(game, theorem, &pace.within(schedule::WORDING)),
        &pace.within(schedule::WORDING),
    );
    let most_computed = if let Shape::Subtraction(_) = game.shape {
        MAX_COMPUTED_SUBTRACTION
    } else {
        MAX_COMPUTED_CODE
    };
    match with_theorem!(theorem, |hints, model| model
        .lookup(&**hints, game, &theorem, pace))
    {
        Some(lookup) if !matches!(lookup, Lookup::Unlisted(cycle) if cycle.end() > most_computed) => {
            Ok((lookup, theorem))
        }
        _ => Err(Error::undecided(
            "the pattern is too long for a program to list or to compute",
        )),
    }
}

/// Beyond any table, a program needs a game in which few positions can be reached from the largest.
fn positions_searched(game: &HeapGame, of: Subject, largest: &Int, pace: &Pace) -> Result<u64> {
    let too_many = || Error::undecided("there are too many");
    if game.is_subtraction() {
        return Err(too_many());
    }
    let turn = pace.within(schedule::BEFORE_GUESSING);
    let mut positions = 0;
    Points::new(game)?.each_between(largest, largest, pace, |corner| {
        let mut search = Search::new(game, of, &corner, &turn).map_err(|_| too_many())?;
        search
            .value(&corner, game.first, &turn)
            .map_err(|_| too_many())?;
        positions = search.solved();
        Ok(())
    })?;
    Ok(positions)
}
