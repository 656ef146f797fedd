//! Parses sets: lists of numbers, ranges and named sets, such as `1, 3..5, powers(2)`.
//!
//! With `amounts`, a method reads the amounts of a `take`. Then a written number must be positive, and the words of a
//! problem's statement may be used, as in `at most 3 stones`.

use crate::lexer::Kind;
use crate::parser::{OPENINGS, Parser, spells, spells_any};
use crate::sentences::STONES;
use crate::series::Series;
use lastmove_base::error::{Error, Result};
use lastmove_check::{Expr, Int, Item};

impl Parser<'_> {
    /// Reads a set, with or without brackets. Round ones around a single number belong to that number.
    pub fn set(&mut self, amounts: bool) -> Result<Vec<Item>> {
        let joins_numbers = |kind: &Kind, depth| depth == 1 && spells_any(kind, &[",", "..", "to"]);
        if self.sees("{") {
            self.bracketed_set("}", amounts)
        } else if self.sees("[") {
            self.bracketed_set("]", amounts)
        } else if self.sees("(") && self.brackets_hold(joins_numbers) {
            self.bracketed_set(")", amounts)
        } else {
            self.items(amounts)
        }
    }

    /// Reads the set after `in`. There a list needs its brackets, because `or` belongs to the condition.
    pub fn set_in_condition(&mut self) -> Result<Vec<Item>> {
        for (open, close) in [("(", ")"), ("{", "}"), ("[", "]")] {
            if self.sees(open) {
                return self.bracketed_set(close, false);
            }
        }
        Ok(vec![self.item(false)?])
    }

    /// Reads a set and its brackets. Warns of `[1, 5]`, which may have been meant as an interval.
    fn bracketed_set(&mut self, close: &str, amounts: bool) -> Result<Vec<Item>> {
        let first = self.at;
        self.at += 1;
        let items = self.items(amounts)?;
        self.expect(close, "close the set")?;
        if let ("]", [Item::Value(low), Item::Value(high)]) = (close, &items[..])
            && low
                .constant()
                .zip(high.constant())
                .is_none_or(|(low, high)| low + 1 < *high)
        {
            let cause = format!("this is read as the two numbers {low} and {high}");
            self.warn(
                first,
                cause,
                format!("for a range write `{low}..{high}`; `({low}, {high})` says two numbers"),
            );
        }
        Ok(items)
    }

    /// Passes over "stones", "number of coins" and the like.
    pub fn accept_stones(&mut self) {
        if !self.accept_unless_name(&["number"]) {
            self.accept_unless_name(&["amount"]);
        }
        for noun in STONES {
            if self.accept(noun) || self.accept_all(&["of", noun]) {
                break;
            }
        }
        for heap in ["heap", "pile"] {
            for article in ["a", "the", "one"] {
                if self.accept_all(&["from", article, heap]) {
                    return;
                }
            }
        }
    }

    /// Reads items that are separated by commas, by `or`, or by no more than a space between two numbers.
    fn items(&mut self, amounts: bool) -> Result<Vec<Item>> {
        let start = self.at;
        let mut items = Vec::new();
        let mut ends = Vec::new();
        loop {
            let first = self.at;
            if self.sees("...") {
                return Err(self.dots_error(start, &items, amounts));
            }
            items.push(if amounts {
                self.amount()?
            } else {
                self.item(false)?
            });
            let has_space = self.at == first + 1
                && matches!(self.tokens[first].kind, Kind::Number(_))
                && matches!(self.peek(), Kind::Number(_) | Kind::Sign("..."));
            if amounts {
                self.accept_stones();
            }
            ends.push(self.at);
            self.refuse_wrong_separator(amounts)?;
            let has_comma = self.accept(",");
            let has_or = self.accept("or");
            if !(has_comma || has_or || has_space) {
                break;
            }
        }
        self.doubt_open_range(start, &items, amounts);
        self.refuse_grouped_digits(&ends)?;
        Ok(items)
    }

    /// Refuses an `and` between amounts, and a comma before another statement.
    fn refuse_wrong_separator(&self, amounts: bool) -> Result<()> {
        let commas = usize::from(self.sees(","));
        if amounts && spells(self.ahead(commas), "and") {
            let word = self.tokens[self.at + commas].span.clone();
            let error = self.error(
                "`and` may mean either amount or both",
                "list the choices as `2, 3 or 5`",
            );
            return Err(error.or_write(word, "or", "for a choice"));
        }
        if self.sees(",") && spells_any(self.ahead(1), &OPENINGS) {
            let error = self.error(
                "a comma does not end a statement",
                "separate statements with `;`",
            );
            return Err(error.or_write(self.span_from(self.at), ";", ""));
        }
        Ok(())
    }

    /// Warns of `1, 2, 4..`, whose dots may have been meant to continue the series.
    fn doubt_open_range(&mut self, start: usize, items: &[Item], amounts: bool) {
        if let [_, _, .., Item::Range(last, None)] = items
            && let Some(series) = Series::of(items)
            && !matches!(series, Series::Set(Item::Range(..)))
            && (amounts || matches!(series, Series::Set(_)))
        {
            let written = series.written(&self.free_name());
            let mend = format!("if the list goes on as it began, write `{written}`");
            self.warn(
                start,
                format!("`{last}..` is every number from {last} up"),
                mend,
            );
        }
    }

    /// The error for `1, 2, 4, ...` or `1, 2, ..., k`, whose items start at token `start`.
    fn dots_error(&mut self, start: usize, items: &[Item], amounts: bool) -> Error {
        let error = self.unexpected("a number", "");
        self.at += 1;
        self.accept(",");
        let last = if self.ends_item() {
            None
        } else {
            self.expr().ok()
        };
        let written = match (Series::of(items), last) {
            (Some(Series::Set(Item::Range(first, _))), Some(last)) => format!("{first}..{last}"),
            (Some(series), None) if amounts || matches!(series, Series::Set(_)) => {
                series.written(&self.free_name())
            }
            (Some(series), Some(last)) if amounts => {
                let name = self.free_name();
                match series {
                    Series::Set(set) => format!("{name} for {name} in {set} if {name} <= {last}"),
                    Series::Arithmetic { first, step } => {
                        format!(
                            "{name} for {name} in {first}..{last} if {name} % {step} == {}",
                            first % step
                        )
                    }
                }
            }
            _ => return error,
        };
        error.or_write(self.span_from(start), written, "")
    }

    /// Whether the next token ends an item, so that `1..` before it has no upper end.
    fn ends_item(&self) -> bool {
        *self.peek() == Kind::End
            || self.sees_any(&[",", ")", "]", "}", "for", "if", "or", "and"])
            || (self.sees("score") && self.resolve("score").is_none())
    }

    /// Reads an item of a `take`, which may be in the words of a problem's statement.
    fn amount(&mut self) -> Result<Item> {
        if !self.accept_unless_name(&["either"]) {
            self.accept_unless_name(&["exactly"]);
        }
        if self.accept_all(&["at", "most"])
            || self.accept_all(&["no", "more", "than"])
            || self.accept_unless_name(&["up", "to"])
        {
            return Ok(Item::Range(Expr::int(1), Some(self.expr()?)));
        }
        if self.accept_all(&["at", "least"]) {
            let least = self.expr()?;
            self.accept_stones();
            let bounded = ["and", "but", ","]
                .iter()
                .any(|word| self.accept_all(&[word, "at", "most"]));
            let most = if bounded { Some(self.expr()?) } else { None };
            return Ok(Item::Range(least, most));
        }
        if self.accept_unless_name(&["any"]) {
            self.accept_unless_name(&["positive"]);
            return match self.named_in_words()? {
                Some(set) => Ok(set),
                None if self.accept_unless_name(&["number", "from"]) => self.item(true),
                None => Ok(Item::Range(Expr::int(1), None)),
            };
        }
        match self.item(true)? {
            Item::Value(least)
                if self.resolve("more").is_none() && self.accept_all(&["or", "more"]) =>
            {
                Ok(Item::Range(least, None))
            }
            item => Ok(item),
        }
    }

    /// Reads a set in words, if one comes next: "a power of 2", "a positive square", "prime".
    fn named_in_words(&mut self) -> Result<Option<Item>> {
        let start = self.at;
        let has_article = self.accept("a");
        self.accept_unless_name(&["positive"]);
        self.accept_unless_name(&["perfect"]);
        for (name, item) in [
            ("power", Item::Powers as fn(Expr) -> Item),
            ("divisor", Item::Divisors),
        ] {
            if self.accept_all(&[name, "of"]) || self.accept_all(&[&format!("{name}s"), "of"]) {
                return Ok(Some(item(self.nested(Self::operand_after_of)?)));
            }
        }
        let plain = [
            ("square", Item::Squares),
            ("prime", Item::Primes),
            ("fibonacci", Item::Fibonacci),
        ];
        for (name, item) in plain {
            let found = if has_article {
                self.accept(name)
            } else {
                self.accept_unless_name(&[name])
            };
            if found {
                self.accept_any(&["number", "numbers"]);
                return Ok(Some(item));
            }
        }
        self.at = start;
        Ok(None)
    }

    /// Reads one token, a call or a bracket. Anything longer is refused: "a power of 4-2" has two readings.
    fn operand_after_of(&mut self) -> Result<Expr> {
        let first = self.at;
        let expr = self.expr()?;
        if self.at == first + 1
            || matches!(expr, Expr::Call(..))
            || spells(&self.tokens[first].kind, "(")
        {
            return Ok(expr);
        }
        let error = self.error_from(
            first,
            "it is not clear how much of this belongs to `of`",
            "put that part in brackets",
        );
        Err(error.or_write(
            self.span_from(first),
            format!("({expr})"),
            "if all of it does",
        ))
    }

    /// Reads one item of a set: a named set, a range or a number.
    pub fn item(&mut self, amounts: bool) -> Result<Item> {
        if let Some(set) = self.named_in_words()? {
            if matches!(set, Item::Powers(_) | Item::Divisors(_))
                && amounts
                && self.sees("or")
                && matches!(self.ahead(1), Kind::Number(_))
            {
                return Err(self.error(
                    "this `or` has two readings",
                    "write `powers(2), 3` or `powers(2), powers(3)`",
                ));
            }
            return Ok(set);
        }
        if self.accept_unless_name(&["between"]) {
            let low = self.expr()?;
            self.expect("and", "write a range as `1..4`")?;
            return Ok(Item::Range(low, Some(self.expr()?)));
        }
        if self.sees("digits") && spells(self.ahead(1), "(") {
            return self.digits_set();
        }
        self.accept_unless_name(&["from"]);
        match self.named_set()? {
            Some(set) => Ok(set),
            None => self.number_or_range(amounts),
        }
    }

    /// Reads `digits(n)` or `digits(n, base)`.
    fn digits_set(&mut self) -> Result<Item> {
        let first = self.at;
        let mut arguments = self.arguments()?.into_iter().map(|argument| argument.expr);
        let number = arguments.next();
        let base = arguments.next().unwrap_or(Expr::int(10));
        if let Some(number) = number
            && arguments.next().is_none()
            && base.constant().is_none_or(|base| *base > Int::ONE)
        {
            return Ok(Item::Digits(number, base));
        }
        Err(self.error_from(
            first,
            "digits takes a number and a base from 2 up",
            "as in `digits(n, 2)`",
        ))
    }

    /// Reads a set by its name, if one comes next: `primes`, `powers(2)`, or a parameter that is a set.
    fn named_set(&mut self) -> Result<Option<Item>> {
        let plain = [
            ("squares", Item::Squares),
            ("primes", Item::Primes),
            ("fibonacci", Item::Fibonacci),
        ];
        if let Some((_, item)) = plain.into_iter().find(|(name, _)| self.sees(name)) {
            self.at += 1;
            return Ok(Some(item));
        }
        for (name, example, item) in [
            ("powers", "2", Item::Powers as fn(Expr) -> Item),
            ("divisors", "n", Item::Divisors),
        ] {
            if self.accept(name) {
                self.expect("(", &format!("write {name}({example})"))?;
                let argument = self.nested(Self::expr)?;
                self.expect(")", "close the bracket")?;
                return Ok(Some(item(argument)));
            }
        }
        if let Kind::Word(word) = self.peek()
            && let Some(name) = self.resolve(word)
            && name.is_set
            && !matches!(
                self.ahead(1),
                Kind::Sign("+" | "-" | "*" | "/" | "%" | "^" | "..")
            )
        {
            let parameter = Expr::Name(name.spelling.clone());
            self.at += 1;
            return Ok(Some(Item::Value(parameter)));
        }
        Ok(None)
    }

    /// Reads `3`, `3..5`, `3 to 5` or `3..`.
    fn number_or_range(&mut self, amounts: bool) -> Result<Item> {
        let first = self.at;
        let low = self.sum()?;
        self.refuse_dashed_range(first)?;
        if amounts
            && low
                .value
                .as_ref()
                .is_some_and(|amount| *amount <= Int::ZERO)
        {
            let cause = format!("a move cannot take {} stones", self.text_from(first));
            return Err(self.error_from(
                first,
                cause,
                "a move takes at least 1, or the game would never end",
            ));
        }
        let has_to = self.accept("to");
        if !has_to && !self.accept("..") {
            return Ok(Item::Value(low.expr));
        }
        let is_infinite = self.accept("∞")
            || self.accept_unless_name(&["inf"])
            || self.accept_unless_name(&["infinity"]);
        let sees_noun = matches!(self.peek(), Kind::Word(word) if self.resolve(word).is_none() && STONES.contains(word));
        if is_infinite || (!has_to && (self.ends_item() || sees_noun)) {
            return Ok(Item::Range(low.expr, None));
        }
        let high = self.sum()?;
        if let Some((low, high)) = low.value.zip(high.value)
            && low > high
        {
            let error = self.error_from(first, "this range is empty", "put the smaller end first");
            return Err(error.or_write(self.span_from(first), format!("{high}..{low}"), ""));
        }
        Ok(Item::Range(low.expr, Some(high.expr)))
    }

    /// Refuses the `1-4` that was just read, from token `first`.
    pub fn refuse_dashed_range(&self, first: usize) -> Result<()> {
        let kinds: Vec<&Kind> = self.tokens[first..self.at]
            .iter()
            .take(4)
            .map(|token| &token.kind)
            .collect();
        match kinds[..] {
            [Kind::Number(low), Kind::Sign("-"), Kind::Number(high)] if low < high => {
                let span = self.span_from(first);
                let cause = format!("`{}` may be a range or a difference", self.text_from(first));
                Err(self
                    .error_from(
                        first,
                        cause,
                        "a range is written with `..`, and a list with commas",
                    )
                    .or_write(span.clone(), format!("{low}..{high}"), "for a range")
                    .or_write(span, format!("{low}, {high}"), "for two numbers"))
            }
            _ => Ok(()),
        }
    }
}
