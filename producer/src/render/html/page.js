// Builds the page from its embedded data. All text goes in as text nodes, never as markup.
"use strict";

const PAGE_SIZE = 100;
const GUTTER_WIDTH = 56;
const VERDICT_NOTES = {
  "": "Every while, do, for and backward goto, and every recursive method, has one verdict.",
  stall: "A run can come back to the same state. A certificate shows it.",
  progress: "Every way back moves a measure towards a bound. This verdict has no certificate, "
    + "and prg-prove --explain FILE:LINE lists what it assumes.",
  skipped: "Neither a stall nor progress was shown.",
};

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const findings = new Map(data.findings.map((finding) => [finding.fingerprint, finding]));
const loops = data.files.flatMap(([path, rows]) =>
  rows.map(([line, verdict, header, detail]) => ({ path, line, verdict, header, detail })));

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child != null));
  return element;
}

const code = (text) => make("code", {}, text);
const pill = (tone, text = tone) => make("span", { className: `pill ${tone}` }, text);
const cells = (...contents) => make("tr", {}, contents.map((it) => make("td", {}, it)));
const list = (tag, items) => make(tag, {}, items.map((item) => make("li", {}, item)));
const box = (title, className, ...content) =>
  make("div", { className: `box ${className}` }, make("h3", {}, title), ...content);
const place = ({ path, line }) => (line ? `${path}:${line}` : path);
const link = (finding) => `#findings/${finding.fingerprint}`;
const number = (count) => count.toLocaleString("en");
const matcher = (input) => {
  const wanted = input.value.trim().toLowerCase();
  return (text) => text.toLowerCase().includes(wanted);
};

/** Shows one page of the items at a time, so that the cost of a view does not grow with the run. */
function paginate(items, holder, pager, render, start = 0) {
  const end = Math.min(start + PAGE_SIZE, items.length);
  const turn = (label, to, disabled) =>
    make("button", { disabled, onclick: () => paginate(items, holder, pager, render, to) }, label);
  holder.replaceChildren(...items.slice(start, end).map(render));
  if (items.length <= PAGE_SIZE) {
    pager.replaceChildren(items.length ? "" : "None.");
    return;
  }
  pager.replaceChildren(
    turn("‹", start - PAGE_SIZE, start === 0),
    `${number(start + 1)}–${number(end)} of ${number(items.length)}`,
    turn("›", end, end === items.length));
}

// The findings

let shownFinding = null;
let moveStep = () => {};

function standing(finding) {
  if (finding.suppression != null) return pill("known", "suppressed");
  return finding.in_baseline ? pill("known", "in baseline") : null;
}

function listFindings() {
  const matches = matcher(byId("finding-filter"));
  const items = data.findings.filter((it) => matches(`${place(it)} ${it.method} ${it.rule}`));
  const entry = (finding) =>
    make("a", { href: link(finding), ariaCurrent: finding === shownFinding ? "true" : null },
      make("b", {}, place(finding).split("/").pop()), " ", standing(finding),
      make("small", {}, `${finding.rule} · ${finding.method.split("(")[0].split(".").slice(-2).join(".")}`));
  const index = Math.max(items.indexOf(shownFinding), 0);
  paginate(items, byId("finding-list"), byId("finding-pager"), entry, index - (index % PAGE_SIZE));
}

function showFinding(finding) {
  shownFinding = finding;
  // Each step collects the elements that light up with it, and the row that the arrows point at.
  const steps = finding.flow.map((step, index) => ({ ...step, index, elements: [], row: null }));
  let current = 0;
  const select = (index) => {
    current = (index + steps.length) % steps.length;
    for (const element of byId("finding").querySelectorAll(".current")) {
      element.classList.remove("current");
    }
    for (const element of steps[current].elements) element.classList.add("current");
  };
  const goTo = (index) => {
    select(index);
    const { row, item } = steps[current];
    item.parentElement.scrollTop = item.offsetTop - item.parentElement.clientHeight / 2;
    row.scrollIntoView({ block: "nearest" });
  };
  moveStep = (by) => goTo(current + by);
  const button = (step) => {
    const element = make("button", { className: "step", onclick: () => goTo(step.index) },
      make("b", {}, step.index + 1), step.label);
    step.elements.push(element);
    return element;
  };

  const panes = finding.windows.map((window) => pane(window, steps, button));
  const drawing = make("div", { className: "drawing" }, panes);
  const scrollTop = byId("finding-list").scrollTop;
  byId("finding").replaceChildren(
    make("h2", {}, pill("stall", finding.rule), " ", finding.method, " ", standing(finding)),
    make("p", { className: "quiet" }, code(place(finding))),
    make("p", {}, finding.message),
    finding.suppression == null ? "" : make("p", {}, `Suppressed: ${finding.suppression}`),
    make("div", { className: "columns" }, drawing, walk(finding, steps, button), grounds(finding)));
  drawCycle(drawing, steps);
  select(0);
  scrollTo(0, 0);
  listFindings();
  byId("finding-list").scrollTop = scrollTop;
}

/** The steps and the state, which stay in sight beside the source. */
function walk(finding, steps, button) {
  for (const step of steps) {
    step.item = make("li", { style: `padding-left: ${Math.min(step.depth, 6) * 16}px` }, button(step));
  }
  const controls = make("div", { className: "pager" },
    make("button", { id: "previous-step", onclick: () => moveStep(-1) }, "Previous"),
    make("button", { id: "next-step", onclick: () => moveStep(1) }, "Next"),
    "or press j and k");
  const state = finding.state.length ? finding.state.map(code) : ["any state"];
  return make("div", { className: "walk" },
    box("The cycle", "steps", make("ol", {}, steps.map((step) => step.item)), controls),
    box("It repeats in this state", "state", list("ul", state)));
}

function grounds(finding) {
  return make("div", { className: "grounds" },
    box("Assumptions", "assumptions", list("ul", finding.assumptions)),
    box("Rule chain", "rules", list("ol", finding.rules.map(code))),
    box("Certificate", "certificate",
      make("p", {}, `This is a ${data.claim}. To replay it, run in the bundle:`),
      code(`prg-verify ${finding.derivation.artifact}`)));
}

/** Consecutive lines of one file, each followed by the labels of its steps. */
function pane([path, first, last], steps, button) {
  const row = (className, label, content) =>
    make("div", { className: `line ${className}` }, make("i", {}, label), content);
  const rows = [];
  for (let line = first; line <= last; line++) {
    const text = data.sources[path][line];
    const here = steps.filter((step) => step.path === path && step.line === line);
    if (text == null && !here.length) continue;
    const source = row(here.length ? "on-cycle" : "", line, make("span", {}, marked(text ?? "", here)));
    rows.push(source);
    for (const step of here) {
      const indent = (text ?? "").slice(0, step.column - 1).replace(/[^\t]/g, " ").slice(0, 60);
      rows.push(row("on-cycle", "", [make("span", {}, indent), button(step)]));
      step.row = source;
    }
  }
  return make("div", { className: "pane" }, code(path), make("div", { className: "lines" }, rows));
}

/** Cuts a line wherever the span of a step starts or ends. Columns count UTF-16 units, as here. */
function marked(text, steps) {
  const start = (step) => step.column - 1;
  const end = (step) => (step.end_line === step.line ? step.end_column - 1 : text.length);
  const cuts = [...new Set([0, text.length, ...steps.map(start), ...steps.map(end)])];
  return cuts.sort((a, b) => a - b).slice(1).map((to, index) => {
    const from = cuts[index];
    const covering = steps.filter((step) => start(step) <= from && to <= end(step));
    if (!covering.length) return text.slice(from, to);
    const mark = make("mark", {}, text.slice(from, to));
    for (const step of covering) step.elements.push(mark);
    return mark;
  });
}

let resizeObserver = null;

/** Draws an arrow in the gutter from each step to the next. The one that closes the cycle is red. */
function drawCycle(drawing, steps) {
  const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const canvas = drawing.appendChild(svg("svg"));
  const arrows = steps
    .map((from, index) => ({ from, to: steps[(index + 1) % steps.length] }))
    .filter(({ from, to }) => from.row !== to.row);
  if (!arrows.length) arrows.push({ from: steps[0], to: steps[0] });
  for (const arrow of arrows) {
    arrow.path = canvas.appendChild(svg("path"));
    if (arrow.to.index) arrow.to.elements.push(arrow.path);
  }
  arrows.at(-1).path.classList.add("back");

  const layOut = () => {
    const top = drawing.getBoundingClientRect().top;
    const middle = ({ row }) => row.getBoundingClientRect().top - top + row.offsetHeight / 2;
    for (const { from, to, path } of arrows) {
      const [y1, y2] = [middle(from) + 4, middle(to) - 4];
      const isBack = path.classList.contains("back");
      const x = GUTTER_WIDTH - (isBack ? 52 : Math.min(16 + Math.abs(y2 - y1) / 16, 44));
      const bend = Math.sign(y2 - y1) * Math.min(8, Math.abs(y2 - y1) / 2);
      const edge = GUTTER_WIDTH - 2;
      path.setAttribute("d", `M${edge},${y1} H${x + 8} Q${x},${y1} ${x},${y1 + bend} V${y2 - bend}
        Q${x},${y2} ${x + 8},${y2} H${edge} m-5,-4 l5,4 l-5,4`);
    }
  };
  layOut();
  resizeObserver?.disconnect();
  resizeObserver = new ResizeObserver(layOut);
  resizeObserver.observe(drawing);
}

// The tables

function loopRow(loop) {
  const detail = {
    stall: () => make("a", { href: link(findings.get(loop.detail)) }, "Show the finding"),
    progress: () => code(loop.detail),
    skipped: () => make("span", { title: data.reasons[loop.detail][0] }, loop.detail),
  };
  return cells(place(loop), code(loop.header), pill(loop.verdict), detail[loop.verdict]());
}

function listLoops() {
  const [verdict, reason] = [byId("verdict").value, byId("reason").value];
  const matches = matcher(byId("loop-filter"));
  const items = loops.filter((loop) =>
    (!verdict || loop.verdict === verdict)
    && (!reason || (loop.verdict === "skipped" && loop.detail === reason))
    && matches(`${place(loop)} ${loop.header}`));
  const [cause, remedy] = data.reasons[reason] ?? [];
  byId("verdict-note").textContent =
    reason ? `Skipped because ${cause}. To get a verdict, ${remedy}.` : VERDICT_NOTES[verdict];
  paginate(items, byId("loop-rows"), byId("loop-pager"), loopRow);
}

function setUpLoops() {
  const option = (value, label, count) => make("option", { value }, `${label} (${number(count)})`);
  const verdicts = Map.groupBy(loops, (loop) => loop.verdict);
  const reasons = Map.groupBy(verdicts.get("skipped") ?? [], (loop) => loop.detail);
  byId("verdict").append(option("", "Any verdict", loops.length));
  for (const verdict of ["stall", "progress", "skipped"]) {
    const count = verdicts.get(verdict)?.length ?? 0;
    byId("verdict").append(option(verdict, verdict, count));
    if (count) byId("shares").append(make("div", { className: verdict, style: `flex: ${count}` }));
  }
  const commonestFirst = [...reasons].sort((a, b) => b[1].length - a[1].length);
  byId("reason").append(make("option", { value: "" }, "Any skip reason"),
    ...commonestFirst.map(([reason, group]) => option(reason, reason, group.length)));

  byId("loop-filters").onsubmit = (event) => event.preventDefault();
  byId("loop-filters").oninput = ({ target }) => {
    if (target.id === "verdict") byId("reason").value = "";
    if (target.id === "reason" && target.value) byId("verdict").value = "skipped";
    listLoops();
  };
  listLoops();
}

// The whole page

function route() {
  const [wanted, fingerprint] = location.hash.slice(1).split("/");
  const view = ["loops", "problems"].includes(wanted) ? wanted : "findings";
  for (const tab of document.querySelectorAll("nav a")) {
    const isShown = tab.hash === `#${view}`;
    tab.ariaCurrent = isShown ? "page" : null;
    byId(`view-${tab.hash.slice(1)}`).hidden = !isShown;
  }
  const finding = findings.get(fingerprint) ?? shownFinding ?? data.findings[0];
  byId("no-findings").hidden = view !== "findings" || finding != null;
  if (!finding) byId("view-findings").hidden = true;
  else if (view === "findings") showFinding(finding);
}

byId("totals").textContent = data.totals;
byId("left-out").textContent = data.left_out;
byId("unfinished").hidden = data.status === "complete";
document.querySelectorAll("nav b").forEach((badge, index) => {
  badge.textContent = number([data.findings, loops, data.problems][index].length);
});
byId("finding-filter").oninput = listFindings;
setUpLoops();
paginate(data.problems, byId("problem-rows"), byId("problem-pager"),
  (problem) => cells(place(problem), pill(problem.severity), problem.message));
addEventListener("hashchange", route);
addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
  const by = { j: 1, k: -1 }[key];
  if (by && !ctrlKey && !metaKey && !byId("view-findings").hidden && !target.matches("input")) {
    moveStep(by);
  }
});
route();
