// A private field is accessed in place, once its name is known to be that of the class seen so far.
// phases: graph-building
// fires: speculate-field
// deopts: wrong class
const make = () => class { #x = 1; f() { return this.#x; } };
const First = make(), first = new First();
for (let i = 0; i < 3000; i++) first.f();
const results = [first.f(), new (make())().f()];
