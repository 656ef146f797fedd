//! Sets: lists of numbers, ranges and named sets.

use crate::lexer::Kind;
use crate::parser::{OPENINGS, Parser, spells};
use crate::sentences::STONES;
use crate::series::Series;
use lastmove_base::error::{Error, Result};
use lastmove_check::{Expr, Int, Item};

impl Parser<'_> {
    /// With `amounts`, these are the amounts of a `take`, so a written number must be positive.
    pub fn set(&mut self, amounts: bool) -> Result<Vec<Item>> {
        let ranged = |kind: &Kind, depth| {
            depth == 1 && [",", "..", "to"].iter().any(|sign| spells(kind, sign))
        };
        let brackets = [("{", "}"), ("[", "]"), ("(", ")")];
        match brackets
            .into_iter()
            .find(|(open, _)| self.sees(open) && (*open != "(" || self.brackets_hold(ranged)))
        {
            Some((_, close)) => self.bracketed_set(close, amounts),
            None => self.items(amounts),
        }
    }

    /// After `in`, a list needs its brackets, because `or` belongs to the condition.
    pub fn set_in_condition(&mut self) -> Result<Vec<Item>> {
        match [("(", ")"), ("{", "}"), ("[", "]")]
            .into_iter()
            .find(|(open, _)| self.sees(open))
        {
            Some((_, close)) => self.bracketed_set(close, false),
            None => Ok(vec![self.item(false)?]),
        }
    }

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
        let _ = self.accept_idle(&["number"]) || self.accept_idle(&["amount"]);
        let _ = STONES
            .iter()
            .any(|noun| self.accept(noun) || self.accept_all(&["of", noun]));
        let _ = ["heap", "pile"].iter().any(|heap| {
            ["a", "the", "one"]
                .iter()
                .any(|article| self.accept_all(&["from", article, heap]))
        });
    }

    fn items(&mut self, amounts: bool) -> Result<Vec<Item>> {
        let (start, mut items, mut ends) = (self.at, Vec::new(), Vec::new());
        loop {
            let first = self.at;
            if self.sees("...") {
                return Err(self.dots(start, &items, amounts));
            }
            items.push(if amounts {
                self.amount()?
            } else {
                self.item(false)?
            });
            let spaced = self.at == first + 1
                && matches!(
                    [&self.tokens[first].kind, self.peek()],
                    [Kind::Number(_), Kind::Number(_) | Kind::Sign("...")]
                );
            if amounts {
                self.accept_stones();
            }
            ends.push(self.at);
            if amounts && (self.sees("and") || (self.sees(",") && spells(self.ahead(1), "and"))) {
                let word = self.tokens[self.at + usize::from(self.sees(","))]
                    .span
                    .clone();
                let error = self.error(
                    "`and` may mean either amount or both",
                    "list the choices as `2, 3 or 5`",
                );
                return Err(error.or_write(word, "or", "for a choice"));
            }
            if self.sees(",") && OPENINGS.iter().any(|word| spells(self.ahead(1), word)) {
                let error = self.error(
                    "a comma does not end a statement",
                    "separate statements with `;`",
                );
                return Err(error.or_write(self.span_from(self.at), ";", ""));
            }
            if !(self.accept(",") | self.accept("or") | spaced) {
                break;
            }
        }
        if let [_, _, .., Item::Range(last, None)] = &items[..]
            && let Some(series) =
                Series::of(&items).filter(|series| !matches!(series, Series::Set(Item::Range(..))))
            && (amounts || matches!(series, Series::Set(_)))
        {
            let mend = format!(
                "if the list goes on as it began, write `{}`",
                series.written(&self.free_name())
            );
            self.warn(
                start,
                format!("`{last}..` is every number from {last} up"),
                mend,
            );
        }
        self.refuse_grouped_digits(&ends).map(|()| items)
    }

    /// The error for `1, 2, 4, ...` or `1, 2, ..., k`, whose items start at token `start`.
    fn dots(&mut self, start: usize, items: &[Item], amounts: bool) -> Error {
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
                    Series::Arithmetic(first, step) => {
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

    fn ends_item(&self) -> bool {
        *self.peek() == Kind::End
            || [",", ")", "]", "}", "for", "if", "or", "and"]
                .iter()
                .any(|sign| self.sees(sign))
            || (self.sees("score") && self.resolve("score").is_none())
    }

    /// An item of a `take`, which may be in the words of a problem's statement.
    fn amount(&mut self) -> Result<Item> {
        let _ = self.accept_idle(&["either"]) || self.accept_idle(&["exactly"]);
        let most = [&["at", "most"][..], &["no", "more", "than"]]
            .iter()
            .any(|words| self.accept_all(words));
        if most || self.accept_idle(&["up", "to"]) {
            return Ok(Item::Range(Expr::int(1), Some(self.expr()?)));
        }
        if self.accept_all(&["at", "least"]) {
            let least = self.expr()?;
            self.accept_stones();
            let bounded = ["and", "but", ","]
                .iter()
                .any(|word| self.accept_all(&[word, "at", "most"]));
            return Ok(Item::Range(
                least,
                bounded.then(|| self.expr()).transpose()?,
            ));
        }
        if self.accept_idle(&["any"]) {
            self.accept_idle(&["positive"]);
            return match self.named_in_words()? {
                Some(set) => Ok(set),
                None if self.accept_idle(&["number", "from"]) => self.item(true),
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

    /// "a power of 2", "a positive square", "prime".
    fn named_in_words(&mut self) -> Result<Option<Item>> {
        let start = self.at;
        let article = self.accept("a");
        let _ = self.accept_idle(&["positive"]) | self.accept_idle(&["perfect"]);
        for (name, item) in [
            ("power", Item::Powers as fn(Expr) -> Item),
            ("divisor", Item::Divisors),
        ] {
            if self.accept_all(&[name, "of"]) || self.accept_all(&[&format!("{name}s"), "of"]) {
                return Ok(Some(item(self.nested(Self::sum_without_doubt)?)));
            }
        }
        let plain = [
            ("square", Item::Squares),
            ("prime", Item::Primes),
            ("fibonacci", Item::Fibonacci),
        ];
        let found = plain.into_iter().find(|(name, _)| {
            if article {
                self.accept(name)
            } else {
                self.accept_idle(&[name])
            }
        });
        if found.is_some() {
            let _ = self.accept("number") || self.accept("numbers");
        } else {
            self.at = start;
        }
        Ok(found.map(|(_, item)| item))
    }

    /// "A power of 4-2" has two readings.
    fn sum_without_doubt(&mut self) -> Result<Expr> {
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
        if self.accept_idle(&["between"]) {
            let low = self.expr()?;
            self.expect("and", "write a range as `1..4`")?;
            return Ok(Item::Range(low, Some(self.expr()?)));
        }
        if self.sees("digits") && spells(self.ahead(1), "(") {
            let first = self.at;
            let mut arguments = self.arguments()?.into_iter().map(|argument| argument.expr);
            return match (
                arguments.next(),
                arguments.next().unwrap_or(Expr::int(10)),
                arguments.next(),
            ) {
                (Some(number), base, None)
                    if base.constant().is_none_or(|base| *base > Int::ONE) =>
                {
                    Ok(Item::Digits(number, base))
                }
                _ => Err(self.error_from(
                    first,
                    "digits takes a number and a base from 2 up",
                    "as in `digits(n, 2)`",
                )),
            };
        }
        self.accept_idle(&["from"]);
        let first = self.at;
        let plain = [
            ("squares", Item::Squares),
            ("primes", Item::Primes),
            ("fibonacci", Item::Fibonacci),
        ];
        if let Some((_, item)) = plain.into_iter().find(|(name, _)| self.sees(name)) {
            self.at += 1;
            return Ok(item);
        }
        for (name, example, item) in [
            ("powers", "2", Item::Powers as fn(Expr) -> Item),
            ("divisors", "n", Item::Divisors),
        ] {
            if self.accept(name) {
                self.expect("(", &format!("write {name}({example})"))?;
                let argument = self.nested(Self::expr)?;
                return self
                    .expect(")", "close the bracket")
                    .map(|()| item(argument));
            }
        }
        if let Kind::Word(word) = self.peek()
            && let Some((name, true)) = self.resolve(word).cloned()
            && !matches!(
                self.ahead(1),
                Kind::Sign("+" | "-" | "*" | "/" | "%" | "^" | "..")
            )
        {
            self.at += 1;
            return Ok(Item::Value(Expr::Name(name)));
        }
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
        let worded = self.accept("to");
        if !worded && !self.accept("..") {
            return Ok(Item::Value(low.expr));
        }
        let infinite =
            self.accept("∞") || self.accept_idle(&["inf"]) || self.accept_idle(&["infinity"]);
        let noun = matches!(self.peek(), Kind::Word(word) if self.resolve(word).is_none() && STONES.contains(word));
        if infinite || (!worded && (self.ends_item() || noun)) {
            return Ok(Item::Range(low.expr, None));
        }
        let high = self.sum()?;
        if let Some((low, high)) = low.value.zip(high.value).filter(|(low, high)| low > high) {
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
                let (span, cause) = (
                    self.span_from(first),
                    format!("`{}` may be a range or a difference", self.text_from(first)),
                );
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
