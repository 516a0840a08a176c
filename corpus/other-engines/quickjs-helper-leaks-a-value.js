// prints: done
// Gives a failed assertion in QuickJS 2025-09-13.
// The standard: Iterator.prototype.map.
var log = typeof print === "function" ? print : console.log;
[0].entries().map(() => {}).next();
log("done");
