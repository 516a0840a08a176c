//! The state of one engine.

use std::rc::Rc;

use crate::PropertyKey;
use birdstrike_base::events::Events;
use birdstrike_base::faults::Fault;
use birdstrike_base::host::Host;
use birdstrike_base::layout::{ElementKind, ShapeId};
use birdstrike_base::options::{HOST_SCRIPT, Options};
use birdstrike_base::random::RandomSequence;
use birdstrike_bytecode::{Offset, Position};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::{MegamorphicCache, ShapeStress};
use crate::error::{Abrupt, Thrown};
use crate::frame_log::FrameLogs;
use crate::heap::{Gc, Heap, RootedWords, Roots, Storage, Trace, Tracer};
use crate::interpreter::CallStack;
use crate::key::Names;
use crate::module::Modules;
use crate::promise::Queues;
use crate::realm::{Realm, RealmId};
use crate::shape::Shapes;
use crate::string::Atoms;
use crate::symbol::{SymbolRegistry, WellKnownSymbols};
use crate::touches::Touches;
use crate::watch::Watches;
use crate::weak::WeakRoots;
use crate::{FunctionInfo, JsString, Library, Object, RootedVec, Tiering, Value};

/// An instruction of a function.
#[derive(Clone, Copy, Trace)]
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
    pub stack: CallStack,

    pub options: Options,
    pub events: Events,
    pub random: RandomSequence,
    pub names: Names,
    pub symbols: WellKnownSymbols,
    pub shapes: Shapes,
    pub empty_storage: Storage,
    pub watches: Watches,
    pub tiering: Option<Rc<dyn Tiering>>,
    /// The strings of one Latin-1 unit that were needed so far.
    pub unit_strings: [Option<JsString>; 256],
    pub megamorphic_cache: MegamorphicCache,
    /// The receivers of the running calls of `join` and `toLocaleString`, which keep them alive.
    pub lists_being_joined: FxHashSet<Object>,
    pub frame_logs: FrameLogs,
    pub thrown: Thrown,
    pub touches: Touches,

    pub(crate) shape_stress: Option<ShapeStress>,
    pub(crate) atoms: Atoms,
    /// By the address and the length of their text.
    pub(crate) static_keys: FxHashMap<(usize, usize), PropertyKey>,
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
    pub(crate) queues: Queues,
    pub(crate) roots: Roots,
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
            stack: CallStack::new(options.max_stack),
            shape_stress: options.stress_shapes.map(ShapeStress::new),
            options,
            events: Events::default(),
            random: RandomSequence::default(),
            names: Names::new(&mut atoms, &mut heap),
            symbols: WellKnownSymbols::new(&mut heap),
            shapes: Shapes::new(&mut heap),
            empty_storage: Storage::from_slice(&mut heap, &[]),
            watches: Watches::new(&mut heap),
            tiering: None,
            unit_strings: [None; 256],
            megamorphic_cache: MegamorphicCache::default(),
            lists_being_joined: FxHashSet::default(),
            frame_logs: FrameLogs::default(),
            thrown: Thrown::default(),
            touches: Touches::default(),
            atoms,
            static_keys: FxHashMap::default(),
            symbol_registry: SymbolRegistry::default(),
            realm: Realm::new(RealmId::FIRST, &library),
            parked_realms: Vec::new(),
            library,
            weak: WeakRoots::default(),
            orphan_shapes: Vec::new(),
            array_sites: vec![ElementKind::PackedInt32],
            modules: Modules::default(),
            queues: Queues::default(),
            roots: Roots::default(),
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

    /// So many zeros, which may be set to anything.
    pub fn root_words(&mut self, count: usize) -> RootedWords {
        self.roots.root_words(count)
    }

    pub fn print(&mut self, text: &str) {
        self.touches.prints += 1;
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
        self.stack.function.map(|function| Site { function, offset: self.stack.offset })
    }

    /// Traces what the fields hold strongly, other than `roots`.
    pub(crate) fn trace_fields(&self, tracer: &mut Tracer) {
        self.stack.trace(tracer);
        self.names.trace(tracer);
        self.static_keys.values().for_each(|key| key.trace(tracer));
        self.symbols.trace(tracer);
        Value::from(self.empty_storage).trace(tracer);
        self.watches.trace_watches(tracer);
        if !self.options.planted(Fault::UnitStringsAreNoRoots) {
            self.unit_strings.trace(tracer);
        }
        self.realm.trace(tracer);
        self.parked_realms.trace(tracer);
        self.weak.trace(tracer);
        self.modules.trace(tracer);
        self.queues.trace(tracer);
        self.orphan_shapes.trace(tracer);
        self.thrown.site.trace(tracer);
        if let Some(Abrupt::Exception(exception)) = &self.thrown.abrupt {
            exception.trace(tracer);
        }
    }
}
