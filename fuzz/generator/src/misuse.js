function $spy(v, hook) {
  function $trap(_, trap) { return function $trap(target, key) { hook($seen.push(trap, Object(key) === key || key)); return Object(v) === v ? $apply(Reflect[trap], null, arguments) : v; }; }
  return Object(v) === v ? new Proxy(v, new Proxy({}, { get: $trap })) : { valueOf: $trap(0, [v]), toString: $trap(0, "text") };
}
function $try(f, make, harm, due, firstSpy, at, odd) {
  var v = make(), used = [], hook = function $trap() { if (due-- === 0) harm(v[0], v[1]); };
  for (var i = 0; i < v.length; i++) used[i] = i === at ? odd(v) : i < firstSpy ? v[i] : $spy(v[i], hook);
  try { hook(); $report([$apply(f, used[0], $splice(used, 1)), v[0], v[1]]); } catch (e) { $report([e]); }
}
function $misuse(f, make, harm, odd) {
  function $odd(v) {
    var k = i / count | 0, kin = [v[0], Object(v[0])[1], Object(v[0]).length, v[i % count - 1]][k - odd.length];
    return k < odd.length ? odd[k] : typeof kin === "function" ? null : kin;
  }
  for (var count = make().length, i = 0; i < count * (odd.length + 4); i++) if (i % count || i < count * odd.length) $try(f, make, harm, -1, count, i % count, $odd);
  $try(f, make, harm, -1, count); $try(f, make, harm, -1, 0); $try(f, make, harm, 2, 1); $try(f, make, harm, 1, 1); $try(f, make, harm, 0, count);
}
