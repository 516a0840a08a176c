// birdstrike-finding: 1
// fault: deopt-repeats-store
// options: --eager

function counter() {
  let count = 0;
  return (x, y) => x * 2 + ++count + y;
}
const f = counter();
for (let i = 0; i < 3; i++) f(1, 1);
print(f(1, 0.5));
