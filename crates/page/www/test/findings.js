// What the page says of a game.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { at, binary, downloaded, pickClassic, ready, says, submit } from "./harness.js";

export default function ({ open, browserName }) {
  test("downloads are named after their game, and a certificate is checked when it is dropped", async (context) => {
    const page = await open(context, at("take 1, 4"));
    assert.equal(await downloaded(page, "Lean file"), "take-1-4.lean");
    await pickClassic(page, "Dawson's chess");
    await says(page, "#proof", "34");
    assert.equal(await downloaded(page, "Certificate"), "dawson.json");
    const drop = (text) =>
      page.evaluate((text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "mine.json"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
      }, text);
    const certificate = String(execFileSync(binary, ["prove", "take 1, 2", "--format", "certificate"]));
    await drop(certificate);
    await says(page, "#checked .proved", "n mod 3 is 0");
    await drop(certificate.replace('{"int":"2"}', '{"int":"3"}'));
    await says(page, "#checked .rejected", "mine.json");
  });

  if (browserName === "chromium") {
    test("the certificate that is downloaded passes the checker", async (context) => {
      const page = await open(context);
      await says(page, "#downloads", "Lean file");
      const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("↓ Certificate").click()]);
      assert.match(String(execFileSync(binary, ["check", await download.path()])), /n mod 7 is 0 or 1/);
    });
  }

  test("an error is marked in place, also a loop, and rule text stays text", async (context) => {
    const page = await open(context);
    await page.locator("#rules").fill("# 🎲 <img src=x onerror=alert(1)>\noctal 0.78");
    await says(page, "#fault", "8 is not an octal digit");
    assert.equal(await page.locator("#marked mark").textContent(), "8");
    await page.getByText("Show me examples").click();
    await says(page, "#help dd", "whoever takes the last stone loses");
    await page.locator("#rules").fill("take 1; move n if n == 3");
    await says(page, "#marked mark", "move n");
    await page.locator("#rules").fill("position b, i; take 1 if 0<i and b>0 # <img src=x>");
    await says(page, "#proof", "take 1 if 0 < i and b > 0");
    assert.equal(await page.locator("#rules-section img, #proof img, #proof i").count(), 0);
  });

  test("a conjecture does not look like a theorem, and what follows from a theorem is shown", async (context) => {
    const page = await open(context, at("take 1, n*n"));
    await says(page, "#theorem .conjectured", "not proved");
    assert.equal(await page.locator("#proof").isVisible(), false);
    await page.locator("#rules").fill("take 1..; move [k, n-k] for k in 1..n-1");
    await says(page, "#theorem .proved", "Nim-values");
    await says(page, "#theorem .proved", "Outcomes");
    assert.equal(await page.locator("#theorem .unknown").count(), 0);
  });

  test("a hypothesis is judged, also in the page's own words, and no verdict outlives its input", async (context) => {
    const page = await open(context);
    await submit(page, "#claim", "n mod 7 = 0");
    await says(page, "#ruling .false", "Counter-example: 1");
    await submit(page, "#claim", await page.locator("#theorem .statement").first().textContent());
    await says(page, "#ruling .proved", "n mod 7");
    await page.keyboard.type(" or");
    assert.equal(await page.locator("#ruling").textContent(), "");
    await submit(page, "#claim", "n mod 7 is 0 or 1");
    await says(page, "#ruling .proved", "n mod 7");
    await submit(page, "#asked", "10^18");
    await says(page, "#answer .proved", "The second player wins");
    await page.locator("#rules").fill("take 2, 3,");
    assert.deepEqual((await page.locator(".verdict").allTextContents()).filter(Boolean), []);
  });

  test("a claim may be in one direction, and one position gets its own proof", async (context) => {
    const page = await open(context);
    await ready(page);
    await page.locator("#direction").selectOption("lost");
    await submit(page, "#claim", "n mod 7 = 0");
    await says(page, "#ruling", "follows from this theorem");
    await submit(page, "#asked", "20");
    await page.getByRole("button", { name: "Prove it for this position" }).click();
    await says(page, "#proof", "the first player wins, by taking 5");
  });

  test("an open parameter gets a theorem, or advice in the page's words", async (context) => {
    const page = await open(context, at("param k; take 1..k"));
    await says(page, "#theorem .proved", "any whole number from 1 up");
    await page.locator("#rules").fill("param k; take k*k, primes");
    await says(page, "#theorem .unknown", "Type a value below the rules");
    assert.doesNotMatch(await page.locator("main").innerText(), /--\w/);
    await page.locator("#rules").fill("take 1, 1000, 2001");
    await says(page, "#downloads", "Certificate");
    await page.locator("#proof", { hasNotText: "Writing" }).waitFor();
    assert.doesNotMatch(await page.locator("main").innerText(), /--\w/);
  });

  test("lists, scores and sums are answered, and a program is written", async (context) => {
    const page = await open(context, at("staircase"));
    await says(page, "#theorem .proved", "XOR");
    for (const [rules, position, words] of [
      ["coins", "(4, 5, 1, 3)", "8"],
      ["octal 0.77; misere", "[30, 30, 30, 30, 30]", "wins"],
      ["left take 1; right take 2", "[10, 11, 12]", "Left"],
    ]) {
      await page.locator("#rules").fill(rules);
      await submit(page, "#asked", position);
      await says(page, "#answer .finding", words);
    }
    await page.locator("#rules").fill("take 1..3");
    await ready(page);
    await page.locator("#language").selectOption("python");
    await page.getByText("Write it").click();
    const program = await page.locator("#program .listing").textContent();
    assert.equal(String(execFileSync("python3", ["-c", program], { input: "2\n4\n5\n" })), "Second\nFirst\n");
  });

  test("all winning moves are drawn, under a legend", async (context) => {
    const page = await open(context, at("wythoff"));
    await says(page, "#chosen", "Position");
    await page.locator('.cell[aria-label^="(2, 2)"]').click();
    await says(page, "#chosen", "Position (2, 2). ");
    await says(page, "#chosen", "The winning moves are");
    assert.equal(await page.locator("#paths .winning").count(), 3);
    await says(page, ".legend", "Winning move");
  });
}
