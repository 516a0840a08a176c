//! The standard's HostPromiseRejectionTracker.

use super::Promise;
use crate::heap::{Gc, Trace};
use crate::{Exception, Vm};

/// The promises that had no handler when they were rejected, oldest first.
#[derive(Default, Trace)]
pub(crate) struct Rejections(Vec<Gc<Promise>>);

impl Rejections {
    pub(super) fn add(&mut self, promise: Gc<Promise>) {
        // Most get a handler at once. Dropping those before the list grows keeps it short.
        if self.0.len() == self.0.capacity() {
            self.0.retain(|promise| !promise.is_handled.get());
            self.0.reserve(self.0.len());
        }
        self.0.push(promise);
    }
}

impl Vm {
    /// The reasons of the first `most` promises that are rejected and still have no handler.
    pub fn unhandled_rejections(&mut self, most: usize) -> Vec<Exception> {
        let unhandled = self.queues.rejections.0.iter().filter(|promise| !promise.is_handled.get());
        let reasons = unhandled.filter_map(|promise| promise.settlement()?.err());
        let reasons = Vec::from_iter(reasons.take(most));
        reasons.into_iter().map(|reason| self.describe_exception(reason)).collect()
    }
}
