//! Notes an activation's values in the [`ValueTrace`](crate::ValueTrace), and finds the node where
//! they first depart from those of the phase before.

use birdstrike_base::layout::Class;
use birdstrike_optimizer::block::lowering_file;
use birdstrike_optimizer::evaluation::{Datum, Kind, Operand, Slot, State};
use birdstrike_optimizer::ir::{Op, Reason, Rep};
use birdstrike_optimizer::{Phase, typer_file};
use birdstrike_runtime::Vm;
use rustc_hash::FxHashMap;

use super::frames::Contents;
use super::memory::HeapView;
use super::steps::tagged;
use super::{Abort, Activation, Flow};
use crate::code::Evaluated;
use crate::value_trace::{Moment, Name, Sample, Shown, Sighting, WrongNode};

/// Reading a longer one could mean flattening a large rope at every step.
const MAX_SHOWN_STRING: u32 = 1000;

pub(super) struct Recorder {
    entered_at: u64,
    /// For each slot whose value differs harmlessly so far, the node where that began. Simplified
    /// lowering may change what no user observes.
    differences: FxHashMap<Slot, WrongNode>,
}

impl Recorder {
    pub fn new(vm: &Vm, evaluated: &Evaluated) -> Option<Recorder> {
        let is_traced = evaluated.trace.borrow().is_some();
        is_traced.then(|| Recorder { entered_at: vm.steps, differences: FxHashMap::default() })
    }
}

impl Activation<'_> {
    pub(super) fn show(&mut self, datum: Datum) -> Shown {
        match (datum.rep, datum.kind(&HeapView(self.vm))) {
            (Rep::None, _) => Shown::Opaque,
            (Rep::Bit, _) => Shown::Text(datum.bit().to_string().into()),
            (Rep::Word32, _) => Shown::Word32(datum.uint32()),
            (Rep::Float64, _) => Shown::Number(datum.float()),
            (_, Kind::Int32(int)) => Shown::Number(int.into()),
            (_, Kind::Double(double)) => Shown::Number(double),
            // Its fields may not be there yet.
            (_, Kind::Cell(class)) if class != Class::String => {
                Shown::Text(format!("<{class:?}>").into())
            }
            _ => match self.value(datum) {
                Ok(value) if value.as_string().is_none_or(|it| it.len() <= MAX_SHOWN_STRING) => {
                    Shown::Text(self.vm.describe(value).into())
                }
                _ => Shown::Opaque,
            },
        }
    }

    fn sighting(&self, slot: Slot, shown: Shown) -> Sighting {
        let step = &self.routine.steps[slot];
        let line = self.code.references.site(step.origin).position().line;
        Sighting { shown, identity: step.identity.filter(|_| !step.op.is_constant()), line }
    }

    fn sample(&mut self, slot: Slot, inputs: &[(Slot, Datum)], result: Shown) -> Sample {
        let mut sight = |&(slot, datum): &(Slot, Datum)| {
            let shown = self.show(datum);
            self.sighting(slot, shown)
        };
        let inputs = inputs.iter().map(&mut sight).collect();
        Sample { op: self.routine.steps[slot].op, inputs, result: self.sighting(slot, result) }
    }

    pub(super) fn trace_step(
        &mut self,
        slot: Slot,
        step_count: u64,
        inputs: &[Datum],
        outcome: Result<Datum, Abort>,
    ) -> Flow<()> {
        let step = &self.routine.steps[slot];
        if step.op.is_constant() {
            return Ok(());
        }
        let result = match outcome {
            Ok(datum) => self.show(datum),
            Err(Abort::Deopt(_)) => Shown::Deopt,
            Err(Abort::Throw) => Shown::Text("an exception".into()),
            Err(Abort::Undefined(_)) => Shown::Opaque,
        };
        let inputs = Vec::from_iter(step.inputs.iter().copied().zip(inputs.iter().copied()));
        let sample = self.sample(slot, &inputs, result);
        let is_guess = |reason: Reason| !reason.is_forced() && !reason.follows_call();
        if step.op == Op::Return || matches!(outcome, Err(Abort::Deopt(it)) if is_guess(it)) {
            self.trace_ending(slot, &sample);
        }
        let name = if step.op == Op::Return { Some(Name::Return) } else { self.name(slot) };
        self.compare(slot, step_count, name, &step.inputs, &sample)
    }

    pub(super) fn trace_phi(&mut self, phi: Slot, argument: Slot, datum: Datum) -> Flow<()> {
        if self.recorder.is_none() {
            return Ok(());
        }
        let result = self.show(datum);
        let sample = self.sample(phi, &[(argument, datum)], result);
        self.compare(phi, self.vm.steps, self.name(phi), &[argument], &sample)
    }

    pub(super) fn trace_frames(&mut self, slot: Slot, state: &State, all: &[Contents]) -> Flow<()> {
        if self.recorder.is_none() {
            return Ok(());
        }
        let operands = state.frames.iter().flat_map(|frame| &frame.registers);
        let values = all.iter().flat_map(|contents| &contents.registers);
        let inputs = operands.zip(values).map(|(&(_, operand), &(_, value))| match operand {
            Operand::Value(slot) | Operand::Unsigned(slot) | Operand::BigInt(_, slot) => {
                (slot, tagged(value))
            }
            Operand::Object(_) => (slot, tagged(value)),
        });
        let inputs = Vec::from_iter(inputs);
        let op = Op::Deoptimize(Reason::Forced);
        let sample = Sample { op, ..self.sample(slot, &inputs, Shown::Opaque) };
        let name = state.frames.last().map(|frame| Name::Frames(frame.offset.0));
        let slots = Vec::from_iter(inputs.iter().map(|input| input.0));
        self.compare(slot, self.vm.steps, name, &slots, &sample)
    }

    fn name(&self, slot: Slot) -> Option<Name> {
        let step = &self.routine.steps[slot];
        step.node.map(|node| Name::Node(node.as_u32())).or(step.identity.map(Name::Value))
    }

    fn counterpart(&self, step_count: u64, name: Name, sample: &Sample) -> Option<Sample> {
        let steps = [self.evaluated.compiled_at, self.recorder.as_ref()?.entered_at, step_count];
        self.evaluated.trace.borrow_mut().as_mut()?.exchange(Moment { steps, name }, sample)
    }

    /// A check of the graph may have no value in the block IR. If the earlier run has left there and
    /// this one returns, the check is the suspect until a value differs.
    fn trace_ending(&mut self, slot: Slot, sample: &Sample) {
        let is_return = sample.op == Op::Return;
        let is_compared = self.evaluated.trace.borrow().as_ref().is_some_and(|it| it.is_compared());
        if is_return == is_compared
            && let Some(check) = self.counterpart(0, Name::FailedCheck, sample)
        {
            let actual =
                Sighting { identity: None, shown: Shown::Text("no deopt".into()), line: 0 };
            let wrong = self.wrong_node(slot, &check.result, &actual, Some(check.op));
            if let Some(trace) = &mut *self.evaluated.trace.borrow_mut() {
                trace.wrong_node.get_or_insert(wrong);
            }
        }
    }

    fn compare(
        &mut self,
        slot: Slot,
        step_count: u64,
        name: Option<Name>,
        inputs: &[Slot],
        sample: &Sample,
    ) -> Flow<()> {
        if let Some(trace) = &mut *self.evaluated.trace.borrow_mut() {
            trace.note_flow(self.evaluated.compilation, &sample.result);
        }
        let earlier = name.and_then(|name| self.counterpart(step_count, name, sample));
        let difference = self.difference(slot, inputs, earlier.as_ref(), sample);
        let may_be_unobserved = self.routine.phase == Phase::SimplifiedLowering
            && (sample.op.row().is_pure() || matches!(sample.op, Op::Phi(_)));
        let differences = &mut self.recorder.as_mut().expect("values are traced").differences;
        match difference {
            None => _ = differences.remove(&slot),
            Some(wrong) if may_be_unobserved || earlier.is_none() => {
                differences.insert(slot, wrong);
            }
            Some(wrong) => {
                let WrongNode { function, line, problem, .. } = &wrong;
                let message = format!("a node of {function} at line {line} {problem}");
                self.set_wrong_node(wrong);
                return Err(self.fail(self.routine.phase.name(), message));
            }
        }
        Ok(())
    }

    /// The node that has made this step differ from its counterpart, or may have if it has none.
    fn difference(
        &self,
        slot: Slot,
        inputs: &[Slot],
        earlier: Option<&Sample>,
        sample: &Sample,
    ) -> Option<WrongNode> {
        let differences = &self.recorder.as_ref()?.differences;
        let inherited = || inputs.iter().find_map(|input| differences.get(input)).cloned();
        let Some(earlier) = earlier else { return inherited() };
        let gives_the_same = earlier.result.shown.allows(&sample.result.shown);
        // A rewrite may give a node other inputs from which it computes the same.
        if gives_the_same && sample.op.row().is_pure() {
            return None;
        }
        let is_alike = earlier.op == sample.op && earlier.inputs.len() == inputs.len();
        let mut pairs = earlier.inputs.iter().zip(&sample.inputs).zip(inputs);
        if is_alike
            && let Some(((expected, actual), input)) =
                pairs.find(|((a, b), _)| !a.shown.allows(&b.shown))
        {
            let known = differences.get(input).cloned();
            return known.or_else(|| Some(self.wrong_node(*input, expected, actual, None)));
        }
        if gives_the_same {
            return None;
        }
        inherited().or_else(|| {
            Some(self.wrong_node(slot, &earlier.result, &sample.result, Some(earlier.op)))
        })
    }

    /// `earlier_op` is given for a node that has itself computed something else.
    fn wrong_node(
        &self,
        slot: Slot,
        expected: &Sighting,
        actual: &Sighting,
        earlier_op: Option<Op>,
    ) -> WrongNode {
        let site = self.code.references.site(self.routine.steps[slot].origin);
        let lowered = earlier_op.filter(|_| self.routine.phase == Phase::MachineLowering);
        WrongNode {
            compilation: self.evaluated.compilation,
            identity: actual.identity,
            earlier_identity: expected.identity,
            function: site.function.display_name().to_owned(),
            line: expected.line,
            problem: format!("gives {}, where it gave {} before", actual.shown, expected.shown),
            rust_file: lowered.map(lowering_file),
        }
    }

    pub(super) fn note_conviction(&mut self, part: &str, slot: Slot, problem: &str) {
        let sighting = self.sighting(slot, Shown::Opaque);
        let op = self.routine.steps[slot].op;
        self.set_wrong_node(WrongNode {
            earlier_identity: None,
            problem: problem.to_owned(),
            rust_file: (part == Phase::Typer.name()).then(|| typer_file(op)),
            ..self.wrong_node(slot, &sighting, &sighting, None)
        });
    }

    fn set_wrong_node(&self, wrong: WrongNode) {
        if let Some(trace) = &mut *self.evaluated.trace.borrow_mut() {
            trace.wrong_node = Some(wrong);
        }
    }
}
