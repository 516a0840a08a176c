//! Gives QuickJS the globals that the other engines have, and no others.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::path::Path;
use std::rc::Rc;

use birdstrike_engine::{FIXED_TIME, RandomSequence};
use rquickjs::context::EvalOptions;
use rquickjs::function::{Opt, Rest};
use rquickjs::object::Property;
use rquickjs::{ArrayBuffer, Coerced, Ctx, Exception, Function, Object, Result, Value};

use crate::files::read_source;
use crate::observe::{Access, Session};

/// QuickJS has no hook for the clock, so this wraps `Date`.
const FIX_CLOCK: &str = "(time, now) => {
    const construct = Reflect.construct, apply = Reflect.apply, toString = Date.prototype.toString;
    Date.now = now;
    Date = Date.prototype.constructor = new Proxy(Date, {
        __proto__: null,
        construct: (real, values, target) => construct(real, values.length ? values : [time], target),
        apply: (real) => apply(toString, new real(time), []),
    });
}";

/// With one of these, QuickJS would go on where every other engine stops at a missing name.
const REMOVE_EXTENSIONS: &str = "
    delete this.atob, delete this.btoa, delete this.queueMicrotask, delete this.DOMException,
    delete this.InternalError, delete this[Symbol.toStringTag], delete Error.captureStackTrace,
    delete Error.prepareStackTrace, delete Error.stackTraceLimit,
    delete Iterator.zip, delete Iterator.zipKeyed, delete Iterator.prototype.join,
    delete ArrayBuffer.prototype.immutable, delete ArrayBuffer.prototype.sliceToImmutable,
    delete ArrayBuffer.prototype.transferToImmutable";

/// What the functions that we define tell the run.
#[derive(Default)]
pub(super) struct State {
    /// Once the run is over, nothing that it still prints counts.
    pub has_ended: Cell<bool>,
    pub exit_code: Cell<Option<i32>>,
}

pub(super) type Tasks<'js> = Rc<RefCell<VecDeque<Function<'js>>>>;

pub(super) fn install<'js>(ctx: &Ctx<'js>, session: Session, state: &Rc<State>) -> Result<()> {
    let sink: Rc<dyn Fn(&str)> = session.print.into();
    let run_state = state.clone();
    let print = move |arguments: Rest<Coerced<rquickjs::String<'js>>>| -> Result<()> {
        let texts = arguments.0.into_iter().map(|text| to_text(text.0));
        let text = texts.collect::<Result<Vec<_>>>()?.join(" ");
        if !run_state.has_ended.get() {
            sink(&text);
        }
        Ok(())
    };
    let (globals, console) = (ctx.globals(), Object::new(ctx.clone())?);
    define(&globals, "print", Function::new(ctx.clone(), print.clone())?.with_length(1)?)?;
    define(&console, "log", Function::new(ctx.clone(), print)?)?;
    globals.prop("console", Property::from(console).writable().configurable())?;
    let sequence = RefCell::new(RandomSequence::default());
    let random = Function::new(ctx.clone(), move || sequence.borrow_mut().draw())?;
    define(&globals.get("Math")?, "random", random)?;
    evaluate(ctx, "globals", REMOVE_EXTENSIONS)?;

    if session.access == Access::Shell {
        return install_shell(ctx, state);
    }
    globals.remove("performance")?;
    let now = Function::new(ctx.clone(), || FIXED_TIME as f64)?.with_name("now")?;
    ctx.eval::<Function, _>(FIX_CLOCK)?.call((FIXED_TIME as f64, now))
}

fn install_shell<'js>(ctx: &Ctx<'js>, state: &Rc<State>) -> Result<()> {
    let read = |ctx: Ctx<'js>, path: Coerced<String>| {
        read_source(Path::new(&path.0))
            .map_err(|error| Exception::throw_message(&ctx, &error.to_string()))
    };
    let load = move |ctx: Ctx<'js>, path: Coerced<String>| {
        evaluate(&ctx, &path.0.clone(), &read(ctx.clone(), path)?)
    };
    let globals = ctx.globals();
    define(&globals, "read", Function::new(ctx.clone(), read)?)?;
    define(&globals, "load", Function::new(ctx.clone(), load)?)?;
    define(&globals, "quit", new_quit(ctx, state.clone())?)?;
    define(&globals, "gc", Function::new(ctx.clone(), |ctx: Ctx<'js>| ctx.run_gc())?)
}

pub(super) fn install_host<'js>(
    ctx: &Ctx<'js>,
    state: &Rc<State>,
    tasks: Tasks<'js>,
) -> Result<()> {
    let later = move |task: Function<'js>| tasks.borrow_mut().push_back(task);
    let detach = |mut buffer: ArrayBuffer<'js>| buffer.detach();
    // A job fails only with what ends the run at its next poll anyway.
    let run_jobs = |ctx: Ctx<'js>| drop(ctx.drain_jobs());
    let host = Object::new(ctx.clone())?;
    define(&host, "detach", Function::new(ctx.clone(), detach)?)?;
    define(&host, "gc", Function::new(ctx.clone(), || ())?)?;
    define(&host, "lacks", Function::new(ctx.clone(), || ())?)?;
    define(&host, "later", Function::new(ctx.clone(), later)?)?;
    define(&host, "quit", new_quit(ctx, state.clone())?)?;
    define(&host, "runJobs", Function::new(ctx.clone(), run_jobs)?)?;
    ctx.globals().prop("$host", Property::from(host).configurable())
}

/// A script can catch what this throws, but is stopped at its next poll, and is no longer heard.
fn new_quit<'js>(ctx: &Ctx<'js>, state: Rc<State>) -> Result<Function<'js>> {
    Function::new(ctx.clone(), move |ctx: Ctx<'js>, code: Opt<Coerced<i32>>| -> Result<()> {
        if !state.has_ended.replace(true) {
            state.exit_code.set(Some(code.0.map_or(0, |code| code.0)));
        }
        Err(Exception::throw_message(&ctx, "quit"))
    })
}

pub(super) fn evaluate(ctx: &Ctx, name: &str, text: &str) -> Result<()> {
    let mut options = EvalOptions::default();
    options.strict = false;
    options.filename = Some(name.to_owned());
    ctx.eval_with_options::<Value, _>(text, options).map(drop)
}

fn define<'js>(owner: &Object<'js>, name: &str, function: Function<'js>) -> Result<()> {
    owner.prop(name, Property::from(function.with_name(name)?).writable().configurable())
}

/// As in the other engines, a lone surrogate becomes one U+FFFD and not one for each of its bytes.
pub(super) fn to_text(string: rquickjs::String) -> Result<String> {
    const SURROGATE_LEAD_BYTE: u8 = 0xed;
    let mut text = String::new();
    for chunk in string.to_cstring()?.as_bytes().utf8_chunks() {
        text.push_str(chunk.valid());
        if chunk.invalid().first() == Some(&SURROGATE_LEAD_BYTE) {
            text.push(char::REPLACEMENT_CHARACTER);
        }
    }
    Ok(text)
}
