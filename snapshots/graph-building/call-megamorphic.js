// Five targets are too many to test for.
// phases: graph-building
// declines: speculate-call-target, inline-function
function f(callee) { return callee(); }
const callees = [() => 1, () => 2, () => 3, () => 4, () => 5];
for (let i = 0; i < 3000; i++) f(callees[i % 5]);
const results = [callees.map(f)];
