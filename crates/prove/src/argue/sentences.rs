//! Says the cases and the reasons of an argument. No sentence says more than the checker has verified of them.

use super::phrases::{Phrases, capitalised};
use super::tidy::{Summands, clauses, tidy};
use lastmove_check::argument::{Case, Effect, Reason, Thesis, Why};
use lastmove_check::english::listing;
use lastmove_check::{Cond, Expr, Int, Item, Op, list};

/// A reason's effects, by their kinds.
#[derive(Default)]
struct Sorted<'a> {
    kept: Vec<&'a Expr>,
    changed: Vec<&'a Expr>,
    lowered: Vec<(&'a Expr, &'a [Item])>,
    landing: Vec<Cond>,
}

impl Sorted<'_> {
    fn of(effects: &[Effect]) -> Sorted<'_> {
        let mut sorted = Sorted::default();
        for effect in effects {
            match effect {
                Effect::Keeps(term) => sorted.kept.push(term),
                Effect::Changes(term) => sorted.changed.push(term),
                Effect::Lowers(term, by) => sorted.lowered.push((term, by)),
                Effect::Leaves(cond) => sorted.landing.push(cond.clone()),
            }
        }
        sorted
    }
}

impl Phrases<'_> {
    /// "take 2 from a", "lower a to b", "move to (1, 2)".
    pub fn action(&self, to: &[Vec<Expr>]) -> String {
        let (here, [heap]) = (self.game.here(), to) else {
            return if to.is_empty() {
                "leave nothing".into()
            } else {
                format!(
                    "leave the heaps {}",
                    list(to.iter().map(|heap| self.heap(heap)), "and")
                )
            };
        };
        let changed = Vec::from_iter((0..here.len()).filter(|&at| heap[at] != here[at]));
        let amount = |at: usize| tidy(&here[at].clone().op(Op::Sub, heap[at].clone()));
        let is_taken = |at: usize| {
            Summands::of(&heap[at])
                .terms
                .contains(&(here[at].clone(), Int::ONE))
        };
        let all_fall = changed
            .iter()
            .all(|&at| self.falls[at] && amount(at) == amount(changed[0]));
        match changed[..] {
            [at] if all_fall && is_taken(at) && here.len() == 1 => {
                format!("take {}", self.math(&amount(at)))
            }
            [at, ..] if all_fall && changed.iter().any(|&at| is_taken(at)) => {
                let from = list(changed.iter().map(|&at| self.math(&here[at])), "and");
                format!(
                    "take {} from {}{from}",
                    self.math(&amount(at)),
                    if changed.len() > 1 { "each of " } else { "" }
                )
            }
            [at] if all_fall && here.len() > 1 => {
                format!("lower {} to {}", self.math(&here[at]), self.math(&heap[at]))
            }
            _ => format!("move to {}", self.heap(heap)),
        }
    }

    /// `is_last` says that it comes after others, and takes all that they have left.
    pub fn case(&self, Case { when, to, by }: &Case, is_last: bool) -> String {
        let has_choice = self
            .game
            .moves
            .iter()
            .any(|(rule, _)| *rule != self.game.moves[0].0);
        let rules = list(by.iter().map(|rule| rule + 1), "or");
        let action = self.action(to)
            + &if has_choice {
                format!(" (rule {rules})")
            } else {
                String::new()
            };
        match (when, is_last) {
            (None, false) => capitalised(&action) + ".",
            (None, true) => format!("Otherwise {action}."),
            (Some(when), false) => format!("If {}, {action}.", self.cond(when)),
            (Some(when), true) => {
                format!("Otherwise {}. {}.", self.cond(when), capitalised(&action))
            }
        }
    }

    /// "lowers a by 1 to 3", "raises b", "changes a-b by at most 2".
    fn shift(&self, term: &Expr, by: &[Item]) -> String {
        let ends = match by {
            [Item::Range(low, high)] => low.constant().cloned().zip(
                high.as_ref()
                    .map_or(Some(None), |high| high.constant().cloned().map(Some)),
            ),
            _ => None,
        };
        let negative = tidy(&Expr::Neg(Box::new(term.clone())));
        let is_negative = Summands::of(term)
            .terms
            .iter()
            .all(|(_, factor)| *factor < Int::ZERO);
        let (own, [down, up]) = if is_negative {
            (self.math(&negative), ["raise", "lower"])
        } else {
            (self.math(term), ["lower", "raise"])
        };
        match ends {
            Some((low, None)) if low.is_one() => format!("{down}s {own}"),
            Some((low, None)) if low.is_zero() => format!("does not {up} {own}"),
            Some((low, None)) if low < Int::ZERO => {
                format!("does not {up} {own} by more than {}", -low)
            }
            Some((low, Some(high))) if low == high && low < Int::ZERO => {
                format!("{up}s {own} by {}", -low)
            }
            Some((low, Some(high))) if low == high => format!("{down}s {own} by {low}"),
            Some((low, Some(high))) if low == -&high => format!("changes {own} by at most {high}"),
            Some((low, Some(high))) if high <= Int::ZERO => {
                format!("{up}s {own} by {} to {}", -high, -low)
            }
            Some((low, Some(high))) if low < Int::ZERO => {
                format!(
                    "{down}s {own} by at most {high} or {up}s it by at most {}",
                    -low
                )
            }
            _ if by.iter().all(
                |item| matches!(item, Item::Value(Expr::Int(amount)) if *amount < Int::ZERO),
            ) =>
            {
                let amounts = by
                    .iter()
                    .rev()
                    .flat_map(Item::exprs)
                    .map(|amount| tidy(&Expr::Neg(Box::new(amount.clone()))));
                format!("{up}s {own} by {}", list(amounts, "or"))
            }
            _ => format!(
                "{down}s {own} by {}",
                list(by.iter().map(|item| self.item(item)), "or")
            ),
        }
    }

    /// "a and the parity of b".
    fn terms(&self, terms: &[&Expr]) -> String {
        let said = |term: &&Expr| match term {
            Expr::Binary(Op::Mod, whole, modulus) if **modulus == Expr::int(2) => {
                format!("the parity of {}", self.math(whole))
            }
            _ => self.math(term),
        };
        list(terms.iter().map(said), "and")
    }

    /// The mover's moves that lower the first coordinate by this amount, which may be 0 or less.
    fn narrowed(&self, mover: &str, amount: &Expr) -> String {
        let here = self.game.here();
        let (heap, is_all) = (self.math(&here[0]), here.len() == 1 && mover == "a move");
        match amount.constant() {
            Some(amount) if amount.is_zero() => format!("{mover}, if it keeps {heap},"),
            Some(amount) if *amount < Int::ZERO && is_all => format!("adding {}", -amount),
            Some(amount) if *amount < Int::ZERO => {
                format!("{mover}, if it adds {} to {heap},", -amount)
            }
            _ if is_all => format!("taking {}", self.math(amount)),
            _ => format!("{mover}, if it takes {} from {heap},", self.math(amount)),
        }
    }

    /// Which moves a reason is about. `mover` is such as "rule 2".
    fn opening(&self, mover: &str, reason: &Reason, thesis: &Thesis) -> String {
        let mover = reason
            .taking
            .as_ref()
            .map_or(mover.into(), |amount| self.narrowed(mover, amount));
        let is_the_list = |from: &Cond| match thesis {
            Thesis::Losing(losing) => clauses(losing)
                .iter()
                .filter(|own| self.is_list(own))
                .eq([from]),
            Thesis::Value(_) => false,
        };
        capitalised(&match &reason.from {
            Some(from) if is_the_list(from) => format!("from the listed {}s, {mover}", self.noun()),
            Some(from) => format!("where {}, {mover}", self.cond(from)),
            None => mover,
        })
    }

    /// "keeps b and lowers a by 2".
    fn deeds(
        &self,
        Sorted {
            kept,
            changed,
            lowered,
            landing,
        }: &Sorted,
    ) -> String {
        let mut deeds =
            Vec::from_iter((!kept.is_empty()).then(|| format!("keeps {}", self.terms(kept))));
        deeds.extend(
            changed
                .iter()
                .map(|term| format!("changes {}", self.terms(&[term]))),
        );
        deeds.extend(lowered.iter().map(|(term, by)| self.shift(term, by)));
        deeds.extend(Cond::all(landing.clone()).map(|cond| match listing(&cond) {
            Some((_, positions)) if self.is_list(&cond) => {
                format!("leads to {}", list(positions, "or"))
            }
            _ => format!("leaves a {} where {}", self.noun(), self.cond(&cond)),
        }));
        match deeds.pop() {
            Some(last) if deeds.len() == 1 && kept.len() < 2 => format!("{} and {last}", deeds[0]),
            Some(last) if !deeds.is_empty() => format!("{}, and {last}", deeds.join(", ")),
            Some(only) => only,
            None => format!("changes {}", self.heap(&self.game.here())),
        }
    }

    /// "losing", or for whom.
    fn losing(&self) -> &'static str {
        if self.game.partizan {
            "losing for the other player"
        } else {
            "losing"
        }
    }

    /// Why those deeds settle it. `is_general` says that the reason is about every source.
    fn closing(
        &self,
        Sorted {
            kept,
            changed,
            lowered,
            landing,
        }: &Sorted,
        is_general: bool,
        thesis: &Thesis,
    ) -> String {
        let (noun, losing, of_values) = (
            self.noun(),
            self.losing(),
            matches!(thesis, Thesis::Value(_)),
        );
        let twins = if of_values {
            format!("{noun}s of one value")
        } else {
            format!("losing {noun}s")
        };
        let those = match kept.len() {
            0 | 1 => self.terms(kept),
            2 => "both".into(),
            _ => "all these".into(),
        };
        let is_between_equals = is_general && !self.game.partizan;
        match (&kept[..], &changed[..], &lowered[..], &landing[..]) {
            ([], [], [], [_, ..]) if !of_values => format!(" No such {noun} is {losing}."),
            ([], [], [], []) if !of_values => format!(" No other {noun} is {losing}."),
            ([], [], [], []) if is_general => " The formula gives no value twice.".into(),
            ([], [term], [], []) if *thesis == Thesis::Value((*term).clone()) => String::new(),
            (_, [], [], []) if is_between_equals => format!(" No two {twins} agree in {those}."),
            (_, [], [], []) if !of_values => {
                format!(" No other {noun} that agrees with it in {those} is {losing}.")
            }
            ([], [term], [], []) if is_between_equals => {
                format!(" Two {twins} never differ in {}.", self.terms(&[term]))
            }
            (_, [term], [], []) if is_between_equals => {
                format!(
                    " {} that agree in {those} never differ in {}.",
                    capitalised(&twins),
                    self.terms(&[term])
                )
            }
            _ if is_between_equals => format!(" No two {twins} are related in that way."),
            _ if of_values => format!(" No such step ends at a {noun} of the same value."),
            _ => format!(" No such step ends at a {noun} that is {losing}."),
        }
    }

    pub fn reason(&self, mover: &str, reason: &Reason, thesis: &Thesis) -> String {
        let (opening, noun) = (self.opening(mover, reason, thesis), self.noun());
        match &reason.why {
            Why::NoMove => format!("{opening} is never possible."),
            Why::Inspection if matches!(thesis, Thesis::Value(_)) => {
                format!("{opening} never keeps the nim-value.")
            }
            Why::Inspection => {
                format!(
                    "{opening} never reaches a {noun} that is {}, as trying its moves from these few {noun}s shows.",
                    self.losing()
                )
            }
            Why::Worth(cond) => {
                let (value, cond) = (&self.value, self.cond(cond));
                format!(
                    "{opening} gives a value ${value}$ for which {cond}. That is not so of the formula's value."
                )
            }
            Why::Effects(effects) => {
                let sorted = Sorted::of(effects);
                format!(
                    "{opening} {}.{}",
                    self.deeds(&sorted),
                    self.closing(&sorted, reason.from.is_none(), thesis)
                )
            }
        }
    }
}
