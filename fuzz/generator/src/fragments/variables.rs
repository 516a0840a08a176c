//! Declaring, assigning and observing variables.

use super::conditions::COMPARISONS;
use super::control::{cold, rarely};
use super::loops;
use super::numbers::arithmetic_operator;
use crate::builder::{Builder, Role, Variable};
use crate::expr::{Expr, Text, Ty};
use crate::features::Feature;
use crate::literals::{OBSERVED, THROWING, mixed};

/// Gives a value a constant name.
pub fn bind(b: &mut Builder, ty: Ty, value: &Expr) -> Expr {
    let name = b.fresh("v");
    emit!(b, "const {name} = {};", value.bare);
    b.declare(&name, ty, Role::Constant, value.text);
    atom!("{name}").with_text(value.text)
}

/// Makes a value reach the output: exactly, or by arithmetic that has no effect on the heap.
pub fn observe(b: &mut Builder, value: &Expr) {
    match b.variable(|v| v.name == "n") {
        Some(_) if b.choose.percent(25) => emit!(b, "n = (n << 3) ^ {value};"),
        _ => emit!(b, "seen.push({});", value.bare),
    }
}

fn scalar_type(b: &mut Builder) -> Ty {
    match b.choose.below(10) {
        0 | 1 => Ty::Bool,
        2 | 3 if b.has(Feature::Strings) => Ty::Str,
        _ => b.number_type(),
    }
}

pub fn declaration(b: &mut Builder) -> Option<()> {
    let ty = scalar_type(b);
    let value = b.expr(ty);
    if b.choose.percent(55) {
        bind(b, ty, &value);
    } else {
        let value = b.limit(value, ty, Text::Bounded);
        let name = b.fresh("v");
        emit!(b, "{} {name} = {};", b.choose.pick(&["let", "let", "var"]), value.bare);
        b.declare(&name, ty, Role::Mutable, value.text);
    }
    Some(())
}

pub fn mutable_number(b: &mut Builder) -> Option<Variable> {
    b.variable(|v| v.role == Role::Mutable && v.ty.fits(Ty::Num))
}

/// A value for a place that outlives the call. It mostly keeps the place's type, since one NaN or
/// string there would make every later call uninformative.
pub fn lasting(b: &mut Builder, ty: Ty) -> Expr {
    let value = b.storable(ty);
    match ty {
        _ if b.choose.percent(30) => value,
        Ty::Int => compound!("{value} | 0"),
        _ => compound!("{value} % 1024 || 0.5"),
    }
}

/// Writes an assignment to a place that can hold anything.
pub fn update(b: &mut Builder, place: &str, ty: Ty) {
    match b.choose.below(10) {
        0 => emit!(b, "{place}{};", b.choose.pick(&["++", "--"])),
        1 => emit!(b, "{place} {}= {};", b.choose.pick(&["^", "|", "-"]), b.shallow(Ty::Int).bare),
        2 => emit!(b, "{place} {}= {};", b.choose.pick(&["||", "&&", "??"]), b.storable(ty).bare),
        3 if b.has(Feature::Widening) => {
            emit!(
                b,
                "{place} = {} ? {} : {};",
                b.leaf(Ty::Bool),
                b.storable(ty),
                b.storable(Ty::Any)
            );
        }
        _ => emit!(b, "{place} = {};", lasting(b, ty).bare),
    }
}

pub fn assignment(b: &mut Builder) -> Option<()> {
    let target = b.variable(|v| v.role == Role::Mutable && v.ty.is_scalar())?;
    let (name, ty) = (&target.name, target.ty);
    if target.is_global {
        update(b, name, ty);
    } else if ty.fits(Ty::Num) && b.choose.percent(20) {
        emit!(b, "{name} = {};", mixed(b, ty));
    } else if ty.fits(Ty::Num) && b.choose.percent(55) {
        let operator = if ty == Ty::Int && b.choose.percent(30) {
            "^"
        } else {
            b.choose.pick(&["+", "+", "-", "*"])
        };
        let value = b.expr(ty);
        let value = if operator == "+" { b.limit(value, ty, Text::Never) } else { value };
        emit!(b, "{name} {operator}= {};", value.bare);
    } else {
        let value = b.expr(ty);
        emit!(b, "{name} = {};", b.limit(value, ty, target.text).bare);
    }
    Some(())
}

/// An operation whose later operand assigns the variable that its earlier one has read.
pub fn assigning_operand(b: &mut Builder, ty: Ty) -> Option<Expr> {
    let target = mutable_number(b)?;
    let name = &target.name;
    let write = if b.choose.percent(50) {
        let value = b.expr(target.ty);
        compound!("{name} = {}", b.limit(value, target.ty, target.text).bare).with_text(target.text)
    } else {
        compound!(
            "{}",
            b.choose.pick(&[format!("{name}++"), format!("{name}--"), format!("++{name}")])
        )
    };
    let read = target.read();
    Some(match b.choose.below(8) {
        0 => Expr::prefix("+", &Expr::binary(&read, b.choose.pick(COMPARISONS), &write)),
        1 => atom!("Math.{}({read}, {})", b.choose.pick(&["min", "max"]), write.bare).loaded(),
        2 => atom!("[{read}, {}][{} & 1]", write.bare, b.varying()).loaded(),
        3 => compound!("{name} {}= {write}", b.choose.pick(&["-", "*", "^"])),
        _ => Expr::binary(&read, arithmetic_operator(b, ty), &write),
    })
}

pub fn assigning_statement(b: &mut Builder) -> Option<()> {
    let value = assigning_operand(b, Ty::Int)?;
    bind(b, Ty::Int, &value);
    Some(())
}

/// Locals that trade values, which makes phis and frame slots depend on each other.
pub fn rotation(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let [first, second, spare] = [(); 3].map(|()| b.fresh("v"));
    let (ty, other) = (b.number_type(), b.number_type());
    emit!(b, "let {first} = {}, {second} = {};", b.storable(ty).bare, b.leaf(other).bare);
    let trade = |b: &mut Builder| {
        emit!(b, "const {spare} = {first};\n{first} = {second};");
        emit!(b, "{second} = {spare}{};", b.choose.pick(&["", "", " - 1", " * 2", " / 2"]));
    };
    if b.choose.percent(40) || loops::short(b, trade).is_none() {
        emit!(b, "if ({}) {{", rarely(b));
        trade(b);
        b.write("}");
    }
    emit!(b, "if ({}) seen.push({first} - 1);", cold(b));
    b.declare(&first, Ty::Num, Role::Constant, Text::Bounded);
    b.declare(&second, Ty::Num, Role::Constant, Text::Bounded);
    Some(())
}

pub fn observation(b: &mut Builder) -> Option<()> {
    let ty = scalar_type(b);
    emit!(b, "seen.push({});", b.expr(ty).bare);
    Some(())
}

/// An unused result, whose conversions, checks and exceptions must still happen.
pub fn discarded(b: &mut Builder) -> Option<()> {
    match b.choose.below(8) {
        3..=7 => {
            let (odd, name) = (b.fresh("v"), b.fresh("v"));
            let (usual, uses): (_, &[&str]) = if b.choose.percent(65) {
                (
                    b.varying().bare,
                    &[
                        "(# - 1)",
                        "(# * 2)",
                        "(# | 0)",
                        "(-#)",
                        "(# < 1)",
                        "Math.abs(#)",
                        "Math.max(#)",
                        "(# + 1)",
                    ],
                )
            } else {
                (
                    b.choose.pick(&["o0", "a0", "\"ab\""]).to_owned(),
                    &["#.a", "#.length", "#[0]", "`${#}`"],
                )
            };
            let odds = if uses.len() > 4 {
                [OBSERVED, OBSERVED, THROWING]
            } else {
                ["null", "undefined", THROWING]
            };
            emit!(b, "const {odd} = {};", b.choose.pick(&odds));
            emit!(b, "const {name} = {} ? {odd} : {usual};", cold(b));
            let unused = b.choose.pick(uses).replace('#', &name);
            emit!(b, "try {{\nvoid {unused};\n}} catch (e) {{\nseen.push(e.name);\n}}");
        }
        0 => emit!(b, "{}++;", mutable_number(b)?.name),
        1 => emit!(b, "void {}.a;", b.variable(|v| !v.is_global)?.name),
        2 if b.choose.percent(50) => {
            emit!(b, "void ({} * {});", b.operand(Ty::Any), b.leaf(Ty::Any))
        }
        _ => emit!(b, "void {};", b.number()),
    }
    Some(())
}
