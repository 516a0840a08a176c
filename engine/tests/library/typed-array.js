same([new Int8Array([127, 128, -1.9]), Uint8ClampedArray.of(0.5, 1.5, 300), Uint32Array.from("12", x => -x)], [[127, -128, -1], [0, 2, 255], [2 ** 32 - 1, 2 ** 32 - 2]]);
same(Float64Array.of(NaN, 10, 0, -0, 9).sort(), [-0, 0, 9, 10, NaN]);
same(Int16Array.of(1, 2, 3).toSorted((a, b) => b - a).map(x => x * 2).filter(x => x > 2).with(0, 7), [7, 4]);

const bytes = Uint8Array.of(1, 2, 3, 4);
const tail = bytes.subarray(1);
tail.set(bytes.subarray(0, 3));
same([bytes, tail.byteOffset, tail.slice(1).buffer.byteLength, tail.toReversed(), `${tail}`], [[1, 1, 2, 3], 1, 2, [3, 2, 1], "1,2,3"]);
same(new Uint8Array(bytes.buffer.slice(-2)), [2, 3]);
throws(RangeError, () => tail.set([1, 2], 2));
throws(RangeError, () => new Int16Array(bytes.buffer, 1));
throws(RangeError, () => new Int16Array(bytes.buffer, 2, 2));
throws(TypeError, () => Int8Array(1));
throws(TypeError, () => Int8Array.prototype.fill.call([], 0));

const view = new DataView(bytes.buffer, 1);
view.setInt16(0, -2);
same([bytes, view.getUint16(0, true), view.getInt8(1)], [[1, 255, 254, 3], 0xfeff, -2]);
for (const x of [1.5, -0, 2 ** -24, 65504, -Infinity, NaN]) {
  view.setFloat16(1, x);
  same(view.getFloat16(1), x);
}
view.setFloat16(0, 1.5);
same(view.getUint16(0), 0x3e00);
throws(RangeError, () => view.getInt32(0));
