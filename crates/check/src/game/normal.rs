//! The meaning of a syntax tree, which is called its *normal form*. Each kind of game has a type of its own, so a theorem
//! about one kind cannot be handed a game of another.

use super::heap_rules::HeapRules;
use super::list_rules::ListRules;
use super::normaliser::Normaliser;
use super::setup::Setup;
use super::tree::Tree;
use crate::limits::{Meter, Rejection, malformed};
use std::ops::Deref;

/// Is implemented by the normal form of each kind of game.
pub(super) trait Kind: Deref<Target = Setup> + Sized {
    /// Whether the rules are written for this kind.
    fn fits(game: &Tree) -> bool;

    /// Refuses whatever the rule language does not allow. `scope` has the parameters and the coordinates.
    fn new(game: &Tree, setup: Setup, scope: &mut Normaliser) -> Result<Self, Rejection>;
}

/// The normal form of a game of any kind.
#[derive(Clone, Debug)]
pub enum Normal {
    Heaps(HeapRules),
    Lists(ListRules),
}

impl Deref for Normal {
    type Target = Setup;

    fn deref(&self) -> &Setup {
        match self {
            Normal::Heaps(rules) => rules,
            Normal::Lists(rules) => rules,
        }
    }
}

impl Normal {
    /// The normal form, of the first kind that fits. Refuses whatever the rule language does not allow.
    pub fn new(game: &Tree, meter: &Meter) -> Result<Normal, Rejection> {
        let mut scope = Normaliser::of_params(game, meter)?;
        let setup = Setup::new(game, &mut scope)?;
        if HeapRules::fits(game) {
            HeapRules::new(game, setup, &mut scope).map(Normal::Heaps)
        } else if ListRules::fits(game) {
            ListRules::new(game, setup, &mut scope).map(Normal::Lists)
        } else {
            Err(malformed("its rules are of no one kind of game"))
        }
    }

    pub fn into_heaps(self) -> Option<HeapRules> {
        if let Normal::Heaps(rules) = self {
            Some(rules)
        } else {
            None
        }
    }

    pub fn into_lists(self) -> Option<ListRules> {
        if let Normal::Lists(rules) = self {
            Some(rules)
        } else {
            None
        }
    }
}
