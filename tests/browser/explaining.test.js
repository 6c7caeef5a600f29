// What the pages explain: a failure, a total, an excuse and a note; and the ways back from a filter.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { RIGHT, SQUARES, grade, ids, sortBy, visit } from "./support.js";

const PHONE = { viewport: { width: 360, height: 700 } };
const EVERYONE = ["1", "2", "3", "4", "5"];
const HINT = "Remember that the number may be negative, or even zero, which needs no special care at all.";

const grades = grade({
  "roster.csv": `Student,ID,Section,Week (7)\nPoints Possible,,,20\n${
    ["Bo Chen,1,A,", "Rosa Peña,2,A,", "Yu Ito,3,A,EX", "Di Egan,4,A,", "Al Roy,5,A,"].join("\n")}\n`,
  "grades/adjustments.toml": `late_penalty = "10%/day"
    manual.style = 10
    students.1 = { days_late = 2, manual.style = 7 }
    students.2.manual.style = 0
    students.4.manual.style = 0
    students.5.manual.style = 0`,
  // The secret cases come first by their names, and each has a hint.
  "problems/square/problem.toml": `groups = [{ name = "secret", points = 100 }, { name = "sample", points = 0, public = true }]
    cases.secret.hint = "${HINT}"`,
  "class/1/double.sh": SQUARES,
  "class/1/square.sh": SQUARES,
  "class/2/double.sh": SQUARES,
  "class/2/square.sh": "echo -1\n",
  "class/4/double.sh": `${RIGHT}exit 1\n`,
  "class/4/square.sh": SQUARES,
  "class/5/double.sh": RIGHT,
  "class/5/square.sh": SQUARES,
});
const index = join(grades, "index.html");
const feedback = (id) => join(grades, `feedback/${id}.html`);
const depthIs = (page, depth) => page.waitForFunction((wanted) => (history.state?.depth ?? 0) === wanted, depth);

test("on a phone a public failure comes before the secret ones, whose hints wrap", () =>
  visit(feedback(2), async (page) => {
    const square = page.locator("section").last();
    assert.match(await square.locator("[open] > summary").first().innerText(), /sample\/1/);
    const hint = square.getByText(HINT).first();
    assert.equal(await hint.evaluate((element) => element.scrollWidth - element.clientWidth), 0);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }, PHONE));

test("the sum of a total, and an excuse, are on both pages", async () => {
  const sum = /50 \+ 100 \+ 7 = 157, less 20% for 2 days = 125\.6/;
  await visit(feedback(1), async (page) => {
    assert.match(await page.locator("header.top").innerText(), sum);
  });
  await visit(feedback(3), async (page) => {
    const text = await page.locator("body").innerText();
    assert.match(text, /Total\s+excused/);
    assert.doesNotMatch(text, /MISSING/);
  });
  await visit(index, async (page) => {
    const text = await page.locator("body").innerText();
    assert.match(text, /Graded\s+4 \/ 5\s+Excused\s+1/);
    assert.doesNotMatch(text, /MISSING|without a grade/);
    await page.locator("tbody .link").first().click();
    assert.match(await page.getByRole("dialog").innerText(), sum);
  });
});

test("a note is whole, and shows what it quotes as code", () =>
  visit(index, async (page) => {
    for (const note of [page.locator("#attention li > div"), page.locator("tbody .flagged")]) {
      assert.match(await note.innerText(), /^[^`]*or set the points yourself\s*$/);
      assert.deepEqual(await note.locator("code").allTextContents(), ["int main", "return 0"]);
      assert.ok(await note.evaluate((element) => element.scrollHeight <= element.offsetHeight));
    }
  }, PHONE));

test("a search puts names before notes, until a column is sorted", () =>
  visit(index, async (page) => {
    await page.getByRole("searchbox").fill("pena");
    assert.deepEqual(await ids(page), ["2", "1"]);
    await sortBy(page, "Id");
    assert.deepEqual(await ids(page), ["1", "2"]);
    await page.keyboard.press("Escape");
    assert.deepEqual(await ids(page), EVERYONE);
  }));

test("a filter names its problem, and Back and Esc undo the work and then the filter", () =>
  visit(index, async (page) => {
    const mistake = page.getByTitle("double: Looks like: Squares it.").first();
    await mistake.click();
    assert.equal(await page.locator("#filter").textContent(), "double: Looks like: Squares it.");
    await page.locator("tbody .link").first().click();
    await page.goBack();
    await page.locator("dialog").waitFor({ state: "hidden" });
    assert.deepEqual(await ids(page), ["1", "2"]);
    await page.goBack();
    await page.locator("#filter").waitFor({ state: "hidden" });
    assert.deepEqual(await ids(page), EVERYONE);
    await page.goForward();
    await page.locator("#filter").waitFor();
    assert.deepEqual(await ids(page), ["1", "2"]);

    // A filter that is chosen within a student's work takes the place of both steps.
    await page.locator("tbody .link").first().click();
    await page.getByRole("dialog").getByRole("button", { name: "Fails in the same way" }).first().click();
    await depthIs(page, 1);
    await page.keyboard.press("Escape");
    assert.deepEqual(await ids(page), EVERYONE);
    await depthIs(page, 0);
    await page.goBack();
    assert.equal(page.url(), "about:blank");
  }));
