//! Prototypes, and the other objects whose properties optimized code may take as constant.

use birdstrike_base::faults::Fault;
use birdstrike_base::layout::{Class, ShapeId, flags};

use crate::heap::Gc;
use crate::shape::{Sharing, Watched};
use crate::{Object, Vm, Watch};

impl Object {
    /// The prototype, as the shape has it.
    #[inline]
    pub fn prototype(self, vm: &Vm) -> Option<Object> {
        vm.shapes[self.shape()].prototype
    }

    pub(crate) fn become_watched(self, vm: &mut Vm) {
        if !self.is_global() {
            self.make_lazy_properties(vm, None);
        }
        if !vm.shapes[self.shape()].is_watched() {
            self.set_shape(vm.shapes.detach(&mut vm.heap, self.shape()));
            vm.shapes[self.shape()].sharing =
                Sharing::Unique { is_cached: false, watched: Some(Box::default()) };
        }
    }

    #[inline]
    pub(crate) fn become_prototype(self, vm: &mut Vm) -> &mut Watched {
        if !self.is_prototype() {
            self.become_watched(vm);
            self.cell().set_flag(flags::OBJECT_IS_PROTOTYPE);
            // Sparse elements have no fast path, so the runtime sees any that are added.
            if self.class() != Class::TypedArray {
                self.make_sparse(vm);
            }
            if self.class() == Class::TypedArray
                || self.is_proxy()
                || self.implicit_element_count() > 0
                || !self.element_indices().is_empty()
            {
                vm.note_prototype_element();
            }
        }
        vm.shapes[self.shape()].watched().expect("prototypes are watched")
    }

    #[inline]
    pub(crate) fn is_prototype(self) -> bool {
        self.cell().has_flag(flags::OBJECT_IS_PROTOTYPE)
    }

    /// Tells all that relies on a watched object that it changes.
    pub(crate) fn break_watch(self, vm: &mut Vm, reason: &'static str) {
        if let Some(watch) =
            vm.shapes[self.shape()].watched().and_then(|watched| watched.watch.take())
        {
            watch.fire(vm, reason);
        }
    }

    pub(crate) fn replace_prototype(self, vm: &mut Vm, prototype: Option<Object>) {
        if let Some(prototype) = prototype {
            prototype.become_prototype(vm);
        }
        if !self.try_share_prototype(vm, prototype) {
            self.detach_shape(vm, "a prototype was replaced");
            vm.shapes.set_prototype(self.shape(), prototype);
        }
    }
}

impl Vm {
    /// The watch that holds while neither the object with this watched shape nor any of its
    /// prototypes changes.
    pub fn chain_watch(&mut self, shape: ShapeId) -> Gc<Watch> {
        let (watch, mut is_new) = self.own_watch(shape);
        let (mut follower, mut shape) = (watch, shape);
        while is_new && let Some(prototype) = self.shapes[shape].prototype {
            shape = prototype.shape();
            let leader;
            (leader, is_new) = self.own_watch(shape);
            if !self.options.planted(Fault::CacheGuardsOnlyFirstPrototype) {
                follower.follow(leader);
            }
            follower = leader;
        }
        watch
    }

    fn own_watch(&mut self, shape: ShapeId) -> (Gc<Watch>, bool) {
        let watched = self.shapes[shape].watched().expect("the shape is watched");
        match watched.watch.filter(|watch| watch.holds()) {
            Some(watch) => (watch, false),
            None => (*watched.watch.insert(Watch::new(&mut self.heap)), true),
        }
    }

    pub(crate) fn note_prototype_element(&mut self) {
        self.watches.no_prototype_elements.fire(self, "a prototype has elements");
    }
}
