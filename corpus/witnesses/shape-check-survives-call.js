// birdstrike-finding: 1
// fault: shape-check-survives-call
// options: --eager

var a = 0, b;
function f() {
  if (++a === 2) b();
}
var c = { a: 0 };
function g() {
  c.a;
  0 * { valueOf: f };
  for (let i = 0; i < 1; i++) c.a = 0;
}
g();
b = () => {
  Reflect.defineProperty(c, "a", { get() { print(); } });
};
for (const v of [0, 0]) print(g());
