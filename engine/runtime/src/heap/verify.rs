//! The heap verifier. It finds a missing write barrier before a collection can free anything by it.

use birdstrike_base::layout::{Age, Class};

use super::cards::Cards;
use super::{Collection, HeapCell, Trace, Tracer};
use crate::Vm;

impl Vm {
    /// Checks that nothing old refers to something young, unless it is remembered.
    pub(crate) fn verify_heap(&self) -> Result<(), String> {
        let mut tracer = Tracer::new(&self.shapes, self.empty_storage, Collection::Full);
        let in_blocks = self.heap.chunks.used_blocks().flat_map(|block| block.marked_cells());
        for cell in in_blocks.chain(self.heap.large_cells.iter()).filter(|it| it.age() == Age::Old)
        {
            match Cards::of(cell) {
                Some(cards) => cards.values(false).for_each(|it| it.trace(&mut tracer)),
                None => tracer.trace_fields(cell),
            }
            tracer.found_only_old(|| describe(cell))?;
        }
        for shape in self.shapes.old() {
            shape.trace(&mut tracer);
            tracer.found_only_old(|| "shape".to_owned())?;
        }
        Ok(())
    }
}

impl Tracer<'_> {
    fn found_only_old(&mut self, owner: impl FnOnce() -> String) -> Result<(), String> {
        let young = self.pending_cells.drain(..).find(|cell| !cell.is_marked()).map(describe);
        match young.or_else(|| self.pending_shapes.pop().map(|_| "shape".to_owned())) {
            None => Ok(()),
            Some(young) => Err(format!(
                "a write barrier is missing: an old {} refers to a young {young}",
                owner()
            )),
        }
    }
}

fn describe(cell: HeapCell) -> String {
    match cell.class() {
        Class::Values | Class::Bytes => "storage".to_owned(),
        Class::Managed => "Rust value".to_owned(),
        Class::Free => "cell that is freed".to_owned(),
        class => format!("{class:?}"),
    }
}
