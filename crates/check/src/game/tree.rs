//! The syntax tree of the rule language, as it stands under `game` in a certificate.

use crate::int::{Int, decimal};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tree {
    pub params: Vec<Param>,
    /// What the parameters must meet.
    #[serde(rename = "params_where", default, skip_serializing_if = "Option::is_none")]
    pub admits: Option<Cond>,
    pub position: Vec<Coordinate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub list: Option<ListKind>,
    #[serde(rename = "where", default, skip_serializing_if = "Option::is_none")]
    pub domain: Option<Cond>,
    pub rules: Vec<Rule>,
    pub symmetric: bool,
    pub misere: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Param {
    pub name: String,
    /// A set of one number also serves as that number. `None` leaves the parameter open.
    pub value: Option<Vec<Item>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Coordinate {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Left,
    Right,
}

impl Tree {
    /// The name that is wanted, with as many `_` after it as set it apart from the parameters and coordinates.
    pub fn unused_name(&self, wanted: &str) -> String {
        let is_used =
            self.params.iter().any(|own| own.name == wanted) || self.position.iter().any(|own| own.name == wanted);
        if is_used { self.unused_name(&format!("{wanted}_")) } else { wanted.into() }
    }
}

impl Side {
    pub fn other(self) -> Side {
        if self == Side::Left { Side::Right } else { Side::Left }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Rule {
    Take {
        side: Option<Side>,
        set: Vec<Item>,
        clauses: Vec<Clause>,
    },
    TakeAllBut {
        side: Option<Side>,
        set: Vec<Item>,
    },
    Move(Move),
    Code(Code),
    OnList(ListMove),
    /// A `take` or a `move`, and the points that the mover gets for it.
    Scored(Box<Rule>, Expr),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub side: Option<Side>,
    pub target: Target,
    pub clauses: Vec<Clause>,
}

/// `digits[t]` says what taking `t` may leave: bit `j` allows `j` non-empty heaps. Then `repeating` goes on for ever.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Code {
    pub hex: bool,
    pub digits: Vec<u8>,
    pub repeating: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Clause {
    For(String, Vec<Item>),
    If(Cond),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Target {
    State(Vec<Expr>),
    Heaps { heaps: Vec<Heaps>, copies: Option<Expr> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Heaps {
    State(Vec<Expr>),
    /// One heap of each size from the first to the second.
    Run(Expr, Expr),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Item {
    Value(Expr),
    Range(Expr, Option<Expr>),
    Squares,
    Primes,
    Fibonacci,
    Powers(Expr),
    Divisors(Expr),
    /// The digits of a number in a base.
    Digits(Expr, Expr),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Expr {
    Int(#[serde(with = "decimal")] Int),
    Name(String),
    Neg(Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
    Call(Function, Vec<Expr>),
    /// Only a game on a list has these.
    Fold(Fold, Box<List>),
}

/// A call such as `min(a, b, c)` is stored as nested binary operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    Min,
    Max,
    Gcd,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Function {
    Abs,
    Isqrt,
    Golden,
    Lowplace,
    Highplace,
    Digitsum,
    Lowfib,
    Highfib,
    Fibterms,
    Uneven,
    UnevenIn,
    Pick,
}

impl Function {
    pub fn name(self) -> String {
        if self == Function::UnevenIn { "uneven_in".into() } else { format!("{self:?}").to_lowercase() }
    }

    pub fn arity(self) -> RangeInclusive<usize> {
        match self {
            Self::Abs | Self::Isqrt | Self::Golden | Self::Lowfib | Self::Highfib | Self::Fibterms => 1..=1,
            Self::Lowplace | Self::Highplace | Self::Digitsum => 2..=2,
            Self::Uneven | Self::Pick => 2..=usize::MAX,
            Self::UnevenIn => 3..=usize::MAX,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Cond {
    /// A chain such as `a < b <= c`.
    Compare(Expr, Vec<(Relation, Expr)>),
    In(Expr, Vec<Item>),
    Not(Box<Cond>),
    And(Vec<Cond>),
    Or(Vec<Cond>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// Makes the first coordinate a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListKind {
    /// A row has an order. A bag has none, and is read in ascending order.
    pub is_row: bool,
    /// Entries may be negative.
    pub signed: bool,
    /// Entries of this size vanish.
    pub drop: Option<Dropped>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dropped(#[serde(with = "decimal")] pub Int);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum List {
    Name(String),
    Pieces(Vec<ListPiece>),
    Each(Box<Comprehension>),
    View(View, Box<List>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ListPiece {
    Entry(Expr),
    Spread(List),
}

/// `(value for name in of if test)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comprehension {
    pub value: Expr,
    pub name: String,
    pub of: List,
    pub test: Option<Cond>,
}

/// A number for each list. Each is 0 for the empty list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fold {
    Len,
    Sum,
    Min,
    Max,
    Gcd,
    Xor,
    /// How many entries equal an earlier one.
    Repeats,
    First,
    Last,
    /// How many entries at the start are 0.
    Lead,
    /// How many entries come before the first smallest one.
    Argmin,
}

/// A list for each list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum View {
    Reverse,
    Sorted,
    /// Places are counted from 1.
    OddPlaces,
    EvenPlaces,
    /// The first entry, and then each entry less the one before.
    Gaps,
    /// How often each different entry occurs, from the smallest.
    Counts,
    /// For each binary place up to the highest that is used, how many entries have a 1 there.
    Columns,
}

/// A move of a game on a list or with a score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListMove {
    pub side: Option<Side>,
    pub pattern: Option<Vec<Binder>>,
    /// The list after the move, if the game has one, and then the other coordinates.
    pub list: Option<List>,
    pub numbers: Vec<Expr>,
    pub clauses: Vec<ListClause>,
    pub score: Option<Expr>,
}

/// A name in a pattern.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Binder {
    pub name: String,
    /// It stands for any stretch of a row or part of a bag, and not for one entry.
    pub is_stretch: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ListClause {
    Plain(Clause),
    /// `for x in a`.
    Entries(String, List),
    /// `for t in (low..high for x in a)`: the comprehension has `low` as its value, and `high` follows.
    Between(String, Box<Comprehension>, Expr),
}

impl Relation {
    pub fn holds<T: Ord>(self, a: &T, b: &T) -> bool {
        match self {
            Relation::Eq => a == b,
            Relation::Ne => a != b,
            Relation::Lt => a < b,
            Relation::Le => a <= b,
            Relation::Gt => a > b,
            Relation::Ge => a >= b,
        }
    }
}

impl Expr {
    pub fn int(value: impl Into<Int>) -> Expr {
        Expr::Int(value.into())
    }

    pub fn name(name: &str) -> Expr {
        Expr::Name(name.to_owned())
    }

    pub fn op(self, op: Op, other: Expr) -> Expr {
        Expr::Binary(op, Box::new(self), Box::new(other))
    }

    pub fn is(self, relation: Relation, other: Expr) -> Cond {
        Cond::Compare(self, vec![(relation, other)])
    }

    pub fn constant(&self) -> Option<&Int> {
        if let Expr::Int(value) = self { Some(value) } else { None }
    }

    /// The first result of `test`, which is given the expression and then each of its parts.
    pub fn find<T>(&self, test: &dyn Fn(&Expr) -> Option<T>) -> Option<T> {
        test(self).or_else(|| match self {
            Expr::Int(_) | Expr::Name(_) => None,
            Expr::Neg(a) => a.find(test),
            Expr::Binary(_, a, b) => a.find(test).or_else(|| b.find(test)),
            Expr::Call(_, arguments) => arguments.iter().find_map(|argument| argument.find(test)),
            Expr::Fold(_, list) => list.find(test),
        })
    }

    /// Whether the expression holds a name that passes the test.
    pub fn has_name(&self, test: &dyn Fn(&str) -> bool) -> bool {
        self.find(&|part| matches!(part, Expr::Name(name) if test(name)).then_some(())).is_some()
    }

    /// About how many steps it takes to work out, if its names are small.
    pub fn cost(&self) -> u64 {
        match self {
            Expr::Int(value) => 1 + crate::int::bits(value) as u64 / 16,
            Expr::Name(_) | Expr::Fold(..) => 1,
            Expr::Neg(a) => 1 + a.cost(),
            Expr::Binary(Op::Pow, a, b)
                if matches!(**a, Expr::Name(_)) && b.constant().is_some_and(|b| *b < 64.into()) =>
            {
                64
            }
            Expr::Binary(op, a, b) => a.cost() + b.cost() + if *op == Op::Pow { 50_000 } else { 1 },
            Expr::Call(_, arguments) => {
                arguments.iter().map(|x| x.cost().saturating_mul(64)).fold(0, u64::saturating_add).min(1 << 32)
            }
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.has_name(&|found| found == name)
    }

    /// Puts each of the values in the place of its name, all at once.
    pub fn substitute(&self, names: &[&str], values: &[Expr]) -> Expr {
        self.replace(&by_name(names, values))
    }

    /// Puts what `other` gives in the place of each part for which it gives something.
    pub fn replace(&self, other: &dyn Fn(&Expr) -> Option<Expr>) -> Expr {
        let put = |expr: &Expr| expr.replace(other);
        other(self).unwrap_or_else(|| match self {
            Expr::Name(_) | Expr::Int(_) => self.clone(),
            Expr::Neg(a) => Expr::Neg(Box::new(put(a))),
            Expr::Binary(op, a, b) => put(a).op(*op, put(b)),
            Expr::Call(function, arguments) => Expr::Call(*function, arguments.iter().map(put).collect()),
            Expr::Fold(fold, list) => fold.of(list.replace(other)),
        })
    }
}

fn by_name<'a>(names: &'a [&str], values: &'a [Expr]) -> impl Fn(&Expr) -> Option<Expr> + 'a {
    move |part| {
        let Expr::Name(name) = part else { return None };
        names.iter().position(|known| known == name).map(|at| values[at].clone())
    }
}

impl Item {
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Item::Value(e) | Item::Powers(e) | Item::Divisors(e) | Item::Range(e, None) => vec![e],
            Item::Range(a, Some(b)) | Item::Digits(a, b) => vec![a, b],
            Item::Squares | Item::Primes | Item::Fibonacci => vec![],
        }
    }

    /// The same item with each of its expressions changed.
    pub fn try_map<E>(&self, change: &dyn Fn(&Expr) -> Result<Expr, E>) -> Result<Item, E> {
        Ok(match self {
            Item::Value(value) => Item::Value(change(value)?),
            Item::Range(low, high) => Item::Range(change(low)?, high.as_ref().map(change).transpose()?),
            Item::Powers(base) => Item::Powers(change(base)?),
            Item::Divisors(whole) => Item::Divisors(change(whole)?),
            Item::Digits(number, base) => Item::Digits(change(number)?, change(base)?),
            Item::Squares | Item::Primes | Item::Fibonacci => self.clone(),
        })
    }

    pub fn substitute(&self, names: &[&str], values: &[Expr]) -> Item {
        self.replace(&by_name(names, values))
    }

    fn replace(&self, other: &dyn Fn(&Expr) -> Option<Expr>) -> Item {
        let Ok(item) = self.try_map(&|expr| Ok::<_, std::convert::Infallible>(expr.replace(other)));
        item
    }
}

impl Cond {
    /// `None` if there is no condition.
    pub fn all(parts: impl IntoIterator<Item = Cond>) -> Option<Cond> {
        let mut parts = Vec::from_iter(parts.into_iter().flat_map(|part| part.conjuncts().to_vec()));
        if parts.len() > 1 { Some(Cond::And(parts)) } else { parts.pop() }
    }

    /// The parts of an `and`, or else the condition itself.
    pub fn conjuncts(&self) -> &[Cond] {
        if let Cond::And(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// The parts of an `or`, or else the condition itself.
    pub fn disjuncts(&self) -> &[Cond] {
        if let Cond::Or(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// About how many steps it takes to decide, if its names are small.
    pub fn cost(&self) -> u64 {
        match self {
            Cond::Compare(..) => self.exprs().into_iter().map(Expr::cost).sum(),
            Cond::In(member, set) => {
                let own = member.cost();
                let test = |item: &Item| if let Item::Value(_) | Item::Range(..) = item { 0 } else { 8 * own };
                own + set
                    .iter()
                    .map(|item| test(item) + item.exprs().into_iter().map(Expr::cost).sum::<u64>())
                    .sum::<u64>()
            }
            Cond::Not(inner) => inner.cost(),
            Cond::And(parts) | Cond::Or(parts) => parts.iter().map(Cond::cost).sum(),
        }
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Cond::Compare(first, rest) => [first].into_iter().chain(rest.iter().map(|(_, e)| e)).collect(),
            Cond::In(e, set) => [e].into_iter().chain(set.iter().flat_map(Item::exprs)).collect(),
            Cond::Not(inner) => inner.exprs(),
            Cond::And(parts) | Cond::Or(parts) => parts.iter().flat_map(Cond::exprs).collect(),
        }
    }

    /// The comparisons and memberships that it is made of.
    pub fn atoms(&self) -> Vec<&Cond> {
        match self {
            Cond::Not(inner) => inner.atoms(),
            Cond::And(parts) | Cond::Or(parts) => parts.iter().flat_map(Cond::atoms).collect(),
            Cond::Compare(..) | Cond::In(..) => vec![self],
        }
    }

    /// All that it divides by, each once.
    pub fn divisors(&self) -> Vec<Expr> {
        let mut found = Vec::new();
        for expr in self.exprs() {
            while let Some(new) = expr.find(&|part| match part {
                Expr::Binary(Op::Div | Op::Mod, _, divisor) if !found.contains(&**divisor) => Some((**divisor).clone()),
                _ => None,
            }) {
                found.push(new);
            }
        }
        found
    }

    /// Its negation, as one comparison if it is one.
    pub fn opposite(self) -> Cond {
        use Relation::*;
        match self {
            Cond::Compare(left, mut rest) if rest.len() == 1 => {
                let (relation, right) = rest.remove(0);
                left.is([Ne, Eq, Ge, Gt, Le, Lt][relation as usize], right)
            }
            Cond::Not(inner) => *inner,
            other => !other,
        }
    }

    pub fn substitute(&self, names: &[&str], values: &[Expr]) -> Cond {
        self.replace(&by_name(names, values))
    }

    /// As [`Expr::replace`], in each of its expressions.
    pub fn replace(&self, other: &dyn Fn(&Expr) -> Option<Expr>) -> Cond {
        let put = |expr: &Expr| expr.replace(other);
        let all = |parts: &[Cond]| parts.iter().map(|part| part.replace(other)).collect();
        match self {
            Cond::Compare(first, rest) => Cond::Compare(put(first), rest.iter().map(|(is, e)| (*is, put(e))).collect()),
            Cond::In(e, set) => Cond::In(put(e), set.iter().map(|item| item.replace(other)).collect()),
            Cond::Not(inner) => !inner.replace(other),
            Cond::And(parts) => Cond::And(all(parts)),
            Cond::Or(parts) => Cond::Or(all(parts)),
        }
    }
}

impl std::ops::Not for Cond {
    type Output = Cond;

    fn not(self) -> Cond {
        Cond::Not(Box::new(self))
    }
}

impl Clause {
    pub fn substitute(&self, names: &[&str], values: &[Expr]) -> Clause {
        match self {
            Clause::For(name, set) => {
                Clause::For(name.clone(), set.iter().map(|item| item.substitute(names, values)).collect())
            }
            Clause::If(cond) => Clause::If(cond.substitute(names, values)),
        }
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Clause::For(_, set) => set.iter().flat_map(Item::exprs).collect(),
            Clause::If(cond) => cond.exprs(),
        }
    }
}

impl Target {
    /// The heaps of a target that has neither runs nor copies.
    pub fn plain_states(&self) -> Option<Vec<&[Expr]>> {
        match self {
            Target::State(state) => Some(vec![state]),
            Target::Heaps { copies: Some(_), .. } => None,
            Target::Heaps { heaps, copies: None } => {
                heaps.iter().map(|heap| if let Heaps::State(state) = heap { Some(&state[..]) } else { None }).collect()
            }
        }
    }
}
