//! Runs scripts in QuickJS, the referee.
//!
//! QuickJS takes its time zone from the C library, so the process needs `TZ=UTC`.

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

use birdstrike_engine::{FIXED_TIME, RandomSequence};
use oxc_allocator::Allocator;
use oxc_parser::Parser;
use oxc_span::SourceType;
use rquickjs::context::EvalOptions;
use rquickjs::function::{Opt, Rest};
use rquickjs::object::Property;
use rquickjs::{
    Coerced, Context, Ctx, Error, Exception, Function, Module, Object, Promise, Result, Runtime,
    Value,
};

use super::Script;
use super::juror::{ERROR_CLASSES, Session, unsettled_module};
use super::quickjs_repairs::{
    COMPARE_BIGINTS, DRAIN, KEEP_FIXED_LENGTHS, TRACK_VIEW_LENGTHS, repaired, with_standard_digits,
};
use crate::text::read_source;
use crate::{Ending, Limit};

/// QuickJS asks whether to stop after every 10,000 calls and jumps; allow 20 of them for a step.
const STEPS_PER_POLL: u64 = 500;
const SPARE_POLLS: u64 = 10;
/// The largest stack that rquickjs still checks.
const MAX_STACK: usize = 16 << 20;

/// QuickJS has no hook for the clock, so this wraps `Date`.
const FIX_CLOCK: &str = "(time, now) => {
    const construct = Reflect.construct, apply = Reflect.apply, toString = Date.prototype.toString;
    Date.now = now;
    Date = Date.prototype.constructor = new Proxy(Date, {
        __proto__: null,
        construct: (real, values, target) => construct(real, values.length ? values : [time], target),
        apply: (real) => apply(toString, new real(time), []),
    });
    delete globalThis.performance;
}";

/// Runs `scripts` in one fresh global scope.
pub fn run(scripts: &[Script], session: Session) -> Ending {
    if scripts.iter().any(imports) {
        return Ending::Unsupported("imports in QuickJS".to_owned());
    }
    let max_polls =
        session.max_steps.map_or(u64::MAX, |steps| steps / STEPS_PER_POLL + SPARE_POLLS);
    let (context, out_of_steps) = new_context(max_polls);
    let ended = Rc::new(Cell::new(false));
    context.with(|ctx| {
        let prototypes = install(&ctx, session, ended.clone()).expect("QuickJS takes our globals");
        if scripts.iter().any(|script| script.text.contains("DataView")) {
            ctx.eval::<Value, _>(TRACK_VIEW_LENGTHS).expect("QuickJS takes our repair");
        }
        for script in scripts {
            let started = start(&ctx, script);
            // A job only fails with what scripts cannot catch: a lack of steps or of memory.
            let job_failed = started.is_ok() && ctx.drain_jobs().is_err();
            let result = started
                .and_then(|promise| promise.map_or(Ok(Some(())), |it| it.result().transpose()));
            match result {
                _ if out_of_steps.get() => return Ending::Limit(Limit::Steps),
                _ if job_failed => return Ending::Limit(Limit::Memory),
                Ok(Some(())) => {}
                Ok(None) => return unsettled_module(),
                Err(Error::Exception) => {
                    ended.set(true);
                    return ending(ctx.catch(), &prototypes, script);
                }
                Err(error) => return Ending::Unsupported(error.to_string()),
            }
        }
        Ending::Finished
    })
}

/// A context that stops for good at poll number `max_polls`, and a flag that says it did.
fn new_context(max_polls: u64) -> (Context, Rc<Cell<bool>>) {
    let runtime = Runtime::new().expect("QuickJS builds a runtime");
    runtime.set_max_stack_size(MAX_STACK);
    let context = Context::full(&runtime).expect("QuickJS builds a context");
    let stopped = Rc::new(Cell::new(false));
    let (flag, mut polls) = (stopped.clone(), 0);
    runtime.set_interrupt_handler(Some(Box::new(move || {
        polls += 1;
        flag.set(polls >= max_polls);
        flag.get()
    })));
    (context, stopped)
}

/// Whether a module asks for another. The embedded QuickJS has no loader.
fn imports(script: &Script) -> bool {
    script.is_module && {
        let allocator = Allocator::default();
        let record = Parser::new(&allocator, &script.text, SourceType::mjs()).parse().module_record;
        !(record.requested_modules.is_empty() && record.dynamic_imports.is_empty())
    }
}

/// Runs a script, or starts a module and gives the promise of its end.
fn start<'js>(ctx: &Ctx<'js>, script: &Script) -> Result<Option<Promise<'js>>> {
    if !script.is_module {
        return evaluate(ctx, &script.name, &script.text).map(|()| None);
    }
    let text = repaired(&script.text);
    Module::evaluate(ctx.clone(), &*script.name, &*text).map(Some)
}

fn evaluate(ctx: &Ctx, name: &str, text: &str) -> Result<()> {
    let mut options = EvalOptions::default();
    options.strict = false;
    options.filename = Some(name.to_owned());
    ctx.eval_with_options::<Value, _>(repaired(text), options).map(drop)
}

/// QuickJS cannot be asked only to parse, but it polls before it runs its first instruction.
fn parses(script: &Script) -> bool {
    let (context, started) = new_context(1);
    context.with(|ctx| start(&ctx, script).is_ok()) || started.get()
}

/// Defines our globals, and returns the prototypes of [`ERROR_CLASSES`].
fn install<'js>(
    ctx: &Ctx<'js>,
    session: Session,
    ended: Rc<Cell<bool>>,
) -> Result<Vec<Object<'js>>> {
    let Session { print: sink, quit, .. } = session;
    let sink: Rc<dyn Fn(&str)> = sink.into();
    let print = move |arguments: Rest<Coerced<rquickjs::String<'js>>>| -> Result<()> {
        let texts = arguments.0.into_iter().map(|text| to_text(text.0));
        let text = texts.collect::<Result<Vec<_>>>()?.join(" ");
        // Describing an uncaught value may call its getters.
        if !ended.get() {
            sink(&with_standard_digits(text));
        }
        Ok(())
    };
    let (globals, console) = (ctx.globals(), Object::new(ctx.clone())?);
    define(&globals, "print", Function::new(ctx.clone(), print.clone())?)?;
    define(&console, "log", Function::new(ctx.clone(), print)?)?;
    globals.prop("console", Property::from(console).writable().configurable())?;
    let sequence = RefCell::new(RandomSequence::default());
    let random = Function::new(ctx.clone(), move || sequence.borrow_mut().draw())?;
    define(&globals.get("Math")?, "random", random)?;

    ctx.eval::<Value, _>(COMPARE_BIGINTS)?;
    ctx.eval::<Value, _>(DRAIN)?;
    let is_array = Function::new(ctx.clone(), |value: Value| value.is_array())?;
    ctx.eval::<Function, _>(KEEP_FIXED_LENGTHS)?.call::<_, ()>((is_array,))?;

    if let Some(quit) = quit {
        install_shell(ctx, quit)?;
    } else {
        let now = Function::new(ctx.clone(), || FIXED_TIME as f64)?.with_name("now")?;
        ctx.eval::<Function, _>(FIX_CLOCK)?.call::<_, ()>((FIXED_TIME as f64, now))?;
    }
    ERROR_CLASSES.iter().map(|&class| globals.get::<_, Object>(class)?.get("prototype")).collect()
}

fn install_shell<'js>(ctx: &Ctx<'js>, quit: fn(i32) -> !) -> Result<()> {
    let read = |ctx: Ctx<'js>, path: Coerced<String>| {
        read_source(Path::new(&path.0))
            .map_err(|error| Exception::throw_message(&ctx, &error.to_string()))
    };
    let load = move |ctx: Ctx<'js>, path: Coerced<String>| {
        evaluate(&ctx, &path.0.clone(), &read(ctx.clone(), path)?)
    };
    let quit =
        move |code: Opt<Coerced<i32>>| -> Result<()> { quit(code.0.map_or(0, |code| code.0)) };
    let globals = ctx.globals();
    define(&globals, "read", Function::new(ctx.clone(), read)?)?;
    define(&globals, "load", Function::new(ctx.clone(), load)?)?;
    define(&globals, "quit", Function::new(ctx.clone(), quit)?)?;
    define(&globals, "gc", Function::new(ctx.clone(), |ctx: Ctx<'js>| ctx.run_gc())?)
}

fn define<'js>(owner: &Object<'js>, name: &str, function: Function<'js>) -> Result<()> {
    owner.prop(name, Property::from(function.with_name(name)?).writable().configurable())
}

/// As in the other engines, a lone surrogate becomes one U+FFFD and not one for each of its bytes.
fn to_text(string: rquickjs::String) -> Result<String> {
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

fn ending<'js>(thrown: Value<'js>, prototypes: &[Object<'js>], script: &Script) -> Ending {
    let text_of = |object: &Object, key| object.get::<_, String>(key).unwrap_or_default();
    let Some(object) = thrown.as_object() else {
        let message = thrown.get::<Coerced<String>>().map(|text| text.0).unwrap_or_default();
        return Ending::Uncaught { class: type_of(&thrown).to_owned(), message };
    };
    let parent = |object: &Object<'js>| (!object.is_proxy()).then(|| object.get_prototype())?;
    let class = std::iter::successors(parent(object), parent)
        .find_map(|prototype| prototypes.iter().position(|standard| *standard == prototype))
        .filter(|_| thrown.is_error())
        .map_or(type_of(&thrown), |index| ERROR_CLASSES[index]);
    let message = text_of(object, "message");
    match class {
        "SyntaxError" if !parses(script) => Ending::Syntax(format!("{message} in {}", script.name)),
        "RangeError" if message == "Maximum call stack size exceeded" => {
            Ending::Limit(Limit::Stack)
        }
        "Error" if text_of(object, "name") == "InternalError" => Ending::Unsupported(message),
        _ => Ending::Uncaught { class: class.to_owned(), message },
    }
}

fn type_of(value: &Value) -> &'static str {
    match value {
        _ if value.is_undefined() => "undefined",
        _ if value.is_bool() => "boolean",
        _ if value.is_number() => "number",
        _ if value.is_string() => "string",
        _ if value.is_symbol() => "symbol",
        _ if value.is_big_int() => "bigint",
        _ if value.is_function() => "function",
        _ => "object",
    }
}
