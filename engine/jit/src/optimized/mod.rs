//! The JIT's side of the two tiers that speculate: asking the optimizer, handing its program
//! to a back end, and leaving the code when a guess fails.

mod addresses;
mod broker;
mod deopt;
mod departure;
mod entries;
mod evaluator;
mod frame_check;
mod helpers;
mod limits;
mod materialize;
mod operands;
mod stress_feedback;

use birdstrike_base::faults::Fault;
use birdstrike_base::options::Tier;
use birdstrike_bytecode::{Offset, Position};
use birdstrike_optimizer::block::Program;
use birdstrike_optimizer::gate::Firing;
use birdstrike_optimizer::ir::Origin;
use birdstrike_optimizer::listing::Listing;
use birdstrike_optimizer::rules::Rule;
use birdstrike_optimizer::{Phase, Request, Stop, check_operator_table, optimize};
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{Frame, FunctionInfo, LoopOutcome, Vm};

use broker::HeapBroker;
pub use limits::check_suitable;

use crate::code::{Evaluated, Executable, OptimizedCode, PendingCode, Profile, Work};
use crate::codegen::{Job, MachineCode, Unit};
use crate::{Jit, Refusal};

/// Which code to make for a function.
#[derive(Clone, Copy)]
pub struct Target {
    /// The middle or the optimizing one.
    pub tier: Tier,
    /// The loop at which the code takes over a frame. `None` if it is for calls.
    pub loop_header: Option<Offset>,
    /// The code spends its function's budget, so that a faster tier can take over.
    pub tiers_up: bool,
}

/// One optimized compilation, for dumps and for blame.
pub struct CompilationRecord {
    pub code: std::rc::Rc<birdstrike_bytecode::FunctionCode>,
    pub tier: Tier,
    pub loop_header: Option<Offset>,
    pub listings: Vec<(Phase, Listing)>,
    pub rewrites: Vec<FiredRewrite>,
}

pub struct FiredRewrite {
    pub firing: Firing,
    /// The function, perhaps inlined, whose instruction the rewrite applied to.
    pub function: String,
    pub position: Position,
}

impl Jit {
    /// Starts to compile code for the function, in place of any that is on its way.
    /// [`Jit::finish_optimizing`] links it.
    pub fn start_optimizing(
        &self,
        vm: &mut Vm,
        function: Gc<FunctionInfo>,
        Target { tier, loop_header, tiers_up }: Target,
    ) -> Result<(), Refusal> {
        check_suitable(&function, tier)?;
        if vm.options.turbo_verify {
            check_operator_table()
                .map_err(|message| Refusal::SelfCheck { phase: "operator-table", message })?;
        }
        let compilation = self.compilations.replace(self.compilations.get() + 1);
        let (options, mut gate) = (vm.options.clone(), self.gate.borrow_mut());
        let mut broker = HeapBroker::new(vm, tier);
        let request =
            Request { function: broker.reference(function.into()), loop_header, tier, tiers_up };
        let mut listings = Vec::new();
        let outcome = optimize(
            request,
            &mut broker,
            &mut gate,
            &options,
            (options.record_compilations || options.code_comments).then_some(&mut listings),
        );
        let (references, watches, assumptions) = broker.finish();

        vm.events.signals.extend(gate.signals.drain(..));
        let fired = std::mem::take(&mut gate.fired);
        let mut counts = Vec::from_iter(Rule::all().map(|rule| (rule, 0)));
        fired.iter().for_each(|firing| counts[firing.rule as usize].1 += 1);
        for (rule, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
            *vm.events.rewrites.entry(rule.name()).or_default() += count;
        }
        let comments = listings.last().map_or(String::new(), |(_, listing)| listing.to_string());
        if options.record_compilations {
            let rewrites = fired.into_iter().map(|firing| {
                let site = references.site(firing.origin);
                FiredRewrite {
                    firing,
                    function: site.function.display_name().to_owned(),
                    position: site.position(),
                }
            });
            self.records.borrow_mut().push(CompilationRecord {
                code: function.code.clone(),
                tier,
                loop_header,
                listings,
                rewrites: rewrites.collect(),
            });
        }
        let new_code = |vm: &mut Vm, assertions: &[_]| {
            let deoptimizer = self.deoptimizer.clone();
            OptimizedCode::new(
                vm,
                function,
                (tier, loop_header),
                references,
                assertions,
                deoptimizer,
            )
        };
        let profile = Profile::of(&function);
        let note_size = |size| {
            if tier == Tier::Optimizing {
                profile.optimized_size.set(size);
            }
        };
        let (code, exits, causes, work) = match outcome {
            Err(Stop::BrokenIr { phase, message }) => {
                return Err(Refusal::SelfCheck { phase: phase.name(), message });
            }
            Err(Stop::Evaluate(mut routine)) => {
                note_size(routine.size());
                let code = new_code(vm, &routine.assertions);
                let (exits, causes) =
                    (std::mem::take(&mut routine.exits), std::mem::take(&mut routine.causes));
                let evaluated = Evaluated {
                    routine: *routine,
                    entry: evaluator::entry,
                    watches: watches.clone(),
                    assumptions,
                    was_outdated: false,
                    compilation,
                    compiled_at: vm.steps,
                    trace: self.value_trace.clone(),
                };
                (code, exits, causes, Work::Evaluated(Box::new(evaluated)))
            }
            Ok(program) => {
                let blocks = program.layout.iter().map(|&label| &program.blocks[label]);
                note_size(blocks.map(|block| block.instructions.len()).sum());
                let code = new_code(vm, &program.assertions);
                let start = Origin { function: request.function, offset: Offset(0), basis: 0 };
                let (program, job) = self.start_generating(vm, code, program, start, &comments);
                (code, program.exits, program.causes, Work::Compiling(job))
            }
        };
        profile.pending.replace(Some(Box::new(PendingCode { code, exits, causes, watches, work })));
        Ok(())
    }

    fn start_generating(
        &self,
        vm: &mut Vm,
        code: Gc<OptimizedCode>,
        program: Program,
        start: Origin,
        comments: &str,
    ) -> (Program, Job) {
        let ((program, exits), prints) =
            (addresses::resolve(vm, code, program, start), vm.options.print_opt_code);
        let unit = Unit { program: &program, tier: code.tier, exits, wants_assembly: prints };
        let job = self.back_ends.compile(vm, &unit);
        if prints
            && let Job::Done(outcome) = &job
            && let Ok((machine_code, assembly)) = &**outcome
        {
            let comments = if vm.options.code_comments { comments } else { "" };
            print_code(vm, &code, machine_code, comments, assembly);
        }
        (program, job)
    }

    /// Links the code that is on its way, if it is ready.
    pub fn finish_optimizing(
        &self,
        vm: &mut Vm,
        function: Gc<FunctionInfo>,
    ) -> Option<Result<Gc<OptimizedCode>, Refusal>> {
        let pending = &Profile::of(&function).pending;
        let PendingCode { code, exits, causes, watches, work } = *pending.take()?;
        let is_outdated = !watches.iter().all(|watch| watch.holds());
        let executable = match work {
            Work::Evaluated(mut evaluated) => {
                evaluated.was_outdated = is_outdated;
                Executable::Evaluated(evaluated)
            }
            Work::Compiling(job) => match job.finish() {
                Ok(Ok((machine_code, _))) => Executable::Compiled(machine_code),
                Ok(Err(failure)) => return Some(Err(failure.into())),
                Err(job) => {
                    let work = Work::Compiling(job);
                    let unfinished = PendingCode { code, exits, causes, watches, work };
                    pending.replace(Some(Box::new(unfinished)));
                    return None;
                }
            },
        };
        if is_outdated && !vm.options.planted(Fault::LateCodeIgnoresBrokenAssumption) {
            return Some(Err(Refusal::Outdated));
        }
        if vm.options.perf_basic_prof
            && let Executable::Compiled(machine_code) = &executable
        {
            machine_code
                .announce_to_perf(vm, &format!("{} {}", code.kind(), function.display_name()));
        }
        OptimizedCode::link(code, vm, executable, (exits, causes), &watches);
        vm.events.optimized_compilations += 1;
        vm.events.middle_compilations += u64::from(code.tier == Tier::Middle);
        Some(Ok(code))
    }
}

impl OptimizedCode {
    fn kind(&self) -> &'static str {
        if self.tier == Tier::Middle { "middle-tier" } else { "optimized" }
    }

    /// On-stack replacement: lets code for a loop take over a frame that stands at that loop's header.
    pub fn enter_loop(code: Gc<Self>, vm: &mut Vm, frame: Frame, header: Offset) -> LoopOutcome {
        assert!(code.loop_header.is_some() && code.function == frame.function);
        let deoptimizer = code.deoptimizer.clone();
        let outer = deoptimizer.replaced_frame.replace(Some(frame));
        deoptimizer.entered_loop.set(Some((frame, header)));
        let result = match &code.body().executable {
            Executable::Compiled(machine_code) => machine_code.run_on_frame(vm, frame),
            Executable::Evaluated(_) => evaluator::run_on_frame(vm, code, frame, header),
        };
        deoptimizer.replaced_frame.set(outer);
        deoptimizer.handed_back.take().map_or(LoopOutcome::Finished(result), LoopOutcome::Resume)
    }
}

fn print_code(
    vm: &mut Vm,
    code: &OptimizedCode,
    machine_code: &MachineCode,
    comments: &str,
    assembly: &str,
) {
    let comments: String = comments.lines().map(|line| format!(";; {line}\n")).collect();
    let (name, size) = (code.function.display_name(), machine_code.addresses().len());
    let (kind, assembly) = (code.kind(), assembly.trim_end());
    vm.trace(&format!("--- {kind} code of {name} ({size} bytes) ---\n{comments}{assembly}"));
}
