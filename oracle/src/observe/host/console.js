// `console`, which shows an object by its structure. It calls no getter and no `toString`.
var keysOf = Object.keys, symbolsOf = Object.getOwnPropertySymbols, isArray = Array.isArray;
var describe = Object.getOwnPropertyDescriptor, prototypeOf = Object.getPrototypeOf, asText = String;
var hasOwn = uncurry(Object.prototype.hasOwnProperty), inherits = uncurry(Object.prototype.isPrototypeOf);
var errorPrototype = Error.prototype;
var Bytes = global.Uint8Array, isView = global.ArrayBuffer && ArrayBuffer.isView;
var MAX_DEPTH = 100;

// The method or the getter of a standard class, which throws for an object of any other.
function member(name, key) {
  var found = global[name] && describe(global[name].prototype, key);
  return found ? uncurry(found.get || found.value) : function () { throw name; };
}
var mapEach = member("Map", "forEach"), setEach = member("Set", "forEach");
var mapSize = member("Map", "size"), setSize = member("Set", "size");
var byteLength = member("ArrayBuffer", "byteLength"), timeOf = member("Date", "getTime");
var isoText = member("Date", "toISOString"), patternOf = member("RegExp", "source");
var flags = "hasIndices global ignoreCase multiline dotAll unicode unicodeSets sticky".split(" ").map(function (key) {
  return member("RegExp", key);
});
var unboxers = ["Number", "String", "Boolean", "BigInt", "Symbol"].map(function (name) {
  return member(name, "valueOf");
});

function attempt(method, object) {
  try { return method(object); } catch (otherClass) {}
}

function dataOf(object, key) {
  var property = describe(object, key);
  return property && hasOwn(property, "value") ? property.value : undefined;
}

function nameOf(constructor) {
  var name = typeof constructor === "function" ? dataOf(constructor, "name") : "";
  return typeof name === "string" ? name : "";
}

function className(object) {
  for (var link = prototypeOf(object), depth = 0; link && depth < MAX_DEPTH; depth++) {
    var name = nameOf(dataOf(link, "constructor"));
    if (name) return name;
    link = prototypeOf(link);
  }
  return "[null prototype]";
}

// What an object holds besides its properties.
function slotsOf(object, path) {
  var text = "", i;
  if (inherits(errorPrototype, object)) {
    var message = dataOf(object, "message");
    text = typeof message === "string" ? message : "";
    return hasOwn(object, "cause") ? text + ", cause: " + inspect(dataOf(object, "cause"), path) : text;
  }
  if (attempt(mapSize, object) !== undefined) {
    mapEach(object, function (value, key) {
      text += (text && ", ") + inspect(key, path) + " => " + inspect(value, path);
    });
    return text;
  }
  if (attempt(setSize, object) !== undefined) {
    setEach(object, function (value) { text += (text && ", ") + inspect(value, path); });
    return text;
  }
  var length = attempt(byteLength, object);
  if (length) {
    var bytes = new Bytes(object);
    for (i = 0; i < length; i++) text += (i ? " " : "") + bytes[i];
    return text;
  }
  if (attempt(timeOf, object) !== undefined) return attempt(isoText, object) || "Invalid Date";
  if (attempt(patternOf, object) !== undefined) {
    for (i = 0; i < flags.length; i++) text += attempt(flags[i], object) ? "dgimsuvy"[i] : "";
    return "/" + patternOf(object) + "/" + text;
  }
  for (i = 0; i < unboxers.length; i++) {
    var primitive = attempt(unboxers[i], object);
    if (primitive !== undefined) return inspect(primitive, path);
  }
  return "";
}

function propertiesOf(object, isList, path) {
  var keys = keysOf(object), symbols = symbolsOf ? symbolsOf(object) : keys.slice(0, 0);
  var text = "", next = 0, length = isList && isArray(object) ? object.length : 0;
  function add(entry) { text += (text && ", ") + entry; }
  function addHoles(end) {
    if (next < end) add("<" + (end - next) + " empty>");
    next = end;
  }
  for (var i = 0; i < keys.length + symbols.length; i++) {
    var key = i < keys.length ? keys[i] : symbols[i - keys.length], property = describe(object, key);
    if (!property || !property.enumerable) continue;
    var value = hasOwn(property, "value") ? inspect(property.value, path) : "[accessor]";
    if (isList && i < keys.length && "" + (key >>> 0) === key && key < 4294967295) {
      addHoles(+key);
      next++;
      add(value);
    } else {
      addHoles(length);
      add((i < keys.length ? key : "[" + asText(key) + "]") + ": " + value);
    }
  }
  addHoles(length);
  return text;
}

// `path` links the objects that are being shown, innermost first.
function inspect(value, path) {
  if (typeof value === "string") return quote(value);
  if (typeof value === "bigint") return value + "n";
  if (value === 0 && 1 / value < 0) return "-0";
  if (value === null || typeof value !== "object" && typeof value !== "function") return asText(value);
  for (var outer = path, depth = 0; outer; outer = outer.outer, depth++) {
    if (outer.object === value) return "[circular]";
  }
  if (depth >= MAX_DEPTH) return "[...]";
  path = { object: value, outer: path };
  var isList = isArray(value) || !!isView && isView(value), name = className(value);
  var slots = isList || typeof value === "function" ? nameOf(value) : slotsOf(value, path);
  var head = slots ? name + "(" + slots + ")" : name === (isList ? "Array" : "Object") ? "" : name;
  // Engines give errors and functions properties of their own choosing.
  if (typeof value === "function" || inherits(errorPrototype, value)) return head;
  var properties = propertiesOf(value, isList, path);
  if (slots && !properties) return head;
  return (head && head + " ") + (isList ? "[" : "{") + (properties && " " + properties + " ") + (isList ? "]" : "}");
}

function line(values, first) {
  for (var text = "", i = first; i < values.length; i++) {
    text += (i > first ? " " : "") + (typeof values[i] === "string" ? values[i] : inspect(values[i], null));
  }
  return text;
}

var console = {}, counts = create(null);
"log debug dir dirxml error group groupCollapsed info table trace warn".split(" ").forEach(function (name) {
  define(console, name, function () { print(line(arguments, 0)); });
});
"clear groupEnd profile profileEnd time timeEnd timeLog timeStamp".split(" ").forEach(function (name) {
  define(console, name, nothing);
});
define(console, "assert", function (holds) {
  if (!holds) print("Assertion failed" + (arguments.length > 1 ? ": " + line(arguments, 1) : ""));
});
define(console, "count", function (label) {
  label = label === undefined ? "default" : asText(label);
  print(label + ": " + (counts[label] = (counts[label] || 0) + 1));
});
define(console, "countReset", function (label) {
  counts[label === undefined ? "default" : asText(label)] = 0;
});
defineGlobal("console", console);
