//! The moves of a game, as automata. A position's coordinates are on tracks 0, 1, 2 and 3.

use super::{Bound, Dfa, Result, Scope, Space, Track};
use crate::game::linear::Linear;
use crate::game::normal::Normal;
use crate::game::tree::{Clause, Item, Move, Side};
use crate::int::Int;
use crate::limits::{require, unproved};

/// The coordinates of each heap that a move leaves.
pub type Heaps<'a> = &'a [Vec<Linear>];

impl Space<'_> {
    pub fn coordinates(game: &Normal) -> Vec<Track> {
        (0..game.coordinates.len() as Track).collect()
    }

    pub fn scope(game: &Normal) -> Scope {
        let mut scope = Scope::default();
        game.coordinates.iter().zip(0..).for_each(|(coordinate, track)| scope.bind(&coordinate.name, track));
        scope
    }

    pub fn positions(&self, game: &Normal) -> Result<Dfa> {
        require(
            game.coordinates.len() <= 4 && game.open.is_empty(),
            "automata cover up to four coordinates, and no open parameter",
        )?;
        let domain = game.domain.iter().map(|cond| self.cond(&Space::scope(game), cond, Bound::Exact));
        self.every(domain.chain([self.all(&Space::coordinates(game))]))
    }

    /// The tuples from which a player has a move whose heaps pass the test. The test must fail heaps that are not
    /// positions.
    pub fn can_move(
        &self,
        game: &Normal,
        side: Side,
        bound: Bound,
        test: &dyn Fn(Heaps) -> Result<Dfa>,
    ) -> Result<Dfa> {
        let orders = game.orderings();
        self.any(
            game.moves_of(side)
                .flat_map(|rule| orders.iter().map(move |order| self.can_apply(game, rule, order, bound, test))),
        )
    }

    /// As [`Space::can_move`], for one rule under one ordering of the coordinates.
    pub fn can_apply(
        &self,
        game: &Normal,
        rule: &Move,
        order: &[usize],
        bound: Bound,
        test: &dyn Fn(Heaps) -> Result<Dfa>,
    ) -> Result<Dfa> {
        let states = rule.target.plain_states().filter(|states| states.len() <= 4);
        let states =
            states.ok_or_else(|| unproved("automata cover moves to at most four heaps, without copies or runs"))?;
        let mut scope = Scope::default();
        game.coordinates.iter().zip(order).for_each(|(coordinate, &real)| scope.bind(&coordinate.name, real as Track));
        // Each clause becomes a condition, and a `for` also has a track to be hidden.
        let mut clauses = Vec::new();
        for clause in &rule.clauses {
            clauses.push(match clause {
                Clause::If(cond) => (None, self.cond(&scope, cond, bound)?),
                Clause::For(name, set) => {
                    // A track holds no negative number, so it holds the name's value plus enough.
                    let (track, mut value, mut positive) = (self.fresh(), Linear::default(), true);
                    for item in set {
                        if let Item::Value(least) | Item::Range(least, _) = item {
                            value = value.plus(-1, &self.deficit(&scope, least)?);
                            positive &= least.constant().is_some_and(|least| *least > Int::ZERO);
                        }
                    }
                    value = value.plus(1, &Space::form(track));
                    let member = self.member(&scope, &value, set, bound)?;
                    scope.names.push((name.clone(), value, positive));
                    (Some(track), member)
                }
            });
        }
        let reached =
            self.with(&scope, &states.iter().flat_map(|state| state.iter()).collect::<Vec<_>>(), |forms| {
                let real = |state: &[Linear]| {
                    (0..order.len())
                        .flat_map(|place| order.iter().zip(state).find(|(own, _)| **own == place))
                        .map(|(_, form)| form.clone())
                        .collect()
                };
                test(&forms.chunks(order.len()).map(real).collect::<Vec<_>>())
            })?;
        clauses.iter().try_rfold(reached, |set, (track, clause)| self.exists(track.as_slice(), self.and(&set, clause)?))
    }

    /// The heaps are all in a set of positions.
    pub fn all_in(&self, heaps: Heaps, set: &Dfa) -> Result<Dfa> {
        self.every(heaps.iter().map(|heap| self.apply(set, &[0, 1, 2, 3][..heap.len()], heap)))
    }

    /// The heaps have the nim-value on track `out`. `values` has a heap's value on the track after its coordinates.
    pub fn value_of(&self, heaps: Heaps, values: &Dfa, out: Track) -> Result<Dfa> {
        match heaps {
            [] => self.compare(&Space::form(out), crate::game::tree::Relation::Eq, &Linear::default()),
            [heap] => self.apply(values, &[0, 1, 2, 3, 4][..=heap.len()], &[heap, &[Space::form(out)][..]].concat()),
            [_, rest @ ..] => {
                let (first, others) = (self.fresh(), self.fresh());
                let with_rest =
                    self.join(others, &self.xor(first, others, out)?, &self.value_of(rest, values, others)?)?;
                self.join(first, &with_rest, &self.value_of(&heaps[..1], values, first)?)
            }
        }
    }
}
