// QuickJS gets each of these wrong, and boa some, so the faults have to be told apart.
const readers = [];
for (let i = 0; i < 3; i++) {
  readers.push(() => i);
  if (i === 1) continue;
}
print(readers.map((read) => read()));

print(2 ** -24, 2 ** -25);

const array = [0, 0];
array.length = 1;
Object.defineProperty(array, "length", { writable: false });
array[1] = 0;
print(array.length, Object.keys(array));

const fixed = Object.preventExtensions([]);
print(Reflect.defineProperty(fixed, 1, {}), fixed.length);
Object.defineProperty(fixed, "length", { writable: false });
print(fixed.length);

var [huge, small] = [-(2n ** 65n), -1.5];
print(huge < small, huge >= small, small > huge, small <= huge, -1n < small);

var resizable = new ArrayBuffer(2, { maxByteLength: 8 }), tracking = new DataView(resizable);
resizable.resize(8);
tracking.setInt16(6, -2, true);
print(tracking.getInt16(6, true));
resizable.resize(0);
try { tracking.setUint16(); } catch (error) { print(error.name); }

print([{}, 1].values().drop(1).toArray());

var broken = { [Symbol.iterator]: () => ({ next() { throw 1; }, return() { print("return"); } }) };
try { Math.max(...broken); } catch (error) { print(error, [...[..."ab"], ...(0, [1])], { ...{ a: 1 } }.a); }
var reads = 0;
print([...new Proxy([1], { get: (target, key) => (reads++, target[key]) })], reads);

async function* closesLate() {
  try { yield 1; yield 2; } finally { await 0; await 0; print("closed"); }
}
(async () => {
  try {
    outer: for await (const a of closesLate()) for await (const b of closesLate()) {
      if (a === 1) continue outer;
      throw b;
    }
  } catch (error) { print("caught", error); }
})();
