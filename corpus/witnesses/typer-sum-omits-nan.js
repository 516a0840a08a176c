// birdstrike-finding: 1
// fault: typer-sum-omits-nan
// options: --eager

function f(flag) {
  const big = flag ? Infinity : 1;
  return Object.is(big + (flag ? -Infinity : 1), NaN);
}
for (let i = 0; i < 4; i++) print(f(i & 1));
