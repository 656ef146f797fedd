//! Loops over the moves of a heap.

use super::body::Body;
use super::loops::{as_needs, follows};
use super::tree::{Expression, Type};
use lastmove_base::error::{Error, Result};
use lastmove_check::{
    Clause, Cond, Expr, HeapRules, Heaps, Int, Item, Move, Op, Relation, Side, Target,
};
use lastmove_prove::argue::tidy::{against_zero, tidy};

/// A program may try so many moves of a heap, however large that is.
const FEW: u32 = 20_000;

/// Writes what is done with an option. The heaps that it names are positions.
pub type Visitor<'v> = &'v mut dyn FnMut(&mut Body, &Target) -> Result<()>;

/// What the loops round a clause say of it.
struct Enclosing {
    /// They have seen to it that these are at least 0.
    known: Vec<Expr>,
    /// How often they reach it at most, if that has a bound.
    rounds: Option<Int>,
}

/// The rules under each ordering, in which a set that stands alone after `take` has its loop.
pub fn rules_of(game: &HeapRules, side: Side, sets: &[String]) -> Vec<Move> {
    let (names, mut rules) = (game.names(), Vec::new());
    for (rule, order) in game
        .moves_of(side)
        .flat_map(|rule| game.orderings().into_iter().map(move |order| (rule, order)))
    {
        let mut rule = rule.reordered(&names, &order);
        let states = rule.target.plain_states().unwrap_or_default();
        if let Some(set) = sets
            .iter()
            .find(|set| states.concat().iter().any(|expr| expr.mentions(set)))
        {
            let (member, last) = ([Expr::name("#taken")], rule.clauses.pop());
            let target = Target::State(
                states[0]
                    .iter()
                    .map(|expr| expr.substitute(&[set], &member))
                    .collect(),
            );
            rule.clauses.push(Clause::For(
                "#taken".into(),
                vec![Item::Value(Expr::name(set))],
            ));
            rule.clauses
                .extend(last.map(|positive| positive.substitute(&[set], &member)));
            rule.target = target;
        }
        rules.extend((!rules.contains(&rule)).then_some(rule));
    }
    rules
}

/// Whether each loop is short.
pub fn are_few(game: &HeapRules) -> bool {
    let is_short = |item: &Item| match item {
        Item::Range(low, Some(high)) => tidy(&high.clone().op(Op::Sub, low.clone()))
            .constant()
            .is_some_and(|gap| *gap < FEW.into()),
        Item::Range(_, None) | Item::Squares | Item::Primes | Item::Divisors(_) => false,
        Item::Value(_) | Item::Fibonacci | Item::Powers(_) | Item::Digits(..) => true,
    };
    let mut clauses = game.moves.iter().flat_map(|(_, rule)| &rule.clauses);
    clauses.all(|clause| {
        if let Clause::For(_, set) = clause {
            set.iter().all(is_short)
        } else {
            true
        }
    })
}

impl Body<'_> {
    /// Opens a block for the conditions that are not sure to hold.
    fn provided(&mut self, conds: impl IntoIterator<Item = Cond>, known: &[Expr]) {
        let is_known = |cond: &Cond| {
            as_needs(cond).is_some_and(|needs| needs.iter().all(|need| follows(need, known)))
        };
        if let Some(open) = Cond::all(
            conds
                .into_iter()
                .filter(|cond| !is_known(cond) && !self.is_sure(cond)),
        ) {
            self.open_where(&open);
        }
    }

    /// That no coordinate of a heap is negative.
    fn not_negative(&self, game: &HeapRules, state: &[Expr]) -> Vec<Cond> {
        let may_be_negative =
            |expr: &&Expr| !game.here().contains(expr) && !self.range(expr).is_at_least(0);
        state
            .iter()
            .filter(may_be_negative)
            .map(|expr| against_zero(expr, Relation::Ge))
            .collect()
    }

    /// Declares a list of this name with the coordinates of the heaps that a move leaves, one heap after the other.
    pub fn list_of_target(&mut self, name: &str, target: &Target) {
        if let Some(states) = target.plain_states() {
            let numbers = states
                .concat()
                .iter()
                .map(|number| self.term(number))
                .collect();
            self.variable(Type::List, name, Expression::List(numbers));
            return;
        }
        let Target::Heaps { heaps, copies } = target else {
            return;
        };
        self.empty(Type::List, name);
        for heap in heaps {
            let depth = self.depth();
            let numbers = match heap {
                Heaps::State(state) => state.iter().map(|number| self.term(number)).collect(),
                Heaps::Run(low, high) => {
                    let from = self.term(low);
                    let end = self.term(&high.clone().op(Op::Add, Expr::int(1)));
                    vec![self.open_count("each", from, end)]
                }
            };
            if let Some(copies) = copies {
                let count = self.term(copies);
                self.open_count("copy", 0, count);
            }
            for number in numbers {
                self.append(name, number);
            }
            self.close_to(depth);
        }
    }

    /// Writes the loops over this side's moves, and has `visit` write what is done with each.
    pub fn each_option(&mut self, game: &HeapRules, side: Side, visit: Visitor) -> Result<()> {
        let outermost = Enclosing {
            known: Vec::new(),
            rounds: Some(Int::ONE),
        };
        for rule in rules_of(game, side, &self.prelude.sets) {
            self.clauses(game, &rule.clauses, &rule.target, &outermost, visit)?;
        }
        Ok(())
    }

    fn clauses(
        &mut self,
        game: &HeapRules,
        clauses: &[Clause],
        target: &Target,
        enclosing: &Enclosing,
        visit: Visitor,
    ) -> Result<()> {
        let guards = clauses.iter().map_while(|clause| {
            if let Clause::If(cond) = clause {
                Some(cond)
            } else {
                None
            }
        });
        let (depth, rest) = (self.depth(), &clauses[guards.clone().count()..]);
        let mut conds = Vec::from_iter(guards.flat_map(Cond::conjuncts).cloned());
        match rest.split_first() {
            Some((Clause::For(name, set), rest)) => {
                self.provided(conds, &enclosing.known);
                let depth = self.depth();
                let is_value =
                    |item: &Item| matches!(item, Item::Value(_)) && self.set_name(item).is_none();
                for items in Vec::from_iter(set.chunk_by(|a, b| is_value(a) && is_value(b))) {
                    let opened = self.open_loop(name, items, rest, target)?;
                    let inner = Enclosing {
                        known: [&enclosing.known[..], &opened.known].concat(),
                        rounds: enclosing
                            .rounds
                            .as_ref()
                            .zip(opened.rounds)
                            .map(|(outer, inner)| outer * inner),
                    };
                    self.clauses(game, rest, target, &inner, visit)?;
                    self.close_to(depth);
                }
            }
            _ => {
                let (heaps, copies) = match target {
                    Target::State(state) => (vec![Heaps::State(state.clone())], &None),
                    Target::Heaps { heaps, copies } => (heaps.clone(), copies),
                };
                conds.extend(
                    copies
                        .iter()
                        .map(|copies| against_zero(copies, Relation::Ge)),
                );
                // `where` is asked only of heaps without a negative coordinate.
                let (mut inside, mut lookups) = (Vec::new(), Some(Int::ONE));
                for heap in heaps {
                    conds.extend(match heap {
                        Heaps::State(state) => {
                            inside.extend(
                                game.domain
                                    .iter()
                                    .map(|cond| cond.substitute(&game.names(), &state)),
                            );
                            self.not_negative(game, &state)
                        }
                        Heaps::Run(..) if game.domain.is_some() => {
                            return Err(Error::undecided(
                                "no program covers runs of heaps under a `where`",
                            ));
                        }
                        Heaps::Run(low, high) => {
                            let length = self
                                .range(&high.clone().op(Op::Sub, low.clone()))
                                .at_least(0);
                            lookups = lookups
                                .zip(length.high())
                                .map(|(before, more)| before + more);
                            vec![Cond::Or(vec![
                                low.clone().is(Relation::Ge, Expr::int(0)),
                                low.is(Relation::Gt, high),
                            ])]
                        }
                    });
                }
                self.provided([conds, inside].concat(), &enclosing.known);
                let rounds = enclosing
                    .rounds
                    .as_ref()
                    .zip(lookups)
                    .map(|(rounds, each)| rounds * each);
                self.add_rounds(rounds);
                visit(self, target)?;
            }
        }
        self.close_to(depth);
        Ok(())
    }
}
