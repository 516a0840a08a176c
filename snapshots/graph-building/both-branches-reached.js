// Both arms have run, so both are built.
// phases: graph-building
// declines: cut-unreached-code
function f(x) { return x < 9 ? x * 2 : x; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1), f(10)];
