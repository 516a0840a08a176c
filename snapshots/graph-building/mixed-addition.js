// Numbers and strings have both been seen, so nothing is guessed.
// phases: graph-building
// declines: speculate-int32, speculate-number, speculate-string
function f(a, b) { return a + b; }
for (let i = 0; i < 3000; i++) f(i % 2 ? i : "a", 1);
const results = [f(1, 2), f("a", 1), f([1], {})];
