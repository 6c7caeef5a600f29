import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { RIGHT, SQUARES, focused, grade, ids, sortBy, visit } from "./support.js";

const HOSTILE_NAME = "<img src=x onerror=alert(1)>";
const HOSTILE_SOURCE = "\n# </script><script>alert(2)</script><!-- <li \x07\necho '</pre><h1>'";

const grades = grade({
  "roster.csv": `student,name\ns1,Zoë Müller\ns10,Ana Lima\ns2,Bo Chen\ns3,张伟\ns4,Di Egan\ns5,${HOSTILE_NAME}\n`,
  "class/s1/double.sh": SQUARES,
  "class/s1/square.sh": SQUARES,
  "class/s10/double.sh": RIGHT,
  "class/s10/square.sh": SQUARES,
  "class/s2/double.sh": SQUARES,
  "class/s3/double.sh": "if then (\n",
  "class/s5/double.sh": HOSTILE_SOURCE,
});
const index = join(grades, "index.html");
const cell = (page, student, problem) => page.locator(`tr[data-student="${student}"] [data-problem="${problem}"]`);
const opened = (page) => page.getByRole("dialog").innerText();

test("columns sort both ways, numbers as numbers, and an empty grade goes last", () =>
  visit(index, async (page) => {
    await sortBy(page, "Total");
    assert.deepEqual(await ids(page), ["s3", "s5", "s2", "s1", "s10", "s4"]);
    await sortBy(page, "Total");
    assert.deepEqual(await ids(page), ["s10", "s1", "s2", "s3", "s5", "s4"]);
    assert.equal(await page.locator("[aria-sort=descending]").textContent(), "Total");
    await sortBy(page, "Id");
    assert.deepEqual(await ids(page), ["s1", "s2", "s3", "s4", "s5", "s10"]);
  }));

test("a search finds names without their accents, verdicts and mistakes", () =>
  visit(index, async (page) => {
    const searches = { "muller ZOE": ["s1"], 伟: ["s3"], "squares it": ["s1", "s2"], compile: ["s3"], "(((": [] };
    for (const [words, found] of Object.entries(searches)) {
      await page.getByRole("searchbox").fill(words);
      assert.deepEqual(await ids(page), found, words);
      assert.equal(await page.getByRole("status").textContent(), `${found.length} of 6 students`);
    }
  }));

test("one click shows the source with the diff, or with the compiler's message", () =>
  visit(index, async (page) => {
    // The second of two who fail alike, so that its pieces are stored as numbers.
    await cell(page, 2, 0).click();
    assert.match(await opened(page), /Bo Chen[^]*Squares it\.[^]*echo \$\(\(n \* n\)\)/);
    assert.deepEqual(await page.locator("dialog mark:visible").allTextContents(), ["6", "9", "100", "2500"]);
    await page.getByRole("button", { name: "Next" }).click();
    assert.match(await opened(page), /张伟[^]*The compiler's message\s+double\.sh.*[Ss]yntax error[^]*if then \(/);
  }));

test("a cell opens its problem, and the rest of the row all of them", () =>
  visit(index, async (page) => {
    const problems = () => page.locator(".work h2:visible").allTextContents();
    await cell(page, 0, 1).click();
    assert.deepEqual(await problems(), ["square"]);
    await page.getByRole("button", { name: "Close" }).click();
    await page.locator("tbody .total").first().click();
    assert.deepEqual(await problems(), ["double", "square"]);
  }));

test("a bar, a mistake, a case and a kind of trouble each narrow the table", () =>
  visit(index, async (page) => {
    const filters = {
      "Full points: 1 student": ["s10"],
      "Looks like: Squares it.": ["s1", "s2"],
      "Failing secret/1: 1 WA": ["s5"],
      "CE: compile error": ["s3"],
    };
    for (const [title, found] of Object.entries(filters)) {
      await page.getByTitle(title).click();
      assert.deepEqual(await ids(page), found, title);
    }
    await page.locator("#filter").click();
    assert.equal((await ids(page)).length, 6);
  }));

test("the keyboard alone sorts, searches, moves, opens and comes back", () =>
  visit(index, async (page) => {
    const press = async (keys) => {
      for (const key of keys.split(" ")) await page.keyboard.press(key);
    };
    await press("/ Tab Enter");
    assert.deepEqual((await ids(page)).slice(1, 4), ["s10", "s2", "s4"]);
    await press("/ s q u a r e s ArrowDown");
    assert.equal(await focused(page), "Bo Chen");
    await press("ArrowDown ArrowRight ArrowRight Enter");
    assert.match(await opened(page), /Zoë Müller[^]*square\s+100/);
    await press("k");
    assert.match(await opened(page), /Bo Chen[^]*nothing handed in/);
    await press("Escape");
    assert.equal(await focused(page), "MISSING –");
    await press("Home Tab");
    assert.equal(await focused(page), "2 students");
  }));

test("markup in a name, a source or an output is shown as it was written", () =>
  visit(index, async (page) => {
    await page.locator("tbody").getByRole("button", { name: HOSTILE_NAME }).click();
    assert.equal(await page.locator("#who").textContent(), HOSTILE_NAME);
    assert.equal(await page.locator(".source code").textContent(), HOSTILE_SOURCE.replace("\x07", "\\x07"));
    assert.equal(await page.locator(".actual mark").first().textContent(), "</pre><h1>");
    assert.equal(await page.locator("img, dialog h1, dialog script").count(), 0);
  }));

for (const name of ["index.html", "feedback/s1.html"]) {
  const file = join(grades, name);

  test(`${name} lets no other script run`, () =>
    visit(file, async (page, faults) => {
      const refusal = page.waitForEvent("console");
      await page.evaluate(() => {
        document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = 1" }));
      });
      await refusal;
      assert.match(faults.pop(), /Content Security Policy/);
      assert.equal(await page.evaluate(() => window.ran), undefined);
    }));

  for (const colorScheme of ["light", "dark"]) {
    test(`${name} is ${colorScheme} when asked, and fits a phone`, () =>
      visit(file, async (page) => {
        const [paper, ink, width] = await page.evaluate(() => {
          const { backgroundColor, color } = getComputedStyle(document.body);
          const red = (colour) => Number(colour.match(/\d+/)[0]);
          return [red(backgroundColor), red(color), document.documentElement.scrollWidth];
        });
        assert.ok((colorScheme === "light" ? paper - ink : ink - paper) > 180, `${ink} on ${paper}`);
        assert.equal(width, 360);
      }, { colorScheme, viewport: { width: 360, height: 700 } }));
  }
}

test("of 3,000 students few are in the document, yet all are sorted, found and opened", () => {
  const roster = Array.from({ length: 3000 }, (_, n) => `s${n},Student ${n}\n`).join("");
  const large = grade({ "roster.csv": `student,name\n${roster}`, "class/s2999/double.sh": SQUARES });
  return visit(join(large, "index.html"), async (page) => {
    assert.ok((await page.locator("*").count()) < 10_000);
    await sortBy(page, "Total");
    assert.equal((await ids(page))[0], "s2999");
    await page.getByRole("searchbox").fill("s2999");
    await cell(page, 2999, 0).click();
    assert.match(await opened(page), /Student 2999[^]*Squares it/);
    await page.keyboard.press("Escape");
    await page.getByRole("searchbox").fill("");
    await page.locator("#more", { hasText: "Show 2700 more" }).click();
    assert.equal(await page.locator("tbody tr[data-student]").count(), 3000);
  });
});
