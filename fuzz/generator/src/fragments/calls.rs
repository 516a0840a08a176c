//! Calls. A function calls only those declared before it, so no call chain is endless.

use super::control::cold;
use super::numbers::{EXACT_MATH, exact_power_operands};
use super::variables::bind;
use crate::builder::{Body, Builder};
use crate::churn::Assumption;
use crate::expr::{Expr, Text, Ty};
use crate::literals::list;

fn callee(b: &mut Builder) -> Option<Expr> {
    Some(b.variable(|v| v.ty == Ty::Function)?.read())
}

pub fn call(b: &mut Builder, _: Ty) -> Option<Expr> {
    (b.frame.body != Body::Leaf).then_some(())?;
    let mut target = callee(b)?;
    b.afford(b.helper_cost)?;
    match b.choose.below(10) {
        0 => target = compound!("{} ? {target} : {}", b.leaf(Ty::Bool), callee(b)?),
        // The target changes once the code is optimized.
        2 | 3 => {
            let other = if b.choose.percent(50) { callee(b)?.bare } else { "Number".to_owned() };
            target = compound!("{} ? {other} : {target}", cold(b));
        }
        4 | 5 if let Some(factory) = b.choose.pick_if_any(&b.sibling_factories) => {
            target = atom!("[{factory}({}), {target}][0]", b.varying());
        }
        1 => {
            let others = [callee(b)?.bare, callee(b)?.bare].join(", ");
            target = atom!(
                "[{target}, {others}, Math.max, Math.min, Math.imul][({} & 7) % 6]",
                b.operand(Ty::Int)
            );
        }
        _ => {}
    }
    let (count, ty) = (b.choose.pick(&[2, 2, 2, 2, 2, 2, 2, 3, 3, 4, 1, 0]), b.number_type());
    let arguments = list(b, count, |b| b.storable(ty));
    let call = match b.choose.below(10) {
        0 | 1 if count > 0 => {
            atom!(
                "{target}.call({}, {arguments})",
                b.choose.pick(&["null", "undefined", "1", "o0"])
            )
        }
        2 | 3 => atom!("{target}.apply(undefined, [{arguments}])"),
        4 => atom!("Reflect.apply({}, null, [{arguments}])", target.bare),
        5 if b.frame.body == Body::Subject && has_scalar_parameters(b) => {
            atom!("{target}.apply(null, arguments)")
        }
        6 if b.choose.percent(40) => atom!("{target}(...[{arguments}])"),
        _ => atom!("{target}({arguments})"),
    };
    Some(call.with_text(Text::Joined))
}

pub fn statement(b: &mut Builder) -> Option<()> {
    let result = call(b, Ty::Int)?;
    bind(b, Ty::Num, &result);
    Some(())
}

/// Helpers may turn any argument into text, which a function must never be.
fn has_scalar_parameters(b: &Builder) -> bool {
    b.variables.iter().filter(|v| matches!(v.name.as_str(), "z" | "w")).all(|v| v.ty.is_scalar())
}

/// Calls an earlier subject, which gives the inliner a large body and a result array to remove.
pub fn subject(b: &mut Builder) -> Option<()> {
    matches!(b.frame.body, Body::Subject | Body::Script).then_some(())?;
    let subject = b.choose.pick_if_any(&b.subjects)?;
    (!subject.has_hot_loop && subject.coroutine.is_none()).then_some(())?;
    b.afford(subject.cost)?;
    let mut arguments = Vec::new();
    for &ty in &subject.parameters {
        arguments.push(if ty.is_scalar() {
            b.storable(ty).bare
        } else {
            b.variable(|v| v.ty.fits(ty))?.name
        });
    }
    b.assumptions.extend(subject.assumptions);
    let result = atom!("{}({})[{}]", subject.name, arguments.join(", "), b.choose.between(1, 3));
    bind(b, Ty::Num, &result.with_text(Text::Joined));
    Some(())
}

/// A builtin that the optimizer must know by its identity, not by its name.
pub fn builtin_alias(b: &mut Builder) -> Option<()> {
    let (name, arguments) = if b.choose.percent(40) {
        let (base, exponent) = exact_power_operands(b, Ty::Num);
        ("pow", format!("{}, {}", base.bare, exponent.bare))
    } else {
        let (name, count) = b.choose.pick(EXACT_MATH);
        (name, list(b, count, |b| b.shallow(Ty::Num)))
    };
    let alias = b.fresh(&format!("{name}_"));
    emit!(b, "const {alias} = Math.{name};");
    b.assumptions.push(Assumption::Builtin(format!("Math.{name}")));
    bind(b, Ty::Num, &atom!("{alias}({arguments})").loaded());
    Some(())
}
