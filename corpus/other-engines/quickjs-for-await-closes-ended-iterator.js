// prints: false
// Gives true in QuickJS 2025-09-13.
// The standard: ForIn/OfBodyEvaluation.
var log = typeof print === "function" ? print : console.log;
var closed = false;
var ended = {
  [Symbol.asyncIterator]() { return this; },
  next: () => ({ done: true }),
  return() { closed = true; return {}; },
};
(async () => { for await (var x of ended); log(closed); })();
