//! The normal form of a game on heaps: every rule is a `move`, which replaces one heap by any number of heaps.
//!
//! `take 2, 3` becomes `move n - t for t in 2, 3 if t >= 1`, and a code becomes one move for each number of heaps that it
//! may leave.

use super::normal::Kind;
use super::normaliser::Normaliser;
use super::setup::Setup;
use super::tree::*;
use crate::int::Int;
use crate::limits::{Rejection, malformed};

/// The amount taken by a `take` rule or a code. No user's name can clash with it.
pub const TAKEN: &str = "#taken";

/// A move is legal when each heap that it leaves is a position.
#[derive(Clone, Debug)]
pub struct HeapRules {
    pub setup: Setup,
    /// Each move, with the index of the rule that it comes from.
    pub moves: Vec<(usize, Move)>,
    pub symmetric: bool,
}

impl std::ops::Deref for HeapRules {
    type Target = Setup;

    fn deref(&self) -> &Setup {
        &self.setup
    }
}

impl Kind for HeapRules {
    fn fits(game: &Tree) -> bool {
        let is_for_heaps = |rule: &Rule| {
            matches!(
                rule,
                Rule::Take { .. } | Rule::TakeAllBut { .. } | Rule::Move(_) | Rule::Code(_)
            )
        };
        game.list.is_none() && game.rules.iter().all(is_for_heaps)
    }

    fn new(game: &Tree, setup: Setup, scope: &mut Normaliser) -> Result<HeapRules, Rejection> {
        let position = setup.here();
        let mut moves = Vec::new();
        for (index, rule) in game.rules.iter().enumerate() {
            let outer = scope.names.len();
            moves.extend(
                scope
                    .rule(rule, &position)?
                    .into_iter()
                    .map(|rule| (index, rule)),
            );
            scope.names.truncate(outer);
        }
        let partizan = moves.iter().any(|(_, rule)| rule.side.is_some());
        Ok(HeapRules {
            setup: Setup { partizan, ..setup },
            moves,
            symmetric: game.symmetric,
        })
    }
}

impl HeapRules {
    /// Whether some move may leave more than one heap.
    pub fn splits(&self) -> bool {
        self.moves.iter().any(|(_, rule)| {
            rule.target
                .plain_states()
                .is_none_or(|states| states.len() > 1)
        })
    }

    pub fn moves_of(&self, side: Side) -> impl Iterator<Item = &Move> {
        self.moves
            .iter()
            .map(|(_, rule)| rule)
            .filter(move |rule| rule.side != Some(side.other()))
    }

    /// Every ordering under which the moves apply. Under `order`, the rules' coordinate `i` is the real `order[i]`.
    pub fn orderings(&self) -> Vec<Vec<usize>> {
        let mut orders = vec![vec![]];
        for next in 0..self.coordinates.len() {
            let places = if self.symmetric {
                0..=next
            } else {
                next..=next
            };
            let insert = |order: &Vec<usize>, at| [&order[..at], &[next], &order[at..]].concat();
            orders = orders
                .iter()
                .flat_map(|order| places.clone().rev().map(move |at| insert(order, at)))
                .collect();
        }
        orders
    }
}

impl Normaliser<'_> {
    fn target(&self, target: &Target, width: usize) -> Result<Target, Rejection> {
        let heap = |heap: &Heaps| match heap {
            Heaps::State(state) => Ok(Heaps::State(self.exprs(state, width)?)),
            Heaps::Run(low, high) if width == 1 => {
                Ok(Heaps::Run(self.expr(low)?, self.expr(high)?))
            }
            Heaps::Run(..) => Err(malformed("a run of heaps needs a game of one coordinate")),
        };
        Ok(match target {
            Target::State(state) => Target::State(self.exprs(state, width)?),
            Target::Heaps { heaps, copies } => Target::Heaps {
                heaps: heaps.iter().map(heap).collect::<Result<_, _>>()?,
                copies: copies
                    .as_ref()
                    .map(|copies| self.expr(copies))
                    .transpose()?,
            },
        })
    }

    /// The moves that a rule stands for. The names of its `for`s stay in scope.
    pub fn rule(&mut self, rule: &Rule, position: &[Expr]) -> Result<Vec<Move>, Rejection> {
        self.meter.spend_on_nodes(8 + position.len())?;
        let taken = Expr::name(TAKEN);
        let take = |side: &Option<Side>, amount: Expr, mut clauses: Vec<Clause>| {
            let mut state = position.to_vec();
            state[0] = position[0].clone().op(Op::Sub, amount.clone());
            clauses.push(Clause::If(amount.is(Relation::Ge, Expr::int(1))));
            vec![Move {
                side: *side,
                target: Target::State(state),
                clauses,
            }]
        };
        Ok(match rule {
            Rule::Move(Move {
                side,
                target,
                clauses,
            }) => {
                let clauses = self.clauses(clauses)?;
                vec![Move {
                    side: *side,
                    target: self.target(target, position.len())?,
                    clauses,
                }]
            }
            Rule::Take { side, set, clauses } => {
                let mut clauses = self.clauses(clauses)?;
                for item in set {
                    if let Item::Value(least) | Item::Range(least, _) = item
                        && !least.has_name(&|_| true)
                        && self
                            .expr(least)?
                            .constant()
                            .is_some_and(|least| *least <= Int::ZERO)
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

            Rule::Code(code) => {
                let limit = if code.hex { 16 } else { 8 };
                let valid = matches!(code.digits.first(), Some(0 | 4))
                    && code
                        .digits
                        .iter()
                        .chain(&code.repeating)
                        .all(|&digit| digit < limit);
                if !valid || position.len() != 1 {
                    return Err(malformed(
                        "a code needs one coordinate, a first digit of 0 or 4, and digits in range",
                    ));
                }
                self.meter
                    .spend_on_nodes(64 + 4 * (code.digits.len() + code.repeating.len()))?;
                (0..4)
                    .flat_map(|parts| code_moves(code, parts, &position[0]))
                    .collect()
            }
            _ => return Err(malformed("a rule does not fit the kind of position")),
        })
    }
}

/// The moves of a code that leave exactly `parts` non-empty heaps, smallest first.
fn code_moves(code: &Code, parts: usize, heap: &Expr) -> Vec<Move> {
    let taken = Expr::name(TAKEN);
    let places = |digits: &[u8]| -> Vec<Item> {
        (0..digits.len())
            .filter(|&t| digits[t] >> parts & 1 == 1)
            .map(|t| Item::Value(Expr::int(t)))
            .collect()
    };
    let mut amounts = Vec::new();
    if let once @ [_, ..] = &places(&code.digits)[..] {
        amounts.push(vec![Clause::For(TAKEN.into(), once.to_vec())]);
    }
    if let again @ [_, ..] = &places(&code.repeating)[..] {
        let start = Expr::int(code.digits.len());
        let mut clauses = vec![Clause::For(
            TAKEN.into(),
            vec![Item::Range(start.clone(), Some(heap.clone()))],
        )];
        let place = taken
            .clone()
            .op(Op::Sub, start)
            .op(Op::Mod, Expr::int(code.repeating.len()));
        clauses.extend(
            (again.len() < code.repeating.len())
                .then(|| Clause::If(Cond::In(place, again.to_vec()))),
        );
        amounts.push(clauses);
    }
    let finish = |mut clauses: Vec<Clause>| {
        let (mut rest, mut least) = (heap.clone().op(Op::Sub, taken.clone()), Expr::Int(Int::ONE));
        let mut heaps = Vec::new();
        for index in 1..parts {
            let name = format!("#part{index}");
            let most = rest.clone().op(Op::Div, Expr::int(parts - index + 1));
            clauses.push(Clause::For(
                name.clone(),
                vec![Item::Range(least, Some(most))],
            ));
            least = Expr::Name(name);
            rest = rest.op(Op::Sub, least.clone());
            heaps.push(Heaps::State(vec![least.clone()]));
        }
        let target = match parts {
            // Nothing is left, which is not heap 0: that may have moves, or be no position.
            0 => {
                clauses.push(Clause::If(rest.is(Relation::Eq, Expr::int(0))));
                Target::Heaps {
                    heaps,
                    copies: None,
                }
            }
            1 => {
                clauses.push(Clause::If(rest.clone().is(Relation::Gt, Expr::int(0))));
                Target::State(vec![rest])
            }
            _ => {
                heaps.push(Heaps::State(vec![rest]));
                Target::Heaps {
                    heaps,
                    copies: None,
                }
            }
        };
        Move {
            side: None,
            target,
            clauses,
        }
    };
    amounts.into_iter().map(finish).collect()
}
