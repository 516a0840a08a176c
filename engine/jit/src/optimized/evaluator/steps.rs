//! Running one step: its inputs are converted or checked, its operator's meaning is applied, and its
//! value is checked against its type.

use birdstrike_base::options::CompiledPart;
use birdstrike_base::tags;
use birdstrike_optimizer::evaluation::{Datum, Expectation, NoValue, Slot, Step, meaning};
use birdstrike_optimizer::ir::{
    Js, Machine, MachineOp, Op, Parameter, Rep, Simplified, SimplifiedOp, StateUse,
};
use birdstrike_runtime::{Throw, Value};
use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::memory::HeapView;
use super::{Abort, Activation, Finished, Flow, SlotState};

type Inputs = SmallVec<[Datum; 4]>;

impl Activation<'_> {
    /// The floating steps among its inputs must be up to date.
    pub(super) fn run_step(&mut self, slot: Slot) -> Flow<Datum> {
        let step = &self.routine.steps[slot];
        let mut inputs = Inputs::new();
        if !self.gather(slot, step, &mut inputs)? {
            return Ok(Datum::NONE);
        }
        let moment = self.vm.steps;
        let outcome = self.apply(slot, step, &inputs)?.map(|datum| self.as_held(step, datum));
        if self.recorder.is_some() {
            self.trace_step(slot, moment, &inputs, outcome)?;
        }
        let result = match outcome {
            Ok(datum) => datum,
            Err(Abort::Undefined(given)) => return self.leave_undefined(slot, slot, given),
            Err(Abort::Deopt(reason)) => return Err(self.deoptimize(slot, reason, None)),
            // The block IR tests for this itself.
            Err(Abort::Throw) if step.row.state == StateUse::Lazy || self.routine.is_lowered() => {
                Datum::tagged(tags::EXCEPTION)
            }
            Err(Abort::Throw) => return Err(Finished(Err(Throw))),
        };
        self.set(slot, result);
        if step.row.state == StateUse::Lazy {
            self.after_call(slot, result)?;
        }
        if let Some(expected) = &step.expectation {
            self.check_type(slot, expected, result)?;
        }
        Ok(result)
    }

    /// Gets the inputs in the representations that the row asks for. Tells whether they are defined,
    /// which only those of a pure step need not be.
    #[inline(always)]
    fn gather(&mut self, slot: Slot, step: &Step, inputs: &mut Inputs) -> Flow<bool> {
        for (index, &input) in step.inputs.iter().enumerate() {
            if let SlotState::Undefined(at) = self.slots[input.index()] {
                return self.leave_undefined(slot, at, self.undefined[&at]).map(|_| false);
            }
            let is_context = step.row.has_context && index + 1 == step.inputs.len();
            let rep = if is_context { Rep::Tagged } else { step.row.input(index) };
            let datum = self.get(input, slot)?;
            let converted = if self.routine.has_representations() {
                Some(datum).filter(|datum| datum.rep.passes_as(rep))
            } else if step.op == SimplifiedOp::KeepType {
                Some(datum)
            } else {
                datum.converted(rep)
            };
            let Some(converted) = converted else {
                return self
                    .leave_undefined(slot, slot, "a value of the wrong kind")
                    .map(|_| false);
            };
            inputs.push(converted);
        }
        Ok(true)
    }

    #[cold]
    fn leave_undefined(&mut self, slot: Slot, at: Slot, given: &'static str) -> Flow<Datum> {
        let step = &self.routine.steps[slot];
        if !step.row.is_pure() {
            return Err(self.convict(at, &format!("was given {given}")));
        }
        self.slots[slot.index()] = SlotState::Undefined(at);
        self.undefined.insert(at, given);
        Ok(Datum::NONE)
    }

    #[inline(always)]
    fn apply(&mut self, slot: Slot, step: &Step, inputs: &[Datum]) -> Flow<Result<Datum, Abort>> {
        if let Machine(MachineOp::Call(helper)) = step.op
            && self.vm.options.evaluate_with == Some(CompiledPart::Helpers)
            && self.routine.is_lowered()
        {
            return Ok(self.call_real_helper(helper, step, inputs));
        }
        let outcome = match meaning(step.op, inputs, &HeapView(self.vm)) {
            Ok(datum) => Ok(datum),
            Err(NoValue::Deopt(reason)) => Err(Abort::Deopt(reason)),
            Err(NoValue::Undefined(given)) => Err(Abort::Undefined(given)),
            Err(NoValue::NeedsEngine) => return self.apply_in_engine(slot, step, inputs),
        };
        self.check_pure_row(slot, inputs, outcome)?;
        Ok(outcome)
    }

    #[inline(never)]
    fn apply_in_engine(
        &mut self,
        slot: Slot,
        step: &Step,
        inputs: &[Datum],
    ) -> Flow<Result<Datum, Abort>> {
        match step.op {
            Op::Constant(it) => return Ok(Ok(tagged(self.code.references.value(it)))),
            Op::Parameter(parameter) => return Ok(self.parameter(parameter)),
            Machine(MachineOp::External(it)) => return Ok(Ok(self.external(it))),
            Machine(MachineOp::LogFrame) => return self.log_frame(slot).map(|()| Ok(Datum::NONE)),
            _ => {}
        }
        let before = self.effects.open(self.vm);
        let outcome = match step.op {
            Js(op) => self.js(op, step, inputs),
            Simplified(SimplifiedOp::ForcedDeoptSite) => self.forced_deopt_site(slot),
            Simplified(op) => self.simplified(op, inputs),
            Machine(MachineOp::Call(helper)) => self.helper(helper, inputs),
            Machine(op) => self.machine(op, inputs),
            other => unreachable!("the optimizer has the meaning of {other:?}"),
        };
        self.check_effects(slot, before, outcome)?;
        Ok(outcome)
    }

    /// Until simplified lowering a value is a number, and not some bits that may have a sign.
    fn as_held(&self, step: &Step, datum: Datum) -> Datum {
        if self.routine.has_representations() { datum } else { datum.as_result_of(step.op) }
    }

    fn parameter(&self, parameter: Parameter) -> Result<Datum, Abort> {
        let arguments = self.call.arguments;
        let argument = |index: u16| arguments.get(usize::from(index)).copied();
        Ok(match parameter {
            Parameter::Callee => tagged(self.call.callee),
            Parameter::This => tagged(self.call.this),
            Parameter::NewTarget => tagged(self.call.new_target),
            Parameter::ArgumentCount => Datum::of_word(arguments.len() as u64),
            Parameter::ArgumentAddress => {
                Datum::of_word(arguments.as_ptr().expose_provenance() as u64)
            }
            Parameter::Argument(index) => tagged(argument(index).unwrap_or(Value::UNDEFINED)),
            Parameter::Register(index) => {
                tagged(argument(index).ok_or(Abort::Undefined("no such register"))?)
            }
        })
    }

    pub(super) fn set_phi(&mut self, phi: Slot, argument: Slot, datum: Datum) -> Flow<()> {
        let step = &self.routine.steps[phi];
        if self.routine.has_representations() && !datum.rep.passes_as(step.row.output) {
            return Err(self.convict(phi, "was given a value in the wrong representation"));
        }
        self.set(phi, datum);
        self.trace_phi(phi, argument, datum)?;
        step.expectation.as_ref().map_or(Ok(()), |expected| self.check_type(phi, expected, datum))
    }

    fn check_type(&mut self, slot: Slot, expected: &Expectation, datum: Datum) -> Flow<()> {
        let &Expectation { claimed, inferred } = expected;
        let Some(actual) = datum.own_type(&HeapView(self.vm)).filter(|it| !it.is(claimed)) else {
            return Ok(());
        };
        // Its inputs have passed this check, so the typer's rule has had the truth to go by.
        let part = if actual.is(inferred) { self.routine.phase.name() } else { "typer" };
        let shown = self.show(datum);
        Err(self.convict_part(
            part,
            slot,
            &format!("gives {shown}, which is not of type {claimed}"),
        ))
    }

    pub(super) fn returned(&mut self, slot: Slot, result: Datum) -> Finished {
        if result.bits == tags::EXCEPTION && self.routine.is_lowered() {
            return Finished(Err(Throw));
        }
        match self.value(result) {
            Ok(value) => Finished(Ok(value)),
            Err(_) => self.convict(slot, "was given a word that is no value"),
        }
    }
}

pub(super) fn tagged(value: impl Into<Value>) -> Datum {
    Datum::tagged(value.into().bits())
}
