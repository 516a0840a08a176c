//! Tells AddressSanitizer which cells are free, so that it reports a use of one.
//!
//! To the sanitizer a chunk is one allocation. In a build without it, these functions do nothing.

use std::ops::Range;

pub(super) const IS_ON: bool = cfg!(address_sanitizer);

/// Until the heap has this many bytes of blocks, no freed cell is used again, since a use of the old
/// cell would then go unseen.
pub(super) const QUARANTINE: usize = if IS_ON { 16 << 20 } else { 0 };

// As <sanitizer/asan_interface.h> declares them, with addresses for pointers.
// SAFETY: they touch only the sanitizer's shadow memory, which covers every address of a block.
#[cfg(address_sanitizer)]
unsafe extern "C" {
    safe fn __asan_poison_memory_region(address: usize, size: usize);
    safe fn __asan_unpoison_memory_region(address: usize, size: usize);
    safe fn __asan_address_is_poisoned(address: usize) -> i32;
}

pub(super) fn poison(_cells: &Range<usize>) {
    #[cfg(address_sanitizer)]
    __asan_poison_memory_region(_cells.start, _cells.len());
}

pub(super) fn unpoison(_cells: &Range<usize>) {
    #[cfg(address_sanitizer)]
    __asan_unpoison_memory_region(_cells.start, _cells.len());
}

pub(super) fn is_poisoned(_address: usize) -> bool {
    #[cfg(address_sanitizer)]
    return __asan_address_is_poisoned(_address) != 0;
    #[cfg(not(address_sanitizer))]
    false
}
