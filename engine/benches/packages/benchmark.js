// Benchmark.js runs a suite. Only what does not depend on the clock is printed.
load("lodash/lodash.js");
load("benchmark/benchmark.js");

const options = { maxTime: 0.2, minSamples: 3 };
var results = {};
new Benchmark.Suite("suite")
  .add("a search", () => { results.search = /o\s?w/i.test("Hello World"); }, options)
  .add("compiled from text", "results.sum = [1, 2, 3].reduce((a, b) => a + b)", options)
  .add("with a setup", function () { results.sorted = list.slice().sort((a, b) => a - b)[0]; },
    { ...options, setup: "var list = []; for (var i = 3000; i > 0; i--) list.push(i * 7919 % 3001);" })
  .add("a failure", () => { throw new RangeError("as planned"); }, options)
  .on("start reset abort error", event => print(event.type, event.target.name))
  .on("cycle", ({ target: { name, error, hz, stats } }) => {
    print(name, error ?? [hz > 0 && isFinite(hz), stats.sample.length >= 3, stats.rme >= 0]);
  })
  .on("complete", function () {
    print(this.filter("successful").map("name"), "slowest:", this.filter("slowest").map("name"));
  })
  .run();
report("results", results);
