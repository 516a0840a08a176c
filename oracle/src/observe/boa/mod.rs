//! Runs scripts in boa, the oracle.

mod jobs;
mod modules;

use std::cell::{Cell, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use birdstrike_engine::{FIXED_TIME, RandomSequence};
use boa_engine::builtins::promise::{OperationType, Promise, PromiseState};
use boa_engine::context::HostHooks;
use boa_engine::context::time::FixedClock;
use boa_engine::error::EngineError;
use boa_engine::object::builtins::{JsArrayBuffer, JsPromise};
use boa_engine::object::{FunctionObjectBuilder, JsObject};
use boa_engine::optimizer::OptimizerOptions;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{
    Context, JsArgs, JsError, JsNativeError, JsResult, JsString, JsValue, NativeFunction, Source,
};

use super::Script;
use super::juror::{self, Access, ERROR_CLASSES, Session, needs_host, unsettled_module};
use crate::files::read_source;
use crate::observation::{Ending, Limit, Observation, Rejection};
use jobs::Jobs;
use modules::Files;

const INSTRUCTIONS_PER_STEP: u64 = 100;
/// Straight-line code takes no steps at all.
const SPARE_INSTRUCTIONS: u64 = 1_000_000;

/// What boa says of a bound that the standard does not set.
const SIZE_LIMITS: [&str; 8] = [
    "Maximum BigInt size exceeded",
    "cannot create a string longer than",
    "exceeds the maximum buffer size",
    "while allocating data block",
    "Capture group count limit exceeded",
    "Loop count limit exceeded",
    "too deeply nested",
    "reached the maximum number of",
];

struct Host {
    session: Session,
    jobs: Rc<Jobs>,
    random: RefCell<RandomSequence>,
    started: Instant,
    exit_code: Cell<Option<i32>>,
}

/// UTC, and the rejected promises that have no handler.
#[derive(Default)]
struct Hooks(RefCell<Vec<JsObject<Promise>>>);

impl HostHooks for Hooks {
    fn local_timezone_offset_seconds(&self, _unix_time_seconds: i64) -> i32 {
        0
    }

    fn promise_rejection_tracker(
        &self,
        promise: &JsObject<Promise>,
        operation: OperationType,
        _: &mut Context,
    ) {
        let mut unhandled = self.0.borrow_mut();
        if operation == OperationType::Reject {
            unhandled.push(promise.clone());
        } else if let Some(index) = unhandled.iter().rposition(|it| it == promise) {
            unhandled.remove(index);
        }
    }
}

/// Runs `scripts` in one fresh global scope. Boa may panic, and then leaves its thread's heap in an
/// unknown state: give each call a thread of its own.
pub fn run(scripts: &[Script], session: Session) -> Observation {
    let (files, hooks) = (Rc::new(Files::new(session.access.clone())), Rc::new(Hooks::default()));
    let mut context =
        new_context(session, files.clone(), hooks.clone()).expect("boa builds a context");
    if needs_host(scripts) {
        define_host(&mut context).expect("boa takes our globals");
    }
    let mut seen = Observation::default();
    if let Err(failure) = scripts.iter().try_for_each(|it| run_script(it, &files, &mut context)) {
        seen = *failure;
    }
    // An async function swallows what `quit` throws.
    if let Some(code) = host(&context).exit_code.get() {
        seen = Observation::new(Vec::new(), Ending::Quit(code));
    }
    let promises = hooks.0.take().into_iter().take(Rejection::MOST);
    let rejections = promises.filter_map(|promise| match JsPromise::from(promise).state() {
        PromiseState::Rejected(reason) => Some(describe(&reason, &mut context)),
        _ => None,
    });
    Observation { rejections: Some(rejections.collect()), ..seen }
}

fn run_script(
    script: &Script,
    files: &Files,
    context: &mut Context,
) -> Result<(), Box<Observation>> {
    let ends = |ending| Box::new(Observation::new(Vec::new(), ending));
    let started = if script.is_module {
        let parsed = files.add_module(&script.name, &script.text, context);
        parsed.map(|module| Ok(Some(module.load_link_evaluate(context))))
    } else {
        let source = Source::from_bytes(&script.text).with_path(Path::new(&script.name));
        let parsed = boa_engine::Script::parse(source, None, context);
        parsed.map(|script| script.evaluate(context).map(|_| None))
    };
    let started = started.map_err(|error| {
        let message = error.as_native().map_or("", JsNativeError::message);
        ends(match juror::is_about(message, &SIZE_LIMITS) {
            true => Ending::Limit(Limit::Size),
            false => Ending::Syntax(format!("{message} in {}", script.name)),
        })
    })?;
    let jobs = host(context).jobs.clone();
    let ended = started.and_then(|promise| jobs.run_event_loop(context).map(|()| promise));
    let error = match ended.map(|promise| promise.map(|promise| promise.state())) {
        Ok(None | Some(PromiseState::Fulfilled(_))) => return Ok(()),
        Ok(Some(PromiseState::Pending)) => return Err(ends(unsettled_module())),
        Ok(Some(PromiseState::Rejected(reason))) => JsError::from_opaque(reason),
        Err(error) => error,
    };
    if let Some(ending) = uncatchable_ending(&error) {
        return Err(ends(ending));
    }
    let thrown = error.into_opaque(context).expect("only engine errors have no value");
    let Rejection { class, message, text: thrown_text } = describe(&thrown, context);
    Err(Box::new(Observation {
        thrown_text,
        ..*ends(juror::uncaught(&class, message, &SIZE_LIMITS))
    }))
}

fn new_context(session: Session, files: Rc<Files>, hooks: Rc<Hooks>) -> JsResult<Context> {
    let budget = session.max_steps.unwrap_or(u64::MAX).saturating_mul(INSTRUCTIONS_PER_STEP);
    let budget = usize::try_from(budget.saturating_add(SPARE_INSTRUCTIONS)).unwrap_or(usize::MAX);
    let (is_shell, jobs) = (session.access == Access::Shell, Rc::new(Jobs::default()));
    let mut builder = Context::builder()
        .instructions_remaining(budget)
        .host_hooks(hooks)
        .job_executor(jobs.clone())
        .module_loader(files);
    if !is_shell {
        builder = builder.clock(Rc::new(FixedClock::from_millis(FIXED_TIME)));
    }
    let mut context = builder.build()?;
    // The rest of its optimizer turns `x ** 2` into `x * x`, which calls `valueOf` twice. Folding
    // stays on as for boa's users: without it `-1` is a double, and misses the integer fast paths.
    context.set_optimizer_options(OptimizerOptions::CONSTANT_FOLDING);
    context.runtime_limits_mut().set_recursion_limit(12_000);
    context.runtime_limits_mut().set_stack_size_limit(1 << 21);
    let (random, exit_code) = Default::default();
    context.insert_data(Host { session, jobs, random, started: Instant::now(), exit_code });

    let (global, math) = (context.global_object(), context.intrinsics().objects().math());
    global.delete_property_or_throw(JsString::from("TypedArray"), &mut context)?;
    define_function(&global, "print", print, &mut context)?;
    define_function(&define_object("console", &mut context)?, "log", print, &mut context)?;
    define_function(&math, "random", draw_random, &mut context)?;
    if is_shell {
        for (name, body) in [("load", load as Native), ("read", read), ("quit", quit), ("gc", gc)] {
            define_function(&global, name, body, &mut context)?;
        }
        define_function(&define_object("performance", &mut context)?, "now", now, &mut context)?;
    }
    Ok(context)
}

fn define_host(context: &mut Context) -> JsResult<()> {
    let nothing: Native = |_, _, _| Ok(JsValue::undefined());
    let functions: [(&str, Native); 6] = [
        ("detach", detach),
        ("gc", nothing),
        ("lacks", nothing),
        ("later", later),
        ("quit", quit),
        ("runJobs", |_, _, context| context.run_jobs().map(|()| JsValue::undefined())),
    ];
    let object = define_object("$host", context)?;
    functions.into_iter().try_for_each(|(name, body)| define_function(&object, name, body, context))
}

type Native = fn(&JsValue, &[JsValue], &mut Context) -> JsResult<JsValue>;

fn define(owner: &JsObject, name: &str, value: JsValue, context: &mut Context) -> JsResult<()> {
    let property = PropertyDescriptor::builder().value(value).writable(true).configurable(true);
    owner.define_property_or_throw(JsString::from(name), property, context).map(drop)
}

fn define_object(name: &str, context: &mut Context) -> JsResult<JsObject> {
    let object = JsObject::with_object_proto(context.intrinsics());
    define(&context.global_object(), name, object.clone().into(), context)?;
    Ok(object)
}

fn define_function(
    owner: &JsObject,
    name: &str,
    body: Native,
    context: &mut Context,
) -> JsResult<()> {
    let function = FunctionObjectBuilder::new(context.realm(), NativeFunction::from_fn_ptr(body));
    let function = function.name(JsString::from(name)).length(usize::from(name == "print"));
    define(owner, name, function.build().into(), context)
}

fn host(context: &Context) -> &Host {
    context.get_data().expect("every context is given a host")
}

fn print(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let texts = arguments.iter().map(|value| Ok(value.to_string(context)?.to_std_string_lossy()));
    let text = texts.collect::<JsResult<Vec<_>>>()?.join(" ");
    if host(context).exit_code.get().is_none() {
        (host(context).session.print)(&text);
    }
    Ok(JsValue::undefined())
}

fn draw_random(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(host(context).random.borrow_mut().draw().into())
}

fn read_file(arguments: &[JsValue], context: &mut Context) -> JsResult<String> {
    let path = arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    let fail = |message: String| JsNativeError::error().with_message(message).into();
    read_source(Path::new(&path)).map_err(|error| fail(error.to_string()))
}

fn read(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(JsString::from(read_file(arguments, context)?).into())
}

fn load(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = read_file(arguments, context)?;
    context.eval(Source::from_bytes(&text)).map(|_| JsValue::undefined())
}

fn quit(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let code = arguments.get_or_undefined(0).to_i32(context)?;
    host(context).exit_code.update(|first| first.or(Some(code)));
    host(context).jobs.stop();
    // No script can catch this one.
    Err(EngineError::NoInstructionsRemain.into())
}

fn later(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    arguments
        .get_or_undefined(0)
        .as_callable()
        .into_iter()
        .for_each(|it| host(context).jobs.add_task(it));
    Ok(JsValue::undefined())
}

fn detach(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let buffer = JsArrayBuffer::from_object(arguments.get_or_undefined(0).to_object(context)?)?;
    // This fails only if it is detached already.
    let _ = buffer.detach(&JsValue::undefined());
    Ok(JsValue::undefined())
}

fn gc(_: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    boa_engine::gc::force_collect();
    Ok(JsValue::undefined())
}

fn now(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok((host(context).started.elapsed().as_secs_f64() * 1000.0).into())
}

fn uncatchable_ending(error: &JsError) -> Option<Ending> {
    Some(match error.as_engine()? {
        EngineError::NoInstructionsRemain => Ending::Limit(Limit::Steps),
        EngineError::RuntimeLimit(_) => Ending::Limit(Limit::Stack),
        EngineError::Panic(panic) => {
            Ending::Crash { site: panic.message().to_owned(), message: String::new() }
        }
    })
}

fn describe(value: &JsValue, context: &mut Context) -> Rejection {
    let error = value.as_object().filter(JsObject::is::<boa_engine::builtins::error::Error>);
    let class = error.and_then(|error| error_class(&error, context));
    let message = match value.as_object() {
        // Reading the property's slot runs no script code.
        Some(object) => {
            let message = object.borrow().properties().get(&JsString::from("message").into());
            message.and_then(|message| message.value()?.as_string())
        }
        None => value.to_string(context).ok(),
    };
    Rejection::new(
        class.unwrap_or(value.type_of()),
        message.unwrap_or_default().to_std_string_lossy(),
    )
}

fn error_class(object: &JsObject, context: &Context) -> Option<&'static str> {
    let all = context.intrinsics().constructors();
    let constructors = [
        all.error(),
        all.aggregate_error(),
        all.eval_error(),
        all.range_error(),
        all.reference_error(),
        all.syntax_error(),
        all.type_error(),
        all.uri_error(),
    ];
    std::iter::successors(object.prototype(), JsObject::prototype).find_map(|prototype| {
        let index = constructors.iter().position(|class| class.prototype() == prototype)?;
        Some(ERROR_CLASSES[index])
    })
}
