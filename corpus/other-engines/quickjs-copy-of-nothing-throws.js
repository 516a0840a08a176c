// prints: copied
// Gives TypeError in QuickJS 2025-09-13.
// The standard: %TypedArray%.prototype.copyWithin.
var log = typeof print === "function" ? print : console.log;
var a = new Int16Array();
try {
  a.copyWithin({ valueOf() { a.buffer.transfer(); } });
  log("copied");
} catch (error) {
  log(error.name);
}
