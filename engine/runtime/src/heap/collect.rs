//! One garbage collection, from its roots to its sweep.
//!
//! A young collection takes time for what was made or changed since the last one, and for the roots.
//! So each weak table either lists its young entries, or makes what it holds old at once.

use std::time::Instant;

use crate::heap::{Collection, Trace, Tracer, for_each_stack_word};
use crate::{JsResult, Termination, Vm};

impl Vm {
    /// Fails only if the heap verifier does.
    pub fn collect(&mut self, collection: Collection) -> JsResult<()> {
        let options = &self.options;
        let is_stressed = options.stress_gc.is_some() || options.stress_young_gc.is_some();
        if (options.verify_heap || options.stress_gc.is_some())
            && let Err(message) = self.verify_heap()
        {
            return Err(self.terminate(Termination::SelfCheck { phase: "heap".into(), message }));
        }
        let before = options.trace_gc.then(|| (Instant::now(), self.heap.size()));
        self.events.collections += 1;
        self.heap.stop_allocating();
        // Only while the marks are there do they tell an old cell from a free one.
        let mut conservative_roots = Vec::new();
        self.roots.for_each_word(|word| conservative_roots.extend(self.heap.find(word)));
        for_each_stack_word(self.stack.base, |word| {
            conservative_roots.extend(self.heap.find(word))
        });
        if collection == Collection::Full {
            self.heap.clear_marks();
            self.shapes.clear_marks();
            self.megamorphic_cache.clear();
        }

        let mut roots = std::mem::take(&mut self.roots);
        let mut tracer = Tracer::new(&self.shapes, self.empty_storage, collection);
        self.heap.trace_remembered(&mut tracer);
        self.shapes.trace_remembered(&mut tracer);
        self.megamorphic_cache.trace_new_entries(&mut tracer);
        conservative_roots.trace(&mut tracer);
        roots.trace(&mut tracer);
        self.trace_fields(&mut tracer);
        let marked = tracer.finish();
        self.roots = roots;

        if collection == Collection::Full {
            self.drop_weakly_held();
            self.symbol_registry.drop_unmarked();
        }
        self.weak.drop_unmarked_young_arrays();
        self.atoms.drop_unmarked(collection);
        self.shapes.sweep();
        self.heap.sweep(collection, marked, is_stressed);
        self.heap.poll_limit = self.stack.limit;
        if let Some((start, size)) = before {
            self.trace_collection(collection, start, size);
        }
        Ok(())
    }

    fn trace_collection(&mut self, collection: Collection, start: Instant, size_before: usize) {
        let micros = start.elapsed().as_secs_f64() * 1e6;
        let kind = if collection == Collection::Young { "young" } else { "full" };
        let [before, after] = [size_before, self.heap.size()].map(|bytes| bytes >> 10);
        self.trace(&format!("[{kind} collection: {before} KiB -> {after} KiB in {micros:.1} µs]"));
    }
}
