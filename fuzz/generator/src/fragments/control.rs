//! Branches and jumps.

use super::variables::observe;
use super::{loops, objects};
use crate::builder::{Body, Builder};
use crate::expr::Ty;

pub fn branch(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    emit!(b, "if ({}) {{", b.expr(Ty::Bool).bare);
    b.block();
    if b.choose.percent(50) {
        b.write("} else {");
        b.block();
    }
    b.write("}");
    Some(())
}

pub fn switch(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let selector = if b.choose.percent(65) { compound!("{} & 3", b.varying()) } else { b.number() };
    emit!(b, "switch ({}) {{", selector.bare);
    let (first, default) = (b.choose.between(-1, 1), b.choose.between(0, 3));
    for position in 0..b.choose.between(2, 3) {
        match position {
            _ if position == default => b.write("default: {"),
            _ if b.choose.percent(15) => emit!(b, "case {}: {{", b.leaf(Ty::Any).bare),
            _ => emit!(b, "case {}: {{", first + position),
        }
        b.scoped(|b| b.scoped(super::variables::assignment));
        emit!(b, "{}}}", b.choose.pick(&["break;\n", "break;\n", ""]));
    }
    b.write("}");
    Some(())
}

/// A statement that leaves a loop, an iteration or the function.
pub fn exit(b: &mut Builder) -> Option<String> {
    match b.choose.pick_if_any(&b.frame.loops) {
        Some(label) if b.choose.percent(85) => {
            let keyword = b.choose.pick(&["break", "continue"]);
            Some(label.map_or(format!("{keyword};"), |label| format!("{keyword} {label};")))
        }
        _ => match b.frame.body {
            Body::Script => None,
            Body::Subject => Some(format!("return [n, d, {}];", b.shallow(Ty::Num).bare)),
            Body::Helper | Body::Leaf => Some(format!("return {};", b.shallow(Ty::Int).bare)),
        },
    }
}

/// A test that mostly fails, so that the code after the jump that it guards still runs.
pub fn rarely(b: &mut Builder) -> String {
    let x = b.varying();
    if b.choose.percent(70) {
        let mask = b.choose.pick(&[1, 3]);
        format!("({x} & {mask}) === {}", b.choose.below(mask + 1))
    } else {
        cold(b)
    }
}

/// A test that fails throughout a tame warm-up, so that what it guards is a deopt.
pub fn cold(b: &mut Builder) -> String {
    let has_both = ["x", "y"].iter().all(|name| b.variables.iter().any(|v| v.name == *name));
    if has_both && b.choose.percent(70) {
        b.choose.pick(&["x <= 0", "x < 0", "x <= 0 || y <= 0", "x < 0 || x > 99"]).to_owned()
    } else {
        format!("{} < 0", b.operand(Ty::Int))
    }
}

pub fn jump(b: &mut Builder) -> Option<()> {
    (b.frame.nesting > 1).then_some(())?;
    let exit = exit(b)?;
    emit!(b, "if ({}) {exit}", rarely(b));
    Some(())
}

/// An operation that is safe only behind its guard, perhaps in a loop that it does not depend on.
pub fn guarded_operation(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let (x, y) = (b.varying(), b.operand(Ty::Int));
    let (guard, value) = match b.choose.below(4) {
        0 => (format!("{y} > 0"), compound!("{x} {} {y} | 0", b.choose.pick(&["/", "%"]))),
        1 => {
            let array = b.variable(|v| matches!(v.ty, Ty::Array | Ty::TypedArray))?.name;
            (format!("{x} >= 0 && {x} < {array}.length"), atom!("{array}[{x}]").loaded())
        }
        kind => {
            let (usual, key) =
                if kind == 2 { (objects::object(b), "a") } else { (b.leaf(Ty::Str), "length") };
            let (name, other) = (b.fresh("v"), b.choose.pick(&["null", "undefined", "0"]));
            emit!(b, "const {name} = {} ? {other} : {usual};", rarely(b));
            (name.clone(), atom!("{name}.{key}").loaded())
        }
    };
    let guarded = |b: &mut Builder| {
        emit!(b, "if ({guard}) {{");
        observe(b, &value);
        b.write("}");
    };
    match b.choose.below(3) {
        0 => guarded(b),
        1 if loops::short(b, guarded).is_some() => {}
        _ => {
            let i = b.fresh("i");
            emit!(b, "for (let {i} = ({guard}) ? 2 : 0; {i} > 0; {i}--) {{");
            observe(b, &value);
            b.write("}");
        }
    }
    Some(())
}
