//! Literal values: tame ones for warm-up, and the boundaries at which optimizations go wrong.

use crate::builder::Builder;
use crate::expr::{Binding, Expr, Ty};
use crate::features::Feature;

/// The int32 values behind most mistakes. They are drawn more often than the rest.
const INT_EXTREMES: &[&str] =
    &["0", "0", "-1", "-1", "1", "-2147483648", "-2147483648", "2147483647"];
const INT_BOUNDARIES: &str = "-2 -3 -4 -7 -8 15 16 31 32 33 -32 127 128 -128 -129 255 256 -256 32767 32768 65535 \
    65536 -65536 46341 94906267 123456789 1073741823 1073741824 -1073741824 2147483646 -2147483647";
const DOUBLE_EXTREMES: &[&str] =
    &["-0", "-0", "NaN", "NaN", "Infinity", "-Infinity", "0", "-0.5", "0.49999999999999994"];
const DOUBLE_BOUNDARIES: &str = "0.5 -1.5 2.5 -2.5 0.1 -0.25 5e-324 -5e-324 254.5 2147483647.5 \
    2147483648 -2147483649 4294967295 4294967296 4294967297 16777217 4503599627370497 9007199254740991 \
    9007199254740992 -9007199254740991 9223372036854775808 1e21 1.7976931348623157e308";
const TAME_DOUBLES: &[&str] = &["0.5", "1.5", "2.25", "-0.75", "3.5", "-2.5", "0.1", "7.75"];
const TAME_STRINGS: &[&str] = &["a", "b", "ab", "abc", "bird", "12", "strike"];
const ODD_STRINGS: &[&str] =
    &["", "", "0", "-0", "7", " 3 ", "1.5", "0x10", "\\xe9", "\\u20acx", "\\ud83d\\udc26"];
const ODDBALLS: &[&str] = &["undefined", "undefined", "null", "true", "false"];
/// Objects whose conversion shows.
pub const OBSERVED: &str = "{ valueOf: () => seen.push(\"valueOf\") & 0 }";
pub const THROWING: &str = "{ valueOf: 0, toString: 0 }";
const OBJECTS: &[&str] =
    &["{}", "[]", "[2]", "Object(3)", "Object(\"4\")", OBSERVED, OBSERVED, THROWING];

pub fn number(value: impl ToString) -> Expr {
    Expr::new(value.to_string(), Binding::Prefix)
}

fn word(b: &mut Builder, words: &str) -> Expr {
    number(b.choose.pick(&words.split(' ').collect::<Vec<_>>()))
}

/// A value that passes every speculation on a scalar type.
pub fn tame(b: &mut Builder, ty: Ty) -> Expr {
    match ty {
        Ty::Int if b.choose.percent(20) => number(b.choose.between(-9, 40)),
        Ty::Int => number(b.choose.between(1, 7)),
        Ty::Num => number(b.choose.pick(TAME_DOUBLES)),
        Ty::Bool => atom!("{}", b.choose.percent(50)),
        Ty::Str => atom!("\"{}\"", b.choose.pick(TAME_STRINGS)).loaded(),
        _ => wild(b),
    }
}

/// An edge case that still has the scalar type.
pub fn boundary(b: &mut Builder, ty: Ty) -> Expr {
    match ty {
        Ty::Int if b.choose.percent(55) => number(b.choose.pick(INT_EXTREMES)),
        Ty::Int => word(b, INT_BOUNDARIES),
        Ty::Num => match b.choose.below(8) {
            0 => boundary(b, Ty::Int),
            1..=4 => number(b.choose.pick(DOUBLE_EXTREMES)),
            _ => word(b, DOUBLE_BOUNDARIES),
        },
        Ty::Str => atom!("\"{}\"", b.choose.pick(ODD_STRINGS)).loaded(),
        _ => tame(b, ty),
    }
}

/// One of the few numbers that are behind most mistakes.
pub fn extreme(b: &mut Builder, ty: Ty) -> Expr {
    match ty {
        Ty::Int => number(b.choose.pick(INT_EXTREMES)),
        Ty::Num => number(b.choose.pick(DOUBLE_EXTREMES)),
        _ => boundary(b, ty),
    }
}

/// A value of either sign that seldom overflows, and falls anywhere in a small range.
pub fn mild(b: &mut Builder, ty: Ty) -> Expr {
    match ty {
        Ty::Int if b.choose.percent(70) => number(b.choose.between(-9, 0)),
        Ty::Int => number(b.choose.between(7, 33)),
        Ty::Num => number(b.choose.pick(&["-0.25", "-0.5", "-1.5", "-0", "0.5", "2.5", "NaN"])),
        _ => boundary(b, ty),
    }
}

/// A literal for a function body, at the program's own rate of boundary values.
pub fn mixed(b: &mut Builder, ty: Ty) -> Expr {
    if b.choose.percent(b.features.boundary_rate) { boundary(b, ty) } else { tame(b, ty) }
}

/// A primitive that is seldom a number.
pub fn primitive(b: &mut Builder) -> Expr {
    match b.choose.below(8) {
        0..=2 => atom!("{}", b.choose.pick(ODDBALLS)),
        3..=6 => boundary(b, Ty::Str),
        _ => boundary(b, Ty::Num),
    }
}

/// Two int32 values at which one of the operators overflows, gives -0 or leaves the integers.
pub fn edge_pair(b: &mut Builder, operators: &[&str]) -> [String; 2] {
    const MIN: i32 = i32::MIN;
    const MAX: i32 = i32::MAX;
    let pairs: &[[i32; 2]] = match b.choose.pick_if_any(operators) {
        Some("+") => &[[MAX, 1], [MAX, MAX], [MAX, MAX], [MIN, -1], [MIN, MIN], [1, MAX]],
        Some("-") => &[[MIN, 1], [MAX, -1], [0, MIN], [MIN, MAX], [0, 0]],
        Some("*") => &[[0, -1], [-1, 0], [MIN, -1], [65536, 65536], [MAX, MAX]],
        Some("/") => &[[MIN, -1], [MIN, -1], [0, -1], [0, 0], [1, 0], [-7, 4]],
        Some("%") => &[[MIN, -1], [-4, 2], [-8, -8], [1, 0], [-7, 4]],
        _ => &[[-1, 0], [MIN, 32], [-1, -1], [1, 31], [MAX, MIN]],
    };
    b.choose.pick(pairs).map(|value| value.to_string())
}

/// A value of any type.
pub fn wild(b: &mut Builder) -> Expr {
    match b.choose.below(10) {
        0 | 1 if b.has(Feature::Hooks) => atom!("sly").loaded(),
        0..=3 => atom!("{}", b.choose.pick(ODDBALLS)),
        4 | 5 => boundary(b, Ty::Str),
        6 => compound!("{}", b.choose.pick(OBJECTS)).loaded(),
        7 => compound!("{OBSERVED}").loaded(),
        8 => tame(b, Ty::Int),
        _ => boundary(b, Ty::Num),
    }
}

/// A value that a place of this scalar type has not seen during warm-up.
pub fn wider(b: &mut Builder, ty: Ty) -> Expr {
    match (ty, b.choose.below(4)) {
        _ if b.features.recipe.without_widening => boundary(b, ty),
        (Ty::Int, 0) => tame(b, Ty::Num),
        (Ty::Int, 1) => boundary(b, Ty::Num),
        _ => wild(b),
    }
}

/// `count` values separated by commas.
pub fn list(b: &mut Builder, count: i64, mut value: impl FnMut(&mut Builder) -> Expr) -> String {
    (0..count).map(|_| value(b).bare).collect::<Vec<_>>().join(", ")
}

/// An array literal of some element kind.
pub fn array(b: &mut Builder) -> Expr {
    let ty = b.choose.pick(&[Ty::Int, Ty::Int, Ty::Int, Ty::Num, Ty::Num, Ty::Any]);
    let length = b.choose.pick(&[3, 4, 4, 5, 7]);
    let mut elements: Vec<_> = (0..=length).map(|_| mixed(b, ty).bare).collect();
    if b.choose.percent(30) {
        elements[b.choose.below(length.min(4))].clear();
    }
    atom!("[{}]", elements.join(", ")).loaded()
}
