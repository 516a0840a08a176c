// A known object's function is a constant, until it is replaced.
// phases: graph-building
// fires: embed-constant-property
function f() { return Math.abs; }
for (let i = 0; i < 3000; i++) f();
const results = [f().name, (Math.abs = Math.floor, f().name)];
