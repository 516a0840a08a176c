// Only the store of a value that may be a cell, in an object that may be old, has a barrier.
// phases: machine-lowering
// fires: skip-barrier-of-new-cell, skip-barrier-of-immediate
function f(holder, value) {
  holder.flag = true;
  holder.inner = { value };
}
const holder = { flag: false, inner: null };
for (let i = 0; i < 3000; i++) f(holder, "text");
