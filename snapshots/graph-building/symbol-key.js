// A key that was always one symbol is accessed as a name is.
// phases: graph-building
// fires: speculate-symbol-key
// deopts: wrong key
const first = Symbol("first"), second = Symbol("second"), object = { [first]: 1, [second]: 2 };
function f(object, key) { return object[key]; }
for (let i = 0; i < 3000; i++) f(object, first);
const results = [f(object, first), f(object, second)];
