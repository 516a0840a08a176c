// The call may change the object, so its shape is loaded and checked again.
// phases: load-elimination
// declines: eliminate-load
// deopts: wrong shape
function f(o, key) { const before = o.x; remove(o, key); return o.x === before; }
const remove = Reflect.deleteProperty;
for (let i = 0; i < 3000; i++) f({ x: i }, "y");
const results = [f({ x: 1 }, "y"), f({ x: 1 }, "x")];
