//! Enough native stack for the recursive passes.
//!
//! oxc's walks have no recursion guard, so each pass starts with all the stack that it could need. That is
//! the caller's own stack if it has the room, and otherwise fresh address space, of which only the
//! pages in use cost memory. The sizes assume that oxc is built with optimization.

/// What any pass may need, however flat the program.
pub(crate) const BASE: usize = 96 << 10;
/// What a pass may need for one level of the syntax tree.
const TREE_LEVEL: usize = 2048;

/// Runs passes over a syntax tree that is `depth` levels deep.
pub(crate) fn for_tree<T>(depth: usize, passes: impl FnOnce() -> T) -> T {
    let size = BASE + depth * TREE_LEVEL;
    stacker::maybe_grow(size, size, passes)
}

/// Runs one level of a pass that does not know the depth of the tree.
pub(crate) fn for_level(level: impl FnOnce()) {
    stacker::maybe_grow(BASE / 2, 1 << 20, level);
}
