// An int32 is a number, so the second check goes.
// phases: forward-pass
// fires: use-known-type
// flags: --max-tier middle
function f(x, y) { return [x | 1, x * y]; }
for (let i = 0; i < 3000; i++) f(i, 0.5);
const results = f(3, 0.25);
