//! The conjecture that a family's least period or preperiod is a polynomial in its parameter, on residue classes.

use lastmove_check::{Cycle, Subject, list};
use num_integer::gcd;

const MAX_MODULUS: usize = 12;
const MAX_DEGREE: usize = 4;
/// A polynomial must fit so many more periods than it takes to find it.
const SPARE: usize = 6;

#[derive(Clone, Debug)]
pub struct Growth {
    name: String,
    /// Or else it is about the preperiod.
    is_period: bool,
    modulus: usize,
    /// For each remainder of the parameter, or for one.
    classes: Vec<(usize, Polynomial)>,
    /// The values of the parameter for which it held.
    pub held: std::ops::Range<usize>,
}

/// Its coefficients, the constant first, are all to be divided by `below`.
#[derive(Clone, Debug)]
struct Polynomial {
    above: Vec<i128>,
    below: i128,
}

impl Polynomial {
    /// Lagrange's, through points that are `step` apart.
    fn through(points: &[(usize, u64)], step: usize) -> Polynomial {
        let degree = points.len() - 1;
        let below = (1..=degree)
            .map(|factor| (factor * step) as i128)
            .product::<i128>();
        let mut above = vec![0; points.len()];
        for &(own, value) in points {
            let (mut term, mut weight) = (vec![i128::from(value)], below);
            for &(other, _) in points.iter().filter(|(other, _)| *other != own) {
                let (raised, kept) = ([&[0], &term[..]].concat(), term.iter().chain([&0]));
                term = raised
                    .iter()
                    .zip(kept)
                    .map(|(raised, kept)| raised - other as i128 * kept)
                    .collect();
                weight /= own as i128 - other as i128;
            }
            above
                .iter_mut()
                .zip(term)
                .for_each(|(sum, own)| *sum += weight * own);
        }
        let common = above.iter().copied().fold(below, gcd);
        Polynomial {
            above: above.iter().map(|own| own / common).collect(),
            below: below / common,
        }
    }

    /// The one of least degree that fits most of the points, from the first on, and the place of the last that it fits.
    fn fitting(points: &[(usize, u64)], step: usize) -> Option<(Polynomial, usize)> {
        (1..=MAX_DEGREE + 1)
            .take_while(|count| count + SPARE <= points.len())
            .find_map(|count| {
                let polynomial = Polynomial::through(&points[..count], step);
                let held = points
                    .iter()
                    .take_while(|&&point| polynomial.fits(point))
                    .count();
                (held >= (count + SPARE).max(points.len() / 2))
                    .then(|| (polynomial, points[held - 1].0))
            })
    }

    fn fits(&self, (at, value): (usize, u64)) -> bool {
        self.above
            .iter()
            .rfold(0, |sum, own| sum * at as i128 + own)
            == self.below * i128::from(value)
    }

    fn text(&self, name: &str) -> String {
        let term = |(power, factor): (usize, &i128)| match (power, factor) {
            (0, _) => format!("{factor:+}"),
            (1, _) => format!("{factor:+}*{name}"),
            _ => format!("{factor:+}*{name}^{power}"),
        };
        let terms: String = self
            .above
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, own)| **own != 0)
            .map(term)
            .collect();
        let terms = terms.replace("+1*", "+").replace("-1*", "-");
        let terms = terms.trim_start_matches('+');
        if self.below == 1 {
            terms.into()
        } else {
            format!("({terms})/{}", self.below)
        }
    }
}

impl Growth {
    /// `cycles` has an entry for each value of the parameter from 0 up. A formula for all values is preferred. Otherwise it
    /// is about one class, in which the period or the preperiod grows faster than linearly.
    pub fn of(name: &str, cycles: &[Option<Cycle>]) -> Option<Growth> {
        let growth = |is_period: bool, modulus: usize, rests: std::ops::Range<usize>| {
            let number = |k: usize| {
                cycles[k].map(|cycle| {
                    if is_period {
                        cycle.period
                    } else {
                        cycle.preperiod
                    }
                })
            };
            let is_whole = rests.len() == modulus;
            let class = |rest: usize| {
                let points = (rest..cycles.len())
                    .step_by(modulus)
                    .rev()
                    .map_while(|k| Some((k, number(k)?)));
                let (polynomial, first) = Polynomial::fitting(&Vec::from_iter(points), modulus)?;
                Some((
                    (rest, polynomial),
                    if is_whole {
                        (first + 1).saturating_sub(modulus).max(1)
                    } else {
                        first
                    },
                ))
            };
            let (classes, starts): (Vec<_>, Vec<_>) = rests.map(class).collect::<Option<_>>()?;
            Some(Growth {
                name: name.into(),
                is_period,
                modulus,
                classes,
                held: starts.into_iter().max()?..cycles.len(),
            })
        };
        let is_fast = |found: &Growth| !found.is_linear();
        let whole = (1..=MAX_MODULUS).find_map(|modulus| growth(true, modulus, 0..modulus));
        let mut classes = (1..=cycles.len() / SPARE)
            .flat_map(|modulus| (0..modulus).map(move |rest| (modulus, rest)));
        let one = |(modulus, rest)| {
            [true, false]
                .into_iter()
                .find_map(|own| growth(own, modulus, rest..rest + 1).filter(is_fast))
        };
        whole
            .clone()
            .filter(is_fast)
            .or_else(|| classes.find_map(one))
            .or(whole)
    }

    pub fn is_linear(&self) -> bool {
        self.classes.iter().all(|(_, own)| own.above.len() <= 2)
    }

    pub fn statement(&self, of: Subject) -> String {
        let Growth {
            name,
            is_period,
            modulus,
            classes,
            held,
        } = self;
        let case = |(rest, own): &(usize, Polynomial)| match modulus {
            1 => own.text(name),
            _ => format!("{} if {name} mod {modulus} = {rest}", own.text(name)),
        };
        format!(
            "The {} have the least {} {}. That held for each {}{name} from {} to {}.",
            if of == Subject::Values {
                "nim-values"
            } else {
                "outcomes"
            },
            if *is_period { "period" } else { "preperiod" },
            list(classes.iter().map(case), "and"),
            if classes.len() < *modulus {
                "such "
            } else {
                ""
            },
            held.start,
            held.end - 1
        )
    }
}
