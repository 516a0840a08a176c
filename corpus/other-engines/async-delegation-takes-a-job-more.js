// prints: next,job
// Gives job,next in node 10 to 18, JavaScriptCore 2.50 and SpiderMonkey 102.
// The standard: Evaluation of YieldExpression, since ES2023.
var log = typeof print === "function" ? print : console.log;
var order = [];
var inner = { [Symbol.asyncIterator]() { return this; }, next: () => ({}) };
(async function* () { yield* inner; })().next().then(() => order.push("next"));
Promise.resolve().then(() => {}).then(() => order.push("job")).then(() => {}).then(() => log(order.join()));
