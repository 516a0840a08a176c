//! The functions that optimized code calls. Each is a thin `extern "C"` door to the runtime's one
//! implementation, so a panic aborts here and never unwinds through compiled code.

#![allow(unsafe_code)]

use std::slice;

use birdstrike_base::events::signal;
use birdstrike_base::layout::ElementKind;
use birdstrike_base::number::{self, MathFunction};
use birdstrike_bytecode::{BinaryOp, Instruction};
use birdstrike_optimizer::block::CauseId;
use birdstrike_optimizer::ir::{HeapRef, Helper};
use birdstrike_optimizer::types::Type;
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{Entry, FunctionInfo, JsResult, JsString, Object, Termination, Value, Vm};

use super::broker::constant_of;
use super::materialize::Materializer;
use super::{OptimizedCode, deopt, frame_check};

type Function = Gc<FunctionInfo>;

/// The helper's address. Its parameters are those of its signature, after the engine.
pub(super) fn address(helper: Helper) -> *const () {
    match helper {
        Helper::Binary => binary as _,
        Helper::Unary => unary as _,
        Helper::Compare => compare as _,
        Helper::InstanceOf => instance_of as _,
        Helper::LoadGlobal => load_global as _,
        Helper::StoreGlobal => store_global as _,
        Helper::GetProperty => get_property as _,
        Helper::SetProperty => set_property as _,
        Helper::GetElement => get_element as _,
        Helper::SetElement => set_element as _,
        Helper::Construct => construct as _,
        Helper::CallRuntime | Helper::CreateObject | Helper::CreateArray => with_list as _,
        Helper::ThrowUninitialized => throw_uninitialized as _,
        Helper::CreateClosure | Helper::CreateContext => with_context as _,
        Helper::Throw => throw as _,
        Helper::Catch => catch as _,
        Helper::TypeOf => type_of as _,
        Helper::CoerceThis => coerce_this as _,
        Helper::CloneContext => clone_context as _,
        Helper::CreateArguments | Helper::CreateInlinedArguments => create_arguments as _,
        Helper::CreateRest | Helper::CreateInlinedRest => create_rest as _,
        Helper::StrictEqual => strict_equal as _,
        Helper::SameValue => same_value as _,
        Helper::CompareStrings => compare_strings as _,
        Helper::ConcatStrings => concat_strings as _,
        Helper::AssertType => assert_type as _,
        Helper::SweepSite => sweep_site as _,
        Helper::ToInt32 => to_int32 as _,
        Helper::ShiftRightUnsigned => shift_right_unsigned as _,
        Helper::Remainder => remainder as _,
        Helper::Power => power as _,
        Helper::Math => math as _,
        Helper::PollAtEntry => poll_at_entry as _,
        Helper::Poll => poll as _,
        Helper::FlattenString => flatten_string as _,
        Helper::UnitString => unit_string as _,
        Helper::GrowElements => grow_elements as _,
        Helper::WidenElements => widen_elements as _,
    }
}

/// Binds the fields of the instruction that a helper is called for.
macro_rules! decode {
    ($pattern:pat = $function:ident[$offset:ident]) => {
        let $pattern = $function.code.instructions[$offset as usize] else {
            unreachable!("the helper is for another instruction")
        };
    };
}

fn done(outcome: JsResult<()>) -> JsResult<Value> {
    outcome.map(|()| Value::UNDEFINED)
}

extern "C" fn binary(
    vm: &mut Vm,
    function: Function,
    offset: u32,
    left: Value,
    right: Value,
) -> JsResult<Value> {
    decode!(Instruction::Binary { op, .. } = function[offset]);
    vm.binary(op, left, right)
}

extern "C" fn unary(
    vm: &mut Vm,
    function: Function,
    offset: u32,
    operand: Value,
) -> JsResult<Value> {
    decode!(Instruction::Unary { op, .. } = function[offset]);
    vm.unary(op, operand)
}

extern "C" fn compare(
    vm: &mut Vm,
    function: Function,
    offset: u32,
    left: Value,
    right: Value,
) -> JsResult<Value> {
    decode!(
        (Instruction::Compare { op, .. }
            | Instruction::JumpIfCompare { op, .. }
            | Instruction::JumpUnlessCompare { op, .. }) = function[offset]
    );
    vm.compare(op, left, right).map(Value::from)
}

extern "C" fn instance_of(
    vm: &mut Vm,
    _: Function,
    _: u32,
    value: Value,
    constructor: Value,
) -> JsResult<Value> {
    vm.instance_of(value, constructor).map(Value::from)
}

extern "C" fn load_global(vm: &mut Vm, function: Function, offset: u32) -> JsResult<Value> {
    decode!(Instruction::LoadGlobal { slot, in_typeof, .. } = function[offset]);
    vm.load_global(&function.feedback.globals[slot.index()], in_typeof)
}

extern "C" fn store_global(
    vm: &mut Vm,
    function: Function,
    offset: u32,
    value: Value,
) -> JsResult<Value> {
    decode!(Instruction::StoreGlobal { slot, .. } = function[offset]);
    done(vm.store_global(&function.feedback.globals[slot.index()], value, function.code.strict))
}

extern "C" fn get_property(
    vm: &mut Vm,
    function: Function,
    offset: u32,
    receiver: Value,
) -> JsResult<Value> {
    decode!(Instruction::GetProperty { slot, .. } = function[offset]);
    function.feedback.properties[slot.index()].load(vm, receiver)
}

extern "C" fn set_property(
    vm: &mut Vm,
    function: Function,
    offset: u32,
    receiver: Value,
    value: Value,
) -> JsResult<Value> {
    decode!(Instruction::SetProperty { slot, .. } = function[offset]);
    done(function.feedback.properties[slot.index()].store(
        vm,
        receiver,
        value,
        function.code.strict,
    ))
}

extern "C" fn get_element(
    vm: &mut Vm,
    function: Function,
    offset: u32,
    base: Value,
    key: Value,
) -> JsResult<Value> {
    decode!(Instruction::GetElement { slot, .. } = function[offset]);
    vm.load_element(&function.feedback.elements[slot.index()], base, key)
}

extern "C" fn set_element(
    vm: &mut Vm,
    function: Function,
    offset: u32,
    base: Value,
    key: Value,
    value: Value,
) -> JsResult<Value> {
    decode!(Instruction::SetElement { slot, .. } = function[offset]);
    done(vm.store_element(
        &function.feedback.elements[slot.index()],
        base,
        key,
        value,
        function.code.strict,
    ))
}

unsafe extern "C" fn construct(
    vm: &mut Vm,
    function: Function,
    offset: u32,
    callee: Value,
    count: usize,
    arguments: *const Value,
) -> JsResult<Value> {
    decode!(Instruction::Construct { slot, .. } = function[offset]);
    // SAFETY: compiled code passes a list in its own frame.
    function.feedback.calls[slot.index()]
        .construct(vm, callee, unsafe { slice::from_raw_parts(arguments, count) })
}

unsafe extern "C" fn with_list(
    vm: &mut Vm,
    function: Function,
    offset: u32,
    count: usize,
    values: *const Value,
) -> JsResult<Value> {
    // SAFETY: compiled code passes a list in its own frame.
    let values = unsafe { slice::from_raw_parts(values, count) };
    match function.code.instructions[offset as usize] {
        Instruction::CallRuntime { function: runtime_function, .. } => {
            vm.call_runtime(function, runtime_function, values)
        }
        Instruction::Invoke { form, slot, .. } => function.feedback.calls[slot.index()].invoke(
            vm,
            form,
            [values[0], values[1]],
            &values[2..],
        ),
        Instruction::Field { op, slot, .. } => {
            function.feedback.fields[slot.index()].access(vm, op, [values[0], values[1], values[2]])
        }
        Instruction::CreateObject { slot, .. } => {
            Ok(function.feedback.objects[slot.index()].instantiate(vm, values).into())
        }
        Instruction::CreateArray { slot, .. } => {
            Ok(vm.new_array_at(function.feedback.arrays[slot.index()], values).into())
        }
        other => unreachable!("{other:?} takes no list"),
    }
}

extern "C" fn with_context(vm: &mut Vm, function: Function, offset: u32, context: Value) -> Value {
    match function.code.instructions[offset as usize] {
        Instruction::CreateContext { size, .. } => vm.new_context(context, size),
        Instruction::CreateClosure { function: index, .. } => {
            let child = function.child(vm, index);
            vm.new_closure(child, context).into()
        }
        other => unreachable!("{other:?} takes no context"),
    }
}

extern "C" fn throw_uninitialized(vm: &mut Vm, function: Function, offset: u32) -> JsResult<Value> {
    decode!(Instruction::ThrowIfHole { name, .. } = function[offset]);
    let name = vm.to_string(function.constants[name.index()])?.to_text(vm);
    Err(vm.uninitialized_error(&name))
}

extern "C" fn throw(vm: &mut Vm, exception: Value) -> JsResult<Value> {
    Err(vm.throw(exception))
}

extern "C" fn catch(vm: &mut Vm) -> JsResult<Value> {
    vm.catch()
}

extern "C" fn type_of(vm: &mut Vm, value: Value) -> Value {
    vm.type_of(value)
}

extern "C" fn coerce_this(vm: &mut Vm, this: Value) -> Value {
    vm.coerce_this(this)
}

extern "C" fn clone_context(vm: &mut Vm, context: Value) -> Value {
    vm.clone_context(context)
}

unsafe extern "C" fn create_arguments(
    vm: &mut Vm,
    callee: Object,
    count: usize,
    arguments: *const Value,
) -> Object {
    let is_strict = callee.function_info().is_some_and(|function| function.code.strict);
    // SAFETY: compiled code passes its own arguments, or a list in its own frame.
    vm.new_arguments(callee.into(), is_strict, unsafe { slice::from_raw_parts(arguments, count) })
}

unsafe extern "C" fn create_rest(
    vm: &mut Vm,
    callee: Object,
    count: usize,
    arguments: *const Value,
) -> Object {
    let function = callee.function_info().expect("the callee is a closure");
    // SAFETY: compiled code passes its own arguments, or a list in its own frame.
    vm.new_rest_array(&function.code, unsafe { slice::from_raw_parts(arguments, count) })
}

extern "C" fn strict_equal(vm: &mut Vm, left: Value, right: Value) -> i32 {
    vm.strictly_equal(left, right).into()
}

extern "C" fn same_value(vm: &mut Vm, left: Value, right: Value) -> i32 {
    vm.same_value(left, right).into()
}

extern "C" fn compare_strings(vm: &mut Vm, left: JsString, right: JsString) -> i32 {
    left.units(vm).compare(right.units(vm)) as i32
}

extern "C" fn concat_strings(vm: &mut Vm, left: JsString, right: JsString) -> JsResult<Value> {
    vm.concat(left, right).map(Value::from)
}

/// The back end passes the address of the assertion in place of its index.
extern "C" fn assert_type(vm: &mut Vm, value: Value, assertion: &Assertion) -> JsResult<Value> {
    let class = || value.as_cell().expect("other values are constants").class();
    if Type::of_constant(constant_of(value, || HeapRef { index: 0, class: class() }))
        .is(assertion.expected)
    {
        return Ok(value);
    }
    let message = format!(
        "{} is not of type {}, as inferred for {}",
        vm.describe(value),
        assertion.expected,
        assertion.subject
    );
    Err(vm.terminate(Termination::SelfCheck { phase: "typer".to_owned(), message }))
}

pub(super) struct Assertion {
    pub expected: Type,
    /// The operator and its place.
    pub subject: String,
}

extern "C" fn sweep_site(vm: &mut Vm, function: Function, key: u32) -> u64 {
    // A finding's header moves the function in its file.
    let code = &function.code;
    let site = signal((function.display_name(), code.instructions.len(), code.register_count, key));
    let is_skipped = vm.options.deopt_sweep.iter().flatten().any(|&swept| swept == site);
    (!is_skipped && vm.events.swept_sites.insert(site)).into()
}

extern "C" fn to_int32(_: &mut Vm, value: f64) -> i32 {
    number::to_int32(value)
}

extern "C" fn shift_right_unsigned(_: &mut Vm, value: f64, count: f64) -> f64 {
    BinaryOp::ShiftRightUnsigned.on_numbers(value, count)
}

extern "C" fn remainder(_: &mut Vm, dividend: f64, divisor: f64) -> f64 {
    purified(number::remainder(dividend, divisor))
}

extern "C" fn power(_: &mut Vm, base: f64, exponent: f64) -> f64 {
    purified(number::pow(base, exponent))
}

extern "C" fn math(_: &mut Vm, function: MathFunction, argument: f64) -> f64 {
    purified(function.apply(argument))
}

/// Compiled code boxes doubles unchecked, and a library may return any NaN.
fn purified(number: f64) -> f64 {
    if number.is_nan() { f64::NAN } else { number }
}

extern "C" fn poll_at_entry(vm: &mut Vm) -> JsResult<Value> {
    done(vm.poll_at_entry())
}

extern "C" fn poll(vm: &mut Vm) -> JsResult<Value> {
    done(vm.poll())
}

extern "C" fn flatten_string(vm: &mut Vm, string: JsString) {
    string.units(vm);
}

extern "C" fn unit_string(vm: &mut Vm, unit: u32) -> JsString {
    vm.unit_string(unit as u16)
}

extern "C" fn grow_elements(vm: &mut Vm, object: Object, index: u32) {
    // Zero fits every element kind, and is overwritten at once.
    object.try_put_dense(vm, index, Value::int(0));
}

extern "C" fn widen_elements(vm: &mut Vm, array: Object, kind: ElementKind) {
    array.widen_elements(vm, kind);
}

pub(super) extern "C" fn make_room(vm: &mut Vm, size_class: u32, cells: u32) {
    vm.heap.make_room(size_class, cells);
}

pub(super) unsafe extern "C" fn deoptimize(
    vm: &mut Vm,
    code: Gc<OptimizedCode>,
    cause: u32,
    words: *const u64,
) -> JsResult<Value> {
    let cause = code.body().causes[CauseId::from_u32(cause)];
    // SAFETY: the code has stored the values of this cause's exit.
    let values = unsafe { Materializer::new(vm, &code, cause.exit, words) };
    deopt::deoptimize(vm, code, cause, &values)
}

pub(super) unsafe extern "C" fn log_frame(
    vm: &mut Vm,
    code: Gc<OptimizedCode>,
    cause: u32,
    words: *const u64,
) {
    let cause = code.body().causes[CauseId::from_u32(cause)];
    // SAFETY: the code has stored the values of this cause's exit.
    let materializer = unsafe { Materializer::new(vm, &code, cause.exit, words) };
    frame_check::check(vm, &code, cause, &materializer);
}

/// Laid out as the shared part of a function, so that a call of anything else needs no test of its own.
#[repr(C)]
pub(super) struct NotCallable([u8; birdstrike_base::layout::MANAGED_VALUE as usize], Entry);

pub(super) static NOT_CALLABLE: NotCallable = NotCallable([0; _], not_callable);

extern "C" fn not_callable(
    vm: &mut Vm,
    callee: Value,
    _: Value,
    _: Value,
    _: usize,
    _: *const Value,
) -> JsResult<Value> {
    vm.call(callee, Value::UNDEFINED, &[])
}
