// birdstrike-finding: 1
// fault: handler-sees-stale-local
// options: --eager

function f() {
  let d = 0;
  try {
    d = Math.max();
    0 .forEach();
  } catch (e) {}
  return d;
}
f();
f();
print(f());
