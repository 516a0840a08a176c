// birdstrike-finding: 1
// fault: inlined-arguments-lack-extras
// options: --eager

function count(a) {
  return arguments.length;
}
function f() {
  return count(1, 2);
}
for (let i = 0; i < 3; i++) print(f());
