//! Code that changes state behind the back of an optimization.

use super::arrays::small_index;
use super::objects::{field, object};
use super::variables::{bind, lasting};
use super::{calls, loops};
use crate::builder::{Builder, Role};
use crate::churn;
use crate::expr::{Expr, Ty};
use crate::features::Feature;

/// Runs `tick` directly, through a conversion, or from a builtin that is not inlined.
pub fn hook(b: &mut Builder, ty: Ty) -> Option<Expr> {
    b.has(Feature::Hooks).then_some(())?;
    Some(match b.choose.below(8) {
        0 | 1 => atom!("tick()"),
        2 => atom!("[0].map(tick)[0]"),
        3 => atom!(
            "Math.{}({}, sly)",
            b.choose.pick(&["min", "max", "imul", "abs"]),
            b.leaf(Ty::Any).bare
        )
        .loaded(),
        4 => {
            atom!("Math.{}(sly)", b.choose.pick(&["abs", "floor", "round", "sign", "max"])).loaded()
        }
        5 => compound!("sly ** 2"),
        _ => compound!("{} {} sly", b.leaf(ty), b.choose.pick(&["-", "*", "|"])),
    })
}

/// Two ways to name a place, which may or may not be the same place.
fn aliases(b: &mut Builder) -> Option<[String; 2]> {
    let ty = b.choose.pick(&[Ty::Object, Ty::Object, Ty::Array, Ty::TypedArray, Ty::Int]);
    let mut place = || match ty {
        Ty::Object => {
            let object = object(b);
            Some(field(b, &object, Ty::Int).bare)
        }
        Ty::Int => Some(b.variable(|v| v.is_global && v.role == Role::Mutable)?.name),
        _ => {
            let index = if b.choose.percent(50) { "1".to_owned() } else { small_index(b).bare };
            Some(format!("{}[{index}]", b.variable(|v| v.ty == ty)?.name))
        }
    };
    Some([place()?, place()?])
}

fn interfere(b: &mut Builder, alias: &str) {
    let effect = match b.choose.below(6) {
        0..=2 => hook(b, Ty::Int),
        3 => calls::call(b, Ty::Int),
        _ => None,
    };
    match effect {
        Some(effect) => emit!(b, "void {effect};"),
        None if b.choose.percent(25) => {
            emit!(b, "if ({}) {alias} = {};", b.leaf(Ty::Bool).bare, lasting(b, Ty::Int).bare)
        }
        None => emit!(b, "{alias} = {};", lasting(b, Ty::Int).bare),
    }
}

/// Accesses a place on both sides of something that may change, read or reshape it.
pub fn reload(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let [mut place, alias] = aliases(b)?;
    if b.has(Feature::Hooks) && b.choose.percent(20) {
        place = b.variable(|v| v.name == "k0")?.name;
    }
    let load = atom!("{place}").loaded();
    match b.choose.below(6) {
        // A load that must stay in its loop.
        0 | 1 => {
            return loops::short(b, |b| {
                super::variables::observe(b, &load);
                if b.choose.percent(70) || loops::short(b, |b| interfere(b, &alias)).is_none() {
                    interfere(b, &alias);
                }
            });
        }
        // A store that is not dead, though another follows.
        2 if place != "k0" => {
            let value = lasting(b, Ty::Int);
            emit!(b, "{place} = {};", value.bare);
            bind(b, Ty::Int, &atom!("{alias}").loaded());
            interfere(b, &alias);
            let second = if b.choose.percent(50) { value } else { lasting(b, Ty::Int) };
            emit!(b, "{place} = {};", second.bare);
        }
        3 if place != "k0" => {
            emit!(b, "{place} = {};", lasting(b, Ty::Int).bare);
            interfere(b, &alias);
        }
        _ => {
            bind(b, Ty::Int, &load);
            interfere(b, &alias);
        }
    }
    bind(b, Ty::Int, &load);
    Some(())
}

/// Breaks an assumption from inside the function, for some arguments or in a given iteration.
pub fn churn(b: &mut Builder) -> Option<()> {
    let assumptions = b.assumptions.clone();
    let change = churn::change(b, &assumptions);
    emit!(b, "if ({}) {{\n{change}\n}}", super::control::rarely(b));
    Some(())
}
