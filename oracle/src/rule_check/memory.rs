//! The small functions that have state: loops, and every two operations on objects with one between
//! two runs of the other.

use super::arithmetic::pairs;
use super::case::{Calls, Case};

/// What the operations refer to. A case has those that it mentions, and those that they do.
const DEFINITIONS: [(&str, &str); 19] = [
    ("key§", "var key§ = Symbol();"),
    ("count§", "var count§ = 0; count§ = 1;"),
    (
        "Base§",
        "class Base§ { #h = 1; constructor(a) { this.a = a; } get g() { return this.#h++; } m() { return this.a; } }",
    ),
    (
        "Derived§",
        "class Derived§ extends Base§ { constructor(a) { super(a); } m() { return super.m() + 1; } }",
    ),
    // It has code of its own, in which `new.target` is no constant.
    (
        "Hot§",
        "class Hot§ extends Base§ { constructor(a) { super(a); } }\nnew Hot§(1);\n0..$$OptimizeFunctionOnNextCall(Hot§);",
    ),
    ("bump§", "function bump§(o) { return o.p++; }"),
    ("reshape§", "function reshape§(o) { try { delete o.p; } finally { o.r = 5; o.p = 9; } }"),
    ("sum§", "function sum§(...terms) { return terms[0] + terms[1] + terms.length; }"),
    ("bound§", "var bound§ = sum§.bind(null, 1);"),
    ("last§", "function last§() { return arguments[arguments.length - 1]; }"),
    ("self§", "function self§() { return typeof this; }"),
    ("own§", "function own§() { return self§.call(this); }"),
    (
        "name§",
        "function name§(o) { return o.name; }\nfor (let o of [{ a: 0 }, { b: 0 }, { c: 0 }, { d: 0 }, { e: 0 }]) name§(o);",
    ),
    ("late§", "let late§ = (() => { let read = () => value; let value = 4; return read; })();"),
    ("text§", "var text§ = 'ab';"),
    ("bytes§", "var bytes§ = new Uint8Array(8);"),
    ("words§", "var words§ = new Int32Array(bytes§.buffer);"),
    ("thing§", "function thing§(p, e) { return { p, q: 2, e }; }"),
    ("twice§", "function twice§(o) { return [o, o]; }"),
];

/// On the objects `x` and `y`, which may be the same.
const OPERATIONS: [&str; 45] = [
    "x.p",
    "y.p",
    "x.p = 7",
    "y.p += 0.5",
    "y.q = x.p",
    "x.r = 1",
    "x.p < y.p",
    "x.q < y.p ? x.p : y.q",
    "x.p * y.q",
    "x === y",
    "x.e[0]",
    "y.e[1]",
    "x.e[0] = 8",
    "y.e[0] = 0.5",
    "x.e.length",
    "y.e.push(x.q)",
    "y.e.pop()",
    "x[key§] = y[key§]",
    "y[z ? 'q' : 'p']",
    "count§++",
    "bytes§[0]",
    "bytes§[0] = x.p + 300",
    "words§[0] += 257",
    "bump§(y)",
    "reshape§(y)",
    "sum§(x.p, y.q)",
    "sum§(...[x.p, 1])",
    "bound§(y.p)",
    "last§.apply(null, [x.p, y.p])",
    "self§()",
    "own§.call(x)",
    "name§({ name: x.p })",
    "late§()",
    "new Base§(x.p).g",
    "new Derived§(y.p).m()",
    "Reflect.construct(Hot§, [x.p], z > 1 ? Base§ : Hot§).a",
    "[new Base§(x.p), new Derived§(1)][z & 1].m()",
    "new Base§(1) instanceof Derived§",
    "([y.p, y.q] = x.e, y.p)",
    "(() => x.p++)()",
    "`${x.p}${text§}`.length",
    "text§.charCodeAt(x.q - 1)",
    "({ inner: { p: x.p } }).inner",
    "LONG.map(n => n + x.q)[1]",
    "Math.round(x.p) + Math.PI",
];
/// Array methods become loops that can be inlined only after so many elements.
const LONG: &str = "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]";

/// How `@b` comes between two runs of `@a`. In the last two, the objects never leave the function.
const SHAPES: [&str; 5] = [
    "return [@a, @b, @a, x, y];",
    "var a = @a, b;\nif (z) b = @b;\nreturn [a, b, @a];",
    "var a = @a, b;\nfor (var i = 0; i < 3; i++) { a = @a; if (i == z) b = @b; }\nreturn [a, b];",
    "x = y = { p: x.p, q: 2, e: [1, 2] };\nvar a = @a, b;\nif (z) b = @b;\nreturn [a, b, @a, x.p];",
    "x = { p: x.p, q: 2, e: [1, 2] };\nfor (var i = 0; i < 3; i++) if (i != z) @b;\nreturn @a;",
];

fn definitions_for(text: &str) -> String {
    let (mut needed, mut definitions) = (text.to_owned(), Vec::new());
    // A definition mentions only those before it.
    for (name, definition) in DEFINITIONS.iter().rev() {
        if needed.contains(name) {
            needed += definition;
            definitions.insert(0, format!("{definition}\n"));
        }
    }
    definitions.concat()
}

/// Each operation around each other one.
pub(super) fn two_operations() -> Vec<Case> {
    let calls = |all: &[(&str, &str)]| -> Calls {
        let call = |&(x, z): &(&str, &str)| {
            [format!("thing§({x}), thing§(2, [3, 4]), {z}"), format!("...twice§(thing§({x})), {z}")]
        };
        all.iter().flat_map(call).collect()
    };
    let usual = [("1, [1, 2]", "0"), ("1, [1, 2]", "1")];
    let surprising = [("2147483647, [1, 2]", "1"), ("-0, [0.5]", "1"), ("'1', [, 2]", "2")];
    let (warm_up, calls) = (calls(&usual), calls(&[&usual[..], &surprising].concat()));
    let mut cases = Vec::new();
    for (a, b) in pairs(&OPERATIONS, &OPERATIONS) {
        for shape in SHAPES {
            let body = shape.replace("@a", &format!("({a})")).replace("@b", &format!("({b})"));
            let body = body.replace("LONG", LONG);
            let definitions = definitions_for(&(body.clone() + &calls[..2].concat()));
            cases.push(Case { definitions, ..Case::new(body, &warm_up, &calls) });
        }
    }
    cases
}

/// Each way of counting, with each use of the counter.
pub(super) fn loops() -> Vec<Case> {
    let starts = ["0", "y", "x.length - 1", "2147483645"];
    let tests = ["<", "<=", ">", ">=", "!="];
    let limits = ["x.length", "y", "0", "2147483647"];
    let steps = ["i++", "i += 2", "i--"];
    let bodies = [
        "t += x[i];",
        "t = i < 0 ? -1 : i + 1;",
        "x[i & 3] = y * z;",
        "if (i == 2 && z-- >= 0) i -= 5;\nt += i < 0;",
        "var u = y * y;\nif (i & 1) t += u; else t -= u;",
    ];
    // The loop is cut short by `z`, so the warm-up does not come to where it goes wrong.
    let calls = |all: [&str; 3]| -> Calls { all.map(|it| format!("list§(), {it}")).into() };
    let (warm_up, calls) =
        (calls(["2, 0", "1, 0", "3, 0"]), calls(["4, 1", "-1, 2", "2147483647, 1"]));
    let mut cases = Vec::new();
    for ((start, step), (test, limit)) in
        pairs(&starts, &steps).flat_map(|a| pairs(&tests, &limits).map(move |b| (a, b)))
    {
        for body in bodies {
            let body = format!(
                "var t = 0, left = 3 + 4 * z;\nfor (var i = {start}; i {test} {limit}; {step}) {{\n  \
                 if (left-- == 0) break;\n  {}\n}}\nreturn [t, x];",
                body.replace('\n', "\n  ")
            );
            let definitions = "function list§() { return [5, 6, 7, 8]; }\n".to_owned();
            cases.push(Case { definitions, ..Case::new(body, &warm_up, &calls) });
        }
    }
    cases
}
