// Has the answers worked out in this browser. Each question has a worker to itself, so ending that cancels it.

import { retried } from "./retry.js";

/** So many workers of each part wait for the next question. */
const SPARE = 3;
const UNLOADED = "The solver could not be loaded. Check your connection; this page will go on by itself.";
const EXHAUSTED = "this needs more memory, or deeper recursion, than the browser gives; the installed program may manage it";

/** These need the code that writes proofs and programs. It is loaded apart, so that the first theorem does not wait for it. */
const FOR_WRITER = ["proof", "why", "claim", "plot", "program", "check"];

/** @typedef {{name: string, module: Promise<WebAssembly.Module> | null, idle: Worker[]}} Solver */

/** @type {Solver} */
const solver = { name: "solver", module: null, idle: [] };
/** @type {Solver} */
const writer = { name: "writer", module: null, idle: [] };

/**
 * Fetches a part of the solver, and compiles it.
 * @param {string} name
 */
async function compile(name) {
  const response = await fetch(new URL(`${name}_bg.wasm`, import.meta.url));
  if (!response.ok) throw new Error(response.statusText);
  // Streaming would need the server to know this type of file.
  return WebAssembly.compile(await response.arrayBuffer());
}

/**
 * A part's module, which is compiled once. After a failure the next call tries again.
 * @param {Solver} part
 */
function compiled(part) {
  part.module ??= compile(part.name).catch((error) => {
    part.module = null;
    throw error;
  });
  return part.module;
}

/**
 * JSON without halves of surrogate pairs, which Rust's strings cannot hold.
 * @param {object} about
 */
function wellFormedJson(about) {
  return JSON.stringify(about, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
}

/**
 * Has a worker answer one question, and keeps it for the next if it is still fit and needed.
 * @param {Solver} part
 * @param {WebAssembly.Module} module
 * @param {string} question
 * @param {object} about
 * @param {AbortSignal} signal
 */
function inWorker({ name, idle }, module, question, about, signal) {
  const worker = idle.pop() ?? new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const end = () => worker.terminate();
  signal.addEventListener("abort", end);
  return new Promise((resolve, reject) => {
    worker.onerror = reject;
    worker.onmessage = (/** @type {MessageEvent<{reply: string | null, isSpent: boolean}>} */ { data }) => {
      signal.removeEventListener("abort", end);
      if (data.isSpent || signal.aborted || idle.length >= SPARE) end();
      else idle.push(worker);
      resolve(data.reply === null ? { error: { message: EXHAUSTED } } : JSON.parse(data.reply));
    };
    worker.postMessage({ name, module, question, about: wellFormedJson(about) });
  });
}

/**
 * Answers a question in a worker, and tries again for as long as the solver cannot be loaded.
 * @param {string} question
 * @param {object} about
 * @param {AbortSignal} signal ends the work
 * @param {(message: string) => void} report is told why there is no answer yet, and then that there is one
 * @returns {Promise<any>}
 */
export async function workOut(question, about, signal, report) {
  const attempt = async () => {
    const part = FOR_WRITER.includes(question) ? writer : solver;
    const module = await compiled(part);
    return signal.aborted ? null : inWorker(part, module, question, about, signal);
  };
  return retried(attempt, UNLOADED, signal, report);
}
