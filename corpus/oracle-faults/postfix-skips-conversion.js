// Right: NaN. Boa 0.22: undefined. A postfix operator on a local gives the old value unconverted.
function f() { let d; return d--; }
print(f());
