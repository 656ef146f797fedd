//! What both parts of the WebAssembly do with a question. One that is no longer wanted ends with its worker.

use lastmove::Budget;
use lastmove_page::{About, Question};
use serde_json::Value;
use wasm_bindgen::prelude::JsError;

/// Answers one of the page's questions with one part's function. Both `about` and the answer are JSON.
pub fn answer_by(
    part: fn(Question, &About, &Budget) -> Option<Value>,
    question: &str,
    about: &str,
) -> Result<String, JsError> {
    let question = serde_json::from_value(question.into())?;
    let about = serde_json::from_str(about)?;
    let answer = part(question, &about, &lastmove_page::budget(|| false));
    Ok(answer
        .ok_or_else(|| JsError::new("that question is for the other part"))?
        .to_string())
}
