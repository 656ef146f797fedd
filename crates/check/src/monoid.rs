//! A finite commutative monoid with a set of losing elements. Element 0 is the identity.

use crate::int::{self, Int};
use crate::limits::{Meter, Rejection, require};
use dashu_int::ops::BitTest;
use std::collections::BTreeSet;

pub type Element = u16;

/// A set of elements, with one bit for each.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Elements(Vec<u64>);

impl Elements {
    /// The elements below `order` that pass the test.
    pub fn such_that(order: usize, holds: impl Fn(usize) -> bool) -> Elements {
        let word = |first: usize| {
            (first..order.min(first + 64)).rfold(0, |bits, z| bits << 1 | u64::from(holds(z)))
        };
        Elements((0..order).step_by(64).map(word).collect())
    }

    /// The empty set, with room for `order` elements.
    pub fn none(order: usize) -> Elements {
        Elements(vec![0; order.div_ceil(64)])
    }

    pub fn has(&self, element: usize) -> bool {
        self.0[element / 64] >> (element % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    /// Whether the two sets share an element.
    pub fn meets(&self, other: &Elements) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .any(|(word, other_word)| word & other_word != 0)
    }

    pub fn is_within(&self, other: &Elements) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .all(|(word, other_word)| word & !other_word == 0)
    }

    pub fn add(&mut self, element: Element) {
        self.0[usize::from(element / 64)] |= 1 << (element % 64);
    }

    pub fn add_all(&mut self, other: &Elements) {
        for (word, other_word) in self.0.iter_mut().zip(&other.0) {
            *word |= other_word;
        }
    }

    /// The members, ascending.
    pub fn iter(&self) -> impl Iterator<Item = Element> {
        let firsts = (0..).step_by(64);
        firsts
            .zip(&self.0)
            .flat_map(|(first, &word)| ones(word).map(move |place| (first + place) as Element))
    }
}

/// The places of the bits that are 1, from the lowest.
fn ones(word: u64) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(u64::trailing_zeros)
}

#[derive(Debug)]
pub struct Monoid {
    /// `products[x][y]` is xy.
    products: Vec<Vec<Element>>,
    /// For each x, the z for which xz is losing.
    lost_with: Vec<Elements>,
}

impl Monoid {
    /// The table of products then takes 2 GiB.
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
        // Each pair of elements has two bytes in `products` and a bit in `lost_with`.
        meter.room((order * order) as u64, 3)?;
        require_commuting(maps, order, meter)?;
        let products = product_table(maps, order, meter)?;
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

    /// x to the power of an exponent that is not negative.
    pub fn power(&self, x: Element, exponent: &Int) -> Element {
        let mut power = 0;
        for place in (0..int::bits(exponent)).rev() {
            power = self.times(power, power);
            if exponent.bit(place) {
                power = self.times(power, x);
            }
        }
        power
    }

    pub fn is_losing(&self, x: Element) -> bool {
        self.lost_with(x).has(0)
    }

    /// The z for which xz is losing.
    pub fn lost_with(&self, x: Element) -> &Elements {
        &self.lost_with[usize::from(x)]
    }

    /// Whether some z tells any two elements apart.
    pub(crate) fn is_reduced(&self) -> bool {
        BTreeSet::from_iter(&self.lost_with).len() == self.order()
    }
}

/// Refuses unless each two of the maps commute. Each takes the elements below `order` to such elements.
fn require_commuting(maps: &[Vec<Element>], order: usize, meter: &Meter) -> Result<(), Rejection> {
    for (index, f) in maps.iter().enumerate() {
        meter.spend((index * order) as u64)?;
        for g in &maps[..index] {
            let commute = f
                .iter()
                .zip(g)
                .all(|(&fx, &gx)| g[usize::from(fx)] == f[usize::from(gx)]);
            require(commute, "the maps do not commute")?;
        }
    }
    Ok(())
}

/// The product of each two elements. The row of gx is map g applied to the row of x, from the identity's row on.
fn product_table(
    maps: &[Vec<Element>],
    order: usize,
    meter: &Meter,
) -> Result<Vec<Vec<Element>>, Rejection> {
    let mut products: Vec<Vec<Element>> = vec![Vec::new(); order];
    products[0] = (0..order).map(|y| y as Element).collect();
    let mut pending = vec![0];
    while let Some(x) = pending.pop() {
        meter.spend((2 * order + maps.len()) as u64)?;
        for map in maps {
            let image = usize::from(map[x]);
            if products[image].is_empty() {
                products[image] = products[x].iter().map(|&xy| map[usize::from(xy)]).collect();
                pending.push(image);
            }
        }
    }
    require(
        products.iter().all(|row| !row.is_empty()),
        "the maps do not reach every element",
    )?;
    Ok(products)
}
