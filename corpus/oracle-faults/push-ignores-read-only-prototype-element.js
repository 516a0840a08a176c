// Right: TypeError. QuickJS prints 1. Its `push` overlooks a read-only element of a prototype.
Object.assign(Object.prototype, [0]);
Object.freeze(Object.prototype);
try { print([].push(0)); } catch (error) { print(error.name); }
