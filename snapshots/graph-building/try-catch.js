// A call that has thrown is followed by a branch to the handler.
// phases: bytecode, graph-building
function f(text) { try { return decodeURI(text); } catch (error) { return error; } }
for (let i = 0; i < 3000; i++) f(i % 2 ? "a" : "%");
const results = [f("%41"), f("%").name];
