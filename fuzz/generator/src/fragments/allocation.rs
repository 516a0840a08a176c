//! Objects that need not be allocated, unless a deopt or a rare branch asks for them.

use super::control::cold;
use super::loops;
use super::objects::construction;
use super::variables::{bind, update};
use crate::builder::{Builder, Role};
use crate::expr::{Binding, Expr, Text, Ty};

fn fresh_object(b: &mut Builder) -> Expr {
    if b.choose.percent(35)
        && let Some(instance) = construction(b)
    {
        return instance;
    }
    let key = b.choose.pick(&["a", "a", "a", "a", "[\"a\"]"]);
    Expr::new(
        format!("{{ {key}: {}, b: {} }}", b.storable(Ty::Int).bare, b.storable(Ty::Num).bare),
        Binding::Prefix,
    )
}

/// Writes a field, perhaps on a branch, perhaps in a loop.
fn mutate(b: &mut Builder, places: [&str; 2]) {
    let on_branches = |b: &mut Builder| {
        emit!(b, "if ({}) {{", b.shallow(Ty::Bool).bare);
        emit!(b, "{} -= {};", places[0], b.shallow(Ty::Int).bare);
        if b.choose.percent(40) {
            b.write("} else {");
            update(b, places[1], Ty::Num);
        }
        b.write("}");
    };
    match b.choose.below(4) {
        0 if loops::short(b, on_branches).is_some() => {}
        1 => on_branches(b),
        2 if b.may_nest().is_some() => b.scoped(Builder::statement),
        _ => update(b, places[0], Ty::Int),
    }
}

pub fn temporary(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let name = b.fresh("v");
    let is_array = b.choose.percent(25);
    let [first, second] =
        if is_array { ["[0]", "[1]"] } else { [".a", ".b"] }.map(|key| format!("{name}{key}"));
    if is_array {
        emit!(b, "const {name} = [{}, {}];", b.storable(Ty::Int).bare, b.storable(Ty::Num).bare);
    } else {
        emit!(b, "let {name} = {};", fresh_object(b).bare);
        b.declare(&name, Ty::Object, Role::Constant, Text::Bounded);
    }
    mutate(b, [&first, &second]);
    match b.choose.below(6) {
        0 if !is_array => {
            emit!(b, "if ({}) {name} = {{ a: {second} | 0, b: {first} }};", b.leaf(Ty::Bool).bare)
        }
        1 if !is_array => emit!(b, "if ({}) o0 = {name};", cold(b)),
        2 | 3 => emit!(b, "if ({}) seen.push({first}, {second});", cold(b)),
        _ => {}
    }
    bind(b, Ty::Int, &atom!("{first}").loaded());
    bind(b, Ty::Num, &atom!("{second}").loaded());
    Some(())
}

/// Two references to one object, or a cycle, that must still be one object after a deopt.
pub fn linked(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let inner = fresh_object(b);
    let inner = bind(b, Ty::Object, &inner);
    let outer = b.fresh("v");
    emit!(
        b,
        "const {outer} = {{ left: {inner}, n: {}, right: {inner} }};",
        b.storable(Ty::Int).bare
    );
    let is_cycle = b.choose.percent(50);
    if is_cycle {
        emit!(b, "{inner}.owner = {outer};");
    }
    mutate(b, [&format!("{outer}.left.a"), &format!("{outer}.n")]);
    if b.choose.percent(60) {
        emit!(b, "if ({}) {outer}.right.a -= 1;", cold(b));
    }
    let other = if is_cycle { format!("{inner}.owner.right") } else { format!("{outer}.right") };
    bind(b, Ty::Bool, &compound!("{outer}.left === {other}"));
    bind(b, Ty::Int, &compound!("{other}.a - {outer}.n"));
    Some(())
}

/// A literal that is half written while its later values run, fail a check or collect garbage. It
/// may gain properties past its inline slots, and may outlive the call.
pub fn growing(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let name = b.fresh("v");
    let inner = b.choose.pick(&["[#, 0.5]", "[#]", "{ a: # }"]).replace('#', &b.varying().bare);
    let key = if inner.starts_with('[') { "[0]" } else { ".a" };
    emit!(
        b,
        "const {name} = {{ a: {}, inner: {inner}, b: {} }};",
        b.storable(Ty::Int).bare,
        b.storable(Ty::Num).bare
    );
    let added = &["c", "d", "e", "f", "g", "h"][..b.choose.pick(&[1, 1, 2, 6])];
    let stores: Vec<_> =
        added.iter().map(|key| format!("{name}.{key} = {};", b.leaf(Ty::Int))).collect();
    if b.choose.percent(30) {
        emit!(b, "if ({}) {{\n{}\n}}", b.leaf(Ty::Bool).bare, stores.join("\n"));
    } else {
        b.write(&stores.join("\n"));
    }
    if b.choose.percent(50) {
        emit!(b, "seen.push(kept.last?.inner{key}, kept.last?.b);\nkept.last = {name};");
    }
    if b.choose.percent(40) {
        mutate(b, [&format!("{name}.inner{key}"), &format!("{name}.b")]);
    }
    for key in [format!("inner{key}").as_str(), b.choose.pick(added), b.choose.pick(&["a", "b"])] {
        bind(b, Ty::Num, &atom!("{name}.{key}").with_text(Text::Joined));
    }
    Some(())
}

/// A helper that has only ever seen one kind of receiver, inlined with a fresh one of another kind
/// on a path that is not taken. Its checks would fail there, so the code behind them is nonsense
/// that must do no harm.
pub fn foreign_access(b: &mut Builder) -> Option<()> {
    const LITERALS: [(&str, &str, &str); 5] = [
        ("[", ", 2]", "[0]"),
        ("[", ", 0.5]", "[0]"),
        ("[", ", \"s\"]", "[0]"),
        ("{ a: ", " }", ".a"),
        ("{ b: ", ", a: 1 }", ".b"),
    ];
    b.may_nest()?;
    let (helper, name) = (b.fresh("c"), b.fresh("v"));
    let [(trained_start, trained_end, trained_key), (start, end, key)] =
        [(); 2].map(|()| b.choose.pick(&LITERALS));
    let access = match b.choose.below(4) {
        0 if trained_key == "[0]" => "o.pop()".to_owned(),
        1 => format!("o{trained_key} = 1.5"),
        2 => format!("o{trained_key} = 3"),
        _ => format!("o{trained_key} + 1"),
    };
    emit!(b, "const {helper} = (o, on) => on ? {access} : 0;");
    emit!(b, "{helper}({trained_start}1{trained_end}, true);");
    let ty = b.choose.pick(&[Ty::Int, Ty::Num, Ty::Any]);
    let value = b.storable(ty);
    let value = bind(b, ty, &value);
    emit!(b, "const {name} = {start}{value}{end};");
    emit!(b, "seen.push({helper}({name}, {} === 123456.5));", b.leaf(Ty::Num));
    b.scoped(Builder::statement);
    if ty == Ty::Num {
        bind(b, ty, &atom!("Math.floor({value} + 1)"));
    }
    bind(b, ty, &atom!("{name}{key}").loaded());
    Some(())
}
