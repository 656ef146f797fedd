// For bench/run.py: prints, as JSON, the compressed size of the static page, and the seconds that it takes in each browser.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { BROWSERS, HOSTS, OWN_MEDIA, at, site } from "./harness.js";

/** The time on the page's own clock at which it shows a theorem. */
const proved = () =>
  new Promise((resolve) => {
    const look = () => document.querySelector("#theorem .proved") && resolve(performance.now() / 1000);
    new MutationObserver(look).observe(document.body, { childList: true, subtree: true });
    look();
  });

async function solveWythoff() {
  const { workOut } = await import("./engine.js");
  const start = performance.now();
  const { outcomes } = await workOut("theorem", { rules: "wythoff; misere" }, new AbortController().signal, () => {});
  if (outcomes.status !== "proved") throw new Error("Wythoff's game was not proved");
  return (performance.now() - start) / 1000;
}

const [host, times] = [await HOSTS.static(), {}];
for (const [name, launch] of Object.entries(BROWSERS)) {
  const [browser, stones, wythoff] = [await launch(), [], []];
  for (let run = 0; run < 3; run += 1) {
    // A new context has nothing in its cache.
    const context = await browser.newContext({ viewport: null, ...OWN_MEDIA });
    const page = await context.newPage();
    await page.goto(host.home + at("take 2, 3, 5"));
    stones.push(await page.evaluate(proved));
    await page.locator("#canvas").waitFor();
    await page.getByText("Lean file").waitFor();
    for (let again = 0; again < 3; again += 1) wythoff.push(await page.evaluate(solveWythoff));
    await context.close();
  }
  times[name] = { stones: Math.min(...stones), wythoff: Math.min(...wythoff) };
  await browser.close();
}
await host.stop();
const all = readdirSync(site);
const size = (names, compress) => names.reduce((sum, name) => sum + compress(readFileSync(join(site, name))).length, 0);
const sizes = (names) => ({ Brotli: size(names, brotliCompressSync), gzip: size(names, gzipSync) });
const first = all.filter((name) => name !== "writer_bg.wasm");
console.log(JSON.stringify([{ "Loaded before the first theorem": sizes(first), "All the static files": sizes(all) }, times]));
