//! Families of games, each in a fixed order.

use lastmove_base::error::{Error, Result};
use lastmove_check::{Item, Rule, Tree};
use lastmove_rules::kinds::AnyGame;
use lastmove_syntax::position;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

pub const MAX_GAMES: u64 = 1 << 30;

/// It stands in each line of a survey's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Family {
    /// The codes from 0.0…01 to 0.7…77, in numerical order.
    Octal { digits: u32 },
    /// The sets within 1..`largest` whose size is in a range: by size, and then as binary numbers.
    Subtraction {
        largest: u32,
        sizes: [u32; 2],
        /// More amounts for each set, in the open parameter k.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        with: Option<String>,
    },
    /// The varied parameters are ordered by name, and the last varies fastest.
    Rules {
        text: String,
        params: BTreeMap<String, String>,
        vary: BTreeMap<String, [i64; 2]>,
    },
}

/// Is [`u64::MAX`] for all that are well beyond [`MAX_GAMES`].
fn choose(n: u32, k: u32) -> u64 {
    let Some(rest) = n.checked_sub(k) else {
        return 0;
    };
    let next = |ways: u64, i: u32| {
        Some(ways * u64::from(n - i) / u64::from(i + 1)).filter(|&ways| ways <= 2 * MAX_GAMES)
    };
    (0..k.min(rest)).try_fold(1, next).unwrap_or(u64::MAX)
}

/// Amounts in k, as they are printed.
fn open_amounts(text: &str) -> Result<String> {
    let tree = lastmove_syntax::rules(&format!("param k; take {text}"), &[])?;
    let is_open = |item: &Item| item.exprs().into_iter().any(|expr| expr.mentions("k"));
    match &tree.rules[..] {
        [rule @ Rule::Take { set, clauses, .. }]
            if clauses.is_empty() && set.iter().any(is_open) =>
        {
            let own = format!("param k; {rule}");
            (own == tree.to_string()).then(|| rule.to_string().replacen("take ", "", 1))
        }
        _ => None,
    }
    .ok_or_else(|| {
        Error::input(format!(
            "{text:?} is not a list of amounts in k; write one such as `k` or `k, k+1`"
        ))
    })
}

/// A family that makes sense.
#[derive(Clone, Debug)]
pub struct Games {
    pub family: Family,
    pub count: u64,
}

impl Family {
    /// Reads a whole number, or a range such as `1..10^3`.
    pub fn range(text: &str) -> Result<[i64; 2]> {
        let end = |text: &str| {
            let (sign, digits) = text
                .trim()
                .strip_prefix('-')
                .map_or((1, text), |digits| (-1, digits));
            i64::try_from(position::number(digits)? * sign)
                .map_err(|_| Error::input("the ends of a range must fit 64 bits"))
        };
        let (low, high) = text.split_once("..").unwrap_or((text, text));
        Ok([end(low)?, end(high)?])
    }

    /// The value of each parameter that has one in a game: those that stay, and then those that are varied.
    pub(super) fn values(&self, mut index: u64) -> Vec<(String, String)> {
        let Family::Rules { params, vary, .. } = self else {
            return Vec::new();
        };
        let mut values = Vec::new();
        for (name, &[low, high]) in vary.iter().rev() {
            let count = high.abs_diff(low).saturating_add(1);
            values.insert(
                0,
                (
                    name.clone(),
                    low.saturating_add_unsigned(index % count).to_string(),
                ),
            );
            index /= count;
        }
        params.clone().into_iter().chain(values).collect()
    }

    /// About the spelling of the rules. A family whose rules cannot be read has none.
    pub fn warnings(&self) -> Vec<String> {
        let Family::Rules { text, params, .. } = self else {
            return Vec::new();
        };
        let given: Vec<(&str, &str)> = params
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
            .collect();
        lastmove_syntax::rules_and_remarks(text, &given)
            .map(|(_, warnings, _)| warnings)
            .unwrap_or_default()
    }

    pub fn games(mut self) -> Result<Games> {
        let count = match &mut self {
            Family::Octal { digits } => 8u64.saturating_pow(*digits) - 1,
            Family::Subtraction {
                largest,
                sizes,
                with,
            } => {
                *with = with.as_deref().map(open_amounts).transpose()?;
                if sizes[0] > *largest {
                    return Err(Error::input(format!(
                        "no set within 1..{largest} has {} moves; lower the size, or raise the largest move",
                        sizes[0]
                    )));
                }
                *sizes = [sizes[0].max(1), sizes[1].min(*largest)];
                if sizes[1] > 1000 {
                    return Err(Error::input(
                        "a survey's sets have at most 1000 moves; give their sizes",
                    ));
                }
                (sizes[0]..=sizes[1])
                    .map(|size| choose(*largest, size))
                    .fold(0, u64::saturating_add)
            }
            Family::Rules { text, params, vary } => {
                let ranges = vary.values().map(|&[low, high]| {
                    if low <= high {
                        high.abs_diff(low).saturating_add(1)
                    } else {
                        0
                    }
                });
                let count = ranges.fold(1, u64::saturating_mul);
                let values = vary.iter().map(|(name, [low, _])| (name, low.to_string()));
                let given: Vec<(&String, String)> = params
                    .iter()
                    .map(|(name, value)| (name, value.clone()))
                    .chain(values)
                    .collect();
                let given: Vec<(&str, &str)> = given
                    .iter()
                    .map(|(name, value)| (name.as_str(), value.as_str()))
                    .collect();
                lastmove_syntax::rules(text, &given)?;
                // The same rules are the same family, however they are laid out.
                *text = lastmove_syntax::rules(text, &[])?.to_string();
                count
            }
        };
        match count {
            0 => Err(Error::input(
                "this family has no games; a range runs upwards, as in 1..10",
            )),
            1..=MAX_GAMES => Ok(Games {
                family: self,
                count,
            }),
            _ => Err(Error::input(format!(
                "this family has more than the limit of {MAX_GAMES} games; survey it in parts"
            ))),
        }
    }
}

impl Games {
    /// Refuses a varied parameter that the rules do not use, which would give the same game again and again.
    pub fn require_variety(&self) -> Result<()> {
        let Family::Rules { text, vary, .. } = &self.family else {
            return Ok(());
        };
        let lowest: Vec<(&String, String)> = vary
            .iter()
            .map(|(name, [low, _])| (name, low.to_string()))
            .collect();
        let lowest: Vec<(&str, &str)> = lowest
            .iter()
            .map(|(name, low)| (name.as_str(), low.as_str()))
            .collect();
        let mut tree = lastmove_syntax::rules(text, &lowest)?;
        let varied = std::mem::take(&mut tree.params)
            .into_iter()
            .filter(|param| param.value.is_some());
        // No two things have the same name, so without the declarations each such field is a use.
        let json = serde_json::to_string(&Tree {
            admits: None,
            ..tree.clone()
        })
        .expect("a tree has only string keys");
        let is_unused = |name: &String| !json.contains(&format!(r#""name":"{name}""#));
        let Some(name) = varied.map(|param| param.name).find(is_unused) else {
            return Ok(());
        };
        let of_codes = if tree.rules.iter().any(|rule| matches!(rule, Rule::Code(_))) {
            ". A letter in a code is a digit, never a parameter; `survey octal` runs over codes"
        } else {
            ""
        };
        Err(Error::input(format!(
            "{name} is varied, but `{text}` does not use it, so each value gives the same game; \
             use it in a move, as in `take 1, {name}`, or do not vary it{of_codes}"
        )))
    }

    /// The rules of a game, and the game.
    pub(super) fn game(&self, mut index: u64, misere: bool) -> (String, Result<AnyGame>) {
        let rules = match &self.family {
            Family::Octal { digits } => format!("octal 0.{:01$o}", index + 1, *digits as usize)
                .trim_end_matches('0')
                .into(),
            &Family::Subtraction {
                largest,
                sizes: [mut size, _],
                ref with,
            } => {
                while index >= choose(largest, size) {
                    (index, size) = (index - choose(largest, size), size + 1);
                }
                let mut set = vec![String::new(); size as usize];
                let mut above = largest;
                for (place, amount) in (1..=size).rev().zip(set.iter_mut().rev()) {
                    let mut below = place - 1;
                    while below + 1 < above {
                        let middle = below.midpoint(above);
                        (below, above) = if choose(middle, place) <= index {
                            (middle, above)
                        } else {
                            (below, middle)
                        };
                    }
                    (index, above, *amount) =
                        (index - choose(below, place), below, (below + 1).to_string());
                }
                let set = set.join(", ");
                with.as_ref().map_or(format!("take {set}"), |more| {
                    format!("param k; take {set}, {more}")
                })
            }
            Family::Rules { text, .. } => text.clone(),
        };
        let values = self.family.values(index);
        let given = Vec::from_iter(
            values
                .iter()
                .map(|(name, value)| (name.as_str(), value.as_str())),
        );
        let tree = lastmove_syntax::rules(&rules, &given).map(|tree| Tree {
            misere: tree.misere || misere,
            ..tree
        });
        (
            tree.as_ref().map_or(rules, Tree::with_values),
            tree.and_then(AnyGame::from_tree),
        )
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Family::Octal { digits } => write!(f, "octal codes of up to {digits} digits"),
            Family::Subtraction {
                largest,
                sizes: [low, high],
                with,
            } => {
                let sizes = if low == high {
                    low.to_string()
                } else {
                    format!("{low} to {high}")
                };
                write!(f, "subtraction sets of {sizes} moves within 1..{largest}")?;
                with.iter()
                    .try_for_each(|more| write!(f, ", each with {more} for all k"))
            }
            Family::Rules { text, params, vary } => {
                write!(f, "`{text}`")?;
                params
                    .iter()
                    .try_for_each(|(name, value)| write!(f, ", {name} = {value}"))?;
                vary.iter()
                    .try_for_each(|(name, [low, high])| write!(f, ", {name} from {low} to {high}"))
            }
        }
    }
}

/// Part I of N holds the games whose index is I − 1 modulo N, so that hard games are spread evenly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    parts: u64,
    part: u64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { parts: 1, part: 1 };

    pub fn indices(self, games: u64) -> impl Iterator<Item = u64> + Send {
        (self.part - 1..games).step_by(self.parts as usize)
    }

    pub(super) fn holds(self, index: u64) -> bool {
        index % self.parts == self.part - 1
    }

    pub fn is_beside(self, other: Shard) -> bool {
        self.parts == other.parts
    }

    /// All the shards of the same split.
    pub fn all(self) -> impl Iterator<Item = Shard> {
        (1..=self.parts).map(move |part| Shard { part, ..self })
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Shard> {
        let read = |(part, parts): (&str, &str)| {
            Some(Shard {
                part: part.trim().parse().ok()?,
                parts: parts.trim().parse().ok()?,
            })
        };
        let shard = text
            .split_once('/')
            .and_then(read)
            .filter(|shard| (1..=shard.parts).contains(&shard.part) && shard.parts <= 1_000_000);
        shard.ok_or_else(|| {
            Error::input("a shard is I/N with I from 1 to N, as in 1/4, and N at most 1000000")
        })
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Shard> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
    }
}
