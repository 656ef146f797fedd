// What wasm-bindgen writes from crates/site/src/solver.rs.

export function initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
export function answer(question: string, about: string): string;
