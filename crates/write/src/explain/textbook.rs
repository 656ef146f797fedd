//! The arguments of the theorems that rest on one short lemma each.

use super::essay::{Explained, Outline};
use crate::templates::template;
use lastmove_check::theorems::blocks::{Blocks, BlocksProof};
use lastmove_check::theorems::factors::{Factors, FactorsProof, Way};
use lastmove_check::theorems::fraenkel::{Fraenkel, FraenkelProof};
use lastmove_check::theorems::maximum::{Maximum, MaximumProof};
use lastmove_check::theorems::multiples::{AtMultiple, Multiples, MultiplesProof};
use lastmove_check::theorems::replies::{Replies, RepliesProof};
use lastmove_check::theorems::rows::{Rows, RowsProof};
use lastmove_check::theorems::runs::RunsProof;
use lastmove_check::theorems::saltus::{Saltus, SaltusProof};
use lastmove_check::theorems::schwenk::{Schwenk, SchwenkProof};
use lastmove_check::{Automatic, Expr, Model, Subject};
use lastmove_prove::argue::notation::Notation;
use lastmove_prove::heaps::smaller::values_with_all_multiples;
use lastmove_rules::heaps::HeapGame;
use minijinja::context;

fn math(game: &HeapGame, expr: &Expr) -> String {
    Notation::new(&game.tree, &game.normal).term(expr)
}

impl Explained for FactorsProof {
    fn outline(&self, model: &Factors, game: &HeapGame, _: Subject) -> Outline {
        let way = match model.way {
            Way::OnSum => "sum",
            Way::OnOne => "one",
            Way::OnAny => "any",
        };
        let steps = context! { way, has_zero => game.setup.domain.is_none() };
        Outline::new(template!("proofs/factors.txt"), model.has_values(), steps)
            .by_method("factors")
            .resting_on(&model.smaller.game)
    }
}

impl Explained for MultiplesProof {
    fn outline(&self, model: &Multiples, game: &HeapGame, of: Subject) -> Outline {
        let steps = context! {
            to_zero => model.at_multiple == AtMultiple::DownToZero,
            stops => model.at_multiple == AtMultiple::NoMove,
            has_zero => game.setup.domain.is_none(),
            allows_all => self.smaller.says == Some(values_with_all_multiples()),
        };
        if of == Subject::Outcomes && model.golden.is_some() {
            return Outline::new(template!("proofs/golden.txt"), false, steps)
                .by_method("stealing");
        }
        let outline = Outline::new(template!("proofs/multiples.txt"), model.has_values(), steps)
            .by_method("quotients");
        if self.smaller.says == Some(values_with_all_multiples()) {
            return outline;
        }
        outline.resting_on(&model.smaller.game)
    }
}

impl Explained for RepliesProof {
    fn outline(&self, model: &Replies, game: &HeapGame, _: Subject) -> Outline {
        let measure = Vec::from_iter(model.ranks.iter().map(|rank| math(game, rank)));
        let steps = context! { measure, draws => model.drawn.is_some() };
        Outline::new(template!("proofs/replies.txt"), false, steps)
    }
}

impl Explained for MaximumProof {
    fn outline(&self, _: &Maximum, game: &HeapGame, _: Subject) -> Outline {
        let steps = context! { m => if game.heap() == "m" { "f" } else { "m" } };
        Outline::new(template!("proofs/maximum.txt"), true, steps).by_method("recurrence")
    }
}

/// For each wanted letter, the first of its spellings that the game does not use.
fn unused_letters<const N: usize>(game: &HeapGame, wanted: [&str; N]) -> [String; N] {
    let taken = game.normal.lifted().map_or(Vec::new(), |lifted| {
        Vec::from_iter(lifted.names().into_iter().map(String::from))
    });
    wanted.map(|letter| {
        let mut name = letter.to_owned();
        while taken.contains(&name) {
            name.push('′');
        }
        name
    })
}

impl Explained for FraenkelProof {
    fn outline(&self, model: &Fraenkel, game: &HeapGame, _: Subject) -> Outline {
        let [s, t, i, j, k, l, x, y] =
            unused_letters(game, ["s", "t", "i", "j", "k", "l", "x", "y"]);
        let steps = context! {
            s, t, i, j, k, l, x, y,
            factor => self.factor,
            slack => math(game, &self.slack),
            times => math(game, &model.times),
        };
        Outline::new(template!("proofs/fraenkel.txt"), false, steps).by_method("pairs")
    }
}

impl Explained for SchwenkProof {
    fn outline(&self, model: &Schwenk, game: &HeapGame, _: Subject) -> Outline {
        let [k, x] = unused_letters(game, ["k", "x"]);
        let mut f = math(game, &self.factor);
        if matches!(self.factor, Expr::Binary(..)) {
            f = format!("({f})");
        }
        let steps = context! { k, x, f, most => &model.names[1] };
        Outline::new(template!("proofs/schwenk.txt"), false, steps).by_method("terms")
    }
}

impl Explained for RunsProof {
    fn outline(&self, _: &Automatic, _: &HeapGame, _: Subject) -> Outline {
        let steps =
            context! { states => self.values.next.len(), xor_states => self.xors.next.len() };
        Outline::new(template!("proofs/runs.txt"), true, steps)
    }
}

impl Explained for SaltusProof {
    fn outline(&self, model: &Saltus, _: &HeapGame, _: Subject) -> Outline {
        let steps = context! {
            period => self.period,
            saltus => self.saltus,
            first => model.cycle.preperiod,
            bound => 1u32 << self.bits,
            gain => model.gain,
            stride => model.stride,
            above => model.above_listed,
            heaps => model.heaps,
        };
        Outline::new(template!("proofs/saltus.txt"), true, steps)
    }
}

impl Explained for RowsProof {
    fn outline(&self, _: &Rows, game: &HeapGame, _: Subject) -> Outline {
        Outline::new(
            template!("proofs/rows.txt"),
            false,
            context! { k => game.normal.names()[1] },
        )
    }
}

impl Explained for BlocksProof {
    fn outline(&self, _: &Blocks, game: &HeapGame, _: Subject) -> Outline {
        let steps =
            context! { period => math(game, &self.period), saltus => math(game, &self.saltus) };
        Outline::new(template!("proofs/blocks.txt"), true, steps)
    }
}
