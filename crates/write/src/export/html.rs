//! Sets a proof as HTML with MathML. The result is ASCII, so it needs no declared encoding.

use super::prose::{Style, blocks, preface, restyle, symbols};
use crate::explain::essay::{Block, Essay};

fn text(piece: &str) -> String {
    let escape = |c: char| {
        if !c.is_ascii() || "<>&\"'".contains(c) {
            format!("&#{};", u32::from(c))
        } else {
            c.into()
        }
    };
    piece.chars().map(escape).collect()
}

fn symbol(symbol: String) -> String {
    let name = symbol.trim_start_matches(|c: char| c.is_ascii_digit());
    match symbol.as_str() {
        " " => String::new(),
        "mod" => r#"<mo lspace="0.28em" rspace="0.28em">mod</mo>"#.into(),
        "-" => "<mo>&#8722;</mo>".into(),
        "(" | ")" | "⌊" | "⌋" => format!(
            r#"<mo stretchy="false" lspace="0" rspace="0">{}</mo>"#,
            text(&symbol)
        ),
        _ if name.is_empty() => format!("<mn>{symbol}</mn>"),
        _ if name.len() < symbol.len() => format!(
            "<mn>{}</mn><mi>{name}</mi>",
            &symbol[..symbol.len() - name.len()]
        ),
        _ if name.starts_with(|c: char| c.is_ascii_alphabetic()) => format!("<mi>{name}</mi>"),
        _ => format!("<mo>{}</mo>", text(&symbol)),
    }
}

fn line(marked: &str) -> String {
    restyle(marked, |style, piece| match style {
        Style::Plain => text(piece),
        Style::Math => format!(
            "<math>{}</math>",
            symbols(piece).into_iter().map(symbol).collect::<String>()
        ),
        Style::Typed => format!("<code>{}</code>", text(piece)),
    })
}

pub fn as_html(essay: &Essay) -> String {
    let block = |block: &Block| match block {
        Block::Paragraph(marked) => format!("<p>{}</p>", line(marked)),
        Block::List(items) => {
            format!(
                "<ul>\n{}</ul>",
                items
                    .iter()
                    .map(|item| format!("<li>{}</li>\n", line(item)))
                    .collect::<String>()
            )
        }
    };
    let body = blocks(
        essay,
        |number, heading| format!("<h3>{number}. {heading}</h3>"),
        block,
    );
    let (rules, preface) = (text(&essay.rules), preface(essay, block));
    format!(
        "<div class=\"proof\">\n<header><p><code>{rules}</code></p>{preface}</header>\n\n{body}\n</div>\n"
    )
}
