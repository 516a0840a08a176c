//! What every function shares: the printing helpers, the hooks and the global state.

use crate::builder::{Body, Builder, Role};
use crate::expr::{Text, Ty};
use crate::features::Feature;
use crate::literals::{self, list, mixed, tame};
use crate::template;
use crate::themes::{self, buffers, classes};

/// These helpers are small, and record no feedback that a later value could contradict, so each is
/// compiled once. `show` runs no program code and tells apart 0 and -0, and 1 and "1".
/// With `map` in place of `flatMap`, the engine would compile that builtin's loop as well.
pub const PRINTING: &str = r#"const seen = ["start"];
function show(v) {
const quote = typeof v === "string" ? '"' : "";
return quote.concat(Object.is(v, -0) ? "-0" : v instanceof Object ? typeof v : v, quote);
}
function report(results) {
print(seen.splice(0).concat(results).flatMap(show).join(" "));
}"#;

/// `tick` is a counted side effect, which takes the next of the driver's `actions` to run churn in
/// mid-call. Through `Reflect`, optimized code runs on into the change. A plain call that has never
/// run is a deopt just before it.
fn hooks(b: &mut Builder) {
    b.write("const actions = [];\nvar ticks = 0;\nfunction tick() {");
    let is_opaque = b.choose.percent(80);
    b.write(if is_opaque {
        "Reflect.apply(actions.shift() ?? Boolean, null, []);"
    } else {
        "if (actions.length > 0) actions.shift()?.();"
    });
    b.write("return ++ticks & 3;\n}\nconst sly = { valueOf: tick };");
}

pub const HANDLER: &str = "} catch (e) {\nreport([\"threw\", Object(e).name ?? e]);\n}";

/// Writes statements of the script that may throw.
pub fn guarded(b: &mut Builder, build: impl FnOnce(&mut Builder)) {
    b.write("\ntry {");
    build(b);
    b.write(HANDLER);
}

const INT_VIEWS: &[&str] = &[
    "Int32Array",
    "Int32Array",
    "Uint32Array",
    "Int16Array",
    "Uint16Array",
    "Int8Array",
    "Uint8Array",
    "Uint8ClampedArray",
];

pub fn declare(b: &mut Builder) {
    b.write(PRINTING);
    if b.has(Feature::Hooks) {
        b.in_dialect(hooks);
    }
    for theme in themes::drawn(b) {
        template::write(b, theme.world);
    }
    b.write("");
    // Constructors run at once, and may use all that comes before them.
    for section in [scalars, objects, arrays, typed_arrays, prototypes] {
        b.choose.next_slot();
        b.in_dialect(section);
    }
}

fn scalars(b: &mut Builder) {
    for (name, ty) in [("g0", Ty::Int), ("g1", Ty::Num)] {
        emit!(b, "{} {name} = {};", b.choose.pick(&["var", "let"]), tame(b, ty));
        b.declare_global(name, ty, Role::Mutable);
    }
    // Only churn assigns this one, so the optimizer may take it for a constant.
    emit!(b, "{}k0 = {};", b.choose.pick(&["var ", "let ", "globalThis."]), tame(b, Ty::Int));
    b.declare_global("k0", Ty::Int, Role::Constant);
}

fn objects(b: &mut Builder) {
    emit!(
        b,
        "{} o0 = {{ a: {}, b: {} }};",
        b.choose.pick(&["var", "let"]),
        tame(b, Ty::Int),
        tame(b, Ty::Num)
    );
    b.declare_global("o0", Ty::Object, Role::Constant);
    if b.has(Feature::Allocation) {
        b.write("const kept = { last: null };");
    }
}

/// Two constructors whose instances inherit through a chain: `C1.prototype`, `C0.prototype`, `base`.
fn prototypes(b: &mut Builder) {
    if !b.has(Feature::Prototypes) {
        return;
    }
    let store = if b.has(Feature::Hooks) { "this.a = x; return tick();" } else { "this.a = x;" };
    emit!(b, "const base = {{\nc: {},\nm(x) {{", tame(b, Ty::Int));
    leaf(b, "this.a", |b| {
        emit!(b, "return this.a {} {};", b.choose.pick(&["+", "-", "*", "^"]), b.expr(Ty::Int))
    });
    b.write("},");
    emit!(
        b,
        "get p() {{ return this.a {} {}; }},",
        b.choose.pick(&["+", "-", "*", "&"]),
        effect_or_literal(b)
    );
    emit!(b, "set p(x) {{ {} }},\n}};", b.choose.pick(&[store, "this.a = x - 1; return 0;"]));
    if b.has(Feature::Classes) {
        template::write(b, classes::HIERARCHY);
    } else {
        constructors(b);
    }
    instances(b);
}

fn constructors(b: &mut Builder) {
    b.write("function C0(x, y) {\nthis.a = x;");
    leaf(b, "x", |b| emit!(b, "this.b = {};", b.storable(Ty::Num).bare));
    match b.choose.below(8) {
        0 => b.write("return x | 0;"),
        1 => b.write("if (x < 0) return Object.create(this);"),
        _ => {}
    }
    b.write("}\nC0.prototype = Object.create(base);");
    emit!(
        b,
        "function C1(x, y) {{ {} }}",
        b.choose.pick(&["C0.call(this, x, y);", "this.b = y; this.a = x;"])
    );
    b.write("C1.prototype = Object.create(C0.prototype);");
    if b.choose.percent(50) {
        emit!(b, "C1.prototype.m = function (x) {{ return x - this.b * {}; }};", tame(b, Ty::Int));
    }
}

fn instances(b: &mut Builder) {
    for (name, constructor) in [("o1", "C0"), ("o2", "C1")] {
        emit!(b, "var {name} = new {constructor}({}, {});", tame(b, Ty::Int), tame(b, Ty::Num));
        b.declare_global(name, Ty::Instance, Role::Constant);
    }
    // Up to 4 shapes make a site polymorphic, and more make it megamorphic.
    let extras = ["d: 1", "x: 1", "c: 9", "m(x) { return -x; }", "y: 1, z: 2", "0: 1"];
    let count = b.choose.pick(&[1, 2, 3, 6]);
    b.write("const shapes = [\no2, o1,");
    for (index, extra) in extras[..count].iter().enumerate() {
        emit!(b, "Object.assign(Object.create(C0.prototype), {{ a: {index}, b: 0.5, {extra} }}),");
    }
    b.write("];");
}

fn effect_or_literal(b: &mut Builder) -> String {
    if b.has(Feature::Hooks) { "tick()".to_owned() } else { mixed(b, Ty::Int).bare }
}

/// Builds the inside of a method or constructor, which has the parameter `x` and can read `extra`.
fn leaf(b: &mut Builder, extra: &str, build: impl FnOnce(&mut Builder)) {
    b.function(Body::Leaf, |b| {
        b.declare("x", Ty::Int, Role::Constant, Text::Bounded);
        b.declare(extra, Ty::Int, Role::Constant, Text::Bounded);
        build(b);
    });
}

fn arrays(b: &mut Builder) {
    for name in &["a0", "a1"][..1 + usize::from(b.has(Feature::Arrays))] {
        emit!(b, "var {name} = {};", literals::array(b));
        b.declare_global(name, Ty::Array, Role::Constant);
    }
}

fn typed_arrays(b: &mut Builder) {
    if !b.has(Feature::TypedArrays) {
        return;
    }
    if b.has(Feature::Buffers) {
        template::write(b, buffers::VIEWS);
    } else {
        fixed_views(b);
    }
    b.declare_global("t0", Ty::TypedArray, Role::Constant);
    b.declare_global("t1", Ty::TypedArray, Role::Constant);
}

fn fixed_views(b: &mut Builder) {
    // Float and integer views never share a buffer: that would reveal the bits of a NaN.
    let (view, ty) = match b.choose.below(4) {
        0 => (b.choose.pick(&["Float64Array", "Float32Array"]), Ty::Num),
        _ => (b.choose.pick(INT_VIEWS), Ty::Int),
    };
    if ty == Ty::Num && b.choose.percent(30) {
        // These bits include NaNs that look like boxed values. Nothing can read them back.
        let words = list(b, 10, |b| {
            literals::number(b.choose.pick(&[-1, -1, -65536, -131072, 2147483647, 1074003968, 1]))
        });
        emit!(b, "var t0 = new {view}(new Int32Array([{words}]).buffer);");
    } else {
        let length = b.choose.pick(&[4, 7, 8, 8]);
        let elements = list(b, length, |b| {
            if b.choose.percent(30) { literals::boundary(b, ty) } else { mixed(b, ty) }
        });
        emit!(b, "var t0 = new {view}([{elements}]);");
    }
    match b.choose.below(7) {
        0 => emit!(b, "var t1 = t0.subarray({});", b.choose.below(3)),
        1..=5 if ty == Ty::Int => emit!(
            b,
            "var t1 = new {}(t0.buffer, 0, 1 + (t0.byteLength >> 3));",
            b.choose.pick(INT_VIEWS)
        ),
        _ => emit!(
            b,
            "var t1 = new {}([{}]);",
            b.choose.pick(INT_VIEWS),
            list(b, 4, |b| literals::boundary(b, Ty::Int))
        ),
    }
}

/// Prints all global state, so that a wrong store is seen even if nothing loaded it.
pub fn print_state(b: &mut Builder) {
    let mut scalars = Vec::new();
    let mut lists = Vec::new();
    for variable in &b.variables {
        let name = &variable.name;
        match variable.ty {
            Ty::Object | Ty::Instance => lists.push(format!("Object.entries({name}).flat()")),
            Ty::Array => lists.push(name.clone()),
            Ty::TypedArray => lists.push(format!("[].slice.call({name})")),
            Ty::Function => {}
            _ => scalars.push(name.clone()),
        }
    }
    if b.has(Feature::Hooks) {
        scalars.push("ticks".to_owned());
    }
    emit!(b, "\nreport([{}]);", scalars.join(", "));
    for list in lists {
        emit!(b, "report({list});");
    }
}
