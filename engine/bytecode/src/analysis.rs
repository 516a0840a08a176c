//! Liveness and loops, for the optimizer.
//!
//! Liveness sweeps the function backwards until no loop header changes. All other edges point
//! forwards, so that takes one sweep, plus at most one more than the depth of the loops.

use crate::{Body, Handler, Instruction, Offset, Register, RegisterSet};

#[derive(Clone, Debug)]
pub struct Loop {
    pub header: Offset,
    /// The `JumpLoop`.
    pub end: Offset,
    /// What the loop writes, with its inner loops and the exception registers of its handlers.
    pub assigned: RegisterSet,
    pub is_innermost: bool,
}

#[derive(Debug)]
pub struct Analysis {
    live_in: Vec<RegisterSet>,
    loops: Vec<Loop>,
}

impl Analysis {
    pub fn new(code: &Body) -> Analysis {
        let loops = find_loops(code);
        Analysis { live_in: find_liveness(code, &loops), loops }
    }

    /// The registers whose values, just before the instruction runs, may yet be read. That includes
    /// reads by the handler that would catch what the instruction throws.
    pub fn live_in(&self, offset: Offset) -> &RegisterSet {
        &self.live_in[offset.index()]
    }

    pub fn is_live_in(&self, offset: Offset, register: Register) -> bool {
        self.live_in(offset).contains(register)
    }

    /// Sorted by header.
    pub fn loops(&self) -> &[Loop] {
        &self.loops
    }

    pub fn loop_at(&self, header: Offset) -> Option<&Loop> {
        let index = self.loops.binary_search_by_key(&header, |it| it.header).ok()?;
        Some(&self.loops[index])
    }
}

fn find_loops(code: &Body) -> Vec<Loop> {
    let mut handlers: Vec<&Handler> = code.handlers.iter().collect();
    handlers.sort_by_key(|handler| handler.target);
    let mut open: Vec<Loop> = Vec::new();
    let mut loops = Vec::new();
    for (index, instruction) in code.instructions.iter().enumerate().rev() {
        let offset = Offset(index as u32);
        if let Instruction::JumpLoop { header } = *instruction {
            open.push(Loop {
                header,
                end: offset,
                assigned: RegisterSet::default(),
                is_innermost: true,
            });
        }
        let mut assign = |register| {
            if let Some(innermost) = open.last_mut() {
                innermost.assigned.insert(register);
            }
        };
        while let Some(handler) = handlers.pop_if(|handler| handler.target == offset) {
            assign(handler.exception);
        }
        instruction.written().into_iter().for_each(assign);
        if let Some(inner) = open.pop_if(|it| it.header == offset) {
            if let Some(outer) = open.last_mut() {
                outer.assigned.union_with(&inner.assigned);
                outer.is_innermost = false;
            }
            loops.push(inner);
        }
    }
    loops.reverse();
    loops
}

fn find_liveness(code: &Body, loops: &[Loop]) -> Vec<RegisterSet> {
    let mut handler_at = vec![None; code.instructions.len()];
    for handler in code.handlers.iter().rev() {
        handler_at[handler.range.start.index()..handler.range.end.index()].fill(Some(handler));
    }

    let mut live_in = vec![RegisterSet::default(); code.instructions.len()];
    loop {
        for (index, instruction) in code.instructions.iter().enumerate().rev() {
            let mut live = RegisterSet::default();
            if instruction.falls_through() {
                live.union_with(&live_in[index + 1]);
            }
            if let Some(target) = instruction.jump_target() {
                live.union_with(&live_in[target.index()]);
            }
            if let Some(written) = instruction.written() {
                live.remove(written);
            }
            if let Some(handler) = handler_at[index].filter(|_| instruction.can_throw()) {
                let mut caught = live_in[handler.target.index()].clone();
                caught.remove(handler.exception);
                live.union_with(&caught);
            }
            instruction.for_each_read(|register| live.insert(register));
            live_in[index] = live;
        }
        let is_behind =
            |it: &Loop| live_in[it.end.index()].clone().union_with(&live_in[it.header.index()]);
        if !loops.iter().any(is_behind) {
            return live_in;
        }
    }
}
