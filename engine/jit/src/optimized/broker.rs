//! Answers the optimizer's questions from the heap, and keeps track of what that commits it to.

use birdstrike_base::builtin::Builtin;
use birdstrike_base::faults::Fault;
use birdstrike_base::feedback::{ElementFeedback, TypeFeedback};
use birdstrike_base::layout::{Class, ShapeId};
use birdstrike_base::options::Tier;
use birdstrike_bytecode::{
    ArraySlot, CallSlot, ConstantIndex, ElementSlot, FieldSlot, FunctionIndex, GlobalSlot,
    ObjectSlot, PropertySlot, TypeSlot,
};
use birdstrike_optimizer::broker::*;
use birdstrike_optimizer::ir::{Constant, FieldKind, HeapRef, Origin};
use birdstrike_runtime::cache::{Access, Handler, PropertyCache};
use birdstrike_runtime::heap::{Field, Gc, Storage};
use birdstrike_runtime::{
    FunctionInfo, GlobalCell, Intrinsic, Object, PropertyKey, Protector, RealmId, SpreadFeedback,
    Value, Vm, Watch,
};
use rustc_hash::FxHashMap;

use super::stress_feedback::Distortion;
use crate::code::{Assumption, Profile, References};

const MAX_BOUND_ARGUMENTS: usize = 8;

/// The value as the optimizer would write it. `refer` is asked for a cell.
pub(super) fn constant_of(value: Value, refer: impl FnOnce() -> HeapRef) -> Constant {
    match value {
        Value::UNDEFINED => Constant::Undefined,
        Value::NULL => Constant::Null,
        Value::HOLE => Constant::Hole,
        Value::TRUE | Value::FALSE => Constant::Boolean(value == Value::TRUE),
        _ => value.as_number().map_or_else(|| Constant::Cell(refer()), Constant::number),
    }
}

pub(super) struct HeapBroker<'a> {
    vm: &'a mut Vm,
    tier: Tier,
    references: References,
    known: FxHashMap<Value, HeapRef>,
    watches: Vec<Gc<Watch>>,
    /// How often an answer has needed a watch.
    watched_answers: usize,
    assumptions: Vec<Assumption>,
    /// The name of each global's cell, for dumps.
    global_names: FxHashMap<HeapRef, PropertyKey>,
}

impl<'a> HeapBroker<'a> {
    pub fn new(vm: &'a mut Vm, tier: Tier) -> Self {
        HeapBroker {
            vm,
            tier,
            references: References::default(),
            known: FxHashMap::default(),
            watches: Vec::new(),
            watched_answers: 0,
            assumptions: Vec::new(),
            global_names: FxHashMap::default(),
        }
    }

    /// What the code must keep alive, and what it assumes.
    pub fn finish(self) -> (References, Vec<Gc<Watch>>, Vec<Assumption>) {
        (self.references, self.watches, self.assumptions)
    }

    /// Gives the answer to a question that code will rely on. Under `--verify-assumptions`, also
    /// keeps the question, to be asked again.
    fn rely_on<T: Copy + PartialEq + 'static>(
        &mut self,
        subject: &'static str,
        ask: impl Fn(&mut HeapBroker<'_>) -> Option<T> + 'static,
    ) -> Option<T> {
        let watched_before = self.watched_answers;
        let answer = ask(self)?;
        if self.vm.options.verify_assumptions {
            let has_changed = Box::new(move |vm: &mut Vm, references: &References| {
                let mut broker = HeapBroker::new(vm, Tier::Optimizing);
                references.cells.iter().for_each(|&cell| _ = broker.reference(cell));
                // To get no answer is to be told that it is not worth relying on.
                ask(&mut broker).is_some_and(|now| now != answer)
            });
            let is_watched = self.watched_answers > watched_before;
            self.assumptions.push(Assumption { subject, is_watched, has_changed });
        }
        Some(answer)
    }

    pub fn reference(&mut self, cell: Value) -> HeapRef {
        *self.known.entry(cell).or_insert_with(|| {
            self.references.cells.push(cell);
            HeapRef {
                index: self.references.cells.len() as u32 - 1,
                class: cell.as_cell().expect("the value is a cell").class(),
            }
        })
    }

    fn embed(&mut self, value: Value) -> Constant {
        constant_of(value, || self.reference(value))
    }

    fn keep_shape(&mut self, shape: ShapeId) -> ShapeId {
        self.references.shapes.push(shape);
        shape
    }

    fn layout(&mut self, shape: ShapeId) -> ObjectLayout {
        ObjectLayout { shape: self.keep_shape(shape), size: self.vm.shapes[shape].object_size() }
    }

    fn assume(&mut self, watch: Gc<Watch>) {
        self.watched_answers += 1;
        if !self.watches.contains(&watch) {
            self.watches.push(watch);
        }
    }

    fn assume_if_true(&mut self, watch: Gc<Watch>) -> bool {
        watch.holds().then(|| self.assume(watch)).is_some()
    }

    fn object(&self, object: HeapRef) -> Option<Object> {
        self.references.cell(object).as_object()
    }

    fn key(&mut self, name: HeapRef) -> PropertyKey {
        self.vm.name_key(self.references.cell(name)).expect("names are strings or symbols")
    }

    fn name(&mut self, key: PropertyKey) -> HeapRef {
        let name = key.to_value(self.vm);
        self.reference(name)
    }

    fn resolve(&mut self, access: Access, shape: ShapeId, name: HeapRef) -> Option<PropertyAccess> {
        let key = self.key(name);
        let entry = self.vm.resolve(access, shape, key)?;
        entry.watch.inspect(|&watch| self.assume(watch));
        Some(self.access(entry.handler))
    }

    fn cache_feedback(
        &mut self,
        function: Gc<FunctionInfo>,
        cache: &PropertyCache,
    ) -> PropertyFeedback {
        let (mut shapes, mut is_megamorphic) =
            (cache.shapes().collect(), cache.is_megamorphic.get());
        if let Some(mut distortion) = Distortion::of(&self.vm.options, cache.key.stable_hash()) {
            let elsewhere = function.feedback.properties.iter().flat_map(|other| other.shapes());
            is_megamorphic = distortion.cases(&mut shapes, &Vec::from_iter(elsewhere));
        }
        shapes.retain(|&shape| !self.vm.shapes[shape].is_retired());
        PropertyFeedback {
            name: self.name(cache.key),
            name_hash: cache.key.stable_hash(),
            has_run: cache.has_run.get(),
            is_megamorphic,
            shapes: shapes.into_iter().map(|shape| self.keep_shape(shape)).collect(),
            own_accessor: cache.own_accessor.get().map(|function| self.reference(function.into())),
        }
    }

    fn access(&mut self, handler: Handler) -> PropertyAccess {
        match handler {
            Handler::Own(slot) => PropertyAccess::Own(slot),
            Handler::OwnAccessor(slot) => PropertyAccess::OwnAccessor(slot),
            Handler::Constant(value) => PropertyAccess::Constant(self.embed(value)),
            Handler::Inherited { holder, slot } => {
                PropertyAccess::Inherited { holder: self.reference(holder.into()), slot }
            }
            Handler::InheritedAccessor(function) => {
                PropertyAccess::InheritedAccessor(self.reference(function.into()))
            }
            Handler::Transition { shape, slot } => {
                PropertyAccess::Transition { shape: self.keep_shape(shape), slot }
            }
            Handler::ArrayLength => PropertyAccess::ArrayLength,
            Handler::StringLength => PropertyAccess::StringLength,
        }
    }

    /// A global's cell, if it holds a value and is `usable`. Assumes what its watch covers.
    fn global_cell(
        &mut self,
        function: HeapRef,
        slot: GlobalSlot,
        usable: fn(&GlobalCell) -> bool,
    ) -> Option<(Gc<GlobalCell>, HeapRef)> {
        let key = self.references.function(function).feedback.globals[slot.index()].key;
        let cell =
            self.vm.global_cell(key).filter(|cell| !cell.value().is_hole() && usable(cell))?;
        let (watch, reference) = (cell.watch(self.vm), self.reference(cell.into()));
        let is_constant_function = !cell.is_variable() && cell.value().as_function().is_some();
        if !(is_constant_function && self.vm.options.planted(Fault::ConstantGlobalIsUnwatched)) {
            self.assume(watch);
        }
        self.global_names.insert(reference, key);
        Some((cell, reference))
    }
}

impl Broker for HeapBroker<'_> {
    fn function(&mut self, function: HeapRef) -> FunctionView {
        let function = self.references.function(function);
        function.prepare(self.vm);
        let profile = Profile::of(&function);
        let history = profile.history(self.tier);
        // Each such deopt costs a compilation, which is most of the time that fuzzing takes.
        let allowed_unreached_deopts =
            if self.vm.options.eager { 1 } else { self.vm.options.max_opt_count / 2 };
        FunctionView {
            code: function.code.clone(),
            analysis: Profile::analysis(&function),
            invocations: function.invocations.get(),
            optimized_size: profile.optimized_size.get(),
            has_caught: function.has_caught.get()
                != Distortion::of(&self.vm.options, "handlers").is_some(),
            has_coerced_this: function.has_coerced_this.get(),
            may_inline: !history.is_given_up.get(),
            may_cut_unreached_code: history.unreached_deopts.get() < allowed_unreached_deopts
                && !self.vm.options.always_compile,
        }
    }

    fn constant(&mut self, function: HeapRef, index: ConstantIndex) -> Constant {
        self.embed(self.references.function(function).constants[index.index()])
    }

    fn child_function(&mut self, function: HeapRef, index: FunctionIndex) -> HeapRef {
        let child = self.references.function(function).child(self.vm, index);
        self.reference(child.into())
    }

    fn has_failed(&self, guess: Origin) -> bool {
        Profile::of(&self.references.function(guess.function))
            .failed_guesses
            .borrow()
            .contains(&(guess.offset, guess.basis))
    }

    fn type_feedback(&self, function: HeapRef, slot: TypeSlot) -> TypeFeedback {
        let function = self.references.function(function);
        let seen = function.feedback.types[slot.index()].get();
        let distortion = Distortion::of_operator(&self.vm.options, &function, slot);
        distortion.map_or(seen, |distortion| distortion.types(seen))
    }

    fn element_feedback(&self, function: HeapRef, slot: ElementSlot) -> ElementFeedback {
        let function = self.references.function(function);
        let seen = function.feedback.elements[slot.index()].get();
        let distortion = Distortion::of(&self.vm.options, ("elements", seen.0));
        distortion.map_or(seen, |distortion| distortion.elements(seen))
    }

    fn property_feedback(&mut self, function: HeapRef, slot: PropertySlot) -> PropertyFeedback {
        let function = self.references.function(function);
        self.cache_feedback(function, &function.feedback.properties[slot.index()])
    }

    fn symbol_feedback(
        &mut self,
        function: HeapRef,
        slot: ElementSlot,
    ) -> Option<PropertyFeedback> {
        let function = self.references.function(function);
        Some(
            self.cache_feedback(
                function,
                function.feedback.elements[slot.index()].by_symbol.get()?,
            ),
        )
    }

    fn call_feedback(&mut self, function: HeapRef, slot: CallSlot) -> CallFeedback {
        let function = self.references.function(function);
        let seen = &function.feedback.calls[slot.index()];
        let targets_of = |site: &birdstrike_runtime::CallFeedback| {
            site.targets.each_ref().map(Field::get).into_iter().flatten()
        };
        let (mut targets, mut is_megamorphic) =
            (targets_of(seen).collect(), seen.is_megamorphic.get());
        let (mut many_closures, mut receiver_kinds) =
            (seen.many_closures.get(), seen.receiver_kinds.get());
        let first = seen.targets[0].get();
        let arity = first.and_then(Object::function_info).map(|callee| callee.code.parameter_count);
        let subject = (arity, first.and_then(Object::native_spec).map(|spec| spec.name));
        if let Some(mut distortion) = Distortion::of(&self.vm.options, subject) {
            let elsewhere = function.feedback.calls.iter().flat_map(targets_of);
            is_megamorphic = distortion.cases(&mut targets, &Vec::from_iter(elsewhere));
            many_closures = if distortion.flips() { !many_closures } else { many_closures };
            receiver_kinds = distortion.kinds(receiver_kinds);
        }
        let targets = targets.into_iter().zip(0..).filter(|_| !is_megamorphic);
        let target = |(callee, index): (Object, u8)| CallTarget {
            callee: self.reference(callee.into()),
            has_siblings: many_closures & 1 << index != 0,
        };
        let site = seen.array_site.get();
        CallFeedback {
            count: seen.count.get(),
            targets: targets.map(target).collect(),
            applied: seen
                .applied
                .get()
                .filter(|applied| !applied.is_hole())
                .map(|applied| self.reference(applied)),
            receiver_kinds,
            spread: match seen.spread.get() {
                SpreadFeedback::Packed { length, kinds } => Some((length, kinds)),
                SpreadFeedback::None | SpreadFeedback::Any => None,
            },
            array_site: (site != birdstrike_runtime::ArraySite::NONE)
                .then(|| ArraySite { id: site.0, kind: self.vm.site_kind(site) }),
        }
    }

    fn field_feedback(&mut self, function: HeapRef, slot: FieldSlot) -> FieldFeedback {
        let function = self.references.function(function);
        let cache = &function.feedback.fields[slot.index()];
        let Some(key) = cache.key.get() else { return FieldFeedback::None };
        if key.as_object().is_some() && cache.home.get().is_none() && !cache.is_generic.get() {
            return FieldFeedback::Constructor(self.reference(key));
        }
        let name =
            self.vm.name_key(key).filter(|it| it.as_index().is_none() && !cache.is_generic.get());
        let Some(name) = name else { return FieldFeedback::Any };
        let mut entries: Vec<_> = cache.entries.iter().filter_map(|entry| entry.get()).collect();
        entries.retain(|entry| !self.vm.shapes[entry.shape].is_retired());
        FieldFeedback::Uniform(FieldSite {
            key: self.reference(key),
            home: cache.home.get().map(|home| self.reference(home.into())),
            property: PropertyFeedback {
                name: self.name(name),
                name_hash: name.stable_hash(),
                has_run: true,
                is_megamorphic: false,
                shapes: entries.iter().map(|entry| self.keep_shape(entry.shape)).collect(),
                own_accessor: None,
            },
            accesses: entries
                .iter()
                .map(|entry| (entry.shape, self.access(entry.handler)))
                .collect(),
        })
    }

    fn array_site(&self, function: HeapRef, slot: ArraySlot) -> ArraySite {
        let site = self.references.function(function).feedback.arrays[slot.index()];
        ArraySite { id: site.0, kind: self.vm.site_kind(site) }
    }

    fn resolve_load(&mut self, shape: ShapeId, name: HeapRef) -> Option<PropertyAccess> {
        self.rely_on("what a load finds", move |it| it.resolve(Access::Load, shape, name))
    }

    fn resolve_store(&mut self, shape: ShapeId, name: HeapRef) -> Option<PropertyAccess> {
        self.rely_on("what a store does", move |it| it.resolve(Access::Store, shape, name))
    }

    fn resolve_load_from(&mut self, object: HeapRef, name: HeapRef) -> Option<PropertyAccess> {
        self.rely_on("an object's property", move |it| {
            let key = it.key(name);
            let (handler, watch) = it.vm.resolve_on_watched(it.object(object)?, key)?;
            it.assume(watch);
            Some(it.access(handler))
        })
    }

    fn resolve_global(&mut self, function: HeapRef, slot: GlobalSlot) -> Option<Global> {
        self.rely_on("a global", move |it| {
            let (cell, reference) = it.global_cell(function, slot, |_| true)?;
            Some(if cell.is_variable() {
                Global::Variable(reference)
            } else {
                Global::Constant(it.embed(cell.value()))
            })
        })
    }

    fn resolve_global_store(&mut self, function: HeapRef, slot: GlobalSlot) -> Option<HeapRef> {
        self.rely_on("a global's cell", move |it| {
            it.global_cell(function, slot, GlobalCell::is_variable).map(|(_, reference)| reference)
        })
    }

    fn prototype_property(&mut self, constructor: HeapRef) -> Option<HeapRef> {
        self.rely_on("a constructor's prototype", move |it| {
            let constructor = it
                .object(constructor)
                .filter(|function| function.is_callable() && function.bound_target().is_none())?;
            let (Handler::Constant(prototype), watch) =
                it.vm.resolve_on_watched(constructor, it.vm.names.prototype)?
            else {
                return None;
            };
            prototype.as_object()?;
            it.assume(watch);
            Some(it.reference(prototype))
        })
    }

    fn assume_no_prototype_elements(&mut self) -> bool {
        let watch = self.vm.watches.no_prototype_elements;
        if watch.holds() && !self.vm.options.planted(Fault::HoleIgnoresLaterPrototypeElement) {
            self.assume(watch);
        }
        watch.holds()
    }

    fn instance_prototype(&mut self, function: HeapRef) -> Option<HeapRef> {
        // The watch of the `prototype` property covers this one too.
        let (method, _) =
            self.vm.resolve_on_watched(self.object(function)?, self.vm.symbols.has_instance)?;
        let is_standard =
            matches!(method, Handler::Constant(method) if self.vm.is_standard_has_instance(method));
        (is_standard && self.assume_if_true(self.vm.watches.no_proxies))
            .then(|| self.prototype_property(function))?
    }

    fn assume_fixed_buffers(&mut self) -> bool {
        self.assume_if_true(self.vm.watches.fixed_buffers)
    }

    fn assume_plain_array_iteration(&mut self) -> bool {
        self.vm.array_shape();
        let Some(watch) = self.vm.protector_watch(Protector::ArrayIteration) else { return false };
        if !self.vm.options.planted(Fault::ArrayIteratorIsUnwatched) {
            self.assume(watch);
        }
        true
    }

    fn prototype_of(&mut self, object: HeapRef) -> Option<HeapRef> {
        self.rely_on("an object's prototype", move |it| {
            let shape = it.object(object)?.shape();
            let prototype =
                it.vm.shapes[shape].prototype.filter(|_| it.vm.shapes[shape].is_watched())?;
            let watch = it.vm.chain_watch(shape);
            it.assume(watch);
            Some(it.reference(prototype.into()))
        })
    }

    fn array_loop(&mut self, method: HeapRef, callback: HeapRef) -> Option<HeapRef> {
        let copy = self.object(method)?.loop_for(self.references.function(callback))?;
        let species = self.vm.protector_watch(Protector::ArraySpecies)?;
        self.assume(species);
        Some(self.reference(copy.into()))
    }

    fn may_be_invalidated(&self) -> bool {
        let options = &self.vm.options;
        !self.watches.is_empty() || options.allow_natives_syntax || options.portable_natives
    }

    fn callee(&mut self, object: HeapRef) -> Option<Callee> {
        let object = self
            .object(object)
            .filter(|object| object.realm().is_none_or(|realm| realm == RealmId::FIRST))?;
        match object.function_info() {
            Some(function) => Some(Callee::Closure { function: self.reference(function.into()) }),
            None if let Some((target, this, arguments)) = object.bound_parts()
                && target.function_info().is_some()
                && arguments.len() <= MAX_BOUND_ARGUMENTS =>
            {
                Some(Callee::Bound {
                    target: self.reference(target.into()),
                    this: self.embed(this),
                    arguments: arguments.map(|argument| self.embed(argument)).collect(),
                })
            }
            None => {
                // `Array.isArray` is a test of the class only while there is no proxy.
                let is_inlinable = |builtin: &Builtin| {
                    *builtin != Builtin::ArrayIsArray
                        || self.assume_if_true(self.vm.watches.no_proxies)
                };
                Some(Callee::Native(object.native_spec()?.builtin.filter(is_inlinable)))
            }
        }
    }

    fn immutable_field(&mut self, cell: HeapRef, field: FieldKind) -> Option<Constant> {
        let (value, object) = (self.references.cell(cell), self.object(cell));
        let content = match field {
            FieldKind::Shared => object?.closure_parts()?.0.into(),
            FieldKind::Context => object?.closure_parts()?.1,
            FieldKind::ContextParent => Storage::of(value)?.iter().next()?,
            FieldKind::Capacity => Storage::of(value)?.capacity().into(),
            FieldKind::StringLength => value.as_string()?.len().into(),
            FieldKind::FixedLength => {
                object.filter(|object| object.class() == Class::TypedArray)?.length().into()
            }
            _ => return None,
        };
        Some(self.embed(content))
    }

    fn small_bigint(&self, cell: HeapRef) -> Option<i128> {
        self.references.cell(cell).as_bigint()?.small()
    }

    fn standard_cell(&mut self, cell: StandardCell) -> HeapRef {
        let value = match cell {
            StandardCell::GlobalObject => self.vm.global_object().into(),
            StandardCell::EmptyStorage => self.vm.empty_storage.into(),
            StandardCell::StrictCallee => self.vm.strict_callee(),
            StandardCell::ArrayValues => self.vm.intrinsic(Intrinsic::ArrayValues).into(),
            StandardCell::Text(text) => self.vm.intern_text(text).into(),
        };
        self.reference(value)
    }

    fn standard_layout(&mut self, layout: StandardLayout) -> ObjectLayout {
        let shape = match layout {
            StandardLayout::Array => self.vm.array_shape(),
            StandardLayout::Closure => self.vm.closure_shape(),
            StandardLayout::Arguments { strict } => self.vm.arguments_shape(strict),
        };
        self.layout(shape)
    }

    fn instance_layout(&mut self, prototype: HeapRef) -> ObjectLayout {
        let root =
            self.vm.final_instance_shape(self.object(prototype).expect("prototypes are objects"));
        self.layout(root)
    }

    fn literal_layout(
        &mut self,
        function: HeapRef,
        slot: ObjectSlot,
    ) -> Option<(ObjectLayout, Vec<HeapRef>)> {
        let function = self.references.function(function);
        let site = &function.feedback.objects[slot.index()];
        let shape = site.shape(self.vm);
        (self.vm.shapes[shape].slot_count as usize == site.keys.len())
            .then(|| (self.layout(shape), site.keys.iter().map(|&key| self.name(key)).collect()))
    }

    fn describe(&mut self, cell: HeapRef) -> String {
        let value = self.references.cell(cell);
        match (Gc::<FunctionInfo>::of(value), self.global_names.get(&cell)) {
            (Some(function), _) => format!("<code {}>", function.display_name()),
            (_, Some(name)) => format!("<global {}>", name.to_text()),
            _ if value == self.vm.empty_storage.into() => "<empty>".to_owned(),
            _ => self.vm.describe(value),
        }
    }

    fn describe_shape(&self, shape: ShapeId) -> String {
        self.vm.describe_shape(shape)
    }
}
