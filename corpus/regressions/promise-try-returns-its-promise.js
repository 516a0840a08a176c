// prints: true call,construct
// `Promise.try` calls its function first, and does not wrap a promise of its own kind.
var order = [], promise = Promise.resolve();
class Logged extends Promise {
  constructor(start) { order.push("construct"); super(start); }
}
Logged.try(() => { order.push("call"); });
print(Promise.try(() => promise) === promise, order.join());
