//! Observes a run of Birdstrike's own engine.

use std::collections::BTreeMap;

use birdstrike_engine::compilation::{self, ValueTrace};
use birdstrike_engine::{
    Author, Engine, Error, Events, Exception, Fault, Location, Options, Tier, TouchKind,
};

use super::request::{PRELUDE_NAME, Prepared, Recording, Request, Scripts};
use super::transcript::Transcript;
use super::{MAX_SCRIPT_STACK, spawn};
use crate::observation::{
    Activity, Compilation, Ending, FiredRewrite, Limit, Observation, Obstacle, Place, Rejection,
    ThrownText, Touch, WrongNode,
};
use crate::settings::EngineKind;
use crate::syntax::{names, natives, with_tree};

pub(crate) fn observe_on_new_thread(request: Request) -> Observation {
    let thread = spawn(EngineKind::Birdstrike, move || observe(&request, Transcript::default()));
    let thread = thread.expect("the system has room for one more thread");
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Needs the stack of a thread from [`spawn`].
pub(super) fn observe(request: &Request, transcript: Transcript) -> Observation {
    let scripts = request.scripts();
    let trace =
        (request.recording == Recording::WrongNode).then(|| trace_to_compare(request, &scripts));
    let (mut engine, has_begun, outcome) = run(options(request), &scripts, &transcript, trace);
    let ending = outcome.map_or_else(ending, |()| Ending::Finished);

    let skips_steps = request.configuration.no_step_count;
    let activity = Activity { skips_steps, ..activity(engine.events(), &scripts.program) };
    let mut touches = touches(&engine, &scripts, &transcript);
    let is_of_text = |it: &Touch| it.description == TouchKind::FunctionText.description();
    let reads_function_text = touches.iter().any(is_of_text);
    touches.retain(|it| request.function_text_is_open || !is_of_text(it));
    let rejections = engine.unhandled_rejections(Rejection::MOST);
    let uncaught = engine.uncaught().cloned();
    let obstacle = if !has_begun {
        Some(Obstacle::Prelude)
    } else if request.configuration.max_tier == Tier::Interpreter {
        let exceptions = uncaught.as_ref().map_or(&rejections[..], std::slice::from_ref);
        obstacle(request, &engine, exceptions, &transcript)
    } else {
        None
    };
    let globals = if ending.is_conclusive() { engine.digest_globals() } else { Vec::new() };
    let thrown = uncaught.iter().chain(&rejections).enumerate();
    let thrown = thrown.map(|(index, it)| (format!("(thrown value {})", index + 1), it.digest));
    let globals = globals.into_iter().chain(thrown.filter(|_| ending.is_conclusive())).collect();
    let text = |it: &Exception| {
        (it.author == Author::Program)
            .then(|| ThrownText { text: it.message.clone(), is_specified: true })
    };
    let thrown_text = uncaught.as_ref().and_then(text);
    let rejection =
        |it: Exception| Rejection { text: text(&it), class: it.class.into(), message: it.message };
    let rejections = Some(rejections.into_iter().map(rejection).collect());
    let records = engine.take_compilations();
    let wrong_node = engine.replace_value_trace(None).and_then(|trace| trace.wrong_node);
    let wrong_node = wrong_node.map(|node| Box::new(described(node, &records)));
    let compilations = records
        .into_iter()
        .enumerate()
        .map(|(index, it)| compilation(it, request.recording == Recording::Listings(index)))
        .collect();
    let prints = transcript.take();
    Observation {
        prints,
        ending,
        globals,
        touches,
        activity,
        rejections,
        thrown_text,
        reads_function_text,
        obstacle,
        compilations,
        wrong_node,
    }
}

/// Also tells whether the program itself has begun.
fn run(
    mut options: Options,
    scripts: &Scripts,
    transcript: &Transcript,
    trace: Option<ValueTrace>,
) -> (Engine, bool, Result<(), Error>) {
    let host = scripts.host.script("");
    options.host_object = host.is_some();
    options.portable_natives = host.is_some();
    let mut engine = Engine::new(options, transcript.clone());
    engine.replace_value_trace(trace);
    let mut before = host.iter().chain(scripts.prelude.iter().map(|it| &it.script));
    let outcome = before.try_for_each(|script| script.run_in(&mut engine));
    let has_begun = outcome.is_ok();
    let outcome = outcome.and_then(|()| scripts.program.script.run_in(&mut engine));
    (engine, has_begun, outcome)
}

/// With the values of a run that evaluates one phase less, if there is such a phase.
fn trace_to_compare(request: &Request, scripts: &Scripts) -> ValueTrace {
    let mut options = options(request);
    options.record_compilations = false;
    options.evaluate_after = options.evaluate_after.and_then(|phase| options.phase_before(phase));
    let earlier = options.evaluate_after.and_then(|_| {
        let (mut engine, ..) =
            run(options, scripts, &Transcript::default(), Some(ValueTrace::default()));
        engine.replace_value_trace(None)
    });
    ValueTrace::compared_with(earlier.unwrap_or_default())
}

fn described(node: compilation::WrongNode, records: &[compilation::Compilation]) -> WrongNode {
    let mut listings =
        records.get(node.compilation).into_iter().flat_map(|it| it.phases.iter().rev());
    let [after, before] = [node.identity, node.earlier_identity].map(|identity| {
        let (_, listing) = listings.next()?;
        let mut lines = listing.blocks.iter().flat_map(|block| &block.lines);
        Some(lines.find(|line| identity.is_some() && line.identity == identity)?.text.clone())
    });
    let compilation::WrongNode { function, line, problem, rust_file, .. } = node;
    WrongNode { function, line, before, after, problem, rust_file }
}

fn options(request: &Request) -> Options {
    let mut options = request.configuration.options();
    options.fixed_clock = true;
    options.shares_bytecode = true;
    options.tracks_rejections = true;
    options.function_text_is_open = true;
    options.max_steps = (!request.configuration.no_step_count).then_some(request.limits.max_steps);
    options.allow_imports = request.import_root.is_some();
    options.import_root = request.import_root.as_ref().map(Into::into);
    options.max_memory = Some(request.limits.max_memory);
    options.max_stack = MAX_SCRIPT_STACK;
    options.record_compilations = request.recording != Recording::Nothing;
    options.fault = request.fault.as_deref().and_then(Fault::from_name);
    options
}

fn touches(engine: &Engine, scripts: &Scripts, transcript: &Transcript) -> Vec<Touch> {
    let place = |(name, byte): &(String, u32)| {
        let mut all = scripts.prelude.iter().chain([&scripts.program]);
        let script = all.find(|it| it.script.name == *name)?;
        Some(Place {
            is_in_prelude: name == PRELUDE_NAME,
            offset: script.edits.original_offset(*byte),
        })
    };
    let touches = engine.touches().iter().zip(engine.touch_places());
    let touches = touches.map(|(touch, at)| Touch {
        description: touch.kind.description().to_owned(),
        line: touch.line,
        prints_before: transcript.position_after(touch.prints_before),
        open_between_tiers: touch.kind.is_open_between_tiers(),
        place: at.as_ref().and_then(place),
    });
    touches.collect()
}

/// What kept a program that has ended with these uncaught `exceptions` from doing its job.
fn obstacle(
    request: &Request,
    engine: &Engine,
    exceptions: &[Exception],
    transcript: &Transcript,
) -> Option<Obstacle> {
    // A harness may put the engine's message into one of its own.
    let has_quoted = engine.touches().iter().any(|touch| touch.kind == TouchKind::ErrorText);
    let mut complaints = exceptions.iter().filter(|it| it.author == Author::Engine || has_quoted);
    let has_natives_in_strings =
        || with_tree(&request.source, natives::may_be_in_strings) == Some(true);
    if let Some(name) = transcript.lacking_native(!exceptions.is_empty()) {
        Some(Obstacle::UnknownNative(name))
    } else if request.module.is_some() && engine.uncaught().is_some_and(is_link_error) {
        Some(Obstacle::BrokenImport)
    } else if exceptions.iter().any(is_syntax_error) && has_natives_in_strings() {
        Some(Obstacle::NativeInText)
    } else if let Some(name) = complaints.find_map(|it| {
        names::missing(&it.message, it.callee.as_deref().unwrap_or_default(), &request.source)
    }) {
        Some(Obstacle::MissingName(name.to_owned()))
    } else {
        let may_be_empty = transcript.position_after(1) == 0 || request.prelude.is_some();
        let is_empty = may_be_empty && with_tree(&request.source, |it| it.is_empty()) == Some(true);
        is_empty.then_some(Obstacle::NoStatement)
    }
}

/// A module that does not parse or link throws before any instruction has run.
fn is_link_error(exception: &Exception) -> bool {
    is_syntax_error(exception) && exception.callee.is_none()
}

fn is_syntax_error(exception: &Exception) -> bool {
    exception.class == "SyntaxError" && exception.author == Author::Engine
}

fn compilation(record: compilation::Compilation, with_listings: bool) -> Compilation {
    let rewrites = record.rewrites.into_iter().map(|fired| FiredRewrite {
        rule: fired.rewrite.name.to_owned(),
        phase: fired.rewrite.phase.to_owned(),
        function: fired.function,
        line: fired.line,
        during: fired.during.name().to_owned(),
        rust_line: fired.rust_line,
    });
    let phases = record.phases.iter().filter(|_| with_listings);
    let listings = phases.map(|(phase, listing)| (phase.to_string(), listing.to_string()));
    Compilation {
        function: record.function,
        enters_a_loop: record.loop_line.is_some(),
        rewrites: rewrites.collect(),
        listings: listings.collect(),
    }
}

fn ending(error: Error) -> Ending {
    let at = |text, at: Location| {
        let script = if at.script == PRELUDE_NAME { " of the prelude" } else { "" };
        format!("{text} (line {}, column {}{script})", at.line, at.column)
    };
    match error {
        Error::Syntax { message, location } => Ending::Syntax(at(message, location)),
        Error::Quit(code) => Ending::Quit(code),
        Error::Import(problem) => Ending::BadImport(problem),
        Error::Unsupported { feature, location } => Ending::Unsupported(at(feature, location)),
        Error::Uncaught { class, message, location } => {
            Ending::Uncaught { class, message: location.into_iter().fold(message, at) }
        }
        Error::Limit(birdstrike_engine::Limit::Steps(_)) => Ending::Limit(Limit::Steps),
        Error::Limit(_) => Ending::Limit(Limit::Memory),
        Error::SelfCheck { phase, message } => Ending::SelfCheck { phase, message },
        other => Ending::Unsupported(other.to_string()),
    }
}

fn activity(events: Events, program: &Prepared) -> Activity {
    let optimized = events.optimized_functions.iter().filter(|it| it.0 == program.script.name);
    let optimized_functions = optimized.map(|it| program.edits.original_offset(it.1)).collect();
    let owned = |counts: BTreeMap<&str, u64>| {
        counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect()
    };
    Activity {
        steps: events.steps,
        skips_steps: false,
        baseline_compilations: events.baseline_compilations,
        middle_compilations: events.middle_compilations,
        optimized_compilations: events.optimized_compilations,
        ran_optimized: events.ran_optimized,
        optimized_functions,
        eager_deopts: events.eager_deopts,
        lazy_deopts: events.lazy_deopts,
        forced_deopts: events.forced_deopts,
        forced_points: events
            .forced_points
            .iter()
            .map(|at| (at.step, at.offset, at.is_lazy))
            .collect(),
        swept_sites: events.swept_sites.into_iter().collect(),
        widenings: events.widenings,
        shape_changes: events.shape_changes,
        rewrites: owned(events.rewrites),
        deopt_reasons: owned(events.deopt_reasons),
        signals: events.signals.into_iter().collect(),
        reached_fault: events.reached_fault,
        ..Activity::default()
    }
}
