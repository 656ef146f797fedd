//! A quotient as the literature writes it: generators, a word for each element, and relations.
//!
//! That of misère Nim with heaps up to 2, for example, has the generators a and b, and the relations a^2 = 1 and b^3 = b.

use lastmove_check::MisereQuotient;
use lastmove_check::monoid::{Element, Elements, Monoid};

/// With more generators than the alphabet has letters, they are numbered.
const ALPHABET: usize = 26;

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

/// All the products of these generators.
fn generated(monoid: &Monoid, generators: &[(Element, usize)]) -> Elements {
    let mut products = Elements::none(monoid.order());
    let mut open = vec![0];
    while let Some(element) = open.pop() {
        if !products.has(element.into()) {
            products.add(element);
            open.extend(
                generators
                    .iter()
                    .map(|&(generator, _)| monoid.times(element, generator)),
            );
        }
    }
    products
}

/// Values of heaps that generate all the others, none of them needless, each with its first heap.
fn minimal_generators(quotient: &MisereQuotient) -> Vec<(Element, usize)> {
    let monoid = quotient.monoid();
    let mut generators = Vec::new();
    let mut reached = generated(monoid, &[]);
    for (heap, &value) in quotient.values().iter().enumerate() {
        if !reached.has(value.into()) {
            generators.push((value, heap));
            reached = generated(monoid, &generators);
        }
    }
    // An early value may be a product of later ones.
    for (value, _) in generators.clone() {
        let mut others = generators.clone();
        others.retain(|&(other, _)| other != value);
        if generated(monoid, &others).has(value.into()) {
            generators = others;
        }
    }
    generators
}

impl Presentation {
    /// Goes through the words, the shorter first. One that reaches a new element names it, and any other may be a relation.
    pub fn new(quotient: &MisereQuotient) -> Presentation {
        let monoid = quotient.monoid();
        let generators = minimal_generators(quotient);
        let product = |word: &[usize]| {
            word.iter().fold(0, |element, &letter| {
                monoid.times(element, generators[letter].0)
            })
        };
        let mut elements = vec![0];
        let mut words = vec![None; monoid.order()];
        let mut relations = Vec::new();
        words[0] = Some(Letters::new());
        for next in 0..monoid.order() {
            let shorter = words[usize::from(elements[next])]
                .clone()
                .unwrap_or_default();
            for letter in shorter.last().copied().unwrap_or(0)..generators.len() {
                let word = [&shorter[..], &[letter]].concat();
                let element = product(&word);
                let is_name =
                    |part: Letters| words[usize::from(product(&part))].as_ref() == Some(&part);
                if words[usize::from(element)].is_none() {
                    elements.push(element);
                    words[usize::from(element)] = Some(word);
                } else if without_one_letter(&word).all(is_name) {
                    relations.push((word, element));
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

    /// The generators of the element's word, by their indices.
    pub fn letters(&self, element: Element) -> &[usize] {
        &self.words[usize::from(element)]
    }

    /// The element's word, such as `1` or `ab^2`.
    pub fn name(&self, element: Element) -> String {
        self.spelt(self.letters(element))
    }

    /// Each relation as text, such as `b^3 = b`.
    pub fn relations(&self) -> impl ExactSizeIterator<Item = String> {
        self.relations
            .iter()
            .map(|(word, element)| format!("{} = {}", self.spelt(word), self.name(*element)))
    }

    /// A word as text, with powers for repeated letters.
    fn spelt(&self, word: &[usize]) -> String {
        if word.is_empty() {
            return "1".into();
        }
        let mut text = String::new();
        for run in word.chunk_by(usize::eq) {
            if self.generators.len() <= ALPHABET {
                text.push(char::from(b'a' + run[0] as u8));
            } else {
                text += &format!("g{}", run[0] + 1);
            }
            if run.len() > 1 {
                text += &format!("^{}", run.len());
            }
        }
        text
    }
}

/// Each word that is left when one letter is taken out of this one.
fn without_one_letter(word: &[usize]) -> impl Iterator<Item = Letters> {
    (0..word.len()).map(|gone| [&word[..gone], &word[gone + 1..]].concat())
}
