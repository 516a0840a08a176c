//! The values that flow through the evaluator, and the first that differs between two runs of one
//! program which evaluate it after neighbouring phases.
//!
//! A node keeps its identity from phase to phase, and both runs count the same steps. So a value has
//! a counterpart in the other run, unless its node is new or gone.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use birdstrike_base::number;
use birdstrike_optimizer::ir::Op;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// About 100 MB. Later values have no counterpart.
const MAX_SAMPLES: usize = 400_000;
/// How many different values of one node are kept to be shown.
const MAX_FLOWS: usize = 6;

pub(crate) type SharedTrace = Rc<RefCell<Option<ValueTrace>>>;

#[derive(Default)]
pub struct ValueTrace {
    /// Those of the earlier run, if this one is compared. Otherwise its own.
    samples: FxHashMap<Moment, Sample>,
    is_compared: bool,
    /// By the index of a compilation and the identity of a line in its listing, the first values.
    pub flows: BTreeMap<(usize, u32), Vec<String>>,
    pub wrong_node: Option<WrongNode>,
}

/// The node at which a run first goes wrong.
#[derive(Clone, Debug)]
pub struct WrongNode {
    /// The index of its compilation.
    pub compilation: usize,
    /// Its line in the listing of the evaluated phase, and in that of the phase before.
    pub identity: Option<u32>,
    pub earlier_identity: Option<u32>,
    pub function: String,
    pub line: u32,
    /// Such as "gives 0, where it gave -0 before".
    pub problem: String,
    /// The Rust file that has typed or lowered it, where that is the suspect.
    pub rust_file: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Moment {
    /// The steps at which the code was compiled, at which it was entered, and now.
    pub steps: [u64; 3],
    pub name: Name,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Node(u32),
    /// A value of the block IR that is no node's.
    Value(u32),
    Return,
    /// The frames that a deopt has rebuilt to go on at this offset.
    Frames(u32),
    /// The check that has ended an activation, whenever that was.
    FailedCheck,
}

#[derive(Clone)]
pub(crate) struct Sample {
    pub op: Op,
    pub inputs: SmallVec<[Sighting; 2]>,
    pub result: Sighting,
}

/// A value, and the node that gave it.
#[derive(Clone)]
pub(crate) struct Sighting {
    pub shown: Shown,
    pub identity: Option<u32>,
    pub line: u32,
}

/// A value without any address.
#[derive(Clone)]
pub(crate) enum Shown {
    Number(f64),
    Word32(u32),
    Text(Box<str>),
    Deopt,
    /// Nothing, or a word that may be an address.
    Opaque,
}

impl Shown {
    /// Whether a later phase may give `later` where an earlier one gave this.
    pub fn allows(&self, later: &Shown) -> bool {
        match (self, later) {
            (Shown::Opaque, _) | (_, Shown::Opaque | Shown::Deopt) => true,
            (Shown::Number(a), Shown::Number(b)) => number::same_value(*a, *b),
            (Shown::Word32(a), Shown::Word32(b)) => a == b,
            (Shown::Number(number), Shown::Word32(word))
            | (Shown::Word32(word), Shown::Number(number)) => {
                number::to_int32(*number) == *word as i32
            }
            (Shown::Text(a), Shown::Text(b)) => a == b,
            _ => false,
        }
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Shown::Number(zero) if *zero == 0.0 && zero.is_sign_negative() => f.write_str("-0"),
            Shown::Number(number) => f.write_str(&number::to_string(*number)),
            Shown::Word32(word) => write!(f, "{}", *word as i32),
            Shown::Text(text) => f.write_str(text),
            Shown::Deopt => f.write_str("a deopt"),
            Shown::Opaque => f.write_str("an address"),
        }
    }
}

impl ValueTrace {
    /// A trace for the run after the next phase, which ends that run at its first wrong value.
    pub fn compared_with(earlier: ValueTrace) -> ValueTrace {
        ValueTrace { samples: earlier.samples, is_compared: true, ..ValueTrace::default() }
    }

    /// Notes a sample, and gives its counterpart.
    pub(crate) fn exchange(&mut self, moment: Moment, sample: &Sample) -> Option<Sample> {
        if self.is_compared {
            return self.samples.remove(&moment);
        }
        if self.samples.len() < MAX_SAMPLES {
            self.samples.entry(moment).or_insert_with(|| sample.clone());
        }
        None
    }

    pub(crate) fn is_compared(&self) -> bool {
        self.is_compared
    }

    pub(crate) fn note_flow(&mut self, compilation: usize, sighting: &Sighting) {
        let Some(identity) = sighting.identity else { return };
        if matches!(sighting.shown, Shown::Opaque) {
            return;
        }
        let flows = self.flows.entry((compilation, identity)).or_default();
        if flows.len() < MAX_FLOWS {
            let text = sighting.shown.to_string();
            if !flows.contains(&text) {
                flows.push(text);
            }
        }
    }
}
