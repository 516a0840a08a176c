// birdstrike-finding: 1
// fault: loop-ignores-inner-loop
// options: --eager

function f(o) {
  let sum = o.x;
  for (let i = 0; i < 2; i++) {
    sum += o.x;
    for (let j = 0; j < 3; j++) if (j) o.x++;
  }
  return sum;
}
for (let i = 0; i < 3; i++) print(f({ x: 0 }));
