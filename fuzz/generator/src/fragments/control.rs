//! Branches and jumps.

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
    let selector =
        if b.choose.percent(65) { compound!("{} & 3", b.operand(Ty::Int)) } else { b.number() };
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
    let x = b.operand(Ty::Int);
    if b.choose.percent(60) {
        format!("({x} & 3) === {}", b.choose.below(4))
    } else {
        format!("{x} < {}", b.choose.between(-1, 2))
    }
}

pub fn jump(b: &mut Builder) -> Option<()> {
    (b.frame.nesting > 1).then_some(())?;
    let exit = exit(b)?;
    emit!(b, "if ({}) {exit}", rarely(b));
    Some(())
}
