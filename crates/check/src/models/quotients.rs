//! Decides conditions on a family's positions that divide by its parameters, such as `n % (k+1) % 3 == 0`.
//!
//! Automata cannot divide by a variable. So the positions are cut into sets, on each of which a division goes away: its
//! divisor is one number, or its quotient is. Where neither is bounded, the quotient and the remainder become new numbers,
//! of which only some linear facts are kept. That lets in solutions that are none, but loses no true one. So "there is
//! none" is a proof, and a solution is believed only once the condition has been worked out at it.

use super::law::{CaseLaw, Law, LawFormula, REMAINDER, size};
use super::{ClaimContext, Verdict};
use crate::automata::{Bound, Dfa, Scope, Space, Track};
use crate::digits::Digits;
use crate::game::{Cond, Expr, Linear, Op, Relation::*, value};
use crate::int::Int;
use crate::limits::{Rejection, require, unproved};

/// A divisor that is never larger is taken one value at a time. Each value is a branch of the search, so they must be few.
const FEW_DIVISORS: u8 = 64;
/// The same for a quotient. It becomes a coefficient, and automata grow with those, so this bound is the smaller.
const FEW_QUOTIENTS: i8 = 12;
/// Below this quotient, the facts that are kept say all there is to say. Each smaller one is a case in those facts.
const EXACT: u8 = 4;
/// Each division adds two tracks, and so makes four times as many letters.
const MAX_DIVISIONS: usize = 2;
/// The fact about a modulus has a case for each remainder, so larger ones get none.
const MAX_MODULUS: u8 = 32;
/// The search recurses, so its depth is bounded.
const MAX_DEPTH: usize = 200;

/// The least position at which the condition holds that `failure` makes of its law.
pub(super) fn least_where(
    context: &ClaimContext,
    cases: &[CaseLaw],
    claim: &Cond,
    failure: impl Fn(&Law) -> Option<Cond>,
) -> Verdict {
    require(!context.start, "a claim about cases is about all positions")?;
    let space = Space::new(Digits::Base(2), context.meter)?;
    let names = context.game.names();
    // The positions to which no case so far applies.
    let mut open = context.positions(&space)?;
    let mut confirmed = Vec::new();
    let mut may_fail = false;
    for CaseLaw { when, law } in cases {
        let positions = match when {
            Some(when) => space.and(&open, &space.cond(&Scope::of(&names), when, Bound::Exact)?)?,
            None => open.clone(),
        };
        let parts = failure_size(claim, law) as u64;
        context.meter.room(parts, 64)?;
        context.meter.spend(parts)?;
        let cond = failure(law).ok_or_else(super::unrelated)?;
        let cond = cond.substitute(&[REMAINDER], &[law.remainder(names[0])]);
        let mut search = Search {
            space: &space,
            names: &names,
            divisions: Vec::new(),
            depth: 0,
            candidates: Vec::new(),
        };
        search.descend(&positions, &cond)?;
        for state in search.candidates {
            may_fail = true;
            if value::holds(&cond, &lookup(&names, &state)) == Ok(true) {
                confirmed.push(state);
            }
        }
        open = space.without(&open, &positions)?;
    }
    let least = confirmed
        .into_iter()
        .min_by_key(|state| (state.iter().sum::<Int>(), state.clone()));
    require(
        least.is_some() || !may_fail,
        "the claim divides by the parameters in a way that cannot be decided",
    )?;
    Ok(least)
}

/// About how many parts the condition has that a claim fails under a law.
fn failure_size(claim: &Cond, law: &Law) -> usize {
    match law.doctrine {
        // Each piece gets a copy of the claim, with itself in the place of each nim-value.
        LawFormula::Values(_) => size(claim).saturating_mul(law.size()),
        LawFormula::Losing(_) => size(claim) + law.size(),
    }
}

/// Gives each name the number at its index.
fn lookup<'a>(names: &'a [&str], numbers: &'a [Int]) -> impl Fn(&Expr) -> Option<Int> + 'a {
    move |expr| {
        let Expr::Name(name) = expr else { return None };
        let index = names.iter().position(|known| known == name)?;
        Some(numbers[index].clone())
    }
}

/// The operands of a `/` or a `%` in a condition.
struct Operands {
    dividend: Expr,
    divisor: Expr,
}

impl Operands {
    /// Those of a division by a variable that has no other in it.
    fn innermost(expr: &Expr) -> Option<Operands> {
        expr.find(&|part| match part {
            Expr::Binary(Op::Div | Op::Mod, dividend, divisor) if divisor.has_name(&|_| true) => {
                let inner = Operands::innermost(dividend).or_else(|| Operands::innermost(divisor));
                inner.or(Some(Operands {
                    dividend: (**dividend).clone(),
                    divisor: (**divisor).clone(),
                }))
            }
            _ => None,
        })
    }

    /// The condition, with other expressions for the quotient and the remainder of this division.
    fn replaced_in(&self, cond: &Cond, quotient: &Expr, remainder: &Expr) -> Cond {
        let is_this = |dividend: &Expr, divisor: &Expr| {
            *dividend == self.dividend && *divisor == self.divisor
        };
        cond.replace(&|part| match part {
            Expr::Binary(Op::Div, a, b) if is_this(a, b) => Some(quotient.clone()),
            Expr::Binary(Op::Mod, a, b) if is_this(a, b) => Some(remainder.clone()),
            _ => None,
        })
    }

    /// That the quotient is at least `low` and below `high`.
    fn quotient_between(&self, low: i8, high: i8) -> Cond {
        Cond::Compare(
            times(low, &self.divisor),
            vec![
                (Le, self.dividend.clone()),
                (Lt, times(high, &self.divisor)),
            ],
        )
    }

    fn undecided(&self) -> Rejection {
        unproved(format!(
            "the claim's division by `{}` cannot be decided",
            self.divisor
        ))
    }
}

/// A division whose results have become new numbers: `dividend = quotient · divisor + remainder`.
struct Division {
    dividend: Linear,
    divisor: Expr,
    quotient: Expr,
    remainder: Expr,
}

impl Division {
    /// The dividend without the remainder, which is the quotient times the divisor.
    fn product(&self) -> Expr {
        self.dividend.expr().op(Op::Sub, self.remainder.clone())
    }

    /// Linear facts that follow from it, also about the remainders by these moduli.
    fn facts(&self, moduli: &[u8]) -> Vec<Cond> {
        let mut facts = vec![
            self.remainder.clone().is(Lt, self.divisor.clone()),
            self.size_fact(),
        ];
        facts.extend(moduli.iter().map(|&modulus| self.congruence_fact(modulus)));
        facts
    }

    /// The product for each quotient below [`EXACT`], and a lower bound on it for the others.
    fn size_fact(&self) -> Cond {
        let compared = |relation, factor: u8| {
            Cond::And(vec![
                self.quotient.clone().is(relation, Expr::int(factor)),
                self.product().is(relation, times(factor, &self.divisor)),
            ])
        };
        let mut cases = Vec::from_iter((0..EXACT).map(|quotient| compared(Eq, quotient)));
        cases.push(compared(Ge, EXACT));
        Cond::Or(cases)
    }

    /// For each residue of the quotient, that the product is congruent to that residue times the divisor.
    fn congruence_fact(&self, modulus: u8) -> Cond {
        let leaves = |expr: Expr, residue: u8| {
            expr.op(Op::Mod, Expr::int(modulus))
                .is(Eq, Expr::int(residue))
        };
        let case = |residue: u8| {
            let gap = self.product().op(Op::Sub, times(residue, &self.divisor));
            Cond::And(vec![leaves(self.quotient.clone(), residue), leaves(gap, 0)])
        };
        Cond::Or((0..modulus).map(case).collect())
    }

    /// Whether a condition names this result of the division, or divides something that shares a name with its dividend.
    fn may_be_used(&self, result: &Expr, cond: &Cond) -> bool {
        let shares_dividend = |operands: Operands| {
            operands
                .dividend
                .has_name(&|name| self.dividend.terms.contains_key(name))
        };
        let is_use =
            |part: &Expr| part == result || Operands::innermost(part).is_some_and(shares_dividend);
        cond.exprs()
            .iter()
            .any(|expr| expr.find(&|part| is_use(part).then_some(())).is_some())
    }
}

/// The condition that always has this truth value.
fn truth(truth: bool) -> Cond {
    if truth {
        Cond::And(Vec::new())
    } else {
        Cond::Or(Vec::new())
    }
}

/// The condition with an atom known, and without what is then never worked out.
fn given(cond: &Cond, atom: &Cond, holds: bool) -> Cond {
    let (parts, is_and) = match cond {
        _ if cond == atom => return truth(holds),
        Cond::And(parts) => (parts, true),
        Cond::Or(parts) => (parts, false),
        Cond::Not(inner) => {
            return match given(inner, atom, holds) {
                inner if inner == truth(false) => truth(true),
                inner if inner == truth(true) => truth(false),
                inner => !inner,
            };
        }
        Cond::Compare(..) | Cond::In(..) => return cond.clone(),
    };
    let mut kept = Vec::new();
    for part in parts {
        let part = given(part, atom, holds);
        let decides = part == truth(!is_and);
        if part != truth(is_and) {
            kept.push(part);
        }
        if decides {
            break;
        }
    }
    match (kept.len(), is_and) {
        (1, _) => kept.remove(0),
        (_, true) => Cond::And(kept),
        (_, false) => Cond::Or(kept),
    }
}

fn times(factor: impl Into<Int>, expr: &Expr) -> Expr {
    Expr::int(factor).op(Op::Mul, expr.clone())
}

/// Looks for positions at which a condition holds, by taking its divisions away one at a time.
struct Search<'a> {
    space: &'a Space<'a>,
    /// The heap, and then the parameters.
    names: &'a [&'a str],
    /// Each adds its quotient and its remainder to the tracks.
    divisions: Vec<Division>,
    depth: usize,
    /// Positions at which the condition may hold.
    candidates: Vec<Vec<Int>>,
}

impl Search<'_> {
    /// The names of the coordinates, and then of each division's quotient and remainder.
    fn track_names(&self) -> Vec<String> {
        let mut names: Vec<String> = self.names.iter().map(|&name| name.into()).collect();
        for division in &self.divisions {
            names.push(division.quotient.to_string());
            names.push(division.remainder.to_string());
        }
        names
    }

    /// The members of a set that meet a condition.
    fn subset(&self, set: &Dfa, cond: &Cond) -> Result<Dfa, Rejection> {
        let scope = Scope::of(&self.track_names()).assuming(set.clone());
        self.space
            .and(set, &self.space.cond(&scope, cond, Bound::Exact)?)
    }

    /// Whether a condition holds on the whole set.
    fn always(&self, set: &Dfa, cond: Cond) -> Result<bool, Rejection> {
        Ok(self.subset(set, &!cond)?.is_empty())
    }

    /// The least position of a set, whatever its quotients and remainders.
    fn least_position(&self, set: &Dfa) -> Verdict {
        let added = Vec::from_iter(self.names.len() as Track..self.track_names().len() as Track);
        let positions = self.space.exists(&added, set.clone())?;
        self.space.least(&positions, self.names.len())
    }

    /// Whether an expression names nothing but parameters.
    fn is_of_parameters(&self, expr: &Expr) -> bool {
        !expr.has_name(&|name| !self.names[1..].contains(&name))
    }

    /// The small c for which `multiple` is c times `divisor` on the whole set. Both are of the parameters, and positive.
    fn ratio(&self, set: &Dfa, multiple: &Expr, divisor: &Expr) -> Result<Option<Int>, Rejection> {
        let sample = self.least_position(set)?.unwrap_or_default();
        let quotient = multiple.clone().op(Op::Div, divisor.clone());
        if let Ok(ratio) = value::evaluate(&quotient, &lookup(self.names, &sample))
            && (Int::ONE..=FEW_QUOTIENTS.into()).contains(&ratio)
            && self.always(set, multiple.clone().is(Eq, times(ratio.clone(), divisor)))?
        {
            return Ok(Some(ratio));
        }
        Ok(None)
    }

    /// The tracks of quotients and remainders that the condition can no longer come to use. Each track doubles the work.
    fn idle_tracks(&self, cond: &Cond) -> Vec<Track> {
        let mut idle = Vec::new();
        let mut track = self.names.len() as Track;
        for division in &self.divisions {
            for result in [&division.quotient, &division.remainder] {
                if !division.may_be_used(result, cond) {
                    idle.push(track);
                }
                track += 1;
            }
        }
        idle
    }

    /// Searches a set one level deeper, within the limits, and without its idle tracks.
    fn descend(&mut self, set: &Dfa, cond: &Cond) -> Result<(), Rejection> {
        if set.is_empty() {
            return Ok(());
        }
        require(self.depth < MAX_DEPTH, "the claim has too many cases")?;
        // Each level holds its own condition, and goes through it several times.
        let meter = self.space.meter;
        meter.room((size(cond) * (self.depth + 1)) as u64, 256)?;
        meter.spend(100 * size(cond) as u64)?;
        self.depth += 1;
        let set = self.space.exists(&self.idle_tracks(cond), set.clone())?;
        self.split(&set, cond)?;
        self.depth -= 1;
        Ok(())
    }

    /// Takes the next step: settles an atom about the parameters, takes a division away or, if none is left, solves.
    fn split(&mut self, set: &Dfa, cond: &Cond) -> Result<(), Rejection> {
        let Some(operands) = cond.exprs().into_iter().find_map(Operands::innermost) else {
            return self.solve(set, cond);
        };
        let is_plain =
            |expr: &&Expr| self.is_of_parameters(expr) && Operands::innermost(expr).is_none();
        if let Some(atom) = cond
            .atoms()
            .into_iter()
            .find(|atom| atom.exprs().iter().all(is_plain))
        {
            self.descend(&self.subset(set, atom)?, &given(cond, atom, true))?;
            return self.descend(
                &self.subset(set, &!atom.clone())?,
                &given(cond, atom, false),
            );
        }
        let divisor = &operands.divisor;
        require(
            self.is_of_parameters(divisor),
            "the claim divides by the heap",
        )?;
        require(
            self.always(set, divisor.clone().is(Ge, Expr::int(1)))?,
            "the claim may divide by a number below 1",
        )?;
        if self.always(set, divisor.clone().is(Le, Expr::int(FEW_DIVISORS)))? {
            self.split_by_divisor(set, cond, &operands)
        } else if self.always(
            set,
            operands.quotient_between(-FEW_QUOTIENTS, FEW_QUOTIENTS + 1),
        )? {
            self.split_by_quotient(set, cond, &operands)
        } else {
            self.divide_unbounded(set, cond, &operands)
        }
    }

    /// For a condition that divides by no variable: notes its least solution, and the least for which the facts are exact.
    fn solve(&mut self, set: &Dfa, cond: &Cond) -> Result<(), Rejection> {
        let solutions = self.subset(set, cond)?;
        let is_exact = |division: &Division| {
            division
                .dividend
                .expr()
                .is(Lt, times(EXACT, &division.divisor))
        };
        let sure = self.subset(
            &solutions,
            &Cond::And(self.divisions.iter().map(is_exact).collect()),
        )?;
        for found in [solutions, sure] {
            let least = self.least_position(&found)?;
            self.candidates.extend(least);
        }
        Ok(())
    }

    /// Searches once for each value of a small divisor.
    fn split_by_divisor(
        &mut self,
        set: &Dfa,
        cond: &Cond,
        operands: &Operands,
    ) -> Result<(), Rejection> {
        for number in (1..=FEW_DIVISORS).map(Expr::int) {
            let quotient = operands.dividend.clone().op(Op::Div, number.clone());
            let remainder = operands.dividend.clone().op(Op::Mod, number.clone());
            let subset = self.subset(set, &operands.divisor.clone().is(Eq, number))?;
            self.descend(&subset, &operands.replaced_in(cond, &quotient, &remainder))?;
        }
        Ok(())
    }

    /// Searches once for each value of a small quotient.
    fn split_by_quotient(
        &mut self,
        set: &Dfa,
        cond: &Cond,
        operands: &Operands,
    ) -> Result<(), Rejection> {
        for quotient in -FEW_QUOTIENTS..=FEW_QUOTIENTS {
            let remainder = operands
                .dividend
                .clone()
                .op(Op::Sub, times(quotient, &operands.divisor));
            let subset = self.subset(set, &operands.quotient_between(quotient, quotient + 1))?;
            self.descend(
                &subset,
                &operands.replaced_in(cond, &Expr::int(quotient), &remainder),
            )?;
        }
        Ok(())
    }

    /// For a division whose quotient is not bounded. Its dividend is a core, plus a form in the parameters. An earlier
    /// division of that core is used if one serves, and otherwise one is added.
    fn divide_unbounded(
        &mut self,
        set: &Dfa,
        cond: &Cond,
        operands: &Operands,
    ) -> Result<(), Rejection> {
        let mut core = Linear::of(&operands.dividend).ok_or_else(|| operands.undecided())?;
        core.terms
            .retain(|name, _| !self.names[1..].contains(&name.as_str()));
        core.constant = Int::ZERO;
        for known in self.divisions.iter().filter(|known| known.dividend == core) {
            if let Some(ratio) = self.ratio(set, &known.divisor, &operands.divisor)? {
                let cond = in_terms_of(known, ratio, cond, operands)?;
                return self.descend(set, &cond);
            }
        }
        if self.divisions.len() == MAX_DIVISIONS
            || core.terms.is_empty()
            || core.negative_part() != Linear::default()
        {
            return Err(operands.undecided());
        }
        let index = self.divisions.len();
        let division = Division {
            dividend: core,
            divisor: self.largest_multiple(set, cond, &operands.divisor)?,
            quotient: Expr::Name(format!("#quotient{index}")),
            remainder: Expr::Name(format!("#rest{index}")),
        };
        let facts = division.facts(&small_moduli(cond));
        self.divisions.push(division);
        let mut set = set.clone();
        for fact in &facts {
            set = self.subset(&set, fact)?;
        }
        self.descend(&set, cond)?;
        self.divisions.pop();
        Ok(())
    }

    /// Goes from a divisor to each later one of the condition that is a multiple of it, and gives the last. One division
    /// serves all the divisors that divide its own.
    fn largest_multiple(&self, set: &Dfa, cond: &Cond, divisor: &Expr) -> Result<Expr, Rejection> {
        let mut largest = divisor.clone();
        for other in cond.divisors() {
            if other.constant().is_none()
                && self.is_of_parameters(&other)
                && Linear::of(&other).is_some()
                && self.ratio(set, &other, &largest)?.is_some()
            {
                largest = other;
            }
        }
        Ok(largest)
    }
}

/// The constants that a condition divides by, from 2 to [`MAX_MODULUS`].
fn small_moduli(cond: &Cond) -> Vec<u8> {
    let mut moduli = Vec::new();
    for divisor in cond.divisors() {
        if let Some(Ok(modulus @ 2..=MAX_MODULUS)) = divisor.constant().map(u8::try_from) {
            moduli.push(modulus);
        }
    }
    moduli
}

/// The condition, with a division written in the results of a known one of the same core, whose divisor is `ratio` times its own.
fn in_terms_of(
    known: &Division,
    ratio: Int,
    cond: &Cond,
    operands: &Operands,
) -> Result<Cond, Rejection> {
    let Operands { dividend, divisor } = operands;
    let rest = dividend
        .clone()
        .op(Op::Sub, known.dividend.expr())
        .op(Op::Add, known.remainder.clone());
    let rest = Linear::of(&rest)
        .ok_or_else(|| operands.undecided())?
        .expr();
    if ratio.is_one() && rest == known.remainder {
        return Ok(operands.replaced_in(cond, &known.quotient, &rest));
    }
    let quotient =
        times(ratio, &known.quotient).op(Op::Add, rest.clone().op(Op::Div, divisor.clone()));
    Ok(operands.replaced_in(cond, &quotient, &rest.op(Op::Mod, divisor.clone())))
}
