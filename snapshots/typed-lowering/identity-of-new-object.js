// A new object is not one that existed before.
// phases: typed-lowering
// fires: fold-identity-test
const old = {};
function f() { return {} === old; }
for (let i = 0; i < 3000; i++) f();
const results = [f()];
