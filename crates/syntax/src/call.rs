//! Parses calls of functions, and the brackets that stand for them: `⌊x⌋`, `⌈x⌉` and `|x|`.
//!
//! No function's name is reserved, but for `min`, `max`, `gcd` and `xor`.

use crate::expr::{LONG_BITS, Parsed};
use crate::lexer::Kind;
use crate::parser::{Parser, nearest, spells};
use lastmove_base::error::{Error, Result};
use lastmove_check::{Expr, Function, Int, Op, int, is_keyword};

/// The binary operations that are written as calls.
const OPERATIONS: [(&str, Op); 5] = [
    ("min", Op::Min),
    ("max", Op::Max),
    ("gcd", Op::Gcd),
    ("xor", Op::Xor),
    ("pow", Op::Pow),
];

/// Each function, and what it takes.
const FUNCTIONS: [(Function, &str); 15] = [
    (Function::Abs, "x"),
    (Function::Isqrt, "x"),
    (Function::Golden, "x"),
    (Function::Lowplace, "x, base"),
    (Function::Highplace, "x, base"),
    (Function::Digitsum, "x, base"),
    (Function::Lowfib, "x"),
    (Function::Highfib, "x"),
    (Function::Fibterms, "x"),
    (Function::Lowterm, "x, factor"),
    (Function::Shift, "x, p, q"),
    (Function::Zeros, "x, p, q"),
    (Function::Uneven, "m, x, y, …"),
    (Function::UnevenIn, "base, m, x, y, …"),
    (Function::Pick, "i, v0, v1, …"),
];

/// A long argument counts so many times towards the limit on long constants, since a function may pass over it many times.
const ARGUMENT_WEIGHT: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    Down,
    Up,
}

/// The last number of Python's `range` that stops before `end`.
fn last_before(end: &Parsed) -> Expr {
    match (&end.value, &end.expr) {
        (Some(value), _) => Expr::Int(value - 1),
        (_, Expr::Binary(Op::Add, last, one)) if **one == Expr::int(1) => (**last).clone(),
        (_, end) => end.clone().op(Op::Sub, Expr::int(1)),
    }
}

/// How the rule language says a call of one of the functions that programmers expect.
fn translate_call(name: &str, arguments: &[Parsed]) -> Option<String> {
    Some(match (name, arguments) {
        ("range" | "xrange", [end]) => format!("0..{}", last_before(end)),
        ("range" | "xrange", [start, end]) => format!("{}..{}", start.expr, last_before(end)),
        ("popcount" | "bit_count", [number]) => format!("digitsum({}, 2)", number.expr),
        ("lowbit", [number]) => format!("lowplace({}, 2)", number.expr),
        ("isprime" | "is_prime", [number]) => format!("{} in (primes)", number.expr),
        ("mod", [number, modulus]) => format!(
            "({})",
            number.expr.clone().op(Op::Mod, modulus.expr.clone())
        ),
        _ => return None,
    })
}

impl Parser<'_> {
    /// Reads a call, if one comes next.
    pub fn call(&mut self) -> Result<Option<Parsed>> {
        let first = self.at;
        for (open, close, rounding) in [("⌊", "⌋", Rounding::Down), ("⌈", "⌉", Rounding::Up)]
        {
            if self.accept(open) {
                return self.rounded(first, close, rounding).map(Some);
            }
        }
        if self.accept("|") {
            let inner = self.nested(Self::sum)?;
            self.expect("|", "close the bars, or write abs(x)")?;
            return self.apply(first, Function::Abs, vec![inner]).map(Some);
        }
        if self.sees_root() {
            return Err(self.unrounded_root());
        }
        let &Kind::Word(word) = self.peek() else {
            return Ok(None);
        };
        if let Some(fold) = self.fold()? {
            return Ok(Some(fold));
        }
        self.named_call(word)
    }

    /// Reads the call of the function that the next token, `word`, names. `None` if the word is no function here.
    fn named_call(&mut self, word: &str) -> Result<Option<Parsed>> {
        let first = self.at;
        let operation = OPERATIONS.into_iter().find(|(name, _)| self.sees(name));
        if !spells(self.ahead(1), "(") {
            if let Some((name, _)) = operation
                && is_keyword(name)
            {
                return Err(self.error(
                    "a function needs its brackets",
                    format!("write {name}(a, b)"),
                ));
            }
            return Ok(None);
        }
        for (name, rounding) in [("floor", Rounding::Down), ("ceil", Rounding::Up)] {
            if self.accept_all(&[name, "("]) {
                return self.rounded(first, ")", rounding).map(Some);
            }
        }
        if let Some((_, op)) = operation {
            let mut arguments = self.arguments()?;
            if arguments.len() < 2 || (arguments.len() > 2 && op == Op::Pow) {
                return Err(self.wrong_arity(first, word, "a, b", arguments.len()));
            }
            let mut combined = arguments.remove(0);
            for argument in arguments {
                combined = self.combine(first, op, combined, argument)?;
            }
            return Ok(Some(combined));
        }
        if let Some((function, takes)) = FUNCTIONS
            .into_iter()
            .find(|(function, _)| self.sees(&function.name()))
        {
            let arguments = self.arguments()?;
            if !function.arity().contains(&arguments.len()) {
                return Err(self.wrong_arity(first, word, takes, arguments.len()));
            }
            return self.apply(first, function, arguments).map(Some);
        }
        if self.resolve(word).is_some() || is_keyword(word) {
            return Ok(None);
        }
        Err(self.unknown_function(word))
    }

    /// The error for a call of `word` with `count` arguments, where it `takes` others.
    fn wrong_arity(&self, first: usize, word: &str, takes: &str, count: usize) -> Error {
        let name = word.to_lowercase();
        let error = self.error_from(
            first,
            format!("{name} cannot take {count} number(s)"),
            format!("write {name}({takes})"),
        );
        if count == 1 && takes.ends_with("base") {
            let end = self.span_from(first).end;
            return error.or_write(end - 1..end, ", 10)", "for decimal digits");
        }
        error
    }

    /// Reads a square root that stands outside `floor`, and gives the error for it.
    fn unrounded_root(&mut self) -> Error {
        let first = self.at;
        let radicand = self.radicand();
        let mend = match &radicand {
            Ok(five) if five.value == Some(5.into()) => {
                "x times the golden ratio, rounded down, is golden(x)"
            }
            _ => {
                "there are only whole numbers; compare squares, as in `k*k < n`, or round the root down with `isqrt`"
            }
        };
        let error = self.error_from(first, "a square root need not be a whole number", mend);
        match radicand {
            Ok(radicand) => self.or_rounded_root(error, first, &radicand),
            Err(_) => error,
        }
    }

    /// Reads a name and the numbers in its brackets.
    pub fn arguments(&mut self) -> Result<Vec<Parsed>> {
        self.at += 2;
        let arguments = self.nested(|parser| parser.separated(Self::sum))?;
        self.expect(")", "close the bracket")?;
        Ok(arguments)
    }

    /// Makes a call of the function, and works out its value if all the arguments are constants.
    fn apply(
        &mut self,
        first: usize,
        function: Function,
        arguments: Vec<Parsed>,
    ) -> Result<Parsed> {
        self.refuse_fractions(first, &arguments.iter().collect::<Vec<_>>())?;
        let values: Option<Vec<Int>> = arguments
            .iter()
            .map(|argument| argument.value.clone())
            .collect();
        for bits in values.iter().flatten().map(int::bits) {
            if bits > LONG_BITS {
                self.long_bits += ARGUMENT_WEIGHT * bits;
            }
        }
        self.within_limits(first, 0)?;
        let value = match values {
            Some(values) => Some(
                function
                    .apply(&values)
                    .map_err(|fault| self.fault(first, fault))?,
            ),
            None => None,
        };
        let heights = arguments.iter().map(|argument| argument.height);
        let height = 1 + heights.max().unwrap_or(0);
        self.within_limits(first, height)?;
        let arguments = arguments.into_iter().map(|argument| argument.expr);
        Ok(Parsed::new(Expr::Call(function, arguments.collect()), value).with_height(height))
    }

    fn sees_root(&self) -> bool {
        self.sees("√") || (self.sees("sqrt") && spells(self.ahead(1), "("))
    }

    /// Moves over the sign or the word of a square root, and reads what is under it.
    fn radicand(&mut self) -> Result<Parsed> {
        self.at += 1;
        self.nested(Self::braced_atom)
    }

    /// Reads the inside of a `floor` or a `ceil`. There division is exact, and the one quotient that results is rounded.
    fn rounded(&mut self, first: usize, close: &str, rounding: Rounding) -> Result<Parsed> {
        let was_exact = std::mem::replace(&mut self.exact, true);
        let start = self.at;
        let is_root = self.sees_root() && rounding == Rounding::Down;
        let mut inner = if is_root {
            self.radicand()
        } else {
            self.nested(Self::sum)
        };
        if is_root && !self.sees(close) {
            // The root is only a part of what is rounded, and reading it as such gives the error.
            self.at = start;
            inner = self.nested(Self::sum);
        }
        self.exact = false;
        let mut whole = inner?;
        self.expect(close, "close the bracket")?;
        if let Some(divisor) = whole.denominator.take() {
            whole = match rounding {
                Rounding::Down => self.combine(first, Op::Div, whole, *divisor)?,
                Rounding::Up => self.divide_rounding_up(first, whole, *divisor)?,
            };
        }
        self.exact = was_exact;
        whole.rounded = false;
        if is_root {
            self.apply(first, Function::Isqrt, vec![whole])
        } else {
            Ok(whole)
        }
    }

    /// Writes `ceil(a/d)` as `(a + (d-1))/d` for a constant `d`, and else as `(a-1)/d + 1`, which names `d` only once.
    fn divide_rounding_up(
        &mut self,
        first: usize,
        dividend: Parsed,
        divisor: Parsed,
    ) -> Result<Parsed> {
        if let Some(constant) = &divisor.value {
            let raised = self.combine(first, Op::Add, dividend, Parsed::number(constant - 1))?;
            return self.combine(first, Op::Div, raised, divisor);
        }
        let lowered = self.combine(first, Op::Sub, dividend, Parsed::number(Int::ONE))?;
        let quotient = self.combine(first, Op::Div, lowered, divisor)?;
        self.combine(first, Op::Add, quotient, Parsed::number(Int::ONE))
    }

    /// The error for a call of `word`. A function of Python or C++ gets its translation, and a misspelt one its spelling.
    fn unknown_function(&mut self, word: &str) -> Error {
        let first = self.at;
        let name = word.to_lowercase();
        if name == "digits" {
            return self.error(
                "`digits` is a set, and a number is needed here",
                "go through it with `for d in digits(n)`",
            );
        }
        let error = self.error(
            format!("there is no function `{word}`"),
            "the manual's page on the rule language lists them",
        );
        if name == "int" {
            return error.or_write(self.span_from(first), "floor", "to round down");
        }
        let mut names: Vec<String> = FUNCTIONS
            .iter()
            .map(|(function, _)| function.name())
            .collect();
        names.extend(
            [
                "min", "max", "gcd", "xor", "floor", "ceil", "powers", "divisors", "digits",
            ]
            .map(String::from),
        );
        if word.len() > 3
            && let Some(meant) = nearest(word, names.iter().map(String::as_str))
        {
            return error.or_write(self.span_from(first), meant, "");
        }
        let arguments = match self.arguments() {
            Ok(arguments) => arguments,
            Err(inner) if inner.rewrites().is_empty() => return error,
            Err(inner) => return inner,
        };
        match translate_call(&name, &arguments) {
            Some(translation) => error.or_write(self.span_from(first), translation, ""),
            None => error,
        }
    }
}
