// prints: 3
// Gives 2 in node 8 to 26, JavaScriptCore 2.50 and SpiderMonkey 102.
// The standard: RegExpBuiltinExec, which advances by code points.
var log = typeof print === "function" ? print : console.log;
log(/\B/u.exec("_\u{1F426}").index);
