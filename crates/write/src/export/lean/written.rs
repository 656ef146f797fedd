//! A game as its text has it, in conditions on the position before a move and the one after.
//!
//! It is read off the syntax tree, and uses nothing of the normal form that the solver and the checker share. So if that
//! had a fault, Lean would refuse the proof.

use super::notation::path;
use lastmove_base::pace::Pace;
use lastmove_check::Relation::{Eq, Le};
use lastmove_check::{
    Bound, Clause, Code, Cond, Digits, Expr, Formula, HeapRules, Int, Item, Op, Rule, Scope, Side,
    Tree, value,
};

/// The name of the amount of a `take` that has several.
const AMOUNT: &str = "#t";

/// For some values of the bound names the conditions hold, and the move leaves these heaps.
#[derive(Clone)]
pub struct WrittenRule {
    pub text: String,
    pub side: Option<Side>,
    pub bound: Vec<String>,
    pub conditions: Vec<Cond>,
    pub left: Vec<Vec<Expr>>,
}

/// A game on numbers.
pub struct WrittenGame {
    /// The coordinates, and then the open parameters, which no move changes.
    pub names: Vec<String>,
    pub position: Cond,
    pub rules: Vec<WrittenRule>,
    /// The orderings of the names under which the rules apply, by their indices.
    pub orders: Vec<Vec<usize>>,
    pub is_misere: bool,
}

/// The name of a coordinate after the move.
pub fn primed(name: &str) -> Expr {
    Expr::Name(format!("{name}'"))
}

/// The items of a set, with those of each set parameter in the place of its name.
pub fn spliced(set: &[Item], tree: &Tree) -> Vec<Item> {
    let mut items = Vec::new();
    for item in set {
        let mut params = tree.params.iter();
        let named = params.find(|param| *item == Item::Value(Expr::name(&param.name)));
        match named.and_then(|param| param.value.clone()) {
            Some(members) => items.extend(members),
            None => items.push(item.clone()),
        }
    }
    items
}

/// The number that an expression is, if it has no names but parameters with a value.
pub fn as_number(expr: &Expr, tree: &Tree) -> Option<Expr> {
    let value_of = |expr: &Expr| {
        let mut params = tree.params.iter();
        let param = params.find(|param| *expr == Expr::name(&param.name))?;
        match param.value.as_deref()? {
            [Item::Value(only)] => value::evaluate(only, &|_| None).ok(),
            _ => None,
        }
    };
    value::evaluate(expr, &value_of).ok().map(Expr::Int)
}

/// The condition with the values of the parameters put in, and with each constant worked out.
pub fn with_values(cond: &Cond, tree: &Tree) -> Cond {
    let each = |parts: &[Cond]| parts.iter().map(|part| with_values(part, tree)).collect();
    let numbers = |expr: &Expr| as_number(expr, tree);
    match cond {
        Cond::Compare(..) => cond.replace(&numbers),
        Cond::In(member, set) => Cond::In(member.clone(), spliced(set, tree)).replace(&numbers),
        Cond::Not(inner) => !with_values(inner, tree),
        Cond::And(parts) => Cond::And(each(parts)),
        Cond::Or(parts) => Cond::Or(each(parts)),
    }
}

impl WrittenRule {
    /// A rule for each amount and each number of heaps that a code allows. `None` if its digits go on for ever.
    fn of_code(code: &Code, text: &str, here: &[Expr]) -> Option<Vec<WrittenRule>> {
        let ([heap], []) = (here, &code.repeating[..]) else {
            return None;
        };
        let mut rules = Vec::new();
        for (amount, digit) in code.digits.iter().enumerate() {
            for count in (0..4).filter(|count| digit >> count & 1 == 1) {
                let bound = Vec::from_iter((1..count).map(|part| format!("#part{part}")));
                let mut parts = Vec::from_iter(bound.iter().map(|name| Expr::name(name)));
                let rest = parts.iter().cloned().chain([Expr::int(amount)]);
                let rest = rest.fold(heap.clone(), |rest, less| rest.op(Op::Sub, less));
                let mut conditions = Vec::new();
                match count {
                    0 => conditions.push(rest.is(Eq, Expr::int(0))),
                    _ => parts.push(rest),
                }
                conditions.extend(parts.iter().map(|part| Expr::int(1).is(Le, part.clone())));
                rules.push(WrittenRule {
                    text: format!("{text}: take {amount}, and leave {count} non-empty heap(s)"),
                    side: None,
                    bound,
                    conditions,
                    left: parts.into_iter().map(|part| vec![part]).collect(),
                });
            }
        }
        Some(rules)
    }

    /// `None` unless it is a `take`, or a `move` without runs and copies. `here` has the game's names.
    fn of(rule: &Rule, tree: &Tree, here: &[Expr]) -> Option<WrittenRule> {
        let (side, clauses) = match rule {
            Rule::Take { side, clauses, .. } => (side, &clauses[..]),
            Rule::TakeAllBut { side, .. } => (side, &[][..]),
            Rule::Move(rule) => (&rule.side, &rule.clauses[..]),
            _ => return None,
        };
        let mut written = WrittenRule {
            text: rule.to_string(),
            side: *side,
            bound: Vec::new(),
            conditions: Vec::new(),
            left: vec![here.to_vec()],
        };
        for clause in clauses {
            written.add(clause);
        }

        let amount = Expr::name(AMOUNT);
        match rule {
            Rule::Take { set, .. } => match &spliced(set, tree)[..] {
                [Item::Value(only)] => written.take(only.clone()),
                _ => {
                    written.bind(AMOUNT, Cond::In(amount.clone(), set.clone()));
                    written.take(amount);
                }
            },
            Rule::TakeAllBut { set, .. } => {
                written.bind(AMOUNT, !Cond::In(amount.clone(), set.clone()));
                written.take(amount);
            }
            Rule::Move(rule) => {
                let with_parameters = |heap: &[Expr]| [heap, &here[heap.len()..]].concat();
                let heaps = rule.target.plain_states()?.into_iter();
                written.left = heaps.map(with_parameters).collect();
            }
            _ => return None,
        }

        Some(written.with_values(tree))
    }

    /// A rule that turns some entries of a list into these, by these clauses.
    pub fn of_entries(
        text: String,
        clauses: &[Clause],
        left: Vec<Expr>,
        tree: &Tree,
    ) -> WrittenRule {
        let mut written = WrittenRule {
            text,
            side: None,
            bound: Vec::new(),
            conditions: Vec::new(),
            left: vec![left],
        };
        for clause in clauses {
            written.add(clause);
        }
        written.with_values(tree)
    }

    fn add(&mut self, clause: &Clause) {
        match clause {
            Clause::If(cond) => self.conditions.push(cond.clone()),
            Clause::For(name, set) => self.bind(name, Cond::In(Expr::name(name), set.clone())),
        }
    }

    fn with_values(mut self, tree: &Tree) -> WrittenRule {
        for cond in &mut self.conditions {
            *cond = with_values(cond, tree);
        }
        for number in self.left.iter_mut().flatten() {
            *number = number.replace(&|expr| as_number(expr, tree));
        }
        self
    }

    fn bind(&mut self, name: &str, condition: Cond) {
        self.bound.push(name.into());
        self.conditions.push(condition);
    }

    /// Makes it lower the first coordinate. An amount of 0 or less is no move.
    fn take(&mut self, amount: Expr) {
        let is_positive = |item: &Item| match item {
            Item::Value(Expr::Int(low)) | Item::Range(Expr::Int(low), _) => *low > Int::ZERO,
            _ => false,
        };
        let is_said = matches!(self.conditions.last(), Some(Cond::In(member, set)) if *member == amount && set.iter().all(is_positive));
        if !is_said {
            self.conditions.push(Expr::int(1).is(Le, amount.clone()));
        }
        self.left[0][0] = self.left[0][0].clone().op(Op::Sub, amount);
    }

    /// The set that each bound name is in. It is empty for the amount of a `take all but`.
    pub fn sets(&self) -> Vec<&[Item]> {
        let set_of = |name: &String| {
            let found = self.conditions.iter().find_map(|cond| match cond {
                Cond::In(member, set) if *member == Expr::name(name) => Some(&set[..]),
                _ => None,
            });
            found.unwrap_or_default()
        };
        self.bound.iter().map(set_of).collect()
    }

    /// Its conditions, and that the position after the move is the one that it leaves. `None` unless it leaves just one.
    pub fn parts(&self, names: &[String]) -> Option<Vec<Cond>> {
        let [target] = &self.left[..] else {
            return None;
        };
        let reaches = |(name, number): (&String, &Expr)| primed(name).is(Eq, number.clone());
        let equations = names.iter().zip(target).map(reaches);
        Some(self.conditions.iter().cloned().chain(equations).collect())
    }
}

/// All orderings of the first `moving` of so many indices.
fn orderings(moving: usize, count: usize) -> Vec<Vec<usize>> {
    let mut orders = vec![Vec::from_iter(0..count)];
    for place in 0..moving {
        let mut swapped = Vec::new();
        for order in &orders {
            for other in place..moving {
                let mut order = order.clone();
                order.swap(place, other);
                swapped.push(order);
            }
        }
        orders = swapped;
    }
    orders
}

impl WrittenGame {
    /// `None` for a game of another kind.
    pub fn of(tree: &Tree) -> Option<WrittenGame> {
        if tree.list.is_some() || !tree.arrays.is_empty() || !tree.endings.is_empty() {
            return None;
        }
        let mut names = Vec::new();
        let mut bounds = Vec::new();
        let coordinates = tree.position.iter().map(|coordinate| (&coordinate.name, 0));
        let open = tree.params.iter().filter(|param| param.value.is_none());
        for (name, least) in coordinates.chain(open.map(|param| (&param.name, 1))) {
            bounds.push(Expr::int(least).is(Le, Expr::name(name)));
            names.push(name.clone());
        }
        let has_open = names.len() > tree.position.len();
        let demands = tree.admits.iter().filter(|_| has_open).chain(&tree.domain);
        bounds.extend(demands.map(|cond| with_values(cond, tree)));

        let here = Vec::from_iter(names.iter().map(|name| Expr::name(name)));
        let mut rules = Vec::new();
        for rule in &tree.rules {
            match rule {
                Rule::Code(code) => {
                    rules.extend(WrittenRule::of_code(code, &rule.to_string(), &here)?)
                }
                _ => rules.push(WrittenRule::of(rule, tree, &here)?),
            }
        }
        let moving = if tree.symmetric {
            tree.position.len()
        } else {
            0
        };
        Some(WrittenGame {
            orders: orderings(moving, names.len()),
            position: Cond::And(bounds),
            rules,
            is_misere: tree.misere,
            names,
        })
    }

    /// The game that these rules make of some entries of a list, which have these names.
    pub fn of_entries(names: Vec<String>, rules: Vec<WrittenRule>, tree: &Tree) -> WrittenGame {
        let signs = names
            .iter()
            .map(|name| Expr::int(0).is(Le, Expr::name(name)));
        WrittenGame {
            orders: orderings(0, names.len()),
            position: Cond::And(signs.collect()),
            rules,
            is_misere: tree.misere,
            names,
        }
    }

    pub fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }

    /// The names as expressions.
    pub fn here(&self) -> Vec<Expr> {
        self.names.iter().map(|name| Expr::name(name)).collect()
    }

    /// The names after a move.
    pub fn there(&self) -> Vec<Expr> {
        self.names.iter().map(|name| primed(name)).collect()
    }

    pub fn is_partizan(&self) -> bool {
        self.rules.iter().any(|rule| rule.side.is_some())
    }

    /// Whether the checker has the same names and sides, so that its formulas can be said of this game.
    pub fn is_read_as(&self, rules: &HeapRules) -> bool {
        self.names() == rules.names() && self.is_partizan() == rules.partizan
    }

    /// The sides whose moves are told apart.
    pub fn sides(&self) -> &'static [Side] {
        match self.is_partizan() {
            true => &[Side::Left, Side::Right],
            false => &[Side::Left],
        }
    }

    /// What the definitions and theorems about a side are called after.
    pub fn name_of(&self, side: Side) -> String {
        match self.is_partizan() {
            true => side.to_string(),
            false => String::new(),
        }
    }

    /// Each of a side's rules under each ordering, with the start of a proof that chooses it among those.
    pub fn ordered_rules(&self, side: Side) -> Vec<(WrittenRule, String)> {
        let own = self.rules_of(side);
        let mut rules = Vec::new();
        for (turn, order) in self.orders.iter().enumerate() {
            for (index, rule) in own.iter().enumerate() {
                let path = path(turn, self.orders.len()) + &path(index, own.len());
                rules.push((self.reordered(rule, order), path));
            }
        }
        rules
    }

    /// The pattern that takes a `Step` of this side apart, given that for a rule.
    pub fn step_pattern(&self, side: Side, of_rule: impl Fn(&WrittenRule) -> String) -> String {
        let rules = Vec::from_iter(self.rules_of(side).into_iter().map(of_rule));
        let of_order = match rules.is_empty() {
            true => "rule".into(),
            false => format!("({})", rules.join(" | ")),
        };
        format!(
            "⟨here, there, {}⟩",
            vec![of_order; self.orders.len()].join(" | ")
        )
    }

    pub fn rules_of(&self, side: Side) -> Vec<&WrittenRule> {
        let rules = self.rules.iter();
        rules
            .filter(|rule| rule.side != Some(side.other()))
            .collect()
    }

    /// The rule under an ordering, in which its coordinate i is the game's `order[i]`.
    pub fn reordered(&self, rule: &WrittenRule, order: &[usize]) -> WrittenRule {
        let names = self.names();
        let real = Vec::from_iter(order.iter().map(|&at| Expr::name(names[at])));
        let mut reordered = rule.clone();
        for cond in &mut reordered.conditions {
            *cond = cond.substitute(&names, &real);
        }
        for (heap, written) in reordered.left.iter_mut().zip(&rule.left) {
            for (&at, number) in order.iter().zip(written) {
                heap[at] = number.substitute(&names, &real);
            }
        }
        reordered
    }

    /// Whether the checker's automata find that the formula holds at no position.
    pub fn never(&self, formula: Formula, pace: &Pace) -> bool {
        let formula = formula.and(self.position.clone());
        let holding = pace.in_space(Digits::Base(2), |space| {
            space.formula(&Scope::of(&self.names()), &formula, Bound::Exact)
        });
        holding.is_ok_and(|positions| positions.is_empty())
    }
}
