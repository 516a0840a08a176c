//! What the collector follows from a Rust value.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::rc::Rc;

use birdstrike_base::{feedback, layout};
use birdstrike_bytecode as bytecode;
use smallvec::SmallVec;

use super::{Gc, Tracer};
use crate::Value;

/// Something that may refer to cells or shapes. Derive it: that traces every field, and does not
/// compile if one of them cannot be traced.
///
/// # Safety
///
/// `trace` has to pass on every reference that `self` may use after the collection. A cell that it
/// forgets is freed while it is still in use.
pub unsafe trait Trace {
    fn trace(&self, tracer: &mut Tracer);
}

/// A type that refers to no cell and no shape, and so may be in a `Cell` or a `RefCell` in the heap.
/// Others need a [`Field`](super::Field). Derive it.
///
/// # Safety
///
/// The collector does not look into it.
pub unsafe trait PointerFree {}

// SAFETY: it holds nothing but a `T`.
unsafe impl<T: PointerFree> PointerFree for Option<T> {}

// SAFETY: only a cell is a reference.
unsafe impl Trace for Value {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.as_cell().trace(tracer);
    }
}

// SAFETY: the collector traces the `T` when it marks the cell.
unsafe impl<T> Trace for Gc<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.cell().trace(tracer);
    }
}

macro_rules! containers {
    ($([$($parameters:tt)*] $container:ty, |$it:ident| $contents:expr;)*) => {$(
        // SAFETY: each row below lists all that its container holds.
        unsafe impl<$($parameters)*> Trace for $container {
            #[inline]
            fn trace(&self, tracer: &mut Tracer) {
                let $it = self;
                for item in $contents {
                    item.trace(tracer);
                }
            }
        }
    )*};
}

containers! {
    [T: Trace] Option<T>, |it| it.as_slice();
    [T: Trace] Result<T, T>, |it| [it.as_ref().unwrap_or_else(|error| error)];
    [A: Trace, B: Trace] (A, B), |it| [&it.0 as &dyn Trace, &it.1];
    [T: Trace] [T], |it| it;
    [T: Trace, const N: usize] [T; N], |it| it;
    [T: Trace] Vec<T>, |it| it;
    [T: Trace] VecDeque<T>, |it| it;
    [A: smallvec::Array<Item: Trace>] SmallVec<A>, |it| it;
    [T: Trace, S] HashSet<T, S>, |it| it;
    [K: Trace, V: Trace, S] HashMap<K, V, S>, |it| it.iter().flat_map(key_and_value);
    [K: Trace, V: Trace] BTreeMap<K, V>, |it| it.iter().flat_map(key_and_value);
    [T: Trace + ?Sized] Box<T>, |it| [&**it];
}

fn key_and_value<'a, K: Trace, V: Trace>((key, value): (&'a K, &'a V)) -> [&'a dyn Trace; 2] {
    [key, value]
}

macro_rules! cells {
    ($($cell:ident),*) => {$(
        // SAFETY: there is no reference in it.
        unsafe impl<T: PointerFree> Trace for $cell<T> {
            #[inline]
            fn trace(&self, _: &mut Tracer) {}
        }
    )*};
}

cells!(Cell, OnceCell, RefCell);

macro_rules! leaves {
    ($($type:ty),* $(,)?) => {$(
        // SAFETY: each type below is plain data, a function or a static, or comes from a crate that
        // knows neither cells nor shapes.
        unsafe impl Trace for $type {
            #[inline]
            fn trace(&self, _: &mut Tracer) {}
        }

        // SAFETY: the same.
        unsafe impl PointerFree for $type {}
    )*};
}

leaves! {
    (), bool, u8, u16, u32, u64, usize, i32, f64, String, std::path::PathBuf, num_bigint::BigInt,
    crate::BaselineEntry, crate::Continuation, crate::Entry, crate::NativeStep, &'static crate::LazyGlobal,
    feedback::ElementFeedback, feedback::KindSet, feedback::TypeFeedback, layout::ElementKind, layout::Slot,
    bytecode::Linkage, bytecode::Offset, bytecode::SourceText, bytecode::ModuleRequest, bytecode::coroutine::Signal,
    Rc<bytecode::FunctionCode>, Rc<bytecode::OuterScope>, Rc<bytecode::Script>,
    birdstrike_regexp::Flags, birdstrike_regexp::Program, birdstrike_regexp::Matcher,
    Box<dyn birdstrike_regexp::Compiled>,
}
