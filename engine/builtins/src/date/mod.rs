//! `Date`.

use std::time::{Duration, SystemTime};

use birdstrike_base::options::FIXED_TIME;
use birdstrike_runtime::{Intrinsic, NativeSpec, Vm};

use crate::declare::{ClassSpec, method};

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("Date", 7, |vm, _| Err(vm.unsupported("Date objects"))),
    (Intrinsic::Date, Intrinsic::DatePrototype),
)
.statics(&[method("now", 0, |vm, _| Ok((since_epoch(vm).as_millis() as f64).into()))]);

pub fn since_epoch(vm: &Vm) -> Duration {
    if vm.options.fixed_clock {
        return Duration::from_millis(FIXED_TIME);
    }
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
