//! What the rewritten engine calls at each mutant. At most one mutant is switched on.
//!
//! Each function also notes when its mutant would have changed a value, which is to *infect* the run.

use std::sync::atomic::{AtomicBool, AtomicU16, Ordering::Relaxed};

const NONE: u16 = u16::MAX;

static ACTIVE: AtomicU16 = AtomicU16::new(NONE);
static INFECTED: [AtomicBool; 1 << 16] = [const { AtomicBool::new(false) }; 1 << 16];

pub fn activate(slot: u16) {
    ACTIVE.store(slot, Relaxed);
}

/// Those of the first `count` slots that have infected anything since the last call.
pub fn take_infections(count: u16) -> Vec<u16> {
    let slots = Vec::from_iter((0..count).filter(|&it| INFECTED[usize::from(it)].load(Relaxed)));
    for &slot in &slots {
        INFECTED[usize::from(slot)].store(false, Relaxed);
    }
    slots
}

/// To be asked only where the answer makes a difference.
#[inline(always)]
pub fn is_on(slot: u16) -> bool {
    INFECTED[usize::from(slot)].store(true, Relaxed);
    ACTIVE.load(Relaxed) == slot
}

#[inline(always)]
pub fn force(slot: u16, forced: bool, original: bool) -> bool {
    if original != forced && is_on(slot) { forced } else { original }
}

#[inline(always)]
pub fn replace<T>(slot: u16, mutated: T, original: T) -> T {
    if is_on(slot) { mutated } else { original }
}

#[inline(always)]
pub fn less<T: PartialOrd>(slot: u16, left: T, right: T) -> bool {
    force(slot, left <= right, left < right)
}

#[inline(always)]
pub fn less_or_equal<T: PartialOrd>(slot: u16, left: T, right: T) -> bool {
    force(slot, left < right, left <= right)
}

#[inline(always)]
pub fn greater<T: PartialOrd>(slot: u16, left: T, right: T) -> bool {
    force(slot, left >= right, left > right)
}

#[inline(always)]
pub fn greater_or_equal<T: PartialOrd>(slot: u16, left: T, right: T) -> bool {
    force(slot, left > right, left >= right)
}

#[inline(always)]
pub fn apply_unless_on<T>(slot: u16, value: T, step: impl FnOnce(T) -> T) -> T {
    if is_on(slot) { value } else { step(value) }
}

#[inline(always)]
pub fn apply_if_on<T>(slot: u16, value: T, step: impl FnOnce(T) -> T) -> T {
    if is_on(slot) { step(value) } else { value }
}

/// `matches!`, after a list of `@SLOT PATTERN,` that each stop matching when their slot is on.
#[macro_export]
macro_rules! matches_except {
    ($(@$slot:literal $lost:pat,)* $value:expr, $pattern:pat $(if $guard:expr)? $(,)?) => {
        match $value {
            $($lost if $crate::is_on($slot) => false,)*
            $pattern $(if $guard)? => true,
            _ => false,
        }
    };
}
