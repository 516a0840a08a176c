// prints: 0
// Gives nothing in JavaScriptCore 2.50.
// The standard: RepeatMatcher, which ends a loop that consumes nothing.
var log = typeof print === "function" ? print : console.log;
log(/(?<g>)$|(?:\k<g>{5,}?)*-*/.exec("undefined").index);
