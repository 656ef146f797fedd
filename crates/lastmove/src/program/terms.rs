//! Expressions and conditions in the three languages. Each knows how large it can be, so that a program has numbers that
//! are wide enough, and rounds down by hand only what can be negative.

use super::body::{Body, Interval, Language};
use lastmove_check::int::{self, floor_div};
use lastmove_check::{Cond, Expr, Function, Int, Item, Op, Relation};

/// A power that a program works out stays below 2 to this, or the program stops.
const POWER_BITS: usize = 62;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Atom,
}

pub struct Rendered {
    pub text: String,
    binding: Binding,
    pub range: Interval,
}

impl Rendered {
    fn within(&self, binding: Binding) -> String {
        if self.binding < binding { format!("({})", self.text) } else { self.text.clone() }
    }

    fn size(&self) -> Int {
        (-&self.range.0).max(self.range.1.clone())
    }
}

fn hull(numbers: [Int; 4]) -> Interval {
    (numbers.iter().min().cloned().unwrap_or_default(), numbers.into_iter().max().unwrap_or_default())
}

impl Body<'_> {
    pub fn literal(&self, number: &Int) -> String {
        let block = Int::from(10u64.pow(18));
        match self.prelude.language {
            _ if *number < Int::ZERO => format!("(-{})", self.literal(&-number)),
            Language::Cpp if int::bits(number) > 63 => {
                format!("(Number({}) * {block} + {})", self.literal(&(number / &block)), number % &block)
            }
            Language::Cpp | Language::Python | Language::Rust => number.to_string(),
        }
    }

    pub fn term(&mut self, expr: &Expr) -> String {
        self.operand(expr).text
    }

    /// What it can be. Nothing is written.
    pub fn range(&self, expr: &Expr) -> Interval {
        let scratch = self.prelude.scratch();
        let mut body = Body::new(&scratch);
        body.ranges.clone_from(&self.ranges);
        body.operand(expr).range
    }

    pub fn operand(&mut self, expr: &Expr) -> Rendered {
        let atom = |text, range| Rendered { text, binding: Binding::Atom, range };
        let own = match expr {
            Expr::Int(number) => atom(self.literal(number), (number.clone(), number.clone())),
            Expr::Name(name) => atom(self.name(name), self.ranges[name].clone()),
            Expr::Fold(..) => unreachable!("each fold has been given a name"),
            Expr::Neg(a) => self.binary(Op::Sub, &Expr::int(0), a),
            Expr::Binary(op, a, b) => self.binary(*op, a, b),
            Expr::Call(function, arguments) => {
                let (text, range) = self.call(*function, arguments);
                atom(text, range)
            }
        };
        self.prelude.widen(own.size());
        own
    }

    fn binary(&mut self, op: Op, a: &Expr, b: &Expr) -> Rendered {
        let (a, b) = (self.operand(a), self.operand(b));
        let ((low, high), (least, most), size) = (&a.range, &b.range, a.size().max(b.size()));
        let divisors = [least, most].map(|divisor| divisor.clone().max(Int::ONE));
        let range = match op {
            Op::Add => (low + least, high + most),
            Op::Sub => (low - most, high - least),
            Op::Mul => hull([low * least, low * most, high * least, high * most]),
            Op::Div => hull([(low, 0), (low, 1), (high, 0), (high, 1)].map(|(end, at)| floor_div(end, &divisors[at]))),
            Op::Mod if *low >= Int::ZERO => (Int::ZERO, (&divisors[1] - 1u8).min(high.clone())),
            Op::Mod => (Int::ZERO, &divisors[1] - 1),
            Op::Min => (low.min(least).clone(), high.min(most).clone()),
            Op::Max => (low.max(least).clone(), high.max(most).clone()),
            Op::Gcd => (Int::ZERO, size),
            Op::Xor => (Int::ZERO, (Int::ONE << int::bits(&size)) - 1),
            Op::Pow => {
                let exact = usize::try_from(most)
                    .ok()
                    .filter(|&most| most * int::bits(&a.size()) < 2 * POWER_BITS && least == &Int::from(most));
                let largest = exact.map_or(Int::ONE << POWER_BITS, |exponent| a.size().pow(exponent));
                (if *low < Int::ZERO { -&largest } else { (*low > Int::ZERO).into() }, largest)
            }
        };
        let (both, is_python) = ([a.text.as_str(), &b.text], self.prelude.language == Language::Python);
        let infix = |sign: &str, binding, right| (format!("{} {sign} {}", a.within(binding), b.within(right)), binding);
        let named = |name: &str| {
            let name = self.pick([format!("std::{name}<Number>"), name.into(), format!("Number::{name}")]);
            (format!("{name}({})", both.join(", ")), Binding::Atom)
        };
        let (text, binding) = match op {
            Op::Add => infix("+", Binding::Sum, Binding::Product),
            Op::Sub => infix("-", Binding::Sum, Binding::Product),
            Op::Mul => infix("*", Binding::Product, Binding::Atom),
            Op::Div if is_python => infix("//", Binding::Product, Binding::Atom),
            Op::Div if *low >= Int::ZERO => infix("/", Binding::Product, Binding::Atom),
            Op::Mod if is_python || *low >= Int::ZERO => infix("%", Binding::Product, Binding::Atom),
            Op::Div => (self.helper("floor_div", &both), Binding::Atom),
            Op::Mod => (self.helper("floor_mod", &both), Binding::Atom),
            Op::Min => named("min"),
            Op::Max => named("max"),
            Op::Gcd => (self.helper("common_divisor", &both), Binding::Atom),
            Op::Xor => (format!("({} ^ {})", a.within(Binding::Atom), b.within(Binding::Atom)), Binding::Atom),
            Op::Pow if is_python => (format!("pow({})", both.join(", ")), Binding::Atom),
            Op::Pow => (self.helper("power", &both), Binding::Atom),
        };
        Rendered { text, binding, range }
    }

    fn call(&mut self, function: Function, arguments: &[Expr]) -> (String, Interval) {
        let operands = Vec::from_iter(arguments.iter().map(|argument| self.operand(argument)));
        let (texts, size) = (Vec::from_iter(operands.iter().map(|own| own.text.clone())), operands[0].size());
        let all = Vec::from_iter(texts.iter().map(String::as_str));
        let listed = |from: usize| self.lent(&self.list(&texts[from..]), false);
        let text = match function {
            Function::Abs => self.pick([
                self.helper("absolute", &all),
                format!("abs({})", all[0]),
                format!("Number::abs({})", all[0]),
            ]),
            Function::Isqrt => self.helper("square_root", &all),
            Function::Golden => self.helper("golden", &all),
            Function::Lowplace => self.helper("low_place", &all),
            Function::Highplace => self.helper("high_place", &all),
            Function::Digitsum => self.helper("digit_sum", &all),
            Function::Lowfib => self.helper("low_fibonacci", &all),
            Function::Highfib => self.helper("high_fibonacci", &all),
            Function::Fibterms => self.helper("fibonacci_count", &all),
            Function::Uneven => self.helper("uneven", &["2", all[0], &listed(1)]),
            Function::UnevenIn => self.helper("uneven", &[all[0], all[1], &listed(2)]),
            Function::Pick => match arguments[1..].iter().map(|entry| entry.constant().cloned()).collect() {
                Some(numbers) => self.index(&self.prelude.array("TABLE", numbers), all[0]),
                None => self.index(&format!("({})", self.list(&texts[1..])), all[0]),
            },
        };
        // The helpers go a little past their arguments.
        self.prelude.widen(if matches!(function, Function::Abs | Function::Pick) { Int::ZERO } else { &size * 3 });
        let range = match function {
            Function::Golden => (operands[0].range.0.clone().min(Int::ZERO) * 2, size * 2),
            Function::Uneven | Function::UnevenIn => {
                (Int::ZERO, operands.iter().map(Rendered::size).max().unwrap_or_default() * 2)
            }
            Function::Pick => operands[1..]
                .iter()
                .map(|own| own.range.clone())
                .reduce(|a, b| hull([a.0, a.1, b.0, b.1]))
                .unwrap_or_default(),
            _ => (Int::ZERO, size),
        };
        (text, range)
    }

    /// Whether the ranges alone show that it holds.
    pub fn is_sure(&self, cond: &Cond) -> bool {
        let Cond::Compare(a, rest) = cond else { return false };
        let [(relation, b)] = &rest[..] else { return false };
        let (low, high) = self.range(&a.clone().op(Op::Sub, b.clone()));
        !matches!(relation, Relation::Ne) && [low, high].iter().all(|end| relation.holds(end, &Int::ZERO))
    }

    fn joined(&self, parts: Vec<String>, is_and: bool) -> String {
        let word = self.pick([["||", "&&"], ["or", "and"], ["||", "&&"]])[usize::from(is_and)];
        parts.join(&format!(" {word} "))
    }

    pub fn negation(&self, test: &str) -> String {
        self.pick([format!("!({test})"), format!("not ({test})"), format!("!({test})")])
    }

    /// Both must hold.
    pub fn both(&self, first: String, second: String) -> String {
        self.joined(vec![first, second], true)
    }

    pub fn test(&mut self, cond: &Cond) -> String {
        match cond {
            Cond::Compare(_, rest) => {
                let links = cond
                    .exprs()
                    .into_iter()
                    .zip(rest)
                    .map(|(a, (is, b))| format!("{} {is} {}", self.term(a), self.term(b)));
                let links = links.collect();
                self.joined(links, true)
            }
            Cond::In(x, set) => {
                let members = set.iter().map(|item| self.member(x, item, set.len() > 1)).collect();
                self.joined(members, false)
            }
            Cond::Not(inner) => {
                let inner = self.test(inner);
                self.negation(&inner)
            }
            Cond::And(parts) | Cond::Or(parts) => {
                let is_and = matches!(cond, Cond::And(_));
                let parts = parts.iter().map(|part| self.part(part, is_and)).collect();
                self.joined(parts, is_and)
            }
        }
    }

    /// As a part of an `and`, or of an `or`.
    pub fn part(&mut self, cond: &Cond, of_and: bool) -> String {
        let is_bare = match cond {
            Cond::Compare(_, rest) => rest.len() == 1 || of_and,
            Cond::In(_, set) => {
                !matches!(set[..], [Item::Range(_, Some(_)) | Item::Divisors(_)]) && (set.len() == 1 || !of_and)
            }
            Cond::Not(_) => true,
            Cond::And(_) => of_and,
            Cond::Or(_) => !of_and,
        };
        let test = self.test(cond);
        if is_bare { test } else { format!("({test})") }
    }

    pub fn set_name<'i>(&self, item: &'i Item) -> Option<&'i str> {
        if let Item::Value(Expr::Name(name)) = item { self.prelude.sets.contains(name).then_some(name) } else { None }
    }

    /// The digits of a number, or its divisors.
    pub fn members(&mut self, item: &Item) -> Option<String> {
        let texts = Vec::from_iter(item.exprs().into_iter().map(|expr| self.term(expr)));
        let all = Vec::from_iter(texts.iter().map(String::as_str));
        match item {
            Item::Digits(..) => Some(self.helper("digits", &all)),
            Item::Divisors(_) => Some(self.helper("divisors", &all)),
            _ => self.set_name(item).map(|_| texts.concat()),
        }
    }

    fn member(&mut self, x: &Expr, item: &Item, is_one_of_several: bool) -> String {
        let compared = match item {
            _ if self.set_name(item).is_some() => None,
            Item::Value(value) => Some(x.clone().is(Relation::Eq, value.clone())),
            Item::Range(low, None) => Some(x.clone().is(Relation::Ge, low.clone())),
            Item::Range(low, Some(high)) => {
                Some(Cond::Compare(low.clone(), vec![(Relation::Le, x.clone()), (Relation::Le, high.clone())]))
            }
            Item::Divisors(whole) => {
                let [member, whole_] = [x, whole].map(|own| own.clone().is(Relation::Gt, Expr::int(0)));
                Some(Cond::And(vec![
                    member,
                    whole_,
                    whole.clone().op(Op::Mod, x.clone()).is(Relation::Eq, Expr::int(0)),
                ]))
            }
            Item::Squares | Item::Primes | Item::Fibonacci | Item::Powers(_) | Item::Digits(..) => None,
        };
        if let Some(cond) = compared {
            return if is_one_of_several { self.part(&cond, false) } else { self.test(&cond) };
        }
        let own = self.operand(x);
        self.prelude.widen(own.size() * 3);
        match item {
            Item::Squares => self.helper("is_square", &[&own.text]),
            Item::Primes => self.helper("is_prime", &[&own.text]),
            Item::Fibonacci => self.helper("is_fibonacci", &[&own.text]),
            Item::Powers(base) => {
                let base = self.term(base);
                self.helper("is_power", &[&own.text, &base])
            }
            _ => {
                let (list, x) = (self.members(item).unwrap_or_default(), own.within(Binding::Atom));
                self.pick([
                    self.helper("contains", &[&list, &x]),
                    format!("{x} in {list}"),
                    format!("{list}.contains(&{x})"),
                ])
            }
        }
    }
}
