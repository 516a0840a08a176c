// Right: 1. Boa 0.22: null. A `using` in a function initializes an outer binding, and not its own.
const outer = 1;
(() => { using resource = null; })();
print((() => outer)());
