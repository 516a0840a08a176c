class Shape {
  static count = 0;
  static #made = [];
  static { this.ready = Shape.#made.length === 0; }
  #sides; name = "shape"; ["a" + 1] = this.name + 1;
  constructor(sides) { this.#sides = sides; Shape.count++; }
  get sides() { return this.#double / 2; }
  get #double() { return this.#times(2); }
  #times(factor) { return this.#sides * factor; }
  grow() { return ++this.#sides; }
  static has(value) { return #sides in value; }
}
class Square extends Shape {
  area = this.sides ** 2;
  constructor(...rest) { super(4, ...rest); this.target = new.target.name; }
  grow() { return super.grow() + super.sides; }
}
class Tile extends Square {}
check([{ name: "shape", a1: "shape1", area: 16, target: "Tile" }, 10, true], () => [new Tile(1), new Tile().grow(), Shape.ready]);
check([true, false, "TypeError", "TypeError"], () => [Shape.has(new Square()), Shape.has({}), fails(() => Shape.prototype.grow.call({})), fails(Square)]);

class Returns extends Object { constructor(value, calls) { while (calls--) super(); return value; } }
check(["ReferenceError", "ReferenceError", "TypeError", [1]], () => [fails(() => new Returns(undefined, 0)), fails(() => new Returns({}, 2)), fails(() => new Returns(1, 1)), new Returns([1], 0)]);

// Each evaluation of a class has private names of its own.
const make = () => class { #x = 1; static read(other) { return other.#x; } };
check([1, "TypeError"], () => { const A = make(), B = make(); return [A.read(new A()), fails(() => A.read(new B()))]; });

class Stamp extends (class { constructor(object) { return object; } }) { #mark = 5; static read(object) { return object.#mark; } }
check([5, [], "TypeError"], () => { const proxy = new Proxy({}, {}); new Stamp(proxy); return [Stamp.read(proxy), Reflect.ownKeys(proxy), fails(() => new Stamp(proxy))]; });

// The superclass and its members are looked up anew.
class One { value() { return 1; } }
class Two { constructor() { this.two = true; } value() { return 2; } }
class Child extends One { value() { return super.value(); } }
const observe = () => [new Child(), new Child().value()];
check([{}, 1], observe);
Object.setPrototypeOf(Child, Two);
Object.setPrototypeOf(Child.prototype, Two.prototype);
check([{ two: true }, 2], observe);

check(["k", "[s]", 3], () => {
  const symbol = Symbol("s"), object = { __proto__: { x: 3 }, ["k"]: class { static n = this.name; }, [symbol]() { return (() => super.x)(); } };
  return [object.k.n, object[symbol].name, object[symbol]()];
});
check([3, true], () => { class List extends Array {} const list = new List(3); return [list.length, list instanceof List]; });

// More fields than compiled code can make room for by itself.
const Wide = eval(`(class { ${Array.from({ length: 63 }, (_, i) => `f${i} = ${i};`).join("")} })`);
check(62, () => new Wide().f62);

// A constructor that is compiled on its own meets other subclasses, and another superclass.
class Middle extends One { constructor() { super(); this.by = new.target.name; } }
class Leaf extends Middle {}
const makers = [Middle, Leaf].map(Class => () => Reflect.construct(Class, []));
check([{ by: "Middle" }, false], () => [makers[0](), makers[0]() instanceof Leaf]);
check([{ by: "Leaf" }, true], () => [makers[1](), makers[1]() instanceof Leaf]);
Object.setPrototypeOf(Middle, Two);
check({ two: true, by: "Middle" }, makers[0]);

// A class's heritage and computed keys are strict code, although the function around them is not.
const fixed = Object.freeze({ x: 1 });
check(["TypeError", "TypeError", "TypeError", "TypeError", "ReferenceError", "TypeError", "TypeError"], () => [
  fails(() => class extends (fixed.x = 2, Object) {}),
  fails(() => class { [fixed[0] = 2]() {} }),
  fails(() => class { [delete fixed.x]() {} }),
  fails(() => class { [NaN = 2]() {} }),
  fails(() => class { [[undeclared] = [1]]() {} }),
  fails(() => { with (fixed) return class { [x = 2]() {} }; }),
  fails(Object.freeze({ m() { return class { [super.y = 2]() {} }; } }).m.bind(fixed)),
]);
check([3, 4, 1], () => {
  const open = { gone: 0 };
  class Writes { [open.a = 3]() {} [open[0] = 4]() {} [delete open.gone]() {} }
  fixed.x = 2;
  return [open.a, open[0], open.gone ?? fixed.x];
});

check(["\ud800", "get \udc00", "\ud801", "\ud802"], () => [
  ({ "\ud800"() {} })["\ud800"].name,
  Object.getOwnPropertyDescriptor({ get "\udc00"() {} }, "\udc00").get.name,
  ({ "\ud801": class {} })["\ud801"].name,
  new (class { "\ud802" = () => {}; })()["\ud802"].name,
]);
check(["", "b", ""], () => {
  let a, b, c;
  [(a) = function () {}, b = function () {}] = [];
  ({ key: (c) = () => {} } = {});
  return [a.name, b.name, c.name];
});
