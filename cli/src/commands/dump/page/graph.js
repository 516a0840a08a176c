// Draws one phase: blocks in layers, their nodes in order, control edges and value edges.

const SIZE = { character: 7.3, row: 22, padding: 6, gap: 26, layerGap: 38, margin: 50, label: 46 };

function svgElement(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  parent?.append(element);
  return element;
}

function labelOf(node) {
  const text = node.text.replace(/^(v\d+): .*? = /, "$1 = ");
  return text.length > SIZE.label ? `${text.slice(0, SIZE.label - 1)}\u2026` : text;
}

/**
 * Blocks come in an order in which only back edges go up, so one pass gives each its layer. An
 * edge gets an empty box in each layer that it crosses, which keeps it clear of the blocks there.
 */
function layOut(blocks) {
  const boxes = blocks.map((block) => {
    const longest = block.nodes.reduce((most, node) => Math.max(most, labelOf(node).length), block.title.length);
    const height = (block.nodes.length + 1) * SIZE.row + SIZE.padding;
    return { block, layer: 0, above: [], width: longest * SIZE.character + 4 * SIZE.padding, height };
  });
  const edges = blocks.flatMap((block, from) =>
    block.successors.map((to, port) => ({ from: boxes[from], to: boxes[to], port, isBack: to <= from })));
  for (const { from, to, isBack } of edges) {
    if (!isBack) to.layer = Math.max(to.layer, from.layer + 1);
  }
  const layers = [];
  const place = (box) => (layers[box.layer] ??= []).push(box);
  boxes.forEach(place);
  for (const edge of edges) {
    const [top, bottom] = edge.isBack ? [edge.to, edge.from] : [edge.from, edge.to];
    const reach = edge.isBack ? 0 : 1;
    let last = top;
    edge.lanes = [];
    for (let layer = top.layer + reach; layer <= bottom.layer - reach; layer++) {
      last = { layer, above: last.layer < layer ? [last] : last.above, width: 0, height: 0 };
      edge.lanes.push(last);
      place(last);
    }
    if (edge.isBack) continue;
    bottom.above.push(last);
    (edge.lanes[0] ?? bottom).port = edge.port;
  }
  let y = SIZE.padding + SIZE.layerGap / 2;
  for (const layer of layers) y = placeLayer(layer, y) + SIZE.layerGap;
  const all = layers.flat();
  const left = all.reduce((least, box) => Math.min(least, box.x), Infinity) - SIZE.margin;
  all.forEach((box) => (box.x -= left));
  const width = all.reduce((most, box) => Math.max(most, box.x + box.width), 0) + SIZE.gap;
  return { boxes, edges, width, height: y };
}

/** Puts each box as near below its predecessors as its neighbours allow. Gives the layer's bottom. */
function placeLayer(layer, y) {
  const mean = (items, value) => items.reduce((sum, item) => sum + value(item), 0) / (items.length || 1);
  layer.forEach((box) => (box.wish = mean(box.above, (above) => above.x + above.width / 2)));
  layer.sort((a, b) => a.wish - b.wish || (a.port ?? 2) - (b.port ?? 2));
  let free = -Infinity;
  for (const box of layer) {
    box.x = Math.max(free, box.wish - box.width / 2);
    free = box.x + box.width + SIZE.gap;
  }
  const drift = mean(layer, (box) => box.x + box.width / 2 - box.wish);
  const bottom = y + layer.reduce((most, box) => Math.max(most, box.height), 0);
  layer.forEach((box) => Object.assign(box, { x: box.x - drift, y, bottom }));
  return bottom;
}

function controlPath({ from, to, port, lanes, isBack }) {
  const bend = SIZE.layerGap / 2;
  let x = from.x + (from.width * (port + 1)) / (from.block.successors.length + 1);
  let y = from.bottom;
  let path = `M${x},${from.y + from.height} V${y}`;
  // `leave` and `enter` are 1 for downwards, and -1 for upwards.
  const curveTo = (toX, toY, leave, enter) => {
    path += ` C${x},${y + leave * bend} ${toX},${toY - enter * bend} ${toX},${toY}`;
    [x, y] = [toX, toY];
  };
  (isBack ? lanes.toReversed() : lanes).forEach((lane, index) => {
    curveTo(lane.x, isBack ? lane.bottom : lane.y, isBack && index > 0 ? -1 : 1, isBack ? -1 : 1);
    y = isBack ? lane.y : lane.bottom;
    path += ` V${y}`;
  });
  curveTo(to.x + to.width * (isBack ? 0.75 : 0.5), to.y, isBack ? -1 : 1, 1);
  return path;
}

function drawNode(svg, node, x, y, width) {
  const group = svgElement(svg, "g", { class: `node ${node.change ?? ""} ${node.isWrong ? "wrong" : ""}` });
  svgElement(group, "title", {}, `${node.text}\n${node.state}`.trim());
  svgElement(group, "rect", { x, y, width, height: SIZE.row - 3, rx: 8 });
  svgElement(group, "text", { x: x + SIZE.padding, y: y + 14 }, labelOf(node));
  return { group, x, y: y + SIZE.row / 2 };
}

/** Gives the drawing with its size, each node's shape, and the value edges. */
function drawGraph(phase) {
  // The exits of the block IR come last, and no edge leads to them.
  const { boxes, edges, width, height } = layOut(phase.blocks.filter((block) => !block.title.startsWith("exit")));
  const svg = svgElement(null, "svg", { viewBox: `0 0 ${width} ${height}` });
  const arrow = { id: "arrow", refX: 6, refY: 3, markerWidth: 6, markerHeight: 6, orient: "auto" };
  svgElement(svgElement(svg, "marker", arrow), "path", { d: "M0,0 L6,3 L0,6 Z" });
  const shapes = new Map();
  for (const { block, x, y, width, height } of boxes) {
    const heat = block.title.endsWith("cold") ? "cold" : "";
    svgElement(svg, "rect", { class: `block ${heat}`, x, y, width, height, rx: 4 });
    svgElement(svg, "text", { class: "title", x: x + SIZE.padding, y: y + 15 }, block.title);
    block.nodes.forEach((node, index) => shapes.set(node,
      drawNode(svg, node, x + SIZE.padding, y + (index + 1) * SIZE.row, width - 2 * SIZE.padding)));
  }
  for (const edge of edges) {
    svgElement(svg, "path", { class: `control-edge ${edge.isBack ? "back" : ""}`, d: controlPath(edge) });
  }
  const valueEdges = [...shapes].flatMap(([user, end]) => user.inputs.map((input) => {
    const start = shapes.get(input);
    const swing = Math.min(SIZE.margin, 14 + Math.abs(end.y - start.y) / 5);
    const d = `M${start.x},${start.y} C${start.x - swing},${start.y} ${end.x - swing},${end.y} ${end.x},${end.y}`;
    return { input, user, path: svgElement(svg, "path", { class: "value-edge", d }) };
  }));
  return { svg, width, shapes, valueEdges };
}
