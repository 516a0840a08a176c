//! The values of a function's constants.

use birdstrike_bytecode::{Constant, TemplatePart, WellKnown};

use crate::{Attributes, Descriptor, JsResult, Object, Property, PropertyKey, Units, Value, Vm};

impl Vm {
    pub(super) fn load_constant(&mut self, constant: &Constant) -> Value {
        match constant {
            Constant::Number(number) => Value::number(*number),
            Constant::String(units) => self.intern_utf16(units),
            Constant::BigInt(digits) => {
                self.bigint_literal(digits).expect("the compiler limits literals")
            }
            Constant::Symbol(WellKnown::Iterator) => self.symbols.iterator.to_value(self),
            Constant::Symbol(WellKnown::AsyncIterator) => {
                self.symbols.async_iterator.to_value(self)
            }
            Constant::Template(parts) => self.new_template(parts).into(),
        }
    }

    fn intern_utf16(&mut self, units: &[u16]) -> Value {
        self.intern_units(Units::Utf16(units)).into()
    }

    /// The standard's GetTemplateObject.
    fn new_template(&mut self, parts: &[TemplatePart]) -> Object {
        let mut text =
            |units: Option<&[u16]>| units.map_or(Value::UNDEFINED, |it| self.intern_utf16(it));
        let (cooked, raw): (Vec<_>, Vec<_>) =
            parts.iter().map(|part| (text(part.cooked.as_deref()), text(Some(&part.raw)))).unzip();
        let (template, raw, key) = (self.new_array(&cooked), self.new_array(&raw), self.key("raw"));
        template.add_named(self, key, Property::data(raw.into(), Attributes::NONE));
        for array in [template, raw] {
            self.freeze_new_array(array).expect("a new array can be frozen");
        }
        template
    }

    fn freeze_new_array(&mut self, array: Object) -> JsResult<bool> {
        let fixed = Descriptor {
            writable: Some(false),
            configurable: Some(false),
            ..Descriptor::default()
        };
        for key in (0..array.length()).map(PropertyKey::index).chain([self.names.length]) {
            array.define_own_property(self, key, fixed)?;
        }
        array.prevent_extensions(self)
    }
}
