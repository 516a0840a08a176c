// A key that is no index takes the generic path.
// phases: graph-building
// declines: speculate-elements
function f(object, key) { return object[key]; }
for (let i = 0; i < 3000; i++) f({ a: 1 }, "a");
const results = [f({ a: 1 }, "a"), f([2], 0)];
