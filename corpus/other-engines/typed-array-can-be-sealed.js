// prints: TypeError
// Gives sealed in node 8 to 22 and Duktape 2.7.
// The standard: [[DefineOwnProperty]] of a typed array.
var log = typeof print === "function" ? print : console.log;
try {
  Object.seal(new Int8Array(1));
  log("sealed");
} catch (error) {
  log(error.name);
}
