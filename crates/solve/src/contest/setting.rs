//! What is said of a contest's input and output, and the same once it is known to fit a game.

use super::layout::{Asked, Layout, Role, Spelling, Times};
use super::rulings::Procedure;
use super::template::{Segment, segments};
use crate::solver::Sought;
use lastmove_base::error::{Error, Result, Source};
use lastmove_check::Int;
use lastmove_rules::kinds::AnyGame;
use lastmove_rules::lists::start::largest_number;
use lastmove_rules::span::{ANY, Span};
use lastmove_syntax::NEVER_STOP;
use lastmove_syntax::position::{number, signed_number};

/// The form of a contest's input and output. By default that is a count and then the positions, with `First` or `Second`
/// for each.
///
/// ```
/// # use lastmove::*;
/// let contest = Contest::default().input("t (n k)*t").print("Case #{case}: {take}");
/// let judged = Game::parse("param k; take 1..k")?.judge_with("2  7 4  10 4", &contest, &Budget::default())?;
/// assert_eq!(judged.output, "Case #1: 2\nCase #2: 0\n");
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Contest {
    input: Option<String>,
    heaps: bool,
    position: Option<String>,
    each: Vec<String>,
    join: Option<String>,
    print: Option<String>,
    print_loss: Option<String>,
    words: Option<[String; 2]>,
    draw: Option<String>,
    max: Option<String>,
    limits: Vec<(String, String)>,
    conjecture: bool,
}

impl Contest {
    /// The layout of the input, such as `t (n k)*t`.
    pub fn input(self, layout: &str) -> Contest {
        Contest {
            input: Some(layout.into()),
            ..self
        }
    }

    /// Without a layout: whether a position is a count of heaps, and then the heaps.
    pub fn heaps(self, heaps: bool) -> Contest {
        Contest { heaps, ..self }
    }

    /// The position of a case, worked out from the names of the layout, such as `[m] * c` or `(0, n-1)`.
    pub fn position(self, position: &str) -> Contest {
        Contest {
            position: Some(position.into()),
            ..self
        }
    }

    /// Gives each case an answer for each value of a name, as in `i in 1..n`, which the position may use. If it is called
    /// twice, the first name makes lines.
    pub fn each(mut self, range: &str) -> Contest {
        self.each.push(range.into());
        self
    }

    /// What stands between those answers. By default that is a line break.
    pub fn join(self, text: &str) -> Contest {
        Contest {
            join: Some(text.into()),
            ..self
        }
    }

    /// The line for each case, with the fields `{word}`, `{case}`, `{take}`, `{move}` and `{count}`, and in a game with a
    /// score `{score}`, `{total}` and `{other}`.
    pub fn print(self, template: &str) -> Contest {
        Contest {
            print: Some(template.into()),
            ..self
        }
    }

    /// The line for a case that the player to move loses, if it is another.
    pub fn print_loss(self, template: &str) -> Contest {
        Contest {
            print_loss: Some(template.into()),
            ..self
        }
    }

    /// What `{word}` is when the player to move wins, and when that player loses.
    pub fn words(self, win: &str, loss: &str) -> Contest {
        Contest {
            words: Some([win.into(), loss.into()]),
            ..self
        }
    }

    /// What `{word}` is for a draw. By default that is `Draw`.
    pub fn draw(self, word: &str) -> Contest {
        Contest {
            draw: Some(word.into()),
            ..self
        }
    }

    /// No heap or parameter in the input is larger than this number.
    pub fn max(self, max: &str) -> Contest {
        Contest {
            max: Some(max.into()),
            ..self
        }
    }

    /// The bounds on one name of the layout: `LOW..HIGH`, `LOW..` or `HIGH`. For `sum(n)` it bounds the total of n in one
    /// input.
    pub fn limit(mut self, name: &str, range: &str) -> Contest {
        self.limits.push((name.into(), range.into()));
        self
    }

    /// Whether answers may come from a conjecture.
    pub fn conjecture(self, conjecture: bool) -> Contest {
        Contest { conjecture, ..self }
    }
}

/// The limits that the problem promises for one number of the input.
#[derive(Clone, Default)]
pub struct Promise {
    pub low: Option<Int>,
    pub high: Option<Int>,
    /// `high` was given for this name, and not for all numbers.
    pub is_high_by_name: bool,
    /// The most that its numbers in one input add up to.
    pub total: Option<Int>,
}

impl Promise {
    /// Why the number breaks it, if it does.
    pub fn broken_by(&self, number: &Int) -> Option<String> {
        match (&self.low, &self.high) {
            (_, Some(high)) if number > high => Some(format!("is above the limit of {high}")),
            (Some(low), _) if number < low => Some(format!("is below the limit of {low}")),
            _ => None,
        }
    }
}

/// A [`Contest`] that fits a game.
pub struct Setting {
    pub layout: Layout,
    /// Whether no layout was given, and then whether a position is a sum.
    pub usual: Option<bool>,
    /// For a win, and for a loss.
    pub lines: [Vec<Segment>; 2],
    /// What `{word}` is for a win, and for a loss.
    pub words: [String; 2],
    pub draw: String,
    /// What stands between the answers on a line.
    pub join: String,
    pub max: Option<Int>,
    /// For each field of the layout.
    pub promises: Vec<Promise>,
    pub conjecture: bool,
}

/// Reads the limit of one name: `LOW..HIGH`, `LOW..` or `HIGH`. Only a number that may be negative has a limit below 0.
fn promise(name: &str, range: &str, is_signed: bool) -> Result<Promise> {
    let end = |text: &str| {
        if text.trim().is_empty() {
            return Ok(None);
        }
        let read = if is_signed {
            signed_number(text, 0..text.len(), NEVER_STOP)
        } else {
            number(text)
        };
        read.map(Some)
            .map_err(|error| error.between(format!("in the limit of {name}: "), ""))
    };
    let (low, high) = range.split_once("..").unwrap_or(("", range));
    match (end(low)?, end(high)?) {
        (Some(low), Some(high)) if low > high => Err(Error::input(format!(
            "the limit of {name} is empty; write it upwards, as in 1..100"
        ))),
        (low, high) => Ok(Promise {
            is_high_by_name: high.is_some(),
            low,
            high,
            total: None,
        }),
    }
}

/// The name in `sum(n)`.
fn summed_name(written: &str) -> Option<&str> {
    let (function, rest) = written.split_once('(')?;
    let name = rest.trim_end().strip_suffix(')')?;
    function
        .trim()
        .eq_ignore_ascii_case("sum")
        .then(|| name.trim())
}

/// The limit on a total, which has no lower end.
fn total_of(written: &str, stated: Promise) -> Result<Int> {
    match stated {
        Promise {
            low: None,
            high: Some(high),
            ..
        } if high >= Int::ZERO => Ok(high),
        _ => Err(Error::input(format!(
            "the limit of {written} is one number from 0 up, as in {written}=2*10^5"
        ))),
    }
}

/// What is asked of each case, if its position is worked out from the input.
fn asked(contest: &Contest) -> Result<Option<Asked>> {
    if contest.join.is_some() && contest.each.is_empty() {
        return Err(Error::input(
            "a case has one answer, so there is nothing to join; ask for each value of a name",
        )
        .about(Source::Range));
    }
    match (&contest.position, &contest.input) {
        (Some(position), Some(_)) => Ok(Some(Asked {
            position: position.clone(),
            each: contest.each.clone(),
        })),
        (Some(_), None) => Err(Error::input(
            "a position is worked out from the names in the layout of the input, so give that too, as in \"t (c m)*t\"",
        ).about(Source::Layout)),
        (None, _) if contest.each.is_empty() => Ok(None),
        (None, _) => Err(Error::input(
            "an answer for each value of a name needs the position that it is about; give one",
        ).about(Source::Position)),
    }
}

/// The limits of each field of the layout. `max` bounds each heap and parameter that is given no upper limit by name.
fn promises(
    game: &AnyGame,
    layout: &Layout,
    max: Option<&Int>,
    limits: &[(String, String)],
) -> Result<Vec<Promise>> {
    let mut promises = Vec::new();
    for field in &layout.fields {
        let is_of_game = matches!(
            field.role,
            Role::Coordinate(_) | Role::Heaps | Role::Parameter(_)
        );
        let high = max
            .filter(|_| is_of_game && field.spelling == Spelling::Number)
            .cloned();
        promises.push(Promise {
            high,
            ..Promise::default()
        });
    }
    for (written, range) in limits {
        let summed = summed_name(written);
        let name = summed.unwrap_or(written);
        if !layout.fields.iter().any(|field| field.name == *name) {
            let names =
                Vec::from_iter(layout.fields.iter().map(|field| field.name.as_str())).join(", ");
            return Err(Error::input(format!(
                "{name} has a limit, but is not in the layout; its names are {names}"
            )));
        }
        for (index, known) in promises.iter_mut().enumerate() {
            if layout.fields[index].name != *name {
                continue;
            }
            let stated = promise(written, range, layout.is_signed(index, game))?;
            if summed.is_some() {
                known.total = Some(total_of(written, stated)?);
                continue;
            }
            known.is_high_by_name |= stated.is_high_by_name;
            known.high = stated.high.or(known.high.take());
            known.low = stated.low.or(known.low.take());
        }
    }
    Ok(promises)
}

impl Setting {
    /// Reads the contest's layout, limits and templates, and refuses those that do not fit the game.
    pub fn new(game: &AnyGame, contest: &Contest) -> Result<Setting> {
        let asked = asked(contest)?;
        let layout = match &contest.input {
            Some(_) if contest.heaps => {
                return Err(Error::input(
                    "a layout says itself where the heaps stand; write `heaps` in it",
                ));
            }
            Some(text) => Layout::new(text, game, asked.as_ref())?,
            None => Layout::usual(game, contest.heaps)?,
        };
        let max = contest
            .max
            .as_deref()
            .map(number)
            .transpose()
            .map_err(|error| error.in_text(Source::Largest))?;
        let promises = promises(game, &layout, max.as_ref(), &contest.limits)
            .map_err(|error| error.about(Source::Limits))?;
        let words = contest
            .words
            .clone()
            .unwrap_or(["First".into(), "Second".into()]);
        let win = contest.print.as_deref().unwrap_or("{word}");
        let loss = contest.print_loss.as_deref().unwrap_or(win);
        let draw = contest.draw.clone().unwrap_or("Draw".into());
        let join = contest.join.clone().unwrap_or("\n".into());
        let texts: [&str; 6] = [&words[0], &words[1], win, loss, &draw, &join];
        if texts.iter().any(|text| text.contains('\0')) {
            return Err(Error::input(
                "the words and the template cannot hold the character NUL",
            ));
        }
        let usual = match contest.input {
            Some(_) => None,
            None => Some(contest.heaps),
        };
        let read = |template, source| segments(template, game).map_err(|error| error.about(source));
        let lines = [read(win, Source::Line)?, read(loss, Source::LostLine)?];
        Ok(Setting {
            layout,
            usual,
            lines,
            words,
            draw,
            join,
            max,
            promises,
            conjecture: contest.conjecture,
        })
    }

    /// Whether the line for a win, or that for a loss, has this segment.
    pub fn prints(&self, segment: &Segment) -> bool {
        self.lines.iter().any(|line| line.contains(segment))
    }

    pub fn wants_move(&self) -> bool {
        self.prints(&Segment::Take) || self.prints(&Segment::Move)
    }

    /// Whether the winning moves must be looked for, for one of them or for their number.
    pub fn needs_moves(&self) -> bool {
        self.wants_move() || self.prints(&Segment::Count)
    }

    /// How the cases must be decided for the output.
    pub(super) fn procedure(&self) -> Procedure {
        Procedure {
            sought: self.wants_move().then_some(Sought::Least),
            counts_moves: self.prints(&Segment::Count),
            may_guess: self.conjecture,
            is_one_of_many: false,
        }
    }

    /// The largest that a coordinate may be, if all have a bound.
    pub fn largest_heap(&self) -> Option<Int> {
        let Some(posed) = &self.layout.posed else {
            return self.largest(|role| matches!(role, Role::Coordinate(_) | Role::Heaps));
        };

        let mut spans = Vec::new();
        for (field, promise) in self.layout.fields.iter().zip(&self.promises) {
            let span = match (&promise.low, &promise.high) {
                (Some(low), high) => Span::between(low.clone(), high.clone()),
                (None, Some(high)) => Span::around_zero(Some(high.clone())),
                (None, None) => ANY,
            };
            spans.push((&field.name[..], span));
        }
        let by_limits = largest_number(&posed.start, &posed.each, spans);
        by_limits.into_iter().chain(self.max.clone()).min()
    }

    /// The largest that a coordinate or a parameter may be, if all have a bound.
    pub fn largest_number(&self) -> Option<Int> {
        let is_parameter = |role| matches!(role, Role::Parameter(_));
        let of_heaps = self.largest_heap()?;
        if !self
            .layout
            .fields
            .iter()
            .any(|field| is_parameter(field.role))
        {
            return Some(of_heaps);
        }
        Some(of_heaps.max(self.largest(is_parameter)?))
    }

    /// How often the innermost brackets round a field are repeated at most, if the limits say.
    pub fn most_repeats_around(&self, field: usize) -> Option<Int> {
        match self.layout.times_of(field) {
            Times::Fixed(count) => Some(count.into()),
            Times::Counted(count) => self.promises[count].high.clone(),
            Times::Computed(_) | Times::ToEnd | Times::UntilZero => None,
        }
    }

    /// The largest upper limit among the fields of these roles. `None` if one has no limit, or there is no such field.
    fn largest(&self, is_meant: impl Fn(Role) -> bool) -> Option<Int> {
        let mut largest = None;
        for (field, promise) in self.layout.fields.iter().zip(&self.promises) {
            if is_meant(field.role) {
                largest = largest.max(Some(promise.high.as_ref()?));
            }
        }
        largest.cloned()
    }
}
