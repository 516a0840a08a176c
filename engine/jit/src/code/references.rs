//! How compiled code names things in the heap.

use birdstrike_base::layout::ShapeId;
use birdstrike_optimizer::ir::{Constant, HeapRef, Origin};
use birdstrike_runtime::heap::{Gc, Trace};
use birdstrike_runtime::{FunctionInfo, Site, Value};

/// The cells and shapes that one compilation mentions. Its code keeps them alive.
#[derive(Default, Trace)]
pub(crate) struct References {
    pub cells: Vec<Value>,
    pub shapes: Vec<ShapeId>,
}

impl References {
    pub fn cell(&self, cell: HeapRef) -> Value {
        self.cells[cell.index as usize]
    }

    pub fn value(&self, constant: Constant) -> Value {
        match constant {
            Constant::Number(bits) => Value::number(f64::from_bits(bits)),
            Constant::Undefined => Value::UNDEFINED,
            Constant::Null => Value::NULL,
            Constant::Boolean(value) => value.into(),
            Constant::Hole => Value::HOLE,
            Constant::Cell(cell) => self.cell(cell),
        }
    }

    pub fn function(&self, function: HeapRef) -> Gc<FunctionInfo> {
        Gc::of(self.cell(function)).expect("the reference is to a function")
    }

    pub fn site(&self, origin: Origin) -> Site {
        Site { function: self.function(origin.function), offset: origin.offset }
    }
}
