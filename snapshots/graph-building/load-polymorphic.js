// Four shapes. Those that keep `x` in the same slot share an arm.
// phases: graph-building
// fires: speculate-shape
// deopts: wrong shape
function f(o) { return o.x; }
const objects = [{ x: 1 }, { a: 0, x: 2 }, { b: 0, x: 3 }, { a: 0, b: 0, x: 4 }];
for (let i = 0; i < 3000; i++) f(objects[i % 4]);
const results = [objects.map(f), f({ c: 0, x: 5 })];
