//! The meanings of the simplified and machine operators that read, write or allocate cells.

use birdstrike_base::layout::{Class, ElementKind, GRANULE, Slot, object, storage};
use birdstrike_base::options::CompiledPart;
use birdstrike_bytecode::BinaryOp;
use birdstrike_optimizer::evaluation::{Cells, Datum, Kind};
use birdstrike_optimizer::ir::{
    Condition, Elements, External, Field, FieldKind, MachineOp, Memory, Reason, Regions, Rep,
    SimplifiedOp,
};
use birdstrike_runtime::heap::HeapCell;
use birdstrike_runtime::{JsBigInt, JsString, Object, PropertyKey, Value};

use super::super::departure::budget_spent;
use super::memory::{HeapView, Place};
use super::steps::tagged;
use super::{Abort, Activation};
use crate::codegen::address_of;

/// What a value that is no function has in place of a function's shared part. It is no address.
const NOT_CALLABLE: u64 = 16;

type Outcome = Result<Datum, Abort>;

impl Activation<'_> {
    pub(super) fn value(&self, datum: Datum) -> Result<Value, Abort> {
        HeapView(self.vm).value(datum).ok_or(Abort::Undefined("a word that is no value"))
    }

    pub(super) fn cell(&self, datum: Datum) -> Result<HeapCell, Abort> {
        self.value(datum)?.as_cell().ok_or(Abort::Undefined("what is no cell"))
    }

    /// A store of the graph includes its write barrier.
    fn store(&mut self, cell: Datum, place: Place, region: Regions, datum: Datum) -> Outcome {
        self.effects.store(place, region, datum);
        if let Some(offset) = place.tagged_offset_in(cell) {
            self.cell(cell)?.note_store(offset, self.value(datum)?);
        }
        Ok(Datum::NONE)
    }

    fn bigint(&self, datum: Datum) -> Result<JsBigInt, Abort> {
        self.value(datum)?.as_bigint().ok_or(Abort::Undefined("what is no BigInt"))
    }

    pub(super) fn bigint_binary(&mut self, op: BinaryOp, inputs: &[Datum]) -> Outcome {
        let (left, right) = (self.bigint(inputs[0])?, self.bigint(inputs[1])?);
        Ok(tagged(self.vm.binary(op, left.into(), right.into())?))
    }

    pub(super) fn string(&self, datum: Datum) -> Result<JsString, Abort> {
        self.value(datum)?.as_string().ok_or(Abort::Undefined("what is no string"))
    }

    pub(super) fn object(&self, datum: Datum) -> Result<Object, Abort> {
        self.value(datum)?.as_object().ok_or(Abort::Undefined("what is no object"))
    }

    pub(super) fn simplified(&mut self, op: SimplifiedOp, inputs: &[Datum]) -> Outcome {
        use SimplifiedOp::*;
        Ok(match op {
            StrictEqual | SameValue => {
                let (left, right) = (self.value(inputs[0])?, self.value(inputs[1])?);
                Datum::of_bit(match op {
                    StrictEqual => self.vm.strictly_equal(left, right),
                    _ => self.vm.same_value(left, right),
                })
            }
            SharedOf => self.shared_of(inputs[0])?,
            ProbeByKey if PropertyKey::known(self.value(inputs[1])?).is_none() => {
                tagged(Value::HOLE)
            }
            ProbeSharedCache(_) | ProbeByKey => self.own_inline_property(inputs[0], inputs[1])?,
            HasPrototype => {
                self.effects.note_read(Field::SHAPE.region());
                let prototype_of = |it: &Object| self.vm.shapes[it.shape()].prototype;
                let first = self.value(inputs[0])?.as_object().as_ref().and_then(prototype_of);
                let mut chain = std::iter::successors(first, prototype_of);
                Datum::of_bit(chain.any(|link| tagged(link).bits == inputs[1].bits))
            }
            StringCompare(condition) => {
                let order = self.order_of_strings(inputs)?;
                Datum::of_bit(order < 0 || (order == 0 && condition == Condition::LessOrEqual))
            }
            StringConcat => {
                tagged(self.vm.concat(self.string(inputs[0])?, self.string(inputs[1])?)?)
            }
            StringCodeUnit => {
                let (string, index) = (self.string(inputs[0])?, inputs[1].uint32() as usize);
                let units = string.units(self.vm);
                if index >= units.len() {
                    return Err(Abort::Undefined("an index past the end"));
                }
                Datum::of_uint32(units.at(index).into())
            }
            StringFromCodeUnit => {
                let unit = inputs[0].uint32().try_into();
                tagged(self.vm.unit_string(unit.or(Err(Abort::Undefined("no code unit")))?))
            }
            BigIntFits(sign) => {
                Datum::of_bit(self.bigint(inputs[0])?.small().is_some_and(|it| sign.holds(it)))
            }
            BigIntIsSmall => Datum::of_bit(self.bigint(inputs[0])?.small().is_some()),
            BigIntToWord64 => Datum::of_word(self.bigint(inputs[0])?.to_bits()),
            Word64ToBigInt(sign) => tagged(self.vm.small_bigint(sign.read(inputs[0].bits))),
            BigIntBinary(op) => self.bigint_binary(op, inputs)?,
            Allocate(allocation) => tagged(self.allocate(allocation.size, allocation.header())),
            LoadField(field) => {
                let datum = self.effects.load(self.field(inputs[0], field)?, field.region());
                let may_be_hole =
                    matches!(field.kind, FieldKind::ContextSlot | FieldKind::InternalSlot);
                self.loaded(datum, |kind| kind != Kind::Hole || may_be_hole)?
            }
            StoreField(field) => {
                self.store(inputs[0], self.field(inputs[0], field)?, field.region(), inputs[1])?
            }
            LoadElement(elements) => {
                let datum = self.effects.load(self.element(inputs, elements)?, elements.region());
                self.loaded(without_payload(elements, datum), |kind| match kind {
                    Kind::Hole => elements.0.is_holey(),
                    Kind::Int32(_) => true,
                    _ => !elements.0.is_int32_array(),
                })?
            }
            StoreElement(elements) => {
                let datum = without_payload(elements, inputs[2]);
                self.store(inputs[0], self.element(inputs, elements)?, elements.region(), datum)?
            }
            GrowElements(is_array) => {
                self.effects.note_write(Field::ELEMENTS.region());
                if !self.is_writable(inputs, is_array)? {
                    self.grow_elements(inputs)?;
                }
                if !self.is_writable(inputs, is_array)? {
                    return Err(Abort::Deopt(Reason::OutOfBounds));
                }
                Datum::NONE
            }
            WidenElements(kind) => self.widen_elements(inputs[0], kind)?,
            CountCall | CountIteration => {
                let (function, in_loop) = (self.code.function, u32::from(op == CountIteration));
                function.budget.set(function.budget.get() - 1);
                if function.budget.get() < 0 && budget_spent(self.vm, function, in_loop) != 0 {
                    return Err(Abort::Deopt(Reason::HotLoop));
                }
                Datum::NONE
            }
            Poll(is_entry) => {
                self.vm.step()?;
                if is_entry {
                    self.vm.check_stack()?;
                }
                Datum::NONE
            }
            other => unreachable!("the optimizer has the meaning of {other:?}"),
        })
    }

    pub(super) fn machine(&mut self, op: MachineOp, inputs: &[Datum]) -> Outcome {
        Ok(match op {
            MachineOp::Load(memory, offset, region) => {
                self.effects.load(Place::new(inputs[0], offset.into(), memory)?, region)
            }
            MachineOp::Store(memory, offset, region) => {
                self.effects.store(
                    Place::new(inputs[0], offset.into(), memory)?,
                    region,
                    inputs[1],
                );
                Datum::NONE
            }
            MachineOp::StackPointer => {
                let local = 0u8;
                Datum::of_word(std::ptr::from_ref(std::hint::black_box(&local)).addr() as u64)
            }
            MachineOp::BumpAllocate(size_class, count) => {
                let reserved = &mut self.effects.reserved[size_class as usize];
                let room = if count > 0 { count as u8 } else { *reserved };
                *reserved = room.checked_sub(1).ok_or(Abort::Undefined("no room for its cell"))?;
                tagged(self.allocate((size_class + 1) * GRANULE, 0))
            }
            MachineOp::CallEntry => {
                if inputs[0].bits != self.shared_of(inputs[1])?.bits {
                    return Err(Abort::Undefined("the code of another function than its callee"));
                }
                self.effects.reserved.fill(0);
                let values = self.values(&inputs[1..])?;
                let (&[callee, this, new_target], arguments) =
                    values.split_first_chunk().expect("its row has four inputs");
                tagged(match callee.as_function() {
                    Some(function) => function.invoke(self.vm, this, new_target, arguments)?,
                    None => self.vm.call(callee, this, arguments)?,
                })
            }
            other => unreachable!("the optimizer has the meaning of {other:?}"),
        })
    }

    pub(super) fn external(&mut self, external: External) -> Datum {
        let (vm, code) = (&mut *self.vm, &self.code);
        let trusts_the_mask = vm.options.evaluate_with == Some(CompiledPart::Deoptimizer);
        let address = match external {
            External::Steps => address_of(&raw mut vm.steps),
            External::NextPolledStep => address_of(&raw mut vm.next_polled_step),
            External::PollLimit => address_of(&raw mut vm.heap.poll_limit),
            External::PrototypeTable => address_of(&raw mut vm.shapes.prototype_table),
            External::UnitStrings => address_of(&raw mut vm.unit_strings),
            External::ProbeTable => vm.megamorphic_cache.probe_table() as i64,
            External::ValidityMask if trusts_the_mask => address_of(code.validity_mask.as_ptr()),
            External::ValidityMask => address_of(self.words[self.slots.len()].as_ptr()),
            External::DeoptCountdown => address_of(code.deoptimizer.countdown.as_ptr()),
            External::Budget => address_of(code.function.budget.as_ptr()),
            External::NotCallable => NOT_CALLABLE as i64,
        };
        Datum::of_word(address as u64)
    }

    fn shared_of(&self, callee: Datum) -> Outcome {
        Ok(match self.value(callee)?.as_function() {
            Some(_) => Place::new(callee, object::SHARED.into(), Memory::Tagged)?.read(),
            None => Datum::tagged(NOT_CALLABLE),
        })
    }

    /// The cache may lack any property, so this finds only those that take no cache to find.
    fn own_inline_property(&mut self, receiver: Datum, name: Datum) -> Outcome {
        self.effects.note_read(Regions::of_field(FieldKind::InlineSlot));
        let key = self.vm.name_key(self.value(name)?).ok_or(Abort::Undefined("no name"))?;
        let found = self.value(receiver)?.as_object().and_then(|object| {
            let slot = self.vm.shapes[object.shape()].plain_slot(key)?;
            matches!(slot, Slot::Inline(_)).then(|| Field::property(slot, None))
        });
        found.map_or(Ok(tagged(Value::HOLE)), |field| Ok(self.field(receiver, field)?.read()))
    }

    pub(super) fn order_of_strings(&mut self, inputs: &[Datum]) -> Result<i32, Abort> {
        let (left, right) = (self.string(inputs[0])?, self.string(inputs[1])?);
        Ok(left.units(self.vm).compare(right.units(self.vm)) as i32)
    }

    pub(super) fn grow_elements(&mut self, inputs: &[Datum]) -> Outcome {
        self.effects.note_write(Field::ELEMENTS.region());
        self.object(inputs[0])?.try_put_dense(self.vm, inputs[1].uint32(), Value::int(0));
        Ok(Datum::NONE)
    }

    pub(super) fn widen_elements(&mut self, array: Datum, kind: ElementKind) -> Outcome {
        self.effects.note_write(Field::ELEMENT_KIND.region());
        let array = self.object(array)?;
        if !array.cell().element_kind().is_dense_array() {
            return Err(Abort::Undefined("what is no dense array"));
        }
        array.widen_elements(self.vm, kind);
        Ok(Datum::NONE)
    }

    fn is_writable(&self, inputs: &[Datum], is_array: bool) -> Result<bool, Abort> {
        let bound = match is_array {
            true => self.field(inputs[0], Field::LENGTH)?,
            false => self.field(self.field(inputs[0], Field::ELEMENTS)?.read(), Field::CAPACITY)?,
        };
        Ok(inputs[1].uint32() < bound.read().uint32())
    }

    fn field(&self, cell: Datum, field: Field) -> Result<Place, Abort> {
        use FieldKind::*;
        let class =
            HeapView(self.vm).class(cell.bits).ok_or(Abort::Undefined("what is no cell"))?;
        let is_in_storage = || {
            let capacity = Place::new(cell, storage::CAPACITY.into(), Memory::Word32);
            class == Class::Values
                && capacity.is_ok_and(|it| field.offset < storage::word(it.read().uint32()))
        };
        let has_it = match field.kind {
            Shape | ElementKind => true,
            Overflow | Elements | Internal | InlineSlot => class >= Class::FIRST_OBJECT,
            Length | ArraySite => class == Class::Array,
            OverflowSlot | ContextSlot | InternalSlot | ContextParent | Accessor => is_in_storage(),
            GlobalValue => class == Class::Managed,
            TypedData | TypedLength | FixedData | FixedLength => class == Class::TypedArray,
            Capacity => matches!(class, Class::Values | Class::Bytes),
            StringLength => class == Class::String,
            Shared | Context => class >= Class::FIRST_FUNCTION,
        };
        if !has_it {
            return Err(Abort::Undefined("a cell that has no such field"));
        }
        Place::new(cell, field.offset.into(), field.memory())
    }

    fn element(&self, inputs: &[Datum], elements: Elements) -> Result<Place, Abort> {
        let (kind, index) = (elements.0, inputs[1].uint32());
        // The data of a typed array does not tell where it ends.
        if !kind.is_typed() {
            let class = if kind.is_double_array() { Class::Bytes } else { Class::Values };
            if HeapView(self.vm).class(inputs[0].bits) != Some(class) {
                return Err(Abort::Undefined("the storage of another kind of elements"));
            }
            if index >= self.field(inputs[0], Field::CAPACITY)?.read().uint32() {
                return Err(Abort::Undefined("an index past the end"));
            }
        }
        let start = if kind.is_typed() { 0 } else { storage::DATA };
        let offset = u64::from(start) + u64::from(index) * u64::from(kind.element_size());
        Place::new(inputs[0], offset, elements.memory())
    }

    /// The typer takes a load's type from its operator, so that must be true from the start.
    fn loaded(&self, datum: Datum, may_hold: impl Fn(Kind) -> bool) -> Outcome {
        if datum.rep == Rep::Tagged && !may_hold(datum.kind(&HeapView(self.vm))) {
            return Err(Abort::Undefined("a place that holds another kind of value than it says"));
        }
        Ok(datum)
    }
}

/// Between a buffer and the engine, every NaN is the same.
fn without_payload(elements: Elements, datum: Datum) -> Datum {
    let is_nan = datum.rep == Rep::Float64 && datum.float().is_nan();
    if is_nan && elements.0.is_typed() { Datum::of_float(f64::NAN) } else { datum }
}
