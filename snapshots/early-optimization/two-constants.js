// Two masks become one.
// phases: early-optimization
// fires: reassociate-constants
function f(x) { return x & 0xff & 0x0f; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(-1)];
