//! Decides conditions on a family's positions that divide by its parameters, such as `n % (k+1) % 3 == 0`.
//!
//! Automata cannot divide by a variable. So the positions are cut into sets, on each of which a division goes away: its
//! divisor is one number, or its quotient is. Where neither is bounded, the quotient and the remainder become new numbers,
//! of which only some linear facts are kept. That lets in solutions that are none, but loses no true one. So "there is
//! none" is a proof, and a solution is believed only once the condition has been worked out at it.

use super::law::{Doctrine, Law, REMAINDER, Regime, size};
use super::{Exam, Verdict};
use crate::automata::{Bound, Dfa, Scope, Space};
use crate::digits::Digits;
use crate::game::{Cond, Expr, Linear, Op, Relation::*, value};
use crate::int::Int;
use crate::limits::{Rejection, require, unproved};

/// A divisor, or a quotient, that stays within these is taken one value at a time.
const FEW_DIVISORS: u8 = 64;
const FEW_QUOTIENTS: i8 = 12;
/// Below this quotient, the facts that are kept say all there is to say.
const EXACT: u8 = 4;
const MAX_DIVISIONS: usize = 2;
const MAX_MODULUS: u8 = 32;
const MAX_DEPTH: usize = 200;

/// The least position at which the condition holds that `failure` makes of its law.
pub(super) fn least_where(
    exam: &Exam,
    regimes: &[Regime],
    claim: &Cond,
    failure: impl Fn(&Law) -> Option<Cond>,
) -> Verdict {
    require(!exam.start, "a claim about cases is about all positions")?;
    let (space, names) = (Space::new(Digits::Base(2), exam.meter)?, exam.game.names());
    let mut open = exam.positions(&space)?;
    let (mut found, mut is_open) = (Vec::new(), false);
    for regime in regimes {
        let when = regime
            .when
            .as_ref()
            .map(|when| space.cond(&Scope::of(&names), when, Bound::Exact))
            .transpose()?;
        let set = when.map_or(Ok(open.clone()), |when| space.and(&open, &when))?;
        // Each piece gets a copy of the claim, with itself in the place of each nim-value.
        let (own, law) = (size(claim), regime.law.size());
        let parts = if let Doctrine::Values(_) = regime.law.doctrine {
            own.saturating_mul(law)
        } else {
            own + law
        };
        exam.meter.room(parts as u64, 64)?;
        exam.meter.spend(parts as u64)?;
        let cond = failure(&regime.law).ok_or_else(super::unrelated)?;
        let cond = cond.substitute(&[REMAINDER], &[regime.law.remainder(names[0])]);
        let mut search = Splitter {
            space: &space,
            names: &names,
            divisions: Vec::new(),
            depth: 0,
            found: Vec::new(),
        };
        search.within(&set, &cond)?;
        is_open |= !search.found.is_empty();
        found.extend(
            search
                .found
                .into_iter()
                .filter(|state| value::holds(&cond, &valued(&names, state)) == Ok(true)),
        );
        open = space.without(&open, &set)?;
    }
    let least = found
        .into_iter()
        .min_by_key(|state| (state.iter().sum::<Int>(), state.clone()));
    require(
        least.is_some() || !is_open,
        "the claim divides by the parameters in a way that cannot be decided",
    )?;
    Ok(least)
}

fn valued<'a>(
    names: &'a [impl AsRef<str>],
    numbers: &'a [Int],
) -> impl Fn(&Expr) -> Option<Int> + 'a {
    move |expr| {
        let Expr::Name(name) = expr else { return None };
        names
            .iter()
            .position(|own| own.as_ref() == name)
            .map(|at| numbers[at].clone())
    }
}

/// `dividend = quotient · divisor + remainder`.
struct Division {
    dividend: Linear,
    divisor: Expr,
    quotient: Expr,
    remainder: Expr,
}

struct Splitter<'a> {
    space: &'a Space<'a>,
    /// The heap, and then the parameters.
    names: &'a [&'a str],
    /// Each adds its quotient and its remainder to the tracks.
    divisions: Vec<Division>,
    depth: usize,
    /// Positions at which the condition may hold.
    found: Vec<Vec<Int>>,
}

/// The operands of a division by a variable that has no other in it.
fn innermost(expr: &Expr) -> Option<(Expr, Expr)> {
    expr.find(&|part| match part {
        Expr::Binary(Op::Div | Op::Mod, a, b) if b.has_name(&|_| true) => innermost(a)
            .or_else(|| innermost(b))
            .or(Some(((**a).clone(), (**b).clone()))),
        _ => None,
    })
}

/// With other expressions for the quotient and the remainder of one division.
fn replaced(cond: &Cond, division: &(Expr, Expr), quotient: &Expr, remainder: &Expr) -> Cond {
    cond.replace(&|part| match part {
        Expr::Binary(Op::Div, a, b) if (&**a, &**b) == (&division.0, &division.1) => {
            Some(quotient.clone())
        }
        Expr::Binary(Op::Mod, a, b) if (&**a, &**b) == (&division.0, &division.1) => {
            Some(remainder.clone())
        }
        _ => None,
    })
}

fn truth(truth: bool) -> Cond {
    if truth {
        Cond::And(Vec::new())
    } else {
        Cond::Or(Vec::new())
    }
}

/// With an atom known, and without what is then never worked out.
fn given(cond: &Cond, atom: &Cond, holds: bool) -> Cond {
    let (parts, is_and) = match cond {
        _ if cond == atom => return truth(holds),
        Cond::And(parts) => (parts, true),
        Cond::Or(parts) => (parts, false),
        Cond::Not(inner) => {
            let inner = given(inner, atom, holds);
            return [true, false]
                .into_iter()
                .find(|&own| inner == truth(!own))
                .map_or(!inner, truth);
        }
        Cond::Compare(..) | Cond::In(..) => return cond.clone(),
    };
    let mut left = Vec::from_iter(
        parts
            .iter()
            .map(|part| given(part, atom, holds))
            .filter(|own| *own != truth(is_and)),
    );
    left.truncate(
        left.iter()
            .position(|part| *part == truth(!is_and))
            .map_or(left.len(), |last| last + 1),
    );
    match (left.len(), is_and) {
        (1, _) => left.remove(0),
        (_, true) => Cond::And(left),
        (_, false) => Cond::Or(left),
    }
}

fn times(factor: impl Into<Int>, expr: &Expr) -> Expr {
    Expr::int(factor).op(Op::Mul, expr.clone())
}

impl Splitter<'_> {
    fn tracks(&self) -> Vec<String> {
        let added = self
            .divisions
            .iter()
            .flat_map(|own| [&own.quotient, &own.remainder])
            .map(Expr::to_string);
        self.names
            .iter()
            .map(|&name| name.into())
            .chain(added)
            .collect()
    }

    fn such(&self, set: &Dfa, cond: &Cond) -> Result<Dfa, Rejection> {
        self.space.and(
            set,
            &self.space.cond(
                &Scope::of(&self.tracks()).assuming(set.clone()),
                cond,
                Bound::Exact,
            )?,
        )
    }

    fn always(&self, set: &Dfa, cond: Cond) -> Result<bool, Rejection> {
        Ok(self.such(set, &!cond)?.is_empty())
    }

    fn least(&self, set: &Dfa) -> Verdict {
        let added = Vec::from_iter(self.names.len() as u32..self.tracks().len() as u32);
        self.space
            .least(&self.space.exists(&added, set.clone())?, self.names.len())
    }

    fn is_of_parameters(&self, expr: &Expr) -> bool {
        !expr.has_name(&|name| !self.names[1..].contains(&name))
    }

    /// The c for which `multiple` is c times `divisor` on the whole set. Both are of the parameters, and positive.
    fn ratio(&self, set: &Dfa, multiple: &Expr, divisor: &Expr) -> Result<Option<Int>, Rejection> {
        let sample = self.least(set)?.unwrap_or_default();
        let ratio = value::evaluate(
            &multiple.clone().op(Op::Div, divisor.clone()),
            &valued(self.names, &sample),
        );
        let Some(ratio) = ratio
            .ok()
            .filter(|ratio| (Int::ONE..=FEW_QUOTIENTS.into()).contains(ratio))
        else {
            return Ok(None);
        };
        Ok(self
            .always(set, multiple.clone().is(Eq, times(ratio.clone(), divisor)))?
            .then_some(ratio))
    }

    /// Those of quotients and remainders that the condition can no longer come to use. Each track doubles the work.
    fn idle_tracks(&self, cond: &Cond) -> Vec<u32> {
        let has = |test: &dyn Fn(&Expr) -> bool| {
            cond.exprs()
                .iter()
                .any(|expr| expr.find(&|part| test(part).then_some(())).is_some())
        };
        let is_idle = |division: &Division, own: &Expr| {
            let divides_it = |part: &Expr| {
                innermost(part).is_some_and(|(dividend, _)| {
                    dividend.has_name(&|name| division.dividend.terms.contains_key(name))
                })
            };
            !has(&|part| part == own || divides_it(part))
        };
        let idle = self
            .divisions
            .iter()
            .flat_map(|own| [is_idle(own, &own.quotient), is_idle(own, &own.remainder)]);
        (self.names.len() as u32..)
            .zip(idle)
            .filter(|(_, idle)| *idle)
            .map(|(track, _)| track)
            .collect()
    }

    fn within(&mut self, set: &Dfa, cond: &Cond) -> Result<(), Rejection> {
        if set.is_empty() {
            return Ok(());
        }
        require(self.depth < MAX_DEPTH, "the claim has too many cases")?;
        // Each level holds its own condition, and goes through it several times.
        self.space
            .meter
            .room((size(cond) * (self.depth + 1)) as u64, 256)?;
        self.space.meter.spend(100 * size(cond) as u64)?;
        self.depth += 1;
        self.split(
            &self.space.exists(&self.idle_tracks(cond), set.clone())?,
            cond,
        )?;
        self.depth -= 1;
        Ok(())
    }

    fn split(&mut self, set: &Dfa, cond: &Cond) -> Result<(), Rejection> {
        let Some(division) = cond.exprs().into_iter().find_map(innermost) else {
            let solutions = self.such(set, cond)?;
            let small = self
                .divisions
                .iter()
                .map(|own| own.dividend.expr().is(Lt, times(EXACT, &own.divisor)));
            let sure = self.such(&solutions, &Cond::And(small.collect()))?;
            self.found.extend(
                [self.least(&solutions)?, self.least(&sure)?]
                    .into_iter()
                    .flatten(),
            );
            return Ok(());
        };
        let is_plain = |atom: &&Cond| {
            atom.exprs()
                .iter()
                .all(|own| self.is_of_parameters(own) && innermost(own).is_none())
        };
        if let Some(atom) = cond.atoms().into_iter().find(is_plain) {
            self.within(&self.such(set, atom)?, &given(cond, atom, true))?;
            return self.within(&self.such(set, &!atom.clone())?, &given(cond, atom, false));
        }
        let (dividend, divisor) = &division;
        require(
            self.is_of_parameters(divisor),
            "the claim divides by the heap",
        )?;
        require(
            self.always(set, divisor.clone().is(Ge, Expr::int(1)))?,
            "the claim may divide by a number below 1",
        )?;
        if self.always(set, divisor.clone().is(Le, Expr::int(FEW_DIVISORS)))? {
            return (1..=FEW_DIVISORS).map(Expr::int).try_for_each(|number| {
                let [quotient, remainder] =
                    [Op::Div, Op::Mod].map(|op| dividend.clone().op(op, number.clone()));
                let own = self.such(set, &divisor.clone().is(Eq, number))?;
                self.within(&own, &replaced(cond, &division, &quotient, &remainder))
            });
        }
        let between = |low: i8, high: i8| {
            Cond::Compare(
                times(low, divisor),
                vec![(Le, dividend.clone()), (Lt, times(high, divisor))],
            )
        };
        if self.always(set, between(-FEW_QUOTIENTS, FEW_QUOTIENTS + 1))? {
            return (-FEW_QUOTIENTS..=FEW_QUOTIENTS).try_for_each(|quotient| {
                let remainder = dividend.clone().op(Op::Sub, times(quotient, divisor));
                let own = self.such(set, &between(quotient, quotient + 1))?;
                self.within(
                    &own,
                    &replaced(cond, &division, &Expr::int(quotient), &remainder),
                )
            });
        }
        self.divide(set, cond, &division)
    }

    /// For a division whose quotient is not bounded. Its dividend is a core, plus a form in the parameters.
    fn divide(&mut self, set: &Dfa, cond: &Cond, division: &(Expr, Expr)) -> Result<(), Rejection> {
        let (dividend, divisor) = division;
        let undecided = || {
            unproved(format!(
                "the claim's division by `{divisor}` cannot be decided"
            ))
        };
        let mut core = Linear::of(dividend).ok_or_else(undecided)?;
        core.terms
            .retain(|name, _| !self.names[1..].contains(&name.as_str()));
        core.constant = Int::ZERO;
        for known in self.divisions.iter().filter(|known| known.dividend == core) {
            if let Some(ratio) = self.ratio(set, &known.divisor, divisor)? {
                let rest = dividend
                    .clone()
                    .op(Op::Sub, core.expr())
                    .op(Op::Add, known.remainder.clone());
                let rest = Linear::of(&rest).ok_or_else(undecided)?.expr();
                let cond = if ratio.is_one() && rest == known.remainder {
                    replaced(cond, division, &known.quotient, &rest)
                } else {
                    let quotient = times(ratio, &known.quotient)
                        .op(Op::Add, rest.clone().op(Op::Div, divisor.clone()));
                    replaced(
                        cond,
                        division,
                        &quotient,
                        &rest.op(Op::Mod, divisor.clone()),
                    )
                };
                return self.within(set, &cond);
            }
        }
        if self.divisions.len() == MAX_DIVISIONS
            || core.terms.is_empty()
            || core.negative_part() != Linear::default()
        {
            return Err(undecided());
        }
        // One division serves all the divisors that divide its own.
        let (mut largest, mut moduli) = (divisor.clone(), Vec::new());
        for other in cond.divisors() {
            if let Some(modulus) = other.constant() {
                moduli.extend(
                    u8::try_from(modulus)
                        .ok()
                        .filter(|modulus| (2..=MAX_MODULUS).contains(modulus)),
                );
            } else if self.is_of_parameters(&other) && Linear::of(&other).is_some() {
                largest = if self.ratio(set, &other, &largest)?.is_some() {
                    other
                } else {
                    largest
                };
            }
        }
        let [quotient, remainder] =
            ["quotient", "rest"].map(|name| Expr::Name(format!("#{name}{}", self.divisions.len())));
        let new = Division {
            dividend: core,
            divisor: largest,
            quotient,
            remainder,
        };
        let facts = new.facts(&moduli);
        self.divisions.push(new);
        let set = facts
            .iter()
            .try_fold(set.clone(), |set, fact| self.such(&set, fact))?;
        self.within(&set, cond)?;
        self.divisions.pop();
        Ok(())
    }
}

impl Division {
    /// Linear facts that follow from it, also about the remainders by these moduli.
    fn facts(&self, moduli: &[u8]) -> Vec<Cond> {
        let product = self.dividend.expr().op(Op::Sub, self.remainder.clone());
        let compared = |relation, times_: u8| {
            let quotient = self.quotient.clone().is(relation, Expr::int(times_));
            Cond::And(vec![
                quotient,
                product.clone().is(relation, times(times_, &self.divisor)),
            ])
        };
        let size = Cond::Or(
            (0..EXACT)
                .map(|quotient| compared(Eq, quotient))
                .chain([compared(Ge, EXACT)])
                .collect(),
        );
        let congruence = |&modulus: &u8| {
            let has =
                |expr: Expr, rest: u8| expr.op(Op::Mod, Expr::int(modulus)).is(Eq, Expr::int(rest));
            let case = |rest: u8| {
                let gap = product.clone().op(Op::Sub, times(rest, &self.divisor));
                Cond::And(vec![has(self.quotient.clone(), rest), has(gap, 0)])
            };
            Cond::Or((0..modulus).map(case).collect())
        };
        [self.remainder.clone().is(Lt, self.divisor.clone()), size]
            .into_iter()
            .chain(moduli.iter().map(congruence))
            .collect()
    }
}
