// The one function that has been called is tested for, and inlined.
// phases: graph-building
// fires: speculate-call-target
// deopts: wrong call target
function f(callee) { return callee(); }
const one = () => 1;
for (let i = 0; i < 3000; i++) f(one);
const results = [f(one), f(() => 2)];
