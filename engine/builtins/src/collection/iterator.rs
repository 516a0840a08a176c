//! The iterators of maps and sets.

use std::cell::Cell;

use birdstrike_runtime::heap::{Field, Gc, Trace};
use birdstrike_runtime::{
    Call, Cursor, InternalSlots, Intrinsic, IterationKind, JsResult, Value, Vm,
};

use super::{MAP, SET, Table, this_table};
use crate::declare::Member;
use crate::iterator::next;

pub static MAP_MEMBERS: &[Member] = &[next!(step::<MAP>), Member::Tag("Map Iterator")];
pub static SET_MEMBERS: &[Member] = &[next!(step::<SET>), Member::Tag("Set Iterator")];

#[derive(Trace)]
struct TableIterator<const IS_MAP: bool> {
    /// `None` once the iterator has ended.
    table: Field<Option<Gc<Table<IS_MAP>>>>,
    cursor: Cell<Cursor>,
    kind: IterationKind,
}

impl<const IS_MAP: bool> InternalSlots for TableIterator<IS_MAP> {
    const NAME: &'static str = if IS_MAP { "Map Iterator" } else { "Set Iterator" };

    fn observable(&self) -> Vec<Value> {
        let Some(table) = self.table.get() else { return Vec::new() };
        let rest = table.iter_from(self.cursor.get()).flat_map(<[Value; 2]>::from);
        rest.chain([Value::int(self.kind as i32)]).collect()
    }
}

pub(super) fn create<const IS_MAP: bool>(
    vm: &mut Vm,
    call: Call,
    kind: IterationKind,
) -> JsResult<Value> {
    let table = Field::new(Some(this_table::<IS_MAP>(vm, call)?));
    let prototype = vm.intrinsic(if IS_MAP {
        Intrinsic::MapIteratorPrototype
    } else {
        Intrinsic::SetIteratorPrototype
    });
    Ok(vm.new_object_with(prototype, TableIterator { table, cursor: Cell::default(), kind }).into())
}

fn step<const IS_MAP: bool>(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator = vm.require_slots::<TableIterator<IS_MAP>>(this)?;
    let mut cursor = iterator.cursor.get();
    let Some((key, value)) = iterator.table.get().and_then(|table| table.next(&mut cursor)) else {
        iterator.table.set(None);
        return Ok(None);
    };
    iterator.cursor.set(cursor);
    Ok(Some(match iterator.kind {
        IterationKind::Keys => key,
        IterationKind::Values => value,
        IterationKind::Entries => vm.new_array(&[key, value]).into(),
    }))
}
