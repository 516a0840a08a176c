// birdstrike-finding: 1
// fault: unused-operation-is-dropped
// options: --eager

function f(a) {
  a * 2;
  return 0;
}
for (let i = 0; i < 3; i++) f(1);
print(f({ valueOf: () => print("converted") }));
