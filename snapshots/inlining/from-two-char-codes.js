// Only `fromCharCode` of one unit is inlined.
// phases: inlining
// declines: inline-string-builtin
function f(x) { return String.fromCharCode(x, x); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(97)];
