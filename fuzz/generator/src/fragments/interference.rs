//! Code that changes state behind the back of an optimization.

use super::arrays::{self, small_index};
use super::control::cold;
use super::objects::{self, member, object};
use super::variables::{bind, lasting, observe};
use super::{calls, loops, numbers};
use crate::builder::{Builder, Role};
use crate::churn;
use crate::expr::{Expr, Text, Ty};
use crate::features::Feature;

/// Runs `tick` directly, through a conversion, or from a builtin that is not inlined.
pub fn hook(b: &mut Builder, ty: Ty) -> Option<Expr> {
    b.has(Feature::Hooks).then_some(())?;
    Some(match b.choose.below(12) {
        0 | 1 | 8 | 9 => atom!("tick()"),
        10 => atom!("\"abcd\".{}(sly)", b.choose.pick(&["charCodeAt", "charAt"])).loaded(),
        11 => Expr::prefix(
            "+",
            &compound!("sly {} {}", b.choose.pick(&["<", ">=", "=="]), b.leaf(ty)),
        ),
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

/// A variable, a field or an element.
struct Place {
    /// The object and the key, of all but a variable.
    parts: Option<(String, String)>,
    text: String,
    kind: Ty,
}

fn place(b: &mut Builder, kind: Ty, key: &'static str) -> Option<Place> {
    let (parts, text) = match kind {
        Ty::Object => {
            let object = object(b);
            (Some((object.base(), format!("\"{key}\""))), member(b, &object, key).bare)
        }
        Ty::Int => (
            None,
            b.variable(|v| {
                v.role == Role::Mutable && v.text == Text::Bounded && v.ty.fits(Ty::Num)
            })?
            .name,
        ),
        _ => {
            let index = if b.choose.percent(65) { "1".to_owned() } else { small_index(b).bare };
            let array = b.variable(|v| v.ty == kind)?.name;
            let text = format!("{array}[{index}]");
            (Some((array, index)), text)
        }
    };
    Some(Place { parts, text, kind })
}

/// Reads, writes or reshapes `place`, or runs code that may.
fn interfere(b: &mut Builder, place: &Place) {
    let Place { parts, text, kind } = place;
    let call = match b.choose.below(8) {
        0..=2 => hook(b, Ty::Int),
        3 => calls::call(b, Ty::Int),
        _ => None,
    };
    if let Some(call) = call {
        return emit!(b, "void {call};");
    }
    let value =
        if b.choose.percent(60) { compound!("{} - 9", b.varying()) } else { lasting(b, Ty::Int) };
    match (b.choose.below(12), parts) {
        (0 | 1, Some((object, key))) => {
            emit!(b, "Reflect.set(Object({object}), {key}, {});", value.bare)
        }
        (2, Some((object, key))) => emit!(b, "seen.push(Reflect.get(Object({object}), {key}));"),
        (0 | 1, None) => emit!(b, "[0].forEach(() => {{ {text} = {}; }});", value.bare),
        (2, None) => emit!(b, "seen.push([0].map(() => {text})[0]);"),
        (3, _) => emit!(b, "(() => {{ {text} = {}; }})();", value.bare),
        (4 | 5, Some((array, _))) if *kind == Ty::Array => {
            let changes = [
                "#[0] = 0.5",
                "#[0] = \"s\"",
                "#.reverse()",
                "#.push(#.shift())",
                "#.unshift(#.pop())",
            ];
            emit!(b, "{};", b.choose.pick(&changes).replace('#', array));
        }
        (6, _) => emit!(b, "if ({}) {text} = {};", b.leaf(Ty::Bool).bare, value.bare),
        (7, _) => emit!(b, "if ({}) seen.push({text});", cold(b)),
        _ => emit!(b, "{text} = {};", value.bare),
    }
}

/// Accesses a place on both sides of something that may change, read or reshape it.
pub fn reload(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let kinds = [Ty::Object, Ty::Object, Ty::Object, Ty::Array, Ty::Array, Ty::TypedArray, Ty::Int];
    let (kind, key) = (b.choose.pick(&kinds), b.choose.pick(&["a", "a", "b"]));
    let first = place(b, kind, key)?;
    // A second name, which may or may not be for the same place.
    let alias = match &first.parts {
        Some((object, key)) if b.choose.percent(35) => {
            let (name, other) = (b.fresh("v"), b.variable(|v| v.ty.fits(kind))?.name);
            let ways =
                [format!("{} ? {object} : {other}", b.leaf(Ty::Bool)), format!("Object({object})")];
            emit!(b, "const {name} = {};", b.choose.pick(&ways));
            let text = first.text.replacen(object, &name, 1);
            Place { parts: Some((name, key.clone())), text, kind }
        }
        _ => place(b, kind, key)?,
    };
    let place = first.text;
    let load = atom!("{place}").loaded();
    match b.choose.below(7) {
        // A load that must stay in its loop.
        0 | 1 => {
            if b.choose.percent(50) {
                bind(b, Ty::Int, &load);
            }
            loops::short(b, |b| {
                observe(b, &load);
                if b.choose.percent(70) || loops::short(b, |b| interfere(b, &alias)).is_none() {
                    interfere(b, &alias);
                }
            });
            return Some(());
        }
        // A store that is not dead, though another follows.
        2 | 3 => {
            let value = if b.choose.percent(60) { b.varying() } else { lasting(b, Ty::Int) };
            emit!(b, "{place} = {};", value.bare);
            interfere(b, &alias);
            let second = if b.choose.percent(50) { value } else { lasting(b, Ty::Int) };
            emit!(b, "{place} = {};", second.bare);
        }
        4 => {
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

/// Relies on the same thing before and after a hook, from which the driver may change it.
pub fn across_hook(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let call = hook(b, Ty::Int)?;
    let first_assumption = b.assumptions.len();
    let constant = |b: &mut Builder, _| Some(b.variable(|v| v.name == "k0")?.read());
    let readers: [fn(&mut Builder, Ty) -> Option<Expr>; 10] = [
        objects::load,
        objects::load,
        objects::load,
        objects::inherited,
        objects::instance_test,
        arrays::load,
        arrays::measure,
        calls::call,
        numbers::math,
        constant,
    ];
    let ty = b.number_type();
    let value = b.choose.pick(&readers)(b, ty).or_else(|| objects::load(b, ty))?;
    // Churn aims at these above all.
    b.assumptions.extend_from_within(first_assumption..);
    let in_loop = |b: &mut Builder| emit!(b, "seen.push({});\nvoid {call};", value.bare);
    if b.choose.percent(70) || loops::short(b, in_loop).is_none() {
        bind(b, ty, &value);
        emit!(b, "void {call};");
        bind(b, ty, &value);
    }
    Some(())
}

/// Breaks an assumption from inside the function, for some arguments or in a given iteration.
pub fn churn(b: &mut Builder) -> Option<()> {
    let assumptions = b.assumptions.clone();
    let change = churn::change(b, &assumptions);
    emit!(b, "if ({}) {{\n{change}\n}}", super::control::rarely(b));
    Some(())
}
