//! Runs scripts in boa, the oracle.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::time::Instant;

use birdstrike_engine::{FIXED_TIME, RandomSequence};
use boa_engine::builtins::promise::PromiseState;
use boa_engine::context::HostHooks;
use boa_engine::context::time::FixedClock;
use boa_engine::error::EngineError;
use boa_engine::object::{FunctionObjectBuilder, JsObject};
use boa_engine::optimizer::OptimizerOptions;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{
    Context, JsArgs, JsError, JsNativeError, JsResult, JsString, JsValue, NativeFunction, Source,
};

use super::Script;
use super::boa_modules::Files;
use super::juror::{ERROR_CLASSES, Session, unsettled_module};
use crate::text::read_source;
use crate::{Ending, Limit};

const INSTRUCTIONS_PER_STEP: u64 = 100;
/// Straight-line code takes no steps at all.
const SPARE_INSTRUCTIONS: u64 = 1_000_000;

struct Host {
    session: Session,
    random: RefCell<RandomSequence>,
    started: Instant,
}

struct Utc;

impl HostHooks for Utc {
    fn local_timezone_offset_seconds(&self, _unix_time_seconds: i64) -> i32 {
        0
    }
}

/// Runs `scripts` in one fresh global scope. Boa may panic, and then leaves its thread's heap in an
/// unknown state: give each call a thread of its own.
pub fn run(scripts: &[Script], session: Session) -> Ending {
    let may_import = session.quit.is_some() || scripts.iter().any(|script| script.is_module);
    let files = Rc::new(Files::new(may_import));
    let mut context = new_context(session, files.clone()).expect("boa builds a context");
    for script in scripts {
        let source = Source::from_bytes(&script.text).with_path(Path::new(&script.name));
        let started = if script.is_module {
            let parsed = files.add_module(&script.name, &script.text, &mut context);
            parsed.map(|module| Ok(Some(module.load_link_evaluate(&mut context))))
        } else {
            let parsed = boa_engine::Script::parse(source, None, &mut context);
            parsed.map(|script| script.evaluate(&mut context).map(|_| None))
        };
        let ended = match started {
            Ok(started) => started.and_then(|promise| context.run_jobs().map(|()| promise)),
            Err(error) => {
                let message = error.as_native().map_or("", JsNativeError::message);
                return Ending::Syntax(format!("{message} in {}", script.name));
            }
        };
        match ended.map(|promise| promise.map(|promise| promise.state())) {
            Ok(None | Some(PromiseState::Fulfilled(_))) => {}
            Ok(Some(PromiseState::Pending)) => return unsettled_module(),
            Ok(Some(PromiseState::Rejected(reason))) => {
                return ending(JsError::from_opaque(reason), &mut context);
            }
            Err(error) => return ending(error, &mut context),
        }
    }
    Ending::Finished
}

fn new_context(session: Session, files: Rc<Files>) -> JsResult<Context> {
    let budget = session.max_steps.unwrap_or(u64::MAX).saturating_mul(INSTRUCTIONS_PER_STEP);
    let budget = usize::try_from(budget.saturating_add(SPARE_INSTRUCTIONS)).unwrap_or(usize::MAX);
    let is_shell = session.quit.is_some();
    let mut builder = Context::builder()
        .instructions_remaining(budget)
        .host_hooks(Rc::new(Utc))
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
    context.insert_data(Host { session, random: RefCell::default(), started: Instant::now() });

    let (global, math) = (context.global_object(), context.intrinsics().objects().math());
    define_function(&global, "print", print, &mut context)?;
    define_function(&define_object("console", &mut context)?, "log", print, &mut context)?;
    define_function(&math, "random", random, &mut context)?;
    if is_shell {
        for (name, body) in [("load", load as Native), ("read", read), ("quit", quit), ("gc", gc)] {
            define_function(&global, name, body, &mut context)?;
        }
        define_function(&define_object("performance", &mut context)?, "now", now, &mut context)?;
    }
    Ok(context)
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
    define(owner, name, function.name(JsString::from(name)).build().into(), context)
}

fn host(context: &Context) -> &Host {
    context.get_data().expect("every context is given a host")
}

fn print(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let texts = arguments.iter().map(|value| Ok(value.to_string(context)?.to_std_string_lossy()));
    let text = texts.collect::<JsResult<Vec<_>>>()?.join(" ");
    (host(context).session.print)(&text);
    Ok(JsValue::undefined())
}

fn random(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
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
    host(context).session.quit.expect("only a shell defines quit")(code)
}

fn gc(_: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    boa_engine::gc::force_collect();
    Ok(JsValue::undefined())
}

fn now(_: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok((host(context).started.elapsed().as_secs_f64() * 1000.0).into())
}

fn ending(error: JsError, context: &mut Context) -> Ending {
    match error.as_engine() {
        Some(EngineError::NoInstructionsRemain) => return Ending::Limit(Limit::Steps),
        Some(EngineError::RuntimeLimit(_)) => return Ending::Limit(Limit::Stack),
        Some(EngineError::Panic(panic)) => {
            return Ending::Crash { site: panic.message().to_owned(), message: String::new() };
        }
        None => {}
    }
    let value = error.into_opaque(context).expect("only engine errors have no value");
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
    Ending::Uncaught {
        class: class.unwrap_or(value.type_of()).to_owned(),
        message: message.unwrap_or_default().to_std_string_lossy(),
    }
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
