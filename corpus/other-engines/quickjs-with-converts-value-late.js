// prints: TypeError
// Gives RangeError in QuickJS 2025-09-13.
// The standard: %TypedArray%.prototype.with.
var log = typeof print === "function" ? print : console.log;
try { new Uint32Array().with(0, Symbol()); } catch (error) { log(error.name); }
