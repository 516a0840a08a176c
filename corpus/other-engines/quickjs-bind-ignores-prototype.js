// prints: true
// Gives false in QuickJS 2025-09-13.
// The standard: BoundFunctionCreate.
var log = typeof print === "function" ? print : console.log;
var asked = false;
Function.prototype.bind.call(new Proxy(() => {}, { getPrototypeOf(f) { asked = true; return null; } }));
log(asked);
