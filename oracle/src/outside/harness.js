// Evens out an outside shell, from inside the program's own script. It is ES5, is called with the
// parts that the program needs, and takes all that it uses now, since the program may replace it.
(function (mark, parts) {
  var global = typeof globalThis === "object" ? globalThis : this || Function("return this")();
  // The program may have declared these names, so they are read as properties.
  var isDeclared = function (name) { return parts.declared.split(" ").indexOf(name) >= 0; };
  // A shell that is built for Fuzzilli may have no other way to print.
  var write = parts.isServed && typeof global.fuzzilli === "function" ? function (fuzzilli) {
    return function (text) { fuzzilli("FUZZILLI_PRINT", text); };
  }(global.fuzzilli) : typeof global.print === "function" && !isDeclared("print") ? global.print : function (log, console) {
    return function (text) { log.call(console, text); };
  }(global.console.log, global.console);
  var uncurry = function (method) { return Function.prototype.call.bind(method); };
  var unitAt = uncurry(String.prototype.charCodeAt), digits = uncurry(Number.prototype.toString);
  var cut = uncurry(String.prototype.slice), textOf = uncurry(Function.prototype.toString);
  var indexOf = uncurry(String.prototype.indexOf);
  var classOf = uncurry(Object.prototype.toString), inherits = uncurry(Object.prototype.isPrototypeOf);
  var define = function (owner, name, value) {
    Object.defineProperty(owner, name, { value: value, writable: true, configurable: true });
  };
  var defineGlobal = function (name, value) {
    if (isDeclared(name)) return;
    try { define(global, name, value); } catch (declaredAsVariable) { global[name] = value; }
  };
  var own = {};
  ["setTimeout", "gc", "drainMicrotasks", "drainJobQueue"].forEach(function (name) {
    if (!isDeclared(name)) own[name] = global[name];
  });

  var standard = " AggregateError Array ArrayBuffer AsyncDisposableStack Atomics BigInt \
BigInt64Array BigUint64Array Boolean DataView Date DisposableStack Error EvalError \
FinalizationRegistry Float16Array Float32Array Float64Array Function Infinity Int16Array Int32Array \
Int8Array Iterator JSON Map Math NaN Number Object Promise Proxy RangeError ReferenceError Reflect \
RegExp Set SharedArrayBuffer String SuppressedError Symbol SyntaxError TypeError URIError \
Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet decodeURI \
decodeURIComponent encodeURI encodeURIComponent escape eval globalThis isFinite isNaN parseFloat \
parseInt undefined unescape ";
  // The shell's own functions go, and with them its ways to write files. Declarations stay.
  var kept = [standard, parts.steering, parts.measuring, parts.declared, ""].join(" ");
  // Some shells do not list all of theirs.
  Object.getOwnPropertyNames(global).concat(parts.mentioned.split(" ")).forEach(function (name) {
    if (kept.indexOf(" " + name + " ") >= 0) return;
    // Before ES2015, a function in a block may have its value from the start of the script.
    if (parts.inBlocks.indexOf(" " + name + " ") >= 0 && hasOwnCode(global[name])) return;
    var isVariable = parts.variables.indexOf(" " + name + " ") >= 0;
    try { if (!isVariable) delete global[name]; } catch (fixed) {}
    try { if (Object.prototype.hasOwnProperty.call(global, name)) global[name] = undefined; } catch (readOnly) {}
  });

  // The global object's prototypes are the host's choice too.
  try { Object.setPrototypeOf(global, Object.prototype); } catch (fixed) {}

  // One line of ASCII for each call, whatever the shell makes of line ends and surrogates.
  var concat = uncurry(String.prototype.concat), ascii = global.escape;
  if (typeof ascii !== "function" || isDeclared("escape")) ascii = function (text) {
    for (var line = "", i = 0; i < text.length; i++) {
      var unit = unitAt(text, i);
      line += unit > 31 && unit < 127 && unit !== 37 ? text[i] : "%u" + cut(digits(unit + 65536, 16), 1);
    }
    return line;
  };
  function printLine() {
    for (var text = "", i = 0; i < arguments.length; i++) text = concat(text, i ? " " : "", arguments[i]);
    write(mark + "print " + ascii(text));
  }
  // Like a builtin, a bound `call` has no `prototype` and is no constructor.
  function likeBuiltin(name, f, length) {
    var bound = Function.prototype.call.bind(f, null);
    try {
      Object.defineProperties(bound, { name: { value: name }, length: { value: length || 0 } });
    } catch (fixedInEs5) {}
    return bound;
  }
  var print_ = likeBuiltin("print", printLine, 1), log = likeBuiltin("log", printLine);
  var console_ = {};
  define(console_, "log", log);
  defineGlobal("print", print_);
  defineGlobal("console", console_);

  var errors = "AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError Error"
    .split(" ").filter(function (name) { return global[name]; });
  var prototypes = errors.map(function (name) { return global[name].prototype; });
  delete Error.stackTraceLimit;
  // Lists have no prototype, since the program may put a setter on that of arrays.
  var list = function () { return Object.create(null); };
  var watched = list(), calls = list(), rounds = list(), watchedCount = 0, reached = list();
  function hot(index) {
    if (++calls[index] === 1) parts.prepare(watched[index]);
    // A deopt leaves the function in a lower tier, so it is optimized again at growing intervals.
    var round = rounds[index];
    if (round > parts.lastRound || calls[index] !== round * (round + 1) / 2) return;
    rounds[index]++;
    parts.prepare(watched[index]);
    parts.optimize(watched[index]);
  }
  // Natives abort on a function that has no code of its own, such as a bound one.
  function ifOwn(steer) {
    return function (f) {
      if (hasOwnCode(f)) steer(f);
    };
  }
  function hasOwnCode(f) {
    return typeof f === "function" && indexOf(textOf(f), "[native code]") < 0;
  }
  Object.defineProperty(global, "$birdstrike", { value: {
    deoptimizations: 0,
    watched: watched,
    watch: function (f) {
      watched[watchedCount] = f;
      calls[watchedCount] = 0;
      rounds[watchedCount++] = 2;
    },
    hot: hot,
    hotIfWatched: function (f) {
      for (var i = 0; i < watchedCount; i++) if (watched[i] === f) return hot(i);
    },
    reached: function (tier) {
      if (!reached[tier]) write(mark + "tier " + tier);
      reached[tier] = true;
    },
    parsed: function () { write(mark + "parsed"); },
    ended: function () {
      write(mark + "ended");
      isIdle = !parts.hasDriver;
      wake();
    },
    threw: threw,
    rejected: function (reason) { write(mark + "rejected " + errorClass(reason)); },
    runTask: runTask,
  } });

  function errorClass(value) {
    var isError = false, i = 0;
    try { isError = classOf(value) === "[object Error]"; } catch (trap) {}
    while (isError && i < errors.length && !inherits(prototypes[i], value)) i++;
    return isError && i < errors.length ? errors[i] : typeof value;
  }
  function threw(value) { write(mark + "threw " + errorClass(value)); }

  var tasks = list(), firstTask = 0, lastTask = 0, isIdle = false;
  function runTask() {
    if (firstTask === lastTask) return false;
    (0, tasks[firstTask++])();
    return true;
  }
  // With no driver to say when the jobs are done, a task waits for the shell's own timer, or else
  // behind more jobs than any test chains.
  var resolved = global.Promise && Promise.resolve(), then = resolved && uncurry(resolved.then);
  function wake() {
    if (!isIdle || firstTask === lastTask) return;
    isIdle = false;
    var ticks = 0, setTimer = own.setTimeout;
    function next() {
      try { runTask(); } catch (thrown) { return threw(thrown); }
      isIdle = true;
      wake();
    }
    function tick() { if (++ticks < 100000) then(resolved, tick); else next(); }
    if (setTimer) setTimer(next, 0);
    else if (resolved) tick();
    else next();
  }
  var transfer = global.ArrayBuffer && ArrayBuffer.prototype.transfer;
  var lacking = function (what) { return function () { write(mark + "lacks " + what); }; };

  if (parts.now) {
    var RealDate = Date, now = parts.now, bind = Function.prototype.bind, apply = uncurry(bind.apply);
    // Duktape has proxies, but not of functions with a prototype.
    var construct = global.Promise && global.Proxy && global.Reflect && Reflect.construct;
    var FixedDate = construct && new Proxy(RealDate, {
      __proto__: null,
      apply: function () { return new RealDate(now).toString(); },
      construct: function (target, values, newTarget) {
        return construct(target, values.length ? values : [now], newTarget);
      },
    }) || function Date(year, month, day, hours, minutes, seconds, milliseconds) {
      if (!(this instanceof Date)) return new RealDate(now).toString();
      var values = list(), count = arguments.length;
      for (values[1] = now, values.length = (count || 1) + 1; count > 0; count--) values[count] = arguments[count - 1];
      return new (apply(bind, RealDate, values))();
    };
    if (!construct) {
      FixedDate.prototype = RealDate.prototype;
      define(FixedDate, "parse", RealDate.parse);
      define(FixedDate, "UTC", RealDate.UTC);
    }
    define(FixedDate, "now", likeBuiltin("now", function () { return parts.now; }));
    define(RealDate.prototype, "constructor", FixedDate);
    define(global, "Date", FixedDate);
  }

  if (parts.random) {
    // SplitMix64, on four limbs of 16 bits, lowest first.
    var state = [0, 0, 0, 0];
    var multiplyAdd = function (a, b, c) {
      for (var sum = list(), carry = 0, i = 0; i < 4; i++) {
        carry += c[i];
        for (var j = 0; j <= i; j++) carry += a[j] * b[i - j];
        sum[i] = carry % 65536;
        carry = (carry - sum[i]) / 65536;
      }
      return sum;
    };
    var mix = function (a, shift, factor) {
      var limb = function (i) { return i < 4 ? a[i] : 0; }, mixed = list();
      for (var i = 0; i < 4; i++) mixed[i] = a[i] ^ ((limb(i + 1) | limb(i + 2) << 16) >>> shift - 16 & 65535);
      return multiplyAdd(mixed, factor, [0, 0, 0, 0]);
    };
    define(Math, "random", likeBuiltin("random", function () {
      state = multiplyAdd(state, [1, 0, 0, 0], [0x7c15, 0x7f4a, 0x79b9, 0x9e37]);
      var bits = mix(state, 30, [0xe5b9, 0x1ce4, 0x476d, 0xbf58]);
      bits = mix(mix(bits, 27, [0x11eb, 0x1331, 0x49bb, 0x94d0]), 31, [1, 0, 0, 0]);
      return (((bits[3] * 65536 + bits[2]) * 65536 + bits[1]) * 32 + (bits[0] >> 11)) / 9007199254740992;
    }));
  }

  if (parts.host) parts.host(global, {
    print: print_,
    later: function (task) { tasks[lastTask++] = task; wake(); },
    runJobs: own.drainMicrotasks || own.drainJobQueue || lacking("running jobs on request"),
    quit: function (code) { write(mark + "quit " + code); throw code; },
    gc: own.gc || function () {},
    detach: transfer ? uncurry(transfer) : lacking("detaching a buffer"),
    lacks: function () {},
    PrepareFunctionForOptimization: ifOwn(parts.prepare),
    OptimizeFunctionOnNextCall: ifOwn(function (f) { parts.prepare(f); parts.optimize(f); }),
  }, parts.declared + " " + parts.steering);
})
