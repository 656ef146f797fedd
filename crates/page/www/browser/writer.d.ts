// What wasm-bindgen writes from crates/site/src/writer.rs.

export * from "./solver.js";
