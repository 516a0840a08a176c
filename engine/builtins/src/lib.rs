//! The JavaScript standard library.
//!
//! This crate is internal to Birdstrike and has no stable API. Use `birdstrike-engine`.

#![forbid(unsafe_code)]

use birdstrike_base::layout::Class;
use birdstrike_base::options::Options;
use birdstrike_runtime::Library;

pub fn library(_options: &Options) -> Library {
    Library {
        install: |vm, intrinsic| {
            let object = vm.new_object_of(Class::Object, None);
            vm.set_intrinsic(intrinsic, object);
        },
        globals: Vec::new(),
        missing_globals: &[],
    }
}
