//! Holds a move against the syntax tree as it was written, before the move is shown.
//!
//! The solver and the checker both read the normal form, so a fault in that form would escape them together. This file
//! does not use it. Where a `for` has too many members to try, it tries those that the move suggests.

use lastmove_check::{
    Clause, Code, Cond, Expr, Heaps, Int, Item, Move, Op, Rule, Side, Target, Tree, value,
};
use lastmove_syntax::position::Part;
use std::collections::BTreeMap;

/// A `for` with more members is not tried one by one, and a move gets no more tries in all. That keeps a look to a millisecond.
const MAX_MEMBERS: u32 = 256;
const MAX_BINDINGS: usize = 1024;

type Names<'a> = Vec<(&'a str, Int)>;

struct Referee<'a> {
    tree: &'a Tree,
    parameters: &'a [Int],
    /// How often the move leaves each heap.
    left: BTreeMap<Vec<Int>, Int>,
    suggested: Vec<Int>,
    /// The names of the rule at hand whose value, if any fits the move, is among the suggested ones.
    pinned: Vec<&'a str>,
    bindings: usize,
    /// Whether every way to apply the rules has been tried so far.
    thorough: bool,
}

/// Whether the rules let `side` turn the heap into these heaps, each with its number of copies. `None` if that is not sure.
/// `parameters` has the values of the open ones.
pub fn judge(
    tree: &Tree,
    parameters: &[Int],
    heap: &[Int],
    side: Side,
    left: impl IntoIterator<Item = (Vec<Int>, Int)>,
) -> Option<bool> {
    let mut referee = Referee {
        tree,
        parameters,
        left: BTreeMap::new(),
        suggested: Vec::new(),
        pinned: Vec::new(),
        bindings: 0,
        thorough: true,
    };
    for (state, copies) in left {
        let gaps = state
            .iter()
            .flat_map(|after| heap.iter().map(move |before| before - after));
        referee
            .suggested
            .extend(gaps.chain(state.iter().cloned()).take(MAX_MEMBERS as usize));
        *referee.left.entry(state).or_default() += copies;
    }
    let mut is_on_board = true;
    for state in referee.left.keys() {
        let is_inside = tree.domain.as_ref().map_or(Some(true), |cond| {
            referee.holds(cond, &referee.names(state))
        });
        if state.iter().any(|x| *x < Int::ZERO) || is_inside == Some(false) {
            return Some(false);
        }
        is_on_board &= is_inside.is_some();
    }
    let mut orders = vec![Vec::new()];
    for _ in heap {
        let places = |order: &Vec<usize>| {
            if tree.symmetric {
                0..heap.len()
            } else {
                order.len()..order.len() + 1
            }
        };
        let longer = |order: Vec<usize>| {
            places(&order)
                .map(move |at| (!order.contains(&at)).then(|| [&order[..], &[at]].concat()))
        };
        orders = orders.into_iter().flat_map(longer).flatten().collect();
    }
    let left = referee.left.clone();
    let allowed = orders.iter().any(|order| {
        let seen = |state: &[Int]| Vec::from_iter(order.iter().map(|&at| state[at].clone()));
        referee.left = left
            .iter()
            .map(|(state, copies)| (seen(state), copies.clone()))
            .collect();
        tree.rules
            .iter()
            .any(|rule| referee.allows(rule, &seen(heap), side))
    });
    if allowed {
        is_on_board.then_some(true)
    } else {
        referee.thorough.then_some(false)
    }
}

/// The names that are the amount which a rule takes from a coordinate, or all that it leaves of one.
fn pinned_names<'a>(tree: &Tree, rule: &'a Rule) -> Vec<&'a str> {
    let is_coordinate = |expr: &Expr| {
        tree.position
            .iter()
            .any(|coordinate| *expr == Expr::name(&coordinate.name))
    };
    let mut pinned = Vec::new();
    match rule {
        Rule::Take { set, .. } => {
            if let [Item::Value(amount)] = &set[..] {
                pinned.push(amount);
            }
        }
        Rule::Move(Move {
            target: Target::State(state),
            ..
        }) => {
            for left in state {
                match left {
                    Expr::Binary(Op::Sub, whole, amount) if is_coordinate(whole) => {
                        pinned.push(amount)
                    }
                    _ => pinned.push(left),
                }
            }
        }
        _ => {}
    }
    pinned
        .into_iter()
        .filter_map(|expr| {
            if let Expr::Name(name) = expr {
                Some(name.as_str())
            } else {
                None
            }
        })
        .collect()
}

fn run((low, high): (Int, Int)) -> impl Iterator<Item = Int> {
    std::iter::successors(Some(low), |x| Some(x + 1)).take_while(move |x| *x <= high)
}

impl<'a> Referee<'a> {
    fn names(&self, state: &[Int]) -> Names<'a> {
        let coordinates = self
            .tree
            .position
            .iter()
            .map(|coordinate| coordinate.name.as_str());
        let open = self
            .tree
            .params
            .iter()
            .filter(|param| param.value.is_none())
            .map(|param| param.name.as_str());
        coordinates
            .zip(state.iter().cloned())
            .chain(open.zip(self.parameters.iter().cloned()))
            .collect()
    }

    /// The items, with each parameter's members in its place.
    fn items(&self, set: &[Item]) -> Vec<Item> {
        let param = |item: &Item| {
            self.tree
                .params
                .iter()
                .find(|param| *item == Item::Value(Expr::name(&param.name)))
        };
        set.iter()
            .flat_map(|item| {
                param(item)
                    .and_then(|param| param.value.clone())
                    .unwrap_or(vec![item.clone()])
            })
            .collect()
    }

    fn lookup(&self, expr: &Expr, names: &Names) -> Option<Int> {
        let Expr::Name(name) = expr else { return None };
        match (
            names.iter().find(|(known, _)| known == name),
            &self.items(&[Item::Value(expr.clone())])[..],
        ) {
            (Some((_, value)), _) => Some(value.clone()),
            (None, [Item::Value(value)]) => value::evaluate(value, &|_| None).ok(),
            _ => None,
        }
    }

    fn number(&self, expr: &Expr, names: &Names) -> Option<Int> {
        value::evaluate(expr, &|part| self.lookup(part, names)).ok()
    }

    fn holds(&self, cond: &Cond, names: &Names) -> Option<bool> {
        match cond {
            Cond::In(member, set) => {
                value::holds(&Cond::In(member.clone(), self.items(set)), &|part| {
                    self.lookup(part, names)
                })
                .ok()
            }
            Cond::Not(inner) => Some(!self.holds(inner, names)?),
            Cond::And(parts) => parts
                .iter()
                .try_fold(true, |all, part| Some(all && self.holds(part, names)?)),
            Cond::Or(parts) => parts
                .iter()
                .try_fold(false, |any, part| Some(any || self.holds(part, names)?)),
            Cond::Compare(..) => value::holds(cond, &|part| self.lookup(part, names)).ok(),
        }
    }

    fn allows(&mut self, rule: &'a Rule, heap: &[Int], mover: Side) -> bool {
        self.pinned = pinned_names(self.tree, rule);
        let (mut names, left) = (self.names(heap), self.left.clone());
        let only = left.iter().next().filter(|(state, copies)| {
            left.len() == 1 && copies.is_one() && state[1..] == heap[1..]
        });
        let taken = only
            .map(|(state, _)| &heap[0] - &state[0])
            .filter(|taken| *taken > Int::ZERO)
            .map(Expr::Int);
        let takes = |set: &[Item]| taken.clone().map(|taken| Cond::In(taken, set.to_vec()));
        match rule {
            Rule::Take { side, .. }
            | Rule::TakeAllBut { side, .. }
            | Rule::Move(Move { side, .. })
                if *side == Some(mover.other()) =>
            {
                false
            }
            Rule::Take { set, clauses, .. } => takes(set).is_some_and(|cond| {
                self.binds(clauses, &mut names, &|own, names| own.holds(&cond, names))
            }),
            Rule::TakeAllBut { set, .. } => takes(set).is_some_and(|cond| {
                let is_excepted = self.holds(&cond, &names);
                self.thorough &= is_excepted.is_some();
                is_excepted == Some(false)
            }),
            Rule::Move(rule) => self.binds(&rule.clauses, &mut names, &|own, names| {
                Some(own.leaves(&rule.target, names)? == own.left)
            }),
            Rule::Scored(rule, _) => self.allows(rule, heap, mover),
            Rule::Code(Code {
                digits, repeating, ..
            }) => {
                // Where heap 0 has no move, "nothing" is shown as that heap.
                let parts: Int = left
                    .iter()
                    .filter(|(state, _)| !state[0].is_zero())
                    .map(|(_, copies)| copies)
                    .sum();
                let taken = left.iter().fold(heap[0].clone(), |rest, (state, copies)| {
                    rest - &state[0] * copies
                });
                let again = (taken >= digits.len().into() && !repeating.is_empty())
                    .then(|| &repeating[(&taken - digits.len()) % repeating.len()]);
                let digit = again.or_else(|| digits.get(usize::try_from(&taken).ok()?));
                (0..4).any(|count| {
                    parts == count.into() && digit.is_some_and(|digit| digit >> count & 1 == 1)
                })
            }
            _ => false,
        }
    }

    /// Whether some values of the names pass the clauses and the test. What cannot be worked out leaves that open.
    fn binds(
        &mut self,
        clauses: &'a [Clause],
        names: &mut Names<'a>,
        test: &dyn Fn(&Self, &Names) -> Option<bool>,
    ) -> bool {
        self.bindings += 1;
        let passes = match clauses {
            _ if self.bindings > MAX_BINDINGS => None,
            [] => test(self, names),
            [Clause::If(cond), rest @ ..] => self
                .holds(cond, names)
                .map(|holds| holds && self.binds(rest, names, test)),
            [Clause::For(name, set), rest @ ..] => {
                Some(self.members(name, set, names).into_iter().any(|member| {
                    names.push((name, member));
                    let passes = self.binds(rest, names, test);
                    names.pop();
                    passes
                }))
            }
        };
        self.thorough &= passes.is_some();
        passes == Some(true)
    }

    fn members(&mut self, name: &str, set: &[Item], names: &Names) -> Vec<Int> {
        let ends = |item: &Item| match item {
            Item::Value(value) => self
                .number(value, names)
                .map(|value| (value.clone(), value)),
            Item::Range(low, Some(high)) => self.number(low, names).zip(self.number(high, names)),
            _ => None,
        };
        let items = self.items(set);
        let short: Vec<_> = items
            .iter()
            .filter_map(ends)
            .filter(|(low, high)| high - low < MAX_MEMBERS.into())
            .collect();
        let mut members =
            Vec::from_iter(short.iter().cloned().flat_map(run).take(MAX_BINDINGS + 1));
        if short.len() < items.len() {
            self.thorough &= self.pinned.contains(&name) && self.left.len() == 1;
            for candidate in self.suggested.clone() {
                match self.holds(
                    &Cond::In(Expr::Int(candidate.clone()), items.clone()),
                    names,
                ) {
                    Some(true) => members.push(candidate),
                    Some(false) => {}
                    None => self.thorough = false,
                }
            }
        }
        members
    }

    fn leaves(&self, target: &Target, names: &Names) -> Option<BTreeMap<Vec<Int>, Int>> {
        let state = |state: &[Expr]| {
            state
                .iter()
                .map(|expr| self.number(expr, names))
                .collect::<Option<Vec<Int>>>()
        };
        let (heaps, copies) = match target {
            Target::State(only) => return Some([(state(only)?, Int::ONE)].into()),
            Target::Heaps { heaps, copies } => (
                heaps,
                copies
                    .as_ref()
                    .map_or(Some(Int::ONE), |copies| self.number(copies, names))?,
            ),
        };
        let mut left = BTreeMap::new();
        for heap in heaps.iter().filter(|_| !copies.is_zero()) {
            let states = match heap {
                Heaps::State(own) => vec![state(own)?],
                Heaps::Run(low, high) => {
                    let sizes = run((self.number(low, names)?, self.number(high, names)?));
                    sizes
                        .take(self.left.len() + 1)
                        .map(|size| vec![size])
                        .collect()
                }
            };
            states
                .into_iter()
                .for_each(|own| *left.entry(own).or_default() += &copies);
        }
        Some(left)
    }
}

/// As [`judge`], for what a move leaves in a position.
pub fn judge_parts(
    tree: &Tree,
    parameters: &[Int],
    heap: &[Int],
    side: Side,
    left: &[Part],
) -> Option<bool> {
    let heaps = left.iter().flat_map(|part| {
        part.group
            .states()
            .map(|state| (state.to_vec(), part.copies.clone()))
    });
    judge(tree, parameters, heap, side, heaps)
}
