//! Works out what a numeric expression will give, so that a test can sit right on its edge.
//!
//! An optimizer that takes a range to be too narrow shows it only when it folds a comparison with a
//! value that it has left out. That is nearly always the least or the greatest that really occurs.
//! Each *lane* stands for one call. A wrong guess costs nothing but a duller test.

use std::rc::Rc;

use birdstrike_syntax::ast::{Expr, Key};

use crate::scopes::Scopes;

pub const LANES: usize = 100;

pub fn of(expr: &Expr, scopes: &Scopes) -> Rc<[f64]> {
    let lanes = |value: &dyn Fn(usize) -> f64| (0..LANES).map(value).collect();
    let unknown = || lanes(&|lane| (lane % 8) as f64);
    match expr {
        Expr::Number(value) => lanes(&|_| *value),
        Expr::Name(name) => {
            scopes.find(name).and_then(|it| it.samples.clone()).unwrap_or_else(unknown)
        }
        Expr::Prefix(operator, operand) => {
            of(operand, scopes).iter().map(|&x| unary(operator, x)).collect()
        }
        Expr::Binary(left, operator, right) => {
            let (left, right) = (of(left, scopes), of(right, scopes));
            lanes(&|lane| binary(left[lane], operator, right[lane]))
        }
        Expr::Sequence(items) if let Some(last) = items.last() => of(last, scopes),
        Expr::Conditional(parts) => {
            let [test, yes, no] = parts.each_ref().map(|part| of(part, scopes));
            lanes(&|lane| if is_truthy(test[lane]) { yes[lane] } else { no[lane] })
        }
        Expr::Call(callee, arguments) if let Expr::Member(_, Key::Name(function)) = &**callee => {
            let mut arguments = arguments.iter().map(|argument| of(argument, scopes));
            let first = arguments.next().unwrap_or_else(unknown);
            let first = lanes(&|lane| unary(function, first[lane]));
            arguments.fold(first, |a, b| lanes(&|lane| binary(a[lane], function, b[lane])))
        }
        _ => unknown(),
    }
}

pub fn has_minus_zero(samples: &[f64]) -> bool {
    samples.iter().any(|it| *it == 0.0 && it.is_sign_negative())
}

/// How much there is to get wrong about a value. One that is always the same has the least.
pub fn interest(samples: &[f64]) -> usize {
    if samples.iter().all(|it| it.to_bits() == samples[0].to_bits()) {
        return 0;
    }
    let has = |test: fn(f64) -> bool| usize::from(samples.iter().any(|&it| test(it)));
    1 + usize::from(has_minus_zero(samples))
        + has(f64::is_nan)
        + has(|it| it.abs() > f64::from(i32::MAX))
}

fn is_truthy(x: f64) -> bool {
    x != 0.0 && !x.is_nan()
}

fn int32(x: f64) -> i32 {
    (x % 4294967296.0) as i64 as i32
}

fn unary(operator: &str, x: f64) -> f64 {
    match operator {
        "-" => -x,
        "~" => (!int32(x)).into(),
        "!" => (!is_truthy(x)).into(),
        "abs" => x.abs(),
        "ceil" => x.ceil(),
        "floor" => x.floor(),
        "round" => (x + 0.5).floor(),
        "trunc" => x.trunc(),
        "sqrt" => x.sqrt(),
        "fround" => (x as f32).into(),
        "sign" if is_truthy(x) => x.signum(),
        "clz32" => int32(x).leading_zeros().into(),
        _ => x,
    }
}

fn binary(x: f64, operator: &str, y: f64) -> f64 {
    let (a, b) = (int32(x), int32(y));
    match operator {
        "+" => x + y,
        "-" => x - y,
        "*" => x * y,
        "/" => x / y,
        "%" => x % y,
        "**" | "pow" if y == 2.0 => x * x,
        "**" | "pow" if y == 0.5 => x.sqrt(),
        "&" => (a & b).into(),
        "|" => (a | b).into(),
        "^" => (a ^ b).into(),
        "<<" => a.wrapping_shl(b as u32).into(),
        ">>" => a.wrapping_shr(b as u32).into(),
        ">>>" => (a as u32).wrapping_shr(b as u32).into(),
        "imul" => a.wrapping_mul(b).into(),
        "min" if y < x => y,
        "max" if y > x => y,
        "<" => (x < y).into(),
        "<=" => (x <= y).into(),
        ">" => (x > y).into(),
        ">=" => (x >= y).into(),
        "==" | "===" => (x == y).into(),
        "!=" | "!==" => (x != y).into(),
        "&&" if is_truthy(x) => y,
        "||" if !is_truthy(x) => y,
        _ => x,
    }
}
