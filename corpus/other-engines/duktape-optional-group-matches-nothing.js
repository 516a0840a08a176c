// prints: ab
// Gives a in Duktape 2.7.
// The standard: RepeatMatcher.
var log = typeof print === "function" ? print : console.log;
log(/a(|b)?/.exec("ab")[0]);
