// The page: its columns, the phase that is drawn, and the selection.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const SIGNS = { added: "+", changed: "~", removed: "\u2212" };

let phases = [];
let active = null;
let drawing = null;
let zoom = 1;
// Source lines, and perhaps a node with its phase.
let selection = { lines: [] };
// Each element that the selection has marked, with the class that it got.
let marks = [];

function element(parent, tag, className, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function showCompilation(compilation) {
  document.title = `${compilation.title} - Birdstrike`;
  byId("script-name").textContent = compilation.script;
  for (const id of ["source", "bytecode", "columns", "phases"]) byId(id).replaceChildren();
  const addProgramRow = (pane, text, line) => {
    const row = element(byId(pane), "div", line ? "row" : "title", text);
    if (!line) return;
    row.dataset.line = line;
    row.onclick = () => select({ lines: [line] });
  };
  data.sources[compilation.source].split(/\r\n|[\n\r\u2028\u2029]/)
    .forEach((text, index) => addProgramRow("source", text, index + 1));
  for (const text of compilation.bytecode.trimEnd().split("\n")) {
    addProgramRow("bytecode", text, compilation.instructionLines[text.match(/^ *(\d+)  /)?.[1]]);
  }
  byId("source").children[compilation.line - 1].scrollIntoView({ block: "center", inline: "start" });

  const wanted = active?.name ?? data.firstView;
  selection = { lines: [] };
  phases = readPhases(compilation);
  phases.forEach(addColumn);
  if (markWrongNode(compilation)) return;
  if (phases.length > 0) goTo(phases.find((phase) => phase.name === wanted) ?? phases[0]);
  else byId("graph").replaceChildren("The verifier stopped this compilation in graph building.");
}

/** Marks the first node that goes wrong, in its phase and in the one before, and selects it. */
function markWrongNode(compilation) {
  const { wrong } = data;
  if (!wrong || data.compilations[wrong.compilation] !== compilation) return false;
  const marked = wrong.phases.flatMap((name, index) => {
    const phase = phases.find((other) => other.name === name);
    const node = phase?.byIdentity.get(wrong.identities[index]);
    if (!node) return [];
    node.isWrong = true;
    node.row.classList.add("wrong");
    phase.column.classList.remove("unchanged");
    return [{ phase, node }];
  });
  if (marked.length === 0 || data.firstView) return false;
  goTo(marked[0].phase);
  selectNode(marked[0].phase, marked[0].node);
  return true;
}

function addCounts(parent, phase) {
  const counts = element(parent, "span", "counts");
  for (const [change, count] of Object.entries(phase.counts ?? {})) {
    if (count > 0) element(counts, "span", change, SIGNS[change] + count);
  }
}

function addColumn(phase) {
  const className = phase.isUnchanged ? "unchanged" : "";
  phase.tab = element(byId("phases"), "button", className, phase.name);
  phase.column = element(byId("columns"), "section", className);
  phase.column.dataset.phase = phase.name;
  const heading = element(phase.column, "h2", "", phase.name);
  for (const label of [phase.tab, heading]) {
    addCounts(label, phase);
    label.onclick = () => goTo(phase);
  }

  const rewrites = element(phase.column, "div", "rewrites", phase.rewrites.length ? "" : "No rewrite fired.");
  for (const [name, firings] of Map.groupBy(phase.rewrites, ([name]) => name)) {
    const lines = [...new Set(firings.map(([, line]) => line))];
    const button = element(rewrites, "button", "", `${name} \u00d7${firings.length}`);
    button.title = `at line ${lines.join(", ")}`;
    button.onclick = () => select({ lines });
  }

  const listing = element(phase.column, "div", "listing");
  phase.blocks.forEach((block, index) => {
    element(listing, "div", "title", block.title);
    if (index === 0) phase.removedFirst.forEach((old) => addRow(listing, old, "removed"));
    for (const node of block.nodes) {
      node.row = addRow(listing, node, node.change ?? "");
      if (node.flows) element(node.row, "span", "flows", `  \u2192 ${node.flows.join(", ")}`);
      node.row.onclick = () => selectNode(phase, node);
      if (node.old) node.row.title = `before: ${node.old.text}  ${node.old.state}`;
      node.removedAfter.forEach((old) => addRow(listing, old, "removed"));
    }
  });
}

function addRow(listing, { text, state }, change) {
  const row = element(listing, "div", `row ${change}`);
  if (text) element(row, "span", "", text);
  if (state) element(row, "span", "state", text ? `  ${state}` : state);
  return row;
}

function goTo(phase) {
  activate(phase);
  select(selection);
  phase.column.scrollIntoView({ inline: "nearest" });
}

function activate(phase) {
  if (phase === active) return;
  active = phase;
  for (const other of phases) {
    other.column.classList.toggle("active", other === phase);
    other.tab.ariaCurrent = other === phase;
  }
  drawing = drawGraph(phase);
  drawing.shapes.forEach(({ group }, node) => (group.onclick = () => selectNode(phase, node)));
  byId("graph-name").textContent = `graph after ${phase.name}`;
  byId("graph").replaceChildren(drawing.svg);
  setZoom(fittingZoom());
  drawing.svg.querySelector(".block").scrollIntoView({ block: "nearest", inline: "center" });
}

function fittingZoom() {
  return Math.min(1, (byId("graph").offsetWidth - 20) / drawing.width);
}

function setZoom(factor) {
  zoom = factor;
  drawing.svg.setAttribute("width", drawing.width * zoom);
}

function selectNode(phase, node) {
  activate(phase);
  select({ lines: node.line ? [node.line] : [], phase, node });
}

/** The selected node as this phase has it, if it has. */
function selectedIn(phase) {
  if (phase === selection.phase) return selection.node;
  return phase.family === selection.phase?.family ? phase.byIdentity.get(selection.node.identity) : undefined;
}

function select(next) {
  selection = next;
  for (const [marked, name] of marks) marked.classList.remove(name);
  marks = [];
  const mark = (target, name) => {
    if (!target) return;
    target.classList.add(name);
    marks.push([target, name]);
  };
  const markNode = (node, name) => [node.row, drawing.shapes.get(node)?.group].forEach((it) => mark(it, name));

  for (const pane of ["source", "bytecode"]) {
    const rows = [...byId(pane).children].filter((row) => next.lines.includes(Number(row.dataset.line)));
    rows.forEach((row) => mark(row, "origin"));
    reveal(byId(pane), rows[0]);
  }
  for (const phase of phases) {
    const node = selectedIn(phase);
    // A node's inputs and uses stand out best alone, so its line shows only where it is gone.
    const fromLines = node ? [] : phase.nodes.filter(({ line }) => next.lines.includes(line));
    fromLines.forEach((other) => markNode(other, "origin"));
    node?.inputs.forEach((input) => markNode(input, "input"));
    node?.uses.forEach((use) => markNode(use, "use"));
    if (node) markNode(node, "selected");
    const first = node ?? fromLines[0];
    reveal(first?.row.parentElement, first?.row);
    if (phase === active) drawing.shapes.get(first)?.group.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  const drawn = selectedIn(active);
  for (const { input, user, path } of drawing.valueEdges) {
    if (user === drawn) mark(path, "from-input");
    if (input === drawn) mark(path, "to-use");
  }
}

/** Scrolls only the pane itself, so that the columns stay where they are. */
function reveal(pane, row) {
  if (!row) return;
  const [outer, inner] = [pane.getBoundingClientRect(), row.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 2;
}

data.compilations.forEach(({ title, script, line }, index) =>
  element(byId("compilation"), "option", "", `${index + 1}. ${title} (${script}:${line})`));
byId("compilation").onchange = (event) => showCompilation(data.compilations[event.target.selectedIndex]);
for (const id of ["show-states", "show-old", "show-flows"]) {
  byId(id).onchange = () => document.body.classList.toggle(id, byId(id).checked);
  byId(id).onchange();
}
byId("zoom-in").onclick = () => setZoom(zoom * 1.25);
byId("zoom-out").onclick = () => setZoom(zoom / 1.25);
byId("zoom-fit").onclick = () => setZoom(fittingZoom());
byId("widen").onclick = () => {
  document.body.classList.toggle("wide");
  setZoom(fittingZoom());
};
window.onresize = () => drawing && setZoom(fittingZoom());
byId("cut").hidden = !data.isCut;
document.onkeydown = ({ key }) => {
  const step = { "[": -1, "]": 1 }[key];
  const neighbour = phases[phases.indexOf(active) + step];
  if (neighbour) goTo(neighbour);
  if (key === "Escape") select({ lines: [] });
};
byId("wrong").hidden = !data.wrong;
if (data.wrong) byId("wrong").textContent = `After ${data.wrong.phases[0]}, ${data.wrong.problem}.`;
byId("compilation").selectedIndex = data.wrong?.compilation ?? 0;
showCompilation(data.compilations[byId("compilation").selectedIndex]);
