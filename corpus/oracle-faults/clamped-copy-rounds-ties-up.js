// Right: 2. Boa 0.22: 3. A copy into a Uint8ClampedArray rounds ties up, and not to even.
print(new Uint8ClampedArray(new Float64Array([2.5]))[0]);
