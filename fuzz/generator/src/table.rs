//! A subject that takes many single operations through a table of edge cases.
//!
//! Its first call records feedback for every row, so the second runs all of them in optimized code
//! with no deopt. That says little about missing checks, but is by far the cheapest test of what
//! the typer infers and of how operations are folded and lowered.

use crate::builder::{Body, Builder, Role};
use crate::expr::{Expr, Text, Ty};
use crate::fragments::{operations, ranges};
use crate::literals::{boundary, extreme, list, mild, primitive, tame};

/// Few enough that the loop is not replaced on the stack.
const ROWS: usize = 12;
const OPERATIONS: usize = 12;

/// Two columns of one type. Some rows have equal values, and some opposite ones.
fn columns(b: &mut Builder, ty: Ty) -> [String; 2] {
    let (mut left, mut right) = (Vec::new(), Vec::new());
    // Without large values, more results fit an int32.
    let kinds: &[fn(&mut Builder, Ty) -> Expr] = if ty == Ty::Int && b.choose.percent(25) {
        &[mild, tame]
    } else {
        &[extreme, extreme, boundary, mild, tame]
    };
    for _ in 0..ROWS {
        let [first, second] = [(); 2].map(|()| b.choose.pick(kinds)(b, ty).bare);
        right.push(match b.choose.below(8) {
            0 => first.clone(),
            1 if ty == Ty::Num => format!("-{first}").replace("--", ""),
            _ => second,
        });
        left.push(first);
    }
    [left.join(", "), right.join(", ")]
}

/// Declares the function and its table, and calls it.
pub fn write(b: &mut Builder, name: &str) {
    b.choose.next_slot();
    b.start_names_at(0);
    let [xs, ys] = columns(b, Ty::Int);
    let [zs, ws] = columns(b, Ty::Num);
    emit!(b, "\nconst xs = [{xs}];\nconst ys = [{ys}];\nconst zs = [{zs}];\nconst ws = [{ws}];");
    emit!(b, "const ss = [{}];", list(b, ROWS as i64, primitive));
    emit!(b, "function {name}(rows) {{\nfor (let i = 0; i < {ROWS}; i++) {{");
    b.write("const x = xs[i], y = ys[i], z = zs[i], w = ws[i], s = ss[i];");
    // A leaf calls no helper, whose feedback and compilation would only be in the way.
    b.function(Body::Leaf, |b| {
        for (name, ty) in [("x", Ty::Int), ("y", Ty::Int), ("z", Ty::Num), ("w", Ty::Num)] {
            b.declare(name, ty, Role::Constant, Text::Never);
        }
        let first_result = b.variables.len();
        for _ in 0..OPERATIONS {
            b.choose.next_slot();
            b.in_dialect(|b| match b.choose.below(12) {
                0 | 1 => ranges::single_test(b),
                2 | 3 => operations::on_special_values(b),
                4 if b.choose.percent(60) => operations::generic(b, "s"),
                _ => operations::single(b, 40),
            });
        }
        let results: Vec<_> = b.variables[first_result..].iter().map(|v| v.name.as_str()).collect();
        emit!(b, "rows.push(Array.of({}));", results.join(", "));
    });
    emit!(b, "}}\nreturn rows;\n}}\n{name}([]);\n{name}([]).forEach(report);");
}
