import { below, note, repeat, word } from "../support.js";

class Graph {
  #edges = new Map();

  link(from, to) {
    if (!this.#edges.has(from)) this.#edges.set(from, new Set());
    this.#edges.get(from).add(to);
  }

  distances(start) {
    const found = new Map([[start, 0]]);
    for (const [node, distance] of found) {
      for (const next of this.#edges.get(node) ?? []) if (!found.has(next)) found.set(next, distance + 1);
    }
    return found;
  }
}

const names = Array.from({ length: 5000 }, (_, index) => `${word()}-${index}`);

repeat(30, () => {
  const graph = new Graph();
  for (let edge = 0; edge < 20_000; edge++) graph.link(names[below(names.length)], names[below(names.length)]);
  const counts = {};
  for (const start of names.slice(0, 6)) {
    for (const [name, distance] of graph.distances(start)) counts[name.split("-")[0]] = (counts[name.split("-")[0]] ?? 0) + distance;
  }
  note(Object.entries(counts).sort(([, a], [, b]) => b - a).slice(0, 20));
});
