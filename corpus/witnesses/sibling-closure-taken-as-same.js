// birdstrike-finding: 1
// fault: sibling-closure-taken-as-same
// options: --eager

function f(a) {
  a();
}
function g(x) {
  print(x);
}
for (let i = 0; i < 3; i++) f(() => g(i));
