//! What a program goes by. Each kind of game says how its moves are written, and has a line in [`programmable`]. That gives
//! it a plain search. It may offer something faster.

use super::body::Body;
use super::computed::Storage;
use super::lookups::ZeroCase;
use super::search::{self, OnMove};
use crate::export::lookup::Lookup;
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::remedy::Remedy;
use lastmove_check::{Cycle, FoldRule, HeapTheorem, MisereQuotient, Side, Subject};
use lastmove_rules::heaps::HeapGame;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::lists::ListGame;
use lastmove_solve::contest::setting::Setting;
use lastmove_tables::rows::slices::Trimming;
use std::sync::Arc;

/// The list of the kinds of game.
pub fn programmable(game: &AnyGame) -> &dyn Programmable {
    match game {
        AnyGame::Heaps(game) => game,
        AnyGame::Lists(game) => game,
    }
}

pub trait Programmable {
    /// Writes loops over this side's moves in one part, and has `visit` write what is done with each. The body has the
    /// numbers of the part under their names, and the whole part as the list `part`.
    fn write_moves(&self, body: &mut Body, side: Side, visit: OnMove) -> Result<()>;

    /// A theorem or a table. The inner error says why there is none, and then the program searches.
    fn plan(&self, _setting: &Setting, _pace: &Pace) -> Result<Result<Plan<'_>>> {
        Ok(Err(Error::undecided("no theorem covers this game")))
    }
}

pub enum Method<'g> {
    /// These three know single heaps of a game, which in misère play may be the same moves in normal play.
    Lookup(&'g HeapGame, Lookup, Vec<ZeroCase>),
    /// With the period by which heaps are reduced first, if one is proved.
    Computing(&'g HeapGame, Storage, Option<Cycle>),
    Quotient(&'g HeapGame, Arc<MisereQuotient>),
    ListRule(&'g ListGame, FoldRule),
    ScoreTable(&'g ListGame),
    SliceTable(&'g ListGame, Trimming),
    Search,
}

/// How the parts of a position make its outcome.
#[derive(Clone, Copy, PartialEq)]
pub enum Summing {
    /// There is one part, which one function decides.
    One,
    Xor,
    Ferguson,
    /// Their values in the misère quotient are multiplied.
    Quotient,
    /// They are searched together.
    Search,
}

pub struct Plan<'g> {
    pub method: Method<'g>,
    /// What its function gives of a heap.
    pub of: Subject,
    pub summing: Summing,
    pub theorem: Option<HeapTheorem>,
    /// What the program's first lines say of it.
    pub grounds: String,
    /// For a search past the size of a table, how many positions our own met from a large one.
    pub searched: Option<u64>,
}

pub const COMPUTED: &str =
    "Computed: this program works out each position from the rules, and needs no theorem.";

impl<'g> Plan<'g> {
    /// For outcomes, with no theorem about heaps.
    pub fn of(method: Method<'g>, summing: Summing, grounds: impl Into<String>) -> Plan<'g> {
        Plan {
            method,
            of: Subject::Outcomes,
            summing,
            theorem: None,
            grounds: grounds.into(),
            searched: None,
        }
    }

    pub fn new(game: &'g AnyGame, setting: &Setting, pace: &Pace) -> Result<Plan<'g>> {
        let why = match programmable(game).plan(setting, pace)? {
            Ok(plan) => return Ok(plan),
            Err(why) => why,
        };
        let Some(largest) = setting.largest_heap() else {
            return Err(why
                .between("", ".\nA program can search instead")
                .with(Remedy::Largest));
        };
        search::positions_searched(game, setting, &largest, pace).map_err(|error| {
            if error.is_final() {
                error
            } else {
                why.between("", ".\nNor can a program search within these limits: ")
                    .followed_by(error)
            }
        })?;
        Ok(Plan::of(Method::Search, Summing::Search, COMPUTED))
    }
}
