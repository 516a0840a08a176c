// prints: false
// Gives nothing in Duktape 2.7.
// The standard: RepeatMatcher, which ends a loop that consumes nothing.
var log = typeof print === "function" ? print : console.log;
log(/(?:1{2,3}?|)+?\b\D+/.test("0"));
