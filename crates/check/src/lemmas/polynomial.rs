//! Multiplies out sums and products, so that `a*n + (m-a)*n - m*n` becomes 0.

use crate::game::{Expr, Op};
use crate::int::{self, Int};
use std::collections::BTreeMap;

/// A weight that a person follows is far smaller than these, which keep the work small.
const MAX_TERMS: usize = 64;
const MAX_DEGREE: usize = 8;
const MAX_COEFFICIENT_BITS: usize = 256;

/// The coefficient of each product of factors. A factor is an index into a list of expressions that are not taken apart.
type Polynomial = BTreeMap<Vec<usize>, Int>;

/// An expression with the same value, as a sum of products. `None` if that would be long.
pub fn expanded(expr: &Expr) -> Option<Expr> {
    let mut factors = Vec::new();
    let mut sum = Expr::int(0);
    for (product, coefficient) in read(expr, &mut factors)? {
        let term = product
            .iter()
            .fold(Expr::Int(coefficient), |term, &factor| {
                term.op(Op::Mul, factors[factor].clone())
            });
        sum = sum.op(Op::Add, term);
    }
    Some(sum)
}

/// Whether it is made of names and numbers by sums and products alone, and so always has a value.
pub fn is_polynomial(expr: &Expr) -> bool {
    !expr.has_part(&|part| {
        !matches!(
            part,
            Expr::Int(_)
                | Expr::Name(_)
                | Expr::Neg(_)
                | Expr::Binary(Op::Add | Op::Sub | Op::Mul, ..)
        )
    })
}

fn read(expr: &Expr, factors: &mut Vec<Expr>) -> Option<Polynomial> {
    let mut result = Polynomial::new();
    match expr {
        Expr::Int(number) => add(&mut result, Vec::new(), number.clone()),
        Expr::Neg(inner) => return read(&Expr::int(0).op(Op::Sub, (**inner).clone()), factors),
        Expr::Binary(op @ (Op::Add | Op::Sub), a, b) => {
            result = read(a, factors)?;
            for (product, coefficient) in read(b, factors)? {
                add(
                    &mut result,
                    product,
                    if *op == Op::Add {
                        coefficient
                    } else {
                        -coefficient
                    },
                );
            }
        }
        Expr::Binary(Op::Mul, a, b) => {
            let right = read(b, factors)?;
            for (first, first_coefficient) in read(a, factors)? {
                for (second, second_coefficient) in &right {
                    let mut product = [&first[..], second].concat();
                    product.sort_unstable();
                    add(
                        &mut result,
                        product,
                        &first_coefficient * second_coefficient,
                    );
                }
            }
        }
        _ => {
            let known = factors.iter().position(|factor| factor == expr);
            add(&mut result, vec![known.unwrap_or(factors.len())], Int::ONE);
            if known.is_none() {
                factors.push(expr.clone());
            }
        }
    }
    let is_small = |(product, coefficient): (&Vec<usize>, &Int)| {
        product.len() <= MAX_DEGREE && int::bits(coefficient) <= MAX_COEFFICIENT_BITS
    };
    (result.len() <= MAX_TERMS && result.iter().all(is_small)).then_some(result)
}

fn add(polynomial: &mut Polynomial, product: Vec<usize>, coefficient: Int) {
    let sum = polynomial.remove(&product).unwrap_or_default() + coefficient;
    if !sum.is_zero() {
        polynomial.insert(product, sum);
    }
}
