// A generator is a function that saves its registers and returns, and finds its place again.
// phases: bytecode, graph-building
// deopts: overflow
function* f(start) { for (let i = start; ; i++) yield i; }
const counter = f(2 ** 31 - 2000);
for (let i = 0; i < 2000; i++) counter.next();
const results = [counter.next().value];
