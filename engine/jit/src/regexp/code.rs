//! Running the code of a regular expression.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::mem::MaybeUninit;
use std::ops::ControlFlow;

use birdstrike_regexp::{Compiled, Program, Units};

use crate::codegen::MachineCode;

/// A way to go back: the number of the stub that takes it, and two words for that stub. It has the size
/// of the matcher's entries, so that both reach the memory limit together.
pub(super) type Entry = MaybeUninit<[u32; 4]>;

/// Results that are no position.
pub(super) const FAILED: u32 = u32::MAX;
pub(super) const PAUSED: u32 = u32::MAX - 1;

/// A larger stack is freed after its search.
const KEPT_ENTRIES: usize = 1 << 10;

/// What the code gets besides its arguments, and what it leaves besides its result.
#[repr(C)]
pub(super) struct Frame {
    pub tables: *const u8,
    pub bottom: *mut Entry,
    /// Behind the last entry.
    pub top: *mut Entry,
    /// The code pauses before it goes round a loop with the top above this.
    pub limit: *mut Entry,
    pub work: usize,
}

/// The frame, the registers, the text, its length, and the position or [`PAUSED`].
type Signature = unsafe extern "C" fn(&mut Frame, *mut u32, *const u8, u64, u64) -> u64;

pub(super) struct RegExpCode {
    machine_code: MachineCode,
    entry: Signature,
    tables: Vec<u8>,
    is_wide: bool,
    register_count: usize,
    /// How many entries the code may push between two looks at the limit.
    margin: usize,
    /// Its first entry, which is all zeros, stands for failure. The others are in its spare room.
    stack: RefCell<Vec<Entry>>,
}

impl RegExpCode {
    /// # Safety
    ///
    /// The code and the tables must be what `control::compile` gave for this pattern and width. Between two
    /// looks at the limit, the code must push no more than `most_pushes` entries.
    pub unsafe fn new(
        machine_code: MachineCode,
        tables: Vec<u8>,
        pattern: &Program,
        is_wide: bool,
        most_pushes: usize,
    ) -> RegExpCode {
        // SAFETY: the first block of such code has the parameters of this signature.
        let entry = unsafe {
            std::mem::transmute::<birdstrike_runtime::Entry, Signature>(machine_code.entry())
        };
        let (register_count, margin) = (pattern.register_count as usize, most_pushes + 2);
        let mut stack = Vec::with_capacity(margin + 32);
        stack.push(Entry::zeroed());
        RegExpCode {
            machine_code,
            entry,
            tables,
            is_wide,
            register_count,
            margin,
            stack: stack.into(),
        }
    }
}

impl Compiled for RegExpCode {
    fn attempt(
        &self,
        text: &Units<'_>,
        position: usize,
        registers: &mut [u32],
        work: &mut usize,
        report: &mut dyn FnMut(&mut usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<(), Option<usize>> {
        let (units, length, is_wide) = match text {
            Units::Latin1(units) => (units.as_ptr(), units.len(), false),
            Units::Utf16(units) => (units.as_ptr().cast(), units.len(), true),
        };
        assert!(is_wide == self.is_wide && registers.len() == self.register_count);
        assert!(position <= length && length < 1 << 30);
        let (stack, mut start) = (&mut *self.stack.borrow_mut(), position as u32);
        let outcome = loop {
            let bottom = stack.as_mut_ptr();
            let [top, limit] =
                [stack.len(), stack.capacity() - self.margin].map(|it| bottom.wrapping_add(it));
            let mut frame = Frame { tables: self.tables.as_ptr(), bottom, top, limit, work: *work };
            // SAFETY: the code was made for such a text and so many registers, and keeps to their
            // bounds. The stack has its margin, and holds only what this code has pushed.
            let result = unsafe {
                (self.entry)(&mut frame, registers.as_mut_ptr(), units, length as u64, start.into())
            } as u32;
            *work = frame.work;
            if result != PAUSED {
                break ControlFlow::Continue((result != FAILED).then_some(result as usize));
            }
            // SAFETY: the top is within the capacity, and an entry need not be initialized.
            unsafe { stack.set_len(frame.top.offset_from_unsigned(bottom)) };
            if report(work, size_of_val(&stack[1..])).is_break() {
                break ControlFlow::Break(());
            }
            stack.reserve(self.margin + 1);
            start = PAUSED;
        };
        if start == PAUSED || outcome.is_break() {
            stack.truncate(1);
            stack.shrink_to(self.margin + KEPT_ENTRIES);
        }
        outcome
    }

    fn footprint(&self) -> usize {
        self.machine_code.footprint() + self.tables.len() + self.margin * size_of::<Entry>()
    }
}
