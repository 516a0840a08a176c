// Nothing has had an effect, so the second operation's checks resume at the first.
// phases: graph-building
// fires: reuse-checkpoint
// deopts: not an int32
function f(a, b) { return (a & 1) | b; }
for (let i = 0; i < 3000; i++) f(i, 2);
const results = [f(1, 2), f(1, 0.5)];
