//! **Entries in pairs.** Call a bag *paired* if each number occurs in it an even number of times. In an impartial game in
//! normal play that ends, suppose:
//!
//! 1. After each move from a paired bag, some number occurs an odd number of times.
//! 2. From any other bag, some move with the largest number that occurs an odd number of times leaves a paired bag. The
//!    smallest will do as well.
//!
//! Then the paired bags are the lost ones, by induction.
//!
//! The game ends since each move [shrinks](FoldsContext::shrinks) the bag. Each rule picks an entry x and leaves the rest r. Its target is made of entries, and of those entries of r that pass
//! some test. So how often a number occurs after the move follows from how often it does in r.

use super::{Coverage, Result, Verdicts};
use crate::arithmetic::{Affine, Prop};
use crate::english::Math;
use crate::game::{Relation::*, *};
use crate::limits::{Meter, require, unproved};
use crate::theorems::folds::{Bindings, Deduction, End, FoldsContext};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PairingProof {
    /// For each rule, in its own names, the number of premise 1.
    pub unpaired: Vec<Expr>,
    /// For premise 2: the end of the ascending bag from which the number is looked for, the rule, and a value for each `for`.
    pub from: End,
    pub rule: usize,
    pub values: Vec<Expr>,
}

/// How often one number occurs in a bag that is an entry and a rest.
struct Occurrences<'r> {
    number: Affine,
    rest: &'r str,
    in_rest: Affine,
    /// In the whole bag.
    before: Affine,
    /// The entry that the rule picks.
    picked: Affine,
}

impl PairingProof {
    pub(super) fn verify(&self, game: &ListRules, meter: &Meter) -> Result<PairingProof> {
        let context = FoldsContext::new(game, None, &[], meter)?;
        require(
            game.has_values() && !context.kind.is_row,
            "pairing needs an impartial game on a bag, in normal play",
        )?;
        require(
            self.unpaired.len() == context.rules.len(),
            "each rule needs its unpaired number",
        )?;

        for (rule, number) in context.rules.iter().zip(&self.unpaired) {
            context.shrinks(rule)?;
            require_unpaired(context, rule, number)?;
        }
        self.require_paired(context)?;
        Ok(self.clone())
    }

    /// Premise 2, for any one number.
    fn require_paired(&self, context: FoldsContext) -> Result<()> {
        let rule = context
            .rules
            .get(self.rule)
            .ok_or_else(|| unproved("a move names no rule"))?;
        let mut deduction = context.deduction();
        let (names, _) = deduction.any_match(rule.pattern.as_deref())?;
        let values = deduction.numbers(&names, &self.values)?;
        let applied = deduction.apply(rule, names, values)?;
        deduction.show(applied.is_legal, "the winning move may be illegal")?;

        let number = deduction.summaries.any_entry();
        let occurrences = Occurrences::new(&mut deduction, rule, &applied.names, number.clone())?;
        let was_odd = is_odd(&mut deduction, &occurrences.before);
        let is_beyond = number.is(
            if self.from == End::Back { Gt } else { Lt },
            &occurrences.picked,
        );
        deduction.assume_prop(number.is(Ne, &occurrences.picked).or(was_odd.clone()));
        deduction.assume_prop((!is_beyond).or(!was_odd));
        let after = occurrences.in_list(&mut deduction, &applied.names, rule.list.as_ref())?;
        let stays_odd = is_odd(&mut deduction, &after);
        deduction.show(!stays_odd, "the winning move may leave a number unpaired")
    }
}

/// Premise 1 for one rule.
pub fn require_unpaired(context: FoldsContext, rule: &ListMove, number: &Expr) -> Result<()> {
    let mut deduction = context.deduction();
    let names = deduction.any_move(rule)?.names;
    let number = deduction.summaries.number(&names, number)?;
    let vanishes = Prop::any(
        context
            .kind
            .drop
            .iter()
            .map(|size| number.is_number(Eq, size.0.clone())),
    );
    let occurrences = Occurrences::new(&mut deduction, rule, &names, number)?;
    let was_odd = is_odd(&mut deduction, &occurrences.before);
    deduction.assume_prop(!was_odd);
    let after = occurrences.in_list(&mut deduction, &names, rule.list.as_ref())?;
    let is_unpaired = is_odd(&mut deduction, &after).and(!vanishes);
    deduction.show(
        is_unpaired,
        "a move from a paired bag may leave that number paired",
    )
}

fn is_odd(deduction: &mut Deduction, count: &Affine) -> Prop {
    deduction
        .summaries
        .unknowns
        .remainder(count, &2.into())
        .is_number(Eq, 1)
}

/// The count if the test holds, and else 0.
fn only_if(deduction: &mut Deduction, test: &Prop, count: &Affine) -> Affine {
    deduction
        .summaries
        .unknowns
        .choice(test, count, &Affine::number(0))
}

impl<'r> Occurrences<'r> {
    fn new(
        deduction: &mut Deduction,
        rule: &'r ListMove,
        names: &Bindings,
        number: Affine,
    ) -> Result<Occurrences<'r>> {
        let (picked, rest) = match rule.pattern.as_deref() {
            Some([entry, rest] | [rest, entry]) if !entry.is_stretch && rest.is_stretch => {
                (entry, rest)
            }
            _ => return Err(unproved("a rule does not pick one entry")),
        };
        let picked = deduction
            .summaries
            .number(names, &Expr::name(&picked.name))?;
        let in_rest = deduction
            .summaries
            .unknowns
            .fresh(|count| count.is_number(Ge, 0));
        let before = in_rest.plus(
            1,
            &only_if(deduction, &picked.is(Eq, &number), &Affine::number(1)),
        );
        Ok(Occurrences {
            number,
            rest: &rest.name,
            in_rest,
            before,
            picked,
        })
    }

    /// How often the number occurs in a list that the rule makes.
    fn in_list(
        &self,
        deduction: &mut Deduction,
        names: &Bindings,
        list: Option<&List>,
    ) -> Result<Affine> {
        match list {
            Some(List::Name(name)) if name == self.rest => Ok(self.in_rest.clone()),
            Some(List::Each(each)) if each.value == Expr::name(&each.name) => {
                let passes = deduction.meets(
                    &names.with_number(&each.name, self.number.clone()),
                    each.test.as_ref(),
                )?;
                let count = self.in_list(deduction, names, Some(&each.of))?;
                Ok(only_if(deduction, &passes, &count))
            }
            Some(List::Pieces(pieces)) => {
                let mut total = Affine::number(0);
                for piece in pieces {
                    let count = match piece {
                        ListPiece::Spread(list) => self.in_list(deduction, names, Some(list))?,
                        ListPiece::Entry(entry) => {
                            let is_number = deduction
                                .summaries
                                .number(names, entry)?
                                .is(Eq, &self.number);
                            only_if(deduction, &is_number, &Affine::number(1))
                        }
                    };
                    total = total.plus(1, &count);
                }
                Ok(total)
            }
            _ => Err(unproved(
                "a move changes entries that its pattern does not name",
            )),
        }
    }
}

impl Verdicts for PairingProof {
    fn coverage(&self, game: &Normal, _: Side) -> Coverage {
        let list = &game.coordinates[0].name;
        let name = if list == "x" { "y" } else { "x" };
        let is_odd = Expr::name(name)
            .op(Op::Mod, Expr::int(2))
            .is(Eq, Expr::int(1));
        let odd_counts =
            View::Counts
                .of(List::name(list))
                .each(name, Expr::name(name), Some(is_odd));
        Coverage::Exactly {
            within: None,
            loses: Some(Fold::Len.of(odd_counts).is(Eq, Expr::int(0))),
        }
    }

    fn statement(&self, _: &Normal, _: Math) -> Option<String> {
        Some(
            "The player to move loses exactly when each number occurs an even number of times."
                .into(),
        )
    }
}
