//! Spellings that mean the same, and snapshots of messages and proofs.

use crate::common::budget;
use lastmove::{ErrorKind, Format, Game, Quantity};

#[test]
fn spellings_of_one_game() {
    for (clean, spellings) in [
        (
            "take 2, 3, 5",
            &[
                "2,3,5",
                "2 3 5",
                "{2, 3, 5}",
                "S(2,3,5)",
                "S = {2,3,5}",
                "TAKE 2, 3 or 5",
                "take 2, 3, or 5;",
                "\u{feff}# stones\r\n\r\ntake\t2,\r\n3,\u{a0}5\r\n",
                "take (2, 3, 5)",
                "Stones",
            ][..],
        ),
        (
            "take 26, 104, 313",
            &["26,104,313", "take 26,104,\n313\x1a"],
        ),
        (
            "take 1..4",
            &["take 1 to 4", "take 1..=4", "1..4", "take 1 .. 4"],
        ),
        (
            "octal 0.77",
            &["0.77", ".77", "·77", "0·77", "OCTAL .77", "Kayles"],
        ),
        ("octal 0.77; misere", &["Misère\nkayles"]),
        ("hex 0.3F", &["HEX 0.3f"]),
        (
            "take 1..n/2 if n % 3 != 2 and n <= 10^9",
            &[
                "take 1..N / 2 IF n mod 3 ≠ 2 && n ≤ 10⁹",
                "take 1..n/2 if (n%3 != 2) and (n) <= 10**9",
            ],
        ),
        (
            "position a, b; move (a-1, b)",
            &["move (a−1, b)\nposition (a, b)"],
        ),
    ] {
        for spelling in spellings {
            assert_eq!(
                Game::parse(spelling)
                    .unwrap_or_else(|error| panic!("{error}"))
                    .to_string(),
                clean,
                "{spelling}"
            );
        }
    }
}

#[test]
fn precedence_and_numbers() {
    let game = Game::parse("take 1").unwrap();
    for (text, value) in [
        ("2^3^2", "512"),
        ("-2^2+5", "1"),
        ("(-7)/2+4", "0"),
        ("(-7)%4", "1"),
        ("1e9+7", "1000000007"),
        ("1_000", "1000"),
        ("2*10**5", "200000"),
        ("gcd(12, 18, 27)", "3"),
        ("10-3-2", "5"),
    ] {
        assert_eq!(
            game.solve(Some(text), &budget())
                .unwrap()
                .answer
                .unwrap()
                .position,
            value,
            "{text}"
        );
    }
}

#[test]
fn contest_input_as_people_save_it() {
    let judge = |rules, input, heaps| {
        Game::parse(rules)
            .unwrap()
            .judge(input, heaps, &budget())
            .unwrap()
    };
    for input in [
        "2\n7\n10\n",
        "\u{feff}2\r\n\r\n7\r\n10",
        " 2 7\u{a0}10 ",
        "2\r[7]\r1e1\r",
        "2\n007\n[ 10 ]\n\x1a",
    ] {
        assert_eq!(
            judge("take 2, 3, 5", input, false),
            [false, true],
            "{input:?}"
        );
    }
    assert_eq!(
        judge("take 1..3", "2\n2\n5 5\n3\n1 2 4", true),
        [false, true]
    );
    assert_eq!(judge("wythoff", "2\n3 5\n4\n5", false), [false, true]);
    assert_eq!(
        judge("fibonacci-nim", "2\n13\n(13, 13)", false),
        [false, true]
    );
}

fn refusal<T>(input: &str, result: Result<T, lastmove::Error>) -> String {
    let error = result
        .err()
        .unwrap_or_else(|| panic!("{input} was accepted"));
    assert_eq!(error.kind(), ErrorKind::Input, "{input}: {error}");
    format!(
        "{:?}\n{error}\n",
        input.chars().take(60).collect::<String>()
    )
}

#[test]
fn messages_for_bad_input() {
    let (deep, long) = (
        format!("take {}1{}", "(".repeat(300), ")".repeat(300)),
        format!("take 1{}", "+1".repeat(300)),
    );
    #[rustfmt::skip]
    let rules = [
        "", "take", "take 0", "take -2", "take 1-4", "take 1.4", "take 5..3", "take 1,000", "1, 2, 4, ...", "77", "tkae 2", "kayle",
        "0.78", "octal", "octal 77", "octal 1.7", "0.", "hex 0.3G", "0.[3]1", "take k", "take 2k for k in 1..", "take sqares",
        "take 1\nmove n-1/0", "param S; take S", "move n-1, n-2", "position a, b; move a-1", "take 1 if n", "take 1 // one",
        "take 1..1,500", "take 2, 5, 1,500", "take 2, 3, and 5", "take 1 if n & 1 == 0", "take 1 if n xor 3 == 0", "take 1; mis\u{fffd}re",
        "take 1..2/3*n", "take 1..n^(1/2)", "take 1..n^0.5", "take 1..sqrt(n)", "Alice takes 1 or 2", "lef take 1",
        "position a, b, c, d, e, f, g; symmetric; take 1",
        "take k for n in 1..3", "move n", "take 1; move n+2 if n == 3", "take n/(n-4)", "move k % n for k in 1.. if n > 0",
        "move [n, n-1] if n > 0; misere", &deep, &long,
    ];
    let solve =
        |rules: &str, position| Game::parse(rules).and_then(|game| game.solve(position, &budget()));
    let mut messages: Vec<String> = rules
        .iter()
        .map(|rules| refusal(rules, solve(rules, None)))
        .collect();
    for position in [
        "",
        "-4",
        "3 4 5",
        "3,4,5",
        "1,000",
        "2.5",
        "(1, 2)",
        "[1-4]",
        "[4..]",
        "10^10^10",
        "n",
        "[1, 2",
        "[12,345, 6,789]",
    ] {
        messages.push(refusal(position, solve("take 2, 3, 5", Some(position))));
    }
    messages.extend(["3", "(0, 2)"].map(|position| {
        refusal(
            position,
            solve("position a, b where a > 0; take 1", Some(position)),
        )
    }));
    for input in [
        "",
        "3\n1\n2\n",
        "1\n1\n2\n",
        "2\n1\nx\n",
        "1\n-4\n",
        "1\n1.5",
    ] {
        messages.push(refusal(
            input,
            Game::parse("take 2")
                .unwrap()
                .judge(input, false, &budget()),
        ));
    }
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn proofs_as_a_teacher_reads_them() {
    let write = |rules, of, format| {
        Game::parse(rules)
            .unwrap()
            .prove(of, &budget())
            .unwrap()
            .write(format)
            .unwrap()
    };
    let outcomes = [
        "take 2, 3, 5",
        "take 2, 4, 7",
        "take 1..3; misere",
        "left take 1, 3; right take 2, 3",
        "take 3, 12, 37, 49",
    ];
    let mut proofs = outcomes
        .map(|rules| write(rules, Quantity::Outcomes, Format::Text))
        .to_vec();
    proofs.extend(
        ["take 1, 3, 4", "kayles"].map(|rules| write(rules, Quantity::Values, Format::Text)),
    );
    proofs.extend([Format::Markdown, Format::Latex].map(|format| {
        write(
            "position my_heap; take 2^0, 5 % 3",
            Quantity::Outcomes,
            format,
        )
    }));
    insta::assert_snapshot!(proofs.join("\n----------\n\n"));
}

#[test]
fn an_error_carries_its_place_and_its_remedy() {
    use lastmove::front::{Place, Remedy, say};
    let rules = "take 2; move n/(n-3) if n > 2";
    let fault = Game::parse(rules)
        .unwrap()
        .solve(Some("3"), &budget())
        .unwrap_err();
    let place = Place::of(&fault).unwrap();
    assert_eq!(
        (&rules[place.bytes.clone()], place.in_rules),
        ("move n/(n-3) if n > 2", true)
    );

    let open = Game::parse("param k; take k")
        .unwrap()
        .solve(Some("5"), &budget())
        .unwrap_err();
    let voice = |remedy: &Remedy| format!("{remedy:?}");
    assert_eq!(
        say(&open, voice),
        "the parameter k has no value; Parameter(\"k\")"
    );
}

#[test]
fn a_proof_says_only_what_was_verified() {
    let cutting = "position m, n where m >= 1 and n >= 1; move [(a, n), (m-a, n)] for a in 1..m-1; move (m, 1) if n > 1";
    for (rules, says, never) in [
        (
            "position n where n <= 100; move n+k for k in 2, 9",
            "raises n by 2 or 9",
            "Taking",
        ),
        (
            "position row a; move (...l, x, ...r) -> (...l, x-k, ...r) for k in 1, 3 if x > max(l) and x >= max(r)",
            "the first of the largest",
            "a largest",
        ),
        (
            cutting,
            "The stronger statement gives each position",
            "The hypothesis gives each",
        ),
    ] {
        let proof = Game::parse(rules)
            .unwrap()
            .prove(lastmove::Quantity::Outcomes, &budget())
            .unwrap();
        let proof = proof.write(lastmove::Format::Text).unwrap();
        let proof = Vec::from_iter(proof.split_whitespace()).join(" ");
        assert!(proof.contains(says) && !proof.contains(never), "{proof}");
    }
}
