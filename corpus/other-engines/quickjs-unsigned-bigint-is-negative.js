// prints: 18446744073709551615
// Gives -1 in QuickJS 2025-09-13.
// The standard: BigInt.asUintN.
var log = typeof print === "function" ? print : console.log;
log(String(BigInt.asUintN(64, -1n)));
