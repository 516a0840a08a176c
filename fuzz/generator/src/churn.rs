//! Changes that break what optimized code and inline caches assume.
//!
//! A change uses only literals and `tick`, so it can run from any hook without recursing, and goes
//! through `Reflect` where the plain form would throw in the script.

use crate::builder::{Builder, Role, Variable};
use crate::expr::{Expr, Ty};
use crate::features::Feature;
use crate::literals::{self, boundary, tame, wider};
use crate::themes;

const PROTOTYPES: &[&str] = &["base", "base", "C0.prototype", "C0.prototype", "C1.prototype"];

/// Something that the code uses, and that is therefore worth changing.
#[derive(Clone)]
pub enum Assumption {
    Global(Variable),
    Property(&'static str),
    /// That a store to this key does no more than store.
    Writable(&'static str),
    /// Whatever the statements of the program's themes rely on.
    Theme,
    /// That no prototype has the element which an array lacks.
    AbsentElement,
    /// What `new` makes, and what `instanceof` looks for.
    Construction,
    /// The path of a builtin function that returns a number.
    Builtin(String),
}

impl Assumption {
    /// Whether optimized code depends on more than the type of a value here.
    pub fn is_structural(&self) -> bool {
        !matches!(self, Assumption::Global(Variable { role: Role::Mutable, .. }))
    }

    /// Whether code that has this assumption may call a helper, a method or a constructor.
    pub fn leads_to_other_code(&self) -> bool {
        matches!(
            self,
            Assumption::Global(Variable { ty: Ty::Function, .. })
                | Assumption::Property("m" | "p")
                | Assumption::Construction
        )
    }
}

/// One line that breaks one of the assumptions.
pub fn change(b: &mut Builder, assumptions: &[Assumption]) -> String {
    let dialect = b.features.recipe.dialect;
    let mut changes = std::iter::repeat_with(|| any_change(b, assumptions));
    changes.find(|change| dialect.accepts(change)).expect("the draws do not end")
}

fn any_change(b: &mut Builder, assumptions: &[Assumption]) -> String {
    if assumptions.iter().any(|it| matches!(it, Assumption::Theme))
        && b.choose.percent(55)
        && let Some(change) = themes::change(b)
    {
        return change;
    }
    let weight = |assumption: &Assumption| match assumption {
        Assumption::Writable(_) => 6,
        Assumption::Theme => 1,
        Assumption::Property(_) | Assumption::Construction | Assumption::AbsentElement => 4,
        Assumption::Global(Variable { ty: Ty::Array | Ty::Function, .. }) => 4,
        other if other.is_structural() => 2,
        _ => 1,
    };
    let chosen = match assumptions {
        [] => &Assumption::Property("a"),
        _ => b.choose.weighted(assumptions, weight),
    };
    match chosen.clone() {
        Assumption::Property(key) => {
            let owner = global_object(b, assumptions);
            property(b, &owner, key)
        }
        Assumption::Writable(key) => {
            let owner = global_object(b, assumptions);
            write_protection(b, &owner, key)
        }
        Assumption::Theme => elements(b, "a0"),
        Assumption::AbsentElement => prototype_elements(b),
        Assumption::Construction if b.choose.percent(40) => {
            let prototype =
                b.choose.pick(&["Object.create(base)", "{ c: 5, m: Math.abs }", "base"]);
            format!("C{}.prototype = {prototype};", b.choose.below(2))
        }
        Assumption::Construction => {
            let (holder, key) = (b.choose.pick(PROTOTYPES), b.choose.pick(&["a", "b"]));
            property(b, holder, key)
        }
        Assumption::Builtin(path) => format!("{path} = {};", replacement(b)),
        Assumption::Global(Variable { name, ty, .. }) => match ty {
            Ty::Object | Ty::Instance => {
                let used = assumptions.iter().filter_map(|assumption| match assumption {
                    Assumption::Property(key) => Some(*key),
                    _ => None,
                });
                let key = b.choose.pick_if_any(&used.collect::<Vec<_>>()).unwrap_or("a");
                property(b, &name, key)
            }
            Ty::Array => elements(b, &name),
            Ty::TypedArray => typed_elements(b, &name),
            Ty::Function => callee(b, &name),
            _ if name == "k0" && b.choose.percent(20) => {
                format!("Reflect.defineProperty(globalThis, \"k0\", {{ {} }});", accessor(b))
            }
            _ => format!("{name} = {};", value(b, ty).bare),
        },
    }
}

/// One that the code uses, if it names any.
fn global_object(b: &mut Builder, assumptions: &[Assumption]) -> String {
    let used = assumptions.iter().filter_map(|assumption| match assumption {
        Assumption::Global(variable) if variable.ty.fits(Ty::Object) => Some(variable),
        _ => None,
    });
    let mut objects: Vec<_> = used.collect();
    if objects.is_empty() {
        objects.extend(b.variables.iter().filter(|v| v.is_global && v.ty.fits(Ty::Object)));
    }
    b.choose.pick(&objects).name.clone()
}

fn value(b: &mut Builder, ty: Ty) -> Expr {
    match b.choose.below(4) {
        0 | 1 if b.has(Feature::Widening) => wider(b, ty),
        0 | 2 => boundary(b, ty),
        _ => literals::number(b.choose.between(8, 99)),
    }
}

pub fn replacement(b: &mut Builder) -> String {
    match b.choose.below(3) {
        0 if b.has(Feature::Hooks) => "tick".to_owned(),
        1 => format!("() => {}", value(b, Ty::Int)),
        _ => format!("function () {{ return arguments.length + {}; }}", tame(b, Ty::Int)),
    }
}

fn accessor(b: &mut Builder) -> String {
    let getter = if b.has(Feature::Hooks) {
        "get: tick".to_owned()
    } else {
        format!("get: () => {}", value(b, Ty::Int))
    };
    let setter = b.choose.pick(&["", ", set(v) { seen.push(v); }", ", set(v) { seen.push(-v); }"]);
    format!("{getter}{setter}, configurable: true")
}

/// The object itself or one that it inherits from.
fn holder(b: &mut Builder, object: &str, key: &str) -> String {
    let is_inherited = !matches!(key, "a" | "b");
    let has_chain = matches!(object, "o1" | "o2");
    if has_chain && b.choose.percent(if is_inherited { 80 } else { 10 }) {
        b.choose.pick(PROTOTYPES).to_owned()
    } else if is_inherited && object == "o0" && b.choose.percent(50) {
        "Object.prototype".to_owned()
    } else {
        object.to_owned()
    }
}

fn write_protection(b: &mut Builder, object: &str, key: &str) -> String {
    let holder = holder(b, object, key);
    let descriptor = match b.choose.below(4) {
        0 => return format!("Object.{}({object});", b.choose.pick(&["freeze", "freeze", "seal"])),
        1 => accessor(b),
        _ => format!("value: {}, writable: false, configurable: true", tame(b, Ty::Int)),
    };
    format!("Reflect.defineProperty({holder}, \"{key}\", {{ {descriptor} }});")
}

pub fn property(b: &mut Builder, object: &str, key: &str) -> String {
    let holder = holder(b, object, key);
    if key == "m" && b.choose.percent(80) {
        return format!("{holder}.m = {};", replacement(b));
    }
    let define = |descriptor: String| {
        format!("Reflect.defineProperty({holder}, \"{key}\", {{ {descriptor} }});")
    };
    match b.choose.below(if b.has(Feature::Churn) { 21 } else { 11 }) {
        0 | 1 => format!("{holder}.{key} = {};", value(b, Ty::Int).bare),
        3 => format!("{holder}.{} = {};", b.choose.pick(&["c", "d", "x"]), tame(b, Ty::Int)),
        2 | 4 => format!("delete {holder}.{key};"),
        // The other fields move to other slots.
        5 | 6 => {
            let key = b.choose.pick(&["a", "b", "c"]);
            format!("delete {holder}.{key}; {holder}.{key} = {};", value(b, Ty::Int).bare)
        }
        7 | 8 => define(accessor(b)),
        9 | 16 => define(format!(
            "value: {}, writable: false, configurable: true",
            value(b, Ty::Int).bare
        )),
        10 | 17 | 19 | 20 => define(format!(
            "get() {{ Reflect.defineProperty(this, \"{key}\", {{ value: {}, writable: true }}); return {}; }}, configurable: true",
            value(b, Ty::Int).bare,
            tame(b, Ty::Int)
        )),
        11 | 18 => format!(
            "Object.{}({holder});",
            b.choose.pick(&["freeze", "freeze", "seal", "preventExtensions"])
        ),
        12 | 13 => {
            let parent = format!(
                "Object.create(Object.getPrototypeOf({holder}), {{ {key}: {{ value: {} }} }})",
                tame(b, Ty::Int)
            );
            format!("Reflect.setPrototypeOf({holder}, {parent});")
        }
        14 if matches!(object, "o1" | "o2") && b.has(Feature::Prototypes) => {
            match b.choose.below(3) {
                0 => "C0.prototype = Object.create(base);".to_owned(),
                1 => "Reflect.setPrototypeOf(C1.prototype, base);".to_owned(),
                _ => {
                    format!("{object} = new C1({}, {});", value(b, Ty::Int).bare, tame(b, Ty::Num))
                }
            }
        }
        _ => format!(
            "Reflect.defineProperty(Object.prototype, \"{key}\", {{ value: {}, writable: true }});",
            tame(b, Ty::Int)
        ),
    }
}

pub fn elements(b: &mut Builder, array: &str) -> String {
    let index = b.choose.below(4);
    match b.choose.below(if b.has(Feature::Churn) { 12 } else { 9 }) {
        0 | 1 => format!("{array}[{index}] = {};", wider(b, Ty::Int).bare),
        2 | 3 => format!("delete {array}[{index}];"),
        4 => format!("{array}.length = {};", b.choose.pick(&[0, 1, 2, 3, 9])),
        5 => format!("{array}[{}] = {};", b.choose.between(7, 12), value(b, Ty::Int).bare),
        6 => format!("{array} = {};", literals::array(b)),
        7 | 8 => format!("delete {array}[{index}]; {}", prototype_elements(b)),
        9 => format!("Reflect.defineProperty({array}, {index}, {{ {} }});", accessor(b)),
        10 => format!("Reflect.defineProperty({array}, \"length\", {{ writable: false }});"),
        _ => {
            format!("Object.{}({array});", b.choose.pick(&["freeze", "seal", "preventExtensions"]))
        }
    }
}

fn prototype_elements(b: &mut Builder) -> String {
    let prototype = b.choose.pick(&["Array.prototype", "Array.prototype", "Object.prototype"]);
    let count = b.choose.pick(&[4, 10, 10]);
    format!("Object.assign({prototype}, [{}]);", literals::list(b, count, |b| tame(b, Ty::Int)))
}

fn typed_elements(b: &mut Builder, array: &str) -> String {
    match b.choose.below(4) {
        0 => format!("{array} = {array}.subarray({});", b.choose.between(1, 5)),
        1 => format!(
            "{array} = new {}({array});",
            b.choose.pick(&["Uint32Array", "Float64Array", "Int8Array"])
        ),
        2 => format!("{array}.fill({});", boundary(b, Ty::Int)),
        _ => format!("{array}[{}] = {};", b.choose.below(4), boundary(b, Ty::Num)),
    }
}

fn callee(b: &mut Builder, name: &str) -> String {
    let factory = format!("sibling_{}", name.replace("target", "h0"));
    match b.choose.below(4) {
        // A sibling calls what its helper calls, so this cannot close a cycle.
        _ if b.sibling_factories.contains(&factory) && b.choose.percent(70) => {
            format!("{name} = {factory}({});", b.choose.between(8, 99))
        }
        0 => format!("{name}.call = {name}.apply = {};", replacement(b)),
        // No helper calls `target`, so this cannot close a cycle.
        1 if name == "target" => {
            format!("target = {};", b.choose.pick(&["h1", "h1.bind(null, 3)", "Math.max"]))
        }
        _ => format!("{name} = {};", replacement(b)),
    }
}
