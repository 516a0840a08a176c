// A parameter's shape must be tested.
// phases: load-elimination
// declines: fold-shape-test, fold-immutable-field
function f(o) { return o.x; }
for (let i = 0; i < 3000; i++) f({ x: i });
const results = [f({ x: 1 }), f({})];
