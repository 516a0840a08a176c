//! The small functions of BigInts: every operator, after each kind of word, on the edges of all kinds.

use birdstrike_engine::{BinaryOp, CompareOp};

use super::arithmetic::pairs;
use super::case::{Calls, Case};

const HARMLESS: &str = "3n, 1n";
const SIGNED: &str =
    "0n, -1n, -5n, 3037000500n, -4294967296n, 0x7fffffffffffffffn, -0x8000000000000000n";
const UNSIGNED: &str = "0n, 4294967297n, 0x8000000000000000n, 0xffffffffffffffffn";
const OTHERS: &str =
    "0x10000000000000000n, -0x8000000000000001n, -(2n ** 127n), 2n ** 130n + 5n, 2";
const SHIFTS: &str = "0n, 1n, 31n, 63n, 64n, -1n";

/// What is done with a result `@r`.
const USES: [&str; 9] = [
    "return BigInt.asIntN(33, @r * x + x);",
    "return BigInt.asUintN(64, @r);",
    "return @r;",
    "return @r & 0xffffffffffffffffn;",
    "return Number(@r);",
    "return !@r;",
    "return @r < BigInt(z | -4);",
    "x = BigInt.asIntN(64, x);\nfor (var i = 0; i < 2; i++) x = BigInt.asIntN(64, @r);\nreturn x;",
    "var t = @r;\nif (x < 2n) return [t].concat();\nreturn t == y;",
];

fn calls(xs: &str, ys: &str) -> Calls {
    let [xs, ys] = [xs, ys].map(|it| Vec::from_iter(it.split(", ")));
    pairs(&xs, &ys).map(|(x, y)| format!("{x}, {y}")).collect()
}

pub(super) fn one_operator() -> Vec<Case> {
    let binary = BinaryOp::ALL.map(BinaryOp::symbol).into_iter().filter(|&it| it != "**");
    let binary =
        binary.chain(CompareOp::ALL.map(CompareOp::symbol)).map(|it| format!("(x {it} y)"));
    let others = ["(-x)", "(~x)", "(++x)", "(--x)", "(x << 5n)", "(x >> 63n)"].map(str::to_owned);
    let all = [HARMLESS, SIGNED, UNSIGNED, OTHERS].join(", ");
    let tried = [calls(&all, &all), calls(&all, SHIFTS)];
    let warm_ups = [
        calls(HARMLESS, "1n"),
        calls("-5n, 7n", HARMLESS),
        calls("0x8000000000000000n", "1n"),
        calls(UNSIGNED, HARMLESS),
        calls("0x10000000000000000n, -5n", HARMLESS),
    ];
    let mut cases = Vec::new();
    for operation in binary.chain(others) {
        let tried = &tried[usize::from(operation.contains("<<") || operation.contains(">>"))];
        for (used, warm_up) in pairs(&USES, &warm_ups) {
            cases.push(Case::new(used.replace("@r", &operation), warm_up, tried));
        }
    }
    cases
}
