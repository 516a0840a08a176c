// birdstrike-finding: 1
// fault: captured-binding-is-initialized
// options: --eager

for (let i = 0; i < 3; i++) try {
  (() => a)();
  let a = 0;
  print();
} catch (e) {}
print(0);
