// How long each compiler takes for ever larger functions, or whether it leaves them alone.
//
// Usage: birdstrike run --allow-natives-syntax --skip-tiers engine/benches/compile-time.js

// The last has about ten times the bytecode of Octane's largest function.
const SIZES = [100, 300, 1000, 3000, 10_000, 100_000, 1_000_000];
// The bits of %GetOptimizationStatus.
const MIDDLE = 1 << 5;
const OPTIMIZING = 1 << 6;
const BASELINE = 1 << 15;

// The i-th statement of each kind of function.
const kinds = {
  arithmetic: (i) => `sum = (sum * ${i % 7} + list[${i % 4}]) | 0;`,
  branches: (i) => `if (n & ${1 << i % 2}) sum += point.x; else point.y = sum & 255;`,
  calls: (i) => `sum += twice(point.x + ${i % 9}) - list.indexOf(n);`,
  loops: (i) => `for (var j = 0; j < (n & 1); j++) sum = (sum + list[j] + ${i % 9}) | 0;`,
  variables: (i) => `var v${i % 10_000} = point.x + n + ${i % 9}; sum += v${(i >> 1) % 10_000};`,
};

function twice(x) {
  return x + x;
}

const call = (f, n) => f(n, { x: 1, y: 2 }, [1, 2, 3, 4]);

// A build without a middle tier does not parse this, and then shows that tier as refused.
let requestMiddle = () => {};
try {
  requestMiddle = new Function('f', '%OptimizeMaglevOnNextCall(f)');
} catch (error) {
  if (!(error instanceof SyntaxError)) throw error;
}

/** The milliseconds for making bytecode and the code of each tier. NaN where that was refused. */
function measureOnce(body) {
  let f;
  const time = (work, status) => {
    const start = performance.now();
    work();
    const elapsed = performance.now() - start;
    return (%GetOptimizationStatus(f) & status) === status ? elapsed : NaN;
  };
  const bytecode = time(() => (f = new Function('n', 'point', 'list', `var sum = 0; ${body} return sum;`)), 0);
  for (const n of [0, 2, 3]) call(f, n);
  return {
    bytecode,
    baseline: time(() => %CompileBaseline(f), BASELINE),
    middle: time(() => (requestMiddle(f), call(f, 0)), MIDDLE),
    optimizing: time(() => (%OptimizeFunctionOnNextCall(f), call(f, 0)), OPTIMIZING),
  };
}

/** The best of several times for a small function. Each has its own text, so that none is cached. */
function measure(statement, size) {
  const body = Array.from({ length: size }, (_, i) => statement(i)).join('\n');
  const runs = Array.from({ length: size <= 1000 ? 5 : 1 }, (_, run) => measureOnce(`${body} /* ${run} */`));
  const best = (tier) => Math.min(...runs.map((run) => run[tier]));
  const text = (time) => (Number.isNaN(time) ? 'refused' : time.toFixed(time < 100 ? 2 : 0));
  return Object.fromEntries(Object.keys(runs[0]).map((tier) => [tier, text(best(tier))]));
}

const printRow = (title, cells) =>
  print(title.padEnd(24) + cells.map((cell) => String(cell).padStart(9)).join(''));

printRow('ms, by statements', SIZES);
for (const [kind, statement] of Object.entries(kinds)) {
  const times = SIZES.map((size) => {
    try {
      return measure(statement, size);
    } catch (error) {
      if (error instanceof RangeError) return {};
      throw error;
    }
  });
  for (const tier in times[0]) printRow(`${kind}, ${tier}`, times.map((time) => time[tier] ?? 'refused'));
}
