// A call cannot change the length of a typed array, until some buffer is first resized.
// phases: typed-lowering
// fires: assume-fixed-buffer
// deopts: lazy
const buffer = new ArrayBuffer(8, { maxByteLength: 8 }), bytes = new Uint8Array(buffer);
function f(change) { change(); return bytes[7]; }
const changes = [Object, Number, String, Boolean, Array];
for (let i = 0; i < 3000; i++) f(changes[i % 5]);
const results = [f(Object), f(() => buffer.resize(4))];
