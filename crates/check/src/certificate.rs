//! The certificate: a game, a claim about it, and hints from which the claim can be checked.

use crate::argument::Argument;
use crate::claim::Claim;
use crate::conclusion::Conclusion;
use crate::definitions::DefiningClaim;
use crate::game::Tree;
use crate::limits::{Rejection, malformed};
use crate::theorems::Hints;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

/// The version of the certificate format that is read and written.
pub const FORMAT: u32 = 1;
/// The longest certificates in `records` have about a megabyte.
pub const MAX_BYTES: usize = 64 << 20;
/// Enough for the deepest rules that the language allows.
const MAX_DEPTH: usize = 1100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    pub format: u32,
    pub game: Tree,
    pub claim: Claim,
    pub proof: Hints,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub argument: Option<Argument>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conclusion: Option<Conclusion>,
}

/// The part of a certificate that every format has.
#[derive(Deserialize)]
struct Version {
    format: u64,
}

/// The part of a certificate that shows whether its claim has a `with`.
#[derive(Deserialize)]
struct Outline {
    claim: ClaimOutline,
}

#[derive(Deserialize)]
struct ClaimOutline {
    with: Option<IgnoredAny>,
}

/// A certificate whose claim has a `with`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WithDefinitions {
    format: u32,
    game: Tree,
    claim: DefiningClaim,
    proof: Hints,
    #[serde(default)]
    argument: Option<Argument>,
}

impl Certificate {
    /// A certificate without an argument or a conclusion.
    pub fn new(game: Tree, claim: Claim, proof: Hints) -> Certificate {
        Certificate {
            format: FORMAT,
            game,
            claim,
            proof,
            argument: None,
            conclusion: None,
        }
    }
    /// Reads a certificate from JSON. Nothing that it claims has been checked yet.
    // The readers of JSON are a quarter of this crate's code, and are not hot. `#[inline]` leaves them to be compiled in the
    // caller's crate, which need not be optimised.
    #[inline]
    pub fn parse(text: &str) -> Result<Certificate, Rejection> {
        if text.len() > MAX_BYTES || depth(text) > MAX_DEPTH {
            return Err(Rejection::Limit(format!(
                "it is over {MAX_BYTES} bytes long or {MAX_DEPTH} levels deep"
            )));
        }
        let text = text.trim_start_matches('\u{feff}').trim_start();
        if !text.starts_with('{') {
            return Err(malformed(
                "it is not a JSON object; `lastmove prove RULES --format certificate` writes one",
            ));
        }
        let Version { format } = read(text)?;
        if format != u64::from(FORMAT) {
            return Err(malformed(format!(
                "its format is {format}, and this checker knows format {FORMAT}"
            )));
        }
        let has_definitions = read(text).is_ok_and(|outline: Outline| outline.claim.with.is_some());
        if !has_definitions {
            return read(text);
        }
        let WithDefinitions {
            format,
            game,
            claim,
            proof,
            argument,
        } = read(text)?;
        let claim = claim.written_out(&game)?;
        Ok(Certificate {
            format,
            game,
            claim,
            proof,
            argument,
            conclusion: None,
        })
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a certificate has only string keys")
    }
}

/// Reads the whole text as a `T`, however deeply it nests. The caller has bounded that.
fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Rejection> {
    let mut reader = serde_json::Deserializer::from_str(text);
    reader.disable_recursion_limit();
    T::deserialize(&mut reader)
        .and_then(|value| reader.end().map(|()| value))
        .map_err(|error| malformed(error.to_string()))
}

/// How deeply its brackets nest. Reading it would recurse as deeply.
fn depth(json: &str) -> usize {
    let mut depth = 0usize;
    let mut deepest = 0;
    let mut quoted = false;
    let mut escaped = false;
    for byte in json.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => quoted = !quoted,
            b'[' | b'{' if !quoted => depth += 1,
            b']' | b'}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
