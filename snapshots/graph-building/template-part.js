// A part of a template that is a string needs no call.
// phases: graph-building
// fires: skip-string-conversion
function f(part) { return `<${part}`; }
for (let i = 0; i < 3000; i++) f("a");
const results = [f("b"), f({ valueOf: () => 1, toString: () => "c" })];
