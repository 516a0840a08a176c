//! Loops. Each has a counter that only moves towards its limit, but for a bounded number of resets.

use super::control::cold;
use super::variables::{self, assignment, observe};
use super::{allocation, objects};
use crate::builder::{Body, Builder, Role};
use crate::expr::{Text, Ty};
use crate::features::Feature;
use crate::literals::{mild, tame};

/// A guess at the cost of one iteration, to decide whether a loop still fits.
const ITERATION_COST: usize = 8;

fn room_for(b: &mut Builder, trips: usize) -> Option<()> {
    b.afford(trips * ITERATION_COST)
}

fn inside(b: &mut Builder, trips: usize, label: Option<String>, build: impl FnOnce(&mut Builder)) {
    let repeats = b.frame.repeats;
    b.frame.repeats *= trips.max(1);
    b.frame.loops.push(label);
    build(b);
    b.frame.loops.pop();
    b.frame.repeats = repeats;
    b.write("}");
}

/// Fills and closes a loop whose header has been written.
pub fn body(
    b: &mut Builder,
    trips: usize,
    label: Option<String>,
    prologue: impl FnOnce(&mut Builder),
) {
    inside(b, trips, label, |b| b.block_after(prologue));
}

/// A plain loop of a few iterations around what `build` writes.
pub fn short(b: &mut Builder, build: impl FnOnce(&mut Builder)) -> Option<()> {
    let trips = if b.frame.loops.is_empty() { 3 } else { 2 };
    repeated(b, trips, build)
}

/// Beyond about a dozen iterations in all, a function is first optimized from the middle of a loop.
pub fn repeated(b: &mut Builder, trips: usize, build: impl FnOnce(&mut Builder)) -> Option<()> {
    room_for(b, trips)?;
    let i = b.fresh("i");
    emit!(b, "for (let {i} = 0; {i} < {trips}; {i}++) {{");
    inside(b, trips, None, |b| {
        b.scoped(|b| {
            b.declare(&i, Ty::Int, Role::Index, Text::Never);
            build(b);
        });
    });
    Some(())
}

pub fn counted(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let trips = b.choose.between(2, 6);
    room_for(b, trips as usize)?;
    let i = b.fresh("i");
    let start = b.choose.pick(&[
        0,
        0,
        0,
        0,
        0,
        0,
        1,
        1,
        -2,
        -2,
        i64::from(i32::MAX) - 2,
        i64::from(i32::MIN),
    ]);
    let is_small = start.abs() < 8;
    let is_down = b.choose.percent(25);
    let step = b.choose.pick(&[1, 1, 1, 2]);
    // A limit that depends on a variable is sometimes the start, which makes a zero-trip loop.
    let end = match b.choose.below(3) {
        0 if start == 0 => format!("({} & {})", b.varying(), if trips > 4 { 7 } else { 3 }),
        _ => (start + trips).to_string(),
    };
    let or_equal = b.choose.pick(&["", "", "="]);
    let (first, test, sign) = if is_down {
        (end, format!(">{or_equal} {start}"), "-")
    } else {
        (start.to_string(), format!("<{or_equal} {end}"), "+")
    };
    let advance = if step == 1 { format!("{sign}{sign}") } else { format!(" {sign}= {step}") };
    let resets = b.choose.percent(30).then(|| b.fresh("resets"));
    let extra = resets.as_ref().map_or(String::new(), |resets| format!(", {resets} = 1"));
    let label = b.choose.percent(20).then(|| b.fresh("loop"));
    let prefix = label.as_ref().map_or(String::new(), |label| format!("{label}: "));
    emit!(
        b,
        "{prefix}for ({} {i} = {first}{extra}; {i} {test}; {i}{advance}) {{",
        b.choose.pick(&["let", "let", "var"])
    );
    body(b, trips as usize, label, |b| {
        b.declare(&i, Ty::Int, if is_small { Role::Index } else { Role::Constant }, Text::Never);
        if let Some(resets) = &resets {
            let back = if is_down { "+" } else { "-" };
            emit!(
                b,
                "if (({i} & 1) === 1 && {resets}-- > 0) {i} {back}= {};",
                b.choose.between(3, 5)
            );
        } else if b.choose.percent(10) {
            emit!(b, "if ({}) {i} {sign}= {};", b.leaf(Ty::Bool).bare, b.choose.between(1, 3));
        }
        if resets.is_some() || b.choose.percent(45) {
            let edge = b.choose.pick(&[start, start + trips]) + b.choose.pick(&[0, 0, -1, 1]);
            let test = compound!("{i} {} {edge}", b.choose.pick(&["<", ">=", ">", "<="]));
            observe(b, &test);
        }
    });
    Some(())
}

/// A second counter, which the body may move anywhere, since the loop's end does not depend on it.
pub fn companion(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    room_for(b, 4)?;
    let [i, k] = ["i", "step"].map(|prefix| b.fresh(prefix));
    let start = b.choose.pick(&[0, 0, 0, 1, -1, i32::MAX - 2, i32::MIN + 2]);
    let advance = b.choose.pick(&["++", "++", "++", "--", " += 2", " *= 2", " -= 0.5"]);
    emit!(b, "for (let {i} = 0, {k} = {start}; {i} < 4; {i}++, {k}{advance}) {{");
    inside(b, 4, None, |b| {
        b.scoped(|b| {
            b.declare(&i, Ty::Int, Role::Index, Text::Never);
            b.declare(&k, Ty::Int, Role::Constant, Text::Never);
            emit!(b, "seen.push({k} < {start}, {k} > {start});");
            let test = if b.choose.percent(60) {
                format!("{i} === {}", b.choose.between(1, 2))
            } else {
                b.leaf(Ty::Bool).bare
            };
            let value = if b.choose.percent(50) { mild(b, Ty::Int) } else { b.varying() };
            emit!(b, "if ({test}) {k} {} {value} | 0;", b.choose.pick(&["=", "-=", "^="]));
        });
    });
    Some(())
}

/// `while` and `do`. The counter moves in the test, which `continue` cannot skip.
pub fn unstructured(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    room_for(b, 4)?;
    let i = b.fresh("i");
    emit!(b, "let {i} = {} & 3;", b.varying());
    b.declare(&i, Ty::Int, Role::Index, Text::Never);
    let test = b.choose.pick(&[format!("{i}-- > 0"), format!("++{i} < 5")]);
    if b.choose.percent(60) {
        emit!(b, "while ({test} && {}) {{", b.leaf(Ty::Bool));
        body(b, 4, None, |_| {});
    } else {
        b.write("do {");
        body(b, 4, None, |_| {});
        b.append(&format!(" while ({test});"));
    }
    Some(())
}

/// Walks an array that the body may change. Its length is bounded all the same.
pub fn over_elements(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let array = b.variable(|v| matches!(v.ty, Ty::Array | Ty::TypedArray))?;
    room_for(b, 8)?;
    let (name, i, element) = (array.name, b.fresh("i"), b.fresh("v"));
    let is_for_of = array.ty == Ty::Array && b.choose.percent(35);
    match b.choose.below(6) {
        _ if is_for_of => emit!(b, "for (const {element} of {name}) {{"),
        0 => emit!(b, "for (let {i} = {name}.length - 1; {i} >= 0; {i}--) {{"),
        1 | 3 => emit!(b, "for (let {i} = 0; {i} <= {name}.length; {i}++) {{"),
        2 => emit!(b, "for (let {i} = 0, end = {name}.length; {i} < end; {i}++) {{"),
        _ => emit!(b, "for (let {i} = 0; {i} < {name}.length; {i}++) {{"),
    }
    body(b, 8, None, |b| {
        if !is_for_of {
            // A store at the counter could lengthen the array for ever, so it is no `Index`.
            b.declare(&i, Ty::Int, Role::Constant, Text::Never);
            emit!(
                b,
                "const {element} = {name}[{i}{}];",
                b.choose.pick(&["", "", "", " + 1", " - 1"])
            );
        }
        b.declare(&element, Ty::Int, Role::Constant, Text::Bounded);
        observe(b, &atom!("{element}"));
    });
    Some(())
}

/// Reads an array in a loop with no effects, whose ends may be off by one. Warm-up stays inside.
pub fn scan(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let array = b.variable(|v| matches!(v.ty, Ty::Array | Ty::TypedArray))?.name;
    room_for(b, 4)?;
    let (i, sum, is_cold) = (b.fresh("i"), b.fresh("v"), cold(b));
    let offset = b.choose.pick(&["", "", "", " + 1", " - 1"]);
    emit!(b, "let {sum} = 0;");
    if b.choose.percent(70) {
        let first = if offset == " - 1" { format!("({is_cold}) ? 0 : 1") } else { "0".to_owned() };
        emit!(
            b,
            "for (let {i} = {first}; {i} {} {array}.length; {i}++) {{",
            b.choose.pick(&["<", "<=", "<="])
        );
        emit!(b, "if ({i} > (({is_cold}) ? 99 : 2)) break;");
    } else {
        let last = format!("{array}.length - (({is_cold}) ? {} : 2)", b.choose.below(2));
        emit!(
            b,
            "for (let {i} = {last}; {i} >= (({is_cold}) ? {} : 1); {i}--) {{",
            b.choose.between(-1, 0)
        );
    }
    emit!(b, "{sum} = {array}[{i}{offset}]{};\n}}", b.choose.pick(&["", "", &format!(" - {sum}")]));
    observe(b, &atom!("{sum}").loaded());
    Some(())
}

/// Each receiver in turn, which takes a site from one shape to many within a call.
pub fn over_shapes(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    (b.frame.body == Body::Subject && b.has(Feature::Prototypes)).then_some(())?;
    room_for(b, 8)?;
    let receiver = atom!("{}", b.fresh("v"));
    emit!(b, "for (const {receiver} of shapes) {{");
    inside(b, 8, None, |b| {
        let key = b.choose.pick(&["a", "b", "c", "c", "d", "d"]);
        let place = objects::member(b, &receiver, key);
        if b.choose.percent(35) {
            emit!(b, "{place} = {};", b.varying());
        }
        emit!(b, "seen.push({place});");
    });
    Some(())
}

/// Enough iterations for `--eager` to replace a loop on the stack, and a few more.
pub const HOT_TRIPS: usize = 19;

/// A loop that is entered in the middle, with locals that it assigns, reads or only keeps alive.
pub fn hot(b: &mut Builder) {
    for _ in 0..2 {
        variables::declaration(b);
    }
    let is_subject = b.frame.body == Body::Subject;
    match b.choose.below(8) {
        0..=2 if is_subject && b.has(Feature::Allocation) => allocation::pressure(b),
        // Each call has one hot loop, but not always the same.
        0..=3 if is_subject => {
            let test = b.choose.pick(&["x > 0", "x <= 0", "x & 1"]);
            hot_loop(b, &format!("({test} ? 1 : {HOT_TRIPS})"), false);
            hot_loop(b, &format!("({test} ? {HOT_TRIPS} : 1)"), false);
        }
        shape => hot_loop(b, &HOT_TRIPS.to_string(), shape > 5),
    }
}

fn hot_loop(b: &mut Builder, trips: &str, is_nested: bool) {
    if is_nested {
        emit!(b, "for (let j = 0; j < 2; j++) {{\nd -= j + {};", b.leaf(Ty::Num));
    }
    emit!(b, "for (let i = 0; i < {trips}; i++) {{");
    inside(b, if is_nested { 2 * HOT_TRIPS } else { HOT_TRIPS }, None, |b| {
        b.block_after(|b| {
            b.declare("i", Ty::Int, Role::Constant, Text::Never);
            assignment(b);
            if b.has(Feature::Widening) && b.choose.percent(40) {
                let last = HOT_TRIPS - 1 - b.choose.below(6);
                let value = b.choose.pick(&["0.5", "-0", "2147483647", "undefined", "true"]);
                emit!(b, "if (i === {last}) {} = {value};", b.choose.pick(&["n", "d"]));
            }
        });
    });
    if is_nested {
        b.write("}");
    }
}

/// A loop in the script, which only on-stack replacement can optimize.
pub fn hot_script_loop(b: &mut Builder) {
    emit!(b, "let n = {}, d = {};", tame(b, Ty::Int), tame(b, Ty::Num));
    b.declare("n", Ty::Int, Role::Mutable, Text::Never);
    b.declare("d", Ty::Num, Role::Mutable, Text::Never);
    hot(b);
    b.write("report([n, d]);");
}
