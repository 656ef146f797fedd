//! The syntax tree of the rule language, as it stands under `game` in a certificate.

use super::arrays::Array;
use crate::int::{Int, decimal};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// A game as it is written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tree {
    pub params: Vec<Param>,
    /// What the parameters must meet.
    #[serde(
        rename = "params_where",
        default,
        skip_serializing_if = "Option::is_none"
    )]
    pub admits: Option<Cond>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arrays: Vec<Array>,
    pub position: Vec<Coordinate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub list: Option<ListKind>,
    #[serde(rename = "where", default, skip_serializing_if = "Option::is_none")]
    pub domain: Option<Cond>,
    pub rules: Vec<Rule>,
    pub symmetric: bool,
    pub misere: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub endings: Vec<Ending>,
    /// Play may return to a position, and play that never ends is a draw.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub endless: bool,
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

/// An `end` statement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ending {
    pub result: EndResult,
    pub when: Option<Cond>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum EndResult {
    Wins(Winner),
    Draw,
    /// Left gets so many points.
    Score(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Winner {
    Left,
    Right,
    /// The player who has no move.
    Mover,
    Other,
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
        let is_used = self.params.iter().any(|param| param.name == wanted)
            || self.arrays.iter().any(|array| array.name == wanted)
            || self
                .position
                .iter()
                .any(|coordinate| coordinate.name == wanted);
        if is_used {
            self.unused_name(&format!("{wanted}_"))
        } else {
            wanted.into()
        }
    }
}

impl Side {
    pub fn other(self) -> Side {
        match self {
            Side::Left => Side::Right,
            Side::Right => Side::Left,
        }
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
    /// A `take` or a `move` whose clauses stand here, because one of them goes through a list.
    OverLists(Box<Rule>, Vec<ListClause>),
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

/// What a move leaves: one position, or so many copies of several heaps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Target {
    State(Vec<Expr>),
    Heaps {
        heaps: Vec<Heaps>,
        copies: Option<Expr>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Heaps {
    State(Vec<Expr>),
    /// One heap of each size from the first to the second.
    Run(Expr, Expr),
}

/// A part of a set, which is the union of its items.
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
    Fold(Fold, Box<List>),
    /// `a[i]`: the entry of a list at a place, which counts from 0. The list is a name or a [`List::Row`].
    Entry(Box<List>, Box<Expr>),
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
    Lowterm,
    Shift,
    Zeros,
    Uneven,
    UnevenIn,
    Pick,
}

impl Function {
    /// As it is written in the rules.
    pub fn name(self) -> String {
        if self == Function::UnevenIn {
            "uneven_in".into()
        } else {
            format!("{self:?}").to_lowercase()
        }
    }

    /// How many arguments it may have.
    pub fn arity(self) -> RangeInclusive<usize> {
        match self {
            Self::Abs
            | Self::Isqrt
            | Self::Golden
            | Self::Lowfib
            | Self::Highfib
            | Self::Fibterms => 1..=1,
            Self::Lowplace | Self::Highplace | Self::Digitsum | Self::Lowterm => 2..=2,
            Self::Shift | Self::Zeros => 3..=3,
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
    /// `exponents(n)`: those of the primes that divide n, from the least prime up. A number below 2 has none.
    Exponents(Box<Expr>),
    // No theorem covers the rest.
    /// `G[i]`: a row of an array.
    Row(String, Box<Expr>),
    /// The numbers from the first to the second, for a comprehension to go through.
    Range(Box<Expr>, Box<Expr>),
    Nested(Box<Nested>),
    /// `runs(a, x)`: the lengths of the unbroken stretches of entries x.
    Runs(Box<List>, Box<Expr>),
    /// The places at which two lists differ, or which only one has. So `a == b` says that its length is 0.
    Differences(Box<[List; 2]>),
}

/// A comprehension with a further `for`. It joins the lists that `inner` is for each entry that passes the test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nested {
    pub inner: List,
    pub name: String,
    pub of: List,
    pub test: Option<Cond>,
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
    /// The places of the entries that are not 0, counted from 0.
    Places,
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
    /// In the normal form: what the move leaves, in the place of `numbers`, if that is not one position.
    #[serde(skip)]
    pub heaps: Option<Target>,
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

impl Target {
    /// The heaps of a target that has neither runs nor copies.
    pub fn plain_states(&self) -> Option<Vec<&[Expr]>> {
        match self {
            Target::State(state) => Some(vec![state]),
            Target::Heaps {
                copies: Some(_), ..
            } => None,
            Target::Heaps {
                heaps,
                copies: None,
            } => heaps
                .iter()
                .map(|heap| match heap {
                    Heaps::State(state) => Some(&state[..]),
                    Heaps::Run(..) => None,
                })
                .collect(),
        }
    }
}
