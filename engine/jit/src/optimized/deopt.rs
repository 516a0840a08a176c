//! The deoptimizer.
//!
//! Cranelift cannot replace a frame, so a deopt is a call: it rebuilds the interpreter's frames,
//! runs them from the innermost outwards, and gives the optimized code their result to return.
//! Code that has taken over a loop instead hands its function back to the frame that it came
//! from. Otherwise a loop that deoptimizes again and again would nest ever deeper.

use birdstrike_base::faults::Fault;
use birdstrike_optimizer::block::{Cause, ExitFrame, ExitState};
use birdstrike_optimizer::ir::Resumption;
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{Frame, JsResult, Resume, Site, Throw, Value, Vm};

use super::OptimizedCode;
use super::departure::Departure;
use super::materialize::Materializer;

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
    let departure = Departure {
        reason: cause.reason,
        origin: cause.origin,
        inlined_at: (state.frames.len() > 1).then(|| state.frames[0].offset),
        has_objects: !state.objects.is_empty(),
    };
    let headline = departure.record(vm, &code);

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
        if let Some(headline) = headline {
            trace(vm, headline, code.references.site(cause.origin), state, &frames);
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

fn trace(vm: &mut Vm, mut text: String, site: Site, state: &ExitState, frames: &[Frame]) {
    let place = |site: Site| {
        format!(
            "{}:{}:{}",
            site.function.code.source.name,
            site.position().line,
            site.position().column
        )
    };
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
