//! A finite commutative monoid with a set of losing elements. Element 0 is the identity.

use crate::int::{self, Int};
use crate::limits::{Meter, Rejection, require};
use std::collections::BTreeSet;

pub type Element = u16;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Elements(Vec<u64>);

impl Elements {
    pub fn such_that(order: usize, holds: impl Fn(usize) -> bool) -> Elements {
        let word = |first: usize| {
            (first..order.min(first + 64)).rfold(0, |bits, z| bits << 1 | u64::from(holds(z)))
        };
        Elements((0..order).step_by(64).map(word).collect())
    }

    pub fn none(order: usize) -> Elements {
        Elements(vec![0; order.div_ceil(64)])
    }

    pub fn has(&self, element: usize) -> bool {
        self.0[element / 64] >> (element % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn meets(&self, other: &Elements) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .any(|(own, other)| own & other != 0)
    }

    pub fn is_within(&self, other: &Elements) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .all(|(own, other)| own & !other == 0)
    }

    pub fn add(&mut self, element: Element) {
        self.0[usize::from(element / 64)] |= 1 << (element % 64);
    }

    pub fn add_all(&mut self, other: &Elements) {
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(own, other)| *own |= other);
    }

    pub fn iter(&self) -> impl Iterator<Item = Element> {
        let ones = |word: u64| {
            std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0)
        };
        (0..)
            .step_by(64)
            .zip(&self.0)
            .flat_map(move |(first, &word)| {
                ones(word).map(move |rest| (first + rest.trailing_zeros()) as Element)
            })
    }
}

#[derive(Debug)]
pub struct Monoid {
    /// `products[x][y]` is xy.
    products: Vec<Vec<Element>>,
    /// For each x, the z for which xz is losing.
    lost_with: Vec<Elements>,
}

impl Monoid {
    pub const MAX_ORDER: usize = 1 << 15;

    /// `maps[g][x]` is x times generator g, and `losing` has a truth for each element. The product xy is found by applying
    /// to y any maps that lead from the identity to x. As the maps commute, that is well defined, commutative and associative.
    pub fn new(maps: &[Vec<Element>], losing: &[bool], meter: &Meter) -> Result<Monoid, Rejection> {
        let order = losing.len();
        let is_map =
            |map: &Vec<Element>| map.len() == order && map.iter().all(|&x| usize::from(x) < order);
        if order > Monoid::MAX_ORDER {
            return Err(Rejection::Limit(format!(
                "the quotient has more than {} elements",
                Monoid::MAX_ORDER
            )));
        }
        require(order >= 1 && maps.iter().all(is_map), "bad maps")?;
        meter.room((order * order) as u64, 3)?;
        for (index, f) in maps.iter().enumerate() {
            meter.spend((index * order) as u64)?;
            let commutes = |g: &Vec<Element>| {
                f.iter()
                    .zip(g)
                    .all(|(&x, &y)| g[usize::from(x)] == f[usize::from(y)])
            };
            require(
                maps[..index].iter().all(commutes),
                "the maps do not commute",
            )?;
        }
        let (mut products, mut reached) = (vec![Vec::new(); order], vec![0]);
        products[0] = (0..order).map(|y| y as Element).collect();
        while let Some(x) = reached.pop() {
            meter.spend((2 * order + maps.len()) as u64)?;
            for map in maps {
                if products[usize::from(map[x])].is_empty() {
                    products[usize::from(map[x])] =
                        products[x].iter().map(|&xy| map[usize::from(xy)]).collect();
                    reached.push(map[x].into());
                }
            }
        }
        require(
            products.iter().all(|row| !row.is_empty()),
            "the maps do not reach every element",
        )?;
        let lost_with = products
            .iter()
            .map(|row| Elements::such_that(order, |z| losing[usize::from(row[z])]))
            .collect();
        Ok(Monoid {
            products,
            lost_with,
        })
    }

    pub fn order(&self) -> usize {
        self.products.len()
    }

    /// The products of x with each element.
    pub fn multiples(&self, x: Element) -> &[Element] {
        &self.products[usize::from(x)]
    }

    pub fn times(&self, x: Element, y: Element) -> Element {
        self.multiples(x)[usize::from(y)]
    }

    /// The exponent is not negative.
    pub fn power(&self, x: Element, exponent: &Int) -> Element {
        let step = |power: Element, place: usize| {
            let square = self.times(power, power);
            if dashu_int::ops::BitTest::bit(exponent, place) {
                self.times(square, x)
            } else {
                square
            }
        };
        (0..int::bits(exponent)).rfold(0, step)
    }

    pub fn is_losing(&self, x: Element) -> bool {
        self.lost_with(x).has(0)
    }

    pub fn lost_with(&self, x: Element) -> &Elements {
        &self.lost_with[usize::from(x)]
    }

    /// Whether some z tells any two elements apart.
    pub(crate) fn is_reduced(&self) -> bool {
        BTreeSet::from_iter(&self.lost_with).len() == self.order()
    }
}
