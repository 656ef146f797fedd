//! A naive interpreter of the syntax tree. It shares no game logic with the solver or the checker.

pub mod compilers;
pub mod grammar;
pub mod rules;
pub mod sentences;
pub mod twins;

use lastmove_check::game::tree::*;
use proptest::test_runner::{Config, RngSeed};
use std::collections::{BTreeSet, HashMap};

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

/// For slow cases: the first quarter of them, or all with `THOROUGH` in the environment, as in `.ci/run`.
pub fn sampled(cases: u32) -> Config {
    let is_thorough = std::env::var_os("THOROUGH").is_some();
    seeded(if is_thorough { cases } else { cases / 4 })
}

/// Its clock counts steps, so what a test covers does not depend on the machine.
pub fn budget() -> lastmove::Budget {
    lastmove::front::with_counted_time(Default::default())
}

pub type Heap = Vec<i128>;
type Names = Vec<(String, i128)>;

/// Endless sets are cut off here, which is beyond the heaps of the tests.
const ENDLESS: i128 = 130;

pub struct Naive {
    pub game: Tree,
    values: HashMap<Heap, usize>,
    losses: HashMap<(Vec<Heap>, Side), bool>,
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// Each place with its digit, the lowest first.
fn digits(x: i128, base: i128) -> impl DoubleEndedIterator<Item = (i128, i128)> {
    let places: Vec<i128> = std::iter::successors(Some(1), |place| {
        Some(place * base).filter(|&next| next <= x)
    })
    .collect();
    places
        .into_iter()
        .map(move |place| (place, x / place % base))
}

fn exponents(x: i128) -> Vec<i128> {
    let primes = (2..=x).filter(|&p| x % p == 0 && (2..p).all(|d| p % d != 0));
    primes
        .map(|p| (1..).take_while(|&k| x % p.pow(k) == 0).count() as i128)
        .collect()
}

/// Greedily, the largest first.
fn fibonacci_terms(x: i128) -> Vec<i128> {
    let all = std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b))).map(|(a, _)| a);
    all.take_while(|&term| term <= x)
        .last()
        .map_or(vec![], |term| {
            [vec![term], fibonacci_terms(x - term)].concat()
        })
}

/// The index of each term that is taken, if each time that is the largest that fits.
fn greedily(mut x: i128, terms: &[i128]) -> Vec<usize> {
    let mut taken = Vec::new();
    while let Some(index) = terms.iter().rposition(|&term| term <= x) {
        x -= terms[index];
        taken.push(index);
    }
    taken
}

fn call(function: Function, arguments: &[i128]) -> i128 {
    let (x, rest) = (arguments[0], &arguments[1..]);
    let places = || {
        digits(x, rest[0])
            .filter(|&(_, digit)| digit > 0)
            .map(|(place, _)| place)
    };
    let uneven = |base: i128, modulus: i128, numbers: &[i128]| {
        let column = |place: i128| numbers.iter().map(|x| x / place % base).sum::<i128>();
        digits(*numbers.iter().max().unwrap(), base)
            .map(|(place, _)| place)
            .filter(|&at| column(at) % modulus != 0)
            .sum()
    };
    match function {
        Function::Abs => x.abs(),
        Function::Isqrt => (0..).take_while(|root| root * root <= x).last().unwrap(),
        Function::Golden => (x as f64 * (1.0 + 5f64.sqrt()) / 2.0).floor() as i128,
        Function::Lowplace => places().next().unwrap_or(0),
        Function::Highplace => places().next_back().unwrap_or(0),
        Function::Digitsum => digits(x, rest[0]).map(|(_, digit)| digit).sum(),
        Function::Lowfib => fibonacci_terms(x).pop().unwrap_or(0),
        Function::Highfib => fibonacci_terms(x).first().copied().unwrap_or(0),
        Function::Fibterms => fibonacci_terms(x).len() as i128,
        Function::Lowterm => {
            let mut terms = vec![1];
            while let Some(&last) = terms.last().filter(|&&last| last < x) {
                terms.push(last + terms.iter().find(|&term| term * rest[0] >= last).unwrap());
            }
            greedily(x, &terms).last().map_or(0, |&place| terms[place])
        }
        Function::Shift | Function::Zeros => {
            let mut places = vec![1, rest[0] + 1];
            while let [.., low, high] = places[..]
                && high <= x
            {
                places.push(rest[0] * high + rest[1] * low);
            }
            let used = greedily(x, &places);
            if function == Function::Shift {
                used.iter().map(|place| places[place + 1]).sum()
            } else {
                used.last().map_or(0, |&place| place as i128)
            }
        }
        Function::Uneven => uneven(2, x, rest),
        Function::UnevenIn => uneven(x, rest[0], &rest[1..]),
        Function::Pick => rest[x as usize],
    }
}

pub fn number(expr: &Expr, names: &Names) -> i128 {
    match expr {
        Expr::Fold(fold, list) => match (fold, &**list) {
            (Fold::Len, List::Exponents(x)) => exponents(number(x, names)).len() as i128,
            (Fold::Sum, List::Exponents(x)) => exponents(number(x, names)).iter().sum(),
            (Fold::Max, List::Exponents(x)) => {
                exponents(number(x, names)).into_iter().max().unwrap_or(0)
            }
            _ => unreachable!("games on lists have twins of their own"),
        },
        Expr::Entry(..) => unreachable!("games on lists have twins of their own"),
        Expr::Int(value) => value.try_into().unwrap(),
        Expr::Name(name) => names.iter().find(|(known, _)| known == name).unwrap().1,
        Expr::Neg(a) => -number(a, names),
        Expr::Call(function, arguments) => call(
            *function,
            &Vec::from_iter(arguments.iter().map(|x| number(x, names))),
        ),
        Expr::Binary(op, a, b) => match (op, number(a, names), number(b, names)) {
            (Op::Add, a, b) => a + b,
            (Op::Sub, a, b) => a - b,
            (Op::Mul, a, b) => a * b,
            (Op::Div, a, b) => a.div_euclid(b),
            (Op::Mod, a, b) => a.rem_euclid(b),
            (Op::Pow, a, b) => a.checked_pow(b as u32).unwrap_or(i128::MAX / 1024),
            (Op::Min, a, b) => a.min(b),
            (Op::Max, a, b) => a.max(b),
            (Op::Gcd, a, b) => gcd(a, b),
            (Op::Xor, a, b) => a ^ b,
        },
    }
}

fn members(set: &[Item], names: &Names, limit: i128) -> Vec<i128> {
    let such = |test: &dyn Fn(i128) -> bool| (1..=limit).filter(|&x| test(x)).collect();
    let each = |item: &Item| -> Vec<i128> {
        match item {
            Item::Value(value) => vec![number(value, names)],
            Item::Range(low, high) => (number(low, names)
                ..=high.as_ref().map_or(limit, |high| number(high, names)))
                .collect(),
            Item::Squares => such(&|x| x.isqrt().pow(2) == x),
            Item::Primes => such(&|x| x > 1 && (2..x).all(|d| x % d != 0)),
            Item::Fibonacci => such(&|x| {
                std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b)))
                    .take(30)
                    .any(|(a, _)| a == x)
            }),
            Item::Powers(base) => such(&|x| (0..12).any(|e| number(base, names).pow(e) == x)),
            Item::Divisors(whole) => (1..=number(whole, names))
                .filter(|d| number(whole, names) % d == 0)
                .collect(),
            Item::Digits(x, _) if number(x, names) < 0 => vec![],
            Item::Digits(x, base) => digits(number(x, names), number(base, names))
                .map(|(_, digit)| digit)
                .collect(),
        }
    };
    set.iter().flat_map(each).collect()
}

pub fn holds(cond: &Cond, names: &Names) -> bool {
    match cond {
        Cond::Compare(_, rest) => cond
            .exprs()
            .into_iter()
            .zip(rest)
            .all(|(a, (relation, b))| relation.holds(&number(a, names), &number(b, names))),
        Cond::In(x, set) => members(set, names, number(x, names)).contains(&number(x, names)),
        Cond::Not(inner) => !holds(inner, names),
        Cond::And(parts) => parts.iter().all(|part| holds(part, names)),
        Cond::Or(parts) => parts.iter().any(|part| holds(part, names)),
    }
}

fn bindings(clauses: &[Clause], names: Names, limit: i128) -> Vec<Names> {
    clauses
        .iter()
        .fold(vec![names], |all, clause| match clause {
            Clause::If(cond) => all.into_iter().filter(|names| holds(cond, names)).collect(),
            Clause::For(name, set) => {
                let with = |names: &Names| {
                    members(set, names, limit)
                        .into_iter()
                        .map(|x| [names.clone(), vec![(name.clone(), x)]].concat())
                        .collect::<Vec<_>>()
                };
                all.iter().flat_map(with).collect()
            }
        })
}

fn orders(width: usize) -> Vec<Vec<usize>> {
    let digits = |code: usize| {
        (0..width)
            .map(|place| code / width.pow(place as u32) % width)
            .collect::<Vec<_>>()
    };
    (0..width.pow(width as u32))
        .map(digits)
        .filter(|order| order.iter().collect::<BTreeSet<_>>().len() == width)
        .collect()
}

/// The ways to leave `stones` in `parts` heaps of at least `least`.
fn splits(stones: i128, parts: i128, least: i128) -> Vec<Vec<Heap>> {
    match parts {
        0 => (stones == 0).then(Vec::new).into_iter().collect(),
        1 => (stones >= least)
            .then(|| vec![vec![stones]])
            .into_iter()
            .collect(),
        _ => (least..=stones)
            .flat_map(|first| {
                splits(stones - first, parts - 1, first)
                    .into_iter()
                    .map(move |rest| [vec![vec![first]], rest].concat())
            })
            .collect(),
    }
}

impl Naive {
    pub fn new(game: Tree) -> Naive {
        Naive {
            game,
            values: HashMap::new(),
            losses: HashMap::new(),
        }
    }

    pub fn names(&self, heap: &[i128]) -> Names {
        self.game
            .position
            .iter()
            .map(|coordinate| coordinate.name.clone())
            .zip(heap.iter().copied())
            .collect()
    }

    pub fn is_position(&self, heap: &[i128]) -> bool {
        heap.iter().all(|&x| x >= 0)
            && self
                .game
                .domain
                .iter()
                .all(|cond| holds(cond, &self.names(heap)))
    }

    pub fn options(&self, heap: &[i128], mover: Side) -> Vec<Vec<Heap>> {
        let limit = ENDLESS
            .min(3 * heap.iter().sum::<i128>() + 12)
            .max(heap[0] + 2);
        let mut options = Vec::new();
        for order in if self.game.symmetric {
            orders(heap.len())
        } else {
            vec![(0..heap.len()).collect()]
        } {
            let seen: Heap = order.iter().map(|&place| heap[place]).collect();
            let names = self.names(&seen);
            let take = |amount: i128| {
                (amount > 0).then(|| vec![[&[seen[0] - amount], &seen[1..]].concat()])
            };
            for rule in &self.game.rules {
                let (side, found): (_, Vec<Vec<Heap>>) = match rule {
                    Rule::OnList(_) | Rule::OverLists(..) | Rule::Scored(..) => {
                        unreachable!("games on lists have twins of their own")
                    }
                    Rule::Take { side, set, clauses } => (
                        *side,
                        bindings(clauses, names.clone(), limit)
                            .iter()
                            .flat_map(|names| members(set, names, limit))
                            .filter_map(take)
                            .collect(),
                    ),
                    Rule::TakeAllBut { side, set } => {
                        let banned = members(set, &names, limit);
                        (
                            *side,
                            (1..=seen[0])
                                .filter(|amount| !banned.contains(amount))
                                .filter_map(take)
                                .collect(),
                        )
                    }
                    Rule::Move(rule) => (
                        rule.side,
                        bindings(&rule.clauses, names.clone(), limit)
                            .iter()
                            .filter_map(|names| target(&rule.target, names))
                            .filter(|(heaps, copies)| {
                                *copies > 0 || heaps.iter().all(|heap| self.is_position(heap))
                            })
                            .map(|(heaps, copies)| vec![heaps; copies].concat())
                            .collect(),
                    ),
                    Rule::Code(code) => {
                        let digits = code
                            .digits
                            .iter()
                            .chain(code.repeating.iter().cycle())
                            .zip(0..=seen[0]);
                        (
                            None,
                            digits
                                .flat_map(|(digit, taken)| {
                                    (0..4)
                                        .filter(move |parts| digit >> parts & 1 == 1)
                                        .flat_map(move |parts| splits(heap[0] - taken, parts, 1))
                                })
                                .collect(),
                        )
                    }
                };
                let real = |state: &Heap| {
                    (0..heap.len())
                        .map(|place| {
                            state[order
                                .iter()
                                .position(|&original| original == place)
                                .unwrap()]
                        })
                        .collect()
                };
                options.extend(
                    found
                        .iter()
                        .filter(|_| side != Some(mover.other()))
                        .map(|option| option.iter().map(real).collect::<Vec<Heap>>()),
                );
            }
        }
        options.retain(|option| option.iter().all(|heap| self.is_position(heap)));
        options
    }

    pub fn value(&mut self, heap: &[i128]) -> usize {
        if !self.values.contains_key(heap) {
            let seen: BTreeSet<usize> = self
                .options(heap, Side::Left)
                .iter()
                .map(|option| option.iter().fold(0, |all, part| all ^ self.value(part)))
                .collect();
            self.values.insert(
                heap.to_vec(),
                (0..).find(|value| !seen.contains(value)).unwrap(),
            );
        }
        self.values[heap]
    }

    /// The positions one move away, each sorted.
    pub fn successors(&self, position: &[Heap], mover: Side) -> BTreeSet<Vec<Heap>> {
        let from = |index: usize| {
            self.options(&position[index], mover)
                .into_iter()
                .map(move |option| [&position[..index], &position[index + 1..], &option].concat())
        };
        (0..position.len())
            .flat_map(from)
            .map(|after| self.tidy(after))
            .collect()
    }

    /// Sorted, and without the heaps from which nobody can move.
    pub fn tidy(&self, mut position: Vec<Heap>) -> Vec<Heap> {
        position.retain(|heap| {
            heap.iter().sum::<i128>() > 0
                || [Side::Left, Side::Right]
                    .iter()
                    .any(|&side| !self.options(heap, side).is_empty())
        });
        position.sort();
        position
    }

    /// By a search over whole positions, with no theory of sums.
    pub fn loses(&mut self, position: &[Heap], mover: Side) -> bool {
        let key = (position.to_vec(), mover);
        if !self.losses.contains_key(&key) {
            let next = self.successors(position, mover);
            let lost = if next.is_empty() {
                !self.game.misere
            } else {
                next.iter().all(|after| !self.loses(after, mover.other()))
            };
            self.losses.insert(key.clone(), lost);
        }
        self.losses[&key]
    }
}

/// The heaps that a move names, and how many copies of them it leaves.
fn target(target: &Target, names: &Names) -> Option<(Vec<Heap>, usize)> {
    let state = |state: &[Expr]| {
        state
            .iter()
            .map(|expr| number(expr, names))
            .collect::<Heap>()
    };
    let Target::Heaps { heaps, copies } = target else {
        return Some((vec![state(target.plain_states()?[0])], 1));
    };
    let each = |heap: &Heaps| match heap {
        Heaps::State(coordinates) => vec![state(coordinates)],
        Heaps::Run(low, high) => (number(low, names)..=number(high, names))
            .map(|heap| vec![heap])
            .collect(),
    };
    let copies = usize::try_from(copies.as_ref().map_or(1, |copies| number(copies, names))).ok()?;
    Some((heaps.iter().flat_map(each).collect(), copies))
}

/// Reads a position whose heaps are all spelt out, as JSON with round brackets.
pub fn read_position(text: &str) -> Vec<Heap> {
    let text = if text.starts_with('[') {
        text.to_owned()
    } else {
        format!("[{text}]")
    };
    let heaps: Vec<serde_json::Value> =
        serde_json::from_str(&text.replace('(', "[").replace(')', "]")).unwrap();
    let heap = |heap: &serde_json::Value| {
        heap.as_array()
            .unwrap_or(&vec![heap.clone()])
            .iter()
            .map(|x| x.as_i64().unwrap().into())
            .collect()
    };
    heaps.iter().map(heap).collect()
}

pub fn write_position(position: &[Heap]) -> String {
    let heap = |heap: &Heap| {
        if let [only] = heap[..] {
            only.to_string()
        } else {
            format!("{heap:?}").replace('[', "(").replace(']', ")")
        }
    };
    format!(
        "[{}]",
        position.iter().map(heap).collect::<Vec<_>>().join(", ")
    )
}

pub fn both(rules: &str) -> (lastmove::Game, Naive) {
    let game = lastmove::Game::parse(rules).unwrap_or_else(|error| panic!("{rules}: {error}"));
    let naive = Naive::new(serde_json::from_str(&game.to_json()).unwrap());
    (game, naive)
}

pub fn table(game: &lastmove::Game, to: i128, of: lastmove::Quantity) -> Vec<(Heap, String)> {
    let mut out = Vec::new();
    game.write_table(
        &to.to_string(),
        Some(of),
        lastmove::TableFormat::Csv,
        &budget(),
        &mut out,
    )
    .unwrap()
    .unwrap();
    let row = |line: &str| {
        line.rsplit_once(',').map(|(heap, entry)| {
            (
                heap.split(',').map(|x| x.parse().unwrap()).collect(),
                entry.to_owned(),
            )
        })
    };
    String::from_utf8(out)
        .unwrap()
        .lines()
        .skip(1)
        .filter_map(row)
        .collect()
}

pub fn listed(amounts: &BTreeSet<u32>) -> String {
    amounts
        .iter()
        .map(u32::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}
