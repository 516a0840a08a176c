// prints: 0
// Gives 4 in node 20 and 22 under --allow-natives-syntax.
// The standard: get %TypedArray%.prototype.byteOffset.
var log = typeof print === "function" ? print : console.log;
function f(view) { return view.byteOffset; }
var buffer = new ArrayBuffer(4, { maxByteLength: 4 }), view = new Int32Array(buffer, 4);
buffer.resize(0);
%PrepareFunctionForOptimization(f);
f(view);
f(view);
%OptimizeFunctionOnNextCall(f);
log(f(view));
