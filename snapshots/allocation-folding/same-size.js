// Two objects of one size class share the test for room.
// phases: allocation-folding
// fires: fold-allocation
function f(x) { return { inner: { x } }; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1)];
