// prints: false
// Gives true in node 12 to 26 and Duktape 2.7.
// The standard: TestIntegrityLevel, and [[GetOwnProperty]] of a typed array.
var log = typeof print === "function" ? print : console.log;
log(Object.isSealed(Object.preventExtensions(new Int8Array(1))));
