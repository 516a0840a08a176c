// An object that is compared with a number may run `valueOf`.
// phases: graph-building
// declines: speculate-reference
function f(a, b) { return a == b; }
const one = { valueOf: () => 1 };
for (let i = 0; i < 3000; i++) f(one, i);
const results = [f(one, 1), f(one, one)];
