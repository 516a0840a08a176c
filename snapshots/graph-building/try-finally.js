// The `finally` block runs on the way out of a return and of a throw.
// phases: bytecode, graph-building
var last = 0;
function f(x) { try { if (x) throw x; return 1; } finally { last = x; } }
const attempt = (x) => { try { return Reflect.apply(f, null, [x]); } catch (thrown) { return [thrown]; } };
for (let i = 0; i < 3000; i++) attempt(i % 2);
const results = [attempt(0), last, attempt(7), last];
