// What a function makes belongs to its own realm, whichever realm calls it.
const other = $262.createRealm(), theirs = other.global;
function realmOf(object) {
  while (Object.getPrototypeOf(object)) object = Object.getPrototypeOf(object);
  return object === Object.prototype ? "ours" : object === theirs.Object.prototype ? "theirs" : "neither";
}
function thrown(action) { try { action(); } catch (error) { return error; } }

const makers = `({
  rest: (...values) => values,
  sloppy() { return arguments; },
  strict() { "use strict"; return arguments; },
  iteratorMethod() { return arguments[Symbol.iterator]; },
  thrower() { "use strict"; return Object.getOwnPropertyDescriptor(arguments, "callee").get; },
  receiver() { return this; },
  Constructor: function (...values) { return values; },
  get accessor() { return arguments; },
  *generator() { yield 1; },
  async *asyncGenerator() { yield 1; },
  async awaitTwice(log) { await 0; await Promise.resolve(); log.push("resumed"); },
})`;
const uses = `m => [
  m.rest(1), m.sloppy(1), m.strict(1), m.iteratorMethod(), m.thrower(), m.receiver.call(1), m.receiver.call(),
  new m.Constructor(1), m.accessor, m.rest.apply(null, [1]), m.rest(...[1]), m.rest.bind()(), [1].map(m.rest)[0],
]`;
const ourMakers = eval(makers), theirMakers = other.evalScript(makers);
const ourUses = eval(uses), theirUses = other.evalScript(uses);
check(Array(13).fill("theirs"), () => ourUses(theirMakers).map(realmOf));
check(Array(13).fill("ours"), () => theirUses(ourMakers).map(realmOf));

// A `yield` makes its result in the generator. Once that has ended, `next` makes them.
const { next } = ourMakers.generator(), { next: theirNext } = theirMakers.generator();
const twice = (method, generator) => [method.call(generator), method.call(generator)].map(realmOf);
check(["theirs", "ours"], () => twice(next, theirMakers.generator()));
check(["ours", "theirs"], () => twice(theirNext, ourMakers.generator()));
check("theirs", async () => realmOf(await theirMakers.asyncGenerator().next()));
check("theirs", async () => realmOf(await ourMakers.asyncGenerator().next.call(theirMakers.asyncGenerator())));
check("ours", async () => realmOf(await theirMakers.asyncGenerator().next.call(ourMakers.asyncGenerator())));

// Loops and spreads do not take another realm's `next` for their own.
check(["theirs", "theirs", "theirs", "theirs"], () => {
  const entries = () => theirs.Array.of(1).entries(), [first] = entries();
  for (const entry of entries()) return [entry, first, [...entries()][0], Array.from(entries())[0]].map(realmOf);
});
check("theirs", () => realmOf(thrown(() => [...{ [Symbol.iterator]: () => ({ next: theirs.Array().keys().next }) }])));

// A job goes on in the realm that asked for it. So awaiting a promise of that realm takes one turn.
check([1, "resumed", 2], async () => {
  const log = [];
  theirMakers.awaitTwice(log);
  await 0; log.push(1);
  await 0; log.push(2);
  return log;
});
check("theirs", async () => realmOf(await other.evalScript("({ then: resolve => resolve(resolve) })")));
check("theirs", async () => {
  const promise = theirs.Promise.resolve().then(() => promise);
  return realmOf(await promise.catch(error => error));
});
