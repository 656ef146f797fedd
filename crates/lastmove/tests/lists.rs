//! Games on lists and with a score, against searches that are written for each game and share nothing with the solver.

use crate::common::twins::{Entries, Twin, scored, text, unscored};
use crate::common::{budget, seeded};
use lastmove::front::Play;
use lastmove::{Certainty, Contest, ErrorKind, Format, Game, Proof, Quantity};
use proptest::prelude::*;
use std::collections::HashMap;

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
    let [movers, other] = twin.points(&list, true, &mut known);
    let answer = game
        .solve_all_moves(&text(&list), &brief)
        .unwrap()
        .answer
        .unwrap();
    prop_assert_eq!(answer.first_wins, movers > other);
    let is_scored = twin.rules.contains("score");
    prop_assert_eq!(
        (answer.score, answer.total),
        is_scored
            .then(|| ((movers - other).to_string(), movers.to_string()))
            .unzip()
    );
    let best = twin.moves(&list, true).into_iter().filter(|(next, score)| {
        (is_scored || movers > other)
            && twin.points(next, false, &mut known) == [other, movers - score]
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
#[ignore = "takes long; .ci/run runs it"]
fn what_is_guessed_or_proved_of_random_games_is_true() {
    let found = std::cell::Cell::new([0, 0]);
    proptest!(seeded(24), |(twin in unscored(), lists in prop::collection::vec(prop::collection::vec(0..7i64, 0..6), 40))| {
        let (game, mut known) = (Game::parse(&twin.rules).unwrap(), HashMap::new());
        let solution = game.solve(None, &budget().time(Some(std::time::Duration::from_secs(5)))).unwrap();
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
        assert!(answer.first_wins && answer.basis == Certainty::Proved);
        // The strategy for a long staircase has no plain words.
        assert_eq!(answer.case.is_some(), rules != "staircase");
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
    // No small list tells this game from Nim, but the heap 10^12+1 is lost.
    assert_ne!(far.outcomes.formula.as_deref(), Some("xor(a) == 0"));
}

#[test]
fn a_guess_answers_only_where_that_is_allowed_and_says_so() {
    // By Moore's theorem three equal heaps are lost, if a move may change two.
    let game = Game::parse("moore-bag").unwrap();
    let input = "1 3 1000000000 1000000000 1000000000";
    let ample = budget().time(Some(std::time::Duration::from_secs(30)));
    let allowing = game
        .judge_with(input, &Contest::default().conjecture(true), &ample)
        .unwrap();
    assert_eq!(allowing.output, "Second\n");
    let is_proved = game.solve(None, &ample).unwrap().is_certain();
    assert_eq!(
        allowing
            .conjecture
            .is_some_and(|caveat| caveat.contains("This is a conjecture")),
        !is_proved
    );
    let brief = budget().time(Some(std::time::Duration::from_secs(3)));
    assert_eq!(
        game.judge_with(input, &Contest::default(), &brief).is_ok(),
        is_proved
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
        "A best move is to take the right coin, scoring 3."
    );
    assert!(
        play.make("to (5, 1)", &budget())
            .unwrap_err()
            .to_string()
            .ends_with("you may take the left coin, scoring 4; or take the right coin, scoring 3")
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
