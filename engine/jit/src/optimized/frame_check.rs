//! What `--verify-frames` does wherever optimized code could deoptimize.

use birdstrike_optimizer::block::Cause;
use birdstrike_runtime::Vm;

use super::OptimizedCode;
use super::materialize::Materializer;

/// Logs the innermost frame for a later comparison, and makes the two checks that need none.
pub(super) fn check(vm: &mut Vm, code: &OptimizedCode, cause: Cause, values: &Materializer<'_>) {
    let frames = &code.body().exits[cause.exit].state.frames;
    let registers = frames.last().expect("an exit has a frame").registers.iter();
    let (registers, values): (Vec<_>, Vec<_>) =
        registers.map(|&(register, value)| (register, values.value(value))).unzip();
    let site = code.references.site(cause.origin);
    let place = format!("{} at line {}", site.function.display_name(), site.position().line);

    if let Some(reason) = code.invalidation.get() {
        let message = format!("optimized code goes on in {place} although {reason}");
        vm.frame_logs.rebuilt.convict("deoptimizer", message);
    }
    if let Some((frame, header)) = code.deoptimizer.entered_loop.take() {
        let mut entered = registers.iter().zip(&values);
        if header != site.offset {
            let line = frame.function.code.position_at(header).line;
            vm.frame_logs
                .rebuilt
                .convict("osr", format!("the loop at line {line} is entered in {place}"));
        } else if let Some((register, &value)) =
            entered.find(|&(&register, &value)| !vm.same_value(frame.get(register), value))
        {
            let [had, has] = [frame.get(*register), value].map(|value| vm.describe(value));
            let message = format!(
                "the loop in {place} is entered with {has} in {register}, which held {had}"
            );
            vm.frame_logs.rebuilt.convict("osr", message);
        }
    }
    vm.log_frame(site, registers, &values);
}
