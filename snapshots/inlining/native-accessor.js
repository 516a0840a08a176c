// A getter that is a builtin is called.
// phases: inlining
// declines: inline-accessor
function f(buffer) { return buffer.byteLength; }
const buffer = new ArrayBuffer(8);
for (let i = 0; i < 3000; i++) f(buffer);
const results = [f(buffer)];
