var $seen = ["start"], $actions = Object.create(null), $ticks = 0, $jobs = 0, $mark = { n: 0 }, $met, $global = typeof globalThis === "object" ? globalThis : this;
var $uncurry = Function.prototype.bind.bind(Function.prototype.call), $tag = $uncurry(Object.prototype.toString), $quote = JSON.stringify, $isArray = Array.isArray;
var $apply = typeof Reflect === "object" ? Reflect.apply : $uncurry(Function.prototype.apply), $keys = typeof Reflect === "object" ? Reflect.ownKeys : Object.getOwnPropertyNames;
var $own = Object.getOwnPropertyDescriptor, $parent = Object.getPrototypeOf, $isOpen = Object.isExtensible, $splice = $uncurry(Array.prototype.splice);
function $step() { var action = $actions[++$ticks]; $seen[$seen.length] = "tick"; if (action) action(); return $ticks & 7; }
function $tick() { return $apply($step, undefined, []); }
function $show(v) {
  if (typeof v === "number") return v === 0 && 1 / v < 0 ? "-0" : v;
  if (typeof v === "string") return v.length > 200 ? $quote(v.slice(0, 99) + v.length + v.slice(-99)) : $quote(v);
  if (typeof v === "function") return "function:" + $show(v.name) + "/" + $show(v.length);
  return typeof v === "object" && v !== null ? $inspect(v) : typeof v === "bigint" ? v + "n" : String(v);
}
function $inspect(v, isParent) {
  if (v === Object.prototype || v === Array.prototype || v === $global) return v === $global ? "global" : $isArray(v) ? "Array" : "Object";
  var own = $own(v, "constructor") || $own(v, "next"), i;
  if (own && !own.enumerable) return "prototype:" + (typeof own.value === "function" ? $show(own.value.name) : "");
  for (i = 0; i < $met.length; i++) if ($met[i] === v) return "#" + i;
  if (i > 40) return "...";
  $met[i] = v;
  var tag = $tag(v), parent = $parent(v), text = (parent && typeof parent === "object" ? $inspect(parent, true) : $show(parent)) + ($isOpen(v) ? " {" : " closed {"), keys = tag === "[object Error]" ? ["cause", "errors", "error", "suppressed"] : tag === "[object Arguments]" ? ["0", "1", "2", "3", "4", "length"] : $keys(v);
  for (i = 0; i < keys.length; i = i === 19 && keys.length > 40 ? keys.length - 20 : i + 1)
    if ((own = $own(v, keys[i]))) text += " " + String(keys[i]) + (own.enumerable ? "" : "-e") + (own.configurable || tag.length > 14 && tag.slice(-6) === "Array]" ? "" : "-c") + (own.writable === false ? "-w: " : ": ") + ("value" in own ? $show(own.value) : typeof own.get + "/" + typeof own.set);
  return text + (isParent || tag === "[object Object]" || tag === "[object Array]" ? "" : $slots(v, tag.slice(8, -1))) + " }";
}
function $slots(v, kind) {
  var text = "", i, step;
  if (kind === "Map" || kind === "Set") v.forEach(function $entry(value, key) { text += " " + $show(key) + " => " + $show(value); });
  if (kind === "Generator" || kind.slice(-8) === "Iterator" || kind === "Iterator Helper") for (i = 0; i < 12 && !(step && step.done); i++) text += " " + $show((step = v.next(i)).value);
  if (kind === "AsyncGenerator") for (i = 0; i < 4; i++) $show(v.next(i));
  if (kind === "Promise" && $jobs++ < 99) v.then($report, function $rejected(e) { $report(["rejected", e]); });
  if (kind.slice(-6) === "Buffer") return v.byteLength ? " " + new Uint8Array(v).join() : "";
  return kind === "RegExp" ? " " + $quote(v.source) + v.flags : kind === "Date" || kind === "Number" || kind === "Boolean" ? " " + $show(v.valueOf()) : text;
}
function $unchain(log) { for (var i = 0; log && i < log.length; i++) if (i) $seen[$seen.length] = log[i]; else $unchain(log[0]); }
function $report(results) {
  var line = "", lists = [$splice($seen, 0), $isArray(results) ? results : [results]];
  $met = [];
  for (var j = 0; j < 2; j++) for (var i = 0, v, list = lists[j], count = list.length; i < count; i++)
    try { line += ((v = list[i]) === true || v === false || v && typeof v === "number" ? v : $show(v)) + " "; } catch (e) { line += "threw:" + $show(Object(e).name) + " "; }
  print(line);
}
function $each(f, xs, ys, zs) {
  for (var k = 0; k < zs.length; k++) for (var j = 0; j < ys.length; j++) for (var i = 0; i < xs.length; i++)
    try { $report(f(xs[i], ys[(i + j) % ys.length], zs[(i + j + k) % zs.length])); } catch (e) { $report([e]); }
}
function $vary(f, xs, ys, zs) { $each(f, xs, [ys[0]], [zs[0]]); if (ys.length > 1) $each(f, [xs[0]], ys, [zs[0]]); if (zs.length > 1) $each(f, [xs[0]], [ys[0]], zs); }
