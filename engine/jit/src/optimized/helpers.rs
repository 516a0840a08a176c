//! The helpers that the optimizer's table declares. Each hands its work to the runtime's one
//! implementation, which the interpreter uses too.

use std::any::Any;

use birdstrike_base::layout::ElementKind;
use birdstrike_base::number::{self, MathFunction};
use birdstrike_bytecode::{
    ArraySlot, BinaryOp, CallSlot, CompareOp, ConstantIndex, ElementSlot, FunctionIndex,
    GlobalSlot, ObjectSlot, PropertySlot, UnaryOp,
};
use birdstrike_optimizer::ir::{HeapRef, Helper, Type};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{FunctionInfo, JsResult, JsString, Object, Site, Termination, Value, Vm};

use super::broker::constant_of;
use super::departure::{budget_spent, sweep_site};
use super::operands::{ContextSize, Decoded, GlobalLoad, RuntimeCall};
use crate::code::Assertion;

// The table's names for types.
type AssertionRef<'a> = &'a Assertion;
type Completion = JsResult<Value>;
type Function = Gc<FunctionInfo>;
type Nothing = ();

macro_rules! declare {
    ($(
        $(#[$doc:meta])* $heat:ident $name:ident = $function:ident $([$operands:ident])?
        ($($parameter:ident: $type:ident),* $(; ...$rest:ident)? $(; &$slice:ident)?) -> $result:ident
        => $row:expr;
    )*) => {
        /// The helper's entry. It is `extern "C"`, so a panic aborts there, and never unwinds through
        /// compiled code.
        #[allow(unsafe_code)]
        pub(super) fn address(helper: Helper) -> *const () {
            match helper {$(
                Helper::$name => {
                    unsafe extern "C" fn entry(
                        vm: &mut Vm,
                        $(site: &Decoded<$operands>,)?
                        $($parameter: $type,)*
                        $(count: usize, $rest: *const Value,)?
                        $(count: usize, $slice: *const Value,)?
                    ) -> $result {
                        // SAFETY: compiled code passes a list in its own frame.
                        $(let $rest = unsafe { std::slice::from_raw_parts($rest, count) };)?
                        // SAFETY: compiled code passes its own arguments.
                        $(let $slice = unsafe { std::slice::from_raw_parts($slice, count) };)?
                        $function(vm, $(site as &Decoded<$operands>,)? $($parameter,)* $($rest)? $($slice)?)
                    }
                    entry as *const ()
                }
            )*}
        }

        /// Calls the helper with the words that compiled code would pass, and gives its result as one.
        /// `site` is that of its instruction, if it stands for one.
        ///
        /// # Safety
        ///
        /// Each word must be a valid value of its parameter's type in the table.
        #[allow(unsafe_code)]
        pub(super) unsafe fn call(vm: &mut Vm, helper: Helper, site: Site, words: &[u64]) -> u64 {
            let (mut words, mut result) = (words.iter(), 0u64);
            match helper {$(
                // SAFETY: the caller's promise. No type in the table is larger than a word.
                Helper::$name => unsafe {
                    $(let $parameter: $type = from_word(words.next());)*
                    $(let $rest = &Vec::from_iter(words.map(|word| from_word(Some(word))));)?
                    $(let count = from_word(words.next());
                    let $slice = std::slice::from_raw_parts(from_word(words.next()), count);)?
                    let given: $result = $function(
                        vm, $(&Decoded::<$operands>::at(site),)? $($parameter,)* $($rest)? $($slice)?
                    );
                    (&raw mut result).cast::<$result>().write(given);
                }
            )*}
            result
        }

        /// What the helper's entry gets for the instruction at `site`.
        pub(super) fn decode(helper: Helper, site: Site) -> Box<dyn Any> {
            match helper {
                $($(Helper::$name => Box::new(Decoded::<$operands>::at(site)),)?)*
                other => unreachable!("{other:?} stands for no instruction"),
            }
        }
    };
}

birdstrike_optimizer::with_helpers!(declare);

/// # Safety
///
/// The first bytes of the word must be a valid `T`.
#[allow(unsafe_code)]
unsafe fn from_word<T>(word: Option<&u64>) -> T {
    // SAFETY: the caller's promise.
    unsafe { std::mem::transmute_copy(word.expect("a helper gets the inputs of its row")) }
}

fn done(outcome: JsResult<()>) -> Completion {
    outcome.map(|()| Value::UNDEFINED)
}

fn binary(vm: &mut Vm, site: &Decoded<BinaryOp>, left: Value, right: Value) -> Completion {
    vm.binary(site.operands, left, right)
}

fn unary(vm: &mut Vm, site: &Decoded<UnaryOp>, operand: Value) -> Completion {
    vm.unary(site.operands, operand)
}

fn compare(vm: &mut Vm, site: &Decoded<CompareOp>, left: Value, right: Value) -> Completion {
    vm.compare(site.operands, left, right).map(Value::from)
}

fn instance_of(vm: &mut Vm, _: &Decoded<CallSlot>, value: Value, class: Value) -> Completion {
    vm.instance_of(value, class).map(Value::from)
}

fn load_global(vm: &mut Vm, site: &Decoded<GlobalLoad>) -> Completion {
    let GlobalLoad { slot, in_typeof } = site.operands;
    vm.load_global(&site.function.feedback.globals[slot.index()], in_typeof)
}

fn store_global(vm: &mut Vm, site: &Decoded<GlobalSlot>, value: Value) -> Completion {
    let cache = &site.function.feedback.globals[site.operands.index()];
    done(vm.store_global(cache, value, site.function.code.strict))
}

fn get_property(vm: &mut Vm, site: &Decoded<PropertySlot>, base: Value) -> Completion {
    site.function.feedback.properties[site.operands.index()].load(vm, base)
}

fn set_property(
    vm: &mut Vm,
    site: &Decoded<PropertySlot>,
    base: Value,
    value: Value,
) -> Completion {
    let cache = &site.function.feedback.properties[site.operands.index()];
    done(cache.store(vm, base, value, site.function.code.strict))
}

fn get_element(vm: &mut Vm, site: &Decoded<ElementSlot>, base: Value, key: Value) -> Completion {
    vm.load_element(&site.function.feedback.elements[site.operands.index()], base, key)
}

fn set_element(
    vm: &mut Vm,
    site: &Decoded<ElementSlot>,
    base: Value,
    key: Value,
    value: Value,
) -> Completion {
    let cache = &site.function.feedback.elements[site.operands.index()];
    done(vm.store_element(cache, base, key, value, site.function.code.strict))
}

fn construct(
    vm: &mut Vm,
    site: &Decoded<CallSlot>,
    callee: Value,
    arguments: &[Value],
) -> Completion {
    site.function.feedback.calls[site.operands.index()].construct(vm, callee, arguments)
}

fn call_runtime(vm: &mut Vm, site: &Decoded<RuntimeCall>, values: &[Value]) -> Completion {
    let feedback = &site.function.feedback;
    match site.operands {
        RuntimeCall::Function(callee) => vm.call_runtime(site.function, callee, values),
        RuntimeCall::Invoke(form, slot) => {
            feedback.calls[slot.index()].invoke(vm, form, [values[0], values[1]], &values[2..])
        }
        RuntimeCall::Field(op, slot) => {
            feedback.fields[slot.index()].access(vm, op, [values[0], values[1], values[2]])
        }
    }
}

fn throw_uninitialized(vm: &mut Vm, site: &Decoded<ConstantIndex>) -> Completion {
    let name = vm.to_string(site.function.constants[site.operands.index()])?.to_text(vm);
    Err(vm.uninitialized_error(&name))
}

fn create_closure(vm: &mut Vm, site: &Decoded<FunctionIndex>, context: Value) -> Object {
    let child = site.function.child(vm, site.operands);
    vm.new_closure(child, context)
}

fn create_context(vm: &mut Vm, site: &Decoded<ContextSize>, parent: Value) -> Value {
    vm.new_context(parent, site.operands.0)
}

fn create_object(vm: &mut Vm, site: &Decoded<ObjectSlot>, values: &[Value]) -> Object {
    site.function.feedback.objects[site.operands.index()].instantiate(vm, values)
}

fn create_array(vm: &mut Vm, site: &Decoded<ArraySlot>, values: &[Value]) -> Object {
    vm.new_array_at(site.function.feedback.arrays[site.operands.index()], values)
}

fn throw(vm: &mut Vm, exception: Value) -> Completion {
    Err(vm.throw(exception))
}

fn catch(vm: &mut Vm) -> Completion {
    vm.catch()
}

fn type_of(vm: &mut Vm, value: Value) -> Value {
    vm.type_of(value)
}

fn coerce_this(vm: &mut Vm, this: Value) -> Value {
    vm.coerce_this(this)
}

fn clone_context(vm: &mut Vm, context: Value) -> Value {
    vm.clone_context(context)
}

fn create_arguments(vm: &mut Vm, callee: Object, arguments: &[Value]) -> Object {
    let is_strict = callee.function_info().is_some_and(|function| function.code.strict);
    vm.new_arguments(callee.into(), is_strict, arguments)
}

fn create_rest(vm: &mut Vm, callee: Object, arguments: &[Value]) -> Object {
    let function = callee.function_info().expect("the callee is a closure");
    vm.new_rest_array(&function.code, arguments)
}

fn strict_equal(vm: &mut Vm, left: Value, right: Value) -> i32 {
    vm.strictly_equal(left, right).into()
}

fn same_value(vm: &mut Vm, left: Value, right: Value) -> i32 {
    vm.same_value(left, right).into()
}

fn compare_strings(vm: &mut Vm, left: JsString, right: JsString) -> i32 {
    left.units(vm).compare(right.units(vm)) as i32
}

fn concat_strings(vm: &mut Vm, left: JsString, right: JsString) -> Completion {
    vm.concat(left, right).map(Value::from)
}

fn bigint_binary(vm: &mut Vm, op: BinaryOp, left: Value, right: Value) -> Value {
    vm.bigint_binary(op, left, right).expect("the operands are short")
}

fn assert_type(vm: &mut Vm, value: Value, assertion: &Assertion) -> Completion {
    let class = || value.as_cell().expect("other values are constants").class();
    if Type::of_constant(constant_of(value, || HeapRef { index: 0, class: class() }))
        .is(assertion.expected)
    {
        return Ok(value);
    }
    let message = assertion.failure(&vm.describe(value));
    Err(vm.terminate(Termination::SelfCheck { phase: "typer".to_owned(), message }))
}

fn to_int32(_: &mut Vm, value: f64) -> i32 {
    number::to_int32(value)
}

fn shift_right_unsigned(_: &mut Vm, value: f64, count: f64) -> f64 {
    BinaryOp::ShiftRightUnsigned.on_numbers(value, count)
}

fn remainder(_: &mut Vm, dividend: f64, divisor: f64) -> f64 {
    purified(number::remainder(dividend, divisor))
}

fn power(_: &mut Vm, base: f64, exponent: f64) -> f64 {
    purified(number::pow(base, exponent))
}

fn math(_: &mut Vm, function: MathFunction, argument: f64) -> f64 {
    purified(function.apply(argument))
}

/// Compiled code boxes doubles unchecked, and a library may return any NaN.
fn purified(number: f64) -> f64 {
    if number.is_nan() { f64::NAN } else { number }
}

fn poll_at_entry(vm: &mut Vm) -> Completion {
    done(vm.poll_at_entry())
}

fn poll(vm: &mut Vm) -> Completion {
    done(vm.poll())
}

fn flatten_string(vm: &mut Vm, string: JsString) {
    string.units(vm);
}

fn remember_word(_: &mut Vm, cell: Value, offset: u64) {
    cell.as_cell().expect("a store goes to a cell").remember_word(offset as usize);
}

fn unit_string(vm: &mut Vm, unit: u32) -> JsString {
    vm.unit_string(unit as u16)
}

fn grow_elements(vm: &mut Vm, object: Object, index: u32) {
    // Zero fits every element kind, and is overwritten at once.
    object.try_put_dense(vm, index, Value::int(0));
}

fn widen_elements(vm: &mut Vm, array: Object, kind: ElementKind) {
    array.widen_elements(vm, kind);
}
