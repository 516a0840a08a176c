// Right: 1 1. Boa 0.22: 1 setter. A cache pairs the slot from before a getter ran with the
// shape from after it.
var object = { a: 0, get b() { delete this.a; return 1; }, set b(value) { return "setter"; } };
function read() { return object.b; }
print(read(), read());
