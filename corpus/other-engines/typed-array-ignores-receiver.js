// prints: 1
// Gives 0 in JavaScriptCore 2.50 and Duktape 2.7.
// The standard: [[Set]] of a typed array.
var log = typeof print === "function" ? print : console.log;
var defined = 0;
new Proxy(new Int8Array(1), { defineProperty: function () { return ++defined; } })[0] = 0;
log(defined);
