// This script only shows what Python worked out. See answers.py and steps.py for the form of the data.
// Users' names reach the page as text nodes and attribute values alone.
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { points, concepts, graph } = data;
const state = { view: "sample", sample: data.sample, peeling: 0, recursion: 0, zoom: 1 };

const has = (mask, j) => (mask >> j) & 1;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const bitsText = (labels) => points.map((_, j) => has(labels, j)).join("");

function setText(mask, labels) {
  const item = (point, j) => point.short + (labels === undefined ? "" : `=${has(labels, j)}`);
  return mask ? `{${points.map(item).filter((_, j) => has(mask, j)).join(", ")}}` : "∅";
}

function add(parent, tag, attributes = {}, text = "") {
  const child = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  child.textContent = text;
  return parent.appendChild(child);
}

function mark(element, classes) {
  for (const [name, on] of Object.entries(classes)) element.classList.toggle(name, Boolean(on));
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// The table.

const head = add(byId("table"), "thead");
const body = add(byId("table"), "tbody");

function tableRow(parent, attributes, name, tag = "td") {
  const row = add(parent, "tr", attributes);
  const first = add(row, "th", { scope: "row" }, name);
  return { row, first, cells: points.map(() => add(row, tag)), last: add(row, tag) };
}

const header = tableRow(head, {}, "", "th");
const [sampleRow, keptRow, rebuiltRow] = ["sample", "kept", "rebuilt"].map((id) =>
  tableRow(head, { id, class: "sample-only" }, id),
);
header.last.textContent = "set";
const pointButtons = points.map((point, j) => {
  if (point.name !== point.short) add(header.cells[j], "span", { class: "long", title: point.name }, point.name);
  add(header.cells[j], "span", {}, point.short);
  return add(sampleRow.cells[j], "button", { title: point.name });
});
const rows = concepts.map((concept) => {
  const row = tableRow(body, {}, "");
  row.cells.forEach((cell, j) => (cell.textContent = has(concept.labels, j)));
  return { ...row, button: add(row.first, "button", {}, concept.name) };
});
byId("table").style.setProperty("--set-width", `${0.19 * graph.half[0]}em`);
mark(byId("table"), { wide: points.length > 10 });

// The graph.

const svg = byId("graph");
const [halfWidth, halfHeight] = graph.half;
const [[left, width], [upper, height]] = [0, 1].map((axis) => {
  const values = graph.places.map((place) => place[axis]);
  const margin = graph.half[axis] + 10;
  return [Math.min(...values) - margin, Math.max(...values) - Math.min(...values) + 2 * margin];
});
svg.setAttribute("viewBox", `${left} ${upper} ${width} ${height}`);

const edges = graph.edges.map(({ point, ends, name }) => {
  const group = add(svg, "g", { class: "edge", color: points[point].colour });
  add(group, "title", {}, points[point].name);
  add(group, "line", { x1: ends[0][0], y1: ends[0][1], x2: ends[1][0], y2: ends[1][1] });
  const heads = ends.map(([x, y], end) => {
    const angle = (Math.atan2(y - ends[1 - end][1], x - ends[1 - end][0]) * 180) / Math.PI;
    const tip = add(group, "g", { transform: `translate(${x} ${y}) rotate(${angle})` });
    return add(tip, "polygon", { points: "1,0 -9,4 -9,-4" });
  });
  if (name) {
    const { width, short } = points[point];
    add(group, "rect", { x: name[0] - width / 2, y: name[1] - 6, width, height: 12, rx: 3 });
    add(group, "text", { x: name[0], y: name[1] }, short);
  }
  return { group, heads };
});
const boxes = concepts.map((concept, i) => {
  const group = add(svg, "g", { class: "concept", transform: `translate(${graph.places[i]})` });
  add(group, "title", {}, concept.name);
  add(group, "rect", { x: -halfWidth, y: -halfHeight, width: 2 * halfWidth, height: 2 * halfHeight, rx: 4 });
  if (graph.titles) add(group, "text", { y: 10 - halfHeight }, graph.titles[i]);
  const bits = add(group, "text", { class: "bits", y: halfHeight - 24 });
  const cells = points.map((_, j) => add(bits, "tspan", {}, has(concept.labels, j)));
  return { group, cells, last: add(group, "text", { class: "set", y: halfHeight - 10 }) };
});

function resize() {
  const pane = byId("graph-pane");
  const fitting = Math.min(2, (pane.offsetWidth - 4) / width, (pane.offsetHeight - 4) / height);
  state.zoom = Math.max(1, Math.min(state.zoom, 4 / fitting));
  svg.setAttribute("width", Math.max(0, width * fitting * state.zoom));
  svg.setAttribute("height", Math.max(0, height * fitting * state.zoom));
  // Arrowheads shrink less than the rest, so that they stay visible in a large graph.
  svg.style.setProperty("--arrow-scale", Math.max(1, Math.min(2.5, 0.9 / (fitting * state.zoom))));
}

// A scene says, for each concept, edge and point, how it looks. Each view makes one, and `show` paints it.

function sampleScene() {
  let answer = data.diagram.at(-1);
  while (Array.isArray(answer)) answer = data.diagram[answer[1 + state.sample[answer[0]]]];
  const { kept = 0, rebuilt, row, forbidden = 0 } = answer;
  const out = new Set(state.sample.flatMap((digit, j) => (digit ? points[j].rulesOut[digit - 1] : [])));
  const keptText = forbidden ? "" : setText(kept, data.labeled ? rebuilt : undefined);
  state.sample.forEach((digit, j) => {
    write(pointButtons[j], "?01"[digit]);
    pointButtons[j].ariaLabel = `${points[j].name}: ${["not in the sample", "label 0", "label 1"][digit]}`;
    mark(pointButtons[j], { labeled: digit, forbidden: has(forbidden, j) });
    write(keptRow.cells[j], has(kept, j) ? (data.labeled ? `${digit - 1}` : "●") : "");
    write(rebuiltRow.cells[j], forbidden ? "" : `${has(rebuilt, j)}`);
  });
  write(keptRow.last, keptText);
  const fitting = concepts.length - out.size;
  const ones = state.sample.reduce((mask, digit, j) => mask | ((digit >> 1) << j), 0);
  return {
    status: forbidden
      ? `No concept fits this sample, because none has the labels ${setText(forbidden, ones)}.`
      : `${counted(fitting, "concept")} ${fitting === 1 ? "fits" : "fit"}. The scheme keeps ${keptText} and rebuilds ` +
        `${bitsText(rebuilt)}, which is ${row === null ? "not in the class" : `the concept ${concepts[row].name}`}.`,
    unrealizable: forbidden,
    focus: row,
    sets: concepts.map((concept) => concept.kept),
    labeled: data.labeled,
    arrows: concepts.flatMap((concept) => concept.arrows),
    concept: (i) => ({ fits: !out.has(i), faded: out.has(i), chosen: i === row }),
    edge: ({ rows, point }) => {
      const isKept = has(kept, point) && rows.includes(row);
      return { kept: isKept, faded: !isKept && rows.some((i) => out.has(i)) };
    },
  };
}

function stepScene() {
  const { about, parts, steps } = data[state.view];
  const count = state[state.view];
  const step = steps[count - 1] ?? { part: 0, rows: [] };
  const part = parts[step.part] ?? { name: "C", rows: concepts.keys(), points: -1 };
  const [sets, arrows, inside, current] = [[], [], new Set(part.rows), new Set(step.rows)];
  for (const earlier of steps.slice(0, count)) {
    if (earlier.part !== step.part || earlier.kept === undefined) continue;
    for (const i of earlier.rows) sets[i] = earlier.kept;
    arrows.push(...earlier.arrows);
  }
  const gone = (i) => !inside.has(i) || (state.view === "peeling" && i in sets && !current.has(i));
  write(byId("about"), steps.length ? about : "");
  write(byId("part"), part.name);
  write(byId("count"), `step ${count} of ${steps.length}`);
  Object.assign(byId("step"), { max: steps.length, value: count });
  byId("log").querySelector(".current")?.classList.remove("current");
  byId("log").children[count - 1]?.classList.add("current");
  return {
    status: step.text ?? (steps.length ? "No concept has a set yet. Press Next." : about),
    focus: step.rows[0],
    sets,
    arrows,
    absent: ~part.points,
    split: step.split,
    concept: (i) => ({ current: current.has(i), faded: gone(i) }),
    edge: ({ rows, point }) => ({ faded: rows.some(gone) || !has(part.points, point) }),
  };
}

// Unlike scrollIntoView, this leaves the page alone, and a notebook around it.
function reveal(pane, element, covered = 0) {
  const [outer, inner] = [pane, element].map((each) => each.getBoundingClientRect());
  if (inner.top < outer.top + covered || inner.bottom > outer.top + pane.clientHeight)
    pane.scrollTop += (inner.top + inner.bottom - outer.top - covered - outer.bottom) / 2;
  if (inner.width < pane.clientWidth && (inner.left < outer.left || inner.right > outer.left + pane.clientWidth))
    pane.scrollLeft += (inner.left + inner.right - outer.left - outer.right) / 2;
}

function show() {
  document.body.dataset.view = state.view;
  const scene = state.view === "sample" ? sampleScene() : stepScene();
  write(byId("status"), scene.status);
  mark(byId("status"), { unrealizable: scene.unrealizable });
  header.cells.forEach((cell, j) => mark(cell, { absent: has(scene.absent, j), split: has(scene.split, j) }));
  concepts.forEach((concept, i) => {
    const classes = { fits: false, chosen: false, current: false, ...scene.concept(i) };
    const text = i in scene.sets ? setText(scene.sets[i], scene.labeled ? concept.labels : undefined) : "";
    for (const { row, group, cells, last } of [rows[i], boxes[i]]) {
      mark(row ?? group, classes);
      cells.forEach((cell, j) => mark(cell, { kept: has(scene.sets[i], j), absent: has(scene.absent, j) }));
      write(last, text);
    }
    rows[i].button.ariaLabel = concept.name + (classes.fits ? ", fits" : "") + (classes.chosen ? ", rebuilt" : "");
    rows[i].button.disabled = state.view !== "sample";
  });
  const heads = new Map(scene.arrows);
  edges.forEach((edge, e) => {
    mark(edge.group, { kept: false, ...scene.edge(graph.edges[e]) });
    edge.heads.forEach((head, end) => head.toggleAttribute("hidden", heads.get(e) !== end));
  });
  if (scene.focus in rows) {
    reveal(byId("table-pane"), rows[scene.focus].first, head.offsetHeight);
    reveal(byId("graph-pane"), boxes[scene.focus].group);
  }
  const line = byId("log").querySelector(".current");
  if (line) reveal(byId("log"), line);
}

// Clicks and keys.

function setSample(sample) {
  if (state.view !== "sample") return;
  state.sample = sample;
  show();
}

function setStep(count) {
  state[state.view] = Math.max(0, Math.min(count, data[state.view].steps.length));
  show();
}

const label = (j, digit = (state.sample[j] + 1) % 3) => setSample(state.sample.with(j, digit));

function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(actions, event.key) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
  });
}

// Tab stops once in a group of buttons, and the arrow keys move within it.
function group(buttons, before, after) {
  buttons.forEach((button, k) => {
    button.tabIndex = k ? -1 : 0;
    button.addEventListener("focus", () => buttons.forEach((other) => (other.tabIndex = other === button ? 0 : -1)));
    const to = (next) => () => buttons[next]?.focus();
    onKeys(button, { [before]: to(k - 1), [after]: to(k + 1), Home: to(0), End: to(buttons.length - 1) });
  });
}

group(pointButtons, "ArrowLeft", "ArrowRight");
group(rows.map((row) => row.button), "ArrowUp", "ArrowDown");
pointButtons.forEach((button, j) => {
  button.onclick = header.cells[j].onclick = () => label(j);
  const to = (digit) => () => label(j, digit);
  onKeys(button, { 0: to(1), 1: to(2), Delete: to(0), Backspace: to(0) });
});
concepts.forEach((concept, i) => {
  rows[i].row.onclick = boxes[i].group.onclick = () => setSample(points.map((_, j) => 1 + has(concept.labels, j)));
  rows[i].button.addEventListener("focus", () => reveal(byId("table-pane"), rows[i].first, head.offsetHeight));
});
edges.forEach((edge, e) => (edge.group.onclick = () => label(graph.edges[e].point)));
byId("clear").onclick = () => setSample(points.map(() => 0));

const [back, next] = [-1, 1].map((change) => () => setStep(state[state.view] + change));
byId("back").onclick = back;
byId("next").onclick = next;
byId("step").oninput = (event) => setStep(event.target.valueAsNumber);
for (const id of ["back", "next", "log"])
  onKeys(byId(id), { ArrowLeft: back, ArrowUp: back, ArrowRight: next, ArrowDown: next });
byId("views").onchange = (event) => {
  state.view = event.target.value;
  const steps = data[state.view]?.steps ?? [];
  byId("player").hidden = !steps.length;
  byId("log").replaceChildren();
  steps.forEach(({ text, depth }, k) => {
    add(byId("log"), "li", { style: `padding-left: ${0.3 + 0.6 * depth}em` }, text).onclick = () => setStep(k + 1);
  });
  show();
};

for (const [id, factor] of [["smaller", 1 / 1.6], ["larger", 1.6]]) {
  byId(id).onclick = () => {
    state.zoom *= factor;
    resize();
    show();
  };
}
new ResizeObserver(resize).observe(byId("graph-pane"), { box: "border-box" });
show();
resize();
