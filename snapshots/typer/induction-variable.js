// Inside the loop, its condition bounds the counter.
// phases: typer
// fires: bound-induction-variable
// flags: --disable loop-peeling
function f() { let i = 0; while (i < 3) i++; return i; }
for (let i = 0; i < 3000; i++) f();
const results = [f()];
