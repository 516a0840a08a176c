//! Comparisons, type tests and the operators that choose between values.

use super::variables::bind;
use crate::builder::Builder;
use crate::expr::{Expr, Ty};

pub const COMPARISONS: &[&str] = &["<", "<", "<=", "<=", ">", ">=", "===", "!==", "==", "!="];

pub fn comparison(b: &mut Builder, _: Ty) -> Option<Expr> {
    let ty = b.number_type();
    Some(Expr::binary(&b.expr(ty), b.choose.pick(COMPARISONS), &b.leaf(ty)))
}

pub fn negation(b: &mut Builder, ty: Ty) -> Option<Expr> {
    let operand = if b.choose.percent(70) { comparison(b, ty)? } else { b.expr(Ty::Any) };
    Some(Expr::prefix("!", &operand))
}

/// A test that tells -0, NaN, infinities or fractions from the other numbers.
pub fn classify(b: &mut Builder, value: &Expr) -> Expr {
    match b.choose.below(14) {
        12 | 13 => atom!("Object.is({}, NaN)", value.bare),
        0 | 1 | 10 | 11 => atom!("Object.is({}, -0)", value.bare),
        2 => compound!("1 / {value} < 0"),
        3 => atom!("Object.is({}, {})", value.bare, b.choose.pick(&["NaN", "0"])),
        4 => compound!("{value} !== {value}"),
        5 => compound!("{value} === ({value} | 0)"),
        6 => compound!(
            "{value} {}",
            b.choose.pick(&["<= Infinity", ">= -Infinity", ">= 0", "=== 0"])
        ),
        7 => Expr::prefix("!", value),
        _ => atom!(
            "Number.{}({})",
            b.choose.pick(&["isNaN", "isNaN", "isFinite", "isInteger", "isSafeInteger"]),
            value.bare
        ),
    }
}

pub fn number_test(b: &mut Builder, _: Ty) -> Option<Expr> {
    let value = b.expr(Ty::Num);
    Some(classify(b, &value))
}

pub fn number_probe(b: &mut Builder) -> Option<()> {
    let value = b.number();
    let value = bind(b, Ty::Num, &value);
    for _ in 0..2 {
        let test = classify(b, &value);
        bind(b, Ty::Bool, &test);
    }
    Some(())
}

pub fn type_test(b: &mut Builder, _: Ty) -> Option<Expr> {
    let value = if b.choose.percent(50) { b.variable(|_| true)?.read() } else { b.expr(Ty::Any) };
    Some(match b.choose.below(6) {
        0 => compound!("{value} {}", b.choose.pick(&["== null", "=== undefined", "!== null"])),
        1 => atom!("Array.isArray({})", value.bare),
        2 => Expr::binary(&b.leaf(Ty::Any), b.choose.pick(COMPARISONS), &b.leaf(Ty::Any)),
        _ => {
            let name = b.choose.pick(&[
                "number",
                "number",
                "string",
                "object",
                "undefined",
                "boolean",
                "function",
            ]);
            compound!("typeof {value} === \"{name}\"")
        }
    })
}

pub fn conditional(b: &mut Builder, ty: Ty) -> Option<Expr> {
    let other = if b.choose.percent(15) { Ty::Any } else { ty };
    let (test, yes, no) = (b.expr(Ty::Bool), b.expr(ty), b.leaf(other));
    Some(compound!("{test} ? {yes} : {no}").with_text(yes.text.max(no.text)))
}

pub fn logical(b: &mut Builder, ty: Ty) -> Option<Expr> {
    Some(Expr::binary(&b.expr(ty), b.choose.pick(&["&&", "||", "||", "??"]), &b.expr(ty)))
}
