//! Generated programs, compiled and run against `judge` on generated test files. `.ci/run` runs the ignored tests.

use crate::common::compilers::build;
use crate::common::rules::{
    linear, mixed, octal, one_heap, partizan, splitting, two_coordinates, with_ending,
};
use crate::common::{budget, seeded};
use lastmove::{Budget, Contest, Game, Language};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use std::sync::LazyLock;

const MOVE: &str = "{word} {take} {move}";
const AWKWARD: &str = "Case \"#{case}\" 100%s\\n {x y} {word}??/ é\n{take}";
const SUMS: &str = "t (c heaps*c)*t";

/// A game, what its contest is like, and an input with its output.
struct Problem(Game, Contest, String, String);

fn short() -> Budget {
    budget().time(Some(std::time::Duration::from_secs(1)))
}

/// Enough to guess the rule of Moore's Nim on a bag.
fn ample() -> Budget {
    budget().time(Some(std::time::Duration::from_secs(20)))
}

/// `None` if the rules are no game, or small numbers are no positions of it. After a `|` comes the template for a loss.
fn problem(rules: &str, layout: &str, max: &str, template: &str) -> Option<Problem> {
    let (template, on_loss) = template.split_once('|').unwrap_or((template, template));
    let contest = Contest::default()
        .print_loss(on_loss)
        .input(layout)
        .max(max)
        .print(template)
        .words("\"yes\\ $PERIOD??/", "nø");
    let game = Game::parse(rules).unwrap();
    let few = if layout.starts_with("t ") {
        contest.clone().limit("t", "12")
    } else {
        contest.clone()
    };
    let tests = game
        .tests(&few, 1, &if max.len() > 3 { budget() } else { short() })
        .ok()?;
    let test = tests.into_iter().nth(if max.len() > 3 { 2 } else { 7 })?;
    Some(Problem(game, contest, test.input, test.output))
}

/// One for each way in which a program can know its game.
static KINDS: LazyLock<Vec<Problem>> = LazyLock::new(|| {
    #[rustfmt::skip]
    let kinds = [
        ("param k; take 1, 2, k", "t (n k)*t", "10^18", AWKWARD), ("wythoff", "t (a b)*t", "10^18", "{word}"),
        ("param S; take S", "t (c S*c m (l heaps*l)*m)*t", "300", MOVE), ("kayles; misere", "t (heaps*2)*t", "9", "{word}"),
        ("kayles; misere", SUMS, "10^18", "{word} {take}"), ("0.123; misere", SUMS, "10^18", "{take}"), ("0.75; misere", "n*", "10^18", "{take}"),
        ("lasker; misere", SUMS, "30", "{word}"),
        ("mark", SUMS, "10^15", "{word}"), ("param k where k % 7 not in (squares); take 2, 5, k", "t (n k)*t", "10^18", MOVE),
        ("move n/k for k in 2..4 if n > 0", "(n)* until 0", "10^9", MOVE), ("take 2, 4, 7", "t (_ n)*t", "10^40", "{word}"),
        ("lasker", SUMS, "10^30", "{word}"), ("nim; misere", SUMS, "10^18", MOVE), ("fibonacci-nim", "t (n)*t", "10^18", "{take}"),
        ("param a, b where a <= b; take a..b", "t (c heaps*c a b)*t", "10^18", MOVE), ("take 3..40000; misere", "n*", "10^18", MOVE),
        ("param a, b; take a, b; misere", "t (n a b)*t", "10^18", MOVE), ("dim", SUMS, "10^18", "{word}"),
        ("take primes, fibonacci, powers(3), digits(n)", SUMS, "300", MOVE), ("move [n/k] * k for k in divisors(n) if k > 1", SUMS, "99", "{word}"),
        ("position int, lambda; take 1..2; move (int, lambda-1)", "t (int lambda)*t", "10^9", "{word}"), ("half", "t (n)*t", "10^18", MOVE),
        ("take powers(2)", "n*", "10^18", "1\n{take}|2"), ("take 1, 3, 4", "n*", "99", "100%|{case} {word}"),
        ("move n/pow(p, k) for p in divisors(n) if p in (primes) for k in 1, 3 if n % pow(p, k) == 0; misere", "n*", "10^6", "{word}"),
        ("move n/d for d in divisors(n) if max(exponents(d)) == 1", "n*", "10^6", "{word} {move}"),
         ("hex 0.3F", SUMS, "10^18", "{word}"),
    ];
    kinds
        .map(|(rules, layout, max, template)| problem(rules, layout, max, template).expect(rules))
        .into()
});

static RANDOM: LazyLock<Vec<Problem>> = LazyLock::new(|| {
    let rules = with_ending(prop_oneof![
        one_heap(),
        mixed(),
        partizan(),
        splitting(),
        octal(),
        two_coordinates(),
        linear()
    ]);
    let layouts = prop::sample::select(vec![
        "t (heaps*1)*t",
        "t (_ heaps*2)*t",
        "t (c heaps*c)*t",
        "t (P)*t",
        "(P x)* until 0",
        "x (P)*",
    ]);
    let (cases, mut runner) = (
        (rules, layouts, any::<bool>()),
        proptest::test_runner::TestRunner::new(seeded(1)),
    );
    let problems = (0..200).filter_map(|_| {
        let (rules, layout, with_take) = cases.new_tree(&mut runner).unwrap().current();
        let names = crate::common::both(&rules)
            .1
            .game
            .position
            .into_iter()
            .filter(|coordinate| coordinate.start.is_none());
        let layout = layout
            .replace(
                'P',
                &Vec::from_iter(names.map(|coordinate| coordinate.name)).join(" "),
            )
            .replace(" x", " _")
            .replace("x (", "_ (");
        let max = if layout.contains("heaps*c") { "4" } else { "9" };
        let is_sum = layout.contains("heaps")
            && Game::parse(&rules)
                .unwrap()
                .prove(lastmove::Quantity::Values, &short())
                .is_err();
        let is_plain =
            !is_sum && !rules.contains('[') && !rules.contains("0.") && !rules.contains("4.");
        problem(
            &rules,
            &layout,
            max,
            if with_take && is_plain {
                "{word} {take}"
            } else {
                "{word}"
            },
        )
    });
    problems.take(24).collect()
});

/// Returns how many of the problems have a program.
fn agree(problems: &[Problem], language: Language, name: &str) -> usize {
    let agrees = |Problem(game, contest, given, expected): &&Problem| {
        // A search in the place of a theorem that ran out of time would not finish on huge numbers.
        let at_once = game.program(language, contest, &short()).ok();
        let at_once =
            at_once.filter(|program| !program.warning.iter().any(|text| text.contains("searches")));
        let in_time = || game.code_with(language, contest, &ample()).ok();
        let Some(program) = at_once.map(|program| program.source).or_else(in_time) else {
            println!("no program for {game}");
            return false;
        };
        let mut built = build(name, language, &program);
        assert_eq!(
            built.answer(given).as_ref(),
            Ok(expected),
            "{program}\n{given}"
        );
        // A program stops where its input does.
        if given.lines().next().is_some_and(|count| count == "12") {
            assert!(
                built
                    .answer(given.trim_end().rsplit_once([' ', '\n']).unwrap().0)
                    .is_err(),
                "{program}"
            );
        }
        true
    };
    problems.iter().filter(agrees).count()
}

/// Games on lists and with a score. Their inputs are spelt out, so that they have empty lists and many equal entries.
static ON_LISTS: LazyLock<Vec<Problem>> = LazyLock::new(|| {
    let lists = |sign: i64| -> String {
        let entry = |case: i64, at: i64| {
            (case * case + at * at * 7 + case * at) % (2 + case % 7)
                * if at % 3 == 0 { sign } else { 1 }
        };
        (0..40)
            .map(|case| {
                format!(
                    "{} {}\n",
                    case % 6,
                    (0..case % 6)
                        .map(|at| format!("{} ", entry(case, at)))
                        .collect::<String>()
                )
            })
            .collect()
    };
    let (plain, signed, scores) = (lists(1), lists(-1), "{word} {score} {total}");
    let every_fold = "sum(counts(l)) + repeats(l) + gcd(l) + lead(l) + argmin(l) + last(gaps(l)) + first(reverse(l)) \
        + min(odd_places(sorted(l))) + max(0, ...l) + xor(columns(abs(x) for x in l if x != 1))";
    #[rustfmt::skip]
    let kinds = [
        ("staircase", "(c a*c)*", &*plain, "{word}"), ("moore-bag", "(c a*c)*", &plain, "{word}"), ("coins", "(c a*c)*", &signed, scores),
        ("position bag a, held = 0; drop 0; move (x, ...r) -> ((held, ...r), x-1)", "(c a*c)*", &plain, "{case} {word}"),
        (&format!("position signed row a; move (...l, ...r) -> r if 1 <= len(l) <= 3 score {every_fold}"), "(c a*c)*", &signed, scores),
        ("position row a where sum(a) != 99; drop 0; left move (x, ...m, y) -> m score x*y; right move (...l, ...r) -> l if len(r) > 0 score 1", "(c a*c)*", &plain, scores),
        ("param k; take all but k", "(k heaps*2)*", "3 40 97  1 5 4  7 60 90  2 6 4", "{word}"),
        ("position signed row a; move (x, y, ...m, z) -> m score x+y+z; move (...l, x) -> l score x; move (x, y, ...r) -> r score y+x", "(c a*c)*", &signed, scores),
        ("param S; move n-k for k in S score k", "(n c S*c)*", "10 2 1 4  24 3 1 4 6  0 1 1", scores),
        ("left take 1, 2 score 2; right move n/2 if n > 0 score n; right take 3", "n*", "0 1 2 3 4 17 99", scores),
    ];
    Vec::from(kinds.map(|(rules, layout, input, template)| {
        let (game, contest) = (
            Game::parse(rules).unwrap(),
            Contest::default()
                .input(layout)
                .print(template)
                .max("99")
                .conjecture(true),
        );
        let output = game
            .judge_with(input, &contest, &budget())
            .expect(rules)
            .output;
        Problem(game, contest, input.into(), output)
    }))
});

/// Games on two huge numbers, which only their theorems answer.
fn go_by_theorems(language: Language) {
    for moves in [
        "move (a-k*b, b) for k in 1..a if b > 0",
        "move (a-k*b, b) for k in 1..a if b > 0 and k*b < a; misere",
        "move (a-k*b, b) for k in 1..2 if b > 0",
        "take 1..; move (a-k, b-k-j) for k in 1.. for j in 0..1",
    ] {
        let game = Game::parse(&format!("position a, b; symmetric; {moves}")).unwrap();
        let contest = Contest::default().input("(a b)*").max("10^15");
        let small = (0..144).map(|pair| format!("{} {}\n", pair / 12, pair % 12));
        let input =
            String::from_iter(small) + "100000000000000 241421356237310  7 1000000000000000";
        let expected = game.judge_with(&input, &contest, &ample()).unwrap().output;
        let program = game.code_with(language, &contest, &ample()).unwrap();
        assert!(program.contains("Proved by lastmove"), "{program}");
        assert_eq!(
            build("theorems", language, &program).answer(&input),
            Ok(expected),
            "{program}"
        );
    }
}

fn all_agree(language: Language) {
    go_by_theorems(language);
    stop_only_where_they_must(language);
    // Java has no numbers past 64 bits, so it gets no program where the limits call for them.
    let [wide_lists, wide_kinds] = if language == Language::Java {
        [1, 2]
    } else {
        [0, 0]
    };
    assert_eq!(
        agree(&ON_LISTS, language, "all"),
        ON_LISTS.len() - wide_lists
    );
    assert_eq!(agree(&KINDS, language, "all"), KINDS.len() - wide_kinds);
    assert!(agree(&RANDOM, language, "all") >= 18);
    if language == Language::Java {
        return;
    }
    // Without a layout or a limit, a program takes numbers past 64 bits, and any that a period decides.
    let usual = |(rules, heaps, input): (&str, bool, String)| {
        let (game, contest) = (
            Game::parse(rules).unwrap(),
            Contest::default().heaps(heaps).conjecture(true),
        );
        let output = game.judge_with(&input, &contest, &budget()).unwrap().output;
        Problem(game, contest, input, output)
    };
    let (long, wide) = ("7".repeat(5000), "9".repeat(35));
    let problems = [
        ("kayles", true, format!("2 2 {long} 5 1 {long}")),
        ("wythoff", false, format!("3 3 5 {wide} {wide} 4 {wide}")),
        (
            "half",
            true,
            "2 2 1000000000000 2000000000001 2 77 78".into(),
        ),
    ];
    assert_eq!(agree(&problems.map(usual), language, "all"), 3);
    // A search that tried every option would walk through all smaller heaps.
    let game =
        Game::parse("move n/d for d in divisors(n) if d > 1 and d % 2 == 1; take 1 if n > 1")
            .unwrap();
    let contest = Contest::default().input("(n)* until 0 0").max("10^9");
    let (input, output) = (
        "999999999 536870912 999999986 0 0".into(),
        "First\nSecond\nSecond\n".into(),
    );
    assert_eq!(
        agree(&[Problem(game, contest, input, output)], language, "all"),
        1
    );
}

/// Each game has numbers that leave the limits of its input, or an input that breaks a promise.
fn stop_only_where_they_must(language: Language) {
    let plain = |layout: &str, max: &str| Contest::default().input(layout).max(max).words("W", "L");
    let scores = |layout: &str| Contest::default().input(layout).print("{score}");
    let k_from_0 = || plain("(n k)*", "10^18").limit("k", "0..10^18");
    /// An input and its answer. `None` is a refusal.
    type Exchange<'a> = (&'a str, Option<&'a str>);
    // Only Python has numbers for the factorials.
    let factorials = Some("W L").filter(|_| language == Language::Python);
    #[rustfmt::skip]
    let problems: [(&str, Contest, &[Exchange]); 15] = [
        ("position n, t = 0; move (n-k, t+3) for k in squares if t < 12", plain("n*", "11"), &[("7 8 9", Some("L L W"))]),
        ("position n, p = 1; move (n-1, p*n) if p >= 1", plain("n*", "30"), &[("19 20", Some("W L")), ("21 30", factorials)]),
        ("position n where n >= 1; move n*k for k in 2..9 if n < 1000", plain("n*", "10"), &[("3 4 7", Some("W L W")), ("0", None)]),
        ("move n*k for k in 2..9 if 100 < n < 1000; take 1 if n <= 100", plain("n*", "1000"), &[("100 111 112", Some("L L W"))]),
        ("take isqrt(n); move n-k/10 for k in 10.. if k < 45", plain("n*", "21"), &[("19 20", Some("W L"))]),
        ("left move [j, n-1-j] for j in 1..n-2", plain("n*", "21"), &[("2 3", Some("L W"))]),
        ("param k; take 1..k", k_from_0(), &[("5 0  5 2  6 2", Some("L W L"))]),
        ("param k; take 1, 2, k", k_from_0().print("{take}"), &[("7 0  3 0  3 3", Some("1 0 3"))]),
        ("param a, b where a < b; take a, b", plain("(n a b)*", "99").limit("a", "0..9"), &[("3 0 2", Some("W")), ("3 2 2", None)]),
        ("take 2, 3, 5", plain("n*", "10^9").limit("n", "5..10^9"), &[("7", Some("L")), ("4", None), ("1e9", None), ("7x", None)]),
        ("take 2, 3, 5", plain("n*", "10^99").limit("n", "9.."), &[("14 9", Some("L W")), ("8", None), ("1e9", None)]),
        ("take 1..b; position a, b", plain("(a b)* until 0", "99"), &[("0 5  3 1  0 0", Some("L W")), ("3 1  0", Some("W"))]),
        ("position row a; move (x, ...r) -> r score sum(x for x in r) - 3*x; move (...l, x) -> l score x", scores("(c a*c)*"), &[("3 1 5 9  4 4 1 7 2", Some("7 -8"))]),
        ("position row a where len(a) < 5; move (x, ...r) -> r if x > 0 and sum(y/x for y in r) < 9 score x", scores("(c a*c)*"), &[("2 0 3  4 2 3 0 1", Some("0 -1")), ("5 1 1 1 1 1", None)]),
        ("param k; position row a; move (...l, ...r) -> r if 1 <= len(l) <= k score sum(l)", scores("c k a*c"), &[("5 2  3 1 4 1 5", Some("4"))]),
    ];
    for (rules, contest, runs) in problems {
        let program = Game::parse(rules)
            .unwrap()
            .code_with(language, &contest, &short())
            .expect(rules);
        let mut built = build("all", language, &program);
        for &(input, expected) in runs {
            let printed = built
                .answer(input)
                .ok()
                .map(|lines| lines.trim().replace('\n', " "));
            assert_eq!(printed.as_deref(), expected, "{input}\n{program}");
        }
    }
}

#[test]
fn a_rust_program_agrees_with_judge() {
    let first = [problem("param k; take 1, 2, k", "t (n k)*t", "10^18", AWKWARD).unwrap()];
    assert_eq!(agree(&first, Language::Rust, "first"), 1);
}

#[test]
#[ignore = "compiles many programs"]
fn rust_programs() {
    all_agree(Language::Rust);
}

#[test]
#[ignore = "needs g++"]
fn cpp_programs() {
    all_agree(Language::Cpp);
}

#[test]
#[ignore = "needs python3"]
fn python_programs() {
    all_agree(Language::Python);
}

#[test]
#[ignore = "needs javac"]
fn java_programs() {
    all_agree(Language::Java);
}

#[test]
fn wide_numbers_are_used_only_where_they_are_needed() {
    let program = |max| {
        Game::parse("wythoff")
            .unwrap()
            .code_with(Language::Cpp, &Contest::default().max(max), &budget())
            .unwrap()
    };
    assert!(!program("10^18").contains("__int128") && program("10^19").contains("__int128"));
}

#[test]
fn no_program_searches_more_positions_than_there_is_time_for() {
    let game =
        Game::parse("position a, b; symmetric; take squares; move (a-k, b-k) for k in primes")
            .unwrap();
    let error = game
        .code_with(Language::Cpp, &Contest::default().max("10^9"), &short())
        .unwrap_err();
    assert!(error.to_string().contains("there are too many"), "{error}");
}

#[test]
fn a_computing_program_says_how_many_steps_it_takes() {
    let program = |max| {
        Game::parse("grundy")
            .unwrap()
            .program(Language::Cpp, &Contest::default().max(max), &short())
            .unwrap()
    };
    // Each of 10^6 heaps has up to 5*10^5 splits.
    let (small, large) = (program("1000"), program("10^6"));
    assert!(small.source.contains("about 5*10^5 steps") && small.warning.is_none());
    assert!(
        large.source.contains("about 5*10^11 steps") && large.warning.unwrap().contains("5*10^11")
    );
}
