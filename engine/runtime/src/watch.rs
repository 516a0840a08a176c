//! Watches: facts that caches and optimized code rely on without checking them.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use crate::Vm;
use crate::heap::{Gc, Heap, Trace, Tracer};

/// Something that must hear when a watch breaks.
pub trait Dependent {
    /// `reason` says what changed.
    fn invalidate(&self, vm: &mut Vm, reason: &'static str);
}

/// A fact that holds until it is broken, and then never again.
#[derive(Default)]
#[repr(C)]
pub struct Watch {
    broken: Cell<bool>,
    dependents: RefCell<Vec<Weak<dyn Dependent>>>,
    /// What another watch holds weakly, if this one follows it.
    follower: OnceCell<Rc<dyn Dependent>>,
}

/// The watches on the whole engine.
pub struct Watches {
    /// Holds while no prototype has an element, so that a hole reads as `undefined`.
    pub no_prototype_elements: Gc<Watch>,
    /// Holds while there is no proxy, so that shapes tell every prototype.
    pub no_proxies: Gc<Watch>,
    /// Holds while no typed array has changed its length or its memory.
    pub fixed_buffers: Gc<Watch>,
    /// What has relied on a broken watch, and has yet to be told.
    pub(crate) invalidations: Vec<Weak<dyn Dependent>>,
}

impl Watches {
    pub(crate) fn new(heap: &mut Heap) -> Watches {
        let [no_prototype_elements, no_proxies, fixed_buffers] = [(); 3].map(|()| Watch::new(heap));
        Watches { no_prototype_elements, no_proxies, fixed_buffers, invalidations: Vec::new() }
    }

    pub(crate) fn trace_watches(&self, tracer: &mut Tracer) {
        [self.no_prototype_elements, self.no_proxies, self.fixed_buffers].trace(tracer);
    }
}

impl Watch {
    /// Of the byte that is zero while the watch holds.
    pub const BROKEN_OFFSET: u32 = std::mem::offset_of!(Watch, broken) as u32;

    pub(crate) fn new(heap: &mut Heap) -> Gc<Watch> {
        Gc::new(heap, Watch::default())
    }

    #[inline]
    pub fn holds(&self) -> bool {
        !self.broken.get()
    }

    pub fn add_dependent(&self, dependent: Weak<dyn Dependent>) {
        let mut dependents = self.dependents.borrow_mut();
        if dependents.len() == dependents.capacity() {
            dependents.retain(|dependent| dependent.strong_count() > 0);
            let survivors = dependents.len();
            dependents.reserve(survivors);
        }
        dependents.push(dependent);
    }
}

impl Gc<Watch> {
    /// Makes this watch break when `leader` does.
    pub(crate) fn follow(self, leader: Gc<Watch>) {
        leader.add_dependent(Rc::downgrade(self.follower.get_or_init(|| Rc::new(self))));
    }

    pub(crate) fn fire(self, vm: &mut Vm, reason: &'static str) {
        self.broken.set(true);
        vm.megamorphic_cache.note_broken_watch();
        let is_outermost = vm.watches.invalidations.is_empty();
        vm.watches.invalidations.extend(self.dependents.take());
        // Followers come back here. Their chain is as long as a prototype chain, so only the
        // outermost call loops.
        if is_outermost {
            let mut next = 0;
            while let Some(dependent) = vm.watches.invalidations.get(next).map(Weak::upgrade) {
                dependent.inspect(|dependent| dependent.invalidate(vm, reason));
                next += 1;
            }
            vm.watches.invalidations.clear();
        }
    }
}

impl Dependent for Gc<Watch> {
    fn invalidate(&self, vm: &mut Vm, reason: &'static str) {
        self.fire(vm, reason);
    }
}

#[allow(unsafe_code)]
// SAFETY: a dependent keeps itself alive, or is gone before it would be told.
unsafe impl Trace for Watch {
    fn trace(&self, _: &mut Tracer) {}
}
