// prints: 0
// Gives 1 in Duktape 2.7.
// The standard: Array.prototype.splice.
var log = typeof print === "function" ? print : console.log;
log([1].splice().length);
