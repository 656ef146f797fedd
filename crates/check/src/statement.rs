//! Says what was verified: in English, and in the rule language, which has one reading.

use crate::claim::{Claim, Period, Subject};
use crate::cycle::Cycle;
use crate::english::{Math, PLAIN, ending, mover, words};
use crate::game::{Cond, Expr, Normal, Op, Relation, Setup, Side, list};
use crate::int::Int;
use crate::limits::{Limits, Meter};
use crate::models::{Description, Wording};
use crate::repeating::{Losses, Repeating};
use crate::verified::{HeapTheorem, ListTheorem, Verified};
use std::fmt;

impl Verified {
    pub fn statement(&self) -> String {
        match self {
            Verified::Heaps(theorem) => theorem.statement(),
            Verified::Lists(theorem) => theorem.statement(),
        }
    }
}

impl ListTheorem {
    pub fn statement(&self) -> String {
        self.rule().sentences(self.game())
    }
}

impl HeapTheorem {
    pub fn statement(&self) -> String {
        self.statement_with(PLAIN)
    }

    pub fn statement_with(&self, math: Math) -> String {
        self.scope(math).unwrap_or_default() + &self.claim_in_words(math)
    }

    /// The open parameters, if the theorem has them as its last coordinates.
    pub fn parameters(&self) -> Vec<&str> {
        self.game()
            .names()
            .split_off(self.certificate().game.position.len())
    }

    /// "Let k be any whole number from 1 up. ", if there are such parameters.
    pub fn scope(&self, math: Math) -> Option<String> {
        let names = Some(self.parameters()).filter(|names| !names.is_empty())?;
        let admits = self.open_game()?.admits.clone();
        let such = admits
            .as_ref()
            .map(|cond| format!(" for which {}", words(cond, math)));
        let end = ending(admits.iter().flat_map(Cond::exprs).collect());
        let (noun, names) = (
            if names.len() > 1 { "numbers" } else { "number" },
            names.iter().map(|&own| math(own.into())),
        );
        Some(format!(
            "Let {} be any whole {noun} from 1 up{}{end} ",
            list(names, "and"),
            such.unwrap_or_default()
        ))
    }

    /// The game before its parameters became coordinates, if they did.
    fn open_game(&self) -> Option<Normal> {
        let tree = Some(&self.certificate().game).filter(|_| !self.parameters().is_empty())?;
        Normal::new(tree, &Meter::new(Limits::default())).ok()
    }

    fn claim_in_words(&self, math: Math) -> String {
        let (names, value) = (self.game().names().join(", "), self.value_name());
        let start = self.start().map_or(String::new(), |start| {
            format!("Let {}, as at the start. ", words(&start, math))
        });
        match self.claim() {
            Claim::Losing {
                mover: side, when, ..
            } => {
                format!(
                    "{start}{} loses exactly when {}{}",
                    mover(self.game(), *side),
                    words(when, math),
                    ending(when.exprs())
                )
            }
            Claim::Relation { that, .. } => {
                format!(
                    "{start}With {value} for the nim-value, each position has {}{}",
                    words(that, math),
                    ending(that.exprs())
                )
            }
            Claim::Value {
                is,
                as_place: false,
            } => {
                format!(
                    "The nim-value is {value}({names}) = {is}{}",
                    ending(vec![is])
                )
            }
            Claim::Value { is, as_place: true } => {
                let base = self.model().radix();
                format!(
                    "The nim-value {value}({names}) is given by {base}^{value} = {is}{}",
                    ending(vec![is])
                )
            }
            Claim::Periodic(claim) => match self.description(Side::Left) {
                Some(Description {
                    words,
                    formula: Some(_),
                    ..
                }) => words,
                _ => self.period_in_words(claim, math),
            },
            Claim::Described { of } => match (of, self.argued(Side::Left)) {
                (_, None) => {
                    self.description(Side::Left)
                        .expect("the claim was accepted for having one")
                        .words
                }
                (Subject::Values, Some(that)) => {
                    format!(
                        "The nim-value is {}{}",
                        words(&that, math),
                        ending(that.exprs())
                    )
                }
                (Subject::Outcomes, Some(_)) => {
                    let sentence = |&side: &Side| {
                        let when = self.argued(side)?;
                        Some(format!(
                            "{} loses exactly when {}{}",
                            mover(self.game(), side),
                            words(&when, math),
                            ending(when.exprs())
                        ))
                    };
                    Vec::from_iter(self.game().sides().iter().filter_map(sentence)).join(" ")
                }
            },
        }
    }

    /// The claim as a condition on the position: for outcomes, that `mover` loses it; for nim-values, that its value is
    /// [`HeapTheorem::value_name`]. `None` for an automaton or a long table.
    pub fn formula(&self, mover: Side) -> Option<Cond> {
        let (tree, meter) = (&self.certificate().game, Meter::new(Limits::default()));
        let (heap, value) = (self.game().here().remove(0), Expr::Name(self.value_name()));
        match self.claim() {
            Claim::Losing { mover: own, .. } if self.game().partizan && *own != mover => None,
            Claim::Losing { when, .. } => tree.normal_condition(when, &meter).ok(),
            Claim::Relation { that, .. } => Some(that.clone()),
            Claim::Value { is, as_place } => {
                let left = if *as_place {
                    Expr::int(self.model().radix()).op(Op::Pow, value)
                } else {
                    value
                };
                Some(left.is(Relation::Eq, tree.normal_expression(is, &meter).ok()?))
            }
            Claim::Periodic(claim) => {
                self.description(mover)
                    .and_then(|own| own.formula)
                    .or_else(|| match claim.of {
                        Subject::Outcomes => {
                            Some(self.losses(claim.cycle()?, mover)?.condition(&heap))
                        }
                        Subject::Values => {
                            let values = Repeating {
                                value: &|n| self.value_at(n),
                                cycle: claim.cycle()?,
                                saltus: &claim.saltus,
                            };
                            Some(value.is(Relation::Eq, values.expr(heap)?))
                        }
                    })
            }
            Claim::Described { .. } => self
                .argued(mover)
                .or_else(|| self.description(mover)?.formula),
        }
    }

    /// What the argument says of the claim's subject, in the form of [`HeapTheorem::formula`].
    pub fn argued(&self, mover: Side) -> Option<Cond> {
        let (argument, game) = (self.argument()?, self.game());
        match self.claim().subject() {
            Subject::Outcomes => Some(argument.losing(game, mover)),
            Subject::Values => {
                Some(Expr::Name(self.value_name()).is(Relation::Eq, argument.value(game)?))
            }
        }
    }

    /// What open parameters, or a position at the start, must meet for [`HeapTheorem::formula`] to hold.
    pub fn premise(&self) -> Option<Cond> {
        let parameters = self.open_game().and_then(|game| game.parameter_domain());
        Cond::all(parameters.into_iter().chain(self.start()))
            .or_else(|| self.description(Side::Left)?.premise)
    }

    fn start(&self) -> Option<Cond> {
        self.game().at_start().filter(|_| self.claim().at_start())
    }

    pub(crate) fn description(&self, mover: Side) -> Option<Description> {
        let (tree, game) = (&self.certificate().game, self.game());
        let [value, remainder] = ["G", "r"].map(|name| tree.unused_name(name));
        self.model().describe(&Wording {
            game,
            of: self.claim().subject(),
            mover,
            value,
            remainder,
        })
    }

    fn period_in_words(&self, claim: &Period, math: Math) -> String {
        let (
            game,
            heap,
            Period {
                of,
                period,
                preperiod,
                saltus,
            },
        ) = (self.game(), self.game().names()[0], claim);
        let detail = claim.cycle().and_then(|cycle| {
            let sentence = |&side| {
                Some(format!(
                    "{} {}.",
                    mover(game, side),
                    self.losses(cycle, side)?.words(heap, math)
                ))
            };
            Some(match of {
                Subject::Outcomes => game
                    .sides()
                    .iter()
                    .map(sentence)
                    .collect::<Option<Vec<_>>>()?
                    .join(" "),
                Subject::Values => Repeating {
                    value: &|n| self.value_at(n),
                    cycle,
                    saltus,
                }
                .words(heap, math),
            })
        });
        let what = if *of == Subject::Values {
            "nim-values"
        } else {
            "outcomes"
        };
        detail.unwrap_or(format!(
            "The {what} repeat with least period {period} from heap {preperiod} on."
        ))
    }

    fn losses(&self, cycle: Cycle, mover: Side) -> Option<Losses> {
        Losses::new(&|heap| self.model().outcome(&[heap.into()], mover), cycle)
    }

    fn value_at(&self, heap: u64) -> Option<Int> {
        self.model().value(&[heap.into()]).map(|value| value.0)
    }
}

/// The claim in the rule language, for each player for whom it has a formula.
fn write_formulas(
    f: &mut fmt::Formatter,
    game: &Setup,
    premise: Option<&Cond>,
    formula: impl Fn(Side) -> Option<Cond>,
) -> fmt::Result {
    let premise = premise.map_or(String::new(), |premise| format!(", if {premise}"));
    for &side in game.sides() {
        let whose = if game.partizan {
            format!(", for {side}")
        } else {
            String::new()
        };
        if let Some(formula) = formula(side) {
            write!(f, "\nIn the rule language{whose}{premise}: {formula}")?;
        }
    }
    Ok(())
}

impl fmt::Display for Verified {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "Game: {}\nVerified: {}",
            self.certificate().game.with_values(),
            self.statement()
        )?;
        match self {
            Verified::Heaps(theorem) => {
                write_formulas(f, theorem.game(), theorem.premise().as_ref(), |side| {
                    theorem.formula(side)
                })?
            }
            Verified::Lists(theorem) => {
                let rule = theorem.rule();
                write_formulas(f, theorem.game(), rule.within.as_ref(), |side| {
                    rule.loses.get(side as usize).cloned()
                })?;
            }
        }
        if self.certificate().argument.is_some() {
            f.write_str("\nAlso verified: a reason for each rule, and a strategy.")?;
        }
        Ok(())
    }
}
