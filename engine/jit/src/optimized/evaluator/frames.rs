//! Leaving a routine for the interpreter: when to, and how. This does the deoptimizer's work a second
//! time, so that each can be held against the other.

use birdstrike_base::events::signal;
use birdstrike_base::options::CompiledPart;
use birdstrike_base::tags;
use birdstrike_bytecode::Register;
use birdstrike_optimizer::block::CauseId;
use birdstrike_optimizer::evaluation::{Datum, Operand, Slot, State, StateFrame};
use birdstrike_optimizer::ir::{Reason, Rep, Resumption};
use birdstrike_runtime::{Frame, JsResult, Resume, Throw, Value, Vm};

use super::super::departure::{Departure, sweep_site};
use super::super::frame_check;
use super::memory::Place;
use super::steps::tagged;
use super::{Abort, Activation, Finished, Flow};

/// What one frame goes on with.
pub(super) struct Contents {
    pub registers: Vec<(Register, Value)>,
    receiver: Option<Value>,
}

impl<'a> Activation<'a> {
    fn state(&self, slot: Slot) -> &'a State {
        let routine = self.routine;
        &routine.states[routine.steps[slot].state.expect("the step has a frame state")]
    }

    /// Tells whether the code is still valid. If it is not, it must have been told.
    pub(super) fn check_assumptions(&mut self) -> Flow<bool> {
        let (code, evaluated) = (self.code, self.evaluated);
        if code.invalidation.get().is_some() {
            return Ok(false);
        }
        let name = || code.function.display_name();
        if !evaluated.watches.iter().all(|watch| watch.holds()) {
            let part = if evaluated.was_outdated { "deoptimizer" } else { "watches" };
            return Err(
                self.fail(part, format!("{} runs although one of its watches broke", name()))
            );
        }
        let mut assumptions = evaluated.assumptions.iter();
        if let Some(stale) = assumptions.find(|it| (it.has_changed)(self.vm, &code.references)) {
            let (part, why) = match stale.is_watched {
                true => ("watches", "its watch did not break"),
                false => ("graph-building", "it has no watch for that"),
            };
            let message =
                format!("{} relies on {}, which has changed; {why}", name(), stale.subject);
            return Err(self.fail(part, message));
        }
        Ok(true)
    }

    pub(super) fn after_call(&mut self, slot: Slot, result: Datum) -> Flow<()> {
        let has_thrown = result.bits == tags::EXCEPTION;
        let is_valid = self.vm.is_terminating() || self.check_assumptions()?;
        if self.routine.is_lowered() {
            self.words[self.slots.len()].set(if is_valid { u64::MAX } else { 0 });
        } else if !is_valid || (has_thrown && !self.state(slot).is_caught) {
            return Err(self.deoptimize(slot, Reason::AfterCall, Some(result)));
        } else if self.is_forced(slot, true) {
            return Err(self.deoptimize(slot, Reason::ForcedAfterCall, Some(result)));
        }
        Ok(())
    }

    pub(super) fn forced_deopt_site(&mut self, slot: Slot) -> Result<Datum, Abort> {
        if self.is_forced(slot, false) {
            Err(Abort::Deopt(Reason::Forced))
        } else {
            Ok(Datum::NONE)
        }
    }

    fn is_forced(&mut self, slot: Slot, is_lazy: bool) -> bool {
        let (options, origin) = (&self.vm.options, self.routine.steps[slot].origin);
        let now = (self.vm.steps, origin.offset.0, is_lazy);
        if options.deopt_at.is_some_and(|point| (point.step, point.offset, point.is_lazy) == now) {
            return true;
        }
        if options.deopt_every_n_times.is_some() {
            let countdown = &self.code.deoptimizer.countdown;
            countdown.set(countdown.get().wrapping_sub(1));
            if countdown.get() == 0 {
                return true;
            }
        }
        let function = self.code.references.function(origin.function);
        options.deopt_sweep.is_some() && sweep_site(self.vm, function, signal((now.1, slot))) != 0
    }

    /// The cause and the words that compiled code would hand over, under `--evaluate-with deoptimizer`.
    fn exit_for_real_deoptimizer(&mut self, slot: Slot) -> Flow<Option<(CauseId, Vec<u64>)>> {
        let is_wanted = self.vm.options.evaluate_with == Some(CompiledPart::Deoptimizer);
        let Some((cause, arguments)) = self.state(slot).exit.as_ref().filter(|_| is_wanted) else {
            return Ok(None);
        };
        let words = arguments.iter().map(|&argument| Ok(self.needed(argument, slot)?.bits));
        Ok(Some((*cause, words.collect::<Flow<_>>()?)))
    }

    pub(super) fn log_frame(&mut self, slot: Slot) -> Flow<()> {
        if let Some((cause, words)) = self.exit_for_real_deoptimizer(slot)? {
            self.log_real_frame(cause, &words);
            return Ok(());
        }
        let site = self.code.references.site(self.routine.steps[slot].origin);
        let innermost = self.contents(slot)?.pop().expect("a state has a frame");
        frame_check::check(self.vm, &self.code, site, innermost.registers);
        Ok(())
    }

    /// `result` is that of the call in the graph after which the code leaves.
    pub(super) fn deoptimize(
        &mut self,
        slot: Slot,
        reason: Reason,
        result: Option<Datum>,
    ) -> Finished {
        self.try_deoptimize(slot, reason, result).map_or_else(|finished| finished, Finished)
    }

    fn try_deoptimize(
        &mut self,
        slot: Slot,
        reason: Reason,
        mut result: Option<Datum>,
    ) -> Flow<JsResult<Value>> {
        let (code, state, origin) = (self.code, self.state(slot), self.routine.steps[slot].origin);
        if let Some((cause, words)) = self.exit_for_real_deoptimizer(slot)? {
            return Ok(self.call_real_deoptimizer(cause, &words));
        }
        if let Some((_, arguments)) = state.exit.as_ref().filter(|_| reason.follows_call()) {
            result = Some(self.needed(arguments[0], slot)?);
        }
        let outcome = match result {
            None => Ok(Value::UNDEFINED),
            Some(datum) if datum.bits == tags::EXCEPTION => Err(Throw),
            Some(datum) => Ok(self.boxed(datum, slot)?),
        };
        if outcome.is_err() {
            self.vm.note_throw_site(code.references.site(origin));
            let catches = |frame: &StateFrame| {
                code.references.function(frame.function).code.handler_at(frame.offset).is_some()
            };
            if self.vm.is_terminating() || !state.frames.iter().any(catches) {
                return Ok(outcome);
            }
        }
        let contents = self.contents(slot)?;
        self.trace_frames(slot, state, &contents)?;
        let inlined_at = (state.frames.len() > 1).then(|| state.frames[0].offset);
        let departure =
            Departure { reason, origin, inlined_at, has_objects: !state.objects.is_empty() };
        if let Some(headline) = departure.record(self.vm, &code) {
            self.vm.trace(&headline);
        }
        Ok(self.resume(state, &contents, outcome))
    }

    /// Code that has taken over a loop hands its function back to that loop's frame.
    fn resume(
        &mut self,
        state: &State,
        contents: &[Contents],
        outcome: JsResult<Value>,
    ) -> JsResult<Value> {
        let code = self.code;
        let taken_over = code.loop_header.and(code.deoptimizer.replaced_frame.get());
        let missing = &state.frames[usize::from(taken_over.is_some())..];
        let functions =
            Vec::from_iter(missing.iter().map(|it| code.references.function(it.function)));
        let _receivers = self.vm.root(Vec::from_iter(contents.iter().filter_map(|it| it.receiver)));
        self.vm.with_frames(&functions, |vm: &mut Vm, pushed| {
            let frames: Vec<Frame> = taken_over.into_iter().chain(pushed).collect();
            for (frame, contents) in frames.iter().zip(contents) {
                contents.registers.iter().for_each(|&(register, value)| frame.set(register, value));
            }
            (0..frames.len()).rev().fold(outcome, |outcome, depth| {
                let StateFrame { offset, resumption, .. } = state.frames[depth];
                let resume = match (resumption, outcome, contents[depth].receiver) {
                    (Resumption::Before, ..) => Resume::At(offset),
                    (_, Ok(result), Some(receiver)) if result.as_object().is_none() => {
                        Resume::After(offset, Ok(receiver))
                    }
                    _ => Resume::After(offset, outcome),
                };
                if depth == 0 && taken_over.is_some() {
                    code.deoptimizer.handed_back.set(Some(resume));
                    return outcome;
                }
                let result = frames[depth].resume(vm, resume);
                frames[depth].pop(vm);
                result
            })
        })
    }

    /// The values of the step's frames, outermost first. This makes its virtual objects.
    fn contents(&mut self, slot: Slot) -> Flow<Vec<Contents>> {
        let state = self.state(slot);
        let mut cells = Vec::new();
        for object in &state.objects {
            let cell = self.allocate(object.allocation.size, object.allocation.header());
            cells.push((object.id, tagged(cell)));
        }
        for (object, &(_, cell)) in state.objects.iter().zip(&cells) {
            for &(offset, memory, operand) in &object.fields {
                let datum = self.operand(operand, &cells, slot)?.converted(memory.rep());
                let (Ok(place), Some(datum)) = (Place::new(cell, offset.into(), memory), datum)
                else {
                    return Err(
                        self.convict(slot, "has an object whose field cannot hold its value")
                    );
                };
                place.write(datum);
            }
        }
        let mut value = |operand| {
            let datum = self.operand(operand, &cells, slot)?;
            self.boxed(datum, slot)
        };
        let mut all = Vec::new();
        for frame in &state.frames {
            let registers = frame.registers.iter().map(|&(name, it)| Ok((name, value(it)?)));
            let registers = registers.collect::<Flow<_>>()?;
            all.push(Contents { registers, receiver: frame.receiver.map(&mut value).transpose()? });
        }
        Ok(all)
    }

    fn operand(&mut self, operand: Operand, cells: &[(u32, Datum)], user: Slot) -> Flow<Datum> {
        match operand {
            Operand::Value(slot) => self.needed(slot, user),
            Operand::Unsigned(slot) => Ok(Datum::boxed(self.needed(slot, user)?.uint32().into())),
            Operand::BigInt(sign, slot) => {
                let integer = sign.read(self.needed(slot, user)?.bits);
                Ok(tagged(self.vm.small_bigint(integer)))
            }
            Operand::Object(id) => match cells.iter().find(|cell| cell.0 == id) {
                Some(cell) => Ok(cell.1),
                None => Err(self.convict(user, "has a virtual object that it does not describe")),
            },
        }
    }

    fn needed(&mut self, slot: Slot, user: Slot) -> Flow<Datum> {
        self.evaluate(slot)?;
        self.get(slot, user)
    }

    fn boxed(&mut self, datum: Datum, user: Slot) -> Flow<Value> {
        let value = datum.converted(Rep::Tagged).and_then(|datum| self.value(datum).ok());
        // The hole among doubles is a NaN that no register may hold.
        let value = value.map(|value| value.as_number().map_or(value, Value::number));
        value.ok_or_else(|| self.convict(user, "hands over a word that is no value"))
    }
}
