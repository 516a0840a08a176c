// prints: true
// Gives false in QuickJS 2025-09-13.
// The standard: OrdinarySetWithOwnDescriptor.
var log = typeof print === "function" ? print : console.log;
log(Reflect.set({}, "a", 1, Object.preventExtensions({ a: 0 })));
