//! The `%Natives()` of `--allow-natives-syntax`, which mean what they do in V8's shell.
//!
//! None runs program code or throws, and one that is given the wrong arguments does nothing.

use birdstrike_base::options::Tier;
use birdstrike_base::touch::TouchKind;
use birdstrike_bytecode::{Instruction, Native, Offset, RuntimeFunction};
use birdstrike_jit::Profile;
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{CallFeedback, FunctionInfo, JsResult, Object, Value, Vm};

use super::{Policy, SPECULATING, fastest_tier, give_up, may_compile};

/// The bits of `%GetOptimizationStatus`, as V8 12 numbers them.
mod status {
    pub const IS_FUNCTION: i32 = 1 << 0;
    pub const NEVER_OPTIMIZE: i32 = 1 << 1;
    pub const MAYBE_DEOPTED: i32 = 1 << 3;
    pub const OPTIMIZED: i32 = 1 << 4;
    pub const MAGLEVVED: i32 = 1 << 5;
    pub const TURBOFANNED: i32 = 1 << 6;
    pub const INTERPRETED: i32 = 1 << 7;
    pub const MARKED_FOR_OPTIMIZATION: i32 = 1 << 8;
    pub const IS_EXECUTING: i32 = 1 << 11;
    pub const TOPMOST_FRAME_IS_TURBOFANNED: i32 = 1 << 12;
    pub const BASELINE: i32 = 1 << 15;
    pub const TOPMOST_FRAME_IS_INTERPRETED: i32 = 1 << 16;
    pub const TOPMOST_FRAME_IS_BASELINE: i32 = 1 << 17;
    pub const TOPMOST_FRAME_IS_MAGLEV: i32 = 1 << 19;
}

/// How many properties `%DebugPrint` lists.
const MAX_SHOWN_PROPERTIES: usize = 100;

pub(crate) fn run(
    policy: &Policy,
    vm: &mut Vm,
    caller: Gc<FunctionInfo>,
    native: Native,
    arguments: &[Value],
) -> JsResult<Value> {
    let argument = |index: usize| arguments.get(index).copied().unwrap_or(Value::UNDEFINED);
    let subject = argument(0);
    if matches!(native, Native::GetOptimizationStatus | Native::HaveSameMap | Native::DebugPrint) {
        vm.touch(TouchKind::TierNative);
    }
    match (native, subject.as_object().and_then(Object::function_info)) {
        (Native::OptimizeFunctionOnNextCall, Some(function))
            if fastest_tier(vm, &function).is_some_and(|tier| tier_of(&function) < tier) =>
        {
            request(function, Some(Tier::Optimizing))
        }
        (Native::OptimizeMaglevOnNextCall, Some(function))
            if may_compile(vm, &function, Tier::Middle) && tier_of(&function) < Tier::Middle =>
        {
            request(function, Some(Tier::Middle))
        }
        (Native::OptimizeOsr, _) => {
            // Any other argument names a frame further down the stack.
            let is_for_caller = arguments.is_empty() || subject == Value::int(0);
            if is_for_caller
                && fastest_tier(vm, &caller).is_some()
                && is_called_from_lower_tier(vm, caller)
            {
                Profile::of(&caller).is_loop_requested.set(true);
                caller.budget.set(0);
            }
        }
        (Native::CompileBaseline, Some(function)) => {
            policy.compile_baseline(vm, function, "%CompileBaseline")?;
        }
        (Native::NeverOptimizeFunction, Some(function)) => {
            request(function, None);
            let fastest = fastest_tier(vm, &function);
            fastest.inspect(|&tier| give_up(vm, function, tier, "%NeverOptimizeFunction"));
            for tier in SPECULATING {
                Profile::of(&function).history(tier).is_given_up.set(true);
            }
        }
        (Native::DeoptimizeFunction, Some(function)) => {
            deoptimize(vm, function, "%DeoptimizeFunction")
        }
        // An optimized caller has left its code before it gets here.
        (Native::DeoptimizeNow, _) => deoptimize(vm, caller, "%DeoptimizeNow"),
        (Native::GetOptimizationStatus, _) => {
            return Ok(Value::int(optimization_status(vm, caller, subject)));
        }
        (Native::HaveSameMap, _) => {
            // V8's maps hold the element kind too.
            let map = |value: Value| {
                (value.receiver_shape(), value.as_object().map(Object::element_kind))
            };
            let are_same = map(subject).0.is_some() && map(subject) == map(argument(1));
            return Ok(are_same.into());
        }
        (Native::DebugPrint, function) => {
            let mut lines = vec![format!("DebugPrint: {}", vm.describe(subject))];
            match (function, subject.as_object()) {
                (Some(function), _) => describe_function(vm, function, &mut lines),
                (None, Some(object)) => describe_object(vm, object, &mut lines)?,
                (None, None) => {}
            }
            vm.print(&lines.join("\n"));
            return Ok(subject);
        }
        // `%PrepareFunctionForOptimization` gives a function feedback, which all have from the start.
        _ => {}
    }
    Ok(Value::UNDEFINED)
}

fn request(function: Gc<FunctionInfo>, tier: Option<Tier>) {
    Profile::of(&function).requested_tier.set(tier);
    Profile::update_entry(&function);
}

fn deoptimize(vm: &mut Vm, function: Gc<FunctionInfo>, reason: &'static str) {
    for code in Profile::of(&function).all_optimized_code() {
        code.invalidate(vm, reason);
    }
}

/// Only the lower tiers note the instruction that they run.
fn is_called_from_lower_tier(vm: &Vm, caller: Gc<FunctionInfo>) -> bool {
    vm.stack.function == Some(caller)
        && matches!(
            caller.code.instructions.get(vm.stack.offset.index()),
            Some(Instruction::CallRuntime { function: RuntimeFunction::Native(_), .. })
        )
}

/// The tier in which the function's next call starts, unless that compiles it.
fn tier_of(function: &FunctionInfo) -> Tier {
    match (Profile::of(function).optimized_code(None), function.baseline.get()) {
        (Some(code), _) => code.tier,
        (None, Some(_)) => Tier::Baseline,
        (None, None) => Tier::Interpreter,
    }
}

fn optimization_status(vm: &Vm, caller: Gc<FunctionInfo>, subject: Value) -> i32 {
    use status::*;
    let bit = |bit, is_set| if is_set { bit } else { 0 };
    let general = bit(NEVER_OPTIMIZE, vm.options.max_tier < Tier::Middle)
        | bit(MAYBE_DEOPTED, vm.options.forces_deopts())
        | bit(IS_FUNCTION, subject.as_function().is_some());
    let Some(function) = subject.as_object().and_then(Object::function_info) else {
        return general;
    };
    let code = match tier_of(&function) {
        Tier::Optimizing => OPTIMIZED | TURBOFANNED,
        Tier::Middle => OPTIMIZED | MAGLEVVED,
        Tier::Baseline => BASELINE,
        Tier::Interpreter => INTERPRETED,
    };
    let frame = if !is_called_from_lower_tier(vm, caller) {
        // Optimized code keeps no record of its frames. This goes by the code that the caller has now.
        let linked = Profile::of(&caller).all_optimized_code();
        match linked.iter().map(|code| code.tier).max() {
            Some(Tier::Middle) => TOPMOST_FRAME_IS_MAGLEV,
            _ => TOPMOST_FRAME_IS_TURBOFANNED,
        }
    } else if caller.baseline_runs_native.get() {
        TOPMOST_FRAME_IS_BASELINE
    } else {
        TOPMOST_FRAME_IS_INTERPRETED
    };
    general
        | code
        | bit(MARKED_FOR_OPTIMIZATION, Profile::of(&function).requested_tier.get().is_some())
        | bit(IS_EXECUTING | frame, function == caller)
}

fn describe_function(vm: &mut Vm, function: Gc<FunctionInfo>, lines: &mut Vec<String>) {
    lines.push(format!(" - tier: {:?}", tier_of(&function)).to_lowercase());
    lines.push(format!(" - calls in the lower tiers: {}", function.invocations.get()));
    let deopts = SPECULATING.map(|tier| Profile::of(&function).history(tier).deopts.get());
    lines.push(format!(" - deopts: {}", deopts.iter().sum::<u32>()));
    lines.push(" - feedback:".to_owned());
    vm.in_realm(function.realm, |vm| function.prepare(vm));
    for (index, &instruction) in (0..).zip(&function.code.instructions) {
        if let Some(feedback) = describe_feedback(vm, &function, instruction) {
            lines.push(format!("{index:6}  {}: {feedback}", function.code.describe(Offset(index))));
        }
    }
}

/// What the instruction's slot holds, if it has one.
fn describe_feedback(
    vm: &mut Vm,
    function: &FunctionInfo,
    instruction: Instruction,
) -> Option<String> {
    use Instruction::*;
    let feedback = &function.feedback;
    Some(match instruction {
        Binary { slot, .. }
        | Unary { slot, .. }
        | Compare { slot, .. }
        | JumpIfCompare { slot, .. }
        | JumpUnlessCompare { slot, .. } => feedback.types[slot.index()].get().to_string(),
        GetElement { slot, .. } | SetElement { slot, .. } => {
            feedback.elements[slot.index()].get().to_string()
        }
        GetProperty { slot, .. } | SetProperty { slot, .. } => {
            let cache = &feedback.properties[slot.index()];
            let shapes = cache.shapes().map(|shape| format!(" {}", vm.describe_shape(shape)));
            format!("{}{}", cache.state_name(), shapes.collect::<String>())
        }
        LoadGlobal { slot, .. } | StoreGlobal { slot, .. } => {
            match feedback.globals[slot.index()].cell.get() {
                None => "uninitialized".to_owned(),
                Some(cell) if cell.is_variable() => "variable".to_owned(),
                Some(cell) => format!("constant {}", vm.describe(cell.value())),
            }
        }
        Call { slot, .. }
        | CallMethod { slot, .. }
        | Construct { slot, .. }
        | InstanceOf { slot, .. } => describe_targets(vm, &feedback.calls[slot.index()]),
        CreateArray { slot, .. } => format!("{:?}", vm.site_kind(feedback.arrays[slot.index()])),
        _ => return None,
    })
}

fn describe_targets(vm: &mut Vm, feedback: &CallFeedback) -> String {
    let targets = feedback.targets.iter().filter_map(|target| target.get());
    let targets: Vec<_> =
        targets.map(|target| format!(" {}", vm.describe(target.into()))).collect();
    let state = match targets.len() {
        _ if feedback.is_megamorphic.get() => "megamorphic",
        0 => "uninitialized",
        1 => "monomorphic",
        _ => "polymorphic",
    };
    format!("{state}{}, count {}", targets.concat(), feedback.count.get())
}

fn describe_object(vm: &mut Vm, object: Object, lines: &mut Vec<String>) -> JsResult<()> {
    lines.push(format!(" - shape: {}", vm.describe_shape(object.shape())));
    lines.push(format!(" - elements: {:?}", object.element_kind()));
    lines.push(" - properties:".to_owned());
    let keys = object.own_keys_in_any_order(vm)?;
    for key in (0..MAX_SHOWN_PROPERTIES).map_while(|index| keys.get(index)) {
        let value = object.get_own_property(vm, key)?.and_then(|property| property.value());
        let value = value.map_or("<accessor>".to_owned(), |value| vm.describe(value));
        lines.push(format!("    {}: {value}", key.to_text()));
    }
    if keys.len() > MAX_SHOWN_PROPERTIES {
        lines.push(format!("    ... and {} more", keys.len() - MAX_SHOWN_PROPERTIES));
    }
    Ok(())
}
