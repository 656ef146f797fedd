//! Families of games, each in a fixed order.
//!
//! A game is known by its index in that order, and is made from the index alone. So a survey can be resumed, or split
//! into [shards](Shard), with no list of its games.

use lastmove_base::error::{Error, Result};
use lastmove_check::{Item, Rule, Tree};
use lastmove_rules::kinds::AnyGame;
use lastmove_syntax::position;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

/// A report keeps a bit for each game, which for so many is 128 MiB.
pub const MAX_GAMES: u64 = 1 << 30;
/// The most amounts in a subtraction set. Counting a family's games takes a step for each size.
const MAX_SET_SIZE: u32 = 1000;
/// The most shards of one survey. [`Shard::all`] goes through them one by one.
const MAX_SHARDS: u64 = 1_000_000;

/// The description of a family, as it stands in each line of a survey's results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Family {
    /// The codes from 0.0…01 to 0.7…77, in numerical order.
    Octal { digits: u32 },
    /// The sets within 1..`largest` whose size is in a range: by size, and then as binary numbers.
    Subtraction {
        largest: u32,
        /// The least size and the largest.
        sizes: [u32; 2],
        /// More amounts for each set, in the open parameter k.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        with: Option<String>,
    },
    /// The varied parameters are ordered by name, and the last varies fastest.
    Rules {
        text: String,
        /// The parameters that keep one value.
        params: BTreeMap<String, String>,
        /// The others, each with its lowest value and its highest.
        vary: BTreeMap<String, [i64; 2]>,
    },
}

/// The binomial coefficient, or [`u64::MAX`] if that is well beyond [`MAX_GAMES`].
fn choose(n: u32, k: u32) -> u64 {
    let Some(rest) = n.checked_sub(k) else {
        return 0;
    };
    let mut ways = 1;
    for chosen in 0..k.min(rest) {
        ways = ways * u64::from(n - chosen) / u64::from(chosen + 1);
        if ways > 2 * MAX_GAMES {
            return u64::MAX;
        }
    }
    ways
}

/// The set within 1..`largest` at this index, in the order of [`Family::Subtraction`]. Its amounts ascend.
fn subtraction_set(mut index: u64, least_size: u32, largest: u32) -> Vec<u32> {
    let mut size = least_size;
    while index >= choose(largest, size) {
        index -= choose(largest, size);
        size += 1;
    }
    // Of the sets of one size, choose(a, size) have no amount above a. So bisection finds the largest amount, and what
    // is left of the index gives the others in the same way.
    let mut set = Vec::new();
    let mut above = largest;
    for remaining in (1..=size).rev() {
        let mut below = remaining - 1;
        while below + 1 < above {
            let middle = below.midpoint(above);
            if choose(middle, remaining) <= index {
                below = middle;
            } else {
                above = middle;
            }
        }
        set.push(below + 1);
        index -= choose(below, remaining);
        above = below;
    }
    set.reverse();
    set
}

/// Checks that the text is just a list of amounts in k, and returns it as it is printed.
fn open_amounts(text: &str) -> Result<String> {
    let tree = lastmove_syntax::rules(&format!("param k; take {text}"), &[])?;
    let is_open = |item: &Item| item.exprs().into_iter().any(|expr| expr.mentions("k"));
    if let [rule @ Rule::Take { set, clauses, .. }] = &tree.rules[..]
        && clauses.is_empty()
        && set.iter().any(is_open)
        && tree.to_string() == format!("param k; {rule}")
    {
        return Ok(rule.to_string().replacen("take ", "", 1));
    }
    Err(Error::input(format!(
        "{text:?} is not a list of amounts in k; write one such as `k` or `k, k+1`"
    )))
}

/// The sizes, cut down to those that a set within 1..`largest` can have.
fn possible_sizes([least, most]: [u32; 2], largest: u32) -> Result<[u32; 2]> {
    if least > largest {
        return Err(Error::input(format!(
            "no set within 1..{largest} has {least} moves; lower the size, or raise the largest move"
        )));
    }
    let most = most.min(largest);
    if most > MAX_SET_SIZE {
        return Err(Error::input(format!(
            "a survey's sets have at most {MAX_SET_SIZE} moves; give their sizes"
        )));
    }
    Ok([least.max(1), most])
}

/// How many numbers lie from `low` to `high`.
fn range_length(&[low, high]: &[i64; 2]) -> u64 {
    if low <= high {
        high.abs_diff(low).saturating_add(1)
    } else {
        0
    }
}

/// Each varied parameter, with its lowest value.
fn lowest_values(vary: &BTreeMap<String, [i64; 2]>) -> Vec<(String, String)> {
    vary.iter()
        .map(|(name, [low, _])| (name.clone(), low.to_string()))
        .collect()
}

/// Reads rules, with these values for their parameters.
fn parse_with(text: &str, values: &[(String, String)]) -> Result<Tree> {
    let given: Vec<(&str, &str)> = values
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()))
        .collect();
    lastmove_syntax::rules(text, &given)
}

/// A family that has been checked, and how many games it has.
#[derive(Clone, Debug)]
pub struct Games {
    pub family: Family,
    pub count: u64,
}

impl Family {
    /// Reads a whole number, or a range such as `1..10^3`.
    pub fn range(text: &str) -> Result<[i64; 2]> {
        let end = |text: &str| {
            let (sign, digits) = match text.trim().strip_prefix('-') {
                Some(digits) => (-1, digits),
                None => (1, text),
            };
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
            let value = low.saturating_add_unsigned(index % count);
            values.insert(0, (name.clone(), value.to_string()));
            index /= count;
        }
        params.clone().into_iter().chain(values).collect()
    }

    /// Warnings about the spelling of the rules. A family whose rules cannot be read has none.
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

    /// Checks the family, puts it in its standard form, and counts its games.
    pub fn games(mut self) -> Result<Games> {
        let count = match &mut self {
            Family::Octal { digits } => 8u64.saturating_pow(*digits) - 1,
            Family::Subtraction {
                largest,
                sizes,
                with,
            } => {
                *with = with.as_deref().map(open_amounts).transpose()?;
                *sizes = possible_sizes(*sizes, *largest)?;
                (sizes[0]..=sizes[1])
                    .map(|size| choose(*largest, size))
                    .fold(0, u64::saturating_add)
            }
            Family::Rules { text, params, vary } => {
                let mut first_values = Vec::from_iter(params.clone());
                first_values.extend(lowest_values(vary));
                parse_with(text, &first_values)?;
                // The same rules are the same family, however they are laid out.
                *text = lastmove_syntax::rules(text, &[])?.to_string();
                vary.values().map(range_length).fold(1, u64::saturating_mul)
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
        let mut tree = parse_with(text, &lowest_values(vary))?;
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

    /// The rules of the game at this index, and the game.
    pub(super) fn game(&self, index: u64, misere: bool) -> (String, Result<AnyGame>) {
        let rules = self.rules(index);
        match parse_with(&rules, &self.family.values(index)) {
            Ok(mut tree) => {
                tree.misere |= misere;
                (tree.with_values(), AnyGame::from_tree(tree))
            }
            Err(error) => (rules, Err(error)),
        }
    }

    /// The rules of the game at this index, without the values of their parameters.
    fn rules(&self, index: u64) -> String {
        match &self.family {
            Family::Octal { digits } => {
                let padded = format!("octal 0.{:01$o}", index + 1, *digits as usize);
                padded.trim_end_matches('0').into()
            }
            Family::Subtraction {
                largest,
                sizes: [least_size, _],
                with,
            } => {
                let set = subtraction_set(index, *least_size, *largest);
                let set = Vec::from_iter(set.iter().map(u32::to_string)).join(", ");
                match with {
                    Some(more) => format!("param k; take {set}, {more}"),
                    None => format!("take {set}"),
                }
            }
            Family::Rules { text, .. } => text.clone(),
        }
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
                if let Some(more) = with {
                    write!(f, ", each with {more} for all k")?;
                }
                Ok(())
            }
            Family::Rules { text, params, vary } => {
                write!(f, "`{text}`")?;
                for (name, value) in params {
                    write!(f, ", {name} = {value}")?;
                }
                for (name, [low, high]) in vary {
                    write!(f, ", {name} from {low} to {high}")?;
                }
                Ok(())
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

    /// The indices of its games, in a family of so many.
    pub fn indices(self, games: u64) -> impl Iterator<Item = u64> + Send {
        (self.part - 1..games).step_by(self.parts as usize)
    }

    /// Whether the game at this index belongs to it.
    pub(super) fn holds(self, index: u64) -> bool {
        index % self.parts == self.part - 1
    }

    /// Whether both are shards of the same split.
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
        match text.split_once('/').and_then(read) {
            Some(shard) if (1..=shard.parts).contains(&shard.part) && shard.parts <= MAX_SHARDS => {
                Ok(shard)
            }
            _ => Err(Error::input(format!(
                "a shard is I/N with I from 1 to N, as in 1/4, and N at most {MAX_SHARDS}"
            ))),
        }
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
