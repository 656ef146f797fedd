//! Rust 2018.

use super::{Dialect, Printer, decimal, quoted, type_name};
use crate::program::tree::{
    Access, Builtin, Expression, Function, Head, Parameter, Printed, Statement,
};
use crate::templates::{Template, template};

pub struct Rust;

fn text(text: &str) -> String {
    quoted(text, |c| c.escape_unicode().to_string())
}

fn builtin(builtin: Builtin, arguments: &[Expression], printer: &Printer) -> String {
    let all = printer.listed(arguments);
    match builtin {
        Builtin::Min => format!("Number::min({all})"),
        Builtin::Max => format!("Number::max({all})"),
        Builtin::Abs => format!("Number::abs({all})"),
        Builtin::Length => format!("({all}.len() as Number)"),
        Builtin::Zeros => format!("vec![0; {} as usize]", printer.operand(&arguments[0])),
        Builtin::Contains => format!(
            "{}.contains(&{})",
            printer.expression(&arguments[0]),
            printer.operand(&arguments[1])
        ),
        Builtin::Copy => format!("{all}.to_vec()"),
    }
}

fn print(pieces: &[Printed], printer: &Printer) -> String {
    let mut format = String::new();
    let mut arguments = String::new();
    for piece in pieces {
        match piece {
            Printed::Literal(literal) => format += &literal.replace('{', "{{").replace('}', "}}"),
            Printed::Word(value) | Printed::Number(value) | Printed::Made(value) => {
                format += "{}";
                arguments += &format!(", {}", printer.expression(value));
            }
        }
    }
    format!("writeln!(out, {}{arguments}).unwrap()", text(&format))
}

impl Dialect for Rust {
    fn template(&self) -> Template {
        template!("program/rust.txt")
    }

    fn atom(&self, expression: &Expression, printer: &Printer) -> String {
        match expression {
            Expression::Number(number) => decimal(number),
            Expression::Truth(truth) => truth.to_string(),
            Expression::Text(words) => text(words),
            Expression::Not(inner) => format!("!{}", printer.operand(inner)),
            Expression::Choice(parts) => {
                let [test, then, otherwise] = parts.each_ref().map(|part| printer.expression(part));
                format!("(if {test} {{ {then} }} else {{ {otherwise} }})")
            }
            Expression::List(entries) => format!("vec![{}]", printer.listed(entries)),
            Expression::Index(list, place) if matches!(**place, Expression::Number(_)) => format!(
                "{}[{}]",
                printer.expression(list),
                printer.expression(place)
            ),
            Expression::Index(list, place) => format!(
                "{}[{} as usize]",
                printer.expression(list),
                printer.operand(place)
            ),
            Expression::Builtin(function, arguments) => builtin(*function, arguments, printer),
            Expression::Call(function, arguments) => {
                printer.call(function, &printer.listed(arguments))
            }
            Expression::Input(function, arguments) if arguments.is_empty() => {
                printer.call(function, "&mut words")
            }
            Expression::Input(function, arguments) => printer.call(
                function,
                &format!("&mut words, {}", printer.listed(arguments)),
            ),
            Expression::Lent(inner, Access::Change) => {
                format!("&mut {}", printer.expression(inner))
            }
            Expression::Lent(inner, _) => format!("&{}", printer.expression(inner)),
            Expression::NoLimit | Expression::Variable(_) | Expression::Binary(..) => {
                unreachable!("it is no atom of Rust")
            }
        }
    }

    fn statement(&self, statement: &Statement, printer: &Printer) -> Option<String> {
        let line = match statement {
            Statement::Declare {
                kind,
                name,
                value: None,
            } => format!("let mut {name} = {}::new()", type_name(*kind)),
            Statement::Declare {
                kind,
                name,
                value: Some(value),
            } => format!(
                "let mut {name}: {} = {}",
                type_name(*kind),
                printer.expression(value)
            ),
            Statement::Constant(name, value) => {
                format!("let {name}: Number = {}", printer.expression(value))
            }
            Statement::Assign(place, operator, value) => {
                printer.assignment(place, *operator, value)
            }
            Statement::Append(list, value) => format!("{list}.push({})", printer.expression(value)),
            Statement::Mark(seen, value) => {
                format!("mark(&mut {seen}, {})", printer.expression(value))
            }
            Statement::Clear(list) => format!("{list}.clear()"),
            Statement::Sort(list) => format!("{list}.sort()"),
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
            Head::If(test) => format!("if {}", printer.expression(test)),
            Head::While(test) => format!("while {}", printer.expression(test)),
            Head::Count { name, from, end } => {
                // Literals alone would make it count in 32 bits.
                let is_untyped = [from]
                    .into_iter()
                    .chain(end)
                    .all(|end| matches!(end, Expression::Number(_)));
                let from = if is_untyped {
                    format!("({} as Number)", printer.expression(from))
                } else {
                    printer.expression(from)
                };
                format!(
                    "for {name} in {from}..{}",
                    end.as_ref()
                        .map_or(String::new(), |end| printer.expression(end))
                )
            }
            // This takes no memory from the heap.
            Head::Each {
                name,
                list: Expression::List(entries),
            } => format!("for &{name} in [{}].iter()", printer.listed(entries)),
            Head::Each { name, list } => {
                format!("for &{name} in {}.iter()", printer.expression(list))
            }
            Head::Scope => return printer.lines(block),
        };
        match printer
            .one_line(block)
            .filter(|_| matches!(head, Head::If(_)))
        {
            Some(line) => vec![format!("{text} {{ {line} }}")],
            None => printer.braced(&text, block),
        }
    }

    fn parameter(&self, Parameter { name, kind, access }: &Parameter) -> String {
        let lent = match access {
            Access::Value => "",
            Access::Read => "&",
            Access::Change => "&mut ",
        };
        format!("{name}: {lent}{}", type_name(*kind))
    }

    fn function(
        &self,
        Function {
            remark,
            name,
            parameters,
            result,
            body,
        }: &Function,
        printer: &Printer,
    ) -> String {
        let parameters: Vec<String> = parameters
            .iter()
            .map(|parameter| self.parameter(parameter))
            .collect();
        format!(
            "/// {remark}\nfn {name}({}) -> {} {{\n{}}}\n",
            parameters.join(", "),
            type_name(*result),
            printer.body(body)
        )
    }
}
