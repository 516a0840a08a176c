// birdstrike-finding: 1
// fault: constant-global-is-unwatched
// options: --eager

var callee = () => 1;
function f() {
  return callee();
}
for (let i = 0; i < 3; i++) f();
callee = () => 2;
print(f());
