// prints: 1
// Gives 0 in JavaScriptCore 2.50.
// The standard: RegExpBuiltinExec.
var log = typeof print === "function" ? print : console.log;
var pattern = /a*b*/iy;
"B".replace(pattern, "");
log(pattern.lastIndex);
