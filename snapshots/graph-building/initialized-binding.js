// A captured `let` is guessed to be past its declaration.
// phases: graph-building
// fires: speculate-initialized
// deopts: hole
function make(early) {
  function f() { return x; }
  if (early) return f;
  let x = 1;
  return f;
}
const ready = make(false);
for (let i = 0; i < 3000; i++) ready();
const results = [ready()];
try { make(true)(); } catch (error) { print(error.name); }
