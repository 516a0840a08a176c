//! Heap offsets.
