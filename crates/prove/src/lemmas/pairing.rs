//! Tries whether the bags whose entries come in pairs are the lost ones.

use super::nim::loop_names;
use super::{LemmaSearch, metered};
use lastmove_base::pace::Pace;
use lastmove_check::lemmas::LemmaProof;
use lastmove_check::lemmas::nim::local::target_pieces;
use lastmove_check::lemmas::pairing::{PairingProof, require_unpaired};
use lastmove_check::theorems::folds::{End, FoldsContext};
use lastmove_check::{Expr, ListPiece, Verified};

/// What the checker may spend on one premise.
const STEPS_PER_PREMISE: u64 = 20_000_000;

impl LemmaSearch<'_> {
    pub fn pairing(&self, pace: &Pace) -> Option<Verified> {
        let game = self
            .normal
            .as_lists()
            .filter(|game| game.list.as_ref().is_some_and(|kind| !kind.is_row))?;
        let mut picked = Vec::new();
        let mut unpaired = Vec::new();
        for rule in &game.moves {
            let entry = Expr::name(
                &rule
                    .pattern
                    .as_ref()?
                    .iter()
                    .find(|binder| !binder.is_stretch)?
                    .name,
            );
            let added = target_pieces(rule).into_iter().filter_map(|piece| {
                if let ListPiece::Entry(entry) = piece {
                    Some(entry)
                } else {
                    None
                }
            });
            let is_unpaired = |number: &Expr| {
                metered(STEPS_PER_PREMISE, pace, |meter| {
                    require_unpaired(FoldsContext::new(game, None, &[], meter)?, rule, number)
                })
                .is_some()
            };
            unpaired.push([entry.clone()].into_iter().chain(added).find(is_unpaired)?);
            picked.push(entry);
        }
        for (rule, entry) in picked.into_iter().enumerate() {
            for from in [End::Back, End::Front] {
                for value in [entry.clone(), Expr::int(0), Expr::int(1)] {
                    let values = vec![value; loop_names(&game.moves[rule]).len()];
                    let proof = PairingProof {
                        unpaired: unpaired.clone(),
                        from,
                        rule,
                        values,
                    };
                    if let Some(theorem) = self.certify(LemmaProof::Pairing(proof), pace) {
                        return Some(theorem);
                    }
                }
            }
        }
        None
    }
}
