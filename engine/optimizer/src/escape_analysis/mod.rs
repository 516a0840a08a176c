//! Escape analysis: an allocation that only its own loads, stores and deopts can see is replaced
//! by its fields.
//!
//! [`candidates`] finds such allocations. [`replacement`] then walks the effect chain, tracking
//! each field as a variable. Frame states keep a [`Op::VirtualObject`](crate::ir::Op) in place of
//! the allocation, and each deopt is told the fields as they are there, so that it can make the
//! object after all: once, however many registers and fields refer to it.
//!
//! For `return { x, y }.y`, after load elimination has forwarded the store:
//!
//! ```text
//! v2 = Allocate[{x, y}]     =>  Return v1
//! StoreField["x"] v2, v0
//! StoreField["y"] v2, v1
//! Return v1
//! ```

mod candidates;
mod replacement;

use crate::Compilation;
use crate::elimination::eliminate_redundancy;
use crate::trimming::trim;
use crate::typer::{install_typer, remove_typer};

/// Replacing an object can free those that were loaded from it.
const MAX_ROUNDS: usize = 3;

pub(crate) fn replace_allocations(compilation: &mut Compilation<'_>) {
    for _ in 0..MAX_ROUNDS {
        let order = trim(&mut compilation.graph);
        let objects = candidates::find(compilation, &order);
        if objects.is_empty() {
            break;
        }
        // New loop phis have no back edge at first, and cannot be typed until they have.
        remove_typer(&mut compilation.graph);
        let forwarded_loads =
            replacement::replace(&mut compilation.graph, &order, &objects, compilation.options);
        install_typer(&mut compilation.graph, compilation.options);
        if !forwarded_loads {
            break;
        }
        eliminate_redundancy(compilation);
    }
}
