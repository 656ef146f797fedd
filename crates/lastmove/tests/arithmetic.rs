//! The checker's automata for linear and modular conditions, against plain arithmetic.

use crate::common::*;
use lastmove_check::{Bound, Digits, Meter, Scope, Space, Tree};
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn automata_accept_what_conditions_say(
        (p, q, c) in (-9..10, -9..10, -300..300),
        (modulus, rest) in (1..13, 0..13),
        (kind, relation) in (0..6usize, prop::sample::select(vec!["==", "!=", "<", "<=", ">", ">="])),
        base in 1..4u8,
    ) {
        let (p, q) = if base == 1 { (p % 3, q % 3) } else { (p, q) };
        let form = format!("(({p})*a + ({q})*b + ({c}))");
        let cond = [
            format!("{form} {relation} 0"),
            format!("{form} % {modulus} {relation} {rest}"),
            format!("{form} % {modulus} in (1, {rest}..14)"),
            format!("{form} % {modulus} {relation} b % {modulus}"),
            format!("{form} % {modulus} {relation} a"),
            format!("gcd({form}, {modulus}) {relation} {rest}"),
        ];
        let rules = format!("position a, b where {}; take 1", cond[kind]);
        let tree: Tree = serde_json::from_str(&lastmove::Game::parse(&rules).unwrap().to_json()).unwrap();
        let (naive, meter) = (Naive::new(tree.clone()), Meter::new(Default::default()));
        let (game, digits) = (lastmove_check::Normal::new(&tree, &meter).unwrap(), if base == 1 { Digits::Zeckendorf } else { Digits::Base(base) });
        let space = Space::new(digits, &meter).unwrap();
        let set = space.cond(&Scope::of(&["a", "b"]), &game.domain.clone().unwrap(), Bound::Exact).unwrap();
        let set = space.and(&set, &space.all(&[0, 1]).unwrap()).unwrap();
        for heap in (0..2500i128).map(|code| [code % 50 * 7 % 331, code / 50 * 3]) {
            let accepted = set.accepts(&heap.map(|x| digits.write(&x.into())));
            prop_assert_eq!(accepted, naive.is_position(&heap), "{} at {:?}", rules, heap);
        }
    }
}

#[test]
fn the_facts_that_proofs_cite_have_no_exception() {
    let (binary, fibonacci) = (Digits::Base(2), Digits::Zeckendorf);
    for (digits, premise, fact) in [
        (
            binary,
            "0 < k < lowplace(x, 2)",
            "lowplace(max(x-k, 0), 2) == lowplace(k, 2) <= k",
        ),
        (
            binary,
            "0 < k == lowplace(x, 2) < x",
            "lowplace(max(x-k, 0), 2) > k",
        ),
        (
            binary,
            "x >= 0",
            "digitsum(xor(x, k), 2) % 2 == xor(digitsum(x, 2) % 2, digitsum(k, 2) % 2)",
        ),
        (
            binary,
            "0 < k <= x and lowplace(k, 2) < lowplace(x, 2)",
            "lowplace(max(x-k, 0), 2) == lowplace(k, 2)",
        ),
        (
            binary,
            "0 < k < x and lowplace(k, 2) == lowplace(x, 2)",
            "lowplace(max(x-k, 0), 2) > lowplace(x, 2)",
        ),
        (fibonacci, "0 < k < lowfib(x)", "lowfib(max(x-k, 0)) <= 2*k"),
        (
            fibonacci,
            "0 < k == lowfib(x) < x",
            "lowfib(max(x-k, 0)) > 2*k",
        ),
        (fibonacci, "k >= 1 and x == golden(k)", "k == golden(x)-x+1"),
        (
            fibonacci,
            "k >= 1 and x == golden(k)+k",
            "golden(k) == golden(x)-x",
        ),
    ] {
        let exceptions = |cond: String| {
            let game =
                lastmove::Game::parse(&format!("position x, k where {cond}; take 1")).unwrap();
            let (tree, meter): (Tree, _) = (
                serde_json::from_str(&game.to_json()).unwrap(),
                Meter::new(Default::default()),
            );
            let domain = lastmove_check::Normal::new(&tree, &meter)
                .unwrap()
                .domain
                .clone()
                .unwrap();
            !Space::new(digits, &meter)
                .unwrap()
                .cond(&Scope::of(&["x", "k"]), &domain, Bound::Exact)
                .unwrap()
                .is_empty()
        };
        assert!(
            exceptions(premise.into()) && !exceptions(format!("{premise} and not ({fact})")),
            "{fact}"
        );
    }
}
