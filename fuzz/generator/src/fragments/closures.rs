//! Closures, the contexts that they share, and bindings that are not yet initialized.

use super::arrays::array;
use super::variables::{assignment, bind};
use super::{calls, loops};
use crate::builder::{Body, Builder, Role};
use crate::expr::{Text, Ty};

pub fn closure(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    (b.frame.body != Body::Leaf).then_some(())?;
    let (name, parameter) = (b.fresh("c"), b.fresh("p"));
    if b.choose.percent(60) {
        emit!(b, "const {name} = ({parameter} = 1) => {{");
    } else {
        emit!(b, "const {name} = function ({parameter}) {{");
    }
    b.function(Body::Leaf, |b| {
        b.declare(&parameter, Ty::Int, Role::Constant, Text::Bounded);
        assignment(b);
        emit!(b, "return {};\n}};", b.number().bare);
    });
    b.declare(&name, Ty::Function, Role::Constant, Text::Bounded);
    if b.choose.percent(40) {
        // Out of an array, the optimizer knows the closure only from feedback.
        let result = atom!("[{name}].slice()[0]({})", b.varying());
        bind(b, Ty::Num, &result.with_text(Text::Joined));
        return Some(());
    }
    if let Some(result) = calls::call(b, Ty::Int) {
        bind(b, Ty::Int, &result);
    }
    Some(())
}

/// Each iteration has its own copy of a `let` counter, and all share a `var`.
pub fn per_iteration(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    b.afford(20)?;
    let (readers, counter) = (b.fresh("readers"), b.fresh("i"));
    emit!(b, "const {readers} = [];");
    emit!(
        b,
        "for ({} {counter} = 0; {counter} < 3; {counter}++) {{",
        b.choose.pick(&["let", "let", "let", "var"])
    );
    loops::body(b, 3, None, |b| {
        b.declare(&counter, Ty::Int, Role::Index, Text::Never);
        emit!(b, "{readers}.push(() => {counter} * 8 - {});", b.leaf(Ty::Int));
    });
    let result = atom!("{readers}[{} & 1]?.()", b.operand(Ty::Int));
    bind(b, Ty::Int, &result);
    Some(())
}

/// A closure that a builtin calls.
pub fn callback(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let array = array(b)?;
    b.afford(40)?;
    let element = b.fresh("p");
    emit!(
        b,
        "{array}.{}(({element}) => {{",
        b.choose.pick(&["forEach", "forEach", "some", "map", "findIndex"])
    );
    b.function(Body::Leaf, |b| {
        b.declare(&element, Ty::Int, Role::Constant, Text::Bounded);
        assignment(b);
    });
    b.write("});");
    Some(())
}

/// Uses a binding before its declaration on some paths, through a closure or a jump.
pub fn dead_zone(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    let late = b.fresh("late");
    let access = b.choose.pick(&[
        late.clone(),
        late.clone(),
        format!("typeof {late}"),
        format!("{late} = 2"),
        format!("void {late}"),
    ]);
    b.write("try {");
    if b.choose.percent(60) {
        let peek = b.fresh("c");
        emit!(
            b,
            "const {peek} = () => {access};\nif ({}) seen.push({peek}());",
            b.leaf(Ty::Bool).bare
        );
        emit!(b, "let {late} = {};\nseen.push({peek}());", b.shallow(Ty::Int).bare);
    } else {
        emit!(b, "switch ({} & 1) {{", b.operand(Ty::Int));
        emit!(
            b,
            "case 0: let {late} = {};\ndefault: seen.push({access});\n}}",
            b.shallow(Ty::Int).bare
        );
    }
    b.write("} catch (e) {\nseen.push(e instanceof ReferenceError);\n}");
    Some(())
}
