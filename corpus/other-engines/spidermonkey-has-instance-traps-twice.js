// prints: 1000
// Gives nearly twice that in SpiderMonkey 102 under --ion-offthread-compile=off --baseline-eager
// --ion-warmup-threshold=3.
// The standard: OrdinaryHasInstance.
var log = typeof print === "function" ? print : console.log;
var traps = 0, hasInstance = Function.prototype[Symbol.hasInstance];
var handler = new Proxy({}, { get() { traps++; } });
function test(f) { try { Reflect.apply(hasInstance, f, [f]); } catch (error) {} }
for (var i = 0; i < 1000; i++) test(new Proxy(() => {}, handler));
log(traps);
