//! The check itself: rules to normal form, hints to a model, and the claim against that model.
//!
//! Only this file can make a [`HeapTheorem`] or a [`ListTheorem`].

use crate::argument::Argument;
use crate::certificate::{Certificate, FORMAT};
use crate::claim::{Claim, Subject};
use crate::formula::VALUE;
use crate::game::{Coordinate, Expr, HeapRules, ListRules, Normal, Side};
use crate::limits::{Limits, Meter, Rejection, malformed, require, uncovered};
use crate::models::{Exam, Model, unrelated};
use crate::theorems::folds::{FoldRule, FoldsProof};
use crate::theorems::{Established, Hints};
use std::sync::Arc;

/// A certificate that was accepted.
#[derive(Clone, Debug)]
pub enum Verified {
    Heaps(HeapTheorem),
    Lists(ListTheorem),
}

/// An accepted certificate about a game on heaps.
#[derive(Clone, Debug)]
pub struct HeapTheorem {
    certificate: Box<Certificate>,
    game: Arc<HeapRules>,
    established: Established,
}

/// An accepted certificate about a game on a list.
#[derive(Clone, Debug)]
pub struct ListTheorem {
    certificate: Box<Certificate>,
    game: Arc<ListRules>,
    proof: Arc<FoldsProof>,
    rule: Arc<FoldRule>,
}

/// Accepts a certificate about a game of any kind, or says why not.
pub fn check(certificate: Certificate, limits: Limits) -> Result<Verified, Rejection> {
    match certificate.proof {
        Hints::Folds(_) => ListTheorem::check(certificate, limits).map(Verified::Lists),
        _ => HeapTheorem::check(certificate, limits).map(Verified::Heaps),
    }
}

fn normal_form(certificate: &Certificate, meter: &Meter) -> Result<Normal, Rejection> {
    if certificate.format != FORMAT {
        return Err(malformed("its format is unknown"));
    }
    Normal::new(&certificate.game, meter)
}

impl Verified {
    pub fn certificate(&self) -> &Certificate {
        match self {
            Verified::Heaps(theorem) => &theorem.certificate,
            Verified::Lists(theorem) => &theorem.certificate,
        }
    }
}

impl ListTheorem {
    pub fn check(certificate: Certificate, limits: Limits) -> Result<ListTheorem, Rejection> {
        let meter = Meter::new(limits);
        let game = normal_form(&certificate, &meter)?
            .into_lists()
            .ok_or_else(uncovered)?;
        let Hints::Folds(proof) = certificate.proof.clone() else {
            return Err(uncovered());
        };
        require(
            certificate.argument.is_none(),
            "an argument does not cover lists",
        )?;
        let rule = proof.verify(&game, &meter)?;
        if certificate.claim
            != (Claim::Described {
                of: Subject::Outcomes,
            })
        {
            return Err(unrelated());
        }
        Ok(ListTheorem {
            certificate: certificate.into(),
            game: game.into(),
            proof: proof.into(),
            rule: rule.into(),
        })
    }

    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    pub fn game(&self) -> &ListRules {
        &self.game
    }

    pub fn proof(&self) -> &FoldsProof {
        &self.proof
    }

    pub fn rule(&self) -> &FoldRule {
        &self.rule
    }
}

impl HeapTheorem {
    pub fn check(certificate: Certificate, limits: Limits) -> Result<HeapTheorem, Rejection> {
        let keep_table = limits.keep_table || certificate.claim.period().is_none();
        let meter = Meter::new(Limits {
            keep_table,
            ..limits
        });
        let game = normal_form(&certificate, &meter)?
            .into_heaps()
            .ok_or_else(uncovered)?;
        // The range theorem speaks of open parameters itself, under a premise of its own.
        let is_range = matches!(certificate.proof, Hints::Range(_)) && game.admits.is_none();
        let game = if is_range { game } else { game.lifted()? };
        let established = certificate.proof.verify(&game, &meter)?;
        if let Some(argument) = &certificate.argument {
            argument.verify(&game, &meter)?;
        }
        HeapTheorem {
            certificate: Box::new(certificate),
            game: Arc::new(game),
            established,
        }
        .compare(&meter)
    }

    /// Checks another claim against the same proof.
    pub fn with_claim(&self, claim: Claim, limits: Limits) -> Result<HeapTheorem, Rejection> {
        let mut other = self.clone();
        other.certificate.claim = claim;
        other.compare(&Meter::new(limits))
    }

    /// Checks an argument, and puts it in the certificate.
    pub fn with_argument(
        &self,
        argument: Argument,
        limits: Limits,
    ) -> Result<HeapTheorem, Rejection> {
        argument.verify(&self.game, &Meter::new(limits))?;
        let mut other = self.clone();
        other.certificate.argument = Some(argument);
        Ok(other)
    }

    /// Holds the claim against the model.
    fn compare(self, meter: &Meter) -> Result<HeapTheorem, Rejection> {
        let (tree, model) = (&self.certificate.game, self.model());
        let exam = Exam {
            game: &self.game,
            start: self.claim().at_start(),
            meter,
        };
        let has_starts = self.game.at_start().is_some() && tree.position.len() > 1;
        require(
            has_starts || !self.claim().at_start(),
            "a start needs a coordinate with a start value, and one more",
        )?;
        let counter_example = match self.claim() {
            claim if claim.subject() == Subject::Values && !model.has_values() => {
                return Err(unrelated());
            }
            Claim::Described { .. } => self
                .description(Side::Left)
                .map(|_| None)
                .ok_or_else(unrelated)?,
            Claim::Periodic(claim) => model.confirm_period(&exam, claim).map(|()| None)?,
            Claim::Losing { mover, when, .. } => {
                model.refute_losing(&exam, *mover, &tree.normal_condition(when, meter)?)?
            }
            Claim::Value { is, as_place } => {
                model.refute_value(&exam, &tree.normal_expression(is, meter)?, *as_place)?
            }
            Claim::Relation { that, .. } => {
                let (name, mut wider) = (self.value_name(), tree.clone());
                wider.position.push(Coordinate {
                    name: name.clone(),
                    start: None,
                });
                let that = wider
                    .normal_condition(that, meter)?
                    .substitute(&[&name], &[Expr::name(VALUE)]);
                model.refute_relation(&exam, &that)?
            }
        };
        counter_example.map_or(Ok(self), |position| Err(Rejection::Refuted(position)))
    }

    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    pub fn claim(&self) -> &Claim {
        &self.certificate.claim
    }

    pub fn argument(&self) -> Option<&Argument> {
        self.certificate.argument.as_ref()
    }

    pub fn value_name(&self) -> String {
        self.certificate.game.unused_name("G")
    }

    pub fn game(&self) -> &HeapRules {
        &self.game
    }

    pub fn established(&self) -> &Established {
        &self.established
    }

    pub fn model(&self) -> &dyn Model {
        self.established.model()
    }
}
