// prints: RangeError
// Gives TypeError in node 22 to 26, JavaScriptCore 2.50 and QuickJS 2025-09-13.
// The standard: ArrayBuffer.prototype.resize.
var log = typeof print === "function" ? print : console.log;
var buffer = new ArrayBuffer(0, { maxByteLength: 0 });
buffer.transfer();
try { buffer.resize(-1); } catch (error) { log(error.name); }
