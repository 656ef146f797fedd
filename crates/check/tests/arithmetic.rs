//! The decision procedure for lists, against trying all small values.

use lastmove_check::arithmetic::{Affine, Prop, Unknowns};
use lastmove_check::{Limits, Meter, Relation};

const RELATIONS: [Relation; 6] = [
    Relation::Eq,
    Relation::Ne,
    Relation::Lt,
    Relation::Le,
    Relation::Gt,
    Relation::Ge,
];
/// Each of three unknowns is from -4 to 4.
const POINTS: i64 = 9 * 9 * 9;

/// Makes random terms and statements, each with its value at each point.
struct Maker {
    seed: u64,
    unknowns: Unknowns,
    names: Vec<(Affine, Vec<i64>)>,
}

impl Maker {
    fn below(&mut self, end: u64) -> i64 {
        self.seed = self
            .seed
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        ((self.seed >> 33) % end) as i64
    }

    fn term(&mut self, depth: u8) -> (Affine, Vec<i64>) {
        let (kind, small) = (
            self.below(if depth == 0 { 4 } else { 10 }),
            self.below(7) - 3,
        );
        if kind < 4 {
            return self
                .names
                .get(kind as usize)
                .cloned()
                .unwrap_or((Affine::number(small), vec![small; POINTS as usize]));
        }
        let ((a, xs), (b, ys), by) = (self.term(depth - 1), self.term(depth - 1), small.abs() + 2);
        let each = |work: &dyn Fn(i64, i64) -> i64| {
            xs.iter().zip(&ys).map(|(&x, &y)| work(x, y)).collect()
        };
        match kind {
            4 | 5 => (a.plus(small, &b), each(&|x, y| x + small * y)),
            6 => (
                self.unknowns.quotient(&a, &by.into()),
                each(&|x, _| x.div_euclid(by)),
            ),
            7 => (
                self.unknowns.remainder(&a, &by.into()),
                each(&|x, _| x.rem_euclid(by)),
            ),
            8 => (
                self.unknowns.choice(&a.is(Relation::Lt, &b), &a, &b),
                each(&|x, y| x.min(y)),
            ),
            _ => (self.unknowns.xor(&a, &b), each(&|x, y| x ^ y)),
        }
    }

    fn prop(&mut self, depth: u8) -> (Prop, Vec<bool>) {
        if depth == 0 {
            let ((a, xs), (b, ys), relation) = (
                self.term(2),
                self.term(1),
                RELATIONS[self.below(6) as usize],
            );
            return (
                a.is(relation, &b),
                xs.iter()
                    .zip(&ys)
                    .map(|(x, y)| relation.holds(x, y))
                    .collect(),
            );
        }
        let ((a, xs), (b, ys), is_or) = (
            self.prop(depth - 1),
            self.prop(depth - 1),
            self.below(3) > 0,
        );
        let truths = xs
            .iter()
            .zip(&ys)
            .map(|(&x, &y)| if is_or { x || !y } else { x && y });
        (if is_or { a.or(!b) } else { a.and(b) }, truths.collect())
    }
}

#[test]
fn only_true_statements_are_shown_and_nearly_all_of_them() {
    let (mut true_ones, mut shown) = (0, 0);
    for seed in 0..1500 {
        let mut maker = Maker {
            seed,
            unknowns: Unknowns::default(),
            names: Vec::new(),
        };
        for place in [1, 9, 81] {
            let unknown = maker.unknowns.fresh(|unknown| {
                unknown
                    .is_number(Relation::Ge, -4)
                    .and(unknown.is_number(Relation::Le, 4))
            });
            maker.names.push((
                unknown,
                (0..POINTS).map(|point| point / place % 9 - 4).collect(),
            ));
        }
        let (goal, truths) = maker.prop(2);
        let is_shown = maker.unknowns.follows(
            &[],
            goal,
            &Meter::new(Limits {
                steps: 30_000_000,
                ..Limits::default()
            }),
        ) == Ok(true);
        assert!(!is_shown || !truths.contains(&false), "seed {seed}");
        (true_ones, shown) = (
            true_ones + usize::from(!truths.contains(&false)),
            shown + usize::from(is_shown),
        );
    }
    assert!(
        true_ones > 200 && 100 * shown >= 95 * true_ones,
        "{shown} of {true_ones}"
    );
}
