// A frozen array has an element kind of its own, and is read like a packed one.
// phases: graph-building
// fires: speculate-elements
function f(list, index) { return list[index]; }
const list = Object.freeze([0.5, 1.5]);
for (let i = 0; i < 3000; i++) f(list, i & 1);
const results = [f(list, 1), f([2], 0)];
