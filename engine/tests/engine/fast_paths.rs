//! The interpreter's fast paths, against the slow paths that a site takes on its first run.

use birdstrike_engine::Tier;

use crate::support::run;

/// Runs each body on each pair of values: in a new function, and in one that has met all pairs.
fn warm_agrees_with_cold(bodies: &[String], [left, right]: [&str; 2]) {
    let source = format!(
        "const o = {{}}, half = 'a string that is '; let count = 0;
        const pairs = () => [{left}].flatMap(a => [{right}].map(b => [a, b]));
        for (const body of {bodies:?}) {{
          const make = () => new Function('a', 'b', `try {{ ${{body}} }} catch (e) {{ return e.name }} // ${{count++}}`);
          const [warm, cold] = [make(), pairs().map(pair => make()(...pair))];
          for (const round of [1, 2]) pairs().forEach((pair, i) => {{
            if (!Object.is(warm(...pair), cold[i])) print(body, i, round);
          }});
        }}
        print(count > 0);"
    );
    assert_eq!(run(&source, |options| options.max_tier = Tier::Interpreter).prints, ["true"]);
}

#[test]
fn operators() {
    let values = "0, -1, 2 ** 31 - 1, -0, 0.5, NaN, null, undefined, true, '1', half + 'a long rope', \
                  o, Symbol.iterator, 1n";
    let binary = "+ * / % | >>> == != === !== <".split(' ').map(|op| format!("return a {op} b"));
    warm_agrees_with_cold(&Vec::from_iter(binary), [values; 2]);
    let unary = ["+", "-", "~", "++", "typeof"].map(|op| format!("return {op} a"));
    warm_agrees_with_cold(&unary, [values, "0"]);
}

#[test]
fn typed_arrays() {
    let kinds = "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64";
    let body = |kind| {
        format!("const t = new {kind}Array(new ArrayBuffer(32), 8, 2); t[b] = a; return t[b]")
    };
    let values = "1, -1, 200, 40000, -(2 ** 31), 2 ** 32 - 1, 1.1, -0, NaN, 1e40, '3'";
    warm_agrees_with_cold(&Vec::from_iter(kinds.split(' ').map(body)), [values, "-1, 1, 2"]);
}
