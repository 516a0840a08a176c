// Calls lodash's functions on generated records, often enough to get them optimized.
load("lodash/lodash.js");

const words = _.words(read("lodash/lodash.js").slice(0, 60_000));
const records = _.times(600, id => ({
  id,
  name: words[id * 7],
  score: ((id * 7919) % 1009) / 8,
  tags: words.slice(id, id + (id % 5)),
  born: new Date(id * 1e9),
  address: { city: words[id % 23], lines: [id % 3, { floor: id % 11 }] },
}));
const numbers = _.map(records, "score");

const uses = {
  arrays: () => [
    _.chunk(numbers, 7), _.difference(numbers, _.range(50)), _.flattenDeep([[numbers, [[words.slice(0, 50)]]]]),
    _.intersectionBy(numbers, _.range(99), Math.floor), _.uniq(words), _.xor(numbers, _.range(300)),
    _.unzip(_.zip(numbers, _.drop(numbers))), _.sortedIndex(_.sortBy(numbers), 60), _.pullAt([...numbers], [1, 5]),
  ],
  collections: () => [
    _.countBy(words, "length"), _.groupBy(records, "address.city"), _.keyBy(records, "name"),
    _.orderBy(records, ["address.lines[1].floor", "score"], ["desc", "asc"]), _.partition(records, { tags: ["the"] }),
    _.invokeMap(_.take(words, 99), "toUpperCase"), _.meanBy(records, "score"), _.flatMap(records, "tags"),
  ],
  objects: () => {
    const whole = { records, map: new Map([[1, records[1]]]), set: new Set(numbers), bytes: Uint8Array.from(numbers), pattern: /a/g };
    const copy = _.cloneDeep(whole);
    return [
      _.isEqual(whole, copy), _.isEqual(whole, _.set(copy, "records[9].address.lines[1].floor", -1)), copy,
      _.merge({}, ...records.slice(0, 50)), _.defaultsDeep({}, records[4], records[9]), _.invertBy(_.take(words, 500)),
      records.map(record => [_.omit(record, "address.city"), _.pick(record, "tags[0]", "id"), _.toPairs(record)]),
    ];
  },
  functions: () => {
    const add = _.curry((a, b, c) => a + b * c), length = _.memoize(word => word.length);
    const pipeline = _.flow(_.partial(add, _, 2, 3), _.rearg(_.ary(Math.max, 2), [0, 0]), _.bind(String, null));
    return [numbers.map(x => add(x)(1)(2)), words.map(_.unary(length)), numbers.map(_.unary(pipeline))];
  },
  strings: () => {
    const phrases = _.chunk(_.take(words, 900), 3).map(three => `${three.join(" <é> ")} 😀`);
    const changes = ["camelCase", "kebabCase", "startCase", "deburr", "escape", "escapeRegExp", "toArray", "truncate"];
    const page = _.template("<% _.each(rows, row => { %><li><%- row.name %>: ${row.score}</li><% }) %>");
    return [changes.map(change => phrases.map(phrase => _[change](phrase))), page({ rows: records })];
  },
  chains: () => _(records).filter(record => record.id % 2).map("score").takeRight(99).map(_.unary(_.ceil)).uniq().value(),
  predicates: () => {
    const values = [0, -0, NaN, "", 1n, null, undefined, Symbol(), [], {}, /a/, new Map(), new WeakSet(), new Error(),
      new Date(0), new ArrayBuffer(1), new Float32Array(1), Math.abs, class {}, function* () {}, (function () { return arguments; })()];
    return _.functions(_).filter(name => /^is[A-Z]/.test(name)).map(name => values.map(value => _[name](value)));
  },
};
for (const [name, use] of Object.entries(uses)) report(name, _.times(8, use));
