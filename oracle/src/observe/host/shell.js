// The functions of engines' shells that reproducers lean on. None depends on a clock or a tier.
var now = 0, timers = create(null), lastTimer = 0, scheduled = 0, TypeErrorClass = TypeError;
var slice = uncurry(Array.prototype.slice), then = global.Promise && uncurry(Promise.prototype.then);
var resolved = global.Promise && Promise.resolve();

// A binary heap. Of timers that are due together, the one that was set first comes first.
var queue = create(null), queued = 0;

function isBefore(a, b) { return a.due < b.due || a.due === b.due && a.order < b.order; }

function schedule(timer, delay) {
  timer.due = now + delay;
  timer.order = ++scheduled;
  timers[timer.id] = timer;
  for (var at = ++queued; at > 1 && isBefore(timer, queue[at >> 1]); at >>= 1) queue[at] = queue[at >> 1];
  queue[at] = timer;
  host.later(fireNextTimer);
}

function takeFirst() {
  var first = queue[1], last = queue[queued--];
  for (var at = 1, child; (child = 2 * at) <= queued; at = child) {
    if (child < queued && isBefore(queue[child + 1], queue[child])) child++;
    if (!isBefore(queue[child], last)) break;
    queue[at] = queue[child];
  }
  queue[at] = last;
  return first;
}

// Time jumps to the timer that is due first.
function fireNextTimer() {
  var timer = takeFirst();
  if (!timers[timer.id]) return;
  now = timer.due > now ? timer.due : now;
  if (timer.period === null) timers[timer.id] = null;
  else schedule(timer, timer.period || 1);
  apply(timer.callback, undefined, timer.values);
}

function setTimer(callback, delay, values, repeats) {
  if (typeof callback !== "function") throw new TypeErrorClass("A timer needs a function");
  delay = +delay;
  delay = delay > 0 ? delay : 0;
  var period = repeats ? delay : null;
  schedule({ id: ++lastTimer, callback: callback, values: values, period: period, due: 0, order: 0 }, delay);
  return lastTimer;
}

function clearTimer(id) { timers[+id] = null; }
function collect() { host.gc(); }
function runJobs() { host.runJobs(); }
// Programs loop until these say that their code is optimized.
function yes() { return true; }

var functions = {
  setTimeout: function (callback, delay) { return setTimer(callback, delay, slice(arguments, 2), false); },
  setInterval: function (callback, delay) { return setTimer(callback, delay, slice(arguments, 2), true); },
  setImmediate: function (callback) { return setTimer(callback, 0, slice(arguments, 1), false); },
  clearTimeout: clearTimer,
  clearInterval: clearTimer,
  clearImmediate: clearTimer,
  queueMicrotask: function (callback) { then(resolved, function () { callback(); }); },
  drainMicrotasks: runJobs,
  drainJobQueue: runJobs,
  // Each reading takes a millisecond, so that a loop which waits for the clock ends.
  performance: { now: function () { return ++now; } },
  quit: function (code) { host.quit(code | 0); },
  printErr: function () { apply(print, undefined, arguments); },
  gc: collect,
  fullGC: collect,
  edenGC: collect,
  minorgc: collect,
  gczeal: nothing,
  noInline: nothing,
  neverInlineFunction: nothing,
  noDFG: nothing,
  noFTL: nothing,
  noOSRExitFuzzing: nothing,
  ensureArrayStorage: nothing,
  optimizeNextInvocation: nothing,
  setJitCompilerOption: nothing,
  bailout: nothing,
  OSRExit: nothing,
  inJit: yes,
  inIon: yes,
  isFinalTier: yes,
  numberOfDFGCompiles: function () { return 1; },
  reoptimizationRetryCount: function () { return 0; },
  testLoopCount: 10000,
  testRunner: { waitUntilDone: nothing, notifyDone: nothing },
};
Object.keys(functions).forEach(function (name) { defineGlobal(name, functions[name]); });
define(Error, "captureStackTrace", nothing);
