//! The normal form of a game on a list, or with a score: each rule is one move, which leaves one position.
//!
//! A game on heaps with a score counts as one whose position has no list.

use super::kind::Kind;
use super::normaliser::{Normaliser, limit_clauses};
use super::setup::Setup;
use super::tree::*;
use crate::int::Int;
use crate::limits::{Meter, Rejection, malformed};

#[derive(Clone, Debug)]
pub struct ListRules {
    pub setup: Setup,
    pub list: Option<ListKind>,
    /// One for each rule.
    pub moves: Vec<ListMove>,
}

impl std::ops::Deref for ListRules {
    type Target = Setup;

    fn deref(&self) -> &Setup {
        &self.setup
    }
}

impl Tree {
    pub fn has_score(&self) -> bool {
        self.rules.iter().any(|rule| {
            matches!(
                rule,
                Rule::Scored(..) | Rule::OnList(ListMove { score: Some(_), .. })
            )
        })
    }
}

impl Kind for ListRules {
    fn fits(game: &Tree) -> bool {
        game.list.is_some() || game.has_score()
    }

    fn new(game: &Tree, setup: Setup, scope: &mut Normaliser) -> Result<ListRules, Rejection> {
        if game.symmetric || (game.list.is_some() && game.position[0].start.is_some()) {
            return Err(malformed(
                "a game on a list or with a score is not symmetric, and a list has no start value",
            ));
        }
        if let Some(kind) = &game.list
            && let Some(Dropped(size)) = &kind.drop
            && !kind.signed
            && *size < Int::ZERO
        {
            return Err(malformed("`drop` names a size that no entry can have"));
        }
        let position = setup.here();
        let mut moves = Vec::new();
        for rule in &game.rules {
            let outer_names = scope.names.len();
            let outer_lists = scope.lists.len();
            moves.push(match (rule, &game.list) {
                (Rule::OnList(rule), Some(_)) => scope.list_move(rule, position.len() - 1)?,
                (Rule::Scored(rule, score), None) => {
                    let rule = scope.heap_move(rule, &position)?;
                    ListMove {
                        score: Some(scope.expr(score)?),
                        ..rule
                    }
                }
                (rule, None) => scope.heap_move(rule, &position)?,
                (_, Some(_)) => {
                    return Err(malformed(
                        "each rule of a game on a list is a move of that list",
                    ));
                }
            });
            scope.names.truncate(outer_names);
            scope.lists.truncate(outer_lists);
        }
        if game.has_score() && game.misere {
            return Err(malformed(
                "the score decides this game, so it cannot be misère; negate each score instead",
            ));
        }
        let partizan = moves.iter().any(|rule| rule.side.is_some());
        Ok(ListRules {
            setup: Setup { partizan, ..setup },
            list: game.list.clone(),
            moves,
        })
    }
}

impl ListRules {
    pub fn is_scored(&self) -> bool {
        self.moves.iter().any(|rule| rule.score.is_some())
    }

    /// The moves that this side may make: its own, and those of both.
    pub fn moves_of(&self, side: Side) -> impl Iterator<Item = &ListMove> {
        self.moves
            .iter()
            .filter(move |rule| rule.side != Some(side.other()))
    }

    /// Refuses a condition on the list and the other coordinates that the rule language does not allow.
    pub(crate) fn vet(&self, cond: &Cond, meter: &Meter) -> Result<(), Rejection> {
        let names = Vec::from_iter(self.names().into_iter().map(String::from));
        let scope = Normaliser {
            lists: names[..1].into(),
            names,
            ..Normaliser::new(meter)
        };
        scope.cond(cond)?;
        Ok(())
    }
}

impl Normaliser<'_> {
    /// A `take` or a `move` of a game with a score.
    fn heap_move(&mut self, rule: &Rule, position: &[Expr]) -> Result<ListMove, Rejection> {
        let not_one_position = || {
            malformed(
                "in a game with a score each move leaves one position; for several heaps use a `bag`",
            )
        };
        if let Rule::Code(_) = rule {
            return Err(not_one_position());
        }
        let Ok([only]) = <[Move; 1]>::try_from(self.rule(rule, position)?) else {
            return Err(not_one_position());
        };
        let Target::State(numbers) = only.target else {
            return Err(not_one_position());
        };
        Ok(ListMove {
            side: only.side,
            pattern: None,
            list: None,
            numbers,
            clauses: only.clauses.into_iter().map(ListClause::Plain).collect(),
            score: None,
        })
    }

    /// Brings a name into scope as that of a list.
    fn declare_list(&mut self, name: &str) -> Result<String, Rejection> {
        let name = self.declare(name)?;
        self.lists.push(name.clone());
        Ok(name)
    }

    /// The normal form of a move, in a game that has so many `numbers` beside its list. Its names stay in scope.
    fn list_move(&mut self, rule: &ListMove, numbers: usize) -> Result<ListMove, Rejection> {
        limit_clauses(rule.clauses.len())?;
        for Binder { name, is_stretch } in rule.pattern.iter().flatten() {
            if *is_stretch {
                self.declare_list(name)?;
            } else {
                self.declare(name)?;
            }
        }
        let mut clauses = Vec::new();
        for clause in &rule.clauses {
            clauses.push(self.list_clause(clause)?);
        }
        let Some(list) = &rule.list else {
            return Err(malformed("a move must give the list"));
        };
        Ok(ListMove {
            side: rule.side,
            pattern: rule.pattern.clone(),
            list: Some(self.list(list)?),
            numbers: self.exprs(&rule.numbers, numbers)?,
            clauses,
            score: rule
                .score
                .as_ref()
                .map(|score| self.expr(score))
                .transpose()?,
        })
    }

    /// The normal form of a clause. The name that it binds comes into scope.
    fn list_clause(&mut self, clause: &ListClause) -> Result<ListClause, Rejection> {
        Ok(match clause {
            ListClause::Plain(clause) => ListClause::Plain(self.clause(clause)?),
            ListClause::Entries(name, list) => {
                let list = self.list(list)?;
                ListClause::Entries(self.declare(name)?, list)
            }
            ListClause::Between(name, low, high) => {
                // The upper end has the comprehension's name in scope, just as the lower has.
                let highs = Comprehension {
                    value: high.clone(),
                    ..(**low).clone()
                };
                let high = self.comprehension(&highs)?.value;
                let low = self.comprehension(low)?;
                ListClause::Between(self.declare_list(name)?, low.into(), high)
            }
        })
    }

    /// The normal form of an expression that stands for a list.
    pub(super) fn list(&self, list: &List) -> Result<List, Rejection> {
        self.meter.spend_on_nodes(1)?;
        let piece = |piece: &ListPiece| match piece {
            ListPiece::Entry(entry) => self.expr(entry).map(ListPiece::Entry),
            ListPiece::Spread(list) => self.list(list).map(ListPiece::Spread),
        };
        Ok(match list {
            _ if self.lists.is_empty() => return Err(malformed("this game has no list")),
            List::Name(name) if self.lists.contains(name) => list.clone(),
            List::Name(name) => return Err(malformed(format!("{name:?} does not name a list"))),
            List::Pieces(pieces) => {
                List::Pieces(pieces.iter().map(piece).collect::<Result<_, _>>()?)
            }
            List::Each(each) => List::Each(self.comprehension(each)?.into()),
            List::View(view, list) => view.of(self.list(list)?),
        })
    }

    /// The normal form of a comprehension. Its name may hide that of a number, but no list and no parameter with a value.
    fn comprehension(&self, each: &Comprehension) -> Result<Comprehension, Rejection> {
        self.meter
            .spend_on_nodes(self.values.iter().map(|(_, set)| 1 + set.len()).sum())?;
        let mut inner = self.clone();
        inner
            .names
            .retain(|outer| *outer != each.name || self.lists.contains(outer));
        let name = inner.declare(&each.name)?;
        let test = each
            .test
            .as_ref()
            .map(|test| inner.cond(test))
            .transpose()?;
        Ok(Comprehension {
            value: inner.expr(&each.value)?,
            name,
            of: self.list(&each.of)?,
            test,
        })
    }
}
