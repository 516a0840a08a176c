//! The hooks through which the runtime reaches the compilers.

use birdstrike_bytecode::{Native, Offset};
use birdstrike_regexp::{Compiled, Program};

use crate::heap::Gc;
use crate::{Frame, FunctionInfo, JsResult, JsString, Resume, Value, Vm};

/// How a hot loop goes on.
pub enum LoopOutcome {
    /// Compiled code ran the function to its end.
    Finished(JsResult<Value>),
    /// The frame's registers are set for going on from here.
    Resume(Resume),
}

/// Decides when functions change tier. A hook that sets no new budget is not called again.
pub trait Tiering {
    /// The budget of a function that has not run yet.
    fn initial_budget(&self) -> i32;

    /// A function's budget ran out as it was called. The hook may change its entry, and tells
    /// whether it did. The call then goes through the new one.
    fn on_hot_call(&self, vm: &mut Vm, function: Gc<FunctionInfo>) -> JsResult<bool>;

    /// A function's budget ran out at a back edge, whose step is counted.
    fn on_hot_loop(&self, vm: &mut Vm, frame: Frame, header: Offset) -> LoopOutcome;

    /// How much work the matcher does for a new regular expression before that is hot.
    fn regexp_budget(&self, program: &Program) -> usize;

    /// Gives machine code for texts of this width, if the pattern is to have any.
    fn on_hot_regexp(
        &self,
        vm: &mut Vm,
        source: JsString,
        program: &Program,
        is_wide: bool,
    ) -> JsResult<Option<Box<dyn Compiled>>>;

    /// Runs a `%Native()` that `caller` holds.
    fn run_native(
        &self,
        vm: &mut Vm,
        caller: Gc<FunctionInfo>,
        native: Native,
        arguments: &[Value],
    ) -> JsResult<Value>;
}
