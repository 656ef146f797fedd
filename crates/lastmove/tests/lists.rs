//! Games on lists and with a score, against searches that are written for each game and share nothing with the solver.

use crate::common::{budget, seeded};
use lastmove::front::Play;
use lastmove::{Certainty, Contest, ErrorKind, Format, Game, Proof, Quantity};
use proptest::prelude::*;
use proptest::sample::select;
use std::collections::HashMap;
use std::sync::Arc;

type Entries = Vec<i64>;
/// The lists that Left, or else Right, can leave, each with its score.
type Options = Arc<dyn Fn(&[i64], bool) -> Vec<(Entries, i64)> + Send + Sync>;

#[derive(Clone)]
struct Twin {
    rules: String,
    options: Options,
}

impl std::fmt::Debug for Twin {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.rules)
    }
}

fn text(list: &[i64]) -> String {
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
        options(list).into_iter().map(|own| (own, 0)).collect()
    })
}

impl Twin {
    fn settled(&self, mut list: Entries) -> Entries {
        list.retain(|&entry| entry != 0 || !self.rules.contains("drop 0"));
        if self.rules.contains("bag") {
            list.sort();
        }
        list
    }

    fn moves(&self, list: &[i64], is_left: bool) -> Vec<(Entries, i64)> {
        let legal = (self.options)(list, is_left)
            .into_iter()
            .filter(|(own, _)| {
                self.rules.contains("signed") || own.iter().all(|&entry| entry >= 0)
            });
        legal
            .map(|(own, score)| (self.settled(own), score))
            .collect()
    }

    /// The points of the mover and of the other. Without a score, the winner gets one.
    fn points(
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
        let each = self.moves(list, is_left).into_iter().map(|(own, score)| {
            let [other, own] = self.points(&own, !is_left, known);
            [own + score, other]
        });
        let points = each
            .max_by_key(|[own, other]| (own - other, *own))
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
                    .flat_map(|x| (0..*x).map(|own| [&a[1..], &[own]].concat()))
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
            let own = [(&first, is_left), (&second, !is_left)]
                .into_iter()
                .filter(|(_, is_own)| *is_own || !is_partizan);
            own.flat_map(|(rule, _)| (rule.options)(list, is_left))
                .collect()
        },
    )
}

fn unscored() -> impl Strategy<Value = Twin> {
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

fn scored() -> impl Strategy<Value = Twin> {
    (select(scoring()), select(scoring()), 0..5)
        .prop_map(|(a, b, kind)| joined("position signed row a".into(), [a, b], kind == 0))
}

/// No time is left for a rule, once the position is answered.
fn answers_exactly(twin: &Twin, list: Entries) -> Result<(), TestCaseError> {
    let (game, list, mut known) = (
        Game::parse(&twin.rules).unwrap(),
        twin.settled(list),
        HashMap::new(),
    );
    prop_assert_eq!(
        Game::parse(&game.to_string()).unwrap().to_json(),
        game.to_json()
    );
    let brief = budget().time(Some(std::time::Duration::from_millis(30)));
    let [own, other] = twin.points(&list, true, &mut known);
    let answer = game
        .solve_all_moves(&text(&list), &brief)
        .unwrap()
        .answer
        .unwrap();
    prop_assert_eq!(answer.first_wins, own > other);
    let is_scored = twin.rules.contains("score");
    prop_assert_eq!(
        (answer.score, answer.total),
        is_scored
            .then(|| ((own - other).to_string(), own.to_string()))
            .unzip()
    );
    let best = twin.moves(&list, true).into_iter().filter(|(next, score)| {
        (is_scored || own > other) && twin.points(next, false, &mut known) == [other, own - score]
    });
    let set = std::collections::BTreeSet::<String>::from_iter;
    prop_assert_eq!(
        set(answer.moves.unwrap()),
        set(best.map(|(next, _)| text(&next)).collect())
    );
    Ok(())
}

#[test]
fn the_search_finds_the_winner_and_all_winning_moves() {
    proptest!(seeded(200), |(twin in unscored(), list in prop::collection::vec(0..5i64, 0..5))| answers_exactly(&twin, list)?);
}

#[test]
fn tables_of_slices_give_the_margin_the_total_and_all_best_moves() {
    proptest!(seeded(600), |(twin in scored(), list in prop::collection::vec(-3..5i64, 0..10))| answers_exactly(&twin, list)?);
}

#[test]
fn what_is_guessed_or_proved_of_random_games_is_true() {
    let found = std::cell::Cell::new([0, 0]);
    proptest!(seeded(24), |(twin in unscored(), lists in prop::collection::vec(prop::collection::vec(0..7i64, 0..6), 40))| {
        let (game, mut known) = (Game::parse(&twin.rules).unwrap(), HashMap::new());
        let solution = game.solve(None, &budget().time(Some(std::time::Duration::from_millis(1200)))).unwrap();
        let Some(formula) = solution.outcomes.formula.as_ref() else { return Ok(()) };
        found.set([found.get()[0] + 1, found.get()[1] + usize::from(solution.proof().is_some())]);
        // In this game the mover wins exactly where the formula holds.
        let head = twin.rules.split("; ").next().unwrap();
        let asking = Game::parse(&format!("{head}, t = 1; move (a, 0) if t == 1 and ({formula})")).unwrap();
        let lists = Vec::from_iter(lists.into_iter().map(|list| twin.settled(list)));
        let input: String = lists.iter().map(|list| format!("\n{} {}", list.len(), text(list).replace(['(', ',', ')'], ""))).collect();
        let lost = asking.judge(&format!("{}{input}", lists.len()), false, &budget()).unwrap();
        for (list, lost) in lists.iter().zip(lost) {
            prop_assert_eq!(twin.points(list, true, &mut known)[0] == 0, lost, "{} at {:?}", formula, list);
        }
    });
    assert!(
        found.get()[0] >= 6 && found.get()[1] >= 2,
        "{:?}",
        found.get()
    );
}

const NIM: &str = "position bag a; drop 0; move (x, ...r) -> (x-k, ...r) for k in 1..x";

#[test]
fn classics_are_proved_for_every_length_and_their_strategies_play_long_lists() {
    let long = text(&Vec::from_iter(
        (1..2000).map(|at: i64| at.pow(5) % 1_000_000_007),
    ));
    for rules in [NIM, &format!("{NIM}; misere"), "staircase"] {
        let game = Game::parse(rules).unwrap();
        let solution = game.solve(Some(&long), &budget()).unwrap();
        let (proof, answer) = (solution.proof().expect(rules), solution.answer.unwrap());
        assert!(answer.first_wins && answer.basis == Certainty::Proved && answer.case.is_some());
        assert!(
            !game
                .solve(answer.winning_move.as_deref(), &budget())
                .unwrap()
                .answer
                .unwrap()
                .first_wins
        );
        let checked = Proof::check(&proof.write(Format::Certificate).unwrap(), &budget()).unwrap();
        assert_eq!(checked.statement(), solution.outcomes.statement);
    }
    insta::assert_snapshot!(
        Game::parse("staircase")
            .unwrap()
            .prove(Quantity::Outcomes, &budget())
            .unwrap()
            .write(Format::Text)
            .unwrap()
    );
}

#[test]
fn stored_certificates_about_lists_still_pass() {
    let files = Vec::from_iter(
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/lists")).unwrap(),
    );
    assert!(files.len() >= 6);
    for file in files {
        let proof = Proof::check(
            &std::fs::read_to_string(file.unwrap().path()).unwrap(),
            &budget(),
        )
        .unwrap();
        assert!(proof.write(Format::Latex).unwrap().contains("Invariant"));
    }
}

#[test]
fn a_claim_is_refuted_past_a_late_constant() {
    let game = Game::parse(&NIM.replace("1..x", "1..min(x, 300)")).unwrap();
    let error = game.prove_claim("xor(a) == 0", &budget()).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Refuted && error.to_string().ends_with("(301,)"),
        "{error}"
    );
    let far = Game::parse(&NIM.replace("1..x", "1..min(x, 10^12)"))
        .unwrap()
        .solve(None, &budget())
        .unwrap();
    assert_eq!(far.outcomes.status, Certainty::Unknown);
}

#[test]
fn a_guess_answers_only_where_that_is_allowed() {
    let (game, input) = (
        Game::parse("moore-bag").unwrap(),
        "1 3 1000000000 1000000000 1000000000",
    );
    let brief = budget().time(Some(std::time::Duration::from_secs(3)));
    assert!(game.judge_with(input, &Contest::default(), &brief).is_err());
    let judged = game
        .judge_with(input, &Contest::default().conjecture(true), &budget())
        .unwrap();
    assert!(
        judged.output == "Second\n" && judged.conjecture.unwrap().contains("This is a conjecture")
    );
}

#[test]
fn a_pattern_with_very_many_matches_keeps_the_budget() {
    let long = text(&Vec::from_iter(1..200));
    for rules in [
        "position bag a; move (...s, ...t, ...r) -> r if sum(s) == 10^9",
        "position row a; move (...b, ...c, ...d, ...e, ...f, ...g, ...r) -> r if sum(b) < 0",
    ] {
        let solution = Game::parse(rules)
            .unwrap()
            .solve(
                Some(&long),
                &budget().time(Some(std::time::Duration::from_millis(200))),
            )
            .unwrap();
        assert!(
            solution
                .stopped
                .is_some_and(|why| why.contains("time ran out")),
            "{rules}"
        );
    }
}

#[test]
fn points_are_kept_in_play() {
    let play = Play::new(
        lastmove::front::rules(&Game::parse("coins").unwrap()),
        "(4, 5, 1, 3)",
    )
    .unwrap();
    assert_eq!(
        play.turn(&budget()).unwrap().hint,
        "A best move is to go to (4, 5, 1), scoring 3."
    );
    assert!(
        play.make("to (5, 1)", &budget())
            .unwrap_err()
            .to_string()
            .ends_with("you may go to (5, 1, 3) or (4, 5, 1)")
    );
    let turn = play
        .make("To (5,1,3)", &budget())
        .unwrap()
        .0
        .turn(&budget())
        .unwrap();
    assert_eq!(
        (turn.points.unwrap(), turn.verdict.as_str()),
        (
            ["0", "4"].map(String::from),
            "The player to move loses by 1."
        )
    );
}

#[test]
fn no_word_has_become_reserved() {
    let game = Game::parse(
        "param score; position row, bag, signed, drop, len; take 1..score if len > drop",
    )
    .unwrap();
    assert_eq!(
        game.to_string(),
        "param score; position row, bag, signed, drop, len; take 1..score if len > drop"
    );
    assert!(
        Game::parse("position row row, score = 0; move (sum, ...len) -> (len, score) score sum+sum(len)+score").is_ok()
    );
}

#[test]
fn rules_in_words_and_messages() {
    let said = |(rules, position): (&str, &str)| {
        let brief = budget().time(Some(std::time::Duration::from_millis(20)));
        let answer = |game: Game| {
            Ok(format!(
                "{}\n{}",
                game.describe(),
                game.solve(Some(position), &brief)?.answer.unwrap()
            ))
        };
        format!(
            "{rules} at {position}\n{}\n",
            Game::parse(rules)
                .and_then(answer)
                .unwrap_or_else(|error| error.to_string())
        )
    };
    #[rustfmt::skip]
    let cases = [
        ("POSITION Signed ROW a\r\nMOVE (x, *r) → r SCORE x", "(-3,\n4)"), ("take k for k in 1, 4 score k", "10"), ("take 1, 2 score 0", "4"),
        ("position bag a, held = 0; drop 0; move (x, ...r) -> ((held, ...r), x-1)", "((2, 0, 1), 1)"), ("moore-bag", "(2, 1, 1)"),
        (NIM, "[3, 5]"), (NIM, "3 5"), (NIM, "(3, -5)"), (NIM, "(10^19,)"), (NIM, "(2, 1,500)"), ("take 1 score 1", "[3, 4]"),
        ("position list a; move (x, ...r) -> r", "()"), ("position k, row a; move (k, a)", "()"), ("position row a; take 1", "()"),
        ("move (x, ...r) -> r", "3"), ("drop 0; take 1", "3"), ("position row a; move (x, r) -> (x-1, ...r)", "()"),
        ("position row a; move (x, ...r) -> (x-1, r)", "()"), ("position row a; move (x, x, ...r) -> r", "()"),
        ("position row a; move (0, ...r) -> r", "()"), ("position row a; move (x, ...r) -> r if a > 0", "()"),
        ("position row a, k; move (x, ...r) -> r", "()"), ("position row a, k; move (x, ...r) -> (r, k)", "(1, 2)"),
        ("position row a; move (x, ...r) -> r score x if x > 0", "()"), ("coins; misere", "()"),
        ("position row a; move (x, ...r) -> (k, ...r) for k in 1..", "(1,)"), ("position row a; move (x, ...r) -> (...r, x)", "(1, 2)"),
        ("position row a; move (x, ...r) -> (1/x, ...r)", "(0,)"), ("move [k, n-k] for k in 1..n-1 score 1", "3"),
    ];
    insta::assert_snapshot!(cases.map(said).join("\n"));
}

#[test]
fn a_guess_holds_on_long_lists_with_many_repeats() {
    // Codeforces 914B: the player to move loses exactly when each entry occurs an even number of times.
    let game = Game::parse("position bag a; move (x, ...r) -> (y for y in r if y >= x)").unwrap();
    let formula = game
        .solve(None, &budget())
        .unwrap()
        .outcomes
        .formula
        .unwrap();
    assert_eq!(formula, "len(x for x in counts(a) if x % 2 == 1) == 0");
}

#[test]
fn a_guess_without_a_value_is_no_fault_of_the_user() {
    let rules = "position bag a; move (x, ...r) -> (x/2, x/2, ...r) if x is even; move (x for x in a if x is even) if sum(x % 2 for x in a) > 0";
    let error = Game::parse(rules)
        .unwrap()
        .prove(lastmove::Quantity::Outcomes, &budget())
        .unwrap_err();
    assert!(!error.to_string().contains("claim"), "{error}");
}
