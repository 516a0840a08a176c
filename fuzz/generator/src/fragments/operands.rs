//! Operands for single operations, by what the optimizer can know of them.

use super::{arrays, control, ranges};
use crate::builder::Builder;
use crate::expr::{Expr, Ty};
use crate::features::Feature;
use crate::literals::{boundary, extreme, mixed, number, primitive};

#[derive(Clone, Copy)]
pub enum Class {
    /// Known from feedback alone. The driver's edge cases arrive unchanged.
    Parameter,
    Variable,
    Int32,
    Uint32,
    SmallRange,
    /// A range of fractions, of infinities or of integers with -0, that excludes NaN.
    Scaled,
    /// One of two edge cases, both of which warm-up may see.
    Choice,
    Oddball,
    Text,
    Element,
}

impl Class {
    pub fn draw(b: &mut Builder, ty: Ty) -> Class {
        let (is_int, has) = (usize::from(ty == Ty::Int), |it| usize::from(b.has(it)));
        let classes = [
            (Class::Parameter, 12),
            (Class::Variable, 1),
            (Class::Int32, 5 * is_int),
            (Class::Uint32, 3 * is_int),
            (Class::SmallRange, 4 * is_int),
            (Class::Scaled, 7 - 4 * is_int),
            (Class::Choice, 5 - 3 * is_int),
            (Class::Oddball, 2 * has(Feature::Widening)),
            (Class::Text, has(Feature::Strings)),
            (Class::Element, 2 * has(Feature::TypedArrays)),
        ];
        b.choose.weighted(&classes, |class| class.1).0
    }

    /// The two positions differ in which parameter they read.
    pub fn operand(self, b: &mut Builder, ty: Ty, position: usize) -> Expr {
        let (plain, integer) = (parameter(b, ty, position), parameter(b, Ty::Int, position));
        match self {
            Class::Parameter => plain,
            Class::Variable => b.operand(ty),
            Class::Int32 => {
                compound!("{integer} {}", b.choose.pick(&["| 0", "| 1", "| 1", "^ 1", "& -2"]))
            }
            Class::Uint32 => compound!("{integer} >>> 0"),
            Class::SmallRange => ranges::of(b, &integer),
            Class::Scaled if ty == Ty::Int => {
                compound!("({integer} & 3) * {}", b.choose.pick(&[-1, -1, -2, 0]))
            }
            Class::Scaled => {
                let scales = [
                    "* 1e308",
                    "* -1e308",
                    "* 1e308",
                    "/ 4",
                    "/ -8",
                    "* 0.25 - 0.5",
                    "- 4.5",
                    "* 5e-324",
                ];
                let integer = if b.choose.percent(50) {
                    compound!("{integer} | 0")
                } else {
                    ranges::of(b, &integer)
                };
                compound!("{integer} {}", b.choose.pick(&scales))
            }
            Class::Choice => {
                let (first, second) = match b.choose.below(3) {
                    0 if ty == Ty::Num => {
                        b.choose.pick(&[("Infinity", "-Infinity"), ("0", "-0"), ("Infinity", "0")])
                    }
                    _ => {
                        return compound!(
                            "{} ? {} : {}",
                            b.leaf(Ty::Bool),
                            extreme(b, ty),
                            boundary(b, ty)
                        );
                    }
                };
                compound!("{} ? {first} : {second}", b.leaf(Ty::Bool))
            }
            Class::Oddball => {
                let test =
                    if b.choose.percent(50) { b.leaf(Ty::Bool).bare } else { control::cold(b) };
                compound!("({test}) ? {} : {plain}", primitive(b)).loaded()
            }
            Class::Text => {
                compound!("{} ? {} : {plain}", b.leaf(Ty::Bool), mixed(b, Ty::Str)).loaded()
            }
            Class::Element => arrays::typed_load(b, ty).unwrap_or(plain),
        }
    }
}

/// The first or second parameter of the type, or else any variable.
pub fn parameter(b: &mut Builder, ty: Ty, position: usize) -> Expr {
    let is_parameter = |name: &str| matches!(name, "x" | "y" | "z" | "w");
    let parameters: Vec<_> =
        b.variables.iter().filter(|v| v.ty == ty && is_parameter(&v.name)).collect();
    match parameters.get(position).or(parameters.first()) {
        Some(parameter) => parameter.read(),
        None => b.operand(ty),
    }
}

/// A constant for which some rule may have a special case.
pub fn constant(b: &mut Builder, ty: Ty, is_shift: bool) -> Expr {
    match b.choose.below(8) {
        _ if is_shift => number(b.choose.pick(&[0, 0, 1, 2, 16, 30, 31, 32, 32, 33, 63, -1])),
        0 | 1 => boundary(b, ty),
        2..=4 => number(b.choose.pick(&["0", "0", "0", "-0", "1", "-1", "-1", "0.5"])),
        _ => number(b.choose.pick(&[2, 2, 4, 4, 8, -2, -4, -8, 3, 7, 256])),
    }
}
