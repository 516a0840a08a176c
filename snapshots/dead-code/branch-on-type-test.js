// The type test's own branches lead straight to the arms.
// phases: dead-code
// fires: thread-jump
function f(x) { return typeof x === "string" ? 1 : 2; }
for (let i = 0; i < 3000; i++) f(i % 2 ? "a" : i);
const results = [f("a"), f(1), f({})];
