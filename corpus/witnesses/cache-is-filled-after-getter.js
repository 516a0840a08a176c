// birdstrike-finding: 1
// fault: cache-is-filled-after-getter
// options: --max-tier interpreter --no-use-ic

function Lazy() {}
Object.defineProperty(Lazy.prototype, "x", {
  get() {
    Object.defineProperty(this, "x", { value: 2 });
    return 1;
  },
});
const o = new Lazy(), f = () => o.x;
f();
print(f());
