// Right: RangeError. QuickJS prints 0. Its `resize` wraps the length to 64 bits, where `Infinity` is 0.
const buffer = new ArrayBuffer(4, { maxByteLength: 8 });
try {
  buffer.resize(Infinity);
  print(buffer.byteLength);
} catch (error) {
  print(error.name);
}
