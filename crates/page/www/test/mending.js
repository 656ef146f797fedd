// Errors: where they are shown, and how they help.

import assert from "node:assert/strict";
import { test } from "node:test";
import { at, ready, says, submit } from "./harness.js";

const marked = (page) => page.locator("[aria-invalid]").evaluateAll((boxes) => boxes.map((box) => box.id));

export default function ({ open }) {
  test("a suggestion can be clicked, and the last good result stays meanwhile", async (context) => {
    const page = await open(context);
    await says(page, "#proof h3", "Anchor");
    await page.locator("#rules").fill("# mine\ntake 1-4; misere");
    await says(page, "#fault", "a range or a difference");
    await says(page, "#theorem-section.stale[inert]", "n mod 7");
    await page.getByRole("button", { name: "take 1..4" }).click();
    await says(page, "#theorem-section:not(.stale)", "n mod 5 is 1");
    assert.equal(await page.locator("#rules").inputValue(), "# mine\ntake 1..4; misere");
  });

  test("the box that is at fault is marked and named, with no backticks or carets", async (context) => {
    const page = await open(context, at("param a, b; take a, b", { param: "a=2" }));
    await page.locator("#param-b").fill("3 +");
    await says(page, "#fault", "In the box “b”");
    assert.deepEqual(await marked(page), ["param-b"]);
    await page.locator("#param-b").fill("3");
    for (const [id, text, words] of [
      ["layout", "t (n*t", "In the box “Input”"],
      ["largest", "ten", "In the box “Largest number”"],
      ["line", "{wrod}", "In the box “Each line”"],
    ]) {
      await submit(page, `#${id}`, text);
      await says(page, "#program .fault", words);
      assert.deepEqual(await marked(page), [id]);
      assert.doesNotMatch(await page.locator("#program").innerText(), /`|\s\^/);
      await page.locator(`#${id}`).fill("");
    }
    await submit(page, "#claim", "m > 3");
    await page.locator("#ruling .fault").waitFor();
    assert.ok((await marked(page)).includes("claim"));
    assert.doesNotMatch(await page.locator("#ruling").innerText(), /`|\s\^/);
  });

  test("the layout of the input is said back, with a sample", async (context) => {
    const page = await open(context, at("nim"));
    await ready(page);
    await page.locator("#layout").fill("t (c heaps*c)*t");
    await says(page, "#layout-words", "t, then t cases (c, then c times (a heap))");
    const lines = await page.locator(".sample > div").evaluateAll((lines) => lines.map((line) => line.querySelectorAll("code").length));
    assert.deepEqual(lines, [1, 4, 4]);
  });

  test("a counter-example comes with the move that refutes the claim, also with an open parameter", async (context) => {
    const page = await open(context);
    await submit(page, "#claim", "n mod 7 < 3");
    await says(page, "#ruling", "The move that wins there: take 2, which leaves 0.");
    await page.getByRole("button", { name: "Play from there" }).click();
    await says(page, "#standing", "Position 2.");
    await submit(page, "#claim", "n < 2");
    await says(page, "#ruling", "Each move there leaves a position that the other player wins: 5; 4; 2.");
    await page.locator("#rules").fill("bachet");
    await submit(page, "#claim", "n mod 2 = 0");
    await says(page, "#ruling", "The move that wins there: take 2");
  });
}
