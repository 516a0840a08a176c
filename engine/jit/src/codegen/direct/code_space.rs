//! Executable memory. Functions are packed into chunks, and a chunk is freed with its last function.
//!
//! A page is never writable and executable at once. It is writable only while a function is copied
//! into it, and none of the engine's code runs then, since an engine has one thread.

#![allow(unsafe_code)]

use std::ops::Range;
use std::rc::{Rc, Weak};

use region::{Allocation, Protection};

const CHUNK_SIZE: usize = 64 << 10;
const ALIGNMENT: usize = 32;

#[derive(Default)]
pub(crate) struct CodeSpace {
    latest: Weak<Allocation>,
    /// How many bytes of that chunk are taken.
    used: usize,
}

/// One function in its chunk.
pub(crate) struct Placed {
    chunk: Rc<Allocation>,
    addresses: Range<usize>,
}

impl CodeSpace {
    pub(super) fn place(&mut self, code: &[u8]) -> region::Result<Placed> {
        let latest = self.latest.upgrade().filter(|chunk| self.used + code.len() <= chunk.len());
        let chunk = match latest {
            Some(chunk) => chunk,
            None => {
                let chunk = Rc::new(region::alloc(code.len().max(CHUNK_SIZE), Protection::NONE)?);
                (self.latest, self.used) = (Rc::downgrade(&chunk), 0);
                chunk
            }
        };
        let start = chunk.as_ptr::<u8>().wrapping_add(self.used).cast_mut();
        // SAFETY: the bytes are in the chunk, and no function has them. Those of other functions on
        // the same pages stay as they are, and are executable again before they can run.
        unsafe {
            region::protect(start, code.len(), Protection::READ_WRITE)?;
            start.copy_from_nonoverlapping(code.as_ptr(), code.len());
            region::protect(start, code.len(), Protection::READ_EXECUTE)?;
        }
        // The gap keeps a return address at the end of one function from pointing into the next.
        self.used = (self.used + code.len() + 1).next_multiple_of(ALIGNMENT);
        let start = start.expose_provenance();
        Ok(Placed { chunk, addresses: start..start + code.len() })
    }
}

impl Placed {
    pub fn addresses(&self) -> Range<usize> {
        self.addresses.clone()
    }

    /// The shares of a chunk's functions add up to its size.
    pub fn share_of_chunk(&self) -> usize {
        self.chunk.len() / Rc::strong_count(&self.chunk)
    }
}
