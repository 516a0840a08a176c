//! The IR as text: scheduled, renumbered, and free of addresses, so the same on every machine.

mod graph;
mod operators;
mod program;

use std::fmt;
use std::hash::Hash;
use std::rc::Rc;

use birdstrike_bytecode::{Position, Source};
use rustc_hash::FxHashMap;

use crate::broker::Broker;
use crate::gate::Gate;
use crate::ir::{HeapRef, Origin, Resumption};
pub(crate) use graph::list_graph;
pub use operators::machine_text;
pub(crate) use program::list_program;

/// The IR after one phase.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub blocks: Vec<ListedBlock>,
    /// How many rewrites the compilation had applied by the end of the phase.
    pub rewrites_so_far: usize,
}

#[derive(Clone, Debug, Default)]
pub struct ListedBlock {
    pub title: String,
    /// Positions in [`Listing::blocks`].
    pub successors: Vec<usize>,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    /// The same for one node in every listing of the graph, and for one value in every listing
    /// of the block IR.
    pub identity: Option<u32>,
    pub text: String,
    /// What a deopt here rebuilds: any virtual objects, then the frames from the innermost.
    pub state: String,
    /// The identities of the values that the line uses, through its frame state too.
    pub inputs: Vec<u32>,
    /// In the compiled function's script. Code inlined from another script has none.
    pub position: Option<Position>,
}

impl Listing {
    fn new(blocks: Vec<ListedBlock>, gate: &Gate) -> Listing {
        Listing { blocks, rewrites_so_far: gate.fired.len() }
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for block in &self.blocks {
            writeln!(f, "{}", block.title)?;
            for Line { text, state, .. } in &block.lines {
                let gap = if text.is_empty() || state.is_empty() { "" } else { "  " };
                writeln!(f, "  {text}{gap}{state}")?;
            }
        }
        Ok(())
    }
}

/// Numbers things in the order in which they are first mentioned.
struct Numbering<T>(FxHashMap<T, usize>);

impl<T: Hash + Eq> Numbering<T> {
    fn new(items: impl IntoIterator<Item = T>) -> Self {
        Numbering(items.into_iter().zip(0..).collect())
    }

    fn of(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }
}

fn join(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().collect::<Vec<_>>().join(", ")
}

/// Keeps a name from the program on its line.
fn one_line(name: &str) -> String {
    let escape = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    name.chars().map(escape).collect()
}

fn source_of(broker: &mut dyn Broker, origin: Origin) -> Rc<Source> {
    broker.function(origin.function).code.source.clone()
}

fn position_in(source: &Rc<Source>, broker: &mut dyn Broker, origin: Origin) -> Option<Position> {
    let code = broker.function(origin.function).code;
    Rc::ptr_eq(&code.source, source).then(|| code.position_at(origin.offset))
}

fn frame_text(
    broker: &mut dyn Broker,
    function: HeapRef,
    offset: u32,
    resumption: Resumption,
    values: String,
) -> String {
    let name = one_line(broker.function(function).code.display_name());
    let when = if resumption == Resumption::Before { "" } else { "after:" };
    format!("{name}@{when}{offset}{{{values}}}")
}
