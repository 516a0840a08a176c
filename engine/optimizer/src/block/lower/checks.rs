//! The operators that may deoptimize, and polls.

use birdstrike_base::faults::Fault;
use birdstrike_bytecode::BinaryOp;

use super::super::assembler::Assembler;
use super::super::{CauseId, Value};
use super::{CheckedArithmetic, Lowering};
use crate::ir::{
    Condition, Conversion, External, Field, Helper, IntOp, MachineOp, Memory, NodeId, Reason,
    SimplifiedOp, TypeTest,
};
use crate::rules::Rule;

impl Lowering<'_> {
    pub(super) fn lower_check(
        &mut self,
        node: NodeId,
        op: SimplifiedOp,
        inputs: &[Value],
    ) -> Option<Value> {
        use SimplifiedOp::*;
        match (op, inputs) {
            (CheckedInt32(..) | CheckedFloat64ToInt32, _)
                if !self.allows(Rule::ExpandCheckedArithmetic, node) =>
            {
                return Some(self.check_in_doubles(node, inputs));
            }
            (Check(test), &[value]) => {
                let passes = if let TypeTest::String
                | TypeTest::BigInt
                | TypeTest::Object
                | TypeTest::Function
                | TypeTest::Array = test
                {
                    let is_cell = self.asm.test(TypeTest::Cell, value);
                    self.fail_if(node, is_cell, false, test.failure());
                    self.asm.test_cell(test, value)
                } else {
                    self.asm.test(test, value)
                };
                self.fail_if(node, passes, false, test.failure());
                return Some(value);
            }
            (CheckBounds, &[index, length]) => {
                let is_in_bounds = self.asm.compare(Condition::UnsignedLess, index, length);
                self.fail_if(node, is_in_bounds, false, Reason::OutOfBounds);
                return Some(index);
            }
            (CheckedUint32ToInt32, &[value]) => {
                let is_too_large = self.asm.compare(Condition::Less, value, 0i64);
                self.fail_if(node, is_too_large, true, Reason::NotInt32);
                return Some(value);
            }
            (CheckedFloat64ToInt32, &[value]) => {
                let (int, is_exact) = self.asm.try_int32(value);
                self.fail_if(node, is_exact, false, Reason::LostPrecision);
                return Some(int);
            }
            (CheckedInt32(op, may_be_minus_zero), &[left, right]) => {
                if op == BinaryOp::Add && self.options.planted(Fault::OverflowExitHoldsSum) {
                    return self.add_with_wrong_exit(node, left, right);
                }
                return Some(self.checked_int32(op, may_be_minus_zero, left, right));
            }
            (GrowElements(is_array), &[object, index]) => {
                self.grow_elements(node, is_array, object, index)
            }
            (Poll(is_entry), _) => self.poll(is_entry),
            (CountCall, &[function]) => self.spend_budget(function, None),
            (CountIteration, &[function]) => {
                let cause = self.cause(node, Reason::HotLoop);
                self.spend_budget(function, Some(cause))
            }
            (ForcedDeoptSite, _) => {
                let cause = self.cause(node, Reason::Forced);
                self.forced_deopt_site(cause);
            }
            (other, _) => unreachable!("{other:?} is no check"),
        }
        None
    }

    pub(super) fn fail_if(
        &mut self,
        node: NodeId,
        condition: Value,
        expected: bool,
        reason: Reason,
    ) {
        let cause = self.cause(node, reason);
        self.asm.deoptimize_if(condition, expected, cause);
    }

    /// A planted mistake: the exit has the sum in place of the left operand.
    fn add_with_wrong_exit(&mut self, node: NodeId, left: Value, right: Value) -> Option<Value> {
        let cause = self.cause(node, Reason::Overflow);
        let (sum, (exit, _)) = (self.asm.int(IntOp::Add, left, right), self.new_exit(node, None));
        let arguments = self.asm.program.exits[exit].arguments.iter_mut();
        arguments.filter(|argument| **argument == left).for_each(|it| *it = sum);
        self.asm.program.causes[cause].exit = exit;
        self.asm.instruction(MachineOp::IntWithoutOverflow(IntOp::Add), &[left, right], Some(cause))
    }

    fn spend_budget(&mut self, function: Value, leaves_loop: Option<CauseId>) {
        let asm = &mut self.asm;
        let budget = asm.load_external(Memory::Word32, External::Budget);
        let budget = asm.int(IntOp::Subtract, budget, 1i64);
        asm.store_external(Memory::Word32, External::Budget, budget);
        let is_spent = asm.compare(Condition::Less, budget, 0i64);
        asm.rarely_if(is_spent, |asm| {
            let in_loop = asm.int32(leaves_loop.is_some().into());
            let must_leave = asm.call_for_value(Helper::BudgetSpent, &[function, in_loop]);
            if let Some(cause) = leaves_loop {
                let must_leave = asm.compare(Condition::NotEqual, must_leave, 0i64);
                asm.deoptimize_if(must_leave, true, cause);
            }
        });
    }

    fn grow_elements(&mut self, node: NodeId, is_array: bool, object: Value, index: Value) {
        let cause = self.cause(node, Reason::OutOfBounds);
        let capacity = |asm: &mut Assembler| {
            let storage = asm.load_field(object, Field::ELEMENTS);
            asm.load_field(storage, Field::CAPACITY)
        };
        let is_in_bounds = |asm: &mut Assembler| {
            let bound =
                if is_array { asm.load_field(object, Field::LENGTH) } else { capacity(asm) };
            (asm.compare(Condition::UnsignedLess, index, bound), bound)
        };
        let asm = &mut self.asm;
        let (slow, done) = (asm.inner_label(true), asm.inner_label(false));
        let (fits, length) = is_in_bounds(asm);
        asm.goto_if(fits, true, done);
        if is_array {
            let appends = asm.equal(index, length);
            asm.goto_if(appends, false, slow);
            let capacity = capacity(asm);
            let has_room = asm.compare(Condition::UnsignedLess, index, capacity);
            asm.goto_if(has_room, false, slow);
            let longer = asm.int(IntOp::Add, index, 1i64);
            asm.store_field(object, Field::LENGTH, longer);
        }
        asm.goto(if is_array { done } else { slow }, &[]);
        asm.bind(slow);
        asm.call(Helper::GrowElements, &[object, index]);
        let (fits, _) = is_in_bounds(asm);
        asm.deoptimize_if(fits, false, cause);
        asm.goto(done, &[]);
        asm.bind(done);
    }

    fn poll(&mut self, is_entry: bool) {
        let asm = &mut self.asm;
        let (slow, done) = (asm.inner_label(true), asm.inner_label(false));
        let counts_steps = self.options.counts_steps();
        if counts_steps {
            let steps = asm.load_external(Memory::Word64, External::Steps);
            let steps = asm.int(IntOp::Add, steps, 1i64);
            asm.store_external(Memory::Word64, External::Steps, steps);
            let next_polled = asm.load_external(Memory::Word64, External::NextPolledStep);
            let is_early = asm.compare(Condition::UnsignedLess, steps, next_polled);
            asm.goto_if(is_early, false, slow);
        }
        // Counted steps reach the slow path often enough for the collector.
        if is_entry || !counts_steps {
            let (stack_pointer, limit) = (
                asm.op(MachineOp::StackPointer, &[]),
                asm.load_external(Memory::Word64, External::PollLimit),
            );
            let is_due = asm.compare(Condition::UnsignedLess, stack_pointer, limit);
            asm.goto_if(is_due, true, slow);
        }
        asm.goto(done, &[]);
        asm.bind(slow);
        asm.call(if is_entry { Helper::PollAtEntry } else { Helper::Poll }, &[]);
        asm.goto(done, &[]);
        asm.bind(done);
    }
}

impl Assembler {
    /// The double as an int32, and whether it is exactly that. Comparing bits also catches -0.
    pub(super) fn try_int32(&mut self, value: Value) -> (Value, Value) {
        let int = self.convert(Conversion::Float64ToInt32, value);
        let back = self.convert(Conversion::Int32ToFloat64, int);
        let [bits, back_bits] =
            [value, back].map(|double| self.convert(Conversion::Float64ToBits, double));
        (int, self.equal(bits, back_bits))
    }
}
