//! Runs scripts in QuickJS, the second juror.
//!
//! QuickJS takes its time zone from the C library, so the process needs `TZ=UTC`.

mod globals;
mod modules;

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;

use rquickjs::{
    Coerced, Context, Ctx, Error, Module, Object, Persistent, Promise, Result, Runtime, Value,
};

use super::Script;
use super::juror::{self, ERROR_CLASSES, Session, needs_host, unsettled_module};
use crate::observation::{Ending, Limit, Observation, Rejection};
use globals::{State, Tasks};

/// QuickJS asks whether to stop after every 10,000 calls and jumps; allow 20 of them for a step.
const STEPS_PER_POLL: u64 = 500;
const SPARE_POLLS: u64 = 10;
/// The largest stack that rquickjs still checks.
const MAX_STACK: usize = 16 << 20;

/// What QuickJS says of a bound that the standard does not set.
const SIZE_LIMITS: [&str; 10] = [
    "(only 65",
    "BigInt is too large",
    "invalid string length",
    "string too long",
    "stack overflow",
    "too complicated destructuring",
    "too many captures",
    "too many imbricated quantifiers",
    "too many named groups",
    "too many ranges",
];

/// The rejected promises that have no handler, with their reasons.
type Unhandled = Rc<RefCell<Vec<[Persistent<Value<'static>>; 2]>>>;

/// Runs `scripts` in one fresh global scope.
pub fn run(scripts: &[Script], session: Session) -> Observation {
    let max_polls =
        session.max_steps.map_or(u64::MAX, |steps| steps / STEPS_PER_POLL + SPARE_POLLS);
    let state = Rc::new(State::default());
    let (context, is_stopped) = new_context(max_polls, state.clone());
    let unhandled = track_rejections(context.runtime());
    let mut names = modules::Names::default();
    for module in scripts.iter().filter(|script| script.is_module) {
        names.name_of(Path::new(&module.name));
    }
    context.runtime().set_loader(names, session.access.clone());

    context.with(|ctx| {
        let tasks = Tasks::default();
        let prototypes =
            install(&ctx, scripts, session, &state, &tasks).expect("QuickJS takes our globals");
        let failure = scripts.iter().find_map(|it| Some((it, run_script(&ctx, it, &tasks).err()?)));
        // Describing an uncaught value may call its getters.
        state.has_ended.set(true);
        let (exit_code, is_out_of_steps) = (state.exit_code.get(), is_stopped.get());
        let mut seen = Observation::default();
        seen.ending = match (exit_code, failure) {
            (Some(code), _) => Ending::Quit(code),
            _ if is_out_of_steps => Ending::Limit(Limit::Steps),
            (_, None) => Ending::Finished,
            (_, Some((_, Failure::Ended(ending)))) => ending,
            (_, Some((script, Failure::Threw(thrown)))) => {
                let thrown = describe(thrown, &prototypes);
                seen.thrown_text = thrown.text.clone();
                uncaught(thrown, script)
            }
        };
        let reasons = unhandled.take().into_iter().take(Rejection::MOST);
        let reasons = reasons.filter_map(|[_, reason]| reason.restore(&ctx).ok());
        seen.rejections = Some(reasons.map(|reason| describe(reason, &prototypes)).collect());
        // QuickJS cannot see these references, and has to be rid of them before it ends.
        tasks.take();
        unhandled.take();
        seen
    })
}

enum Failure<'js> {
    Threw(Value<'js>),
    Ended(Ending),
}

fn run_script<'js>(
    ctx: &Ctx<'js>,
    script: &Script,
    tasks: &Tasks<'js>,
) -> std::result::Result<(), Failure<'js>> {
    let explain = |error| match error {
        Error::Exception => Failure::Threw(ctx.catch()),
        error => Failure::Ended(Ending::Unsupported(error.to_string())),
    };
    let promise = start(ctx, script).map_err(explain)?;
    loop {
        // A job only fails with what scripts cannot catch: a lack of steps or of memory.
        ctx.drain_jobs().map_err(|_| Failure::Ended(Ending::Limit(Limit::Memory)))?;
        let Some(task) = tasks.borrow_mut().pop_front() else { break };
        task.call::<_, ()>(()).map_err(explain)?;
    }
    match promise.map(|promise| promise.result::<()>()) {
        None => Ok(()),
        Some(None) => Err(Failure::Ended(unsettled_module())),
        Some(Some(result)) => result.map_err(explain),
    }
}

/// A context that stops for good at poll number `max_polls` or after `quit`, and a flag that says
/// it did.
fn new_context(max_polls: u64, state: Rc<State>) -> (Context, Rc<Cell<bool>>) {
    let runtime = Runtime::new().expect("QuickJS builds a runtime");
    runtime.set_max_stack_size(MAX_STACK);
    let context = Context::full(&runtime).expect("QuickJS builds a context");
    let stopped = Rc::new(Cell::new(false));
    let (flag, mut polls) = (stopped.clone(), 0);
    runtime.set_interrupt_handler(Some(Box::new(move || {
        polls += 1;
        flag.set(polls >= max_polls || state.exit_code.get().is_some());
        flag.get()
    })));
    (context, stopped)
}

fn track_rejections(runtime: &Runtime) -> Unhandled {
    let unhandled = Unhandled::default();
    let list = unhandled.clone();
    runtime.set_host_promise_rejection_tracker(Some(Box::new(
        move |ctx, promise, reason, is_handled| {
            let [promise, reason] = [promise, reason].map(|value| Persistent::save(&ctx, value));
            let mut list = list.borrow_mut();
            if !is_handled {
                list.push([promise, reason]);
            } else if let Some(index) = list.iter().rposition(|entry| entry[0] == promise) {
                list.remove(index);
            }
        },
    )));
    unhandled
}

/// Runs a script, or starts a module and gives the promise of its end.
fn start<'js>(ctx: &Ctx<'js>, script: &Script) -> Result<Option<Promise<'js>>> {
    match script.is_module {
        true => Module::evaluate(ctx.clone(), &*script.name, &*script.text).map(Some),
        false => globals::evaluate(ctx, &script.name, &script.text).map(|()| None),
    }
}

/// QuickJS cannot be asked only to parse a script, but it polls before its first instruction. With
/// no loader, a module that parses fails at its first import, with another class of error.
fn parses(script: &Script) -> bool {
    let (context, started) = new_context(1, Rc::default());
    context.with(|ctx| {
        start(&ctx, script).is_ok() || started.get() || {
            let thrown = ctx.catch();
            let name = thrown.as_object().and_then(|error| error.get::<_, String>("name").ok());
            name.as_deref() != Some("SyntaxError")
        }
    })
}

/// Defines our globals, and returns the prototypes of [`ERROR_CLASSES`].
fn install<'js>(
    ctx: &Ctx<'js>,
    scripts: &[Script],
    session: Session,
    state: &Rc<State>,
    tasks: &Tasks<'js>,
) -> Result<Vec<Object<'js>>> {
    globals::install(ctx, session, state)?;
    if needs_host(scripts) {
        globals::install_host(ctx, state, tasks.clone())?;
    }
    ERROR_CLASSES
        .iter()
        .map(|&class| ctx.globals().get::<_, Object>(class)?.get("prototype"))
        .collect()
}

fn describe<'js>(thrown: Value<'js>, prototypes: &[Object<'js>]) -> Rejection {
    let Some(object) = thrown.as_object() else {
        let text = thrown.get::<Coerced<rquickjs::String>>().and_then(|it| globals::to_text(it.0));
        return Rejection::new(type_of(&thrown), text.unwrap_or_default());
    };
    let parent = |object: &Object<'js>| (!object.is_proxy()).then(|| object.get_prototype())?;
    let class = std::iter::successors(parent(object), parent)
        .find_map(|prototype| prototypes.iter().position(|standard| *standard == prototype))
        .filter(|_| thrown.is_error())
        .map_or(type_of(&thrown), |index| ERROR_CLASSES[index]);
    let is_internal =
        class == "Error" && object.get::<_, String>("name").is_ok_and(|it| it == INTERNAL_ERROR);
    let message = object.get("message").and_then(globals::to_text).unwrap_or_default();
    Rejection::new(if is_internal { INTERNAL_ERROR } else { class }, message)
}

/// The class of what QuickJS throws when it gives up.
const INTERNAL_ERROR: &str = "InternalError";

fn uncaught(Rejection { class, message, .. }: Rejection, script: &Script) -> Ending {
    match &*class {
        INTERNAL_ERROR => Ending::Limit(Limit::Size),
        "RangeError" if message == "Maximum call stack size exceeded" => {
            Ending::Limit(Limit::Stack)
        }
        "SyntaxError" if !juror::is_about(&message, &SIZE_LIMITS) && !parses(script) => {
            Ending::Syntax(format!("{message} in {}", script.name))
        }
        _ => juror::uncaught(&class, message, &SIZE_LIMITS),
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
