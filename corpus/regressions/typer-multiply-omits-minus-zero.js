// birdstrike-finding: 1
// verdict: miscompile
// subject: birdstrike
// fault: typer-multiply-omits-minus-zero
// options: --eager
// expected: -Infinity

function product(a, b) {
  return 1 / ((a & 7) * ((b & 7) - 8));
}
for (var i = 1; i < 6; i++) product(i, i);
print(product(0, 1));
