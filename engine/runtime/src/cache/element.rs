//! `object[key]`: the fast paths by element kind, and the feedback that they leave.

use std::cell::Cell;
use std::ops::Deref;

use birdstrike_base::feedback::ElementFeedback;
use birdstrike_base::layout::ElementKind;

use super::PropertyCache;
use crate::heap::{OnceField, Trace};
use crate::{JsResult, Object, PropertyKey, Value, Vm};

/// One `object[key]`. It dereferences to its feedback.
#[derive(Default, Trace)]
pub struct ElementSite {
    feedback: Cell<ElementFeedback>,
    /// The inline cache of the first key that was a symbol.
    pub by_symbol: OnceField<Box<PropertyCache>>,
}

impl ElementSite {
    /// The inline cache, if the key is its symbol.
    #[inline]
    fn cache_for(&self, vm: &mut Vm, key: Value) -> Option<&PropertyCache> {
        let key = key.as_symbol()?.into();
        let cache = self.by_symbol.get_or_init(|| Box::new(PropertyCache::new(key)));
        (cache.key == key).then(|| {
            vm.widen_elements(self, ElementFeedback::SYMBOL);
            &**cache
        })
    }
}

impl Deref for ElementSite {
    type Target = Cell<ElementFeedback>;

    #[inline]
    fn deref(&self) -> &Cell<ElementFeedback> {
        &self.feedback
    }
}

/// The key as an index that compiled code can handle, and what the feedback should say of it.
#[inline]
fn index_of(key: Value) -> Option<(u32, ElementFeedback)> {
    match key.as_int() {
        Some(index) => Some((u32::try_from(index).ok()?, ElementFeedback::default())),
        None => {
            let number = key.as_number()?;
            let index =
                u32::try_from(number as i32).ok().filter(|&index| f64::from(index) == number)?;
            Some((index, ElementFeedback::DOUBLE_KEY))
        }
    }
}

/// Loads an element that exists, if that is no news to the feedback.
#[inline(always)]
pub(crate) fn try_load(feedback: &Cell<ElementFeedback>, base: Value, key: Value) -> Option<Value> {
    let (object, index) = (base.as_object()?, key.as_int()? as u32);
    let kind = object.element_kind();
    if !feedback.get().contains(ElementFeedback::of(kind)) {
        return None;
    }
    if kind.is_typed() { try_load_typed(object, index) } else { object.dense_element(index) }
}

/// Overwrites an element that exists, if that is no news to the feedback.
#[inline(always)]
pub(crate) fn try_store(
    feedback: &Cell<ElementFeedback>,
    base: Value,
    key: Value,
    value: Value,
) -> bool {
    let (Some(object), Some(index)) = (base.as_object(), key.as_int()) else { return false };
    let (kind, index) = (object.element_kind(), index as u32);
    feedback.get().contains(ElementFeedback::of(kind))
        && if kind.is_typed() {
            try_store_typed(object, index, value).is_some()
        } else {
            object.try_overwrite_element(index, value)
        }
}

#[inline(never)]
fn try_load_typed(array: Object, index: u32) -> Option<Value> {
    use ElementKind::*;
    Some(match array.element_kind() {
        Int8 => Value::int((array.typed_cell::<u8>(index)?.get() as i8).into()),
        Uint8 | Uint8Clamped => Value::int(array.typed_cell::<u8>(index)?.get().into()),
        Int16 => Value::int((array.typed_cell::<u16>(index)?.get() as i16).into()),
        Uint16 => Value::int(array.typed_cell::<u16>(index)?.get().into()),
        Int32 => Value::int(array.typed_cell::<u32>(index)?.get() as i32),
        Uint32 => array.typed_cell::<u32>(index)?.get().into(),
        Float32 => Value::number(array.typed_cell::<f32>(index)?.get().into()),
        Float64 => Value::number(array.typed_cell::<f64>(index)?.get()),
        _ => return None,
    })
}

/// Stores a value that needs no more than truncating or rounding. A NaN needs more.
#[inline(never)]
fn try_store_typed(array: Object, index: u32, value: Value) -> Option<()> {
    use ElementKind::*;
    let number = || value.as_number().filter(|number| !number.is_nan());
    match array.element_kind() {
        Int8 | Uint8 => array.typed_cell(index)?.set(value.as_int()? as u8),
        Int16 | Uint16 => array.typed_cell(index)?.set(value.as_int()? as u16),
        Int32 | Uint32 => array.typed_cell(index)?.set(value.as_int()? as u32),
        Float32 => array.typed_cell(index)?.set(number()? as f32),
        Float64 => array.typed_cell(index)?.set(number()?),
        _ => return None,
    }
    Some(())
}

impl Vm {
    /// `base[key]`, for any two values.
    #[inline]
    pub fn load_element(
        &mut self,
        feedback: &ElementSite,
        base: Value,
        key: Value,
    ) -> JsResult<Value> {
        match PropertyKey::known(key).filter(|_| !base.is_nullish()) {
            Some(name) => {
                self.widen_elements(feedback, ElementFeedback::GENERIC.with(ElementFeedback::NAME));
                self.get(base, name)
            }
            None => self.load_other_element(feedback, base, key),
        }
    }

    fn load_other_element(
        &mut self,
        feedback: &ElementSite,
        base: Value,
        key: Value,
    ) -> JsResult<Value> {
        if let Some((cell, (index, seen))) = base.as_cell().zip(index_of(key))
            && cell.element_kind() != ElementKind::Sparse
        {
            let kind = cell.element_kind();
            let element = match (base.as_object(), base.as_string()) {
                (Some(object), _) if kind.is_typed() => object.typed_element(self, index),
                (Some(object), _) => object.dense_element(index),
                (_, string) => string
                    .filter(|string| index < string.len())
                    .map(|string| self.substring(string, index, index + 1).into()),
            };
            let seen = seen.with(ElementFeedback::of(kind));
            self.widen_elements(
                feedback,
                if element.is_some() { seen } else { seen.with(ElementFeedback::ABSENT) },
            );
            if element.is_some() || self.watches.no_prototype_elements.holds() {
                return Ok(element.unwrap_or(Value::UNDEFINED));
            }
        } else if let Some(cache) = feedback.cache_for(self, key) {
            return cache.load(self, base);
        } else {
            self.widen_elements(feedback, ElementFeedback::GENERIC);
        }
        self.require_coercible_base(base, key, "read")?;
        let key = self.to_property_key(key)?;
        self.get(base, key)
    }

    /// `base[key] = value`, for any three values.
    pub fn store_element(
        &mut self,
        feedback: &ElementSite,
        base: Value,
        key: Value,
        value: Value,
        strict: bool,
    ) -> JsResult<()> {
        if let Some(name) = PropertyKey::known(key).filter(|_| !base.is_nullish()) {
            self.widen_elements(feedback, ElementFeedback::GENERIC);
            return self.set(base, name, value, strict);
        }
        if let Some((object, (index, seen))) = base.as_object().zip(index_of(key)) {
            let seen = seen.with(ElementFeedback::of(object.element_kind()));
            let seen = if object.element_kind().is_typed() {
                let fits = value.is_number() && !object.element_kind().is_bigint();
                let in_bounds = fits.then(|| object.set_typed_element(self, index, value));
                in_bounds.map(
                    |in_bounds| if in_bounds { seen } else { seen.with(ElementFeedback::ABSENT) },
                )
            } else if object.try_overwrite_element(index, value) {
                Some(seen)
            } else if self.watches.no_prototype_elements.holds()
                && object.try_put_dense(self, index, value)
            {
                Some(
                    seen.with(ElementFeedback::GROWTH)
                        .with(ElementFeedback::of(object.element_kind())),
                )
            } else {
                None
            };
            if let Some(seen) = seen {
                self.widen_elements(feedback, seen);
                return Ok(());
            }
        } else if let Some(cache) = feedback.cache_for(self, key) {
            return cache.store(self, base, value, strict);
        }
        self.widen_elements(feedback, ElementFeedback::GENERIC);
        self.require_coercible_base(base, key, "set")?;
        let key = self.to_property_key(key)?;
        self.set(base, key, value, strict)
    }

    /// A base that is `undefined` or `null` throws before the key is converted.
    fn require_coercible_base(&mut self, base: Value, key: Value, verb: &str) -> JsResult<()> {
        if base.is_nullish() {
            let key =
                key.as_string().map(|key| key.to_text(self)).unwrap_or_else(|| self.describe(key));
            return Err(self.nullish_base_error(base, &key, verb));
        }
        Ok(())
    }
}
