//! Guesses, and the frame states through which the interpreter takes over when they fail.

use std::hash::{Hash, Hasher};

use birdstrike_bytecode::{Offset, Register};
use rustc_hash::FxHasher;

use super::{Builder, Flow};
use crate::ir::{FrameInfo, Inputs, JsOp, MachineOp, NodeId, Op, Reason, Resumption, SimplifiedOp};
use crate::rules::Rule;

impl Builder<'_> {
    /// Whether the current instruction may be specialized for what `basis` describes. It may not
    /// if that has failed before, so that no guess fails twice.
    pub(super) fn may_guess(&mut self, basis: impl Hash) -> bool {
        let mut hasher = FxHasher::default();
        basis.hash(&mut hasher);
        self.graph.current_origin.basis = hasher.finish() as u32;
        !self.broker.has_failed(self.graph.current_origin)
    }

    /// Ends the path at an instruction that has never run, unless too many such ends were reached.
    /// Those after the loop that the code enters at do not count: they could not have run yet.
    pub(super) fn cut_if_unreached(&mut self, has_run: bool) -> Flow<()> {
        let follows_entered_loop =
            self.entered_loop_end.is_some_and(|end| self.frames[0].offset > end);
        let may_cut = follows_entered_loop
            || [&self.frames[0], self.frame()]
                .iter()
                .all(|frame| frame.view.may_cut_unreached_code);
        if !has_run
            && may_cut
            && self.may_guess(Reason::Unreached)
            && self.allows(Rule::CutUnreachedCode)
        {
            return self.exit(Op::Deoptimize(Reason::Unreached), &[]);
        }
        Ok(())
    }

    pub(super) fn deoptimize_unless(&mut self, condition: NodeId, reason: Reason) {
        self.emit(Op::DeoptimizeIf(false, reason), &[condition]);
    }

    /// The frame state for a check. The current instruction must have had no effect yet.
    pub(super) fn checkpoint(&mut self) -> NodeId {
        let checkpoint = self.reusable_checkpoint().unwrap_or_else(|| self.new_checkpoint());
        if self.options.has_deopt_sites() && !self.state.has_passed_site {
            self.add_forced_site(checkpoint);
        }
        checkpoint
    }

    fn reusable_checkpoint(&mut self) -> Option<NodeId> {
        let checkpoint = self.state.checkpoint?;
        let Op::FrameState(info) = self.graph.op(checkpoint) else {
            unreachable!("checkpoints are frame states")
        };
        let FrameInfo { function, offset, .. } = self.graph.frames[info];
        let is_current = (function, offset) == (self.function(), self.frame().offset);
        (is_current || self.allows(Rule::ReuseCheckpoint)).then_some(checkpoint)
    }

    pub(super) fn new_checkpoint(&mut self) -> NodeId {
        let frame = self.frame();
        let registers = frame.view.analysis.live_in(frame.offset).iter().collect();
        let checkpoint = self.frame_state(Resumption::Before, registers, None, false);
        (self.state.checkpoint, self.state.has_passed_site) = (Some(checkpoint), false);
        if self.options.verify_frames {
            let frame_state = Some(checkpoint);
            self.append(MachineOp::LogFrame, Inputs { frame_state, ..Inputs::default() });
        }
        checkpoint
    }

    pub(super) fn add_forced_site(&mut self, checkpoint: NodeId) {
        let frame_state = Some(checkpoint);
        self.append(SimplifiedOp::ForcedDeoptSite, Inputs { frame_state, ..Inputs::default() });
        self.state.has_passed_site = true;
    }

    /// The frame state for completing the current instruction after a call. `receiver` is what a
    /// constructor was given.
    pub(super) fn state_after_call(&mut self, receiver: Option<NodeId>, is_caught: bool) -> NodeId {
        let frame = self.frame();
        let (code, analysis) = (&frame.view.code, &frame.view.analysis);
        let instruction = code.instructions[frame.offset.index()];
        let handler = code.handler_at(frame.offset);
        let next = instruction.falls_through().then_some(Offset(frame.offset.0 + 1));
        let is_needed = |&register: &Register| {
            let is_live_at = |offset| analysis.is_live_in(offset, register);
            (instruction.written() != Some(register)
                && next.into_iter().chain(instruction.jump_target()).any(is_live_at))
                || handler.is_some_and(|handler| {
                    handler.exception != register && is_live_at(handler.target)
                })
        };
        let registers = analysis.live_in(frame.offset).iter().filter(is_needed).collect();
        let resumption =
            if receiver.is_some() { Resumption::AfterConstruct } else { Resumption::After };
        self.frame_state(resumption, registers, receiver, is_caught)
    }

    fn frame_state(
        &mut self,
        resumption: Resumption,
        registers: Vec<Register>,
        receiver: Option<NodeId>,
        is_caught: bool,
    ) -> NodeId {
        let values: Vec<_> =
            registers.iter().map(|&register| self.get(register)).chain(receiver).collect();
        let (function, offset, frame_state) =
            (self.function(), self.frame().offset, self.frame().outer_state);
        let info = self.graph.frames.push(FrameInfo {
            function,
            offset,
            resumption,
            registers,
            is_caught,
        });
        self.graph
            .add(Op::FrameState(info), Inputs { values: &values, frame_state, ..Inputs::default() })
    }

    /// Adds a node that may run program code and throw.
    pub(super) fn emit_call(&mut self, op: impl Into<Op>, values: &[NodeId]) -> NodeId {
        let op = op.into();
        self.emit_call_for(None, op, values)
    }

    pub(super) fn emit_call_for(
        &mut self,
        receiver: Option<NodeId>,
        op: Op,
        values: &[NodeId],
    ) -> NodeId {
        let catching_frame = self.catching_frame();
        let frame_state = Some(self.state_after_call(receiver, catching_frame.is_some()));
        let call = self.append(op, Inputs { values, frame_state, ..Inputs::default() });
        self.state.checkpoint = None;
        self.state.shape_hints.clear();
        self.call_count += 1;
        if let Some(depth) = catching_frame {
            let has_thrown = self.emit(SimplifiedOp::HasThrown, &[call]);
            let returned = self.branch(has_thrown);
            let exception = self.emit(JsOp::Catch, &[]);
            self.jump_to_handler(depth, exception);
            self.state = returned;
        }
        call
    }
}
