//! A mutant's name, and all that follows from it: whether it is sampled, and its half.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A crate under `engine/` that is mutated.
pub struct Crate {
    pub name: &'static str,
    /// How many of a thousand possible mutants are built.
    pub per_mille: u64,
}

/// The sample is denser in the compilers, which the fuzzer is for, and in the small crates.
pub const CRATES: [Crate; 6] = [
    Crate { name: "optimizer", per_mille: 230 },
    Crate { name: "jit", per_mille: 450 },
    Crate { name: "runtime", per_mille: 160 },
    Crate { name: "bytecode", per_mille: 130 },
    Crate { name: "regexp", per_mille: 250 },
    Crate { name: "builtins", per_mille: 150 },
];

/// The same on every machine and with every compiler.
pub fn stable_hash(parts: &[&str]) -> u64 {
    let digest = sha1_smol::Sha1::from(parts.join("\0")).digest().bytes();
    u64::from_be_bytes(std::array::from_fn(|index| digest[index]))
}

/// Depends on the crate, the function and the change, and so not on files, lines or other code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub u64);

impl Id {
    /// `earlier` counts the same changes that come before it in functions of this name.
    pub fn new(crate_name: &str, function: &str, change: &str, earlier: usize) -> Id {
        // 48 bits survive any reader of JSON.
        Id(stable_hash(&[crate_name, function, change, &earlier.to_string()]) >> 16)
    }

    pub fn is_sampled(self, per_mille: u64) -> bool {
        self.0 % 1000 < per_mille
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    /// Its survivors may be read.
    Study,
    /// It is only ever counted.
    Unread,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mutant {
    pub id: Id,
    /// The number that switches it on in this build.
    pub slot: u16,
    pub crate_name: String,
    pub file: String,
    pub line: usize,
    pub function: String,
    pub change: String,
}

impl Mutant {
    /// Mutants of one function die together, so a function is never split.
    pub fn half(&self) -> Half {
        if stable_hash(&[&self.function]).is_multiple_of(2) { Half::Study } else { Half::Unread }
    }
}

impl fmt::Display for Mutant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Mutant { id, file, line, function, change, .. } = self;
        write!(f, "{:012x}  {file}:{line}  {function}  {change}", id.0)
    }
}
