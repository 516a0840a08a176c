// prints: 0
// Gives 2 in QuickJS 2025-09-13.
// The standard: ArrayDefineOwnProperty.
var log = typeof print === "function" ? print : console.log;
var a = Object.preventExtensions([]);
Reflect.defineProperty(a, 1, {});
log(a.length);
