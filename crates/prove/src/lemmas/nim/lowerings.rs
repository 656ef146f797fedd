//! Finds the moves that lower counted heaps. An *amount* says how far the entry or coordinate behind a heap is to fall, and the
//! values of the rule's `for`s are solved from that.

use super::{loop_names, meets};
use crate::argue::tidy::{Summands, tidy};
use lastmove_base::pace::Pace;
use lastmove_check::lemmas::nim::local::{LocalGame, pieces_of, target_pieces};
use lastmove_check::lemmas::nim::{Climb, Counted, Lowering, between, chosen, goal};
use lastmove_check::theorems::folds::{EACH, End};
use lastmove_check::{Cond, Expr, Fold, Int, List, ListMove, ListPiece, Op, Relation::*};

/// Constant amounts are tried up to this.
const MAX_AMOUNT: i64 = 12;

/// A number that a rule may change: an entry of its pattern, or a coordinate.
struct Slot {
    before: Expr,
    after: Expr,
}

/// A chosen heap, in the names of a [`Lowering`].
struct Heap {
    /// The entry, the gap or the coordinate.
    base: Expr,
    /// Its size, with [`EACH`] for the base.
    size: Expr,
    goal: Expr,
}

/// The numbers that the rule may change. An entry that it removes becomes 0.
fn slots(local: &LocalGame, rule: &ListMove) -> Vec<Slot> {
    if let Counted::Numbers(_) = local.counted {
        return local
            .rules
            .here()
            .into_iter()
            .skip(1)
            .zip(rule.numbers.iter().cloned())
            .map(|(before, after)| Slot { before, after })
            .collect();
    }
    let entries = |pieces: Vec<ListPiece>| {
        pieces.into_iter().filter_map(|piece| {
            if let ListPiece::Entry(entry) = piece {
                Some(entry)
            } else {
                None
            }
        })
    };
    let afters = entries(target_pieces(rule)).chain(std::iter::repeat(Expr::int(0)));
    entries(pieces_of(rule.pattern.as_deref().unwrap_or_default()))
        .zip(afters)
        .map(|(before, after)| Slot { before, after })
        .collect()
}

/// Values for the rule's `for`s with which these numbers fall by these amounts, and the others stay as far as that is possible.
fn solved_values(local: &LocalGame, rule: &ListMove, falls: &[(Expr, Expr)]) -> Vec<Expr> {
    let mut slots = slots(local, rule);
    slots.sort_by_key(|slot| !falls.iter().any(|(before, _)| *before == slot.before));
    let names = loop_names(rule);
    let solve = |name: &str, slot: &Slot| {
        let (_, factor) = Summands::of(&slot.after)
            .terms
            .into_iter()
            .find(|(part, _)| *part == Expr::name(name))?;
        let rest = tidy(&slot.after.substitute(&[name], &[Expr::int(0)]));
        if names.iter().any(|other| rest.mentions(other)) {
            return None;
        }
        let fall = falls
            .iter()
            .find(|(before, _)| *before == slot.before)
            .map_or(Expr::int(0), |(_, amount)| amount.clone());
        let gap = slot.before.clone().op(Op::Sub, fall).op(Op::Sub, rest);
        let (gap, factor) = if factor < Int::ZERO {
            (Expr::Neg(gap.into()), -factor)
        } else {
            (gap, factor)
        };
        Some(if factor.is_one() {
            tidy(&gap)
        } else {
            tidy(&gap).op(Op::Div, Expr::Int(factor))
        })
    };
    names
        .iter()
        .map(|name| {
            slots
                .iter()
                .find_map(|slot| solve(name, slot))
                .unwrap_or(Expr::int(1))
        })
        .collect()
}

impl Heap {
    /// The heap with this index among the chosen ones. In a game on heaps, `at` is its index among the counted numbers.
    fn new(local: &LocalGame, index: usize, at: usize) -> Option<Heap> {
        let entry = Expr::name(&chosen(index));
        let (base, size) = match &local.counted {
            Counted::Numbers(numbers) => {
                // Of a gap such as b-a-1, it is the coordinate that is added.
                let is_subtracted = |name: &Expr| {
                    Summands::of(&numbers[at])
                        .terms
                        .iter()
                        .any(|(part, factor)| part == name && *factor < Int::ZERO)
                };
                let name =
                    local.rules.names().into_iter().find(|name| {
                        numbers[at].mentions(name) && !is_subtracted(&Expr::name(name))
                    })?;
                (
                    Expr::name(name),
                    numbers[at].substitute(&[name], &[Expr::name(EACH)]),
                )
            }
            Counted::Gaps {
                floor,
                spacing,
                size,
            } => {
                let below_floor =
                    ListPiece::Entry(Expr::int(i16::from(*floor) - i16::from(*spacing)));
                let previous = Fold::Last.of(List::Pieces(vec![
                    below_floor,
                    ListPiece::Spread(List::name(&between(0))),
                ]));
                (
                    entry.op(Op::Sub, previous).op(Op::Sub, Expr::int(*spacing)),
                    size.clone(),
                )
            }
            Counted::Entries { size } | Counted::Alternate { size, .. } => (entry, size.clone()),
            // Whatever its place, the entry is to lose 1.
            Counted::Places { .. } => (entry, Expr::int(0)),
        };
        Some(Heap {
            base,
            size,
            goal: Expr::name(&goal(index)),
        })
    }

    fn size_at(&self, base: Expr) -> Expr {
        self.size.substitute(&[EACH], &[base])
    }

    /// By how much the size is to fall. That is the amount if the size follows the base.
    fn excess(&self) -> Expr {
        self.size_at(self.base.clone())
            .op(Op::Sub, self.goal.clone())
    }

    /// Other amounts that may serve, each with the condition that it does.
    fn other_amounts(&self) -> Vec<(Expr, Option<Cond>)> {
        let mut amounts = Vec::from_iter((1..=MAX_AMOUNT).map(Expr::int));
        for factor in [2, 3] {
            let multiple = Expr::int(factor).op(Op::Mul, self.excess());
            amounts.extend([0, -1, 1].map(|more| multiple.clone().op(Op::Add, Expr::int(more))));
        }
        let serves = |amount: &Expr| {
            let lowered = self.base.clone().op(Op::Sub, amount.clone());
            Cond::And(vec![
                lowered.clone().is(Ge, Expr::int(0)),
                self.size_at(lowered).is(Eq, self.goal.clone()),
            ])
        };
        amounts
            .into_iter()
            .map(|amount| (amount.clone(), Some(serves(&amount))))
            .collect()
    }
}

/// The ways to give the stretches of the pattern their lengths, each with the condition under which the list can be cut so.
fn cuts(local: &LocalGame, rule: &ListMove, at: &[usize]) -> Vec<(Vec<Expr>, Vec<Cond>)> {
    let (Some(pattern), Some(kind)) = (&rule.pattern, &local.rules.list) else {
        return vec![(Vec::new(), Vec::new())];
    };
    // For each stretch between the chosen entries, how many entries and stretches of the pattern share it.
    let mut shares = vec![(0, 0)];
    for (index, binder) in pattern.iter().enumerate() {
        match shares.last_mut() {
            Some((entries, stretches)) if !at.contains(&index) => {
                *(if binder.is_stretch {
                    stretches
                } else {
                    entries
                }) += 1
            }
            _ if kind.is_row => shares.push((0, 0)),
            _ => {}
        }
    }
    let mut cuts = vec![(Vec::new(), Vec::new())];
    for (index, (entries, stretches)) in shares.into_iter().enumerate() {
        let spare = Fold::Len
            .of(List::name(&between(index)))
            .op(Op::Sub, Expr::int(entries));
        let ways = match (stretches, &local.counted) {
            (0, _) => vec![(Vec::new(), vec![spare.is(Eq, Expr::int(0))])],
            (2, Counted::Places { from, first }) => {
                let outer = Expr::name(&goal(0)).op(Op::Sub, Expr::int(*first));
                let inner = spare.op(Op::Sub, outer.clone());
                let fits = vec![
                    outer.clone().is(Ge, Expr::int(0)),
                    inner.clone().is(Ge, Expr::int(0)),
                ];
                vec![(
                    if *from == End::Front {
                        vec![outer, inner]
                    } else {
                        vec![inner, outer]
                    },
                    fits,
                )]
            }
            _ => Vec::from_iter((0..stretches).map(|long| {
                let lengths = (0..stretches).map(|stretch| {
                    if stretch == long {
                        spare.clone()
                    } else {
                        Expr::int(0)
                    }
                });
                (lengths.collect(), vec![spare.clone().is(Ge, Expr::int(0))])
            })),
        };
        let longer = cuts.iter().flat_map(|(lengths, conds)| {
            ways.iter().map(move |(more, fits)| {
                ([&lengths[..], more].concat(), [&conds[..], fits].concat())
            })
        });
        cuts = longer.collect();
    }
    cuts
}

/// Each ascending choice of `count` of the numbers.
fn subsets(numbers: &[usize], count: usize) -> Vec<Vec<usize>> {
    if count == 0 {
        return vec![Vec::new()];
    }
    (0..numbers.len())
        .flat_map(|last| {
            subsets(&numbers[..last], count - 1)
                .into_iter()
                .map(move |earlier| [earlier, vec![numbers[last]]].concat())
        })
        .collect()
}

/// The lowerings that are tried for one choice of heaps, the likeliest first.
fn candidates(local: &LocalGame, choice: &[usize]) -> Option<Vec<Lowering>> {
    let heaps = choice
        .iter()
        .enumerate()
        .map(|(index, &at)| Heap::new(local, index, at))
        .collect::<Option<Vec<_>>>()?;
    let mut amounts = vec![(Vec::from_iter(heaps.iter().map(Heap::excess)), None)];
    match (&local.counted, &heaps[..]) {
        (Counted::Places { .. }, [heap]) => {
            amounts = vec![
                (vec![Expr::int(1)], None),
                (
                    vec![Expr::int(1)],
                    Some(heap.goal.clone().is(Eq, Expr::int(0))),
                ),
            ]
        }
        (_, [heap]) => amounts.extend(
            heap.other_amounts()
                .into_iter()
                .map(|(amount, serves)| (vec![amount], serves)),
        ),
        _ => {}
    }
    let mut candidates = Vec::new();
    for (amounts, serves) in amounts {
        for (index, rule) in local.rules.moves.iter().enumerate() {
            let pattern = rule.pattern.as_deref().unwrap_or_default();
            let entries = Vec::from_iter((0..pattern.len()).filter(|&at| !pattern[at].is_stretch));
            let is_of_numbers = matches!(local.counted, Counted::Numbers(_));
            for at in if is_of_numbers {
                vec![choice.to_vec()]
            } else {
                subsets(&entries, choice.len())
            } {
                let lowered = at.iter().zip(&heaps).map(|(&at, heap)| {
                    if is_of_numbers {
                        heap.base.clone()
                    } else {
                        Expr::name(&pattern[at].name)
                    }
                });
                let falls = Vec::from_iter(lowered.zip(amounts.iter().cloned()));
                if slots(local, rule).iter().any(|slot| {
                    slot.before == slot.after
                        && falls.iter().any(|(before, _)| *before == slot.before)
                }) {
                    continue;
                }
                for (lengths, fits) in cuts(local, rule, &at) {
                    let when = Cond::all(fits.into_iter().chain(serves.clone()));
                    candidates.push(Lowering {
                        when,
                        rule: index,
                        at: at.clone(),
                        lengths,
                        values: solved_values(local, rule, &falls),
                    });
                }
            }
        }
    }
    Some(candidates)
}

/// Lowerings that cover each choice of heaps.
pub fn find(local: &LocalGame, pace: &Pace) -> Option<Vec<Lowering>> {
    let mut choices = Vec::new();
    meets(local, pace, |premises| {
        choices = premises.choices();
        Ok(())
    });
    let mut found = Vec::new();
    'choices: for choice in choices {
        for candidate in candidates(local, &choice)? {
            pace.check().ok()?;
            let never_applies = || {
                let elsewhere = Lowering {
                    when: candidate.when.clone().map(|when| !when),
                    ..candidate.clone()
                };
                candidate.when.is_some()
                    && meets(local, pace, |premises| {
                        premises.require_covered(&choice, &[elsewhere])
                    })
            };
            if meets(local, pace, |premises| {
                premises.require_lowering(&candidate)
            }) && !never_applies()
            {
                found.push(candidate);
                if meets(local, pace, |premises| {
                    premises.require_covered(&choice, &found)
                }) {
                    continue 'choices;
                }
            }
        }
        return None;
    }
    Some(found)
}

/// The moves that raise a counted heap from 0 to 1, as far as misère play needs them.
pub fn climbs(local: &LocalGame, pace: &Pace) -> Option<Vec<Climb>> {
    let suffice = |climbs: &[Climb]| {
        local
            .rules
            .moves
            .iter()
            .all(|rule| meets(local, pace, |premises| premises.require_climb(rule, climbs)))
    };
    let mut climbs = Vec::new();
    for amount in 1..=MAX_AMOUNT {
        if suffice(&climbs) {
            return Some(climbs);
        }
        for (index, rule) in local.rules.moves.iter().enumerate() {
            for slot in slots(local, rule)
                .into_iter()
                .filter(|slot| slot.before != slot.after)
            {
                let climb = Climb {
                    rule: index,
                    values: solved_values(local, rule, &[(slot.before, Expr::int(amount))]),
                };
                if !climbs.contains(&climb) {
                    climbs.push(climb);
                }
            }
        }
    }
    suffice(&climbs).then_some(climbs)
}
