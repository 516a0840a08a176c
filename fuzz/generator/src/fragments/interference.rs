//! Code that changes state behind the back of an optimization.

use super::arrays::{self, small_index};
use super::control::{cold, rarely};
use super::objects::{self, member, object};
use super::variables::{bind, lasting};
use super::{calls, loops, numbers};
use crate::builder::{Builder, Role};
use crate::churn::{self, Assumption};
use crate::expr::{Expr, Text, Ty};
use crate::features::Feature;
use crate::literals::tame;
use crate::themes::{self, coroutines::suspension};

/// Runs `tick` directly, through a conversion, or from a builtin that is not inlined.
pub fn hook(b: &mut Builder, ty: Ty) -> Option<Expr> {
    b.has(Feature::Hooks).then_some(())?;
    if b.choose.percent(60)
        && let Some(hook) = themes::hook(b)
    {
        return Some(hook);
    }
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
#[derive(Clone)]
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
        Ty::Int if b.choose.percent(40) => {
            let name = b.fresh("v");
            emit!(b, "let {name} = {};", b.varying());
            (None, name)
        }
        Ty::Int => (
            None,
            b.variable(|v| {
                v.role == Role::Mutable && v.text == Text::Bounded && v.ty.fits(Ty::Num)
            })?
            .name,
        ),
        _ => {
            let index = if b.choose.percent(75) { "0".to_owned() } else { small_index(b).bare };
            let array = b.variable(|v| v.ty == kind)?.name;
            let text = format!("{array}[{index}]");
            (Some((array, index)), text)
        }
    };
    Some(Place { parts, text, kind })
}

fn use_or_drop(b: &mut Builder, call: &Expr) {
    match b.variable(|v| v.name == "d") {
        Some(_) if b.choose.percent(65) => emit!(b, "d = {call} - d;"),
        _ => emit!(b, "void {call};"),
    }
}

/// An expression that runs `access` where the optimizer cannot see it, or only by inlining.
fn out_of_sight(b: &mut Builder, access: &str) -> Expr {
    if b.choose.percent(45) {
        let name = b.fresh("v");
        emit!(b, "const {name} = {{ valueOf: () => +({access}) }};");
        return compound!("{name} {} 1", b.choose.pick(&["-", "*", "|", "<"]));
    }
    let ways = ["Reflect.apply(() => #, null, [])", "[0].map(() => #)[0]", "(() => #)()"];
    atom!("{}", b.choose.pick(&ways).replace('#', access)).loaded()
}

/// An expression that reads `place`, or fails a check after which the interpreter does.
fn spy(b: &mut Builder, Place { parts, text, .. }: &Place) -> Expr {
    match (b.choose.below(8), parts) {
        (0, _) => compound!("({}) ? {text} : 0", cold(b)).loaded(),
        (1, _) => compound!("({} ? {{ valueOf: () => +{text} }} : 1) - 1", rarely(b)),
        (2..=4, Some((object, key))) => atom!("Reflect.get(Object({object}), {key})").loaded(),
        _ => out_of_sight(b, text),
    }
}

/// Writes or reshapes `place`, or runs code that may.
fn interfere(b: &mut Builder, place: &Place) {
    let Place { parts, text, kind } = place;
    let call = match b.choose.below(12) {
        0..=2 => suspension(b).or_else(|| hook(b, Ty::Int)),
        3 => calls::call(b, Ty::Int),
        _ => None,
    };
    if let Some(call) = call {
        return use_or_drop(b, &call);
    }
    // Most values differ from what any earlier call has left there.
    let value = match b.choose.below(6) {
        0 => lasting(b, Ty::Int),
        1 => compound!("{} - 9", b.varying()),
        _ => compound!("{text} - 1"),
    };
    match (b.choose.below(16), parts) {
        (0..=3, Some((object, key))) => {
            emit!(b, "Reflect.set(Object({object}), {key}, {});", value.bare)
        }
        (0..=4, _) => emit!(b, "void {};", out_of_sight(b, &format!("{text} = {}", value.bare))),
        (5 | 6, Some((array, _))) if *kind == Ty::Array => {
            let changes = [
                "#[0] = 0.5",
                "#[0] = \"s\"",
                "#.reverse()",
                "#.push(#.shift())",
                "#.unshift(#.pop())",
            ];
            emit!(b, "{};", b.choose.pick(&changes).replace('#', array));
        }
        (7, _) => emit!(b, "if ({}) {text} = {};", b.leaf(Ty::Bool).bare, value.bare),
        _ => emit!(b, "{text} = {};", value.bare),
    }
}

/// Interferes in a loop, but perhaps not in its first iteration.
fn interfere_later(b: &mut Builder, place: &Place) {
    let counter = b.variables.iter().rfind(|v| v.role == Role::Index).map(|v| v.name.clone());
    let guard = counter.filter(|_| b.choose.percent(65));
    guard.iter().for_each(|counter| emit!(b, "if ({counter} > 0) {{"));
    b.scoped(|b| interfere(b, place));
    guard.iter().for_each(|_| b.write("}"));
}

/// Accesses a place on both sides of something that may change, read or reshape it.
pub fn reload(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let emphasis = |feature| b.features.emphasis(feature);
    let kinds = [
        (Ty::Object, 3 + emphasis(Feature::Objects)),
        (Ty::Array, 1 + emphasis(Feature::Arrays)),
        (Ty::TypedArray, 4 * emphasis(Feature::TypedArrays)),
        (Ty::Int, 5),
    ];
    let (kind, key) = (b.choose.weighted(&kinds, |kind| kind.1).0, b.choose.pick(&["a", "a", "b"]));
    let first = place(b, kind, key)?;
    // A second name, which may or may not be for the same place.
    let alias = match &first.parts {
        Some((view, index)) if kind == Ty::TypedArray && b.choose.percent(70) => {
            let other = b.variable(|v| v.ty == kind && v.name != *view)?.name;
            Place { text: format!("{other}[{index}]"), parts: Some((other, index.clone())), kind }
        }
        Some((object, key)) if b.choose.percent(35) => {
            let (name, other) = (b.fresh("v"), b.variable(|v| v.ty.fits(kind))?.name);
            let ways =
                [format!("{} ? {object} : {other}", b.leaf(Ty::Bool)), format!("Object({object})")];
            emit!(b, "const {name} = {};", b.choose.pick(&ways));
            let text = first.text.replacen(object, &name, 1);
            Place { parts: Some((name, key.clone())), text, kind }
        }
        _ if kind == Ty::Int || b.choose.percent(50) => first.clone(),
        _ => place(b, kind, key)?,
    };
    let place = first.text;
    let load = atom!("{place}").loaded();
    match b.choose.below(11) {
        // A load that must stay in its loop.
        0 | 1 | 7 | 8 => {
            if b.choose.percent(65) {
                bind(b, Ty::Int, &load);
            }
            let sum = b.fresh("v");
            emit!(b, "let {sum} = 0;");
            let trips = b.choose.pick(&[2, 2, 3]);
            loops::repeated(b, trips, |b| {
                emit!(b, "{sum} = {load} - {sum} * 2;");
                if b.choose.percent(50) || loops::short(b, |b| interfere_later(b, &alias)).is_none()
                {
                    interfere_later(b, &alias);
                }
                // The value is then known at the end of a peeled first iteration too.
                if b.choose.percent(75) {
                    emit!(b, "{sum} -= {load};");
                }
            });
            b.declare(&sum, Ty::Num, Role::Constant, Text::Never);
            return Some(());
        }
        // A store that is not dead, though another follows.
        2 | 3 | 9 => {
            let value = if b.choose.percent(60) { b.varying() } else { lasting(b, Ty::Int) };
            let spy = b.choose.percent(80).then(|| spy(b, &alias));
            emit!(b, "{place} = {};", value.bare);
            b.assumptions.push(Assumption::Writable(key));
            match spy {
                Some(spy) => drop(bind(b, Ty::Any, &spy)),
                None => interfere(b, &alias),
            }
            let second = if b.choose.percent(50) { value } else { tame(b, Ty::Int) };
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

/// An effect that must happen once, between two checks that may fail.
pub fn counted_effect(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let kind = b.choose.pick(&[
        Ty::Object,
        Ty::Array,
        Ty::TypedArray,
        Ty::Int,
        Ty::Function,
        Ty::Function,
    ]);
    let counter = if kind == Ty::Function {
        let name = b.fresh("v");
        emit!(b, "let {name} = 0;");
        name
    } else {
        place(b, kind, "a")?.text
    };
    let effect = b.choose.pick(&["++#", "#--", "(# -= 2)"]).replace('#', &counter);
    let [before, after] =
        [(); 2].map(|()| Expr::binary(&b.varying(), b.choose.pick(&["*", "-"]), &b.varying()));
    bind(b, Ty::Int, &compound!("{before} - {effect} - {after}"));
    let value = if kind == Ty::Function {
        atom!("[0].map(() => {counter})[0]")
    } else {
        atom!("{counter}")
    };
    bind(b, Ty::Int, &value.loaded());
    Some(())
}

/// Relies on the same thing before and after a hook, from which the driver may change it.
pub fn across_hook(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let call = suspension(b).or_else(|| hook(b, Ty::Int))?;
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
        use_or_drop(b, &call);
        bind(b, ty, &value);
    }
    Some(())
}

/// Breaks an assumption from inside the function, for some arguments or in a given iteration.
pub fn churn(b: &mut Builder) -> Option<()> {
    let assumptions = b.assumptions.clone();
    let change = churn::change(b, &assumptions);
    emit!(b, "if ({}) {{\n{change}\n}}", rarely(b));
    Some(())
}
