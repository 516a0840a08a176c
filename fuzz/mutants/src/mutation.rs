//! The engine's files, with a sample of their possible mutants.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use anyhow::{Context, Result};

use crate::edit::{self, Edit};
use crate::mutant::{CRATES, Id, Mutant};
use crate::sites;

/// Files and folders that watch the engine or serve a test's host, and are no part of the language.
const NOT_MUTATED: [&str; 18] = [
    "builtins/src/console.rs",
    "builtins/src/host.rs",
    "builtins/src/shell.rs",
    "builtins/src/test262.rs",
    "/assertions.rs",
    "/digest.rs",
    "/evaluation/",
    "/evaluator/",
    "/frame_check.rs",
    "/frame_log.rs",
    "/listing",
    "/profile.rs",
    "/samples.rs",
    "/stress",
    "/tests",
    "/typer_check/",
    "/value_trace.rs",
    "/verify.rs",
];

/// A site in a table is so many times as likely to be sampled.
const TABLE_WEIGHT: u64 = 2;

pub struct MutatedFile {
    pub path: String,
    source: String,
    mutants: Vec<(Mutant, Edit)>,
}

/// Gives out ids and slots, file after file.
#[derive(Default)]
pub struct Mutator {
    seen: HashMap<Id, usize>,
    slots: u16,
    pub possible: usize,
}

impl Mutator {
    /// `path` starts at the workspace's root. `None` for a file that is not mutated.
    pub fn mutate(&mut self, path: &str, source: &str) -> Result<Option<MutatedFile>> {
        let owner = CRATES.iter().find(|it| path.starts_with(&format!("engine/{}/src/", it.name)));
        let is_wanted = path.ends_with(".rs") && !NOT_MUTATED.iter().any(|it| path.contains(it));
        let Some(owner) = owner.filter(|_| is_wanted) else { return Ok(None) };
        let mut mutants = Vec::new();
        for site in sites::find(source).with_context(|| format!("cannot parse {path}"))? {
            let id = |earlier| Id::new(owner.name, &site.function, &site.change, earlier);
            let seen = self.seen.entry(id(0)).or_default();
            let id = id(*seen);
            *seen += 1;
            self.possible += 1;
            if id.is_sampled(owner.per_mille * if site.is_in_table { TABLE_WEIGHT } else { 1 }) {
                let mutant = Mutant {
                    id,
                    slot: self.slots,
                    crate_name: owner.name.into(),
                    file: path.into(),
                    line: site.line,
                    function: site.function,
                    change: site.change,
                };
                mutants.push((mutant, site.edit));
                self.slots = self.slots.checked_add(1).context("too many mutants are sampled")?;
            }
        }
        Ok(Some(MutatedFile { path: path.into(), source: source.into(), mutants }))
    }
}

/// Where a mutant lies in the rewritten text.
pub type Place = (Id, Range<usize>);

impl MutatedFile {
    pub fn mutants(&self) -> impl Iterator<Item = &Mutant> {
        self.mutants.iter().map(|(mutant, _)| mutant)
    }

    /// The text with all mutants that are not `rejected`.
    pub fn render(&self, rejected: &BTreeSet<Id>) -> (String, Vec<Place>) {
        let kept = Vec::from_iter(self.mutants.iter().filter(|it| !rejected.contains(&it.0.id)));
        let edits = Vec::from_iter(kept.iter().map(|(mutant, edit)| (mutant.slot, edit)));
        let (text, ranges) = edit::apply(&self.source, &edits);
        (text, kept.iter().map(|it| it.0.id).zip(ranges).collect())
    }
}

/// The mutant that most likely caused an error with these spans: the smallest that touches one of
/// them, or else the nearest. A wrong guess costs one mutant and one more round.
pub fn culprit(places: &[Place], spans: &[Range<usize>]) -> Option<Id> {
    let distance = |place: &Range<usize>| {
        let gap = |span: &Range<usize>| {
            span.start.saturating_sub(place.end).max(place.start.saturating_sub(span.end))
        };
        spans.iter().map(gap).min()
    };
    places.iter().min_by_key(|(_, place)| (distance(place), place.len())).map(|&(id, _)| id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sampled(path: &str, source: &str) -> Vec<(Id, String)> {
        let file = Mutator::default().mutate(path, source).unwrap().unwrap();
        file.mutants().map(|it| (it.id, it.function.clone())).collect()
    }

    #[test]
    fn ids_are_distinct_and_survive_other_edits_and_a_move() {
        let body = "step(); ".repeat(100);
        let before = sampled("engine/jit/src/a.rs", &format!("fn f() {{ {body} }}"));
        let rate = CRATES.iter().find(|it| it.name == "jit").unwrap().per_mille;
        assert!((before.len() as u64).abs_diff(rate / 10) < 15, "{} of 100", before.len());
        assert_eq!(BTreeSet::from_iter(&before).len(), before.len());
        let edited = format!("fn g() {{ {body} }}\n\nfn f() {{\nlet x = y;\n{body} }}");
        let mut after = sampled("engine/jit/src/b.rs", &edited);
        after.retain(|(_, function)| function == "f");
        assert_eq!(after, before);
    }

    #[test]
    fn an_error_is_blamed_on_the_innermost_mutant_or_the_nearest() {
        let places = [(Id(1), 10..50), (Id(2), 20..30), (Id(3), 90..95)];
        let blamed = |span| culprit(&places, &[span]);
        assert_eq!([22..24, 40..45, 80..82].map(blamed), [2, 1, 3].map(|it| Some(Id(it))));
    }
}
