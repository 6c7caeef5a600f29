// Grades made-up classes with the executable in $OJUDGE, and opens their pages in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const scratch = mkdtempSync(join(tmpdir(), "ojudge-browser-"));

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export const RIGHT = "read n; echo $((n * 2))\n";
export const SQUARES = "read n; echo $((n * n))\n";

const COURSE = {
  "ojudge.toml": `[languages.shell]
    extensions = ["sh"]
    build = "sh -n {entry}"
    run = "sh {entry}"
    interpreted = true`,
  "problems/double/problem.toml": "",
  "problems/double/submissions/wrong_answer/squares.sh": `# Squares it.\n${SQUARES}`,
  "problems/square/problem.toml": "",
};
for (const [name, n] of [["sample/1", 3], ["secret/1", 2], ["secret/2", 50], ["secret/3", 0]]) {
  for (const [problem, answer] of [["double", n * 2], ["square", n * n]]) {
    COURSE[`cases/${problem}/${name}.in`] = `${n}\n`;
    COURSE[`cases/${problem}/${name}.out`] = `${answer}\n`;
  }
}

/** Grades `class/` among these files by their `roster.csv`, and gives the grades folder. */
export function grade(files) {
  const cwd = mkdtempSync(join(scratch, "course-"));
  for (const [name, text] of Object.entries({ ...COURSE, ...files })) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const folders = { OJUDGE_CACHE_DIR: join(scratch, "cache"), XDG_STATE_HOME: scratch };
  const env = { ...process.env, ...folders };
  const command = ["grade", "class", "--roster", "roster.csv", "--sandbox", "off", "--quiet"];
  execFileSync(process.env.OJUDGE, command, { cwd, env });
  return join(cwd, "grades");
}

/** Runs `use` on the open file. Any error, alert or further request fails the test. */
export async function visit(file, use, options = {}) {
  const page = await browser.newPage({ locale: "en", ...options });
  const url = pathToFileURL(file).href;
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (alert) => alert.dismiss().then(() => faults.push(alert.message())));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  try {
    await page.goto(url);
    await use(page, faults);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}

export const ids = (page) => page.locator("#grades tbody td:first-of-type").allTextContents();
export const sortBy = (page, name) => page.locator("thead").getByRole("button", { name }).click();
export const focused = (page) => page.evaluate(() => document.activeElement.textContent.trim());
