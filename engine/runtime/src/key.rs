//! Property keys, and the names that the engine itself looks up.

use birdstrike_base::layout::flags::STRING_IS_KEY;
use birdstrike_base::number;

use crate::heap::{Heap, Trace};
use crate::string::Atoms;
use crate::{JsResult, JsString, Symbol, Units, Value, Vm};

/// An array index, an interned string that does not spell one, or a symbol. So `==` is key equality.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Trace)]
#[repr(transparent)]
pub struct PropertyKey(Value);

impl PropertyKey {
    /// # Panics
    ///
    /// On `u32::MAX`, which is no array index. [`Vm::number_key`] takes any number.
    #[inline]
    pub fn index(index: u32) -> PropertyKey {
        assert!(index != u32::MAX);
        PropertyKey(Value::int(index as i32))
    }

    /// The value, if it is a string that has served as a key before.
    #[inline(always)]
    pub fn known(value: Value) -> Option<PropertyKey> {
        value.as_string()?.cell().has_flag(STRING_IS_KEY).then_some(PropertyKey(value))
    }

    #[inline]
    pub fn as_index(self) -> Option<u32> {
        self.0.as_int().map(|index| index as u32)
    }

    #[inline]
    pub fn as_name(self) -> Option<JsString> {
        self.0.as_string()
    }

    #[inline]
    pub fn as_symbol(self) -> Option<Symbol> {
        self.0.as_symbol()
    }

    #[inline]
    pub fn is_symbol(self) -> bool {
        self.as_symbol().is_some()
    }

    #[inline]
    pub fn is_private(self) -> bool {
        self.as_symbol().is_some_and(Symbol::is_private)
    }

    /// The key as programs see it: a string or a symbol.
    #[inline]
    pub fn to_value(self, vm: &mut Vm) -> Value {
        if self.as_index().is_none() { self.0 } else { self.to_string(vm).into() }
    }

    /// The text of a key that is no symbol, and a description of one that is.
    #[inline]
    pub fn to_string(self, vm: &mut Vm) -> JsString {
        self.as_name().unwrap_or_else(|| vm.string(&self.to_text()))
    }

    pub fn to_text(self) -> String {
        match (self.as_name(), self.as_symbol()) {
            (Some(name), _) => name.flat_units().to_text(),
            (_, Some(symbol)) => symbol.to_text(),
            _ => (self.0.bits() as u32).to_string(),
        }
    }

    /// The name that the standard's SetFunctionName gives for this key.
    pub fn to_function_name(self, vm: &mut Vm) -> JsResult<JsString> {
        let Some(symbol) = self.as_symbol() else { return Ok(self.to_string(vm)) };
        match symbol.description() {
            None => Ok(vm.string("")),
            Some(name) if symbol.is_private() => Ok(name),
            Some(description) => {
                let [open, close] = [b'[', b']'].map(|bracket| vm.unit_string(bracket.into()));
                let start = vm.concat(open, description)?;
                vm.concat(start, close)
            }
        }
    }

    /// A hash that depends on the key's text, not on its address.
    #[inline]
    pub fn stable_hash(self) -> u32 {
        match self.as_name() {
            Some(name) => name.hash(),
            None => self.as_symbol().map_or(self.0.bits() as u32, Symbol::hash),
        }
    }
}

impl From<Symbol> for PropertyKey {
    #[inline]
    fn from(symbol: Symbol) -> PropertyKey {
        PropertyKey(symbol.into())
    }
}

impl Vm {
    pub fn key(&mut self, text: &str) -> PropertyKey {
        let string = self.intern_text(text);
        self.string_key(string)
    }

    /// Like [`Vm::key`], for a name that the engine asks for again and again.
    #[inline]
    pub fn static_key(&mut self, text: &'static str) -> PropertyKey {
        let place = (text.as_ptr().addr(), text.len());
        self.static_keys.get(&place).copied().unwrap_or_else(|| {
            let key = self.key(text);
            self.static_keys.insert(place, key);
            key
        })
    }

    #[inline]
    pub fn string_key(&mut self, string: JsString) -> PropertyKey {
        PropertyKey::known(string.into()).unwrap_or_else(|| self.find_string_key(string))
    }

    fn find_string_key(&mut self, string: JsString) -> PropertyKey {
        if let Some(index) = string.units(self).as_array_index() {
            return PropertyKey::index(index);
        }
        let name = self.intern(string);
        name.cell().set_flag(STRING_IS_KEY);
        PropertyKey(name.into())
    }

    /// The key that a string or a symbol is.
    #[inline]
    pub fn name_key(&mut self, value: Value) -> Option<PropertyKey> {
        match value.as_string() {
            Some(string) => Some(self.string_key(string)),
            None => value.as_symbol().map(PropertyKey::from),
        }
    }

    #[inline]
    pub fn number_key(&mut self, number: f64) -> PropertyKey {
        let index = number as u32;
        if f64::from(index) == number && index != u32::MAX {
            return PropertyKey::index(index);
        }
        self.key(&number::to_string(number))
    }
}

macro_rules! names {
    ($($field:ident $text:literal)*) => {
        /// Keys that are interned when the engine starts.
        #[derive(Trace)]
        pub struct Names {
            $(pub $field: PropertyKey,)*
        }

        impl Names {
            pub(crate) fn new(atoms: &mut Atoms, heap: &mut Heap) -> Names {
                let mut intern = |text: &str| atoms.intern_units(heap, Units::Latin1(text.as_bytes()));
                Names { $($field: PropertyKey(intern($text).into()),)* }
            }
        }

    };
}

names! {
    empty "" callee "callee" configurable "configurable" constructor "constructor"
    enumerable "enumerable" get "get" length "length" message "message" name "name"
    prototype "prototype" set "set" to_string "toString" value "value" value_of "valueOf"
    writable "writable"
    bigint "bigint" boolean "boolean" function "function" number "number" object "object"
    string "string" symbol "symbol" undefined "undefined"
    done "done" next "next" r#return "return" then "then"
    null "null" r#true "true" r#false "false" default "default" resolve "resolve"
    exec "exec" groups "groups" index "index" input "input" last_index "lastIndex"
}
