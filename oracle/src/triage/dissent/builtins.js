// Prints the path of each builtin that an engine has, such as `Array.prototype.at`. It is ES5.
(function (global) {
  function list(path, holder) {
    if (Object(holder) !== holder) return;
    var symbols = Object.getOwnPropertySymbols ? Object.getOwnPropertySymbols(holder) : [];
    Object.getOwnPropertyNames(holder).concat(symbols).forEach(function (key) {
      print(path + "." + String(key).replace(/^Symbol\(Symbol\.(.*)\)$/, "@$1"));
    });
  }
  function listUnnamed(path, source) {
    try { list(path, Object.getPrototypeOf(Function("return " + source)())); } catch (lacking) {}
  }
  Object.getOwnPropertyNames(global).forEach(function (name) {
    if (!/^[A-Z]/.test(name)) return;
    print(name);
    list(name, global[name]);
    list(name + ".prototype", Object(global[name]).prototype);
  });
  listUnnamed("TypedArray.prototype", "Int8Array.prototype");
  listUnnamed("AsyncIterator.prototype", "Object.getPrototypeOf(async function* () {}).prototype");
})(this);
