//! Arithmetic, bit operations and `Math`.

use crate::builder::Builder;
use crate::churn::Assumption;
use crate::expr::{Expr, Ty};
use crate::literals::{boundary, list, number};

pub const BIT_OPERATORS: &[&str] = &["&", "|", "^", "<<", ">>", ">>>"];

pub fn arithmetic_operator(b: &mut Builder, ty: Ty) -> &'static str {
    b.choose.pick(if ty == Ty::Int {
        &["+", "+", "+", "-", "-", "*", "*", "%"]
    } else {
        &["+", "+", "-", "*", "*", "/", "/", "%"]
    })
}

pub fn arithmetic(b: &mut Builder, ty: Ty) -> Option<Expr> {
    Some(Expr::binary(&b.expr(ty), arithmetic_operator(b, ty), &b.expr(ty)))
}

/// What strength reduction looks for.
pub fn by_constant(b: &mut Builder, ty: Ty) -> Option<Expr> {
    let operator = b.choose.pick(&["*", "/", "%", "%"]);
    let constant =
        b.choose.pick(&[2, 2, 4, 4, 8, 16, 256, 65536, 1, -1, -1, -2, -4, 3, 7, 10, 0, i32::MIN]);
    let result = Expr::binary(&b.expr(ty), operator, &number(constant));
    Some(if operator == "/" && ty == Ty::Int && b.choose.percent(75) {
        compound!("{result} | 0")
    } else {
        result
    })
}

/// Identities that hold for integers, but not for -0, NaN or Infinity.
pub fn identity(b: &mut Builder, ty: Ty) -> Option<Expr> {
    if b.choose.percent(30) {
        let x = b.operand(ty);
        return Some(Expr::binary(&x, b.choose.pick(&["-", "/", "%", "^", "|", "+"]), &x));
    }
    let (operator, constant) = b.choose.pick(&[
        ("+", "0"),
        ("-", "0"),
        ("*", "0"),
        ("*", "1"),
        ("/", "1"),
        ("+", "-0"),
        ("-", "-0"),
        ("*", "-1"),
    ]);
    let (x, constant) = (b.expr(ty), number(constant));
    Some(if b.choose.percent(65) {
        Expr::binary(&x, operator, &constant)
    } else {
        Expr::binary(&constant, operator, &x)
    })
}

/// Work for the constant folder.
pub fn on_constants(b: &mut Builder, ty: Ty) -> Option<Expr> {
    let operator = if b.choose.percent(50) {
        b.choose.pick(BIT_OPERATORS)
    } else {
        arithmetic_operator(b, ty)
    };
    Some(Expr::binary(&boundary(b, ty), operator, &boundary(b, ty)))
}

pub fn unary(b: &mut Builder, ty: Ty) -> Option<Expr> {
    Some(Expr::prefix(b.choose.pick(&["-", "-", "-", "~", "+"]), &b.expr(ty)))
}

pub fn bitwise(b: &mut Builder, _: Ty) -> Option<Expr> {
    let right = if b.choose.percent(35) { boundary(b, Ty::Int) } else { b.expr(Ty::Int) };
    Some(Expr::binary(&b.number(), b.choose.pick(BIT_OPERATORS), &right))
}

pub fn unsigned(b: &mut Builder, _: Ty) -> Option<Expr> {
    let shift = if b.choose.percent(70) {
        number(b.choose.pick(&[0, 0, 0, 1, 32]))
    } else {
        b.leaf(Ty::Int)
    };
    Some(Expr::binary(&b.expr(Ty::Int), ">>>", &shift))
}

/// Arithmetic of which only the low 32 bits are used.
pub fn truncated(b: &mut Builder, _: Ty) -> Option<Expr> {
    let ty = b.number_type();
    let right = if b.choose.percent(30) { boundary(b, ty) } else { b.expr(ty) };
    let mut value =
        Expr::binary(&b.expr(ty), b.choose.pick(&["+", "-", "*", "*", "/", "%"]), &right);
    if b.choose.percent(40) {
        value = Expr::binary(&value, b.choose.pick(&["+", "-", "*"]), &b.leaf(Ty::Num));
    }
    Some(compound!("{value} {}", b.choose.pick(&["| 0", "| 0", ">> 0", ">>> 0", "& 65535"])))
}

/// The `Math` functions with exactly specified results, and their argument counts.
pub const EXACT_MATH: &[(&str, i64)] = &[
    ("abs", 1),
    ("abs", 1),
    ("round", 1),
    ("round", 1),
    ("floor", 1),
    ("ceil", 1),
    ("trunc", 1),
    ("sign", 1),
    ("fround", 1),
    ("clz32", 1),
    ("imul", 2),
    ("min", 2),
    ("min", 2),
    ("max", 2),
    ("max", 2),
];

pub fn math_function(b: &mut Builder, name: &str) -> String {
    let path = format!("Math.{name}");
    b.assumptions.push(Assumption::Builtin(path.clone()));
    path
}

pub fn math(b: &mut Builder, ty: Ty) -> Option<Expr> {
    let (name, mut count) =
        if ty == Ty::Num && b.choose.percent(6) { ("sqrt", 1) } else { b.choose.pick(EXACT_MATH) };
    if b.choose.percent(8) {
        count = b.choose.between(0, 3);
    }
    let rounds = matches!(name, "round" | "floor" | "ceil" | "trunc");
    let function = math_function(b, name);
    let arguments = list(b, count, |b| match b.choose.below(8) {
        0 => boundary(b, Ty::Num),
        1 => b.leaf(Ty::Any),
        _ => b.expr(if rounds { Ty::Num } else { ty }),
    });
    // Churn may replace the function by one that returns anything.
    Some(atom!("{function}({arguments})").loaded())
}

/// Operands whose power is exact, since engines may round the others differently.
pub fn exact_power_operands(b: &mut Builder, ty: Ty) -> (Expr, Expr) {
    let x = b.varying();
    match b.choose.below(if ty == Ty::Num { 5 } else { 2 }) {
        0 => (compound!("{x} << 16 >> 16"), number(b.choose.pick(&[2, 2, 3, 1, 0]))),
        1 => (number(b.choose.pick(&[2, -2, -1])), compound!("{x} & 31")),
        _ => {
            let bases = list(b, 4, |b| {
                number(b.choose.pick(&[
                    "-0",
                    "-0",
                    "-Infinity",
                    "-Infinity",
                    "0",
                    "4",
                    "0.25",
                    "-1",
                    "NaN",
                ]))
            });
            (atom!("[{bases}][{x} & 3]"), number(b.choose.pick(&["0.5", "0.5", "-0.5", "2", "-1"])))
        }
    }
}

pub fn power(b: &mut Builder, ty: Ty) -> Option<Expr> {
    let (base, exponent) = exact_power_operands(b, ty);
    if b.choose.percent(40) {
        return Some(compound!("{} ** {exponent}", base.base()));
    }
    b.assumptions.push(Assumption::Builtin("Math.pow".to_owned()));
    Some(atom!("Math.pow({}, {})", base.bare, exponent.bare).loaded())
}

pub fn power_probe(b: &mut Builder) -> Option<()> {
    let value = power(b, Ty::Num)?;
    super::variables::bind(b, Ty::Num, &value);
    Some(())
}

pub fn conversion(b: &mut Builder, _: Ty) -> Option<Expr> {
    let value = b.expr(Ty::Any);
    Some(match b.choose.below(4) {
        0 => atom!("Number({})", value.bare),
        1 => Expr::prefix("+", &value),
        _ => Expr::binary(&value, arithmetic_operator(b, Ty::Num), &b.leaf(Ty::Num)),
    })
}
