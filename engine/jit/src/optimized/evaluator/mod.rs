//! The evaluator: it runs the IR as a phase has left it, on the real heap, and checks what it runs.
//!
//! It shares nothing with compiled code that decides a result. A node that floats is evaluated when
//! its value is needed, so there is no schedule. Operators of the language go to the runtime, past
//! the helpers, and [`frames`] does the deoptimizer's work again.
//!
//! | Module | Job |
//! | --- | --- |
//! | This one | Walks the blocks |
//! | [`steps`] | Runs one node or instruction, and checks its inputs and its type |
//! | [`effects`] | Checks what it did against its operator's row |
//! | [`heap`], [`language`] | The meanings that need the engine. The optimizer has the others |
//! | [`frames`] | Deopts, and when the code has to leave |
//! | [`tracing`] | Notes values for blame |

mod effects;
mod frames;
mod heap;
mod language;
mod memory;
mod steps;
mod tracing;

use birdstrike_bytecode::{Offset, Register};
use birdstrike_optimizer::evaluation::{Datum, Edge, Routine, Slot};
use birdstrike_optimizer::ir::{Op, Reason, Rep};
use birdstrike_runtime::heap::{Gc, RootedWords};
use birdstrike_runtime::{Frame, JsResult, Termination, Throw, Value, Vm};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::code::{Evaluated, Executable, OptimizedCode, Profile};

/// One run of a routine.
struct Activation<'a> {
    vm: &'a mut Vm,
    code: Gc<OptimizedCode>,
    evaluated: &'a Evaluated,
    routine: &'a Routine,
    call: Call<'a>,
    /// The bits of each slot, then the validity mask, then the code, which this keeps alive.
    words: RootedWords,
    slots: Vec<SlotState>,
    /// What each such step was given.
    undefined: FxHashMap<Slot, &'static str>,
    /// Counts the back edges that were taken. Only those give a slot a new value, so until the next
    /// one a floating node need not be evaluated again.
    iteration: u64,
    effects: effects::Ledger,
    recorder: Option<tracing::Recorder>,
}

#[derive(Clone, Copy)]
struct Call<'a> {
    callee: Value,
    this: Value,
    new_target: Value,
    /// At the entry of a loop, the registers of the frame.
    arguments: &'a [Value],
}

#[derive(Clone, Copy)]
enum SlotState {
    Empty,
    /// With the iteration in which it was set.
    Holds(Rep, u64),
    /// The pure step in this other slot was given what it does not take. A pure step may be run
    /// where it is not needed, so that is wrong only once the value is used.
    Undefined(Slot),
}

/// The activation is over, with this result.
struct Finished(JsResult<Value>);

type Flow<T> = Result<T, Finished>;

/// Why a step gives no value.
#[derive(Clone, Copy)]
enum Abort {
    Deopt(Reason),
    Throw,
    /// The text completes "it was given".
    Undefined(&'static str),
}

impl From<Throw> for Abort {
    fn from(_: Throw) -> Abort {
        Abort::Throw
    }
}

/// The [`Entry`](birdstrike_runtime::Entry) of a function whose code is evaluated.
#[allow(unsafe_code)]
pub(super) unsafe extern "C" fn entry(
    vm: &mut Vm,
    callee: Value,
    this: Value,
    new_target: Value,
    count: usize,
    arguments: *const Value,
) -> JsResult<Value> {
    // SAFETY: the contract of `Entry`.
    let arguments = unsafe { std::slice::from_raw_parts(arguments, count) };
    let function = callee.as_object().and_then(|callee| callee.function_info());
    let code = function.and_then(|function| Profile::of(&function).optimized_code(None));
    let code = code.expect("only a function with linked code has this entry");
    run(vm, code, Call { callee, this, new_target, arguments }, None)
}

pub(super) fn run_on_frame(
    vm: &mut Vm,
    code: Gc<OptimizedCode>,
    frame: Frame,
    header: Offset,
) -> JsResult<Value> {
    let registers = 0..frame.function.code.register_count;
    let arguments = &Vec::from_iter(registers.map(|index| frame.get(Register(index))));
    let [callee, this, new_target] = [Value::UNDEFINED; 3];
    run(vm, code, Call { callee, this, new_target, arguments }, Some(header))
}

fn run(
    vm: &mut Vm,
    code: Gc<OptimizedCode>,
    call: Call<'_>,
    header: Option<Offset>,
) -> JsResult<Value> {
    let Executable::Evaluated(evaluated) = &code.body().executable else {
        unreachable!("compiled code has an entry of its own")
    };
    if header != code.loop_header {
        let message = format!("{} is entered at another loop", code.function.display_name());
        return Err(vm.terminate(Termination::SelfCheck { phase: "osr".to_owned(), message }));
    }
    let count = evaluated.routine.steps.len();
    let words = vm.root_words(count + 2);
    words[count].set(u64::MAX);
    words[count + 1].set(code.cell().address() as u64);
    let mut activation = Activation {
        recorder: tracing::Recorder::new(vm, evaluated),
        vm,
        code,
        evaluated,
        routine: &evaluated.routine,
        call,
        words,
        slots: vec![SlotState::Empty; count],
        undefined: FxHashMap::default(),
        iteration: 0,
        effects: effects::Ledger::default(),
    };
    let Err(Finished(result)) = activation.walk();
    result
}

impl Activation<'_> {
    fn walk(&mut self) -> Flow<std::convert::Infallible> {
        self.check_assumptions()?;
        let mut current = 0;
        loop {
            let block = &self.routine.blocks[current];
            let mut way = 0;
            for &slot in &block.body {
                self.evaluate_inputs(slot)?;
                let result = self.run_step(slot)?;
                match self.routine.steps[slot].op {
                    Op::Branch => way = usize::from(!result.bit()),
                    Op::Return => return Err(self.returned(slot, result)),
                    _ => {}
                }
            }
            let edge = &block.edges[way];
            self.follow(edge, edge.target <= current)?;
            current = edge.target;
        }
    }

    /// Sets the target's phis, all at once.
    fn follow(&mut self, edge: &Edge, is_back_edge: bool) -> Flow<()> {
        let mut incoming = SmallVec::<[_; 8]>::new();
        for &argument in &edge.arguments {
            self.evaluate(argument)?;
            incoming.push((self.slots[argument.index()], self.words[argument.index()].get()));
        }
        self.iteration += u64::from(is_back_edge);
        let phis = self.routine.blocks[edge.target].phis.iter().zip(&edge.arguments);
        for ((&phi, &argument), (state, bits)) in phis.zip(incoming) {
            match state {
                SlotState::Holds(rep, _) => self.set_phi(phi, argument, Datum { rep, bits })?,
                other => self.slots[phi.index()] = other,
            }
        }
        Ok(())
    }

    fn evaluate_inputs(&mut self, user: Slot) -> Flow<()> {
        self.routine.steps[user].inputs.iter().try_for_each(|&input| self.evaluate(input))
    }

    #[inline(always)]
    fn is_due(&self, slot: Slot) -> bool {
        let step = &self.routine.steps[slot];
        match self.slots[slot.index()] {
            SlotState::Holds(_, at) => {
                at != self.iteration && step.floats && !step.inputs.is_empty()
            }
            SlotState::Empty | SlotState::Undefined(..) => step.floats,
        }
    }

    /// Brings a floating step up to date, after those that it uses.
    #[inline(always)]
    fn evaluate(&mut self, slot: Slot) -> Flow<()> {
        if self.is_due(slot) { self.evaluate_floating(slot) } else { Ok(()) }
    }

    fn evaluate_floating(&mut self, root: Slot) -> Flow<()> {
        // A chain of pure nodes can be as long as its function. Each has the input to look at next.
        let mut pending = SmallVec::<[(Slot, usize); 8]>::from_slice(&[(root, 0)]);
        while let Some((slot, next)) = pending.pop() {
            match self.routine.steps[slot].inputs.get(next) {
                Some(_) if pending.len() > self.slots.len() => {
                    return Err(self.convict(slot, "depends on itself"));
                }
                Some(&input) => {
                    pending.push((slot, next + 1));
                    pending.extend(self.is_due(input).then_some((input, 0)));
                }
                None => _ = self.run_step(slot)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn set(&mut self, slot: Slot, datum: Datum) {
        self.slots[slot.index()] = SlotState::Holds(datum.rep, self.iteration);
        self.words[slot.index()].set(datum.bits);
    }

    /// The value of a slot that `user` cannot do without.
    #[inline(always)]
    fn get(&mut self, slot: Slot, user: Slot) -> Flow<Datum> {
        match self.slots[slot.index()] {
            SlotState::Holds(rep, _) => Ok(Datum { rep, bits: self.words[slot.index()].get() }),
            SlotState::Empty => Err(self.convict(user, "uses a value that has not been computed")),
            SlotState::Undefined(at) => {
                Err(self.convict(at, &format!("was given {}", self.undefined[&at])))
            }
        }
    }

    /// Ends the run, since the IR is wrong at this step.
    #[cold]
    fn convict(&mut self, slot: Slot, problem: &str) -> Finished {
        self.convict_part(self.routine.phase.name(), slot, problem)
    }

    fn convict_part(&mut self, part: &str, slot: Slot, problem: &str) -> Finished {
        let step = &self.routine.steps[slot];
        let site = self.code.references.site(step.origin);
        let (function, line) = (site.function.display_name(), site.position().line);
        self.note_conviction(part, slot, problem);
        self.fail(part, format!("{} in {function} at line {line} {problem}", step.op.name()))
    }

    fn fail(&mut self, part: &str, message: String) -> Finished {
        Finished(Err(self.vm.terminate(Termination::SelfCheck { phase: part.to_owned(), message })))
    }
}
