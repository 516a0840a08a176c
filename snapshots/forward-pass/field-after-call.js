// A call may change the field, so it is loaded again.
// phases: forward-pass
// declines: use-known-field
// flags: --max-tier middle
function f(o, g) { const x = o.x; g(o); return [x, o.x]; }
const bump = new Proxy(o => o.x++, {});
for (let i = 0; i < 3000; i++) f({ x: i }, bump);
const results = f({ x: 2 }, bump);
