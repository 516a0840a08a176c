// A code unit is read after a bounds check.
// phases: inlining
// fires: inline-string-builtin
// deopts: out of bounds
function f(text, index) { return text.charCodeAt(index); }
for (let i = 0; i < 3000; i++) f("ab", i % 2);
const results = [f("a\u20ac", 1), f("ab", 2)];
