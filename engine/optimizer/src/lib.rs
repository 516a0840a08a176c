//! The two speculating compilers: from bytecode and feedback to a block IR. The optimizing tier gets
//! there through a sea of nodes, and the middle tier in one forward pass.
//!
//! This crate is internal to Birdstrike and has no stable API. Use `birdstrike-engine`.
//!
//! It knows neither the heap nor the back end. It asks a [`Broker`] about the first, and returns a
//! [`Program`] for the second. [`optimize`] lists the phases. The examples in their headers leave out
//! most checks and all frame states.
//!
//! | Word | Meaning |
//! | --- | --- |
//! | Sea of nodes | A graph of operations in which a node has only the order that its inputs force on it |
//! | Effect chain | The inputs that keep loads, stores, checks and calls in their order |
//! | Pure | A node with no effect and no fixed place, such as a sum |
//! | Phi | Where paths merge, the value that came by the path that was taken |
//! | Value numbering | Merging pure nodes that have the same operator and inputs |
//! | To morph | To give a node another operator, and keep its users |
//! | Meaning | What an operator computes, written for the evaluator and apart from its lowering |
//! | Rule, gate | An optional rewrite, and the one place that counts it and may refuse it |

#![forbid(unsafe_code)]

mod assertions;
pub mod block;
pub mod broker;
mod build;
mod compilation;
mod early_optimization;
mod elimination;
mod escape_analysis;
pub mod evaluation;
mod forward;
pub mod gate;
mod generic_lowering;
pub mod ir;
pub mod listing;
mod lowering;
mod peephole;
mod representation;
pub mod rules;
mod schedule;
mod table_check;
mod trimming;
mod typed_lowering;
mod typer;
pub mod typer_check;
mod verify;

use birdstrike_base::options::{Options, Tier};
pub use birdstrike_base::phase::Phase;
use birdstrike_bytecode::Offset;

use block::Program;
use broker::Broker;
use compilation::Compilation;
use evaluation::Routine;
use gate::Gate;
use ir::HeapRef;
use listing::Listing;
use schedule::Schedule;
pub use table_check::check_operator_table;
pub use typer::typer_file;

/// What to compile.
#[derive(Clone, Copy)]
pub struct Request {
    pub function: HeapRef,
    /// For on-stack replacement: the loop at which the code takes over a running frame.
    pub loop_header: Option<Offset>,
    /// The middle or the optimizing one.
    pub tier: Tier,
    /// The code spends its function's budget, so that a faster tier can take over.
    pub tiers_up: bool,
}

/// Where this crate's source is in the repository, for blame.
const SOURCE_FOLDER: &str = "engine/optimizer/src";

/// Why the pipeline has made no program for the back end.
pub enum Stop {
    /// The verifier found the IR broken.
    BrokenIr { phase: Phase, message: String },
    /// The options ask to evaluate the IR as it is now.
    Evaluate(Box<Routine>),
}

/// Compiles one function. If `listings` is given, it receives the IR after each phase.
pub fn optimize(
    request: Request,
    broker: &mut dyn Broker,
    gate: &mut Gate,
    options: &Options,
    listings: Option<&mut Vec<(Phase, Listing)>>,
) -> Result<Program, Stop> {
    gate.phase = Phase::GraphBuilding;
    let (graph, sequence) = build::build_graph(request, broker, gate, options);
    // A phase that this tier lacks leaves the IR as the one before it did.
    let evaluated_phase = (options.evaluate_after)
        .and_then(|wanted| options.phases(request.tier).rfind(|&phase| phase <= wanted));
    let mut compilation = Compilation { graph, broker, gate, options, listings, evaluated_phase };
    compilation.run(Phase::GraphBuilding, |_| {})?;
    let schedule = match sequence {
        Some(sequence) => compilation
            .run_to_schedule(Phase::ForwardPass, |it| forward::specialize(it, &sequence))?,
        None => optimize_graph(&mut compilation)?,
    };

    let mut program = Program::default();
    compilation.run_on_blocks(Phase::MachineLowering, &mut program, |it, program| {
        let may_be_invalidated = it.broker.may_be_invalidated();
        *program =
            block::lower_to_blocks(&it.graph, &schedule, options, it.gate, may_be_invalidated)
    })?;
    if request.tier == Tier::Optimizing {
        compilation.run_on_blocks(Phase::LateLoadElimination, &mut program, |it, program| {
            block::eliminate_late_loads(program, it.gate, options)
        })?;
        compilation.run_on_blocks(Phase::AllocationFolding, &mut program, |it, program| {
            block::fold_allocations(program, it.gate, options)
        })?;
    }
    compilation.run_on_blocks(Phase::DeadCode, &mut program, |it, program| {
        block::remove_dead_code(program, it.gate, options, it.graph.origin(it.graph.start))
    })?;
    Ok(program)
}

/// The phases on the sea of nodes.
fn optimize_graph(compilation: &mut Compilation<'_>) -> Result<Schedule, Stop> {
    compilation.run(Phase::Trimming, trimming::trim_new_graph)?;
    compilation.run(Phase::Typer, |it| typer::install_typer(&mut it.graph, it.options))?;
    if compilation.options.assert_types {
        assertions::assert_types(&mut compilation.graph);
    }
    compilation.run(Phase::TypedLowering, typed_lowering::lower_by_types)?;
    compilation.run(Phase::LoadElimination, elimination::eliminate_redundancy)?;
    compilation.run(Phase::EscapeAnalysis, escape_analysis::replace_allocations)?;
    compilation.run(Phase::SimplifiedLowering, representation::select_representations)?;
    compilation.run(Phase::Untyper, |it| typer::remove_typer(&mut it.graph))?;
    compilation.run(Phase::GenericLowering, |it| {
        generic_lowering::lower_to_calls(&mut it.graph, it.options)
    })?;
    compilation.run(Phase::EarlyOptimization, early_optimization::optimize_machine_graph)?;
    compilation.run_to_schedule(Phase::Scheduling, |it| {
        schedule::schedule(&mut it.graph, it.options, Some(it.gate))
    })
}
