//! All that the optimizer may ask about the running program.
//!
//! An answer that can stop being true is an *assumption*. The broker remembers each one that it
//! gives, and the code that relies on it is invalidated when it breaks.

use std::rc::Rc;

use birdstrike_base::builtin::Builtin;
use birdstrike_base::feedback::{ElementFeedback, KindSet, TypeFeedback};
use birdstrike_base::layout::{ElementKind, ShapeId, Slot};
use birdstrike_bytecode::{
    Analysis, ArraySlot, CallSlot, ConstantIndex, ElementSlot, FieldSlot, FunctionCode,
    FunctionIndex, GlobalSlot, ObjectSlot, PropertySlot, TypeSlot,
};
use smallvec::SmallVec;

use crate::ir::{Constant, FieldKind, HeapRef, Origin};

/// A bytecode function, and what its runs have shown beyond its feedback slots.
#[derive(Clone)]
pub struct FunctionView {
    pub code: Rc<FunctionCode>,
    pub analysis: Rc<Analysis>,
    pub invocations: u32,
    /// How many instructions its latest optimized code had, with all that was inlined, or zero.
    pub optimized_size: usize,
    pub has_caught: bool,
    pub has_coerced_this: bool,
    pub may_inline: bool,
    /// Whether code that has not run yet is still expected never to.
    pub may_cut_unreached_code: bool,
}

pub struct PropertyFeedback {
    pub name: HeapRef,
    /// Where the name starts in the megamorphic cache.
    pub name_hash: u32,
    pub has_run: bool,
    pub is_megamorphic: bool,
    pub shapes: SmallVec<[ShapeId; 4]>,
    /// The getter or setter that a receiver had as its own.
    pub own_accessor: Option<HeapRef>,
}

/// What a named load or store does for some receivers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PropertyAccess {
    Own(Slot),
    OwnAccessor(Slot),
    Constant(Constant),
    Inherited { holder: HeapRef, slot: Slot },
    InheritedAccessor(HeapRef),
    Transition { shape: ShapeId, slot: Slot },
    ArrayLength,
    StringLength,
}

pub enum FieldFeedback {
    None,
    Uniform(FieldSite),
    /// For `super()`: the one constructor that has asked for its superclass.
    Constructor(HeapRef),
    Any,
}

/// A `Field` instruction that has met only one key, and only one home.
pub struct FieldSite {
    pub key: HeapRef,
    pub home: Option<HeapRef>,
    pub property: PropertyFeedback,
    /// What it does for each shape.
    pub accesses: Vec<(ShapeId, PropertyAccess)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Global {
    Constant(Constant),
    /// A cell that holds an initialized, writable variable.
    Variable(HeapRef),
}

#[derive(Clone, Copy)]
pub struct CallTarget {
    pub callee: HeapRef,
    /// Other closures of the same function were called too.
    pub has_siblings: bool,
}

#[derive(Clone, Default)]
pub struct CallFeedback {
    pub count: u32,
    /// Empty if there were too many.
    pub targets: SmallVec<[CallTarget; 4]>,
    /// For `call` and `apply`: the one function that they were applied to. For `super()`: the one
    /// `new.target`.
    pub applied: Option<HeapRef>,
    /// For `push` and `pop`: the receivers' element kinds.
    pub receiver_kinds: KindSet,
    /// For `new Array`.
    pub array_site: Option<ArraySite>,
    /// For `f(...array)`: the one length of the arrays, and their kinds, which were all packed.
    pub spread: Option<(u32, KindSet)>,
}

pub enum Callee {
    Closure {
        function: HeapRef,
    },
    Native(Option<Builtin>),
    /// Of a closure, with a few arguments at most.
    Bound {
        target: HeapRef,
        this: Constant,
        arguments: Vec<Constant>,
    },
}

#[derive(Clone, Copy)]
pub struct ArraySite {
    pub id: u32,
    pub kind: ElementKind,
}

/// The shape and the size of a new object.
#[derive(Clone, Copy)]
pub struct ObjectLayout {
    pub shape: ShapeId,
    pub size: u32,
}

#[derive(Clone, Copy)]
pub enum StandardLayout {
    Array,
    Closure,
    Arguments { strict: bool },
}

#[derive(Clone, Copy)]
pub enum StandardCell {
    GlobalObject,
    EmptyStorage,
    /// The accessors of `callee` in a strict function's arguments object.
    StrictCallee,
    /// The function that iterates arrays and arguments objects.
    ArrayValues,
    Text(&'static str),
}

pub trait Broker {
    fn function(&mut self, function: HeapRef) -> FunctionView;
    fn constant(&mut self, function: HeapRef, index: ConstantIndex) -> Constant;
    fn child_function(&mut self, function: HeapRef, index: FunctionIndex) -> HeapRef;
    /// Whether code has deoptimized on the guess that was made here from this very feedback.
    fn has_failed(&self, guess: Origin) -> bool;

    fn type_feedback(&self, function: HeapRef, slot: TypeSlot) -> TypeFeedback;
    fn element_feedback(&self, function: HeapRef, slot: ElementSlot) -> ElementFeedback;
    fn property_feedback(&mut self, function: HeapRef, slot: PropertySlot) -> PropertyFeedback;
    /// The inline cache of the symbol that an `object[key]` has met.
    fn symbol_feedback(&mut self, function: HeapRef, slot: ElementSlot)
    -> Option<PropertyFeedback>;
    fn call_feedback(&mut self, function: HeapRef, slot: CallSlot) -> CallFeedback;
    fn field_feedback(&mut self, function: HeapRef, slot: FieldSlot) -> FieldFeedback;
    fn array_site(&self, function: HeapRef, slot: ArraySlot) -> ArraySite;

    /// Assumes that the prototype chain stays as it is.
    fn resolve_load(&mut self, shape: ShapeId, name: HeapRef) -> Option<PropertyAccess>;
    /// Assumes that the prototype chain stays as it is.
    fn resolve_store(&mut self, shape: ShapeId, name: HeapRef) -> Option<PropertyAccess>;
    /// A load from this very object. Assumes that it and its prototype chain stay as they are.
    fn resolve_load_from(&mut self, object: HeapRef, name: HeapRef) -> Option<PropertyAccess>;
    /// Assumes that the name keeps its cell, and that a constant keeps its value.
    fn resolve_global(&mut self, function: HeapRef, slot: GlobalSlot) -> Option<Global>;
    /// The cell of a global that is a variable. Assumes that the name keeps it.
    fn resolve_global_store(&mut self, function: HeapRef, slot: GlobalSlot) -> Option<HeapRef>;
    /// Assumes that the closure keeps the object that is its `prototype` property.
    fn prototype_property(&mut self, closure: HeapRef) -> Option<HeapRef>;
    /// Likewise, and that `instanceof` with this function only looks for that among shapes.
    fn instance_prototype(&mut self, function: HeapRef) -> Option<HeapRef>;
    /// Assumes, if it is true now, that no typed array changes its length or its memory.
    fn assume_fixed_buffers(&mut self) -> bool;
    /// Assumes, if it is true now, that no prototype has an element.
    fn assume_no_prototype_elements(&mut self) -> bool;
    /// Assumes, if it is true now, that the iterator of standard arrays is as the library made it.
    fn assume_plain_array_iteration(&mut self) -> bool;
    /// Assumes that the object keeps its prototype.
    fn prototype_of(&mut self, object: HeapRef) -> Option<HeapRef>;
    /// The closure that `forEach` or one of its kin runs for a callback of this function, if the
    /// receiver has the standard shape. Assumes that arrays keep their species.
    fn array_loop(&mut self, method: HeapRef, callback: HeapRef) -> Option<HeapRef>;
    /// Whether anything could invalidate the code while it runs.
    fn may_be_invalidated(&self) -> bool;

    fn callee(&mut self, object: HeapRef) -> Option<Callee>;
    fn immutable_field(&mut self, cell: HeapRef, field: FieldKind) -> Option<Constant>;
    /// The value of a BigInt that has the small form.
    fn small_bigint(&self, cell: HeapRef) -> Option<i128>;
    fn standard_cell(&mut self, cell: StandardCell) -> HeapRef;
    fn standard_layout(&mut self, layout: StandardLayout) -> ObjectLayout;
    /// The layout of what `new` makes for a constructor with this prototype.
    fn instance_layout(&mut self, prototype: HeapRef) -> ObjectLayout;
    /// The layout and the keys of an object literal, if they all fit inline.
    fn literal_layout(
        &mut self,
        function: HeapRef,
        slot: ObjectSlot,
    ) -> Option<(ObjectLayout, Vec<HeapRef>)>;

    /// Text for dumps, the same on every machine.
    fn describe(&mut self, cell: HeapRef) -> String;
    fn describe_shape(&self, shape: ShapeId) -> String;
}
