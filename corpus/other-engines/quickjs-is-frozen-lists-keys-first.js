// prints: false
// Gives an Error in QuickJS 2025-09-13.
// The standard: TestIntegrityLevel.
var log = typeof print === "function" ? print : console.log;
log(Object.isFrozen(new Proxy({}, { ownKeys() { throw new Error(); } })));
