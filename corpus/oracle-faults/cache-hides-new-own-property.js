// Right: 1 2. Boa 0.22: 1 1. A cache keeps an inherited getter for the shape in which that getter
// has just shadowed itself.
var object = Object.create({ get a() { Object.defineProperty(this, "a", { value: 2 }); return 1; } });
function read() { return object.a; }
print(read(), read());
