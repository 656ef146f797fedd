//! Says the cases and the reasons of an argument. No sentence says more than the checker has verified of them.
//!
//! A case reads "If a > b, lower a to b." A reason has an opening, the effects of the moves, and a closing: "Rule 3 /
//! keeps a-b. / No two losing positions agree in a-b."

use super::notation::{Notation, capitalised};
use super::tidy::{Summands, clauses, negative, tidy};
use lastmove_check::argument::{AmountFact, Argument, Case, Effect, Reason, Thesis, Why};
use lastmove_check::english::{listing, member};
use lastmove_check::{
    Clause, Cond, Expr, HeapRules, Int, Item, Op, Rank, Relation, Tree, VALUE, list,
};

/// The names of the formulas for nim-values that are tables, one for each coordinate of a sum.
const TABLE_NAMES: [&str; 4] = ["G", "H", "K", "L"];

/// Puts the parts of an argument about this game into words.
pub struct Phrases<'a> {
    pub game: &'a HeapRules,
    notation: Notation,
    /// For each coordinate, whether a move that changes it alone is sure to lower it.
    falls: Vec<bool>,
}

impl std::ops::Deref for Phrases<'_> {
    type Target = Notation;

    fn deref(&self) -> &Notation {
        &self.notation
    }
}

/// For each lemma whose formula is a table: that formula, the name of its coordinate, and its own name. Equal tables share one.
pub fn tables(tree: &Tree, argument: &Argument) -> Vec<(Expr, String, String)> {
    let mut shapes = Vec::new();
    let mut tables = Vec::new();
    for (lemma, coordinate) in argument.lemmas.iter().zip(&tree.position) {
        let (Thesis::Value(formula), Some(_)) = (&lemma.thesis, &lemma.repeats) else {
            continue;
        };
        let shape = formula.substitute(&[&coordinate.name], &[Expr::name(VALUE)]);
        if !shapes.contains(&shape) {
            shapes.push(shape.clone());
        }
        let index = shapes.iter().position(|known| *known == shape).unwrap_or(0);
        tables.push((
            formula.clone(),
            coordinate.name.clone(),
            tree.unused_name(TABLE_NAMES[index % TABLE_NAMES.len()]),
        ));
    }
    tables
}

/// A reason's effects, by their kinds.
#[derive(Default)]
struct EffectsByKind<'a> {
    kept: Vec<&'a Expr>,
    changed: Vec<&'a Expr>,
    /// Each term, with the amounts by which it may fall.
    lowered: Vec<(&'a Expr, &'a [Item])>,
    /// What the new position meets.
    landing: Vec<Cond>,
}

impl EffectsByKind<'_> {
    fn of(effects: &[Effect]) -> EffectsByKind<'_> {
        let mut by_kind = EffectsByKind::default();
        for effect in effects {
            match effect {
                Effect::Keeps(term) => by_kind.kept.push(term),
                Effect::Changes(term) => by_kind.changed.push(term),
                Effect::Lowers(term, amounts) => by_kind.lowered.push((term, amounts)),
                Effect::Leaves(cond) => by_kind.landing.push(cond.clone()),
            }
        }
        by_kind
    }
}

/// The words for the fall of a term. Of a term such as -a, it is said as a rise of a.
struct FallWords {
    subject: String,
    /// The verb for a positive fall, and that for a negative one.
    down: &'static str,
    up: &'static str,
}

impl FallWords {
    /// Says that the fall is at least `low`. `None` if that needs no special wording.
    fn at_least(&self, low: &Int) -> Option<String> {
        let FallWords { subject, down, up } = self;
        if low.is_one() {
            Some(format!("{down}s {subject}"))
        } else if low.is_zero() {
            Some(format!("does not {up} {subject}"))
        } else if *low < Int::ZERO {
            Some(format!("does not {up} {subject} by more than {}", -low))
        } else {
            None
        }
    }

    /// Says that the fall is from `low` to `high`. `None` if that needs no special wording.
    fn between(&self, low: &Int, high: &Int) -> Option<String> {
        let FallWords { subject, down, up } = self;
        if low == high && *low < Int::ZERO {
            Some(format!("{up}s {subject} by {}", -low))
        } else if low == high {
            Some(format!("{down}s {subject} by {low}"))
        } else if *low == -high {
            Some(format!("changes {subject} by at most {high}"))
        } else if *high <= Int::ZERO {
            Some(format!("{up}s {subject} by {} to {}", -high, -low))
        } else if *low < Int::ZERO {
            Some(format!(
                "{down}s {subject} by at most {high} or {up}s it by at most {}",
                -low
            ))
        } else {
            None
        }
    }

    /// Says that the fall is in a set that is one range with constant ends. `None` if that needs no special wording.
    fn in_range(&self, amounts: &[Item]) -> Option<String> {
        match amounts {
            [Item::Range(low, None)] => self.at_least(low.constant()?),
            [Item::Range(low, Some(high))] => self.between(low.constant()?, high.constant()?),
            _ => None,
        }
    }
}

impl<'a> Phrases<'a> {
    pub fn new(tree: &Tree, game: &'a HeapRules, argument: &Argument) -> Phrases<'a> {
        let falls = |axis: usize| match &argument.measure[..] {
            [Rank::Weights(weights)] => weights[if argument.sum { 0 } else { axis }] > 0,
            _ => false,
        };
        let mut notation = Notation::new(tree, game);
        for (formula, coordinate, name) in tables(tree, argument) {
            for (argument, text) in [
                (Expr::name(&coordinate), &coordinate),
                (Expr::name(VALUE), &notation.value.clone()),
            ] {
                let applied = formula.substitute(&[&coordinate], &[argument]);
                notation.abbreviations.extend(
                    [tidy(&applied), applied].map(|term| (term, format!("{name}({text})"))),
                );
            }
        }
        Phrases {
            game,
            notation,
            falls: (0..game.coordinates.len()).map(falls).collect(),
        }
    }
    /// The move that leaves these heaps, as an order: "leave nothing", "take 2 from a", "leave the heaps 1 and n-1".
    pub fn action(&self, to: &[Vec<Expr>]) -> String {
        match to {
            [] => "leave nothing".into(),
            [heap] => self.action_on_one_heap(heap),
            heaps => {
                let heaps = heaps.iter().map(|heap| self.heap(heap));
                format!("leave the heaps {}", list(heaps, "and"))
            }
        }
    }

    /// The move to these coordinates, as an order: "take 2 from a", "lower a to b", "move to (1, 2)".
    fn action_on_one_heap(&self, after: &[Expr]) -> String {
        let before = self.game.here();
        let changed = Vec::from_iter((0..before.len()).filter(|&axis| after[axis] != before[axis]));
        let amount = |axis: usize| tidy(&before[axis].clone().op(Op::Sub, after[axis].clone()));
        let all_fall_alike = changed
            .iter()
            .all(|&axis| self.falls[axis] && amount(axis) == amount(changed[0]));
        if changed.is_empty() || !all_fall_alike {
            return format!("move to {}", self.heap(after));
        }

        let is_said_by_amount = changed.iter().any(|&axis| {
            let summands = Summands::of(&after[axis]);
            summands.terms.contains(&(before[axis].clone(), Int::ONE))
        });
        if is_said_by_amount {
            let amount = self.math(&amount(changed[0]));
            if before.len() == 1 {
                return format!("take {amount}");
            }
            let each = if changed.len() > 1 { "each of " } else { "" };
            let names = list(changed.iter().map(|&axis| self.math(&before[axis])), "and");
            return format!("take {amount} from {each}{names}");
        }
        match changed[..] {
            [axis] if before.len() > 1 => {
                format!(
                    "lower {} to {}",
                    self.math(&before[axis]),
                    self.math(&after[axis])
                )
            }
            _ => format!("move to {}", self.heap(after)),
        }
    }

    /// A case of a strategy as a sentence or two. `is_last` says that it comes after others, and takes all that they have left.
    pub fn case(
        &self,
        case: &Case,
        landing: &[Effect],
        allowance: Option<&Cond>,
        is_last: bool,
    ) -> String {
        let mut action = self.action(&case.to);
        let landing = EffectsByKind::of(landing);
        if let [(_, amounts)] = landing.lowered[..] {
            let amounts = list(amounts.iter().map(|item| self.item(item)), "or");
            action += &if action.starts_with("take") {
                format!(", which is {amounts}")
            } else {
                format!(", which takes {amounts}")
            };
        }
        let moves = &self.game.moves;
        let has_several_rules = moves.iter().any(|(rule, _)| *rule != moves[0].0);
        if has_several_rules {
            let numbers = case.by.iter().map(|rule| rule + 1);
            action += &format!(" (rule {})", list(numbers, "or"));
        }
        // The last condition is worth saying only if it names what is left, and does not merely rule something out.
        let is_telling = |when: &Cond| {
            when.atoms().len() == 1
                && !matches!(when, Cond::Compare(_, links) if links[0].0 == Relation::Ne)
        };
        let order = match (&case.when, is_last) {
            (None, false) => capitalised(&action) + ".",
            (Some(when), false) => format!("If {}, {action}.", self.cond(when)),
            (Some(when), true) if is_telling(when) => {
                format!("Otherwise {}. {}.", self.cond(when), capitalised(&action))
            }
            (_, true) => format!("Otherwise {action}."),
        };
        let order = match allowance {
            Some(allowance) => format!("{order} This is allowed, as {}.", self.cond(allowance)),
            None => order,
        };
        match Cond::all(landing.landing) {
            Some(cond) => format!("{order} That {}.", self.landing(&cond)),
            None => order,
        }
    }

    /// A fact about the amounts of a rule, as a sentence: "No power of 2 is a multiple of 3."
    pub fn fact(&self, fact: &AmountFact) -> String {
        let Cond::Compare(subject, links) = &fact.that else {
            return String::new();
        };
        let taken = Expr::name(lastmove_check::TAKEN);
        let quality = match (subject, &links[..]) {
            (_, [(Relation::Le, most)]) if *subject == taken => {
                format!("above {}", self.math(most))
            }
            (Expr::Binary(Op::Mod, whole, modulus), [(Relation::Ne, rest)])
                if **whole == taken && *rest == Expr::int(0) =>
            {
                if **modulus == Expr::int(2) {
                    "even".into()
                } else {
                    format!("a multiple of {}", self.math(modulus))
                }
            }
            _ => return String::new(),
        };
        let amounts = self.amounts(fact.rule);
        let indefinite = |amount: &String| amount.strip_prefix("a ").map(String::from);
        let none = match &amounts[..] {
            [only] if indefinite(only).is_some() => format!("no {}", &only[2..]),
            [first, second] => format!("neither {first} nor {second}"),
            [_, _, _, ..] => format!("none of {}", list(&amounts, "and")),
            _ => "no amount that the rule allows".into(),
        };
        match &fact.given {
            Some(given) => format!("When {}, {none} is {quality}.", self.cond(given)),
            None => format!("{} is {quality}.", capitalised(&none)),
        }
    }

    /// What the `for`s of a rule take, such as "1" and "a prime". It is empty if that has no plain words.
    fn amounts(&self, rule: usize) -> Vec<String> {
        let moves = Vec::from_iter(self.game.moves.iter().filter(|(index, _)| *index == rule));
        let [(_, rule)] = moves[..] else {
            return Vec::new();
        };
        let loops = Vec::from_iter(rule.clauses.iter().filter_map(|clause| match clause {
            Clause::For(name, set) => Some((Expr::name(name), &set[..])),
            Clause::If(_) => None,
        }));
        let Some(left) = rule
            .target
            .plain_states()
            .and_then(|states| states.first().map(|state| state[0].clone()))
        else {
            return Vec::new();
        };
        let taken = tidy(&self.game.here().remove(0).op(Op::Sub, left));
        let in_words = |item: &Item| match item {
            Item::Value(value) => self.math(value),
            Item::Range(_, Some(_)) => format!("a number from {}", self.item(item)),
            Item::Divisors(whole) => format!("a divisor of {}", self.math(whole)),
            _ => member(item),
        };
        match &loops[..] {
            [(name, set)] if *name == taken => set.iter().map(in_words).collect(),
            [
                (prime, [Item::Primes]),
                (exponent, [Item::Range(least, None)]),
            ] if prime.clone().op(Op::Pow, exponent.clone()) == taken => {
                vec![format!("a prime to a power from {least} up")]
            }
            _ => Vec::new(),
        }
    }

    /// Says that a term falls by one of the amounts: "lowers a by 1 to 3", "raises b", "changes a-b by at most 2".
    fn fall(&self, term: &Expr, amounts: &[Item]) -> String {
        let summands = Summands::of(term);
        let words = if summands.terms.iter().all(|(_, factor)| *factor < Int::ZERO) {
            FallWords {
                subject: self.math(&negative(term)),
                down: "raise",
                up: "lower",
            }
        } else {
            FallWords {
                subject: self.math(term),
                down: "lower",
                up: "raise",
            }
        };
        if let Some(said) = words.in_range(amounts) {
            return said;
        }

        let FallWords { subject, down, up } = words;
        let is_negative =
            |item: &Item| matches!(item, Item::Value(Expr::Int(amount)) if *amount < Int::ZERO);
        if amounts.iter().all(is_negative) {
            let rises = amounts.iter().rev().flat_map(Item::exprs).map(negative);
            return format!("{up}s {subject} by {}", list(rises, "or"));
        }
        let falls = amounts.iter().map(|item| self.item(item));
        format!("{down}s {subject} by {}", list(falls, "or"))
    }

    /// The terms as a list: "a and the parity of b".
    fn terms(&self, terms: &[&Expr]) -> String {
        let said = |term: &&Expr| match term {
            Expr::Binary(Op::Mod, whole, modulus) if **modulus == Expr::int(2) => {
                format!("the parity of {}", self.math(whole))
            }
            _ => self.math(term),
        };
        list(terms.iter().map(said), "and")
    }

    /// Names those of the mover's moves that lower the first coordinate by this amount, which may be 0 or less.
    fn mover_taking(&self, mover: &str, amount: &Expr) -> String {
        let coordinates = self.game.here();
        let heap = self.math(&coordinates[0]);
        let amount_says_all = coordinates.len() == 1 && mover == "a move";
        match amount.constant() {
            Some(amount) if amount.is_zero() => format!("{mover}, if it keeps {heap},"),
            Some(amount) if *amount < Int::ZERO && amount_says_all => format!("adding {}", -amount),
            Some(amount) if *amount < Int::ZERO => {
                format!("{mover}, if it adds {} to {heap},", -amount)
            }
            _ if amount_says_all => format!("taking {}", self.math(amount)),
            _ => format!("{mover}, if it takes {} from {heap},", self.math(amount)),
        }
    }

    /// Whether the condition is a clause of the thesis, and the only one that lists positions.
    fn is_the_listed_clause(&self, cond: &Cond, thesis: &Thesis) -> bool {
        let Thesis::Losing(losing) = thesis else {
            return false;
        };
        let lists = clauses(losing)
            .iter()
            .filter(|clause| self.lists_positions(clause));
        lists.eq([cond])
    }

    /// The start of a reason, which says which moves it is about. `mover` is such as "rule 2".
    fn opening(&self, mover: &str, reason: &Reason, thesis: &Thesis) -> String {
        let mover = match &reason.taking {
            Some(amount) => self.mover_taking(mover, amount),
            None => mover.into(),
        };
        capitalised(&match &reason.from {
            Some(from) if self.is_the_listed_clause(from, thesis) => {
                format!("from the listed {}s, {mover}", self.noun())
            }
            Some(from) => format!("where {}, {mover}", self.cond(from)),
            None => mover,
        })
    }

    /// Says what a move does: "keeps b and lowers a by 2".
    fn effects(&self, effects: &EffectsByKind) -> String {
        let mut said = Vec::new();
        if !effects.kept.is_empty() {
            said.push(format!("keeps {}", self.terms(&effects.kept)));
        }
        for term in &effects.changed {
            said.push(format!("changes {}", self.terms(&[term])));
        }
        for (term, amounts) in &effects.lowered {
            said.push(self.fall(term, amounts));
        }
        if let Some(cond) = Cond::all(effects.landing.clone()) {
            said.push(self.landing(&cond));
        }
        match &said[..] {
            [] => format!("changes {}", self.heap(&self.game.here())),
            [only] => only.clone(),
            [first, last] if effects.kept.len() < 2 => format!("{first} and {last}"),
            [others @ .., last] => format!("{}, and {last}", others.join(", ")),
        }
    }

    /// Says that the new position meets the condition: "leads to (0, 1) or (2, 2)", "leaves a heap where n is odd".
    fn landing(&self, cond: &Cond) -> String {
        match listing(cond) {
            Some((_, positions)) if self.lists_positions(cond) => {
                format!("leads to {}", list(positions, "or"))
            }
            _ => match (self.cond(cond), &self.game.names()[..]) {
                (words, [heap])
                    if words.starts_with(&format!("${heap}$ is ")) && cond.atoms().len() == 1 =>
                {
                    format!("leaves a heap that {}", &words[heap.len() + 3..])
                }
                (words, _) => format!("leaves a {} where {words}", self.noun()),
            },
        }
    }

    /// Whether all these amounts are positive constants, or ranges of those.
    fn is_distance(&self, amounts: &[Item]) -> bool {
        amounts
            .iter()
            .flat_map(Item::exprs)
            .all(|end| end.constant().is_some_and(|end| *end > Int::ZERO))
    }

    /// "losing", or for whom.
    fn losing(&self) -> &'static str {
        if self.game.partizan {
            "losing for the other player"
        } else {
            "losing"
        }
    }

    /// The sentence, after a space, that says why the effects settle it. `is_general` says that the reason is about the moves
    /// from every position.
    fn closing(&self, effects: &EffectsByKind, is_general: bool, thesis: &Thesis) -> String {
        let noun = self.noun();
        let losing = self.losing();
        let of_values = matches!(thesis, Thesis::Value(_));
        let alike = if of_values {
            format!("{noun}s of one value")
        } else {
            format!("losing {noun}s")
        };
        let EffectsByKind {
            kept,
            changed,
            lowered,
            landing,
        } = effects;
        let kept_terms = match kept.len() {
            0 | 1 => self.terms(kept),
            2 => "both".into(),
            _ => "all these".into(),
        };
        // Only then do both ends of a forbidden move range over one set.
        let is_within_one_set = is_general && !self.game.partizan;
        match (&kept[..], &changed[..], &lowered[..], &landing[..]) {
            ([], [], [], [_, ..]) if !of_values => format!(" No such {noun} is {losing}."),
            ([], [], [], []) if !of_values => format!(" No other {noun} is {losing}."),
            ([], [], [], []) if is_general => " The formula gives no value twice.".into(),
            ([], [term], [], []) if *thesis == Thesis::Value((*term).clone()) => String::new(),
            (_, [], [], []) if is_within_one_set => {
                format!(" But no two {alike} agree in {kept_terms}.")
            }
            (_, [], [], []) if !of_values => {
                format!(" No other {noun} that agrees with it in {kept_terms} is {losing}.")
            }
            ([], [term], [], []) if is_within_one_set => {
                format!(" But {} is the same for all {alike}.", self.terms(&[term]))
            }
            (_, [term], [], []) if is_within_one_set => {
                format!(
                    " {} that agree in {kept_terms} never differ in {}.",
                    capitalised(&alike),
                    self.terms(&[term])
                )
            }
            (_, [], [(term, amounts)], []) if is_within_one_set && self.is_distance(amounts) => {
                let those = if kept.is_empty() {
                    format!("Two {alike}")
                } else {
                    format!("{} that agree in {kept_terms}", capitalised(&alike))
                };
                let amounts = list(amounts.iter().map(|item| self.item(item)), "or");
                format!(" {those} never differ by {amounts} in {}.", self.math(term))
            }
            _ if of_values => " By the formula, the value is then another.".into(),
            _ => format!(" By the hypothesis, the new {noun} is then not {losing}."),
        }
    }

    /// A reason as a sentence or two. `mover` names its rules, such as "rule 2" or "a move".
    pub fn reason(&self, mover: &str, reason: &Reason, thesis: &Thesis) -> String {
        let opening = self.opening(mover, reason, thesis);
        let noun = self.noun();
        match &reason.why {
            Why::NoMove if opening == "A move" => "There is no move.".into(),
            Why::NoMove => format!("{opening} is not possible."),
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
                let value = &self.value;
                let cond = self.cond(cond);
                format!(
                    "{opening} gives a value ${value}$ for which {cond}. The formula gives this {noun} no such value."
                )
            }
            Why::Effects(effects) => {
                let effects = EffectsByKind::of(effects);
                let closing = self.closing(&effects, reason.from.is_none(), thesis);
                format!("{opening} {}.{closing}", self.effects(&effects))
            }
        }
    }
}
