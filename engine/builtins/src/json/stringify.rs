//! `JSON.stringify`.

use birdstrike_base::layout::Class;

use birdstrike_runtime::{
    Call, JsResult, JsString, Object, PropertyKey, RootedVec, Units, Unpacked, Value, Vm,
};
use rustc_hash::FxHashSet;

use super::{RawJson, new_root};
use crate::list::{ArrayLike, Receiver};
use crate::object::enumerable_keys;
use crate::operations::unwrap_primitive;
use crate::text::{Builder, characters};

const MAX_GAP: usize = 10;

pub fn stringify(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let has_list = call.argument(1).as_function().is_none() && vm.is_array(call.argument(1))?;
    let allowed = has_list.then(|| property_list(vm, call.argument(1))).transpose()?;
    let mut writer = Writer {
        replacer: call.argument(1).as_function(),
        allowed: allowed.as_ref(),
        gap: gap(vm, call.argument(2))?,
        to_json: vm.static_key("toJSON"),
        open: FxHashSet::default(),
        text: Builder::new(),
    };
    let root = new_root(vm, call.argument(0))?;
    let Some(value) = writer.property(vm, root, vm.names.empty)? else {
        return Ok(Value::UNDEFINED);
    };
    writer.write_value(vm, value)?;
    writer.text.finish(vm)
}

fn property_list(vm: &mut Vm, names: Value) -> JsResult<RootedVec<PropertyKey>> {
    let names = ArrayLike::list(vm, names)?;
    let (keys, mut seen) = (vm.root(Vec::new()), FxHashSet::default());
    for index in 0..names.length {
        let name = names.get(vm, index)?;
        let primitive =
            unwrap_primitive(unwrap_primitive(name, Class::NumberWrapper), Class::StringWrapper);
        if primitive.is_number() || primitive.as_string().is_some() {
            let key = vm.to_property_key(name)?;
            if seen.insert(key) {
                keys.push(key);
            }
        }
    }
    Ok(keys)
}

/// The primitive that a wrapper converts to, or else the value itself.
fn unwrap(vm: &mut Vm, value: Value) -> JsResult<Value> {
    match value.as_object().map(Object::class) {
        Some(Class::NumberWrapper) => vm.to_number(value).map(Value::from),
        Some(Class::StringWrapper) => vm.to_string(value).map(Value::from),
        Some(class @ (Class::BooleanWrapper | Class::BigIntWrapper)) => {
            Ok(unwrap_primitive(value, class))
        }
        _ => Ok(value),
    }
}

fn gap(vm: &mut Vm, space: Value) -> JsResult<Vec<u16>> {
    Ok(match unwrap(vm, space)?.unpack() {
        Unpacked::Number(width) => vec![b' '.into(); MAX_GAP.min(width as usize)],
        Unpacked::String(string) => string.units(vm).iter().take(MAX_GAP).collect(),
        _ => Vec::new(),
    })
}

struct Writer<'a> {
    replacer: Option<Object>,
    allowed: Option<&'a RootedVec<PropertyKey>>,
    gap: Vec<u16>,
    to_json: PropertyKey,
    /// The objects that are being written. The native frames that write them keep them alive.
    open: FxHashSet<Object>,
    text: Builder,
}

impl Writer<'_> {
    /// The first half of SerializeJSONProperty: the value to write, unless JSON has no form for it.
    fn property(&self, vm: &mut Vm, holder: Object, key: PropertyKey) -> JsResult<Option<Value>> {
        // Objects that share their parts can have an exponentially long text.
        vm.step()?;
        let stored = key.as_index().and_then(|index| holder.dense_element(index));
        let mut value = stored.map_or_else(|| vm.get(holder.into(), key), Ok)?;
        if (value.as_object().is_some() || value.as_bigint().is_some())
            && let Some(to_json) = vm.get(value, self.to_json)?.as_function()
        {
            let name = key.to_string(vm);
            value = vm.call(to_json.into(), value, &[name.into()])?;
        }
        if let Some(replacer) = self.replacer {
            let name = key.to_string(vm);
            value = vm.call(replacer.into(), holder.into(), &[name.into(), value])?;
        }
        let has_form = |value: &Value| {
            !value.is_undefined() && value.as_function().is_none() && value.as_symbol().is_none()
        };
        Ok(Some(unwrap(vm, value)?).filter(has_form))
    }

    fn write_value(&mut self, vm: &mut Vm, value: Value) -> JsResult<()> {
        match value.unpack() {
            Unpacked::BigInt(_) => Err(vm.type_error("Cannot convert a BigInt to JSON")),
            Unpacked::Object(object) if let Some(raw) = object.slots::<RawJson>() => {
                self.text.push(vm, raw.0)
            }
            Unpacked::Object(object) => self.write_object(vm, object),
            Unpacked::String(string) => self.write_string(vm, string),
            Unpacked::Number(x) if x.is_finite() => self.text.push_value(vm, value),
            Unpacked::Boolean(boolean) => {
                self.text.push_ascii(vm, if boolean { "true" } else { "false" })
            }
            _ => self.text.push_ascii(vm, "null"),
        }
    }

    /// The standard's SerializeJSONObject and SerializeJSONArray.
    fn write_object(&mut self, vm: &mut Vm, object: Object) -> JsResult<()> {
        vm.check_stack()?;
        if !self.open.insert(object) {
            return Err(vm.type_error("Cannot convert a circular structure to JSON"));
        }
        let is_array = vm.is_array(object.into())?;
        self.text.push_ascii(vm, if is_array { "[" } else { "{" })?;
        let count = match self.allowed {
            _ if is_array => self.write_elements(vm, object)?,
            Some(keys) => self.write_properties(vm, object, keys)?,
            None => enumerable_keys(vm, object)
                .and_then(|keys| self.write_properties(vm, object, &keys))?,
        };
        self.open.remove(&object);
        if count > 0 {
            self.new_line(vm)?;
        }
        self.text.push_ascii(vm, if is_array { "]" } else { "}" })
    }

    fn write_elements(&mut self, vm: &mut Vm, array: Object) -> JsResult<u64> {
        let length = vm.length_of_array_like(array)?;
        if array.class() == Class::Array {
            vm.check_string_length(2 * length as usize)?;
        }
        for index in 0..length {
            let key = vm.index_key(index);
            let value = self.property(vm, array, key)?;
            self.start_item(vm, index)?;
            self.write_value(vm, value.unwrap_or(Value::NULL))?;
        }
        Ok(length)
    }

    fn write_properties(
        &mut self,
        vm: &mut Vm,
        object: Object,
        keys: &RootedVec<PropertyKey>,
    ) -> JsResult<u64> {
        let mut count = 0;
        for key in keys.iter() {
            let Some(value) = self.property(vm, object, key)? else { continue };
            self.start_item(vm, count)?;
            let name = key.to_string(vm);
            self.write_string(vm, name)?;
            self.text.push_ascii(vm, if self.gap.is_empty() { ":" } else { ": " })?;
            self.write_value(vm, value)?;
            count += 1;
        }
        Ok(count)
    }

    fn start_item(&mut self, vm: &mut Vm, items_before: u64) -> JsResult<()> {
        if items_before > 0 {
            self.text.push_ascii(vm, ",")?;
        }
        self.new_line(vm)
    }

    fn new_line(&mut self, vm: &mut Vm) -> JsResult<()> {
        if self.gap.is_empty() {
            return Ok(());
        }
        self.text.push_ascii(vm, "\n")?;
        (0..self.open.len()).try_for_each(|_| self.text.push_units(vm, Units::Utf16(&self.gap)))
    }

    /// The standard's QuoteJSONString.
    fn write_string(&mut self, vm: &mut Vm, string: JsString) -> JsResult<()> {
        let text = &mut self.text;
        text.push_ascii(vm, "\"")?;
        let units = string.units(vm);
        let is_plain = |unit: u16| !matches!(unit, ..0x20 | 0x22 | 0x5C | 0xD800..=0xDFFF);
        let plain = match units {
            Units::Latin1(units) => units.iter().take_while(|&&unit| is_plain(unit.into())).count(),
            Units::Utf16(units) => units.iter().take_while(|&&unit| is_plain(unit)).count(),
        };
        text.push_units(vm, units.slice(0..plain))?;
        for character in characters(units.slice(plain..units.len())) {
            match character {
                Ok('"') => text.push_ascii(vm, "\\\""),
                Ok('\\') => text.push_ascii(vm, "\\\\"),
                Ok('\u{8}') => text.push_ascii(vm, "\\b"),
                Ok('\u{c}') => text.push_ascii(vm, "\\f"),
                Ok('\n') => text.push_ascii(vm, "\\n"),
                Ok('\r') => text.push_ascii(vm, "\\r"),
                Ok('\t') => text.push_ascii(vm, "\\t"),
                Ok(plain @ ' '..) => text.push_code_point(vm, plain.into()),
                other => text
                    .push_ascii(vm, &format!("\\u{:04x}", other.map_or_else(u32::from, u32::from))),
            }?;
        }
        text.push_ascii(vm, "\"")
    }
}
