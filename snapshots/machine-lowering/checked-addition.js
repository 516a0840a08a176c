// Tags are tested and stripped, and all three checks share one exit.
// phases: machine-lowering
// declines: eliminate-late-load, remove-dead-instruction, thread-jump
function f(a, b) { return a + b; }
for (let i = 0; i < 3000; i++) f(i, 1);
const results = [f(1, 2), f(2147483647, 1)];
