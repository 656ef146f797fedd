//! The plan of a program: by which theorem, table or search it decides a position.
//!
//! Each kind of game says how its moves are written, and has a line in [`programmable`]. That gives it a plain search. It
//! may offer something faster.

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

/// The game as one that programs can be written for. Each kind of game has a line here.
pub fn programmable(game: &AnyGame) -> &dyn Programmable {
    match game {
        AnyGame::Heaps(game) => game,
        AnyGame::Lists(game) => game,
    }
}

/// What a kind of game must supply for programs to be written for it.
pub trait Programmable {
    /// Writes loops over this side's moves in one part, and has `visit` write what is done with each. The body has the
    /// numbers of the part under their names, and the whole part as the list `part`.
    fn write_moves(&self, body: &mut Body, side: Side, visit: OnMove) -> Result<()>;

    /// A theorem or a table. The inner error says why there is none, and then the program searches.
    fn plan(&self, _setting: &Setting, _pace: &Pace) -> Result<Result<Plan<'_>>> {
        Ok(Err(Error::undecided("no theorem covers this game")))
    }
}

/// How a program decides one part of a position.
pub enum Method<'g> {
    /// By a theorem or a conjecture. This and the next two know single heaps of a game, which in misère play may be the
    /// same moves in normal play.
    Lookup(&'g HeapGame, Lookup, Vec<ZeroCase>),
    /// From the rules. It has the period by which heaps are reduced first, if one is proved.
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
    pub subject: Subject,
    pub summing: Summing,
    pub theorem: Option<HeapTheorem>,
    /// What the program's first lines say of it.
    pub grounds: String,
    /// For a search past the size of a table, how many positions our own met from a large one.
    pub searched: Option<u64>,
}

/// The grounds of a program that uses no theorem.
pub const COMPUTED: &str =
    "Computed: this program works out each position from the rules, and needs no theorem.";

impl<'g> Plan<'g> {
    /// A plan that gives outcomes, and has no theorem about heaps.
    pub fn for_outcomes(
        method: Method<'g>,
        summing: Summing,
        grounds: impl Into<String>,
    ) -> Plan<'g> {
        Plan {
            method,
            subject: Subject::Outcomes,
            summing,
            theorem: None,
            grounds: grounds.into(),
            searched: None,
        }
    }

    /// The plan that the kind of game offers, or else a plain search if our own gets through a large position.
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
        match search::try_large_position(game, setting, &largest, pace) {
            Ok(()) => Ok(Plan::for_outcomes(
                Method::Search,
                Summing::Search,
                COMPUTED,
            )),
            Err(error) if error.is_final() => Err(error),
            Err(error) => Err(why
                .between("", ".\nNor can a program search within these limits: ")
                .followed_by(error)),
        }
    }

    /// The formulas or tables that it reads its answers from, if it goes by a theorem or a conjecture about heaps.
    pub fn lookup(&self) -> Option<&Lookup> {
        match &self.method {
            Method::Lookup(_, lookup, _) => Some(lookup),
            _ => None,
        }
    }

    /// The lookups for parameters that are 0, which its theorem does not cover.
    pub fn zero_cases(&self) -> &[ZeroCase] {
        match &self.method {
            Method::Lookup(.., cases) => cases,
            _ => &[],
        }
    }
}
