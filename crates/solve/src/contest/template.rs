//! The line that is printed for each case.

use lastmove_base::error::{Error, Result};
use lastmove_rules::kinds::AnyGame;

#[derive(Clone, PartialEq)]
pub enum Segment {
    Text(String),
    Word,
    Case,
    Take,
    Move,
    Score,
    Total,
}

/// What `{move}` prints where no move wins.
pub const NO_MOVE: &str = "none";

/// Braces round one word make a field. All other braces are text.
pub fn segments(template: &str, game: &AnyGame) -> Result<Vec<Segment>> {
    let (mut segments, mut done) = (Vec::new(), 0);
    let is_scored = game.is_scored;
    let fields = match (is_scored, game.takes_stones()) {
        (true, _) => "{word}, {case}, {move}, {score} and {total}",
        (_, false) => "{word}, {case} and {move}",
        _ => "{word}, {case}, {take} and {move}",
    };
    for (start, _) in template.match_indices('{') {
        let rest = &template[start + 1..];
        let name = &rest[..rest
            .find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(rest.len())];
        if name.is_empty() || !rest[name.len()..].starts_with('}') {
            continue;
        }
        let span = start..start + name.len() + 2;
        let refusal = |cause: String| {
            Err(Error::at(
                template,
                span.clone(),
                cause,
                format!("the fields are {fields}"),
            ))
        };
        let field = match name.to_ascii_lowercase().as_str() {
            "word" => Segment::Word,
            "case" => Segment::Case,
            "take" if game.takes_stones() => Segment::Take,
            "score" if is_scored => Segment::Score,
            "total" if is_scored => Segment::Total,
            "move" => Segment::Move,
            "score" | "total" => return refusal("in the template: this game has no score".into()),
            _ => return refusal(format!("in the template: there is no field {name}")),
        };
        segments.extend([Segment::Text(template[done..start].into()), field]);
        done = span.end;
    }
    segments.push(Segment::Text(template[done..].into()));
    segments.retain(|segment| *segment != Segment::Text(String::new()));
    Ok(segments)
}
