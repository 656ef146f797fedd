//! The conjecture that a family's least period or preperiod is a polynomial in its parameter, on residue classes.
//!
//! An example is "the least period is k+1 if k mod 2 = 0, and 2 if k mod 2 = 1". Small values of the parameter are often
//! exceptions, so each polynomial is fitted to the largest values and followed down from there.

use lastmove_check::{Cycle, Subject, list};
use num_integer::gcd;
use std::ops::Range;

/// A formula for all values has a polynomial for each remainder, and all of them stand in one sentence.
const MAX_MODULUS: usize = 12;
/// Each further degree needs one more point in each class, and makes the exact arithmetic larger.
const MAX_DEGREE: usize = 4;
/// A polynomial must fit so many more periods than it takes to find it.
const SPARE_POINTS: usize = 6;

#[derive(Clone, Debug)]
pub struct Growth {
    /// That of the parameter.
    name: String,
    quantity: Quantity,
    modulus: usize,
    /// For each remainder of the parameter, or for one.
    classes: Vec<Class>,
    /// The values of the parameter for which it held.
    pub held: Range<usize>,
}

/// What a formula gives.
#[derive(Clone, Copy, Debug)]
enum Quantity {
    Period,
    Preperiod,
}

/// The formula for the values of the parameter that have one remainder.
#[derive(Clone, Debug)]
struct Class {
    remainder: usize,
    polynomial: Polynomial,
}

/// The period or preperiod for one value of the parameter.
#[derive(Clone, Copy)]
struct Point {
    parameter: usize,
    value: u64,
}

/// Its coefficients, the constant first, are all to be divided by the denominator.
#[derive(Clone, Debug)]
struct Polynomial {
    coefficients: Vec<i128>,
    denominator: i128,
}

/// The coefficients of a polynomial times (x − root).
fn times_linear_factor(coefficients: &[i128], root: i128) -> Vec<i128> {
    let mut product = [&[0], coefficients].concat();
    for (term, coefficient) in product.iter_mut().zip(coefficients) {
        *term -= root * coefficient;
    }
    product
}

impl Polynomial {
    /// Lagrange's, through points that are `step` apart.
    fn through(points: &[Point], step: usize) -> Polynomial {
        let denominator: i128 = (1..points.len())
            .map(|factor| (factor * step) as i128)
            .product();
        let mut coefficients = vec![0; points.len()];
        for point in points {
            let mut basis = vec![i128::from(point.value)];
            let mut weight = denominator;
            for other in points
                .iter()
                .filter(|other| other.parameter != point.parameter)
            {
                basis = times_linear_factor(&basis, other.parameter as i128);
                weight /= point.parameter as i128 - other.parameter as i128;
            }
            for (sum, coefficient) in coefficients.iter_mut().zip(basis) {
                *sum += weight * coefficient;
            }
        }
        let common = coefficients.iter().copied().fold(denominator, gcd);
        Polynomial {
            coefficients: coefficients
                .iter()
                .map(|coefficient| coefficient / common)
                .collect(),
            denominator: denominator / common,
        }
    }

    /// The one of least degree that fits most of the points, from the first on, and the parameter of the last that it fits.
    fn fitting(points: &[Point], step: usize) -> Option<(Polynomial, usize)> {
        for needed in 1..=MAX_DEGREE + 1 {
            if points.len() < needed + SPARE_POINTS {
                break;
            }
            let polynomial = Polynomial::through(&points[..needed], step);
            let fitted = points
                .iter()
                .take_while(|&&point| polynomial.fits(point))
                .count();
            if fitted >= needed + SPARE_POINTS && fitted >= points.len() / 2 {
                return Some((polynomial, points[fitted - 1].parameter));
            }
        }
        None
    }

    fn fits(&self, point: Point) -> bool {
        let numerator = self.coefficients.iter().rfold(0, |sum, coefficient| {
            sum * point.parameter as i128 + coefficient
        });
        numerator == self.denominator * i128::from(point.value)
    }

    /// As an expression in this name, such as `(k^2+3*k)/2`.
    fn text(&self, name: &str) -> String {
        let mut terms = String::new();
        for (power, &coefficient) in self.coefficients.iter().enumerate().rev() {
            if coefficient == 0 {
                continue;
            }
            terms += &match power {
                0 => format!("{coefficient:+}"),
                1 => format!("{coefficient:+}*{name}"),
                _ => format!("{coefficient:+}*{name}^{power}"),
            };
        }
        let terms = terms.replace("+1*", "+").replace("-1*", "-");
        let terms = terms.trim_start_matches('+');
        if self.denominator == 1 {
            terms.into()
        } else {
            format!("({terms})/{}", self.denominator)
        }
    }
}

/// The points of one residue class, from the largest parameter down to just above the first whose cycle is not known.
fn points_of_class(
    cycles: &[Option<Cycle>],
    quantity: Quantity,
    modulus: usize,
    remainder: usize,
) -> Vec<Point> {
    let mut points = Vec::new();
    for parameter in (remainder..cycles.len()).step_by(modulus).rev() {
        let Some(cycle) = cycles[parameter] else {
            break;
        };
        let value = match quantity {
            Quantity::Period => cycle.period,
            Quantity::Preperiod => cycle.preperiod,
        };
        points.push(Point { parameter, value });
    }
    points
}

impl Growth {
    /// `cycles` has an entry for each value of the parameter from 0 up. A formula for all values is preferred, unless it is
    /// linear and the period or the preperiod grows faster than that in some one class.
    pub fn of(name: &str, cycles: &[Option<Cycle>]) -> Option<Growth> {
        let for_all_values = (1..=MAX_MODULUS).find_map(|modulus| {
            Growth::fitting(name, cycles, Quantity::Period, modulus, 0..modulus)
        });
        match for_all_values {
            Some(growth) if !growth.is_linear() => Some(growth),
            linear => Growth::fast_in_one_class(name, cycles).or(linear),
        }
    }

    /// A formula for the first residue class in which the period or the preperiod grows faster than linearly.
    fn fast_in_one_class(name: &str, cycles: &[Option<Cycle>]) -> Option<Growth> {
        for modulus in 1..=cycles.len() / SPARE_POINTS {
            for remainder in 0..modulus {
                for quantity in [Quantity::Period, Quantity::Preperiod] {
                    if let Some(growth) =
                        Growth::fitting(name, cycles, quantity, modulus, remainder..remainder + 1)
                        && !growth.is_linear()
                    {
                        return Some(growth);
                    }
                }
            }
        }
        None
    }

    /// A polynomial for each of these remainders, if each has one.
    fn fitting(
        name: &str,
        cycles: &[Option<Cycle>],
        quantity: Quantity,
        modulus: usize,
        remainders: Range<usize>,
    ) -> Option<Growth> {
        let mut classes = Vec::new();
        let mut held_from = 0;
        for remainder in remainders {
            let points = points_of_class(cycles, quantity, modulus, remainder);
            let (polynomial, least_fitted) = Polynomial::fitting(&points, modulus)?;
            classes.push(Class {
                remainder,
                polynomial,
            });
            held_from = held_from.max(least_fitted);
        }
        // With all classes, the values just below that one are covered by the other polynomials.
        if classes.len() == modulus {
            held_from = (held_from + 1).saturating_sub(modulus).max(1);
        }
        Some(Growth {
            name: name.into(),
            quantity,
            modulus,
            classes,
            held: held_from..cycles.len(),
        })
    }

    /// Whether each polynomial has a degree of at most 1.
    pub fn is_linear(&self) -> bool {
        self.classes
            .iter()
            .all(|class| class.polynomial.coefficients.len() <= 2)
    }

    /// The formula in words, with the values for which it held.
    pub fn statement(&self, of: Subject) -> String {
        let Growth { name, modulus, .. } = self;
        let subject = match of {
            Subject::Values => "nim-values",
            Subject::Outcomes => "outcomes",
        };
        let quantity = match self.quantity {
            Quantity::Period => "period",
            Quantity::Preperiod => "preperiod",
        };
        let formulas = self.classes.iter().map(
            |Class {
                 remainder,
                 polynomial,
             }| match modulus {
                1 => polynomial.text(name),
                _ => format!(
                    "{} if {name} mod {modulus} = {remainder}",
                    polynomial.text(name)
                ),
            },
        );
        let formulas = list(formulas, "and");
        let such = if self.classes.len() < *modulus {
            "such "
        } else {
            ""
        };
        let first = self.held.start;
        let last = self.held.end - 1;
        format!(
            "The {subject} have the least {quantity} {formulas}. That held for each {such}{name} from {first} to {last}."
        )
    }
}
