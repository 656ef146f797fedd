//! Functions and the brackets that stand for them. No function's name is reserved, but for `min`, `max`, `gcd` and `xor`.

use crate::expr::Parsed;
use crate::lexer::Kind;
use crate::parser::{Parser, nearest, spells};
use lastmove_base::error::{Error, Result};
use lastmove_check::{Expr, Function, Int, Op, int, is_keyword};

const OPERATIONS: [(&str, Op); 5] = [
    ("min", Op::Min),
    ("max", Op::Max),
    ("gcd", Op::Gcd),
    ("xor", Op::Xor),
    ("pow", Op::Pow),
];

/// Each function, and what it takes.
const FUNCTIONS: [(Function, &str); 12] = [
    (Function::Abs, "x"),
    (Function::Isqrt, "x"),
    (Function::Golden, "x"),
    (Function::Lowplace, "x, base"),
    (Function::Highplace, "x, base"),
    (Function::Digitsum, "x, base"),
    (Function::Lowfib, "x"),
    (Function::Highfib, "x"),
    (Function::Fibterms, "x"),
    (Function::Uneven, "m, x, y, …"),
    (Function::UnevenIn, "base, m, x, y, …"),
    (Function::Pick, "i, v0, v1, …"),
];

impl Parser<'_> {
    /// `None` if no call comes next.
    pub fn call(&mut self) -> Result<Option<Parsed>> {
        let first = self.at;
        for (open, close, up) in [("⌊", "⌋", false), ("⌈", "⌉", true)] {
            if self.accept(open) {
                return self.rounded(first, close, up).map(Some);
            }
        }
        if self.accept("|") {
            let inner = self.nested(Self::sum)?;
            self.expect("|", "close the bars, or write abs(x)")?;
            return self.apply(first, Function::Abs, vec![inner]).map(Some);
        }
        if self.sees_root() {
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
            return Err(radicand.map_or(error.clone(), |radicand| {
                self.or_rounded_root(error, first, &radicand)
            }));
        }
        let &Kind::Word(word) = self.peek() else {
            return Ok(None);
        };
        if let Some(fold) = self.fold()? {
            return Ok(Some(fold));
        }
        let operation = OPERATIONS.into_iter().find(|(name, _)| self.sees(name));
        if !spells(self.ahead(1), "(") {
            return match operation {
                Some((name, _)) if is_keyword(name) => Err(self.error(
                    "a function needs its brackets",
                    format!("write {name}(a, b)"),
                )),
                _ => Ok(None),
            };
        }
        if let Some(up) = ["floor", "ceil"].iter().position(|name| self.sees(name)) {
            self.at += 2;
            return self.rounded(first, ")", up == 1).map(Some);
        }
        let function = FUNCTIONS
            .into_iter()
            .find(|(function, _)| self.sees(&function.name()));
        if operation.is_none() && function.is_none() {
            return if self.resolve(word).is_some() || is_keyword(word) {
                Ok(None)
            } else {
                Err(self.unknown_function(word))
            };
        }
        let mut arguments = self.arguments()?;
        match (operation, function) {
            (Some((_, op)), _)
                if arguments.len() == 2 || (arguments.len() > 2 && op != Op::Pow) =>
            {
                let start = arguments.remove(0);
                arguments
                    .into_iter()
                    .try_fold(start, |all, next| self.combine(first, op, all, next))
                    .map(Some)
            }
            (_, Some((function, _))) if function.arity().contains(&arguments.len()) => {
                self.apply(first, function, arguments).map(Some)
            }
            _ => {
                let (name, takes) = (
                    word.to_lowercase(),
                    function.map_or("a, b", |(_, takes)| takes),
                );
                let error = self.error_from(
                    first,
                    format!("{name} cannot take {} number(s)", arguments.len()),
                    format!("write {name}({takes})"),
                );
                let end = self.span_from(first).end;
                let decimal = arguments.len() == 1 && takes.ends_with("base");
                Err(if decimal {
                    error.or_write(end - 1..end, ", 10)", "for decimal digits")
                } else {
                    error
                })
            }
        }
    }

    /// Reads a name and the numbers in its brackets.
    pub fn arguments(&mut self) -> Result<Vec<Parsed>> {
        self.at += 2;
        let arguments = self.nested(|parser| parser.separated(Self::sum))?;
        self.expect(")", "close the bracket").map(|()| arguments)
    }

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
        self.long_bits += values
            .iter()
            .flatten()
            .map(int::bits)
            .filter(|&bits| bits > 4096)
            .map(|bits| 64 * bits)
            .sum::<usize>();
        self.within_limits(first, 0)?;
        let value = values
            .map(|values| function.apply(&values))
            .transpose()
            .map_err(|fault| self.fault(first, fault))?;
        let height = 1 + arguments
            .iter()
            .map(|argument| argument.height)
            .max()
            .unwrap_or(0);
        self.within_limits(first, height)?;
        let expr = Expr::Call(
            function,
            arguments
                .into_iter()
                .map(|argument| argument.expr)
                .collect(),
        );
        Ok(Parsed::new(expr, value).with_height(height))
    }

    fn sees_root(&self) -> bool {
        self.sees("√") || (self.sees("sqrt") && spells(self.ahead(1), "("))
    }

    fn radicand(&mut self) -> Result<Parsed> {
        self.at += 1;
        self.nested(Self::braced_atom)
    }

    /// Inside `floor` and `ceil` division is exact, and the one quotient that results is rounded.
    fn rounded(&mut self, first: usize, close: &str, up: bool) -> Result<Parsed> {
        let outer = std::mem::replace(&mut self.exact, true);
        let (start, root) = (self.at, self.sees_root() && !up);
        let inner = if root {
            self.radicand()
        } else {
            self.nested(Self::sum)
        };
        let inner = if root && !self.sees(close) {
            self.at = start;
            self.nested(Self::sum)
        } else {
            inner
        };
        self.exact = false;
        let mut whole = inner?;
        self.expect(close, "close the bracket")?;
        if let Some(divisor) = whole.over.take() {
            whole = match (up, divisor.value.clone()) {
                (false, _) => self.combine(first, Op::Div, whole, *divisor)?,
                (true, Some(constant)) => {
                    let raised =
                        self.combine(first, Op::Add, whole, Parsed::number(constant - 1))?;
                    self.combine(first, Op::Div, raised, *divisor)?
                }
                (true, None) => {
                    let lowered = self.combine(first, Op::Sub, whole, Parsed::number(Int::ONE))?;
                    let quotient = self.combine(first, Op::Div, lowered, *divisor)?;
                    self.combine(first, Op::Add, quotient, Parsed::number(Int::ONE))?
                }
            };
        }
        self.exact = outer;
        whole.rounded = false;
        if root {
            self.apply(first, Function::Isqrt, vec![whole])
        } else {
            Ok(whole)
        }
    }

    /// The functions of Python and C++ get their spelling here, and a slip of the finger gets its function.
    fn unknown_function(&mut self, word: &str) -> Error {
        let (first, name) = (self.at, word.to_lowercase());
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
        if let Some(meant) =
            nearest(word, names.iter().map(String::as_str)).filter(|_| word.len() > 3)
        {
            return error.or_write(self.span_from(first), meant, "");
        }
        let arguments = match self.arguments() {
            Ok(arguments) => arguments,
            Err(inner) => {
                return if inner.rewrites().is_empty() {
                    error
                } else {
                    inner
                };
            }
        };
        let before = |end: &Parsed| match (&end.value, &end.expr) {
            (Some(value), _) => Expr::Int(value - 1),
            (_, Expr::Binary(Op::Add, last, one)) if **one == Expr::int(1) => (**last).clone(),
            (_, end) => end.clone().op(Op::Sub, Expr::int(1)),
        };
        let own = match (name.as_str(), &arguments[..]) {
            ("range" | "xrange", [end]) => format!("0..{}", before(end)),
            ("range" | "xrange", [start, end]) => format!("{}..{}", start.expr, before(end)),
            ("popcount" | "bit_count", [x]) => format!("digitsum({}, 2)", x.expr),
            ("lowbit", [x]) => format!("lowplace({}, 2)", x.expr),
            ("isprime" | "is_prime", [x]) => format!("{} in (primes)", x.expr),
            ("mod", [x, modulus]) => {
                format!("({})", x.expr.clone().op(Op::Mod, modulus.expr.clone()))
            }
            _ => return error,
        };
        error.or_write(self.span_from(first), own, "")
    }
}
