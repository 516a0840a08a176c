// On objects, `==` is identity.
// phases: graph-building
// fires: speculate-reference
// deopts: not an object
function f(a, b) { return a == b; }
const one = { valueOf: () => 1 };
for (let i = 0; i < 3000; i++) f(one, {});
const results = [f(one, one), f(one, {}), f(one, 1)];
