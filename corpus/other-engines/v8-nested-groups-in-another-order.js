// prints: a,b
// Gives b,a in node 10.
// The standard: RegExpBuiltinExec.
var log = typeof print === "function" ? print : console.log;
log(Object.keys(/(?<a>(?<b>))/.exec("").groups).join());
