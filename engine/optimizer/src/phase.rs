//! The phases of the pipeline, by name.

macro_rules! phases {
    ($($variant:ident $name:literal,)*) => {
        /// In the order in which they run. Inlining and loop peeling are part of graph building.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Phase {
            $($variant,)*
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
    MachineLowering "machine-lowering",
    LateLoadElimination "late-load-elimination",
    AllocationFolding "allocation-folding",
    DeadCode "dead-code",
}
