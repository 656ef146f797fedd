//! The meaning of a syntax tree: parameters are replaced by their values, constants are folded, and `take` and
//! codes become `move`. Anything that the rule language does not allow is refused here.

use super::definition::Definition;
use super::function::Fault;
use super::play::Convention;
use super::tree::*;
use super::value::{apply, evaluate, holds};
use crate::int::{self, Int};
use crate::limits::{Meter, Rejection, malformed};

pub const MAX_COORDINATES: usize = 16;
pub const MAX_SYMMETRIC_COORDINATES: usize = 6;
pub const MAX_CLAUSES: usize = 64;
const MAX_NAMES: usize = 512;
pub const MAX_NAME_LENGTH: usize = 64;

/// Words that cannot be names, in any letter case.
pub const KEYWORDS: &str = "param position where take all but move octal hex symmetric misere left right for in if \
    and or not to squares primes fibonacci powers divisors min max gcd xor";

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// The amount taken by a `take` rule or a code. No user's name can clash with it.
const TAKEN: &str = "#taken";

/// A game in which every rule is a `move`. A move is legal when each heap that it leaves is a position.
#[derive(Clone, Debug)]
pub struct Normal {
    pub coordinates: Vec<Coordinate>,
    pub domain: Option<Cond>,
    /// Each move, with the index of the rule that it comes from.
    pub moves: Vec<(usize, Move)>,
    pub symmetric: bool,
    pub convention: Convention,
    pub partizan: bool,
    /// Parameters without a value. They stay in the moves as names.
    pub open: Vec<String>,
    /// What those must meet.
    pub admits: Option<Cond>,
    /// For a game on a list or with a score. `moves` is then empty, and says nothing.
    pub coupled: Option<Coupled>,
}

/// The moves of a game on a list or with a score. They act on the whole position, which is never a sum.
#[derive(Clone, Debug)]
pub struct Coupled {
    pub list: Option<ListKind>,
    /// One for each rule.
    pub moves: Vec<ListMove>,
}

impl Coupled {
    pub fn is_scored(&self) -> bool {
        self.moves.iter().any(|rule| rule.score.is_some())
    }
}

impl Normal {
    pub fn new(game: &Tree, meter: &Meter) -> Result<Normal, Rejection> {
        let most = if game.symmetric { MAX_SYMMETRIC_COORDINATES } else { MAX_COORDINATES };
        if !(1..=most).contains(&game.position.len()) || game.rules.is_empty() {
            let kind = if game.symmetric { "a `symmetric` game" } else { "a game" };
            return Err(malformed(format!("{kind} needs a rule, and from 1 to {most} coordinates")));
        }
        let mut scope = Normaliser::of_params(game, meter)?;
        let open = scope.names.clone();
        let admits = game.admits.as_ref().map(|cond| scope.admits(cond)).transpose()?.flatten();
        let mut coordinates = Vec::new();
        for Coordinate { name, start } in &game.position {
            let start = start.as_ref().map(|start| scope.expr(start)).transpose()?;
            coordinates.push(Coordinate { name: scope.declare(name)?, start });
            scope.lists.extend((game.list.is_some() && coordinates.len() == 1).then(|| name.clone()));
        }
        let domain = game.domain.as_ref().map(|cond| scope.cond(cond)).transpose()?;
        let names: Vec<Expr> = coordinates.iter().map(|coordinate| Expr::name(&coordinate.name)).collect();
        let mut moves = Vec::new();
        let coupled = game.is_coupled().then(|| scope.coupled(game, &names)).transpose()?;
        for (index, rule) in game.rules.iter().enumerate().filter(|_| coupled.is_none()) {
            let outer = scope.names.len();
            moves.extend(scope.rule(rule, &names)?.into_iter().map(|rule| (index, rule)));
            scope.names.truncate(outer);
        }
        let partizan = moves.iter().any(|(_, rule)| rule.side.is_some())
            || coupled.iter().flat_map(|own| &own.moves).any(|rule| rule.side.is_some());
        let convention = if game.misere { Convention::Misere } else { Convention::Normal };
        Ok(Normal {
            coordinates,
            domain,
            moves,
            symmetric: game.symmetric,
            convention,
            partizan,
            open,
            admits,
            coupled,
        })
    }

    /// A condition on the coordinates of `game`, in the same normal form. Defined names are replaced by their meaning.
    pub fn condition(game: &Tree, with: &[Definition], cond: &Cond, meter: &Meter) -> Result<Cond, Rejection> {
        Normaliser::of_claim(game, with, meter)?.cond(cond)
    }

    pub fn expression(game: &Tree, with: &[Definition], expr: &Expr, meter: &Meter) -> Result<Expr, Rejection> {
        Normaliser::of_claim(game, with, meter)?.expr(expr)
    }

    /// Refuses a condition that the rule language does not allow, or that has any name but these.
    pub(crate) fn vet(names: &[&str], cond: &Cond, meter: &Meter) -> Result<(), Rejection> {
        Normaliser { names: names.iter().map(|&name| name.into()).collect(), ..Normaliser::new(meter) }
            .cond(cond)
            .map(drop)
    }

    /// That each coordinate with a start value has it. `None` if there is no such coordinate.
    pub fn at_start(&self) -> Option<Cond> {
        Cond::all(
            self.coordinates.iter().filter_map(|own| Some(Expr::name(&own.name).is(Relation::Eq, own.start.clone()?))),
        )
    }

    /// Nim-values exist in normal play when both players have the same moves.
    pub fn has_values(&self) -> bool {
        self.convention == Convention::Normal && !self.partizan
    }

    pub fn names(&self) -> Vec<&str> {
        self.coordinates.iter().map(|coordinate| coordinate.name.as_str()).collect()
    }

    /// The position itself, as expressions.
    pub fn here(&self) -> Vec<Expr> {
        self.names().into_iter().map(Expr::name).collect()
    }

    /// The player after `side`. In an impartial game Left stands for either player.
    pub fn after(&self, side: Side) -> Side {
        if self.partizan { side.other() } else { side }
    }

    /// Whether some move may leave more than one heap.
    pub fn splits(&self) -> bool {
        self.moves.iter().any(|(_, rule)| rule.target.plain_states().is_none_or(|states| states.len() > 1))
    }

    /// The players whose outcomes can differ. In an impartial game Left stands for either.
    pub fn sides(&self) -> &'static [Side] {
        if self.partizan { &[Side::Left, Side::Right] } else { &[Side::Left] }
    }

    pub fn moves_of(&self, side: Side) -> impl Iterator<Item = &Move> {
        self.moves.iter().map(|(_, rule)| rule).filter(move |rule| rule.side != Some(side.other()))
    }

    /// Every ordering under which the moves apply. Under `order`, the rules' coordinate `i` is the real `order[i]`.
    pub fn orderings(&self) -> Vec<Vec<usize>> {
        let mut orders = vec![vec![]];
        for next in 0..self.coordinates.len() {
            let places = if self.symmetric { 0..=next } else { next..=next };
            let insert = |order: &Vec<usize>, at| [&order[..at], &[next], &order[at..]].concat();
            orders = orders.iter().flat_map(|order| places.clone().rev().map(move |at| insert(order, at))).collect();
        }
        orders
    }
}

#[derive(Clone)]
pub(super) struct Normaliser<'a> {
    pub values: Vec<(&'a str, Vec<Item>)>,
    pub names: Vec<String>,
    /// Those of the names that stand for lists.
    pub lists: Vec<String>,
    pub meter: &'a Meter<'a>,
}

impl<'a> Normaliser<'a> {
    pub fn new(meter: &'a Meter) -> Normaliser<'a> {
        Normaliser { values: Vec::new(), names: Vec::new(), lists: Vec::new(), meter }
    }

    fn of_params(game: &'a Tree, meter: &'a Meter) -> Result<Normaliser<'a>, Rejection> {
        let mut scope = Normaliser::new(meter);
        for Param { name, value } in &game.params {
            scope.declare(name)?;
            if let Some(set) = value {
                scope.names.pop();
                scope.values.push((name, Normaliser::new(meter).set(set)?));
            }
        }
        Ok(scope)
    }

    fn of_claim(game: &'a Tree, with: &'a [Definition], meter: &'a Meter) -> Result<Normaliser<'a>, Rejection> {
        let mut scope = Normaliser::of_params(game, meter)?;
        scope.names.extend(game.position.iter().map(|coordinate| coordinate.name.clone()));
        scope.lists.extend(game.list.iter().zip(&game.position).map(|(_, own)| own.name.clone()));
        for definition in with {
            let meaning = definition.meaning().ok_or_else(|| malformed("a definition does not fit its digits"))?;
            let meaning = scope.expr(&meaning)?;
            scope.declare(&definition.name)?;
            scope.names.pop();
            scope.values.push((&definition.name, vec![Item::Value(meaning)]));
        }
        Ok(scope)
    }

    /// What is left of the parameters' `where` once their values are put in. Those must meet it.
    fn admits(&self, cond: &Cond) -> Result<Option<Cond>, Rejection> {
        let is_open = |part: &Cond| part.exprs().into_iter().any(|expr| expr.has_name(&|_| true));
        let (open, closed): (Vec<Cond>, _) = self.cond(cond)?.conjuncts().iter().cloned().partition(is_open);
        self.meter.spend(closed.iter().map(Cond::cost).sum())?;
        if closed.iter().any(|part| holds(part, &|_| None) != Ok(true)) {
            return Err(malformed(format!("the values of the parameters do not meet `where {cond}`")));
        }
        Ok(Cond::all(open))
    }

    pub fn declare(&mut self, name: &str) -> Result<String, Rejection> {
        if name.len() > MAX_NAME_LENGTH || self.count() >= MAX_NAMES {
            return Err(Rejection::Limit(format!(
                "there may be {MAX_NAMES} names, each of up to {MAX_NAME_LENGTH} characters"
            )));
        }
        self.meter.spend(10 * self.count() as u64)?;
        let spelt = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !is_keyword(name);
        if !spelt || self.names.iter().any(|known| known == name) || self.value(name).is_some() {
            return Err(malformed(format!("{name:?} is not a name, or is declared twice")));
        }
        self.names.push(name.to_owned());
        Ok(name.to_owned())
    }

    fn count(&self) -> usize {
        self.names.len() + self.values.len()
    }

    fn value(&self, name: &str) -> Option<&[Item]> {
        self.values.iter().find(|(known, _)| *known == name).map(|(_, set)| &set[..])
    }

    pub fn expr(&self, expr: &Expr) -> Result<Expr, Rejection> {
        self.meter.spend(1 + self.count() as u64)?;
        let folded = match expr {
            Expr::Int(_) => expr.clone(),
            Expr::Name(name) => match self.value(name) {
                Some([Item::Value(value)]) => return self.meter.spend_on_copy(value).map(|()| value.clone()),
                None if self.names.contains(name) && !self.lists.contains(name) => expr.clone(),
                _ => return Err(malformed(format!("{name:?} does not name a number"))),
            },
            Expr::Neg(a) => match self.expr(a)? {
                Expr::Int(value) => Expr::Int(-value),
                a => Expr::Neg(Box::new(a)),
            },
            // A constant that has no value stays as it is: it is an error only if play reaches it.
            Expr::Binary(op, a, b) => {
                let (a, b) = (self.expr(a)?, self.expr(b)?);
                let value = a.constant().zip(b.constant()).map(|(a, b)| apply(*op, a, b));
                if value == Some(Err(Fault::TooLarge)) {
                    self.meter.spend_on_nodes(int::MAX_BITS / 16)?;
                }
                value.and_then(Result::ok).map_or_else(|| a.op(*op, b), Expr::Int)
            }
            Expr::Fold(fold, list) => fold.of(self.list(list)?),
            Expr::Call(function, arguments) => {
                if !function.arity().contains(&arguments.len()) {
                    return Err(malformed(format!("{} has the wrong number of arguments", function.name())));
                }
                let call = Expr::Call(*function, self.exprs(arguments, arguments.len())?);
                if call.has_name(&|_| true) {
                    call
                } else {
                    self.meter.spend_on_copy(&call)?;
                    evaluate(&call, &|_| None).map_or(call, Expr::Int)
                }
            }
        };
        self.meter.spend_on_text(&folded)?;
        Ok(folded)
    }

    pub fn exprs(&self, exprs: &[Expr], count: usize) -> Result<Vec<Expr>, Rejection> {
        if exprs.len() != count {
            return Err(malformed(format!("a move must give all {count} coordinates")));
        }
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn set(&self, set: &[Item]) -> Result<Vec<Item>, Rejection> {
        let mut items = Vec::new();
        for item in set {
            self.meter.spend(1 + self.count() as u64)?;
            self.meter.spend_on_nodes(item.exprs().is_empty().into())?;
            if let Item::Value(Expr::Name(name)) = item
                && let Some(members) = self.value(name)
            {
                members.iter().flat_map(Item::exprs).try_for_each(|expr| self.meter.spend_on_copy(expr))?;
                self.meter.spend_on_nodes(members.len())?;
                items.extend_from_slice(members);
                continue;
            }
            items.push(item.try_map(&|expr| self.expr(expr))?);
        }
        if items.is_empty() { Err(malformed("a set needs an item")) } else { Ok(items) }
    }

    pub fn cond(&self, cond: &Cond) -> Result<Cond, Rejection> {
        let all = |parts: &[Cond]| parts.iter().map(|part| self.cond(part)).collect::<Result<Vec<_>, _>>();
        Ok(match cond {
            Cond::Compare(first, rest) if !rest.is_empty() => {
                let rest = rest.iter().map(|(relation, expr)| Ok((*relation, self.expr(expr)?)));
                Cond::Compare(self.expr(first)?, rest.collect::<Result<_, Rejection>>()?)
            }
            Cond::In(expr, set) => Cond::In(self.expr(expr)?, self.set(set)?),
            Cond::Not(inner) => !self.cond(inner)?,
            Cond::And(parts) if !parts.is_empty() => Cond::And(all(parts)?),
            Cond::Or(parts) if !parts.is_empty() => Cond::Or(all(parts)?),
            _ => return Err(malformed("a condition is empty")),
        })
    }

    pub fn clauses(&mut self, clauses: &[Clause]) -> Result<Vec<Clause>, Rejection> {
        if clauses.len() > MAX_CLAUSES {
            return Err(malformed(format!("a rule has more than {MAX_CLAUSES} clauses")));
        }
        let clause = |clause: &Clause| match clause {
            Clause::If(cond) => Ok(Clause::If(self.cond(cond)?)),
            Clause::For(name, set) => {
                let set = self.set(set)?;
                Ok(Clause::For(self.declare(name)?, set))
            }
        };
        clauses.iter().map(clause).collect()
    }

    fn target(&self, target: &Target, width: usize) -> Result<Target, Rejection> {
        let heap = |heap: &Heaps| match heap {
            Heaps::State(state) => Ok(Heaps::State(self.exprs(state, width)?)),
            Heaps::Run(low, high) if width == 1 => Ok(Heaps::Run(self.expr(low)?, self.expr(high)?)),
            Heaps::Run(..) => Err(malformed("a run of heaps needs a game of one coordinate")),
        };
        Ok(match target {
            Target::State(state) => Target::State(self.exprs(state, width)?),
            Target::Heaps { heaps, copies } => Target::Heaps {
                heaps: heaps.iter().map(heap).collect::<Result<_, _>>()?,
                copies: copies.as_ref().map(|copies| self.expr(copies)).transpose()?,
            },
        })
    }

    pub fn rule(&mut self, rule: &Rule, position: &[Expr]) -> Result<Vec<Move>, Rejection> {
        self.meter.spend_on_nodes(8 + position.len())?;
        let taken = Expr::name(TAKEN);
        let take = |side: &Option<Side>, amount: Expr, mut clauses: Vec<Clause>| {
            let mut state = position.to_vec();
            state[0] = position[0].clone().op(Op::Sub, amount.clone());
            clauses.push(Clause::If(amount.is(Relation::Ge, Expr::int(1))));
            vec![Move { side: *side, target: Target::State(state), clauses }]
        };
        Ok(match rule {
            Rule::Move(Move { side, target, clauses }) => {
                let clauses = self.clauses(clauses)?;
                vec![Move { side: *side, target: self.target(target, position.len())?, clauses }]
            }
            Rule::Take { side, set, clauses } => {
                let mut clauses = self.clauses(clauses)?;
                for item in set {
                    if let Item::Value(least) | Item::Range(least, _) = item
                        && !least.has_name(&|_| true)
                        && self.expr(least)?.constant().is_some_and(|least| *least <= Int::ZERO)
                    {
                        return Err(malformed("a written amount is at least 1"));
                    }
                }
                match &self.set(set)?[..] {
                    [Item::Value(amount)] => take(side, amount.clone(), clauses),
                    set => {
                        clauses.push(Clause::For(TAKEN.into(), set.to_vec()));
                        take(side, taken, clauses)
                    }
                }
            }
            Rule::TakeAllBut { side, set } => {
                let allowed = !Cond::In(taken.clone(), self.set(set)?);
                let any = Clause::For(TAKEN.into(), vec![Item::Range(Expr::int(1), None)]);
                take(side, taken, vec![any, Clause::If(allowed)])
            }
            Rule::OnList(_) | Rule::Scored(..) => return Err(malformed("a rule does not fit the kind of position")),
            Rule::Code(code) => {
                let limit = if code.hex { 16 } else { 8 };
                let valid = matches!(code.digits.first(), Some(0 | 4))
                    && code.digits.iter().chain(&code.repeating).all(|&digit| digit < limit);
                if !valid || position.len() != 1 {
                    return Err(malformed("a code needs one coordinate, a first digit of 0 or 4, and digits in range"));
                }
                self.meter.spend_on_nodes(64 + 4 * (code.digits.len() + code.repeating.len()))?;
                (0..4).flat_map(|parts| code_moves(code, parts, &position[0])).collect()
            }
        })
    }
}

/// The moves of a code that leave exactly `parts` non-empty heaps, smallest first.
fn code_moves(code: &Code, parts: usize, heap: &Expr) -> Vec<Move> {
    let taken = Expr::name(TAKEN);
    let places = |digits: &[u8]| -> Vec<Item> {
        (0..digits.len()).filter(|&t| digits[t] >> parts & 1 == 1).map(|t| Item::Value(Expr::int(t))).collect()
    };
    let mut amounts = Vec::new();
    if let once @ [_, ..] = &places(&code.digits)[..] {
        amounts.push(vec![Clause::For(TAKEN.into(), once.to_vec())]);
    }
    if let again @ [_, ..] = &places(&code.repeating)[..] {
        let start = Expr::int(code.digits.len());
        let mut clauses = vec![Clause::For(TAKEN.into(), vec![Item::Range(start.clone(), Some(heap.clone()))])];
        let place = taken.clone().op(Op::Sub, start).op(Op::Mod, Expr::int(code.repeating.len()));
        clauses.extend((again.len() < code.repeating.len()).then(|| Clause::If(Cond::In(place, again.to_vec()))));
        amounts.push(clauses);
    }
    let finish = |mut clauses: Vec<Clause>| {
        let (mut rest, mut least) = (heap.clone().op(Op::Sub, taken.clone()), Expr::Int(Int::ONE));
        let mut heaps = Vec::new();
        for index in 1..parts {
            let name = format!("#part{index}");
            let most = rest.clone().op(Op::Div, Expr::int(parts - index + 1));
            clauses.push(Clause::For(name.clone(), vec![Item::Range(least, Some(most))]));
            least = Expr::Name(name);
            rest = rest.op(Op::Sub, least.clone());
            heaps.push(Heaps::State(vec![least.clone()]));
        }
        let target = match parts {
            // Nothing is left, which is not heap 0: that may have moves, or be no position.
            0 => {
                clauses.push(Clause::If(rest.is(Relation::Eq, Expr::int(0))));
                Target::Heaps { heaps, copies: None }
            }
            1 => {
                clauses.push(Clause::If(rest.clone().is(Relation::Gt, Expr::int(0))));
                Target::State(vec![rest])
            }
            _ => {
                heaps.push(Heaps::State(vec![rest]));
                Target::Heaps { heaps, copies: None }
            }
        };
        Move { side: None, target, clauses }
    };
    amounts.into_iter().map(finish).collect()
}

impl Meter<'_> {
    /// Large constants are costly to make and to hold, and a short text can ask for many.
    fn spend_on_text(&self, expr: &Expr) -> Result<(), Rejection> {
        self.spend_on_nodes(1 + expr.constant().map_or(0, |value| int::bits(value) / 16))
    }

    fn spend_on_copy(&self, expr: &Expr) -> Result<(), Rejection> {
        self.spend_on_nodes(expr.cost() as usize)
    }
}
