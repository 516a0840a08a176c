//! The JavaScript standard library.
//!
//! Each global has one file or folder, which starts with the tables of its members. To add a
//! method, write it and give it a row. To add a global, also give it a row in `global.rs`.
//!
//! This crate is internal to Birdstrike and has no stable API. Use `birdstrike-engine`.

#![forbid(unsafe_code)]

mod array;
mod array_buffer;
mod atomics;
mod bigint;
mod boolean;
mod closure;
mod collection;
mod console;
mod coroutine;
mod data_view;
mod date;
mod declare;
mod disposable;
mod error;
mod function;
mod global;
mod host;
mod iterator;
mod json;
mod list;
mod math;
mod number;
mod object;
mod operations;
mod promise;
mod proxy;
mod reflect;
mod regexp;
mod shell;
mod string;
mod substitution;
mod substring;
mod symbol;
mod test262;
mod text;
mod typed_array;
mod uri;

use birdstrike_base::options::Options;
use birdstrike_runtime::{Intrinsic, Library, Vm};

use declare::{ClassSpec, Member};

pub fn library(options: &Options) -> Library {
    let shell = if options.shell { shell::GLOBALS } else { &[] };
    let test262 = if options.test262 { test262::GLOBALS } else { &[] };
    let host = if options.host_object { host::GLOBALS } else { &[] };
    Library {
        install,
        new_regexp: regexp::create,
        globals: global::GLOBALS.iter().chain(shell).chain(host).chain(test262).collect(),
    }
}

static CLASSES: &[&ClassSpec] = &[
    &array_buffer::CLASS,
    &array_buffer::SHARED_CLASS,
    &bigint::CLASS,
    &boolean::CLASS,
    &collection::map::CLASS,
    &collection::set::CLASS,
    &collection::weak::WEAK_MAP,
    &collection::weak::WEAK_SET,
    &collection::weak_ref::REGISTRY,
    &collection::weak_ref::WEAK_REF,
    &data_view::CLASS,
    &date::CLASS,
    &disposable::CLASSES[0],
    &disposable::CLASSES[1],
    &iterator::CLASS,
    &number::CLASS,
    &string::CLASS,
    &symbol::CLASS,
    &typed_array::CLASS,
];

/// The prototypes that have no constructor, each with its own prototype.
static PROTOTYPES: &[(Intrinsic, Intrinsic, &[Member])] = {
    use Intrinsic::*;
    &[
        (MapIteratorPrototype, IteratorPrototype, collection::iterator::MAP_MEMBERS),
        (SetIteratorPrototype, IteratorPrototype, collection::iterator::SET_MEMBERS),
        (StringIteratorPrototype, IteratorPrototype, string::iterate::ITERATOR_MEMBERS),
        (RegExpStringIteratorPrototype, IteratorPrototype, regexp::symbols::ITERATOR_MEMBERS),
        (IteratorHelperPrototype, IteratorPrototype, iterator::helper::MEMBERS),
        (WrapForValidIteratorPrototype, IteratorPrototype, iterator::WRAPPER_MEMBERS),
        (AsyncIteratorPrototype, ObjectPrototype, iterator::asynchronous::MEMBERS),
        (
            AsyncFromSyncIteratorPrototype,
            AsyncIteratorPrototype,
            iterator::asynchronous::FROM_SYNC_MEMBERS,
        ),
    ]
};

fn install(vm: &mut Vm, intrinsic: Intrinsic) {
    let object = match intrinsic {
        Intrinsic::Object
        | Intrinsic::ObjectPrototype
        | Intrinsic::Function
        | Intrinsic::FunctionPrototype => return install_roots(vm),
        Intrinsic::Array | Intrinsic::ArrayPrototype | Intrinsic::ArrayIteratorPrototype => {
            return array::install(vm);
        }
        Intrinsic::Promise | Intrinsic::PromisePrototype => return promise::install(vm),
        Intrinsic::RegExp | Intrinsic::RegExpPrototype => return regexp::install(vm),
        Intrinsic::RegExpState => regexp::state::new_state(vm),
        Intrinsic::ArrayValues => vm.new_native(&array::iterate::VALUES),
        _ if let Some(&(_, parent, members)) = PROTOTYPES.iter().find(|row| row.0 == intrinsic) => {
            declare::install_prototype(vm, intrinsic, parent, members);
            return;
        }
        _ if let Some(family) = coroutine::FAMILIES.iter().find(|it| it.makes(intrinsic)) => {
            return family.install(vm);
        }
        Intrinsic::Eval => vm.new_native(&function::EVAL),
        Intrinsic::ParseJson => declare::new_method(vm, json::MEMBERS, "parse"),
        Intrinsic::ThrowTypeError => function::new_throw_type_error(vm),
        Intrinsic::ArrayToString => vm.new_native(&array::join::TO_STRING),
        Intrinsic::Atomics => declare::new_namespace(vm, atomics::MEMBERS),
        Intrinsic::AtomicsWaiters => atomics::wait::new_waiters(vm),
        Intrinsic::Proxy => proxy::new_constructor(vm),
        Intrinsic::Json => declare::new_namespace(vm, json::MEMBERS),
        Intrinsic::Math => math::new_namespace(vm),
        Intrinsic::Reflect => declare::new_namespace(vm, reflect::MEMBERS),
        Intrinsic::ParseFloat => vm.new_native(&number::PARSE_FLOAT),
        Intrinsic::ParseInt => vm.new_native(&number::PARSE_INT),
        _ => {
            let mut classes =
                CLASSES.iter().copied().chain(&error::CLASSES).chain(&typed_array::KINDS);
            let class = classes.find(|class| class.makes(intrinsic));
            return class.expect("every other intrinsic belongs to a class").install(vm);
        }
    };
    vm.set_intrinsic(intrinsic, object);
}

/// Every method needs both of these prototypes, so they exist before either gets a member.
fn install_roots(vm: &mut Vm) {
    let object_prototype = object::CLASS.make_prototype(vm);
    let function_prototype = function::CLASS.make_prototype(vm);
    function::CLASS.complete(vm, function_prototype);
    object::CLASS.complete(vm, object_prototype);
}
