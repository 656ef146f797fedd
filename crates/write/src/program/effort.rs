//! About how many steps a program takes at the limits of its input, where it computes or tries moves.
//!
//! A step is one round of a loop over moves. The estimate is the number of positions times the rounds at the largest, so it
//! errs upwards: smaller positions have fewer moves, and a loop may end at the first move that wins.

use super::body::Ranges;
use super::plan::{Method, Plan};
use lastmove_check::Int;
use lastmove_rules::game::Game;
use lastmove_solve::contest::layout::Role;
use lastmove_solve::contest::setting::Setting;

/// A judge's machine does about so many steps in the second or two that it allows.
const MOST_IN_TIME: u64 = 1_000_000_000;

/// The most rounds over moves, where those have a bound.
pub struct Rounds {
    /// For one entry of a table or a search.
    pub an_entry: Option<Int>,
    /// To find the amount that wins in one heap.
    pub for_the_move: Option<Int>,
}

pub enum Effort {
    /// It reads the answer off a formula or a list.
    Slight,
    AtMost {
        steps: Int,
        each: &'static str,
    },
    /// The limits do not bound it.
    Unknown,
}

impl Effort {
    /// `ranges` hold in all of play.
    pub fn of(
        game: &Game,
        plan: &Plan,
        setting: &Setting,
        ranges: &Ranges,
        rounds: Rounds,
    ) -> Effort {
        let Some(for_the_move) = rounds.for_the_move else {
            return Effort::Unknown;
        };
        let has_parameters = !game.setup.open.is_empty();
        let mut each = if has_parameters {
            " for each value of the parameters"
        } else {
            ""
        };
        let positions_within = || {
            let sizes = game
                .setup
                .names()
                .into_iter()
                .map(|name| Some(ranges[name].high()? + 1));
            sizes
                .product::<Option<Int>>()
                .filter(|_| setting.largest_heap().is_some())
        };
        let mut an_entry = rounds.an_entry;
        let entries = match &plan.method {
            Method::Lookup(..) | Method::Quotient(..) | Method::ListRule(..) => {
                let is_slight = for_the_move < Int::from(MOST_IN_TIME / 1000);
                return if is_slight {
                    Effort::Slight
                } else {
                    Effort::AtMost {
                        steps: for_the_move,
                        each: " a heap",
                    }
                };
            }
            Method::Search => None,
            Method::Computing(.., Some(cycle)) => Some(cycle.end().into()),
            Method::Computing(..) => plan.searched.map(Int::from).or_else(positions_within),
            Method::ScoreTable(_) => positions_within(),
            Method::SliceTable(_, trimming) => {
                each = " a row";
                let longest = longest_list(setting);
                an_entry = an_entry.or(longest.clone());
                longest.map(|length| {
                    if trimming.front && trimming.back {
                        &length * &length / 2
                    } else {
                        length
                    }
                })
            }
        };
        match entries.zip(an_entry) {
            Some((entries, rounds)) => Effort::AtMost {
                steps: entries * rounds.max(Int::ONE) + for_the_move,
                each,
            },
            None => Effort::Unknown,
        }
    }

    /// For the program's first lines.
    pub fn sentence(&self) -> Option<String> {
        match self {
            Effort::Slight => None,
            Effort::AtMost { steps, each } => Some(format!(
                "At the limits of the input it takes up to about {} steps{each}.",
                roughly(steps)
            )),
            Effort::Unknown => Some(
                "The limits of the input do not bound its steps, so time it on large cases.".into(),
            ),
        }
    }

    pub fn warning(&self) -> Option<String> {
        let Effort::AtMost { steps, each } = self else {
            return None;
        };
        if *steps <= MOST_IN_TIME.into() {
            return None;
        }
        Some(format!(
            "at the limits of the input this program takes up to about {} steps{each}, and a judge allows about 10^9; \
             promise smaller numbers, or time it before you submit it",
            roughly(steps)
        ))
    }
}

/// The most entries that the layout and its limits give the list.
fn longest_list(setting: &Setting) -> Option<Int> {
    let field = setting
        .layout
        .fields
        .iter()
        .position(|field| field.role == Role::Heaps)?;
    setting.most_repeats_around(field)
}

/// Rounded to one digit, as `300` or `4*10^9`.
fn roughly(number: &Int) -> String {
    let zeros = number.to_string().len() - 1;
    let unit = Int::from(10).pow(zeros);
    let digit: Int = (number + &unit / 2) / &unit;
    match u8::try_from(&digit) {
        _ if zeros < 4 => (digit * unit).to_string(),
        Ok(1) => format!("10^{zeros}"),
        Ok(10) => format!("10^{}", zeros + 1),
        _ => format!("{digit}*10^{zeros}"),
    }
}
