//! Sets a proof as HTML with MathML. The result is ASCII, so it needs no declared encoding.

use super::prose::{Style, body, preface, restyle, symbols};
use crate::explain::essay::{Block, Essay};

/// Writes each character that is special in HTML, or is not ASCII, by its number.
fn escape(text: &str) -> String {
    let mut out = String::new();
    for character in text.chars() {
        if !character.is_ascii() || "<>&\"'".contains(character) {
            out += &format!("&#{};", u32::from(character));
        } else {
            out.push(character);
        }
    }
    out
}

/// One of a formula's [`symbols`] as MathML. A product such as `2k` is a number and a name.
fn math_ml(symbol: String) -> String {
    let name = symbol.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = &symbol[..symbol.len() - name.len()];
    match symbol.as_str() {
        " " => String::new(),
        "mod" => r#"<mo lspace="0.28em" rspace="0.28em">mod</mo>"#.into(),
        "-" => "<mo>&#8722;</mo>".into(),
        "(" | ")" | "⌊" | "⌋" => format!(
            r#"<mo stretchy="false" lspace="0" rspace="0">{}</mo>"#,
            escape(&symbol)
        ),
        _ if name.is_empty() => format!("<mn>{number}</mn>"),
        _ if !number.is_empty() => format!("<mn>{number}</mn><mi>{name}</mi>"),
        _ if name.starts_with(|c: char| c.is_ascii_alphabetic()) => format!("<mi>{name}</mi>"),
        _ => format!("<mo>{}</mo>", escape(&symbol)),
    }
}

/// Marked-up text as HTML.
fn html_line(text: &str) -> String {
    restyle(text, |style, piece| match style {
        Style::Plain => escape(piece),
        Style::Math => {
            let elements: String = symbols(piece).into_iter().map(math_ml).collect();
            format!("<math>{elements}</math>")
        }
        Style::Typed => format!("<code>{}</code>", escape(piece)),
    })
}

fn html_block(block: &Block) -> String {
    match block {
        Block::Paragraph(text) => format!("<p>{}</p>", html_line(text)),
        Block::Table(rows) => {
            let line = |(index, row): (usize, &Vec<String>)| {
                let tag = if index == 0 { "th" } else { "td" };
                format!(
                    "<tr>{}</tr>\n",
                    String::from_iter(
                        row.iter()
                            .map(|cell| format!("<{tag}>{}</{tag}>", html_line(cell)))
                    )
                )
            };
            format!(
                "<table>\n{}</table>",
                String::from_iter(rows.iter().enumerate().map(line))
            )
        }
        Block::List(items) => {
            let items: String = items
                .iter()
                .map(|item| format!("<li>{}</li>\n", html_line(item)))
                .collect();
            format!("<ul>\n{items}</ul>")
        }
    }
}

pub fn as_html(essay: &Essay) -> String {
    let rules = escape(&essay.rules);
    let preface = preface(essay, html_block);
    let body = body(
        essay,
        |number, heading| format!("<h3>{number}. {heading}</h3>"),
        html_block,
    );
    format!(
        "<div class=\"proof\">\n<header><p><code>{rules}</code></p>{preface}</header>\n\n{body}\n</div>\n"
    )
}
