// prints: 1AA,
// Gives null in JavaScriptCore 2.50.
// The standard: RepeatMatcher.
var log = typeof print === "function" ? print : console.log;
log(/[0-a]((?:|.){1,2}|\B)+?.a/iu.exec("1AAb") + "");
