// Sorts, searches and narrows the table, and opens a student's work.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function one(selector, type) {
  const found = document.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`the page lacks ${selector}`);
}

/**
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
function around(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

const table = one("#grades", HTMLTableElement);
const search = one("#search", HTMLInputElement);
const chip = one("#filter", HTMLButtonElement);
const more = one("#more", HTMLButtonElement);
const dialog = one("#panel", HTMLDialogElement);
const work = one("#work", HTMLElement);
const previous = one("#previous", HTMLButtonElement);
const next = one("#next", HTMLButtonElement);
const body = table.tBodies[0];
const headings = [...table.rows[0].cells];

// The table

/** By the students' numbers. */
const rows = [...body.rows, ...one("#rest", HTMLTemplateElement).content.querySelectorAll("tr")];
/** All students, as sorted. */
let order = rows.map((_, student) => student);
/** Those of them whom the search and the filter leave. */
let listed = order;
const shown = Number(table.dataset.shown);
/**
 * What narrows the table. A filter by a case names that case, and its problem.
 * @typedef {{students: number[], label: string, case?: string, problem?: string}} Filter
 * @type {Filter | null}
 */
let filter = null;
/** A column was sorted since the search was typed, so its order holds for all who are found. */
let isSortedLast = false;

function list() {
  const tests = typedWords().map(matcher);
  const only = filter && new Set(filter.students);
  listed = order.filter((student) => (only?.has(student) ?? true) && tests.every((test) => test(student)));
  if (!isSortedLast) listed = namesFirst(listed);
  body.replaceChildren(...listed.slice(0, shown).map((student) => rows[student]));
  table.parentElement?.scrollTo({ top: 0 });
  describe();
}

function describe() {
  const part = listed.length < rows.length ? `${listed.length} of ` : "";
  const noun = rows.length === 1 ? "student" : "students";
  one("#count", HTMLElement).textContent = `${part}${rows.length} ${noun}`;
  more.hidden = listed.length <= shown;
  more.textContent = `Show ${listed.length - shown} more`;
  makeTabStop(body.rows[0]);
}

function showAll() {
  const first = listed[shown];
  body.append(...listed.slice(shown).map((student) => rows[student]));
  more.hidden = true;
  rows[first]?.querySelector("button")?.focus();
}

/** An empty grade is not a low one: it goes last either way. @param {number} column */
function sortBy(column) {
  const descending = headings[column].ariaSort === "ascending";
  for (const heading of headings) heading.ariaSort = null;
  headings[column].ariaSort = descending ? "descending" : "ascending";
  const cells = rows.map((row) => row.cells[column]);
  const keys = cells.map((cell) => cell.dataset.points ?? cell.textContent ?? "");
  /** @type {(a: string, b: string) => number} */
  const compare = cells[0]?.dataset.points === undefined
    ? new Intl.Collator(undefined, { numeric: true }).compare
    : (a, b) => Number(a) - Number(b);
  order = [...order].sort((a, b) => keys[a] && keys[b]
    ? compare(keys[a], keys[b]) * (descending ? -1 : 1)
    : Number(!keys[a]) - Number(!keys[b]));
  isSortedLast = true;
  list();
}

/**
 * @param {HTMLElement} button names the students in `data-only`
 * @returns {Filter}
 */
function filterOf(button) {
  return {
    students: button.dataset.only?.split(" ").map(Number) ?? [],
    label: button.title,
    case: button.parentElement?.dataset.case,
    problem: button.parentElement?.parentElement?.dataset.part,
  };
}

/** @param {Filter | null} chosen none is everyone */
function narrowTo(chosen) {
  filter = chosen;
  chip.textContent = filter?.label ?? "";
  chip.hidden = !filter;
  search.value = "";
  list();
  closeWork();
  (filter ? chip : search).focus({ preventScroll: true });
  one("#students", HTMLElement).scrollIntoView({ block: "nearest" });
}

/** A case that nobody was judged on goes last. @param {HTMLElement} button */
function sortRates(button) {
  const rates = button.closest(".rates");
  const direction = Number(button.dataset.order);
  /** @param {HTMLElement} rate */
  const key = (rate) => direction && (rate.dataset.rate ? Number(rate.dataset.rate) * direction : 2);
  const cases = [...rates?.querySelectorAll("div") ?? []].filter((rate) => rate.dataset.place);
  rates?.append(...cases.sort((a, b) => key(a) - key(b) || Number(a.dataset.place) - Number(b.dataset.place)));
  for (const other of button.parentElement?.children ?? []) other.ariaPressed = String(other === button);
}

// The search

const VERDICT = /^(ac|wa|tle|mle|ole|re|ce|je|missing|unclear)$/;
/** Letters that Unicode does not take apart into a plain one and its mark. @type {Record<string, string>} */
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ" };
/** @type {{name: string, id: string, verdicts: string[], notes: string}[] | undefined} */
let searchable;

function typedWords() {
  return search.value.split(/\s+/).filter(Boolean);
}

/** @param {string | null | undefined} text */
function folded(text) {
  const unmarked = (text ?? "").replace(/['’‘ʼʻ`´]/g, "").normalize("NFKD").replace(/\p{Diacritic}/gu, "");
  return unmarked.toLowerCase().replace(/[^ -~]/g, (letter) => PLAIN[letter] ?? letter);
}

function searchableRows() {
  return searchable ??= rows.map((row) => ({
    name: folded(row.cells[0].textContent),
    id: folded(row.cells[1].textContent),
    verdicts: [...row.querySelectorAll(".badge")].map((badge) => folded(badge.textContent)),
    notes: folded(row.querySelector(".notes")?.textContent),
  }));
}

/**
 * `pena` finds Peña before all who have a penalty.
 * @param {number[]} students
 */
function namesFirst(students) {
  const words = typedWords().map(folded);
  /** @param {number} student */
  const wordsInName = (student) => words.filter((word) => searchableRows()[student].name.includes(word)).length;
  return [...students].sort((a, b) => wordsInName(b) - wordsInName(a));
}

/**
 * A verdict or a whole id means just that. Points are never searched.
 * @param {string} typed
 * @returns {(student: number) => boolean}
 */
function matcher(typed) {
  const all = searchableRows();
  const word = folded(typed);
  const isId = all.some(({ id }) => id === word);
  /** @param {string} name */
  const starts = (name) => typed !== typed.toUpperCase() && ` ${name}`.includes(` ${word}`);
  return (student) => {
    const { name, id, verdicts, notes } = all[student];
    // `wa` may be the start of Wang.
    if (VERDICT.test(word)) return verdicts.includes(word) || id === word || starts(name);
    // An id without a digit, such as `li`, may be part of a name too.
    if (isId && /\d/.test(word)) return id === word;
    if (/^\d+$/.test(word)) return id.includes(word) || name.includes(word);
    return [name, id, notes, ...verdicts].some((text) => text.includes(word));
  };
}

// Tab passes through one row only; the arrows reach the others.

/** @type {HTMLTableRowElement | undefined} */
let tabStop;

/** @param {HTMLTableRowElement | undefined} row */
function makeTabStop(row) {
  for (const button of tabStop?.querySelectorAll("button") ?? []) button.tabIndex = -1;
  for (const button of row?.querySelectorAll("button") ?? []) button.tabIndex = 0;
  tabStop = row;
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const row = around(event, "tr");
  if (!(row instanceof HTMLTableRowElement) || event.altKey || event.metaKey) return;
  const down = row.sectionRowIndex;
  const across = [...row.querySelectorAll("button")].findIndex((button) => button === event.target);
  const place = {
    ArrowUp: [down - 1, across],
    ArrowDown: [down + 1, across],
    ArrowLeft: [down, across - 1],
    ArrowRight: [down, across + 1],
    Home: [0, across],
    End: [body.rows.length - 1, across],
  }[event.key];
  if (!place) return;
  event.preventDefault();
  body.rows[place[0]]?.querySelectorAll("button")[place[1]]?.focus();
}

// A student's work

/** @type {string[][] | undefined} */
let panels;
/** @type {{student: number, problem: string | undefined}} */
let opened = { student: 0, problem: undefined };
/** The student whose work was opened first, before any step to a neighbour. */
let firstOpened = 0;

/** A number stands for the piece that was written out in that place. */
function readPanels() {
  /** @type {(string | number)[][]} */
  const stored = JSON.parse(one("#panels", HTMLScriptElement).text);
  const pieces = stored.flatMap((panel) => panel.filter((piece) => typeof piece === "string"));
  return stored.map((panel) => panel.map((piece) => (typeof piece === "string" ? piece : pieces[piece])));
}

/**
 * @param {number} student
 * @param {string | undefined} problem none is all of them
 */
function openWork(student, problem) {
  panels ??= readPanels();
  opened = { student, problem };
  work.innerHTML = panels[student].join("");
  for (const part of work.querySelectorAll("section")) {
    part.hidden = problem !== undefined && part.dataset.part !== problem;
  }
  // A button that is truly disabled would lose the focus.
  previous.ariaDisabled = String(neighbour(-1) === undefined);
  next.ariaDisabled = String(neighbour(1) === undefined);
  if (!dialog.open) {
    firstOpened = student;
    dialog.showModal();
    work.focus();
  } else if (!document.activeElement?.closest("dialog nav")) work.focus();
  work.scrollTo({ top: 0 });
  showChosenCase();
  queueMicrotask(updateHistory);
}

function showChosenCase() {
  const part = work.querySelector(`section[data-part="${filter?.problem}"]:not([hidden])`);
  const cases = [...part?.querySelectorAll("li") ?? []].filter((item) => item.dataset.case !== undefined);
  const chosen = cases.find((item) => item.dataset.case === filter?.case);
  if (!chosen) return;
  for (const item of cases) item.querySelector("details")?.toggleAttribute("open", item === chosen);
  chosen.parentElement?.prepend(chosen);
  const header = one(".who", HTMLElement).getBoundingClientRect();
  const isInSight = chosen.getBoundingClientRect().top < innerHeight / 2;
  if (!isInSight) work.scrollBy({ top: chosen.getBoundingClientRect().top - header.bottom });
}

function closeWork() {
  const wasOpen = dialog.open;
  dialog.close();
  if (wasOpen && opened.student !== firstOpened && listed.includes(opened.student)) {
    if (!rows[opened.student].isConnected) showAll();
    rows[opened.student].querySelectorAll("button")[Number(opened.problem ?? -1) + 1].focus();
  }
  queueMicrotask(updateHistory);
}

/**
 * @param {number} step
 * @returns {number | undefined}
 */
function neighbour(step) {
  const students = listed.includes(opened.student) ? listed : order;
  return students[students.indexOf(opened.student) + step];
}

/** @param {number} step */
function openNeighbour(step) {
  const student = neighbour(step);
  if (student !== undefined) openWork(student, opened.problem);
}

// A filter and open work are each one step of the browser's history, so that Back undoes them.

/** @typedef {{filter?: Filter | null, work?: typeof opened}} View */

/** The page has asked the browser to go back, and waits for that. */
let isGoingBack = false;

/**
 * Makes the history's steps lead to what is shown now. Each step knows its `depth`.
 * Callers queue it, so that a change of both the filter and the work is seen whole.
 */
function updateHistory() {
  if (isGoingBack) return;
  /** @type {View[]} */
  const steps = [];
  if (filter) steps.push({ filter });
  if (dialog.open) steps.push({ filter, work: opened });
  const depth = history.state?.depth ?? 0;
  if (steps.length < depth) {
    isGoingBack = true;
    history.go(steps.length - depth);
    return;
  }
  steps.forEach((step, index) => {
    if (index + 1 === depth) history.replaceState({ ...step, depth }, "");
    if (index + 1 > depth) history.pushState({ ...step, depth: index + 1 }, "");
  });
}

/** @param {View} view */
function show(view) {
  if (JSON.stringify(view.filter ?? null) !== JSON.stringify(filter)) narrowTo(view.filter ?? null);
  if (view.work && rows[view.work.student]) openWork(view.work.student, view.work.problem);
  else closeWork();
}

function followHistory() {
  if (isGoingBack) isGoingBack = false;
  else show(history.state ?? {});
  updateHistory();
}

// Wiring

for (const row of rows) for (const button of row.querySelectorAll("button")) button.tabIndex = -1;
describe();

headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(column)));
search.addEventListener("input", () => {
  isSortedLast = false;
  list();
});
chip.addEventListener("click", () => narrowTo(null));
more.addEventListener("click", showAll);
body.addEventListener("keydown", moveFocus);
body.addEventListener("focusin", (event) => {
  makeTabStop(rows[Number(around(event, "tr")?.dataset.student)]);
});
previous.addEventListener("click", () => openNeighbour(-1));
next.addEventListener("click", () => openNeighbour(1));
one("#close", HTMLButtonElement).addEventListener("click", closeWork);
dialog.addEventListener("mousedown", (event) => event.target === dialog && closeWork());
dialog.addEventListener("close", () => dialog.open || closeWork());
// Going back must leave the page scrolled to the last student who was read.
history.scrollRestoration = "manual";
addEventListener("popstate", followHistory);
// A regrade may have changed whom a filter lists, so a reload keeps only the open work.
show({ work: history.state?.work });

document.addEventListener("click", (event) => {
  const narrower = around(event, "[data-only]");
  const student = around(event, "[data-student]")?.dataset.student;
  const sorter = around(event, "[data-order]");
  if (narrower) narrowTo(filterOf(narrower));
  else if (sorter) sortRates(sorter);
  else if (student) openWork(Number(student), around(event, "[data-problem]")?.dataset.problem);
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (dialog.open) {
    // Within a wide source or diff, the arrows scroll it.
    const arrows = around(event, "figure") || event.shiftKey ? {} : { ArrowRight: 1, ArrowLeft: -1 };
    const step = new Map(Object.entries({ j: 1, k: -1, ...arrows })).get(event.key);
    if (!step && event.key !== "Escape") return;
    event.preventDefault();
    if (step) openNeighbour(step);
    else closeWork();
  } else if (event.key === "Escape" && !event.isComposing) {
    if (filter || search.value) narrowTo(null);
  } else if (event.target === search) {
    if (event.key !== "ArrowDown" || event.isComposing) return;
    event.preventDefault();
    body.querySelector("button")?.focus();
  } else if (event.key === "/") {
    event.preventDefault();
    search.select();
  }
});
