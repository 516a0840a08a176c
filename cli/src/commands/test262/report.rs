//! Prints the counts, and the tests that differ from the list of known failures.

use std::collections::BTreeMap;

use birdstrike_test262::{KnownFailures, Results};

use crate::exit::{Exit, Outcome};
use crate::output;

#[derive(Default)]
struct Count {
    passed: usize,
    run: usize,
}

impl Count {
    fn add(&mut self, has_passed: bool) {
        self.passed += usize::from(has_passed);
        self.run += 1;
    }

    fn print(&self, label: &str) -> std::io::Result<()> {
        let Count { passed, run } = *self;
        // Rounded down, so that 100% means all.
        let share = (passed * 10_000 / run) as f64 / 100.0;
        output::result(format_args!("{passed:>6} of {run:>6} {share:>7.2}%  {label}"))
    }
}

pub fn print(results: &Results, known: &KnownFailures, depth: usize) -> Outcome {
    let (mut folders, mut total) = (BTreeMap::<&str, Count>::new(), Count::default());
    let mut exit = Exit::Clean;
    for (&test, result) in results {
        let end = test.match_indices('/').take(depth).last().map_or(0, |(index, _)| index);
        folders.entry(&test[..end]).or_default().add(result.is_ok());
        total.add(result.is_ok());
        match (result, known.contains(test)) {
            (Err(failure), false) => output::result(format_args!("FAIL {test}: {failure}"))?,
            (Ok(()), true) => {
                output::result(format_args!("PASS {test}: but is listed as failing"))?
            }
            _ => continue,
        }
        exit = Exit::Failure;
    }
    folders.remove("");
    folders.iter().try_for_each(|(folder, count)| count.print(folder))?;
    total.print("passed in all")?;
    Ok(exit)
}
