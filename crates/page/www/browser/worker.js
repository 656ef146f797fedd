// Runs the solver. Its memory never shrinks, and after a trap its state is unknown, so such a worker is spent.

import * as solver from "./solver.js";
import * as writer from "./writer.js";

/** A worker that has grown past so many bytes is not kept, since it would hold them while it waits. */
const MUCH_MEMORY = 96 << 20;

onmessage = (/** @type {MessageEvent<{name: string, module: WebAssembly.Module, question: string, about: string}>} */ { data }) => {
  const { answer, initSync } = data.name === "writer" ? writer : solver;
  try {
    const { memory } = initSync({ module: data.module });
    postMessage({ reply: answer(data.question, data.about), isSpent: memory.buffer.byteLength > MUCH_MEMORY });
  } catch {
    postMessage({ reply: null, isSpent: true });
  }
};
