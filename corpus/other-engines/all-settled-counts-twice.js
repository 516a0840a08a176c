// prints: false
// Gives true in node 12 and QuickJS 2025-09-13.
// The standard: PerformPromiseAllSettled.
var log = typeof print === "function" ? print : console.log;
var calls = 0;
function P(start) { start(function () { calls++; }, function () {}); }
P.resolve = (value) => value;
Promise.allSettled.call(P, [{ then(fulfil, reject) { reject(); fulfil(); } }, { then() {} }]);
log(calls > 0);
