//! The small functions of values: every operator of the language, alone and in pairs, on operands of
//! every type that the optimizer tells apart, and on the edge values of those types.

use birdstrike_engine::{BinaryOp, CompareOp, MathFunction};

use super::case::{Calls, Case};

/// The values that an operand's variable takes, with commas between. The first is a harmless one.
const INTEGERS: &str = "3, 0, 1, -1, 2, -3, -8, 31, 33, 94906267, 2147483647, -2147483648";
const NUMBERS: &str = "2.5, 0, -0, 1, -1, NaN, Infinity, -Infinity, -0.5, 0.49999999999999994, \
    -1.5, 2147483648, 4294967295, 4503599627370497, 1e300";
const ODDBALLS: &str = "null, undefined, true, false, 2, -0.5";
const ANYTHING: &str = "1, 0, -0, NaN, '', '7', 2n, null, undefined, true, Math, Object";

/// Operands as the typer sees them, each made from the variable `v`.
const OPERANDS: [(&str, &str); 12] = [
    ("v", INTEGERS),
    ("v", NUMBERS),
    ("(v >>> 0)", INTEGERS),
    ("(v & 7)", INTEGERS),
    ("(v >> 28)", INTEGERS),
    ("(-(v & 3))", INTEGERS),
    ("(v % 3)", INTEGERS),
    ("(7 % (v & 3))", INTEGERS),
    ("(v / 4)", INTEGERS),
    ("(v * 4194304)", INTEGERS),
    ("(v < 2)", INTEGERS),
    ("v", ODDBALLS),
];
/// Operands of the other kinds, and of unions of kinds.
const KINDS: [&str; 12] = [
    "v",
    "(v ? 1 : -0)",
    "(v ? '' : '7')",
    "(v ? 0n : 2n)",
    "(v ? null : undefined)",
    "(!v)",
    "(v ? Math : null)",
    "(v ? [] : [7])",
    "(v ? Object : Math)",
    "(v ? '7' : 7)",
    "(v ? 7n : 7)",
    "(v ? Symbol.iterator : true)",
];
const CONSTANTS: &str = "0, -0, 1, -1, 2, 0.5, 3, 32, -0.5, 4, -2, 31, 255, -256, 2147483647, \
    -2147483648, 4294967295, NaN, Infinity";
/// So many of the constants are used where there are two.
const PAIRED_CONSTANTS: usize = 8;

/// What is done with a result `@r`: all of it is seen, its low bits, its truth, or all of it only by a deopt.
const USES: [&str; 4] = [
    "return @r;",
    "return @r | 0;",
    "return !@r;",
    "var t = @r;\nif (z) return [t].concat();\nreturn t + 1 | 0;",
];

/// With `@a` and `@b` for their operands.
fn binary_operators() -> Vec<String> {
    let symbols = BinaryOp::ALL
        .map(BinaryOp::symbol)
        .into_iter()
        .chain(CompareOp::ALL.map(CompareOp::symbol));
    let functions = ["Math.min", "Math.max", "Math.imul", "Object.is"];
    symbols
        .map(|it| format!("(@a {it} @b)"))
        .chain(functions.map(|it| format!("{it}(@a, @b)")))
        .collect()
}

fn unary_operators() -> Vec<String> {
    let signs = ["-", "+", "~", "!", "typeof "].map(|it| format!("({it}@a)"));
    let tests = ["Number.isNaN", "Number.isFinite", "Number.isInteger", "Array.isArray"]
        .map(|it| format!("{it}(@a)"));
    let math = MathFunction::ALL.iter().map(|it| format!("Math.{}(@a)", it.name()));
    let others = ["`${@a}`", "(@a).length", "(typeof @a).length"].map(str::to_owned);
    signs.into_iter().chain(others).chain(tests).chain(math).collect()
}

fn apply(operator: &str, a: &str, b: &str) -> String {
    operator.replace("@a", a).replace("@b", b)
}

fn constants() -> impl Iterator<Item = String> + Clone {
    CONSTANTS
        .split(", ")
        .map(|it| if it.starts_with('-') { format!("({it})") } else { it.to_owned() })
}

/// The calls for one or two variables, and the two ways to warm a function up for them.
struct Inputs {
    calls: Calls,
    /// After these, the optimizer guesses that nothing overflows.
    harmless: Calls,
    /// The calls again, with `z` set, so that each takes the path that has never run.
    with_deopt: Calls,
}

impl Inputs {
    fn new(xs: &str, ys: &str) -> Inputs {
        let pairs = xs.split(", ").flat_map(|x| ys.split(", ").map(move |y| (x, y)));
        let calls: Calls = pairs
            .map(|(x, y)| if y.is_empty() { x.to_owned() } else { format!("{x}, {y}") })
            .collect();
        let gap = if ys.is_empty() { ", 0" } else { "" };
        let with_deopt = calls.iter().map(|call| format!("{call}{gap}, true")).collect();
        Inputs { harmless: calls[..1].into(), with_deopt, calls }
    }

    /// The cases for an expression under the first `uses` uses, and after each warm-up.
    fn cases(&self, expression: &str, uses: usize) -> impl Iterator<Item = Case> {
        USES[..uses].iter().flat_map(move |&used| {
            let body = used.replace("@r", expression);
            let calls = if used.contains("(z)") { &self.with_deopt } else { &self.calls };
            [&self.harmless, &self.calls].map(|warm_up| Case::new(body.clone(), warm_up, calls))
        })
    }

    /// After all calls, so that the optimizer has seen what can happen.
    fn case(&self, expression: &str) -> Case {
        Case::new(format!("return {expression};"), &self.calls, &self.calls)
    }
}

/// Each operator on each two operands, and on one operand twice.
pub(super) fn one_operator() -> Vec<Case> {
    let (binary, unary, mut cases) = (binary_operators(), unary_operators(), Vec::new());
    for (left, xs) in OPERANDS {
        let (a, alone) = (left.replace('v', "x"), Inputs::new(xs, ""));
        for operator in unary.iter().chain(&binary) {
            cases.extend(alone.cases(&apply(operator, &a, &a), USES.len()));
        }
        for (right, ys) in OPERANDS {
            let (b, both) = (right.replace('v', "y"), Inputs::new(xs, ys));
            cases.extend(
                binary.iter().flat_map(|it| Vec::from_iter(both.cases(&apply(it, &a, &b), 2))),
            );
        }
    }
    cases
}

/// Each operator with each constant on either side.
pub(super) fn with_a_constant() -> Vec<Case> {
    let mut cases = Vec::new();
    for (operand, xs) in OPERANDS {
        let (a, inputs) = (operand.replace('v', "x"), Inputs::new(xs, ""));
        for (operator, constant) in pairs(&binary_operators(), &Vec::from_iter(constants())) {
            cases.extend(inputs.cases(&apply(operator, &a, constant), 2));
            cases.push(inputs.case(&apply(operator, constant, &a)));
        }
    }
    for operator in binary_operators() {
        let (inputs, all) = (Inputs::new("0", ""), Vec::from_iter(constants()));
        for a in &all {
            let results = Vec::from_iter(all.iter().map(|b| apply(&operator, "c", b)));
            let body = format!("var c = {a};\nreturn [{}];", results.join(", "));
            cases.push(Case::new(body, &inputs.calls, &inputs.calls));
        }
    }
    cases
}

/// Each operator on the result of each other, and beside it.
pub(super) fn two_operators() -> Vec<Case> {
    let (binary, unary, mut cases) = (binary_operators(), unary_operators(), Vec::new());
    let few = Vec::from_iter(constants().take(PAIRED_CONSTANTS));
    let arithmetic = &binary[..BinaryOp::ALL.len()];
    for values in [INTEGERS, NUMBERS] {
        let (alone, both) = (Inputs::new(values, ""), Inputs::new(values, values));
        for ((outer, inner), (first, second)) in
            pairs(arithmetic, arithmetic).flat_map(|ops| pairs(&few, &few).map(move |it| (ops, it)))
        {
            cases.push(alone.case(&apply(outer, &apply(inner, "x", first), second)));
        }
        for (outer, inner) in pairs(&unary, &unary) {
            cases.push(alone.case(&apply(outer, &apply(inner, "x", ""), "")));
        }
        for (one, two) in pairs(&unary, &binary) {
            cases.push(both.case(&apply(one, &apply(two, "x", "y"), "")));
            cases.push(both.case(&apply(two, &apply(one, "x", ""), "y")));
        }
        for (outer, inner) in pairs(&binary, &binary) {
            let result = apply(inner, "x", "y");
            cases.push(both.case(&format!("[{result}, {}]", apply(outer, "x", "y"))));
            for third in ["x", "y"] {
                cases.push(both.case(&apply(outer, &result, third)));
            }
            cases.push(both.case(&format!("{} | 0", apply(outer, "x", &result))));
        }
    }
    cases
}

/// Each operator on values of any kinds.
pub(super) fn any_kinds() -> Vec<Case> {
    let (binary, mut cases) = (binary_operators(), Vec::new());
    let values = |kind: &str| if kind == "v" { ANYTHING } else { "1, 0" };
    for left in KINDS {
        let (a, alone) = (left.replace('v', "x"), Inputs::new(values(left), ""));
        for operator in unary_operators() {
            cases.extend(alone.cases(&apply(&operator, &a, ""), 1));
        }
        for right in KINDS {
            let (b, both) = (right.replace('v', "y"), Inputs::new(values(left), values(right)));
            cases.extend(binary.iter().map(|operator| both.case(&apply(operator, &a, &b))));
        }
    }
    cases
}

pub(super) fn pairs<'a, A, B>(a: &'a [A], b: &'a [B]) -> impl Iterator<Item = (&'a A, &'a B)> {
    a.iter().flat_map(move |a| b.iter().map(move |b| (a, b)))
}
