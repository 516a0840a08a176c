//! The deoptimizer, and on-stack replacement.
//!
//! Cranelift cannot replace a frame, so a deopt is a call: it rebuilds the interpreter's frames,
//! runs them from the innermost outwards, and gives the optimized code their result to return.
//! Code that has taken over a loop instead hands its function back to the frame that it came
//! from. Otherwise a loop that deoptimizes again and again would nest ever deeper.

use birdstrike_base::events::{Events, signal};
use birdstrike_base::faults::Fault;
use birdstrike_base::options::DeoptPoint;
use birdstrike_bytecode::Offset;
use birdstrike_optimizer::block::{Cause, ExitFrame, ExitState};
use birdstrike_optimizer::ir::{Reason, Resumption};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{Frame, JsResult, LoopOutcome, Resume, Site, Throw, Value, Vm};

use super::OptimizedCode;
use super::materialize::Materializer;
use crate::code::{Loss, Profile};

impl OptimizedCode {
    /// Lets code for a loop take over a frame that stands at that loop's header.
    pub fn enter_loop(&self, vm: &mut Vm, frame: Frame, header: Offset) -> LoopOutcome {
        assert!(self.loop_header.is_some() && self.function == frame.function);
        let deoptimizer = self.deoptimizer.clone();
        let outer = deoptimizer.replaced_frame.replace(Some(frame));
        deoptimizer.entered_loop.set(Some((frame, header)));
        let result = self.body().machine_code.run_on_frame(vm, frame);
        deoptimizer.replaced_frame.set(outer);
        deoptimizer.handed_back.take().map_or(LoopOutcome::Finished(result), LoopOutcome::Resume)
    }
}

/// Gives what the optimized code is to return.
pub(super) fn deoptimize(
    vm: &mut Vm,
    code: Gc<OptimizedCode>,
    cause: Cause,
    values: &Materializer<'_>,
) -> JsResult<Value> {
    let state = &code.body().exits[cause.exit].state;
    let mut outcome =
        if cause.reason.follows_call() { values.outcome() } else { Ok(Value::UNDEFINED) };
    if cause.reason.follows_call() && vm.options.planted(Fault::LazyDeoptLosesResult) {
        outcome = outcome.map(|_| Value::UNDEFINED);
    }
    if outcome.is_err() {
        vm.note_throw_site(code.references.site(cause.origin));
        let catches = |frame: &ExitFrame| {
            code.references.function(frame.function).code.handler_at(frame.offset).is_some()
        };
        if vm.is_terminating() || !state.frames.iter().any(catches) {
            return Err(Throw);
        }
    }
    let description = record(vm, &code, cause, state);
    let site = code.references.site(cause.origin);
    let operator = site.function.code.instructions[site.offset.index()].operator();
    let circumstances =
        [state.frames.len() > 1, !state.objects.is_empty(), code.loop_header.is_some()];
    vm.events.signals.insert(signal((description, operator, circumstances)));

    // All frames go on the value stack before any runs, which keeps the outer ones' values alive.
    let replaced_frame = code.loop_header.and(code.deoptimizer.replaced_frame.get());
    let missing = state.frames.iter().skip(usize::from(replaced_frame.is_some()));
    let functions: Vec<_> = missing.map(|frame| code.references.function(frame.function)).collect();
    vm.with_frames(&functions, |vm, pushed| {
        let frames: Vec<_> = replaced_frame.into_iter().chain(pushed).collect();
        for (exit_frame, frame) in state.frames.iter().zip(&frames) {
            for &(register, value) in &exit_frame.registers {
                frame.set(register, values.value(value));
            }
        }
        if vm.options.trace_deopt || vm.options.trace_deopt_verbose {
            trace(vm, &code, &description, site, state, &frames);
        }
        run_frames(vm, &code, state, frames, values, outcome)
    })
}

/// Runs the rebuilt frames from the innermost outwards. That one gets `outcome` if it follows a call.
fn run_frames(
    vm: &mut Vm,
    code: &OptimizedCode,
    state: &ExitState,
    frames: Vec<Frame>,
    values: &Materializer<'_>,
    mut outcome: JsResult<Value>,
) -> JsResult<Value> {
    let receivers = vm.root(
        state
            .frames
            .iter()
            .map(|frame| frame.receiver.map_or(Value::UNDEFINED, |receiver| values.value(receiver)))
            .collect(),
    );
    for (depth, (exit_frame, frame)) in state.frames.iter().zip(frames).enumerate().rev() {
        let resume = match exit_frame.resumption {
            Resumption::Before => Resume::At(exit_frame.offset),
            Resumption::After => Resume::After(exit_frame.offset, outcome),
            Resumption::AfterConstruct => {
                let constructed = |result: Value| {
                    result.as_object().map(Value::from).or(receivers.get(depth)).unwrap_or(result)
                };
                Resume::After(exit_frame.offset, outcome.map(constructed))
            }
        };
        if depth == 0 && code.loop_header.is_some() {
            code.deoptimizer.handed_back.set(Some(resume));
            break;
        }
        outcome = frame.resume(vm, resume);
        frame.pop(vm);
    }
    outcome
}

/// Counts the deopt and draws its consequences. Gives its kind and its reason.
fn record(
    vm: &mut Vm,
    code: &OptimizedCode,
    cause: Cause,
    state: &ExitState,
) -> (&'static str, &'static str) {
    if cause.reason.is_forced() {
        let (offset, is_lazy) = (cause.origin.offset.0, cause.reason.follows_call());
        vm.events.forced_deopts += 1;
        if vm.events.forced_points.len() < Events::MAX_FORCED_POINTS {
            vm.events.forced_points.push(DeoptPoint { step: vm.steps, offset, is_lazy });
        }
        if code.deoptimizer.countdown.get() == 0 {
            code.deoptimizer.countdown.set(vm.options.deopt_every_n_times.map_or(0, Into::into));
        }
        return (if is_lazy { "deopt-lazy" } else { "deopt-eager" }, cause.reason.text());
    }
    if cause.reason == Reason::AfterCall
        && let Some(invalidation) = code.invalidation.get()
    {
        vm.events.lazy_deopts += 1;
        return ("deopt-lazy", invalidation);
    }
    let reason = cause.reason.counted_as();
    vm.events.eager_deopts += 1;
    *vm.events.deopt_reasons.entry(reason).or_default() += 1;
    let guesser = code.references.function(cause.origin.function);
    if cause.reason != Reason::AfterCall {
        Profile::of(&guesser)
            .failed_guesses
            .borrow_mut()
            .insert((cause.origin.offset, cause.origin.basis));
    }
    if let Some(left) = code.reprieves.get().checked_sub(1) {
        code.reprieves.set(left);
        return ("deopt-eager", reason);
    }
    // What follows a loop cannot have run when that loop is entered for the first time.
    let analysis = Profile::analysis(&code.function);
    let entered_loop = code.loop_header.and_then(|header| analysis.loop_at(header));
    let offset = if state.frames.len() == 1 { cause.origin.offset } else { state.frames[0].offset };
    let is_unreached = cause.reason == Reason::Unreached;
    let is_expected = is_unreached && entered_loop.is_some_and(|body| offset > body.end);
    if code.unlink(if is_expected { Loss::Expected } else { Loss::Counted })
        && is_unreached
        && !is_expected
    {
        let profile = Profile::of(&code.function);
        profile.unreached_deopts.set(profile.unreached_deopts.get() + 1);
    }
    ("deopt-eager", reason)
}

fn trace(
    vm: &mut Vm,
    code: &OptimizedCode,
    (kind, reason): &(&str, &str),
    site: Site,
    state: &ExitState,
    frames: &[Frame],
) {
    let place = |site: Site| {
        format!(
            "{}:{}:{}",
            site.function.code.source.name,
            site.position().line,
            site.position().column
        )
    };
    let (name, offset) = (code.function.display_name(), site.offset.0);
    let inlined = if site.function == code.function {
        String::new()
    } else {
        format!(" in inlined {}", site.function.display_name())
    };
    let mut text = format!(
        "[bailout (kind: {kind}, reason: {reason}): deoptimizing {name} at bytecode offset {offset}{inlined}]"
    );
    if vm.options.trace_deopt_verbose {
        text += &format!("\n  at {}", place(site));
        for (exit_frame, frame) in state.frames.iter().zip(frames).rev() {
            let site = Site { function: frame.function, offset: exit_frame.offset };
            let verb =
                if exit_frame.resumption == Resumption::Before { "runs" } else { "completes" };
            text += &format!(
                "\n  frame of {} {verb} offset {} at {}",
                frame.function.display_name(),
                site.offset.0,
                place(site)
            );
            for &(register, _) in &exit_frame.registers {
                text += &format!("\n    {register} = {}", vm.describe(frame.get(register)));
            }
        }
    }
    vm.trace(&text);
}
