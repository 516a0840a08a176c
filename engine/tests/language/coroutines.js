function* nested(n) { for (let i = 0; i < n; i++) { for (const j of [0, 1]) yield i * 10 + j; yield () => i; } return "end"; }
check([0, 1, 0, 10, 11, 1], () => [...nested(2)].map(value => typeof value === "function" ? value() : value));
check([[1, "x", 3], 4], () => { const it = (function* (a) { return [[a, yield, arguments[1]], this.b]; }).call({ b: 4 }, 1, 3); it.next(); return it.next("x").value; });

function* guarded(log) { try { yield 1; } catch (error) { yield error; } finally { log.push("finally"); yield 2; } }
check(["boom", 2, "finally"], () => { const log = [], it = guarded(log); it.next(); return [it.throw("boom").value, it.next().value, ...log]; });
check([{ value: 2, done: false }, { value: 5, done: true }], () => { const it = guarded([]); it.next(); return [it.return(5), it.next()]; });
check(["next", "return"], () => { const log = [], it = (function* () { [{}[yield]] = logging(log, [1]); })(); it.next(); log.push("next"); it.return(); return log; });
check([0, 1, "end"], () => [...(function* () { yield yield* nested(1); })()].filter(value => typeof value !== "function"));
check("TypeError", () => { const it = (function* () { it.next(); })(); return fails(() => it.next()); });

check([1, "caught", 6], async () => {
  let caught, sum = 0;
  try { await Promise.reject("caught"); } catch (error) { caught = error; }
  for (let i = 1; i <= 3; i++) sum += await i;
  return [await { then: resolve => resolve(1) }, caught, sum];
});
check("TypeError", async () => (async ({ x }) => {})().catch(error => error.name));
check([1, 2, 3, "closed"], async () => {
  const seen = [];
  async function* numbers() { try { yield Promise.resolve(1); yield* [2, 3, 4]; } finally { seen.push(await "closed"); } }
  for await (const value of numbers()) if (seen.push(value) === 3) break;
  return seen;
});
check([{ value: 1, done: false }, { value: 7, done: true }, { done: true }], async () => {
  const it = (async function* () { yield 1; yield 2; })();
  return Promise.all([it.next(), it.return(Promise.resolve(7)), it.next()]);
});

const resource = (log, name, error) => ({ [Symbol.dispose]() { log.push(name); if (error) throw error; } });
check(["body", "b", "a"], () => { const log = []; { using a = resource(log, "a"), none = null, b = resource(log, "b"); log.push("body"); } return log; });
check(["later", "first"], () => { try { using a = resource([], "a", "later"); throw "first"; } catch ({ error, suppressed }) { return [error, suppressed]; } });
check(["sync", "async"], async () => {
  const log = [];
  { await using a = { async [Symbol.asyncDispose]() { log.push(await "async"); } }; using b = resource(log, "sync"); }
  return log;
});
