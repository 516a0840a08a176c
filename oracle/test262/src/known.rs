//! The list of the tests that are known to fail.

use std::collections::BTreeSet;

use crate::Results;

/// A file with the path of one test on each line.
#[derive(Default)]
pub struct KnownFailures(BTreeSet<String>);

impl KnownFailures {
    pub fn parse(text: &str) -> KnownFailures {
        KnownFailures(text.lines().map(|line| line.trim().to_owned()).collect())
    }

    pub fn contains(&self, test: &str) -> bool {
        self.0.contains(test)
    }

    /// The tests that did not run stay as they are.
    pub fn updated(mut self, results: &Results) -> KnownFailures {
        self.0.retain(|test| !test.is_empty() && !results.contains_key(test.as_str()));
        let failed = results.iter().filter(|(_, result)| result.is_err());
        self.0.extend(failed.map(|(&test, _)| test.to_owned()));
        self
    }

    pub fn text(&self) -> String {
        self.0.iter().flat_map(|test| [test, "\n"]).collect()
    }
}
