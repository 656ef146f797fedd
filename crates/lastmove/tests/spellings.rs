//! What people type or paste is read as they meant it, or refused with a mend that works.

use crate::common::budget;
use lastmove::Game;
use lastmove::front::Place;

fn rows(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.lines().map(|line| line.split_once('\t').unwrap())
}

#[test]
fn spellings_that_are_read() {
    for (typed, meant) in rows(include_str!("data/spellings/read.tsv")) {
        let game = Game::parse(typed).unwrap_or_else(|error| panic!("{typed}: {error}"));
        assert_eq!(
            (game.to_string().as_str(), game.warnings()),
            (meant, &[][..]),
            "{typed}"
        );
    }
}

#[test]
fn each_mend_is_the_users_own_rule_and_parses() {
    for (typed, meant) in rows(include_str!("data/spellings/mended.tsv")) {
        let error = Game::parse(typed).expect_err(typed);
        let mends: Vec<&str> = Place::of(&error)
            .expect(typed)
            .mend
            .split('`')
            .skip(1)
            .step_by(2)
            .collect();
        assert_eq!(mends.first(), Some(&meant), "{error}");
        for mend in mends {
            Game::parse(mend).unwrap_or_else(|refusal| panic!("{typed}: {refusal}"));
        }
    }
}

#[test]
fn a_doubtful_spelling_keeps_its_meaning_and_gets_a_warning() {
    for (typed, meant, other) in [
        ("take [1, 3]", "take 1, 3", "`1..3`"),
        ("take 1, 2, 4, 8..", "take 1, 2, 4, 8..", "`powers(2)`"),
        (
            "take 1 if n+1 mod 3 == 0",
            "take 1 if (n+1) % 3 == 0",
            "`(n+1) % 3`",
        ),
        (
            "take 1 if n = 10^3 mod 7",
            "take 1 if n == 10^3 % 7",
            "`n = 10^3 (mod 7)`",
        ),
        (
            "take 1 if n = (1+3) mod 3",
            "take 1 if n == (1+3) % 3",
            "`n = (1+3) (mod 3)`",
        ),
        (
            "take 1 if n mod 2*3 == 0",
            "take 1 if n % 2*3 == 0",
            "`(n % 2)`",
        ),
        ("move [n-1] * 2 + 1", "move [n-1] * (2+1)", "`(2+1)` copies"),
    ] {
        let game = Game::parse(typed).unwrap();
        assert_eq!(game.to_string(), meant);
        assert!(
            matches!(game.warnings(), [only] if only.contains(other)),
            "{typed}: {:?}",
            game.warnings()
        );
        assert!(
            game.solve(Some("3"), &budget())
                .unwrap()
                .to_json()
                .contains("\"warnings\"")
        );
    }
}

#[test]
fn no_word_is_newly_reserved() {
    let released = "param position where take all but move octal hex symmetric misere left right for in if and or not \
                    to squares primes fibonacci powers divisors min max gcd xor";
    assert_eq!(lastmove_check::KEYWORDS, released);
    let spelt = "abs floor ceil isqrt golden digits pick is at most least any from between exactly either away stones \
                 even odd a prime square power inf half more when format";
    for name in spelt.split(' ') {
        let rules = format!("position {name}; take 1..{name}/2 if {name} > 1");
        assert_eq!(
            Game::parse(&rules)
                .unwrap_or_else(|error| panic!("{error}"))
                .to_string(),
            rules
        );
    }
}
