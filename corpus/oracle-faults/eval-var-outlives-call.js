// Right: 7 1. Boa 0.22 throws. A `var` that `eval` added in one call is looked for in the next.
function read(code) {
  const name = 1;
  return (function () { eval(code); return name; })();
}
print(read("var name = 7"), read(""));
