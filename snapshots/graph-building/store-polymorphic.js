// Two shapes, with `x` in different slots.
// phases: graph-building
// fires: speculate-shape
function f(o, x) { o.x = x; }
const objects = [{ x: 1 }, { a: 0, x: 2 }];
for (let i = 0; i < 3000; i++) f(objects[i % 2], i);
const results = [objects.map(f)];
