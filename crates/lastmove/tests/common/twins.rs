//! Random games on lists. Each has a twin, whose moves are written in Rust and share nothing with the solver.

use proptest::prelude::*;
use proptest::sample::select;
use std::collections::HashMap;
use std::sync::Arc;

pub type Entries = Vec<i64>;
/// The lists that Left, or else Right, can leave, each with its score.
type Options = Arc<dyn Fn(&[i64], bool) -> Vec<(Entries, i64)> + Send + Sync>;

#[derive(Clone)]
pub struct Twin {
    pub rules: String,
    options: Options,
}

impl std::fmt::Debug for Twin {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.rules)
    }
}

pub fn text(list: &[i64]) -> String {
    format!(
        "({}{})",
        Vec::from_iter(list.iter().map(i64::to_string)).join(", "),
        if list.len() == 1 { "," } else { "" }
    )
}

fn with(list: &[i64], at: usize, entry: i64) -> Entries {
    [&list[..at], &[entry], &list[at + 1..]].concat()
}

fn twin(
    rules: impl Into<String>,
    options: impl Fn(&[i64], bool) -> Vec<(Entries, i64)> + Send + Sync + 'static,
) -> Twin {
    Twin {
        rules: rules.into(),
        options: Arc::new(options),
    }
}

fn plain(
    rules: impl Into<String>,
    options: impl Fn(&[i64]) -> Vec<Entries> + Send + Sync + 'static,
) -> Twin {
    twin(rules, move |list, _| {
        options(list).into_iter().map(|next| (next, 0)).collect()
    })
}

impl Twin {
    pub fn settled(&self, mut list: Entries) -> Entries {
        list.retain(|&entry| entry != 0 || !self.rules.contains("drop 0"));
        if self.rules.contains("bag") {
            list.sort();
        }
        list
    }

    pub fn moves(&self, list: &[i64], is_left: bool) -> Vec<(Entries, i64)> {
        let legal = (self.options)(list, is_left)
            .into_iter()
            .filter(|(next, _)| {
                self.rules.contains("signed") || next.iter().all(|&entry| entry >= 0)
            });
        legal
            .map(|(next, score)| (self.settled(next), score))
            .collect()
    }

    /// The points of the mover and of the other. Without a score, the winner gets one.
    pub fn points(
        &self,
        list: &[i64],
        is_left: bool,
        known: &mut HashMap<(Entries, bool), [i64; 2]>,
    ) -> [i64; 2] {
        if let Some(points) = known.get(&(list.to_vec(), is_left)) {
            return *points;
        }
        let stuck = [
            i64::from(self.rules.contains("misere")),
            i64::from(!self.rules.contains("misere") && !self.rules.contains("score")),
        ];
        let each = self.moves(list, is_left).into_iter().map(|(next, score)| {
            let [others, movers] = self.points(&next, !is_left, known);
            [movers + score, others]
        });
        let points = each
            .max_by_key(|[movers, others]| (movers - others, *movers))
            .unwrap_or(stuck);
        *known.entry((list.to_vec(), is_left)).or_insert(points)
    }
}

/// Moves without a score, with a small constant.
fn moves(is_row: bool, c: i64) -> Vec<Twin> {
    let places = |list: &[i64]| 0..list.len();
    let mut all = vec![
        plain(
            format!("move (x-k for x in a) for k in 1..min(min(a), {c})"),
            move |a| {
                (1..=c.min(*a.iter().min().unwrap_or(&0)))
                    .map(|k| a.iter().map(|x| x - k).collect())
                    .collect()
            },
        ),
        plain("move (y/2 for y in a) if sum(a) > 0", |a| {
            Vec::from_iter(
                a.iter()
                    .any(|&x| x > 0)
                    .then(|| a.iter().map(|y| y / 2).collect()),
            )
        }),
        plain(
            format!("move (y for y in a if y != x) for x in a if x >= {c}"),
            move |a| {
                a.iter()
                    .filter(|&&x| x >= c)
                    .map(|x| a.iter().copied().filter(|y| y != x).collect())
                    .collect()
            },
        ),
    ];
    let (one, left) = if is_row {
        ("(...l, x, ...r)", "(...l, x-k, ...r)")
    } else {
        ("(x, ...r)", "(x-k, ...r)")
    };
    let lower = move |test: fn(&[i64], usize, i64) -> bool, most: i64| {
        move |a: &[i64]| {
            Vec::from_iter(places(a).flat_map(|at| {
                (1..=most)
                    .filter(move |&k| test(a, at, k))
                    .map(move |k| with(a, at, a[at] - k))
            }))
        }
    };
    all.extend([
        plain(
            format!("move {one} -> {left} for k in 1..{c}"),
            lower(|_, _, _| true, c),
        ),
        plain(
            format!("move {one} -> {left} for k in 1.."),
            lower(|_, _, _| true, 300),
        ),
        plain(
            format!("move {one} -> {left} for k in powers(2) if x == max(a)"),
            lower(
                |a, at, k| k.count_ones() == 1 && a.iter().all(|&y| y <= a[at]),
                300,
            ),
        ),
        plain(
            format!("move {one} -> {left} for k in divisors(x) if x-k not in a"),
            lower(
                |a, at, k| a[at] > 0 && a[at] % k == 0 && !a.contains(&(a[at] - k)),
                300,
            ),
        ),
    ]);
    if is_row {
        all.extend([
            plain("move (x, ...r) -> (...r, x-k) for k in 1..x", |a| {
                a.first()
                    .into_iter()
                    .flat_map(|x| (0..*x).map(|next| [&a[1..], &[next]].concat()))
                    .collect()
            }),
            plain(
                format!("move (...l, ...r) -> l if {c} >= len(r) > 0"),
                move |a| {
                    (1..=a.len().min(c as usize))
                        .map(|taken| a[..a.len() - taken].to_vec())
                        .collect()
                },
            ),
            plain("move (x, ...r) -> r if x <= last(a)", |a| {
                Vec::from_iter(
                    a.first()
                        .filter(|x| **x <= a[a.len() - 1])
                        .map(|_| a[1..].to_vec()),
                )
            }),
            plain(
                "move (...l, x, y, ...r) -> (...l, x+1, y-1, ...r)",
                move |a| {
                    places(a)
                        .skip(1)
                        .map(|at| with(&with(a, at, a[at] - 1), at - 1, a[at - 1] + 1))
                        .collect()
                },
            ),
        ]);
    } else {
        let parts = move |a: &[i64], most: u32, by: i64| {
            let sets = (1u64..1 << a.len()).filter(|set| set.count_ones() <= most);
            Vec::from_iter(sets.map(|set| {
                Entries::from_iter(places(a).map(|at| a[at] - by * (set >> at & 1) as i64))
            }))
        };
        all.extend([
            plain(
                format!("move (...r, ...s) -> (...(x-1 for x in s), ...r) if 0 < len(s) <= {c}"),
                move |a| parts(a, c as u32, 1),
            ),
            plain(
                "move (x, y, ...r) -> (x+y, ...r) if distinct(x, y)",
                move |a| {
                    let pairs = places(a)
                        .flat_map(|i| (0..i).map(move |j| (i, j)))
                        .filter(|&(i, j)| a[i] != a[j]);
                    pairs
                        .map(|(i, j)| [&with(a, j, a[i] + a[j])[..i], &a[i + 1..]].concat())
                        .collect()
                },
            ),
            plain(
                "move (x, y, ...r) -> (...t, ...r) for t in (z-2..z-1 for z in (x, y))",
                move |a| {
                    let pairs = places(a).flat_map(|i| (0..i).map(move |j| (i, j)));
                    pairs
                        .flat_map(|(i, j)| {
                            [(1, 1), (1, 2), (2, 1), (2, 2)]
                                .map(|(p, q)| with(&with(a, i, a[i] - p), j, a[j] - q))
                        })
                        .collect()
                },
            ),
        ]);
    }
    all
}

/// Moves that leave a slice, and one that does not.
fn scoring() -> Vec<Twin> {
    let (sum, count) = (|a: &[i64]| a.iter().sum::<i64>(), |a: &[i64]| a.len());
    vec![
        twin("move (x, ...r) -> r score x", |a, _| {
            Vec::from_iter(a.split_first().map(|(x, r)| (r.to_vec(), *x)))
        }),
        twin("move (...l, x) -> l score x", |a, _| {
            Vec::from_iter(a.split_last().map(|(x, l)| (l.to_vec(), *x)))
        }),
        twin("move (...l, x) -> l score sum(l) - len(a)", move |a, _| {
            Vec::from_iter(
                a.split_last()
                    .map(|(_, l)| (l.to_vec(), sum(l) - count(a) as i64)),
            )
        }),
        twin("move (x, y, ...r) -> r score x*y", |a, _| {
            Vec::from_iter((a.len() > 1).then(|| (a[2..].to_vec(), a[0] * a[1])))
        }),
        twin("move (x, ...m, y) -> m score x+y", |a, _| {
            Vec::from_iter(
                (a.len() > 1).then(|| (a[1..a.len() - 1].to_vec(), a[0] + a[a.len() - 1])),
            )
        }),
        twin("move (x, ...m, y) -> (x, ...m) score x*y", |a, _| {
            Vec::from_iter(
                (a.len() > 1).then(|| (a[..a.len() - 1].to_vec(), a[0] * a[a.len() - 1])),
            )
        }),
        twin(
            "move (...l, ...r) -> r if 1 <= len(l) < 4 score max(l)",
            |a, _| {
                (1..=a.len().min(3))
                    .map(|at| (a[at..].to_vec(), *a[..at].iter().max().unwrap()))
                    .collect()
            },
        ),
        twin(
            "move (...l, ...r) -> l if len(r) > 0 and sum(r) >= 0 score 1",
            move |a, _| {
                (0..a.len())
                    .filter(|&at| sum(&a[at..]) >= 0)
                    .map(|at| (a[..at].to_vec(), 1))
                    .collect()
            },
        ),
        twin("move (x, y, ...r) -> (x-y, ...r) score y", |a, _| {
            Vec::from_iter((a.len() > 1).then(|| ([&[a[0] - a[1]], &a[2..]].concat(), a[1])))
        }),
    ]
}

/// Both rules for both players, or one for each.
fn joined(head: String, [first, second]: [Twin; 2], is_partizan: bool) -> Twin {
    let sides = if is_partizan {
        ["left ", "right "]
    } else {
        [""; 2]
    };
    twin(
        format!(
            "{head}; {}{}; {}{}",
            sides[0], first.rules, sides[1], second.rules
        ),
        move |list, is_left| {
            let rules = [(&first, is_left), (&second, !is_left)]
                .into_iter()
                .filter(|(_, is_movers)| *is_movers || !is_partizan);
            rules
                .flat_map(|(rule, _)| (rule.options)(list, is_left))
                .collect()
        },
    )
}

pub fn unscored() -> impl Strategy<Value = Twin> {
    (any::<[bool; 4]>(), 1..4i64, 0..5).prop_flat_map(
        |([is_row, drops, is_misere, is_single], c, kind)| {
            let head = format!(
                "position {} a{}{}",
                if is_row { "row" } else { "bag" },
                if drops { "; drop 0" } else { "" },
                if is_misere { "; misere" } else { "" }
            );
            let both = (select(moves(is_row, c)), select(moves(is_row, c)));
            both.prop_map(move |(first, second)| {
                joined(
                    head.clone(),
                    [first.clone(), if is_single { first } else { second }],
                    kind == 0,
                )
            })
        },
    )
}

pub fn scored() -> impl Strategy<Value = Twin> {
    (select(scoring()), select(scoring()), 0..5)
        .prop_map(|(a, b, kind)| joined("position signed row a".into(), [a, b], kind == 0))
}
