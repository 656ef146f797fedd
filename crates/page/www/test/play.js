// A game against the page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { at, says } from "./harness.js";

export default function ({ open }) {
  test("a game is played by clicking stones, with a hint and an undo", async (context) => {
    const page = await open(context, at("stones", { from: "9" }));
    await says(page, "#heaps b", /^9$/);
    await page.locator(".stone").nth(8).click();
    await says(page, "#news", "No move starts at that stone");
    await page.locator('.stone[aria-label="take 5"]').click();
    await says(page, "#news", "lastmove: take 3. You have no move. lastmove wins.");
    await page.locator("#undo").click();
    await page.locator("#hint").click();
    await says(page, "#news", "A winning move is to take 2.");
    await page.locator(".hinted").click();
    await says(page, "#history", "7 mod 7 is 0, so the player to move loses");
    await says(page, "#invariant", "n mod 7 is 0 or 1");
  });

  test("a stone with two moves asks which, and a lost page makes the least move", async (context) => {
    const page = await open(context, at("wythoff", { from: "(4, 6)" }));
    await says(page, "#news", "Your move");
    await page.locator(".stones").first().locator(".stone").last().click();
    const wording = await page.locator("#choices button", { hasText: "(3, 5)" }).textContent();
    await page.locator("#typed").fill(wording);
    await page.keyboard.press("Enter");
    await says(page, "#news", "lastmove: ");
    assert.match(await page.locator("#standing").textContent(), /Position \((2, 5|3, 4)\)/);
  });

  test("of two equal heaps, the one that was clicked changes, and a move typed meanwhile is kept", async (context) => {
    const page = await open(context, at("take 1, 2", { from: "[5, 5]" }));
    await page.locator(".stones").nth(1).locator(".stone.legal").last().click();
    await page.locator("#typed").fill("take");
    await says(page, "#history", "→ [5, 4]");
    await says(page, "#news", "lastmove: ");
    assert.equal(await page.locator("#typed").inputValue(), "take");
  });

  test("heaps that are not drawn get a prompt that fits", async (context) => {
    const page = await open(context, at("stones", { from: "10^18" }));
    await says(page, "#news", "Choose a move, or type one.");
    await page.locator("#choices button", { hasText: "Take 2" }).click();
    await says(page, "#history", "999999999999999998");
  });

  test("sides are named, and can be chosen", async (context) => {
    const page = await open(context, at("left take 1, 3; right take 2, 3", { from: "9" }));
    await says(page, "#standing", "You are Left");
    await says(page, ".legend", "Left, moving first, loses");
    await page.locator("#as").selectOption("Right");
    await says(page, "#news", "Your move, as Right");
    await page.locator("#right-first").check();
    await says(page, ".legend", "Right, moving first, loses");
    await says(page, "#chosen", "Right");
  });
}
