// prints: 2
// Gives 5 in bun 1.5 under BUN_JSC_useConcurrentJIT=false BUN_JSC_jitPolicyScale=0
// BUN_JSC_useWideningNumberPredictionFuzzerAgent=true.
// The standard: Map.prototype.forEach.
var log = typeof print === "function" ? print : console.log;
var calls = 0;
new Map([[0], []]).forEach(function () { calls++; });
log(calls);
