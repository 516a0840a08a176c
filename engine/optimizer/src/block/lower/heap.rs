//! The operators that read, write and allocate cells.

use birdstrike_base::layout::{ElementKind, bigint, flags, header, probe, string};
use birdstrike_base::tags;

use super::super::Value;
use super::super::assembler::Assembler;
use crate::ir::{
    Condition, Elements, External, Field, Helper, IntOp, MachineOp, Memory, Regions, Rep,
    SimplifiedOp, TypeTest,
};

pub(super) fn lower(asm: &mut Assembler, op: SimplifiedOp, inputs: &[Value]) -> Option<Value> {
    use SimplifiedOp::*;
    Some(match (op, inputs) {
        (Allocate(allocation), _) => {
            let (cell, header) = (
                asm.op(MachineOp::BumpAllocate(allocation.size_class(), 1), &[]),
                asm.word(allocation.header()),
            );
            asm.store(Memory::Word64, cell, 0, Regions::NONE, header);
            cell
        }
        (LoadField(field), &[cell]) => asm.load_field(cell, field),
        (StoreField(field), &[cell, value]) => {
            asm.store_field(cell, field, value);
            return None;
        }
        (LoadElement(elements), &[storage, index]) => {
            let address = asm.indexed(storage, index, elements.memory().size());
            let element = asm.load(elements.memory(), address, elements.start(), elements.region());
            purify_if_typed(asm, elements, element)
        }
        (StoreElement(elements), &[storage, index, value]) => {
            let (value, address) = (
                purify_if_typed(asm, elements, value),
                asm.indexed(storage, index, elements.memory().size()),
            );
            asm.store(elements.memory(), address, elements.start(), elements.region(), value);
            return None;
        }
        (WidenElements(kind), &[array]) => {
            let wide_enough =
                ElementKind::ALL.into_iter().filter(|other| other.to_packed() == kind).collect();
            let actual = asm.load_field(array, Field::ELEMENT_KIND);
            let is_wide_enough = super::tagging::lower(asm, IsElementKind(wide_enough), &[actual]);
            let kind = asm.int32(kind as i64);
            asm.rarely_unless(is_wide_enough, |asm| {
                _ = asm.call(Helper::WidenElements, &[array, kind])
            });
            return None;
        }
        (ProbeSharedCache(hash), &[receiver, name]) => {
            probe_shared_cache(asm, receiver, name, Some(hash))
        }
        (ProbeByKey, &[receiver, key]) => probe_shared_cache(asm, receiver, key, None),
        (HasPrototype, &[value, prototype]) => has_prototype(asm, value, prototype),
        (StrictEqual, &[left, right]) => strict_equal(asm, left, right),
        (SameValue, _) => {
            let is_same = asm.call_for_value(Helper::SameValue, inputs);
            asm.compare(Condition::NotEqual, is_same, 0i64)
        }
        (StringCompare(condition), _) => {
            let order = asm.call_for_value(Helper::CompareStrings, inputs);
            asm.compare(condition, order, 0i64)
        }
        (StringConcat, _) => asm.call_for_value(Helper::ConcatStrings, inputs),
        (StringCodeUnit, &[string, index]) => code_unit(asm, string, index),
        (StringFromCodeUnit, &[unit]) => {
            let is_latin1 = asm.compare(Condition::UnsignedLess, unit, 256i64);
            let look_up = |asm: &mut Assembler| {
                let table = asm.constant(MachineOp::External(External::UnitStrings));
                let address = asm.indexed(table, unit, 8);
                asm.load(Memory::Tagged, address, 0, Regions::ENGINE)
            };
            let cached = asm.usually(is_latin1, look_up, |asm| asm.word(0));
            let is_cached = asm.compare(Condition::NotEqual, cached, 0i64);
            asm.usually(
                is_cached,
                |_| cached,
                |asm| asm.call_for_value(Helper::UnitString, &[unit]),
            )
        }
        (other, _) => unreachable!("{other:?} has nothing to do with the heap"),
    })
}

/// A NaN from a buffer could pass for a pointer once boxed, and one in a buffer shows its bits.
fn purify_if_typed(asm: &mut Assembler, elements: Elements, value: Value) -> Value {
    if elements.0.is_typed() && elements.memory().rep() == Rep::Float64 {
        asm.purify(value)
    } else {
        value
    }
}

/// Without a hash, the name may be any value. Only an interned string can be the key of an entry.
fn probe_shared_cache(
    asm: &mut Assembler,
    receiver: Value,
    name: Value,
    hash: Option<u32>,
) -> Value {
    let (miss, done) = (asm.inner_label(true), asm.inner_label(false));
    let is_cell = asm.test(TypeTest::Cell, receiver);
    asm.goto_if(is_cell, false, miss);
    let (shape, table) = (
        asm.load_field(receiver, Field::SHAPE),
        asm.constant(MachineOp::External(External::ProbeTable)),
    );
    let hash = match hash {
        Some(hash) => asm.int32((hash % probe::ENTRIES).into()),
        None => {
            let is_cell = asm.test(TypeTest::Cell, name);
            asm.goto_if(is_cell, false, miss);
            let is_string = asm.test_cell(TypeTest::String, name);
            asm.goto_if(is_string, false, miss);
            asm.load(Memory::Word32, name, string::HASH, Regions::ENGINE)
        }
    };
    let sum = asm.int(IntOp::Add, shape, hash);
    let position = asm.int(IntOp::And, sum, u64::from(probe::ENTRIES - 1));
    let entry = asm.indexed(table, position, probe::SIZE);
    for (memory, offset, expected) in
        [(Memory::Word32, probe::SHAPE, shape), (Memory::Word64, probe::KEY, name)]
    {
        let actual = asm.load(memory, entry, offset, Regions::ENGINE);
        let matches = asm.equal(actual, expected);
        asm.goto_if(matches, false, miss);
    }
    let offset = asm.load(Memory::Word32, entry, probe::OFFSET, Regions::ENGINE);
    let is_own = asm.compare(Condition::NotEqual, offset, 0i64);
    let own = |asm: &mut Assembler| {
        let overflow = asm.load_field(receiver, Field::OVERFLOW);
        let is_in_overflow = asm.has_bits(offset, probe::IN_OVERFLOW.into(), true);
        let holder = asm.select(is_in_overflow, overflow, receiver);
        let offset = asm.int(IntOp::And, offset, u64::from(!probe::IN_OVERFLOW));
        let address = asm.indexed(holder, offset, 1);
        asm.load(Memory::Tagged, address, 0, Regions::ALL)
    };
    let value = asm.choose(is_own, own, |asm| {
        asm.load(Memory::Tagged, entry, probe::CONSTANT, Regions::ENGINE)
    });
    asm.goto(done, &[value]);
    asm.bind(miss);
    let hole = asm.word(tags::HOLE);
    asm.goto(done, &[hole]);
    asm.bind(done);
    asm.parameter(done, Rep::Tagged)
}

fn has_prototype(asm: &mut Assembler, value: Value, prototype: Value) -> Value {
    let is_object = asm.test(TypeTest::Object, value);
    let walk = |asm: &mut Assembler| {
        let (table, step, done) = (
            asm.load_external(Memory::Word64, External::PrototypeTable),
            asm.inner_label(false),
            asm.inner_label(false),
        );
        let link = asm.parameter(step, Rep::Tagged);
        asm.goto(step, &[value]);
        asm.bind(step);
        let shape = asm.load_field(link, Field::SHAPE);
        let address = asm.indexed(table, shape, 8);
        let next = asm.load(Memory::Tagged, address, 0, Regions::ENGINE);
        let is_found = asm.equal(next, prototype);
        asm.goto_if(is_found, true, done);
        let is_last = asm.test(TypeTest::Null, next);
        asm.goto_if(is_last, true, done);
        asm.goto(step, &[next]);
        asm.bind(done);
        asm.equal(next, prototype)
    };
    asm.choose(is_object, walk, |asm| asm.bit(false))
}

/// Comparing the words is right unless one is a double, or they are two different strings or
/// BigInts.
fn strict_equal(asm: &mut Assembler, left: Value, right: Value) -> Value {
    let [by_word, in_runtime, done] = [(); 3].map(|()| asm.inner_label(false));
    let (of_other, of_numbers) = (asm.inner_label(false), asm.inner_label(false));
    let either = asm.int(IntOp::Or, left, right);
    let are_cells = asm.test(TypeTest::Cell, either);
    asm.goto_if(are_cells, false, of_other);
    let has_content = asm.is_string_or_bigint(left);
    asm.goto_if(has_content, false, by_word);
    let is_same = asm.equal(left, right);
    asm.goto_if(is_same, true, by_word);
    // This loads a string's length, or a BigInt's low 32 bits. Equal values agree in it.
    const _: () = assert!(string::LENGTH == bigint::LOW);
    let sizes = [left, right].map(|it| asm.load(Memory::Word32, it, string::LENGTH, Regions::ALL));
    let may_be_equal = asm.equal(sizes[0], sizes[1]);
    asm.goto_if(may_be_equal, false, by_word);
    // An object may have this bit too, and it equals no string either.
    let bits = [left, right].map(|it| asm.load(Memory::Uint8, it, header::FLAGS, Regions::ALL));
    let common = asm.int(IntOp::And, bits[0], bits[1]);
    let are_interned = asm.has_bits(common, flags::STRING_INTERNED.into(), true);
    asm.goto_if(are_interned, true, by_word);
    asm.goto(in_runtime, &[]);

    asm.bind(of_other);
    let both = asm.int(IntOp::And, left, right);
    let are_int32 = asm.test(TypeTest::Int32, both);
    asm.goto_if(are_int32, true, by_word);
    let is_number = asm.test(TypeTest::Number, left);
    asm.goto_if(is_number, true, of_numbers);
    asm.goto(by_word, &[]);
    asm.bind(of_numbers);
    let is_number = asm.test(TypeTest::Number, right);
    asm.goto_if(is_number, false, by_word);
    asm.goto(in_runtime, &[]);

    asm.bind(in_runtime);
    let is_equal = asm.call_for_value(Helper::StrictEqual, &[left, right]);
    let is_equal = asm.compare(Condition::NotEqual, is_equal, 0i64);
    asm.goto(done, &[is_equal]);
    asm.bind(by_word);
    let is_same = asm.equal(left, right);
    asm.goto(done, &[is_same]);
    asm.bind(done);
    asm.parameter(done, Rep::Bit)
}

fn code_unit(asm: &mut Assembler, string: Value, index: Value) -> Value {
    let flags = asm.load(Memory::Uint8, string, header::FLAGS, Regions::ENGINE);
    let is_rope = asm.has_bits(flags, flags::STRING_ROPE.into(), true);
    asm.rarely_if(is_rope, |asm| _ = asm.call(Helper::FlattenString, &[string]));
    let data = asm.load(Memory::Word64, string, string::DATA, Regions::ENGINE);
    let load = |memory: Memory| {
        move |asm: &mut Assembler| {
            let address = asm.indexed(data, index, memory.size());
            asm.load(memory, address, 0, Regions::NONE)
        }
    };
    let is_narrow = asm.has_bits(flags, flags::STRING_WIDE.into(), false);
    asm.choose(is_narrow, load(Memory::Uint8), load(Memory::Uint16))
}

impl Assembler {
    pub fn load_field(&mut self, cell: Value, field: Field) -> Value {
        self.load(field.memory(), cell, field.offset, field.region())
    }

    pub fn store_field(&mut self, cell: Value, field: Field, value: Value) {
        self.store(field.memory(), cell, field.offset, field.region(), value);
    }
}
