//! An error as the page shows it: in one line, with the box that is at fault, its mends, and any counter-example.

use crate::about::{About, Question};
use crate::voice::words;
use lastmove::front::{Place, Remedy, Source, say};
use lastmove::{Error, ErrorKind};
use serde_json::{Map, Value, json};

/// The id of the box that holds a text, and its label.
fn box_of(source: &Source) -> (String, &str) {
    let (id, label) = match source {
        Source::Parameter(name) => return (format!("param-{name}"), name),
        Source::Layout => ("layout", "Input"),
        Source::Position => ("start-of-case", "Position of a case"),
        Source::Range => ("each", "An answer for each"),
        Source::Largest => ("largest", "Largest number"),
        Source::Limits => ("limits", "Limits"),
        Source::Line => ("line", "Each line"),
        Source::LostLine => ("lost-line", "A line for a loss"),
    };
    (id.into(), label)
}

/// The id of the box in which a remedy is applied.
fn box_for(remedy: &Remedy) -> Option<String> {
    match remedy {
        Remedy::Parameter(name) | Remedy::SetParameter(name) | Remedy::Array(name, _) => {
            Some(format!("param-{name}"))
        }
        Remedy::Largest => Some("largest".into()),
        Remedy::Conjecture => Some("conjecture".into()),
        _ => None,
    }
}

/// The message with words in the place of each quoted line and the carets under it.
pub fn in_one_line(message: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for line in message.lines() {
        let marks = line.trim_start();
        let mend = marks.trim_start_matches('^');
        if mend.len() == marks.len() || lines.len() < 2 {
            lines.push(line.into());
            continue;
        }
        let quoted = lines.pop().unwrap_or_default();
        let marked = String::from_iter(
            quoted
                .chars()
                .skip(line.len() - marks.len())
                .take(marks.len() - mend.len()),
        );
        let cause = lines.last_mut().expect("there were two lines");
        if !marked.trim().is_empty() && !cause.contains(marked.trim()) {
            *cause += &format!(", at `{}`", marked.trim());
        }
        if !mend.trim().is_empty() {
            *cause += &format!(":{mend}");
        }
    }
    lines.join("\n")
}

/// The remarks on the spelling of the claim.
pub fn claim_warnings(about: &About) -> Vec<String> {
    let warnings = about.game().map(|game| game.claim_warnings(&about.claim));
    warnings
        .unwrap_or_default()
        .iter()
        .map(|warning| in_one_line(warning))
        .collect()
}

/// The counter-example in the last line of a refutation, such as `counter-example: 3, with a = 1 and b = 2`.
fn counter_example(message: &str) -> Option<Value> {
    let place = message.lines().last()?.strip_prefix("counter-example: ")?;
    let (position, values) = place.split_once(", with ").unwrap_or((place, ""));
    let values = values.replace(" and ", ", ");
    let params = values
        .split(", ")
        .filter_map(|value| value.split_once(" = "));
    let params = Map::from_iter(params.map(|(name, value)| (name.into(), value.into())));
    Some(json!({"position": position, "params": params}))
}

/// What an error says, starting with the label of its box if that is known.
fn message(error: &Error, marked: Option<&Place>) -> String {
    if error.kind() == ErrorKind::Cancelled {
        return "this takes longer than the page allows; the installed program has no such limit"
            .into();
    }
    if let Some(place) = marked {
        return place.said(words);
    }
    let said = in_one_line(&say(error, words));
    let Some(source) = error.source_text() else {
        return said;
    };
    let cause = said
        .strip_prefix(&format!("in {source}: "))
        .unwrap_or(&said);
    format!(
        "in the box “{}”: {}",
        box_of(source).1,
        cause.replace("the layout", "“Input”")
    )
}

pub fn fault(error: &Error, question: Question, about: &About) -> Value {
    let in_rules = Place::of(error).filter(|place| question == Question::Read || place.in_rules);
    // The page counts in UTF-16.
    let offset = |byte: usize| Some(about.rules.get(..byte)?.encode_utf16().count());
    let at_fault = match error.source_text() {
        _ if in_rules.is_some() => Some("rules".into()),
        Some(source) => Some(box_of(source).0),
        None => error.remedy().and_then(box_for),
    };
    let message = message(error, in_rules);
    let is_refuted = error.kind() == ErrorKind::Refuted;
    json!({
        "box": at_fault,
        "span": in_rules.map(|place| [place.bytes.start, place.bytes.end].map(offset)),
        "mends": Vec::from_iter(error.mends().iter().map(|mend| json!({"shown": mend.shown, "text": mend.text}))),
        "refuted": is_refuted,
        "counter_example": counter_example(&message).filter(|_| is_refuted),
        "warnings": if question == Question::Claim { claim_warnings(about) } else { Vec::new() },
        "message": message,
    })
}
