//! The phases of the optimizer's pipeline, by name.

use std::fmt;
use std::str::FromStr;

macro_rules! phases {
    ($($variant:ident $name:literal,)*) => {
        /// In the order in which they run, though no tier has them all. Inlining and loop peeling are
        /// part of graph building.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Phase {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Phase {
            pub const ALL: &[Phase] = &[$(Phase::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Phase::$variant => $name,)*
                }
            }
        }
    };
}

phases! {
    GraphBuilding "graph-building",
    Trimming "trimming",
    Typer "typer",
    TypedLowering "typed-lowering",
    LoadElimination "load-elimination",
    EscapeAnalysis "escape-analysis",
    SimplifiedLowering "simplified-lowering",
    Untyper "untyper",
    GenericLowering "generic-lowering",
    EarlyOptimization "early-optimization",
    Scheduling "scheduling",
    ForwardPass "forward-pass",
    MachineLowering "machine-lowering",
    LateLoadElimination "late-load-elimination",
    AllocationFolding "allocation-folding",
    DeadCode "dead-code",
}

impl Phase {
    pub const FIRST: Phase = Phase::ALL[0];
    pub const LAST: Phase = Phase::ALL[Phase::ALL.len() - 1];
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Phase {
    type Err = String;

    /// Also takes the names of the parts of graph building.
    fn from_str(name: &str) -> Result<Phase, String> {
        if matches!(name, "inlining" | "loop-peeling") {
            return Ok(Phase::GraphBuilding);
        }
        Phase::ALL.iter().copied().find(|phase| phase.name() == name).ok_or_else(|| {
            let names = Vec::from_iter(Phase::ALL.iter().map(|phase| phase.name()));
            format!("no such phase; the phases are {}", names.join(", "))
        })
    }
}
