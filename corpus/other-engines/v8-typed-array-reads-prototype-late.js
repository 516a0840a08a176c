// prints: prototype,length
// Gives length,prototype in node 16 to 26.
// The standard: the TypedArray constructors.
var log = typeof print === "function" ? print : console.log;
var order = [];
var target = new Proxy(function () {}, { get(f, key) { order.push(key); return f[key]; } });
Reflect.construct(Float32Array, [{ get length() { order.push("length"); return 0; } }], target);
log(order.join());
