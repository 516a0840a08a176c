//! The programs that mutants are made from, and the names of their files.

use std::path::Path;
use std::sync::Arc;

use birdstrike_oracle::Prelude;
use birdstrike_oracle::internal::fingerprint;
use serde::{Deserialize, Serialize};

use crate::storage;

/// `A-after-B.js` runs after `prelude-B.js`.
const AFTER: &str = "-after-";
pub(crate) const PRELUDE: &str = "prelude-";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    #[serde(deserialize_with = "crate::storage::file_name")]
    pub file: String,
    /// The user's file or the generated program that its line began with.
    pub ancestor: String,
    pub steps: u64,
    #[serde(skip)]
    pub source: Arc<str>,
    #[serde(skip)]
    pub prelude: Option<Prelude>,
}

impl Entry {
    pub fn new(source: &str, prelude: Option<Prelude>, ancestor: String, steps: u64) -> Entry {
        // The name ties it to its prelude even if the index is lost.
        let after = prelude.iter().map(|it| format!("{AFTER}{}", hash(it.text())));
        let file = format!("{}{}.js", hash(source), String::from_iter(after));
        Entry { file, ancestor, steps, source: source.into(), prelude }
    }

    pub fn prelude_file(&self) -> Option<String> {
        Some(format!("{PRELUDE}{}", self.file.split_once(AFTER)?.1))
    }
}

fn hash(text: &str) -> String {
    format!("{:016x}", fingerprint(text))
}

/// The text of a file that is named after it, as only a campaign names files.
pub(crate) fn read_if_ours(path: &Path) -> Option<String> {
    let name = storage::name_of(path);
    let stem = name.strip_suffix(".js")?;
    let stated = stem.strip_prefix(PRELUDE).unwrap_or(stem).split(AFTER).next()?;
    u64::from_str_radix(stated, 16).ok()?;
    storage::read_text(path).ok().filter(|text| hash(text) == stated)
}

/// What the programs of one round are made from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Parents {
    /// From `--corpus`. They stay for good.
    pub given: Vec<Entry>,
    /// They showed a new signal, and lend statements to mutants.
    pub members: Vec<Entry>,
    /// They reached the focus.
    #[serde(default)]
    pub focused: Vec<Entry>,
    /// The share of the programs that are their mutants.
    #[serde(default)]
    pub focused_percent: u64,
    /// The share of the programs that are mutants of the members.
    #[serde(skip)]
    pub guided_percent: u64,
}
