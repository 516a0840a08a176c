//! Generator objects.

use birdstrike_bytecode::coroutine::Signal;

use super::Coroutine;
use crate::heap::{Field, Trace};
use crate::{InternalSlots, JsResult, Value, Vm};

#[derive(Clone, Copy, Trace)]
pub(super) enum State {
    Unstarted(Coroutine),
    Suspended(Coroutine),
    Running,
    Done,
}

impl State {
    /// What a program could come to see of it.
    pub(super) fn observable(self) -> Value {
        match self {
            State::Unstarted(coroutine) | State::Suspended(coroutine) => coroutine.0.into(),
            State::Running | State::Done => matches!(self, State::Done).into(),
        }
    }
}

#[derive(Trace)]
pub(super) struct Generator(Field<State>);

impl Generator {
    pub(super) fn new(coroutine: Coroutine) -> Generator {
        Generator(Field::new(State::Unstarted(coroutine)))
    }
}

impl InternalSlots for Generator {
    const NAME: &'static str = "Generator";

    fn observable(&self) -> Vec<Value> {
        vec![self.0.get().observable()]
    }
}

impl Vm {
    /// The methods `next`, `throw` and `return` of a generator.
    pub fn resume_generator(
        &mut self,
        this: Value,
        signal: Signal,
        value: Value,
    ) -> JsResult<Value> {
        let generator = self.require_slots::<Generator>(this)?;
        let outcome = match (generator.0.replace(State::Running), signal) {
            (State::Running, _) => return Err(self.type_error("The generator is already running")),
            (State::Unstarted(coroutine), Signal::Next) | (State::Suspended(coroutine), _) => {
                match coroutine.resume(self, signal, value) {
                    Ok((reason @ (Signal::Yield | Signal::Delegate), yielded)) => {
                        generator.0.set(State::Suspended(coroutine));
                        return Ok(match reason {
                            Signal::Delegate => yielded,
                            _ => self.in_realm(coroutine.realm(), |vm| {
                                vm.new_iterator_result(yielded, false).into()
                            }),
                        });
                    }
                    ending => ending.map(|(_, result)| result),
                }
            }
            (_, Signal::Throw) => Err(self.throw(value)),
            (_, Signal::Return) => Ok(value),
            _ => Ok(Value::UNDEFINED),
        };
        generator.0.set(State::Done);
        Ok(self.new_iterator_result(outcome?, true).into())
    }
}
