// The second `o.x` needs no load and no check.
// phases: forward-pass
// fires: use-known-field, compute-in-int32
// flags: --max-tier middle
function f(o) { return o.x + o.x; }
for (let i = 0; i < 3000; i++) f({ x: i });
const results = [f({ x: 2 }), f({ x: 2 ** 30 })];
