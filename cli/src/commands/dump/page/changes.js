// What a phase changed. Values and blocks are renumbered in each listing, so lines are matched by
// their identities, and compared with identities in place of numbers.

// Identities start afresh here.
const FIRST_BLOCK_PHASE = "machine-lowering";

/** Turns a compilation's phases into lists of nodes that know their inputs, uses and changes. */
function readPhases(compilation) {
  let previous = null;
  return compilation.phases.map((listed) => {
    const isFresh = !previous || listed.name === FIRST_BLOCK_PHASE;
    const phase = readPhase(listed, isFresh ? listed.name : previous.family);
    if (!isFresh) markChanges(previous, phase);
    return (previous = phase);
  });
}

function readPhase({ name, rewrites, blocks: listedBlocks }, family) {
  const blocks = listedBlocks.map(({ title, successors, lines }) => ({
    title,
    successors,
    nodes: lines.map(([identity, text, state, inputs, line, flows]) => (
      { identity, text, state, inputs, line, flows, uses: [], removedAfter: [] })),
  }));
  const nodes = blocks.flatMap((block) => block.nodes);
  const byIdentity = new Map(nodes.map((node) => [node.identity, node]));
  byIdentity.delete(null);
  const identities = new Map([...byIdentity].map(([id, node]) => [node.text.match(/^v\d+/)?.[0], id]));
  const unnumber = (word) => word[0] === "v" ? `#${identities.get(word)}` : word[0] === '"' ? word : word[0];
  for (const node of nodes) {
    node.inputs = [...new Set(node.inputs)].flatMap((identity) => byIdentity.get(identity) ?? []);
    node.inputs.forEach((input) => input.uses.push(node));
    node.meaning = `${node.text} ${node.state}`.replace(/"(?:[^"\\]|\\.)*"|\b[vbo]\d+\b/g, unnumber);
  }
  // A block's parameters get their values from the jumps to it.
  for (const { successors, nodes: from } of blocks) {
    const parameters = successors.flatMap((next) => blocks[next].nodes)
      .filter((node) => /^v\d+ = BlockParameter/.test(node.text));
    parameters.forEach((parameter) => parameter.inputs.push(from.at(-1)));
    from.at(-1).uses.push(...parameters);
  }
  return { name, family, rewrites, blocks, nodes, byIdentity, removedFirst: [], counts: null };
}

function markChanges(before, after) {
  const unmatched = Map.groupBy(before.nodes.toReversed(), (node) => node.identity ?? node.meaning);
  const successor = new Map();
  const counts = (after.counts = { added: 0, changed: 0, removed: 0 });
  for (const node of after.nodes) {
    const old = unmatched.get(node.identity ?? node.meaning)?.pop();
    successor.set(old, node);
    if (old?.meaning === node.meaning) continue;
    node.change = old ? "changed" : "added";
    node.old = old;
    counts[node.change]++;
  }
  let place = after.removedFirst;
  for (const old of before.nodes) {
    if (successor.has(old)) {
      place = successor.get(old).removedAfter;
    } else {
      place.push(old);
      counts.removed++;
    }
  }
  // Scheduling only moves nodes, but its rewrites show that.
  after.isUnchanged = counts.added + counts.changed + counts.removed + after.rewrites.length === 0;
}
