//! Arrays: making them, their `length`, and the allocation sites that learn their element kinds.

use birdstrike_base::layout::{Class, ElementKind, ShapeId, flags};

use super::elements::{MAX_DENSE_LENGTH, dense_storage, kind_for};
use crate::heap::{PointerFree, Trace};
use crate::{Attributes, Descriptor, Intrinsic, JsResult, Object, Property, Value, Vm};

/// `new Array(n)` is sparse beyond this.
const MAX_PREALLOCATED: u32 = 1 << 25;
/// Sites are never freed, so there must be an end to them.
const MAX_SITES: usize = 1 << 22;

/// A place that makes arrays. It starts them with the widest kind that an earlier one reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Trace, PointerFree)]
pub struct ArraySite(pub u32);

impl ArraySite {
    /// Learns nothing.
    pub const NONE: ArraySite = ArraySite(0);
}

impl Vm {
    pub(crate) fn new_array_site(&mut self) -> ArraySite {
        if self.array_sites.len() == MAX_SITES {
            return ArraySite::NONE;
        }
        self.array_sites.push(ElementKind::PackedInt32);
        ArraySite(self.array_sites.len() as u32 - 1)
    }

    pub fn site_kind(&self, site: ArraySite) -> ElementKind {
        self.array_sites[site.0 as usize]
    }

    fn widen_site(&mut self, site: ArraySite, kind: ElementKind) {
        if site != ArraySite::NONE {
            self.array_sites[site.0 as usize] = self.site_kind(site).join(kind);
        }
    }

    pub(super) fn note_wider_array(&mut self, array: Object) {
        self.events.widenings += 1;
        self.widen_site(ArraySite(array.array_site()), array.element_kind());
    }

    /// The shape of a new array with the standard prototype.
    #[inline]
    pub fn array_shape(&mut self) -> ShapeId {
        if self.realm.common_shapes.array == ShapeId::NONE {
            let prototype = self.intrinsic(Intrinsic::ArrayPrototype);
            self.realm.common_shapes.array = self.root_shape(Some(prototype), Class::Array, 0);
        }
        self.realm.common_shapes.array
    }

    /// An array of these values, which may include holes.
    pub fn new_array(&mut self, values: &[Value]) -> Object {
        self.new_array_at(ArraySite::NONE, values)
    }

    pub fn new_array_at(&mut self, site: ArraySite, values: &[Value]) -> Object {
        let kind =
            values.iter().fold(self.site_kind(site), |kind, &value| kind.join(kind_for(value)));
        let shape = self.array_shape();
        self.allocate_array(shape, site, kind, values.len() as u32, values)
    }

    fn allocate_array(
        &mut self,
        shape: ShapeId,
        site: ArraySite,
        kind: ElementKind,
        length: u32,
        values: &[Value],
    ) -> Object {
        self.widen_site(site, kind);
        let array = Object::allocate_as(self, Class::Array, shape, &[]);
        array.set_elements(kind, dense_storage(self, kind, length, values.iter().copied()));
        array.set_length(length);
        array.set_array_site(site.0);
        array
    }

    /// The standard's ArrayCreate: `length` holes. Without a prototype, it takes the standard one.
    pub fn new_holey_array(&mut self, length: u32, prototype: Option<Object>) -> JsResult<Object> {
        let shape = match prototype {
            Some(_) => self.root_shape(prototype, Class::Array, 0),
            None => self.array_shape(),
        };
        self.holey_array(shape, ArraySite::NONE, length)
    }

    /// `new Array(length)`.
    pub fn new_holey_array_at(&mut self, site: ArraySite, length: u32) -> JsResult<Object> {
        let shape = self.array_shape();
        self.holey_array(shape, site, length)
    }

    fn holey_array(&mut self, shape: ShapeId, site: ArraySite, length: u32) -> JsResult<Object> {
        let kind = if length == 0 { self.site_kind(site) } else { self.site_kind(site).to_holey() };
        if length > MAX_PREALLOCATED {
            let array = self.allocate_array(shape, site, kind, 0, &[]);
            array.make_sparse(self);
            array.set_length(length);
            return Ok(array);
        }
        self.reserve(length as usize * 8)?;
        Ok(self.allocate_array(shape, site, kind, length, &[]))
    }
}

impl Object {
    /// Whether this is an array whose every element is in dense storage or else absent from the
    /// whole prototype chain, and which may grow and shrink. Accessing it runs no program code.
    #[inline]
    pub fn is_plain_array(self, vm: &Vm) -> bool {
        self.element_kind().is_dense_array() && vm.watches.no_prototype_elements.holds()
    }

    /// Whether this is a frozen array that has every element. Reading one runs no program code.
    #[inline]
    pub fn is_frozen_array(self) -> bool {
        self.element_kind() == ElementKind::Frozen
    }

    /// Appends to an array whose length is writable and below its limit, ignoring prototypes.
    #[inline]
    pub fn push(self, vm: &mut Vm, value: Value) {
        if value.is_hole() {
            self.resize(vm, self.length() + 1);
        } else if !self.try_put_dense(vm, self.length(), value) {
            self.put_element(vm, self.length(), Property::data(value, Attributes::DEFAULT));
        }
    }

    pub(super) fn length_property(self) -> Property {
        let is_writable = !self.cell().has_flag(flags::ARRAY_LENGTH_READ_ONLY);
        Property::data(
            self.length().into(),
            Attributes::NONE.with_if(Attributes::WRITABLE, is_writable),
        )
    }

    /// The standard's ArraySetLength.
    pub(super) fn define_length(self, vm: &mut Vm, mut descriptor: Descriptor) -> JsResult<bool> {
        let mut length = None;
        if let Some(value) = descriptor.value {
            let new_length = vm.to_uint32(value)?;
            if f64::from(new_length) != vm.to_number(value)? {
                return Err(vm.range_error("Invalid array length"));
            }
            descriptor.value = Some(new_length.into());
            length = Some(new_length);
        }
        if !descriptor.may_replace(vm, self.length_property()) {
            return Ok(false);
        }
        if !self.length_property().is_writable() {
            return Ok(true);
        }
        let reached = length.is_none_or(|length| self.resize(vm, length));
        if descriptor.writable == Some(false) {
            self.make_sparse(vm);
            self.cell().set_flag(flags::ARRAY_LENGTH_READ_ONLY);
        }
        Ok(reached)
    }

    /// Sets an array's length, unless an element that cannot be deleted stops it short.
    pub fn resize(self, vm: &mut Vm, length: u32) -> bool {
        if self.is_dense() && length > self.capacity().max(MAX_PREALLOCATED) {
            self.make_sparse(vm);
        }
        if let Some(sparse) = self.sparse() {
            let mut elements = sparse.0.borrow_mut();
            let fixed = elements.range(length..).rfind(|(_, property)| !property.is_configurable());
            let reached = fixed.map_or(length, |(&index, _)| index + 1);
            elements.split_off(&reached);
            self.set_length(reached);
            return reached == length;
        }
        let (kind, capacity) = (self.element_kind(), self.capacity());
        if length > self.length() {
            let grown = length.max(capacity + capacity / 2).min(MAX_DENSE_LENGTH);
            self.reshape_dense(
                vm,
                kind.to_holey(),
                if length <= capacity { capacity } else { grown },
            );
        } else {
            (length..self.length()).for_each(|index| self.write_dense(index, Value::HOLE));
        }
        self.set_length(length);
        true
    }
}
