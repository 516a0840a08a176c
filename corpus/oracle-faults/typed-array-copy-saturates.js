// Right: 255. Boa 0.22: 0. A copy between typed arrays of two types saturates, and should wrap.
print(new Uint8Array(new Int8Array([-1]))[0]);
