// Times common uses of the standard library. Each line gives nanoseconds for one run of its action.
const range = length => Array.from({ length }, (_, index) => index);
const numbers = range(1000), shuffled = numbers.map(x => (x * 7919) % 1009);
const words = shuffled.map(x => (x * 104729).toString(36)), text = words.join(" ");
const records = range(100).map(id => ({ id, name: words[id], score: id / 8, tags: words.slice(id, id + 3) }));
const json = JSON.stringify(records), queue = range(100_000);
const map = new Map(words.map((word, index) => [word, index]));

const actions = {
  "map filter reduce": () => numbers.map(x => x * 3).filter(x => x & 1).reduce((sum, x) => sum + x, 0),
  "sort numbers": () => shuffled.slice().sort((a, b) => a - b),
  "sort strings": () => words.slice().sort(),
  "shift and push": () => queue.push(queue.shift()),
  "splice": () => numbers.splice(500, 0, ...numbers.splice(500, 2)),
  "slice and concat": () => numbers.slice(100, 200).concat(words.slice(0, 100)),
  "indexOf": () => numbers.indexOf(900) + words.indexOf(words[900]),
  "join": () => words.join() + numbers.join(),
  "split": () => text.split(" "),
  "string methods": () => words.reduce((n, word) => n + word.slice(1).toUpperCase().padEnd(9).trim().indexOf("A"), 0),
  "regexp test": () => words.filter(word => /^[a-f]\w*\d$/.test(word)),
  "regexp exec": () => words.map(word => /(\d+)([a-z]+)/.exec(word)),
  "regexp replace": () => text.replace(/\d+/g, "#") + text.replace(/(\w)(\w+)/g, (_, a, b) => b + a),
  "Map get": () => words.reduce((sum, word) => sum + map.get(word), 0),
  "Set build and walk": () => { let sum = 0; for (const x of new Set(shuffled)) sum += x; return sum; },
  "Object.keys and assign": () => records.map(record => Object.keys(Object.assign({}, record))),
  "Object.entries": () => records.map(record => Object.entries(record)),
  "JSON.parse": () => JSON.parse(json),
  "JSON.stringify": () => JSON.stringify(records),
};

var kept;
for (const [name, action] of Object.entries(actions)) {
  const start = Date.now();
  let runs = 0, elapsed;
  do {
    for (let i = 0; i < 100; i++, runs++) kept = action();
  } while ((elapsed = Date.now() - start) < 200);
  print(`${name}: ${Math.round((elapsed * 1e6) / runs)}`);
}
