// The arm that has never run is a deopt.
// phases: graph-building
// fires: cut-unreached-code
// deopts: insufficient feedback
function f(x) { return x < 0 ? x * 2 : x; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1), f(-1)];
