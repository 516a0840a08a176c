// A fifth shape leaves the load to the shared cache.
// phases: graph-building
// fires: probe-shared-cache
// declines: speculate-shape
function f(o) { return o.x; }
const objects = [{ x: 1 }, { a: 0, x: 2 }, { b: 0, x: 3 }, { c: 0, x: 4 }, { d: 0, x: 5 }];
for (let i = 0; i < 3000; i++) f(objects[i % 5]);
const results = [objects.map(f), f({})];
