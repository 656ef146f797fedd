//! Which of the general Lean files a text needs.

use crate::templates::{Template, template};

const DIGITS: Template = template!("lean/Digits.lean");
const AUTOMATA: Template = template!("lean/Automata.lean");
const PLACES: Template = template!("lean/Places.lean");
const BASE: Template = template!("lean/Base.lean");
const GOLDEN: Template = template!("lean/Golden.lean");
const ZECKENDORF: Template = template!("lean/Zeckendorf.lean");

/// Our own words, each with the files that define it, in the order in which they build on each other.
#[rustfmt::skip]
const WORDS: [(&str, &[Template]); 15] = [
    ("XOR", &[template!("lean/Xor.lean"), template!("lean/XorOfIntegers.lean")]),
    ("Divisor", &[template!("lean/Divisor.lean")]),
    ("IsPrime", &[template!("lean/Prime.lean")]),
    ("Power", &[template!("lean/Power.lean")]),
    ("golden", &[GOLDEN]),
    ("Naturals", &[DIGITS]),
    ("Decides", &[DIGITS, AUTOMATA, template!("lean/Joined.lean"), template!("lean/Projected.lean"), template!("lean/Compared.lean")]),
    ("base", &[BASE]),
    ("zeckendorf", &[GOLDEN, ZECKENDORF]),
    ("Decides.shift", &[PLACES]),
    ("Decides.power", &[PLACES, template!("lean/PowerInDigits.lean")]),
    ("Decides.xor", &[PLACES, template!("lean/XorInDigits.lean")]),
    ("lowplace", &[DIGITS, AUTOMATA, PLACES, BASE, template!("lean/Lowplace.lean")]),
    ("lowfib", &[DIGITS, AUTOMATA, PLACES, GOLDEN, ZECKENDORF, template!("lean/Lowfib.lean")]),
    ("Reads", &[PLACES, template!("lean/Reads.lean")]),
];

/// The files that define the words which this text uses, beyond Lean's own. A file may come several times.
pub fn vocabulary(text: &str) -> Vec<Template> {
    let code = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("--"));
    let used = Vec::from_iter(code.flat_map(|line| line.split([' ', '(', ','])));
    let needed = WORDS.into_iter().filter(|(word, _)| used.contains(word));
    needed.flat_map(|(_, files)| files.to_vec()).collect()
}
