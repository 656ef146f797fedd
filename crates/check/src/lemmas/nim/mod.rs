//! **Nim in disguise.** Let each position of an impartial game stand for some heaps, which are called *counted*. Let the game
//! end, and suppose:
//!
//! 1. Each move changes exactly one counted heap.
//! 2. Each counted heap can be lowered to any smaller size, by a move that changes no other.
//!
//! Then in normal play a position is lost exactly when the XOR X of the counted heaps is 0 (Bouton, 1901). A move from h to v
//! changes X by h ⊕ v, which is not 0. If X is not 0, some h has the highest 1 of X, so h ⊕ X < h, and lowering h to that
//! makes the XOR 0. A sum of positions meets the premises too, with the counted heaps of all its parts.
//!
//! **Misère play** also needs: 3. where all counted heaps are 0 and there is a move, some move raises one to 1. Call a heap
//! *big* if it is at least 2. A position is lost exactly when none is big and X is 1, or some is big and X is 0. With no big
//! heap and X = 1, there is a move, and each gives X = 0 or exactly one big heap. With no big heap and X = 0, a 1 can be lowered,
//! or 3 applies, or there is no move. With one big heap X is not 0, and that heap can be lowered to 0 or 1 to make X = 1. With two or more, each
//! move leaves one, and the rule of normal play applies.
//!
//! **Up to k heaps** (Moore, 1910). In normal play, let each move lower from 1 to k counted heaps and change no other, and let
//! any such lowering be possible. Then a position is lost exactly when each binary place has a multiple of k + 1 ones. In the
//! highest place that a move changes, from 1 to k ones become 0. From any other position, mend the places from the top. A
//! heap that has lost a 1 is free in all lower places. With f free heaps, and e ones mod k + 1 in the others: if e = 0, write
//! 0s; if e + f > k, write k + 1 - e ones in free heaps; and otherwise clear e ones, which leaves e + f ≤ k heaps free.
//!
//! **Places.** Let the counted heaps be the places of the odd entries. A move may then change two of them, if it changes the
//! parity of just two entries, and it is enough for 2 that the parities in the places h and v change. That too changes X by
//! h ⊕ v. This is for normal play.
//!
//! [`counted`] has the ways to read a position, [`local`] prepares the rules, and [`premises`] checks them.

mod counted;
pub mod local;
mod premises;

pub use counted::Counted;
pub use premises::Premises;

use super::{Coverage, Result, Verdicts};
use crate::argument::sum;
use crate::english::Math;
use crate::game::concrete::{Interpreter, State};
use crate::game::{
    Cond, Convention, Expr, Fold, Function, Normal, Op, Outcome, Relation::*, Side, View,
};
use crate::int::Int;
use crate::limits::{Meter, require};
use crate::theorems::folds::Descent;
use local::LocalGame;
use serde::{Deserialize, Serialize};

/// The largest k. Each choice of up to k heaps is checked.
pub const MAX_WIDTH: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NimProof {
    pub counted: Counted,
    /// k: the most heaps that a move changes.
    pub width: usize,
    /// As in a [`FoldsProof`](crate::FoldsProof). They serve to show that the game ends.
    pub facts: Vec<Cond>,
    pub descent: Descent,
    pub lowerings: Vec<Lowering>,
    /// For premise 3. One of them serves, with the pieces of the move that is known to exist.
    pub climbs: Vec<Climb>,
}

/// How to lower some chosen heaps. Its expressions may use the names of [`chosen`], [`between`] and [`goal`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lowering {
    pub when: Option<Cond>,
    /// An index into the rules of the [`LocalGame`].
    pub rule: usize,
    /// The chosen heaps, ascending: by their indices among the counted numbers, or by those of their entries in the pattern.
    pub at: Vec<usize>,
    /// The length of each stretch of the pattern.
    pub lengths: Vec<Expr>,
    /// A value for each `for`. It may also use the names of the pattern.
    pub values: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Climb {
    pub rule: usize,
    pub values: Vec<Expr>,
}

/// The name of a chosen entry, counted from 0.
pub fn chosen(index: usize) -> String {
    format!("#chosen{index}")
}

/// In a row, the name of the stretch before that chosen entry, or after the last. In a bag, number 0 is all the others.
pub fn between(index: usize) -> String {
    format!("#between{index}")
}

/// The name of the size to which a chosen heap is to be lowered.
pub fn goal(index: usize) -> String {
    format!("#goal{index}")
}

/// A verified reading of a game as Nim.
#[derive(Debug)]
pub struct Disguise {
    counted: Counted,
    width: usize,
    within: Option<Cond>,
}

impl NimProof {
    pub(super) fn verify(&self, game: &Normal, meter: &Meter) -> Result<Disguise> {
        let local = LocalGame::new(game, &self.counted, self.width, meter)?;
        let is_misere = game.convention == Convention::Misere;
        require(
            !is_misere || (self.width == 1 && !matches!(self.counted, Counted::Places { .. })),
            "in misère play each move must change one heap",
        )?;
        local.require_end(&self.facts, &self.descent, meter)?;
        let premises = Premises::new(&local, meter)?;
        premises.require_sizes()?;
        for rule in &local.rules.moves {
            premises.require_change(rule)?;
            if is_misere {
                premises.require_climb(rule, &self.climbs)?;
            }
        }
        premises.require_lowerings(&self.lowerings)?;
        Ok(Disguise {
            counted: self.counted.clone(),
            width: self.width,
            within: local.within,
        })
    }
}

impl Disguise {
    /// Where the player to move loses, in the rule language.
    fn losing(&self, game: &Normal) -> Cond {
        let modulus = Expr::int(self.width + 1);
        let is = |expr: &Expr, relation, number: u8| expr.clone().is(relation, Expr::int(number));
        let heaps = self.counted.heaps(game);
        let xor = Fold::Xor.of(heaps.clone());
        match &self.counted {
            Counted::Numbers(numbers) if self.width == 1 => sum::losing(numbers, game.convention),
            Counted::Numbers(numbers) => is(
                &Expr::Call(Function::Uneven, [&[modulus], &numbers[..]].concat()),
                Eq,
                0,
            ),
            _ if self.width > 1 => {
                let name = counted::entry_name(game);
                let is_uneven = is(&Expr::name(name).op(Op::Mod, modulus), Ne, 0);
                is(
                    &Fold::Len.of(View::Columns.of(heaps).each(
                        name,
                        Expr::name(name),
                        Some(is_uneven),
                    )),
                    Eq,
                    0,
                )
            }
            _ if game.convention == Convention::Normal => is(&xor, Eq, 0),
            _ => {
                let largest = Fold::Max.of(heaps);
                Cond::Or(vec![
                    Cond::And(vec![is(&largest, Le, 1), is(&xor, Eq, 1)]),
                    Cond::And(vec![is(&largest, Ge, 2), is(&xor, Eq, 0)]),
                ])
            }
        }
    }
}

impl Verdicts for Disguise {
    fn coverage(&self, game: &Normal, _: Side) -> Coverage {
        Coverage::Exactly {
            within: self.within.clone(),
            loses: Some(self.losing(game)),
        }
    }

    fn outcome(
        &self,
        game: &Normal,
        rules: &Interpreter,
        parts: &[State],
        mover: Side,
    ) -> Result<Option<Outcome>> {
        if let [part] = parts {
            return self.coverage(game, mover).outcome(rules, part);
        }
        if self.width > 1 || self.within.is_some() {
            return Ok(None);
        }
        let mut heaps = Vec::new();
        for part in parts {
            heaps.extend(rules.names(part).list(&self.counted.heaps(game))?);
        }
        let xor = heaps.iter().fold(Int::ZERO, |xor, heap| xor ^ heap);
        let is_endgame =
            game.convention == Convention::Misere && heaps.iter().all(|heap| *heap <= Int::ONE);
        Ok(Some(Outcome::lost_if(
            xor == Int::from(u8::from(is_endgame)),
        )))
    }

    fn statement(&self, game: &Normal, math: Math) -> Option<String> {
        let scope = match (&self.within, &self.counted) {
            (
                Some(_),
                Counted::Gaps {
                    spacing: 0, floor, ..
                },
            ) => format!("Let the entries never fall, and be at least {floor}. "),
            (Some(_), Counted::Gaps { floor, .. }) => {
                format!("Let each entry exceed the one before, and be at least {floor}. ")
            }
            _ => String::new(),
        };
        let heaps = self.counted.words(game, math);
        let when = match game.convention {
            _ if self.width > 1 => format!(
                "each binary place has a multiple of {} ones among {heaps}",
                self.width + 1
            ),
            Convention::Normal => format!("the XOR of {heaps} is 0"),
            Convention::Misere => format!(
                "the XOR of {heaps} is 1 and none of those is above 1, or that XOR is 0 and one of them is above 1"
            ),
        };
        Some(format!(
            "{scope}The player to move loses exactly when {when}."
        ))
    }
}
