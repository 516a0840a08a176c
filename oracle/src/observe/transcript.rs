//! Collects what a run prints, in bounded memory.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::text::extend_fingerprint;

const MAX_BYTES: usize = 1 << 20;

/// Clones share their contents, so that a watchdog can read what a stuck run has printed.
#[derive(Clone, Default)]
pub(crate) struct Transcript(Arc<Mutex<Contents>>);

#[derive(Default)]
struct Contents {
    prints: Vec<String>,
    bytes: usize,
    omitted: u64,
    omitted_hash: u64,
    /// The first native whose result was needed, and the last that may have been.
    needed_native: Option<String>,
    doubtful_native: Option<String>,
}

impl Transcript {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn record(&self, text: &str) {
        let mut contents = self.contents();
        contents.bytes = contents.bytes.saturating_add(text.len() + 1);
        if contents.bytes <= MAX_BYTES {
            contents.prints.push(text.to_owned());
        } else {
            contents.omitted += 1;
            contents.omitted_hash = extend_fingerprint(contents.omitted_hash, text);
        }
    }

    /// The index of the entry for whatever is printed after `count` prints.
    pub fn position_after(&self, count: u64) -> usize {
        usize::try_from(count).unwrap_or(usize::MAX).min(self.contents().prints.len())
    }

    /// A native that we do not have, and that has mattered to a run which has failed, or has not.
    pub fn lacking_native(&self, has_failed: bool) -> Option<String> {
        let contents = self.contents();
        contents.needed_native.clone().or(contents.doubtful_native.clone().filter(|_| has_failed))
    }

    pub fn take(&self) -> Vec<String> {
        let Contents { mut prints, omitted, omitted_hash, .. } =
            std::mem::take(&mut *self.contents());
        if omitted > 0 {
            prints.push(format!("[{omitted} more prints, with hash {omitted_hash:016x}]"));
        }
        prints
    }
}

impl birdstrike_engine::Host for Transcript {
    fn print(&mut self, text: &str) {
        self.record(text);
    }

    fn lacks(&mut self, native: &str) {
        let mut contents = self.contents();
        match native.strip_prefix('?') {
            Some(name) => contents.doubtful_native = Some(name.to_owned()),
            None => _ = contents.needed_native.get_or_insert_with(|| native.to_owned()),
        }
    }
}
