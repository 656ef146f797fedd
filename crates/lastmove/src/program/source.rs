//! What a program goes by: a theorem if there is one, and else a conjecture or the rules themselves.

use super::cases::Summing;
use super::computed::Storage;
use super::coupled::Approach;
use super::lookups::ZeroCase;
use crate::budget::Pace;
use crate::contest::layout::Role;
use crate::contest::setting::Setting;
use crate::error::{Error, Result};
use crate::export::exports::Exports;
use crate::export::lookup::Lookup;
use crate::prove::argued::{by_cases, worded};
use crate::prove::finding::Finding;
use crate::prove::prover::Prover;
use crate::prove::quotient::{has_quotient, may_repeat, quotient_of};
use crate::prove::task::Coverage;
use crate::prove::with_theorem;
use crate::remedy::Remedy;
use crate::rules::Game;
use crate::rules::position::Validator;
use crate::schedule;
use crate::solve::sums::theory_for;
use crate::table::faults::{Starts, look_for_faults};
use crate::table::search::Search;
use lastmove_check::{Convention, Cycle, Int, MisereQuotient, Shape, Subject, Verified, list};
use std::borrow::Cow;
use std::sync::Arc;

/// A program computes a period that ends before this: of a subtraction game, and of a game that splits heaps.
const MAX_UNLISTED: [u64; 2] = [30_000_000, 60_000];

/// About how many numbers of a quotient a program has room for.
const MAX_QUOTIENT: usize = 11_000;

pub enum Method {
    Lookup(Lookup, Vec<ZeroCase>),
    /// With the period by which heaps are reduced first, if one is proved.
    Computing(Storage, Option<Cycle>),
    Quotient(Arc<MisereQuotient>),
    Coupled(Approach),
}

pub struct Blueprint<'g> {
    /// The game whose single heaps the program knows.
    pub game: Cow<'g, Game>,
    pub of: Subject,
    pub summing: Summing,
    pub method: Method,
    pub theorem: Option<Verified>,
    /// What the program's first lines say of it.
    pub grounds: String,
    /// For a search past the size of a table, how many positions our own met from the largest one.
    pub searched: Option<u64>,
}

/// The method, and the grounds, of a theorem that a short program can hold.
fn by_theorem(game: &Game, theorem: Verified, pace: &Pace) -> Result<(Method, Verified)> {
    let theorem =
        worded(game, by_cases(game, theorem, &pace.within(schedule::WORDING)), &pace.within(schedule::WORDING));
    let lookup = with_theorem!(theorem, |hints, model| model.lookup(&**hints, game, &theorem, pace));
    let can_compute =
        |cycle: &Cycle| cycle.end() <= MAX_UNLISTED[usize::from(!matches!(game.shape, Shape::Subtraction(_)))];
    match lookup {
        Some(Lookup::Unlisted(cycle)) if can_compute(&cycle) => {
            Ok((Method::Computing(Storage::Table(0), Some(cycle)), theorem))
        }
        None | Some(Lookup::Unlisted(_)) => {
            Err(Error::undecided("the pattern is too long for a program to list or to compute"))
        }
        Some(lookup) => Ok((Method::Lookup(lookup, Vec::new()), theorem)),
    }
}

impl<'g> Blueprint<'g> {
    pub fn new(game: &'g Game, setting: &Setting, pace: &Pace) -> Result<Blueprint<'g>> {
        if let Some(coupled) = &game.normal.coupled {
            let (approach, grounds) = Approach::new(game, setting, pace)?;
            let (summing, method) =
                (if coupled.is_scored() { Summing::Score } else { Summing::List }, Method::Coupled(approach));
            return Ok(Blueprint::of_outcomes(game, summing, method, grounds));
        }
        let (is_sum, has_sets) = (setting.layout.is_sum(), setting.layout.has_sets());
        let summing = match (is_sum, game.normal.convention) {
            (false, _) => Summing::OneHeap,
            (true, Convention::Normal) => Summing::Xor,
            (true, Convention::Misere) => Summing::Ferguson,
        };
        let may_compute = has_sets || setting.largest_heap().is_some();
        let Some(theory) = theory_for(game, !is_sum) else {
            if let Some(plan) = Blueprint::by_quotient(game, setting, may_compute, pace)? {
                return Ok(plan);
            }
            let error = Error::undecided("no theorem covers sums of this game, so a program must search them");
            return match may_compute {
                true if game.width() == 1 => {
                    Ok(Blueprint::computing(Cow::Borrowed(game), Subject::Outcomes, Summing::Whole, Storage::Sums))
                }
                true => Err(error.between("", ", which it does for one coordinate only; `judge` searches them")),
                false => Err(error.with(Remedy::Largest)),
            };
        };
        let (asked, of) = theory.asks(game);
        // The outcomes of a game that splits heaps may have a shorter pattern than its nim-values.
        let wanted = if is_sum || setting.wants_move() { of } else { Subject::Outcomes };
        let mut stopped = Error::undecided("no theorem covers all sets");
        if !has_sets {
            let (lifted, has_other_way) =
                (asked.for_all_values(pace).unwrap_or(asked.lifted()), may_compute || setting.conjecture);
            // A loop at 0 does no harm to a program that computes only what the heaps of its input reach.
            look_for_faults(&lifted, Starts::All, pace).or_else(|error| match may_compute && error.is_endless() {
                true => look_for_faults(&lifted, Starts::Between(&Int::ONE, &2.into()), pace),
                false => Err(error),
            })?;
            let turn = pace.within(if has_other_way { schedule::BEFORE_GUESSING } else { schedule::ALL });
            let mut prover = Prover::new(&lifted, false);
            let finding = match prover.find(wanted, &turn) {
                Err(error) if may_compute && error.is_local() => Finding::Unknown(error),
                finding => finding?,
            };
            let plan = |of, method, theorem, grounds| {
                Ok(Blueprint { game: asked.clone(), of, summing, method, theorem, grounds, searched: None })
            };
            stopped = match finding {
                Finding::Proved(theorem) => match by_theorem(&lifted, theorem, &pace.within(schedule::FINISHING))
                    .and_then(|(method, theorem)| {
                        Ok((with_zero_cases(method, &asked, setting, wanted, &turn)?, theorem))
                    }) {
                    Ok((method, theorem)) => {
                        let twin = if let Cow::Owned(_) = asked {
                            ", for the nim-values that decide misere sums too"
                        } else {
                            ""
                        };
                        let grounds = format!("Proved by lastmove{twin}: {}", theorem.statement());
                        return plan(
                            if let Method::Lookup(..) = method { wanted } else { of },
                            method,
                            Some(theorem),
                            grounds,
                        );
                    }
                    Err(error) => error,
                },
                Finding::Conjectured(conjecture, error) => match Lookup::of_conjecture(&asked, &conjecture) {
                    Some(lookup) if setting.conjecture && may_be_zero(game, setting).is_empty() => {
                        let caveat = conjecture.caveat(game.heap(), game.normal.sides());
                        return plan(
                            conjecture.of,
                            Method::Lookup(lookup, Vec::new()),
                            None,
                            format!("NOT PROVED. {caveat}"),
                        );
                    }
                    Some(_) => error.with(Remedy::Conjecture),
                    None => error,
                },
                Finding::Unknown(error) => error,
            };
        }
        if !may_compute {
            return Err(stopped.between("", ".\nA program can compute a table instead").with(Remedy::Largest));
        }
        let small = asked.example(&setting.layout.set_names(game));
        let largest = setting.largest_heap();
        let storage = match &small {
            Some(small) => Storage::of(&asked.normal, small, largest.as_ref(), pace)?,
            None => Storage::Search,
        };
        let mut searched = None;
        if let (Some(small), Some(largest), Storage::Search) = (&small, &largest, storage)
            && !Storage::fits_table(small, largest)
        {
            searched = Some(positions_searched(small, of, largest, pace).map_err(|error| {
                stopped.between("", format!(".\nNor can a program compute heaps up to {largest}: ")).followed_by(error)
            })?);
        }
        Ok(Blueprint { searched, ..Blueprint::computing(asked, of, summing, storage) })
    }

    /// If a quotient that is small enough covers the heaps of the input.
    fn by_quotient(
        game: &'g Game,
        setting: &Setting,
        has_other_way: bool,
        pace: &Pace,
    ) -> Result<Option<Blueprint<'g>>> {
        if !has_quotient(game) || (setting.wants_move() && (game.digits().is_empty() || !may_repeat(game))) {
            return Ok(None);
        }
        look_for_faults(game, Starts::Between(&Int::ONE, &2.into()), pace)?;
        let coverage =
            setting.largest_heap().and_then(|last| last.try_into().ok()).map_or(Coverage::All, Coverage::UpTo);
        let turn = pace.within(if has_other_way { schedule::BEFORE_GUESSING } else { schedule::ALL });
        let Ok(theorem) = Prover::new(game, false).about_sums(coverage, &turn) else { return Ok(None) };
        let is_short = |own: &&Arc<MisereQuotient>| own.values().len() + 12 * own.monoid().order() <= MAX_QUOTIENT;
        let method = quotient_of(&theorem).filter(is_short).cloned().map(Method::Quotient);
        let grounds = format!("Proved by lastmove: {}", theorem.statement().replace('è', "e"));
        Ok(method.map(|method| Blueprint::of_outcomes(game, Summing::Quotient, method, grounds)))
    }

    fn of_outcomes(game: &'g Game, summing: Summing, method: Method, grounds: String) -> Blueprint<'g> {
        let game = Cow::Borrowed(game);
        Blueprint { game, of: Subject::Outcomes, summing, method, theorem: None, grounds, searched: None }
    }

    fn computing(game: Cow<'g, Game>, of: Subject, summing: Summing, storage: Storage) -> Blueprint<'g> {
        let grounds = "Computed: this program works out each position from the rules, and needs no theorem.".into();
        Blueprint {
            game,
            of,
            summing,
            method: Method::Computing(storage, None),
            theorem: None,
            grounds,
            searched: None,
        }
    }
}

/// The parameters whose limits expressly allow 0.
fn may_be_zero<'g>(game: &'g Game, setting: &Setting) -> Vec<&'g str> {
    let mut names = Vec::new();
    for (field, promise) in setting.layout.fields.iter().zip(&setting.promises) {
        if let Role::Parameter(at) = field.role
            && promise.low == Some(Int::ZERO)
        {
            names.push(game.open_names()[at]);
        }
    }
    names
}

/// A theorem holds for parameters from 1 up. Each choice of those that may be 0 gets one of its own, the larger choices
/// before their parts.
fn with_zero_cases(method: Method, game: &Game, setting: &Setting, of: Subject, pace: &Pace) -> Result<Method> {
    let Method::Lookup(lookup, _) = method else { return Ok(method) };
    let names = may_be_zero(game, setting);
    let mut cases = Vec::new();
    for choice in (1..1usize << names.len()).rev() {
        let zeros = Vec::from_iter((0..names.len()).filter(|at| choice >> at & 1 == 1).map(|at| names[at]));
        let Some(special) = game.with_zeros(&zeros) else { continue };
        let lifted = special.lifted();
        let found = Prover::new(&lifted, false).prove(of, pace).and_then(|theorem| by_theorem(&lifted, theorem, pace));
        let Ok((Method::Lookup(lookup, _), _)) = found else {
            let values = list(zeros.iter().map(|name| format!("{name} = 0")), "and");
            return Err(Error::undecided(format!(
                "the theorem is for parameters from 1 up, and none was found for {values}, which the limits allow"
            )));
        };
        let zeros = zeros.into_iter().map(String::from).collect();
        cases.push(ZeroCase { zeros, game: special.normal.clone(), lookup });
    }
    Ok(Method::Lookup(lookup, cases))
}

/// Beyond any table, a program needs a game in which few positions can be reached from the largest.
fn positions_searched(game: &Game, of: Subject, largest: &Int, pace: &Pace) -> Result<u64> {
    let too_many = || Error::undecided("there are too many");
    if game.is_subtraction() {
        return Err(too_many());
    }
    let turn = pace.within(schedule::BEFORE_GUESSING);
    let mut positions = 0;
    Validator::new(game, "")?.each_between(largest, largest, pace, |corner| {
        let mut search = Search::new(game, of, &corner, &turn).map_err(|_| too_many())?;
        search.value(&corner, game.first, &turn).map_err(|_| too_many())?;
        positions = search.solved();
        Ok(())
    })?;
    Ok(positions)
}
