// A sloppy function's receiver has always been an object.
// phases: graph-building
// fires: speculate-object-this
// deopts: not an object
function f() { return this; }
const holder = { f };
for (let i = 0; i < 3000; i++) holder.f();
const results = [holder.f() === holder, typeof f.call(1)];
