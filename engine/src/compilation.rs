//! Records of optimized compilations, for dumps and for blame.

use birdstrike_jit::CompilationRecord;
pub use birdstrike_optimizer::listing::{Line, ListedBlock, Listing};

use crate::Rewrite;

/// One run of the optimizer.
#[derive(Clone, Debug)]
pub struct Compilation {
    pub function: String,
    /// The line of the loop at which the code takes over, if it is not for calls.
    pub loop_line: Option<u32>,
    pub script: String,
    pub bytecode: String,
    /// Each phase's name, and the IR after it.
    pub phases: Vec<(&'static str, Listing)>,
    /// In the order in which they spent fuel.
    pub rewrites: Vec<FiredRewrite>,
}

#[derive(Clone, Debug)]
pub struct FiredRewrite {
    pub rewrite: Rewrite,
    /// The function, perhaps inlined, that it applied to.
    pub function: String,
    pub line: u32,
}

impl From<CompilationRecord> for Compilation {
    fn from(record: CompilationRecord) -> Compilation {
        let fired = |fired: birdstrike_jit::FiredRewrite| FiredRewrite {
            rewrite: fired.rule.into(),
            function: fired.function,
            line: fired.position.line,
        };
        Compilation {
            function: record.code.display_name().to_owned(),
            loop_line: record.loop_header.map(|header| record.code.position_at(header).line),
            script: record.code.source.name.clone(),
            bytecode: record.code.to_string(),
            phases: record
                .listings
                .into_iter()
                .map(|(phase, listing)| (phase.name(), listing))
                .collect(),
            rewrites: record.rewrites.into_iter().map(fired).collect(),
        }
    }
}
