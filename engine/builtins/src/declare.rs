//! The tables that declare builtins, and how they become objects.

use birdstrike_base::builtin::Builtin;
use birdstrike_base::layout::Class;
use birdstrike_runtime::{
    Attributes, Intrinsic, NativeFunction, NativeSpec, Object, Property, PropertyKey, Value, Vm,
};

/// A property of a constructor, a prototype or a namespace. A name such as `[Symbol.iterator]`
/// stands for that well-known symbol.
pub enum Member {
    Method(NativeSpec),
    /// A getter, whose name is `get` and the key, and maybe a setter.
    Accessor(NativeSpec, Option<NativeSpec>),
    /// A number that cannot change.
    Constant(&'static str, f64),
    Text(&'static str, &'static str),
    /// The `Symbol.toStringTag`.
    Tag(&'static str),
    /// A method with other attributes than the usual ones.
    MethodWith(NativeSpec, Attributes),
    /// A second key for an earlier member's function.
    Alias(&'static str, &'static str),
    /// A property that none of the others describes.
    Custom(&'static str, fn(&mut Vm) -> Property),
}

pub const fn method(name: &'static str, length: u16, function: NativeFunction) -> Member {
    Member::Method(NativeSpec::new(name, length, function))
}

/// A method that the optimizer knows by identity.
pub const fn known(
    name: &'static str,
    length: u16,
    function: NativeFunction,
    builtin: Builtin,
) -> Member {
    Member::Method(NativeSpec::new(name, length, function).known_as(builtin))
}

pub const fn getter(name: &'static str, function: NativeFunction) -> Member {
    Member::Accessor(NativeSpec::new(name, 0, function), None)
}

/// The `Symbol.species` of a constructor.
pub const fn species() -> Member {
    getter("get [Symbol.species]", |_, call| Ok(call.this))
}

/// A data property with the attributes of a method.
pub fn hidden(value: impl Into<Value>) -> Property {
    Property::data(value.into(), Attributes::HIDDEN)
}

pub fn add_members(vm: &mut Vm, object: Object, members: &'static [Member]) {
    for member in members {
        let (name, property) = match member {
            Member::Method(spec) => (spec.name, hidden(vm.new_native(spec))),
            Member::Accessor(get, set) => {
                let getter = vm.new_native(get).into();
                let setter = set.as_ref().map_or(Value::UNDEFINED, |set| vm.new_native(set).into());
                let property = Property::accessor(vm, getter, setter, Attributes::CONFIGURABLE);
                (&get.name["get ".len()..], property)
            }
            Member::Constant(name, value) => {
                (*name, Property::data((*value).into(), Attributes::NONE))
            }
            Member::Text(name, text) => (*name, hidden(vm.intern_text(text))),
            Member::Tag(tag) => {
                let tag = vm.intern_text(tag).into();
                ("[Symbol.toStringTag]", Property::data(tag, Attributes::CONFIGURABLE))
            }
            Member::MethodWith(spec, attributes) => {
                (spec.name, Property::data(vm.new_native(spec).into(), *attributes))
            }
            Member::Alias(name, original) => (*name, original_method(vm, object, original)),
            Member::Custom(name, make) => (*name, make(vm)),
        };
        let key = member_key(vm, name);
        object.add_named(vm, key, property);
    }
}

fn member_key(vm: &mut Vm, name: &str) -> PropertyKey {
    match name.strip_prefix("[Symbol.").and_then(|rest| rest.strip_suffix(']')) {
        Some(name) => vm.symbols.named(name).expect("the tables name only well-known symbols"),
        None => vm.key(name),
    }
}

fn original_method(vm: &mut Vm, object: Object, name: &str) -> Property {
    let key = member_key(vm, name);
    let property = object.get_own_property(vm, key).ok().flatten();
    hidden(property.and_then(Property::value).expect("an alias follows its method"))
}

/// Another function for one of these methods, which programs cannot reach.
pub fn new_method(vm: &mut Vm, members: &'static [Member], name: &str) -> Object {
    let spec = members.iter().find_map(|member| match member {
        Member::Method(spec) if spec.name == name => Some(spec),
        _ => None,
    });
    vm.new_native(spec.expect("the table has the method"))
}

/// An object such as `Math`.
pub fn new_namespace(vm: &mut Vm, members: &'static [Member]) -> Object {
    new_builtin_object(vm, Intrinsic::ObjectPrototype, members)
}

/// A prototype that no [`ClassSpec`] describes.
pub fn install_prototype(
    vm: &mut Vm,
    intrinsic: Intrinsic,
    parent: Intrinsic,
    members: &'static [Member],
) -> Object {
    let prototype = new_builtin_object(vm, parent, members);
    vm.set_intrinsic_prototype(intrinsic, prototype);
    prototype
}

fn new_builtin_object(vm: &mut Vm, parent: Intrinsic, members: &'static [Member]) -> Object {
    let parent = vm.intrinsic(parent);
    let object = vm.new_object_of(Class::Object, Some(parent));
    object.mark_builtin(vm);
    add_members(vm, object, members);
    object
}

/// A constructor and its prototype.
pub struct ClassSpec {
    constructor: NativeSpec,
    intrinsics: Intrinsics,
    parent: Option<Intrinsics>,
    new_prototype: fn(&mut Vm, Object) -> Object,
    statics: &'static [Member],
    members: &'static [Member],
}

/// The constructor, then the prototype.
pub type Intrinsics = (Intrinsic, Intrinsic);

impl ClassSpec {
    pub const fn new(constructor: NativeSpec, intrinsics: Intrinsics) -> ClassSpec {
        ClassSpec {
            constructor: constructor.constructor(),
            intrinsics,
            parent: None,
            new_prototype: |vm, parent| vm.new_object_of(Class::Object, Some(parent)),
            statics: &[],
            members: &[],
        }
    }

    pub const fn extends(self, parent: Intrinsics) -> ClassSpec {
        ClassSpec { parent: Some(parent), ..self }
    }

    /// For a prototype that is no ordinary object. `new_prototype` gets the object to inherit from.
    pub const fn exotic(self, new_prototype: fn(&mut Vm, Object) -> Object) -> ClassSpec {
        ClassSpec { new_prototype, ..self }
    }

    pub const fn statics(self, statics: &'static [Member]) -> ClassSpec {
        ClassSpec { statics, ..self }
    }

    pub const fn members(self, members: &'static [Member]) -> ClassSpec {
        ClassSpec { members, ..self }
    }

    pub fn name(&self) -> &'static str {
        self.constructor.name
    }

    pub fn intrinsics(&self) -> Intrinsics {
        self.intrinsics
    }

    pub fn makes(&self, intrinsic: Intrinsic) -> bool {
        intrinsic == self.intrinsics.0 || intrinsic == self.intrinsics.1
    }

    pub fn install(&'static self, vm: &mut Vm) {
        let prototype = self.make_prototype(vm);
        self.complete(vm, prototype);
    }

    /// Makes the prototype, without its members.
    pub fn make_prototype(&self, vm: &mut Vm) -> Object {
        let prototype = if self.intrinsics.1 == Intrinsic::ObjectPrototype {
            vm.new_object_of(Class::Object, None)
        } else {
            let parent =
                vm.intrinsic(self.parent.map_or(Intrinsic::ObjectPrototype, |parent| parent.1));
            (self.new_prototype)(vm, parent)
        };
        prototype.mark_builtin(vm);
        vm.set_intrinsic_prototype(self.intrinsics.1, prototype);
        prototype
    }

    /// Makes the constructor, and gives both objects their members.
    pub fn complete(&'static self, vm: &mut Vm, prototype: Object) {
        let constructor = vm.new_native(&self.constructor);
        constructor.mark_builtin(vm);
        vm.set_intrinsic(self.intrinsics.0, constructor);
        if let Some((parent, _)) = self.parent {
            let parent = vm.intrinsic(parent);
            constructor.set_prototype_of(vm, Some(parent)).expect("ordinary objects do not throw");
        }
        constructor.add_named(
            vm,
            vm.names.prototype,
            Property::data(prototype.into(), Attributes::NONE),
        );
        add_members(vm, constructor, self.statics);
        // `Iterator.prototype` has an accessor there.
        if self.intrinsics.0 != Intrinsic::Iterator {
            prototype.add_named(vm, vm.names.constructor, hidden(constructor));
        }
        add_members(vm, prototype, self.members);
    }
}
