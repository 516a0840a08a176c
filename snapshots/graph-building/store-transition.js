// A store that adds a property also stores the new shape.
// phases: graph-building
// fires: speculate-shape
function f(o, x) { o.x = x; return o; }
for (let i = 0; i < 3000; i++) f({}, i);
const results = [f({}, 1), f({ y: 0 }, 1)];
