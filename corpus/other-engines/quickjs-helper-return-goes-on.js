// prints: true
// Gives false in QuickJS 2025-09-13.
// The standard: %IteratorHelperPrototype%.return.
var log = typeof print === "function" ? print : console.log;
var mapped = (function* () { try { yield 0; } finally { yield 1; } })().map((x) => x);
mapped.next();
log(mapped.return().done);
