//! Symbols: a program's own, registered ones, the well-known ones, and private names.

use birdstrike_base::layout::{Class, ShapeId};
use rustc_hash::FxHashMap;

use crate::heap::{Gc, Heap, Trace};
use crate::{JsString, PropertyKey, Units, Value, Vm};

/// A symbol. `==` compares identity.
#[derive(Clone, Copy, PartialEq, Trace)]
pub struct Symbol(Gc<SymbolData>);

#[derive(Clone, Copy, PartialEq, Eq, Trace)]
enum Kind {
    Plain,
    Registered,
    Private,
}

#[derive(Trace)]
struct SymbolData {
    /// Never a rope.
    description: Option<JsString>,
    kind: Kind,
    /// Made from the description, so that it is the same in every tier.
    hash: u32,
}

impl Symbol {
    fn new(heap: &mut Heap, description: Option<JsString>, kind: Kind) -> Symbol {
        let hash = description.map_or(0, |text| {
            text.flatten(heap);
            text.hash()
        });
        let data = SymbolData { description, kind, hash };
        Symbol(Gc::new_primitive(heap, ShapeId::SYMBOL, Class::Symbol, data))
    }

    pub fn description(self) -> Option<JsString> {
        self.0.description
    }

    /// Whether `Symbol.for` made it.
    pub fn is_registered(self) -> bool {
        self.0.kind == Kind::Registered
    }

    #[inline]
    pub fn is_private(self) -> bool {
        self.0.kind == Kind::Private
    }

    #[inline]
    pub(crate) fn hash(self) -> u32 {
        self.0.hash
    }

    /// `Symbol(description)`, or a private name as it is written.
    pub fn to_text(self) -> String {
        let text = self.description().map(|text| text.flat_units().to_text()).unwrap_or_default();
        if self.is_private() { text } else { format!("Symbol({text})") }
    }
}

impl std::fmt::Debug for Symbol {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.to_text())
    }
}

impl From<Symbol> for Value {
    #[inline]
    fn from(symbol: Symbol) -> Value {
        symbol.0.into()
    }
}

impl Value {
    #[inline]
    pub fn as_symbol(self) -> Option<Symbol> {
        (self.as_cell()?.class() == Class::Symbol).then(|| Gc::of(self).map(Symbol))?
    }
}

/// The symbols of `Symbol.for`, by their interned keys. It holds them weakly, since no program
/// can tell that one which it has let go was made anew.
#[derive(Default)]
pub(crate) struct SymbolRegistry(FxHashMap<JsString, Symbol>);

impl SymbolRegistry {
    pub(crate) fn drop_unmarked(&mut self) {
        self.0.retain(|_, symbol| symbol.0.cell().is_marked());
    }
}

impl Vm {
    pub fn new_symbol(&mut self, description: Option<JsString>) -> Symbol {
        Symbol::new(&mut self.heap, description, Kind::Plain)
    }

    /// A private name, such as `#x`. It must never reach the program as a value.
    pub fn new_private_symbol(&mut self, name: JsString) -> Symbol {
        Symbol::new(&mut self.heap, Some(name), Kind::Private)
    }

    /// `Symbol.for(key)`.
    pub fn registered_symbol(&mut self, key: JsString) -> Symbol {
        let key = self.intern(key);
        let make = || Symbol::new(&mut self.heap, Some(key), Kind::Registered);
        let symbol = *self.symbol_registry.0.entry(key).or_insert_with(make);
        symbol.0.cell().tenure();
        symbol
    }

    /// The standard's SymbolDescriptiveString.
    pub fn symbol_descriptive_string(&mut self, symbol: Symbol) -> crate::JsResult<JsString> {
        let (mut text, close) = (self.string("Symbol("), self.unit_string(b')'.into()));
        if let Some(description) = symbol.description() {
            text = self.concat(text, description)?;
        }
        self.concat(text, close)
    }
}

macro_rules! well_known {
    ($($field:ident $name:literal)*) => {
        /// The well-known symbols, which all realms share.
        #[derive(Trace)]
        pub struct WellKnownSymbols {
            $(pub $field: PropertyKey,)*
        }

        impl WellKnownSymbols {
            pub(crate) fn new(heap: &mut Heap) -> WellKnownSymbols {
                let mut make = |text: &str| {
                    let description = JsString::new(heap, Units::Latin1(text.as_bytes()));
                    Symbol::new(heap, Some(description), Kind::Plain).into()
                };
                WellKnownSymbols { $($field: make(concat!("Symbol.", $name)),)* }
            }

            pub fn named(&self, name: &str) -> Option<PropertyKey> {
                match name {
                    $($name => Some(self.$field),)*
                    _ => None,
                }
            }
        }

    };
}

well_known! {
    async_dispose "asyncDispose" async_iterator "asyncIterator" dispose "dispose"
    has_instance "hasInstance" is_concat_spreadable "isConcatSpreadable" iterator "iterator"
    r#match "match" match_all "matchAll" replace "replace" search "search" species "species"
    split "split" to_primitive "toPrimitive" to_string_tag "toStringTag" unscopables "unscopables"
}
