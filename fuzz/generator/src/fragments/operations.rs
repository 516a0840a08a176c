//! One operation at a time, in every combination of operator, kind of operand and kind of use.
//!
//! The optimizer decides by what it knows of the operands, and by how much of the result is needed.
//! Operands are mostly parameters, so that the driver's edge cases reach the operation unchanged.

use super::conditions::{COMPARISONS, classify};
use super::control::cold;
use super::loops;
use super::numbers::{BIT_OPERATORS, EXACT_MATH, math_function};
use super::operands::{Class, constant, parameter};
use super::variables::bind;
use crate::builder::{Body, Builder, Role};
use crate::expr::{Binding, Expr, Text, Ty};
use crate::features::Feature;
use crate::literals::{boundary, list, mild, number, primitive};

const ARITHMETIC: &[&str] = &["+", "+", "-", "*", "*", "/", "/", "%", "%"];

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
        let (bits, math) = (3 + emphasis(Feature::Bits), 4 + 2 * emphasis(Feature::Math));
        let families = [(0, 12), (1, 1), (2, 3), (3, bits), (4, math)];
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
                let is_odd = b.choose.percent(if matches!(name, "min" | "max") { 45 } else { 5 });
                Operator::Math(name, if is_odd { b.choose.pick(&[1, 3]) } else { count })
            }
        }
    }

    /// The type of operand that gives the operator something to do.
    fn operand_type(self, b: &mut Builder, double_rate: usize) -> Ty {
        match self {
            Operator::Math("round" | "floor" | "ceil" | "trunc" | "fround", _) => Ty::Num,
            Operator::Infix(text) if BIT_OPERATORS.contains(&text) && b.choose.percent(70) => {
                Ty::Int
            }
            _ if b.choose.percent(double_rate) => Ty::Num,
            _ => Ty::Int,
        }
    }

    fn is_shift(self) -> bool {
        matches!(self, Operator::Infix("<<" | ">>" | ">>>"))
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

fn operands(b: &mut Builder, operator: Operator, double_rate: usize) -> [Expr; 2] {
    let ty = operator.operand_type(b, double_rate);
    let (class, first) = (Class::draw(b, ty), b.choose.below(2));
    let left = class.operand(b, ty, first);
    match b.choose.below(16) {
        _ if matches!(operator, Operator::Prefix(_) | Operator::Math(_, 1)) => [left.clone(), left],
        0 => [constant(b, ty, false), left],
        1..=5 => [left, constant(b, ty, operator.is_shift())],
        6 | 7 if left.binding == Binding::Atom => [left.clone(), left],
        6..=12 => [left, class.operand(b, ty, 1 - first)],
        _ => [left, Class::draw(b, ty).operand(b, ty, 1 - first)],
    }
}

fn truncate(b: &mut Builder, value: &Expr) -> Expr {
    let mut value = value.clone();
    if b.choose.percent(40) {
        let ty = b.number_type();
        value = Expr::binary(&value, b.choose.pick(&["+", "+", "-", "*"]), &b.leaf(ty));
    }
    compound!("{value} {}", b.choose.pick(&["| 0", "| 0", "| 0", ">>> 0", ">> 1", "& 255"]))
}

/// A test that the typer may answer from the result's type alone.
fn test(b: &mut Builder, value: &Expr, operand: &Expr) -> Expr {
    let edges = ["< 0", ">= 0", "> 2147483647", "<= 2147483647", "< -2147483648", "=== 0", "> 31"];
    match b.choose.below(6) {
        0 | 1 | 5 => classify(b, value),
        2 => Expr::binary(value, b.choose.pick(COMPARISONS), operand),
        _ => compound!("{value} {}", b.choose.pick(&edges)),
    }
}

/// Names a value that nothing is to use, unless the caller does.
fn hide(b: &mut Builder, value: &Expr) -> Expr {
    let name = b.fresh("v");
    emit!(b, "const {name} = {};", value.bare);
    // After an effect, a deopt cannot compute the value again, and has to be handed it.
    if b.choose.percent(65) {
        emit!(b, "o0.a = {};", b.choose.below(8));
    }
    atom!("{name}").with_text(value.text)
}

fn consume(b: &mut Builder, value: &Expr, operand: &Expr) {
    let (ty, result) = match b.choose.below(22) {
        // Only the limits of an int32 tell whether the check behind a folded test has survived.
        19 | 20 => (Ty::Bool, compound!("{value} > 2147483647 || {value} < -2147483648")),
        0..=2 | 13 => (Ty::Int, truncate(b, value)),
        3..=5 | 12 => (Ty::Bool, test(b, value, operand)),
        // Only the interpreter, after a deopt, needs all of the value.
        6 | 7 | 21 => {
            let value = hide(b, value);
            emit!(b, "if ({}) seen.push({value});", cold(b));
            (Ty::Int, truncate(b, &value))
        }
        8 => {
            let value = bind(b, Ty::Num, value);
            (Ty::Bool, test(b, &value, operand))
        }
        11 => {
            let (value, operator) = (hide(b, value), b.choose.pick(&["+", "+", "-", "*"]));
            (Ty::Num, Expr::binary(&value, operator, &b.leaf(Ty::Int)))
        }
        9 => {
            let outer = Operator::draw(b);
            let constant = constant(b, Ty::Int, outer.is_shift());
            (Ty::Num, outer.apply(b, &[value.clone(), constant]))
        }
        // Each arm may get a copy of its own.
        10 => {
            let value = hide(b, value);
            let (first, second) =
                (truncate(b, &value), Expr::binary(&b.leaf(Ty::Int), "-", &value));
            (Ty::Num, compound!("{} ? {first} : {second}", b.leaf(Ty::Bool)))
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

/// `double_rate` is the percentage of operations on doubles, among those that take integers too.
pub fn single(b: &mut Builder, double_rate: usize) {
    let operator = Operator::draw(b);
    let mut operands = operands(b, operator, double_rate);
    // A deopt is then handed an operand that is not boxed, and may need more of it than the rest.
    let is_named = operands[0].binding == Binding::Compound && b.choose.percent(40);
    if is_named {
        operands[0] = hide(b, &operands[0]);
    }
    observe(b, operator, &operands);
    if is_named && b.choose.percent(50) {
        emit!(b, "if ({}) seen.push({});", cold(b), operands[0]);
    }
}

/// An operation on infinities, zeros or fractions that the typer knows of, and a test of whether it
/// has made a NaN or a -0 from them.
pub fn on_special_values(b: &mut Builder) {
    let operator = match b.choose.percent(55) {
        true => Operator::Infix(b.choose.pick(&["+", "+", "-", "*", "/", "%"])),
        false => Operator::Math("abs", 1).sibling(b),
    };
    let scales: &[&str] = match operator {
        Operator::Math(_, 1) => &["* 0.25", "/ 8", "- 0.5", "* 0.25 - 0.125", "* 1e308"],
        _ => &["* 1e308", "* 1e308", "* 1e308", "* 5e-324", "/ 2"],
    };
    let scale = b.choose.pick(scales);
    let operands = [0, 1].map(|position| match b.choose.percent(75) {
        true => compound!("(({} & 7) - 4) {scale}", parameter(b, Ty::Int, position)),
        false => Class::Choice.operand(b, Ty::Num, position),
    });
    let (value, name) = (operator.apply(b, &operands), b.fresh("v"));
    emit!(b, "const {name} = {};", value.bare);
    bind(b, Ty::Bool, &atom!("Object.is({name}, -0)"));
    let is_nan = b.choose.pick(&["Object.is(#, NaN)", "Number.isNaN(#)", "# !== #"]);
    bind(b, Ty::Bool, &compound!("{}", is_nan.replace('#', &name)));
}

/// An operation on a variable that holds primitives of all types.
pub fn generic(b: &mut Builder, variable: &str) {
    let operator = if b.choose.percent(40) { Operator::Infix("+") } else { Operator::draw(b) };
    let other = match b.choose.below(4) {
        0 | 1 => constant(b, Ty::Int, false),
        2 => primitive(b),
        _ => b.operand(Ty::Num),
    };
    let mut operands = [atom!("{variable}").loaded(), other];
    operands.rotate_left(b.choose.below(2));
    let value = operator.apply(b, &operands);
    bind(b, Ty::Any, &value);
}

/// The type of the second parameter sets the tone.
fn double_rate(b: &Builder) -> usize {
    if b.variables.iter().any(|v| v.name == "y" && v.ty == Ty::Num) { 85 } else { 10 }
}

pub fn several(b: &mut Builder) -> Option<()> {
    let count = if b.frame.nesting > 1 || b.frame.body == Body::Helper { 1 } else { 4 };
    // Every edge case reaches the first operation, since no other check has come before it.
    let starts_plainly = count > 1 && b.choose.percent(50);
    if starts_plainly {
        let ty = if double_rate(b) > 50 { Ty::Num } else { Ty::Int };
        let operands = [0, 1].map(|position| parameter(b, ty, position));
        let operator = Operator::Infix("+").sibling(b);
        observe(b, operator, &operands);
    }
    for _ in usize::from(starts_plainly)..count {
        single(b, double_rate(b));
    }
    Some(())
}

/// Updates in place, so that a deopt needs the value which the failed operation would replace.
pub fn accumulation(b: &mut Builder) -> Option<()> {
    let (name, ty) = (b.fresh("v"), b.number_type());
    let class = b.choose.pick(&[Class::Int32, Class::Int32, Class::Uint32, Class::Scaled]);
    emit!(b, "let {name} = {};", class.operand(b, Ty::Int, 0).bare);
    let update = |b: &mut Builder| {
        if b.choose.percent(50) {
            emit!(b, "o0.a = {};", b.choose.below(8));
        }
        let operator = b.choose.pick(&["+", "+", "+", "-", "*", "%"]);
        let step = if b.choose.percent(60) {
            compound!("{} | 0", parameter(b, ty, 1))
        } else {
            constant(b, ty, false)
        };
        emit!(b, "{name} {operator}= {};", step.bare);
    };
    if b.choose.percent(50) || loops::short(b, update).is_none() {
        update(b);
    }
    b.declare(&name, Ty::Num, Role::Constant, Text::Never);
    Some(())
}

/// Work for the optimizer's constant folder, which leaves next to nothing to compile. One operand
/// is a variable, since a front end may fold two literals itself.
pub fn folded(b: &mut Builder) -> Option<()> {
    let constants = [Ty::Int, Ty::Int, Ty::Num].map(|ty| {
        let value = if b.choose.percent(70) { boundary(b, ty) } else { mild(b, ty) };
        (ty, bind(b, ty, &value))
    });
    let results = list(b, 10, |b| {
        let (operator, (ty, left)) = (Operator::draw(b), b.choose.pick(&constants));
        let right = if b.choose.percent(30) {
            boundary(b, ty)
        } else {
            constant(b, ty, operator.is_shift())
        };
        operator.apply(b, &[left, right])
    });
    emit!(b, "seen.push({results});");
    Some(())
}

/// Operations that value numbering could take for one.
pub fn twins(b: &mut Builder) -> Option<()> {
    let compares = b.choose.percent(20);
    let mut operator = if compares { Operator::Comparison("<") } else { Operator::draw(b) };
    let mut operands = operands(b, operator, double_rate(b));
    for _ in 0..3 {
        observe(b, operator, &operands);
        match b.choose.below(8) {
            0 | 1 => operands.reverse(),
            2 => operands[1] = constant(b, Ty::Int, operator.is_shift()),
            // The uses differ.
            3 => {}
            _ => operator = operator.sibling(b),
        }
    }
    Some(())
}

/// One operator twice with constants, which the optimizer may join.
pub fn chain(b: &mut Builder, _: Ty) -> Option<Expr> {
    let operator = b.choose.pick(&["+", "+", "-", "*", "&", "|", "^", "<<", ">>", ">>>"]);
    let position = b.choose.below(2);
    let mut value = Class::draw(b, Ty::Int).operand(b, Ty::Int, position);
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
