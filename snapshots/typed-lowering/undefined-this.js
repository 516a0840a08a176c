// An inlined sloppy function that is called with no receiver gets the global object.
// phases: typed-lowering
// fires: lower-this
function receiver() { return this; }
function f() { return receiver(); }
for (let i = 0; i < 3000; i++) f();
const results = [f() === globalThis];
