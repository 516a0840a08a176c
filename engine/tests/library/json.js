same(JSON.parse(' {"a": [1e2, -0, "\\u0041\\n", null], "a2": {}, "1": true} '), { 1: true, a: [100, -0, "A\n", null], a2: {} });
same(Object.keys(JSON.parse('{"__proto__": 1}')), ["__proto__"]);
for (const text of ["", "01", "1.", "[1,]", "{a:1}", '"\n"', '"\\x"', "nul", "1 1", "+1"]) throws(SyntaxError, () => JSON.parse(text));
same(JSON.parse('[1.0, {"drop": 2}]', (key, value, context) => (key === "drop" ? undefined : (context.source ?? value))), ["1.0", {}]);

same(JSON.stringify([undefined, print, NaN, Object("\u0001\uD800\"")]), '[null,null,null,"\\u0001\\ud800\\""]');
same(JSON.stringify({ a: [], b: [1, {}], c: undefined }, null, 1), '{\n "a": [],\n "b": [\n  1,\n  {}\n ]\n}');
same(JSON.stringify({ a: 1, b: 2, 3: 3 }, ["b", 3, "b"]), '{"b":2,"3":3}');
same(JSON.stringify({ a: { toJSON: key => ({ [key + 1]: [key] }) } }, (_, value) => (value === "a" ? 0 : value)), '{"a":{"a1":[0]}}');
same(JSON.stringify(undefined), undefined);
const cycle = [{}];
cycle[0].back = cycle;
throws(TypeError, () => JSON.stringify(cycle));
