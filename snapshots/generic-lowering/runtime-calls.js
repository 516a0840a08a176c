// With no rewrite at all, each operation becomes a call of the runtime.
// phases: untyper, generic-lowering
// flags: --opt-fuel 0
function f(o, x) { return [o.x + x]; }
for (let i = 0; i < 3000; i++) f({ x: i }, 1);
const results = [f({ x: "a" }, 1)];
