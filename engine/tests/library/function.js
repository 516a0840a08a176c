function Point(x, y) { this.sum = x + y; }
const Bound = Point.bind(null, 1);
same([Bound.name, Bound.length, new Bound(2), new Bound(2) instanceof Point], ["bound Point", 1, { sum: 3 }, true]);
same(Math.max.apply(null, { length: 2, 0: 4, 1: "9" }), 9);
same(Point.toString(), "function Point(x, y) { this.sum = x + y; }");
same(Function("a", "b", "return a * b")(6, 7), 42);
throws(SyntaxError, () => Function("a) {", "}"));
throws(TypeError, () => (() => {}).caller);
throws(TypeError, () => (function (x = 0) { return arguments.callee; })());
same([(0, eval)("var fromEval = 2; fromEval + 1"), fromEval], [3, 2]);
same(Reflect.construct(Array, [1, 2], Point) instanceof Point, true);

const error = new RangeError("far", { cause: 0 });
same([String(error), error.cause, error instanceof Error, Object.keys(error)], ["RangeError: far", 0, true, []]);
same(["cause" in Error("x", {}), Object.getPrototypeOf(URIError) === Error], [false, true]);
