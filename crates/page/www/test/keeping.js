// The reader's work is not lost, and nothing of one game stays for the next.

import assert from "node:assert/strict";
import { test } from "node:test";
import { at, says } from "./harness.js";

export default function ({ open }) {
  test("Back and undo restore the rules that a classic replaced, and nothing is left over", async (context) => {
    const page = await open(context, at("take 1, 4"));
    await says(page, "#news", "Your move");
    await page.locator("#claim").fill("n > 3");
    const value = (selector) => page.locator(selector).inputValue();
    await page.locator("#classics").selectOption({ label: "dawson" });
    await says(page, "#theorem .proved", "34");
    assert.equal(await value("#claim"), "");
    await page.evaluate(() => history.back());
    await says(page, "#theorem .proved", "n mod 5");
    assert.deepEqual([await value("#rules"), await value("#classics")], ["take 1, 4", ""]);
    await page.locator("#help summary").click();
    await page.getByText("take 1..3; misere").click();
    await says(page, "#theorem .proved", "n mod 4 is 1");
    await page.locator("#rules").press("Control+z");
    await says(page, "#theorem .proved", "n mod 5");
  });

  test("the address keeps any text, and the game in play", async (context) => {
    const page = await open(context, at("param S; take S # a & b = 50%+"));
    await page.locator("#params input").fill("1..=4");
    await says(page, "#theorem .proved", "n mod 5 is 0");
    await page.locator("#position").fill("13");
    await page.locator("#you-start").click();
    await says(page, "#standing", "Position 13");
    await page.locator("#typed").fill("take 3");
    await page.keyboard.press("Enter");
    await says(page, "#standing", "Position 9");
    const other = await open(context, await page.evaluate(() => location.hash));
    await says(other, "#standing", "Position 9");
    assert.equal(await other.locator("#params input").inputValue(), "1..=4");
    assert.equal(await other.locator("#rules").inputValue(), "param S; take S # a & b = 50%+");
  });
}
