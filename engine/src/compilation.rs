//! Records of compilations, for dumps, snapshots and blame.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use birdstrike_base::options::Tier;
use birdstrike_bytecode::Offset;
use birdstrike_jit::{CompilationRecord, RegExpRecord};
pub use birdstrike_jit::{ValueTrace, WrongNode};
use birdstrike_optimizer::Phase;
pub use birdstrike_optimizer::listing::{Line, ListedBlock, Listing};
pub use birdstrike_optimizer::rules::REGEXP_COMPILER;

use crate::Rewrite;

/// One run of the optimizer.
#[derive(Clone, Debug)]
pub struct Compilation {
    pub function: String,
    pub tier: Tier,
    /// The line of the loop at which the code takes over, if it is not for calls.
    pub loop_line: Option<u32>,
    pub script: String,
    /// The text of the whole script.
    pub source: Arc<str>,
    /// Where the function starts.
    pub line: u32,
    pub bytecode: String,
    /// The source line of each bytecode instruction.
    pub instruction_lines: Vec<u32>,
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
    /// The phase that was running, which may be a later one than the rule's own.
    pub during: Phase,
    /// The rule's file and line in the engine's source.
    pub rust_line: String,
}

/// The name of the view that comes before all phases.
pub const BYTECODE: &str = "bytecode";

/// [`BYTECODE`], then the phases in their order.
pub fn views() -> impl Iterator<Item = &'static str> {
    [BYTECODE].into_iter().chain(Phase::ALL.iter().map(|phase| phase.name()))
}

/// The view that shows the work of a phase. Inlining and loop peeling have none of their own.
pub fn view_of(phase: &str) -> Option<&'static str> {
    let own = [BYTECODE].into_iter().chain(REGEXP_VIEWS).find(|&view| view == phase);
    own.or_else(|| phase.parse().map(Phase::name).ok())
}

impl Compilation {
    /// The function's name, the tier if that is the middle one, and the loop if the code is for one.
    pub fn title(&self) -> String {
        let tier = if self.tier == Tier::Middle { ", in the middle tier" } else { "" };
        let entry = self.loop_line.map(|line| format!(", for the loop at line {line}"));
        format!("{}{tier}{}", self.function, entry.unwrap_or_default())
    }

    /// One of [`views`] as text. A compilation lacks those of another tier, and any after the verifier
    /// stopped it.
    pub fn text(&self, view: &str) -> Option<String> {
        let listing = self.phases.iter().find(|(name, _)| *name == view);
        let text = listing.map(|(_, listing)| listing.to_string());
        text.or_else(|| (view == BYTECODE).then(|| self.bytecode.clone()))
    }

    /// The rewrites that fired while a phase ran, among which may be rules of other phases.
    pub fn rewrites_during(&self, phase: &str) -> &[FiredRewrite] {
        let mut start = 0;
        for (name, listing) in &self.phases {
            if *name == phase {
                return &self.rewrites[start..listing.rewrites_so_far];
            }
            start = listing.rewrites_so_far;
        }
        &[]
    }

    pub(crate) fn from_records(records: Vec<CompilationRecord>) -> Vec<Compilation> {
        let mut texts = HashMap::<_, Arc<str>>::new();
        let convert = |record: CompilationRecord| {
            let source = &record.code.source;
            let text = texts.entry(Rc::as_ptr(source)).or_insert_with(|| (*source.text).into());
            Compilation::new(record, text.clone())
        };
        records.into_iter().map(convert).collect()
    }

    fn new(record: CompilationRecord, source: Arc<str>) -> Compilation {
        let fired = |fired: birdstrike_jit::FiredRewrite| FiredRewrite {
            rewrite: fired.firing.rule.into(),
            during: fired.firing.during,
            rust_line: fired.firing.rust_line(),
            function: fired.function,
            line: fired.position.line,
        };
        let code = record.code;
        let offsets = (0..code.instructions.len() as u32).map(Offset);
        let phases = record.listings.into_iter().map(|(phase, listing)| (phase.name(), listing));
        Compilation {
            function: code.display_name().to_owned(),
            tier: record.tier,
            loop_line: record.loop_header.map(|header| code.position_at(header).line),
            script: code.source.name.clone(),
            source,
            line: code.source.position(code.span.start).line,
            bytecode: code.to_string(),
            instruction_lines: offsets.map(|offset| code.position_at(offset).line).collect(),
            phases: phases.collect(),
            rewrites: record.rewrites.into_iter().map(fired).collect(),
        }
    }
}

/// The matcher's instructions, and then the block IR.
pub const REGEXP_VIEWS: [&str; 2] = ["regexp-bytecode", REGEXP_COMPILER];

/// One compilation of a regular expression, for texts of one width.
#[derive(Clone, Debug)]
pub struct RegExpCompilation {
    /// The pattern and the width.
    pub title: String,
    pub rewrites: Vec<Rewrite>,
    texts: [String; 2],
}

impl RegExpCompilation {
    /// One of [`REGEXP_VIEWS`] as text.
    pub fn text(&self, view: &str) -> Option<&str> {
        REGEXP_VIEWS.iter().position(|&name| name == view).map(|index| &*self.texts[index])
    }
}

impl From<RegExpRecord> for RegExpCompilation {
    fn from(record: RegExpRecord) -> RegExpCompilation {
        let width = if record.is_wide { "UTF-16" } else { "Latin-1" };
        RegExpCompilation {
            title: format!("{}, for {width}", record.pattern),
            rewrites: record.fired.into_iter().map(Rewrite::from).collect(),
            texts: [record.bytecode, record.block_ir],
        }
    }
}
