// With no guess about the receiver, its type shows that it is a string.
// phases: typed-lowering
// fires: lower-string-length
// flags: --disable speculate-shape
function f(x) { return (typeof x).length; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1), f(f)];
