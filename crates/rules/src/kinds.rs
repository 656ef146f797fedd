//! The list of the kinds of game. This is the one place where the kind is decided.

use crate::game::Game;
use crate::heaps::HeapGame;
use crate::ruleset::Ruleset;
use lastmove_base::error::{Error, Result, rejected};
use lastmove_base::pace::Pace;
use lastmove_check::{Limits, Meter, Normal, Rejection, Setup, Side, Tree};
use std::borrow::Cow;
use std::ops::{Deref, DerefMut};

/// Defines [`AnyGame`] with a variant for each kind, and the code that has an arm for each.
macro_rules! kinds {
    ($($kind:ident($game:ty),)*) => {
        /// A game of any kind. It can do what its [`Ruleset`] can, and has what a [`Game`] has.
        #[derive(Clone, Debug)]
        pub enum AnyGame {
            $($kind($game),)*
        }

        impl AnyGame {
            fn new(game: Game, normal: Normal) -> AnyGame {
                match normal {
                    $(Normal::$kind(normal) => AnyGame::$kind(<$game>::new(game, normal)),)*
                }
            }
        }

        impl Deref for AnyGame {
            type Target = dyn Ruleset;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(AnyGame::$kind(game) => game,)*
                }
            }
        }

        impl DerefMut for AnyGame {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match self {
                    $(AnyGame::$kind(game) => game,)*
                }
            }
        }
    };
}

// Each has the name of its normal form in the checker, and a function `new` that takes that form.
kinds! {
    Heaps(crate::heaps::HeapGame),
    Lists(crate::lists::ListGame),
}

impl AnyGame {
    /// Reads rule text, with a value for some of its parameters.
    pub fn parse(rules: &str, params: &[(&str, &str)]) -> Result<AnyGame> {
        let (tree, warnings, places) = lastmove_syntax::rules_and_remarks(rules, params)?;
        let mut game = AnyGame::from_tree(tree)?;
        game.warnings = warnings;
        game.places = places;
        Ok(game)
    }

    /// The game that a syntax tree describes. The checker's normal form of the tree decides its kind.
    pub fn from_tree(tree: Tree) -> Result<AnyGame> {
        let normal = match Normal::new(&tree, &Meter::new(Limits::default())) {
            Ok(normal) => normal,
            Err(Rejection::Malformed(why) | Rejection::Limit(why)) => {
                return Err(Error::input(why));
            }
            Err(rejection) => return Err(rejected(rejection)),
        };
        let game = Game::new(tree, Setup::clone(&normal));
        Ok(AnyGame::new(game, normal))
    }

    /// The same game with this player to move first.
    pub fn with_first(&self, first: Side) -> AnyGame {
        let mut game = self.clone();
        game.first = first;
        game
    }

    /// For a fast path that only games on heaps have.
    pub fn as_heaps(&self) -> Option<&HeapGame> {
        if let AnyGame::Heaps(game) = self {
            Some(game)
        } else {
            None
        }
    }

    /// The game with its family recognised, as far as the pace allows. Each call with a budget starts with this.
    pub fn recognised(&self, pace: &Pace) -> Cow<'_, AnyGame> {
        match self.as_heaps().and_then(|game| game.recognised(pace)) {
            Some(game) => Cow::Owned(AnyGame::Heaps(game)),
            None => Cow::Borrowed(self),
        }
    }

    /// The game for a question about all values of its open parameters. Only theorems about heaps cover those.
    pub fn for_all_values(&self, pace: &Pace) -> Result<Cow<'_, AnyGame>> {
        if let Some(game) = self.as_heaps()
            && !game.setup.open.is_empty()
        {
            let general = game.for_all_values(pace)?.into_owned();
            return Ok(Cow::Owned(AnyGame::Heaps(general)));
        }
        self.require_params()?;
        Ok(Cow::Borrowed(self))
    }
}
