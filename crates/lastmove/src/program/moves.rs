//! Loops over the moves of a heap.

use super::body::{Body, identifier};
use crate::argue::tidy::{against_zero, tidy};
use crate::error::{Error, Result};
use lastmove_check::{Clause, Cond, Expr, Heaps, Int, Item, Move, Normal, Op, Relation, Side, Target};

/// A program may try so many moves of a heap, however large that is.
const FEW: u32 = 20_000;

/// Writes what is done with an option. The heaps that it names are positions.
pub type Visitor<'v> = &'v mut dyn FnMut(&mut Body, &Target) -> Result<()>;

/// How an expression changes as a name grows.
#[derive(Clone, Copy, PartialEq)]
enum Trend {
    Flat,
    Rises,
    Falls,
}

impl Trend {
    fn and(self, other: Trend) -> Option<Trend> {
        if self == Trend::Flat { Some(other) } else { (other == Trend::Flat || other == self).then_some(self) }
    }

    fn turned(self) -> Trend {
        [Trend::Flat, Trend::Falls, Trend::Rises][self as usize]
    }
}

/// The rules under each ordering, in which a set that stands alone after `take` has its loop.
pub fn rules_of(game: &Normal, side: Side, sets: &[String]) -> Vec<Move> {
    let (names, mut rules) = (game.names(), Vec::new());
    for (rule, order) in
        game.moves_of(side).flat_map(|rule| game.orderings().into_iter().map(move |order| (rule, order)))
    {
        let mut rule = rule.reordered(&names, &order);
        let states = rule.target.plain_states().unwrap_or_default();
        if let Some(set) = sets.iter().find(|set| states.concat().iter().any(|expr| expr.mentions(set))) {
            let (member, last) = ([Expr::name("#taken")], rule.clauses.pop());
            let target = Target::State(states[0].iter().map(|expr| expr.substitute(&[set], &member)).collect());
            rule.clauses.push(Clause::For("#taken".into(), vec![Item::Value(Expr::name(set))]));
            rule.clauses.extend(last.map(|positive| positive.substitute(&[set], &member)));
            rule.target = target;
        }
        rules.extend((!rules.contains(&rule)).then_some(rule));
    }
    rules
}

/// Whether each loop is short.
pub fn are_few(game: &Normal) -> bool {
    let is_short = |item: &Item| match item {
        Item::Range(low, Some(high)) => {
            tidy(&high.clone().op(Op::Sub, low.clone())).constant().is_some_and(|gap| *gap < FEW.into())
        }
        Item::Range(_, None) | Item::Squares | Item::Primes | Item::Divisors(_) => false,
        Item::Value(_) | Item::Fibonacci | Item::Powers(_) | Item::Digits(..) => true,
    };
    let mut clauses = game.moves.iter().flat_map(|(_, rule)| &rule.clauses);
    clauses.all(|clause| if let Clause::For(_, set) = clause { set.iter().all(is_short) } else { true })
}

/// A comparison holds exactly if all of these are at least 0.
fn as_needs(cond: &Cond) -> Option<Vec<Expr>> {
    let Cond::Compare(_, links) = cond else { return None };
    let link = |(a, (relation, b)): (&Expr, &(Relation, Expr))| {
        let (up, down) = (b.clone().op(Op::Sub, a.clone()), a.clone().op(Op::Sub, b.clone()));
        Some(match relation {
            Relation::Le => vec![up],
            Relation::Ge => vec![down],
            Relation::Eq => vec![up, down],
            Relation::Lt => vec![up.op(Op::Sub, Expr::int(1))],
            Relation::Gt => vec![down.op(Op::Sub, Expr::int(1))],
            Relation::Ne => return None,
        })
    };
    cond.exprs().into_iter().zip(links).map(link).collect::<Option<Vec<_>>>().map(|needs| needs.concat())
}

/// Whether it is at least one of the expressions that are known to be at least 0.
fn follows(need: &Expr, known: &[Expr]) -> bool {
    known.iter().any(|own| tidy(&need.clone().op(Op::Sub, own.clone())).constant().is_some_and(|gap| *gap >= Int::ZERO))
}

fn least_member(item: &Item) -> Option<Expr> {
    match item {
        Item::Value(low) | Item::Range(low, _) => Some(low.clone()),
        Item::Squares | Item::Fibonacci | Item::Powers(_) | Item::Divisors(_) => Some(Expr::int(1)),
        Item::Primes => Some(Expr::int(2)),
        Item::Digits(..) => None,
    }
}

impl Body<'_> {
    fn trend(&self, expr: &Expr, name: &str) -> Option<Trend> {
        let is_from = |expr: &Expr, least: u8| self.range(expr).0 >= least.into();
        match expr {
            Expr::Binary(Op::Div | Op::Mod, _, b) if b.constant().is_none() => None,
            _ if !expr.mentions(name) => Some(Trend::Flat),
            Expr::Name(_) => Some(Trend::Rises),
            Expr::Neg(a) => self.trend(a, name).map(Trend::turned),
            Expr::Binary(Op::Add | Op::Min | Op::Max, a, b) => self.trend(a, name)?.and(self.trend(b, name)?),
            Expr::Binary(Op::Sub, a, b) => self.trend(a, name)?.and(self.trend(b, name)?.turned()),
            Expr::Binary(Op::Div, a, _) => self.trend(a, name),
            Expr::Binary(Op::Mul, a, b) => {
                let (own, other) = (self.trend(a, name)?, self.trend(b, name)?);
                own.and(other)
                    .filter(|_| (own == Trend::Flat || is_from(b, 0)) && (other == Trend::Flat || is_from(a, 0)))
            }
            Expr::Binary(Op::Pow, a, b) if is_from(a, b.mentions(name).into()) && is_from(b, 0) => {
                self.trend(a, name)?.and(self.trend(b, name)?)
            }
            Expr::Int(_) | Expr::Binary(..) | Expr::Call(..) | Expr::Fold(..) => None,
        }
    }

    /// What a move needs to be at least 0, and what is negative for all larger values of the name once it is for one.
    fn cut_offs(&mut self, name: &str, rest: &[Clause], target: &Target) -> Vec<Expr> {
        let mut needs = Vec::from_iter(target.plain_states().into_iter().flatten().flatten().cloned());
        let conds = rest.iter().filter_map(|clause| if let Clause::If(cond) = clause { Some(cond) } else { None });
        needs.extend(conds.flat_map(Cond::conjuncts).filter_map(as_needs).flatten());
        let loops = Vec::from_iter(
            rest.iter().filter_map(|clause| if let Clause::For(own, set) = clause { Some((own, set)) } else { None }),
        );
        loops.iter().for_each(|(own, set)| self.bound(own, set));
        // An inner loop is replaced by its first round, if no later one does better.
        let at_best = |need: Expr, (inner, set): &(&String, &Vec<Item>)| match &set[..] {
            _ if !need.mentions(inner) => Some(need),
            [item] if self.set_name(item).is_none() && self.trend(&need, inner)? == Trend::Falls => {
                Some(need.substitute(&[inner], &[least_member(item)?]))
            }
            _ => None,
        };
        let needs = needs.into_iter().filter_map(|need| loops.iter().rev().try_fold(need, at_best));
        needs.filter(|need| self.trend(need, name) == Some(Trend::Falls)).collect()
    }

    /// Notes what a loop's name can be. An endless loop is cut off at about the size of the position.
    fn bound(&mut self, name: &str, set: &[Item]) {
        let far: Int = self.prelude.ranges.values().map(|(_, high)| high.clone()).max().unwrap_or_default() * 2 + 2;
        let range = |item: &Item| {
            let low = least_member(item).map_or(Int::ZERO, |low| self.range(&low).0);
            match item {
                Item::Value(high) | Item::Range(_, Some(high)) | Item::Divisors(high) | Item::Digits(_, high) => {
                    (low, self.range(high).1)
                }
                _ => (low, far.clone()),
            }
        };
        let whole = set.iter().map(range).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        self.ranges.insert(name.into(), whole.unwrap_or_default());
    }

    /// Opens a block for the conditions that are not sure to hold.
    fn provided(&mut self, conds: impl IntoIterator<Item = Cond>, known: &[Expr]) {
        let is_known = |cond: &Cond| as_needs(cond).is_some_and(|needs| needs.iter().all(|need| follows(need, known)));
        if let Some(open) = Cond::all(conds.into_iter().filter(|cond| !is_known(cond) && !self.is_sure(cond))) {
            let test = self.test(&open);
            self.open_if(&test);
        }
    }

    /// That a heap is a position.
    pub fn is_position(&self, game: &Normal, state: &[Expr]) -> Vec<Cond> {
        let kept = |expr: &&Expr| !game.here().contains(expr) && self.range(expr).0 < Int::ZERO;
        let signs = state.iter().filter(kept).map(|expr| against_zero(expr, Relation::Ge));
        signs.chain(game.domain.iter().map(|cond| cond.substitute(&game.names(), state))).collect()
    }

    pub fn each_option(&mut self, game: &Normal, side: Side, visit: Visitor) -> Result<()> {
        rules_of(game, side, &self.prelude.sets)
            .iter()
            .try_for_each(|rule| self.clauses(game, &rule.clauses, &rule.target, &[], visit))
    }

    /// The loops so far have seen to it that `known` are at least 0.
    fn clauses(
        &mut self,
        game: &Normal,
        clauses: &[Clause],
        target: &Target,
        known: &[Expr],
        visit: Visitor,
    ) -> Result<()> {
        let guards = clauses.iter().map_while(|clause| if let Clause::If(cond) = clause { Some(cond) } else { None });
        let (depth, rest) = (self.depth(), &clauses[guards.clone().count()..]);
        let mut conds = Vec::from_iter(guards.flat_map(Cond::conjuncts).cloned());
        match rest.split_first() {
            Some((Clause::For(name, set), rest)) => {
                self.provided(conds, known);
                let depth = self.depth();
                let is_value = |item: &Item| matches!(item, Item::Value(_)) && self.set_name(item).is_none();
                for items in Vec::from_iter(set.chunk_by(|a, b| is_value(a) && is_value(b))) {
                    self.bound(name, items);
                    let cut_offs = self.open_loop(name, items, rest, target)?;
                    self.clauses(game, rest, target, &[known, &cut_offs].concat(), visit)?;
                    self.close_to(depth);
                }
            }
            _ => {
                let (heaps, copies) = match target {
                    Target::State(state) => (vec![Heaps::State(state.clone())], &None),
                    Target::Heaps { heaps, copies } => (heaps.clone(), copies),
                };
                conds.extend(copies.iter().map(|copies| against_zero(copies, Relation::Ge)));
                for heap in heaps {
                    conds.extend(match heap {
                        Heaps::State(state) => self.is_position(game, &state),
                        Heaps::Run(..) if game.domain.is_some() => {
                            return Err(Error::undecided("no program covers runs of heaps under a `where`"));
                        }
                        Heaps::Run(low, high) => {
                            vec![Cond::Or(vec![low.clone().is(Relation::Ge, Expr::int(0)), low.is(Relation::Gt, high)])]
                        }
                    });
                }
                self.provided(conds, known);
                visit(self, target)?;
            }
        }
        self.close_to(depth);
        Ok(())
    }

    /// Over some values, or over one other item. Returns what is at least 0 inside it.
    fn open_loop(&mut self, name: &str, items: &[Item], rest: &[Clause], target: &Target) -> Result<Vec<Expr>> {
        let (own, index) = (identifier(name), format!("{}_index", identifier(name).trim_end_matches('_')));
        let member = match &items[0] {
            Item::Value(_) if self.set_name(&items[0]).is_none() => {
                let numbers = items.iter().map(|item| item.exprs()[0].constant().cloned()).collect::<Option<Vec<_>>>();
                let values = Vec::from_iter(items.iter().map(|item| self.term(item.exprs()[0]))).join(", ");
                let listed = self.pick([
                    format!("std::initializer_list<Number>{{{values}}}"),
                    format!("[{values}]"),
                    format!("[{values}]"),
                ]);
                self.open_each(&own, &numbers.map_or(listed, |numbers| self.prelude.array("MEMBERS", numbers)));
                return Ok(Vec::new());
            }
            item @ (Item::Value(_) | Item::Divisors(_) | Item::Digits(..)) => {
                let list = self.members(item).unwrap_or_default();
                self.open_each(&own, &list);
                return Ok(Vec::new());
            }
            Item::Range(low, high) => {
                let (low, end) = (
                    self.term(low),
                    high.as_ref().map(|high| self.term(&tidy(&high.clone().op(Op::Add, Expr::int(1))))),
                );
                self.open_for(&own, &low, end.as_deref());
                None
            }
            Item::Squares => Some(("1", format!("{index} * {index}"))),
            Item::Primes => Some(("0", self.helper("prime", &[&index]))),
            Item::Fibonacci => Some(("0", self.helper("fibonacci", &[&index]))),
            Item::Powers(base) => {
                let base = self.term(base);
                Some(("0", self.helper("next_power", &[&base, &index])))
            }
        };
        if let Some((first, member)) = member {
            self.open_for(&index, first, None);
            self.declare(name, &member, self.ranges[name].clone());
            if matches!(&items[0], Item::Powers(base) if self.range(base).0 < 2.into()) {
                let test = format!("{} == 0", self.name(name));
                self.when(&test, "break");
            }
        }
        let cut_offs = self.cut_offs(name, rest, target);
        if cut_offs.is_empty() && !matches!(items[0], Item::Range(_, Some(_))) {
            let why = format!("a program cannot tell where the loop over `{}` ends; give it a last value", items[0]);
            return Err(Error::undecided(why));
        }
        let mut known = match &items[0] {
            Item::Range(_, Some(high)) => vec![high.clone().op(Op::Sub, Expr::name(name))],
            _ => Vec::new(),
        };
        for need in cut_offs {
            if self.range(&need).0 < Int::ZERO && !follows(&need, &known) {
                let test = self.test(&against_zero(&need, Relation::Lt));
                self.when(&test, "break");
                known.push(need);
            }
        }
        Ok(known)
    }
}
