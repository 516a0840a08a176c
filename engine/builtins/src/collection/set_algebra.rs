//! The methods that combine or compare a set with anything that is like one.

use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{Call, Intrinsic, IteratorRecord, JsResult, Value, ValueTable, Vm};

use super::{SET, Table, this_table};
use crate::operations::{get_named, require_function, require_object};

type Members = Gc<Table<SET>>;

/// The standard's Set Record.
#[derive(Clone, Copy)]
struct SetLike {
    object: Value,
    size: f64,
    has: Value,
    keys: Value,
}

impl SetLike {
    /// The standard's GetSetRecord.
    fn of(vm: &mut Vm, object: Value) -> JsResult<SetLike> {
        require_object(vm, object)?;
        let size = get_named(vm, object, "size")?;
        let size = vm.to_number(size)?.trunc();
        if size.is_nan() {
            return Err(vm.type_error("The size of the other set is not a number"));
        }
        if size < 0.0 {
            return Err(vm.range_error("The size of the other set is negative"));
        }
        let mut method =
            |name| get_named(vm, object, name).and_then(|method| require_function(vm, method));
        Ok(SetLike { object, size, has: method("has")?, keys: method("keys")? })
    }

    fn is_smaller_than(self, set: Members) -> bool {
        self.size < set.size() as f64
    }

    fn has(self, vm: &mut Vm, member: Value) -> JsResult<bool> {
        vm.step()?;
        vm.call(self.has, self.object, &[member]).map(Value::is_truthy)
    }

    fn keys(self, vm: &mut Vm) -> JsResult<IteratorRecord> {
        vm.get_iterator_from_method(self.object, self.keys)
    }

    /// Whether this set gives the answer for each member of `set`.
    fn always_answers(self, vm: &mut Vm, set: Members, answer: bool) -> JsResult<bool> {
        for (member, _) in set.iter() {
            if self.has(vm, member)? != answer {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether `set` gives the answer for each member of this one.
    fn is_always_answered(self, vm: &mut Vm, set: Members, answer: bool) -> JsResult<bool> {
        let keys = self.keys(vm)?;
        while let Some(member) = keys.step_value(vm)? {
            if set.has(vm, member) != answer {
                return keys.close(vm).map(|()| false);
            }
            vm.step()?;
        }
        Ok(true)
    }
}

fn operands(vm: &mut Vm, call: Call) -> JsResult<(Members, SetLike)> {
    Ok((this_table(vm, call)?, SetLike::of(vm, call.argument(0))?))
}

/// A new set, empty or with the members of `original`.
fn new_set(vm: &mut Vm, original: Option<Members>) -> (Value, Members) {
    let members = original.map_or_else(ValueTable::default, |original| original.copy(vm));
    let prototype = vm.intrinsic(Intrinsic::SetPrototype);
    let set = vm.new_object_with(prototype, Table::<SET>(members));
    (set.into(), set.slots().expect("it was just made"))
}

pub fn difference(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, other) = operands(vm, call)?;
    let (result, members) = new_set(vm, Some(this));
    if other.is_smaller_than(this) {
        other.keys(vm)?.for_each(vm, |vm, member| {
            members.remove(vm, member);
            Ok(())
        })?;
        return Ok(result);
    }
    for (member, _) in members.iter() {
        if other.has(vm, member)? {
            members.remove(vm, member);
        }
    }
    Ok(result)
}

pub fn intersection(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, other) = operands(vm, call)?;
    let (result, members) = new_set(vm, None);
    if other.is_smaller_than(this) {
        other.keys(vm)?.for_each(vm, |vm, member| {
            if this.has(vm, member) {
                members.add(vm, member)?;
            }
            Ok(())
        })?;
        return Ok(result);
    }
    for (member, _) in this.iter() {
        if other.has(vm, member)? {
            members.add(vm, member)?;
        }
    }
    Ok(result)
}

pub fn symmetric_difference(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, other) = operands(vm, call)?;
    let (keys, (result, members)) = (other.keys(vm)?, new_set(vm, Some(this)));
    keys.for_each(vm, |vm, member| {
        if this.has(vm, member) {
            members.remove(vm, member);
        } else {
            members.add(vm, member)?;
        }
        Ok(())
    })?;
    Ok(result)
}

pub fn union(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, other) = operands(vm, call)?;
    let (keys, (result, members)) = (other.keys(vm)?, new_set(vm, Some(this)));
    keys.for_each(vm, |vm, member| members.add(vm, member))?;
    Ok(result)
}

pub fn is_disjoint_from(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, other) = operands(vm, call)?;
    if other.is_smaller_than(this) {
        other.is_always_answered(vm, this, false).map(Value::from)
    } else {
        other.always_answers(vm, this, false).map(Value::from)
    }
}

pub fn is_subset_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, other) = operands(vm, call)?;
    Ok((!other.is_smaller_than(this) && other.always_answers(vm, this, true)?).into())
}

pub fn is_superset_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (this, other) = operands(vm, call)?;
    Ok((this.size() as f64 >= other.size && other.is_always_answered(vm, this, true)?).into())
}
