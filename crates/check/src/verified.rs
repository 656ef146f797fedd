//! The check itself: rules to normal form, hints to a model, and the claim against that model.

use crate::argument::Argument;
use crate::certificate::{Certificate, FORMAT};
use crate::claim::{Claim, Subject};
use crate::formula::VALUE;
use crate::game::{Coordinate, Expr, Normal, Side};
use crate::limits::{Limits, Meter, Rejection, malformed, require};
use crate::models::{Exam, Model, unrelated};
use crate::theorems::{Established, Hints};
use std::sync::Arc;

/// A certificate that was accepted. Only this file can make one.
#[derive(Clone, Debug)]
pub struct Verified {
    certificate: Box<Certificate>,
    game: Arc<Normal>,
    established: Established,
}

pub fn check(certificate: Certificate, limits: Limits) -> Result<Verified, Rejection> {
    if certificate.format != FORMAT {
        return Err(malformed("its format is unknown"));
    }
    let keep_table = limits.keep_table || certificate.claim.period().is_none();
    let meter = Meter::new(Limits { keep_table, ..limits });
    let game = Normal::new(&certificate.game, &meter)?;
    // Every other theorem would read such a game as one without moves.
    let is_about_lists = matches!(certificate.proof, Hints::Folds(_)) && certificate.argument.is_none();
    require(game.coupled.is_none() || is_about_lists, "its theorem does not cover lists or scores")?;
    // The range theorem speaks of open parameters itself, under a premise of its own.
    let is_range = matches!(certificate.proof, Hints::Range(_)) && game.admits.is_none();
    let game = if is_range || is_about_lists { game } else { game.lifted()? };
    let established = certificate.proof.verify(&game, &meter)?;
    certificate.argument.iter().try_for_each(|argument| argument.verify(&game, &meter))?;
    Verified { certificate: Box::new(certificate), game: Arc::new(game), established }.compare(&meter)
}

impl Verified {
    /// Checks another claim against the same proof.
    pub fn with_claim(&self, claim: Claim, limits: Limits) -> Result<Verified, Rejection> {
        let mut other = self.clone();
        other.certificate.claim = claim;
        other.compare(&Meter::new(limits))
    }

    /// Checks an argument, and puts it in the certificate.
    pub fn with_argument(&self, argument: Argument, limits: Limits) -> Result<Verified, Rejection> {
        require(self.game.coupled.is_none(), "an argument does not cover lists")?;
        argument.verify(&self.game, &Meter::new(limits))?;
        let mut other = self.clone();
        other.certificate.argument = Some(argument);
        Ok(other)
    }

    fn compare(self, meter: &Meter) -> Result<Verified, Rejection> {
        let (tree, model) = (&self.certificate.game, self.model());
        let exam = |definitions| Exam { tree, game: &self.game, definitions, start: self.claim().at_start(), meter };
        let has_starts = self.game.at_start().is_some() && tree.position.len() > 1;
        require(has_starts || !self.claim().at_start(), "a start needs a coordinate with a start value, and one more")?;
        let counter_example = match self.claim() {
            claim if claim.subject() == Subject::Values && !model.has_values() => return Err(unrelated()),
            Claim::Described { .. } => self.description(Side::Left).map(|_| None).ok_or_else(unrelated)?,
            Claim::Periodic(claim) => model.confirm_period(&exam(&[]), claim).map(|()| None)?,
            Claim::Losing { mover, when, with, .. } => {
                model.refute_losing(&exam(with), *mover, &Normal::condition(tree, with, when, meter)?)?
            }
            Claim::Value { is, as_place, with } => {
                model.refute_value(&exam(with), &Normal::expression(tree, with, is, meter)?, *as_place)?
            }
            Claim::Relation { that, .. } => {
                let (name, mut wider) = (self.value_name(), tree.clone());
                wider.position.push(Coordinate { name: name.clone(), start: None });
                let that = Normal::condition(&wider, &[], that, meter)?.substitute(&[&name], &[Expr::name(VALUE)]);
                model.refute_relation(&exam(&[]), &that)?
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

    pub fn game(&self) -> &Normal {
        &self.game
    }

    pub fn established(&self) -> &Established {
        &self.established
    }

    pub fn model(&self) -> &dyn Model {
        self.established.model()
    }
}
