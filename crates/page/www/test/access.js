// WCAG 2.2 AA, as far as axe-core and a ruler can tell.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { at, says } from "./harness.js";

const LEVELS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

export default function ({ open, browserName }) {
  test("choosing a heap by keyboard draws its moves, and focus shows on an outlined cell", async (context) => {
    const page = await open(context);
    await says(page, "#chosen", "18");
    await page.locator("#help summary").focus();
    for (const key of ["Tab", "ArrowUp", "ArrowLeft", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
    await says(page, "#chosen", "9 mod 7 is 2");
    const options = page.locator(".cell.option");
    assert.deepEqual(await options.evaluateAll((cells) => cells.map((cell) => cell.firstChild.data)), ["4", "6", "7"]);
    assert.deepEqual([await page.locator("#paths path").count(), await page.locator("#paths .winning").count()], [3, 1]);
    const outline = () => options.last().evaluate((cell) => getComputedStyle(cell).outline);
    const plain = await outline();
    for (const key of ["ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
    assert.notEqual(await outline(), plain);
  });

  for (const [rules, width, colorScheme] of [["stones", 1400, "light"], ["dawson", 360, "dark"], ["wythoff", 360, "light"]]) {
    test(`${rules} is accessible at a width of ${width}`, async (context) => {
      const page = await open(context, at("take"));
      await page.setViewportSize({ width, height: 800 });
      await page.locator("#rules").fill(rules);
      if (browserName === "chromium") await page.emulateMedia({ colorScheme });
      await page.locator("#proof h3").first().waitFor();
      const shrunk = await page.locator("#plot img").evaluate((image) => image.decode().then(() => image.naturalWidth - image.width));
      assert.equal(shrunk, 0);
      await page.locator("#help summary").click();
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
      const sizes = await page.locator(".cell, .cell small").evaluateAll((cells) => cells.map((cell) => parseFloat(getComputedStyle(cell).fontSize)));
      assert.ok(Math.min(...sizes) >= 12);
      await page.evaluate(`${axe.source}; 0`);
      const { violations } = await page.evaluate((runOnly) => globalThis.axe.run({ runOnly, resultTypes: ["violations"] }), LEVELS);
      assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`), []);
    });
  }
}
