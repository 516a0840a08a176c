// Right: false. Boa 0.22: true. Deleting one property undoes a change to another's attributes.
const object = { a: 1, b: 2 };
Object.defineProperty(object, "a", { writable: false });
delete object.b;
print(Object.getOwnPropertyDescriptor(object, "a").writable);
