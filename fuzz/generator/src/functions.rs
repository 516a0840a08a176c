//! The generated functions: small helpers to inline, and the subjects that the driver calls.

use crate::builder::{Body, Builder, Role, Subject};
use crate::churn::Assumption;
use crate::expr::{Expr, Text, Ty};
use crate::features::Feature;
use crate::fragments::{loops, objects};
use crate::literals::{mixed, tame};
use crate::themes::coroutines::{Coroutine, suspension};
use crate::{table, themes};

/// The statements of each subject. In a small function, few other checks can fail before the one
/// that is wrong or missing. A large one lets statements interact.
const SUBJECT_SIZES: &[&[usize]] =
    &[&[1, 1, 1], &[1, 1, 1], &[1, 1, 2], &[1, 1, 2], &[1, 2], &[2, 2], &[1, 3], &[5]];

pub fn declare(b: &mut Builder) {
    b.choose.next_slot();
    let helpers = if b.has(Feature::Calls) { 2 } else { 0 };
    let sizes = b.choose.pick(SUBJECT_SIZES);
    for index in 0..helpers {
        b.in_dialect(|b| helper(b, &format!("h{index}")));
    }
    if helpers > 0 {
        b.write("var target = h0;");
        b.declare_global("target", Ty::Function, Role::Constant);
    }
    let shared = std::mem::take(&mut b.assumptions);
    let has_table = b.choose.percent(55);
    if has_table {
        table::write(b, "f0");
        b.assumptions.clear();
    }
    let has_lookup = b.choose.percent(if b.has(Feature::Prototypes) { 40 } else { 10 });
    for (index, &statements) in sizes.iter().enumerate() {
        let is_lookup = has_lookup && index == 0 && statements == 1;
        let name = format!("f{}", index + usize::from(has_table));
        b.in_dialect(|b| subject(b, name.clone(), statements, is_lookup, &shared));
    }
}

fn helper(b: &mut Builder, name: &str) {
    b.choose.next_slot();
    b.start_names_at(0);
    b.write("");
    let cost = b.function(Body::Helper, |b| {
        b.declare("x", Ty::Int, Role::Mutable, Text::Bounded);
        b.declare("y", Ty::Int, Role::Mutable, Text::Bounded);
        match b.choose.below(13) {
            0 => emit!(
                b,
                "var {name} = new Function(\"x\", \"y\", {:?});",
                format!("return {};", b.number().bare)
            ),
            1 => emit!(b, "var {name} = (x, y = {}) => {};", mixed(b, Ty::Int), b.number().bare),
            2 => recursive_helper(b, name),
            9 | 11 => sibling_helper(b, name),
            12 => rest_helper(b, name),
            10 => receiver_helper(b, name),
            8 => forwarding_helper(b, name),
            style => {
                emit!(b, "function {name}(x, y) {{");
                maybe_strict(b);
                if style < 5 {
                    use_arguments(b);
                }
                let first_local = b.variables.len();
                if b.choose.percent(30) {
                    b.statement();
                }
                let mut result = b.number();
                if let Some(local) =
                    b.variables[first_local..].iter().rfind(|local| local.ty.is_scalar())
                {
                    result = Expr::binary(&result, "-", &local.read());
                }
                emit!(b, "return {};\n}}", result.bare);
            }
        }
    });
    b.helper_cost = b.helper_cost.max(cost);
    b.declare_global(name, Ty::Function, Role::Constant);
}

/// Recurs through its own function name, which churn cannot rebind.
fn recursive_helper(b: &mut Builder, name: &str) {
    b.frame.repeats = 4;
    emit!(b, "var {name} = function {name}(x, y) {{\nconst depth = x & 3;");
    emit!(
        b,
        "return depth > 0 ? {name}(depth - 1, {}) - depth : y;\n}};",
        b.storable(Ty::Int).bare
    );
}

/// Passes its arguments object on, which the optimizer may see through unless it has changed.
fn forwarding_helper(b: &mut Builder, name: &str) {
    emit!(b, "var {name} = (function (inner) {{\nreturn function {name}() {{");
    maybe_strict(b);
    if b.choose.percent(25) {
        emit!(b, "arguments[{}] = {};", b.choose.below(3), tame(b, Ty::Int));
    }
    emit!(b, "return inner.apply(this, arguments);\n}};\n}})((x, y) => {});", b.number().bare);
}

/// Takes its later arguments as an array, however many there are.
fn rest_helper(b: &mut Builder, name: &str) {
    let parameters = b.choose.pick(&["x, ...rest", "x, y, ...rest", "x = 1, ...rest"]);
    let index = b.choose.pick(&["0", "1", "rest.length - 1", "x & 1"]);
    emit!(
        b,
        "function {name}({parameters}) {{\nreturn x - rest.length * 8 - (rest[{index}] ?? 5);\n}}"
    );
}

/// One of several closures of one function, which differ only in what they have captured.
fn sibling_helper(b: &mut Builder, name: &str) {
    emit!(b, "function sibling_{name}(z) {{");
    b.declare("z", Ty::Int, Role::Mutable, Text::Never);
    emit!(
        b,
        "return (x, y) => {} - {};\n}}",
        b.choose.pick(&["z", "z", "z++"]),
        b.shallow(Ty::Int)
    );
    emit!(b, "var {name} = sibling_{name}({});", tame(b, Ty::Int));
    b.sibling_factories.push(format!("sibling_{name}"));
}

/// Sloppy code replaces or wraps a receiver that is no object, and strict code does not.
fn receiver_helper(b: &mut Builder, name: &str) {
    emit!(b, "function {name}(x, y) {{");
    if b.choose.percent(40) {
        b.write("\"use strict\";");
    }
    let test =
        b.choose.pick(&["this === globalThis", "typeof this === \"object\"", "this == null"]);
    emit!(b, "return {test} ? {} : y;\n}}", b.shallow(Ty::Int));
}

fn use_arguments(b: &mut Builder) {
    match b.choose.below(4) {
        0 => emit!(b, "arguments[{}] = {};", b.choose.below(3), b.storable(Ty::Int).bare),
        1 => emit!(b, "{} = {};", b.choose.pick(&["x", "y"]), b.storable(Ty::Int).bare),
        2 => b.write("for (let i = 1; i < arguments.length; i++) x -= arguments[i];"),
        _ => {}
    }
    let index = b.choose.pick(&["0", "1", "2", "arguments.length - 1", "x & 3"]);
    emit!(b, "const z = (arguments[{index}] ?? 5) - arguments.length;");
    b.declare("z", Ty::Int, Role::Constant, Text::Never);
    b.write("y ^= z;");
}

fn maybe_strict(b: &mut Builder) {
    if b.choose.percent(25) {
        b.frame.is_strict = true;
        b.write("\"use strict\";");
    }
}

const PARAMETER_TYPES: &[(Feature, Ty)] = &[
    (Feature::Core, Ty::Int),
    (Feature::Doubles, Ty::Num),
    (Feature::Math, Ty::Num),
    (Feature::Strings, Ty::Str),
    (Feature::Widening, Ty::Any),
    (Feature::Objects, Ty::Object),
    (Feature::Prototypes, Ty::Instance),
    (Feature::Arrays, Ty::Array),
    (Feature::TypedArrays, Ty::TypedArray),
    (Feature::Calls, Ty::Function),
];

/// `shared` is what the helpers, methods and constructors assume.
fn subject(
    b: &mut Builder,
    name: String,
    statements: usize,
    is_lookup: bool,
    shared: &[Assumption],
) {
    b.choose.next_slot();
    b.start_names_at(0);
    let start = b.written().len();
    let has_hot_loop = statements <= 3
        && !is_lookup
        && b.choose.percent(6 + 2 * b.features.emphasis(Feature::Loops));
    let (_, extra) =
        *b.choose.weighted(PARAMETER_TYPES, |(feature, _)| b.features.emphasis(*feature));
    let mut parameters = vec![Ty::Int, Ty::Int, Ty::Num, extra];
    if b.choose.percent(35) {
        parameters[1] = Ty::Num;
    }
    let names = &["x", "y", "z", "w"][..parameters.len()];
    let coroutine = Coroutine::draw(b);
    emit!(
        b,
        "\n{} {name}({}) {{",
        coroutine.map_or("function", Coroutine::keyword),
        names.join(", ")
    );
    let cost = b.function(Body::Subject, |b| {
        b.frame.coroutine = coroutine;
        maybe_strict(b);
        for (name, &ty) in names.iter().zip(&parameters) {
            let role =
                if ty.is_scalar() && b.choose.percent(25) { Role::Mutable } else { Role::Constant };
            b.declare(name, ty, role, Text::Bounded);
        }
        let first_local = b.variables.len();
        emit!(b, "let n = {}, d = {};", tame(b, Ty::Int), tame(b, Ty::Num));
        b.declare("n", Ty::Int, Role::Mutable, Text::Never);
        b.declare("d", Ty::Num, Role::Mutable, Text::Never);
        if has_hot_loop {
            loops::hot(b);
        }
        for _ in usize::from(has_hot_loop)..statements {
            b.choose.next_slot();
            if is_lookup {
                objects::accesses(b)
            } else {
                b.statement()
            }
            if let Some(resumed) = suspension(b) {
                emit!(b, "d -= {resumed};");
            }
        }
        b.choose.next_slot();
        return_results(b, &name, first_local);
    });
    b.write("}");
    let mut assumptions = std::mem::take(&mut b.assumptions);
    let calls_out = assumptions.iter().any(Assumption::leads_to_other_code);
    assumptions.extend(shared.iter().filter(|_| calls_out).cloned());
    assumptions.extend(themes::drawn(b).first().map(|_| Assumption::Theme));
    let text = &b.written()[start..];
    let ticks = b.has(Feature::Hooks)
        && ["tick", "sly", ".p", "traps", "yield"].iter().any(|hook| text.contains(hook));
    let has_loop = ["for (", "while ("].iter().any(|keyword| text.contains(keyword));
    let body = text.split_once('{').map_or(text, |(_, body)| body);
    let uses = |name: &str| {
        body.split(|c: char| !c.is_alphanumeric()).filter(|&word| word == name).count()
    };
    let uses = names.iter().map(|name| uses(name)).collect();
    let operators = ["+", "-", "*", "/", "%", ">>>"].into_iter().flat_map(|operator| {
        let weight = |text: String, weight| weight * usize::from(body.contains(&text));
        vec![operator; weight(format!(" {operator} "), 1) + weight(format!("x {operator} "), 3)]
    });
    let operators = operators.collect();
    b.subjects.push(Subject {
        name,
        coroutine,
        is_lookup,
        parameters,
        uses,
        operators,
        cost,
        assumptions,
        ticks,
        has_loop,
        has_hot_loop,
    });
}

/// Returns most locals as they are. The rest stay dead or are used only through a truncation, so
/// that the optimizer has something to drop. With the name in front, the array takes any value, so
/// that no result causes a deopt by widening it.
fn return_results(b: &mut Builder, name: &str, first_local: usize) {
    let mut results = vec![format!("\"{name}\"")];
    for local in b.variables[first_local..].iter().filter(|local| local.ty.is_scalar()) {
        match b.choose.below(32) {
            0 => {}
            1 | 2 if local.ty.fits(Ty::Num) => results.push(format!("{} | 0", local.name)),
            _ => results.push(local.name.clone()),
        }
    }
    let parameters = b.variables[..first_local].iter().filter(|v| !v.is_global);
    results.extend(parameters.filter(|v| v.role == Role::Mutable).map(|v| v.name.clone()));
    emit!(b, "return [{}];", results.join(", "));
}
