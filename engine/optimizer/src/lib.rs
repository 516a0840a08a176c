//! The speculative optimizer: from bytecode and feedback, through a sea of nodes, to a block IR.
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
pub mod gate;
mod generic_lowering;
pub mod ir;
pub mod listing;
mod lowering;
mod peephole;
mod representation;
pub mod rules;
mod schedule;
mod trimming;
mod typed_lowering;
mod typer;
pub mod typer_check;
mod verify;

use birdstrike_base::options::Options;
pub use birdstrike_base::phase::Phase;
use birdstrike_bytecode::Offset;

use block::Program;
use broker::Broker;
use compilation::Compilation;
use evaluation::Routine;
use gate::Gate;
use ir::HeapRef;
use listing::Listing;
pub use typer::typer_file;

/// What to compile.
#[derive(Clone, Copy)]
pub struct Request {
    pub function: HeapRef,
    /// For on-stack replacement: the loop at which the code takes over a running frame.
    pub loop_header: Option<Offset>,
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

impl Stop {
    fn if_evaluated_after(
        phase: Phase,
        options: &Options,
        routine: impl FnOnce() -> Routine,
    ) -> Result<(), Stop> {
        if options.evaluate_after == Some(phase) {
            return Err(Stop::Evaluate(Box::new(routine())));
        }
        Ok(())
    }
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
    let graph = build::build_graph(request, broker, gate, options);
    let mut compilation = Compilation { graph, broker, gate, options, listings };
    compilation.run(Phase::GraphBuilding, |_| {})?;
    compilation.run(Phase::Trimming, trimming::trim_new_graph)?;
    compilation.run(Phase::Typer, |it| typer::install_typer(&mut it.graph, it.options))?;
    if options.assert_types {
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

    let Compilation { mut graph, broker, gate, mut listings, .. } = compilation;
    gate.phase = Phase::Scheduling;
    let schedule = schedule::schedule(&mut graph, options, Some(gate));
    listings.iter_mut().for_each(|listings| {
        listings.push((Phase::Scheduling, listing::list_graph(&graph, &schedule, broker, gate)))
    });
    if options.turbo_verify {
        verify::verify_schedule(&graph, &schedule)
            .map_err(|message| Stop::BrokenIr { phase: Phase::Scheduling, message })?;
    }
    Stop::if_evaluated_after(Phase::Scheduling, options, || {
        Routine::of_schedule(&graph, &schedule)
    })?;

    gate.phase = Phase::MachineLowering;
    let mut program =
        block::lower_to_blocks(&graph, &schedule, options, gate, broker.may_be_invalidated());
    let mut run = |phase, pass: &dyn Fn(&mut Program, &mut Gate)| {
        gate.phase = phase;
        pass(&mut program, gate);
        listings.iter_mut().for_each(|listings| {
            listings.push((
                phase,
                listing::list_program(&program, graph.origin(graph.start), broker, gate),
            ))
        });
        if options.turbo_verify {
            block::verify(&program).map_err(|message| Stop::BrokenIr { phase, message })?;
        }
        Stop::if_evaluated_after(phase, options, || {
            Routine::of_program(std::mem::take(&mut program), phase, graph.origin(graph.start))
        })
    };
    run(Phase::MachineLowering, &|_, _| {})?;
    run(Phase::LateLoadElimination, &|program, gate| {
        block::eliminate_late_loads(program, gate, options)
    })?;
    run(Phase::AllocationFolding, &|program, gate| {
        block::fold_allocations(program, gate, options)
    })?;
    run(Phase::DeadCode, &|program, gate| {
        block::remove_dead_code(program, gate, options, graph.origin(graph.start))
    })?;
    Ok(program)
}
