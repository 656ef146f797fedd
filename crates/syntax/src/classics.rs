//! The built-in games. Each is a rule file that opens with one line of description.

macro_rules! classics {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../games/", $name, ".txt")))),*] };
}

/// The name and the rules of each game.
#[rustfmt::skip]
pub const ALL: &[(&str, &str)] = classics![
    "stones", "nim", "bachet", "squares", "half", "dim", "aliquot", "mark", "kayles", "dawson", "dawson-kayles",
    "officers", "treblecross", "grundy", "lasker", "mock-turtles", "wythoff", "fibonacci-nim", "euclid", "moore",
    "cutcake", "staircase", "moore-bag", "coins"
];

/// No spelling of a classic's name is this long, so longer statements need not be copied and compared.
const TOO_LONG_FOR_A_NAME: usize = 40;

/// The rules of the classic of this name. Letter case and the marks between words do not matter, and a name may be given
/// as books and CGSuite give it.
pub fn find(name: &str) -> Option<&'static str> {
    if name.len() >= TOO_LONG_FOR_A_NAME {
        return None;
    }
    let name = name.to_lowercase().replace(['-', '_', ' ', '\'', '’'], "");
    let name = ["game.heap.", "thegameof", "gameof"]
        .iter()
        .find_map(|lead| name.strip_prefix(lead))
        .unwrap_or(&name);
    let name = match name.trim_end_matches('.') {
        "dawsonskayles" => "dawsonkayles",
        "dawsonschess" => "dawson",
        "laskersnim" | "laskernim" => "lasker",
        "mooresnim" | "moorenim" => "moore",
        "staircasenim" => "staircase",
        "coinsinarow" => "coins",
        "wythoffsnim" | "wythoffnim" => "wythoff",
        name => name
            .strip_suffix("sgame")
            .or(name.strip_suffix("game"))
            .unwrap_or(name),
    };
    ALL.iter()
        .find(|(known, _)| known.replace('-', "") == name)
        .map(|(_, rules)| *rules)
}
