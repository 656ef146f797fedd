//! Finds the certificate for a rule that is made of folds. Samples suggest each part, and the checker's own steps test it.

mod attempts;
mod facts;
mod tactics;

use super::guess::rule::ListRule;
use facts::{FactFinder, folds_of};
use lastmove_base::error::{Error, Result};
use lastmove_base::pace::Pace;
use lastmove_base::schedule;
use lastmove_check::theorems::folds::{Descent, End, Stage, Tactics};
use lastmove_check::{
    Certificate, Claim, Cond, Expr, Fold, FoldsProof, Hints, Limits, List, ListTheorem, Meter, Op,
    Rejection, Subject,
};
use lastmove_rules::lists::rulebook::Rulebook;

/// What the checker may spend on one obligation while a proof is looked for.
const STEPS: u64 = 100_000_000;

/// Tests parts of a proof, with the facts that they seem to need.
struct Workbench<'a> {
    book: &'a Rulebook<'a>,
    guess: &'a ListRule,
    finder: FactFinder<'a>,
    /// All that the accepted parts have relied on.
    facts: Vec<Cond>,
    pace: &'a Pace<'a>,
}

type Obligation<'o> = &'o dyn Fn(Stage) -> std::result::Result<(), Rejection>;

fn on_stage(
    book: &Rulebook,
    within: Option<&Cond>,
    facts: &[Cond],
    pace: &Pace,
    own: Obligation,
) -> Result<std::result::Result<(), Rejection>> {
    let verdict = pace.checking(false, |limits| {
        let meter = Meter::new(Limits {
            steps: limits.steps.min(STEPS),
            ..limits
        });
        own(Stage::new(&book.game.normal, within, facts, &meter)?)
    });
    pace.check().map(|()| verdict)
}

impl Workbench<'_> {
    /// Whether the checker accepts it, with facts about the folds in these expressions.
    fn accepts(
        &mut self,
        exprs: &[&Expr],
        own: Obligation,
    ) -> Result<std::result::Result<(), Rejection>> {
        let (book, pace, within) = (self.book, self.pace, self.guess.rule.within.as_ref());
        let stated = self
            .guess
            .rule
            .loses
            .iter()
            .chain(within)
            .flat_map(Cond::exprs);
        let terms = folds_of(book, &Vec::from_iter(stated.chain(exprs.iter().copied())));
        let keeps = |facts: &[Cond], fact: &Cond| {
            Ok(on_stage(book, None, facts, pace, &|stage| stage.keeps(fact))?.is_ok())
        };
        let facts = self.finder.about(terms, &keeps, pace)?;
        let verdict = on_stage(book, within, &facts, pace, own)?;
        for fact in facts.into_iter().filter(|_| verdict.is_ok()) {
            self.facts
                .extend((!self.facts.contains(&fact)).then_some(fact));
        }
        Ok(verdict)
    }

    fn descent(&mut self) -> Result<Descent> {
        let [length, sum] =
            [Fold::Len, Fold::Sum].map(|fold| fold.of(List::name(self.book.game.heap())));
        let numbers = Vec::from_iter(self.book.names.numbers.iter().map(|name| Expr::name(name)));
        let total = numbers
            .iter()
            .fold(sum.clone(), |sum, own| sum.op(Op::Add, own.clone()));
        let mut all = vec![
            vec![sum.clone()],
            vec![length.clone()],
            vec![sum.clone().op(Op::Add, length.clone())],
            vec![total.clone()],
        ];
        all.extend(
            [
                [&length, &sum],
                [&sum, &length],
                [&total, &sum],
                [&total, &length],
            ]
            .map(|own| own.map(Expr::clone).to_vec()),
        );
        all.push(vec![sum.clone(), sum.clone().op(Op::Sub, length.clone())]);
        for own in numbers
            .iter()
            .flat_map(|own| [own.clone(), Expr::int(3).op(Op::Sub, own.clone())])
        {
            all.extend([&length, &sum, &total].into_iter().flat_map(|other| {
                [
                    vec![other.clone(), own.clone()],
                    vec![own.clone(), other.clone()],
                ]
            }));
        }
        let rows = [vec![], vec![length], vec![sum]]
            .into_iter()
            .flat_map(|terms| [End::Back, End::Front].map(|end| (terms.clone(), Some(end))));
        for (terms, then_row) in all.into_iter().map(|terms| (terms, None)).chain(rows) {
            let descent = Descent { terms, then_row };
            let is_met = |stage: Stage| {
                stage
                    .rules
                    .iter()
                    .try_for_each(|rule| stage.descends(rule, &descent))
            };
            if self
                .accepts(&Vec::from_iter(&descent.terms), &is_met)?
                .is_ok()
            {
                return Ok(descent);
            }
        }
        Err(Error::undecided("nothing was found that each move lowers"))
    }

    /// That no move leads from a losing position to another. This also refuses what is not made of folds.
    fn separation(&mut self) -> Result<()> {
        let normal = &self.book.game.normal;
        let bare = |loses: &Cond| Tactics {
            loses: loses.clone(),
            stuck: None,
            wins: Vec::new(),
            goes_on: Vec::new(),
        };
        let (players, book) = (
            Vec::from_iter(self.guess.rule.loses.iter().map(bare)),
            self.book,
        );
        let separates = |stage: Stage| {
            let mut all = normal
                .sides()
                .iter()
                .flat_map(|&side| book.rules_of(side).map(move |rule| (side, rule)));
            all.try_for_each(|(side, rule)| {
                stage.separates(
                    &stage.rules[rule],
                    &players[side as usize],
                    &players[normal.after(side) as usize],
                )
            })
        };
        let extremes =
            [Fold::Min, Fold::Max, Fold::Sum].map(|fold| fold.of(List::name(book.game.heap())));
        match self.accepts(&[], &separates)? {
            Ok(()) => Ok(()),
            Err(_) => self
                .accepts(&Vec::from_iter(&extremes), &separates)?
                .map_err(declined),
        }
    }
}

fn declined(rejection: Rejection) -> Error {
    Error::undecided(rejection.reason())
}

pub fn prove(book: &Rulebook, guess: &ListRule, pace: &Pace) -> Result<ListTheorem> {
    if guess.asks_for_moves {
        return Err(Error::undecided("whether there is a move is no fold"));
    }
    let mut bench = Workbench {
        book,
        guess,
        finder: FactFinder::new(book),
        facts: Vec::new(),
        pace,
    };
    bench.separation()?;
    let descent = bench.descent()?;
    let players = book
        .game
        .normal
        .sides()
        .iter()
        .map(|&side| bench.tactics(side))
        .collect::<Result<_>>()?;
    let mut proof = FoldsProof {
        within: guess.rule.within.clone(),
        facts: bench.facts,
        descent,
        players,
    };
    let certify = |proof: &FoldsProof, pace: &Pace| {
        let (game, claim) = (
            book.game.tree.clone(),
            Claim::Described {
                of: Subject::Outcomes,
            },
        );
        let certificate = Certificate {
            format: lastmove_check::certificate::FORMAT,
            game,
            claim,
            proof: Hints::Folds(proof.clone()),
            argument: None,
        };
        pace.checking(false, |limits| ListTheorem::check(certificate, limits))
            .map_err(|rejection| pace.check().err().unwrap_or(declined(rejection)))
    };
    let mut theorem = certify(&proof, pace)?;
    // A reader has to believe each fact, so those that are not needed go, while that is quick.
    let pace = pace.within(schedule::WORDING_ASIDE);
    for at in (0..proof.facts.len())
        .rev()
        .take_while(|_| pace.check().is_ok())
    {
        let fact = proof.facts.remove(at);
        match certify(&proof, &pace) {
            Ok(shorter) => theorem = shorter,
            Err(_) => proof.facts.insert(at, fact),
        }
    }
    Ok(theorem)
}
