//! Says what was verified: in English, and in the rule language, which has one reading.

use crate::claim::{Claim, Period, Subject};
use crate::conclusion::Conclusion;
use crate::cycle::Cycle;
use crate::english::{Math, PLAIN, ending, mover, words};
use crate::game::concrete::Interpreter;
use crate::game::{Cond, Expr, Function, Normal, Op, Relation, Setup, Side, list};
use crate::game::{Outcome, Tree};
use crate::int::Int;
use crate::lemmas::Coverage;
use crate::limits::{Limits, Meter};
use crate::list_words::{conventions, said};
use crate::models::{Description, Wording};
use crate::repeating::{Losses, Repeating};
use crate::verified::{HeapTheorem, LemmaTheorem, ListTheorem, Verified};
use std::fmt;

impl Verified {
    /// What was verified, in English.
    pub fn statement(&self) -> String {
        match self {
            Verified::Heaps(theorem) => theorem.statement(),
            Verified::Lists(theorem) => theorem.statement(),
            Verified::Lemma(theorem) => theorem.statement_with(PLAIN),
        }
    }

    /// What was concluded from that, in English.
    pub fn conclusion_in_words(&self) -> Option<String> {
        let meter = Meter::new(Limits::default());
        let tree = &self.certificate().game;
        let game = Normal::new(tree, &meter).ok()?;
        Some(match self.conclusion()? {
            Conclusion::Each { mover, when, lost } => {
                scope(&game, PLAIN).unwrap_or_default()
                    + &each_in_words(tree, &game, *mover, when, Outcome::lost_if(*lost), PLAIN)
            }
            Conclusion::Position {
                mover: side,
                parts,
                lost,
                winning_move,
            } => {
                let rules = Interpreter::new(&game, &meter).ok()?;
                let verb = if *lost { "loses" } else { "wins" };
                let how = match winning_move {
                    Some(winning) => format!(
                        ", by moving to {}",
                        rules.sum_text(&winning.made(&rules, parts, *side).ok()?)
                    ),
                    None => String::new(),
                };
                format!(
                    "{} {verb} {}{how}.",
                    mover(&game, *side),
                    rules.sum_text(parts)
                )
            }
        })
    }
}

/// "Let k be any whole number from 1 up. ", if the game has open parameters.
fn scope(game: &Setup, math: Math) -> Option<String> {
    if game.open.is_empty() {
        return None;
    }
    let names = list(game.open.iter().map(|name| math(name.clone())), "and");
    let noun = if game.open.len() > 1 {
        "numbers"
    } else {
        "number"
    };
    let end = match &game.admits {
        Some(cond) => format!(" for which {}", closing_words(cond, math)),
        None => ".".into(),
    };
    Some(format!("Let {names} be any whole {noun} from 1 up{end} "))
}

/// A condition on a position of any kind, as the end of a sentence.
fn closing_words_for(tree: &Tree, cond: &Cond, math: Math) -> String {
    match tree.list {
        Some(_) => format!(
            "{}.{}",
            said(cond, &tree.position[0].name),
            conventions(&cond.exprs())
        ),
        None => closing_words(cond, math),
    }
}

/// The sentence that each position which meets the condition has this outcome.
fn each_in_words(
    tree: &Tree,
    game: &Setup,
    side: Side,
    when: &Cond,
    outcome: Outcome,
    math: Math,
) -> String {
    let verb = if outcome.is_lost() { "loses" } else { "wins" };
    format!(
        "{} {verb} whenever {}",
        mover(game, side),
        closing_words_for(tree, when, math)
    )
}

impl LemmaTheorem {
    /// "Let k be any whole number from 1 up. ", if the game has open parameters.
    pub fn scope(&self, math: Math) -> Option<String> {
        scope(self.game(), math)
    }

    /// The sentence that each position which meets a condition of its [coverage](Self::coverage) has this outcome.
    pub fn each_in_words(&self, when: &Cond, outcome: Outcome) -> String {
        self.scope(PLAIN).unwrap_or_default()
            + &each_in_words(
                &self.certificate().game,
                self.game(),
                Side::Left,
                when,
                outcome,
                PLAIN,
            )
    }

    /// What was verified, in English, with its names set by `math`.
    pub fn statement_with(&self, math: Math) -> String {
        let game = self.game();
        let tree = &self.certificate().game;
        let exactly = |side, loses| {
            format!(
                "{} loses exactly when {}",
                mover(game, side),
                closing_words_for(tree, loses, math)
            )
        };
        let scope = self.scope(math).unwrap_or_default();
        if let Claim::Losing { mover, when, .. } = &self.certificate().claim {
            return scope + &exactly(*mover, when);
        }
        if let Some(statement) = self.verdicts().statement(game, math) {
            return scope + &statement;
        }
        let coverages =
            Vec::from_iter(game.sides().iter().map(|&side| (side, self.coverage(side))));
        let mut sentences = Vec::new();
        for (side, coverage) in &coverages {
            if let Coverage::Exactly {
                within,
                loses: Some(loses),
            } = coverage
            {
                sentences.extend(
                    within
                        .iter()
                        .map(|within| format!("Let {}", closing_words_for(tree, within, math))),
                );
                sentences.push(exactly(*side, loses));
                continue;
            }
            for outcome in [Outcome::Won, Outcome::Lost] {
                sentences.extend(
                    coverage
                        .giving(outcome)
                        .map(|when| each_in_words(tree, game, *side, &when, outcome, math)),
                );
            }
        }
        scope + &sentences.join(" ")
    }
}

impl ListTheorem {
    /// What was verified, in English.
    pub fn statement(&self) -> String {
        self.rule().sentences(self.game())
    }
}

impl HeapTheorem {
    /// What was verified, in English.
    pub fn statement(&self) -> String {
        self.statement_with(PLAIN)
    }

    /// What was verified, in English, with its names set by `math`.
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
        scope(&*self.open_game()?, math)
    }

    /// The game before its parameters became coordinates, if they did.
    fn open_game(&self) -> Option<Normal> {
        if self.parameters().is_empty() {
            return None;
        }
        Normal::new(&self.certificate().game, &Meter::new(Limits::default())).ok()
    }

    fn claim_in_words(&self, math: Math) -> String {
        let start = match self.start() {
            Some(start) => format!("Let {}, as at the start. ", words(&start, math)),
            None => String::new(),
        };
        match self.claim() {
            Claim::Losing { mover, when, .. } => start + &self.losing_in_words(*mover, when, math),
            Claim::Relation { that, .. } => format!(
                "{start}With {} for the nim-value, each position has {}",
                self.value_name(),
                closing_words(that, math)
            ),
            Claim::Value { is, as_place } => {
                self.value_in_words(is, as_place.then(|| self.model().radix()))
            }
            Claim::Periodic(claim) => match self.description(Side::Left) {
                Some(description) if description.formula.is_some() => description.words,
                _ => self.period_in_words(claim, math),
            },
            Claim::Described { of } => self.description_in_words(*of, math),
        }
    }

    /// The sentence that the side, moving first, loses exactly where the condition holds.
    fn losing_in_words(&self, side: Side, when: &Cond, math: Math) -> String {
        let player = mover(self.game(), side);
        format!("{player} loses exactly when {}", closing_words(when, math))
    }

    /// The sentence that the formula is the nim-value or, with a `base`, that to the power of the nim-value.
    fn value_in_words(&self, formula: &Expr, base: Option<usize>) -> String {
        let names = self.game().names().join(", ");
        let value = self.value_name();
        let end = ending(vec![formula]);
        if base == Some(2)
            && let [heap] = &self.game().here()[..]
            && *formula == twice_lowest_place(heap)
        {
            format!(
                "The nim-value {value}({names}) is 1 more than the number of times that 2 divides {names}, and {value}(0) = 0."
            )
        } else if let Some(base) = base {
            format!("The nim-value {value}({names}) is given by {base}^{value} = {formula}{end}")
        } else {
            format!("The nim-value is {value}({names}) = {formula}{end}")
        }
    }

    /// What the argument says of the subject or, if it says nothing, what the model does.
    fn description_in_words(&self, subject: Subject, math: Math) -> String {
        let Some(argued) = self.argued(Side::Left) else {
            let description = self.description(Side::Left);
            return description
                .expect("the claim was accepted for having one")
                .words;
        };
        if let (Subject::Values, Cond::Compare(left, links)) = (subject, &argued) {
            let as_place = !matches!(left, Expr::Name(_));
            // An argument's places are powers of 2, whatever the model's digits are.
            return self.value_in_words(&links[0].1, as_place.then_some(2));
        }
        let mut sentences = Vec::new();
        for &side in self.game().sides() {
            if let Some(when) = self.argued(side) {
                sentences.push(self.losing_in_words(side, &when, math));
            }
        }
        sentences.join(" ")
    }

    /// The claim as a condition on the position: for outcomes, that `mover` loses it; for nim-values, that its value is
    /// [`HeapTheorem::value_name`]. `None` for an automaton or a long table.
    pub fn formula(&self, mover: Side) -> Option<Cond> {
        let tree = &self.certificate().game;
        let meter = Meter::new(Limits::default());
        match self.claim() {
            Claim::Losing { mover: claimed, .. } if self.game().partizan && *claimed != mover => {
                None
            }
            Claim::Losing { when, .. } => tree.normal_condition(when, &meter).ok(),
            Claim::Relation { that, .. } => Some(that.clone()),
            Claim::Value { is, as_place } => {
                let mut left = Expr::Name(self.value_name());
                if *as_place {
                    left = Expr::int(self.model().radix()).op(Op::Pow, left);
                }
                Some(left.is(Relation::Eq, tree.normal_expression(is, &meter).ok()?))
            }
            Claim::Periodic(claim) => self
                .described_formula(mover)
                .or_else(|| self.period_formula(claim, mover)),
            Claim::Described { .. } => self.argued(mover).or_else(|| self.described_formula(mover)),
        }
    }

    /// The model's own formula for the claim's subject, if it has one.
    fn described_formula(&self, mover: Side) -> Option<Cond> {
        self.description(mover)?.formula
    }

    /// A claimed period in the form of [`HeapTheorem::formula`], if its table is short.
    fn period_formula(&self, claim: &Period, mover: Side) -> Option<Cond> {
        let heap = self.game().here().remove(0);
        let cycle = claim.cycle()?;
        match claim.of {
            Subject::Outcomes => Some(self.losses(cycle, mover)?.condition(&heap)),
            Subject::Values => {
                let values = Repeating {
                    value: &|heap| self.value_at(heap),
                    cycle,
                    saltus: &claim.saltus,
                };
                Some(Expr::Name(self.value_name()).is(Relation::Eq, values.expr(heap)?))
            }
        }
    }

    /// What the argument says of the claim's subject, in the form of [`HeapTheorem::formula`].
    pub fn argued(&self, mover: Side) -> Option<Cond> {
        let argument = self.argument()?;
        let game = self.game();
        match self.claim().subject() {
            Subject::Outcomes => Some(argument.losing(game, mover)),
            Subject::Values if argument.is_of_places() => {
                let power = Expr::int(2).op(Op::Pow, Expr::Name(self.value_name()));
                Some(power.is(Relation::Eq, argument.values().pop()?))
            }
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

    /// That the coordinates have their start values, if the claim is about such positions only.
    fn start(&self) -> Option<Cond> {
        if self.claim().at_start() {
            self.game().at_start()
        } else {
            None
        }
    }

    /// What the model says of the claim's subject, if it can put that in words.
    pub(crate) fn description(&self, mover: Side) -> Option<Description> {
        self.model().describe(&Wording {
            game: self.game(),
            of: self.claim().subject(),
            mover,
            value: self.value_name(),
            remainder: self.certificate().game.unused_name("r"),
        })
    }

    /// Says a claimed period, with its table where that is short.
    fn period_in_words(&self, claim: &Period, math: Math) -> String {
        if let Some(table) = self.table_in_words(claim, math) {
            return table;
        }
        let subject = match claim.of {
            Subject::Values => "nim-values",
            Subject::Outcomes => "outcomes",
        };
        format!(
            "The {subject} repeat with least period {} from heap {} on.",
            claim.period, claim.preperiod
        )
    }

    /// Says the nim-values, or each player's losing heaps, under a claimed period. `None` if they are too many.
    fn table_in_words(&self, claim: &Period, math: Math) -> Option<String> {
        let game = self.game();
        let heap = game.names()[0];
        let cycle = claim.cycle()?;
        if claim.of == Subject::Values {
            let values = Repeating {
                value: &|heap| self.value_at(heap),
                cycle,
                saltus: &claim.saltus,
            };
            return Some(values.words(heap, math));
        }
        let mut sentences = Vec::new();
        for &side in game.sides() {
            let loses = self.losses(cycle, side)?.words(heap, math);
            sentences.push(format!("{} {loses}.", mover(game, side)));
        }
        Some(sentences.join(" "))
    }

    /// The heaps that `mover` loses in the model, if they make a short list.
    fn losses(&self, cycle: Cycle, mover: Side) -> Option<Losses> {
        Losses::new(&|heap| self.model().outcome(&[heap.into()], mover), cycle)
    }

    /// The nim-value of a heap in the model.
    fn value_at(&self, heap: u64) -> Option<Int> {
        self.model().value(&[heap.into()]).map(|value| value.0)
    }
}

/// `max(1, 2*lowplace(n, 2))`, which is how a power of 2 says "1 more than the number of twos in n".
fn twice_lowest_place(heap: &Expr) -> Expr {
    let lowest = Expr::Call(Function::Lowplace, vec![heap.clone(), Expr::int(2)]);
    Expr::int(1).op(Op::Max, Expr::int(2).op(Op::Mul, lowest))
}

/// A condition as the end of a sentence: its words, the full stop, and what its functions mean.
fn closing_words(cond: &Cond, math: Math) -> String {
    words(cond, math) + &ending(cond.exprs())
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
                let formula = |side| theorem.formula(side);
                write_formulas(f, theorem.game(), theorem.premise().as_ref(), formula)?;
            }
            Verified::Lists(theorem) => {
                let rule = theorem.rule();
                let formula = |side: Side| rule.loses.get(side as usize).cloned();
                write_formulas(f, theorem.game(), rule.within.as_ref(), formula)?;
            }
            Verified::Lemma(theorem) => {
                if let Coverage::Exactly { within, .. } = theorem.coverage(Side::Left) {
                    let premise =
                        Cond::all(theorem.game().parameter_domain().into_iter().chain(within));
                    write_formulas(f, theorem.game(), premise.as_ref(), |side| {
                        theorem.coverage(side).losing()
                    })?;
                }
            }
        }
        if self.certificate().argument.is_some() {
            f.write_str("\nAlso verified: a reason for each rule, and a strategy.")?;
        }
        if let Some(conclusion) = self.conclusion_in_words() {
            write!(f, "\nIt follows: {conclusion}")?;
        }
        Ok(())
    }
}
