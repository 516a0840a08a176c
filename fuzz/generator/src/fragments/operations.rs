//! One operation at a time, in every combination of operator, kind of operand and kind of use.
//!
//! The optimizer decides by what it knows of the operands, and by how much of the result is needed.
//! Operands are mostly parameters, so that the driver's edge cases reach the operation unchanged.

use super::conditions::{COMPARISONS, classify};
use super::control::cold;
use super::numbers::{BIT_OPERATORS, EXACT_MATH, math_function};
use super::variables::bind;
use super::{arrays, ranges};
use crate::builder::Builder;
use crate::expr::{Expr, Ty};
use crate::features::Feature;
use crate::literals::{boundary, extreme, number};

const ARITHMETIC: &[&str] = &["+", "+", "-", "*", "*", "/", "/", "%", "%"];
const SMALL_CONSTANTS: &[&str] =
    &["0", "0", "-0", "1", "-1", "-1", "2", "2", "4", "8", "-2", "-4", "3", "31", "32", "0.5"];

#[derive(Clone, Copy)]
enum Operator {
    Infix(&'static str),
    Prefix(&'static str),
    Comparison(&'static str),
    Math(&'static str, i64),
}

impl Operator {
    fn draw(b: &mut Builder) -> Operator {
        let emphasis = |feature| b.features.emphasis(feature);
        let (bits, math) = (1 + 2 * emphasis(Feature::Bits), 1 + 4 * emphasis(Feature::Math));
        let families = [(0, 8), (1, 1), (2, 2), (3, bits), (4, math)];
        let like = match b.choose.weighted(&families, |family| family.1).0 {
            0 => Operator::Infix("+"),
            1 => Operator::Prefix("-"),
            2 => Operator::Comparison("<"),
            3 => Operator::Infix("|"),
            _ => Operator::Math("abs", 1),
        };
        like.sibling(b)
    }

    /// An operator of the same family, which the optimizer may tell from this one only by a parameter.
    fn sibling(self, b: &mut Builder) -> Operator {
        match self {
            Operator::Infix(text) if BIT_OPERATORS.contains(&text) => {
                Operator::Infix(b.choose.pick(BIT_OPERATORS))
            }
            Operator::Infix(_) => Operator::Infix(b.choose.pick(ARITHMETIC)),
            Operator::Prefix(_) => Operator::Prefix(b.choose.pick(&["-", "-", "-", "~", "+"])),
            Operator::Comparison(_) => Operator::Comparison(b.choose.pick(COMPARISONS)),
            Operator::Math(..) => {
                let (name, count) = b.choose.pick(EXACT_MATH);
                Operator::Math(name, if count == 2 && b.choose.percent(15) { 3 } else { count })
            }
        }
    }

    /// The type of operand that gives the operator something to do.
    fn operand_type(self, b: &mut Builder) -> Ty {
        match self {
            Operator::Math("round" | "floor" | "ceil" | "trunc" | "fround", _) => Ty::Num,
            Operator::Math(..) | Operator::Comparison(_) => b.choose.pick(&[Ty::Int, Ty::Num]),
            _ => b.number_type(),
        }
    }

    fn apply(self, b: &mut Builder, [x, y]: &[Expr; 2]) -> Expr {
        match self {
            Operator::Infix(text) | Operator::Comparison(text) => Expr::binary(x, text, y),
            Operator::Prefix(text) => Expr::prefix(text, x),
            Operator::Math(name, count) => {
                let arguments = [x.bare.clone(), y.bare.clone(), parameter(b, Ty::Num, 0).bare];
                let arguments = arguments[..count as usize].join(", ");
                atom!("{}({arguments})", math_function(b, name)).loaded()
            }
        }
    }
}

/// The first or second parameter, or else any variable. A double comes from one that takes doubles.
fn parameter(b: &mut Builder, ty: Ty, position: usize) -> Expr {
    let name = ["x", "y"][position];
    let own = b.variable(|v| v.name == name && v.ty == ty);
    let any = |b: &mut Builder| b.variable(|v| v.name.len() == 1 && v.name != "n" && v.ty == ty);
    own.or_else(|| any(b)).map_or_else(|| b.operand(ty), |variable| variable.read())
}

fn operand(b: &mut Builder, ty: Ty, position: usize) -> Expr {
    let plain = parameter(b, ty, position);
    match b.choose.below(20) {
        0 | 1 => ranges::source_value(b),
        2 => compound!("{} >>> 0", parameter(b, Ty::Int, position)),
        // The typer knows both values, and warm-up may see both.
        3 | 4 => compound!("{} ? {} : {}", b.leaf(Ty::Bool), extreme(b, ty), boundary(b, ty)),
        5 if b.has(Feature::Widening) => {
            let oddball = b.choose.pick(&["undefined", "null", "true", "false"]);
            compound!("{} ? {oddball} : {plain}", b.leaf(Ty::Bool)).loaded()
        }
        6 => arrays::typed_load(b, ty).unwrap_or(plain),
        7 if ty == Ty::Num => {
            compound!("{} / {}", parameter(b, Ty::Int, 0), b.choose.pick(&[2, -4]))
        }
        8 => b.operand(ty),
        _ => plain,
    }
}

fn operands(b: &mut Builder, ty: Ty) -> [Expr; 2] {
    let constant = |b: &mut Builder| {
        if b.choose.percent(65) { number(b.choose.pick(SMALL_CONSTANTS)) } else { boundary(b, ty) }
    };
    let first = b.choose.below(2);
    match b.choose.below(16) {
        0 | 1 => [boundary(b, ty), constant(b)],
        2 => [constant(b), operand(b, ty, first)],
        3..=7 => [operand(b, ty, first), constant(b)],
        8 => [(); 2].map(|()| parameter(b, ty, first)),
        _ => [operand(b, ty, first), operand(b, ty, 1 - first)],
    }
}

fn truncate(b: &mut Builder, value: &Expr) -> Expr {
    let mut value = value.clone();
    if b.choose.percent(30) {
        let ty = b.number_type();
        value = Expr::binary(&value, b.choose.pick(&["+", "+", "-", "*"]), &b.leaf(ty));
    }
    compound!("{value} {}", b.choose.pick(&["| 0", "| 0", "| 0", ">>> 0", ">> 1", "& 255"]))
}

/// A test that the typer may answer from the result's type alone.
fn test(b: &mut Builder, value: &Expr, operand: &Expr) -> Expr {
    let edges = ["< 0", ">= 0", "> 2147483647", "<= 2147483647", "< -2147483648", "=== 0", "> 31"];
    match b.choose.below(5) {
        0 | 1 => classify(b, value),
        2 => Expr::binary(value, b.choose.pick(COMPARISONS), operand),
        _ => compound!("{value} {}", b.choose.pick(&edges)),
    }
}

/// Names a value that nothing is to use, unless the caller does.
fn hide(b: &mut Builder, value: &Expr) -> Expr {
    let name = b.fresh("v");
    emit!(b, "const {name} = {};", value.bare);
    atom!("{name}").with_text(value.text)
}

fn consume(b: &mut Builder, value: &Expr, operand: &Expr) {
    let (ty, result) = match b.choose.below(16) {
        0..=2 => (Ty::Int, truncate(b, value)),
        3..=5 => (Ty::Bool, test(b, value, operand)),
        // Only the interpreter, after a deopt, needs all of the value.
        6 | 7 => {
            let value = hide(b, value);
            emit!(b, "if ({}) seen.push({value});", cold(b));
            (Ty::Int, truncate(b, &value))
        }
        8 => {
            let value = bind(b, Ty::Num, value);
            (Ty::Bool, test(b, &value, operand))
        }
        9 => {
            let outer = Operator::draw(b);
            let constant = number(b.choose.pick(SMALL_CONSTANTS));
            (Ty::Num, outer.apply(b, &[value.clone(), constant]))
        }
        _ => (Ty::Num, value.clone()),
    };
    bind(b, ty, &result);
}

fn observe(b: &mut Builder, operator: Operator, operands: &[Expr; 2]) {
    let value = operator.apply(b, operands);
    match operator {
        Operator::Comparison(_) if b.choose.percent(55) => {
            bind(b, Ty::Bool, &Expr::prefix("!", &value));
        }
        Operator::Comparison(_) => drop(bind(b, Ty::Bool, &value)),
        _ => consume(b, &value, &operands[0]),
    }
}

pub fn several(b: &mut Builder) -> Option<()> {
    for _ in 0..if b.frame.nesting > 1 { 1 } else { 3 } {
        let operator = Operator::draw(b);
        let ty = operator.operand_type(b);
        let operands = operands(b, ty);
        observe(b, operator, &operands);
    }
    Some(())
}

/// Two operations that value numbering could take for one.
pub fn twins(b: &mut Builder) -> Option<()> {
    let mut operator = Operator::draw(b);
    let ty = operator.operand_type(b);
    let mut operands = operands(b, ty);
    observe(b, operator, &operands);
    match b.choose.below(6) {
        0 => operands.reverse(),
        1 => operands[1] = number(b.choose.pick(SMALL_CONSTANTS)),
        // The uses differ.
        2 => {}
        _ => operator = operator.sibling(b),
    }
    observe(b, operator, &operands);
    Some(())
}

/// One operator twice with constants, which the optimizer may join.
pub fn chain(b: &mut Builder, _: Ty) -> Option<Expr> {
    let operator = b.choose.pick(&["+", "+", "-", "*", "&", "|", "^", "<<", ">>", ">>>"]);
    let position = b.choose.below(2);
    let mut value = operand(b, Ty::Int, position);
    let truncates_each = b.choose.percent(50);
    for _ in 0..2 {
        let constant = match b.choose.percent(70) {
            true => number(b.choose.pick(&[1, 2, 3, 5, 12, 16, 24, 31])),
            false => boundary(b, Ty::Int),
        };
        value = Expr::binary(&value, operator, &constant);
        if truncates_each && !BIT_OPERATORS.contains(&operator) {
            value = compound!("{value} | 0");
        }
    }
    Some(value)
}
