//! The walk over a function's instructions: jumps, loops and exception handlers.

use birdstrike_base::faults::Fault;
use birdstrike_bytecode::{Loop, Offset};

use super::{Builder, Flow, State, Unreachable};
use crate::ir::{Inputs, NodeId, Op, Origin, Rep, SimplifiedOp};
use crate::rules::Rule;

impl Builder<'_> {
    pub(super) fn build_body(&mut self) {
        self.build_body_from(Offset(0));
    }

    /// An entry in the middle of loops would make them irreducible. So the rest of the current
    /// iteration of each outer loop is built first, and then that loop as a whole.
    pub(super) fn build_body_from(&mut self, start: Offset) {
        let view = self.frame().view.clone();
        self.jump(start, self.state.clone());
        let mut from = start;
        for outer in view
            .analysis
            .loops()
            .iter()
            .rev()
            .filter(|outer| outer.header < start && start <= outer.end)
        {
            self.build_range(from, outer.end, None);
            if let Some(state) = self.frame_mut().back_edge.take() {
                self.jump(outer.header, state);
            }
            from = outer.header;
        }
        self.build_range(from, Offset(view.code.instructions.len() as u32 - 1), None);
    }

    pub(super) fn jump(&mut self, target: Offset, state: State) {
        self.frame_mut().arrivals.entry(target).or_default().push(state);
    }

    /// Builds the instructions from `first` to `last` that something has jumped to, or that follow
    /// such a one. `entered_loop` is a header that is to be built as a plain instruction.
    fn build_range(&mut self, first: Offset, last: Offset, entered_loop: Option<Offset>) {
        let view = self.frame().view.clone();
        let mut falls_through = false;
        let mut offset = first;
        while offset <= last {
            self.move_to(offset);
            if let Some(mut states) = self.frame_mut().arrivals.remove(&offset) {
                states.extend(falls_through.then(|| self.state.clone()));
                falls_through = self.merge(states, Some(offset)).is_ok();
            }
            match view.analysis.loop_at(offset).filter(|_| Some(offset) != entered_loop) {
                Some(inner) => {
                    if std::mem::take(&mut falls_through) {
                        self.build_loop(inner);
                    }
                    offset = inner.end;
                }
                None if falls_through => {
                    falls_through =
                        self.build_instruction(view.code.instructions[offset.index()]).is_ok()
                }
                None => {}
            }
            offset.0 += 1;
        }
    }

    pub(super) fn move_to(&mut self, offset: Offset) {
        self.frame_mut().offset = offset;
        self.graph.current_origin = Origin { function: self.function(), offset, basis: 0 };
    }

    fn build_loop(&mut self, body: &Loop) {
        let size = body.end.index() - body.header.index();
        let is_worth_peeling = body.is_innermost
            && self.sequence.is_none()
            && size <= self.budget.peeled_loop
            && self.copied_instructions + size <= self.budget.total
            && self.graph.size() <= self.budget.nodes;
        // The first iteration checks and loads what no later one has to.
        let is_peeled = is_worth_peeling && self.allows(Rule::PeelLoop);
        if is_peeled {
            let before = self.copied_instructions;
            let Ok(()) = self.build_iteration(body) else { return };
            // What was inlined into the first iteration must be inlined into the others too.
            self.copied_instructions = before + size;
        }
        let entry = self.state.clone();
        let header =
            self.graph.add(Op::Loop, Inputs { controls: &[entry.control], ..Inputs::default() });
        let effect = self.graph.add(
            Op::EffectPhi,
            Inputs { effects: &[entry.effect], controls: &[header], ..Inputs::default() },
        );
        self.state = State { control: header, effect, ..State::new(header, entry.registers) };
        let analysis = self.frame().view.analysis.clone();
        let carried = analysis
            .live_in(body.header)
            .iter()
            .filter(|&register| body.assigned.contains(register));
        let is_settled = |register| {
            is_peeled
                && self.graph.as_constant(self.get(register)).is_some()
                && self.options.planted(Fault::PeeledConstantStays)
        };
        let carried: Vec<_> = carried.filter(|&register| !is_settled(register)).collect();
        let phis: Vec<_> = carried
            .into_iter()
            .map(|register| (register, self.emit(Op::Phi(Rep::Tagged), &[self.get(register)])))
            .collect();
        phis.iter().for_each(|&(register, phi)| self.set(register, phi));

        let allocations = self.allocations;
        if self.build_iteration(body).is_err() {
            // No path comes back, so this is no loop.
            return self.graph.rewrite(header, Op::Merge, |_| {});
        }
        match self.options.counts_steps() {
            true => {}
            false if self.allocations == allocations => self.unpolled_loops.push(effect),
            false => _ = self.emit(SimplifiedOp::Poll(false), &[]),
        }
        let back = &self.state;
        self.graph.rewrite(header, Op::Loop, |inputs| inputs.controls.push(back.control));
        self.graph.rewrite(effect, Op::EffectPhi, |inputs| inputs.effects.push(back.effect));
        for (register, phi) in phis {
            self.graph.rewrite(phi, Op::Phi(Rep::Tagged), |inputs| {
                inputs.values.push(back.registers[register.index()])
            });
        }
        let keep_alive = self.graph.add(
            Op::Terminate,
            Inputs { effects: &[effect], controls: &[header], ..Inputs::default() },
        );
        self.exits.push(keep_alive);
    }

    /// The box of a BigInt allocates, and yet is pure. So later phases may move it into any loop.
    pub(super) fn poll_where_boxes_may_go(&mut self) {
        let graph = &mut self.graph;
        let is_box =
            |node| matches!(graph.op(node), Op::Simplified(SimplifiedOp::Word64ToBigInt(_)));
        if self.sequence.is_some()
            || self.unpolled_loops.is_empty()
            || !graph.nodes_after(graph.start).any(is_box)
        {
            return;
        }
        for &phi in &self.unpolled_loops {
            let (effects, controls) =
                (&[graph.effects(phi)[1]], &[graph.controls(graph.control(phi))[1]]);
            graph.current_origin = graph.origin(phi);
            let poll = graph
                .add(SimplifiedOp::Poll(false), Inputs { effects, controls, ..Inputs::default() });
            graph.rewrite(phi, Op::EffectPhi, |inputs| inputs.effects[1] = poll);
        }
    }

    /// Builds a loop's body once, and goes on at its back edge.
    fn build_iteration(&mut self, body: &Loop) -> Flow<()> {
        self.jump(body.header, self.state.clone());
        self.frame_mut().loop_ends.push(body.end);
        self.build_range(body.header, body.end, Some(body.header));
        self.frame_mut().loop_ends.pop();
        self.state = self.frame_mut().back_edge.take().ok_or(Unreachable)?;
        Ok(())
    }

    pub(super) fn build_back_edge(&mut self) -> Flow<()> {
        self.spend_budget(SimplifiedOp::CountIteration);
        self.count_step();
        self.frame_mut().back_edge = Some(self.state.clone());
        Err(Unreachable)
    }

    /// Counts a back edge or an inlined entry, if the options need the count.
    pub(super) fn count_step(&mut self) {
        if self.options.counts_steps() {
            self.emit(SimplifiedOp::Poll(false), &[]);
            self.state.checkpoint = None;
        }
    }

    /// Which frame would catch an exception here, if its handlers are to be compiled. Until one of
    /// them has run, exceptions leave through the deoptimizer instead.
    pub(super) fn catching_frame(&self) -> Option<usize> {
        let depth = self
            .frames
            .iter()
            .rposition(|frame| frame.view.code.handler_at(frame.offset).is_some())?;
        self.frames[depth].view.has_caught.then_some(depth)
    }

    /// Sends the current path to the handler in the frame at `depth`.
    pub(super) fn jump_to_handler(&mut self, depth: usize, exception: NodeId) {
        let mut state = self.state.clone();
        let is_innermost = depth + 1 == self.frames.len();
        let frame = &mut self.frames[depth];
        let handler = frame.view.code.handler_at(frame.offset).expect("the frame catches");
        if !is_innermost {
            state.registers.clone_from(&frame.suspended_registers);
        }
        if let Some([first, ..]) = frame.arrivals.get(&handler.target).map(Vec::as_slice)
            && self.options.planted(Fault::HandlerSeesStaleLocal)
        {
            let is_constant = |node| self.graph.as_constant(node).is_some();
            let stale = state.registers.iter_mut().zip(&first.registers);
            stale.filter(|(_, old)| is_constant(**old)).for_each(|(new, old)| *new = *old);
        }
        state.registers[handler.exception.index()] = exception;
        state.checkpoint = None;
        frame.arrivals.entry(handler.target).or_default().push(state);
    }
}
