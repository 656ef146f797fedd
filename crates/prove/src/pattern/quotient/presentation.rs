//! A quotient as the literature writes it: generators, a word for each element, and relations.

use lastmove_check::MisereQuotient;
use lastmove_check::monoid::{Element, Elements, Monoid};

/// A product of generators, by their indices, ascending.
type Letters = Vec<usize>;

pub struct Presentation {
    /// Each with the first heap that has it as its value. None is a product of the others.
    pub generators: Vec<(Element, usize)>,
    /// The elements, shorter words first.
    pub elements: Vec<Element>,
    /// For each element its shortest word, and among those the first in the alphabet.
    words: Vec<Letters>,
    /// The words that are not those of their element, though each part of them is. With these, any word can be shortened.
    relations: Vec<(Letters, Element)>,
}

fn generated(monoid: &Monoid, generators: impl Iterator<Item = Element> + Clone) -> Elements {
    let (mut all, mut open) = (Elements::none(monoid.order()), vec![0]);
    while let Some(x) = open.pop() {
        if !all.has(x.into()) {
            all.add(x);
            open.extend(
                generators
                    .clone()
                    .map(|generator| monoid.times(x, generator)),
            );
        }
    }
    all
}

impl Presentation {
    pub fn new(quotient: &MisereQuotient) -> Presentation {
        let (monoid, mut generators) = (quotient.monoid(), Vec::<(Element, usize)>::new());
        let mut reached = generated(monoid, std::iter::empty());
        for (heap, &value) in quotient.values().iter().enumerate() {
            if !reached.has(value.into()) {
                generators.push((value, heap));
                reached = generated(monoid, generators.iter().map(|own| own.0));
            }
        }
        for (value, _) in generators.clone() {
            if generated(
                monoid,
                generators
                    .iter()
                    .map(|own| own.0)
                    .filter(|&own| own != value),
            )
            .has(value.into())
            {
                generators.retain(|own| own.0 != value);
            }
        }
        let product = |word: &[usize]| {
            word.iter()
                .fold(0, |x, &letter| monoid.times(x, generators[letter].0))
        };
        let (mut elements, mut words, mut relations) =
            (vec![0], vec![None; monoid.order()], Vec::new());
        words[0] = Some(Letters::new());
        for next in 0..monoid.order() {
            let shorter = words[usize::from(elements[next])]
                .clone()
                .unwrap_or_default();
            for letter in shorter.last().copied().unwrap_or(0)..generators.len() {
                let word = [&shorter[..], &[letter]].concat();
                let is_least =
                    |part: Letters| words[usize::from(product(&part))].as_ref() == Some(&part);
                let x = product(&word);
                if words[usize::from(x)].is_none() {
                    elements.push(x);
                    words[usize::from(x)] = Some(word);
                } else if (0..word.len())
                    .all(|gone| is_least([&word[..gone], &word[gone + 1..]].concat()))
                {
                    relations.push((word, x));
                }
            }
        }
        Presentation {
            generators,
            elements,
            words: words.into_iter().flatten().collect(),
            relations,
        }
    }

    pub fn letters(&self, element: Element) -> &[usize] {
        &self.words[usize::from(element)]
    }

    /// Such as `1` or `ab^2`.
    pub fn name(&self, element: Element) -> String {
        self.spelt(self.letters(element))
    }

    pub fn relations(&self) -> impl ExactSizeIterator<Item = String> {
        self.relations
            .iter()
            .map(|(word, x)| format!("{} = {}", self.spelt(word), self.name(*x)))
    }

    fn spelt(&self, word: &[usize]) -> String {
        let has_alphabet = self.generators.len() <= 26;
        let power = |same: &[usize]| {
            let letter = if has_alphabet {
                char::from(b'a' + same[0] as u8).into()
            } else {
                format!("g{}", same[0] + 1)
            };
            if same.len() > 1 {
                format!("{letter}^{}", same.len())
            } else {
                letter
            }
        };
        if word.is_empty() {
            "1".into()
        } else {
            word.chunk_by(usize::eq).map(power).collect()
        }
    }
}
