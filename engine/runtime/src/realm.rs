//! Realms: each has its own global object and standard library. Only `$262` makes a second one.
//!
//! A function belongs to the realm that made it, and running it makes that realm the current one.
//! A job runs in the realm that asked for it.
//!
//! Compiled code never switches, so only functions of the first realm are compiled.

use birdstrike_base::builtin::Builtin;
use birdstrike_base::layout::{Class, ShapeId, flags};
use birdstrike_bytecode::{Instruction, RuntimeFunction};
use rustc_hash::FxHashMap;

use crate::error::Abrupt;
use crate::heap::{Gc, Trace};
use crate::protector::{Protection, Protector};
use crate::script::CompilationCache;
use crate::shape::Shape;
use crate::{
    GlobalCell, Intrinsic, JsResult, LazyGlobal, Library, Object, PropertyKey, Site, Value, Vm,
};

/// Names a realm. Realms live as long as their engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Trace)]
pub struct RealmId(pub(crate) i32);

impl RealmId {
    pub const FIRST: RealmId = RealmId(0);
}

/// Shapes that are needed too often to look up. Each is [`ShapeId::NONE`] until first needed.
#[derive(Default, Trace)]
pub(crate) struct CommonShapes {
    pub(crate) array: ShapeId,
    pub(crate) closure: ShapeId,
    pub(crate) native_function: ShapeId,
    pub(crate) iterator_result: ShapeId,
    /// Sloppy, then strict.
    pub(crate) arguments: [ShapeId; 2],
}

#[derive(Trace)]
pub(crate) struct Realm {
    pub(crate) id: RealmId,
    pub(crate) global: Option<Object>,
    pub(crate) lexicals: FxHashMap<PropertyKey, Gc<GlobalCell>>,
    /// The lazy globals that are not installed yet.
    pub(crate) lazy_globals: Vec<&'static LazyGlobal>,
    /// The keys of those that are.
    pub(crate) library_keys: Vec<PropertyKey>,
    pub(crate) intrinsics: [Option<Object>; Intrinsic::COUNT],
    pub(crate) protections: [Option<Protection>; Protector::COUNT],
    pub(crate) common_shapes: CommonShapes,
    pub(crate) strict_callee: Value,
    pub(crate) compilation_cache: CompilationCache,
}

impl Realm {
    pub(crate) fn new(id: RealmId, library: &Library) -> Realm {
        Realm {
            id,
            global: None,
            lexicals: FxHashMap::default(),
            lazy_globals: library.globals.clone(),
            library_keys: Vec::new(),
            intrinsics: [None; Intrinsic::COUNT],
            protections: Default::default(),
            common_shapes: CommonShapes::default(),
            strict_callee: Value::UNDEFINED,
            compilation_cache: CompilationCache::default(),
        }
    }
}

impl Vm {
    pub(crate) fn create_global_object(&mut self) {
        let shape = self.shapes.insert(&mut self.heap, Shape::root(None, Class::Object, 0));
        let global = Object::allocate(self, shape, &[]);
        self.realm.global = Some(global);
        global.cell().set_flag(flags::OBJECT_IS_GLOBAL);
        global.mark_builtin(self);
        self.shapes[global.shape()].has_lazy_properties = true;
        let prototype = self.intrinsic(Intrinsic::ObjectPrototype);
        global.replace_prototype(self, Some(prototype));
    }

    pub fn create_realm(&mut self) -> RealmId {
        if self.parked_realms.is_empty() {
            self.parked_realms.push(None);
        }
        let id = RealmId(self.parked_realms.len() as i32);
        self.parked_realms.push(Some(Realm::new(id, &self.library)));
        self.in_realm(id, Vm::create_global_object);
        id
    }

    #[inline]
    pub fn current_realm(&self) -> RealmId {
        self.realm.id
    }

    /// Runs `work` with this realm as the current one.
    #[inline]
    pub fn in_realm<T>(&mut self, id: RealmId, work: impl FnOnce(&mut Vm) -> T) -> T {
        if id == self.realm.id { work(self) } else { self.in_other_realm(id, work) }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn in_other_realm<T>(&mut self, id: RealmId, work: impl FnOnce(&mut Vm) -> T) -> T {
        let outer = self.realm.id;
        self.switch_realm(id);
        let result = work(self);
        self.switch_realm(outer);
        result
    }

    #[inline(never)]
    fn switch_realm(&mut self, id: RealmId) {
        if let Some(realm) = self.parked_realms.get_mut(id.0 as usize).and_then(Option::take) {
            let left = std::mem::replace(&mut self.realm, realm);
            let place = left.id.0 as usize;
            self.parked_realms[place] = Some(left);
            // Primitives have the same shapes in all realms, but other prototypes.
            self.megamorphic_cache.clear();
        }
    }

    pub(crate) fn realm_of_global(&self, global: Object) -> RealmId {
        let mut parked = self.parked_realms.iter().flatten();
        parked.find(|realm| realm.global == Some(global)).unwrap_or(&self.realm).id
    }

    /// Whether the object is the `Object.prototype` of some realm.
    pub(crate) fn is_object_prototype(&self, object: Object) -> bool {
        let mut realms = self.parked_realms.iter().flatten().chain([&self.realm]);
        realms.any(|realm| realm.intrinsics[Intrinsic::ObjectPrototype as usize] == Some(object))
    }

    /// The standard's GetFunctionRealm.
    pub fn function_realm(&mut self, mut function: Object) -> JsResult<RealmId> {
        loop {
            function = match (function.bound_target(), function.as_proxy()) {
                (Some(target), _) => target,
                (_, Some(proxy)) => proxy.target(self)?,
                _ => return Ok(function.realm().unwrap_or(self.realm.id)),
            };
        }
    }

    /// An intrinsic of the realm that the function belongs to.
    pub fn intrinsic_for(&mut self, function: Object, intrinsic: Intrinsic) -> JsResult<Object> {
        let realm = self.function_realm(function)?;
        Ok(self.in_realm(realm, |vm| vm.intrinsic(intrinsic)))
    }

    /// A derived constructor checks its own result, but the standard has its caller do that. So the
    /// error that it has just thrown for a bad one must be of the caller's realm.
    #[cold]
    pub(crate) fn adopt_construction_error(&mut self, constructor: Object) {
        let is_result_check = |site: Site| {
            let instruction = site.function.code.instructions[site.offset.index()];
            constructor.function_info() == Some(site.function)
                && matches!(
                    instruction,
                    Instruction::CallRuntime { function: RuntimeFunction::ThrowNoInstance, .. }
                )
        };
        if let Some(site) = self.thrown.site.filter(|&site| is_result_check(site))
            && let Some(Abrupt::Exception(error)) = self.thrown.abrupt
            && let Some(error) = error.as_object()
        {
            for prototype in [Intrinsic::TypeErrorPrototype, Intrinsic::ReferenceErrorPrototype] {
                let theirs =
                    self.in_realm(site.function.realm, |vm| vm.installed_intrinsic(prototype));
                if error.prototype(self) == theirs {
                    let ours = self.intrinsic(prototype);
                    error.replace_prototype(self, Some(ours));
                }
            }
        }
    }

    /// Which builtin of the current realm the function is.
    #[inline]
    pub fn builtin_of(&self, function: Object) -> Option<Builtin> {
        function.native_spec()?.builtin.filter(|_| function.realm() == Some(self.realm.id))
    }
}

impl Object {
    /// The realm of a function. Bound functions and proxies have none.
    #[inline]
    pub fn realm(self) -> Option<RealmId> {
        self.function_info().map(|function| function.realm).or_else(|| self.native_realm())
    }

    /// Whether this is the global object of some realm.
    #[inline]
    pub(crate) fn is_global(self) -> bool {
        self.cell().has_flag(flags::OBJECT_IS_GLOBAL)
    }
}
