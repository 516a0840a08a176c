// What the other parts of the host share. All of it is ES5, and takes the builtins that it uses
// now, since the program may replace them. Its lists have no prototype, for the same reason.
var uncurry = function (method) { return Function.prototype.call.bind(method); };
var apply = uncurry(Function.prototype.apply), create = Object.create;
var defineProperty = Object.defineProperty, quote = JSON.stringify;
var print = host.print || global.print;

function nothing() {}

function define(owner, name, value) {
  defineProperty(owner, name, { value: value, writable: true, configurable: true });
}

// An outside shell has hoisted the program's declarations by now, and they win.
function defineGlobal(name, value) {
  if ((" " + kept + " ").indexOf(" " + name + " ") >= 0) return;
  try {
    define(global, name, value);
  } catch (declaredAsVariable) {
    global[name] = value;
  }
}

// For the calls that the oracle puts into a program, which it writes as `0..$name()`.
function defineHook(name, value) {
  defineProperty(Number.prototype, name, { value: value });
}
