//! Sets a proof as text, Markdown or LaTeX.

use crate::explain::essay::{Block, Essay};

const WIDTH: usize = 78;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Math,
    Typed,
}

/// Rewrites each stretch of marked-up text by its style.
pub fn restyle(text: &str, set: fn(Style, &str) -> String) -> String {
    let within = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece
            .split('$')
            .enumerate()
            .map(|(index, piece)| set([Style::Plain, Style::Math][index % 2], piece))
            .collect(),
        _ => set(Style::Typed, piece),
    };
    text.split('`').enumerate().map(within).collect()
}

fn wrap(text: &str, first: &str, rest: &str) -> String {
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(first)
        .subsequent_indent(rest)
        .break_words(false);
    textwrap::fill(
        text,
        options.word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
    .replace('\u{a0}', " ")
}

pub fn blocks(
    essay: &Essay,
    heading: impl Fn(usize, &str) -> String,
    block: impl Fn(&Block) -> String,
) -> String {
    let part = |(index, (title, blocks)): (usize, &(String, Vec<Block>))| {
        [heading(index + 1, title)]
            .into_iter()
            .chain(blocks.iter().map(&block))
            .collect::<Vec<_>>()
    };
    essay
        .parts
        .iter()
        .enumerate()
        .flat_map(part)
        .collect::<Vec<_>>()
        .join("\n\n")
}

pub fn preface(essay: &Essay, block: impl Fn(&Block) -> String) -> String {
    Vec::from_iter(essay.preface.iter().map(block)).join("\n\n")
}

pub fn as_text(essay: &Essay) -> String {
    // A formula stays on one line.
    let line = |text: &str| {
        restyle(text, |style, piece| {
            if style == Style::Plain {
                piece.into()
            } else {
                piece.replace(' ', "\u{a0}")
            }
        })
    };
    let block = |block: &Block| match block {
        Block::Paragraph(text) => wrap(&line(text), "   ", "   "),
        Block::List(items) => items
            .iter()
            .map(|item| wrap(&line(item), "   - ", "     "))
            .collect::<Vec<_>>()
            .join("\n"),
    };
    let body = blocks(
        essay,
        |number, heading| format!("{number}. {heading}"),
        block,
    );
    let unindented = |own: &Block| {
        if let Block::Paragraph(text) = own {
            wrap(text, "", "")
        } else {
            block(own)
        }
    };
    format!(
        "Rules: {}\n{}\n\n{body}\n",
        essay.rules,
        preface(essay, unindented)
    )
}

pub fn as_markdown(essay: &Essay) -> String {
    let line = |text: &str| {
        restyle(text, |style, piece| match style {
            Style::Plain => piece
                .chars()
                .flat_map(|c| {
                    "\\*_[]<>&#|~"
                        .contains(c)
                        .then_some('\\')
                        .into_iter()
                        .chain([c])
                })
                .collect(),
            Style::Math => format!("${}$", formula(piece)),
            Style::Typed => format!("`{piece}`"),
        })
    };
    let block = |block: &Block| match block {
        Block::Paragraph(text) => line(text),
        Block::List(items) => items
            .iter()
            .map(|item| format!("- {}", line(item)))
            .collect::<Vec<_>>()
            .join("\n"),
    };
    let body = blocks(
        essay,
        |number, heading| format!("## {number}. {heading}"),
        block,
    );
    format!(
        "# Who wins `{}`\n\n{}\n\n{body}\n",
        essay.rules,
        preface(essay, block)
    )
}

/// The names, numbers and single signs of a formula.
pub fn symbols(formula: &str) -> Vec<String> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    formula
        .chars()
        .collect::<Vec<_>>()
        .chunk_by(|a, b| is_name(*a) && is_name(*b))
        .map(String::from_iter)
        .collect()
}

fn formula(piece: &str) -> String {
    let mut out = String::new();
    for word in symbols(piece) {
        out += &match word.as_str() {
            "mod" => r"\bmod".into(),
            "≥" => r"\ge ".into(),
            "≤" => r"\le ".into(),
            "≠" => r"\ne ".into(),
            "⊕" => r"\oplus ".into(),
            "·" => r"\cdot ".into(),
            "⌊" => r"\lfloor ".into(),
            "⌋" => r"\rfloor ".into(),
            name if name.len() > 1 && name.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                format!(r"\mathit{{{}}}", name.replace('_', r"\_"))
            }
            _ => word,
        };
    }
    out
}

/// Long numbers and formulas may break anywhere, so that they stay on the page.
fn latex_text(piece: &str) -> String {
    let mut unbroken = 0;
    let escape = |c: char| {
        unbroken = if c == ' ' { 0 } else { unbroken + 1 };
        let escaped = match c {
            '%' | '_' | '{' | '}' | '#' | '&' | '$' => format!("\\{c}"),
            '^' => r"\textasciicircum{}".into(),
            '<' => r"\textless{}".into(),
            '>' => r"\textgreater{}".into(),
            '[' | ']' | '-' => format!("{{{c}}}"),
            '…' => r"\dots{}".into(),
            'è' => r"\`e".into(),
            'φ' => r"$\varphi$".into(),
            '⌊' | '⌋' => format!("${}$", formula(&c.to_string())),
            _ => c.to_string(),
        };
        if unbroken > 30 {
            escaped + "\\allowbreak%\n"
        } else {
            escaped
        }
    };
    piece.chars().map(escape).collect()
}

pub fn as_latex(essay: &Essay) -> String {
    let line = |text: &str| {
        let set = |style, piece: &str| match style {
            Style::Plain => latex_text(piece),
            Style::Math => format!("${}$", formula(piece)),
            Style::Typed => format!(r"\texttt{{{}}}", latex_text(piece)),
        };
        restyle(text, set)
            .lines()
            .map(|line| wrap(line, "", ""))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let block = |block: &Block| match block {
        Block::Paragraph(text) => line(text),
        Block::List(items) => {
            let items: String = items
                .iter()
                .map(|item| format!("\\item {}\n", line(item)))
                .collect();
            format!("\\begin{{itemize}}\\setlength{{\\itemsep}}{{0pt}}\n{items}\\end{{itemize}}")
        }
    };
    let body = blocks(essay, |_, heading| format!(r"\section{{{heading}}}"), block);
    let opening = "\\documentclass{article}\n\\setlength{\\parindent}{0pt}\n\\setlength{\\parskip}{1ex}\n\\sloppy\n\\begin{document}";
    let (rules, preface) = (line(&format!("`{}`", essay.rules)), preface(essay, block));
    format!(
        "{opening}\n\n\\section*{{The game}}\n\n{rules}\n\n{preface}\n\n{body}\n\n\\end{{document}}\n"
    )
}
