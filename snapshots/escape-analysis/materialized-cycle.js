// The deopt makes two objects that hold each other.
// phases: escape-analysis
// fires: replace-allocation
// deopts: insufficient feedback
function f(leave) {
  const a = { next: null };
  a.next = { next: a };
  if (leave) return [a, a.next.next === a];
}
for (let i = 0; i < 3000; i++) f(false);
const results = [f(true)];
