// Right: thrown. QuickJS prints nothing. Its `await` drops the function when reading the promise's `constructor` throws.
Object.defineProperty(Promise.prototype, "constructor", { get() { throw "thrown"; } });
(async () => {
  try {
    await (async () => {})();
  } catch (error) {
    print(error);
  }
})();
