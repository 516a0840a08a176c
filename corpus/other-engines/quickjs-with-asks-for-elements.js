// prints: 0
// Gives 1 in QuickJS 2025-09-13.
// The standard: Array.prototype.with.
var log = typeof print === "function" ? print : console.log;
var asked = [];
Array.prototype.with.call(new Proxy([1, 2], { has(a, k) { asked.push(k); return true; } }), 0, 0);
log(asked.length);
