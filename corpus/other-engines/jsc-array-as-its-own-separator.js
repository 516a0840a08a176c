// prints: 11,22
// Gives 12 in JavaScriptCore 2.50, bun 1.5, SpiderMonkey 102.
// The standard: Array.prototype.join.
var log = typeof print === "function" ? print : console.log;
var a = [1, 2];
log(a.join(a));
