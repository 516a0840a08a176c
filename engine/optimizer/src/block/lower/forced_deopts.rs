//! The tests by which the stress options make code leave through an exit that it has anyway.

use birdstrike_base::events::signal;

use super::super::CauseId;
use super::Lowering;
use crate::ir::{Condition, Constant, External, Helper, IntOp, Memory, Op};

impl Lowering<'_> {
    pub(super) fn forced_deopt_site(&mut self, cause: CauseId) {
        let (asm, options) = (&mut self.asm, self.options);
        let site = asm.program.causes[cause];
        let place = (site.origin.offset.0, site.reason.follows_call());
        if let Some(point) = options.deopt_at.filter(|it| (it.offset, it.is_lazy) == place) {
            let steps = asm.load_external(Memory::Word64, External::Steps);
            let is_now = asm.equal(steps, point.step);
            asm.deoptimize_if(is_now, true, cause);
        }
        if options.deopt_every_n_times.is_some() {
            let countdown = asm.load_external(Memory::Word32, External::DeoptCountdown);
            let countdown = asm.int(IntOp::Subtract, countdown, 1i64);
            asm.store_external(Memory::Word32, External::DeoptCountdown, countdown);
            let is_now = asm.equal(countdown, 0i64);
            asm.deoptimize_if(is_now, true, cause);
        }
        if options.deopt_sweep.is_some() {
            // Each inlined or peeled copy of an instruction is a site of its own.
            let frames = &asm.program.exits[site.exit].state.frames;
            let key = signal((place, Vec::from_iter(frames.iter().map(|frame| frame.offset))));
            let copy = *self.site_copies.entry(key).and_modify(|count| *count += 1).or_default();
            let function = asm.constant(Op::Constant(Constant::Cell(site.origin.function)));
            let key = asm.int32(signal((key, copy)).into());
            let is_new = asm.call_for_value(Helper::SweepSite, &[function, key]);
            let is_new = asm.compare(Condition::NotEqual, is_new, 0i64);
            asm.deoptimize_if(is_new, true, cause);
        }
    }
}
