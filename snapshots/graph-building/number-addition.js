// A fraction has widened the guess to any number.
// phases: graph-building
// fires: speculate-number
// declines: speculate-int32
// deopts: not a number
function f(a, b) { return a + b; }
for (let i = 0; i < 3000; i++) f(i, 0.5);
const results = [f(-0, -0), f(NaN, 1), f("1", 2)];
