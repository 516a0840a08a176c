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

/// The least and the greatest that are not NaN.
pub fn extremes(samples: &[f64]) -> [f64; 2] {
    [f64::min, f64::max].map(|extreme| samples.iter().copied().fold(f64::NAN, extreme))
}

pub fn has_nan(samples: &[f64]) -> bool {
    samples.iter().any(|it| it.is_nan())
}

fn leaves_int32(samples: &[f64]) -> bool {
    samples.iter().any(|&it| it < f64::from(i32::MIN) || it > f64::from(i32::MAX))
}

/// How much there is to get wrong about a value. One that is always the same has the least.
pub fn interest(samples: &[f64]) -> usize {
    if samples.iter().all(|it| it.to_bits() == samples[0].to_bits()) {
        return 0;
    }
    1 + [has_minus_zero, has_nan, leaves_int32].iter().filter(|has| has(samples)).count()
}

/// What an operation makes of its operands, as far as a typing rule has to tell cases apart.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outcome {
    /// Whether the result has -0, NaN or a number outside int32, though no operand has.
    arises: [bool; 3],
    /// Whether the result goes beyond what the ends of the operands' ranges give.
    peaks_inside: bool,
    has_negative_operand: bool,
}

impl Outcome {
    pub fn weight(self) -> usize {
        if self.peaks_inside || self.arises.contains(&true) { 3 } else { 1 }
    }
}

/// The results of an operator or a `Math` function on one or two operands.
pub fn outcome(operator: &str, operands: &[&[f64]]) -> (Rc<[f64]>, Outcome) {
    let apply =
        |x, y| if operands.len() == 1 { unary(operator, x) } else { binary(x, operator, y) };
    let (left, right) = (operands[0], operands[operands.len() - 1]);
    let result: Rc<[f64]> = left.iter().zip(right).map(|(&x, &y)| apply(x, y)).collect();
    let [xs, ys, reached] = [left, right, &result].map(extremes);
    let ends = extremes(xs.map(|x| ys.map(|y| apply(x, y))).as_flattened());
    let arises = [has_minus_zero, has_nan, leaves_int32]
        .map(|has| has(&result) && !has(left) && !has(right));
    let peaks_inside = reached[0] < ends[0] || reached[1] > ends[1];
    (result, Outcome { arises, peaks_inside, has_negative_operand: xs[0] < 0.0 || ys[0] < 0.0 })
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
