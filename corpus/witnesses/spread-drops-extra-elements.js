// birdstrike-finding: 1
// fault: spread-drops-extra-elements
// options: --eager

function f(array) {
  return Math.max(...array);
}
for (let i = 0; i < 3; i++) f([1, 2]);
print(f([1, 2, 3]));
