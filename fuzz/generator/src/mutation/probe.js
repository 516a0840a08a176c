var $saw = (function (print, isArray, isView, keysOf) {
  var sites = Object.create(null), statement = 0, cost = 0, isBusy = false;
  function describe(v) {
    if (typeof v === "number") return v === 0 && 1 / v < 0 ? "number -0" : "number " + v;
    if (typeof v !== "object" || v === null) return v === null ? "null" : typeof v;
    if (isArray(v) || isView(v)) return (isArray(v) ? "array " : "typed ") + v.length;
    for (var text = "object", keys = keysOf(v), i = 0; i < keys.length && i < 4; i++) text += " " + keys[i];
    return text;
  }
  function saw(index, v) {
    var site = sites[index] || (sites[index] = { statement: statement, count: 0, last: "" });
    cost++;
    if (site.statement !== statement || site.count++ > 12 || isBusy) return v;
    isBusy = true;
    try {
      var text = describe(v);
      if (text !== site.last) print("$saw " + index + " " + statement + " " + (site.last = text));
    } catch (e) { site.last = typeof e; }
    isBusy = false;
    return v;
  }
  saw.next = function (index) { print("$cost " + statement + " " + cost); statement = index; cost = 0; };
  return saw;
})(print, Array.isArray, ArrayBuffer.isView, Object.keys);
