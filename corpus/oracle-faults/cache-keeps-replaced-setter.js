// Right: 2. Boa 0.22 panics, since a cache still takes a property for the accessor that it was.
class A { constructor() { this.b = 2; } }
Object.defineProperty(A.prototype, "b", { set(value) {}, configurable: true });
new A();
Object.defineProperty(A.prototype, "b", { value: 0, writable: true });
print(new A().b);
