//! What `CallRuntime` instructions do.

use birdstrike_base::layout::Class;
use birdstrike_bytecode::RuntimeFunction;

use super::for_in::ForIn;
use crate::heap::Gc;
use crate::{
    Attributes, Descriptor, ErrorKind, FunctionInfo, Hint, Intrinsic, JsResult, Object, Property,
    Units, Value, Vm,
};

impl Vm {
    pub fn call_runtime(
        &mut self,
        caller: Gc<FunctionInfo>,
        function: RuntimeFunction,
        arguments: &[Value],
    ) -> JsResult<Value> {
        let argument = |index: usize| arguments[index];
        let object =
            |index: usize| arguments[index].as_object().expect("the bytecode passes an object");
        match function {
            RuntimeFunction::DeleteProperty => {
                let (object, key) =
                    (self.to_object(argument(0))?, self.to_property_key(argument(1))?);
                if !caller.code.strict {
                    return object.delete(self, key).map(Value::from);
                }
                self.delete_or_throw(object, key)?;
                return Ok(Value::TRUE);
            }
            RuntimeFunction::DeleteGlobal => {
                let key = self.to_property_key(argument(0))?;
                return self.delete_global(key).map(Value::from);
            }
            RuntimeFunction::HasProperty => {
                let Some(object) = argument(1).as_object() else {
                    return Err(self.not_a(argument(1), "an object"));
                };
                let key = self.to_property_key(argument(0))?;
                return object.has_property(self, key).map(Value::from);
            }
            RuntimeFunction::ToString => return self.to_string(argument(0)).map(Value::from),
            RuntimeFunction::ToPropertyKey => {
                let primitive = self.to_primitive(argument(0), Hint::String)?;
                return if primitive.is_number() {
                    Ok(primitive)
                } else {
                    self.to_string(primitive).map(Value::from)
                };
            }
            RuntimeFunction::DefineDataProperty => {
                let key = self.to_property_key(argument(1))?;
                self.create_data_property(object(0), key, argument(2))?;
            }
            RuntimeFunction::DefineGetter | RuntimeFunction::DefineSetter => {
                let key = self.to_property_key(argument(1))?;
                let mut descriptor = Descriptor {
                    enumerable: Some(true),
                    configurable: Some(true),
                    ..Descriptor::default()
                };
                *if function == RuntimeFunction::DefineGetter {
                    &mut descriptor.get
                } else {
                    &mut descriptor.set
                } = Some(argument(2));
                self.define_or_throw(object(0), key, descriptor)?;
            }
            RuntimeFunction::SetFunctionName => {
                let (prefix, key) = (self.to_string(argument(2))?, self.to_string(argument(1))?);
                let name =
                    Property::data(self.concat(prefix, key)?.into(), Attributes::CONFIGURABLE);
                object(0).put(self, self.names.name, name);
            }
            RuntimeFunction::SetLiteralPrototype => {
                if argument(1) == Value::NULL || argument(1).as_object().is_some() {
                    object(0).set_prototype_of(self, argument(1).as_object())?;
                }
            }
            RuntimeFunction::AppendElements => {
                arguments[1..].iter().for_each(|&value| object(0).push(self, value))
            }
            RuntimeFunction::MapArguments => {
                object(0).map_arguments(self, argument(1), &arguments[2..])
            }
            RuntimeFunction::RestrictCallee => {
                let callee = Property::data(self.strict_callee(), Attributes::ACCESSOR);
                object(0).put(self, self.names.callee, callee);
            }
            RuntimeFunction::ForInStart => return ForIn::start(self, argument(0)),
            RuntimeFunction::ForInNext => {
                return Gc::<ForIn>::of(argument(0)).expect("the loop has its state").next(self);
            }
            RuntimeFunction::ForOfStart => return self.iterable_as_array_like(argument(0)),
            RuntimeFunction::DeclareGlobalFunction | RuntimeFunction::InitializeGlobalLexical => {
                let key = self.to_property_key(argument(0))?;
                self.initialize_global(key, argument(1));
            }
            RuntimeFunction::ThrowConstAssignment => return Err(self.const_assignment_error()),
            RuntimeFunction::ThrowReferenceError => {
                let message = self.to_string(argument(0))?.to_text(self);
                return Err(self.throw_error(ErrorKind::Reference, &message));
            }
            RuntimeFunction::Native(native) => {
                if let Some(tiering) = self.tiering.clone() {
                    return tiering.run_native(self, caller, native, arguments);
                }
            }
        }
        Ok(Value::UNDEFINED)
    }

    /// An object whose `length` and elements are what iterating the value yields.
    pub fn iterable_as_array_like(&mut self, value: Value) -> JsResult<Value> {
        match self.try_iterable_as_array_like(value)? {
            Some(object) => Ok(object.into()),
            None => Err(self.not_a(value, "iterable")),
        }
    }

    /// Like [`Vm::iterable_as_array_like`], but `None` if the value is not iterable.
    pub fn try_iterable_as_array_like(&mut self, value: Value) -> JsResult<Option<Object>> {
        // Without symbols, an object can only have an iterator by inheriting a standard one.
        let is = |link, intrinsic| self.installed_intrinsic(intrinsic) == Some(link);
        let mut iterates_string = value.as_string().is_some();
        for link in std::iter::successors(value.as_object(), |link| link.prototype(self)) {
            let is_typed = is(link, Intrinsic::TypedArrayPrototype)
                && value.as_object().is_some_and(|object| object.class() == Class::TypedArray);
            if is_typed || is(link, Intrinsic::ArrayPrototype) || link.class() == Class::Arguments {
                return Ok(value.as_object());
            }
            iterates_string |= is(link, Intrinsic::StringPrototype);
        }
        if !iterates_string {
            return Ok(None);
        }
        let units: Vec<u16> = self.to_string(value)?.units(self).iter().collect();
        let is_pair =
            |lead: &u16, trail: &u16| lead >> 10 == 0xD800 >> 10 && trail >> 10 == 0xDC00 >> 10;
        let code_points: Vec<Value> = units
            .chunk_by(is_pair)
            .map(|units| self.intern_units(Units::Utf16(units)).into())
            .collect();
        Ok(Some(self.new_array(&code_points)))
    }
}
