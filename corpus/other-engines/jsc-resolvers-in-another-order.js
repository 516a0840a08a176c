// prints: promise,resolve,reject
// Gives resolve,reject,promise in JavaScriptCore 2.50 and bun 1.5.
// The standard: Promise.withResolvers.
var log = typeof print === "function" ? print : console.log;
log(Object.keys(Promise.withResolvers()).join());
