//! The meanings of the JavaScript operators, and of the calls that they are lowered to. Each is the
//! runtime's slow path, reached without the helpers of compiled code.

use birdstrike_base::layout::ElementKind;
use birdstrike_bytecode::{BinaryOp, Instruction, Offset};
use birdstrike_optimizer::evaluation::{Datum, Step};
use birdstrike_optimizer::ir::{Field, Helper, JsOp};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{Site, Termination, Value};
use smallvec::SmallVec;

use super::super::departure::{budget_spent, sweep_site};
use super::memory::HeapView;
use super::steps::tagged;
use super::{Abort, Activation};

type Outcome = Result<Datum, Abort>;

const NO_FUNCTION: Abort = Abort::Undefined("what is no function");

impl Activation<'_> {
    pub(super) fn values(&self, inputs: &[Datum]) -> Result<SmallVec<[Value; 6]>, Abort> {
        inputs.iter().map(|&datum| self.value(datum)).collect()
    }

    pub(super) fn js(&mut self, op: JsOp, step: &Step, inputs: &[Datum]) -> Outcome {
        use JsOp::*;
        let site = self.code.references.site(step.origin);
        let is_variadic = matches!(op, CreateInlinedArguments | CreateInlinedRest);
        let values = match op {
            CreateArguments | CreateRest => SmallVec::new(),
            _ => self.values(inputs)?,
        };
        let vm = &mut *self.vm;
        Ok(tagged(match op {
            Binary(op) => vm.binary(op, values[0], values[1])?,
            Unary(op) => vm.unary(op, values[0])?,
            Compare(op) => vm.compare(op, values[0], values[1])?.into(),
            Call => vm.call(values[0], values[1], &values[2..])?,
            CallRuntime(function) => vm.call_runtime(site.function, function, &values)?,
            Throw => return self.unsited(Helper::Throw, inputs),
            Catch => return self.unsited(Helper::Catch, inputs),
            TypeOf => return self.unsited(Helper::TypeOf, inputs),
            CoerceThis => return self.unsited(Helper::CoerceThis, inputs),
            CloneContext => return self.unsited(Helper::CloneContext, inputs),
            CreateArguments | CreateInlinedArguments => {
                return self.arguments_object(inputs, is_variadic);
            }
            CreateRest | CreateInlinedRest => return self.rest_array(inputs, is_variadic),
            InstanceOf | LoadGlobal | StoreGlobal | GetProperty(_) | SetProperty(_)
            | GetElement | SetElement | Construct | Invoke(_) | Field(_) | ThrowUninitialized
            | CreateClosure | CreateContext | CreateObject | CreateArray => {
                self.instruction(site, &values)?
            }
        }))
    }

    pub(super) fn helper(&mut self, helper: Helper, inputs: &[Datum]) -> Outcome {
        // The runtime may take the room.
        self.effects.reserved.fill(0);
        if helper.is_for_instruction() {
            let (site, values) = (self.named_site(inputs)?, self.values(&inputs[2..])?);
            return self.instruction(site, &values).map(tagged);
        }
        self.unsited(helper, inputs)
    }

    /// The instruction that the first two inputs of a call name.
    pub(super) fn named_site(&self, inputs: &[Datum]) -> Result<Site, Abort> {
        let function = Gc::of(self.value(inputs[0])?).ok_or(NO_FUNCTION)?;
        Ok(Site { function, offset: Offset(inputs[1].uint32()) })
    }

    /// What the instruction at `site` does with these operands.
    fn instruction(&mut self, site: Site, values: &[Value]) -> Result<Value, Abort> {
        use Instruction::*;
        let (vm, function) = (&mut *self.vm, site.function);
        let (feedback, strict) = (&function.feedback, function.code.strict);
        let done = |()| Value::UNDEFINED;
        Ok(match (function.code.instructions[site.offset.index()], values) {
            (Binary { op, .. }, &[left, right]) => vm.binary(op, left, right)?,
            (Unary { op, .. }, &[operand]) => vm.unary(op, operand)?,
            (
                Compare { op, .. } | JumpIfCompare { op, .. } | JumpUnlessCompare { op, .. },
                &[left, right],
            ) => vm.compare(op, left, right)?.into(),
            (InstanceOf { .. }, &[value, class]) => vm.instance_of(value, class)?.into(),
            (LoadGlobal { slot, in_typeof, .. }, []) => {
                vm.load_global(&feedback.globals[slot.index()], in_typeof)?
            }
            (StoreGlobal { slot, .. }, &[value]) => {
                done(vm.store_global(&feedback.globals[slot.index()], value, strict)?)
            }
            (GetProperty { slot, .. }, &[base]) => {
                feedback.properties[slot.index()].load(vm, base)?
            }
            (SetProperty { slot, .. }, &[base, value]) => {
                done(feedback.properties[slot.index()].store(vm, base, value, strict)?)
            }
            (GetElement { slot, .. }, &[base, key]) => {
                vm.load_element(&feedback.elements[slot.index()], base, key)?
            }
            (SetElement { slot, .. }, &[base, key, value]) => done(vm.store_element(
                &feedback.elements[slot.index()],
                base,
                key,
                value,
                strict,
            )?),
            (Construct { slot, .. }, &[callee, ref arguments @ ..]) => {
                feedback.calls[slot.index()].construct(vm, callee, arguments)?
            }
            (Invoke { form, slot, .. }, &[callee, receiver, ref arguments @ ..]) => {
                feedback.calls[slot.index()].invoke(vm, form, [callee, receiver], arguments)?
            }
            (Field { op, slot, .. }, &[object, key, value]) => {
                feedback.fields[slot.index()].access(vm, op, [object, key, value])?
            }
            (CallRuntime { function: callee, .. }, _) => {
                vm.call_runtime(function, callee, values)?
            }
            (ThrowIfHole { name, .. }, []) => {
                let name = vm.to_string(function.constants[name.index()])?.to_text(vm);
                return Err(vm.uninitialized_error(&name).into());
            }
            (CreateClosure { function: index, .. }, &[context]) => {
                let child = function.child(vm, index);
                vm.new_closure(child, context).into()
            }
            (CreateContext { size, .. }, &[parent]) => vm.new_context(parent, size),
            (CreateObject { slot, .. }, _) => {
                feedback.objects[slot.index()].instantiate(vm, values).into()
            }
            (CreateArray { slot, .. }, _) => {
                vm.new_array_at(feedback.arrays[slot.index()], values).into()
            }
            _ => return Err(Abort::Undefined("the place of another kind of instruction")),
        })
    }

    /// A helper that stands for no instruction.
    fn unsited(&mut self, helper: Helper, inputs: &[Datum]) -> Outcome {
        use Helper::*;
        let done = |()| tagged(Value::UNDEFINED);
        Ok(match helper {
            Throw => return Err(self.vm.throw(self.value(inputs[0])?).into()),
            Catch => tagged(self.vm.catch()?),
            TypeOf => tagged(self.vm.type_of(self.value(inputs[0])?)),
            CoerceThis => tagged(self.vm.coerce_this(self.value(inputs[0])?)),
            CloneContext => {
                self.effects.note_read(Field::context_slot(0).region());
                tagged(self.vm.clone_context(self.value(inputs[0])?))
            }
            CreateArguments => self.arguments_object(inputs, false)?,
            CreateInlinedArguments => self.arguments_object(inputs, true)?,
            CreateRest => self.rest_array(inputs, false)?,
            CreateInlinedRest => self.rest_array(inputs, true)?,
            StrictEqual | SameValue => {
                let (left, right) = (self.value(inputs[0])?, self.value(inputs[1])?);
                Datum::of_uint32(u32::from(match helper {
                    StrictEqual => self.vm.strictly_equal(left, right),
                    _ => self.vm.same_value(left, right),
                }))
            }
            CompareStrings => Datum::of_int32(self.order_of_strings(inputs)?),
            ConcatStrings => {
                tagged(self.vm.concat(self.string(inputs[0])?, self.string(inputs[1])?)?)
            }
            BigIntBinary => {
                let op = BinaryOp::ALL.iter().find(|&&op| op as u64 == inputs[0].bits);
                self.bigint_binary(*op.ok_or(Abort::Undefined("no operator"))?, &inputs[1..])?
            }
            AssertType => self.assert_type(inputs)?,
            SweepSite => {
                let function = Gc::of(self.value(inputs[0])?).ok_or(NO_FUNCTION)?;
                Datum::of_word(sweep_site(self.vm, function, inputs[1].uint32()))
            }
            BudgetSpent => {
                let function = Gc::of(self.value(inputs[0])?).ok_or(NO_FUNCTION)?;
                Datum::of_word(budget_spent(self.vm, function, inputs[1].uint32()))
            }
            PollAtEntry => done(self.vm.poll_at_entry()?),
            Poll => done(self.vm.poll()?),
            FlattenString => {
                self.string(inputs[0])?.units(self.vm);
                Datum::NONE
            }
            RememberWord => {
                self.cell(inputs[0])?.remember_word(inputs[1].bits as usize);
                Datum::NONE
            }
            UnitString => tagged(self.vm.unit_string(inputs[0].uint32() as u16)),
            GrowElements => self.grow_elements(inputs)?,
            WidenElements => {
                let kind = ElementKind::ALL.get(inputs[1].bits as usize);
                self.widen_elements(inputs[0], *kind.ok_or(Abort::Undefined("no element kind"))?)?
            }
            other => unreachable!("{other:?} stands for an instruction, or needs no engine"),
        })
    }

    /// After the callee, the inputs are the arguments, or else their count and their address.
    fn arguments(&self, inputs: &[Datum], is_inlined: bool) -> Result<Vec<Value>, Abort> {
        if is_inlined {
            return Ok(self.values(&inputs[1..])?.into_vec());
        }
        let own = self.call.arguments;
        if [inputs[1].bits, inputs[2].bits] != [own.len() as u64, own.as_ptr().addr() as u64] {
            return Err(Abort::Undefined("other arguments than the function's"));
        }
        Ok(own.to_vec())
    }

    fn arguments_object(&mut self, inputs: &[Datum], is_inlined: bool) -> Outcome {
        let (callee, arguments) = (self.object(inputs[0])?, self.arguments(inputs, is_inlined)?);
        let is_strict = callee.function_info().ok_or(NO_FUNCTION)?.code.strict;
        Ok(tagged(self.vm.new_arguments(callee.into(), is_strict, &arguments)))
    }

    fn rest_array(&mut self, inputs: &[Datum], is_inlined: bool) -> Outcome {
        let (callee, arguments) = (self.object(inputs[0])?, self.arguments(inputs, is_inlined)?);
        let function = callee.function_info().ok_or(NO_FUNCTION)?;
        Ok(tagged(self.vm.new_rest_array(&function.code, &arguments)))
    }

    fn assert_type(&mut self, inputs: &[Datum]) -> Outcome {
        let code = self.code;
        let assertion = &code.assertions[inputs[1].uint32() as usize];
        // In the block IR, a value that has just been boxed is a plain word.
        let own_type = Datum::tagged(inputs[0].bits).own_type(&HeapView(self.vm));
        if own_type.is_some_and(|it| it.is(assertion.expected)) {
            return Ok(inputs[0]);
        }
        let message = assertion.failure(&self.show(inputs[0]).to_string());
        Err(self.vm.terminate(Termination::SelfCheck { phase: "typer".to_owned(), message }).into())
    }
}
