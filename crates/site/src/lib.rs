//! What the page's worker calls. A question that is no longer wanted ends with its worker.

#![cfg(target_arch = "wasm32")]

use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// Answers one of the page's questions. Both `about` and the answer are JSON.
#[wasm_bindgen]
pub fn answer(question: &str, about: &str) -> Result<String, JsError> {
    let question = serde_json::from_value(question.into())?;
    let about = serde_json::from_str(about)?;
    let budget = lastmove_page::budget(|| false);
    Ok(lastmove_page::answer(question, &about, &budget).to_string())
}
