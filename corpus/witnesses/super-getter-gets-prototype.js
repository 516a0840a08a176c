// birdstrike-finding: 1
// fault: super-getter-gets-prototype
// options: --eager

class Base {
  get size() { return this.count; }
}
class Derived extends Base {
  count = 1;
  f() { return super.size; }
}
const object = new Derived();
for (let i = 0; i < 3; i++) print(object.f());
