// prints: 1
// Gives undefined in QuickJS 2025-09-13.
// The standard: %WrapForValidIteratorPrototype%.next.
var log = typeof print === "function" ? print : console.log;
log(Iterator.from({ next: () => ({ done: true, value: 1 }) }).next().value);
