//! The built-in games. Each is a rule file that opens with one line of description.

macro_rules! classics {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../games/", $name, ".txt")))),*] };
}

#[rustfmt::skip]
pub const ALL: &[(&str, &str)] = classics![
    "stones", "nim", "bachet", "squares", "half", "dim", "aliquot", "mark", "kayles", "dawson", "dawson-kayles",
    "officers", "treblecross", "grundy", "lasker", "mock-turtles", "wythoff", "fibonacci-nim", "euclid", "moore",
    "cutcake"
];

/// Letter case and the marks between words do not matter.
pub fn find(name: &str) -> Option<&'static str> {
    let letters = |name: &str| name.to_ascii_lowercase().replace(['-', '_', ' '], "");
    let wanted = (name.len() < 40).then(|| letters(name))?;
    ALL.iter().find(|(known, _)| letters(known) == wanted).map(|(_, rules)| *rules)
}
