//! `Set`.

use birdstrike_runtime::{Call, Intrinsic, IterationKind, JsResult, NativeSpec, Value, Vm};

use super::{
    SET, Table, clear, construct, delete, for_each, has, iterator, set_algebra, size, this_table,
};
use crate::declare::{ClassSpec, Member, getter, method, species};

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("Set", 0, constructor),
    (Intrinsic::Set, Intrinsic::SetPrototype),
)
.statics(&[species()])
.members(&[
    method("add", 1, add),
    method("clear", 0, clear::<SET>),
    method("delete", 1, delete::<SET>),
    method("difference", 1, set_algebra::difference),
    method("entries", 0, |vm, call| iterator::create::<SET>(vm, call, IterationKind::Entries)),
    method("forEach", 1, for_each::<SET>),
    method("has", 1, has::<SET>),
    method("intersection", 1, set_algebra::intersection),
    method("isDisjointFrom", 1, set_algebra::is_disjoint_from),
    method("isSubsetOf", 1, set_algebra::is_subset_of),
    method("isSupersetOf", 1, set_algebra::is_superset_of),
    getter("get size", size::<SET>),
    method("symmetricDifference", 1, set_algebra::symmetric_difference),
    method("union", 1, set_algebra::union),
    method("values", 0, |vm, call| iterator::create::<SET>(vm, call, IterationKind::Values)),
    Member::Alias("keys", "values"),
    Member::Alias("[Symbol.iterator]", "values"),
    Member::Tag("Set"),
]);

impl Table<SET> {
    pub(super) fn add(&self, vm: &mut Vm, member: Value) -> JsResult<()> {
        self.insert(vm, member, member.canonical_key())
    }
}

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    construct::<SET, _>(vm, call, Intrinsic::SetPrototype, |_| Table::<SET>::default())
}

fn add(vm: &mut Vm, call: Call) -> JsResult<Value> {
    this_table::<SET>(vm, call)?.add(vm, call.argument(0))?;
    Ok(call.this)
}
