//! The part of the WebAssembly that the page loads first: it reads rules, proves theorems and plays.

#![cfg(target_arch = "wasm32")]

mod bindings;

use wasm_bindgen::prelude::{JsError, wasm_bindgen};

#[wasm_bindgen]
pub fn answer(question: &str, about: &str) -> Result<String, JsError> {
    bindings::answer_by(lastmove_page::first_answer, question, about)
}
