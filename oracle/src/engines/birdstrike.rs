//! Observes a run of Birdstrike's own engine.

use std::collections::BTreeMap;

use birdstrike_engine::{Engine, Error, Events, Fault, Location};

use super::transcript::Transcript;
use super::{MAX_SCRIPT_STACK, Recording, Request, spawn};
use crate::observation::{Compilation, FiredRewrite};
use crate::{Activity, Ending, EngineKind, Limit, Observation, Touch, natives};

pub(crate) fn observe_on_new_thread(request: Request) -> Observation {
    let thread = spawn(EngineKind::Birdstrike, move || observe(&request, Transcript::default()));
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Needs the stack of a thread from [`spawn`].
pub(super) fn observe(request: &Request, transcript: Transcript) -> Observation {
    let mut options = request.configuration.options();
    options.fixed_clock = true;
    options.shares_bytecode = true;
    let skips_steps = request.configuration.no_step_count;
    options.max_steps = (!skips_steps).then_some(request.limits.max_steps);
    let scripts = request.scripts(natives::without_unknown);
    options.allow_natives_syntax = scripts.iter().any(|script| natives::may_be_in(&script.text));
    options.allow_imports = request.module.is_some();
    options.max_memory = Some(request.limits.max_memory);
    options.max_stack = MAX_SCRIPT_STACK;
    options.record_compilations = request.recording != Recording::Nothing;
    options.fault = request.fault.as_deref().and_then(Fault::from_name);

    let mut engine = Engine::new(options, transcript.clone());
    let outcome = scripts.iter().try_for_each(|script| script.run_in(&mut engine));
    let ending = outcome.map_or_else(ending, |()| Ending::Finished);
    let activity = Activity { skips_steps, ..activity(engine.events()) };
    let touches = engine.touches().iter().map(|touch| Touch {
        description: touch.kind.description().to_owned(),
        line: touch.line,
        prints_before: transcript.position_after(touch.prints_before),
        open_between_tiers: touch.kind.is_open_between_tiers(),
    });
    let touches = touches.collect();
    let globals = if ending.is_conclusive() { engine.digest_globals() } else { Vec::new() };
    let globals = globals.into_iter().collect();
    let compilations = engine.take_compilations().into_iter().enumerate();
    let compilations = compilations
        .map(|(index, it)| compilation(it, request.recording == Recording::Listings(index)))
        .collect();
    let seen = Observation::new(transcript.take(), ending);
    Observation { globals, touches, activity, compilations, ..seen }
}

fn compilation(
    record: birdstrike_engine::compilation::Compilation,
    with_listings: bool,
) -> Compilation {
    let rewrites = record.rewrites.into_iter().map(|fired| FiredRewrite {
        rule: fired.rewrite.name.to_owned(),
        phase: fired.rewrite.phase.to_owned(),
        function: fired.function,
        line: fired.line,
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
    let at = |text, at: Location| format!("{text} (line {}, column {})", at.line, at.column);
    match error {
        Error::Syntax { message, location } => Ending::Syntax(at(message, location)),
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

fn activity(events: Events) -> Activity {
    let owned = |counts: BTreeMap<&str, u64>| {
        counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect()
    };
    Activity {
        steps: events.steps,
        skips_steps: false,
        baseline_compilations: events.baseline_compilations,
        optimized_compilations: events.optimized_compilations,
        ran_optimized: events.ran_optimized,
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
    }
}
