function f(a, b) {
  return 1 / (a * b);
}
for (let i = 0; i < 3; i++) f(2, 3);
print(f(0, -1));
