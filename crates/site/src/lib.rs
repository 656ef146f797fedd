//! What the page's worker calls. A question that is no longer wanted ends with its worker.

#![cfg(target_arch = "wasm32")]

use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// Both `about` and the answer are JSON.
#[wasm_bindgen]
pub fn answer(question: &str, about: &str) -> Result<String, JsError> {
    let (question, about) = (
        serde_json::from_value(question.into())?,
        serde_json::from_str(about)?,
    );
    Ok(lastmove_page::answer(question, &about, &lastmove_page::budget(|| false)).to_string())
}
