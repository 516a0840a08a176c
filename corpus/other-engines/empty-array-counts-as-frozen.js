// prints: false
// Gives true in node 8 to 26 and Duktape 2.7.
// The standard: TestIntegrityLevel.
var log = typeof print === "function" ? print : console.log;
log(Object.isFrozen(Object.preventExtensions([])));
