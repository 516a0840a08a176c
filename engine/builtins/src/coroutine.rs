//! The constructors and prototypes of generators, async functions and async generators.

use birdstrike_bytecode::CoroutineKind;
use birdstrike_bytecode::coroutine::Signal;
use birdstrike_runtime::{Attributes, Intrinsic, NativeSpec, Object, Property, Vm};

use crate::declare::{Member, install_prototype, method};
use crate::function::create_dynamic;

/// A kind of function that suspends.
pub struct Family {
    constructor: NativeSpec,
    /// The constructor, then the prototype of the functions.
    intrinsics: [Intrinsic; 2],
    members: &'static [Member],
    /// The prototype of their generators, with its own prototype and its members.
    generators: Option<(Intrinsic, Intrinsic, &'static [Member])>,
}

macro_rules! constructor {
    ($name:literal, $kind:ident) => {
        NativeSpec::new($name, 1, |vm, call| create_dynamic(vm, call, Some(CoroutineKind::$kind)))
            .constructor()
    };
}

macro_rules! generator_members {
    ($tag:literal, $resume:ident) => {
        &[
            method("next", 1, |vm, call| vm.$resume(call.this, Signal::Next, call.argument(0))),
            method("return", 1, |vm, call| vm.$resume(call.this, Signal::Return, call.argument(0))),
            method("throw", 1, |vm, call| vm.$resume(call.this, Signal::Throw, call.argument(0))),
            Member::Tag($tag),
        ]
    };
}

pub static FAMILIES: [Family; 3] = [
    Family {
        constructor: constructor!("GeneratorFunction", Generator),
        intrinsics: [Intrinsic::GeneratorFunction, Intrinsic::GeneratorFunctionPrototype],
        members: &[Member::Tag("GeneratorFunction")],
        generators: Some((
            Intrinsic::GeneratorPrototype,
            Intrinsic::IteratorPrototype,
            generator_members!("Generator", resume_generator),
        )),
    },
    Family {
        constructor: constructor!("AsyncFunction", Async),
        intrinsics: [Intrinsic::AsyncFunction, Intrinsic::AsyncFunctionPrototype],
        members: &[Member::Tag("AsyncFunction")],
        generators: None,
    },
    Family {
        constructor: constructor!("AsyncGeneratorFunction", AsyncGenerator),
        intrinsics: [Intrinsic::AsyncGeneratorFunction, Intrinsic::AsyncGeneratorFunctionPrototype],
        members: &[Member::Tag("AsyncGeneratorFunction")],
        generators: Some((
            Intrinsic::AsyncGeneratorPrototype,
            Intrinsic::AsyncIteratorPrototype,
            generator_members!("AsyncGenerator", resume_async_generator),
        )),
    },
];

impl Family {
    pub fn makes(&self, intrinsic: Intrinsic) -> bool {
        self.intrinsics.contains(&intrinsic) || self.generators.is_some_and(|it| it.0 == intrinsic)
    }

    pub fn install(&'static self, vm: &mut Vm) {
        let (constructor, parent) =
            (vm.new_native(&self.constructor), vm.intrinsic(Intrinsic::Function));
        constructor.mark_builtin(vm);
        constructor.set_prototype_of(vm, Some(parent)).expect("ordinary objects do not throw");
        let prototype =
            install_prototype(vm, self.intrinsics[1], Intrinsic::FunctionPrototype, self.members);
        vm.set_intrinsic(self.intrinsics[0], constructor);
        link(vm, constructor, prototype, Attributes::NONE);
        if let Some((intrinsic, parent, members)) = self.generators {
            let generators = install_prototype(vm, intrinsic, parent, members);
            link(vm, prototype, generators, Attributes::CONFIGURABLE);
        }
    }
}

fn link(vm: &mut Vm, constructor: Object, prototype: Object, attributes: Attributes) {
    constructor.add_named(vm, vm.names.prototype, Property::data(prototype.into(), attributes));
    let back = Property::data(constructor.into(), Attributes::CONFIGURABLE);
    prototype.add_named(vm, vm.names.constructor, back);
}
