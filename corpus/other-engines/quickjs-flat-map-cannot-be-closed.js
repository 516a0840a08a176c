// prints: true
// Gives a TypeError in QuickJS 2025-09-13 and JavaScriptCore 2.50.
// The standard: Iterator.prototype.flatMap.
var log = typeof print === "function" ? print : console.log;
log([0].values().flatMap(() => [0]).some(() => true));
