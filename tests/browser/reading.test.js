// Reading a class: finding students, stepping through their work, and what each is told.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { RIGHT, SQUARES, focused, grade, ids, sortBy, visit } from "./support.js";

const PHONE = { viewport: { width: 360, height: 700 } };
const THIRTEEN_LINES = `3\n${"0\n".repeat(11)}last\n`;
const NAMES = { 100: "Łukasz Nowak", 102: "Jo Strauß", 103: "Pat O’Brien", 104: "Li Wang", 1001: "Søren Howard" };

const grades = grade({
  "roster.csv": `Student,ID,Section,Week (7)\nPoints Possible,,,20\n${
    Object.entries(NAMES).map(([id, name]) => `${name},${id},A,\n`).join("")}`,
  "grades/adjustments.toml": `late_penalty = "10%/day"
    manual.style = 20
    teams.owls = { members = [100, 1001], manual.style = 5 }
    students.1001 = { comment = "It was fine.", days_late = 2, manual.style = 20 }
    students.103.manual.style = 0`,
  "problems/third/problem.toml": `time_limit = "200ms"
    groups = [{ name = "easy", points = 40, scoring = "all" }, { name = "hard", points = 60, requires = ["easy"] }]`,
  ...Object.fromEntries([["easy/1", 2], ["easy/2", 5], ["hard/1", 0]].flatMap(([name, n]) =>
    [[`cases/third/${name}.in`, `${n}\n`], [`cases/third/${name}.out`, `${n * 2}\n`]])),
  "cases/double/sample/1.in": THIRTEEN_LINES,
  "cases/double/secret/2.in": `50\n${"0\n".repeat(5000)}`,
  "class/100/double.sh": RIGHT,
  "class/102/double.sh": SQUARES,
  "class/103/double.sh": SQUARES,
  "class/103/third.sh": `read n; while [ $n = 5 ]; do :; done; echo $((n * 2))\n`,
  [`class/104/double/${"long_name_".repeat(9)}.sh`]: "if then (\n",
});
const index = join(grades, "index.html");
const feedback = (id) => join(grades, `feedback/${id}.html`);
const cell = (page, student, problem) => page.locator(`tr[data-student="${student}"] [data-problem="${problem}"]`);
const who = (page) => page.locator("#who").textContent();

test("a search spells names plainly, and takes a verdict or an id for just that", () =>
  visit(index, async (page) => {
    const searches = {
      lukasz: ["100"], soren: ["1001"], strauss: ["102"], "o'brien": ["103"], obrien: ["103"], ŁUKASZ: ["100"],
      WA: ["102", "103"], wa: ["104", "102", "103"], "was fine": ["1001"], 100: ["100"], 50: [], owls: ["100", "1001"],
    };
    for (const [words, found] of Object.entries(searches)) {
      await page.getByRole("searchbox").fill(words);
      assert.deepEqual(await ids(page), found, words);
    }
  }));

test("an id with letters does not find the longer ids that begin with it", () =>
  visit(join(grade({ "roster.csv": "id,name\ns1,Ada\ns10,Bo\n", "class/s1/double.sh": RIGHT, "class/s10/double.sh": RIGHT }), "index.html"), async (page) => {
    await page.getByRole("searchbox").fill("s1");
    assert.deepEqual(await ids(page), ["s1"]);
  }));

test("a small input is whole, and only the teacher is told where a large one is", async () => {
  await visit(index, async (page) => {
    await cell(page, 2, 0).click();
    assert.ok((await page.locator('li[data-case="sample/1"]').innerText()).includes(THIRTEEN_LINES.trim()));
    const large = page.locator('li[data-case="secret/2"]:visible');
    assert.match(await large.innerText(), /cut short[^]*cases\/double\/secret\/2\.in/);
  });
  await visit(feedback(102), async (page) => assert.doesNotMatch(await page.content(), /2\.in/));
});

for (const width of [360, 900, 1400]) {
  test(`a score stands nearest its own verdict at ${width} pixels`, () =>
    visit(index, async (page) => {
      const gaps = await page.locator("tbody tr").evaluateAll((rows) => rows.flatMap((row) => {
        const badges = [...row.querySelectorAll(".badge")].map((badge) => badge.getBoundingClientRect());
        return [...row.querySelectorAll(".result b")].slice(0, -1).map((score, at) => {
          const range = document.createRange();
          range.selectNodeContents(score);
          const { left, right } = range.getBoundingClientRect();
          return [left - badges[at].right, badges[at + 1].left - right];
        });
      }));
      assert.equal(gaps.length, 10);
      assert.deepEqual(gaps.filter(([own, next]) => own * 2 > next), []);
    }, { viewport: { width, height: 700 } }));
}

test("the compiler's message wraps on a phone", () =>
  visit(feedback(104), async (page) => {
    const message = page.locator(".cause.CE pre");
    assert.match(await message.innerText(), /(long_name_){9}/);
    assert.equal(await message.evaluate((element) => element.scrollWidth - element.clientWidth), 0);
  }, PHONE));

test("feedback tells the time limit, why cases are secret, what points depend on, and the platform's grade", () =>
  visit(feedback(103), async (page) => {
    const text = await page.locator("body").innerText();
    assert.match(text, /TLE\s+easy\/2\s+time limit 200 ms/);
    assert.match(text, /are secret, so that/);
    assert.match(text, /points of easy depend on all of its cases together \(easy\/1, easy\/2\)\. Not passed: easy\/2/);
    assert.match(text, /points of hard depend on every case of easy\. Not passed: easy\/2/);
    assert.match(text, /Total\s+50 \/ 320\s+In Canvas\s+3\.12 \/ 20/);
  }));

test("teams, manual marks and days of lateness are on both pages", async () => {
  await visit(feedback(1001), async (page) => {
    assert.match(await page.locator("body").innerText(), /team owls[^]*2 days late[^]*96 \/ 320[^]*style 20 \/ 20/);
  });
  await visit(index, async (page) => {
    await sortBy(page, "style");
    assert.deepEqual(await ids(page), ["103", "100", "1001", "102", "104"]);
    await page.getByTitle("no manual mark yet").click();
    assert.deepEqual(await ids(page), ["102", "104"]);
  });
});

test("pass rates sort, and work that was found by a case opens at that case", () =>
  visit(index, async (page) => {
    const rates = page.locator('.rates[data-part="0"]');
    const orders = {
      "Lowest first": "sample/1 secret/2 secret/1 secret/3",
      "Highest first": "secret/1 secret/3 sample/1 secret/2",
      "By case": "sample/1 secret/1 secret/2 secret/3",
    };
    for (const [name, order] of Object.entries(orders)) {
      await rates.getByRole("button", { name }).click();
      assert.equal((await rates.locator(".name").allTextContents()).join(" "), order);
    }
    for (const [title, name] of [["Failing secret/2", "secret/2"], ["Failing easy/2", "easy/2"]]) {
      await page.getByTitle(title).click();
      await page.locator("tbody .link").last().click();
      const top = await page.locator(`li[data-case="${name}"] [open]`).evaluate((element) => element.getBoundingClientRect().top);
      assert.ok(top > 0 && top < 350, `${name} is at ${top}`);
      await page.keyboard.press("Escape");
    }
  }, PHONE));

test("Next keeps the focus, the arrows step, and Esc returns to the last student read", () =>
  visit(index, async (page) => {
    await page.locator("tbody .link").first().click();
    await page.getByRole("button", { name: "Next" }).focus();
    for (let press = 0; press < 6; press++) await page.keyboard.press("Enter");
    assert.deepEqual([await who(page), await focused(page)], [NAMES[1001], "Next →"]);
    for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowRight"]) await page.keyboard.press(key);
    assert.equal(await who(page), NAMES[103]);
    await page.keyboard.press("Escape");
    assert.equal(await focused(page), NAMES[103]);
  }));

test("Back closes the work and Forward opens it, and closed work leaves no step behind", () =>
  visit(index, async (page) => {
    const dialog = page.locator("dialog");
    await cell(page, 0, 0).click();
    await page.keyboard.press("j");
    await page.goBack();
    await dialog.waitFor({ state: "hidden" });
    assert.equal(await focused(page), "WA 50");
    await page.goForward();
    await dialog.waitFor();
    assert.equal(await who(page), NAMES[102]);
    await page.keyboard.press("Escape");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Close" }).click();
    await page.waitForFunction(() => history.state === null);
    await page.goBack();
    assert.equal(page.url(), "about:blank");
  }));
