//! The check of each move that is shown, against the naive interpreter.

use crate::common::rules::*;
use crate::common::*;
use lastmove::Game;
use lastmove_check::{Int, Side, Tree};
use proptest::prelude::*;

fn tree(rules: &str) -> Tree {
    serde_json::from_str(&Game::parse(rules).unwrap().to_json()).unwrap()
}

fn judge(tree: &Tree, heap: &[i128], side: Side, left: &[Heap]) -> Option<bool> {
    let exact = |heap: &[i128]| Vec::from_iter(heap.iter().map(|&x| Int::from(x)));
    lastmove_rules::referee::judge(
        tree,
        &[],
        &exact(heap),
        side,
        left.iter().map(|heap| (exact(heap), Int::ONE)),
    )
}

#[test]
fn illegal_moves_are_caught() {
    for (rules, heap, left) in [
        ("take 2, 3, 5", vec![9], vec![vec![5]]),
        ("take all but 2", vec![9], vec![vec![7]]),
        ("left take 1; right take 2", vec![9], vec![vec![7]]),
        (
            "position n where n % 2 == 1; take 1, 2",
            vec![9],
            vec![vec![8]],
        ),
        ("kayles", vec![9], vec![vec![3], vec![3]]),
        ("grundy", vec![8], vec![vec![4], vec![4]]),
        (
            "position a, b; symmetric; take 1, 2",
            vec![5, 5],
            vec![vec![4, 4]],
        ),
        ("move [1..n-1] if n > 0", vec![4], vec![vec![1], vec![2]]),
        ("move [n/3] * 3 if n > 0", vec![9], vec![vec![3], vec![3]]),
    ] {
        assert_eq!(
            judge(&tree(rules), &heap, Side::Left, &left),
            Some(false),
            "{rules}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn exactly_the_legal_moves_pass(rules in prop_oneof![mixed(), splitting(), two_coordinates(), partizan()], a in 0..12i128, b in 0..6i128) {
        let naive = Naive::new(tree(&rules));
        let heap = &[a, b][..naive.game.position.len()];
        for side in [Side::Left, Side::Right].into_iter().filter(|_| naive.is_position(heap)) {
            let legal = naive.options(heap, side);
            for option in &legal {
                prop_assert_ne!(judge(&naive.game, heap, side, option), Some(false), "{:?}", option);
            }
            for size in 0..a {
                let option = vec![[size, b][..heap.len()].to_vec()];
                let is_allowed = judge(&naive.game, heap, side, &option) == Some(true);
                // A code's "nothing" is shown as heap 0.
                let is_nothing = size == 0 && legal.contains(&Vec::new());
                prop_assert!(!is_allowed || is_nothing || legal.contains(&option), "{:?}", option);
            }
        }
    }
}
