// A known constructor leaves a walk up the prototype chain.
// phases: typed-lowering
// fires: lower-instanceof
function Box() {}
function f(x) { return x instanceof Box; }
for (let i = 0; i < 3000; i++) f(new Box());
const results = [f(Object.create(new Box())), f({}), f(1), (Box.prototype = {}, f(new Box()))];
