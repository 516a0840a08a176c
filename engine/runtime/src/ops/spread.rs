//! What `...` does in calls, arrays and objects, and the closing of iterators for bytecode.

use birdstrike_base::feedback::KindSet;
use birdstrike_bytecode::Invocation;

use crate::heap::{PointerFree, Trace};
use crate::{
    Attributes, CallFeedback, Intrinsic, IterationKind, IteratorRecord, JsResult, Object, Property,
    Protector, Value, Vm,
};

/// The most arguments that a spread passes.
const MAX_SPREAD_ARGUMENTS: usize = 1 << 20;

/// The arrays that one call has spread.
#[derive(Clone, Copy, Default, Trace, PointerFree)]
pub enum SpreadFeedback {
    #[default]
    None,
    /// All were packed, and equally long.
    Packed {
        length: u32,
        kinds: KindSet,
    },
    Any,
}

impl CallFeedback {
    /// The whole meaning of an `Invoke` instruction.
    pub fn invoke(
        &self,
        vm: &mut Vm,
        form: Invocation,
        [callee, receiver]: [Value; 2],
        arguments: &[Value],
    ) -> JsResult<Value> {
        self.record(vm, callee, receiver);
        if form.constructs() {
            self.record_applied(receiver);
        }
        let (Some((&last, leading)), false) =
            (arguments.split_last(), form == Invocation::Construct)
        else {
            return vm.construct(callee, arguments, receiver);
        };
        let array = if form.iterates() { vm.as_plainly_iterable(last) } else { last.as_object() };
        self.record_spread(array.filter(|array| array.shape() == vm.array_shape()));
        let invoke = |vm: &mut Vm, list: &[Value]| match form.constructs() {
            true => vm.construct(callee, list, receiver),
            false => vm.call(callee, receiver, list),
        };
        let dense =
            array.map(|array| (array, array.length())).or_else(|| vm.as_plain_arguments(last));
        let Some((array, length)) = dense else {
            let list = vm.root(leading.to_vec());
            vm.iterable_to_list(last)?.iter().for_each(|value| list.push(value));
            vm.check_argument_count(list.len())?;
            return invoke(vm, &list.as_slice());
        };
        let count = leading.len() + length as usize;
        vm.check_argument_count(count)?;
        let argument = |_: &mut Vm, index: usize| {
            let element = || array.dense_element((index - leading.len()) as u32);
            Ok(leading.get(index).copied().or_else(element).unwrap_or(Value::UNDEFINED))
        };
        vm.with_values(count, argument, invoke)
    }

    fn record_spread(&self, array: Option<Object>) {
        let packed = array.filter(|array| {
            array.element_kind().is_dense_array() && !array.element_kind().is_holey()
        });
        self.spread.set(match (self.spread.get(), packed) {
            (SpreadFeedback::None, Some(array)) => SpreadFeedback::Packed {
                length: array.length(),
                kinds: KindSet::of(array.element_kind()),
            },
            (SpreadFeedback::Packed { length, kinds }, Some(array)) if length == array.length() => {
                SpreadFeedback::Packed { length, kinds: kinds.with(array.element_kind()) }
            }
            _ => SpreadFeedback::Any,
        });
    }
}

impl Vm {
    fn check_argument_count(&mut self, count: usize) -> JsResult<()> {
        if count > MAX_SPREAD_ARGUMENTS {
            return Err(self.size_limit_error("Too many arguments"));
        }
        Ok(())
    }

    /// The iterator that bytecode is to close, unless that would do nothing.
    pub(super) fn iterator_to_close(
        &mut self,
        mut iterator: Object,
        index: Value,
    ) -> Option<IteratorRecord> {
        if let Some(index) = index.as_number() {
            if self.protector_watch(Protector::ArrayIteration).is_some() {
                return None;
            }
            iterator = self.new_array_iterator_at(iterator, IterationKind::Values, index as u64);
        }
        Some(IteratorRecord { iterator, next: Value::UNDEFINED })
    }

    pub(super) fn append_spread(&mut self, array: Object, iterable: Value) -> JsResult<()> {
        let Some(source) = self.as_plainly_iterable(iterable) else {
            return self.get_iterator(iterable)?.for_each(self, |vm, value| {
                vm.check_list_length(array.length() as usize + 1)?;
                array.push(vm, value);
                Ok(())
            });
        };
        self.check_list_length(array.length() as usize + source.length() as usize)?;
        if array.try_append_packed(self, source) {
            return Ok(());
        }
        for index in 0..source.length() {
            let value = source.dense_element(index).unwrap_or(Value::UNDEFINED);
            if !array.try_put_dense(self, array.length(), value) {
                array.push(self, value);
            }
        }
        Ok(())
    }

    /// `{ ...source }`.
    pub(super) fn clone_object(&mut self, source: Value) -> JsResult<Object> {
        let prototype = Some(self.intrinsic(Intrinsic::ObjectPrototype));
        if let Some(source) = source.as_object()
            && source.prototype(self) == prototype
            && source.is_record(self)
        {
            return Ok(source.copy_record(self));
        }
        let copy = self.new_object();
        self.copy_data_properties(copy, source, &[]).map(|()| copy)
    }

    /// The standard's CopyDataProperties.
    pub(super) fn copy_data_properties(
        &mut self,
        target: Object,
        source: Value,
        excluded: &[Value],
    ) -> JsResult<()> {
        if source.is_nullish() {
            return Ok(());
        }
        let source = self.to_object(source)?;
        let excluded: Vec<_> =
            excluded.iter().map(|&key| self.to_property_key(key)).collect::<JsResult<_>>()?;
        if source.is_record(self) {
            source.for_each_field(self, |vm, key, value| {
                if !excluded.contains(&key) {
                    target.put(vm, key, Property::data(value, Attributes::DEFAULT));
                }
            });
            return Ok(());
        }
        let excluded = self.root(excluded);
        for key in source.own_keys_to_enumerate(self)?.iter() {
            if !excluded.as_slice().contains(&key) && source.has_enumerable(self, key)? {
                let value = self.get(source.into(), key)?;
                self.create_data_property(target, key, value)?;
            }
        }
        Ok(())
    }
}
