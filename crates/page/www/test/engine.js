// Where the work is done: it can be cancelled, it can fail, and the page goes on.
// With SCREENSHOT set, the first test also writes the picture for the README to that file.

import assert from "node:assert/strict";
import { test } from "node:test";
import { HOSTS, at, ready, says } from "./harness.js";

export default function ({ open, hostName, browserName }) {
  test("it opens on the Game of Stones, solved", async (context) => {
    const page = await open(context);
    await says(page, "#theorem .proved", "loses exactly when n mod 7 is 0 or 1");
    for (const heading of ["Hypothesis", "Anchor", "Induction step", "Invariant"]) await says(page, "#proof h3", heading);
    assert.ok(await page.locator("#proof math").first().evaluate((math) => math instanceof MathMLElement));
    await says(page, "#plot-notes", "Period 7");
    const columns = await page.locator(".cell.second").evaluateAll((cells) => cells.map((cell) => cell.offsetLeft));
    assert.deepEqual([columns.length, new Set(columns).size], [8, 2]);
    await says(page, "#news", "Your move");
    await says(page, "#chosen", "18");
    if (process.env.SCREENSHOT && browserName === "chromium") await page.screenshot({ path: process.env.SCREENSHOT });
  });

  test("typing cancels a long search", async (context) => {
    const page = await open(context, at("officers"));
    await says(page, "#news", "Your move");
    await page.locator("#asked").fill("10^15");
    await page.keyboard.press("Enter");
    await says(page, "#answer", "Working");
    // Only Chromium tells of its workers.
    const ended = hostName === "static" && browserName === "chromium" && Promise.any(page.workers().map((worker) => worker.waitForEvent("close")));
    await page.locator("#rules").fill("take 1, 2");
    await ended;
    await says(page, "#theorem .proved", "n mod 3 is 0");
    assert.equal(await page.locator("#answer").textContent(), "");
  });

  test("a game that needs too much memory or stack ends in a message, and the next one works", async (context) => {
    const page = await open(context, at("take primes"));
    await ready(page);
    await page.locator("#asked").fill("10^12");
    await page.keyboard.press("Enter");
    await says(page, "#answer .fault", /\w+ \w+/);
    await page.locator("#rules").fill(`take ${"(".repeat(20000)}1${")".repeat(20000)}`);
    await says(page, "#fault", /nest|deep/);
    await page.locator("#rules").fill("take 1, 2");
    await says(page, "#theorem .proved", "n mod 3 is 0");
  });

  if (hostName === "served") {
    test("a server that has stopped is reported, and the page goes on when it is back", async (context) => {
      let host = await HOSTS.served();
      context.after(() => host.stop());
      const page = await open(context, "", host.home);
      await says(page, "#news", "Your move");
      await host.stop();
      await page.locator("#rules").fill("take 1, 2");
      await says(page, "#trouble", "The server does not answer");
      host = await HOSTS.served(new URL(host.home).port);
      await says(page, "#theorem .proved", "n mod 3 is 0");
      assert.equal(await page.locator("#trouble").textContent(), "");
    });
  }

  if (hostName === "static" && browserName === "chromium") {
    test("the first theorem does not wait for the writer", async (context) => {
      const page = await open(context, at("take"));
      await page.route("**/writer_bg.wasm", () => {});
      await page.locator("#rules").fill("take 2, 3, 5");
      await says(page, "#theorem .proved", "n mod 7");
      await says(page, "#news", "Your move");
      await says(page, "#proof", "Writing the proof");
    });

    test("a solver that traps is replaced", async (context) => {
      const page = await open(context);
      await says(page, "#downloads", "Lean file");
      await says(page, "#plot-notes", "Period 7");
      const exhaust = () => {
        TextEncoder.prototype.encode = TextEncoder.prototype.encodeInto = TextDecoder.prototype.decode = function deeper() {
          return deeper() + 1;
        };
      };
      await Promise.all(page.workers().map((worker) => worker.evaluate(exhaust).catch(() => {})));
      await page.locator("#asked").fill("100");
      await page.keyboard.press("Enter");
      await says(page, "#answer .fault", "than the browser gives");
      // Each of the workers that were waiting has been spoilt.
      for (let tries = 0; tries < 3; tries += 1) {
        await page.keyboard.press("Enter");
        await page.locator("#answer", { hasNotText: "Working" }).waitFor();
      }
      await says(page, "#answer .proved", "The first player wins");
    });
  }
}
