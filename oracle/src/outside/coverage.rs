//! The shared memory in which a shell that is built for Fuzzilli marks the edges that it reaches.
//!
//! The variable `SHM_ID` gives its name. The shell writes the number of its edges to the first four
//! bytes. One bit for each edge follows, lowest first, and edges are numbered from 1.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};

use rustix::shm::{self, Mode, OFlags};

/// Builds map 1 or 2 MiB of it, by their age.
const SIZE: u64 = 2 << 20;
const HEADER: u64 = 4;

pub(super) struct EdgeMap {
    memory: File,
    /// Until the shell has opened it. A worker that is killed would leave the name behind.
    name: Option<String>,
}

impl EdgeMap {
    /// A map for the shell that `command` will start.
    pub fn for_shell(command: &mut Command) -> io::Result<EdgeMap> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let name =
            format!("/birdstrike-{}-{}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        let flags = OFlags::RDWR | OFlags::CREATE | OFlags::TRUNC;
        let memory = File::from(shm::open(&name, flags, Mode::RUSR | Mode::WUSR)?);
        command.env("SHM_ID", &name);
        let map = EdgeMap { memory, name: Some(name) };
        map.memory.set_len(SIZE)?;
        Ok(map)
    }

    pub fn forget_name(&mut self) {
        // Nothing can be done about a name that cannot be removed.
        let _ = self.name.take().map(shm::unlink);
    }

    /// Zero if the shell is not instrumented.
    pub fn edge_count(&self) -> io::Result<u32> {
        let mut count = [0; HEADER as usize];
        self.memory.read_exact_at(&mut count, 0)?;
        Ok(u32::from_ne_bytes(count))
    }

    /// The bits that the shell has set since the last call.
    pub fn take(&mut self) -> io::Result<Vec<u8>> {
        let length = (u64::from(self.edge_count()?) / 8 + 1).min(SIZE - HEADER) as usize;
        let mut bits = vec![0; length];
        self.memory.read_exact_at(&mut bits, HEADER)?;
        self.memory.write_all_at(&vec![0; length], HEADER)?;
        Ok(bits)
    }
}

impl Drop for EdgeMap {
    fn drop(&mut self) {
        self.forget_name();
    }
}

/// The edges that one worker has told its campaign of.
#[derive(Default)]
pub(super) struct SeenEdges(Vec<u8>);

impl SeenEdges {
    /// Adds the edges in `bits`, and returns those that are new.
    pub fn add(&mut self, bits: &[u8]) -> Vec<u32> {
        self.0.resize(self.0.len().max(bits.len()), 0);
        let mut edges = Vec::new();
        for (index, (seen, byte)) in self.0.iter_mut().zip(bits).enumerate() {
            let mut new = byte & !*seen;
            *seen |= new;
            while new != 0 {
                edges.push(8 * index as u32 + new.trailing_zeros());
                new &= new - 1;
            }
        }
        // Threads that race for an edge may mark number 0 in its place.
        edges.retain(|&edge| edge != 0);
        edges
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_is_new_once() {
        let mut seen = SeenEdges::default();
        assert_eq!(seen.add(&[0b11, 0b1000_0000]), [1, 15]);
        assert_eq!(seen.add(&[0b110, 0b1000_0000, 1]), [2, 16]);
    }
}
