// Each of two targets gets an arm.
// phases: graph-building
// fires: speculate-call-target
// deopts: wrong call target
function f(callee) { return callee(); }
const callees = [() => 1, () => 2];
for (let i = 0; i < 3000; i++) f(callees[i % 2]);
const results = [callees.map(f), f(() => 3)];
