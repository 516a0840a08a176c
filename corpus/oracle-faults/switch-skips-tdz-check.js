// Right: ReferenceError. Boa 0.22: 1, from a stale register. A `let` that a switch jumps past is
// read without a check.
function read(key) {
  switch (key) {
    case 0: let skipped = 0;
    default: return skipped;
  }
}
try { print(read(1)); } catch (error) { print(error.name); }
