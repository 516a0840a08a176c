// prints: 0
// Gives a large count in JavaScriptCore 2.50 under --useConcurrentJIT=false --jitPolicyScale=0.
// The standard: Number.isInteger.
var log = typeof print === "function" ? print : console.log;
function isWhole(x) { return Number.isInteger(Math.ceil(x ? 0 : NaN)); }
var wrong = 0;
for (var i = 0; i < 20000; i++) if (isWhole(i < 1) !== i < 1) wrong++;
log(wrong);
