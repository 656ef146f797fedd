//! Misère and partizan sums by their values, against the search over whole positions.

use crate::common::rules::*;
use crate::common::*;
use lastmove::{
    Budget, Certainty, CountOptions, Entries, ErrorKind, Format, Game, ProveOptions, Quantity,
};
use lastmove_check::theorems::quotient::options;
use lastmove_check::{Certificate, Established, HeapTheorem, Limits, Meter, Normal, Side};
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::time::Duration;

fn short() -> Budget {
    budget().time(Some(Duration::from_millis(600)))
}

fn certificate(rules: &str, options: ProveOptions) -> Option<Certificate> {
    let proof = Game::parse(rules)
        .unwrap()
        .prove_with(&options, &short())
        .ok()?;
    assert!(proof.write(Format::Text).unwrap().contains("Invariant"));
    Some(Certificate::parse(&proof.write(Format::Certificate).unwrap()).unwrap())
}

/// The sums of up to `count` heaps up to `last`, with at most so many stones.
fn sums(count: usize, last: i128, stones: i128) -> Vec<Vec<Heap>> {
    let with = |heap: i128| {
        sums(count - 1, heap, stones - heap)
            .into_iter()
            .map(move |rest| [rest, vec![vec![heap]]].concat())
    };
    [Vec::new()]
        .into_iter()
        .chain((0..=last.min(stones)).filter(|_| count > 0).flat_map(with))
        .collect()
}

/// Whether the checker accepts it. If it does, the quotient must call each small sum rightly.
fn quotient_is_true(certificate: Certificate) -> bool {
    let mut naive = Naive::new(certificate.game.clone());
    let Ok(verified) = HeapTheorem::check(certificate, Limits::default()) else {
        return false;
    };
    let Established::Quotient(_, quotient) = verified.established() else {
        panic!("{}", verified.statement())
    };
    for sum in sums(4, 13, 13)
        .into_iter()
        .filter(|sum| sum.iter().all(|heap| naive.is_position(heap)))
        .collect::<Vec<_>>()
    {
        let product = sum.iter().try_fold(0, |x, heap| {
            Some(
                quotient
                    .monoid()
                    .times(x, quotient.element(&heap[0].into())?),
            )
        });
        assert!(
            product.is_none_or(|x| quotient.monoid().is_losing(x) == naive.loses(&sum, Side::Left)),
            "{} at {sum:?}",
            verified.statement()
        );
    }
    true
}

fn canonical(rules: &str, position: &str) -> Option<String> {
    Game::parse(rules)
        .unwrap()
        .solve(Some(position), &budget())
        .unwrap()
        .answer
        .unwrap()
        .canonical
}

fn amounts() -> impl Strategy<Value = String> {
    let set = || prop::collection::btree_set(1..7u32, 1..3);
    (set(), set()).prop_map(|(left, right)| {
        format!("left take {}; right take {}", listed(&left), listed(&right))
    })
}

proptest! {
    #![proptest_config(sampled(40))]

    #[test]
    fn the_checker_lists_the_options_that_the_rules_give(rules in prop_oneof![one_heap(), with_functions(), splitting(), mixed()]) {
        let ((_, naive), meter) = (both(&rules), Meter::new(Limits { steps: 1 << 26, ..Limits::default() }));
        let normal = Normal::new(&naive.game, &meter).unwrap().into_heaps().unwrap();
        for heap in (0..16).filter(|&heap| !normal.partizan && naive.is_position(&[heap])) {
            let Ok(listed) = options(&normal, heap as usize, &meter) else { continue };
            let heaps = |(heaps, copies): (Vec<usize>, lastmove_check::Int)| Vec::from_iter(heaps.repeat(copies.try_into().unwrap()).into_iter().map(|size| vec![size as i128]));
            let listed: BTreeSet<_> = listed.into_iter().map(|option| naive.tidy(heaps(option))).collect();
            prop_assert_eq!(listed, naive.successors(&[vec![heap]], Side::Left));
        }
    }

    #[test]
    fn quotients_and_their_alterations_are_true_or_rejected(
        rules in prop_oneof![one_heap(), splitting(), octal()],
        changes in prop::collection::vec((0..3usize, any::<prop::sample::Index>(), any::<prop::sample::Index>()), 12),
    ) {
        let Some(found) = certificate(&format!("{rules}; misere"), ProveOptions::of(Quantity::Quotient).up_to("10")) else { return Ok(()) };
        prop_assert!(quotient_is_true(found.clone()));
        for (kind, place, other) in changes {
            let mut altered = found.clone();
            let lastmove_check::Hints::Quotient(proof) = &mut altered.proof else { unreachable!() };
            match kind {
                0 => *place.get_mut(&mut proof.values) = other.index(proof.losing.len()) as u16,
                1 => proof.values.push(other.index(proof.losing.len()) as u16),
                _ => proof.period = Some(place.index(proof.values.len()) as u32),
            }
            if altered != found {
                quotient_is_true(altered);
            }
        }
    }

    #[test]
    fn a_form_is_the_same_exactly_where_the_values_are(rules in amounts()) {
        // The negative of a heap is that heap with the sides exchanged, which is the second coordinate 1 here.
        let (left, right) = rules.split_once("; ").map(|(left, right)| (&left[5..], &right[6..])).unwrap();
        let mirrored = format!("position n, s; left {left} if s == 0; right {right} if s == 0; right {left} if s == 1; left {right} if s == 1");
        let (game, mut naive) = (Game::parse(&rules).unwrap(), both(&mirrored).1);
        let Entries::Text(forms) = game.table("17", Some(Quantity::Canonical), &budget()).unwrap().entries else { unreachable!() };
        for (a, b) in (0..forms.len()).flat_map(|a| (0..a).map(move |b| (a, b))).filter(|&(a, _)| forms[a] != "?") {
            let difference = [vec![a as i128, 0], vec![b as i128, 1]];
            prop_assert_eq!(forms[a] == forms[b], [Side::Left, Side::Right].iter().all(|&side| naive.loses(&difference, side)));
        }
    }

    #[test]
    fn partizan_sums_have_the_outcome_class_of_the_whole_search(rules in prop_oneof![amounts(), partizan()], sum in prop::collection::vec(0..9i128, 1..5)) {
        let ((game, mut naive), sum) = (both(&rules), Vec::from_iter(sum.into_iter().map(|heap| vec![heap])));
        let answer = game.solve(Some(&write_position(&sum)), &short()).unwrap().answer.unwrap();
        let [left, right] = [Side::Left, Side::Right].map(|side| usize::from(!naive.loses(&sum, side)));
        prop_assert!(!game.is_partizan() || answer.outcome.unwrap().to_string() == ["second", "left", "right", "first"][left + 2 * right]);
    }

    #[test]
    fn a_period_of_forms_is_true_or_rejected(rules in amounts(), shift in 0..3u32) {
        let Some(mut found) = certificate(&rules, ProveOptions::of(Quantity::Canonical)) else { return Ok(()) };
        let lastmove_check::Hints::Gain(proof) = &mut found.proof else { unreachable!() };
        // The heap before the preperiod, and a shorter period, have been seen to fail.
        match shift {
            0 if proof.preperiod > 0 => proof.preperiod -= 1,
            1 => proof.period -= 1,
            _ => proof.gain.push([vec![proof.gain.len() - 1], vec![]]),
        }
        prop_assert!(HeapTheorem::check(found, Limits::default()).is_err());
    }
}

#[test]
fn forms_are_written_as_in_the_literature() {
    // Heap h of this game has the options that the row lists for it. Heap 0 is 0, 1 is 1, 2 is -1 and 3 is *.
    let form = |options: &[(&str, &str)]| {
        let all = [("0", ""), ("", "0"), ("0", "0")]
            .iter()
            .chain(options)
            .zip(1..);
        let rule = |side: &str, set: &str, heap| {
            (!set.is_empty()).then(|| format!("{side} move k for k in {set} if n == {heap}"))
        };
        let rules: Vec<String> = all
            .flat_map(|((left, right), heap)| {
                [rule("left", left, heap), rule("right", right, heap)]
            })
            .flatten()
            .collect();
        canonical(&rules.join("; "), &(3 + options.len()).to_string()).unwrap()
    };
    for (options, text) in [
        (&[("0", "1")][..], "1/2"),
        (&[("2", "0"), ("4", "0")], "-1/4"),
        (&[("0, 3", "0, 3")], "*2"),
        (&[("0", "3")], "^"),
        (&[("0, 3", "0")], "^*"),
        (&[("3", "0"), ("4", "0")], "vv*"),
        (&[("1", "1")], "1*"),
        (&[("1", "0")], "{1|0}"),
        (&[("1", "2")], "+-1"),
        (&[("1", "0"), ("1", ""), ("5", "4")], "{2||1|0}"),
        (&[("0", "2"), ("0", "4")], "Tiny(1)"),
        (&[("1", "0"), ("4", "0")], "Miny(1)"),
        (&[("0", "0, 3"), ("0", "4")], "^<2>"),
        (&[("3", "0"), ("0, 3", "4")], "^<2>*"),
        (&[("0", "3"), ("4", "3")], "^[2]"),
        (&[("0, 3", "0"), ("0, 4", "0")], "^[2]*"),
        (&[("0", "3"), ("3", "0"), ("3, 4", "3, 5")], "+-{*,^}"),
    ] {
        assert_eq!(form(options), text);
    }
}

#[test]
fn huge_sums_are_added_by_value() {
    assert_eq!(
        canonical("cutcake", "[[(8, 2)] * 10^9, (1, 3)]").unwrap(),
        "-2999999998"
    );
    assert_eq!(
        canonical("left take 1; right take 2, 3", "[10^18, 5]").unwrap(),
        "v999999999999999995*"
    );
    let answer = Game::parse("left take 1, 3; right take 2, 3")
        .unwrap()
        .solve(Some("60"), &budget())
        .unwrap()
        .answer
        .unwrap();
    assert!(answer.canonical.is_none() && answer.outcome.is_some());

    let kayles = Game::parse("kayles; misere").unwrap();
    let solve = |position: &str| {
        kayles
            .solve(Some(position), &budget())
            .unwrap()
            .answer
            .unwrap()
    };
    let answer = solve("[[10^18] * 10^9, 30, 1..10^17]");
    assert!(answer.basis == Certainty::Proved && !solve(&answer.winning_move.unwrap()).first_wins);
    // The splits of 10^18 are endless to list, and only their repeating shows that there is no other move.
    let all = kayles
        .solve_all_moves("[10^18, 10^18, 1]", &budget())
        .unwrap()
        .answer
        .unwrap();
    assert!(
        all.moves
            .unwrap()
            .iter()
            .take(5)
            .all(|after| !solve(after).first_wins)
    );
    let count = |to: &str| {
        kayles
            .count(&CountOptions::to(to), &budget())
            .unwrap()
            .losing
    };
    assert_eq!(count("10^30"), "5");
}

#[test]
fn tame_heaps_are_decided_by_their_genus() {
    let (game, mut naive) = both("position a, b; symmetric; take 1..; misere");
    let sum = [vec![3, 1], vec![1, 1], vec![2, 0]];
    let answer = game
        .solve(Some(&write_position(&sum)), &budget())
        .unwrap()
        .answer
        .unwrap();
    assert_eq!(answer.first_wins, !naive.loses(&sum, Side::Left));
    // No search over whole positions reaches these.
    for (rules, position, first_wins) in [
        ("wythoff; misere", "[(40, 90), (40, 90)]", false),
        ("lasker; misere", "[300, 301, 301]", true),
    ] {
        let answer = Game::parse(rules)
            .unwrap()
            .solve(Some(position), &budget())
            .unwrap()
            .answer
            .unwrap();
        assert_eq!(answer.first_wins, first_wins, "{rules}");
        assert_ne!(answer.basis, Certainty::Conjectured, "{rules}");
    }
}

#[test]
fn published_quotients_are_found() {
    // The orders are from Plambeck and Siegel, "Misère quotients for impartial games".
    for (code, order, period) in [
        ("0.123", "20", "5"),
        ("0.77", "40", "12"),
        ("0.15", "42", "10"),
        ("0.644", "172", "442"),
    ] {
        let quotient = Game::parse(&format!("{code}; misere"))
            .unwrap()
            .solve(None, &budget())
            .unwrap()
            .quotient
            .unwrap();
        assert_eq!(
            (
                quotient.status,
                quotient.order.unwrap(),
                quotient.period.unwrap()
            ),
            (Certainty::Proved, order.into(), period.into())
        );
    }
}

#[test]
fn a_quotient_that_grows_stops_and_says_how_far_it_is_known() {
    let game = Game::parse("0.07; misere").unwrap();
    for budget in [
        budget().time(Some(Duration::from_millis(20))),
        budget().memory(200_000),
        budget(),
    ] {
        let quotient = game.solve(None, &budget).unwrap().quotient.unwrap();
        assert!(
            quotient.status == Certainty::Computed
                && (10..=33).contains(&quotient.up_to.unwrap().parse().unwrap())
        );
    }
    let error = game.prove(Quantity::Quotient, &short()).unwrap_err();
    assert!(
        error.kind() != ErrorKind::Input && error.to_string().contains("was followed to heap"),
        "{error}"
    );
}

#[test]
fn stored_certificates_are_accepted() {
    let stored = |text: &str| Certificate::parse(text).unwrap();
    assert!(
        [
            include_str!("data/sums/quotient.json"),
            include_str!("data/sums/partial.json")
        ]
        .map(stored)
        .into_iter()
        .all(quotient_is_true)
    );
    let gain = HeapTheorem::check(
        stored(include_str!("data/sums/gain.json")),
        Limits::default(),
    )
    .unwrap();
    assert_eq!(
        gain.statement(),
        "From heap 5 on, making a heap larger by 1 adds {0|*,0} to its value."
    );
}

#[test]
fn sorted_sums_are_counted_as_they_are_solved() {
    for rules in [
        "left take 1; right take 2",
        "left take 2, 3; right take 1, 4, 7",
        "lasker; misere",
        "0.123; misere",
    ] {
        let (game, mut naive) = both(rules);
        let triples = (1..=5).flat_map(|a| {
            (a..=5).flat_map(move |b| (b..=5).map(move |c| [vec![a], vec![b], vec![c]]))
        });
        let lost = triples
            .filter(|heaps| naive.loses(heaps, lastmove_check::Side::Left))
            .count();
        let count = game
            .count(&lastmove::CountOptions::to("5").heaps(3, true), &budget())
            .unwrap();
        assert_eq!(
            (count.winning, count.losing),
            ((35 - lost).to_string(), lost.to_string()),
            "{rules}"
        );
    }
}

#[test]
fn a_switch_has_brackets_round_a_value_of_several_parts() {
    // Heaps 1 and 2 are 1 and -1, heap 3 is star and heap 4 up. From 5 each player can reach the negative of the other's option.
    let parts = "left move [] if n == 1; right move [] if n == 2; move [] if n == 3; left move [] if n == 4; right move 3 if n == 4; \
        left move 3 if n == 6; right move [] if n == 6";
    let form = |left: &str, right: &str| {
        let game = Game::parse(&format!(
            "{parts}; left move {left} if n == 5; right move {right} if n == 5"
        ))
        .unwrap();
        game.solve(Some("5"), &budget())
            .unwrap()
            .answer
            .unwrap()
            .canonical
            .unwrap()
    };
    assert_eq!(
        [
            form("[1, 4]", "[2, 6]"),
            form("[1, 3]", "[2, 3]"),
            form("1", "2")
        ],
        ["+-(1^)", "+-(1*)", "+-1"]
    );
}
