//! Turns a program's tree into text. What all languages share is here: brackets, indentation, and the helpers that are
//! used. The rest is a [`Dialect`], one file for each language.

mod cpp;
mod python;
mod rust;

use super::tree::{Expression, Function, Head, Operator, Parameter, Statement};
use crate::program::tree::Type;
use crate::templates::Template;
use lastmove_check::Int;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// The languages of `Game::code`.
///
/// ```
/// # use lastmove::*;
/// assert!(Game::parse("stones")?.code(Language::Cpp, false, ["A", "B"], &Budget::default())?.contains("int main"));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// C++11 or later.
    Cpp,
    /// Python 3.
    Python,
    /// Rust 2018 or later.
    Rust,
}

impl Language {
    /// The list of the languages.
    pub(super) fn dialect(self) -> &'static dyn Dialect {
        match self {
            Language::Cpp => &cpp::Cpp,
            Language::Python => &python::Python,
            Language::Rust => &rust::Rust,
        }
    }
}

/// The spelling of one language.
pub trait Dialect {
    /// The frame of a program, with the helpers.
    fn template(&self) -> Template;

    /// Whether its numbers have any size, and its division rounds down.
    fn has_big_numbers(&self) -> bool {
        false
    }

    fn comment_mark(&self) -> &'static str {
        "//"
    }

    fn sign(&self, operator: Operator) -> String {
        usual_sign(operator)
    }

    /// Anything but a variable or an operator's result. It must need no brackets as an operand.
    fn atom(&self, expression: &Expression, printer: &Printer) -> String;

    /// The line of a statement that has no block, or none if the language needs none.
    fn statement(&self, statement: &Statement, printer: &Printer) -> Option<String>;

    /// The lines of a block, given those of its statements.
    fn nested(&self, head: &Head, block: &[Statement], printer: &Printer) -> Vec<String>;

    fn parameter(&self, parameter: &Parameter) -> String;

    fn function(&self, function: &Function, printer: &Printer) -> String;
}

fn usual_sign(operator: Operator) -> String {
    let sign = match operator {
        Operator::Add => "+",
        Operator::Sub => "-",
        Operator::Mul => "*",
        Operator::Div => "/",
        Operator::Rem => "%",
        Operator::Xor => "^",
        Operator::BitAnd => "&",
        Operator::And => "&&",
        Operator::Or => "||",
        Operator::Compare(relation) => return relation.to_string(),
    };
    sign.into()
}

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    /// The languages disagree on where these stand, so they are always bracketed as operands.
    Bits,
    Logic,
    Comparison,
    Sum,
    Product,
    Atom,
}

fn binding(expression: &Expression) -> Binding {
    let Expression::Binary(operator, ..) = expression else {
        return Binding::Atom;
    };
    match operator {
        Operator::Xor | Operator::BitAnd => Binding::Bits,
        Operator::And | Operator::Or => Binding::Logic,
        Operator::Compare(_) => Binding::Comparison,
        Operator::Add | Operator::Sub => Binding::Sum,
        Operator::Mul | Operator::Div | Operator::Rem => Binding::Product,
    }
}

pub struct Printer {
    pub dialect: &'static dyn Dialect,
    /// The functions that have been called so far.
    called: RefCell<BTreeSet<String>>,
}

impl Printer {
    pub fn new(language: Language) -> Printer {
        Printer {
            dialect: language.dialect(),
            called: RefCell::default(),
        }
    }

    /// The names of the functions that the text so far calls. The template writes the helpers among them.
    pub fn called(&self) -> Vec<String> {
        self.called.borrow().iter().cloned().collect()
    }

    pub fn expression(&self, expression: &Expression) -> String {
        let (operator, left, right) = match expression {
            Expression::Variable(name) => return name.clone(),
            Expression::Binary(operator, left, right) => (*operator, left, right),
            _ => return self.dialect.atom(expression, self),
        };
        // A chain of one operator needs no brackets, but compilers warn of an `and` inside an `or`.
        let is_chain =
            |side: &Expression| matches!(side, Expression::Binary(inner, ..) if *inner == operator);
        let (left, right) = match binding(expression) {
            Binding::Bits => (
                if is_chain(left) {
                    self.expression(left)
                } else {
                    self.operand(left)
                },
                self.operand(right),
            ),
            Binding::Logic => [left, right]
                .map(|side| {
                    if is_chain(side) {
                        self.expression(side)
                    } else {
                        self.within(side, Binding::Comparison)
                    }
                })
                .into(),
            Binding::Comparison => (
                self.within(left, Binding::Sum),
                self.within(right, Binding::Sum),
            ),
            Binding::Sum => (
                self.within(left, Binding::Sum),
                self.within(right, Binding::Product),
            ),
            Binding::Product | Binding::Atom => {
                (self.within(left, Binding::Product), self.operand(right))
            }
        };
        format!("{left} {} {right}", self.dialect.sign(operator))
    }

    /// In brackets unless it holds together at least so tightly.
    fn within(&self, expression: &Expression, least: Binding) -> String {
        let text = self.expression(expression);
        if binding(expression) < least {
            format!("({text})")
        } else {
            text
        }
    }

    /// In brackets unless it is an atom.
    fn operand(&self, expression: &Expression) -> String {
        self.within(expression, Binding::Atom)
    }

    /// With commas between them.
    pub fn listed(&self, expressions: &[Expression]) -> String {
        expressions
            .iter()
            .map(|expression| self.expression(expression))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// A call, whose arguments are text already.
    fn call(&self, function: &str, arguments: &str) -> String {
        self.called.borrow_mut().insert(function.into());
        format!("{function}({arguments})")
    }

    /// `place = value`, or with an operator `place += value`.
    fn assignment(
        &self,
        place: &Expression,
        operator: Option<Operator>,
        value: &Expression,
    ) -> String {
        let sign = operator.map_or(String::new(), |operator| self.dialect.sign(operator));
        format!(
            "{} {sign}= {}",
            self.expression(place),
            self.expression(value)
        )
    }

    fn lines(&self, block: &[Statement]) -> Vec<String> {
        let mut lines = Vec::new();
        for statement in block {
            match statement {
                Statement::Nested(head, inner) => {
                    lines.extend(self.dialect.nested(head, inner, self))
                }
                Statement::Comment(text) => {
                    lines.push(format!("{} {text}", self.dialect.comment_mark()))
                }
                _ => lines.extend(self.dialect.statement(statement, self)),
            }
        }
        lines
    }

    fn indented(&self, block: &[Statement]) -> Vec<String> {
        self.lines(block)
            .into_iter()
            .map(|line| format!("    {line}"))
            .collect()
    }

    /// A head, and a block between braces.
    fn braced(&self, head: &str, block: &[Statement]) -> Vec<String> {
        [
            vec![format!("{head} {{").trim_start().into()],
            self.indented(block),
            vec!["}".into()],
        ]
        .concat()
    }

    /// The line of a block that is one plain statement, which may then share a line with its head.
    fn one_line(&self, block: &[Statement]) -> Option<String> {
        match block {
            [
                Statement::Nested(..)
                | Statement::Comment(_)
                | Statement::Declare { .. }
                | Statement::Constant(..),
            ] => None,
            [only] => self.dialect.statement(only, self),
            _ => None,
        }
    }

    /// The body of a function, indented, with a line break after each line.
    pub fn body(&self, block: &[Statement]) -> String {
        self.indented(block)
            .into_iter()
            .map(|line| line + "\n")
            .collect()
    }

    pub fn function(&self, function: &Function) -> String {
        self.dialect.function(function, self)
    }
}

/// A literal that holds just this text. `escape` spells a character that is not printable ASCII.
fn quoted(text: &str, escape: fn(char) -> String) -> String {
    let spelt = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".into(),
        ' '..='~' => c.to_string(),
        _ => escape(c),
    };
    format!("\"{}\"", text.chars().map(spelt).collect::<String>())
}

/// The name of a type in C++ and in Rust, whose templates define it.
fn type_name(kind: Type) -> &'static str {
    match kind {
        Type::Number => "Number",
        Type::Truth => "bool",
        Type::List => "List",
        Type::Stack => "Stack",
        Type::Seen => "Seen",
        Type::Table | Type::Map => "Table",
    }
}

/// A negative number is bracketed, so that it can be any operand.
fn decimal(number: &Int) -> String {
    if *number < Int::ZERO {
        format!("({number})")
    } else {
        number.to_string()
    }
}
