//! How many files of `--corpus` are usable, and why the others are not.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

const MAX_EXAMPLES: usize = 3;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Seeds {
    pub files: usize,
    pub usable: usize,
    /// Usable files that this run saw end with an uncaught error.
    pub throwing: usize,
    /// Those that the run was too short for.
    pub untried: usize,
    /// The largest group first.
    pub unusable: Vec<UnusableSeeds>,
}

/// The files that have one flaw.
#[derive(Clone, Debug, Serialize)]
pub struct UnusableSeeds {
    pub reason: Flaw,
    pub count: usize,
    /// The names that they lack, each with its number of files.
    pub names: BTreeMap<String, usize>,
    /// The first few, by their paths.
    pub examples: Vec<Example>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Example {
    pub file: String,
    pub problem: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flaw {
    MissingName,
    UnknownNative,
    Syntax,
    Unsupported,
    Limit,
    Empty,
    /// The one that it keeps, as a stored finding does.
    Prelude,
    TooLarge,
    Unreadable,
}

impl Flaw {
    pub fn description(self) -> &'static str {
        match self {
            Flaw::MissingName => "a name that nothing defines, perhaps for lack of --prelude",
            Flaw::UnknownNative => "a native that only V8 has",
            Flaw::Syntax => "a syntax error",
            Flaw::Unsupported => "a feature that the engine lacks",
            Flaw::Limit => "a limit reached in the interpreter",
            Flaw::Empty => "no statement",
            Flaw::Prelude => "a prelude of its own that fails",
            Flaw::TooLarge => "too large",
            Flaw::Unreadable => "unreadable",
        }
    }
}

/// Why one file is of no use.
pub(crate) struct Unusable {
    flaw: Flaw,
    problem: String,
    name: Option<String>,
}

impl Unusable {
    pub fn new(flaw: Flaw, problem: String) -> Unusable {
        Unusable { flaw, problem, name: None }
    }

    pub fn lacking(name: &str) -> Unusable {
        let problem = format!("nothing defines `{name}`");
        Unusable { flaw: Flaw::MissingName, problem, name: Some(name.to_owned()) }
    }

    pub fn native(name: &str) -> Unusable {
        let problem = format!("it needs %{name}");
        Unusable { flaw: Flaw::UnknownNative, problem, name: Some(format!("%{name}")) }
    }
}

impl Seeds {
    pub(crate) fn add_unusable(&mut self, file: &Path, Unusable { flaw, problem, name }: Unusable) {
        let index = self.unusable.iter().position(|it| it.reason == flaw).unwrap_or_else(|| {
            let (names, examples) = Default::default();
            self.unusable.push(UnusableSeeds { reason: flaw, count: 0, names, examples });
            self.unusable.len() - 1
        });
        let group = &mut self.unusable[index];
        group.count += 1;
        if let Some(name) = name {
            *group.names.entry(name).or_default() += 1;
        }
        group.examples.push(Example { file: file.display().to_string(), problem });
        group.examples.sort();
        group.examples.truncate(MAX_EXAMPLES);
    }

    pub(crate) fn sort(&mut self) {
        self.unusable.sort_by_key(|group| (Reverse(group.count), group.reason));
    }
}
