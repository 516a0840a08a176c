// Right: function. Boa 0.22: undefined. It has `transfer` only among its experimental features.
print(typeof new ArrayBuffer(0).transfer);
