//! What `--verify-frames` does wherever optimized code could deoptimize.

use birdstrike_bytecode::Register;
use birdstrike_runtime::{Site, Value, Vm};

use super::OptimizedCode;

/// Logs the innermost frame for a later comparison, and makes the two checks that need none.
pub(super) fn check(
    vm: &mut Vm,
    code: &OptimizedCode,
    site: Site,
    frame: impl IntoIterator<Item = (Register, Value)>,
) {
    let (registers, values): (Vec<_>, Vec<_>) = frame.into_iter().unzip();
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
