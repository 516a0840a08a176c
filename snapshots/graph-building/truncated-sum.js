// Only the low bits of the sum are used, so it may overflow.
// phases: trimming
// fires: bypass-overflow-check, drop-unused-overflow-check
function f(a, b) { return (a + b) | 0; }
for (let i = 0; i < 3000; i++) f(i, 1);
const results = [f(2147483647, 1)];
