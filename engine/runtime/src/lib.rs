//! Values, the heap, objects, inline caches and the interpreter.
//!
//! This crate is internal to Birdstrike and has no stable API. Use `birdstrike-engine`.
//!
//! Its handles ([`Value`], [`Object`], [`JsString`], [`heap::Gc`]) are plain pointers. They are
//! safe to use under the rules in [`heap`], and never leave the engine's crates.

// `#[derive(Trace)]` names the trait by this crate's name.
extern crate self as birdstrike_runtime;

mod bigint;
pub mod cache;
mod coroutine;
mod digest;
mod error;
mod feedback;
mod frame_log;
mod function;
mod globals;
pub mod heap;
mod interpreter;
mod iteration;
mod key;
mod library;
mod module;
mod object;
mod ops;
mod poll;
mod promise;
mod protector;
mod proxy;
mod realm;
mod script;
mod shape;
mod string;
mod symbol;
mod tiering;
mod touches;
mod value;
mod value_table;
mod vm;
mod watch;
mod weak;

pub use bigint::JsBigInt;
pub use error::{Abrupt, Author, ErrorKind, Exception, JsResult, Termination, Throw};
pub use feedback::{CallFeedback, Feedback, ObjectSite};
pub use frame_log::FrameLog;
pub use function::{
    BaselineEntry, Call, Entry, FunctionInfo, Inputs, LIBRARY_SCRIPT, NativeFunction, NativeSpec,
    TierState, fast_paths,
};
pub use globals::{GlobalCache, GlobalCell};
pub use heap::RootedVec;
pub use interpreter::{Frame, Resume};
pub use iteration::{AsyncFromSyncIterator, IterationKind, IteratorRecord, NativeStep};
pub use key::PropertyKey;
pub use library::{Intrinsic, LazyGlobal, Library};
pub use object::{ArraySite, Descriptor, InternalSlots, Object, Property, Template, ViewBounds};
pub use ops::{FieldCache, Hint, SpreadFeedback};
pub use promise::{Capability, Continuation, Promise, Settlement};
pub use protector::Protector;
pub use realm::RealmId;
pub use shape::Attributes;
pub use string::{JsString, Units};
pub use symbol::{Symbol, WellKnownSymbols};
pub use tiering::{LoopOutcome, Tiering};
pub use value::{Unpacked, Value};
pub use value_table::{Cursor, ValueTable};
pub use vm::{Site, Vm};
pub use watch::{Dependent, Watch};
pub use weak::{Finalizers, WeakKey, WeakReference, WeakTable};
