//! How a program's tree is spelt in Java 8.

use super::{Dialect, Printer, quoted, type_name};
use crate::program::tree::{
    Builtin, Expression, Function, Head, Parameter, Printed, Statement, Type,
};
use crate::templates::{Template, template};
use lastmove_check::{Int, int};

/// A literal of more bits is marked as a `long`, so that no product of two literals is worked out in 32 bits.
const SHORT_BITS: usize = 15;

pub struct Java;

fn literal(number: &Int) -> String {
    let mark = if int::bits(number) > SHORT_BITS {
        "L"
    } else {
        ""
    };
    if *number < Int::ZERO {
        format!("({number}{mark})")
    } else {
        format!("{number}{mark}")
    }
}

/// A string literal. Java reads `\u000d` as the end of a line, even there, so controls are in octal.
fn string_literal(text: &str) -> String {
    quoted(text, |character| {
        if character.is_ascii() {
            return format!("\\{:03o}", u32::from(character));
        }
        character
            .encode_utf16(&mut [0; 2])
            .iter()
            .map(|unit| format!("\\u{unit:04x}"))
            .collect()
    })
}

fn java_type(kind: Type) -> &'static str {
    match kind {
        Type::Number => "long",
        Type::Truth => "boolean",
        Type::Payoff => "List",
        _ => type_name(kind),
    }
}

fn builtin(builtin: Builtin, arguments: &[Expression], printer: &Printer) -> String {
    let listed = printer.listed(arguments);
    match builtin {
        Builtin::Min => format!("Math.min({listed})"),
        Builtin::Max => format!("Math.max({listed})"),
        Builtin::Abs => format!("Math.abs({listed})"),
        Builtin::Length => format!("{listed}.length()"),
        Builtin::Zeros => format!("new List(new long[{}])", as_int(printer, &arguments[0])),
        Builtin::Contains => printer.call("contains", &listed),
        Builtin::Copy => format!("new List({listed}.toArray())"),
    }
}

/// The calls that add these pieces to the output.
fn print(pieces: &[Printed], printer: &Printer) -> String {
    let mut calls = String::from("out");
    for piece in pieces {
        let text = match piece {
            Printed::Literal(literal) if literal.is_empty() && pieces.len() > 1 => continue,
            Printed::Literal(literal) => string_literal(literal),
            Printed::Word(value) | Printed::Number(value) | Printed::Text(value) => {
                printer.expression(value)
            }
        };
        calls += &format!(".append({text})");
    }
    calls
}

impl Dialect for Java {
    fn template(&self) -> Template {
        template!("program/java.txt")
    }

    fn has_wide_numbers(&self) -> bool {
        false
    }

    fn atom(&self, expression: &Expression, printer: &Printer) -> String {
        match expression {
            Expression::Number(number) => literal(number),
            Expression::Truth(truth) => truth.to_string(),
            Expression::Text(words) => string_literal(words),
            Expression::Not(inner) => format!("!{}", printer.operand(inner)),
            Expression::Choice(parts) => {
                let [test, then, otherwise] = parts.each_ref().map(|part| printer.expression(part));
                format!("({test} ? {then} : {otherwise})")
            }
            Expression::List(entries) => format!("new List({})", printer.listed(entries)),
            Expression::Payoff(parts) => format!("new List({})", printer.listed(&parts[..])),
            Expression::Index(list, place) if matches!(**place, Expression::Number(_)) => {
                format!(
                    "{}.items[{}]",
                    printer.expression(list),
                    printer.expression(place)
                )
            }
            Expression::Index(list, place) => {
                format!(
                    "{}.items[{}]",
                    printer.expression(list),
                    as_int(printer, place)
                )
            }
            Expression::Builtin(function, arguments) => builtin(*function, arguments, printer),
            Expression::Call(function, arguments) => {
                printer.call(function, &printer.listed(arguments))
            }
            Expression::Input(function, arguments) => {
                printer.call(function, &printer.listed(arguments))
            }
            Expression::Lent(inner, _) => printer.expression(inner),
            Expression::NoLimit | Expression::Variable(_) | Expression::Binary(..) => {
                unreachable!("it is no atom of Java")
            }
        }
    }

    fn statement(&self, statement: &Statement, printer: &Printer) -> Option<String> {
        let declared = |kind: Type, name: &str, value: String| {
            format!("{} {} = {value}", java_type(kind), printer.declare(name))
        };
        let line = match statement {
            Statement::Declare {
                kind,
                name,
                value: None,
            } => declared(*kind, name, format!("new {}()", java_type(*kind))),
            Statement::Declare {
                kind,
                name,
                value: Some(value),
            } => declared(*kind, name, printer.expression(value)),
            Statement::Constant(name, value) => {
                declared(Type::Number, name, printer.expression(value))
            }
            Statement::Assign(place, operator, value) => {
                printer.assignment(place, *operator, value)
            }
            Statement::Append(list, value) => format!(
                "{}.add({})",
                printer.variable(list),
                printer.expression(value)
            ),
            Statement::Mark(seen, value) => {
                format!("{}.set({})", printer.variable(seen), as_int(printer, value))
            }
            Statement::Clear(list) => format!("{}.clear()", printer.variable(list)),
            Statement::Sort(list) => format!("{}.sort()", printer.variable(list)),
            Statement::Evaluate(call @ (Expression::Call(..) | Expression::Input(..))) => {
                printer.expression(call)
            }
            Statement::Return(value) => format!("return {}", printer.expression(value)),
            Statement::Break => "break".into(),
            Statement::Print(pieces) => print(pieces, printer),
            Statement::Evaluate(_) | Statement::Comment(_) | Statement::Nested(..) => return None,
        };
        Some(line + ";")
    }

    fn nested(&self, head: &Head, block: &[Statement], printer: &Printer) -> Vec<String> {
        let text = match head {
            Head::If(test) => format!("if ({})", printer.expression(test)),
            Head::While(test) => format!("while ({})", printer.expression(test)),
            Head::Count { name, from, end } => {
                let from = printer.expression(from);
                // After a loop without a test, Java may call the next statement unreachable.
                let end = end
                    .as_ref()
                    .map_or("Long.MAX_VALUE".into(), |end| printer.expression(end));
                let name = printer.declare(name);
                format!("for (long {name} = {from}; {name} < {end}; ++{name})")
            }
            Head::Each { name, list } => {
                let entries = match list {
                    Expression::List(entries) => {
                        format!("new long[] {{{}}}", printer.listed(entries))
                    }
                    _ => format!("{}.toArray()", printer.expression(list)),
                };
                format!("for (long {} : {entries})", printer.declare(name))
            }
            Head::Scope => String::new(),
        };
        match printer.one_line(head, block) {
            Some(line) => vec![format!("{text} {line}")],
            None => printer.braced(&text, block),
        }
    }

    fn parameter(&self, Parameter { name, kind, .. }: &Parameter) -> String {
        format!("{} {name}", java_type(*kind))
    }

    fn function(&self, function: &Function, printer: &Printer) -> String {
        for parameter in &function.parameters {
            printer.declare(&parameter.name);
        }
        format!(
            "// {}\nstatic {} {}({}) {{\n{}}}\n",
            function.remark,
            java_type(function.result),
            function.name,
            printer.declarations(&function.parameters).join(", "),
            printer.body(&function.body)
        )
    }
}

/// The expression as an `int`. A small literal is one already, and javac warns of a cast that does nothing.
fn as_int(printer: &Printer, expression: &Expression) -> String {
    let operand = printer.operand(expression);
    match operand.parse::<i32>() {
        Ok(_) => operand,
        Err(_) => format!("(int) {operand}"),
    }
}
