//! Values whose range the typer can infer, and tests near the ends of that range.

use super::variables::bind;
use crate::builder::Builder;
use crate::expr::{Expr, Ty};
use crate::literals::{boundary, list, number, tame};

const COMPARISONS: &[&str] = &["<", "<=", ">", ">=", "===", "!=="];

/// The range only aims the tests, so it need not be sound.
struct Ranged {
    expr: Expr,
    low: i64,
    high: i64,
}

impl Ranged {
    fn constant(value: i64) -> Self {
        Ranged { expr: number(value), low: value, high: value }
    }

    fn spanning(expr: Expr, values: &[i64]) -> Self {
        let clamped = values.iter().map(|&value| value.clamp(-1 << 53, 1 << 53));
        Ranged { expr, low: clamped.clone().min().unwrap_or(0), high: clamped.max().unwrap_or(0) }
    }
}

fn source(b: &mut Builder) -> Ranged {
    let x = b.varying();
    narrowed(b, &x)
}

fn narrowed(b: &mut Builder, x: &Expr) -> Ranged {
    let (min, max) = (i64::from(i32::MIN), i64::from(i32::MAX));
    let small = b.choose.pick(&[1, 3, 3, 7, 7, 15, 255]);
    let (expr, low, high) = match b.choose.below(20) {
        0..=2 => (compound!("{x} & {small}"), 0, small),
        3 => (compound!("({x} & {small}) - {}", small / 2 + 1), -small / 2 - 1, small / 2),
        4 => (compound!("{x} & {}", -small - 1), min, max - small),
        5 => (compound!("{x} | 0"), min, max),
        6 => (compound!("{x} >>> 0"), 0, max - min),
        7 => (compound!("{x} >> 29"), -4, 3),
        8 => (compound!("({x} | 0) % {}", small + 1), -small, small),
        9 => (compound!("({x} & {small}) + {}", max - small + 1), max - small + 1, max + 1),
        10 => (compound!("({x} & {small}) + {min}"), min, min + small),
        15..=17 => {
            let (mask, offset) =
                (b.choose.pick(&[1, 3, 3, 7]), b.choose.pick(&[1, 1, 2, 3, 5, -1, -5]));
            (compound!("({x} & {mask}) + {offset}"), offset, mask + offset)
        }
        18 | 19 => {
            let count = b.choose.pick(&[3, 5, 5, 6, 9]);
            (compound!("({x} & 255) % {count}"), 0, count - 1)
        }
        12 => (atom!("Math.clz32({x})").loaded(), 0, 32),
        13 => (compound!("{x} >>> 29"), 0, 7),
        14 => (compound!("{x} | {}", -small - 1), -small - 1, -1),
        _ => {
            let (first, second) = (b.choose.between(-3, 1), b.choose.between(0, 5));
            (
                compound!("{} ? {first} : {second}", b.leaf(Ty::Bool)),
                first.min(second),
                first.max(second),
            )
        }
    };
    Ranged { expr, low, high }
}

fn ranged(b: &mut Builder, steps: usize) -> Ranged {
    if steps == 0 {
        return source(b);
    }
    let left = ranged(b, steps - 1);
    let (low, high) = (left.low, left.high);
    let right = if b.choose.percent(60) {
        source(b)
    } else {
        Ranged::constant(b.choose.pick(&[-8, -2, -1, 0, 1, 2, 3, 5, 28, 30, 31]))
    };
    let corners = |expr: Expr, apply: fn(i64, i64) -> i64| {
        Ranged::spanning(
            expr,
            &[
                apply(low, right.low),
                apply(low, right.high),
                apply(high, right.low),
                apply(high, right.high),
            ],
        )
    };
    let infix = |operator, apply| corners(Expr::binary(&left.expr, operator, &right.expr), apply);
    let math = |name: &str, apply| {
        corners(atom!("Math.{name}({}, {})", left.expr.bare, right.expr.bare).loaded(), apply)
    };
    match b.choose.below(16) {
        0 => infix("+", |x, y| x + y),
        1 => infix("-", |x, y| x - y),
        2 | 3 => infix("*", i64::saturating_mul),
        4 => infix("%", |x, y| x.checked_rem(y).unwrap_or(0)),
        5 => infix("/", |x, y| x.checked_div(y).unwrap_or(0)),
        6 | 14 => infix("|", |x, y| (x as i32 | y as i32).into()),
        7 => infix("&", |x, y| (x as i32 & y as i32).into()),
        8 => infix("^", |x, y| (x as i32 ^ y as i32).into()),
        9 => infix("<<", |x, y| (x as i32).wrapping_shl(y as u32).into()),
        10 => infix(">>", |x, y| (x as i32).wrapping_shr(y as u32).into()),
        11 => infix(">>>", |x, y| (x as u32).wrapping_shr(y as u32).into()),
        12 if b.choose.percent(50) => math("min", i64::min),
        12 => math("max", i64::max),
        13 => Ranged::spanning(Expr::prefix("-", &left.expr), &[-low, -high]),
        _ => Ranged::spanning(
            atom!("Math.abs({})", left.expr.bare).loaded(),
            &[low.max(0), low.abs(), high.abs()],
        ),
    }
}

/// A test that a slightly wrong range would fold the wrong way.
fn edge_test(b: &mut Builder, value: &Expr, range: &Ranged) -> Expr {
    let (low, high) = (range.low, range.high);
    let (operator, bound) = match b.choose.below(13) {
        0 | 10 => ("<", low),
        1 | 11 | 12 => (">", high),
        2 => ("<=", low),
        3 => (">=", high),
        4 => ("<", 0),
        5 => (">", i32::MAX.into()),
        6 => return atom!("Object.is({}, {})", value.bare, b.choose.pick(&["-0", "-0", "NaN"])),
        _ => (
            b.choose.pick(COMPARISONS),
            b.choose.pick(&[low, high, (low + high) / 2]) + b.choose.between(-1, 1),
        ),
    };
    Expr::binary(value, operator, &number(bound))
}

/// `x`, cut down to some range.
pub fn of(b: &mut Builder, x: &Expr) -> Expr {
    narrowed(b, x).expr
}

pub fn value(b: &mut Builder, _: Ty) -> Option<Expr> {
    Some(ranged(b, 1).expr)
}

pub fn test(b: &mut Builder, _: Ty) -> Option<Expr> {
    let range = ranged(b, 1);
    Some(edge_test(b, &range.expr, &range))
}

/// An index whose range is near an array's bounds.
pub fn index(b: &mut Builder) -> Expr {
    let steps = b.choose.below(2);
    ranged(b, steps).expr
}

pub fn probe(b: &mut Builder) -> Option<()> {
    let steps = b.choose.pick(&[1, 1, 2]);
    let range = ranged(b, steps);
    let value = bind(b, Ty::Int, &range.expr);
    for _ in 0..2 {
        let test = edge_test(b, &value, &range);
        bind(b, Ty::Bool, &test);
    }
    Some(())
}

/// One operation, and tests of both ends of its range.
pub fn single_test(b: &mut Builder) {
    let range = ranged(b, 1);
    let name = b.fresh("v");
    emit!(b, "const {name} = {};", range.expr.bare);
    bind(b, Ty::Bool, &compound!("{name} < {} || {name} > {}", range.low, range.high));
    let test = edge_test(b, &atom!("{name}"), &range);
    bind(b, Ty::Bool, &test);
}

/// Indexes something of a known length that is just, or just not, enough for the index's range.
pub fn bounds_probe(b: &mut Builder) -> Option<()> {
    let mut candidates = (0..6).map(|attempt| ranged(b, usize::from(attempt < 2)));
    let range = candidates.find(|range| range.low >= -4 && (1..=16).contains(&range.high))?;
    let length = range.high + b.choose.pick(&[0, 0, 1]);
    let (index, letters) = (range.expr.bare, &"abcdefghijklmnopq"[..length as usize]);
    let element = match b.choose.below(5) {
        0 => atom!("\"{letters}\".charCodeAt({index})"),
        1 => atom!("\"{letters}\"[{index}]"),
        _ => {
            let ty = b.number_type();
            atom!("[{}][{index}]", list(b, length, |b| tame(b, ty)))
        }
    };
    bind(b, Ty::Any, &element.loaded());
    Some(())
}

/// Tests a value again under a branch that has narrowed it, after code that may have changed it.
pub fn guarded(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let x = b.variable(|v| v.ty.fits(Ty::Num))?.name;
    let bound =
        if b.choose.percent(70) { number(b.choose.between(0, 6)) } else { boundary(b, Ty::Int) };
    emit!(b, "if ({x} {} {bound}) {{", b.choose.pick(COMPARISONS));
    b.block();
    emit!(b, "seen.push({x} {} {bound});", b.choose.pick(COMPARISONS));
    emit!(b, "}} else {{\nseen.push({x} {} {bound});\n}}", b.choose.pick(COMPARISONS));
    Some(())
}
