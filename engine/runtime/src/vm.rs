//! The state of one engine.

use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use birdstrike_base::events::Events;
use birdstrike_base::faults::Fault;
use birdstrike_base::host::Host;
use birdstrike_base::layout::{ElementKind, ShapeId};
use birdstrike_base::options::{HOST_SCRIPT, Options};
use birdstrike_base::random::RandomSequence;
use birdstrike_base::touch::{Touch, TouchKind};
use birdstrike_bytecode::{Offset, Position, Source};
use rustc_hash::FxHashSet;

use crate::cache::{MegamorphicCache, ShapeStress};
use crate::error::Abrupt;
use crate::heap::{Gc, Heap, Roots, Storage, Trace, Tracer};
use crate::interpreter::ValueStack;
use crate::key::Names;
use crate::module::Modules;
use crate::promise::{Job, Rejections};
use crate::realm::{Realm, RealmId};
use crate::shape::Shapes;
use crate::string::Atoms;
use crate::symbol::{SymbolRegistry, WellKnownSymbols};
use crate::weak::WeakRoots;
use crate::{
    Dependent, FrameLog, FunctionInfo, JsString, Library, Object, RootedVec, Tiering, Value, Watch,
};

/// An instruction of a function.
#[derive(Clone, Copy)]
pub struct Site {
    pub function: Gc<FunctionInfo>,
    pub offset: Offset,
}

impl Site {
    pub fn position(self) -> Position {
        self.function.code.position_at(self.offset)
    }

    /// Whether it lies in the program, and not in a script of the library or the host.
    pub(crate) fn is_in_program(self) -> bool {
        ![crate::LIBRARY_SCRIPT, HOST_SCRIPT].contains(&&*self.function.code.source.name)
    }
}

/// Compiled code holds the addresses of its fields, so it lives in a box and never moves.
pub struct Vm {
    /// Function entries and loop back edges so far.
    pub steps: u64,
    /// The step at which a poll next takes its slow path.
    pub next_polled_step: u64,
    pub(crate) value_stack: ValueStack,
    /// The innermost function that runs on the value stack.
    pub running_function: Option<Gc<FunctionInfo>>,
    /// The instruction of that function which last left the fast paths.
    pub running_offset: Offset,
    /// Where the native stack ends for scripts.
    pub(crate) stack_limit: usize,
    /// Where the collector's scan of the native stack ends.
    pub(crate) stack_base: usize,

    pub options: Options,
    pub events: Events,
    pub random: RandomSequence,
    pub names: Names,
    pub symbols: WellKnownSymbols,
    pub shapes: Shapes,
    pub empty_storage: Storage,
    /// Holds while no prototype has an element, so that a hole reads as `undefined`.
    pub no_prototype_elements: Gc<Watch>,
    /// Holds while there is no proxy, so that shapes tell every prototype.
    pub no_proxies: Gc<Watch>,
    /// Holds while no typed array has changed its length or its memory.
    pub fixed_buffers: Gc<Watch>,
    pub tiering: Option<Rc<dyn Tiering>>,
    /// The strings of one Latin-1 unit that were needed so far.
    pub unit_strings: [Option<JsString>; 256],
    pub megamorphic_cache: MegamorphicCache,
    /// The receivers of the running calls of `join` and `toLocaleString`, which keep them alive.
    pub lists_being_joined: FxHashSet<Object>,
    /// What optimized code has logged for `--verify-frames`.
    pub rebuilt_frames: FrameLog,
    /// Another engine's log, with which the interpreter compares each frame that it runs.
    pub expected_frames: Option<FrameLog>,

    /// The last exception that ended a script.
    pub uncaught: Option<crate::Exception>,

    pub(crate) shape_stress: Option<ShapeStress>,
    pub(crate) atoms: Atoms,
    pub(crate) symbol_registry: SymbolRegistry,
    /// That of the running function.
    pub(crate) realm: Realm,
    /// The other realms, by their ids.
    pub(crate) parked_realms: Vec<Option<Realm>>,
    pub(crate) library: Library,
    pub(crate) weak: WeakRoots,
    /// The root shapes of objects with no prototype.
    pub(crate) orphan_shapes: Vec<ShapeId>,
    pub(crate) array_sites: Vec<ElementKind>,
    pub(crate) modules: Modules,
    pub(crate) invalidations: Vec<Weak<dyn Dependent>>,
    pub(crate) jobs: VecDeque<Job>,
    /// Functions that the host calls, each when no job is left.
    pub(crate) tasks: VecDeque<Value>,
    pub(crate) rejections: Rejections,
    pub(crate) roots: Roots,
    pub(crate) abrupt: Option<Abrupt>,
    pub(crate) throw_site: Option<Site>,
    touches: Vec<Touch>,
    /// For each touch, its script and its byte there.
    touch_places: Vec<Option<(String, u32)>>,
    prints: u64,
    host: Box<dyn Host>,
    /// Last, so that it is dropped after everything that points into it.
    pub heap: Heap,
}

impl Vm {
    pub fn new(options: Options, host: Box<dyn Host>, library: Library) -> Box<Vm> {
        let mut heap = Heap::new(options.max_memory, options.fixed_clock);
        let mut atoms = Atoms::new();
        let mut vm = Box::new(Vm {
            steps: 0,
            next_polled_step: 0,
            value_stack: ValueStack::new(options.max_stack),
            running_function: None,
            running_offset: Offset(0),
            stack_limit: 0,
            stack_base: 0,
            shape_stress: options.stress_shapes.map(ShapeStress::new),
            options,
            events: Events::default(),
            random: RandomSequence::default(),
            names: Names::new(&mut atoms, &mut heap),
            symbols: WellKnownSymbols::new(&mut heap),
            shapes: Shapes::new(&mut heap),
            empty_storage: Storage::from_slice(&mut heap, &[]),
            no_prototype_elements: Watch::new(&mut heap),
            no_proxies: Watch::new(&mut heap),
            fixed_buffers: Watch::new(&mut heap),
            tiering: None,
            unit_strings: [None; 256],
            megamorphic_cache: MegamorphicCache::default(),
            lists_being_joined: FxHashSet::default(),
            rebuilt_frames: FrameLog::default(),
            expected_frames: None,
            uncaught: None,
            atoms,
            symbol_registry: SymbolRegistry::default(),
            realm: Realm::new(RealmId::FIRST, &library),
            parked_realms: Vec::new(),
            library,
            weak: WeakRoots::default(),
            orphan_shapes: Vec::new(),
            array_sites: vec![ElementKind::PackedInt32],
            modules: Modules::default(),
            invalidations: Vec::new(),
            jobs: VecDeque::new(),
            tasks: VecDeque::new(),
            rejections: Rejections::default(),
            roots: Roots::default(),
            abrupt: None,
            throw_site: None,
            touches: Vec::new(),
            touch_places: Vec::new(),
            prints: 0,
            host,
            heap,
        });
        vm.create_global_object();
        vm
    }

    /// Keeps the items alive for as long as the result is.
    pub fn root<T: Trace + 'static>(&mut self, items: Vec<T>) -> RootedVec<T> {
        self.roots.root(items)
    }

    pub fn print(&mut self, text: &str) {
        self.prints += 1;
        self.host.print(text);
    }

    pub fn trace(&mut self, text: &str) {
        self.host.trace(text);
    }

    pub fn report_lacking_native(&mut self, name: &str) {
        self.host.lacks(name);
    }

    /// Where the innermost function that is not optimized stands.
    pub fn running_site(&self) -> Option<Site> {
        self.running_function.map(|function| Site { function, offset: self.running_offset })
    }

    /// Notes that the program used behaviour that the standard leaves open.
    pub fn touch(&mut self, kind: TouchKind) {
        if !self.has_touched(kind) {
            let site = self.running_site().filter(|site| site.is_in_program());
            let code = site.map(|site| (Rc::clone(&site.function.code), site.offset));
            let place = code.as_ref().map(|(code, at)| (&*code.source, code.positions[at.index()]));
            self.touch_at(kind, place);
        }
    }

    pub(crate) fn touch_at(&mut self, kind: TouchKind, place: Option<(&Source, u32)>) {
        if !self.has_touched(kind) {
            let line = place.map_or(0, |(source, byte)| source.position(byte).line);
            self.touches.push(Touch::new(kind, line, self.prints));
            self.touch_places.push(place.map(|(source, byte)| (source.name.clone(), byte)));
        }
    }

    pub fn touch_places(&self) -> &[Option<(String, u32)>] {
        &self.touch_places
    }

    pub fn has_touched(&self, kind: TouchKind) -> bool {
        self.touches.iter().any(|touch| touch.kind == kind)
    }

    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// Traces what the fields hold strongly, other than `roots`.
    pub(crate) fn trace_fields(&self, tracer: &mut Tracer) {
        self.value_stack.trace(tracer);
        self.running_function.trace(tracer);
        self.names.trace(tracer);
        self.symbols.trace(tracer);
        Value::from(self.empty_storage).trace(tracer);
        [self.no_prototype_elements, self.no_proxies, self.fixed_buffers].trace(tracer);
        if !self.options.planted(Fault::UnitStringsAreNoRoots) {
            self.unit_strings.trace(tracer);
        }
        self.realm.trace(tracer);
        self.parked_realms.trace(tracer);
        self.weak.trace(tracer);
        self.modules.trace(tracer);
        self.jobs.iter().for_each(|job| job.trace(tracer));
        self.tasks.iter().for_each(|task| task.trace(tracer));
        self.rejections.trace(tracer);
        self.orphan_shapes.trace(tracer);
        self.throw_site.map(|site| site.function).trace(tracer);
        if let Some(Abrupt::Exception(exception)) = &self.abrupt {
            exception.trace(tracer);
        }
    }
}
